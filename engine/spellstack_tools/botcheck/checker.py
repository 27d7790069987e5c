"""Runs the cases on a real server, and says what a bot got wrong in each."""

from collections.abc import Generator, Iterable
from functools import partial
from random import Random

from msgspec import Struct

from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.listener import Listener
from spellstack.server.table import Table
from spellstack.server.updates import Update
from spellstack_tools.botcheck.cases import Case
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.command_supervisor import CommandSupervisor
from spellstack_tools.runner.match_runner import HOW_TO_JOIN, MatchRunner
from spellstack_tools.runner.player import Player
from spellstack_tools.runner.process import describe_exit
from spellstack_tools.runner.supervisor import BotSupervisor
from spellstack_tools.runner.timeouts import EXIT_SECONDS

HARMLESS = (Reason.STALE, Reason.NO_GAME)  # A correct bot's answer can cross with the end.
MOST_FAILURES = 5  # More would seldom say more, and each may cost a whole timeout.
MOST_REFUSALS = 3
MOST_OPTIONS = 8
HOW_TO_RECONNECT = "On UNAVAILABLE, open a new stream and join again with the same token."


class CaseResult(Struct, frozen=True):
    trial: str  # The case's name.
    problem: str  # Empty if it passed.
    notes: list[str]
    output: str


def run_cases(bot: Bot, cases: Iterable[Case], timeout: float) -> Generator[CaseResult, None, None]:
    """Stops early if the bot cannot load, or has failed too many."""
    failures = 0
    with MatchRunner() as runner:
        for case in cases:
            with runner.bots.lease(bot, deals=[case.seed]) as supervisor:
                supervisor.show(case.seed)
                if not supervisor.load():
                    yield CaseResult("loading", supervisor.failure, [], supervisor.stop())
                    return
                result = _CaseRun(runner, case, timeout).play(supervisor)
            yield result
            if (failures := failures + bool(result.problem)) == MOST_FAILURES:
                return


class _CaseRun:
    """Its private methods run on the server's event loop."""

    def __init__(self, runner: MatchRunner, case: Case, timeout: float) -> None:
        self._runner, self._server = runner, runner.server
        self._case = case
        self._refusals: list[ApiError] = []
        self._question = ""
        self._was_disconnected = False
        self._table = runner.open_table(case.game, case.seed, timeout)
        runner.call(self._set_up)

    def play(self, bot: BotSupervisor) -> CaseResult:
        case, table = self._case, self._table
        players: list[Player] = [_RandomOpponent(self._server) for _ in table.seats]
        players[case.seat] = bot
        if not (played := dict(self._runner.play(players, partial(next, iter([table]), None)))):
            return CaseResult(case.name, f"{bot.failure} between two games", [], bot.stop())
        problem, output, never_joined = played[table][case.seat]
        faults = [refusal for refusal in self._refusals if refusal.reason not in HARMLESS]
        is_timed_out = problem and not bot.failure  # Then a harmless refusal may be the cause.
        notes = [f"The server refused: {r}" for r in (self._refusals if is_timed_out else faults)]
        if table.seats[case.seat].conceded:
            problem = problem or "conceded, and did not answer"
            notes += [self._question] * bool(self._question)
            notes += [HOW_TO_RECONNECT] * self._was_disconnected
            notes += [HOW_TO_JOIN] * never_joined
        elif faults:
            problem = "sent a command that was refused"
        elif isinstance(bot, CommandSupervisor) and not bot.process:  # Or it asked for more.
            problem = _exit_problem(bot.exit_status)
        return CaseResult(case.name, problem, notes if problem else [], output)

    def _set_up(self) -> None:
        for option in self._case.opening:
            self._table.recording.answer(option)
        self._table.on_change.append(self._note_change)
        self._runner.manager.on_refusal = [self._note_refusal]

    def _note_refusal(self, refusal: ApiError) -> None:
        if len(self._refusals) < MOST_REFUSALS or refusal.reason not in HARMLESS:
            self._refusals[MOST_REFUSALS - 1 :] = [refusal]

    def _note_change(self, table: Table) -> None:
        case, seat = self._case, table.seats[self._case.seat]
        if table.asked == case.seat:
            self._question = _describe_question(table)
            if seat.answers == case.disconnect_after and not self._was_disconnected:
                self._was_disconnected = True
                self._server.service.drop_streams()
        if seat.name and seat.answers == case.answers:
            for other in set(range(len(table.seats))) - {case.seat}:
                self._server.loop.call_soon(table.concede, other)


def _describe_question(table: Table) -> str:
    state = table.recording.state
    prompt, options = state.view(state.seat).prompt, state.options()
    assert prompt
    texts = [*map(state.describe, options[:MOST_OPTIONS]), *["..."] * (len(options) > MOST_OPTIONS)]
    return f'It was asked "{prompt.kind}" in turn {state.turn}: {prompt.text} [{"; ".join(texts)}]'


def _exit_problem(status: int | None) -> str:
    if status is None:
        return f"still ran {EXIT_SECONDS:g} s after its game: stop at the view with an outcome"
    return f"{describe_exit(status)} after its game" if status else ""


class _RandomOpponent(Player, Listener):
    """Plays inside the server."""

    def __init__(self, server: BackgroundServer) -> None:
        self._server = server

    def join(self, table: Table, seat: int, token: str) -> None:
        self._table, self._seat, self._random = table, seat, Random(seat)
        table.sit(seat, self, "the house")

    def send(self, update: Update) -> None:
        if update.options:
            choice = self._random.randrange(len(update.options))
            self._server.loop.call_soon(self._answer, update.number, choice)

    def drop(self, why: str) -> None:
        raise AssertionError(why)  # Nobody else has its token.

    def _answer(self, question: int, choice: int) -> None:
        if self._table.asked == self._seat and self._table.seats[self._seat].question == question:
            self._table.answer(self._seat, question, choice)
