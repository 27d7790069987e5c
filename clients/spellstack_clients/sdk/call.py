"""A streaming gRPC call that runs in its caller's thread.

grpcio's own passes each message through two more threads, which triples a client's time for a
round trip. So this module alone uses `cygrpc`, the layer beneath, as grpcio's blocking calls do.
"""

import threading
from collections import deque
from collections.abc import Callable
from importlib import import_module
from typing import Any

import grpc

_core: Any = import_module("grpc._cython.cygrpc")  # It has no types.
_CODES = {code.value[0]: code for code in grpc.StatusCode}

# What each operation is known by when it is done.
SENT, HEADERS, RECEIVED, STATUS = "sent", "headers", "received", "status"


class CallEnded(grpc.RpcError):
    def __init__(self, code: grpc.StatusCode, details: str) -> None:
        self._code, self._details = code, details

    def code(self) -> grpc.StatusCode:
        return self._code

    def details(self) -> str:
        return self._details


class Call:
    """One thread may wait in it, while others `send`, `cancel` or `close`."""

    def __init__(self, channel: Any, method: str, metadata: tuple[tuple[str, str], ...]) -> None:
        self.headers: dict[str, object] = {}
        self.end: CallEnded | None = None
        self._received: deque[bytes] = deque()
        self._unsent: deque[bytes | None] = deque()  # None says that there are no more.
        self._due = {SENT, HEADERS, STATUS}  # gRPC allows only one of each at a time.
        self._has_more = True  # Messages to receive.
        self._is_waiting = False
        self._sending, self._waiting = threading.Lock(), threading.RLock()
        first = (
            ((_core.SendInitialMetadataOperation(metadata, 0),), SENT),
            ((_core.ReceiveInitialMetadataOperation(0),), HEADERS),
            ((_core.ReceiveStatusOnClientOperation(0),), STATUS),
        )
        self._call = channel._channel.segregated_call(
            0, method.encode(), None, None, metadata, None, first
        )

    def send(self, message: bytes | None) -> None:
        """If another is still going out, this one follows while somebody waits in the call."""
        self._unsent.append(message)
        self._send_next()

    def receive(self) -> bytes | None:
        """None if the call has ended well. Raises CallEnded if it has failed."""
        # What is left unsent would wait for as long as the caller takes over this message.
        self._wait(lambda: bool(self._received) and not self._unsent)
        if self._received:
            return self._received.popleft()
        assert self.end
        if self.end.code() is grpc.StatusCode.OK:
            return None
        raise self.end

    def wait_until_sent(self) -> None:
        self._wait(lambda: not (self._unsent or SENT in self._due))

    def wait_for_end(self) -> None:
        self._wait(lambda: False)

    def cancel(self) -> None:
        self._call.cancel(_core.StatusCode.cancelled, "cancelled by this client")

    def close(self) -> None:
        self.cancel()
        self.wait_for_end()

    def _wait(self, is_done: Callable[[], bool]) -> None:
        with self._waiting:
            if self._is_waiting:  # A signal handler must leave the events to the wait beneath it.
                return
            try:
                self._is_waiting = True
                while self._due and not is_done():
                    if self._has_more and RECEIVED not in self._due:
                        self._start(_core.ReceiveMessageOperation(0), RECEIVED)
                    self._take(self._call.next_event())
            except BaseException:  # Such as Ctrl-C, at which gRPC drops the call.
                self.cancel()
                self._due.clear()
                self.end = CallEnded(grpc.StatusCode.CANCELLED, "interrupted")
                raise
            finally:
                self._is_waiting = False

    def _take(self, event: Any) -> None:
        [operation], tag = event.batch_operations, event.tag
        self._due.remove(tag)
        if tag == RECEIVED:
            self._has_more = (message := operation.message()) is not None
            if self._has_more:
                self._received.append(message)
        elif tag == SENT:
            self._send_next()
        elif tag == HEADERS:
            self.headers = dict(operation.initial_metadata() or ())
        else:
            code = _CODES.get(operation.code(), grpc.StatusCode.UNKNOWN)
            with self._sending:  # Or we might wait for a send that gRPC is about to refuse.
                self.end = CallEnded(code, operation.details())

    def _send_next(self) -> None:
        with self._sending:
            if not self._unsent or SENT in self._due or self.end:
                return
            if (message := self._unsent.popleft()) is None:
                self._start(_core.SendCloseFromClientOperation(0), SENT)
            else:
                self._start(_core.SendMessageOperation(message, 0), SENT)

    def _start(self, operation: object, tag: str) -> None:
        self._due.add(tag)
        if not self._call.operate((operation,), tag):  # The call is over.
            self._due.discard(tag)
