"""Runs trials on a real server, and says what a bot got wrong in each."""

import threading
from collections.abc import Generator, Iterable
from random import Random

from msgspec import Struct

from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack.server.table_manager import TableManager
from spellstack.server.updates import Listener, Update
from spellstack_clients.sdk import Server
from spellstack_tools.botcheck.trials import Trial
from spellstack_tools.runner.players import (
    HOW_TO_JOIN,
    NOT_JOINED,
    CommandPlayer,
    Player,
    PythonPlayer,
)
from spellstack_tools.runner.processes import EXIT_SECONDS, Bot
from spellstack_tools.runner.referee import LIMITS, play_served

HARMLESS = (Reason.STALE, Reason.NO_GAME)  # A correct bot's answer can cross with the end.
MOST_REFUSALS = 3
MOST_OPTIONS = 8
AFTER_CUT = "On UNAVAILABLE, open a new stream and join again with the same token."


class Finding(Struct, frozen=True):
    trial: str
    problem: str  # Empty if it passed.
    notes: list[str]
    output: str


def examine(bot: Bot, trials: Iterable[Trial], timeout: float) -> Generator[Finding, None, None]:
    with BackgroundServer(TableManager(limits=LIMITS)) as server:
        door = Server(server.address)
        python = PythonPlayer(bot, door) if bot.is_python else None
        try:
            for trial in trials:
                if python:
                    python.prepare_for(trial.seed)
                    if not python.load():
                        yield Finding("loading", python.trouble(), [], python.stop())
                        return
                player = python or CommandPlayer(bot, door, timeout)
                yield _Sitting(server, trial, timeout).examine(player)
        finally:
            if python:
                python.stop()


class _Sitting:
    """One trial. But for `examine`, it runs on the server's event loop."""

    def __init__(self, server: BackgroundServer, trial: Trial, timeout: float) -> None:
        self._server = server
        self._trial = trial
        self._refusals: list[ApiError] = []
        self._question = ""
        self._was_cut = False
        self._table = server.call(lambda: self._open(timeout))

    def examine(self, player: Player) -> Finding:
        trial, table = self._trial, self._table
        seats = range(len(table.seats))
        players = [player if seat == trial.seat else _House(self._server) for seat in seats]
        problem = "was interrupted"
        try:
            forfeits = play_served(self._server, table, players, threading.Event())
            problem = forfeits.get(trial.seat, "")
        finally:
            output = player.rise(forfeited=bool(problem))
        faults = [refusal for refusal in self._refusals if refusal.reason not in HARMLESS]
        told = self._refusals if problem.startswith("gave no answer") else faults
        notes = [f"The server refused: {refusal}" for refusal in told]
        if table.seats[trial.seat].conceded:
            problem = problem or "conceded, and did not answer"
            notes += [self._question] * bool(self._question) + [AFTER_CUT] * self._was_cut
            notes += [HOW_TO_JOIN] * problem.endswith(NOT_JOINED)
        elif faults:
            problem = "sent a command that was refused"
        elif isinstance(player, CommandPlayer):
            problem = _parting(player.ending)
        return Finding(trial.name, problem, notes if problem else [], output)

    def _open(self, timeout: float) -> Table:
        manager, trial = self._server.manager, self._trial
        table = manager.open_table(trial.game, trial.seed, Clock(timeout))
        for option in trial.opening:
            table.recording.answer(option)
        table.on_change.append(self._watch)
        manager.on_refusal = [self._note_refusal]
        return table

    def _note_refusal(self, refusal: ApiError) -> None:
        if len(self._refusals) < MOST_REFUSALS or refusal.reason not in HARMLESS:
            self._refusals[MOST_REFUSALS - 1 :] = [refusal]

    def _watch(self, table: Table) -> None:
        trial, seat = self._trial, table.seats[self._trial.seat]
        if table.asked == trial.seat:
            self._question = _describe(table)
            if seat.answers == trial.cut_after and not self._was_cut:
                self._was_cut = True
                self._server.service.drop_streams()
        if seat.name and seat.answers == trial.answers:
            for other in set(range(len(table.seats))) - {trial.seat}:
                self._server.loop.call_soon(table.concede, other)


def _describe(table: Table) -> str:
    state = table.recording.state
    prompt, options = state.view(state.seat).prompt, state.options()
    assert prompt
    texts = [*map(state.describe, options[:MOST_OPTIONS]), *["..."] * (len(options) > MOST_OPTIONS)]
    return f'It was asked "{prompt.kind}" in turn {state.turn}: {prompt.text} [{"; ".join(texts)}]'


def _parting(ending: str | None) -> str:
    if ending is None:
        return f"still ran {EXIT_SECONDS:g} s after its game: stop at the view with an outcome"
    return "" if ending.endswith("status 0") else f"{ending} after its game"


class _House(Listener):
    """An opponent that plays at random, inside the server."""

    def __init__(self, server: BackgroundServer) -> None:
        self._server = server

    def sit(self, table: Table, seat: int, token: str) -> None:
        self._table, self._seat, self._chance = table, seat, Random(seat)
        self._server.call(lambda: table.sit(seat, self, "the house"))

    def trouble(self) -> str:
        return ""

    def rise(self, forfeited: bool) -> str:
        return ""

    def send(self, update: Update) -> None:
        if update.options:
            choice = self._chance.randrange(len(update.options))
            self._server.loop.call_soon(self._answer, update.number, choice)

    def drop(self, why: str) -> None:
        raise AssertionError(why)  # Nobody else has its token.

    def _answer(self, question: int, choice: int) -> None:
        if self._table.asked == self._seat and self._table.seats[self._seat].question == question:
            self._table.answer(self._seat, question, choice)
