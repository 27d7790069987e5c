"""How many steps of the quest are left from each clearing: to a shrine, and on to a trial.

Of the face-down counters it reads where they lie and which are left, but not which lies where.
"""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.realm.board import layout
from spellstack.games.realm.board.tiles import make_place, number_of, tile_of
from spellstack.games.realm.definitions import COUNTERS, FEATURES, WAYS_OUT, RealmCard, card_of
from spellstack.games.realm.effects.tables import RollOnTable
from spellstack.games.realm.heuristics.hero import Hero, percent_up_to
from spellstack.games.realm.mechanics.arrival import gate_of
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

# In steps:
FAR: Final[i64] = 200  # what cannot be reached at all,
STRIDE: Final[i64] = 3  # a turn's way,
TURNING: Final[i64] = 14  # a path that is on the other side of its hex,
UNSEEN: Final[i64] = 4  # the way from the edge of a hex to its feature,
WRONG_GUESS: Final[i64] = 8  # a visit to a counter that turns out to be another,
WEAKER: Final[i64] = 6  # and each point by which a trial's stat is below a character's best.

MAX_KNOWN: Final = 256


@final
class Paths:
    """For each clearing, the paths that lead into it: where from, their steps, and their dice."""

    def __init__(self, world: World) -> None:
        tiles = layout.tiles_of(world)
        size = make_place(len(tiles.tiles), 0)
        self.tiles: Final = tiles
        self.layout: Final = world.layout
        self.into: Final[list[list[tuple[i64, i64, i64]]]] = [[] for _ in range(size)]
        self.bridges: Final[list[i64]] = []  # Their ends.
        self.known: Final[dict[object, list[i64]]] = {}  # Steps that have been worked out.
        for tile in range(len(tiles.tiles)):
            printed, up = tiles.tiles[tile], layout.side_index(world, tile)
            for number in printed.numbers:
                place = make_place(tile, number)
                for path in printed.sides[up].paths[number]:
                    other = layout.far_end(world, tiles, tile, path)
                    if other != NOBODY:
                        steps = tiles.tiles[tile_of(other)].terrain[number_of(other)]
                        self.into[other].append((place, steps, path.dice))
                    if path.is_bridge:
                        self.bridges.append(place)
                for path in printed.sides[1 - up].paths[number]:
                    if path.number and printed.is_hex:
                        self.into[make_place(tile, path.number)].append((place, TURNING, path.dice))


_LATEST: Final[list[Paths]] = []


def _paths_of(world: World) -> Paths:
    for paths in _LATEST:
        if paths.tiles is layout.tiles_of(world) and paths.layout == world.layout:
            return paths
    paths = Paths(world)
    _LATEST[:] = [paths, *_LATEST[:7]]
    return paths


@final
class Route:
    def __init__(self, hero: Hero) -> None:
        self._hero: Final = hero
        self.paths: Final = _paths_of(hero.world)
        # The steps that are lost on searches that fail, by their dice.
        odds = [percent_up_to(dice, hero.craft) for dice in range(3)]
        self._searching: list[i64] = [(STRIDE + 1) * (100 - p) // max(p, 5) for p in odds]
        self.once_attuned: Final = self._steps_by("win", [0] * len(self.paths.into))
        self.steps = self.once_attuned
        if not hero.is_attuned:
            self.steps = self._steps_by("attune", self.once_attuned)

    def spread(self, costs: list[i64], offers: list[tuple[i64, i64]], per_step: i64) -> None:
        """Lowers some places' costs to what is offered, and then those of the ways to them."""
        pending: list[i64] = []
        for place, cost in offers:
            if cost < costs[place]:
                costs[place] = cost
                pending.append(place)
        for place in pending:  # It grows on the way.
            for other, steps, dice in self.paths.into[place]:
                cost = costs[place] + per_step * (steps + self._searching[dice])
                if cost < costs[other]:
                    costs[other] = cost
                    pending.append(other)

    def _steps_by(self, verb: str, onward: list[i64]) -> list[i64]:
        """By way of a feature that has a verb."""
        world = self._hero.world
        offers: list[tuple[i64, i64]] = []
        for obj in world.cards(FEATURES, 0):
            if verb in card_of(obj).verbs:
                handicap = self._handicap(card_of(obj))
                offers += [(at, onward[at] + handicap) for at in clearings_of(world, obj.place)]
        for zone in COUNTERS.values():
            counters = world.cards(zone, 0)
            fits = [self._handicap(card_of(obj)) for obj in counters if verb in card_of(obj).verbs]
            if fits:
                count = fits.count(min(fits))
                guess = min(fits) + UNSEEN + WRONG_GUESS * (len(counters) - count) // (count + 1)
                for obj in counters:
                    offers += [(at, onward[at] + guess) for at in clearings_of(world, obj.place)]
        exits = [
            (obj.place, gate_of(world, layout.tile_at(world, obj.place).kind))
            for obj in world.cards(FEATURES, 0)
            if not card_of(obj).hex and not card_of(obj).verbs.isdisjoint(WAYS_OUT)
        ]
        key, known = (self._hero.craft, tuple(offers), tuple(exits)), self.paths.known
        steps = known.get(key)
        if steps is None:
            steps = [FAR] * len(onward)
            self.spread(steps, offers, 1)
            gates = [(at, steps[layout.clearing_at(world, gate)] + STRIDE) for at, gate in exits]
            self.spread(steps, gates, 1)
            if len(known) < MAX_KNOWN:
                known[key] = steps
        return steps

    def _handicap(self, card: RealmCard) -> i64:
        hero, program = self._hero, card.meeting
        if program is not None and "win" in card.verbs:
            for op in program.ops:
                if isinstance(op, RollOnTable) and op.minus is not None:
                    stat = op.minus.value(hero.world, program.start(hero.seat, NOBODY))
                    return WEAKER * max(hero.strength - stat, hero.craft - stat, 0)
        return 0


def clearings_of(world: World, place: i64) -> list[i64]:
    """Those of a whole hex, or else just that one."""
    if place == NOBODY or number_of(place):
        return [] if place == NOBODY else [place]
    return [place + number for number in layout.tile_at(world, place).numbers]
