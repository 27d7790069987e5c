"""Matches those who wait for the same game."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from spellstack.server.card_registry import CardRegistry, Rules
from spellstack.server.errors import Refused
from spellstack.server.table import Table
from spellstack.server.table_manager import TableManager


@dataclass(frozen=True, eq=False)
class Waiter:
    rules: Rules
    room: str
    deck: str
    listed: bool
    token: str
    party: object  # Two of one party never meet: a bot wants an opponent, and not itself.
    seat: Callable[[Table, int], None]
    refuse: Callable[[Refused], None]


class Queues:
    """Nothing here is journalled: a place in a queue lasts only as long as its stream."""

    def __init__(self, hall: TableManager, library: CardRegistry) -> None:
        self._hall = hall
        self._library = library
        # For each queue, each party's waiters by token. Dicts keep the order of arrival.
        self._queues: dict[tuple[Rules, str], dict[object, dict[str, Waiter]]] = {}
        self._by_token: dict[str, Waiter] = {}

    def find(self, token: str) -> Waiter | None:
        return self._by_token.get(token)

    def add(self, waiter: Waiter) -> None:
        # Tried now, so that a bad deck is refused to the one who brought it.
        self._library.game(waiter.rules, [waiter.deck] * waiter.rules.players)
        self._hall.check_room()
        parties = self._queues.setdefault((waiter.rules, waiter.room), {})
        parties.setdefault(waiter.party, {})[waiter.token] = self._by_token[waiter.token] = waiter
        if len(parties) >= waiter.rules.players:
            self._match([next(iter(waiters.values())) for waiters in parties.values()])

    def remove(self, waiter: Waiter) -> None:
        if self._by_token.get(waiter.token) is not waiter:
            return
        del self._by_token[waiter.token]
        parties = self._queues[waiter.rules, waiter.room]
        del parties[waiter.party][waiter.token]
        if not parties[waiter.party]:
            del parties[waiter.party]
        if not parties:
            del self._queues[waiter.rules, waiter.room]

    def _match(self, waiters: list[Waiter]) -> None:
        secrets.SystemRandom().shuffle(waiters)
        for waiter in waiters:
            self.remove(waiter)
        rules = waiters[0].rules
        try:
            game = self._library.game(rules, [waiter.deck for waiter in waiters])
            clock = self._hall.clock(rules.for_people)
            listed = all(waiter.listed for waiter in waiters)
            table = self._hall.open_table(game, clock=clock, listed=listed)
        except Exception as error:  # A deck may have gone from the library since it was tried.
            for waiter in waiters:
                waiter.refuse(Refused.of(error))
            return
        for waiter in waiters:
            self._hall.admit(table, waiter.token)
        for seat, waiter in enumerate(waiters):
            waiter.seat(table, seat)
