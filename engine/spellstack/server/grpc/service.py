"""The gRPC server: its services, its upkeep, and its start and stop."""

import asyncio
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
from spellstack.server.errors import Reason, Refused
from spellstack.server.grpc.access_control import LOOPBACK, Access, Door
from spellstack.server.grpc.context import Context, House, RequestDecoder
from spellstack.server.grpc.lobby_service import LobbyService
from spellstack.server.grpc.search_service import SearchService
from spellstack.server.grpc.stream import Stream
from spellstack.server.limits import REQUEST_BYTES
from spellstack.server.queues import Queues
from spellstack.server.table_manager import TableManager
from spellstack_wire.v1 import lobby_pb2_grpc, search_pb2_grpc
from spellstack_wire.v1 import play_pb2 as wire

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 1.0
UPKEEP_SECONDS = 1.0
CALLS_AT_ONCE = 4_096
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
    def __init__(self, house: House) -> None:
        self._house = house
        self.streams: set[Stream] = set()

    async def Play(self, requests: AsyncIterator[wire.PlayRequest], context: Context) -> None:
        async with self._house.call(context) as caller:
            if caller.streams >= (most := caller.limits.streams) and not caller.is_host:
                raise Refused(Reason.LIMIT, f"a client can have {most} streams at once")
            stream = Stream(self._house, caller)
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
    side_door: str  # Its address, or the main one if there is none.
    streams: set[Stream]

    def break_streams(self) -> None:
        """Their games go on, for clients that come back."""
        for stream in self.streams:
            stream.stop()


@asynccontextmanager
async def serving(
    hall: TableManager, access: Access | None = None, library: CardRegistry | None = None
) -> AsyncIterator[Service]:
    """Takes up the hall's unfinished games, and serves it."""
    access, library = access or Access(), library or CardRegistry()
    house = House(hall, library, Queues(hall, library), Door(access, hall.limits))
    server = grpc.aio.server(
        interceptors=[RequestDecoder()], options=OPTIONS, maximum_concurrent_rpcs=CALLS_AT_ONCE
    )
    play = PlayService(house)
    doctor = _add_services(server, house, play)
    address = side_door = _bind(server, access)
    if access.side_door:
        side_door = f"{LOOPBACK}:{server.add_insecure_port(f'{LOOPBACK}:0')}"
    service = Service(address, side_door, play.streams)
    hall.recover(library.restore)
    await _report_health(doctor, hall)
    await server.start()
    try:
        # If either task fails, so does the server: it must not run on with its clocks stopped.
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(work) for work in (hall.run(), _keep_up(house, doctor))]
            yield service
            for task in tasks:
                task.cancel()
    finally:
        await doctor.enter_graceful_shutdown()
        service.break_streams()
        await server.stop(SHUTDOWN_SECONDS)


def _add_services(server: grpc.aio.Server, house: House, play: PlayService) -> Any:
    """Gives the health service."""
    doctor = health.aio.HealthServicer()
    # Any, as the generated types describe servicers that are not asynchronous.
    additions: list[tuple[Any, object]] = [
        (lobby_pb2_grpc.add_LobbyServiceServicer_to_server, LobbyService(house)),
        (search_pb2_grpc.add_SearchServiceServicer_to_server, SearchService(house)),
        (health_pb2_grpc.add_HealthServicer_to_server, doctor),
    ]
    for add, servicer in additions:
        add(servicer, server)
    # By hand, as its responses are bytes already.
    method: Any = grpc.stream_stream_rpc_method_handler(play.Play, wire.PlayRequest.FromString)
    handler = grpc.method_handlers_generic_handler("spellstack.v1.PlayService", {"Play": method})
    server.add_generic_rpc_handlers([handler])
    names = [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)
    return doctor


def _bind(server: grpc.aio.Server, access: Access) -> str:
    credentials = access.credentials()
    host, port = access.check()
    try:
        if credentials:
            return f"{host}:{server.add_secure_port(f'{host}:{port}', credentials)}"
        return f"{host}:{server.add_insecure_port(f'{host}:{port}')}"
    except RuntimeError:
        raise SetupError(f"cannot listen on {access.listen}") from None


async def _keep_up(house: House, doctor: Any) -> None:
    hall, trouble = house.hall, house.hall.journal.trouble
    while True:
        await asyncio.sleep(UPKEEP_SECONDS)
        if trouble != hall.journal.trouble:
            trouble = hall.journal.trouble
            await _report_health(doctor, hall)
        house.door.forget_idle(hall.tables)
        try:
            await asyncio.to_thread(house.library.refresh)
        except Exception:
            log.exception("changed cards not loaded")


async def _report_health(doctor: Any, hall: TableManager) -> None:
    response = health_pb2.HealthCheckResponse
    for service in ("", *SERVICES):
        await doctor.set(
            service, response.NOT_SERVING if hall.journal.trouble else response.SERVING
        )
