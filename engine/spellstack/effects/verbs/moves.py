"""Verbs that move cards between any two zones, and search decks."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries import set_limits
from spellstack.effects.queries.filters import Filter, read_filter
from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.selectors import YOU, Itself, Local
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import belonging_to
from spellstack.effects.syntax.moved_cards import follow
from spellstack.effects.syntax.names import MOVE
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, OBJECTS, Block, Effect, LocalOp, Things
from spellstack.effects.syntax.places import put, zone_text
from spellstack.effects.syntax.words import THE_CARD, EventWord, Narrowing, player_role
from spellstack.effects.verbs.cards import DISCARDED, ShowCards, Shuffle
from spellstack.effects.verbs.define import HOW_MANY, NAME, verb
from spellstack.effects.verbs.picks import UP_TO, counted, pick_ops, read_count
from spellstack.effects.verbs.removal import FORCED, forced_text, remove_from_play
from spellstack.kernel import needs
from spellstack.kernel.alterations import face_up_card, restore_face, show_face
from spellstack.kernel.definitions import PUBLIC, Zone
from spellstack.kernel.events import Event, EventKind, emit, is_forbidden, record
from spellstack.kernel.knowledge import lose_track
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, Frame, Op
from spellstack.kernel.refs import NOBODY, PLAY, STACK, is_seat, pile_of, seat_name
from spellstack.kernel.stack import WITHDRAWN, is_resolving
from spellstack.kernel.world import World
from spellstack.kernel.zones import (
    ENTER,
    SHUFFLE,
    ZONE_CHANGE,
    destination,
    enter_play,
    is_real_card,
    move,
    move_face_down,
    owners_pile,
    put_at_bottom,
    remove_object,
    shuffle,
    shuffle_part,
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
        where = f"{seat_name(config.pile_seats[pile])}'s {config.pile_zones[pile].text}"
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
    """Moves cards from anywhere to their owners' piles. Returns those that got there."""
    if zone.arranged:
        objs = objs[::-1]  # The first ends up above the others.
    sizes = [len(world.cards(zone, seat)) for seat in range(world.config.players)]
    remove_from_play(world, objs, zone, MOVED, frame, forced)
    arrived: list[i64] = []
    for seat in range(len(sizes)):
        arrived += [obj.ref for obj in world.cards(zone, seat)[sizes[seat] :]]
    for obj in objs:
        ref = NOBODY if pile_of(obj.ref) == PLAY else _move_card(world, frame, obj, zone)
        if ref != NOBODY:
            arrived.append(ref)
            follow(world, frame, obj.ref, ref)
    if bottom:
        for ref in reversed(arrived):
            if world.config.pile_zones[pile_of(ref)] is zone:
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


def _into_play(world: World, frame: Frame, obj: Obj, seat: i64, cover: Card | None) -> i64:
    if pile_of(obj.ref) in (STACK, PLAY) or not is_seat(seat) or world.is_out(seat):
        return NOBODY
    held = show_face(world, obj.ref, cover or face_up_card(obj))
    shown = world.get(obj.ref)
    is_admitted = rules_of(world).may_control(world, seat, shown)
    is_admitted = is_admitted and not is_forbidden(world, Event(ENTER, seat, obj.ref, NOBODY, 1))
    pile = destination(world, shown, PLAY) if is_admitted and world.config.tracks_moves else PLAY
    restore_face(world, held)
    if not is_admitted:
        return NOBODY
    if pile != PLAY:
        return _move_card(world, frame, obj, world.config.pile_zones[pile])
    if cover is None:
        entrant = move(world, obj, PLAY)
    else:
        entrant = move_face_down(world, obj, PLAY, cover, seat)
    entrant.controller = seat
    enter_play(world, entrant)
    return entrant.ref


def _mix(world: World, refs: list[i64]) -> list[i64]:
    """Puts cards that lie together in a deck in an order that nobody knows."""
    mixed: list[i64] = []
    for pile in sorted({pile_of(ref) for ref in refs}):
        positions = sorted([world.position_of(ref) for ref in refs if pile_of(ref) == pile])
        if len(positions) > 1 and world.config.pile_zones[pile].arranged:
            shuffle_part(world, pile, positions[0], positions[-1] + 1)
        mixed += [world.piles[pile][position].ref for position in positions]
    return mixed


