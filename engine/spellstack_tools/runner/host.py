"""A server of our own, as the bots that we start need it."""

import asyncio
import math
import socket
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from spellstack.server.access_codes import hash_token, new_token
from spellstack.server.accounts import Account
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.journal import Journal
from spellstack.server.limits import Limits
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack.server.table_manager import TableManager
from spellstack_clients.sdk import Server
from spellstack_tools.runner import local as local_transport

T = TypeVar("T")

MOST_AT_ONCE = 1_000  # Games in one bot's process.
# The players are our own, and we wait for them ourselves. One who reconnects may want an ending.
LIMITS = Limits(seating_seconds=math.inf, rate=math.inf, events=2**62, replays=16)


class Host(ExitStack):
    """With `local` it listens nowhere, and only Python bots can play. With `access`, others can
    reach it too, and `accounts` holds their lasting tokens. Games are journalled in `folder`."""

    def __init__(
        self,
        local: bool,
        access: Access | None,
        accounts: Mapping[bytes, Account],
        folder: Path | None,
    ) -> None:
        super().__init__()
        limits = replace(LIMITS, rate=Limits.rate) if access else LIMITS
        self.manager = TableManager(SqliteJournal(folder) if folder else Journal(), limits)
        self.manager.accounts.update(accounts)
        self.is_local = local
        access = replace(access, also_loopback=True) if access else Access(listens=not local)
        self.server = self.enter_context(BackgroundServer(self.manager, access))
        # How our own players reach it.
        self.connection = Server(self.server.service.loopback_address, key=access.join_key)
        self._tasks: set[object] = set()  # The event loop would not keep them alive.

    def call(self, work: Callable[[], T]) -> T:
        """The only safe way to touch the manager and its tables."""
        return self.server.call(work)

    def open_account(self, account: Account) -> str:
        """Returns its lasting token."""
        self.manager.accounts[hash_token(token := new_token())] = account
        return token

    def forget_account(self, token: str) -> None:
        self.manager.accounts.pop(hash_token(token), None)

    def open_sockets(self) -> list[socket.socket]:
        """The ends that a `LocalStream` needs."""
        ends = []
        for serve in (local_transport.serve_play, local_transport.serve_samples):
            ours, theirs = socket.socketpair()
            serving = serve(self.server.service.context, ours)
            self._tasks.add(task := asyncio.run_coroutine_threadsafe(serving, self.server.loop))
            task.add_done_callback(self._tasks.discard)
            ends.append(theirs)
        return ends
