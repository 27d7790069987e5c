"""The tiles as they are printed. All the games with one set of them share it.

A *place* is a tile's index and a clearing's number in one int. Number 0 stands for the whole hex.
"""

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.programs import EMPTY
from spellstack_wire.views import Board

TILES: Final = "tiles"  # The component's name.

NUMBER_BITS: Final = 4
MAX_NUMBER: Final = 15
PLACE_BITS: Final = 9
MAX_TILES: Final = 1 << (PLACE_BITS - NUMBER_BITS)  # With the side boards.
EDGES: Final = 6

# The terrain of a clearing is what it costs to enter it (R13).
ORDINARY: Final = 1
MOUNTAIN: Final = 2
CAVE: Final = 3
TERRAINS: Final[dict[int, str]] = {ORDINARY: "ordinary", MOUNTAIN: "mountain", CAVE: "cave"}

GREEN: Final = 1
GRAY: Final = 2
GOLD: Final = 4
PURPLE: Final = 8
REGIONS: Final[dict[str, int]] = {"green": GREEN, "gray": GRAY, "gold": GOLD, "purple": PURPLE}

VALLEY: Final = "valley"
DUNGEON: Final = "dungeon"
SIDE_BOARDS: Final[dict[str, int]] = {"city": GRAY, DUNGEON: PURPLE, "timescape": 0}  # R24
ONE_WAY: Final = "one_way"


def make_place(tile: i64, number: i64) -> i64:
    return (tile << NUMBER_BITS) + number


def tile_of(place: i64) -> i64:
    return place >> NUMBER_BITS


def number_of(place: i64) -> i64:
    return place & MAX_NUMBER


@final
class PathEnd:
    """A path as seen from one end. It leads to a clearing of its tile, or else over an edge."""

    def __init__(self, number: i64, edge: i64, kind: str) -> None:
        self.number = number
        self.edge = edge
        self.kind = kind
        self.is_bridge = kind == "bridge"
        self.dice: i64 = {"hidden": 1, "secret": 2}.get(kind, 0)  # To find it (R15).


@final
class Side:
    """Its lists go by a clearing's number, but for `exits`, which has the clearing at each edge."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.paths: list[list[PathEnd]] = [[] for _ in range(MAX_NUMBER + 1)]
        self.regions: list[i64] = [GREEN] * (MAX_NUMBER + 1)
        self.exits: list[i64] = [0] * EDGES

    def join(self, one: i64, other: i64, kind: str) -> None:
        self.paths[one].append(PathEnd(other, 0, kind))
        if kind != ONE_WAY:
            self.paths[other].append(PathEnd(one, 0, kind))

    def leads(self, one: i64, other: i64) -> bool:
        return any(path.number == other for path in self.paths[one])

    def lead_out(self, number: i64, edge: i64) -> None:
        self.paths[number].append(PathEnd(0, edge, ""))
        self.exits[edge] = number

    def network(self, first: i64) -> list[i64]:
        """The clearings that can be reached from one without leaving the tile."""
        found = [first]
        for number in found:  # It grows on the way.
            for path in self.paths[number]:
                if path.number and path.number not in found:
                    found.append(path.number)
        return found

    def roads_of(self, numbers: list[i64]) -> i64:
        """The edges that some clearings lead out over, as a mask."""
        return sum(1 << edge for edge in range(EDGES) if self.exits[edge] in numbers)


@final
class PrintedTile:
    """A hex, or a side board, whose two sides are the same."""

    def __init__(self, name: str, kind: str, terrain: dict[int, int], sides: list[Side]) -> None:
        self.name = " ".join(name.split())
        self.kind = kind
        self.is_hex = kind not in SIDE_BOARDS
        self.numbers: list[i64] = [number for number in sorted(terrain)]  # noqa: C416
        self.terrain: list[i64] = [terrain.get(number, 0) for number in range(MAX_NUMBER + 1)]
        self.sides = sides  # Green, then enchanted.
        self.first_side: i64 = int(kind == VALLEY)  # R10
        self.features: dict[int, str] = {}  # Those that are printed on a side board.
        side = sides[self.first_side]
        self.roads = side.roads_of(self.numbers)
        # The roads of each part of the first side that has no path to the other parts.
        networks = {side.roads_of(side.network(number)) for number in self.numbers}
        self.networks: list[i64] = sorted(networks)


@final
class TileSet:
    """The hexes come before the side boards, and the one that is laid first comes first."""

    def __init__(self, name: str, tiles: list[PrintedTile]) -> None:
        self.name = name
        self.tiles = tiles
        self.hexes: i64 = len([tile for tile in tiles if tile.is_hex])
        self.example = EMPTY  # One legal layout.
        self.boards: dict[tuple[object, ...], Board] = {}  # Views of late, kept to save work.

    def name_of(self, place: i64) -> str:
        name = self.tiles[tile_of(place)].name
        return f"{name} {number_of(place)}" if number_of(place) else name

    def side_board(self, kind: str) -> i64:
        """The index of the one of that kind, or -1."""
        for index in range(self.hexes, len(self.tiles)):
            if self.tiles[index].kind == kind:
                return index
        return -1
