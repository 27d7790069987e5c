"""`spellstack bot`: plays on somebody else's server. A bot that fails concedes, and plays on.

A Python bot runs in this process, so that it has the terminal for a debugger.
"""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import perf_counter

import grpc

from spellstack import SetupError
from spellstack.server.address import split_address
from spellstack.server.limits import NAME_LENGTH
from spellstack_clients import sdk
from spellstack_clients.bots import READS_SCORES
from spellstack_clients.sdk.answers import check_answer
from spellstack_clients.sdk.connection import (
    LONGEST_PAUSE,
    TOKEN_VARIABLE,
    TRANSIENT,
    variables_for,
)
from spellstack_clients.sdk.game_loop import MOVED_ON, play_paced, results
from spellstack_clients.text.terminal import STDERR, warn
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.runner import loader
from spellstack_tools.runner.bot import find_bot, load_in_process
from spellstack_tools.runner.process import BotProcess, describe_exit
from spellstack_tools.runner.timeouts import EXIT_SECONDS, MOST_TIMEOUTS, Alarm, TimedOut

POLL_SECONDS = 1.0
USUAL_AT_ONCE = 16
ROUNDS_PER_CLOCK = 30  # An answer in every open game must fit this often into one answer's time.


@dataclass(frozen=True)
class BotRequest:
    """Its fields are named after the flags that fill them."""

    bot: str
    games: int | None
    name: str | None
    save: Path | None
    at_once: int | None
    seed: int | None
    timeout: float
    server: str
    join_key: str
    tls: str
    patience: float | None
    # It plays the games of a token, or the one at a table, or else queues with the rest of these.
    token: str
    table: str | None
    game: str
    players: int
    option: list[tuple[str, int]]
    room: str
    listed: bool
    deck: str


