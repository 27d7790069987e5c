"""A hex map, with what is worked out from it. All the games on that map share it."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.games.adventure.hexes import Grid, hex_names
from spellstack.games.magemaster.board.terrain import (
    BRIDGE,
    FIRST_PASS,
    OASIS,
    PASS,
    SITE,
    TOWN,
    VOLCANO,
    WATER,
    Terrain,
)
from spellstack.kernel.config import Config
from spellstack.kernel.world import World
from spellstack_wire.views import Board, Spot

MAP: Final = "map"  # The component's name.
_HOMES: Final = [0, 3, 1, 2]  # Of the towns in reading order, so that two players are far apart.


@final
class HexMap:
    def __init__(self, name: str, columns: i64, terrain: list[Terrain]) -> None:
        self.name = name
        self.terrain = terrain
        self.grid = Grid(columns, [each.cost for each in terrain], [each.clear for each in terrain])
        self.names = hex_names(columns, len(terrain))
        is_land = [each is not WATER and each is not BRIDGE for each in terrain]
        self.landmass = self.grid.areas(is_land)  # G22
        self.towns = self.all_of(TOWN)
        self.volcanoes = self.all_of(VOLCANO)
        self.sites: dict[int, str] = {}  # The id of the special location that starts on each.
        self._first: HexMap | None = None

    def in_first_revision(self) -> HexMap:
        """The same map for a stored game of the first release, in which a pass was a road."""
        first = self._first
        if first is None:
            terrain = [FIRST_PASS if each is PASS else each for each in self.terrain]
            first = self._first = HexMap(self.name, self.grid.columns, terrain)
            first.sites = self.sites
        return first

    def all_of(self, terrain: Terrain) -> list[i64]:
        return [at for at in self.grid.hexes if self.terrain[at] is terrain]

    def home(self, seat: i64) -> i64:
        return self.towns[_HOMES[seat % len(_HOMES)]]

    def board(self) -> Board:
        spots = tuple([self._spot(at) for at in self.grid.hexes])
        return Board(self.name, "hex", self.grid.columns, self.grid.rows, spots)

    def _spot(self, at: i64) -> Spot:
        terrain = self.terrain[at]
        return Spot(
            place=at,
            name=self.names[at],
            column=at % self.grid.columns,
            row=at // self.grid.columns,
            terrain=terrain.name,
            neighbours=tuple(self.grid.neighbours[at]),
            cost=terrain.cost,
            penalty=terrain.penalty,
            feature=terrain.name if terrain in (TOWN, VOLCANO, OASIS, BRIDGE, SITE) else "",
            region=self.landmass[at],
        )


def map_in(config: Config) -> HexMap:
    hex_map = cast(HexMap, config.components[MAP])
    return hex_map if config.revision > 1 else hex_map.in_first_revision()


def map_of(world: World) -> HexMap:
    return map_in(world.config)
