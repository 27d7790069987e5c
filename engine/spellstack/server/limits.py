"""The server's limits and its rate limiter. The host is exempt from the per-client limits."""

import asyncio
from dataclasses import dataclass
from time import monotonic, perf_counter

from spellstack.server.errors import ApiError, Reason
from spellstack_wire.text import CONTROL

REQUEST_BYTES = 1024 * 1024
NAME_LENGTH = 64
BURST_SECONDS = 10  # A client may save up this many seconds of its rate.
PEOPLE_FACTOR = 10  # People get this many times a bot's time.
SLICE_SECONDS = 0.002  # No client's work holds the event loop for much longer.
LONG_SECONDS = 0.005  # But one step on a very large board can.
PAUSE_SECONDS = 0.001
EVENTS_PER_CALL = 500  # Unpacking this much of a replay counts as one call.
NOTE_BYTES_PER_CALL = 16 * 1024  # And so does this much of its notes.


@dataclass(frozen=True)
class Limits:
    choice_seconds: float = 60.0
    game_seconds: float = 1_800.0
    seating_seconds: float = 900.0
    tables: int = 2_000
    rate: float = 200.0  # For each second: calls, KiB uploaded, and commands that move no game.
    replays: int = 10_000
    client_tables: int = 1_000  # That one client has created, sits at or queues for.
    waiting_tables: int = 100  # Of those, the ones whose games have not begun.
    streams: int = 64  # For one client.
    handles: int = 4_096  # On one stream.
    spectators: int = 64  # At one table.
    unsent_bytes: int = 4 * 1024 * 1024  # On one stream.
    upload_bytes: int = 256 * 1024
    upload_cards: int = 500
    upload_work: int = 50_000  # The work_limit of a game with uploaded cards.
    upload_objects: int = 1_000  # And its object_limit.
    upload_options: int = 5_000  # In one of its questions.
    upload_question_bytes: int = 4 * 1024 * 1024
    upload_events: int = 50_000  # In the whole game. One with several targets counts for each.
    events: int = 300_000  # In any other game. Random play in the Realm can pass 100,000.
    note_bytes: int = 1024 * 1024  # A seat whose notes in a game reach this can add no more.
    search_steps: int = 20_000  # In one call.


class TokenBucket:
    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._used = 0.0
        self._updated_at = monotonic()

    def used(self) -> float:
        before, self._updated_at = self._updated_at, monotonic()
        if self._updated_at > before:
            self._used = max(0.0, self._used - (self._updated_at - before) * self._rate)
        return self._used

    def spend(self, cost: float = 1) -> bool:
        """False, and nothing is spent, if there is not enough left."""
        if self.used() + cost > self._rate * BURST_SECONDS:
            return False
        self.charge(cost)
        return True

    def charge(self, cost: float) -> None:
        """For work whose size is known only when it is done."""
        self._used += cost


async def yield_to_loop(busy_since: float) -> None:
    """A reply takes several rounds of the event loop, so after long work one round is too few."""
    await asyncio.sleep(PAUSE_SECONDS if perf_counter() - busy_since > LONG_SECONDS else 0)


def check_name(what: str, text: str) -> str:
    if len(text) > NAME_LENGTH or CONTROL.search(text):
        raise ApiError(Reason.INVALID, f"{what} must be at most {NAME_LENGTH} printable characters")
    return text
