"""Random games over gRPC with the journal on, beside a bare two-way echo. Both count wall time.

The servers run in a thread here, and the clients in a process of their own.
"""

import asyncio
import cProfile
import multiprocessing
import pstats
import signal
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import product
from multiprocessing import resource_tracker
from multiprocessing.pool import Pool
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import grpc
from msgspec.structs import replace

from spellstack import Game
from spellstack.kernel.profiler import Label
from spellstack.server.grpc.access_control import LOOPBACK
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.grpc.service import OPTIONS
from spellstack.server.limits import Limits
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack.server.table_manager import TableManager
from spellstack_tools.bench import wire_clients
from spellstack_tools.bench.audit import WrongResult, check_replay
from spellstack_tools.bench.results import Run
from spellstack_tools.bench.timer import Workload, digest_of

ECHO = "gRPC echo"
ROUND_TRIPS = 500  # In a batch.
# A batch ends with its games at rest, so it must be long for that to cost little. And the median
# would hide what the journal does now and then, if most batches were too short to meet it.
ANSWERS_PER_GAME = 100  # In a batch, for each game at once,
LEAST_ANSWERS = 400  # and at least.
SHORT_GAME = 50  # Answers. Enough tables stand ready for a batch of such games.
IN_MEMORY = "The journal was in memory, where a sync is free. Set TMPDIR to a folder on a disk."
NO_TIME_LIMIT = 1e7  # The clocks run, but the games wait while other workloads have their turns.


@contextmanager
def workloads(
    game: Game, seed: int, at_once: int, syncs: Sequence[bool]
) -> Iterator[list[Workload]]:
    limits = Limits(
        choice_seconds=NO_TIME_LIMIT,
        game_seconds=NO_TIME_LIMIT,
        seating_seconds=NO_TIME_LIMIT,
        tables=10**6,
        client_tables=10**6,
        replays=10**9,
    )
    with ExitStack() as held:
        folder, servers = Path(held.enter_context(TemporaryDirectory())), {}
        for sync in sorted(set(syncs)):
            (data := folder / str(sync)).mkdir()
            manager = TableManager(SqliteJournal(data, sync), limits)
            servers[sync] = held.enter_context(BackgroundServer(manager))
        echo_address = held.enter_context(_echo_server(servers[syncs[0]].loop))
        clients = held.enter_context(_process_for_clients())
        echo = partial(clients.apply, wire_clients.echo, (echo_address, ROUND_TRIPS))
        timed = [Workload(echo, name=ECHO, unit="round trips")]
        for count, sync in product(sorted({1, at_once}), servers):
            stream = Stream(game, seed, count, servers[sync], clients)
            notes = [IN_MEMORY] if sync and count == 1 and _is_in_memory(folder) else []
            timed.append(replace(stream.workload, sync=sync, notes=notes))
        yield timed


def sync_settings(run: Run) -> list[bool]:
    """Those with which a run timed the wire."""
    return sorted({figure.sync for figure in run.figures if figure.peer == ECHO})


def _is_in_memory(folder: Path) -> bool:
    """Only Linux says."""
    listing = Path("/proc/mounts")
    mounts = map(str.split, listing.read_text().splitlines() if listing.exists() else [])
    kinds = {Path(point): kind for _, point, kind, *_ in mounts}
    nearest = next((each for each in folder.resolve().parents if each in kinds), folder)
    return kinds.get(nearest) in ("tmpfs", "ramfs")


def _process_for_clients() -> Pool:
    """It blocks Ctrl-C from its start: this process gets the signal, and ends it."""
    resource_tracker.ensure_running()  # Or its start would unblock the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return multiprocessing.get_context("spawn").Pool(1)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class Stream:
    """Keeps some games going on one stream. As each ends, another begins."""

    def __init__(
        self, game: Game, seed: int, at_once: int, server: BackgroundServer, clients: Pool
    ) -> None:
        name = f"wire: {game.name}, {at_once} {'game' if at_once == 1 else 'games'}"
        self._game, self._at_once, self._server, self._clients = game, at_once, server, clients
        self._seeds = Random(seed)
        self._codes: list[str] = []
        self._unused = 0
        self._answers = max(ANSWERS_PER_GAME * at_once, LEAST_ANSWERS)  # In a batch.
        self._new_tables = server.call(self._open_tables)
        self.workload = Workload(
            name=name,
            unit="answers",
            batch=self._batch,
            peer=ECHO,
            digest=digest_of(game.setup, seed),
            always_ask=bool(game.setup.options["always_ask"]),
            per_unit=self._finish_and_check,
            profile=self._profile,
        )

    def _batch(self) -> tuple[int, float]:
        """Its time includes opening as many tables as it has used."""
        arguments = (self._server.address, self._at_once, self._new_tables, self._answers)
        answers, playing, self._unused = self._clients.apply(wire_clients.play, arguments)
        if not answers:
            self._finish_and_check()
        start = perf_counter()
        self._new_tables = self._server.call(self._open_tables)
        return answers, playing + perf_counter() - start

    def _open_tables(self) -> list[list[str]]:
        manager = self._server.manager
        count = 2 * self._at_once + self._answers // SHORT_GAME - self._unused
        self._unused += count
        tables = [manager.open_table(self._game, self._seeds.getrandbits(64)) for _ in range(count)]
        self._codes += [table.code for table in tables]
        return [manager.reserve(table) for table in tables]

    def _profile(self) -> dict[Label, float]:
        """Each Python function's own time. A call into compiled code counts as one function."""
        profiler = cProfile.Profile()
        self._server.call(profiler.enable)
        self._batch()
        self._server.call(profiler.disable)
        functions = pstats.Stats(profiler).stats  # type: ignore[attr-defined]
        return {
            ("", "", name if file == "~" else f"{Path(file).name}:{line} {name}"): own
            for (file, line, name), (_, _, own, _, _) in functions.items()
            if "of 'select." not in name  # In the event loop's selector, it waits for the client.
        }

    def _finish_and_check(self) -> dict[str, float]:
        self._clients.apply(wire_clients.finish, (self._server.address, self._at_once))
        totals: Counter[str] = Counter()
        for code in self._codes[: len(self._codes) - self._unused]:
            stored = self._server.call(partial(self._server.manager.replay, code, for_host=True))
            replay = stored.unpack()
            totals.update(games=1, plays=check_replay(replay), answers=len(replay.choices))
        if not totals["answers"]:
            raise WrongResult(f"these games of {self._game.name} end before their first choice")
        return {name: totals[name] / totals["answers"] for name in ("games", "plays")}


@contextmanager
def _echo_server(loop: asyncio.AbstractEventLoop) -> Iterator[str]:
    async def echo(requests: AsyncIterator[bytes], _context: object) -> AsyncIterator[bytes]:
        async for request in requests:
            yield request

    async def start() -> tuple[grpc.aio.Server, int]:
        _, service, name = wire_clients.ECHO_METHOD.split("/")
        method: Any = grpc.stream_stream_rpc_method_handler(echo)
        handler = grpc.method_handlers_generic_handler(service, {name: method})
        server = grpc.aio.server(handlers=[handler], options=OPTIONS)
        port = server.add_insecure_port(f"{LOOPBACK}:0")
        await server.start()
        return server, port

    server, port = asyncio.run_coroutine_threadsafe(start(), loop).result()
    try:
        yield f"{LOOPBACK}:{port}"
    finally:
        asyncio.run_coroutine_threadsafe(server.stop(None), loop).result()
