"""Moving cards between piles."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.alterations import (
    BOUND_FOR,
    CREATED,
    base_of,
    carried_by,
    carry_over,
    face_of,
    hide_hand_effects,
    keep_alterations,
    put_face_down,
)
from spellstack.kernel.counters import ADDED, amend_first_counters, with_count
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import (
    Event,
    EventKind,
    amended,
    emit,
    forbidder,
    happens,
    notify_listeners,
    record,
    schedule_replacements,
)
from spellstack.kernel.hooks import Hook, hook_up, unhook
from spellstack.kernel.knowledge import hide_which_left
from spellstack.kernel.layers import update_layers
from spellstack.kernel.modifiers import last_known_copy
from spellstack.kernel.objects import (
    ABILITY,
    COPY,
    FACE_DOWN,
    FUSED,
    IN_HAND,
    NO_COUNTERS,
    SECRET,
    TOKEN,
    Card,
    Obj,
)
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import (
    EVERYONE,
    NOBODY,
    PLAY,
    STACK,
    capped,
    is_seat,
    pile_of,
    serial_of,
)
from spellstack.kernel.world import NO_HOOKS, World


@final
class EnterEvent(EventKind):
    """While it is proposed, its subject is in play, but has no abilities there yet."""

    def commit(self, world: World, event: Event) -> None:
        world.entering = [ref for ref in world.entering if ref != event.subject]
        if world.find(event.subject) is not None:
            obj = world.edit(event.subject)
            if base_of(obj.card).id != event.word:  # It enters as another card.
                held, obj.counters = obj.counters, NO_COUNTERS
                _prepare(world, obj)
                for name, count in held.items():
                    total = capped(obj.counters.get(name, 0) + count)
                    obj.counters = with_count(obj.counters, name, total)
            _complete_entry(world, obj, event.details)


ENTER: Final = EnterEvent("enter", "{subject} enters play.")
LEAVE: Final = EventKind("leave", "{subject} leaves play.")
DIES: Final = EventKind("dies", "")  # It leaves play for the discard zone, whatever the cause.
SHUFFLE: Final = EventKind("shuffle", "{seat}'s deck is shuffled.")
# Any change of zone. `details` holds the places of the two zones among the rules' zones.
ZONE_CHANGE: Final = EventKind("move", "")
ZONE_CHANGE.key = "zone_change"
UNCOVERED: Final = EventKind("reveal", "The face-down card was {subject}.")
HAD_EFFECT: Final = EventKind("carry", "{subject} {word}.")
WAS_PLAYED: Final[list[i64]] = [1]  # The `details` of an entry, in a game that tracks moves.
NO_PILES: Final[dict[int, int]] = {}


def create(world: World, card: Card, owner: i64, pile: i64) -> Obj:
    """Puts a new object on top of a pile. It is fresh, so the caller may write to it."""
    obj = Obj(world.new_ref(pile), card, owner, pile, world.config.pile_observers[pile])
    world.piles[pile].append(obj)
    return obj


def move(world: World, obj: Obj, pile: i64, how: str = "") -> Obj:
    """Makes a card outside play a fresh object on top of another pile (K7), and logs nothing.

    Unless that is the stack or play, a replacement may send it elsewhere. It is told `how`.
    """
    if world.config.tracks_moves:
        return _move_and_tell(world, world.get(obj.ref), pile, how)
    known = _take_from_pile(world, obj, world.config.pile_observers[pile])
    return _arrive(world, obj, pile, known)


def _move_and_tell(world: World, obj: Obj, pile: i64, how: str) -> Obj:
    if pile not in (PLAY, STACK):
        pile = destination(world, obj, pile, how)
    known = _take_from_pile(world, obj, world.config.pile_observers[pile])
    new = _arrive(world, obj, pile, known)
    _notify_move(world, obj, new, world.hooks[ZONE_CHANGE.after], how)
    return new


def move_face_down(world: World, obj: Obj, pile: i64, cover: Card, seat: i64) -> Obj:
    """Moves a card outside play to an open pile, where only one seat may look at it (K31)."""
    obj = world.get(obj.ref)
    told = _take_from_pile(world, obj, 1 << seat)
    new = Obj(world.new_ref(pile), cover, obj.owner, obj.home, EVERYONE)
    world.piles[pile].append(new)
    put_face_down(world, obj, new, cover, told & _told(obj) | 1 << seat)
    _notify_move(world, obj, new, world.hooks[ZONE_CHANGE.after])
    return new


def _told(obj: Obj) -> i64:
    altered = obj.altered
    return altered.told if altered is not None and obj.flags & FACE_DOWN else EVERYONE


def _zone_change(world: World, obj: Obj, old_pile: i64, new_pile: i64, how: str) -> Event:
    zones, of_pile = world.rules.zones, world.config.pile_zones
    event = Event(ZONE_CHANGE, obj.owner, obj.ref, NOBODY, 1, word=how)
    event.details = [zones.index(of_pile[old_pile]), zones.index(of_pile[new_pile])]
    return event


def destination(world: World, obj: Obj, pile: i64, how: str = "") -> i64:
    """The pile to which a card goes instead, if something replaces its move (K29)."""
    index: i64 = NOBODY
    for each in carried_by(obj):
        if each.frame.program is BOUND_FOR and pile_of(obj.ref) == STACK:
            index = each.frame.number(0)
    target = pile if index == NOBODY else owners_pile(obj, world.rules.zones[index])
    if world.hooks[ZONE_CHANGE.before] and world.turn > 0:
        event = _zone_change(world, obj, pile_of(obj.ref), target, how)
        result = amended(world, event)
        if result is not None and result.details != event.details:
            target = owners_pile(obj, world.rules.zones[result.details[1]])
    if target == pile or not world.config.pile_zones[target].can_hold(obj.card.type_bit):
        return pile
    return world.rules.exit_pile(world, obj, target)


def _notify_move(world: World, old: Obj, new: Obj, listeners: list[Hook], how: str = "") -> None:
    for frame in world.frames[world.floor :]:  # What a replacement of this move has yet to do.
        event = frame.event
        if event is not None and event.subject == old.ref and frame.position == 0:
            frame.moves = [*frame.moves, old.ref, new.ref]
    if listeners and world.turn > 0:
        event = _zone_change(world, new, pile_of(old.ref), pile_of(new.ref), how)
        if world.config.pile_observers[pile_of(old.ref)] == EVERYONE:
            event.source = old.ref  # For those who know it by what it was.
        notify_listeners(world, event, listeners)


def remove_object(world: World, obj: Obj) -> None:
    """Takes an object outside play out of the game."""
    _take_from_pile(world, obj, EVERYONE)
    if obj.flags & FUSED:
        world.unchecked = True


def owners_pile(obj: Obj, zone: Zone) -> i64:
    """A card that nobody owns goes back where it came from."""
    return obj.home if obj.owner == NOBODY and not zone.shared else zone.pile(obj.owner)


def is_real_card(obj: Obj) -> bool:
    return obj.flags & (TOKEN | COPY | ABILITY | FUSED) == 0


def _arrive(world: World, old: Obj, pile: i64, known: i64) -> Obj:
    obj = Obj(world.new_ref(pile), old.card, old.owner, old.home, known)
    obj.flags = old.flags & world.rules.sticky_flags
    world.piles[pile].append(obj)
    if world.config.alters:
        carry_over(world, old, obj)
        _tell_alterations(world, old, obj)
    if obj.card.zone_abilities:
        hook_up_in_zone(world, obj)
    return obj


def _tell_alterations(world: World, old: Obj, new: Obj) -> None:
    """A sample keeps what is on the cards that stay hidden, so all must learn what has left."""
    if old.flags & FACE_DOWN and not new.flags & FACE_DOWN:
        record(world, Event(UNCOVERED, new.owner, new.ref))
    if world.config.pile_observers[pile_of(new.ref)] == EVERYONE and not new.flags & FACE_DOWN:
        tell_carried(world, old, new.ref)


def tell_carried(world: World, old: Obj, ref: i64) -> None:
    """A view lists what a card carries, but not in play. An amount is the size of a pool."""
    for each in carried_by(face_of(old)):
        program = each.frame.program
        is_news = each.seen == IN_HAND or (each.seen == SECRET and pile_of(ref) == PLAY)
        if program is CREATED:
            size, word = len(each.frame.slots[0]), "was created during the game"
            record(world, Event(HAD_EFFECT, old.owner, ref, NOBODY, size, word=word))
        elif program.card and is_news:
            name = world.config.cards[program.card].name
            record(world, Event(HAD_EFFECT, old.owner, ref, word=f"was changed by {name}"))


def hook_up_in_zone(world: World, obj: Obj) -> None:
    """Puts in force the abilities that a card has in an open zone, outside play and the stack."""
    pile = pile_of(obj.ref)
    if world.config.pile_observers[pile] != EVERYONE or pile in (PLAY, STACK):
        return
    if not (is_seat(obj.owner) and world.is_out(obj.owner)):
        zone = world.config.pile_zones[pile].name
        hook_up(world, obj, [each for each in obj.card.zone_abilities if zone in each.zones])


def _take_from_pile(world: World, obj: Obj, witnesses: i64) -> i64:
    """Takes an object out of its pile. Returns who can follow it to where `witnesses` see it."""
    index = pile_of(obj.ref)
    pile = world.piles[index]
    position = world.position_of(obj.ref)
    assert position >= 0
    obj = pile.pop(position)
    observers = world.config.pile_observers[index]
    if observers == EVERYONE:
        world.departed[serial_of(obj.ref)] = obj
        if obj.card.stack_abilities or obj.card.zone_abilities or obj.altered is not None:
            unhook(world, obj.ref)
    elif not world.config.pile_zones[index].arranged:
        if witnesses != EVERYONE and world.config.alters:
            hide_hand_effects(world, index)
        return hide_which_left(pile, obj, observers, witnesses)
    return obj.known | witnesses


def put_at_bottom(world: World, pile: i64) -> None:
    """Moves the top card of an arranged pile to its bottom."""
    cards = world.piles[pile]
    cards.insert(0, cards.pop())


def shuffle(world: World, pile: i64) -> None:
    """Every card comes out as a new object, so that no id follows it through (K24)."""
    world.chance.shuffle(world.piles[pile])
    _renew(world, pile, 0, len(world.piles[pile]))


def shuffle_part(world: World, pile: i64, start: i64, end: i64) -> None:
    part = world.piles[pile][start:end]
    world.chance.shuffle(part)
    world.piles[pile][start:end] = part
    _renew(world, pile, start, end)


def _renew(world: World, pile: i64, start: i64, end: i64) -> None:
    cards, observers = world.piles[pile], world.config.pile_observers[pile]
    for position in range(start, end):
        old = cards[position]
        new = cards[position] = Obj(world.new_ref(pile), old.card, old.owner, old.home, observers)
        if old.altered is not None:
            keep_alterations(old, new)
    world.effort += end - start


def put_in_force(world: World, obj: Obj) -> None:
    """Puts the abilities of a fresh object in play in force."""
    hook_up(world, obj, obj.card.abilities)
    world.suspect(obj.ref)


def enter_play(world: World, obj: Obj, details: list[i64] = EMPTY) -> None:
    """Completes the arrival of a fresh object in play, once its controller and choices are set."""
    _prepare(world, obj)
    if world.hooks[ENTER.before]:
        world.entering = [*world.entering, obj.ref]
        event = Event(ENTER, obj.controller, obj.ref, NOBODY, 1, word=obj.card.id)
        event.details = details
        schedule_replacements(world, event)
    else:
        _complete_entry(world, obj, details)


def _prepare(world: World, obj: Obj) -> None:
    world.rules.prepare_entry(world, obj)
    if world.hooks[ADDED.before] and obj.counters:
        amend_first_counters(world, obj)


def _complete_entry(world: World, obj: Obj, details: list[i64]) -> None:
    put_in_force(world, obj)
    if world.config.has_layers:
        update_layers(world)
    event = Event(ENTER, obj.controller, obj.ref)
    event.details = details
    emit(world, event)


def may_leave(world: World, obj: Obj, cause: EventKind, source: i64) -> bool:
    """Whether nothing forbids or prevents taking an object out of play."""
    if not happens(world, cause, obj.controller, obj.ref, source):
        return False
    return cause is LEAVE or happens(world, LEAVE, obj.controller, obj.ref, source)


def is_kept_in_play(world: World, obj: Obj, cause: EventKind) -> bool:
    """Whether a restriction forbids taking an object out of play. Asking changes nothing."""
    if world.config.restricts:
        for kind in (cause, LEAVE):
            if forbidder(world, Event(kind, obj.controller, obj.ref, NOBODY, 1)) is not None:
                return True
    return False


def leave_play(
    world: World, objs: list[Obj], zone: Zone, cause: EventKind, source: i64
) -> list[Event]:
    """Sends objects from play to a zone of their owners', all at once (K12)."""
    hooks = world.hooks
    of_cause, of_leaving, of_moves = (
        hooks[cause.after],
        hooks[LEAVE.after],
        hooks[ZONE_CHANGE.after],
    )
    leavers = [last_known_copy(world, obj) for obj in objs]
    # What leaves with them still replaces their moves.
    diverted, of_deaths = NO_PILES, NO_HOOKS
    if world.config.tracks_moves:
        diverted, of_deaths = _diversions(world, objs, zone), hooks[DIES.after]
    events: list[Event] = []
    for obj in leavers:
        world.piles[PLAY].pop(world.position_of(obj.ref))
        world.departed[serial_of(obj.ref)] = obj
        unhook(world, obj.ref)
        event = Event(cause, obj.controller, obj.ref, source)
        if diverted and obj.ref in diverted and cause.needs_discard:
            event.kind = LEAVE
        if is_real_card(obj):
            pile = world.rules.exit_pile(world, obj, owners_pile(obj, zone))
            if diverted:
                pile = diverted.get(obj.ref, pile)
            event.target = _arrive(world, obj, pile, obj.known).ref
        events.append(event)
    world.effort += len(events)
    if world.config.has_layers:
        update_layers(world)
    for event in events:
        record(world, event)
        notify_listeners(world, event, of_leaving if event.kind is LEAVE else of_cause)
        if event.kind is not LEAVE and of_leaving:
            left = event.with_amount(0)
            left.kind = LEAVE
            notify_listeners(world, left, of_leaving)
    for position in range(len(events) if world.config.tracks_moves else 0):
        old, event = leavers[position], events[position]
        arrived = world.find(event.target)
        if arrived is not None:
            _notify_move(world, old, arrived, _with_own(world, of_moves, old, arrived))
        pile = diverted.get(old.ref, world.rules.exit_pile(world, old, owners_pile(old, zone)))
        if of_deaths and world.config.pile_zones[pile] is world.rules.discard:
            death = event.with_amount(0)
            death.kind = DIES
            notify_listeners(world, death, of_deaths)
    for event in events:
        world.rules.after_leaving(world, event)
    return events


def _with_own(world: World, listeners: list[Hook], old: Obj, new: Obj) -> list[Hook]:
    """What a card can do in its new zone sees it arrive there, and only once (K32)."""
    own = [hook for hook in world.hooks[ZONE_CHANGE.after] if hook.holder == new.ref]
    abilities = [hook.ability for hook in own]
    return [h for h in listeners if h.holder != old.ref or h.ability not in abilities] + own


def _diversions(world: World, objs: list[Obj], zone: Zone) -> dict[int, int]:
    """The piles of those that go elsewhere than they would, by their refs."""
    found: dict[int, int] = {}
    for obj in objs:
        pile = world.rules.exit_pile(world, obj, owners_pile(obj, zone))
        other = destination(world, obj, pile)
        if other != pile:
            found[obj.ref] = other
    return found
