"""`--local`: the server's end of two plain sockets, which carry the very messages that gRPC would.

Each message comes after its length, as `multiprocessing.connection` has it.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from spellstack.server.errors import ApiError
from spellstack.server.grpc.access_control import Caller
from spellstack.server.grpc.context import ServerContext
from spellstack.server.grpc.stream import Stream
from spellstack.server.limits import REQUEST_BYTES, TokenBucket
from spellstack_wire.v1.play_pb2 import PlayRequest
from spellstack_wire.v1.search_pb2 import GetSampleRequest

Write = Callable[[bytes], Awaitable[None]]


async def serve_play(server: ServerContext, connection: socket.socket) -> None:
    limits = server.manager.limits
    caller = Caller("local", False, limits, TokenBucket(limits.rate))
    async with _opened(connection) as (messages, write):
        requests = (PlayRequest.FromString(message) async for message in messages)
        await Stream(server, caller).serve(requests, write)


async def serve_samples(server: ServerContext, connection: socket.socket) -> None:
    """A refusal is an empty message."""
    async with _opened(connection) as (messages, write):
        async for message in messages:
            asked, sample = GetSampleRequest.FromString(message), b""
            with suppress(ApiError):
                state, seat = server.manager.position(asked.token, asked.question)
                sample = state.determinize(seat, asked.seed).dumps()
            await write(sample)


@asynccontextmanager
async def _opened(connection: socket.socket) -> AsyncIterator[tuple[AsyncIterator[bytes], Write]]:
    reader, writer = await asyncio.open_connection(sock=connection)

    async def messages() -> AsyncIterator[bytes]:
        while (size := int.from_bytes(await reader.readexactly(4))) <= REQUEST_BYTES:
            yield await reader.readexactly(size)

    async def write(message: bytes) -> None:
        writer.write(len(message).to_bytes(4) + message)
        await writer.drain()

    try:
        with suppress(EOFError, ConnectionError):  # Its supervisor finds out what became of it.
            yield messages(), write
    finally:
        writer.transport.abort()
