"""Where games are played on this machine: in our process, or in one for each core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from typing import NamedTuple

from spellstack.server.grpc.access_control import Access
from spellstack_tools.arena.execution.match_runner import Venue
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import FinishedGame

AHEAD = 3  # Games in hand for each worker, so that none waits for us.

_plan: Plan  # In a worker.


class ClusterError(Exception):
    """A cluster could not play a game."""


class Executor(NamedTuple):
    submit: Callable[[int], Future[FinishedGame]]
    capacity: Callable[[], int]  # How many games it should have in hand, just now.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def in_process(plan: Plan) -> Iterator[Executor]:
    """A single worker need not cost a process."""
    with Venue(plan) as venue:

        def submit(number: int) -> Future[FinishedGame]:
            future = Future[FinishedGame]()
            future.set_result(venue.play(number))
            return future

        yield Executor(submit, lambda: 1)


@contextmanager
def process_pool(plan: Plan, workers: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")  # gRPC does not survive a fork.
    lifeline, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (plan, lifeline))

    def submit(number: int) -> Future[FinishedGame]:
        # A worker inherits this mask, so Ctrl-C cannot reach it while it starts.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return pool.submit(_play, number)
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    try:
        yield Executor(submit, lambda: AHEAD * workers)
    finally:
        our_end.close()
        pool.shutdown()
        lifeline.close()


def _start_worker(plan: Plan, lifeline: Connection) -> None:
    global _plan  # noqa: PLW0603
    _plan = plan
    signal.signal(signal.SIGINT, lambda *_: None)  # The run decides how to stop.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    threading.Thread(target=_end_with, args=[lifeline]).start()


def _end_with(lifeline: Connection) -> None:
    """However the run ends, its end of the pipe closes. Our bots go with us."""
    with suppress(EOFError):
        lifeline.recv_bytes()
    try:
        if _venue.cache_info().currsize:
            _venue().dismiss_bots()
    finally:
        os._exit(0)


@cache
def _venue() -> Venue:
    return Venue(_plan)


def _play(number: int) -> FinishedGame:
    return _venue().play(number)


@contextmanager
def shared_server(
    plan: Plan, workers: int, access: Access, patience: float, say: Callable[[str], None]
) -> Iterator[Executor]:
    """Guests need one address, so all games share a server. The bots have their own processes."""
    with Venue(plan, access, patience) as venue:
        with ThreadPoolExecutor(workers) as pool:
            assert venue.server
            venue.on_arrival(lambda name: say(f"{name} has connected."))
            say(f"Entrants connect to {venue.server.address}. Each is waited for {patience:g} s.")
            try:
                yield Executor(
                    lambda number: pool.submit(venue.play, number), lambda: AHEAD * workers
                )
            finally:
                venue.call_off()
        venue.dismiss_guests()
