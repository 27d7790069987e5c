"""One game that goes on in other threads, while `duel` narrates it or a person plays in it."""

import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from queue import SimpleQueue

from spellstack import SetupError
from spellstack.replay.file import Entry, Replay
from spellstack.server.table import Table
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.match_runner import MatchRunner, describe_seat
from spellstack_tools.runner.supervisor import BotSupervisor
from spellstack_tools.runner.timeouts import POLL_SECONDS

PERSON = "person"


class BackgroundMatch(ExitStack):
    """`bots` has each bot with its token, by seat. Any other seat is a person's, and has no clock.

    A slow reader or a thinking person never holds up the server.
    """

    def __init__(
        self, runner: MatchRunner, table: Table, bots: Mapping[int, tuple[Bot, str]]
    ) -> None:
        super().__init__()
        self.table = table
        self.names = [bots[n][0].name if n in bots else PERSON for n in range(len(table.seats))]
        self._events: SimpleQueue[list[Entry] | None] = SimpleQueue()
        table.on_events.append(self._events.put)
        for seat in set(range(len(table.seats))) - bots.keys():
            runner.call(partial(table.stop_timing, seat))
        is_resumed = any(seat.name for seat in table.seats)
        with ExitStack() as cleanup:
            players = {
                seat: cleanup.enter_context(runner.bots.lease(bot))
                for seat, (bot, _) in bots.items()
            }
            for player in players.values():
                player.load()
            for seat, player in players.items():
                runner.call(partial(player.join, table, seat, bots[seat][1]))
            if is_resumed:
                self._wait_for_return(players)
            thread = cleanup.enter_context(ThreadPoolExecutor(1))
            cleanup.callback(runner.cancel)  # First of all: a bot that we stop has not forfeited.
            self._reports = thread.submit(runner.finish, table, players)
            self._reports.add_done_callback(lambda _: self._events.put(None))
            self.callback(cleanup.pop_all().close)

    @property
    def is_over(self) -> bool:
        return self.table.stage == "finished"

    def events(self) -> Iterator[Entry]:
        """Every event in full, as it happens, until the game is over."""
        for entries in iter(self._events.get, None):
            yield from entries

    def finish(self) -> tuple[Replay, list[str]]:
        """Waits for the end. Returns the replay, and a description of each forfeit."""
        forfeits = [
            "\n".join(describe_seat(f"p{seat + 1} ({self.names[seat]})", *report))
            for seat, report in self._reports.result().items()
            if report.forfeit
        ]
        return self.table.recording.replay(self.names), forfeits

    def _wait_for_return(self, players: Mapping[int, BotSupervisor]) -> None:
        """A bot that has been broken since the game was left must not cost that game."""
        for seat, player in players.items():
            while not (self.table.seats[seat].listener or self.is_over):
                player.poll()
                if player.is_broken and not self.is_over:
                    raise SetupError(f"the bot in p{seat + 1} {player.failure}. The game is kept")
                time.sleep(POLL_SECONDS)
