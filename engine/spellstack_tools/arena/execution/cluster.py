"""Plays a plan's games on the workers of a Dask scheduler."""

import hashlib
import logging
import pickle
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import distributed
from distributed.comm.addressing import get_address_host_port

import spellstack
from spellstack import SetupError
from spellstack_tools.arena.execution.bundle import Bundle, make_bundle
from spellstack_tools.arena.execution.executors import QUEUED, Executor, Job
from spellstack_tools.arena.execution.plan_runner import PlanRunner
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import Batch
from spellstack_tools.runner.match_runner import MatchRunner

CONNECT_SECONDS = 10
COUNT_SECONDS = 1.0  # Between looks at how many workers there are.
IDLE_SECONDS = 60.0  # A run that was killed cannot tell a worker to stop its bots.
KEY_BYTES = 16
RETRIES = 3  # A worker that is shutting down can fail a game that another would play.


class ArenaPlugin(distributed.WorkerPlugin):
    """Plays a run's games on one worker. The scheduler also gives it to workers that join later."""

    def __init__(self, bundle: Bundle, at_once: int | None) -> None:
        self._at_once = at_once
        self._bundle = bundle
        self._engine = spellstack.__version__
        self._key = secrets.token_bytes(KEY_BYTES)

    def setup(self, worker: Any) -> None:
        self._scratch = worker.local_directory  # Dask clears it, if we cannot.
        self._lock = threading.Lock()
        self._held = ExitStack()
        self._runner: PlanRunner | None = None
        self._playing = 0
        self._is_wanted = True
        self._timer = threading.Timer(0, self._close)

    def teardown(self, worker: Any) -> None:
        self._is_wanted = False
        if self._runner:
            self._runner.matches.cancel()
        self._close()

    def play(self, job: Job) -> Batch:
        with self._lock:
            self._timer.cancel()
            runner = self._runner = self._runner or self._open()
            self._playing += 1
        try:
            return job(runner)
        finally:
            with self._lock:
                self._playing -= 1
                self._timer.cancel()
                self._timer = threading.Timer(IDLE_SECONDS * self._is_wanted, self._close)
                self._timer.daemon = True
                self._timer.start()

    def encrypt(self, batch: Batch) -> bytes:
        """Dask spills results to a worker's disk when memory is short, and a game has its seed."""
        nonce = secrets.token_bytes(KEY_BYTES)
        return nonce + _xor(self._key + nonce, pickle.dumps(batch))

    def decrypt(self, sent: bytes) -> Batch:
        batch: Batch = pickle.loads(_xor(self._key + sent[:KEY_BYTES], sent[KEY_BYTES:]))
        return batch

    def _open(self) -> PlanRunner:
        if self._engine != spellstack.__version__:
            here = spellstack.__version__
            raise SetupError(f"it has Spellstack {here}, and the run needs {self._engine}")
        root = Path(self._held.enter_context(TemporaryDirectory(dir=self._scratch)))
        plan = self._bundle.unpack(root)
        matches = MatchRunner(local=plan.local, at_once=self._at_once)
        return PlanRunner(plan, self._held.enter_context(matches))

    def _close(self) -> None:
        with self._lock:
            if not self._playing:
                self._runner = None
                self._held.close()


def _xor(key: bytes, data: bytes) -> bytes:
    stream = hashlib.shake_256(key).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))


def _play(run: str, job: Job) -> bytes:
    worker = distributed.get_worker()
    try:
        plugin = worker.plugins[run]
        assert isinstance(plugin, ArenaPlugin)
        return plugin.encrypt(plugin.play(job))
    except SetupError as error:
        raise SetupError(f"on the worker {worker.address}: {error}") from None


@contextmanager
def cluster(
    plan: Plan,
    at_once: int | None,
    address: str,
    extras: Sequence[Path],
    on_empty: Callable[[], None],
) -> Iterator[Executor]:
    """`on_empty` is called whenever the scheduler comes to have no workers."""
    plugin = ArenaPlugin(make_bundle(plan, extras), at_once)
    run = f"spellstack-arena-{secrets.token_hex(8)}"
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # We say what went wrong.
    client: Any = _connect(address)
    counted, threads = 0.0, 1

    def capacity() -> int:
        nonlocal counted, threads
        if time.monotonic() > counted + COUNT_SECONDS:
            counted, before = time.monotonic(), threads
            if client.status != "running":
                raise BrokenExecutor(f"the Dask scheduler at {address} has gone")
            threads = sum(client.nthreads().values())
            if before and not threads:
                on_empty()
        return QUEUED * max(threads, 1)

    try:
        try:
            client.register_plugin(plugin, name=run)
        except Exception as error:
            why = "every worker needs this version of Spellstack installed"
            raise SetupError(f"the cluster refused the run ({error!r}): {why}") from None
        pool = client.get_executor(pure=False, retries=RETRIES)
        yield Executor(partial(pool.submit, _play, run), capacity, plugin.decrypt)
    except distributed.KilledWorker:
        raise BrokenExecutor("several workers died on the same game") from None
    finally:
        with suppress(Exception):  # The scheduler may be what failed.
            if client.status == "running":
                client.unregister_worker_plugin(run)
        client.close(timeout=CONNECT_SECONDS)


def _connect(address: str) -> Any:
    connect: Any = distributed.Client
    try:
        get_address_host_port(address)  # A client that is given a malformed one hangs at exit.
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise SetupError(f"no Dask scheduler answers at {address}: {error}") from None
