"""Compiles one card's JSON, and writes its rules text as it goes."""

from collections.abc import Container
from functools import cache
from typing import Any

from msgspec.structs import replace

from spellstack.cardfile import metadata
from spellstack.cardfile.ability_data import abilities_json
from spellstack.cardfile.size_limits import size_of
from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.assembly import Body
from spellstack.effects.abilities.card_keys import KEEPS, WAYS, read_counters, read_ways
from spellstack.effects.abilities.keywords import KeywordUse
from spellstack.effects.syntax import notes as topics
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT, Diagnostics
from spellstack.effects.syntax.english import sentence, spoken
from spellstack.effects.syntax.parsed import Parsed
from spellstack.effects.syntax.parser import Node, Symbols, declared_names
from spellstack.effects.syntax.parts import Abilities, Costs
from spellstack.effects.syntax.scope import CardContext, Scope
from spellstack.effects.syntax.shapes import Shape, card_error
from spellstack.effects.syntax.templates import EFFECTS, KEYWORDS
from spellstack.effects.syntax.words import CardType
from spellstack.kernel.hooks import MAX_UNINDEXED
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import PRINTED, Program
from spellstack.kernel.stack import DiscardItem, EnterPlay
from spellstack.text import normal
from spellstack_wire.views import CardInfo

ID = shapes.ID.needed(
    "What other entries call it: letters, digits and underscores, not starting with a digit."
)
_ABILITIES = shapes.OBJECTS.of("ability")
CARD = Shape(
    {
        "id": ID,
        "name": shapes.TEXT.needed("The name that players see."),
        "type": shapes.WORD.of("card_type").needed(
            "The card's type. It decides which other keys there are."
        ),
        "subtypes": shapes.WORDS.optional("Words of your choice, for filters to find."),
        "keywords": shapes.WORDS_OR_OBJECTS.of("printed_keyword").optional(
            'The game\'s or your own, as in "name", "name 3" or {"keyword": "name", "cost": ...}.'
        ),
        "abilities": _ABILITIES.optional("What it does while in play."),
        "flavor": shapes.TEXT.optional("Text with no effect."),
        "token": shapes.FLAG.optional("Only effects bring it in, and no deck may hold it."),
        **metadata.FIELDS,
    }
)


def card_diagnostics(unavailable: Container[str]) -> Diagnostics:
    return Diagnostics(unavailable, declared_names)


def read_card(
    raw: Any, symbols: Symbols, diagnostics: Diagnostics = STRICT
) -> tuple[Card | None, set[tuple[str, str]]]:
    """The card, and the templates that it uses. A broken card will do only for judging decks."""
    raw, card_type = _check_shape(raw, symbols, diagnostics)
    card, notes = _compile(raw, card_type, symbols, diagnostics, set())
    if card is not None and not diagnostics.failed:
        # Only its last words may show that a card's text must begin with its targets.
        text = card.info.rules_text.lower()
        first = {slot for said, slots in notes.ranked.items() if said in text for slot in slots}
        if first:
            card, notes = _compile(raw, card_type, symbols, diagnostics, first)
    if diagnostics.errors:
        notes.expansions.attribute(diagnostics)
    used = {(KEYWORDS, name) for name in notes.keywords}
    used |= {(EFFECTS, name) for name in notes.verbs if name in symbols.effects}
    return None if diagnostics.is_flawed(("type",)) else card, used


def _compile(
    raw: Any, card_type: CardType, symbols: Symbols, diagnostics: Diagnostics, first: set[int]
) -> tuple[Card | None, CardContext]:
    notes = CardContext(normal(raw["id"]), raw["name"], card_type.name, diagnostics)
    notes.listed_first = first
    if symbols.effects:
        notes.expansions.bytes_left -= size_of(raw)
    is_tainted = diagnostics.tainted
    node = Node(raw, (), Scope(notes), symbols)
    return node.attempt(lambda node: _build(node, card_type, is_tainted)), notes


def _build(node: Node, card_type: CardType, is_tainted: bool) -> Card:
    notes, vocabulary = node.scope.card, node.vocabulary
    node.diagnostics.tainted = is_tainted  # By the check of its shape.
    notes.subtypes = [item.word() for item in node.get("subtypes", []).items()]
    info = CardInfo(notes.id, notes.name, notes.type, tuple(notes.subtypes))
    card = vocabulary.new_card(node, info, card_type)
    vocabulary.read_stats(node, card, card_type)
    card.permanent = card_type.permanent
    card.token = node.flag("token")
    uses = [item.attempt(KeywordUse) for item in node.get("keywords", []).items()]
    keywords = [use for use in uses if use is not None]
    card.keywords = frozenset(use.keyword.name for use in keywords)
    for use in keywords:
        if use.keyword.name in notes.numbers:
            use.node.report("the card has this keyword already")
        if not use.keyword.types & card_type.bit:
            name = spoken(use.keyword.name)
            use.node.report(f"a card of type {card_type.name} cannot have {name}")
        notes.numbers[use.keyword.name] = use.number

    played = _read_play(node, card, card_type) if card_type.playable else []
    entries: list[Parsed] = []
    lines = [_add_keyword(card, use, entries) for use in keywords]
    lines += played
    lines += read_counters(node, card) if _takes(card_type, KEEPS) else []
    for abilities in vocabulary.implied_abilities(node, card):
        lines.append(_add(card, abilities, entries))
    for item in node.get("abilities", []).items():
        lines.append(_add(card, _working_abilities(item, card), entries))
    lines += vocabulary.finish_card(node, card)

    for item in node.get("subtypes", []).items():
        item.note(topics.GIVES_SUBTYPE, item.word())
    counters = node.get("counters", {}).value
    for name in counters if isinstance(counters, dict) else ():  # It may be a stat of the game.
        node["counters"][name].note(topics.GIVES_COUNTER, normal(name))
    card.programs = notes.programs
    card.mentions, card.pools, card.needs = notes.mentions, notes.pools, notes.needs
    if notes.needs.hidden and len(card.zone_abilities) > MAX_UNINDEXED // 2:
        node.report(f"a card may have at most {MAX_UNINDEXED // 2} abilities outside play")
    values, is_sound = vocabulary.printed_values(card), not node.diagnostics.failed
    card.info = replace(
        info,
        keywords=tuple(use.text for use in keywords),
        text="\n".join(line for line in lines if line),
        values=values,
        abilities_json=abilities_json(node, card_type, values, entries) if is_sound else "",
    )
    card.info = metadata.with_metadata(card.info, node, card_type)
    return card


