"""Mage Master's position and map, in words."""

from collections.abc import Iterator

from spellstack_clients.prompt import describe
from spellstack_clients.sdk import Board, CardView, PlayerView, Question, Spot
from spellstack_clients.text.magemaster import RANKS, wares
from spellstack_clients.text.values import named, tallies

HELP = """\
On the map, the name of a hex, such as F7, chooses the move to it. There is also:
  map         where the towns, volcanoes and special locations are
  map HEX     what is on a hex and around it
  full        be asked in every step of the others' turns in which you could use an item"""

ALWAYS_SHOWN = ("attack", "defence", "movement", "gold")
HOLDINGS = {
    "creature": "faces",
    "affliction": "suffers",
    "active_spell": "has cast",
    "ingredient": "has the ingredients",
    "familiar": "has the familiar",
}


def position(question: Question, board: Board) -> Iterator[str]:
    spots = {spot.place: spot for spot in board.spots}
    for player in question.view.players:
        name = describe.seat_name(player.seat, question.view)
        if player.out:
            yield f"{name}: out of the game."
            continue
        held: dict[str, list[CardView]] = {}
        for card in question.view.in_play(player.seat):
            kind = question.cards[card.card].type
            if kind == "adventurer" and card.place is not None:
                yield f"{name}: on {_spot(spots[card.place], question)}. {_sheet(player)}."
            else:
                how = HOLDINGS.get(kind, "wears" if "equipped" in card.tags else "carries")
                held.setdefault(how, []).append(card)
        for how, cards in held.items():
            yield f"p{player.seat + 1} {how} {describe.bare(cards)}."


def landmarks(question: Question, board: Board) -> Iterator[str]:
    yield describe.extent(board)
    for feature in ("town", "volcano", "oasis", "bridge"):
        if names := [spot.name for spot in board.spots if spot.feature == feature]:
            yield f"{feature.capitalize()}: {', '.join(names)}."
    places = {spot.place: spot.name for spot in board.spots}
    for location in question.view.zone("locations").cards:
        sold = ", ".join(ware.name for ware in wares(location, question.game))
        sells = f" It sells {sold}." if sold else ""
        yield f"{location.name}: {places[location.place or 0]}.{sells}"


def surroundings(question: Question, board: Board, name: str) -> Iterator[str]:
    spots = {spot.place: spot for spot in board.spots}
    for spot in board.spots:
        if spot.name.lower() == name:
            around = "; ".join(_spot(spots[place], question) for place in spot.neighbours)
            yield f"{_spot(spot, question)}. Next to it: {around}."
            return
    yield f"The map has no {name.upper()}: it goes from A1 to {board.spots[-1].name}."


def _spot(spot: Spot, question: Question) -> str:
    here = [c.name for c in question.view.zone("locations").cards if c.place == spot.place]
    return f"{spot.name}, {here[0] if here else spot.terrain}"


def _sheet(player: PlayerView) -> str:
    values = player.values
    parts = [
        f"Level {values['level']} {RANKS[values['rank']]}",
        f"health {values['health']} of {values['vitality']}",
        *named({name: values[name] for name in ALWAYS_SHOWN} | tallies(values)),
    ]
    return ", ".join(parts + ["knocked out"] * values["knocked_out"])
