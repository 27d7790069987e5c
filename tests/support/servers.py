"""A real `spellstack serve` in a process of its own, and a client that uses no SDK."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, Self

from spellstack_clients import sdk
from spellstack_clients.sdk.connection import metadata_for, open_channel
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.v1.play_pb2_grpc import PlayServiceStub
from support import PATIENCE


class ServerProcess:
    """Listens on a free loopback port, and on the same one after a restart."""

    def __init__(self, folder: Path, *flags: object) -> None:
        self.data = folder / "data"
        self.address = "127.0.0.1:0"
        self._log = folder / "server.log"
        self._flags = [str(flag) for flag in flags]

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()

    def launch(self) -> None:
        command = [sys.executable, "-m", "spellstack_tools.cli", "serve", "--json"]
        command += ["--listen", self.address, "--data", str(self.data), *self._flags]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log)

    def start(self) -> None:
        self.launch()
        assert self.process.stdout
        about = json.loads(self.process.stdout.readline() or "{}")
        if "address" not in about:
            raise RuntimeError(f"the server did not start: {self._log.read_text()}")
        self.address = about["address"]

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def as_host(self) -> sdk.Server:
        return sdk.Server(self.address, key=(self.data / "host.key").read_text().strip())

    def log(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._log.read_text().splitlines() if line[:1] == "{"]

    def cpu_seconds(self) -> float:
        """Needs Linux, whose number for another process's CPU clock this is."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def megabytes(self, field: str = "VmRSS") -> float:
        return resident_megabytes(self.process.pid, field)


def resident_megabytes(pid: int, field: str = "VmRSS") -> float:
    """With "VmHWM", the most that a process has had. Needs Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    return round(int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6, 1)


@contextmanager
def fresh_server(*flags: object) -> Iterator[ServerProcess]:
    with TemporaryDirectory() as folder, ServerProcess(Path(folder), *flags) as server:
        yield server


class Connection:
    """A stream of bare messages, as a client in another language has."""

    def __init__(self, address: str, key: str = "") -> None:
        server = sdk.Server(address, key=key)
        self.channel = open_channel(server)
        self.requests: SimpleQueue[wire.PlayRequest | None] = SimpleQueue()
        self.responses = PlayServiceStub(self.channel).Play(
            iter(self.requests.get, None), timeout=PATIENCE, metadata=metadata_for(server)
        )
        self.notices = (notice for response in self.responses for notice in response.notices)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.requests.put(None)
        self.channel.close()

    def send(self, *commands: Any, **command: Any) -> None:
        batch: Any = commands or [command]
        self.requests.put(wire.PlayRequest(commands=batch))

    def wait_for(self, kind: str) -> wire.Notice:
        return next(notice for notice in self.notices if notice.WhichOneof("body") == kind)

    def join_all(self, tokens: tuple[str, ...] | list[str], deltas: bool = False) -> None:
        """Each seat's handle is its token's place in the list."""
        joins = [{"token": token, "deltas": deltas} for token in tokens]
        self.send(*({"handle": handle, "join": join} for handle, join in enumerate(joins)))
