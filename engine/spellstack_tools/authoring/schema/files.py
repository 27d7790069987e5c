"""The schema of a card file's outline, and of its cards, keywords and decks."""

from spellstack.cardfile import compiler, decks, files
from spellstack.effects.abilities import assembly
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import CardType
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.writer import (
    TEXT,
    Schema,
    Writer,
    annotated,
    by_type,
    described,
    list_of,
    map_of,
    one_of,
    says,
    suggesting,
    unexplained,
)

# For each key, the part that it holds and its description.
_FILE = {
    "format": ("format", "The version of the file's format."),
    "game": ("game", "The game. Without it, the one that the command is for."),
    "about": ("", "A note for people."),
    "copies": ("", "Its cards are copies, which give way to those of other files."),
    "$schema": ("", "This schema, for editors. The engine ignores it."),
    "cards": ("card", "Cards. One with the id of a built-in card replaces it."),
    "keywords": ("own_keyword", "Your own keywords, each a name for some abilities."),
    "decks": ("deck", "Decks, of these cards and the built-in ones."),
    "components": ("components", "What the game has besides cards, such as a map."),
    "scenarios": ("scenario", "Tests, which `spellstack cards test` runs."),
}
_ID = (
    "",
    "What other entries call it: letters, digits and underscores, not starting with a digit.",
)
_CARD = {
    "id": _ID,
    "name": ("", "The name that players see."),
    "type": ("card_type", "The card's type. It decides which other keys there are."),
    "subtypes": ("", "Words of your choice, for filters to find."),
    "keywords": ("printed_keyword", 'The game\'s or your own, some with a number: "name 3".'),
    "abilities": ("ability", "What it does while in play."),
    "flavor": ("", "Text with no effect."),
    "token": ("", "Only effects bring it in, and no deck may hold it."),
}
_KEYWORD = {
    "id": _ID,
    "reminder": ("", "The text that follows it on a card, in which {n} is its number."),
    "abilities": ("ability", 'What a card with it can do. The amount "n" is its number.'),
    "numbered": ("", 'Whether a card gives it a number, as in "name 2".'),
}
_DECK = {
    "id": shapes.ID.needed("What `--deck` calls it: letters, digits and underscores."),
    "name": shapes.TEXT.optional("The name that players see."),
    "about": shapes.TEXT.optional("How it plays."),
}


def file_schema(writer: Writer, definition: Definition) -> Schema:
    keywords = definition.catalogue.keywords.items()
    printed = {f"{name} 1" if each.numbered else name: each.about for name, each in keywords}
    writer.parts.update(
        format={"const": files.FORMAT},
        game=one_of(unexplained([definition.name])),
        printed_keyword=suggesting(printed),
        own_keyword=writer.object(annotated(compiler.KEYWORD, _KEYWORD)),
        card=_card(writer, definition.vocabulary),
        deck=_deck(writer, definition),
        components=writer.object({n: each.field for n, each in definition.components.items()}),
    )
    return writer.object(annotated(files.SHAPE, _FILE))


def _card(writer: Writer, vocabulary: Vocabulary) -> Schema:
    common = annotated(compiler.CARD, _CARD)
    cases = [
        {"if": says("type", name), "then": writer.object(_fields_of(card_type), common)}
        for name, card_type in vocabulary.types.items()
    ]
    return {
        "type": "object",
        "required": [key for key, field in common.items() if field.required],
        "properties": writer.properties(common),
        "allOf": cases,
    }


def _fields_of(card_type: CardType) -> dict[str, Field]:
    fields = {**card_type.fields, **(assembly.FIELDS if card_type.playable else {})}
    if "cost" in fields and not fields["cost"].part:
        fields["cost"] = fields["cost"].of("cost")
    return fields


def _deck(writer: Writer, definition: Definition) -> Schema:
    count = {"type": "integer", "minimum": 0, "maximum": decks.MAX_COUNT}
    section = writer.define(
        "deck_section", by_type(string=TEXT, array=list_of(TEXT), object=map_of(count))
    )
    deck = writer.object(_DECK)
    for name, required in definition.deck_sections.items():
        about = f"The deck's {name}: a card, a list of cards, or a count for each, by id or name."
        deck["properties"][name] = described(section, about)
        deck["required"] += [name] * required
    return deck
