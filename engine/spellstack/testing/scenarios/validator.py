"""Finds what makes no sense in a scenario's steps, without taking them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.staging.names import (
    CARD,
    common_zones,
    extension_field,
    fixed_sections,
    player_zones,
    values_in,
)
from spellstack.staging.object_names import Malformed, ObjectName, seat_named
from spellstack.testing.scenarios import assertions
from spellstack.testing.scenarios.card_assertions import OBJECT_KEYS, PILE
from spellstack.testing.scenarios.event_assertions import EventAssertions
from spellstack.testing.scenarios.notation import Expect, Notation
from spellstack.testing.scenarios.script import Line
from spellstack.text import normal, unknown


class Validator:
    def __init__(self, definition: Definition, players: int, cards: Mapping[str, object]) -> None:
        self.rules = rules = definition.rules
        self.players = players
        self.cards = cards
        self.notation = Notation(definition, players, cards)
        self.event_assertions = EventAssertions([], definition.vocabulary, players, cards)
        self.object_keys = [*OBJECT_KEYS, *rules.flags, *(s.name for s in rules.stats)]
        self.piles = {
            **dict.fromkeys(player_zones(rules), PILE),
            **dict.fromkeys(fixed_sections(definition), CARD),
        }
        self.player = Shape({**assertions.player_fields(definition), **self.piles})
        self.extension = extension_field(definition)
        self.common = common_zones(definition)
        seats = [seat_name(seat) for seat in range(players)]
        self.words = {
            "step": [step.name for step in rules.steps],
            "outcome": [*seats, "none", "draw"],
            **{key: [*seats, "none"] for key in ("active", "priority", "asked")},
        }
        self.errors: list[CardError] = []

    def validate(self, lines: list[Line]) -> list[CardError]:
        for path, raw in lines:
            with self._collecting(path):
                if isinstance(step := self.notation.step(raw), Expect):
                    self._expectation((*path, "expect"), step.expected)
        return self.errors

    @contextmanager
    def _collecting(self, path: Path) -> Iterator[None]:
        try:
            yield
        except Malformed as error:
            self.errors.append(CardError(path, str(error)))
        except CardError as error:
            self.errors.append(error)

    def _expectation(self, path: Path, expected: Any) -> None:
        if not isinstance(expected, dict) or not expected:
            raise Malformed(assertions.NOTHING_EXPECTED)
        for key, value in expected.items():
            with self._collecting((*path, key)):
                self._subject((*path, key), key, value)

    def _subject(self, path: Path, key: str, value: Any) -> None:
        if key in self.words:
            if not isinstance(value, str) or normal(value) not in self.words[key]:
                what = "player" if key in ("active", "priority", "asked") else key
                raise Malformed(unknown(what, str(value), self.words[key]))
        elif key == "stack" or key in self.common:
            self._pile(path, value)
        elif key in ("events", "no_events"):
            self._events(path, key, value)
        elif key in self.extension:
            STRICT.expect(self.extension[key], value, path)
        elif key in assertions.SUBJECTS:
            return
        elif seat_named(key, self.players) is not None:
            self._player(path, value)
        elif "." not in key and "#" not in key and normal(key) not in self.cards:
            is_small = len(self.cards) < 1_000  # Or each mistake would copy a whole large set.
            known = {*assertions.SUBJECTS, *(self.cards if is_small else ())}
            raise Malformed(unknown("thing to expect", key, known))
        else:
            ObjectName.parse(key, self.cards)
            self._object(path, value)

    def _events(self, path: Path, key: str, value: Any) -> None:
        listed = [[item] for item in value] if isinstance(value, list) and value else [value]
        for at, items in enumerate(listed):
            with self._collecting((*path, at)):
                try:
                    self.event_assertions.specs(key, items)
                except CardError as error:
                    raise CardError((*path, at, *error.path[2:]), error.message) from None

    def _player(self, path: Path, expected: Any) -> None:
        if not isinstance(expected, dict) or not expected:
            raise Malformed(f"expected an object with some of: {', '.join(self.player.fields)}")
        for key, value in expected.items():
            with self._collecting((*path, key)):
                STRICT.check(self.player, {key: value}, path)
                list(values_in(self.rules, {key: value}, path))
                if self.piles.get(key) is CARD:
                    self._card((*path, key), value)
                elif key in self.piles:
                    self._pile((*path, key), value)

    def _pile(self, path: Path, expected: Any) -> None:
        if not shapes.fits(PILE, expected):
            raise shapes.mismatch(PILE, expected, path)
        for at, item in enumerate(expected if isinstance(expected, list) else []):
            with self._collecting((*path, at)):
                if isinstance(item, dict) and "card" not in item:
                    raise Malformed('an object in a list of cards needs "card"')
                self._card((*path, at), item)

    def _card(self, path: Path, item: str | dict[str, Any]) -> None:
        if isinstance(item, str):
            ObjectName.parse(item, self.cards)
        else:
            self._object(path, {key: value for key, value in item.items() if key != "count"})

    def _object(self, path: Path, expected: Any) -> None:
        if not isinstance(expected, dict):
            raise Malformed('expected an object, such as {"damage": 2}')
        for key, value in expected.items():
            with self._collecting((*path, key)):
                if key not in self.object_keys:
                    raise Malformed(unknown("key", key, self.object_keys))
                if key in ("card", "host", "targets"):
                    for name in value if isinstance(value, list) else [value]:
                        self.notation.check_thing(normal(str(name)))
