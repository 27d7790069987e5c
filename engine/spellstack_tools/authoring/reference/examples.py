"""Finds an example of a word that is valid in a game, by compiling a card built around it."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.compiler import read_card
from spellstack.effects.syntax.parser import Symbols, Vocabulary
from spellstack.effects.syntax.shapes import CardError
from spellstack.effects.syntax.words import CardType
from spellstack.kernel.objects import Card
from spellstack.loading.definition import Definition

Json = dict[str, Any]

CARD_ID = "example"
_MARKER = [{"do": "roll", "as": "marker"}]  # It shows in a game's events, and changes nothing.
_CHOOSE_TYPE = {"do": "choose_type", "subtypes": ["golem", "demon"], "as": "hunted"}
_SPEND_SELF = {"as": "leave", "what": "self", "effects": [{"do": "spend"}]}


def _for_each(things: Any) -> list[Json]:
    first = [_CHOOSE_TYPE] if isinstance(things, dict) and "chosen_type" in things else []
    return [*first, {"do": "for_each", "of": things, "as": "thing", "effects": _MARKER}]


def _repeat(times: Any) -> list[Json]:
    return [{"do": "repeat", "times": times, "effects": _MARKER}]


def _with_x_noted(times: Any) -> list[Json]:
    """In a game whose costs have no X, the example of a name needs something to name."""
    note = {"do": "note", "amount": 2, "as": "x"}
    return [_on_damage([note, *_repeat(times)])] if times == "x" else []


def _static_if_any(things: Any) -> Json:
    marking = {"ability": {"as": "turn", "effects": _MARKER}}
    return {"grant": marking, "if": {"amount": {"count": things}, "at_least": 1}}


def _on_damage(effects: list[Json], timing: str = "as") -> Json:
    """Damage has a source, a recipient and an amount, and can be changed before it is dealt."""
    return {timing: "damage", "per_turn": 3, "effects": effects}


# For each place in the language, the abilities in which an example of it may be wrapped.
_WRAPPERS: dict[str, Callable[[Any], list[Json]]] = {
    "verb": lambda verb: [_on_damage([verb], "when"), _on_damage([verb], "before")],
    "things": lambda things: [_on_damage(_for_each(things)), _static_if_any(things)],
    "amount": lambda times: [_on_damage(_repeat(times)), *_with_x_noted(times)],
    "condition": lambda condition: [{**_on_damage(_MARKER), "if": condition}],
    "target": lambda target: [{"targets": {"each": target}, "effects": _for_each("each")}],
    "cost": lambda cost: [{"cost": cost, "effects": _MARKER}],
    "event": lambda waiting: [
        {**waiting, "per_turn": 1, "effects": [{"do": "prevent"}] * ("before" in waiting) + _MARKER}
    ],
    "ability": lambda ability: [ability],
}


class Example(NamedTuple):
    place: str  # One of `_WRAPPERS`, or "keyword".
    text: str
    card: Json  # A card of the game that has it.
    compiled: Card


def first_valid_example(definition: Definition, place: str, texts: Iterable[str]) -> Example | None:
    """Examples say "creature", which stands for whatever can be damaged in this game."""
    creature = creature_type(definition)
    if creature is None:
        return None
    for written in filter(None, texts):
        text = written.replace('"creature"', json.dumps(creature.name))
        for shared, own in _swaps(definition).items():
            text = text.replace(shared, own)
        for card in _candidate_cards(definition, creature, place, json.loads(text)):
            with suppress(CardError):
                compiled, _ = read_card(card, _symbols(definition.catalogue))
                assert compiled is not None
                return Example(place, text, card, compiled)
    return None


def _swaps(definition: Definition) -> dict[str, str]:
    """The game's own, and for a game from another package, its nearest words to the usual ones."""
    vocabulary = definition.vocabulary
    swaps = dict(vocabulary.example_swaps)
    if "attack" not in vocabulary.attributes:
        swaps.setdefault("attack", definition.rules.toughness.name)
    if "end_step" not in vocabulary.events:
        swaps.setdefault('"end step"', '"turn"')
    return swaps


@cache
def _symbols(catalogue: Catalogue) -> Symbols:
    """A card is read alone, since adding a file would check the game's map again each time."""
    infos = [entry.card.info for entry in catalogue.cards.values()]
    names, types = {card.id: card.name for card in infos}, {card.id: card.type for card in infos}
    return Symbols(catalogue.vocabulary, names, types, catalogue.keywords)


def creature_type(definition: Definition) -> CardType | None:
    """The simplest type that can be damaged."""
    toughness = definition.rules.toughness.name

    def complexity(card_type: CardType) -> tuple[bool, bool, int]:
        needed = [key for key, field in card_type.fields.items() if field.required]
        return toughness not in needed, not card_type.playable, len(needed)

    types = definition.vocabulary.types.values()
    return min((each for each in types if toughness in each.fields), key=complexity, default=None)


def plain_card(creature: CardType, card_id: str) -> Json:
    numbers = {key: 2 for key, field in creature.fields.items() if field.required}
    return {"id": card_id, "name": card_id.title(), "type": creature.name, **numbers}


def _candidate_cards(
    definition: Definition, creature: CardType, place: str, part: Any
) -> list[Json]:
    vocabulary = definition.vocabulary
    types = [creature, *vocabulary.types.values()]
    if place == "keyword":
        return [{**plain_card(each, CARD_ID), "keywords": [part]} for each in types]
    # Only a card that is played has targets, and some of those must be able to end.
    card_type = next((each for each in types if each.playable and each.permanent), creature)
    card, ending = plain_card(card_type, CARD_ID), [] if card_type is creature else [_SPEND_SELF]
    on_stack = "spell" if "spell" in vocabulary.kinds else "item"
    card["targets"] = {"victim": creature.name, "it": on_stack}
    for key, field in vocabulary.cost_shape.fields.items():
        if field.part == "count_or_x" or (
            key == vocabulary.bare_cost and "cost" in card_type.fields
        ):
            card["cost"] = {key: "x"}
    wrappers = [_without_damage(vocabulary, ability) for ability in _WRAPPERS[place](part)]
    cards = [{**card, "abilities": [ability, *ending]} for ability in wrappers]
    others = [card, plain_card(creature, CARD_ID)] * (place == "verb")
    return cards + [{**other, "effects": [part]} for other in others]


def _without_damage(vocabulary: Vocabulary, ability: Json) -> Json:
    """In a game that has no damage, an ability waits for another event that has an amount."""
    events = vocabulary.events
    similar = [
        n for n, each in events.items() if each.proposed and each.amount and not each.is_sudden
    ]
    if "damage" in events or not similar:
        return ability
    return {key: similar[0] if value == "damage" else value for key, value in ability.items()}
