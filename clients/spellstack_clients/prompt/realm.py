"""The Realm's position and map, in words."""

from collections.abc import Iterator

from spellstack_clients.prompt import describe
from spellstack_clients.sdk import Board, PlayerView, Question, Spot, Tile
from spellstack_clients.text import realm
from spellstack_clients.text.values import named, tallies

HELP = """\
On the map, the name of a clearing, such as Ledges 3, chooses the move to it. There is also:
  map         every hex, with its feature and its face-up cards
  map HEX     the clearings of a hex, and where their paths lead"""


def position(question: Question, board: Board) -> Iterator[str]:
    view, spots = question.view, {spot.place: spot for spot in board.spots}
    for player in view.players:
        name, held = describe.seat_name(player.seat, view), view.in_play(player.seat)
        character = realm.character(view, question.game, player.seat)
        if character is None or character.place is None:
            yield f"{name}: {'out of the game' if player.out else 'has no character yet'}."
            continue
        if not any(tile.laid for tile in board.tiles):
            yield f"{name}: {character.name}."
            continue
        here = spots[character.place]
        spells = view.zone("hand", player.seat).size
        yield f"{name}: {character.name}, at {_spot(here, question)}. {_sheet(player, spells)}."
        if things := [c for c in held if c is not character and "face-up" not in c.tags]:
            yield f"p{player.seat + 1} has {describe.bare(things)}."
        if player.seat == view.active and (lying := _lying(question, here.tile, here.place)):
            yield f"Face up there: {lying}."
    yield describe.hand(view)


def landmarks(question: Question, board: Board) -> Iterator[str]:
    yield describe.extent(board)
    for tile in sorted(board.tiles, key=lambda tile: (not tile.laid, tile.row, tile.column)):
        yield _tile(tile, question, board)


def surroundings(question: Question, board: Board, name: str) -> Iterator[str]:
    tile = next((tile for tile in board.tiles if tile.name.lower().startswith(name)), None)
    if tile is None:
        yield f"The map has no hex called '{name}'. Type map for their names."
        return
    yield _tile(tile, question, board)
    for spot in board.spots:
        if spot.tile == tile.place:
            ways, lying = realm.ways_from(spot, board), _lying(question, spot.place)
            yield f"  {_spot(spot, question)}: to {ways}.{lying and f' {lying}.'}"


def _tile(tile: Tile, question: Question, board: Board) -> str:
    where = f"{chr(ord('A') + tile.column)}{tile.row + 1}, {tile.side} " if tile.laid else ""
    text = f"{tile.name} ({where}{tile.kind})."
    if tile.feature:
        homes = [s.number for s in board.spots if s.tile == tile.place and s.feature]
        text += f" {question.cards[tile.feature].name}{f' in {homes[0]}' * (len(homes) == 1)}."
    elif tile.face_down:
        text += " Its counter is face down."
    lying = _lying(question, tile.place)
    return f"{text} Face up: {lying}." if lying else text


def _spot(spot: Spot, question: Question) -> str:
    details = [question.cards[spot.feature].name] if spot.feature else []
    details += [] if spot.terrain == "ordinary" else [spot.terrain]
    details += spot.tags
    return f"{spot.name} ({', '.join(details)})" if details else spot.name


def _lying(question: Question, *places: int | None) -> str:
    cards = question.view.zone("play").cards
    return describe.bare(c for c in cards if c.place in places and "face-up" in c.tags)


def _sheet(player: PlayerView, spells: int) -> str:
    values = player.values
    parts = []
    for name in ("strength", "craft"):
        total, fighting = values[f"total_{name}"], values[f"fight_{name}"]
        in_fights = f" ({fighting} in fights)" if fighting != total else ""
        parts.append(f"{name.capitalize()} {total}{in_fights}")
    parts += [f"lives {values['lives']}", f"gold {values['gold']}"]
    parts += [f"spells {spells} of {values['spell_limit']}"]
    return ", ".join([*parts, *named(tallies(values)), *realm.conditions(values)])
