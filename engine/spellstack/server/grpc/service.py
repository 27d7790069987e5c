"""The gRPC server: its services, its housekeeping, and its start and stop."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from spellstack import SetupError, __version__
from spellstack.server.card_registry import CardRegistry
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc.access_control import LOOPBACK, Access, AccessControl
from spellstack.server.grpc.context import RequestDecoder, RpcContext, ServerContext
from spellstack.server.grpc.lobby_service import LobbyService
from spellstack.server.grpc.search_service import SearchService
from spellstack.server.grpc.stream import Stream
from spellstack.server.limits import REQUEST_BYTES
from spellstack.server.matchmaker import Matchmaker
from spellstack.server.table_manager import TableManager
from spellstack_wire.v1 import lobby_pb2_grpc, search_pb2_grpc
from spellstack_wire.v1 import play_pb2 as wire

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 1.0
HOUSEKEEPING_SECONDS = 1.0
CALLS_AT_ONCE = 4_096
OBJECTS_PER_COLLECTION = 20_000  # With Python's 700, collecting takes a twentieth of the time.
SERVICES = [f"spellstack.v1.{name}Service" for name in ("Lobby", "Play", "Search")]
OPTIONS = [
    ("grpc.so_reuseport", 0),  # Or two servers would silently share a port.
    ("grpc.max_receive_message_length", REQUEST_BYTES),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),  # Newer releases of gRPC go by this one.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),  # What clients may do.
]


class PlayService:
    def __init__(self, server: ServerContext) -> None:
        self._server = server
        self.streams: set[Stream] = set()

    async def Play(self, requests: AsyncIterator[wire.PlayRequest], context: RpcContext) -> None:
        async with self._server.call(context) as caller:
            if caller.streams >= (limit := caller.limits.streams) and not caller.is_host:
                raise ApiError(Reason.LIMIT, f"a client can have {limit} streams at once")
            stream = Stream(self._server, caller)
            self.streams.add(stream)
            caller.streams += 1
            try:
                # Tells the client that it is in, though it may wait long in a queue.
                await context.send_initial_metadata([("spellstack-version", __version__)])
                await stream.serve(requests, context.write)
            finally:
                caller.streams -= 1
                self.streams.remove(stream)


@dataclass(frozen=True)
class Service:
    address: str
    loopback_address: str  # The extra one, or the main one if there is none.
    streams: set[Stream]
    context: ServerContext

    def drop_streams(self) -> None:
        """Their games go on, for clients that come back."""
        for stream in self.streams:
            stream.stop()


@asynccontextmanager
async def serving(
    manager: TableManager, access: Access | None = None, registry: CardRegistry | None = None
) -> AsyncIterator[Service]:
    """Restores the journal's unfinished games, and serves the manager's tables."""
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    access, registry = access or Access(), registry or CardRegistry()
    access_control = AccessControl(access, manager.limits)
    server = ServerContext(manager, registry, Matchmaker(manager, registry), access_control)
    grpc_server = grpc.aio.server(
        interceptors=[RequestDecoder()], options=OPTIONS, maximum_concurrent_rpcs=CALLS_AT_ONCE
    )
    play = PlayService(server)
    health_service = _add_services(grpc_server, server, play)
    address = loopback_address = _bind(grpc_server, access) if access.listens else ""
    if access.also_loopback:
        loopback_address = f"{LOOPBACK}:{grpc_server.add_insecure_port(f'{LOOPBACK}:0')}"
    service = Service(address, loopback_address, play.streams, server)
    manager.recover(registry.restore)
    await _report_health(health_service, manager)
    await grpc_server.start()
    try:
        # If either task fails, so does the server: it must not run on with its clocks stopped.
        async with asyncio.TaskGroup() as group:
            chores = (manager.run(), _do_housekeeping(server, health_service))
            tasks = [*map(group.create_task, chores)]
            yield service
            for task in tasks:
                task.cancel()
    finally:
        await health_service.enter_graceful_shutdown()
        service.drop_streams()
        await grpc_server.stop(SHUTDOWN_SECONDS)


def _add_services(grpc_server: grpc.aio.Server, server: ServerContext, play: PlayService) -> Any:
    """Returns the health service."""
    health_service = health.aio.HealthServicer()
    # Any, as the generated types describe servicers that are not asynchronous.
    lobby: Any = LobbyService(server)
    search: Any = SearchService(server)
    lobby_pb2_grpc.add_LobbyServiceServicer_to_server(lobby, grpc_server)
    search_pb2_grpc.add_SearchServiceServicer_to_server(search, grpc_server)
    health_pb2_grpc.add_HealthServicer_to_server(health_service, grpc_server)
    # By hand, as its responses are bytes already.
    method: Any = grpc.stream_stream_rpc_method_handler(play.Play, wire.PlayRequest.FromString)
    handler = grpc.method_handlers_generic_handler("spellstack.v1.PlayService", {"Play": method})
    grpc_server.add_generic_rpc_handlers([handler])
    names = [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, grpc_server)
    return health_service


def _bind(grpc_server: grpc.aio.Server, access: Access) -> str:
    credentials = access.credentials()
    host, port = access.check()
    try:
        if credentials:
            return f"{host}:{grpc_server.add_secure_port(f'{host}:{port}', credentials)}"
        return f"{host}:{grpc_server.add_insecure_port(f'{host}:{port}')}"
    except RuntimeError:
        raise SetupError(f"cannot listen on {access.listen}") from None


async def _do_housekeeping(server: ServerContext, health_service: Any) -> None:
    manager, failure = server.manager, server.manager.journal.failure
    while True:
        await asyncio.sleep(HOUSEKEEPING_SECONDS)
        if failure != manager.journal.failure:
            failure = manager.journal.failure
            await _report_health(health_service, manager)
        server.access_control.forget_idle(manager.tables)
        try:
            await asyncio.to_thread(server.registry.refresh)
        except Exception:
            log.exception("changed cards not loaded")


async def _report_health(health_service: Any, manager: TableManager) -> None:
    response = health_pb2.HealthCheckResponse
    status = response.NOT_SERVING if manager.journal.failure else response.SERVING
    for service in ("", *SERVICES):
        await health_service.set(service, status)