def named_result(node: Node, text: str, plural: str, is_yours: bool, zone: Zone) -> i64:
    if not node.has("as"):
        return NOBODY
    name = node["as"].declare(node["as"].value, OBJECTS, text, text, MOVE)
    name.is_yours, name.is_outside, name.plural = is_yours, zone.first_pile != PLAY, plural
    return name.slot


def read_cover(node: Node, is_in_play: bool) -> tuple[str, str]:
    """The id of the card that a face-down one counts as, and the words for that."""
    card = node.card_id()
    card_type = node.vocabulary.types.get(node.symbols.card_types[card])
    if is_in_play and card_type is not None and not card_type.permanent:
        node.reject(f"a {card_type.name} is never in play, so it cannot cover a card there")
    node.scope.card.needs.features |= needs.LAYERS
    counted_as = f" as {node.symbols.card_names[card]}" * is_in_play
    return card, f"face down{counted_as}"


def _new_controller(node: Node, into_play: bool) -> Things | None:
    """None stands for each card's owner."""
    if not node.has("who") or node["do"].word() != "move":
        return YOU
    if not into_play:
        node["who"].report("a card goes to its owner's zone, unless it goes into play")
        return YOU
    return None if node["who"].value == "owner" else one_player(node["who"]).players()


@final
class Move(Effect):
    def __init__(self, node: Node, on: Things, zone: Zone) -> None:
        if zone.first_pile == STACK:
            node["to"].report(f"a card cannot be moved to the {zone.name}")
        self.on = on
        self.zone = zone
        self.forced = node.has("even")
        self.bottom = node.flag("bottom")
        self.is_mixed = node.flag("random")
        for key in ("bottom", "random"):
            if node.flag(key) and not zone.arranged:
                node[key].report(f"a {zone.name} has no {'bottom' if key == 'bottom' else 'order'}")
        into_play = zone.first_pile == PLAY
        self.who = _new_controller(node, into_play)
        text = self._words(node)
        self.cover = ""
        if node.has("face_down"):
            if zone.sight != PUBLIC:
                node["face_down"].report(f"a card in a {zone.name} is hidden already")
            self.cover, words = read_cover(node["face_down"], into_play)
            text += f" {words}"
        text += " in a random order" * self.is_mixed
        called, plural = ("each card so moved", "cards so moved") if on.group else ("that card", "")
        self.result = named_result(node, called, plural, into_play and self.who is YOU, zone)
        on.moved(into_play and self.who is YOU, not into_play)
        super().__init__(node.where(), text + forced_text(node))
        self.is_private = isinstance(on, Itself) and bool(self.cover) and not into_play

    def _words(self, node: Node) -> str:
        on, who = self.on, self.who
        whose = "their owner's" if on.is_plural() else "its owner's"
        if self.zone.first_pile != PLAY:
            return put(on.text, "your" if on.is_own else whose, self.zone, self.bottom)
        control = f"{whose} control" if who is None else belonging_to(who.text, "control")
        return f"put {on.text} into play" + f" under {control}" * (node["do"].word() != "search")

    def run(self, world: World, frame: Frame) -> None:
        objs = self.on.objects(world, frame)
        if isinstance(self.on, Local) and (self.zone.sight != PUBLIC or self.cover):
            unaware = frame.hidden_from(self.on.slot)
            lose_track(world, objs, unaware)
            if world.log is not None and unaware and world.config.revision > 1:
                _tell_positions(world, objs, unaware)
        if self.zone.first_pile == PLAY or self.cover:
            arrived = [self._place(world, frame, obj) for obj in objs]
            arrived = [ref for ref in arrived if ref != NOBODY]
        else:
            arrived = move_cards(world, frame, objs, self.zone, self.forced, self.bottom)
        if self.is_mixed:
            arrived = _mix(world, arrived)
        if self.result != NOBODY:
            frame.set(self.result, arrived)

    def _place(self, world: World, frame: Frame, obj: Obj) -> i64:
        """Puts one card into play, or face down."""
        who, cover = self.who, world.config.cards.get(self.cover)
        if self.zone.first_pile == PLAY:
            seat = obj.owner if who is None else who.first(world, frame)
            ref = _into_play(world, frame, obj, seat, cover)
        elif cover is None or pile_of(obj.ref) in (PLAY, STACK):  # All have seen it.
            return [*move_cards(world, frame, [obj], self.zone, self.forced, False), NOBODY][0]
        else:
            ref = move_face_down(
                world, obj, owners_pile(obj, self.zone), cover, frame.controller
            ).ref
            record(world, Event(MOVED, obj.owner, ref, NOBODY, target=ref))
        follow(world, frame, obj.ref, ref)
        return ref


