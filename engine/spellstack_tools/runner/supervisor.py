"""Minds a bot on a lasting server: if it fails, it loses that game at once and plays the next."""

import math
import signal
from time import perf_counter
from types import FrameType

import grpc

from spellstack import SetupError
from spellstack_clients import sdk
from spellstack_clients.sdk.answers import check_answer
from spellstack_clients.sdk.connection import LONGEST_PAUSE, LONGEST_TIMER, PASSING
from spellstack_clients.sdk.runner import MOVED_ON, results
from spellstack_clients.text.terminal import warn
from spellstack_tools.runner import bot_loader
from spellstack_tools.runner.processes import EXIT_SECONDS, Bot, BotProcess, seat_variables

POLL_SECONDS = 1.0
SILENCES = 3  # In a row. Each costs a whole clock, in which the bot's other games run out too.
USUAL_AT_ONCE = 16
ROUNDS_PER_CLOCK = 30  # An answer in every open game must fit this often into one answer's time.


class OutOfTime(BaseException):
    """Not an Exception, which a bot might catch."""


def load_bot(name: str, seed: int = 0) -> sdk.Choose:
    """A Python bot, in this process. Raises SetupError, once its author has been shown why."""
    try:
        return bot_loader.load(name, seed)
    except sdk.ClientError as error:
        raise SetupError(f"{name}: {error}") from None
    except (Exception, SystemExit) as error:
        bot_loader.explain(name, error)
        raise SetupError(f"cannot load {name}: {type(error).__name__}: {error}") from None


class Minder:
    def __init__(self, bot: Bot, timeout: float, seed: int | None) -> None:
        self.gave_up: set[int] = set()  # The handles of the games that we conceded for it.
        self._bot = bot
        self._timeout = timeout
        self._seed = seed
        self._seconds = math.inf  # For the answer that it is working on.
        self._silences = 0
        self._answers = 0
        self._seconds_spent = 0.0
        self._clock = math.inf

    def games_at_once(self) -> int:
        """As many as it has shown that it has time for: their clocks run while it is at another."""
        most = min(self._answers + 1, USUAL_AT_ONCE)
        if not self._seconds_spent:
            return most
        fitting = self._clock / ROUNDS_PER_CLOCK * self._answers / self._seconds_spent
        return int(max(min(fitting, most), 1))

    def guard(self, choose: sdk.Choose) -> sdk.Choose:
        """For a Python bot, which runs in this process."""
        signal.signal(signal.SIGALRM, _interrupt)

        def guarded(question: sdk.Question) -> sdk.Option:
            if self._seed is not None:
                question.random.seed(f"{self._seed} {question.random.random()}")
            seconds = min(question.seconds, self._timeout)
            try:
                choice = self._within(seconds, choose, question)
                self._silences = 0
                return check_answer(question, choice)
            except OutOfTime:
                self._silences += 1
                if self._silences >= SILENCES:
                    why = f"it ran out of time {SILENCES} times in a row, and plays no more"
                    raise sdk.ClientError(why) from None
                return self._give_up(question, f"gave no answer in {round(seconds, 1):g} s")
            except (Exception, SystemExit) as error:
                if isinstance(error, sdk.ClientError) and error.status in (MOVED_ON, *PASSING):
                    raise  # No fault of the bot's.
                bot_loader.explain(self._bot.name, error)
                return self._give_up(question, bot_loader.deed_of(error))

        return guarded

    def _within(self, seconds: float, choose: sdk.Choose, question: sdk.Question) -> sdk.Option:
        start = perf_counter()
        try:
            self._seconds = seconds
            _set_alarm(seconds)
            return choose(question)
        finally:
            self._seconds = math.inf
            _set_alarm(math.inf)
            self._answers += 1
            self._seconds_spent += perf_counter() - start
            self._clock = question.seconds

    def note_wait(self, why: str, waited: float) -> None:
        """A bot whose sample() must wait for the server gets its time again."""
        _set_alarm(self._seconds + LONGEST_PAUSE)
        if not waited:
            warn(f"Waiting: {why}")

    def hand_over(self, server: sdk.Server, client: sdk.Client, handle: int) -> sdk.Result | None:
        """A command gets a process for each game, and takes our seat over with its token."""
        if (news := next(iter(client), None)) is None or isinstance(news, sdk.Result):
            return news
        token, code = client.token(handle), client.code(handle)
        client.leave(handle)
        try:
            ending = self._run_command(server, token, code)
        finally:
            client.join(token)  # To hear the end, or to concede.
        why = f"{ending} before its game was over"
        return next(results(lambda question: self._give_up(question, why), client))

    def _run_command(self, server: sdk.Server, token: str, code: str) -> str:
        """Until it ends or its game does. Says how it ended."""
        process = BotProcess(self._bot, seat_variables(server, token))
        try:
            with sdk.Lobby(server) as lobby:
                while not process.ending(POLL_SECONDS) and not _is_over(lobby, code):
                    pass
            if not (ending := process.ending(EXIT_SECONDS)):
                warn(f"{self._bot.name} still ran after its game was over, and was stopped.")
            return ending or "was stopped"
        finally:
            process.stop()

    def _give_up(self, question: sdk.Question, why: str) -> sdk.Option:
        warn(f"{self._bot.name} {why}, and forfeits.")
        self.gave_up.add(question.handle)
        return sdk.CONCEDE


def _is_over(lobby: sdk.Lobby, code: str) -> bool:
    """Asks for the replay, since a spectator would slow the game."""
    try:
        lobby.replay(code, wait=True)
    except sdk.ClientError as error:
        if error.status in PASSING:
            raise
        return error.status != grpc.StatusCode.FAILED_PRECONDITION
    return True


def _set_alarm(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.001) if seconds < LONGEST_TIMER else 0)


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    raise OutOfTime
