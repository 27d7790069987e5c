"""The map in a scenario: `"tiles": {"Ledges": "C2 twist 3 enchanted", "Crag": "green"}`."""

import re
from typing import Any

from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.shapes import CardError, Field
from spellstack.games.adventure.hexes import hex_names
from spellstack.games.adventure.pawns import place_of
from spellstack.games.realm.board import layout
from spellstack.games.realm.board.features import (
    stand_printed_features,
    update_curse,
    update_features,
)
from spellstack.games.realm.board.layout import COLUMNS, ROWS, tiles_of
from spellstack.games.realm.board.tiles import tile_of
from spellstack.games.realm.definitions import FEATURES, card_of
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.loading.traits import ScenarioExtension
from spellstack.text import normal, quoted, unknown

_CELLS = hex_names(COLUMNS, COLUMNS * ROWS)
_SIDES = ["green", "enchanted"]
_LAYOUT = re.compile(
    rf"(?:({'|'.join(_CELLS)})(?: twist ([0-5]))?\b ?)?({'|'.join(_SIDES)})?", re.I
)
_EXPECTED = (
    f'a hex from A1 to {_CELLS[-1]}, "twist" with 0 to 5, and a side, '
    'as in "C2 twist 3 enchanted"; the side, or the rest, may be left out'
)


def _read(world: World, name: str, text: str) -> tuple[int, str | None, str | None, str | None]:
    """A tile's index, and what is said of its cell, its twist and its side."""
    tiles = tiles_of(world)
    hexes = {normal(tile.name): at for at, tile in enumerate(tiles.tiles) if tile.is_hex}
    if normal(name) not in hexes:
        raise CardError((name,), unknown("tile", name, hexes))
    match = _LAYOUT.fullmatch(" ".join(text.split()))
    if match is None or not match[0]:
        raise CardError((name,), f"expected {_EXPECTED}; got {quoted(text)}")
    cell, rotation, side = match.groups()
    return hexes[normal(name)], cell and cell.upper(), rotation, side and side.lower()


def stage(world: World, raw: dict[str, str], diagnostics: Diagnostics) -> None:
    """Once any tile is given a hex, only those that are given one lie on the table."""
    every = range(len(tiles_of(world).tiles))
    layouts = {}
    for name, text in raw.items():
        with diagnostics:
            layouts[name] = _read(world, name, text)
    is_new = any(cell for _, cell, _, _ in layouts.values())
    cells = [NOBODY if is_new else layout.cell_of(world, tile) for tile in every]
    rotations = [0 if is_new else layout.rotation_of(world, tile) for tile in every]
    sides = [layout.side_index(world, tile) for tile in every]
    for name, (tile, cell, rotation, side) in layouts.items():
        if cell:
            if _CELLS.index(cell) in cells:
                diagnostics.add(CardError((name,), f"another tile lies at {cell}"))
            cells[tile], rotations[tile] = _CELLS.index(cell), int(rotation or 0)
        if side:
            sides[tile] = _SIDES.index(side)
    if not diagnostics.failed:
        world.layout = layout.make_layout(cells, rotations, sides)
        _stand_features(world)


def _stand_features(world: World) -> None:
    """One with no place is in the active player's hex. A side board keeps those printed on it."""
    features = world.cards(FEATURES, 0)
    for feature in features:
        if feature.place == NOBODY:
            feature.place = place_of(world, world.active)
    for index, tile in enumerate(tiles_of(world).tiles):
        here = [feature for feature in features if tile_of(feature.place) == index]
        if tile.is_hex and len(here) > 1:
            names = " and ".join(card_of(feature).id for feature in here)
            raise CardError((), f"a hex has one feature, and {tile.name} has {names}")
    stand_printed_features(world)
    update_features(world)
    for seat in range(world.config.players):
        update_curse(world, seat, place_of(world, seat))


def describe(world: World) -> dict[str, str]:
    tiles = tiles_of(world)
    return {
        tiles.tiles[tile].name: (
            f"{_CELLS[layout.cell_of(world, tile)]} twist {layout.rotation_of(world, tile)} "
            f"{_SIDES[layout.side_index(world, tile)]}"
        )
        for tile in range(tiles.hexes)
        if layout.cell_of(world, tile) != NOBODY
    }


def differences(world: World, raw: Any) -> list[str]:
    found: list[str] = []
    for name, text in raw.items():
        tile, *expected = _read(world, name, text)
        layout_text = describe(world).get(tiles_of(world).tiles[tile].name)
        actual = _read(world, name, layout_text)[1:] if layout_text else (None, None, None)
        if any(word not in (None, other) for word, other in zip(expected, actual, strict=True)):
            found.append(f"{name}: expected {text}, got {layout_text or 'a tile that is not laid'}")
    return found


_FIELD = Field(dict[str, str], 'how each tile lies: {"Ledges": "enchanted"}', required=False)
SCENARIO_MAP = ScenarioExtension(
    "tiles", _FIELD.optional(f"For a tile by name, {_EXPECTED}."), stage, differences
)