def _move(node: Node) -> Effect:
    zone = node["to"].look_up(node.vocabulary.zones, "zone")
    on = node["on"].objects()
    rules = node.vocabulary.rules
    recovered = on.zone in (rules.deck, rules.discard) and zone in (rules.hand, rules.deck)
    on.mark(HELP if recovered or zone.first_pile == PLAY else HARM)
    return Move(node, on, zone)


@final
class WasPlayed(Narrowing):
    def __init__(self, node: Node) -> None:
        super().__init__("")
        self.played: bool | None = node["played"].value if node.has("played") else None
        if self.played is not None:
            self.text = " by being played" if self.played else " without being played"
            node.scope.card.needs.features |= needs.MOVES
        if self.played and node.has("forbid"):
            node["played"].report('this stops only effects: forbid "play" instead')

    def narrow(self, event: Event) -> Event | None:
        return event if self.played is None or self.played == bool(event.details) else None


@final
class BetweenZones(Narrowing):
    def __init__(self, node: Node) -> None:
        vocabulary = node.vocabulary
        self.zones: list[list[i64]] = []  # For each end of the move; empty for any.
        words: list[str] = []
        for key in ("from", "to"):
            zones = [each.look_up(vocabulary.zones, "zone") for each in node.get(key, []).items()]
            self.zones.append([vocabulary.rules.zones.index(zone) for zone in zones])
            names = [zone_text("a", zone) for zone in zones]
            way = "into" if key == "to" and names == ["play"] else key
            words += [f"{way} {listed(names, 'or')}"] if zones else []
        self.discarded: bool | None = node["discarded"].value if node.has("discarded") else None
        words = words or ["to another zone"]
        if self.discarded is not None:
            words.append("as it is discarded" if self.discarded else "without being discarded")
        super().__init__(" ".join(words))

    def narrow(self, event: Event) -> Event | None:
        if self.discarded is not None and self.discarded != (event.word == DISCARDED.key):
            return None
        for end in range(2):
            if self.zones[end] and event.details[end] not in self.zones[end]:
                return None
        return event


@final
class ShuffleForSearch(Op):
    """Shuffles a deck before a search, so that looking through it shows nothing of its order."""

    def __init__(self, path: str, who: Things) -> None:
        super().__init__(path)
        self.who = who

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            shuffle(world, rules_of(world).deck.pile(seat))


@final
class ShuffleBeneath(LocalOp):
    """Shuffles a deck, but for as many of its top cards as a local holds."""

    def __init__(self, path: str, slot: i64, who: Things) -> None:
        super().__init__(path, slot)
        self.who = who

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            pile = rules_of(world).deck.pile(seat)
            end = max(len(world.piles[pile]) - len(frame.slots[self.slot]), 0)
            shuffle_part(world, pile, 0, end)
            emit(world, Event(SHUFFLE, seat))


