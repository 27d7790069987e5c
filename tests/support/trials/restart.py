"""The time and memory of a restart with many tables: over all pairs of decks, and over one."""

from itertools import cycle, islice, product
from time import perf_counter
from typing import Any

from spellstack_clients import sdk
from support.servers import fresh_server

MAX_MEMORY = 1.5  # To that before the restart, and to that of the restart with one pair.
MAX_TIME = 2.0


def restart(tables: int, all_pairs: bool) -> dict[str, Any]:
    with fresh_server("--log-level=warning", f"--tables={tables}") as server:
        with sdk.Lobby(server.as_host()) as lobby:
            decks = [deck.id for deck in lobby.decks()]
            pairs = list(product(decks, repeat=2))[: None if all_pairs else 1]
            for pair in islice(cycle(pairs), tables):
                lobby.create_table(decks=pair, reserve=True)
        before = server.megabytes()
        server.kill()
        start = perf_counter()
        server.start()
        seconds, cpu = perf_counter() - start, server.cpu_seconds()
        with sdk.Lobby(server.as_host()) as lobby:
            resumed = len(lobby.tables())
        return {
            "pairs": len(pairs),
            "resumed": resumed,
            "seconds": round(seconds, 2),
            "cpu_seconds": round(cpu, 2),
            "mb_before": before,
            "peak_mb_after": server.megabytes("VmHWM"),
        }


def trial(tables: int) -> tuple[dict[str, Any], bool]:
    one, many = restart(tables, all_pairs=False), restart(tables, all_pairs=True)
    memory = many["peak_mb_after"] / min(many["mb_before"], one["peak_mb_after"])
    time = many["seconds"] / one["seconds"]
    figures = {"runs": [one, many], "memory_ratio": round(memory, 2), "time_ratio": round(time, 2)}
    is_whole = one["resumed"] == many["resumed"] == tables
    return figures, is_whole and memory <= MAX_MEMORY and time <= MAX_TIME
