"""The rules text for the keys of a card that are no abilities."""

from __future__ import annotations

from typing import Final

from spellstack.effects.syntax.parser import Node
from spellstack.games.magemaster.definitions import (
    CREATURE,
    OASIS_ROLE,
    ORB,
    SCHOOL,
    SPELLS,
    STONE,
    TOMB,
    MageCard,
)
from spellstack.kernel.observer import listed

CAPTIONED: Final = {
    *["slot", "uses", "casts", "role", "reward", "ingredient"],
    *["defence", "movement", "pack", "pouch"],
}

_ROLES: Final = {
    OASIS_ROLE: "Ending a move here heals you fully. Resting here cures an affliction.",
    SCHOOL: "A Sorcerer trains to the next level here, for {price} gold times that level.",
    STONE: "A Wizard who gives up the three Magic Tools here becomes a Sorcerer.",
    ORB: "A Sorcerer who gives up the Magic Tools and a full shard belt here becomes a Mage.",
    TOMB: "A Mage who ends a move here wins the game.",
}


def captions(node: Node, card: MageCard) -> list[str]:
    names = node.symbols.card_names
    lines: list[str] = []
    if card.role:
        lines.append(_ROLES[card.role].format(price=card.price))
    if card.slot:
        lines.append(f"Slot: {card.slot}.")
    if card.uses:
        lines.append("One use." if card.uses == 1 else f"{card.uses} uses.")
    if card.casts:
        level = f" at level {card.level}" if node.has("level") else ""
        lines.append(f"Discard it to cast {names[card.casts]}{level}, anywhere on the map.")
    if card.type_bit == CREATURE:
        spoils = [f"{card.reward} gold" if card.reward else "", "a carcass"]
        spoils.append(names.get(card.ingredient, ""))
        lines.append(f"Reward: {listed([each for each in spoils if each])}.")
    elif card.type_bit & SPELLS:
        if "x" in node.scope.names:
            power = ", and its power" if node.get("power", 0).value == "x" else ""
            lines.append(f"X is the level that you cast it at{power}.")
        if card.ingredient:
            lines.append(f"Ingredient: {names[card.ingredient]}.")
    return lines
