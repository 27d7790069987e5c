"""Starting out, being knocked out, dying and starting again (G1 to G6)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.verbs.counters import log_change
from spellstack.games.adventure.cards import discard
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import map_of
from spellstack.games.magemaster.definitions import HEALTH, IDLE, KNOCKED_OUT, RESIGNED, VITALITY
from spellstack.games.magemaster.mechanics.movement import LEFT_BEHIND, relocate
from spellstack.games.magemaster.mechanics.players import is_knocked_out, occupied
from spellstack.kernel.choices import Choice
from spellstack.kernel.definitions import Value
from spellstack.kernel.endings import DEFEATED, defeat
from spellstack.kernel.events import Event, EventKind, forbidder, record
from spellstack.kernel.hooks import unhook
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, rules_program
from spellstack.kernel.refs import NOBODY, NUMBER, PASS, make_option
from spellstack.kernel.stack import FIZZLED, remove_item, withdraw_items
from spellstack.kernel.world import World
from spellstack.kernel.zones import LEAVE
from spellstack_wire.views import Option

FAINTED: Final = EventKind("knock_out", "{seat} is knocked out.")
PERISHED: Final = EventKind("perish", "{seat} never comes round.")
RESPAWNED: Final = EventKind("respawn", "{seat} dies, and starts afresh.")


def reset_player(world: World, seat: i64) -> None:
    """G1, G2."""
    for value in definitions.VALUES:
        if not value.per_turn:
            world.set_value(seat, value, 0)
    factor: i64 = 1
    if world.config.options["short"]:
        factor = 2
        world.set_value(seat, definitions.RANK, definitions.SORCERER)
        world.set_value(seat, definitions.LEVEL, definitions.KINDS_OF_TOOL)
    world.set_value(seat, VITALITY, definitions.STARTING_VITALITY * factor)
    world.set_value(seat, HEALTH, definitions.STARTING_VITALITY * factor)
    world.set_value(seat, definitions.GOLD, definitions.STARTING_GOLD * factor)
    world.set_value(seat, definitions.STRENGTH, 1)
    world.set_value(seat, definitions.OWN_TOUGHNESS, 1)


def add_unclamped(world: World, seat: i64, value: Value, change: i64, source: i64 = NOBODY) -> None:
    """Unlike other numbers, health can go below 0."""
    world.add_value(seat, value, change)
    world.unchecked = True
    log_change(world, seat, value, change, source)


def change_vitality(world: World, seat: i64, change: i64, source: i64) -> None:
    """G6. Nobody's falls below 1, and none raises the dead."""
    if world.value(seat, HEALTH) >= 0:
        change = max(change, 1 - world.value(seat, VITALITY))
        add_unclamped(world, seat, VITALITY, change, source)
        add_unclamped(world, seat, HEALTH, change)


def perish(world: World, seat: i64) -> None:
    """The end of one whom resting does not wake (G4)."""
    record(world, Event(PERISHED, seat))
    world.set_value(seat, IDLE, 1)
    world.set_value(seat, HEALTH, -1)
    world.unchecked = True


def end_spells_on(world: World, seat: i64) -> None:
    discard(world, [obj for obj in world.play if obj.host == seat], LEAVE)


def _clear_stack_of(world: World, seat: i64) -> None:
    """Nothing that the dead began, or that was aimed at them, follows them into a new life."""
    withdraw_items(world, seat)
    world.waiting = [_without_seat(world, f, seat) for f in world.waiting if f.controller != seat]
    for item in reversed(world.stack.copy()):
        frame = item.frame
        if frame is None:
            continue
        spared = _without_seat(world, frame, seat)
        if frame.targets() and not spared.targets():
            remove_item(world, item, FIZZLED, NOBODY)
        else:
            world.edit(item.ref).frame = spared


