"""The server's memory with many whole games at once, and over many short games in a row."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

from spellstack_clients import sdk
from spellstack_clients.bots.random import choose
from spellstack_clients.sdk.game_loop import results
from support.servers import ServerProcess, fresh_server

MAX_MEGABYTES = 500
MAX_GROWTH = 1.05
IN_A_ROW_AT_ONCE = 20
READINGS = 10


def play(server: ServerProcess, games: int, at_once: int, rules: sdk.Rules) -> Iterator[sdk.Result]:
    """The first `at_once` tables are all open before any question is answered."""
    with sdk.Lobby(server.as_host()) as lobby, sdk.Client(server.as_host()) as client:

        def open_table() -> None:
            for token in lobby.create_table(rules, reserve=True).tokens:
                client.join(token)

        for _ in range(at_once):
            open_table()
        ends = (result for result in results(choose, client) if result.seat == 0)
        for done, result in enumerate(ends):
            if done + at_once < games:
                open_table()
            yield result


def ended_normally(result: sdk.Result) -> bool:
    return result.outcome.reason in ("defeat", "limit")


def at_once(games: int) -> tuple[dict[str, Any], bool]:
    with fresh_server("--log-level=warning", f"--tables={games}") as server:
        idle, start = server.megabytes(), perf_counter()
        finished = sum(map(ended_normally, play(server, games, games, sdk.Rules())))
        seconds, peak = round(perf_counter() - start), server.megabytes("VmHWM")
    figures = {"finished": finished, "seconds": seconds, "idle_mb": idle, "peak_mb": peak}
    return figures, finished == games and peak < MAX_MEGABYTES


def in_a_row(games: int) -> tuple[dict[str, Any], bool]:
    """Flat means within 5% from the second reading on, when the caches have filled."""
    finished, readings, start = 0, [], perf_counter()
    with fresh_server("--log-level=warning") as server:
        short = sdk.Rules(options={"turn_limit": 1})
        for done, result in enumerate(play(server, games, IN_A_ROW_AT_ONCE, short), 1):
            finished += ended_normally(result)
            if done % (games // READINGS) == 0:
                readings.append(server.megabytes())
    figures = {"finished": finished, "seconds": round(perf_counter() - start), "mb": readings}
    return figures, finished == games and max(readings) <= readings[1] * MAX_GROWTH
