"""Costs that are paid in cards: sacrificing, discarding, moving or revealing some."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.abilities.prices import Payment, Terms
from spellstack.effects.queries import filters
from spellstack.effects.queries.filters import read_filter
from spellstack.effects.queries.pickers import Pick
from spellstack.effects.queries.selectors import Itself
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import controlled_by, past_tense
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HARM, OBJECTS, Amount, Things
from spellstack.effects.syntax.places import inside, put
from spellstack.effects.syntax.shapes import Shape
from spellstack.effects.verbs.cards import DISCARDED, Hand, discard, show_cards
from spellstack.effects.verbs.moves import MOVED, move_cards
from spellstack.effects.verbs.picks import counted
from spellstack.effects.verbs.removal import SACRIFICED, remove_from_play
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, forbidder
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import EVERYONE, PASS, PLAY, STACK, pile_of, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import is_kept_in_play

SHAPE: Final = filters.SHAPE.plus(
    {
        "count": shapes.AMOUNT.optional("How many; 1 by default."),
        "up_to": shapes.AMOUNT.optional('In place of `count`: that many or fewer, or `"any"`.'),
        "pays": shapes.COUNT_OR_WORD.optional(
            "Each card pays this much of the price, or as much as this attribute of it."
        ),
        "matching": shapes.FLAG.optional(
            'With `"pays": 1` and `"up_to": "any"`: '
            "a card may pay for a metal that its own cost names."
        ),
    }
)
MOVE_SHAPE: Final = SHAPE.plus({"to": shapes.WORD.of("zone").needed("Where they go.")})
MOVE_SELF_SHAPE: Final = Shape(
    {"on": shapes.WORD.of(("self",)).needed("This card."), "to": MOVE_SHAPE.fields["to"]}
)


@mypyc_attr(allow_interpreted_subclasses=True)
class CardCost(Pick):
    """Some of the payer's own cards. No card pays twice, or pays for itself."""

    def __init__(self, node: Node, verb: str, payer: Things, home: Zone | None) -> None:
        """`home` is the one zone in which they can be, if there is one."""
        among, count, cards = _read_cards(node, payer, home, verb)
        done = past_tense(verb)
        called = f"{'the' if count.literal == 1 else 'each'} {done} card"
        name = node.declare(done, OBJECTS, called, called)
        name.kinds = among.kind_words
        name.intent, name.plural = HARM, "" if count.literal == 1 else f"{done} cards"
        super().__init__(node.where(), verb, payer, among, name)
        self.count, self.up_to = count, node.has("up_to")
        self.is_unordered = self.is_paid_last = True
        self.node = node
        self.home = home
        self.cards = cards
        self.text = f"{verb} {cards}"
        self.rivals: list[i64] = []  # The locals of the other such costs.
        self.payment: Payment | None = None  # If the cards go towards a price.

    def can_give(self, world: World, obj: Obj) -> bool:
        return True

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        seat, taken = self.seat(world, frame), self._taken(frame)
        refs: list[i64] = []
        for obj in world.present(super().candidates(world, frame)):
            zone = world.config.pile_zones[pile_of(obj.ref)]
            is_reached = obj.controller == seat and (self.home is None or zone is self.home)
            if is_reached and obj.ref not in taken and self.can_give(world, obj):
                refs.append(obj.ref)
        return refs

    def _taken(self, frame: Frame) -> list[i64]:
        program, terms = frame.program, frame.terms
        taken = [ref for slot in self.rivals for ref in frame.slots[slot]]
        is_played = not program.path and pile_of(frame.source) != PLAY
        if is_played or (pile_of(frame.source) != PLAY and not isinstance(self.pool, Itself)):
            taken.append(frame.source)
        if isinstance(program, Terms):
            taken += frame.slots[program.played]
        if terms is not None:
            for cost in terms.program.payers:
                taken += terms.slots[cost.slot] if isinstance(cost, CardCost) else EMPTY
        return taken

    def needed(self, world: World, frame: Frame) -> bool:
        payment = self.payment
        if payment is not None and self.up_to and payment.unpaid(world, frame) <= 0:
            return False
        return super().needed(world, frame)

    def options(self, world: World, frame: Frame) -> list[i64]:
        options, payment = super().options(world, frame), self.payment
        if payment is not None and payment.bill.matcher is self:
            unpaid = payment.unpaid(world, frame)
            options = [
                o
                for o in options
                if o == PASS or self._unpaid_with(world, frame, payment, o) < unpaid
            ]
        if payment is not None and self.up_to and not payment.is_covered(world, frame, 0):
            return [option for option in options if option != PASS] or options
        return options

    def _unpaid_with(self, world: World, frame: Frame, payment: Payment, option: i64) -> i64:
        trial = frame.copy()
        trial.add(self.slot, value_of(option))
        return payment.unpaid(world, trial)

    def picked(self, world: World, frame: Frame) -> list[Obj]:
        return world.present(frame.slots[self.slot])

    def follow_into_open(self, world: World, frame: Frame, refs: list[i64]) -> None:
        """A card that leaves a hand leaves no record, so effects read it where it has gone."""
        old = frame.slots[self.slot]
        if old and world.config.pile_observers[pile_of(old[0])] != EVERYONE:
            frame.set(self.slot, refs)
            if old == [frame.source] and refs:
                frame.source = refs[0]

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"you would have to {self.text}, and cannot"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose what to {self.verb} for {observer.name(frame.source, observer.seat)}."

    def reset(self, frame: Frame) -> None:
        frame.set(self.slot, EMPTY)


