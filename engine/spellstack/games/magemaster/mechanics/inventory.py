"""Getting, wearing and losing things (G15, G17 to G20)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.cards import (
    PickCard,
    create_token,
    discard,
    free_to_leave,
)
from spellstack.games.adventure.pawns import all_held
from spellstack.games.magemaster.definitions import (
    CREATURE,
    EQUIPPED,
    FAMILIAR,
    FELLED,
    INGREDIENT,
    ITEMS,
    MAGIC_ITEM,
    PACK,
    POUCH,
    RANK,
    WIZARD,
    WORKING,
    card_of,
    has_revised_rules,
)
from spellstack.games.magemaster.mechanics.missiles import VOLLEY, fire_missiles
from spellstack.games.magemaster.mechanics.players import creature_facing, stat_of_player
from spellstack.kernel.events import Event, EventKind, notify, record
from spellstack.kernel.hooks import end_hooks, hook_up, transfer_hooks
from spellstack.kernel.layers import is_layer_effect, update_layers
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op, rules_program
from spellstack.kernel.refs import seat_name
from spellstack.kernel.world import World
from spellstack.kernel.zones import ENTER, put_in_force

_ANY_NUMBER: Final = ("ring", "amulet")  # The slots that never fill.


@final
class FindEvent(EventKind):
    """Its `word` says how, with {} for the card's name."""

    def narrate(self, observer: Observer, event: Event) -> str:
        how = event.word.replace("{}", observer.name(event.subject, event.seat), 1)
        return f"{seat_name(event.seat)} {how}."


FOUND: Final[EventKind] = FindEvent("find", "")
FOUND.subject_reacts = True
FOUND_DEAD: Final[EventKind] = FindEvent("find", "")  # The same, but its subject does not hear it.
FOUND_DEAD.key, FOUND_DEAD.after = "find_dead", FOUND.after
DROPPED: Final[EventKind] = EventKind("discard", "{seat} discards {subject}.")
CURED: Final = EventKind("cure", "{seat} is cured of {subject}.")
WORN: Final = EventKind("equip", "{seat} equips {subject}.")
STOWED: Final = EventKind("unequip", "{seat} takes off {subject}.")
STOLEN: Final = EventKind("steal", "{seat} takes {subject}.")


def obtain(world: World, obj: Obj, seat: i64, how: str) -> None:
    """Makes a fresh object in play a player's, or the creature that they face."""
    obj.controller = seat
    world.rules.prepare_entry(world, obj)
    put_in_force(world, obj)
    update_layers(world)
    found = Event(FOUND, seat, obj.ref, word=how)
    record(world, found)
    if obj.card.type_bit == CREATURE and world.hooks[VOLLEY.before] and has_revised_rules(world):
        fire_missiles(world, seat, obj.ref)  # G28
        world.schedule(MEETING.start(seat, obj.ref))
    else:
        _notify_found(world, found)
        _wear_if_free(world, obj)


def _notify_found(world: World, found: Event) -> None:
    notify(world, found)
    notify(world, Event(ENTER, found.seat, found.subject))


@final
class AnnounceCreature(Op):
    """What a creature's coming sets off waits until the missiles have struck it."""

    def run(self, world: World, frame: Frame) -> None:
        creature = world.find(frame.source)
        if creature is not None:
            kind = FOUND_DEAD if creature.flags & FELLED else FOUND
            _notify_found(world, Event(kind, frame.controller, creature.ref))


MEETING: Final = rules_program("meeting", [AnnounceCreature("meet")])


def give_token(world: World, card: Card, seat: i64, how: str) -> None:
    """Gives a player a card from no deck."""
    is_crowded = card.type_bit == CREATURE and creature_facing(world, seat) is not None
    if not is_crowded and world.has_room():
        obtain(world, create_token(world, card), seat, how)


def steal(world: World, obj: Obj, thief: i64) -> None:
    """It is not found, so the thief pays nothing that finding it costs (G18)."""
    record(world, Event(STOLEN, thief, obj.ref))
    taken = world.edit(obj.ref)
    taken.controller = thief
    taken.flags &= ~EQUIPPED
    transfer_hooks(world, obj.ref, thief)
    world.suspect(obj.ref)
    _wear_if_free(world, taken)


