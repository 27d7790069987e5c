"""SearchService: samples of a seat's game, and lines simulated in them, for search bots."""

import asyncio
from collections.abc import Generator, Iterator

from msgspec import to_builtins

from spellstack import State
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc import chunks
from spellstack.server.grpc.context import RpcContext, ServerContext
from spellstack.server.search import Line, LineEnd, Simulation, in_slices
from spellstack_wire.v1 import search_pb2 as wire

MAX_OPTIONS = 50_000  # No more would fit in a message.


class SearchService:
    def __init__(self, server: ServerContext) -> None:
        self._server = server
        self._lock = asyncio.Lock()
        self._searching: set[str] = set()

    async def GetSample(
        self, request: wire.GetSampleRequest, context: RpcContext
    ) -> wire.GetSampleResponse:
        async with self._server.call(context):
            state, seat = self._position(request.token, request.question)
            rest = state.determinize(seat, request.seed).dumps()[request.offset :]
            limit = chunks.MAX_BYTES
            return wire.GetSampleResponse(state=rest[:limit], more=len(rest) > limit)

    async def Simulate(
        self, request: wire.SimulateRequest, context: RpcContext
    ) -> wire.SimulateResponse:
        async with self._server.call(context) as caller:
            state, seat = self._position(request.token, request.question)
            if request.budget > (limit := caller.limits.search_steps):
                raise ApiError(
                    Reason.LIMIT, f"the budget can be {limit} steps, not {request.budget}"
                )
            if request.token in self._searching:
                raise ApiError(Reason.LIMIT, "a seat can have one Simulate call at a time")
            simulation = Simulation(state, seat, request.budget or limit)
            response = wire.SimulateResponse()

            def work() -> Iterator[None]:
                room = chunks.MAX_BYTES
                for end in simulation.steps(map(_line, request.lines)):
                    if end:
                        message = yield from _end(end, seat)
                        chunks.abridge(message)
                        if (room := room - message.ByteSize()) < 0:
                            return
                        response.ends.append(message)
                    yield None

            self._searching.add(request.token)
            try:
                await in_slices(work(), self._lock)
            finally:
                self._searching.remove(request.token)
            response.spent = simulation.spent
            return response

    def _position(self, token: str, question: int) -> tuple[State, int]:
        """Only at the seat's own question: at any other, a sample would show who has a choice."""
        manager = self._server.manager
        if not (found := manager.seat(token)):
            if manager.knows(token):
                raise ApiError(Reason.NO_GAME, "the game is over")
            raise ApiError(Reason.UNKNOWN_TOKEN, "no seat has that token")
        table, seat = found
        table.check_question(seat, question)
        return table.recording.state, seat


def _line(line: wire.Line) -> Line:
    playout = line.playout if line.HasField("playout") else None
    return Line(line.seed, line.moves, playout, line.describe)


def _end(end: LineEnd, searcher: int) -> Generator[None, None, wire.LineEnd]:
    """Yields at each chance to pause."""
    state, options = end.state, end.state.options()
    outcome = to_builtins(state.outcome)
    message = wire.LineEnd(
        moves=end.moves, outcome=outcome, seat=state.seat, option_count=len(options)
    )
    if end.line.describe:
        view = state.view(searcher if state.seat is None else state.seat)
        message.MergeFrom(wire.LineEnd(view=to_builtins(view)))
        for option in options[:MAX_OPTIONS]:
            message.options.add(**to_builtins(state.option(option)))
            yield None
    return message
