"""The two-way stream to a server. If it breaks, it is made again."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import grpc

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.answers import request
from spellstack_clients.sdk.connection import (
    LONGEST_TIMER,
    TRANSIENT,
    ClientError,
    Retries,
    Server,
    call,
    metadata_for,
    open_channel,
)
from spellstack_clients.sdk.threads import CallThreads
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.v1.search_pb2 import GetSampleRequest
from spellstack_wire.v1.search_pb2_grpc import SearchServiceStub

FINISH_SECONDS = 2.0  # For our last commands to get out.
BATCH = 32  # Commands. Sending some early lets the server work while we do.
PLAY = "/spellstack.v1.PlayService/Play"
VERSION_HEADER = "spellstack-version"  # The header that a server sends when it admits a stream.


class Stream:
    """Other threads may call `send_now` and `close`."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._commands: list[bytes] = []
        self._retries: Retries | None = Retries(server, ever_connected=False)
        self._pieces: list[bytes] = []  # Of a notice that is too large for one message.
        self._is_closed = False
        self._connection_lock = threading.Lock()  # Held while the connection is made or closed.
        self._connect()

    def close(self) -> None:
        with self._connection_lock:
            self._is_closed = True
            self._disconnect()

    def send(self, command: wire.Command | bytes) -> None:
        """A command, or an encoded request."""
        self._commands.append(command if isinstance(command, bytes) else request(command))
        if len(self._commands) >= BATCH:
            self.flush()

    def send_now(self, command: wire.Command | bytes) -> None:
        self._put(command if isinstance(command, bytes) else request(command))

    def flush(self) -> None:
        if self._commands:
            self._put(b"".join(self._commands))
            self._commands = []

    def finish(self) -> None:
        """Sends the last commands, and gives the server a moment to take them."""
        self.flush()
        self._requests.put(None)
        # Ctrl-C may have broken off a read, and then no other can begin.
        with suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
            self._responses.exception(FINISH_SECONDS)

    def exchange(self, queue_seconds: float) -> tuple[decode.Notice, ...] | None:
        """Sends the waiting commands, and waits for the next notices.

        None means a new connection, on which the server knows nothing of us.
        """
        self.flush()
        try:
            notices: tuple[decode.Notice, ...] = self._receive(queue_seconds)
        except StopIteration:
            raise ClientError(f"the server at {self._server.address} ended the stream") from None
        except grpc.RpcError as error:
            self._reconnect(error)
            return None
        self._retries = None
        if self._pieces or any(notice.piece for notice in notices):
            return tuple(self._join_pieces(notices))
        return notices

    def _join_pieces(self, notices: tuple[decode.Notice, ...]) -> Iterator[decode.Notice]:
        for notice in notices:
            if notice.piece:
                self._pieces.append(notice.piece)
            elif self._pieces:  # This one is the same, cut short.
                yield from decode.notices(b"".join(self._pieces))
                self._pieces = []
            else:
                yield notice

    def fetch_sample(self, token: str, question: int) -> bytes:
        fetch, state = SearchServiceStub(self._channel).GetSample, b""
        while True:
            asked = GetSampleRequest(token=token, question=question, offset=len(state))
            reply = call(self._server, fetch, asked, TRANSIENT)
            state += reply.state
            if not reply.more:
                return state

    def _put(self, encoded: bytes) -> None:
        self._requests.put(encoded)

    def _receive(self, seconds: float) -> Any:
        if seconds > LONGEST_TIMER:
            return next(self._responses)
        timer = threading.Timer(seconds, self._responses.cancel)
        timer.start()
        try:
            return next(self._responses)
        except grpc.RpcError:
            if self._responses.cancelled():
                raise ClientError(f"no opponent came in {seconds:g} s") from None
            raise
        finally:
            timer.cancel()

    def _connect(self) -> None:
        metadata, self._channel = metadata_for(self._server), open_channel(self._server)
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._pieces = []
        self._threads = CallThreads()
        requests = self._threads.note_sender(iter(self._requests.get, None))
        # Any, as its generated type does not say that it is a Future too.
        play: Any = self._channel.stream_stream(PLAY, None, decode.notices)
        self._responses = play(requests, metadata=metadata)
        self._threads.note_receiver(self._responses)

    def _disconnect(self) -> None:
        self._requests.put(None)
        self._channel.close()
        self._threads.join()

    def _reconnect(self, error: grpc.RpcError) -> None:
        self._stop_if_closed()
        was_admitted = VERSION_HEADER in dict(self._responses.initial_metadata() or ())
        if was_admitted or not self._retries:
            self._retries = Retries(self._server)
        self._retries.pause_or_raise(error)
        with self._connection_lock:
            self._stop_if_closed()
            self._disconnect()
            self._connect()

    def _stop_if_closed(self) -> None:
        if self._is_closed:
            raise ClientError("the client was closed", status=grpc.StatusCode.CANCELLED)
