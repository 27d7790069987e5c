"""The schema of each part of the card language. A `Field` names these in its `part`."""

from spellstack.effects.abilities import assembly, card_costs, reactions, traits
from spellstack.effects.queries import criteria, filters, relations, targets
from spellstack.effects.queries.ability_sorts import ACTIVATED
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
    Form,
    Vocabulary,
)
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.verbs.durations import LATEST
from spellstack.loading.definition import Definition
from spellstack_tools.authoring.schema.glossary import condition_words, selector_words, word_lists
from spellstack_tools.authoring.schema.writer import (
    TEXT,
    Schema,
    Writer,
    any_case,
    by_type,
    closed,
    described,
    has,
    list_of,
    map_of,
    one_of,
    ref,
    says,
    spelling,
    suggesting,
    unexplained,
)


def define_language(writer: Writer, definition: Definition) -> None:
    vocabulary = definition.vocabulary
    lists = word_lists(vocabulary)
    writer.parts.update({name: one_of(words) for name, words in lists.items()})
    keywords = {name: each.about for name, each in definition.catalogue.keywords.items()}
    writer.parts["keyword"] = suggesting(keywords)
    _define_events(writer, vocabulary)
    _define_traits(writer, vocabulary, lists["grantable_keyword"])
    _define_things(writer, vocabulary, lists["kind"])
    _define_numbers(writer, vocabulary)
    _define_effects(writer, vocabulary)
    _define_abilities(writer, vocabulary)
    _define_costs(writer, vocabulary)


def _keyed(writer: Writer, vocabulary: Vocabulary, category: str) -> Schema:
    """Objects that are told apart by which key they have."""
    forms = {key: form for key, form in vocabulary.forms[category].items() if key != PLAIN}
    offered = {key: {"description": form.about} for key, form in forms.items()}
    unknown = {"properties": offered, "propertyNames": {"enum": list(forms)}, "minProperties": 1}
    return {"allOf": [*_cases(writer, vocabulary, forms), {"if": has(*forms), "else": unknown}]}


def _cases(writer: Writer, vocabulary: Vocabulary, forms: dict[str, Form]) -> list[Schema]:
    keys = {key: _keys_of(vocabulary, form) for key, form in forms.items()}
    cases: list[Schema] = []
    for key, form in forms.items():
        borrowers = [other for other in forms if other != key and key in keys[other]]
        test = {**has(key), "not": has(*borrowers)} if borrowers else has(key)
        cases.append({"if": test, "then": _form(writer, vocabulary, form)})
    return cases


def _keys_of(vocabulary: Vocabulary, form: Form) -> set[str]:
    events = vocabulary.events.values() if form.beside_event else ()
    return {*form.fields(), *(key for event in events for key in event_fields(event))}


def _form(writer: Writer, vocabulary: Vocabulary, form: Form) -> Schema:
    fields = form.fields()
    if form.key in fields:
        fields = {**fields, form.key: fields[form.key].needed(form.about)}
    if not form.beside_event:
        return writer.object(fields) if fields else {}
    acts = [key for key in ("effects", "modes") if key in fields]
    schema = {**_with_event(writer, vocabulary, fields), **(has(*acts) if acts else {})}
    return writer.define(f"{form.category}_{form.key}", schema)


def _event_forms(vocabulary: Vocabulary) -> list[Form]:
    """Those whose key names an event."""
    every = (form for forms in vocabulary.forms.values() for form in forms.values())
    return [form for form in every if form.beside_event]


def _keys_beside_events(vocabulary: Vocabulary) -> list[str]:
    return sorted({"or", *(key for form in _event_forms(vocabulary) for key in form.beside_event)})


def _with_event(writer: Writer, vocabulary: Vocabulary, fields: dict[str, Field]) -> Schema:
    """An object with these keys, and those of the event that one of them names."""
    refused = [key for key in _keys_beside_events(vocabulary) if key not in fields]
    return {
        "properties": writer.properties(fields),
        "allOf": [ref("event_keys"), {"properties": dict.fromkeys(refused, False)}],
    }


