"""A hex map, with what is worked out from it. All the games on that map share it."""

from dataclasses import dataclass
from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.games.adventure.hexes import HOLE, Grid, hex_names
from spellstack.games.magemaster.definitions import DECKS
from spellstack.kernel.config import Config
from spellstack.kernel.definitions import Zone
from spellstack.kernel.world import World
from spellstack_wire.views import Board, Spot

MAP: Final = "map"  # The component's name.
_HOMES: Final = [0, 3, 1, 2]  # Of the towns in reading order, so that two players are far apart.


@final
@dataclass(eq=False)
class Terrain:
    """A kind of hex: what it costs (G10), does (G11), draws (G14) and hides (G21)."""

    name: str
    sign: str  # What a map file writes for it.
    cost: i64
    penalty: i64 = 0
    deck: Zone | None = None
    clear: bool = False  # A line of sight can cross it.


WATER: Final = Terrain("water", "~", 6, penalty=6, deck=DECKS["water"], clear=True)
BRIDGE: Final = Terrain("bridge", "=", 1, deck=DECKS["road"], clear=True)
OASIS: Final = Terrain("oasis", "o", 1)
TOWN: Final = Terrain("town", "T", 1)
VOLCANO: Final = Terrain("volcano", "V", 6, penalty=6)
SITE: Final = Terrain("site", "*", 1)  # A special location stands on each.
PASS: Final = Terrain("pass", "p", 6, deck=DECKS["mountain"])
FIRST_PASS: Final = Terrain("pass", "p", 1, deck=DECKS["mountain"], clear=True)  # In revision 1.
NOTHING: Final = Terrain("nothing", "-", HOLE)

TERRAINS: Final = {
    terrain.name: terrain
    for terrain in [
        Terrain("road", ".", 1, deck=DECKS["road"], clear=True),
        Terrain("forest", "f", 2, deck=DECKS["forest"]),
        Terrain("swamp", "s", 4, penalty=2, deck=DECKS["swamp"], clear=True),
        Terrain("desert", "d", 6, penalty=4, deck=DECKS["desert"], clear=True),
        WATER,
        Terrain("mountain", "^", 6, deck=DECKS["mountain"]),
        PASS,
        BRIDGE,
        OASIS,
        TOWN,
        VOLCANO,
        SITE,
    ]
}
BY_SIGN: Final = {terrain.sign: terrain for terrain in [*TERRAINS.values(), NOTHING]}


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

    def in_first_revision(self) -> "HexMap":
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
