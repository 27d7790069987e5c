"""The two-way stream to a server. If it breaks, it is made again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import grpc

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.answers import request
from spellstack_clients.sdk.call import Call, CallEnded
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

    def deliver(self) -> None:
        """Sends the waiting commands, for a client that may not read again for some time."""
        self.flush()
        with self._cancelling_after(FINISH_SECONDS):
            self._call.wait_until_sent()

    def renew(self) -> bool:
        """Connects again if the call has ended, as it does at Ctrl-C. Says whether it had."""
        if has_ended := self._call.end is not None:
            self._commands = []
            self._connect_again()
        return has_ended

    def finish(self) -> None:
        """Sends the last commands, and gives the server a moment to take them."""
        self.flush()
        self._call.send(None)
        with self._cancelling_after(FINISH_SECONDS):
            self._call.wait_for_end()

    def exchange(self, queue_seconds: float) -> tuple[decode.Notice, ...] | None:
        """Sends the waiting commands, and waits for the next notices.

        None means a new connection, on which the server knows nothing of us.
        """
        self.flush()
        try:
            response = self._receive(queue_seconds)
        except CallEnded as error:
            self._reconnect(error)
            return None
        if response is None:
            raise ClientError(f"the server at {self._server.address} ended the stream")
        notices = decode.notices(response)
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
        self._call.send(encoded)

    def _receive(self, seconds: float) -> bytes | None:
        if seconds > LONGEST_TIMER:
            return self._call.receive()
        with self._cancelling_after(seconds) as is_late:
            try:
                return self._call.receive()
            except CallEnded:
                if is_late.is_set():
                    raise ClientError(f"no opponent came in {seconds:g} s") from None
                raise

    @contextmanager
    def _cancelling_after(self, seconds: float) -> Iterator[threading.Event]:
        """The event is set if it came to that."""
        is_late, its_call = threading.Event(), self._call

        def give_up() -> None:
            is_late.set()
            its_call.cancel()

        (timer := threading.Timer(seconds, give_up)).start()
        try:
            yield is_late
        finally:
            timer.cancel()

    def _connect(self) -> None:
        metadata, self._channel = metadata_for(self._server), open_channel(self._server)
        self._pieces = []
        self._call = Call(self._channel, PLAY, metadata)

    def _disconnect(self) -> None:
        self._call.close()
        self._channel.close()

    def _reconnect(self, error: grpc.RpcError) -> None:
        self._stop_if_closed()
        if VERSION_HEADER in self._call.headers or not self._retries:
            self._retries = Retries(self._server)
        self._retries.pause_or_raise(error)
        self._connect_again()

    def _connect_again(self) -> None:
        with self._connection_lock:
            self._stop_if_closed()
            self._disconnect()
            self._connect()

    def _stop_if_closed(self) -> None:
        if self._is_closed:
            raise ClientError("the client was closed", status=grpc.StatusCode.CANCELLED)
