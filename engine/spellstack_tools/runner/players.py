"""The three kinds of player that we seat at a server of our own."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from textwrap import indent
from typing import Protocol

from spellstack import SetupError
from spellstack.server.accounts import Account
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.table import Table
from spellstack_clients.sdk.connection import Server, variables_for
from spellstack_tools.runner.output import Output
from spellstack_tools.runner.processes import (
    EXIT_SECONDS,
    START_UP_SECONDS,
    Bot,
    BotProcess,
    seat_variables,
)
from spellstack_tools.runner.worker import READY, SEAT
from spellstack_tools.runner.worker_handle import Failed, Resident

NOT_JOINED = "before it joined"
HOW_TO_JOIN = "A command must join by gRPC. A Python file with choose() is given by itself."
LOAD_SECONDS = 120.0  # For a Python bot's imports, and any model that it reads.


class Player(Protocol):
    """One seat of one game."""

    def sit(self, table: Table, seat: int, token: str) -> None: ...

    def trouble(self) -> str:
        """Why it will not play on, if that is so. It must not wait."""

    def rise(self, forfeited: bool) -> str:
        """Called once, however the game went. Gives what it printed."""


class PythonPlayer:
    """Its process stays for the next game, unless it forfeits this one."""

    def __init__(self, bot: Bot, server: Server | None, shown: int | None = None) -> None:
        self._bot = bot
        self._shown = shown
        self._variables = variables_for(server) if server else {}
        self._resident: Resident | None = None
        self.is_ready = False
        self._is_seated = False
        self._trouble = ""
        self._deals = 0  # A bit for each that its process has seen.

    def prepare_for(self, deal: int) -> None:
        """`deal` numbers the next game's seed. A process that has seen it is replaced, as it could
        remember the cards. A built-in bot keeps nothing between games, so its process stays."""
        if self._deals >> deal & 1 and self._bot.name.endswith(".py"):
            self.stop()
        self._deals |= 1 << deal

    def start(self) -> Resident:
        """Its process: the one that it has, or a new one."""
        self._resident = self._resident or Resident(self._bot, self._variables, self._shown)
        return self._resident

    def load(self) -> bool:
        """Before the game, so that loading is on no clock."""
        try:
            self.is_ready = self.is_ready or self.start().receive(LOAD_SECONDS) == READY
            self._trouble = "" if self.is_ready else f"had not loaded after {LOAD_SECONDS:g} s"
        except Failed as failure:
            self._trouble = f"{failure} as it loaded"
        return self.is_ready

    def sit(self, table: Table, seat: int, token: str) -> None:
        self._is_seated = self.is_ready
        self.start().send(SEAT + token.encode())

    def trouble(self) -> str:
        self._listen(0)
        return self._trouble

    def rise(self, forfeited: bool) -> str:
        if not forfeited:
            self._listen(EXIT_SECONDS)
        if self._resident and not self._trouble:
            if not (forfeited or self._is_seated):
                return self._resident.output.take()
            self._resident.show_stack()
        return self.stop()

    def fail(self, deed: str, why: str = "") -> None:
        self._trouble = deed
        self.start().output.add(why)

    def stop(self) -> str:
        resident, self._resident = self._resident, None
        is_idle = self.is_ready and not (self._is_seated or self._trouble)
        self.is_ready = self._is_seated = False
        self._deals = 0
        return resident.stop(EXIT_SECONDS if is_idle else 0) if resident else ""

    def _listen(self, seconds: float) -> None:
        try:
            if self._is_seated and not self._trouble and self.start().receive(seconds):
                self._is_seated = False
        except Failed as failure:
            self._trouble = str(failure)


class CommandPlayer:
    """A process for each game."""

    def __init__(self, bot: Bot, server: Server, timeout: float, shown: int | None = None) -> None:
        self._bot = bot
        self._shown = shown
        self._server = server
        self._seconds = (timeout or math.inf) + START_UP_SECONDS
        self._output: Output | None = None
        self._process: BotProcess | None = None
        self.ending: str | None = None  # How it ended after its game, if it did.
        self._trouble = ""

    def sit(self, table: Table, seat: int, token: str) -> None:
        self._seat, self._deadline = table.seats[seat], time.monotonic() + self._seconds
        if (inlet := self._shown) is None:
            self._output = Output()
            inlet = self._output.inlet
        try:
            self._process = BotProcess(self._bot, seat_variables(self._server, token), inlet)
        except SetupError as error:
            self._trouble = f"did not start ({error})"

    def trouble(self) -> str:
        if self._process and not self._seat.listener:
            if ending := self._process.ending():
                return ending if self._seat.name else f"{ending} {NOT_JOINED}"
            if not self._seat.name and time.monotonic() > self._deadline:
                return f"had not joined after {self._seconds:g} s"
        return self._trouble

    def rise(self, forfeited: bool) -> str:
        if self._process:
            self.ending = self._process.ending(0 if forfeited else EXIT_SECONDS)
        return self.stop()

    def stop(self) -> str:
        process, output, self._process, self._output = self._process, self._output, None, None
        if process:
            process.stop()
        if not output:
            return ""
        with closing(output):
            return output.take()


class GuestPlayer:
    """One who is away is waited for, but only until they have been away for `patience`."""

    def __init__(self, guest: Account, server: BackgroundServer, patience: float) -> None:
        self._guest = guest
        self._server = server
        self._patience = patience

    def sit(self, table: Table, seat: int, token: str) -> None:
        self._seat = table.seats[seat]
        self._server.call(lambda: self._guest.assign_seat(table, seat, token))

    def trouble(self) -> str:
        is_late = time.monotonic() > self._guest.last_seen + self._patience
        return "did not come" if is_late and not self._seat.name else ""

    def rise(self, forfeited: bool) -> str:
        return ""


def player_for(
    bot: Bot, server: Server | None, timeout: float, shown: int | None = None
) -> PythonPlayer | CommandPlayer:
    """What it prints goes to the descriptor `shown`, or else is kept for `rise`."""
    if bot.is_python or not server:
        return PythonPlayer(bot, server, shown)
    return CommandPlayer(bot, server, timeout, shown)


def load_all(players: Iterable[Player]) -> None:
    """The Python bots among them load side by side."""
    pythons = [player for player in players if isinstance(player, PythonPlayer)]
    for player in pythons:
        player.start()
    for player in pythons:
        player.load()


def tell_of(who: str, forfeit: str, output: str) -> Iterator[str]:
    """What a player did wrong and printed, for its author."""
    deed = f"{forfeit}, and forfeits" if forfeit else "printed"
    yield f"{who} {deed}{':' if output else '.'}"
    if output:
        yield indent(output.expandtabs(), "    ")
    if forfeit.endswith(NOT_JOINED):
        yield f"  {HOW_TO_JOIN}"
