"""What is left of a player's quest, and how long that takes in the best order."""

from functools import lru_cache
from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import TERRAINS, VOLCANO, WATER, map_in
from spellstack.games.magemaster.definitions import MAGE, SHARDS, WIZARD, MageCard, card_of
from spellstack.games.magemaster.heuristics.routes import (
    FAR,
    MAX_PACE,
    TURN,
    LandDeck,
    Routes,
    ways_into,
)
from spellstack.games.magemaster.heuristics.uses import uses_at
from spellstack.games.magemaster.mechanics import players
from spellstack.games.magemaster.mechanics.movement import PENALTY
from spellstack.kernel.config import Config
from spellstack.kernel.objects import Obj
from spellstack.kernel.world import World

# The tasks, as bits. Each needs the earlier ones, but the shards and tools come in any order.
FIRST_TOOLS: Final[i64] = 1
STONE: Final[i64] = 2
BELT: Final[i64] = 4
TOOLS: Final[i64] = 8
FIRST_SHARD: Final[i64] = 16
ORB: Final[i64] = FIRST_SHARD << SHARDS
TOMB: Final[i64] = ORB << 1
_ROLES: Final = {definitions.STONE: STONE, definitions.ORB: ORB, definitions.TOMB: TOMB}
MAX_ANALYSES: Final = 4
MAX_KEPT: Final = 50  # Of the routes, which take up to a megabyte each.


@final
class Tour:
    """The tasks' places, which a vortex changes, and the routes between them."""

    def __init__(self, routes: Routes, stops: list[tuple[i64, i64]]) -> None:
        self.routes: Final = routes
        self._stops: Final = stops
        self._times: Final[dict[tuple[int, int], i64]] = {}

    def next_stops(self, tasks: i64) -> list[tuple[i64, i64]]:
        """Each task that can come next, with a place for it."""
        first = tasks & -tasks
        ready = tasks & (ORB - 1) if TOOLS <= first < ORB else first
        return [stop for stop in self._stops if stop[0] & ready]

    def time(self, start: i64, tasks: i64) -> i64:
        time = self._times.get((start, tasks))
        if time is None:
            times = [
                self.routes.leg(start, goal) + self.time(goal, tasks ^ task)
                for task, goal in self.next_stops(tasks)
            ]
            time = self._times[start, tasks] = min(times) if times else 0
        return time


@final
class Analysis:
    """What holds for every game with one map and one set of cards."""

    def __init__(self, config: Config) -> None:
        self.map: Final = map_in(config)
        cards = [cast(MageCard, card) for card in config.cards.values()]
        shops = self.map.sites.values()
        wares = [card for card in cards if any(shop in shops for shop in card.sold_at)]
        wares.sort(key=lambda card: card.price)
        self.wares: Final = {shop: [c for c in wares if shop in c.sold_at] for shop in shops}
        self.tools: Final = [card for card in wares if card.is_tool]
        self.belts: Final = [card for card in wares if card.is_belt][:1]
        self.lands: Final = {
            deck.name: LandDeck(cards, land) for land, deck in definitions.DECKS.items()
        }
        grid = self.map.grid
        self._ways_in: Final = [ways_into(grid, at) for at in range(len(grid.costs))]
        self.uses: Final = [uses_at(level, cards) for level in range(definitions.TOP_LEVEL + 1)]
        self._routes: dict[tuple[int, ...], Routes] = {}
        self._tours: dict[tuple[int, ...], Tour] = {}

    def tour(self, world: World, top: i64, penalties: dict[str, i64]) -> Tour:
        locations = world.cards(definitions.LOCATIONS, 0)
        body = [top, *[(penalty + 1) >> 1 for penalty in penalties.values()]]
        key = tuple(body + [each.place for each in locations])
        tour = self._tours.get(key)
        if tour is not None:
            return tour
        springs = [o.place for o in locations if card_of(o).role == definitions.OASIS_ROLE]
        routes = self._routes.get(tuple(body + springs))
        if len(self._routes) > MAX_KEPT or len(self._tours) > 10 * MAX_KEPT:
            self._routes, self._tours = {}, {}
        if routes is None:
            routes = Routes(self.map, self._ways_in, self.lands, top, penalties, springs)
            self._routes[tuple(body + springs)] = routes
        stops = [(FIRST_SHARD << at, self.map.volcanoes[at]) for at in range(SHARDS)]
        for each in locations:
            wares = self.wares[each.card.id]
            stops.append((_ROLES.get(card_of(each).role, 0), each.place))
            if any(ware.is_tool for ware in wares):
                stops += [(FIRST_TOOLS, each.place), (TOOLS, each.place)]
            if self.belts[0] in wares:
                stops.append((BELT, each.place))
        tour = self._tours[key] = Tour(routes, stops)
        return tour


_analyses: Final[dict[object, Analysis]] = {}


