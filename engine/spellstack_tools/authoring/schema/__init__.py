"""A JSON Schema of a game's card files, made from the definitions that the engine reads them by.

It checks what can be told from one place in a file. Names, and which parts go together, are left
to `cards check`.
"""

from typing import Any

from spellstack.cardfile.jsontext.pretty import pretty
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.files import file_schema
from spellstack_tools.authoring.schema.language import define_language
from spellstack_tools.authoring.schema.scenarios import define_scenario
from spellstack_tools.authoring.schema.writer import Writer

DIALECT = "http://json-schema.org/draft-07/schema#"  # The newest that editors support in full.
SIGNATURE = "Written by: spellstack cards schema"


def schema_for(definition: Definition) -> dict[str, Any]:
    writer = Writer()
    define_language(writer, definition)
    define_scenario(writer, definition)
    return {
        "$schema": DIALECT,
        "title": f"A Spellstack card file for {definition.name}",
        "$comment": f"{SIGNATURE} --game {definition.name}",
        **file_schema(writer, definition),
        "$defs": dict(sorted(writer.parts.items())),
    }


def schema_text(definition: Definition) -> str:
    return pretty(schema_for(definition))
