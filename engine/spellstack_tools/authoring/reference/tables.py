"""The rows of the reference for one game, read off its definitions."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from spellstack.effects.abilities import card_costs, card_keys, permissions
from spellstack.effects.queries import amounts, filters, history, selectors, targets
from spellstack.effects.queries.attributes import StatAttribute
from spellstack.effects.queries.event_patterns import event_fields
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import (
    ABILITY,
    AMOUNT,
    CONDITION,
    PLAIN,
    SELECTOR,
    VERB,
    Vocabulary,
)
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS
from spellstack.effects.syntax.shapes import Field
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.glossary import condition_words, selector_words, word_lists

_SHARED_CARD_KEYS = {**card_keys.WAYS, **card_keys.COUNTERS, **card_keys.KEEPS}


class Row(NamedTuple):
    label: str
    about: str
    lists: tuple[tuple[str, ...], ...] = ()  # The cells between the label and the description.
    examples: tuple[str, ...] = ()


class Table(NamedTuple):
    headings: tuple[str, ...]
    rows: Callable[[Definition], Iterable[Row]]
    place: str = ""  # Where its examples go on a card: see `examples.py`.


def _code(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"`{word}`" for word in words)


@cache
def _empty_lists(vocabulary: Vocabulary) -> list[str]:
    lists = word_lists(vocabulary)
    del lists["grantable_keyword"]  # Authors can add to it.
    return [name for name, words in lists.items() if not words]


def _usable(definition: Definition, fields: Mapping[str, Field]) -> dict[str, Field]:
    """It leaves out a key that takes a kind of word of which this game has none."""
    empty = _empty_lists(definition.vocabulary)
    return {key: field for key, field in fields.items() if field.part not in empty}


def _keys(definition: Definition, fields: Mapping[str, Field], *but: str) -> tuple[str, ...]:
    shown = _usable(definition, fields)
    usable = {key: f for key, f in fields.items() if key not in but and (f.group or key in shown)}
    cells = {}
    for key, field in usable.items():
        if field.group:
            together = _code(other for other in usable if usable[other].group == field.group)
            joiner = " or " if field.group == shapes.EXACTLY_ONE else " and/or "
            cells[field.group] = joiner.join(f"**{each}**" for each in together)
        else:
            cells[key] = f"**`{key}`**" if field.required else f"`{key}`"
    return tuple(cells.values())


def _field_rows(fields: Mapping[str, Field]) -> Iterator[Row]:
    return (Row(f"`{key}`", field.about, (), field.examples) for key, field in fields.items())


def _form_rows(definition: Definition, category: str) -> Iterator[Row]:
    forms = definition.vocabulary.forms[category].items()
    return (Row(f"`{key}`", form.about, (), form.examples) for key, form in forms if key != PLAIN)


def _targets(definition: Definition) -> Iterator[Row]:
    fields = targets.SHAPE.fields
    return _field_rows({key: fields[key] for key in fields if key not in filters.SHAPE.fields})


def _verbs(definition: Definition) -> Iterator[Row]:
    for key, form in definition.vocabulary.forms[VERB].items():
        keys = _keys(definition, form.fields(), "do")
        yield Row(f"`{key}`", form.about, (keys,), form.examples)


def _key_rows(definition: Definition, category: str, *but: str) -> Iterator[Row]:
    """One for each meaning of each key of some forms."""
    owners: dict[tuple[str, str], list[str]] = {}
    for name, form in definition.vocabulary.forms[category].items():
        for key, field in _usable(definition, form.fields()).items():
            if key not in (name, *but) and field.about:
                owners.setdefault((key, field.about), []).append(_label(name))
    for (key, about), names in sorted(owners.items()):
        yield Row(f"`{key}`", about, (tuple(names),))


def _label(key: str) -> str:
    return f"`{key}`" if key else "activated"


def _verb_keys(definition: Definition) -> Iterator[Row]:
    return _key_rows(definition, VERB, "do", "on", "who", "amount", "effects", "until", "even")


def _history_keys(definition: Definition) -> Iterator[Row]:
    form = definition.vocabulary.forms[AMOUNT].get(history.KEY)
    return _field_rows(form.fields() if form else {})


def _selectors(definition: Definition) -> Iterator[Row]:
    yield from (Row(label, about, (), (text,)) for label, about, text in selectors.SPELLINGS)
    for word, about in selector_words(definition.vocabulary).items():
        yield Row(f"`{word}`", about, (), (json.dumps(word),))
    yield from _form_rows(definition, SELECTOR)


def _kinds(definition: Definition) -> Iterator[Row]:
    vocabulary = definition.vocabulary
    for name, about in word_lists(vocabulary)["kind"].items():
        zone = vocabulary.kinds[name].zone
        yield Row(f"`{name}`", about, (() if zone is None else _code([zone.name]),))


def _words(definition: Definition) -> Iterator[Row]:
    lists = word_lists(definition.vocabulary)
    named: dict[str, Collection[str]] = {
        "zones, for `in` and `to`": lists["zone"],
        "flags, for `flags`": definition.rules.flags,
        "kinds of damage, for `kind`": lists["damage_kind"],
        "durations, for `until`": lists["duration"],
        "what resists, for `even`": lists["resister"],
        "places, for `while_in`": lists["ability_zone"],
        "types, for `grant` and `deny`": lists["changeable_type"],
    }
    return (Row(label, "", (_code(words),)) for label, words in named.items() if words)


def _amounts(definition: Definition) -> Iterator[Row]:
    yield from (Row(label, about, (), (text,)) for label, about, text in amounts.SPELLINGS)
    yield from _form_rows(definition, AMOUNT)


def _attributes(definition: Definition) -> Iterator[Row]:
    vocabulary = definition.vocabulary
    sorts: dict[str, Collection[str]] = {"stat": vocabulary.stats, "resource": vocabulary.resources}
    for name, attribute in vocabulary.attributes.items():
        holds = attribute.holds
        if isinstance(attribute, StatAttribute):
            holds = PLAYERS if attribute.stat in vocabulary.player_stats else OBJECTS
        of = tuple(word for word, bit in (("cards", OBJECTS), ("players", PLAYERS)) if holds & bit)
        sort = tuple(word for word, names in sorts.items() if name in names)
        yield Row(f"`{name}`", attribute.about, (of, sort))
    yield Row("`counters.NAME`", "Its counters of that name.", (("cards",), ()))


def _conditions(definition: Definition) -> Iterator[Row]:
    for word, about in condition_words(definition.vocabulary).items():
        yield Row(f"`{word}`", about, (), (json.dumps(spoken(word)),))
    yield from _form_rows(definition, CONDITION)


def _abilities(definition: Definition) -> Iterator[Row]:
    for key, form in definition.vocabulary.forms[ABILITY].items():
        keys = _keys(definition, form.fields(), key)
        keys = ("the event's keys", *keys) if form.beside_event else keys
        yield Row(_label(key), form.about, (keys,), form.examples)


def _events(definition: Definition) -> Iterator[Row]:
    for word, event in definition.vocabulary.events.items():
        label = f"`{word}` {'†' * event.is_sudden}{'‡' * event.amount}".strip()
        uses = {"when": event.is_told, "before": event.proposed, "forbid": event.forbidden}
        lists = (_keys(definition, event_fields(event)), _code(key for key in uses if uses[key]))
        example = event.example or json.dumps({"when": spoken(word), "by": "you"})
        yield Row(label, event.about, lists, (example,))


def _costs(definition: Definition) -> Iterator[Row]:
    vocabulary = definition.vocabulary
    if vocabulary.bare_cost:
        yield Row("a number", f"That much {spoken(vocabulary.bare_cost)}.", (), ("2",))
    yield from _field_rows({**vocabulary.cost_shape.fields, **vocabulary.ability_cost_fields})


def _cost_cards(definition: Definition) -> Iterator[Row]:
    fields = card_costs.MOVE_SHAPE.fields
    return _field_rows({key: fields[key] for key in fields if key not in filters.SHAPE.fields})


def _types(definition: Definition) -> Iterator[Row]:
    for name, card_type in definition.vocabulary.types.items():
        keys = _keys(definition, card_type.fields, *_SHARED_CARD_KEYS)
        yield Row(f"`{name}`", card_type.about, (keys,))


def _card_keys(definition: Definition) -> Iterator[Row]:
    types = definition.vocabulary.types.values()
    for key, field in _SHARED_CARD_KEYS.items():
        if mask := sum(each.bit for each in types if each.fields.get(key) == field):
            yield Row(f"`{key}`", field.about, (_types_in(definition, mask),))


def _alternatives(definition: Definition) -> Iterator[Row]:
    has_them = any("alternatives" in each.fields for each in definition.vocabulary.types.values())
    return _field_rows(permissions.ALTERNATIVE.fields if has_them else {})


def _keywords(definition: Definition) -> Iterator[Row]:
    for name, keyword in definition.vocabulary.keywords.items():
        example = json.dumps(f"{spoken(name)} 3" if keyword.numbered else spoken(name))
        lists = (_types_in(definition, keyword.types), ("yes" if keyword.stat else "no",))
        yield Row(f"`{name}`", keyword.about, lists, (example,))


def _types_in(definition: Definition, mask: int) -> tuple[str, ...]:
    types = definition.vocabulary.types.values()
    names = [each.name for each in types if each.bit & mask]
    groups = {
        "cards that are played": [each.name for each in types if each.playable],
        "permanents": [each.name for each in types if each.playable and each.permanent],
        "any card in play": [each.name for each in types if each.permanent],
    }
    return next(((label,) for label, group in groups.items() if group == names), _code(names))


TABLES = {
    "targets": Table(("key", "means"), _targets, "target"),
    "verbs": Table(("verb", "keys", "does"), _verbs, "verb"),
    "verb_keys": Table(("key", "of", "means"), _verb_keys),
    "selectors": Table(("selector", "finds"), _selectors, "things"),
    "filters": Table(("key", "keeps"), lambda _: _field_rows(filters.SHAPE.fields), "things"),
    "kinds": Table(("kind", "usually in", "is"), _kinds),
    "words": Table(("words", "are"), _words),
    "amounts": Table(("amount", "is"), _amounts, "amount"),
    "attributes": Table(("attribute", "of", "also a", "is"), _attributes),
    "conditions": Table(("condition", "holds if"), _conditions, "condition"),
    "abilities": Table(("kind", "keys", "does"), _abilities, "ability"),
    "ability_keys": Table(("key", "of", "means"), lambda it: _key_rows(it, ABILITY, "effects")),
    "events": Table(("event", "keys", "for", "happens as"), _events, "event"),
    "history": Table(("key", "means"), _history_keys),
    "costs": Table(("key", "pays"), _costs, "cost"),
    "cost_cards": Table(("key", "means"), _cost_cards),
    "card_keys": Table(("key", "on", "means"), _card_keys),
    "alternatives": Table(("key", "means"), _alternatives),
    "types": Table(("type", "more keys", "notes"), _types),
    "keywords": Table(("keyword", "on", "can be granted", "means"), _keywords, "keyword"),
}
