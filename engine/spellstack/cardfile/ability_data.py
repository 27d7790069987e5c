"""Writes `CardInfo.abilities_json`: what a card does, for bots."""

import json
from typing import Any

from spellstack.effects.abilities import assembly
from spellstack.effects.syntax.parsed import Parsed
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.words import CardType

# Its output is ASCII with no control character, so that nothing needs escaping on its way.
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def abilities_json(
    node: Node, card_type: CardType, values: dict[str, int], abilities: list[Parsed]
) -> str:
    """The card's own keys come first, as one entry. `values` has told some of them already."""
    own: dict[str, Any] = {}
    groups = {name.partition(".")[0] for name in values if "." in name} - {"cost"}
    for key in {**card_type.fields, **(assembly.FIELDS if card_type.playable else {})}:
        is_implied = key == "targets" and node.vocabulary.implied_targets(node)
        if (node.has(key) or is_implied) and key not in groups:
            part = node.get(key, {}).parsed
            if not part.is_omitted and (data := part.data()) != values.get(key, 0):
                own[key] = data
    entries = [{"type": "play" if card_type.playable else "card", **own}] if own else []
    entries += [each.data() for each in abilities]
    return _encode(entries) if entries else ""
