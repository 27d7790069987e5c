"""The clients' side of the wire workloads, which runs in a process of its own."""

import asyncio
from collections import deque
from functools import cache
from itertools import chain
from time import perf_counter
from typing import Any

import grpc

from spellstack_clients import sdk
from spellstack_clients.sdk.connection import NO_PROXY

ECHO_METHOD = "/bench/Echo"

Tokens = list[str]  # Of a table's seats.


class Players:
    """Random players in every seat of `at_once` games, on one stream that stays open."""

    def __init__(self, address: str, at_once: int) -> None:
        self._client = sdk.Client(sdk.Server(address))
        self._at_once = at_once
        self._tables: deque[Tokens] = deque()  # Those that have not begun.
        self._playing = 0
        self._held: list[sdk.Question] = []  # For the next batch.

    def play(self, tables: list[Tokens], answers: float) -> tuple[int, float, int]:
        """Gives the answers made, their seconds, and how many tables are left to begin.

        It stops with every game at a question, so that no work is left over to go untimed.
        """
        self._tables += tables
        client, made = self._client, 0
        held, self._held = self._held, []
        start = perf_counter()
        self._fill_up()
        for news in chain(held, client):
            if isinstance(news, sdk.Question) and made < answers:
                client.answer(news, news.random.choice(news.options))
                made += 1
            elif isinstance(news, sdk.Question):
                self._held.append(news)
            elif isinstance(news, sdk.Result) and news.seat == 0:
                self._playing -= 1
                self._fill_up()
            if self._held and len(self._held) == self._playing:
                break
        return made, perf_counter() - start, len(self._tables)

    def finish(self) -> None:
        self._tables.clear()
        self.play([], float("inf"))
        self._client.close()

    def _fill_up(self) -> None:
        while self._tables and self._playing < self._at_once:
            self._playing += 1
            for token in self._tables.popleft():
                self._client.join(token)


_players = cache(Players)


def play(address: str, at_once: int, tables: list[Tokens], answers: int) -> tuple[int, float, int]:
    return _players(address, at_once).play(tables, answers)


def finish(address: str, at_once: int) -> None:
    _players(address, at_once).finish()


def echo(address: str, round_trips: int) -> tuple[int, float]:
    async def ping() -> float:
        async with grpc.aio.insecure_channel(address, [NO_PROXY]) as channel:
            call: Any = channel.stream_stream(ECHO_METHOD)()
            times = []
            for _ in range(round_trips + 1):  # The first one makes the connection.
                await call.write(b"ping")
                await call.read()
                times.append(perf_counter())
            await call.done_writing()
            await call.code()
            return times[-1] - times[0]

    return round_trips, asyncio.run(ping())
