"""Where a server listens, which clients it accepts, and their quotas."""

import hmac
import ipaddress
import socket
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import grpc

from spellstack.kernel.errors import SetupError
from spellstack.server.address import split_address
from spellstack.server.errors import ApiError, Reason
from spellstack.server.limits import Limits, TokenBucket
from spellstack.server.table import Table

LOOPBACK = "127.0.0.1"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Access:
    """The address, keys and certificate that a server is started with."""

    listen: str = f"{LOOPBACK}:0"
    join_key: str = field(default="", repr=False)
    host_key: str = field(default="", repr=False)
    tls: tuple[Path, Path] | None = None  # The certificate chain, and its private key.
    insecure: bool = False
    also_loopback: bool = False  # Also listen on a free loopback port, with no TLS.
    listens: bool = True  # If not, it has only the streams that its owner opens.

    def check(self) -> tuple[str, int]:
        """The host and port, if it is safe and possible to listen there."""
        host, port = split_address(self.listen)
        # gRPC would bind two addresses for this name, and be content if one of them was free.
        host = LOOPBACK if host == "localhost" else host
        if not (is_loopback(host) or (self.tls and self.join_key) or self.insecure):
            raise SetupError(
                f"{host} is not a loopback address, so others could reach the server: give it "
                "--tls-cert, --tls-key and --join-key, or accept the risk with --insecure"
            )
        if not (self.join_key.isascii() and self.join_key.isprintable()):
            raise SetupError("the join key must be printable ASCII")
        try:  # gRPC would not say why it cannot listen.
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host.strip("[]"), port), family=family).close()
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
            raise SetupError(f"cannot listen on {self.listen}: {cause}") from None
        return host, port

    def credentials(self) -> grpc.ServerCredentials | None:
        if not self.tls:
            return None
        chain, key = self.tls
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
            return grpc.ssl_server_credentials([(key.read_bytes(), chain.read_bytes())])
        except OSError as error:
            unfit = "they are not a PEM certificate and its unencrypted key"
            cause = unfit if isinstance(error, ssl.SSLError) else error.strerror
            raise SetupError(f"cannot use {chain} and {key} for TLS: {cause}") from None


@dataclass(eq=False)
class Caller:
    """One client: an address, or on loopback, where all share one, a connection."""

    peer: str
    is_host: bool
    limits: Limits
    bucket: TokenBucket
    streams: int = 0
    queued: int = 0
    codes: set[str] = field(default_factory=set)  # Of the tables that it created or sat at.

    def check_capacity(self, tables: Mapping[str, Table], waiting: bool) -> None:
        """Whether it may have one more table; with `waiting`, one that must wait for players."""
        if self.is_host:
            return
        if len(self.codes) + self.queued >= (limit := self.limits.client_tables):
            self.codes &= tables.keys()
            if len(self.codes) + self.queued >= limit:
                raise ApiError(Reason.LIMIT, f"a client can have {limit} games at once")
        own = (tables[code] for code in self.codes if code in tables)
        if waiting and sum(t.stage == "seating" for t in own) >= self.limits.waiting_tables:
            limit = self.limits.waiting_tables
            raise ApiError(Reason.LIMIT, f"you have {limit} tables that still wait for players")

    def spend(self, cost: float = 1) -> None:
        if not self.is_host and not self.bucket.spend(cost):
            rate = f"{self.limits.rate:g} a second"
            raise ApiError(Reason.LIMIT, f"too many requests: the limit is {rate}")


class AccessControl:
    def __init__(self, access: Access, limits: Limits) -> None:
        self._access = access
        self._limits = limits
        self.callers: dict[tuple[str, bool], Caller] = {}

    def authenticate(self, context: grpc.aio.ServicerContext[Any, Any]) -> Caller:
        given = b""
        for name, value in context.invocation_metadata() or ():
            if name == "authorization" and isinstance(value, str):
                given = value.removeprefix("Bearer ").encode()
        host_key, join_key = self._access.host_key.encode(), self._access.join_key.encode()
        is_host = bool(host_key) and hmac.compare_digest(given, host_key)
        peer = unquote(context.peer()).partition(":")[2]
        address = peer.rpartition(":")[0]
        who = (peer if is_loopback(address) else address, is_host)
        if who not in self.callers:
            self.callers[who] = Caller(*who, self._limits, TokenBucket(self._limits.rate))
        self.callers[who].spend()  # Before the key is checked, so that guesses are limited too.
        if join_key and not is_host and not hmac.compare_digest(given, join_key):
            problem = "that is not this server's key" if given else "this server needs a key"
            raise ApiError(Reason.NO_KEY, f'{problem} (metadata "authorization: Bearer KEY")')
        return self.callers[who]

    def forget_idle(self, tables: Mapping[str, Table]) -> None:
        for who, caller in list(self.callers.items()):
            caller.codes = {code for code in caller.codes if code in tables}
            if not (caller.streams or caller.codes or caller.bucket.used()):
                del self.callers[who]
