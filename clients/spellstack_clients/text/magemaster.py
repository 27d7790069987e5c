"""What Mage Master's values and cards mean to a person."""

from spellstack_clients.sdk import CardInfo, CardView, GameInfo

RANKS = ("Wizard", "Sorcerer", "Mage")


def wares(location: CardView, game: GameInfo) -> list[CardInfo]:
    return [info for info in game.cards.values() if f"sold_at.{location.card}" in info.values]
