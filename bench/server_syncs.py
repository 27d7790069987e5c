"""Traces a server with strace, and looks for a sync of its WAL between each answer and its reply.

With one game that sync can only be the answer's own. With many, it shows how many share one.
"""

import argparse
import re
import subprocess
import time
from bisect import bisect_left
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Any

from common import report
from spellstack_clients import sdk
from support.servers import Connection, ServerProcess, fresh_server

Span = tuple[float, float]

SYNC = re.compile(r"^([\d.]+) f(?:data)?sync\(\d+<.*-wal>\) += 0 <([\d.]+)>$", re.MULTILINE)


@contextmanager
def traced(server: ServerProcess) -> Iterator[list[Span]]:
    """The list is filled at the end. The journal is written by the server's first thread alone."""
    syncs: list[Span] = []
    output = server.data.parent / "trace"
    command = ["strace", "-ttt", "-T", "-y", "-e", "trace=fsync,fdatasync", "-o", str(output)]
    command += ["-p", str(server.process.pid)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as tracer:
        assert tracer.stderr
        tracer.stderr.readline()  # It has attached.
        try:
            yield syncs
        finally:
            tracer.terminate()
    for start, seconds in SYNC.findall(output.read_text()):
        syncs.append((float(start), float(start) + float(seconds)))


def play(server: ServerProcess, seed: int) -> list[Span]:
    """One game on a stream of its own. Gives when each answer was sent and acknowledged."""
    spans, chance = [], Random(seed)
    with sdk.Lobby(server.as_host()) as lobby, Connection(server.address) as client:
        client.join_all(lobby.create_table(seed=seed, reserve=True).tokens)
        notice = client.wait_for("update")
        while options := len((question := notice.update.question).options):
            answer = {"question": question.number, "option": chance.randrange(options)}
            sent = time.time()
            client.send(handle=notice.handle, answer=answer)
            notice = client.wait_for("update")
            spans.append((sent, time.time()))
    return spans


def trial(games: int, at_once: int, *flags: str) -> dict[str, Any]:
    with fresh_server(*flags) as server, traced(server) as syncs:
        with ThreadPoolExecutor(at_once) as pool:
            played = pool.map(partial(play, server), range(games))
        answers = [span for spans in played for span in spans]
    synced = 0
    for sent, acknowledged in answers:
        following = bisect_left(syncs, (sent, 0))
        synced += following < len(syncs) and syncs[following][1] <= acknowledged
    about = {"flags": flags, "at_once": at_once}
    return about | {"answers": len(answers), "synced_before_reply": synced, "syncs": len(syncs)}


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    runs = [trial(4, 1), trial(32, 32), trial(4, 1, "--no-sync")]
    is_durable = [run["synced_before_reply"] == run["answers"] for run in runs]
    raise SystemExit(report({"runs": runs}, is_durable == [True, True, False]))
