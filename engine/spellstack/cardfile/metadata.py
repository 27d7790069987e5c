"""The keys of a card that no rule reads: its credits, its picture, its author's text and data."""

from pathlib import PureWindowsPath
from typing import Any

from msgspec.structs import replace

from spellstack.cardfile.jsonfile import MAX_DIGITS
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.words import CardType
from spellstack.text import quoted
from spellstack_wire.views import CardInfo

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
MAX_META_DEPTH = 16  # So that a card still fits the limit on depth inside a replay.

_LABEL = shapes.Field(shapes.COUNT.type | shapes.TEXT.type, "a whole number, or text in quotes")
FIELDS = {
    "text": shapes.TEXT.optional("Your own wording, shown in place of the generated rules text."),
    "rarity": _LABEL.optional('A word or number of your choice, such as "rare".'),
    "number": _LABEL.optional('Its number in its set, such as 17, "017" or "17a".'),
    "artist": shapes.TEXT.optional("Who made its picture."),
    "art": shapes.TEXT.optional('Its picture, within the file\'s folder: "art/lance.png".'),
    "meta": shapes.OBJECT.optional("Any data of your own. No rule reads it."),
}


def metadata_of(raw: dict[str, Any], card_type: CardType) -> dict[str, Any]:
    """A key that a game has for itself, such as a stat called "number", is not among it."""
    return {key: raw[key] for key in FIELDS if key in raw and key not in card_type.fields}


def with_metadata(info: CardInfo, node: Node, card_type: CardType) -> CardInfo:
    """It opens no file, since the card may have come from a client or from a saved game."""
    if not (given := metadata_of(node.value, card_type)):
        return info
    if "art" in given and (why := _why_no_image_name(given["art"])):
        node["art"].report(why)
    if "meta" in given:
        _check_data(node["meta"], 1)
    return replace(
        info,
        text=given.get("text", info.text),
        generated_text=info.text if "text" in given else None,
        rarity=str(given.get("rarity", "")),
        number=str(given.get("number", "")),
        artist=given.get("artist", ""),
    )


def _check_data(node: Node, depth: int) -> None:
    value = node.value
    if isinstance(value, float) and not abs(value) < 10**MAX_DIGITS:  # Its digits were not kept.
        node.report("this number is too long to keep exactly: put it in quotes")
    elif isinstance(value, dict | list) and depth > MAX_META_DEPTH:
        node.report(f"this is nested deeper than the limit of {MAX_META_DEPTH} levels for meta")
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            _check_data(Node(inner, (*node.path, key), node.scope, node.symbols), depth + 1)


def _why_no_image_name(name: str) -> str:
    """Empty if it could be that of an image within a card file's folder."""
    path = PureWindowsPath(name)  # Either slash.
    if path.anchor or ".." in path.parts or ":" in name:
        return f"expected a path within the card file's folder, got {quoted(name)}"
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        return f"expected the name of a PNG, JPEG, GIF or WebP file, got {quoted(name)}"
    return ""
