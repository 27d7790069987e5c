"""Narrates a game from its events, with the stack drawn down the margin.

┌ p1 plays Slag Bolt at p2.
│ ┌ p2 answers Slag Bolt with Douse.
│ └ Douse resolves.
└ Slag Bolt is countered.
"""

import sys
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from spellstack_clients.sdk import Event
from spellstack_clients.text.terminal import BOLD, FAINT, can_print, say

# Bookkeeping that a reader can do without. A kind that we do not know is always narrated.
NOISE = frozenset({"pass", "step", "end"})
NOTE = "bot's note"  # The kind of a line of one. No game has it: a replay's reader adds these.
# These never follow from a resolution, so they end the list of its effects.
FRESH_STARTS = frozenset({"pass", "step", "turn", "melt", "sacrifice_from_hand", "concede"})
DEPARTURES = {"defeat": "is defeated", "concede": "concedes"}
MAX_DEPTH_DRAWN = 8


class Role(Enum):
    """What an event has to do with the stack."""

    OPENS = auto()
    CLOSES = auto()
    UNANSWERED = auto()  # It went on an empty stack, and resolved before anything else happened.
    EFFECT = auto()
    NONE = auto()


class Margin(NamedTuple):
    opens: str
    waits: str
    closes: str
    unanswered: str


DRAWN = Margin("┌", "│", "└", "•")
ASCII = Margin("+", "|", "-", "*")


def narrate(events: Iterable[Event]) -> None:
    """Prints the narration, as the events come."""
    margin = DRAWN if can_print("".join(DRAWN)) else ASCII
    say(
        f"{margin.opens} goes on the stack   {margin.waits} waits   {margin.closes} leaves it   "
        f"{margin.unanswered} goes on and resolves unanswered"
    )
    say()
    for event, role in narrated(events):
        if event.kind == "turn":
            say()
            say(event.text, BOLD)
        else:
            say(f"  {margin_of(event, role, margin)}{event.text}", FAINT * (event.kind == NOTE))
        sys.stdout.flush()


def narrated(events: Iterable[Event]) -> Iterator[tuple[Event, Role]]:
    """Leaves out noise, and makes one line of an item that nobody answered."""
    lone: Event | None = None  # Held back until we know whether it is answered.
    for event, role in _with_roles(_merged(events)):
        if lone and event.kind == "resolve":
            yield lone, Role.UNANSWERED
            lone = None
            continue
        if lone:
            yield lone, Role.OPENS
        lone = event if role is Role.OPENS and event.depth == 1 else None
        if not lone:
            yield event, role
    if lone:
        yield lone, Role.OPENS


def _merged(events: Iterable[Event]) -> Iterator[Event]:
    """Makes one line of a strike and its damage, and of a card's place and its entry."""
    held: Event | None = None
    for event in events:
        if held and (both := _as_one(held, event)):
            yield both
            held = None
            continue
        if held:
            yield held
        held = event if event.kind in ("strike", "place") else None
        if not held:
            yield event
    if held:
        yield held


def _as_one(first: Event, second: Event) -> Event | None:
    match first.kind, second.kind:
        case "place", "enter" if second.subject == first.subject:
            return first
        case "strike", "damage" if second.source == first.subject:
            return replace(second, text=f"{first.text} {second.text}")
    return None


def _with_roles(events: Iterable[Event]) -> Iterator[tuple[Event, Role]]:
    resolving: Event | None = None
    for event in events:
        if event.kind in FRESH_STARTS or event.begins_play or event.stack_change > 0:
            resolving = None
        if event.kind == NOTE:
            yield event, Role.NONE
        elif event.stack_change > 0:
            yield event, Role.OPENS
        elif event.stack_change < 0:
            resolving = event
            yield event, Role.CLOSES
        elif event.kind not in NOISE and not (resolving and _is_arrival(event, resolving)):
            yield event, Role.EFFECT if resolving else Role.NONE


def _is_arrival(event: Event, resolving: Event) -> bool:
    """Whether it says only that a card which has just resolved enters play."""
    card, item = event.subject, resolving.subject
    return event.kind == "enter" and bool(card and item and card.name == item.name)


def departures(events: Iterable[Event]) -> list[str]:
    """Who went out of a game, in order."""
    return [
        f"p{event.seat + 1} {DEPARTURES[event.kind]} "
        + (f"in turn {event.turn}." if event.turn else "before the first turn.")
        for event in events
        if event.kind in DEPARTURES and event.seat is not None
    ]


def margin_of(event: Event, role: Role, margin: Margin) -> str:
    below = event.depth - (event.stack_change > 0)
    waiting = f"{margin.waits} " * min(below, MAX_DEPTH_DRAWN)
    if below > MAX_DEPTH_DRAWN:
        waiting += f"({below}) "
    marks = {
        Role.OPENS: f"{margin.opens} ",
        Role.CLOSES: f"{margin.closes} ",
        Role.UNANSWERED: f"{margin.unanswered} ",
        Role.EFFECT: "    ",
    }
    return waiting + marks.get(role, "")
