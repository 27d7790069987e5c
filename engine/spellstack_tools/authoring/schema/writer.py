"""Turns words, fields and shapes into JSON Schema."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args, get_origin

import msgspec

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.text import MAX_TEXT

Schema = dict[str, Any]

TEXT: Schema = {"type": "string", "minLength": 1, "maxLength": MAX_TEXT}
# A pattern cannot fold wide letters and accents as the engine does, so it lets them by.
NOT_ASCII = r"[^\x00-\x7f]"
# In the patterns of editors, \w knows only ASCII.
_ID = {**TEXT, "maxLength": shapes.MAX_ID, "pattern": rf"^(?![0-9])(\w|{NOT_ASCII})+$"}
_COMMON = {shapes.COUNT.type: "count", shapes.TEXT.type: "text", shapes.WORDS.type: "words"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def list_of(entry: Schema) -> Schema:
    return {"type": "array", "items": entry}


def map_of(entry: Schema) -> Schema:
    return {"type": "object", "additionalProperties": entry}


def by_type(**cases: Schema) -> Schema:
    """Unlike `anyOf`, this reports a fault as the one case that applies sees it."""
    tests = [{"if": {"type": name}, "then": case} for name, case in cases.items()]
    schema = {"type": list(cases), "allOf": tests}
    if "$ref" in cases.get("string", {}):
        # It allows anything. Editors look for words to offer here, and not behind an `if`.
        schema["anyOf"] = [cases["string"], {}]
    return schema


def has(*keys: str) -> Schema:
    """Any of these keys is there."""
    return {"required": list(keys)} if len(keys) == 1 else {"anyOf": [has(key) for key in keys]}


def says(key: str, word: str) -> Schema:
    return {"required": [key], "properties": {key: spelling(word)}}


def spelling(*words: str) -> Schema:
    return {"type": "string", "pattern": rf"^\s*({'|'.join(map(any_case, words))})\s*$"}


def any_case(word: str) -> str:
    """A pattern for all that `normal` turns into this word."""
    letters = (f"[{c}{c.upper()}]" if c.isalpha() else re.escape(c) for c in word)
    return "".join(letters).replace("_", r"[\s_-]+")


def one_of(words: Mapping[str, str]) -> Schema:
    """Only these words, which come with their descriptions, but in any spelling."""
    if not words:
        return {"not": {}, "errorMessage": "This game has no such words."}
    spelt = {
        "pattern": f"{spelling(*words)['pattern']}|{NOT_ASCII}",
        "patternErrorMessage": f"Expected one of: {', '.join(words)}.",
    }
    return {"type": "string", "anyOf": [_offer(words), spelt]}


def suggesting(words: Mapping[str, str]) -> Schema:
    """Any word, since authors make up their own, with these as completions."""
    return {**TEXT, "anyOf": [_offer(words), {}]} if words else TEXT


def _offer(words: Mapping[str, str]) -> Schema:
    notes = {"enumDescriptions": list(words.values())} if any(words.values()) else {}
    return {"enum": list(words), **notes}


def unexplained(words: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(words, "")


def described(schema: Schema, about: str) -> Schema:
    return {"description": about, **schema}


def closed(properties: Mapping[str, Any], required: Iterable[str] = ()) -> Schema:
    schema = {"type": "object", "properties": dict(properties), "additionalProperties": False}
    return {**schema, "required": needed} if (needed := list(required)) else schema


class Writer:
    """Collects the `$defs` of a schema."""

    def __init__(self) -> None:
        self.parts: dict[str, Schema] = {}

    def define(self, name: str, schema: Schema) -> Schema:
        """A reference to the schema, under this name unless another has it."""
        while self.parts.setdefault(name, schema) != schema:
            name += "_"
        return ref(name)

    def object(self, fields: Mapping[str, Field], elsewhere: Iterable[str] = ()) -> Schema:
        """The keys in `elsewhere` are allowed here, and described by an enclosing schema."""
        known = dict.fromkeys(elsewhere, True)
        own = self.properties({key: field for key, field in fields.items() if key not in known})
        schema = closed({**known, **own}, [key for key, field in fields.items() if field.required])
        for group, keyword in ((shapes.EXACTLY_ONE, "oneOf"), (shapes.AT_LEAST_ONE, "anyOf")):
            if keys := [key for key, field in fields.items() if field.group == group]:
                schema[keyword] = [has(key) for key in keys]
        return schema

    def properties(self, fields: Mapping[str, Field]) -> dict[str, Schema]:
        return {
            key: described(self.value(key, field), field.about or sentence(field.expected))
            for key, field in fields.items()
        }

    def value(self, key: str, field: Field) -> Schema:
        part = field.part
        if isinstance(part, Shape):
            entry = self.define(key, self.object(part.fields))
        elif isinstance(part, tuple):
            entry = self.define(key, one_of(unexplained(part)))
        elif part:
            entry = ref(part)
        else:
            return self._plain(field)
        if get_origin(field.type) is dict and get_origin(get_args(field.type)[1]) is list:
            return map_of(entry)
        if field.type == shapes.WORDS.type:
            name = entry["$ref"].rpartition("/")[2]
            return self.define(f"{name}_or_list", by_type(string=entry, array=list_of(entry)))
        if field.type == shapes.WORDS_OR_OBJECTS.type:
            return by_type(string=entry, array=list_of(entry))
        if isinstance(msgspec.inspect.type_info(field.type), msgspec.inspect.ListType):
            return {**msgspec.json.schema(field.type), "items": entry}
        return entry

    def _plain(self, field: Field) -> Schema:
        if field.type == shapes.ID.type:
            return self.define("id", _ID)
        schema = msgspec.json.schema(field.type)
        return self.define(_COMMON[field.type], schema) if field.type in _COMMON else schema
