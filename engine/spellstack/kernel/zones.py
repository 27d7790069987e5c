"""Moving cards between piles."""

from typing import Final

from mypy_extensions import i64

from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, emit, notify, record
from spellstack.kernel.hooks import hook_up, unhook
from spellstack.kernel.knowledge import hide_which_left
from spellstack.kernel.modifiers import last_known_copy
from spellstack.kernel.objects import ABILITY, COPY, FUSED, TOKEN, Card, Obj
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, is_seat, pile_of, serial_of
from spellstack.kernel.world import World

ENTER: Final = EventKind("enter", "{subject} enters play.")
LEAVE: Final = EventKind("leave", "{subject} leaves play.")
SHUFFLE: Final = EventKind("shuffle", "{seat}'s deck is shuffled.")


def create(world: World, card: Card, owner: i64, pile: i64) -> Obj:
    """Puts a new object on top of a pile. It is fresh, so the caller may write to it."""
    obj = Obj(world.new_ref(pile), card, owner, pile, world.config.pile_observers[pile])
    world.piles[pile].append(obj)
    return obj


def move(world: World, obj: Obj, pile: i64) -> Obj:
    """Makes a card outside play a fresh object on top of another pile (K7), and emits nothing."""
    known = _take_from_pile(world, obj, world.config.pile_observers[pile])
    return _arrive(world, obj, pile, known)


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
    hook_up_if_discarded(world, obj)
    return obj


def hook_up_if_discarded(world: World, obj: Obj) -> None:
    """Puts in force the abilities that a card has while it is discarded, if it is."""
    abilities = obj.card.discard_abilities
    if not abilities or (is_seat(obj.owner) and world.is_out(obj.owner)):
        return
    if world.config.pile_zones[pile_of(obj.ref)] is world.rules.discard:
        hook_up(world, obj, abilities)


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
        if obj.card.stack_abilities or obj.card.discard_abilities:
            unhook(world, obj.ref)
    elif not world.config.pile_zones[index].arranged:
        return hide_which_left(pile, obj, observers, witnesses)
    return obj.known | witnesses


def put_at_bottom(world: World, pile: i64) -> None:
    """Moves the top card of an arranged pile to its bottom."""
    cards = world.piles[pile]
    cards.insert(0, cards.pop())


def shuffle(world: World, pile: i64) -> None:
    """Every card comes out as a new object, so that no id follows it through (K24)."""
    cards = world.piles[pile]
    world.chance.shuffle(cards)
    observers = world.config.pile_observers[pile]
    for position in range(len(cards)):
        old = cards[position]
        cards[position] = Obj(world.new_ref(pile), old.card, old.owner, old.home, observers)
    world.effort += len(cards)


def put_in_force(world: World, obj: Obj) -> None:
    """Puts the abilities of a fresh object in play in force."""
    hook_up(world, obj, obj.card.abilities)
    world.suspect(obj.ref)


def enter_play(world: World, obj: Obj) -> None:
    """Completes the arrival of a fresh object in play, once its controller and choices are set."""
    world.rules.prepare_entry(world, obj)
    put_in_force(world, obj)
    emit(world, Event(ENTER, obj.controller, obj.ref))


def leave_play(
    world: World, objs: list[Obj], zone: Zone, cause: EventKind, source: i64
) -> list[Event]:
    """Sends objects from play to a zone of their owners', all at once (K12)."""
    witnesses = world.share_hooks()
    leavers = [last_known_copy(world, obj) for obj in objs]
    events: list[Event] = []
    for obj in leavers:
        world.piles[PLAY].pop(world.position_of(obj.ref))
        world.departed[serial_of(obj.ref)] = obj
        unhook(world, obj.ref)
        event = Event(cause, obj.controller, obj.ref, source)
        if is_real_card(obj):
            pile = world.rules.exit_pile(world, obj, owners_pile(obj, zone))
            event.target = _arrive(world, obj, pile, obj.known).ref
        events.append(event)
    world.effort += len(events)
    for event in events:
        record(world, event)
        notify(world, event, witnesses)
        if cause is not LEAVE and witnesses[LEAVE.after]:
            left = event.with_amount(0)
            left.kind = LEAVE
            notify(world, left, witnesses)
    for event in events:
        world.rules.after_leaving(world, event)
    return events
