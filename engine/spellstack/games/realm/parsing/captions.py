"""The rules text for the keys of a card that are no abilities."""

from __future__ import annotations

from typing import Final

from spellstack.effects.syntax.english import spoken, with_article
from spellstack.effects.syntax.parser import Node
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import RealmCard
from spellstack.kernel.observer import listed

CAPTIONED: Final[list[str]] = [
    *["alignment", "start", "gear", "spells", "always_spells", "copies.wimps"],
    *["copies.tough_characters", "hex", "clearing", "dwelling", "draws", "gate", "can", "if"],
    *["fight_strength", "fight_craft", "movement", "pack", "weapon", "armour"],
]


def _counted(count: int, noun: str) -> str:
    return with_article(noun) if count == 1 else f"{count} {noun}s"


def opening_lines(node: Node, card: RealmCard) -> list[str]:
    lines: list[str] = []
    if card.type_bit == definitions.CHARACTER:
        lines += _about_character(node, card)
    elif card.hex:
        where = f"clearing {card.clearing}" if card.clearing else "every clearing"
        dwelling = " It is a dwelling." if card.is_dwelling else ""
        lines.append(f"In {where} of {with_article(card.hex)} hex.{dwelling}")
    elif card.is_dwelling:
        lines.append("It is a dwelling.")
    if card.is_weapon:
        lines.append("Only your best weapon counts.")
    if card.armour:
        lines.append("Only your best armour counts.")
    if card.counters and card.type_bit != definitions.CHARACTER:
        lines.append(f"It comes with {listed(_counters(card))}.")
    return lines


def _counters(card: RealmCard) -> list[str]:
    return [_counted(count, f"{spoken(name)} counter") for name, count in card.counters.items()]


def _about_character(node: Node, card: RealmCard) -> list[str]:
    names = node.symbols.card_names
    kind = "tough" if node.flag("tough") else "a wimp"
    lines = [f"{node['alignment'].word().capitalize()}, and {kind}."]
    outfit = [with_article(names[card_id]) for card_id in card.gear]
    if card.spells:
        outfit.append(_counted(card.spells, "spell"))
    outfit += _counters(card)
    start = [f"at the {names[card.start]}"] if card.start else []
    if outfit:
        start.append(f"with {listed(outfit)}")
    if start:
        lines.append(f"You start {', '.join(start)}.")
    if card.always_spells:
        refill = card.always_spells
        lines.append(
            f"At the start and end of your turn, you may discard spells, then refill to {refill}."
        )
    return lines
