"""A scenario's `expect`: it checks what it names, and nothing else."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY, seat_name
from spellstack.loading.definition import Definition
from spellstack.staging.names import (
    CARD,
    common_zones,
    fixed_sections,
    place_field,
    player_zones,
    value_fields,
    values_in,
)
from spellstack.staging.object_names import Malformed, ObjectName, seat_named
from spellstack.state import State
from spellstack.testing.scenarios.card_assertions import PILE, CardAssertions, compare, spec_of
from spellstack.testing.scenarios.event_assertions import EventAssertions
from spellstack.text import normal, quoted, unknown
from spellstack_wire.views import Event

SUBJECTS = ["outcome", "reason", "turn", "step", "active", "priority", "asked", "question"]
SUBJECTS += ["options", "stack", "events", "no_events", "sees"]
NOTHING_EXPECTED = '"expect" takes an object with something to check'
_SIGHTS = Field(dict[str, dict[str, list[str]]], '{"p1": {"p2.hand": ["douse"]}}')


def player_fields(definition: Definition) -> dict[str, Field]:
    """What can be expected of a player, besides cards."""
    derived = dict.fromkeys(definition.traits.derived_values, shapes.INTEGER.optional())
    return {**value_fields(definition.rules), **derived, **place_field(definition)}


class Assertions(CardAssertions):
    def __init__(
        self,
        definition: Definition,
        state: State,
        known_cards: Mapping[str, object],
        events: Sequence[Event],
    ) -> None:
        super().__init__(definition, state, known_cards)
        self.definition = definition
        self.common = common_zones(definition)
        self.fixed_types = fixed_sections(definition)
        self.event_assertions = EventAssertions(
            events, definition.vocabulary, state.game.players, known_cards
        )

    def differences(self, expected: Any) -> list[str]:
        if not isinstance(expected, dict) or not expected:
            raise Malformed(NOTHING_EXPECTED)
        facts = self._facts()
        return [
            found for key, value in expected.items() for found in self._check(key, value, facts)
        ]

    def _check(self, key: str, expected: Any, facts: dict[str, Any]) -> Iterator[str]:
        checks: dict[str, Callable[[Any], Iterator[str]]] = {
            "stack": lambda items: self._pile("stack", items, self.world.stack[::-1], True),
            "events": self.event_assertions.missing,
            "no_events": self.event_assertions.unwanted,
            "sees": self._sees,
        }
        seat = seat_named(key, self.world.config.players)
        extension = self.definition.traits.scenario_extension
        if key in facts:
            yield from compare(key, expected, facts[key])
        elif key in checks:
            yield from checks[key](expected)
        elif key in self.common:
            zone = self.common[key]
            pile = self.world.cards(zone, 0)
            yield from self._pile(
                key, expected, pile[::-1] if zone.arranged else pile, zone.arranged
            )
        elif extension is not None and key == extension.key:
            if not expected or not shapes.fits(extension.field, expected):
                raise Malformed(f"{key}: expected {extension.field.expected}")
            yield from extension.differences(self.world, expected)
        elif seat is not None:
            yield from self._player(seat, expected)
        elif "." not in key and "#" not in key and normal(key) not in self.known_cards:
            raise Malformed(unknown("thing to expect", key, {*SUBJECTS, *self.known_cards}))
        elif found := ObjectName.parse(key, self.known_cards).first(self.world):
            yield from self._object(key, expected, found)
        else:
            yield f"{key}: it is nowhere in the game"

    def _facts(self) -> dict[str, Any]:
        state, world = self.state, self.world
        outcome = state.outcome
        result = "none" if outcome is None else _seat_word(outcome.winner, "draw")
        prompt = None if state.seat is None else state.view(state.seat).prompt
        return {
            "outcome": result,
            "reason": "none" if outcome is None else outcome.reason,
            "turn": world.turn,
            "step": world.step.name,
            "active": seat_name(world.active),
            "priority": _seat_word(state.view().priority, "none"),
            "asked": _seat_word(state.seat, "none"),
            "question": "none" if prompt is None else prompt.kind,
            "options": [state.describe(option) for option in state.options()],
        }

    def _player(self, seat: int, expected: Any) -> Iterator[str]:
        who, zones = seat_name(seat), player_zones(self.rules)
        cards = {**dict.fromkeys(zones, PILE), **dict.fromkeys(self.fixed_types, CARD)}
        STRICT.check(Shape({**player_fields(self.definition), **cards}), expected, (who,))
        if not expected:
            raise Malformed(f"{who}: this checks nothing")
        sheet = self.rules.player_values(self.world, seat)
        numbers = {value.name: n for value, n in values_in(self.rules, expected, (who,))}
        numbers |= {
            name: expected[name]
            for name in self.definition.traits.derived_values
            if name in expected
        }
        for name, number in numbers.items():
            yield from compare(f"{who}.{name}", number, sheet[name])
        if "at" in expected:
            pawns = [
                o
                for o in self.world.play
                if o.card.info.type == self.definition.traits.pawn_section
            ]
            place = next((o.place for o in pawns if o.controller == seat), NOBODY)
            yield from self._place(f"{who}.at", expected["at"], place)
        for obj in self.world.play:
            name = obj.card.info.type
            if obj.controller == seat and self._is_fixed(obj) and name in expected:
                yield from self._object(f"{who}.{name}", spec_of(expected[name]), obj)
        for name, zone in zones.items():
            if name not in expected:
                continue
            pile = self.world.cards(zone, seat)
            if zone.shared:
                pile = [o for o in pile if o.controller == seat and not self._is_fixed(o)]
            ordered = pile[::-1] if zone.arranged else pile
            yield from self._pile(f"{who}.{name}", expected[name], ordered, zone.arranged)

    def _is_fixed(self, obj: Obj) -> bool:
        return obj.card.info.type in self.fixed_types

    def _sees(self, expected: Any) -> Iterator[str]:
        """Such as {"p1": {"p2.hand": ["douse"]}}: the cards there that a seat knows."""
        if not shapes.fits(_SIGHTS, expected) or not expected or not all(expected.values()):
            raise Malformed(f'"sees" is such as {_SIGHTS.expected}')
        for who, piles in expected.items():
            seat = seat_named(who, self.world.config.players)
            if seat is None and who != "spectator":
                raise Malformed(f'expected a player or "spectator", got {quoted(who)}')
            zones = {
                zone.name if zone.seat is None else f"{seat_name(zone.seat)}.{zone.name}": zone
                for zone in self.state.view(seat).zones
            }
            for name, cards in piles.items():
                if name not in zones:
                    raise Malformed(unknown("pile", name, zones))
                order: Callable[[list[str]], list[str]] = list if name.endswith("deck") else sorted
                wanted = order([ObjectName.parse(card, self.known_cards).card for card in cards])
                actual = order([card.card for card in zones[name].cards])
                yield from compare(f"what {who} sees of {name}", wanted, actual)


def _seat_word(seat: int | None, otherwise: str) -> str:
    return otherwise if seat in (None, NOBODY) else seat_name(seat or 0)
