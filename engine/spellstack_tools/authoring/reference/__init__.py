"""The reference of the card language, made from the descriptions and examples of its words."""

from spellstack.cardfile.textfile import read_text
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.reference.markdown import markdown
from spellstack_tools.authoring.reference.tables import TABLES
from spellstack_tools.files.file_kinds import Kind

TITLE = "# The card language of"
REFERENCE_FILE = Kind("a reference by cards schema", lambda path: read_text(path).startswith(TITLE))

_OPENING = """\
Keys in **bold** are required. In the examples, `victim` is a target in play and `it` is a target
on the stack. A word with no example may be of no use in this game.
"""
# Each section's title, its first sentence, and its tables.
_SECTIONS = {
    "Card types": (
        "A card has an `id`, a `name`, a `type` and that type's keys.",
        ["types", "card_keys"],
    ),
    "Targets": ("A target has a name and a filter, which may have these keys.", ["targets"]),
    "Verbs": ("Unless you give them, `who` is you and `amount` is 1.", ["verbs", "verb_keys"]),
    "Selectors": ("Keys such as `on` and `who` take a selector.", ["selectors"]),
    "Filters": (
        "A filter is a kind, a list of kinds, or an object with `is`.",
        ["filters", "kinds", "words"],
    ),
    "Amounts": ("An amount is a number, which may be worked out.", ["amounts"]),
    "Attributes": ("`modify` changes a stat. `gain` and `lose` change a resource.", ["attributes"]),
    "Conditions": ("The key `if` takes a condition.", ["conditions"]),
    "Abilities": (
        "An ability works in play, unless it has `while_in` or `global`.",
        ["abilities", "ability_keys"],
    ),
    "Events": (
        "† cannot wait (K29), and ‡ has an `event.amount`. Add `effects` to an example to use it.",
        ["events"],
    ),
    "What has happened": ("`happened` takes an event's keys, and these.", ["history"]),
    "Costs": ("A card, an activated ability and `may` take a `cost`.", ["costs"]),
    "Paying with cards": ("A cost's filter may also have these keys.", ["cost_cards"]),
    "Alternatives": ("Each of a card's `alternatives` may have these keys.", ["alternatives"]),
    "Keywords": ("A card lists its keywords in `keywords`.", ["keywords"]),
}


def reference_for(definition: Definition) -> str:
    """A Markdown page for one game."""
    parts = [f"{TITLE} {definition.name}\n", _OPENING]
    for title, (opening, names) in _SECTIONS.items():
        if tables := [text for name in names if (text := markdown(TABLES[name], [definition]))]:
            parts += [f"## {title}\n", f"{opening}\n", *tables]
    return "\n".join(parts)
