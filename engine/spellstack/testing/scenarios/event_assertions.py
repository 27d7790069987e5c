"""A scenario's `events` and `no_events`: what has happened since the last `expect`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.effects.syntax.shapes import Shape
from spellstack.kernel.events import KIND_NAMES
from spellstack.kernel.refs import seat_name
from spellstack.staging.names import CARDS
from spellstack.staging.object_names import Malformed
from spellstack.text import normal, quoted, unknown
from spellstack_wire.views import Event

_EVENT = Shape(
    {
        **dict.fromkeys(["kind", "seat", "card", "source"], shapes.WORD.optional()),
        "amount": shapes.Field(int, "a whole number", required=False),
        "text": shapes.TEXT.optional(),
    }
)


def notable_texts(events: Sequence[Event]) -> list[str]:
    return [event.text for event in events if event.kind not in ("pass", "step")]


class EventAssertions:
    def __init__(
        self,
        events: Sequence[Event],
        vocabulary: Vocabulary,
        players: int,
        known_cards: Mapping[str, object],
    ) -> None:
        self.events = events
        # A card's word for an event will do too, but all the steps of a turn are of one kind.
        kinds = {word: each.kind.name for word, each in vocabulary.events.items()}
        self.synonyms = {word: kind for word, kind in kinds.items() if kind not in ("step", "turn")}
        self.seats = ["none", *(seat_name(seat) for seat in range(players))]
        self.known_cards = known_cards

    def missing(self, expected: Any) -> Iterator[str]:
        """They must have come in this order; others may come between."""
        remaining = iter(self.events)
        for spec in self.specs("events", expected):
            if not any(_matches(spec, event) for event in remaining):
                happened = " ".join(notable_texts(self.events)) or "nothing"
                yield f"events: no {quoted(spec)} at that point in: {happened}"
                return

    def unwanted(self, expected: Any) -> Iterator[str]:
        for spec in self.specs("no_events", expected):
            yield from (f"no_events: {e.text}" for e in self.events if _matches(spec, e))

    def specs(self, key: str, expected: Any) -> list[dict[str, Any]]:
        """Each word is checked, since "no_events" would be glad of a mistyped one."""
        if not shapes.fits(CARDS, expected) or not expected or {} in expected:
            raise Malformed(f'"{key}" is such as ["melt", {{"kind": "damage", "amount": 3}}]')
        specs = [{"kind": item} if isinstance(item, str) else item for item in expected]
        for at, spec in enumerate(specs):
            STRICT.check(_EVENT, spec, (key, at))
        return [{name: self._value(name, value) for name, value in spec.items()} for spec in specs]

    def _value(self, key: str, value: Any) -> Any:
        if key in ("amount", "text"):
            return value
        word = normal(value)
        if key == "kind":
            word = self.synonyms.get(word, word)
            if word not in KIND_NAMES:
                raise Malformed(unknown("kind of event", value, KIND_NAMES))
        elif key == "seat" and word not in self.seats:
            raise Malformed(unknown("player", value, self.seats))
        elif word not in self.seats and word not in self.known_cards:
            raise Malformed(unknown("card", value, self.known_cards))
        return word


def _matches(spec: dict[str, Any], event: Event) -> bool:
    facts = {
        "kind": event.kind,
        "seat": "none" if event.seat is None else seat_name(event.seat),
        "card": "none" if event.subject is None else event.subject.card or event.subject.name,
        "source": "none" if event.source is None else event.source.card,
        "amount": event.amount,
        "text": event.text,
    }
    return all(facts[key] == value for key, value in spec.items())
