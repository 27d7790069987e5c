"""Executors for this machine: in our process, in a process for each core, or in threads."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from multiprocessing.util import Finalize
from typing import Any, NamedTuple

from spellstack.server.accounts import Account
from spellstack.server.grpc.access_control import Access
from spellstack_tools.arena.execution.plan_runner import PlanRunner
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import Batch
from spellstack_tools.runner.match_runner import MatchRunner
from spellstack_tools.runner.timeouts import POLL_SECONDS

QUEUED = 2  # Batches that are submitted for each worker, so that none waits for us.
DISMISS_SECONDS = 5.0  # For guests to hear that there are no more games.

# In a worker:
_plan: Plan
_at_once: int | None


Job = Callable[[PlanRunner], Batch]  # It is pickled on its way to a worker.


class Executor(NamedTuple):
    submit: Callable[[Job], Future[Any]]
    capacity: Callable[[], int]  # How many batches should be submitted and unfinished, just now.
    unpack: Callable[[Any], Batch] = lambda batch: batch  # Reads the result of such a future.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_process(plan: Plan, at_once: int | None) -> Iterator[Executor]:
    """A single worker need not cost a process."""
    with MatchRunner(local=plan.local, at_once=at_once) as matches:
        runner = PlanRunner(plan, matches)

        def submit(job: Job) -> Future[Batch]:
            future = Future[Batch]()
            future.set_result(job(runner))
            return future

        yield Executor(submit, lambda: 1)


@contextmanager
def process_pool(plan: Plan, at_once: int | None, workers: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")  # gRPC does not survive a fork.
    parent_pipe, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (plan, at_once, parent_pipe))

    def submit(job: Job) -> Future[Batch]:
        # A worker inherits this mask, so Ctrl-C cannot reach it while it starts.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return pool.submit(_play, job)
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    try:
        yield Executor(submit, lambda: QUEUED * workers)
    finally:
        our_end.close()
        pool.shutdown()
        parent_pipe.close()


def _start_worker(plan: Plan, at_once: int | None, parent_pipe: Connection) -> None:
    global _plan, _at_once
    _plan, _at_once = plan, at_once
    signal.signal(signal.SIGINT, lambda *_: None)  # The run decides how to stop.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    (watcher := threading.Thread(target=_exit_with_parent, args=[parent_pipe])).start()
    # Python must not begin to shut down while that thread stops the bots, which needs the server.
    Finalize(None, watcher.join, exitpriority=0)


def _exit_with_parent(parent_pipe: Connection) -> None:
    """However the run ends, its end of the pipe closes. Our bots go with us."""
    with suppress(EOFError):
        parent_pipe.recv_bytes()
    try:
        if _runner.cache_info().currsize:
            _runner().matches.bots.stop_idle()
    finally:
        os._exit(0)


@cache
def _runner() -> PlanRunner:
    return PlanRunner(_plan, MatchRunner(local=_plan.local, at_once=_at_once))


def _play(job: Job) -> Batch:
    return job(_runner())


@contextmanager
def shared_server(
    plan: Plan, workers: int, access: Access, patience: float, say: Callable[[str], None]
) -> Iterator[Executor]:
    """Guests need one address, so all games share a server. The bots have their own processes."""
    accounts = {}
    for entrant in plan.entrants:
        if entrant.key:
            account = accounts[entrant.key] = Account()
            account.on_first_connect = partial(say, f"{entrant.name} has connected.")
    with MatchRunner(access=access, accounts=accounts) as matches:
        say(f"Entrants connect to {matches.server.address}. Each is waited for {patience:g} s.")
        runner = PlanRunner(plan, matches, patience)
        with ThreadPoolExecutor(workers) as pool:
            try:
                yield Executor(lambda job: pool.submit(job, runner), lambda: QUEUED * workers)
            finally:
                matches.cancel()
        _dismiss_guests(matches)


def _dismiss_guests(matches: MatchRunner) -> None:
    """Tells the guests that there are no more games, and waits for those who were just here."""
    accounts, start = matches.manager.accounts.values(), time.monotonic()
    for account in accounts:
        matches.call(account.close)
    while time.monotonic() < start + DISMISS_SECONDS and any(
        account.last_seen > start - DISMISS_SECONDS and not account.was_told_closed
        for account in accounts
    ):
        time.sleep(POLL_SECONDS)
    time.sleep(POLL_SECONDS)  # The last refusal is on its way out.
