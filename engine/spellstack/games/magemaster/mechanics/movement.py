"""Moving, and what the hex does to one who stops there (G9 to G13, G16)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.verbs.damage import heal
from spellstack.games.adventure.cards import discard, free_to_leave, try_discard
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import OASIS, VOLCANO, map_of
from spellstack.games.magemaster.definitions import (
    HEALTH,
    LOCATIONS,
    MOVE_POINTS,
    MOVED,
    SAVED,
    SLOWED,
    card_of,
    has_revised_rules,
)
from spellstack.games.magemaster.mechanics.inventory import CURED, ChooseToLose
from spellstack.games.magemaster.mechanics.players import (
    belt_of,
    is_idle,
    location_at,
    neighbours_of,
    occupied,
    pawn_of,
    rival_of,
    role_at,
    shard_name,
    shards_of,
    stat_of_player,
)
from spellstack.kernel.choices import Choice
from spellstack.kernel.endings import WON
from spellstack.kernel.events import (
    Event,
    EventKind,
    emit,
    forbidder,
    happens,
    notify,
    propose,
    record,
)
from spellstack.kernel.hooks import add_hook, unhook
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op, rules_program
from spellstack.kernel.refs import NOBODY, NUMBER, make_option, seat_name, value_of
from spellstack.kernel.turns import END_OF_TURN
from spellstack.kernel.world import World
from spellstack_wire.views import Option


def hex_text(world: World, place: i64) -> str:
    """Such as "F7, forest" and "C3, Market"."""
    hex_map, location = map_of(world), location_at(world, place)
    what = hex_map.terrain[place].name if location is None else location.card.name
    return f"{hex_map.names[place]}, {what}"


@final
class SetOutEvent(EventKind):
    """Its amount is the move's points, and `details` holds what they were at first."""

    def commit(self, world: World, event: Event) -> None:
        world.set_value(event.seat, SLOWED, int(event.amount < event.details[0]))
        if world.value(event.seat, SAVED):  # G9
            event = event.with_amount(event.amount + world.value(event.seat, SAVED))
        world.set_value(event.seat, MOVE_POINTS, event.amount)
        emit(world, event)


@final
class ArrivalEvent(EventKind):
    """Its amount is the hex, and its `word` the terrain."""

    def narrate(self, observer: Observer, event: Event) -> str:
        return f"{seat_name(event.seat)} {self.sentence} {hex_text(observer.world, event.amount)}."


@final
class PenaltyEvent(EventKind):
    """Its `word` is the terrain. It is no damage, so Armour does not stop it."""

    def still_applies(self, world: World, event: Event) -> bool:
        return event.amount > 0 and not world.is_out(event.seat)

    def commit(self, world: World, event: Event) -> None:
        world.add_value(event.seat, HEALTH, -event.amount)
        world.unchecked = True
        emit(world, event)

    def narrate(self, observer: Observer, event: Event) -> str:
        left = observer.world.value(event.seat, HEALTH)
        loss = f"loses {event.amount} health to the {event.word}"
        return f"{seat_name(event.seat)} {loss} ({left} left)."


SET_OUT: Final[EventKind] = SetOutEvent("set_out", "{seat} sets out with {amount}M.")
ARRIVED: Final[EventKind] = ArrivalEvent("arrive", "moves to")
WALKED: Final[EventKind] = EventKind("walk", "")  # Only abilities hear it: people have the arrival.
MOVEMENT_SAVED: Final = EventKind("save", "{seat} can reach no hex, and has now saved {amount}M.")
STAYED: Final = ArrivalEvent("stay", "stays on")
PENALTY: Final[EventKind] = PenaltyEvent("penalty", "")
LEFT_BEHIND: Final = EventKind("depart", "{subject} departs.")
SHARD: Final = EventKind("shard", "{seat} takes a shard, and has {amount}.")
VORTEX: Final = EventKind("vortex", "The special locations change places.")


def relocate(world: World, seat: i64, place: i64) -> None:
    """A creature that they faced goes (G30), and so does an attack that they were part of."""
    pawn = pawn_of(world, seat)
    location = location_at(world, pawn.place)
    if location is not None:
        unhook(world, location.ref)
    if seat == world.active or seat == world.value(world.active, definitions.RIVAL) - 1:
        world.set_value(world.active, definitions.RIVAL, 0)
    discard(world, all_held(world, seat, definitions.CREATURE), LEFT_BEHIND)
    world.edit(pawn.ref).place = place
    world.set_value(seat, MOVED, 1)
    world.set_value(seat, SAVED, 0)
    world.unchecked = True
    event = Event(ARRIVED, seat, pawn.ref, NOBODY, place, word=map_of(world).terrain[place].name)
    emit(world, event)


def shuffle_locations(world: World) -> None:
    """Deals the special locations out among their sites. Whoever is on one goes along (G16)."""
    locations = world.cards(LOCATIONS, 0).copy()
    sites = [location.place for location in locations]
    world.chance.shuffle(sites)
    moves: dict[int, int] = {}
    for at in range(len(locations)):
        moves[locations[at].place] = world.edit(locations[at].ref).place = sites[at]
    record(world, Event(VORTEX, NOBODY))
    for obj in world.play:
        if moves.get(obj.place, obj.place) != obj.place:
            place = world.edit(obj.ref).place = moves[obj.place]
            if obj.card.type_bit == definitions.ADVENTURER:
                record(world, Event(ARRIVED, obj.controller, obj.ref, NOBODY, place))
    rival = rival_of(world, world.active)
    if rival != NOBODY and rival not in neighbours_of(world, world.active):  # G31
        world.set_value(world.active, definitions.RIVAL, 0)
    world.unchecked = True