def _define_events(writer: Writer, vocabulary: Vocabulary) -> None:
    """Every form that names an event shares `event_keys`, which is the schema's largest part."""
    naming = _any_of(sorted({form.key for form in _event_forms(vocabulary)}))
    beside = _any_of(_keys_beside_events(vocabulary))
    cases: list[Schema] = []
    for name, event in vocabulary.events.items():
        keys = closed(writer.properties(event_fields(event)))
        keys["patternProperties"] = {beside: True}
        cases.append({"if": {"patternProperties": {naming: spelling(name)}}, "then": keys})
    writer.parts["event_keys"] = {"allOf": cases}
    told = [name for name, event in vocabulary.events.items() if event.is_told]
    writer.parts["ability_sort"] = one_of(unexplained([ACTIVATED, *told]))
    when = shapes.WORD.of("remembered_event").needed("The event that ends it.")
    ending = _with_event(writer, vocabulary, {"when": when, "or": LATEST, **reactions.FIELDS})
    writer.parts["duration_or_event"] = by_type(
        string=ref("duration"), object={"if": has("when"), "then": ending, "else": has("when")}
    )


def _any_of(keys: list[str]) -> str:
    return f"^({'|'.join(keys)})$"


def _define_traits(writer: Writer, vocabulary: Vocabulary, grantable: dict[str, str]) -> None:
    """An author's own keywords can be granted too, so only the game's others are refused."""
    fixed = [name for name in vocabulary.keywords if name not in grantable]
    refusal = {"not": spelling(*fixed)} if fixed else {}
    given = writer.define("grantable_keyword_word", {**suggesting(grantable), **refusal})
    taken = {**grantable, spoken(traits.ALL_ABILITIES): "Every ability and keyword."}
    writer.parts["grantable_keyword"] = by_type(string=given, object=has("keyword"))
    writer.parts["deniable_keyword"] = {**suggesting(taken), **refusal}
    for name, word, entry, fields in (
        ("granted", given, "grantable_keyword", traits.GRANTED),
        ("denied", ref("deniable_keyword"), "deniable_keyword", traits.DENIED),
    ):
        several = list_of(ref(entry))
        writer.parts[name] = by_type(string=word, array=several, object=writer.object(fields))


def _define_things(writer: Writer, vocabulary: Vocabulary, kinds: dict[str, str]) -> None:
    words = selector_words(vocabulary)
    for event in vocabulary.events.values():
        words.update({f"event.{key}": f"The event's `{key}`." for key in event.roles})
    selector = by_type(
        string=writer.define("selector_word", suggesting(words)),
        object=_keyed(writer, vocabulary, SELECTOR),
    )
    several = {**list_of(ref("kind")), "minItems": 1}
    filter_object = writer.define("filter_object", writer.object(filters.SHAPE.fields))
    either = {
        "properties": {"is": {"description": filters.SHAPE.fields["is"].about}},
        "if": has("is"),
        "then": filter_object,
        "else": ref("selector"),
    }
    flag = shapes.FLAG.optional("Whether it has this mark.")
    aimed = writer.object(targets.SHAPE.fields, filters.SHAPE.fields)
    aimed["allOf"] = [
        writer.define("filter_keys", {"properties": writer.properties(filters.SHAPE.fields)})
    ]
    writer.parts.update(
        selector=selector,
        filter=by_type(string=ref("kind"), array=several, object=filter_object),
        filter_or_selector=by_type(
            string=writer.define("kind_or_name", suggesting({**kinds, **words})),
            array=several,
            object=either,
        ),
        flags=writer.object(dict.fromkeys(vocabulary.rules.flags, flag)),
        targets=map_of(by_type(string=ref("kind"), array=several, object=aimed)),
    )