def worn_in_place_of(world: World, seat: i64, obj: Obj) -> Obj | None:
    slot = card_of(obj).slot
    if slot not in _ANY_NUMBER:
        for other in world.play:
            is_worn = other.flags & EQUIPPED and other.controller == seat
            if is_worn and other.ref != obj.ref and card_of(other).slot == slot:
                return other
    return None


def _wear_if_free(world: World, obj: Obj) -> None:
    if card_of(obj).slot and worn_in_place_of(world, obj.controller, obj) is None:
        equip(world, obj)
    else:
        update_benefits(world, obj)


def equip(world: World, obj: Obj) -> None:
    old = worn_in_place_of(world, obj.controller, obj)
    if old is not None:
        unequip(world, old)
    worn = world.edit(obj.ref)
    worn.flags |= EQUIPPED
    record(world, Event(WORN, obj.controller, obj.ref))
    update_benefits(world, worn)


def unequip(world: World, obj: Obj) -> None:
    stowed = world.edit(obj.ref)
    stowed.flags &= ~EQUIPPED
    record(world, Event(STOWED, obj.controller, obj.ref))
    update_benefits(world, stowed)
    world.suspect(obj.ref)


def why_inactive(world: World, obj: Obj) -> str:
    """Why an item gives its holder nothing (G17, G20); empty if it works."""
    if obj.card.type_bit == MAGIC_ITEM and world.value(obj.controller, RANK) == WIZARD:
        return "a Wizard gets nothing from a magic item"
    if card_of(obj).slot and not obj.flags & EQUIPPED:
        return "it is not equipped"
    return ""


def update_benefits(world: World, obj: Obj) -> None:
    """Puts an item's abilities in force, or takes them out of it."""
    if not obj.card.type_bit & ITEMS:
        return
    works = not why_inactive(world, obj)
    if works != (obj.flags & WORKING != 0):
        world.edit(obj.ref).flags ^= WORKING
        if works:
            hook_up(world, obj, card_of(obj).benefits)
        else:
            held = [hook for hook in world.all_hooks if hook.holder == obj.ref]
            end_hooks(world, [hook for hook in held if not is_layer_effect(hook)])
        update_layers(world)


def surplus(world: World, seat: i64) -> list[Obj]:
    """The things of which a player has too many, if any: they must discard one (G1, G15, G18)."""
    carried: i64 = 0  # Counted before any list is made, as this is asked after nearly every move.
    ingredients: i64 = 0
    familiars: i64 = 0
    for obj in world.play:
        if obj.controller == seat:
            carried += obj.card.type_bit & ITEMS != 0 and obj.flags & EQUIPPED == 0
            ingredients += obj.card.type_bit & INGREDIENT != 0
            familiars += obj.card.type_bit & FAMILIAR != 0
    if carried > stat_of_player(world, seat, PACK):
        items = _droppable(world, seat, ITEMS)
        if items:
            return items
    if ingredients > stat_of_player(world, seat, POUCH):
        spare = _droppable(world, seat, INGREDIENT)
        if spare:
            return spare
    return _droppable(world, seat, FAMILIAR) if familiars > 1 else []


def _droppable(world: World, seat: i64, types: i64) -> list[Obj]:
    carried = [obj for obj in all_held(world, seat, types) if not obj.flags & EQUIPPED]
    return free_to_leave(world, carried, DROPPED)


class ChooseToLose(PickCard):
    """The card leaves play."""

    def __init__(self, verb: str, cause: EventKind, question: str) -> None:
        super().__init__(verb, verb, question)
        self.cause = cause
        self.harms = True

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        discard(world, [obj], self.cause)


@final
class DiscardSurplus(ChooseToLose):
    def pool(self, world: World, seat: i64) -> list[Obj]:
        return surplus(world, seat)


_TOO_MUCH: Final = "You hold more than you have room for. Choose what to discard."
DISCARDING: Final = rules_program("shedding", [DiscardSurplus("discard", DROPPED, _TOO_MUCH)])