class RemoteBot:
    def __init__(self, request: BotRequest) -> None:
        self.tally = dict.fromkeys(("games", "wins", "losses", "draws", "forfeits"), 0)
        self.lost_a_replay = False
        self._request = request
        self._bot = find_bot(request.bot)
        split_address(request.server)
        server = sdk.Server(
            request.server, key=request.join_key, tls=request.tls, on_wait=self._note_wait
        )
        wait = request.patience
        self._server = replace(server, patience=wait, first_patience=wait) if wait else server
        if request.save:
            outputs.make_folder(request.save)
        self._choose = (
            load_in_process(self._bot, request.seed or 0) if self._bot.is_python else None
        )
        self._alarm = Alarm()
        self._conceded: set[int] = set()  # The handles of the games that we conceded for it.
        self._timeouts = 0  # In a row.
        self._answers = 0
        self._seconds_spent = 0.0
        self._clock = math.inf

    def play(self, on_result: Callable[[sdk.Result], None]) -> None:
        """The games under way are conceded if this ends early."""
        request = self._request
        name = request.name or Path(request.bot).stem[:NAME_LENGTH]
        games = request.games or (sys.maxsize if request.token else 1)
        patience = request.patience or math.inf
        scores = request.bot == READS_SCORES
        with sdk.Client(self._server, name=name, queue_seconds=patience, scores=scores) as client:
            enter, last = partial(self._enter, client), ""
            ends: Iterator[sdk.Result | None]
            if self._choose:
                ends = play_paced(self._answer, client, enter, games, self._games_at_once)
            else:
                ends = (self._hand_over(client, enter()) for _ in range(games))
            try:
                for result in ends:
                    if not result or result.code == last:  # A seat's own token has only that game.
                        return
                    last = result.code
                    self._count(result)
                    on_result(result)
                    if request.save:
                        self._save_replay(result.code, request.save)
            finally:
                client.concede_all()

    def _enter(self, client: sdk.Client) -> int:
        request = self._request
        if request.token:
            return client.join(request.token)
        if request.table:
            return client.join_table(request.table)
        rules = sdk.Rules(request.game, players=request.players, options=dict(request.option))
        return client.queue(
            rules, deck=request.deck, room=request.room, unlisted=not request.listed
        )

    def _count(self, result: sdk.Result) -> None:
        verdict = "draws" if result.outcome.winner is None else "wins" if result.won else "losses"
        conceders = [event.seat for event in result.events if event.kind == "concede"]
        was_last_out = len(result.view.players) <= 2 or conceders[-1:] == [result.seat]
        is_forfeit = result.outcome.reason == "forfeit" and was_last_out
        self.tally["games"] += 1
        self.tally[verdict] += 1
        self.tally["forfeits"] += verdict == "losses" and (
            is_forfeit or result.handle in self._conceded
        )

    def _save_replay(self, code: str, folder: Path) -> None:
        """A replay that cannot be saved must not cost the games that are still going on."""
        try:
            with sdk.Lobby(self._server) as lobby:
                data = lobby.replay(code, wait=True)
            path = folder / f"{Path(code).name}.json"
            outputs.save_results(outputs.Output(path, file_kinds.REPLAY, data))
        except (SetupError, sdk.ClientError) as error:
            warn(f"cannot save the replay of table {code}: {error}")
            self.lost_a_replay = True

    def _games_at_once(self) -> int:
        """As many as it has shown that it has time for: their clocks run while it is at another."""
        if fixed := 1 if self._request.token else self._request.at_once:
            return fixed
        most = min(self._answers + 1, USUAL_AT_ONCE)
        if not self._seconds_spent:
            return most
        fitting = self._clock / ROUNDS_PER_CLOCK * self._answers / self._seconds_spent
        return int(max(min(fitting, most), 1))

    def _answer(self, question: sdk.Question) -> sdk.Option:
        assert self._choose
        if self._request.seed is not None:
            question.random.seed(f"{self._request.seed} {question.random.random()}")
        seconds, start = min(question.seconds, self._request.timeout), perf_counter()
        try:
            choice = self._alarm.call(self._choose, question, seconds)
            self._timeouts = 0
            return check_answer(question, choice)
        except TimedOut:
            self._timeouts += 1
            if self._timeouts >= MOST_TIMEOUTS:
                why = f"it ran out of time {MOST_TIMEOUTS} times in a row, and plays no more"
                raise sdk.ClientError(why) from None
            return self._concede(question, f"gave no answer in {round(seconds, 1):g} s")
        except (Exception, SystemExit) as error:
            if isinstance(error, sdk.ClientError) and error.status in (MOVED_ON, *TRANSIENT):
                raise  # No fault of the bot's.
            loader.print_error(self._bot.name, error)
            return self._concede(question, loader.forfeit_reason(error))
        finally:
            self._answers += 1
            self._seconds_spent += perf_counter() - start
            self._clock = question.seconds

    def _note_wait(self, why: str, waited: float) -> None:
        self._alarm.restart(LONGEST_PAUSE)  # A sample() that waits for the server costs no time.
        if not waited:
            warn(f"Waiting: {why}")

    def _hand_over(self, client: sdk.Client, handle: int) -> sdk.Result | None:
        """A command gets a process for each game, and takes our seat over with its token."""
        if (first := next(iter(client), None)) is None or isinstance(first, sdk.Result):
            return first
        token, code = client.token(handle), client.code(handle)
        client.leave(handle)
        try:
            ending = self._run_command(token, code)
        finally:
            client.join(token)  # To hear the end, or to concede.
        why = f"{ending} before its game was over"
        return next(results(lambda question: self._concede(question, why), client))

    def _run_command(self, token: str, code: str) -> str:
        """Until it ends or its game does. Says how it ended."""
        process = BotProcess(
            self._bot, variables_for(self._server) | {TOKEN_VARIABLE: token}, STDERR
        )
        try:
            with sdk.Lobby(self._server) as lobby:
                while process.wait(POLL_SECONDS) is None and not _is_over(lobby, code):
                    pass
            if (status := process.wait(EXIT_SECONDS)) is not None:
                return describe_exit(status)
            warn(f"{self._bot.name} still ran after its game was over, and was stopped.")
            return "was stopped"
        finally:
            process.kill()

    def _concede(self, question: sdk.Question, why: str) -> sdk.Option:
        warn(f"{self._bot.name} {why}, and forfeits.")
        self._conceded.add(question.handle)
        return sdk.CONCEDE


def _is_over(lobby: sdk.Lobby, code: str) -> bool:
    """Asks for the replay, since a spectator would slow the game."""
    try:
        lobby.replay(code, wait=True)
    except sdk.ClientError as error:
        if error.status in TRANSIENT:
            raise
        return error.status != grpc.StatusCode.FAILED_PRECONDITION
    return True
