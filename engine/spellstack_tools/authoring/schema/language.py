"""The schema of each part of the card language. A `Field` names these in its `part`."""

from spellstack.effects.abilities import assembly, reactions
from spellstack.effects.queries import criteria, filters, targets
from spellstack.effects.queries.event_patterns import event_fields
from spellstack.effects.syntax import shapes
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
from spellstack.effects.syntax.shapes import Shape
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
    _define_things(writer, vocabulary, lists["kind"])
    _define_numbers(writer, vocabulary)
    _define_effects(writer, vocabulary)
    _define_abilities(writer, vocabulary)
    _define_costs(writer, vocabulary)


def _keyed(writer: Writer, forms: dict[str, Form]) -> Schema:
    """Objects that are told apart by which key they have."""
    known = {key: form.shape for key, form in forms.items() if key != PLAIN and form.shape}
    offered = {key: {"description": forms[key].about} for key in known}
    unknown = {"properties": offered, "propertyNames": {"enum": list(known)}, "minProperties": 1}
    cases = [_case(writer, key, forms[key].about, known) for key in known]
    return {"allOf": [*cases, {"if": has(*known), "else": unknown}]}


def _case(writer: Writer, key: str, about: str, known: dict[str, Shape]) -> Schema:
    fields = {**known[key].fields, key: known[key].fields[key].needed(about)}
    borrowers = [other for other, shape in known.items() if other != key and key in shape.fields]
    test = {**has(key), "not": has(*borrowers)} if borrowers else has(key)
    return {"if": test, "then": writer.object(fields)}


def _define_things(writer: Writer, vocabulary: Vocabulary, kinds: dict[str, str]) -> None:
    words = selector_words(vocabulary)
    for event in vocabulary.events.values():
        words.update({f"event.{key}": f"The event's `{key}`." for key in event.roles})
    selector = by_type(
        string=writer.define("selector_word", suggesting(words)),
        object=_keyed(writer, vocabulary.forms[SELECTOR]),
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
    aimed["allOf"] = [{"properties": writer.properties(filters.SHAPE.fields)}]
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
    writer.parts["attribute"] = attribute
    writer.parts["attribute_bounds"] = {
        **map_of(bounds),
        "properties": {
            name: described(bounds, about or f"Its {name}.") for name, about in attributes.items()
        },
        "propertyNames": {"pattern": attribute["anyOf"][-1]["pattern"]},
    }
    writer.parts["amount"] = by_type(
        integer=writer.value("amount", shapes.INTEGER),
        string=writer.define("amount_word", {**suggesting(words), **unquoted}),
        object=_keyed(writer, vocabulary.forms[AMOUNT]),
    )
    writer.parts["condition"] = by_type(
        string=writer.define("condition_word", one_of(condition_words(vocabulary))),
        object=_keyed(writer, vocabulary.forms[CONDITION]),
    )


def _define_effects(writer: Writer, vocabulary: Vocabulary) -> None:
    verbs = vocabulary.forms[VERB]
    cases = [
        {"if": says("do", key), "then": writer.object(form.shape.fields, ["do"])}
        for key, form in verbs.items()
        if form.shape is not None
    ]
    verb = suggesting({key: form.about for key, form in verbs.items()})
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
    shaped = {key: form.shape for key, form in kinds.items() if form.shape is not None}
    activated = forms[PLAIN].shape
    assert activated is not None
    plain = {**writer.object(activated.fields), **has("effects", "modes")}
    # An ability is of this kind until it has one of these keys, so here editors must offer them.
    plain["properties"].update({key: {"description": form.about} for key, form in kinds.items()})
    writer.parts["reaction"] = _reaction(writer, vocabulary)
    writer.parts["ability"] = {
        "type": "object",
        "allOf": [
            {"if": has(*reactions.TIMINGS), "then": ref("reaction")},
            *(_case(writer, key, kinds[key].about, shaped) for key in shaped),
            {"if": has(*kinds), "else": plain},
        ],
    }


def _reaction(writer: Writer, vocabulary: Vocabulary) -> Schema:
    """Its keys are those of its timing and those of its event."""
    forms, timings = vocabulary.forms[ABILITY], reactions.TIMINGS
    fields = {key: f for key in timings for key, f in reactions.timing_fields(key).items()}
    for key in timings:
        events = "proposed_event" if key == "before" else "event"
        fields[key] = shapes.WORD.of(events).needed(forms[key].about)
    cases: list[Schema] = []
    for key in timings:
        lacking = [other for other in fields if other not in reactions.timing_fields(key)]
        acts = has(*(each for each in ("effects", "modes") if each not in lacking))
        refused = dict.fromkeys(lacking, False)
        cases.append({"if": has(key), "then": {"properties": refused, **acts}})
    timing = f"^({'|'.join(timings)})$"
    for name, event in vocabulary.events.items():
        keys = closed(writer.properties(event_fields(event)))
        keys["patternProperties"] = {f"^({'|'.join(fields)})$": True}
        awaited = {"patternProperties": {timing: spelling(name)}}
        cases.append({"if": awaited, "then": keys})
    return {
        "type": "object",
        "properties": writer.properties(fields),
        "if": has(*timings),
        "then": {"allOf": cases},
        "else": has(*timings),
    }


def _define_costs(writer: Writer, vocabulary: Vocabulary) -> None:
    count = writer.value("cost", shapes.COUNT)
    writer.parts["count_or_x"] = by_type(integer=count, string=one_of(unexplained("x")))
    writer.parts["counts"] = {**map_of(count), "propertyNames": TEXT}
    for name, more in (("cost", {}), ("ability_cost", vocabulary.ability_cost_fields)):
        cost = writer.object(vocabulary.cost_shape.plus(more).fields)
        writer.parts[name] = by_type(integer=count, object=cost) if vocabulary.bare_cost else cost
