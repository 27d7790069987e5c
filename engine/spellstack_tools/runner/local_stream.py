"""`--local`, in the bot's process: the SDK's stream over plain sockets. See `local.py`."""

import threading
from multiprocessing.connection import Connection

from spellstack_clients.sdk import ClientError, Server
from spellstack_clients.sdk.game_loop import MOVED_ON
from spellstack_clients.sdk.stream import Stream
from spellstack_wire.v1.search_pb2 import GetSampleRequest


class LocalStream(Stream):
    def __init__(self, server: Server, play_fd: int, samples_fd: int) -> None:
        self._play, self._samples = Connection(play_fd), Connection(samples_fd)
        self._fetching = threading.Lock()  # A bot may take samples in several threads.
        super().__init__(server)

    def fetch_sample(self, token: str, question: int) -> bytes:
        asked = GetSampleRequest(token=token, question=question)
        with self._fetching:
            self._samples.send_bytes(asked.SerializeToString())
            sample = self._samples.recv_bytes()
        if not sample:
            raise ClientError("the game has moved on", status=MOVED_ON)
        return sample

    def _put(self, encoded: bytes) -> None:
        self._play.send_bytes(encoded)

    def _receive(self, seconds: float) -> bytes:
        return self._play.recv_bytes()

    def _connect(self) -> None:
        """The sockets come connected."""

    def _disconnect(self) -> None:
        self._play.close()
        self._samples.close()
