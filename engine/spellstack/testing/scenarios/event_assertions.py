"""A scenario's `events` and `no_events`: what has happened since the last `expect`."""

from collections.abc import Iterator, Sequence
from typing import Any

from spellstack.effects.syntax.parser import Vocabulary
from spellstack.kernel.refs import seat_name
from spellstack.text import normal, quoted
from spellstack_wire.views import Event

Spec = dict[str, Any]


def notable_texts(events: Sequence[Event]) -> list[str]:
    return [event.text for event in events if event.kind not in ("pass", "step")]


def event_spec(item: str | Spec, vocabulary: Vocabulary) -> Spec:
    """What one entry asks of an event, with each word as an event has it."""
    written = {"kind": item} if isinstance(item, str) else item
    spec = {k: value if k in ("amount", "text") else normal(value) for k, value in written.items()}
    # A card's word for an event will do too, but all the steps of a turn are of one kind.
    synonym = vocabulary.events.get(spec.get("kind", ""))
    if synonym and synonym.kind.name not in ("step", "turn"):
        spec["kind"] = synonym.kind.name
    return spec


def missing(specs: list[Spec], events: Sequence[Event]) -> Iterator[str]:
    """They must have come in this order; others may come between."""
    remaining = iter(events)
    for spec in specs:
        if not any(_matches(spec, event) for event in remaining):
            happened = " ".join(notable_texts(events)) or "nothing"
            yield f"events: no {quoted(spec)} at that point in: {happened}"
            return


def unwanted(specs: list[Spec], events: Sequence[Event]) -> Iterator[str]:
    return (f"no_events: {each.text}" for spec in specs for each in events if _matches(spec, each))


def _matches(spec: Spec, event: Event) -> bool:
    facts = {
        "kind": event.kind,
        "seat": "none" if event.seat is None else seat_name(event.seat),
        "card": "none" if event.subject is None else event.subject.card or event.subject.name,
        "source": "none" if event.source is None else event.source.card,
        "amount": event.amount,
        "text": event.text,
    }
    return all(facts[key] == value for key, value in spec.items())
