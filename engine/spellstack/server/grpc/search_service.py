"""SearchService: samples of a seat's game (K26), and lines played in them, for search bots."""

import asyncio
from collections.abc import Iterable, Iterator
from random import Random
from time import perf_counter

from msgspec import to_builtins

from spellstack import State
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc import chunks
from spellstack.server.grpc.context import RpcContext, ServerContext
from spellstack.server.limits import SLICE_SECONDS, yield_to_loop
from spellstack_wire.v1 import search_pb2 as wire

MAX_OPTIONS = 50_000  # No more would fit in a message.
EFFECTS_PER_STEP = 100
SAMPLE_STEPS = 10
DESCRIBE_STEPS = 100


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
                why = f"the budget can be {limit} steps, not {request.budget}"
                raise ApiError(Reason.LIMIT, why)
            if request.token in self._searching:
                raise ApiError(Reason.LIMIT, "a seat can have one Simulate call at a time")
            response = wire.SimulateResponse()
            # A clone, as the real game may move on meanwhile.
            work = _simulate(state.clone(), seat, request.lines, request.budget or limit, response)
            self._searching.add(request.token)
            try:
                await self._in_slices(work)
            finally:
                self._searching.remove(request.token)
            return response

    async def _in_slices(self, work: Iterator[None]) -> None:
        """Exhausts `work`. All searches get one slice between them in a round of the event loop."""
        is_done = False
        while not is_done:
            async with self._lock:
                start = perf_counter()
                is_done = all(perf_counter() < start + SLICE_SECONDS for _ in work)
                await yield_to_loop(start)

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


def _simulate(
    state: State, seat: int, lines: Iterable[wire.Line], budget: int, out: wire.SimulateResponse
) -> Iterator[None]:
    """Adds lines' ends until the budget or the room runs out. Yields at each chance to pause."""
    room = chunks.MAX_BYTES
    for line in lines:
        end = wire.LineEnd()
        for cost in _play(state, seat, line, end):
            if out.spent + cost > budget:
                return
            out.spent += cost
            yield
        chunks.abridge(end)
        if (room := room - end.ByteSize()) < 0:
            return
        out.ends.append(end)
        yield


def _play(real: State, seat: int, line: wire.Line, end: wire.LineEnd) -> Iterator[int]:
    """Fills in `end`. Yields the cost of each piece of work before it does it."""
    yield SAMPLE_STEPS + DESCRIBE_STEPS * line.describe
    state = real.determinize(seat, line.seed)
    for index in line.moves:
        if index >= len(options := state.options()):
            break
        yield from _apply(state, options[index])
        end.moves += 1
    if line.HasField("playout") and end.moves == len(line.moves):
        choose = Random(line.playout).choice
        while not state.over:
            yield from _apply(state, choose(state.options()))
    options, outcome = state.options(), to_builtins(state.outcome)
    end.MergeFrom(wire.LineEnd(outcome=outcome, seat=state.seat, option_count=len(options)))
    if line.describe:
        view = state.view(seat if state.seat is None else state.seat)
        end.MergeFrom(wire.LineEnd(view=to_builtins(view)))
        for option in options[:MAX_OPTIONS]:
            end.options.add(**to_builtins(state.option(option)))
            yield 0


def _apply(state: State, option: int) -> Iterator[int]:
    yield 1
    state.apply(option, budget=EFFECTS_PER_STEP)
    while state.busy:
        yield 1
        state.resume(budget=EFFECTS_PER_STEP)
