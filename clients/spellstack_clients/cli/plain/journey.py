"""A position in words, for a game that is played on a map."""

from collections.abc import Iterator

from msgspec.structs import replace

from spellstack_clients.cli.plain import describe
from spellstack_clients.sdk import Board, CardView, PlayerView, Question, Spot

RANKS = ("Wizard", "Sorcerer", "Mage")
ALWAYS_TOLD = ("attack", "defence", "movement", "gold")
TOLD_IF_ANY = ("shards", "carcasses", "missed_turns")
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
        held = [c for c in question.view.zone("play").cards if c.controller == player.seat]
        name = describe.seat_name(player.seat, question.view)
        if player.out:
            yield f"{name}: out of the game."
            continue
        groups: dict[str, list[CardView]] = {}
        for card in held:
            kind = question.cards[card.card].type
            if kind == "adventurer" and card.place is not None:
                yield f"{name}: on {_spot(spots[card.place], question)}. {_sheet(player)}."
            else:
                how = HOLDINGS.get(kind, "wears" if "equipped" in card.tags else "carries")
                groups.setdefault(how, []).append(replace(card, tags=(), place=None))
        for how, cards in groups.items():
            yield f"p{player.seat + 1} {how} {describe.listed(cards, '; ')}."


def landmarks(question: Question, board: Board) -> Iterator[str]:
    yield f"{board.name}: {board.columns} columns, by letter, and {board.rows} rows."
    for feature in ("town", "volcano", "oasis", "bridge"):
        if names := [spot.name for spot in board.spots if spot.feature == feature]:
            yield f"{feature.capitalize()}: {', '.join(names)}."
    places = {spot.place: spot.name for spot in board.spots}
    for location in question.view.zone("locations").cards:
        wares = [c.name for c in question.cards.values() if f"sold_at.{location.card}" in c.values]
        sells = f" It sells {', '.join(wares)}." if wares else ""
        yield f"{location.name}: {places[location.place or 0]}.{sells}"


def surroundings(question: Question, board: Board, name: str) -> str:
    spots = {spot.place: spot for spot in board.spots}
    for spot in board.spots:
        if spot.name.lower() == name:
            around = "; ".join(_spot(spots[place], question) for place in spot.neighbours)
            return f"{_spot(spot, question)}. Next to it: {around}."
    return f"The map has no {name.upper()}: it goes from A1 to {board.spots[-1].name}."


def _spot(spot: Spot, question: Question) -> str:
    here = [c.name for c in question.view.zone("locations").cards if c.place == spot.place]
    return f"{spot.name}, {here[0] if here else spot.terrain}"


def _sheet(player: PlayerView) -> str:
    values = player.values
    told = [*ALWAYS_TOLD, *(name for name in TOLD_IF_ANY if values[name])]
    parts = [
        f"Level {values['level']} {RANKS[values['rank']]}",
        f"health {values['health']} of {values['vitality']}",
        *(f"{name.replace('_', ' ')} {values[name]}" for name in told),
    ]
    return ", ".join(parts + ["knocked out"] * values["knocked_out"])
