"""Plays a plan's games by their numbers, in one process."""

import threading
import time
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path

import spellstack
from spellstack.replay.file import Replay
from spellstack.server.accounts import Account
from spellstack.server.table import Table
from spellstack_tools.arena.entrants.sources import check_unchanged
from spellstack_tools.arena.plan import Entrant, Lineup, Plan
from spellstack_tools.arena.records import FinishedGame, GameResult, SeatStats
from spellstack_tools.runner.bot import Bot, find_bot
from spellstack_tools.runner.match_runner import MatchRunner, SeatReport
from spellstack_tools.runner.supervisor import BotSupervisor, Player

GAMES_CACHED = 128  # Compiled, one for each way of seating the decks.


class Guest(Player):
    """Connects from elsewhere, and forfeits each game after being away for `patience` seconds."""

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


class PlanRunner:
    """Any number of threads may `play` at once. `patience` is for a guest who is away."""

    def __init__(self, plan: Plan, matches: MatchRunner, patience: float = 0.0) -> None:
        self.matches = matches
        self._guests = {
            index: Guest(matches.manager.accounts[entrant.key], matches, patience)
            for index, entrant in enumerate(plan.entrants)
            if entrant.key
        }
        self._plan = plan
        self._have_loaded: set[int] = set()
        self._game = lru_cache(GAMES_CACHED)(lambda decks: spellstack.restore(plan.setup(decks)))

    def play(self, number: int) -> FinishedGame:
        plan, lineup = self._plan, self._plan.lineup(number)
        game, seed = self._game(lineup.decks), plan.draw_seed(number)
        with ExitStack() as leases:
            players = self._players(lineup, leases)
            table = self.matches.open_table(game, seed, plan.timeout)
            reports = self.matches.play(table, players)
        replay = table.recording.replay(plan.names(lineup))
        result = _result(number, replay, table, reports)
        return FinishedGame(result, plan.attachment(lineup, replay, game))

    def _players(self, lineup: Lineup, leases: ExitStack) -> list[Player]:
        plan, players = self._plan, list[Player]()
        for index in sorted(self._guests.keys() & lineup.entrants):
            leases.enter_context(self._guests[index].lock)
        for seat, index in enumerate(lineup.entrants):
            entrant = plan.entrants[index]
            # A file's process keeps to one seat, and so has one game of a rotation, but in a
            # competition no two games share a deal. A built-in bot remembers nothing.
            key = (
                (index, 0 if plan.is_competition else seat) if entrant.fingerprint else entrant.bot
            )
            find, deal = partial(_find_bot, entrant), plan.deal(lineup.number)
            guest = self._guests.get(index)
            players.append(guest or leases.enter_context(self.matches.bots.lease(find, key, deal)))
        for index, player in zip(lineup.entrants, players, strict=True):
            if not isinstance(player, BotSupervisor) or player.load():
                self._have_loaded.add(index)
            elif index not in self._have_loaded and not plan.is_competition:
                name = plan.entrants[index].name  # It never loaded, so the arguments are wrong.
                raise spellstack.SetupError(f"{name} {player.failure}:\n{player.stop()}")
        return players


def _find_bot(entrant: Entrant) -> Bot:
    check_unchanged(entrant)
    return find_bot(entrant.bot, Path(entrant.folder))


def _result(
    number: int, replay: Replay, table: Table, reports: dict[int, SeatReport]
) -> GameResult:
    first = next((entry.event.seat for entry in replay.events if entry.event.kind == "turn"), None)
    left = [player.seat for player in table.recording.state.view().players if not player.out]
    is_drawn = replay.outcome.winner is None and bool(left)
    seats = tuple(
        SeatStats(
            choices=seat.answers,
            seconds=round(seat.seconds_spent, 6),
            forfeit=reports[at].forfeit,
            output=reports[at].output,
            conceded=seat.conceded and not reports[at].forfeit,
            out=is_drawn and at not in left,
        )
        for at, seat in enumerate(table.seats)
    )
    outcome = replay.outcome
    return GameResult(number, replay.seed, outcome, first, replay.turns, replay.digest, seats)
