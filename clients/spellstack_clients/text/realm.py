"""What the Realm's values, cards and paths mean to a person."""

from collections.abc import Mapping

from spellstack_clients.sdk import Board, CardView, GameInfo, Spot, View

ALIGNMENTS = {1: "good", 0: "neutral", -1: "evil"}
PATHS = {
    "bridge": " by a bridge",
    "hidden": " by a hidden path",
    "secret": " by a secret passage",
    "one_way": " (one way)",
}
CONDITIONS = {
    "attuned": "attuned",
    "enslaved": "enslaved until a {}",
    "cursed": "in a cursed hex",
    "extra_turn": "in an extra turn",
}


def character(view: View, game: GameInfo, seat: int) -> CardView | None:
    return next((c for c in view.in_play(seat) if game.cards[c.card].type == "character"), None)


def conditions(values: Mapping[str, int]) -> list[str]:
    held = [text.format(values[name]) for name, text in CONDITIONS.items() if values[name]]
    return [ALIGNMENTS[values["alignment"]], *held]


def ways_from(spot: Spot, board: Board) -> str:
    """Such as "Ledges 2, Crag 3 by a bridge"."""
    names = {each.place: each.name for each in board.spots}
    return ", ".join(names[path.to] + PATHS.get(path.kind, "") for path in spot.paths) or "nowhere"
