"""A view as text, under the names that a program reads it by."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from spellstack_wire.text import one_line

# The engine's and the SDK's have the same fields, and neither can be imported here.
View: TypeAlias = Any
CardView: TypeAlias = Any
MOST_CARDS = 20  # Of one pile.


def view_lines(view: View) -> Iterator[str]:
    """Safe to print, whatever a server or an old replay calls its cards."""
    return map(one_line, _lines(view))


def _lines(view: View) -> Iterator[str]:
    yield f"Turn {view.turn} (p{view.active + 1}'s): {view.step}."
    play = [card for zone in view.zones if zone.name == "play" for card in zone.cards]
    for player in view.players:
        seat = player.seat
        out = ", out" if player.out and view.outcome is None else ""
        yield f"p{seat + 1} (seat {seat}{out}): {', '.join(_numbers(player.values))}"
        yield from _pile("play", [card for card in play if card.controller == seat])
        yield from _zones(zone for zone in view.zones if zone.seat == seat)
    shared = [
        *_pile("play", [card for card in play if card.controller is None]),
        *_zones(zone for zone in view.zones if zone.seat is None and zone.name != "play"),
    ]
    if shared:
        yield from ("Shared:", *shared)
    if view.stack:
        yield f"Stack, top first: {'; '.join(map(_card, view.stack))}"
    if view.prompt is not None:
        yield view.prompt.text
    if (outcome := view.outcome) is not None:
        result = "A draw" if outcome.winner is None else f"p{outcome.winner + 1} wins"
        yield f"{result} ({outcome.detail})."


def _zones(zones: Iterable[Any]) -> Iterator[str]:
    for zone in zones:
        yield from _pile(zone.name, zone.cards, hidden=zone.size - len(zone.cards))


def _pile(name: str, cards: Sequence[CardView], hidden: int = 0) -> Iterator[str]:
    parts = [*map(_card, cards[:MOST_CARDS])]
    parts += [f"{len(cards) - MOST_CARDS} more"] * (len(cards) > MOST_CARDS)
    parts += [f"{hidden} hidden"] * (hidden > 0)
    if parts:
        yield f"  {name}: {'; '.join(parts)}"


def _card(card: CardView) -> str:
    details = [*_numbers(card.values), *card.tags, *(f"at {thing.name}" for thing in card.targets)]
    if card.host is not None and card.host not in card.targets:
        details.append(f"on {card.host.name}")
    if card.place is not None:
        details.append(f"place {card.place}")
    return f"{card.name} ({', '.join(details)})" if details else card.name


def _numbers(values: dict[str, int]) -> list[str]:
    return [f"{name} {value}" for name, value in values.items() if value or "." not in name]
