"""One game on a private server, as `duel` and `play` hold it.

The server has a thread to itself, so a slow reader or a thinking person never holds it up.
"""

import math
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Self

import spellstack
from spellstack import SetupError
from spellstack.replay.file import Entry, Replay
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.journal import Journal
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack.server.table_manager import TableManager
from spellstack_clients.sdk import Server
from spellstack_clients.text.terminal import STDERR, warn
from spellstack_tools.runner.players import (
    CommandPlayer,
    PythonPlayer,
    load_all,
    player_for,
    tell_of,
)
from spellstack_tools.runner.processes import Bot
from spellstack_tools.runner.referee import LIMITS, TICK, referee

PERSON = "person"


class Host:
    """Get one from `new` or `resumed`."""

    def __init__(
        self,
        manager: TableManager,
        table: Table,
        tokens: Mapping[int, str],
        bots: Sequence[Bot | None],
    ) -> None:
        self.game = table.game
        self.losses = manager.journal.losses
        self._server = BackgroundServer(manager)
        self._table = table
        self._tokens = tokens
        self._bots = bots
        for seat, bot in enumerate(bots):
            if not bot:
                table.stop_timing(seat)
        self._players: dict[int, PythonPlayer | CommandPlayer] = {}
        self._news: SimpleQueue[list[Entry] | None] = SimpleQueue()
        self._is_resumed = any(seat.name for seat in table.seats)
        table.on_events.append(self._news.put)

    @classmethod
    def new(
        cls,
        game: spellstack.Game,
        seed: int,
        bots: Sequence[Bot | None],
        timeout: float,
        folder: Path | None = None,
    ) -> Self:
        """`bots` holds one for each seat, or None where a person will sit.

        With a `folder`, the game is journalled there.
        """
        manager = TableManager(Journal(folder), LIMITS)
        table = manager.open_table(game, seed, Clock(timeout if timeout < math.inf else 0))
        return cls(manager, table, dict(enumerate(manager.reserve(table))), bots)

    @classmethod
    def resumed(cls, folder: Path, token: str, bots: Mapping[int, tuple[Bot, str]]) -> Self | None:
        """`token` is the person's, and each bot comes with its own. None if the game is over."""
        manager = TableManager(Journal(folder), LIMITS)
        for loss in manager.journal.losses:
            warn(loss)
        manager.recover()
        if not (found := manager.seat(token)):
            manager.journal.close()
            return None
        table = found[0]
        seated = [bots[seat][0] if seat in bots else None for seat in range(len(table.seats))]
        return cls(manager, table, {seat: token for seat, (_, token) in bots.items()}, seated)

    def token(self, seat: int) -> str:
        return self._tokens[seat]

    @property
    def is_over(self) -> bool:
        return self._table.stage == "finished"

    @contextmanager
    def running(self, output: int = STDERR) -> Iterator[str]:
        """Starts the server and the bots, gives the server's address, and stops them all after."""
        with self._server as server, ExitStack() as held:
            door, timeout = Server(server.address), self._table.settings.clock.choice_seconds
            for seat, bot in enumerate(self._bots):
                if bot:
                    self._players[seat] = player_for(bot, door, timeout, shown=output)
                    held.callback(self._players[seat].stop)
            load_all(self._players.values())
            for seat, player in self._players.items():
                player.sit(self._table, seat, self.token(seat))
            self._wait_for_old_bots()
            pool, called_off = held.enter_context(ThreadPoolExecutor(1)), threading.Event()
            held.callback(called_off.set)  # First of all: a bot that we stop has not forfeited.
            self._forfeits = pool.submit(referee, server, self._table, self._players, called_off)
            self._forfeits.add_done_callback(lambda _: self._news.put(None))
            yield server.address

    def events(self) -> Iterator[Entry]:
        """Every event in full, as it happens, until the game is over."""
        for entries in iter(self._news.get, None):
            yield from entries

    def finish(self) -> tuple[Replay, list[str]]:
        """Waits for the end. Gives the replay, and an account of each bot that forfeited."""
        forfeits = self._forfeits.result()
        replay = self._table.recording.replay([bot.name if bot else PERSON for bot in self._bots])
        complaints = []
        for seat, player in self._players.items():
            stack = player.rise(forfeited=seat in forfeits)
            if seat in forfeits:
                who = f"p{seat + 1} ({replay.players[seat]})"
                complaints.append("\n".join(tell_of(who, forfeits[seat], stack)))
        return replay, complaints

    def _wait_for_old_bots(self) -> None:
        """One that has been broken since must not cost a resumed game."""
        for number, player in self._players.items():
            while self._is_resumed and not (self._table.seats[number].listener or self.is_over):
                if (trouble := player.trouble()) and not self.is_over:
                    raise SetupError(f"the bot in p{number + 1} {trouble}. The game is kept")
                time.sleep(TICK)
