"""A view as text, for `render`."""

from collections.abc import Iterable, Iterator

from spellstack import CardView, View


def view_lines(view: View) -> Iterator[str]:
    yield f"Turn {view.turn} (p{view.active + 1}'s): {view.step}."
    for player in view.players:
        seat = player.seat
        sizes = {zone.name: zone.size for zone in view.zones if zone.seat == seat and zone.size}
        yield f"p{seat + 1} (player_{seat}): {', '.join(_numbers(player.values | sizes))}"
        yield from _pile("hand", view.zone("hand", seat).cards)
        yield from _pile("play", (c for c in view.zone("play").cards if c.controller == seat))
    if view.stack:
        yield f"Stack, top first: {'; '.join(map(_card, view.stack))}"
    if view.prompt is not None:
        yield view.prompt.text
    if (outcome := view.outcome) is not None:
        result = "A draw" if outcome.winner is None else f"p{outcome.winner + 1} wins"
        yield f"{result} ({outcome.detail})."


def _pile(name: str, cards: Iterable[CardView]) -> Iterator[str]:
    if text := "; ".join(map(_card, cards)):
        yield f"  {name}: {text}"


def _card(card: CardView) -> str:
    details = [*_numbers(card.values), *card.tags, *(f"at {thing.name}" for thing in card.targets)]
    if card.host is not None and card.host not in card.targets:
        details.append(f"on {card.host.name}")
    if card.place is not None:
        details.append(f"slot {card.place}")
    return f"{card.name} ({', '.join(details)})" if details else card.name


def _numbers(values: dict[str, int]) -> list[str]:
    return [f"{name} {value}" for name, value in values.items() if value or "." not in name]