def _define_numbers(writer: Writer, vocabulary: Vocabulary) -> None:
    attributes = {name: each.about for name, each in vocabulary.attributes.items()}
    attribute = one_of(attributes)
    attribute["anyOf"][-1]["pattern"] += rf"|^\s*{any_case('counters.')}"
    bounds = writer.define("bounds", writer.object(criteria.BOUNDS.fields))
    words = {
        "x": "The X of the cost.",
        "n": "In a keyword of your own, its number.",
        "event.amount": "The amount of the event.",
        **{f"self.{name}": attributes[name] for name in vocabulary.stats if name in attributes},
        **{f"you.{name}": attributes[name] for name in vocabulary.resources if name in attributes},
    }
    unquoted = {"pattern": r"^(?!\s*-?\d+\s*$)", "patternErrorMessage": "Leave out the quotes."}
    count = writer.value("count", shapes.COUNT)
    writer.parts["attribute"] = attribute
    writer.parts["count_or_attribute"] = by_type(integer=count, string=ref("attribute"))
    writer.parts["attribute_or_trait"] = {
        "anyOf": [ref("attribute"), one_of(unexplained(relations.TRAITS))]
    }
    writer.parts["amounts"] = map_of(ref("amount"))
    writer.parts["mode_count"] = {
        "if": {"type": "object", **has(*criteria.BOUNDS.fields)},
        "then": bounds,
        "else": ref("amount"),
    }
    tests = writer.define(
        "bounds_or_parity", by_type(object=bounds, string=one_of(unexplained(criteria.PARITIES)))
    )
    writer.parts["attribute_bounds"] = {
        **map_of(tests),
        "properties": {
            name: described(tests, about or f"Its {name}.") for name, about in attributes.items()
        },
        "propertyNames": {"pattern": attribute["anyOf"][-1]["pattern"]},
    }
    writer.parts["amount"] = by_type(
        integer=writer.value("amount", shapes.INTEGER),
        string=writer.define("amount_word", {**suggesting(words), **unquoted}),
        object=_keyed(writer, vocabulary, AMOUNT),
    )
    writer.parts["condition"] = by_type(
        string=writer.define("condition_word", suggesting(condition_words(vocabulary))),
        object=_keyed(writer, vocabulary, CONDITION),
    )


def _define_effects(writer: Writer, vocabulary: Vocabulary) -> None:
    verbs = vocabulary.forms[VERB]
    cases = [
        {"if": says("do", key), "then": writer.object(form.shape.fields, ["do"])}
        for key, form in verbs.items()
        if form.shape is not None
    ]
    verb = writer.define("verb_name", suggesting({key: form.about for key, form in verbs.items()}))
    writer.parts["effect"] = {
        "type": "object",
        "required": ["do"],
        "properties": {"do": described(verb, "The verb. It decides which other keys there are.")},
        "allOf": cases,
    }
    writer.parts["effects"] = list_of(ref("effect"))
    writer.parts["mode"] = writer.object(assembly.MODE.fields)


def _define_abilities(writer: Writer, vocabulary: Vocabulary) -> None:
    forms = vocabulary.forms[ABILITY]
    kinds = {key: form for key, form in forms.items() if key != PLAIN}
    activated = forms[PLAIN].shape
    assert activated is not None
    # One that works face down needs no effects, since it turns its card up.
    plain = {**writer.object(activated.fields), **has("effects", "modes", "while_in")}
    # An ability is of this kind until it has one of these keys, so here editors must offer them.
    plain["properties"].update({key: {"description": form.about} for key, form in kinds.items()})
    timed = {key: kinds[key] for key in reactions.TIMINGS}
    writer.parts["reaction"] = {
        "type": "object",
        "properties": {key: {"description": form.about} for key, form in timed.items()},
        "allOf": _cases(writer, vocabulary, timed),
        **has(*timed),
    }
    writer.parts["ability"] = {
        "type": "object",
        "allOf": [*_cases(writer, vocabulary, kinds), {"if": has(*kinds), "else": plain}],
    }


def _define_costs(writer: Writer, vocabulary: Vocabulary) -> None:
    count = writer.value("cost", shapes.COUNT)
    writer.parts["count_or_x"] = by_type(integer=count, string=one_of(unexplained("x")))
    writer.parts["counts"] = {**map_of(count), "propertyNames": TEXT}
    writer.parts["named_costs"] = map_of(ref("cost"))
    _define_card_costs(writer)
    for name, more in (("cost", {}), ("ability_cost", vocabulary.ability_cost_fields)):
        cost = writer.object(vocabulary.cost_shape.plus(more).fields)
        writer.parts[name] = by_type(integer=count, object=cost) if vocabulary.bare_cost else cost


def _define_card_costs(writer: Writer) -> None:
    """A cost's cards are a filter with more keys, `"self"`, or how many come from a hand."""

    def filter_with(fields: dict[str, Field]) -> Schema:
        return {**writer.object(fields, filters.SHAPE.fields), "allOf": [ref("filter_keys")]}

    picked = {"if": has("is"), "then": filter_with(card_costs.SHAPE.fields), "else": ref("amount")}
    writer.parts["cost_cards"] = by_type(
        integer=ref("amount"), string=ref("kind_or_name"), array=ref("filter"), object=picked
    )
    writer.parts["cost_move"] = {
        "if": has("on"),
        "then": writer.object(card_costs.MOVE_SELF_SHAPE.fields),
        "else": filter_with(card_costs.MOVE_SHAPE.fields),
    }
