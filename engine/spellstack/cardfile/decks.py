"""Deck lists. Which sections a deck has, and what makes it legal, is up to each game."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from spellstack.cardfile.card_names import CardNames, ambiguous
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.shapes import CardError, Path, Shape, card_error
from spellstack.text import normal, quoted
from spellstack_wire.views import Deck

SECTION = shapes.Field(str | list[str] | dict[str, Any], 'a card, or counts: {"slag_bolt": 4}')
HEAD = Shape(
    {
        "id": shapes.ID.needed("What `--deck` calls it: letters, digits and underscores."),
        "name": shapes.TEXT.optional("The name that players see."),
        "about": shapes.TEXT.optional("How it plays."),
    }
)
MAX_COUNT = 1_000
MAX_CARDS = 10_000


def read_deck(
    raw: Any, sections: Mapping[str, bool], names: CardNames, diagnostics: Diagnostics
) -> Deck:
    """As much of a deck as can be read. `sections` says which are required."""
    fields = {name: SECTION._replace(required=required) for name, required in sections.items()}
    raw = diagnostics.check(HEAD.plus(fields), raw, ())
    counts: dict[str, dict[str, int]] = {}
    for section in [name for name in sections if name in raw]:
        held: Counter[str] = Counter()
        for place, word, count in lines_of(raw[section], (section,)):
            if not is_count(count):
                expected = f"expected a count from 0 to {MAX_COUNT}"
                diagnostics.add(CardError(place, f"{expected}, got {quoted(count)}"))
            ids = names.matches(word)
            if not ids and (meant := diagnostics.unknown(place, "card", word, names.words)):
                ids = names.matches(meant)
            if len(ids) > 1:
                diagnostics.add(CardError(place, ambiguous(word, ids)))
            elif ids and is_count(count) and count:
                held[ids[0]] += count
        counts[section] = dict(sorted(held.items()))
    if why := too_large(sum(sum(cards.values()) for cards in counts.values())):
        raise card_error((), why, shapes.ILLEGAL_DECK)
    return Deck(normal(raw["id"]), raw.get("name", raw["id"]), counts, raw.get("about", ""))


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value <= MAX_COUNT


def too_large(size: int) -> str:
    """Empty if a deck may have so many cards, in all its sections."""
    return f"this deck has {size} cards, past the limit of {MAX_CARDS}" if size > MAX_CARDS else ""


def lines_of(section: Any, path: Path) -> list[tuple[Path, str, Any]]:
    """The place, card and count of each entry."""
    if isinstance(section, str):
        return [(path, section, 1)]
    if isinstance(section, list):
        return [((*path, index), word, 1) for index, word in enumerate(section)]
    return [((*path, word), word, count) for word, count in section.items()]
