"""The schema of a card file's outline, and of its cards, keywords and decks."""

from spellstack.cardfile import compiler, decks, files
from spellstack.effects.abilities import assembly
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import CardType
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.writer import (
    TEXT,
    Schema,
    Writer,
    by_type,
    described,
    list_of,
    map_of,
    one_of,
    says,
    suggesting,
    unexplained,
)


def file_schema(writer: Writer, definition: Definition) -> Schema:
    keywords = definition.catalogue.keywords.items()
    printed = {f"{name} 1" if each.numbered else name: each.about for name, each in keywords}
    writer.parts.update(
        format={"const": files.FORMAT},
        game=one_of(unexplained([definition.name])),
        printed_keyword=suggesting(printed),
        own_keyword=writer.object(compiler.KEYWORD.fields),
        card=_card(writer, definition.vocabulary),
        deck=_deck(writer, definition),
        components=writer.object({n: each.field for n, each in definition.components.items()}),
    )
    return writer.object(files.SHAPE.fields)


def _card(writer: Writer, vocabulary: Vocabulary) -> Schema:
    common = compiler.CARD.fields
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
    spellings = by_type(string=TEXT, array=list_of(TEXT), object=map_of(count))
    section = writer.define("deck_section", spellings)
    deck = writer.object(decks.HEAD.fields)
    for name, required in definition.deck_sections.items():
        about = f"The deck's {name}: a card, a list of cards, or a count for each, by id or name."
        deck["properties"][name] = described(section, about)
        deck["required"] += [name] * required
    return deck
