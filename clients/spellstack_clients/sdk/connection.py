"""How to reach a server, and how long to keep trying."""

import os
import time
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import grpc

from spellstack_wire.text import printable

T = TypeVar("T")
Statuses = tuple[grpc.StatusCode, ...]

SERVER_VARIABLE = "SPELLSTACK_SERVER"
TOKEN_VARIABLE = "SPELLSTACK_TOKEN"
LASTING_TOKEN_VARIABLE = "SPELLSTACK_LASTING_TOKEN"
KEY_VARIABLE = "SPELLSTACK_KEY"
TLS_VARIABLE = "SPELLSTACK_TLS"
SYSTEM_ROOTS = "system"

OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    # A silent connection is given up within 20 s, which leaves most of a 60 s clock.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),  # Newer releases of gRPC go by this one.
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),  # A new channel must not inherit an old one's back-off.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
]
NO_PROXY = ("grpc.enable_http_proxy", 0)  # Or http_proxy would capture loopback.
LONGEST_PAUSE = 2.0  # Seconds between attempts.
LONGEST_TIMER = 1e8  # Seconds. More is as good as for ever, and a timer might overflow.
INVALID = grpc.StatusCode.INVALID_ARGUMENT
# A connection that breaks in mid-message can show as any of these.
DISCONNECTED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED, grpc.StatusCode.UNKNOWN)
TRANSIENT = (*DISCONNECTED, grpc.StatusCode.RESOURCE_EXHAUSTED)  # Or the rate limit, which lifts.


class ClientError(Exception):
    """The server is out of reach or refused something, or a bot's answer was not an option."""

    def __init__(self, message: str, *, status: grpc.StatusCode | None = None) -> None:
        super().__init__(printable(message))  # It may quote the server.
        self.status = status


class UnknownToken(ClientError):
    """No seat has that token. A wrong key gets the same status."""


@dataclass(frozen=True)
class Server:
    """Where a server is, and how to reach it."""

    address: str
    _: KW_ONLY
    key: str = field(default="", repr=False)  # The join key, or the host's.
    tls: str = ""  # The file of the certificate to trust, or "system"; empty for plaintext.
    patience: float = 120.0  # Seconds for which to keep trying, when it is lost or full.
    first_patience: float = 30.0  # Or less, if it has never answered: the address may be wrong.
    # Called before each new attempt, with the error and the seconds since it began.
    on_wait: Callable[[str, float], None] | None = field(default=None, repr=False)


def server_of(server: Server | str | None) -> Server:
    """An address alone gets its key and its TLS from the environment."""
    if isinstance(server, Server):
        return server
    key, tls = (os.environ.get(name, "") for name in (KEY_VARIABLE, TLS_VARIABLE))
    return Server(server or from_environment(SERVER_VARIABLE), key=key, tls=tls)


def variables_for(server: Server) -> dict[str, str]:
    """What tells another process of a server."""
    return {SERVER_VARIABLE: server.address, KEY_VARIABLE: server.key, TLS_VARIABLE: server.tls}


def metadata_for(server: Server) -> tuple[tuple[str, str], ...]:
    if not (server.key.isascii() and server.key.isprintable()):
        raise ClientError("a key must be printable ASCII", status=INVALID)
    return (("authorization", f"Bearer {server.key}"),) if server.key else ()


def open_channel(server: Server) -> grpc.Channel:
    is_local = server.address.startswith(("127.", "localhost:", "[::1]:"))
    options = [*OPTIONS, NO_PROXY] if is_local else OPTIONS
    if not server.tls:
        return grpc.insecure_channel(server.address, options)
    try:
        roots = None if server.tls == SYSTEM_ROOTS else Path(server.tls).read_bytes()
    except OSError as error:
        why = f"cannot read the certificate {server.tls}: {error.strerror}"
        raise ClientError(why, status=INVALID) from None
    if roots is not None and b"CERTIFICATE-----" not in roots:
        raise ClientError(f"{server.tls} holds no PEM certificate", status=INVALID)
    return grpc.secure_channel(server.address, grpc.ssl_channel_credentials(roots), options)


def call(server: Server, method: Callable[..., T], request: Any, retry: Statuses = ()) -> T:
    """Makes a call, and makes it again for as long as it fails with a status in `retry`."""
    retries = Retries(server)
    while True:
        try:
            return method(request, metadata=metadata_for(server))
        except grpc.RpcError as error:
            retries.pause_or_raise(error, retry)


def _failure(server: Server, error: grpc.RpcError) -> ClientError:
    what = "no connection to" if error.code() in DISCONNECTED else "refused by"
    why = error.details() or ""
    if "Connection refused" in why:  # gRPC takes two lines to say so.
        why = "nothing listens there"
    return ClientError(f"{what} the server at {server.address}: {why}", status=error.code())


class Retries:
    """The back-off between attempts, for one outage."""

    def __init__(self, server: Server, ever_connected: bool = True) -> None:
        self._server = server
        self._patience = server.patience
        if not ever_connected:
            self._patience = min(server.patience, server.first_patience)
        self._since: float | None = None

    def pause_or_raise(self, error: grpc.RpcError, retry: Statuses = DISCONNECTED) -> None:
        failure = _failure(self._server, error)
        if error.code() not in retry or not self.pause(str(failure)):
            raise failure from None

    def pause(self, why: str) -> bool:
        """False, at once, if our patience has run out."""
        now = time.monotonic()
        if self._since is None:
            self._since = now
        if (waited := now - self._since) >= self._patience:
            return False
        if self._server.on_wait:
            self._server.on_wait(why, waited)
        time.sleep(min(0.05 + waited / 8, LONGEST_PAUSE))
        return True


def from_environment(name: str) -> str:
    if not os.environ.get(name):
        raise ClientError(f"{name} is not set: start this bot through 'spellstack duel'")
    return os.environ[name]