def destinations(world: World, seat: i64) -> list[i64]:
    """Their own hex first, then the free ones within reach, the cheapest first (G9, G12)."""
    grid, start = map_of(world).grid, place_of(world, seat)
    paths, taken = grid.path_costs(start), occupied(world)
    points = world.value(seat, MOVE_POINTS)
    found = [start]
    for place in paths.order:
        if paths.costs[place] > points:
            break
        if place not in taken:
            found.append(place)
    if not has_revised_rules(world) and not world.value(seat, SLOWED):  # One hex was always theirs.
        for place in grid.neighbours[start]:
            if paths.costs[place] > points and place not in taken:
                found.append(place)
    return found


@final
class GrantMovement(Op):
    """Offers the move's points to what waits for them, such as Slow (G27)."""

    def run(self, world: World, frame: Frame) -> None:
        if not is_idle(world, world.active):
            points = stat_of_player(world, world.active, definitions.MOVEMENT)
            if not has_revised_rules(world):
                points = max(points, 1)
            event = Event(SET_OUT, world.active, NOBODY, NOBODY, points)
            event.details = [points]
            propose(world, event)


@final
class ChooseDestination(Choice):
    def needed(self, world: World, frame: Frame) -> bool:
        seat = frame.controller
        if world.config.restricts and forbidder(world, Event(SET_OUT, seat)) is not None:
            return False
        return not is_idle(world, seat)

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, at) for at in destinations(world, frame.controller)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat, place = frame.controller, value_of(option)
        if place == place_of(world, seat):
            record(world, Event(STAYED, seat, NOBODY, NOBODY, place))
            if has_revised_rules(world) and len(destinations(world, seat)) == 1:  # G9
                world.add_value(seat, SAVED, 1)
                record(world, Event(MOVEMENT_SAVED, seat, NOBODY, NOBODY, world.value(seat, SAVED)))
        else:
            relocate(world, seat, place)
            if world.hooks[WALKED.after]:
                notify(world, Event(WALKED, seat))
        is_mage = world.value(seat, definitions.RANK) == definitions.MAGE
        is_opened = is_mage and role_at(world, place) == definitions.TOMB
        if is_opened and happens(world, WON, seat, seat, NOBODY):
            world.finish(seat, "tomb", f"{seat_name(seat)} opened the Arch Mage's Tomb")  # G3

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose where to move, with {observer.world.value(frame.controller, MOVE_POINTS)}M."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        world, place = observer.world, value_of(option)
        hex_map, pawn = map_of(world), pawn_of(world, frame.controller)
        text = f"stay on {hex_text(world, place)}"
        if place != pawn.place:
            cost = hex_map.grid.path_costs(pawn.place).costs[place]
            text = f"move to {hex_text(world, place)}, {cost}M"
        if hex_map.terrain[place].penalty:
            text += f" (penalty {hex_map.terrain[place].penalty})"
        return Option(self.verb, text, value=hex_map.names[place])


@final
class ChooseCure(ChooseToLose):
    def pool(self, world: World, seat: i64) -> list[Obj]:
        return free_to_leave(world, all_held(world, seat, definitions.AFFLICTION), CURED)

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        try_discard(world, [obj], CURED)


_WHICH: Final = "Choose an affliction for the oasis to cure."
CURING: Final = rules_program("curing", [ChooseCure("cure", CURED, _WHICH)])


@final
class ApplyTerrain(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        if world.is_out(seat):
            return
        place = place_of(world, seat)
        terrain = map_of(world).terrain[place]
        if terrain is VOLCANO:
            _take_shard(world, seat, place)
        elif is_oasis(world, place):
            _refresh(world, seat)
        if terrain.penalty:
            propose(world, Event(PENALTY, seat, NOBODY, NOBODY, terrain.penalty, word=terrain.name))


def is_oasis(world: World, place: i64) -> bool:
    return map_of(world).terrain[place] is OASIS or role_at(world, place) == definitions.OASIS_ROLE


def _take_shard(world: World, seat: i64, volcano: i64) -> None:
    belt, name = belt_of(world, seat), shard_name(world, volcano)
    if belt is not None and name not in belt.counters:  # G23
        world.edit(belt.ref).counters = {**belt.counters, name: 1}
        record(world, Event(SHARD, seat, belt.ref, NOBODY, shards_of(world, seat)))


def _refresh(world: World, seat: i64) -> None:
    """G13."""
    if not is_idle(world, seat):
        heal(world, seat, NOBODY, seat, world.value(seat, definitions.VITALITY))
    if not world.value(seat, MOVED) and (is_idle(world, seat) or not has_revised_rules(world)):
        world.schedule(CURING.start(seat, NOBODY))


def use_location(world: World, seat: i64) -> None:
    """Lends a player the abilities of the special location that they are on, for this turn."""
    location = location_at(world, place_of(world, seat))
    if location is not None and all(hook.holder != location.ref for hook in world.all_hooks):
        for ability in card_of(location).benefits:
            add_hook(world, ability, seat, location.ref, None, END_OF_TURN)
