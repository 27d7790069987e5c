"""Reads a set of tiles from its JSON, and notes every mistake in it."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

from spellstack.cardfile.catalogue import Component
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.parser import Node, Symbols, Vocabulary
from spellstack.effects.syntax.scope import CardContext, Scope
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.games.adventure.hexes import COMPASS
from spellstack.games.adventure.value_checks import one_of
from spellstack.games.realm.board import tiles
from spellstack.games.realm.board.layout import COLUMNS, ROWS
from spellstack.games.realm.board.tiles import REGIONS, SIDE_BOARDS, PrintedTile, Side, TileSet
from spellstack.games.realm.definitions import COUNTERS, FACES, FEATURE
from spellstack.games.realm.parsing.tile_check import tile_set_errors
from spellstack.games.realm.rules import RULES
from spellstack.kernel.objects import Card
from spellstack.text import normal, quoted

_KINDS_OF_PATH = {
    "paths": "",
    "bridges": "bridge",
    "hidden": "hidden",
    "secret": "secret",
    "one_way": tiles.ONE_WAY,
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
        "one_way": _PATHS.optional("Paths that lead only from their first space to their second."),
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
    diagnostics = Diagnostics(counts_all=True)
    features = {card.id: card.name for card in cards.values() if card.type_bit == FEATURE}
    scope = Scope(CardContext("", "", "", diagnostics))
    root = Node(raw, (), scope, Symbols(Vocabulary(RULES, []), features, {}, {}))
    hexes, boards = root["hexes"].items(), root.get("side_boards", []).items()
    if not 1 <= len(hexes) <= COLUMNS * ROWS:
        root["hexes"].fail(f"there is room for 1 to {COLUMNS * ROWS} hexes, not {len(hexes)}")
    if len(hexes) + len(boards) > tiles.MAX_TILES:
        room = f"{tiles.MAX_TILES} hexes and side boards in all"
        root["side_boards"].fail(f"there is room for {room}")
    read: list[PrintedTile] = []
    for node in hexes + boards:
        if tile := node.attempt(_read_hex if node in hexes else _read_side_board):
            _check_name_and_kind(node, tile, read)
            if _is_sound(node):
                read.append(tile)
    tile_set = TileSet(raw["name"], read)
    if errors := diagnostics.errors or list(tile_set_errors(tile_set, cards)):
        raise ExceptionGroup("broken tiles", errors)
    return tile_set


def _is_sound(tile: Node) -> bool:
    """Whether all that has been read of a tile can be trusted, and so held to further rules."""
    return not tile.diagnostics.is_flawed(tile.path)


def _check_name_and_kind(node: Node, tile: PrintedTile, others: list[PrintedTile]) -> None:
    """A clearing's name is its tile's and its number, so the two must stay apart."""
    if not tile.name or any(letter.isdigit() for letter in tile.name):
        node["name"].reject("a tile needs a name, and one with no digit in it")
    if any(normal(other.name) == normal(tile.name) for other in others):
        node["name"].reject(f"there is a tile called {quoted(tile.name)} already")
    if not tile.is_hex and any(other.kind == tile.kind for other in others):
        node["kind"].reject(f"there is a {tile.kind} board already")


def _read_hex(node: Node) -> PrintedTile:
    node.check(TILE)
    kind = one_of(node["kind"], COUNTERS, "kind of hex")
    terrain = _read_terrain(node, FACES)
    front, back = node["green"], node["enchanted"]
    front.check(GREEN_SIDE)
    back.check(ENCHANTED_SIDE)
    sides = [_read_side("green", front, terrain), _read_side("enchanted", back, terrain)]
    tile = PrintedTile(node["name"].value, kind, terrain, sides)
    if _is_sound(node):
        _check_roads(node, tile)
    _read_regions(back["region"], sides[1], terrain)
    return tile


def _check_roads(node: Node, tile: PrintedTile) -> None:
    green, enchanted = (" ".join(compress(COMPASS, side.exits)) or "none" for side in tile.sides)
    if green != enchanted:
        message = f"both sides need the same roads: the green has {green}, and this {enchanted}"
        node["enchanted"]["paths"].reject(message)
    first = tile.sides[tile.first_side]
    for number in tile.numbers:
        if not first.roads_of(first.network(number)):
            message = f"clearing {number} has no path to any edge, on the side that is laid face up"
            node[first.name].reject(message)


def _read_side_board(node: Node) -> PrintedTile:
    node.check(SIDE_BOARD)
    kind = one_of(node["kind"], SIDE_BOARDS, "kind of side board")
    terrain = _read_terrain(node, tiles.MAX_NUMBER)
    side = _read_side("", node, terrain)
    side.regions = [SIDE_BOARDS[kind]] * len(side.regions)
    if any(side.exits):
        node["paths"].reject("a side board has no edges: it is entered by its gate")
    board = PrintedTile(node["name"].value, kind, terrain, [side, side])
    entrance = board.numbers[0]
    for number in board.numbers:
        for way, start, end in (("to", number, entrance), ("from", entrance, number)):
            if _is_sound(node) and end not in side.network(start):
                message = f"space {number} has no path {way} the entrance, space {entrance}"
                node["paths"].reject(message)
    for key in node.get("features", {}).value:
        with node.diagnostics:
            space = node["features"][key]
            number = _clearing(space, key, terrain)
            board.features[number] = one_of(space, node.symbols.card_names, "feature")
    return board


def _read_terrain(node: Node, highest: int) -> dict[int, int]:
    numbers = node["clearings"].value
    terrain = {number: tiles.ORDINARY for number in sorted(numbers) if 0 < number <= highest}
    if not 0 < len(terrain) == len(numbers):
        node["clearings"].fail(f"expected different numbers from 1 to {highest}")
    for key, kind in (("mountains", tiles.MOUNTAIN), ("caves", tiles.CAVE)):
        with node.diagnostics:
            for number in node.get(key, []).value:
                known = terrain[_clearing(node[key], str(number), terrain)]
                if known != tiles.ORDINARY:
                    node[key].fail(f"clearing {number} is a {tiles.TERRAINS[known]} already")
                terrain[number] = kind
    return terrain


def _clearing(node: Node, word: str, terrain: Mapping[int, int]) -> int:
    numbers = [str(number) for number in terrain]
    if word not in numbers:
        node.fail(f"there is no clearing {quoted(word)} here; it has {', '.join(numbers)}")
    return int(word)


def _read_side(name: str, node: Node, terrain: Mapping[int, int]) -> Side:
    side = Side(name)
    for key, kind in _KINDS_OF_PATH.items():
        with node.diagnostics:
            for word in node.get(key, "").value.replace(",", " ").split():
                _add_path(node[key], word, kind, side, terrain)
    return side


def _add_path(node: Node, word: str, kind: str, side: Side, terrain: Mapping[int, int]) -> None:
    ends = sorted(word.upper().split("-"), key=lambda end: not end.isdecimal())
    if len(ends) != 2 or not ends[0].isdecimal():
        advice = 'write two clearings, "1-2", or one and an edge, "1-NE"'
        node.fail(f"{quoted(word)} is no path: {advice}")
    one, end = _clearing(node, ends[0], terrain), ends[1]
    if end.isdecimal():
        other = _clearing(node, end, terrain)
        if other == one:
            node.fail(f"{one}-{other} leads nowhere")
        if side.leads(one, other) or side.leads(other, one):
            node.fail(f"{min(one, other)} and {max(one, other)} are joined already")
        side.join(one, other, kind)
    elif end not in COMPASS:
        node.fail(f"{quoted(word)} leads to no edge; they are {', '.join(COMPASS)}")
    elif kind:
        node.fail(f'{one}-{end} leads to an edge, so it belongs in "paths"')
    elif side.exits[COMPASS.index(end)]:
        node.fail(f"two roads lead to the edge {end}")
    else:
        side.lead_out(one, COMPASS.index(end))


def _read_regions(node: Node, side: Side, terrain: Mapping[int, int]) -> None:
    if isinstance(node.value, dict):
        for key in node.value:
            side.regions[_clearing(node[key], key, terrain)] = node[key].look_up(REGIONS, "region")
        if missing := [number for number in terrain if str(number) not in node.value]:
            node.reject(f"clearing {missing[0]} has no region")
    elif node.value:
        regions = {word.look_up(REGIONS, "region") for word in node.items()}
        side.regions = [sum(regions)] * len(side.regions)
    else:
        node.reject("expected at least one region")


COMPONENT = Component(shapes.OBJECT.of(SHAPE).optional("The tiles. They replace ours."), read_tiles)
