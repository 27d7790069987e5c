"""Reads a set of tiles from its JSON, and notes every mistake in it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from spellstack.cardfile.components import Component
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape
from spellstack.games.adventure.hexes import COMPASS
from spellstack.games.realm.board import tiles
from spellstack.games.realm.board.layout import COLUMNS, ROWS
from spellstack.games.realm.board.tiles import (
    ONE_WAY,
    REGIONS,
    SIDE_BOARDS,
    PrintedTile,
    Side,
    TileSet,
)
from spellstack.games.realm.definitions import COUNTERS, FACES, FEATURE
from spellstack.games.realm.parsing.tile_check import tile_set_errors
from spellstack.kernel.objects import Card
from spellstack.text import normal, quoted, unknown

_KINDS_OF_PATH = {
    "paths": "",
    "bridges": "bridge",
    "hidden": "hidden",
    "secret": "secret",
    ONE_WAY: ONE_WAY,
}
_PATHS = Field(str, 'paths, such as "1-2 2-5"')
_PATH_FIELDS = {
    "paths": _PATHS.needed(
        'Plain paths, such as `"1-2 2-NE"`. One end may be an edge: NE, E, SE, SW, W or NW.'
    ),
    "bridges": _PATHS.optional("Paths that cross a bridge, over it or under it."),
    "hidden": _PATHS.optional("Hidden paths."),
    "secret": _PATHS.optional("Secret passages."),
}
_REGION = Field(
    str | list[str] | dict[str, str], 'a region, a list of them, or one for each clearing: {"1": …}'
)
GREEN_SIDE = Shape(_PATH_FIELDS)
ENCHANTED_SIDE = GREEN_SIDE.plus(
    {"region": _REGION.needed("gray, gold or purple; a list of them; or one for each clearing.")}
)
_CLEARINGS = {
    "name": shapes.TEXT.needed("The name that players see."),
    "clearings": shapes.NUMBERS.needed("The numbers of all its clearings."),
    "mountains": shapes.NUMBERS.optional("Those of them that are mountain clearings."),
    "caves": shapes.NUMBERS.optional("Those of them that are caves."),
}
TILE = Shape(
    {
        **_CLEARINGS,
        "kind": shapes.WORD.of(tuple(COUNTERS)).needed("The kind of counter that it gets."),
        "green": shapes.OBJECT.of(GREEN_SIDE).needed("Its green side."),
        "enchanted": shapes.OBJECT.of(ENCHANTED_SIDE).needed("Its enchanted side."),
    }
)
SIDE_BOARD = Shape(
    {
        **_CLEARINGS,
        "kind": shapes.WORD.of(tuple(SIDE_BOARDS)).needed("What its gates call it."),
        **_PATH_FIELDS,
        ONE_WAY: _PATHS.optional("Paths that lead only from their first space to their second."),
        "features": Field(dict[str, str], 'a card id for each: {"1": "stair"}').optional(
            "The id of the feature in a space, by its number."
        ),
    }
)
SHAPE = Shape(
    {
        "name": shapes.TEXT.needed("The name that players see."),
        "about": shapes.TEXT.optional("A note for people."),
        "hexes": shapes.OBJECTS.of(TILE).needed("The tiles. The first is laid first."),
        "side_boards": shapes.OBJECTS.of(SIDE_BOARD).optional("At most one of each kind."),
    }
)


def read_tiles(raw: Any, cards: Mapping[str, Card]) -> TileSet:
    STRICT.check(SHAPE, raw, ())
    if not 1 <= len(raw["hexes"]) <= COLUMNS * ROWS:
        message = f"there is room for 1 to {COLUMNS * ROWS} hexes, not {len(raw['hexes'])}"
        raise CardError(("hexes",), message)
    if len(raw["hexes"]) + len(raw.get("side_boards", [])) > tiles.MAX_TILES:
        message = f"there is room for {tiles.MAX_TILES} hexes and side boards in all"
        raise CardError(("side_boards",), message)
    read: list[PrintedTile] = []
    errors: list[CardError] = []
    readers: dict[str, Callable[[Any, Path, Mapping[str, Card]], PrintedTile]]
    readers = {"hexes": _read_hex, "side_boards": _read_side_board}
    for key, reader in readers.items():
        for at, entry in enumerate(raw.get(key, [])):
            try:
                read.append(_distinct(reader(entry, (key, at), cards), read, (key, at)))
            except CardError as error:
                errors.append(error)
    tile_set = TileSet(raw["name"], read)
    if errors := errors or list(tile_set_errors(tile_set, cards)):
        raise ExceptionGroup("broken tiles", errors)
    return tile_set


def _distinct(tile: PrintedTile, others: list[PrintedTile], path: Path) -> PrintedTile:
    if any(normal(other.name) == normal(tile.name) for other in others):
        raise CardError((*path, "name"), f"there is a tile called {quoted(tile.name)} already")
    if not tile.is_hex and any(other.kind == tile.kind for other in others):
        raise CardError((*path, "kind"), f"there is a {tile.kind} board already")
    return tile


def _word(raw: str, path: Path, what: str, known: Mapping[str, object]) -> str:
    if normal(raw) not in known:
        raise CardError(path, unknown(what, raw, known))
    return normal(raw)


def _read_hex(raw: Any, path: Path, cards: Mapping[str, Card]) -> PrintedTile:
    STRICT.check(TILE, raw, path)
    kind = _word(raw["kind"], (*path, "kind"), "kind of hex", COUNTERS)
    terrain = _read_terrain(raw, path, FACES)
    STRICT.check(GREEN_SIDE, raw["green"], (*path, "green"))
    STRICT.check(ENCHANTED_SIDE, raw["enchanted"], (*path, "enchanted"))
    sides = [_read_side(name, raw[name], (*path, name), terrain) for name in ("green", "enchanted")]
    _read_regions(sides[1], raw["enchanted"]["region"], (*path, "enchanted", "region"), terrain)
    green, enchanted = (_edges_of(side) for side in sides)
    if green != enchanted:
        message = f"both sides need the same roads: the green has {green}, and this {enchanted}"
        raise CardError((*path, "enchanted", "paths"), message)
    tile = PrintedTile(_name(raw, path), kind, terrain, sides)
    first = sides[tile.first_side]
    for number in tile.numbers:
        if not first.roads_of(first.network(number)):
            message = f"clearing {number} has no path to any edge, on the side that is laid face up"
            raise CardError((*path, first.name), message)
    return tile


def _read_side_board(raw: Any, path: Path, cards: Mapping[str, Card]) -> PrintedTile:
    STRICT.check(SIDE_BOARD, raw, path)
    kind = _word(raw["kind"], (*path, "kind"), "kind of side board", SIDE_BOARDS)
    terrain = _read_terrain(raw, path, tiles.MAX_NUMBER)
    side = _read_side("", raw, path, terrain)
    side.regions = [SIDE_BOARDS[kind]] * len(side.regions)
    if any(side.exits):
        raise CardError((*path, "paths"), "a side board has no edges: it is entered by its gate")
    board = PrintedTile(_name(raw, path), kind, terrain, [side, side])
    entrance = board.numbers[0]
    for number in board.numbers:
        for way, start, end in (("to", number, entrance), ("from", entrance, number)):
            if end not in side.network(start):
                message = f"space {number} has no path {way} the entrance, space {entrance}"
                raise CardError((*path, "paths"), message)
    features = {card.id: card for card in cards.values() if card.type_bit == FEATURE}
    for key, word in raw.get("features", {}).items():
        where = (*path, "features", key)
        board.features[_clearing(key, where, terrain)] = _word(word, where, "feature", features)
    return board


def _name(raw: Any, path: Path) -> str:
    """A clearing's name is its tile's and its number, so the two must stay apart."""
    name = " ".join(raw["name"].split())
    if not name or any(letter.isdigit() for letter in name):
        raise CardError((*path, "name"), "a tile needs a name, and one with no digit in it")
    return name


def _read_terrain(raw: Any, path: Path, highest: int) -> dict[int, int]:
    numbers = raw["clearings"]
    if (
        not numbers
        or len(set(numbers)) < len(numbers)
        or not all(0 < n <= highest for n in numbers)
    ):
        raise CardError((*path, "clearings"), f"expected different numbers from 1 to {highest}")
    terrain = dict.fromkeys(numbers, tiles.ORDINARY)
    for key, kind in (("mountains", tiles.MOUNTAIN), ("caves", tiles.CAVE)):
        for number in raw.get(key, []):
            if terrain[_clearing(str(number), (*path, key), terrain)] != tiles.ORDINARY:
                already = tiles.TERRAINS[terrain[number]]
                raise CardError((*path, key), f"clearing {number} is a {already} already")
            terrain[number] = kind
    return terrain


def _clearing(word: str, path: Path, terrain: Mapping[int, int]) -> int:
    numbers = {str(number): number for number in sorted(terrain)}
    if word not in numbers:
        message = f"there is no clearing {quoted(word)} here; it has {', '.join(numbers)}"
        raise CardError(path, message)
    return numbers[word]


def _ends(text: str, path: Path) -> Iterator[tuple[str, str]]:
    """Of each path: a clearing, and then a clearing or an edge."""
    for word in text.replace(",", " ").split():
        ends = sorted(word.upper().split("-"), key=lambda end: not end.isdecimal())
        if len(ends) != 2 or not ends[0].isdecimal():
            message = (
                f'{quoted(word)} is no path: write two clearings, "1-2", or one and an edge, "1-NE"'
            )
            raise CardError(path, message)
        if not ends[1].isdecimal() and ends[1] not in COMPASS:
            message = f"{quoted(word)} leads to no edge; they are {', '.join(COMPASS)}"
            raise CardError(path, message)
        yield ends[0], ends[1]


def _read_side(name: str, raw: Any, path: Path, terrain: Mapping[int, int]) -> Side:
    side = Side(name)
    for key, kind in _KINDS_OF_PATH.items():
        where = (*path, key)
        for first, second in _ends(raw.get(key, ""), where):
            one = _clearing(first, where, terrain)
            if second not in COMPASS:
                other = _clearing(second, where, terrain)
                if other == one:
                    raise CardError(where, f"{one}-{other} leads nowhere")
                if side.leads(one, other) or side.leads(other, one):
                    low, high = sorted((one, other))
                    raise CardError(where, f"{low} and {high} are joined already")
                side.join(one, other, kind)
            elif kind:
                raise CardError(where, f'{one}-{second} leads to an edge, so it belongs in "paths"')
            elif side.exits[COMPASS.index(second)]:
                raise CardError(where, f"two roads lead to the edge {second}")
            else:
                side.lead_out(one, COMPASS.index(second))
    return side


def _edges_of(side: Side) -> str:
    return " ".join(edge for edge, door in zip(COMPASS, side.exits, strict=True) if door) or "none"


def _read_regions(side: Side, raw: Any, path: Path, terrain: Mapping[int, int]) -> None:
    if not isinstance(raw, dict):
        words = {_word(word, path, "region", REGIONS) for word in _listed(raw, path)}
        side.regions = [sum(REGIONS[word] for word in words)] * len(side.regions)
        return
    regions = list(side.regions)
    for key, word in raw.items():
        region = _word(word, (*path, key), "region", REGIONS)
        regions[_clearing(key, (*path, key), terrain)] = REGIONS[region]
    if missing := [number for number in terrain if str(number) not in raw]:
        raise CardError(path, f"clearing {missing[0]} has no region")
    side.regions = regions


def _listed(raw: str | list[str], path: Path) -> list[str]:
    if not raw:
        raise CardError(path, "expected at least one region")
    return [raw] if isinstance(raw, str) else raw


COMPONENT = Component(shapes.OBJECT.of(SHAPE).optional("The tiles. They replace ours."), read_tiles)
