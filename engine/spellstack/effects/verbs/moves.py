"""Verbs that move cards between any two zones, and search decks."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.filters import read_filter
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import is_plural
from spellstack.effects.syntax.moved_cards import follow
from spellstack.effects.syntax.names import MOVE
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, OBJECTS, Block, Effect, Things
from spellstack.effects.syntax.words import THE_CARD, EventWord, player_role
from spellstack.effects.verbs.cards import ShowCards, Shuffle
from spellstack.effects.verbs.define import HOW_MANY, NAME, verb
from spellstack.effects.verbs.picks import UP_TO, counted, pick_ops, read_count
from spellstack.effects.verbs.removal import FORCED, forced_text, remove_from_play
from spellstack.kernel.definitions import PUBLIC, Zone
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.knowledge import lose_track
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, Frame, Op
from spellstack.kernel.refs import NOBODY, PLAY, STACK, pile_of, seat_name
from spellstack.kernel.stack import WITHDRAWN, is_resolving
from spellstack.kernel.world import World
from spellstack.kernel.zones import (
    ENTER,
    enter_play,
    is_real_card,
    move,
    owners_pile,
    put_at_bottom,
    remove_object,
    shuffle,
)


@final
class MoveEvent(EventKind):
    """`target` is what its subject became, unless it ceased to exist."""

    def targets(self, world: World, event: Event) -> list[i64]:
        return EMPTY

    def narrate(self, observer: Observer, event: Event) -> str:
        name = observer.name(event.subject)
        if event.target == NOBODY:
            return f"{name} leaves play."
        config = observer.world.config
        pile = pile_of(event.target)
        where = f"{seat_name(config.pile_seats[pile])}'s {config.pile_zones[pile].name}"
        return f"{'A card' if name == 'a card' else name} goes to {where}."


MOVED: Final = MoveEvent("move", "")
PULLED: Final = EventKind("pull", "The card that is taken from the deck had {amount} above it.")


def _tell_positions(world: World, leaving: list[Obj], observers: i64) -> None:
    """Before cards that were picked in secret leave a deck. If one of the observers knows a card
    in it, they see where that one goes, and others' samples keep what they have seen (K26)."""
    for obj in leaving:
        deck = world.piles[pile_of(obj.ref)]
        is_deck = world.config.pile_zones[pile_of(obj.ref)].arranged
        if is_deck and any(each.known & observers for each in deck):
            record(world, Event(PULLED, NOBODY, amount=len(deck) - 1 - world.position_of(obj.ref)))


def move_cards(
    world: World, frame: Frame, objs: list[Obj], zone: Zone, forced: bool, bottom: bool
) -> list[i64]:
    """Moves cards from anywhere to their owners' piles, or into the frame's controller's play."""
    arrived: list[i64] = []
    if zone.arranged:
        objs = objs[::-1]  # The first ends up above the others.
    into_play = zone.first_pile == PLAY
    if not into_play:
        sizes = [len(world.cards(zone, seat)) for seat in range(world.config.players)]
        remove_from_play(world, objs, zone, MOVED, frame, forced)
        for seat in range(len(sizes)):
            arrived += [obj.ref for obj in world.cards(zone, seat)[sizes[seat] :]]
    for obj in objs:
        if pile_of(obj.ref) == PLAY:
            continue
        ref = _into_play(world, frame, obj) if into_play else _move_card(world, frame, obj, zone)
        if ref != NOBODY:
            arrived.append(ref)
            follow(world, frame, obj.ref, ref)
    if bottom:
        for ref in reversed(arrived):
            put_at_bottom(world, pile_of(ref))
    return arrived


def _move_card(world: World, frame: Frame, obj: Obj, zone: Zone) -> i64:
    withdrawn = pile_of(obj.ref) == STACK and not is_resolving(world, obj)
    ref = NOBODY
    if is_real_card(obj):
        ref = move(world, obj, world.rules.exit_pile(world, obj, owners_pile(obj, zone))).ref
    else:
        remove_object(world, obj)
    if withdrawn:
        record(world, Event(WITHDRAWN, obj.controller, obj.ref))
    if ref != NOBODY:
        record(world, Event(MOVED, obj.owner, ref, frame.source, target=ref))
    return ref


def _into_play(world: World, frame: Frame, obj: Obj) -> i64:
    if pile_of(obj.ref) == STACK or not rules_of(world).may_control(world, frame.controller, obj):
        return NOBODY
    entrant = move(world, obj, PLAY)
    entrant.controller = frame.controller
    enter_play(world, entrant)
    return entrant.ref


def named_result(node: Node, text: str, is_yours: bool) -> i64:
    if not node.has("as"):
        return NOBODY
    name = node["as"].declare(node["as"].value, OBJECTS, text, text, MOVE)
    name.is_yours = is_yours
    return name.slot