def _search(node: Node) -> Effect:
    rules = node.vocabulary.rules
    who = one_player(node.get("who", "you")).players()
    if isinstance(who, Filter):
        node["who"].report('one player searches: to have several do so, put this in a "for_each"')
    sought = node["for"]
    read_filter(sought)  # Its own faults come first.
    count, limits = read_count(node), set_limits.read_limits(node)
    spec = sought.value if isinstance(sought.value, dict) else {"is": sought.value}
    in_deck = read_filter(sought.having({**spec, "in": rules.deck.name, "of": "you"}))
    in_deck.reword("")
    in_deck.of = who
    name = node.declare("found", OBJECTS, "it", "it")
    name.intent = HELP
    found = Local(name.slot, "it" if count.literal == 1 else "them", OBJECTS)
    found.is_own, found.group = who is YOU, "" if count.literal == 1 else "them"
    zone = node.get("to", rules.hand.name).look_up(node.vocabulary.zones, "zone")
    moving = Move(node, found, zone)
    moving.who = who
    ops: list[Op] = [
        ShuffleForSearch(node.where("jumble"), who),
        *pick_ops(node, "choose", who, in_deck, count, name, limits),
    ]
    steps = [f"search {'your' if who is YOU else 'their'} deck for {counted(node, in_deck, count)}"]
    steps[0] += "" if limits is None else f" ({limits.text})"
    if node.get("reveal", True).value:
        ops.append(ShowCards(node.where("reveal"), found, True))
        steps.append(f"reveal {found.text}")
    ops.append(moving)
    if zone is rules.deck:
        ops.append(ShuffleBeneath(node.where("shuffle"), name.slot, who))
        steps += ["shuffle", moving.text]
    else:
        ops.append(Shuffle(node.where("shuffle"), who))
        steps += [moving.text, "shuffle"]
    return Block(listed(steps) if who is YOU else f"have {who.text} {listed(steps)}", ops)


EVENTS: Final[dict[str, EventWord]] = {
    "enter": EventWord(
        ENTER,
        "{what}{by_whose} enters play{detail}",
        {"what": THE_CARD, "by": player_role("Who controls it.", "its controller")},
        once_only=True,
        proposed=True,
        modal="{what}{by_whose} {aux} enter play{detail}",
        past="{what}{by_whose} entered play{detail}",
        fields={"played": shapes.FLAG.optional("Only a card that was played, or only another.")},
        narrow=WasPlayed,
        forbidden="effects cannot put {what_all}{by_whose} into play",
        about="A card enters play under the control of `by`. Just before, it is there, "
        "but has no abilities yet.",
        example='{"when": "enter", "what": "creature"}',
    ),
    "move": EventWord(
        ZONE_CHANGE,
        "{what}{by_owns} goes {detail}",
        {"what": THE_CARD, "by": player_role("Who owns it.", "its owner")},
        proposed=True,
        is_sudden=True,
        is_anywhere=True,
        fields={
            "from": shapes.WORDS.of("zone").optional("Only from one of these zones."),
            "to": shapes.WORDS.of("zone").optional("Only to one of these zones."),
            "discarded": shapes.FLAG.optional(
                "Only if it is discarded from a hand, or only if not."
            ),
        },
        narrow=BetweenZones,
        is_per_card=True,
        modal="{what}{by_owns} {aux} go {detail}",
        past="{what}{by_owns} went {detail}",
        about="A card changes zone in any way. Playing a card cannot be replaced.",
        example='{"when": "move", "what": "creature", "from": "deck"}',
    ),
}

_ZONE: Final = shapes.WORD.of("zone")

FORMS: Final[list[Form]] = [
    verb(
        "move",
        _move,
        "Moves cards from anywhere to their owner's zone, or into play. "
        "A moved card is a new object, which the effects that follow still find by its name. "
        "Cards put on a deck together keep their order.",
        {
            "on": shapes.THINGS.needed("Which cards."),
            "to": _ZONE.needed("Where they go."),
            "bottom": shapes.FLAG.optional("They go under the deck, and not on top."),
            "random": shapes.FLAG.optional("They go onto a deck in a random order."),
            "who": shapes.THINGS.optional(
                'Who controls them in play, or `"owner"`; you by default.'
            ),
            "face_down": shapes.WORD.optional("They arrive face down, as the card of this id."),
            "as": NAME.optional(),
            **FORCED,
        },
        '{"do": "move", "on": "victim", "to": "deck", "bottom": true}',
    ),
    verb(
        "search",
        _search,
        "Finds cards in your deck, reveals them, puts them in your hand or in `to`, and shuffles. "
        "Cards that go `to` the deck end up on top.",
        {
            "for": shapes.FILTER.needed("Which cards may be found."),
            "to": _ZONE.optional("Where they go; your hand by default."),
            "amount": HOW_MANY,
            "up_to": UP_TO,
            "who": shapes.THINGS.optional(
                "The one player who searches their deck; you by default."
            ),
            "reveal": shapes.FLAG.optional("With `false`, nobody else sees the cards."),
            **set_limits.FIELDS,
            "as": NAME.optional(),
        },
        '{"do": "search", "for": "creature", "up_to": 2}',
    ),
]
