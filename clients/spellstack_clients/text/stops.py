"""Where each game stops to ask a person who has priority. Elsewhere a client passes for them."""

from dataclasses import dataclass

from spellstack_clients.sdk import Question
from spellstack_wire.views import is_between_others


@dataclass(frozen=True)
class Stops:
    # The steps in which a person is asked although the stack is empty. None is all of them.
    own_steps: tuple[str, ...] | None = None
    other_steps: tuple[str, ...] | None = None
    own_items_can_hurt: bool = False  # So that one might want to counter them.

    def is_stop(self, question: Question) -> bool:
        """Whether a person is asked at a priority with an empty stack."""
        steps = self.own_steps if question.view.active == question.seat else self.other_steps
        return (steps is None or question.view.step in steps) and not self.is_quiet(question)

    def is_quiet(self, question: Question) -> bool:
        """Whether a priority is so seldom wanted that even the numbered prompt passes it."""
        return False


class MetamancersStops(Stops):
    def is_quiet(self, question: Question) -> bool:
        """With several opponents, a resource in hand would be a reason to stop at every move."""
        view = question.view
        if len(view.players) == 2 or any(o.verb not in ("pass", "melt") for o in question.options):
            return False
        if not view.stack:
            return view.active != question.seat and view.step != "end"
        top = view.stack[0]
        if any(target.seat == question.seat for target in top.targets):
            return False
        could_answer = any("prior" in question.cards[card.card].keywords for card in view.hand)
        return not could_answer or is_between_others(top.controller, top.targets, question.seat)


class MageMasterStops(Stops):
    def is_stop(self, question: Question) -> bool:
        """Also before the blows, when a potion still counts, and where one may give up."""
        view = question.view
        if view.active == question.seat and view.step == "draw":
            held = view.in_play(question.seat)
            foes = [card for card in held if question.cards[card.card].type == "creature"]
            return any("felled" not in foe.tags for foe in foes)
        return super().is_stop(question) or any(o.verb == "abandon" for o in question.options)

    def is_quiet(self, question: Question) -> bool:
        """Items can be used in every step of another's turn, but seldom are outside a fight."""
        view = question.view
        return view.active != question.seat and not (view.stack or view.me.values["rival"])


STOPS = {
    "astral": Stops(own_steps=("main",), other_steps=()),
    "magemaster": MageMasterStops(own_steps=("fight", "deal"), own_items_can_hurt=True),
    "metamancers": MetamancersStops(own_steps=("main",), other_steps=("end",)),
    "realm": Stops(own_items_can_hurt=True),
}


def stops_of(question: Question) -> Stops:
    return STOPS.get(question.game.name) or Stops()