def _without_seat(world: World, frame: Frame, seat: i64) -> Frame:
    """A copy that has the player neither as a target nor as a part of the event that set it off."""
    spared = frame.copy()
    for slot in spared.program.targets:
        spared.set(slot, [ref for ref in spared.slots[slot] if ref != seat])
    cause = frame.event
    if cause is not None:
        event = spared.event = cause.with_amount(cause.amount)
        event.seat = _unless_theirs(world, cause.seat, seat)
        event.subject = _unless_theirs(world, cause.subject, seat)
        event.source = _unless_theirs(world, cause.source, seat)
        event.target = _unless_theirs(world, cause.target, seat)
    return spared


def _unless_theirs(world: World, ref: i64, seat: i64) -> i64:
    obj = world.last_known(ref)
    if ref == seat or (obj is not None and obj.controller == seat):
        return NOBODY
    return ref


def _has_a_mage_been(world: World) -> bool:
    """A Mage never respawns, so keeps that rank even when dead."""
    seats = range(world.config.players)
    return any(world.value(seat, definitions.RANK) == definitions.MAGE for seat in seats)


def _new_home(world: World, seat: i64) -> i64:
    """Their town, or if somebody else is there the nearest free hex without a penalty (G5, G12)."""
    hex_map, taken = map_of(world), occupied(world)
    taken.remove(place_of(world, seat))
    if definitions.has_revised_rules(world):
        for place in hex_map.grid.path_costs(hex_map.home(seat)).order:
            if place not in taken and not hex_map.terrain[place].penalty:
                return place
    return hex_map.home(seat)


@final
class Respawn(Choice):
    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, 1), PASS]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat = frame.controller
        if option == PASS:
            world.set_value(seat, RESIGNED, 1)
            return
        record(world, Event(RESPAWNED, seat))
        unhook(world, seat)
        discard(world, all_held(world, seat, ~definitions.ADVENTURER), LEAVE)
        end_spells_on(world, seat)
        _clear_stack_of(world, seat)
        reset_player(world, seat)
        world.set_value(seat, IDLE, 1)
        relocate(world, seat, _new_home(world, seat))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "You are dead. Start afresh in your town?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option(self.verb, "stay dead", value="no")
        return Option(self.verb, "respawn", value="yes")


RESPAWNING: Final = rules_program("respawning", [Respawn("respawn", "respawn")])


def check_health(world: World) -> bool:
    """G4, G5. Returns whether all are alive. If not, there must be another state check."""
    dead: list[i64] | None = None
    for seat in range(world.config.players):
        health = world.value(seat, HEALTH)
        if world.is_out(seat):
            continue
        if health > 0:
            if world.value(seat, KNOCKED_OUT) and not is_knocked_out(world, seat):
                world.set_value(seat, KNOCKED_OUT, 0)
        elif health == 0:
            _knock_out(world, seat)
        else:
            dead = [*(dead or []), seat]
    if dead is None:
        return True
    if not _has_a_mage_been(world):
        for seat in world.seats_from(world.active):
            if seat in dead and not world.value(seat, RESIGNED) and not cannot_lose(world, seat):
                world.schedule(RESPAWNING.start(seat, NOBODY))
                return False
    defeat(world, dead, "died")
    for seat in dead:
        if not world.is_out(seat):  # G34
            world.set_value(seat, RESIGNED, 0)
            add_unclamped(world, seat, HEALTH, -world.value(seat, HEALTH))
    return False


def cannot_lose(world: World, seat: i64) -> bool:
    return forbidder(world, Event(DEFEATED, seat, seat, NOBODY, 1)) is not None


def _knock_out(world: World, seat: i64) -> None:
    if not world.value(seat, KNOCKED_OUT):
        world.set_value(seat, KNOCKED_OUT, 1)
        record(world, Event(FAINTED, seat))
    world.set_value(seat, IDLE, 1)
    if not world.value(seat, definitions.FIGHTING):
        world.set_value(seat, definitions.RIVAL, 0)  # Their attack is off, even if they are woken.
    discard(world, all_held(world, seat, definitions.CREATURE), LEFT_BEHIND)  # G30
