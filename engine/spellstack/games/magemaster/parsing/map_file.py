"""Reads a map from its JSON, and notes every mistake in it."""

from collections.abc import Iterator, Mapping
from typing import Any

from spellstack.cardfile.catalogue import Component
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import CardError, Field, Shape
from spellstack.games.magemaster.board.hex_map import BY_SIGN, SITE, HexMap
from spellstack.games.magemaster.definitions import LOCATION
from spellstack.games.magemaster.parsing.map_check import error_at, map_errors
from spellstack.kernel.objects import Card
from spellstack.text import normal, quoted, unknown

MAX_COLUMNS = 26  # Each has a letter.
MAX_ROWS = 40

_SIGNS = ", ".join(f"{sign} {terrain.name}" for sign, terrain in BY_SIGN.items())
SHAPE = Shape(
    {
        "name": shapes.TEXT.needed("The name that players see."),
        "about": shapes.TEXT.optional("A note for people."),
        "rows": Field(list[str], 'a list of rows, such as "T . f ~"').needed(
            f"A sign for each hex; spaces do not count. The signs are: {_SIGNS}."
        ),
        "locations": Field(dict[str, str], 'a card id for each site: {"F7": "market"}').needed(
            "For each * by its name, such as F7, the id of the special location that starts there."
        ),
    }
)


def read_map(raw: Any, cards: Mapping[str, Card]) -> HexMap:
    rows = ["".join(row.split()) for row in raw["rows"]]
    if not 1 <= len(rows) <= MAX_ROWS:
        raise CardError(("rows",), f"a map has 1 to {MAX_ROWS} rows, not {len(rows)}")
    if errors := list(_row_errors(rows)):
        raise ExceptionGroup("broken rows", errors)
    hex_map = HexMap(raw["name"], len(rows[0]), [BY_SIGN[sign] for row in rows for sign in row])
    misplaced = list(_fill_sites(hex_map, raw["locations"], cards))
    if errors := [*misplaced, *map_errors(hex_map, None if misplaced else cards)]:
        raise ExceptionGroup("a broken map", errors)
    return hex_map


def _row_errors(rows: list[str]) -> Iterator[CardError]:
    widths = [len(row) for row in rows]
    usual = max(widths, key=widths.count)
    for number, row in enumerate(rows):
        if not 1 <= len(row) <= MAX_COLUMNS:
            raise CardError(("rows", number), f"a row has 1 to {MAX_COLUMNS} hexes, not {len(row)}")
        for sign in dict.fromkeys(row):
            if sign not in BY_SIGN:
                where = f"hex {row.index(sign) + 1} of this row"
                yield CardError(("rows", number), f"{where} is {quoted(sign)}; expected: {_SIGNS}")
        if len(row) != usual:
            advice = 'write "-" where there is no hex'
            message = f"this row has {len(row)} hexes, and others have {usual}: {advice}"
            yield CardError(("rows", number), message)


def _fill_sites(
    hex_map: HexMap, places: dict[str, str], cards: Mapping[str, Card]
) -> Iterator[CardError]:
    hexes = {hex_map.names[at].lower(): at for at in hex_map.grid.hexes}
    locations = [card.id for card in cards.values() if card.type_bit == LOCATION]
    unnamed = hex_map.all_of(SITE)
    for name, word in places.items():
        at, card, path = hexes.get(normal(name)), normal(word), ("locations", name)
        if at is None:
            span = f"they go from A1 to {hex_map.names[-1]}"
            yield CardError(path, f"there is no hex {quoted(name)}: {span}")
        elif hex_map.terrain[at] is not SITE:
            found = f"{hex_map.names[at]} is {hex_map.terrain[at].name}"
            yield CardError(path, f'{found}: a special location needs a "*"')
        elif at not in unnamed:
            yield CardError(path, f"{hex_map.names[at]} comes twice")
        elif card in cards and card not in locations:
            yield CardError(path, f"{card} is of type {cards[card].info.type}, not location")
        elif card not in locations:
            yield CardError(path, unknown("location", word, locations))
        elif card in hex_map.sites.values():
            yield CardError(path, f"{card} is on the map already")
        else:
            hex_map.sites[at] = card
        unnamed = [site for site in unnamed if site != at]
    for site in unnamed:
        message = f'{hex_map.names[site]} is a "*", and "locations" does not say what stands there'
        yield error_at(hex_map, site, message)


COMPONENT = Component(shapes.OBJECT.of(SHAPE).optional("The map. It replaces ours."), read_map)
