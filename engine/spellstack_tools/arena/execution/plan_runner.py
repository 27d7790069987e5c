"""Plays a plan's games by their numbers, in one process."""

import threading
import time
from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path

import spellstack
from spellstack.replay.file import Replay
from spellstack.replay.recorder import Recording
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


class _Backlog:
    """The games of a batch that have not been played."""

    def __init__(self, plan: Plan, numbers: Sequence[int]) -> None:
        self.seeds = {plan.lineup(number): plan.draw_seed(number) for number in numbers}
        self.begun: set[Lineup] = set()
        self._plan = plan
        self._deadline = time.monotonic() + LONGEST_BATCH

    def may_begin(self, lineup: Lineup) -> bool:
        """A game that another's failure broke off is played again here, with its seed."""
        return lineup in self.begun or not self.begun or time.monotonic() < self._deadline

    def next_together(self) -> dict[int, Lineup]:
        """By their deals, some games that have the same entrants in the same seats."""
        ready, together = [*filter(self.may_begin, self.seeds)], dict[int, Lineup]()
        for lineup in ready:
            if lineup.entrants == ready[0].entrants:
                together.setdefault(self._plan.deal(lineup.number), lineup)
        return together


class PlanRunner:
    """Any number of threads may `play` at once. `patience` is for a guest who is away."""

    def __init__(self, plan: Plan, matches: MatchRunner, patience: float = 0.0) -> None:
        self.matches = matches
        matches.bots.stops_oldest = plan.is_in_blocks
        self.plan = plan
        self._patience = patience
        # A guest plays one game at a time.
        self._guests = {n: threading.Lock() for n, each in enumerate(plan.entrants) if each.key}
        self._have_loaded: set[int] = set()
        self._game = lru_cache(GAMES_CACHED)(plan.load)

    def play(self, numbers: Sequence[int]) -> Batch:
        start, backlog = time.monotonic(), _Backlog(self.plan, numbers)
        played: list[FinishedGame] = []
        try:
            while lineups := backlog.next_together():
                played += self._play_together(lineups, backlog)
        except spellstack.SetupError:
            if not played:  # Otherwise it comes again with the games that are left.
                raise
        return Batch(played, time.monotonic() - start, self.matches.bots.take_demotions())

    def _play_together(self, lineups: dict[int, Lineup], backlog: _Backlog) -> list[FinishedGame]:
        """Until a process fails."""
        plan, tables, played = self.plan, dict[Table, Lineup](), dict[Lineup, FinishedGame]()
        games = {each.decks: self._game(each.decks) for each in lineups.values()}
        waiting = filter(backlog.may_begin, lineups.values())

        def next_table() -> Table | None:
            if not (lineup := next(waiting, None)):
                return None
            backlog.begun.add(lineup)
            for player in players:
                player.show(plan.deal(lineup.number))
            game, seed = games[lineup.decks], backlog.seeds[lineup]
            table = self.matches.manager.open_table(game, seed, clock_for(plan.timeout))
            tables[table] = lineup
            return table

        with ExitStack() as leases:
            players = self._players(next(iter(lineups.values())).entrants, [*lineups], leases)
            for table, reports in self.matches.play(players, next_table):
                lineup = tables.pop(table)
                replay = table.recording.packed_replay(plan.names(lineup))
                result = _result(lineup.number, replay.head, table, reports)
                played[lineup] = FinishedGame(result, plan.attachment(lineup, replay, table.game))
        if any(player.has_mixed_games for player in players):
            return []
        for lineup in played:
            del backlog.seeds[lineup]
        return [*played.values()]

    def _players(
        self, seated: tuple[int, ...], deals: list[int], leases: ExitStack
    ) -> list[Player]:
        plan, players = self.plan, list[Player]()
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
    return find_bot(entrant.bot, Path(entrant.folder)).is_built_in


def _find_bot(entrant: Entrant) -> Bot:
    check_unchanged(entrant)
    return find_bot(entrant.bot, Path(entrant.folder))


def seats_out(recording: Recording) -> list[bool]:
    """Those that were out of a drawn game that others played on."""
    if recording.outcome and recording.outcome.winner is None:
        is_out = [player.out for player in recording.state.view().players]
        if not all(is_out):
            return is_out
    return [False] * recording.game.players


def _result(number: int, replay: Replay, table: Table, reports: Reports) -> GameResult:
    is_out = seats_out(table.recording)
    seats = tuple(
        SeatStats(
            choices=seat.answers,
            seconds=round(seat.seconds_spent, 6),
            forfeit=reports[at].forfeit,
            output=reports[at].output,
            conceded=seat.conceded and not reports[at].forfeit,
            out=is_out[at],
            never_joined=reports[at].never_joined,
        )
        for at, seat in enumerate(table.seats)
    )
    outcome, first = replay.outcome, table.recording.first
    return GameResult(number, replay.seed, outcome, first, replay.turns, replay.digest, seats)
