"""The verbs that end the game for somebody."""

from typing import Final, final

from spellstack.effects.syntax.english import does
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, Effect
from spellstack.effects.syntax.words import EventWord, player_role
from spellstack.effects.verbs.define import WHO, bare_verb, verb
from spellstack.kernel.endings import DEFEATED, WON, defeat
from spellstack.kernel.events import Event, forbidder, happens
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World


class Ending(Effect):
    def is_forbidden(self, world: World, frame: Frame) -> bool:
        """Whether a restriction leaves it nothing to do (K27)."""
        raise NotImplementedError


@final
class Win(Ending):
    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), "you win the game")
        self.detail = f"by {node.scope.card.name}"

    def is_forbidden(self, world: World, frame: Frame) -> bool:
        seat = frame.controller
        return forbidder(world, Event(WON, seat, seat, frame.source, 1)) is not None

    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        can_win = not world.is_out(seat) and world.rules.can_win(world, seat)
        if can_win and happens(world, WON, seat, seat, frame.source):
            world.finish(seat, "victory", self.detail)


@final
class Defeat(Ending):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HARM)
        super().__init__(node.where(), f"{does(self.who.text, 'lose')} the game")
        self.detail = f"lost by {node.scope.card.name}"

    def is_forbidden(self, world: World, frame: Frame) -> bool:
        events = [Event(DEFEATED, seat, seat, amount=1) for seat in self.who.seats(world, frame)]
        return all(forbidder(world, event) is not None for event in events)

    def run(self, world: World, frame: Frame) -> None:
        defeat(world, self.who.seats(world, frame), self.detail)


def _ending(word: str, noun: str, about: str) -> EventWord:
    return EventWord(
        WON if word == "win" else DEFEATED,
        f"{{by}} {word}{{by_s}} the game",
        {"by": player_role("Who would.")},
        proposed=True,
        is_sudden=True,
        is_told=False,
        noun=noun,
        modal=f"{{by}} {{aux}} {word} the game",
        forbidden=f"{{by_all}} cannot {word} the game",
        about=about,
        example=f'{{"before": "{"win" if word == "win" else "defeat"}", "by": "you"}}',
    )


EVENTS: Final[dict[str, EventWord]] = {
    "win": _ending("win", "that win", "A player wins by the verb `win`."),
    "defeat": _ending("lose", "that defeat", "A player loses the game, unless by conceding."),
}

FORMS: Final[list[Form]] = [
    bare_verb("win", Win, "You win the game."),
    verb("defeat", Defeat, "Players lose the game.", {"who": WHO}, '{"do": "defeat"}'),
]
