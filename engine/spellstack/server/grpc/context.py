"""What every call goes through: access control, a journal commit, and errors as statuses."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

import grpc
from google.protobuf.message import DecodeError

from spellstack.server.card_registry import CardRegistry, Rules
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc.access_control import AccessControl, Caller
from spellstack.server.matchmaker import Matchmaker
from spellstack.server.table_manager import TableManager
from spellstack_wire.v1 import lobby_pb2

RpcContext: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"

BAD_PROTOBUF = "a message is not valid protobuf"
STATUS = {
    Reason.UNKNOWN_TOKEN: grpc.StatusCode.UNAUTHENTICATED,
    Reason.NO_KEY: grpc.StatusCode.UNAUTHENTICATED,
    Reason.FORBIDDEN: grpc.StatusCode.PERMISSION_DENIED,
    Reason.UNKNOWN_TABLE: grpc.StatusCode.NOT_FOUND,
    Reason.INVALID: grpc.StatusCode.INVALID_ARGUMENT,
    Reason.LIMIT: grpc.StatusCode.RESOURCE_EXHAUSTED,
    Reason.DAMAGED: grpc.StatusCode.DATA_LOSS,
    Reason.UNAVAILABLE: grpc.StatusCode.UNAVAILABLE,
    Reason.FAULT: grpc.StatusCode.INTERNAL,
}


class RequestDecoder(grpc.aio.ServerInterceptor):
    """Decodes a call's one request inside its handler: gRPC would call a bad one UNKNOWN."""

    async def intercept_service(self, continuation: Any, handler_call_details: Any) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or handler.request_streaming:
            return handler
        kind = "unary_stream" if handler.response_streaming else "unary_unary"

        async def decode_and_handle(data: bytes, context: RpcContext) -> Any:
            try:
                request = handler.request_deserializer(data)
            except DecodeError:
                await context.abort(grpc.StatusCode.INVALID_ARGUMENT, BAD_PROTOBUF)
            return await getattr(handler, kind)(request, context)

        return handler._replace(request_deserializer=None, **{kind: decode_and_handle})


@dataclass(frozen=True)
class ServerContext:
    """All that the services share."""

    manager: TableManager
    registry: CardRegistry
    matchmaker: Matchmaker
    access_control: AccessControl

    @asynccontextmanager
    async def call(self, context: RpcContext, extra_cost: int = 0) -> AsyncIterator[Caller]:
        """Nothing is begun while the journal is failing, or answered before it is journalled."""
        try:
            caller = self.access_control.authenticate(context)
            await self.manager.journal.commit_with_retry()
            if extra_cost:
                caller.spend(extra_cost)
            yield caller
            await self.manager.journal.commit_with_retry()
        except Exception as error:
            if isinstance(error, DecodeError):
                await context.abort(grpc.StatusCode.INVALID_ARGUMENT, BAD_PROTOBUF)
            refusal = ApiError.from_exception(error)
            status = STATUS.get(refusal.reason, grpc.StatusCode.FAILED_PRECONDITION)
            await context.abort(status, str(refusal))

    def rules(self, asked: lobby_pb2.Rules, caller: Caller, decks: int = 0) -> Rules:
        players = asked.players or decks
        return self.registry.rules(
            asked.game, players, asked.options, asked.for_people, caller.is_host
        )
