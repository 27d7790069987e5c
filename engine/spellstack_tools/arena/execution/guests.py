"""Guests: entrants who connect from elsewhere, with a lasting token."""

import threading
import time

from spellstack.server.accounts import Account
from spellstack.server.table import Table
from spellstack_tools.runner.match_runner import POLL_SECONDS, MatchRunner
from spellstack_tools.runner.supervisor import Player

DISMISS_SECONDS = 5.0  # For guests to hear that there are no more games.


class Guest(Player):
    """Forfeits each game that comes up after they have been away for `patience` seconds."""

    def __init__(self, account: Account, matches: MatchRunner, patience: float) -> None:
        self._account = account
        self.lock = threading.Lock()  # A guest plays one game at a time.
        self._matches = matches
        self._patience = patience

    def join(self, table: Table, seat: int, token: str) -> None:
        self._seat = table.seats[seat]
        self._matches.call(lambda: self._account.assign_seat(table, seat, token))

    def poll(self) -> str:
        is_late = time.monotonic() > self._account.last_seen + self._patience
        self.failure = "did not come" if is_late and not self._seat.name else ""
        return self.failure


def dismiss(matches: MatchRunner) -> None:
    """Tells the guests that there are no more games, and waits for those who were just here."""
    accounts, start = matches.manager.accounts.values(), time.monotonic()
    for account in accounts:
        matches.call(account.close)
    while time.monotonic() < start + DISMISS_SECONDS and any(
        account.last_seen > start - DISMISS_SECONDS and not account.was_told_closed
        for account in accounts
    ):
        time.sleep(POLL_SECONDS)
    time.sleep(POLL_SECONDS)  # The last refusal is on its way out.
