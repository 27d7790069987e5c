"""The schema of a card file's outline, and of its cards, keywords and decks."""

from spellstack.cardfile import compiler, decks, files, templates
from spellstack.effects.abilities import assembly
from spellstack.effects.syntax.parser import VERB, Vocabulary
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.templates import EFFECTS, KEYWORDS, SORTS
from spellstack.effects.syntax.words import CardType
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.writer import (
    TEXT,
    Schema,
    Writer,
    by_type,
    described,
    has,
    list_of,
    map_of,
    one_of,
    ref,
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
        printed_keyword=by_type(
            string=writer.define("keyword_word", suggesting(printed)),
            object={
                **has("keyword"),
                "properties": {
                    "keyword": described(
                        ref("keyword_word"), "The keyword. The other keys are its parameters."
                    )
                },
            },
        ),
        parameters=map_of(
            by_type(
                string=one_of(unexplained(SORTS)), object=writer.object(templates.PARAMETER.fields)
            )
        ),
        own_keyword=_template(writer, KEYWORDS),
        own_effect=_template(writer, EFFECTS),
        card=_card(writer, definition.vocabulary),
        deck=_deck(writer, definition),
        components=writer.object({n: each.field for n, each in definition.components.items()}),
    )
    known = _only_known_verbs(writer, definition.vocabulary)
    strict = {"properties": {"cards": known, KEYWORDS: known}}
    return {**writer.object(files.SHAPE.fields), "if": has(EFFECTS), "else": strict}


def _only_known_verbs(writer: Writer, vocabulary: Vocabulary) -> Schema:
    """For a file with no verbs of its own: every "do", at any depth, is one of the game's."""
    inside, verb = ref("known_verbs"), one_of(unexplained(vocabulary.forms[VERB]))
    keys = {"do": described(verb, "The verb."), "meta": True}
    writer.parts["known_verbs"] = {
        "properties": keys,
        "additionalProperties": inside,
        "items": inside,
    }
    return inside


def _template(writer: Writer, section: str) -> Schema:
    """A parameter can stand anywhere in a body, so only the engine can check one that has some."""
    schema, body = writer.object(templates.SHAPES[section].fields), templates.BODY[section]
    strict = schema["properties"][body]
    schema["properties"][body] = described({"type": "array"}, strict["description"])
    return {**schema, "if": has("parameters"), "else": {"properties": {body: strict}}}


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
