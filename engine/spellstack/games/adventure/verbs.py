"""The verbs that both games have, and the frame of `teleport`."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries.selectors import Local
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import told_to
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, PLAYERS, Block, Effect, Things
from spellstack.effects.verbs.define import HOW_MANY, WHO, verb
from spellstack.effects.verbs.loops import loop_over
from spellstack.games.adventure.cards import try_discard
from spellstack.games.adventure.pawns import PAWN
from spellstack.games.adventure.rules import adventure_of
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import PLAY, pile_of, seat_name
from spellstack.kernel.world import World
from spellstack_wire.views import Option


@final
class MissTurnEvent(EventKind):
    """Its amount is all the turns that they have to miss."""

    def narrate(self, observer: Observer, event: Event) -> str:
        turns = "turn" if event.amount == 1 else f"{event.amount} turns"
        return f"{seat_name(event.seat)} will miss their next {turns}."


DELAYED: Final[EventKind] = MissTurnEvent("delay", "")

ON: Final[dict[str, shapes.Field]] = {"on": shapes.THINGS.needed("Which cards in play.")}


@mypyc_attr(allow_interpreted_subclasses=True)
class EffectOnCards(Effect):
    """A verb that works `on` cards in play, and passes over those of the wrong type."""

    def __init__(self, node: Node, intent: str = HARM) -> None:
        self.on = node["on"].permanents(intent)
        super().__init__(node.where(), f"{node['do'].word()} {self.on.text}")

    def cards(self, world: World, frame: Frame, types: i64) -> list[Obj]:
        objs = self.on.objects(world, frame)
        return [obj for obj in objs if pile_of(obj.ref) == PLAY and obj.card.type_bit & types]


@final
class Take(EffectOnCards):
    def __init__(self, node: Node) -> None:
        super().__init__(node)
        self.on.moved(True)

    def run(self, world: World, frame: Frame) -> None:
        rules = adventure_of(world)
        for obj in self.cards(world, frame, rules.belongings):
            if obj.controller != frame.controller:
                rules.seize(world, obj, frame.controller)


@final
class DiscardFromPlay(EffectOnCards):
    def run(self, world: World, frame: Frame) -> None:
        cause = adventure_of(world).discarded
        try_discard(world, self.cards(world, frame, ~PAWN), cause, frame.source)


@final
class MissTurn(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HARM)
        self.amount = node.get("amount", 1).effect_amount()
        turns = self.amount.many("turn", "turns")
        super().__init__(node.where(), f"{told_to(self.who.text, 'miss')} {turns}")

    def run(self, world: World, frame: Frame) -> None:
        turns, owed = self.amount.value(world, frame), adventure_of(world).missed_turns
        if turns > 0:
            for seat in self.who.seats(world, frame):
                world.add_value(seat, owed, turns)
                record(world, Event(DELAYED, seat, seat, frame.source, world.value(seat, owed)))


@final
class Travellers:
    """The players whom a `teleport` moves, and the `one` of them whose turn it is to go."""

    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HARM)
        self.one = Local(node.local("traveller", PLAYERS), self.who.text, PLAYERS)

    def sent(self, node: Node, how: str, where: str, op: Op) -> Effect:
        """The whole effect, in which `op` moves `one`."""
        whom = "" if self.who.is_you else f" {self.who.text}"
        return Block(f"{how}{whom} to {where}", loop_over(node, self.who, self.one.slot, [op]))


@mypyc_attr(allow_interpreted_subclasses=True)
class ChooseLanding(Choice):
    def __init__(self, node: Node, verb: str, traveller: Things) -> None:
        super().__init__(node.where(), verb)
        self.traveller = traveller

    def landing(self, observer: Observer, frame: Frame, text: str, place: str) -> Option:
        """Its target is the traveller, so that a bot can tell whose landing it picks."""
        plain = self.about(observer, frame, text, place)
        moved = (observer.thing(self.traveller.first(observer.world, frame)),)
        return Option(self.verb, text, plain.card, plain.source, moved, place)


FORMS: Final[list[Form]] = [
    verb(
        "take",
        Take,
        "You take what other players carry or keep, or what lies on the map.",
        ON,
        '{"do": "take", "on": {"all": "item", "of": "opponent"}}',
    ),
    verb(
        "discard",
        DiscardFromPlay,
        "Discards cards from play. Discarding a foe is not a kill, and earns no reward.",
        ON,
        '{"do": "discard", "on": "victim"}',
    ),
    verb(
        "miss_turn",
        MissTurn,
        "Players miss their next turns.",
        {"who": WHO, "amount": HOW_MANY},
        '{"do": "miss_turn", "who": "opponent"}',
    ),
]