def _read_cards(
    node: Node, payer: Things, home: Zone | None, verb: str
) -> tuple[Things, Amount, str]:
    """What may be picked, how many, and the words for that."""
    value, rules = node.value, node.vocabulary.rules
    one = node.having(1).amount()
    if value == "self" or node.has("on"):
        itself = node.get("on", "self").things()
        return itself, one, itself.text
    is_kind = isinstance(value, str) and node.word() in node.vocabulary.kinds
    if home is rules.hand and not (is_kind or node.has("is") or isinstance(value, list)):
        count = node.amount()
        return Hand(payer), count, count.many("card", "cards")
    shape = MOVE_SHAPE if node.has("to") else SHAPE
    if home is rules.hand:
        spec = value if isinstance(value, dict) else {"is": value}
        node = node.spelt_out({"in": rules.hand.name, **spec})
    among = read_filter(node, shape)
    is_placeless = among.among is not None and len(among.zones) > 1 and not node.has("in")
    if is_placeless:  # They may be anywhere, so it takes those that a cost can.
        among.zones = [z for z in among.zones if not z.arranged and z.first_pile != STACK]
    for zone in among.zones:
        is_elsewhere = home is not None and zone is not home and node.has("in")
        if is_elsewhere or (home is None and (zone.arranged or zone.first_pile == STACK)):
            node.report(f"this cost cannot take cards from the {zone.name}")
    count = node.get("up_to" if node.has("up_to") else "count", 1).quantity()
    they, whose = ("you", "your") if payer.is_you else ("they", "their")
    if home is rules.hand:
        among.reword("")
    elif among.zones and not any(zone.shared for zone in among.zones):
        among.reword(f"from {whose} {listed([zone.text for zone in among.zones], 'or')}")
    elif among.of is None and is_placeless:
        among.reword(controlled_by(they, among.kinds[0].holding))
    elif among.of is None and len(among.zones) > 1:
        held = f" under {whose} control"
        places = [inside(whose, zone) + held * zone.shared for zone in among.zones]
        among.reword(listed(places, "or"))
    elif among.of is None and among.zone is rules.play_zone and verb != "sacrifice":
        among.reword(controlled_by(they, among.kinds[0].holding))
    return among, count, counted(node, among, count)


def _is_allowed(world: World, kind: EventKind, obj: Obj) -> bool:
    event = Event(kind, obj.controller, obj.ref, amount=1)
    return not world.config.restricts or forbidder(world, event) is None


def _can_leave(world: World, obj: Obj, cause: EventKind) -> bool:
    if rules_of(world).resists(world, obj, cause, False):
        return False
    return not is_kept_in_play(world, obj, cause)


@final
class SacrificeCost(CardCost):
    def __init__(self, node: Node, payer: Things) -> None:
        super().__init__(node, "sacrifice", payer, node.vocabulary.rules.play_zone)

    def can_give(self, world: World, obj: Obj) -> bool:
        return _can_leave(world, obj, SACRIFICED)

    def pay(self, world: World, frame: Frame) -> None:
        objs = self.picked(world, frame)
        remove_from_play(world, objs, world.rules.discard, SACRIFICED, frame, False)


@final
class DiscardCost(CardCost):
    def __init__(self, node: Node, payer: Things) -> None:
        super().__init__(node, "discard", payer, node.vocabulary.rules.hand)

    def can_give(self, world: World, obj: Obj) -> bool:
        return _is_allowed(world, DISCARDED, obj)

    def pay(self, world: World, frame: Frame) -> None:
        refs = [discard(world, obj) for obj in self.picked(world, frame)]
        self.follow_into_open(world, frame, refs)


@final
class RevealCost(CardCost):
    def __init__(self, node: Node, payer: Things) -> None:
        super().__init__(node, "reveal", payer, node.vocabulary.rules.hand)
        self.name.intent = ""
        self.text += " from your hand" if payer.is_you else " from their hand"

    def pay(self, world: World, frame: Frame) -> None:
        refs = frame.slots[self.slot]
        self.follow_into_open(world, frame, show_cards(world, refs, frame.controller, True))


@final
class MoveCost(CardCost):
    """With a `zone`, the key that it is read from says where they go, and is its verb."""

    def __init__(self, node: Node, payer: Things, verb: str, zone: Zone | None) -> None:
        if zone is None:
            node.check(MOVE_SELF_SHAPE if node.has("on") else MOVE_SHAPE)
        super().__init__(node, verb, payer, None)
        self.zone: Zone = zone or node["to"].look_up(node.vocabulary.zones, "zone")
        if zone is None:
            if self.zone.first_pile in (PLAY, STACK):
                node["to"].report(f"a cost cannot move cards to {self.zone.name}")
            whose = "its owner's" if self.count.literal == 1 else "their owner's"
            self.text = put(self.cards, whose, self.zone)

    def can_give(self, world: World, obj: Obj) -> bool:
        return pile_of(obj.ref) != PLAY or _can_leave(world, obj, MOVED)

    def pay(self, world: World, frame: Frame) -> None:
        refs = move_cards(world, frame, self.picked(world, frame), self.zone, False, False)
        self.follow_into_open(world, frame, refs)
