"""Finds what makes no sense in a scenario's steps, without taking them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape
from spellstack.kernel.events import KIND_NAMES
from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.staging.card_builder import COVER
from spellstack.staging.names import (
    CARD,
    CARDS,
    common_zones,
    extension_field,
    player_fields,
    values_in,
)
from spellstack.staging.object_names import Malformed, ObjectName, seat_named
from spellstack.testing.scenarios.assertions import WORD_LISTS
from spellstack.testing.scenarios.event_assertions import event_spec
from spellstack.testing.scenarios.notation import Expect, Notation
from spellstack.testing.scenarios.script import Line
from spellstack.text import normal, unknown

_SUBJECTS = ["outcome", "reason", "turn", "step", "active", "priority", "asked", "question"]
_SUBJECTS += ["options", "stack", "events", "no_events", "sees"]
_CARD_KEYS = ["card", "damage", "counters", "place", "controller", "owner", "zone"]
_CARD_KEYS += ["targets", "host"]
_CARD_FIELDS = {
    **dict.fromkeys(WORD_LISTS, shapes.WORDS),
    "printed": shapes.WORD,
    "altered": shapes.FLAG,
    "face_down": COVER,
    "paid": shapes.COUNTS,
    "why_not": shapes.TEXT,
}
_PILE = Field(CARDS.type | int, "a list of cards, or how many there are", required=False)
_EVENT = Shape(
    {
        **dict.fromkeys(["kind", "seat", "card", "source"], shapes.WORD.optional()),
        "amount": Field(int, "a whole number", required=False),
        "text": shapes.TEXT.optional(),
    }
)


class Validator(Notation):
    """Reads what steps expect, too. It notes `errors`, and goes on."""

    def __init__(self, definition: Definition, players: int, cards: Mapping[str, object]) -> None:
        super().__init__(definition, players, cards)
        rules = definition.rules
        self.card_keys = {
            *_CARD_KEYS,
            *_CARD_FIELDS,
            *rules.flags,
            *(stat.name for stat in rules.stats),
        }
        derived = dict.fromkeys(definition.traits.derived_values, shapes.INTEGER.optional())
        self.player = Shape(player_fields(definition, _PILE) | derived)
        self.seats = ["none", *map(seat_name, range(players))]
        self.words = {
            "step": [step.name for step in rules.steps],
            "outcome": [*self.seats, "draw"],
            **dict.fromkeys(("active", "priority", "asked"), self.seats),
        }
        self.errors: list[CardError] = []

    def validate(self, lines: list[Line]) -> list[CardError]:
        for path, raw in lines:
            with self._collecting(path):
                if isinstance(step := self.step(raw), Expect):
                    self.check_expectation((*path, "expect"), step.expected)
        return self.errors

    @contextmanager
    def _collecting(self, path: Path) -> Iterator[None]:
        try:
            yield
        except Malformed as error:
            self.errors.append(CardError(path, str(error)))
        except CardError as error:
            self.errors.append(error)

    def check_expectation(self, path: Path, expected: Any) -> None:
        if not isinstance(expected, dict) or not expected:
            raise Malformed('"expect" takes an object with something to check')
        for key, value in expected.items():
            with self._collecting((*path, key)):
                self._subject((*path, key), key, value)

    def _subject(self, path: Path, key: str, value: Any) -> None:
        if key in self.words:
            if not isinstance(value, str) or normal(value) not in self.words[key]:
                what = "player" if key in ("active", "priority", "asked") else key
                raise Malformed(unknown(what, str(value), self.words[key]))
        elif key == "stack" or key in common_zones(self.definition):
            self._pile(path, value)
        elif key in ("events", "no_events"):
            for at, item in enumerate(value if isinstance(value, list) and value else [None]):
                with self._collecting((*path, at)):
                    self._event((*path, at), key, item)
        elif field := extension_field(self.definition).get(key):
            STRICT.expect(field, value, path)
        elif key in _SUBJECTS:
            return
        elif seat_named(key, self.players) is not None:
            self._player(path, value)
        elif "." not in key and "#" not in key and normal(key) not in self.cards:
            is_small = len(self.cards) < 1_000  # Or each mistake would copy a whole large set.
            known = {*_SUBJECTS, *(self.cards if is_small else ())}
            raise Malformed(unknown("thing to expect", key, known))
        else:
            ObjectName.parse(key, self.cards)
            self._object(path, value)

    def _event(self, path: Path, key: str, item: Any) -> None:
        """Each word is checked, since "no_events" would be glad of a mistyped one."""
        if not isinstance(item, str | dict) or item == {}:
            raise Malformed(f'"{key}" is such as ["melt", {{"kind": "damage", "amount": 3}}]')
        written = STRICT.check(_EVENT, {"kind": item} if isinstance(item, str) else item, path)
        for name, word in event_spec(written, self.definition.vocabulary).items():
            if name == "kind" and word not in KIND_NAMES:
                if normal(written[name]) in self.definition.vocabulary.events:
                    advice = "expect what comes of it instead"
                    raise Malformed(f'only abilities hear of "{word}", so no log has it: {advice}')
                raise Malformed(unknown("kind of event", written[name], KIND_NAMES))
            if name == "seat" and word not in self.seats:
                raise Malformed(unknown("player", written[name], self.seats))
            if name in ("card", "source") and word not in self.seats and word not in self.cards:
                raise Malformed(unknown("card", written[name], self.cards))

    def _player(self, path: Path, expected: Any) -> None:
        if not isinstance(expected, dict) or not expected:
            raise Malformed(f"expected an object with some of: {', '.join(self.player.fields)}")
        for key, value in expected.items():
            with self._collecting((*path, key)):
                STRICT.check(self.player, {key: value}, path)
                list(values_in(self.definition.rules, {key: value}, path))
                if self.player.fields[key] is CARD:
                    self._card((*path, key), value)
                elif self.player.fields[key] is _PILE:
                    self._pile((*path, key), value)

    def _pile(self, path: Path, expected: Any) -> None:
        if not shapes.fits(_PILE, expected):
            raise shapes.mismatch(_PILE, expected, path)
        for at, item in enumerate(expected if isinstance(expected, list) else []):
            with self._collecting((*path, at)):
                if isinstance(item, dict) and not isinstance(item.get("card"), str):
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
                if key not in self.card_keys:
                    raise Malformed(unknown("key", key, self.card_keys))
                if key in _CARD_FIELDS:
                    STRICT.expect(_CARD_FIELDS[key], value, (*path, key))
                if key in ("card", "printed", "host", "targets"):
                    for name in value if isinstance(value, list) else [value]:
                        self.check_thing(normal(str(name)))
