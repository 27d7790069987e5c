"""Reads the definitions of authors' keywords and named effects, and checks them with no card."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from spellstack.cardfile.compiler import ID, card_diagnostics
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT, Diagnostics
from spellstack.effects.syntax.parser import Node, Symbols
from spellstack.effects.syntax.scope import CardContext, Scope
from spellstack.effects.syntax.shapes import Path, Shape, card_error
from spellstack.effects.syntax.templates import (
    BLANK,
    EFFECTS,
    KEYWORDS,
    MARK,
    MAX_PARAMETERS,
    PLURAL,
    SORTS,
    SPELT_OUT,
    Parameter,
    Template,
)
from spellstack.effects.syntax.words import EventWord
from spellstack.text import normal, quoted

_PARAMETERS = shapes.OBJECT.of("parameters").optional(
    'What each use may give it: a name and a sort for each. Its body says "$name".'
)
PARAMETER = Shape(
    {
        "sort": shapes.WORD.of(tuple(SORTS)).needed("What sort of value it takes."),
        "default": shapes.ANYTHING.optional("Its value where a use gives none."),
    }
)
SHAPES = {
    KEYWORDS: Shape(
        {
            "id": ID,
            "reminder": shapes.TEXT.needed(
                "The text that follows it on a card: {n} is its number, and {name} a parameter."
            ),
            "abilities": shapes.OBJECTS.of("ability").needed(
                'What a card with it can do. The amount "n" is its number.'
            ),
            "numbered": shapes.FLAG.optional('Whether a card gives it a number, as in "name 2".'),
            "parameters": _PARAMETERS,
        }
    ),
    EFFECTS: Shape(
        {
            "id": ID,
            "parameters": _PARAMETERS,
            "text": shapes.TEXT.optional(
                "What a card says for it: {name} is a parameter, and {...} the generated text."
            ),
            "effects": shapes.LIST.of("effect").needed("What it does, in order."),
        }
    ),
}
BODY = {KEYWORDS: "abilities", EFFECTS: "effects"}
_TEXT = {KEYWORDS: "reminder", EFFECTS: "text"}
_USED_BY = {KEYWORDS: "keyword", EFFECTS: "do"}

# What a parameter with no default stands for while its body is checked alone.
_PLACEHOLDERS: dict[str, Any] = {"amount": 1, "cost": {}, "effects": [{}]}


def read_template(section: str, raw: Any, diagnostics: Diagnostics = STRICT) -> Template:
    """Its body is compiled for each use."""
    raw = diagnostics.check(SHAPES[section], raw, ())
    template = Template(section, normal(raw["id"]), raw[BODY[section]])
    template.text = raw.get(_TEXT[section], "")
    for key, value in raw.get("parameters", {}).items():
        path = ("parameters", key)
        if len(template.parameters) == MAX_PARAMETERS:
            raise card_error(path, f"the limit is {MAX_PARAMETERS} parameters", shapes.MALFORMED)
        if not shapes.fits(ID, key) or key != normal(key):
            why = "a parameter's name is a key, so write it in lower case, with underscores"
            raise card_error(path, why, shapes.MALFORMED)
        if key in (_USED_BY[section], template.name) or (key == "n" and raw.get("numbered")):
            why = f"{quoted(key)} cannot be a parameter: it has a meaning already"
            raise card_error(path, why, shapes.MALFORMED)
        template.parameters[key] = _read_parameter(value, path, diagnostics)
    if template.is_closed() and not diagnostics.is_flawed(("parameters",)):
        others = [SPELT_OUT] if section == EFFECTS else ["n"] * raw.get("numbered", False)
        _check_mentions(template, others, diagnostics)
    return template


def _read_parameter(raw: Any, path: Path, diagnostics: Diagnostics) -> Parameter:
    if isinstance(raw, str):
        return Parameter(diagnostics.key_of(SORTS, "sort", raw, path) or "word")
    raw = diagnostics.check(PARAMETER, raw, path)
    sort = diagnostics.key_of(SORTS, "sort", raw["sort"], (*path, "sort"))
    if not sort or "default" not in raw:
        return Parameter(sort or "word")
    return Parameter(sort, diagnostics.expect(SORTS[sort], raw["default"], (*path, "default")))


def _check_mentions(template: Template, other_blanks: list[str], diagnostics: Diagnostics) -> None:
    parameters, used, is_sound = template.parameters, set[str](), True
    for path, word in _words(template.body, (BODY[template.section],)):
        for key in [part[1:] for part in word.split(".") if part.startswith(MARK)]:
            used.add(meant := diagnostics.key_of(parameters, "parameter", key, path))
            is_sound = is_sound and bool(meant)
    for key in BLANK.findall(template.text):
        if key not in parameters and key not in (*other_blanks, PLURAL):
            diagnostics.unknown((_TEXT[template.section],), "parameter", key, parameters)
    for key in [key for key in parameters if key not in used and is_sound]:
        why = f'nothing uses this parameter: write "{MARK}{key}" where its value belongs'
        diagnostics.add(card_error(("parameters", key), why, shapes.MALFORMED))


def _words(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _words(key, (*path, key))
            yield from _words(item, (*path, key))


def check_template(
    section: str,
    raw: Any,
    symbols: Symbols,
    unavailable: Container[str],
    may_retry: Callable[[], bool],
) -> Diagnostics:
    """Reads it with no card, for the type of card and the event that suit it best."""
    vocabulary = symbols.vocabulary
    types = sorted(vocabulary.types.values(), key=lambda each: not each.permanent)
    settings: list[tuple[str, EventWord | None]] = [(each.name, None) for each in types]
    if section == EFFECTS:
        settings += [(types[0].name, event) for event in vocabulary.events.values()]
    tries: list[Diagnostics] = []
    for card_type, event in settings:
        tries.append(diagnostics := card_diagnostics(unavailable))
        scope = Scope(CardContext("", "this card", card_type, diagnostics))
        scope.event, scope.replacing = event, event is not None and event.proposed
        with diagnostics:
            _read_alone(read_template(section, raw, diagnostics), raw, scope, symbols)
        # Only a rule can depend on the setting.
        if all(error.kind != shapes.RULE for error in diagnostics.errors) or not may_retry():
            break
    return min(tries, key=lambda each: len(each.errors))


def _read_alone(template: Template, raw: Any, scope: Scope, symbols: Symbols) -> None:
    diagnostics, expansions = scope.card.diagnostics, scope.card.expansions
    if diagnostics.is_flawed(("parameters",)):
        return
    is_numbered = diagnostics.is_flawed(()) or raw.get("numbered")
    scope.keyword_number = "1" if is_numbered else ""
    given = {
        key: _PLACEHOLDERS.get(each.sort, MARK + key)
        for key, each in template.parameters.items()
        if each.default is None
    }
    use, root = ("parameters",), (BODY[template.section],)
    body = Node(expansions.expand(template, use, root, given, symbols.quota), root, scope, symbols)
    unknown = [*expansions.copies, *expansions.copies.values()]
    unknown += [path for path, word in _words(body.value, root) if given and MARK in word]
    for path in unknown:
        diagnostics.invalidate(path, None)
    if template.section == EFFECTS:
        body.expect(shapes.EFFECTS).effects()
    else:
        for ability in body.items():
            ability.abilities()
    expansions.attribute(diagnostics)
