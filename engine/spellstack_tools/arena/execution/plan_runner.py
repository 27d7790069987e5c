"""Plays a plan's games by their numbers, in one process."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path

import spellstack
from spellstack.replay.file import Replay
from spellstack.server.accounts import Account
from spellstack.server.table import Table
from spellstack_tools.arena.entrants.sources import check_unchanged
from spellstack_tools.arena.plan import Entrant, Lineup, Plan
from spellstack_tools.arena.records import Batch, FinishedGame, GameResult, SeatStats
from spellstack_tools.runner.bot import Bot, find_bot
from spellstack_tools.runner.match_runner import MatchRunner, Reports, clock_for
from spellstack_tools.runner.player import Player
from spellstack_tools.runner.supervisor import BotSupervisor

GAMES_CACHED = 128  # Compiled, one for each way of seating the decks.
LONGEST_BATCH = 10.0  # Seconds, after which a worker begins no more games and hands in what it has.


class Guest(Player):
    """Connects from elsewhere, and forfeits its game after being away for `patience` seconds."""

    def __init__(self, account: Account, patience: float) -> None:
        self._account = account
        self._patience = patience

    def join(self, table: Table, seat: int, token: str) -> None:
        self.culprit, self._seat = table, table.seats[seat]
        self._account.assign_seat(table, seat, token)

    def poll(self) -> None:
        is_late = time.monotonic() > self._account.last_seen + self._patience
        self.is_broken = is_late and not self._seat.name
        self.failure = "did not come" * self.is_broken


class PlanRunner:
    """Any number of threads may `play` at once. `patience` is for a guest who is away."""

    def __init__(self, plan: Plan, matches: MatchRunner, patience: float = 0.0) -> None:
        self.matches = matches
        self._plan = plan
        self._patience = patience
        # A guest plays one game at a time.
        self._guests = {n: threading.Lock() for n, each in enumerate(plan.entrants) if each.key}
        self._have_loaded: set[int] = set()
        self._game = lru_cache(GAMES_CACHED)(lambda decks: spellstack.restore(plan.setup(decks)))

    def play(self, numbers: Sequence[int]) -> Batch:
        """The games with the same entrants in the same seats are played together."""
        start, played, begun = time.monotonic(), list[FinishedGame](), set[Lineup]()
        by_entrants = defaultdict[tuple[int, ...], dict[Lineup, int]](dict)  # With their seeds.
        for lineup in map(self._plan.lineup, numbers):
            by_entrants[lineup.entrants][lineup] = self._plan.draw_seed(lineup.number)

        def may_begin(lineup: Lineup) -> bool:
            """A game that another's failure broke off is played again here, with its seed."""
            return lineup in begun or not begun or time.monotonic() < start + LONGEST_BATCH

        try:
            for games in by_entrants.values():
                while any(map(may_begin, games)):
                    played += self._play_together(games, may_begin, begun.add)
        except spellstack.SetupError:
            if not played:  # Otherwise it comes again with the games that are left.
                raise
        return Batch(played, time.monotonic() - start)

    def _play_together(
        self,
        games: dict[Lineup, int],
        may_begin: Callable[[Lineup], bool],
        on_begin: Callable[[Lineup], None],
    ) -> Iterator[FinishedGame]:
        """Until a process fails. Removes the games that it yields."""
        plan, tables = self._plan, dict[Table, Lineup]()
        # A process may have only one game of a deal.
        deals = {plan.deal(each.number): each for each in reversed(games) if may_begin(each)}
        if not deals:
            return
        lineups = sorted(deals.values())
        compiled = {each.decks: self._game(each.decks) for each in lineups}
        waiting = filter(may_begin, lineups)

        def next_table() -> Table | None:
            if not (lineup := next(waiting, None)):
                return None
            on_begin(lineup)
            for player in players:
                if isinstance(player, BotSupervisor):
                    player.show(plan.deal(lineup.number))
            game, clock = compiled[lineup.decks], clock_for(plan.timeout)
            tables[table := self.matches.manager.open_table(game, games[lineup], clock)] = lineup
            return table

        with ExitStack() as leases:
            players = self._players(lineups[0].entrants, [*deals], leases)
            for table, reports in self.matches.play(players, next_table):
                del games[lineup := tables.pop(table)]
                replay = table.recording.packed_replay(plan.names(lineup))
                result = _result(lineup.number, replay.head, table, reports)
                yield FinishedGame(result, plan.attachment(lineup, replay, table.game))

    def _players(
        self, seated: tuple[int, ...], deals: list[int], leases: ExitStack
    ) -> list[Player]:
        plan, players = self._plan, list[Player]()
        for index in sorted(self._guests.keys() & seated):
            leases.enter_context(self._guests[index])
        for seat, index in enumerate(seated):
            entrant = plan.entrants[index]
            if entrant.key:
                players.append(Guest(self.matches.manager.accounts[entrant.key], self._patience))
                continue
            # A process keeps to one seat, and so has one game of a rotation, but in a competition
            # no two games share a deal. A built-in bot remembers nothing.
            key: Hashable = (index, 0 if plan.is_competition else seat)
            if not entrant.fingerprint and _is_built_in(entrant):
                key = entrant.bot
            lease = self.matches.bots.lease(partial(_find_bot, entrant), key, deals)
            players.append(leases.enter_context(lease))
        for index, player in zip(seated, players, strict=True):
            if not isinstance(player, BotSupervisor) or player.load():
                self._have_loaded.add(index)
            elif index not in self._have_loaded and not plan.is_competition:
                name = plan.entrants[index].name  # It never loaded, so the arguments are wrong.
                raise spellstack.SetupError(f"{name} {player.failure}:\n{player.stop()}")
        return players


@lru_cache(GAMES_CACHED)
def _is_built_in(entrant: Entrant) -> bool:
    return find_bot(entrant.bot, Path(entrant.folder)).is_python


def _find_bot(entrant: Entrant) -> Bot:
    check_unchanged(entrant)
    return find_bot(entrant.bot, Path(entrant.folder))


def _result(number: int, replay: Replay, table: Table, reports: Reports) -> GameResult:
    is_out = [False] * len(table.seats)
    if replay.outcome.winner is None:
        is_out = [player.out for player in table.recording.state.view().players]
    seats = tuple(
        SeatStats(
            choices=seat.answers,
            seconds=round(seat.seconds_spent, 6),
            forfeit=reports[at].forfeit,
            output=reports[at].output,
            conceded=seat.conceded and not reports[at].forfeit,
            out=is_out[at] and not all(is_out),
        )
        for at, seat in enumerate(table.seats)
    )
    outcome, first = replay.outcome, table.recording.first
    return GameResult(number, replay.seed, outcome, first, replay.turns, replay.digest, seats)
