"""How long each update stays on the screen, so that a person can follow the game."""

from collections.abc import Sequence

from spellstack_clients.sdk import Event
from spellstack_clients.text.narration import NOISE

# Seconds, at the usual pace.
NEW_ITEM = 1.2  # There is a card to read.
NEW_TURN = 0.7
ACTION = 0.55
OWN_ACTION = 0.15  # One knows what one has just done.
PACES = (4.0, 2.0, 1.0, 0.5, 0.25, 0.0)


class Pace:
    def __init__(self, factor: float) -> None:
        self.factor = factor

    def seconds(self, events: Sequence[Event], you: int | None, active: int) -> float:
        return self.factor * max((_seconds(event, you, active) for event in events), default=0)

    def change(self, step: int) -> str:
        """1 quickens it and -1 slows it. Says what it is now."""
        if step > 0:
            self.factor = next((pace for pace in PACES if pace < self.factor), self.factor)
        else:
            self.factor = next((pace for pace in PACES[::-1] if pace > self.factor), self.factor)
        return f"Pauses are now {self.factor:g} times the usual." if self.factor else "No pauses."


def _seconds(event: Event, you: int | None, active: int) -> float:
    if event.kind in NOISE:
        return 0
    if event.kind == "turn":
        return NEW_TURN
    if event.stack_change > 0:
        return OWN_ACTION if event.seat == you else NEW_ITEM
    return OWN_ACTION if active == you and event.kind not in ("strike", "damage") else ACTION