@lru_cache(maxsize=1)
def analysis_of(config: Config) -> Analysis:
    """Games that were loaded apart share one, if they have the same map and cards."""
    hex_map = map_in(config)
    key = (hex_map.grid.columns, *hex_map.terrain, *hex_map.sites.items(), *config.cards.values())
    analysis = _analyses.get(key)
    if analysis is None:
        if len(_analyses) >= MAX_ANALYSES:
            _analyses.clear()
        analysis = _analyses[key] = Analysis(config)
    return analysis


@final
class Quest:
    """One player, as they stand."""

    def __init__(self, world: World, seat: i64) -> None:
        self.analysis: Final = analysis_of(world.config)
        analysis = self.analysis
        self.seat: Final = seat
        self.place: Final = place_of(world, seat)
        self.health: Final = world.value(seat, definitions.HEALTH)
        self.vitality: Final = world.value(seat, definitions.VITALITY)
        self.gold: Final = world.value(seat, definitions.GOLD)
        self.rank: Final = world.value(seat, definitions.RANK)
        self.held: Final = all_held(world, seat, definitions.BELONGINGS)
        self.afflictions: Final = all_held(world, seat, definitions.AFFLICTION)
        self.uses: Final = analysis.uses[players.level_of(world, seat)]
        self.upkeep: Final[i64] = sum([self.uses[o.card.id][0].hurt for o in self.afflictions])
        world.effort += len(world.play)

        kinds = [obj.card for obj in players.tools_of(world, seat)]
        tools = [tool for tool in analysis.tools if tool not in kinds]
        tools = [] if self.rank == MAGE else tools[: definitions.KINDS_OF_TOOL - len(kinds)]
        belt = players.belt_of(world, seat)
        belts = analysis.belts if belt is None and self.rank != MAGE else []
        self.needs = tools if self.rank == WIZARD or not belts else belts  # What to buy next,
        self.tasks = TOMB
        self.volcanoes: i64 = 0  # Still to be climbed.
        later = belts if self.needs is tools else tools
        if self.rank == WIZARD:
            self.tasks |= STONE | TOOLS | (FIRST_TOOLS if tools else 0)
            later = later + analysis.tools[: definitions.KINDS_OF_TOOL]
        if self.rank != MAGE:
            self.tasks |= ORB | (TOOLS if tools else 0) | (BELT if belt is None else 0)
            for at in range(SHARDS):
                name = players.shard_name(world, analysis.map.volcanoes[at])
                if belt is None or name not in belt.counters:
                    self.tasks |= FIRST_SHARD << at
                    self.volcanoes += 1
        self.due: Final[i64] = sum([card.price for card in self.needs])  # its price,
        self.owed: Final[i64] = self.due + sum([card.price for card in later])  # and that of all.

        self._penalties: Final = {name: t.penalty for name, t in TERRAINS.items() if t.penalty}
        lasting = self._penalties.copy()
        for hook in world.hooks[PENALTY.before]:
            if hook.frame.controller == seat:
                for use in self.uses.get(hook.ability.card, []):
                    for name in lasting:
                        shelter = use.shelter.get(name, 0)
                        self._penalties[name] = max(self._penalties[name] - shelter, 0)
                        if use.card.slot and name != WATER.name:  # Fewer sorts, fewer routes.
                            lasting[name] = max(lasting[name] - shelter, 0)
        top = min(max(self.vitality >> 1, VOLCANO.cost), MAX_PACE)
        self.tour: Final = analysis.tour(world, top, lasting)

    def penalty_on(self, place: i64) -> i64:
        return self._penalties.get(self.analysis.map.terrain[place].name, 0)

    def supplies(self) -> list[Obj]:
        """What they can use up."""
        types = definitions.INGREDIENT | definitions.SCROLL
        usable = [
            obj for obj in self.held if obj.flags & definitions.WORKING or obj.card.type_bit & types
        ]
        return [obj for obj in usable if not card_of(obj).slot]

    def is_lame(self, world: World) -> bool:
        """Whether, however long they rested, they would lack the points to enter a volcano."""
        best = self.vitality
        for obj in self.afflictions:
            use = self.uses[obj.card.id][0]
            best -= 0 if use.cures else use.hurt
        points = players.stat_of_player(world, self.seat, definitions.MOVEMENT)
        return points - (self.health >> 1) + (best >> 1) < VOLCANO.cost

    def goals(self) -> list[tuple[i64, i64, i64]]:
        """Each task that can come next, its place, and the time of all the rest from there."""
        tour, tasks = self.tour, self.tasks
        return [(task, at, tour.time(at, tasks ^ task)) for task, at in tour.next_stops(tasks)]

    def time_left(self) -> i64:
        least = 100 * FAR
        for _, goal, rest in self.goals():
            least = min(least, self.tour.routes.time(self.place, self.health, goal) + rest)
        return least

    def death(self, world: World) -> i64:
        """What dying would cost them."""
        if is_death_final(world):
            return 2 * FAR
        whole = self.tour.time(self.analysis.map.home(self.seat), 2 * TOMB - 1)
        return max(whole - self.time_left(), 0) + self.gold // 2 + TURN * (len(self.held) + 1)


def is_death_final(world: World) -> bool:
    return MAGE in [world.value(seat, definitions.RANK) for seat in range(world.config.players)]
