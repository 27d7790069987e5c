"""Matchmaking: queues of players who want the same rules, and a table for each full group."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from spellstack.server.card_registry import CardRegistry, Rules
from spellstack.server.errors import ApiError
from spellstack.server.table import Table
from spellstack.server.table_manager import TableManager


@dataclass(frozen=True, eq=False)
class QueueEntry:
    rules: Rules
    room: str
    deck: str
    listed: bool
    token: str
    party: object  # Two of one party never meet: a bot wants an opponent, and not itself.
    seat: Callable[[Table, int], None]
    refuse: Callable[[ApiError], None]


class Matchmaker:
    """Nothing here is journalled: a place in a queue lasts only as long as its stream."""

    def __init__(self, manager: TableManager, registry: CardRegistry) -> None:
        self._manager = manager
        self._registry = registry
        # For each queue, each party's entries by token. Dicts keep the order of arrival.
        self._queues: dict[tuple[Rules, str], dict[object, dict[str, QueueEntry]]] = {}
        self._by_token: dict[str, QueueEntry] = {}

    def find(self, token: str) -> QueueEntry | None:
        return self._by_token.get(token)

    def add(self, entry: QueueEntry) -> None:
        # Checked now, so that only the player who brought a bad deck is refused.
        self._registry.game(entry.rules, [entry.deck] * entry.rules.players)
        self._manager.check_capacity()
        parties = self._queues.setdefault((entry.rules, entry.room), {})
        parties.setdefault(entry.party, {})[entry.token] = self._by_token[entry.token] = entry
        if len(parties) >= entry.rules.players:
            self._match([next(iter(entries.values())) for entries in parties.values()])

    def remove(self, entry: QueueEntry) -> None:
        if self._by_token.get(entry.token) is not entry:
            return
        del self._by_token[entry.token]
        parties = self._queues[entry.rules, entry.room]
        del parties[entry.party][entry.token]
        if not parties[entry.party]:
            del parties[entry.party]
        if not parties:
            del self._queues[entry.rules, entry.room]

    def _match(self, entries: list[QueueEntry]) -> None:
        secrets.SystemRandom().shuffle(entries)
        for entry in entries:
            self.remove(entry)
        rules = entries[0].rules
        try:
            game = self._registry.game(rules, [entry.deck for entry in entries])
            clock = self._manager.clock(rules.for_people)
            listed = all(entry.listed for entry in entries)
            table = self._manager.open_table(game, clock=clock, listed=listed)
        except Exception as error:  # A deck may have left the registry since it was checked.
            for entry in entries:
                entry.refuse(ApiError.from_exception(error))
            return
        for entry in entries:
            self._manager.assign_seat(table, entry.token)
        for seat, entry in enumerate(entries):
            entry.seat(table, seat)
