"""Whether a set of tiles can be laid, and with the cards makes a game that can be won."""

from collections.abc import Iterator, Mapping

from spellstack.effects.syntax.shapes import CardError
from spellstack.games.realm.board.tile_placement import MAX_TRIES, lay_tiles
from spellstack.games.realm.board.tiles import TileSet
from spellstack.games.realm.definitions import CHARACTER, COUNTERS, WAYS_OUT, RealmCard
from spellstack.kernel.chance import seeded
from spellstack.kernel.objects import Card

MOST_PLAYERS = 6
UNWINNABLE = "the game cannot be won"

_NEEDED_VERBS = {"attune": "attunes a Talisman", "win": "lets a character win"}


def tile_set_errors(tiles: TileSet, cards: Mapping[str, Card]) -> Iterator[CardError]:
    """It also gives the tiles their `example`."""
    own = {card.id: card for card in cards.values() if isinstance(card, RealmCard)}
    if len(tiles.tiles[0].networks) > 1:
        yield CardError(("hexes", 0), "all the clearings of the first tile must be joined")
    tiles.example = lay_tiles(tiles, seeded(0, b"example"))
    if not tiles.example:
        message = f"these tiles could not be laid in {MAX_TRIES} deals: give them more roads"
        yield CardError(("hexes",), message)
    for shortage in (*_miscounts(tiles, own), *_lacks(own)):
        yield CardError(("hexes",), shortage)
    for at, board in enumerate(tiles.tiles[tiles.hexes :]):
        if not any(own[feature].verbs & WAYS_OUT for feature in board.features.values()):
            message = 'nobody could leave it: one of its features needs {"do": "leave_board"}'
            yield CardError(("side_boards", at), message)


def _miscounts(tiles: TileSet, cards: Mapping[str, RealmCard]) -> Iterator[str]:
    """R9."""
    for kind, zone in COUNTERS.items():
        hexes = sum(tile.kind == kind for tile in tiles.tiles)
        counters = sum(card.copies.get(zone.name, 0) for card in cards.values())
        if hexes != counters:
            advice = 'replace a feature by its id, or change its "copies"'
            yield f"there are {hexes} {kind} hexes and {counters} {kind} counters: {advice}"


def _lacks(cards: Mapping[str, RealmCard]) -> Iterator[str]:
    in_use = [card for card in cards.values() if any(card.copies.values())]
    if (count := sum(card.type_bit == CHARACTER for card in in_use)) < MOST_PLAYERS:
        yield f"{MOST_PLAYERS} players need as many characters, and there are {count}"
    for verb, deed in _NEEDED_VERBS.items():
        if not any(verb in card.verbs for card in in_use):
            yield f"{UNWINNABLE}: no feature {deed}"
    given = {mentioned for card in in_use for mentioned in card.mentions}
    talismans = [card for card in cards.values() if card.is_talisman]
    if not any(card in in_use or card.id in given for card in talismans):
        yield f"{UNWINNABLE}: there is no Talisman to be had"