@final
class Move(Effect):
    def __init__(self, node: Node, on: Things, zone: Zone, is_yours: bool = False) -> None:
        if zone.first_pile == STACK:
            node["to"].report(f"a card cannot be moved to the {zone.name}")
        self.on = on
        self.zone = zone
        self.forced = node.has("even")
        self.bottom = node.flag("bottom")
        if self.bottom and not zone.arranged:
            node["bottom"].report(f"a {zone.name} has no bottom")
        whose = "their owner's" if is_plural(on.text) else "its owner's"
        if is_yours or on.text.endswith(" of your deck"):
            whose = "your"
        self.where = f"into {whose} {zone.name}"
        if zone.first_pile == PLAY:
            self.where = "into play under your control"
        elif zone.arranged:
            self.where = f"on {'the bottom' if self.bottom else 'top'} of {whose} {zone.name}"
        several = on.text.startswith(("each ", "those ", "them")) or " cards" in on.text
        called = "each card so moved" if several else "that card"
        self.result = named_result(node, called, zone.first_pile == PLAY)
        on.moved(zone.first_pile == PLAY)
        super().__init__(node.where(), f"put {on.text} {self.where}{forced_text(node)}")

    def run(self, world: World, frame: Frame) -> None:
        objs = self.on.objects(world, frame)
        if isinstance(self.on, Local) and self.zone.sight != PUBLIC:
            unaware = frame.hidden_from(self.on.slot)
            lose_track(world, objs, unaware)
            if world.log is not None and unaware and world.config.revision > 1:
                _tell_positions(world, objs, unaware)
        arrived = move_cards(world, frame, objs, self.zone, self.forced, self.bottom)
        if self.result != NOBODY:
            frame.set(self.result, arrived)


def _move(node: Node) -> Effect:
    zone = node["to"].look_up(node.vocabulary.zones, "zone")
    on = node["on"].objects()
    rules = node.vocabulary.rules
    recovered = on.zone in (rules.deck, rules.discard) and zone in (rules.hand, rules.deck)
    on.mark(HELP if recovered or zone.first_pile == PLAY else HARM)
    return Move(node, on, zone)


@final
class ShuffleForSearch(Op):
    """Shuffles a deck before a search, so that looking through it shows nothing of its order."""

    def run(self, world: World, frame: Frame) -> None:
        shuffle(world, rules_of(world).deck.pile(frame.controller))


def _search(node: Node) -> Effect:
    rules = node.vocabulary.rules
    sought = node["for"]
    read_filter(sought)  # Its own faults come first.
    count = read_count(node)
    spec = sought.value if isinstance(sought.value, dict) else {"is": sought.value}
    in_deck = read_filter(sought.having({**spec, "in": rules.deck.name, "of": "you"}))
    wanted = counted(node, in_deck, count).replace(f" in your {rules.deck.name}", "")
    text = f"search your deck for {wanted}"
    name = node.declare("found", OBJECTS, "it", "it")
    name.intent = HELP
    found = Local(name.slot, "it" if count.text == "1" else "them", OBJECTS)
    zone = node.get("to", rules.hand.name).look_up(node.vocabulary.zones, "zone")
    if zone is rules.deck:
        node["to"].report("the deck is shuffled after a search, so the card must go elsewhere")
    put = Move(node, found, zone, is_yours=True)
    ops: list[Op] = [
        ShuffleForSearch(node.where("jumble")),
        *pick_ops(node, "choose", YOU, in_deck, count, name),
        ShowCards(node.where("reveal"), found, True),
        put,
        Shuffle(node.where("shuffle"), YOU),
    ]
    where = put.where.removesuffix(" under your control")
    return Block(f"{text}, reveal {found.text}, put {found.text} {where} and shuffle", ops)


EVENTS: Final[dict[str, EventWord]] = {
    "enter": EventWord(
        ENTER,
        "{what}{by_whose} enters play",
        {"what": THE_CARD, "by": player_role("Who controls it.", "its controller")},
        once_only=True,
        about="A card enters play under the control of `by`.",
        example='{"when": "enter", "what": "creature"}',
    )
}

_ZONE: Final = shapes.WORD.of("zone")

FORMS: Final[list[Form]] = [
    verb(
        "move",
        _move,
        "Moves cards from anywhere to their owner's zone, or into play under your control. "
        "A moved card is a new object, which the effects that follow still find by its name. "
        "Cards put on a deck together keep their order.",
        {
            "on": shapes.THINGS.needed("Which cards."),
            "to": _ZONE.needed("Where they go."),
            "bottom": shapes.FLAG.optional("They go under the deck, and not on top."),
            "as": NAME.optional(),
            **FORCED,
        },
        '{"do": "move", "on": "victim", "to": "deck", "bottom": true}',
    ),
    verb(
        "search",
        _search,
        "Finds cards in your deck, reveals them, puts them in your hand or in `to`, and shuffles.",
        {
            "for": shapes.FILTER.needed("Which cards may be found."),
            "to": _ZONE.optional("Where they go; your hand by default."),
            "amount": HOW_MANY,
            "up_to": UP_TO,
            "as": NAME.optional(),
        },
        '{"do": "search", "for": "creature", "up_to": 2}',
    ),
]
