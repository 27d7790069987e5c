"""What Mage Master's values and cards mean to a person."""

from collections.abc import Mapping

from spellstack_clients.sdk import CardInfo, CardView, GameInfo

RANKS = ("Wizard", "Sorcerer", "Mage")


def tallies(values: Mapping[str, int]) -> dict[str, int]:
    """A player's numbers that are shown only while they are above 0."""
    names = ("shards", "carcasses", "missed_turns", "saved_movement")
    return {name: values[name] for name in names if values.get(name)}


def wares(location: CardView, game: GameInfo) -> list[CardInfo]:
    return [info for info in game.cards.values() if f"sold_at.{location.card}" in info.values]