def _check_shape(raw: Any, symbols: Symbols, diagnostics: Diagnostics) -> tuple[Any, CardType]:
    types = symbols.vocabulary.types
    if not isinstance(raw, dict):
        raw = diagnostics.expect(shapes.OBJECT.of(CARD), raw, ())
    if "type" not in raw:
        raw = diagnostics.correct_keys(raw, (), "key", ["type"])
    word = raw.get("type")
    name = diagnostics.key_of(types, "card type", word, ("type",)) if isinstance(word, str) else ""
    if name and shape_of(types[name]).accepts(raw):
        return raw, types[name]
    every = list({key: None for each in types.values() for key in shape_of(each).fields})
    # With no known type, go on with the one that has most of the keys, and hold it to none.
    raw = raw if name else diagnostics.correct_keys(raw, (), "key", every)
    card_type = types[name] if name else min(types.values(), key=lambda each: _misfit(raw, each))
    shape = shape_of(card_type)
    foreign = [key for key in raw if key in every and key not in shape.fields]
    for key in foreign:
        if name:
            message = f'a card of type {name} cannot have "{key}"'
            error = card_error((key,), message, shapes.MALFORMED, key)
            error.known = shape.fields
            diagnostics.add(error)
        diagnostics.invalidate((key,), raw[key])
    if not name:
        shape = shape.plus({key: field.optional() for key, field in card_type.fields.items()})
    checked = diagnostics.check(shape, {k: v for k, v in raw.items() if k not in foreign}, ())
    for key, field in card_type.fields.items():
        if field.required and key not in checked:
            checked[key] = diagnostics.placeholder(field, (key,), None)
    return checked, card_type


def _misfit(raw: dict[str, Any], card_type: CardType) -> int:
    fields = shape_of(card_type).fields
    required = {key for key, field in fields.items() if field.required}
    return len(raw.keys() - fields.keys()) + len(required - raw.keys())


@cache
def shape_of(card_type: CardType) -> Shape:
    return CARD.plus(card_type.fields).plus(assembly.FIELDS if card_type.playable else {})


def _read_play(node: Node, card: Card, card_type: CardType) -> list[str]:
    vocabulary = node.vocabulary
    program = Program(card.id, "", node.scope.card.locals)
    program.voluntary = True
    costs = Costs()
    program.action = vocabulary.events["play"].kind
    with node.diagnostics:
        costs = vocabulary.play_cost(node, card)
    ways = read_ways(node, card, costs) if _takes(card_type, WAYS) else []
    itself = node.scope.itself
    node.scope.reach_itself_outside()
    body = Body(node)
    node.scope.itself = itself
    finish = EnterPlay() if card_type.permanent else DiscardItem()
    body.assemble(program, costs, vocabulary.push_op, None, finish)
    card.program = program
    program.text = sentence(body.text)
    is_spell = card_type.stays_on_target or card_type.name.endswith("spell")
    if body.ops and card_type.permanent and not is_spell:  # Or it would read as an ability.
        program.text = sentence(f"as you play this, before it enters play, {body.clause}")
    extra = f"To play this, {listed(costs.texts)}." if costs.texts else ""
    provisos = [f"Play this only if {proviso}." for proviso in costs.provisos]
    return [costs.restriction, *provisos, extra, *costs.options, *ways, program.text]


def _takes(card_type: CardType, keys: dict[str, shapes.Field]) -> bool:
    """Whether a type has some shared keys, and not its game's own of the same names."""
    return all(card_type.fields.get(key) is field for key, field in keys.items())


def _working_abilities(node: Node, card: Card) -> Abilities:
    abilities = node.abilities()
    if not (card.permanent or abilities.about_itself or abilities.places or abilities.is_global):
        kind = spoken(card.info.type)
        node.report(f"a {kind} is never in play, so this ability could never work")
    return abilities


def _add(card: Card, abilities: Abilities, entries: list[Parsed]) -> str:
    entries += abilities.entries
    if abilities.about_itself:
        card.own_abilities += abilities.abilities
    elif not abilities.is_global:
        places = abilities.places or ["play"]
        card.abilities += abilities.abilities if "play" in places else []
        card.stack_abilities += abilities.abilities if "stack" in places else []
        card.zone_abilities += abilities.abilities if set(places) - {"play", "stack"} else []
        for ability in abilities.abilities:
            ability.origin = PRINTED
    return abilities.text


def _add_keyword(card: Card, use: KeywordUse, entries: list[Parsed]) -> str:
    if use.keyword.stat is not None:
        card.print_stat(use.keyword.stat, 1)
    if use.keyword.on_stack:
        for abilities in use.abilities():
            card.stack_abilities += abilities.abilities
            entries += abilities.entries
            for entry in abilities.entries:
                entry.part("while_in", ["stack"])
    else:
        for abilities in use.abilities(lambda node: _working_abilities(node, card)):
            _add(card, abilities, entries)
    return use.line()
