"""A JSON Schema of a game's card files, made from the definitions that the engine reads them by.

It checks what can be told from one place in a file. Names, and which parts go together, are left
to `cards check`.
"""

from pathlib import Path
from typing import Any

from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.textfile import read_text
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.files import file_schema
from spellstack_tools.authoring.schema.language import define_language
from spellstack_tools.authoring.schema.scenarios import define_scenario
from spellstack_tools.authoring.schema.writer import Writer
from spellstack_tools.files import file_kinds
from spellstack_tools.output.json_writer import pretty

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


def _is_schema(path: Path) -> bool:
    value = JsonFile("", read_text(path)).value
    return isinstance(value, dict) and str(value.get("$comment")).startswith(SIGNATURE)


SCHEMA_FILE = file_kinds.Kind("a schema by cards schema", _is_schema)
