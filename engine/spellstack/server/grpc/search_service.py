"""SearchService: samples of a seat's game (K26), and lines played in them, for search bots."""

import asyncio
from collections.abc import Generator, Hashable, Iterable, Iterator, MutableSequence
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from time import perf_counter

from msgspec import to_builtins

from spellstack import State
from spellstack.ai import rollout
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc import chunks
from spellstack.server.grpc.context import RpcContext, ServerContext
from spellstack.server.limits import SLICE_SECONDS, yield_to_loop
from spellstack.state import world_of
from spellstack_wire.v1 import search_pb2 as wire

MAX_OPTIONS = 50_000  # No more would fit in a message.
SAMPLE_STEPS = 10
DESCRIBE_STEPS = 100
KEYS_PER_STEP = 20
ROLLOUT_WORK = 500  # Between two chances to pause.


class SearchService:
    def __init__(self, server: ServerContext) -> None:
        self._server = server
        self._lock = asyncio.Lock()
        self._searching: set[str] = set()

    async def GetSample(
        self, request: wire.GetSampleRequest, context: RpcContext
    ) -> wire.GetSampleResponse:
        async with self._server.call(context):
            state, seat = self._server.manager.position(request.token, request.question)
            rest = state.determinize(seat, request.seed).dumps()[request.offset :]
            limit = chunks.MAX_BYTES
            return wire.GetSampleResponse(state=rest[:limit], more=len(rest) > limit)

    async def Simulate(
        self, request: wire.SimulateRequest, context: RpcContext
    ) -> wire.SimulateResponse:
        async with self._server.call(context) as caller:
            state, seat = self._server.manager.position(request.token, request.question)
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


def _simulate(
    state: State, seat: int, lines: Iterable[wire.Line], budget: int, out: wire.SimulateResponse
) -> Iterator[None]:
    """Adds lines' ends until the budget or the room runs out. Yields at each chance to pause."""
    room, spent, seed, sample = chunks.MAX_BYTES, 0, None, state
    for line in lines:
        if (spent := spent + SAMPLE_STEPS + DESCRIBE_STEPS * line.describe) > budget:
            break
        if line.seed != seed:  # A clone costs a tenth of a sample.
            seed, sample = line.seed, state.determinize(seat, line.seed)
        end = out.ends.add()
        for steps in _play(sample.clone(), seat, line, end):
            if (spent := spent + steps) > budget:
                break
            yield
        if (size := end.ByteSize()) > chunks.MAX_BYTES:
            chunks.abridge(end)
            size = end.ByteSize()
        if spent > budget or (room := room - size) < 0:
            del out.ends[-1]
            break
        yield
    out.spent = min(spent, budget)


def _play(state: State, seat: int, line: wire.Line, end: wire.LineEnd) -> Iterator[int]:
    """Plays a line in a sample, and fills in `end`. Yields the steps that each piece has taken."""
    world, made, is_whole = world_of(state), 0, True
    moves: Iterable[int | str] = chain(line.moves, line.key_moves)
    for move in moves:
        options = state.options()
        index = move if isinstance(move, int) else (yield from _index_of(state, move))
        if not (is_whole := index < len(options)):
            break
        state.apply(options[index], budget=rollout.WORK_PER_STEP)
        made += 1
        yield 1
        if state.busy:
            yield from _resume(state)
    if line.HasField("forecast"):
        asked = line.forecast
        turns = asked.until_turn - state.turn if asked.until_turn else asked.turns
        forecast = rollout.start_forecast(world, asked.seed, turns)
        while not forecast.is_done():
            yield forecast.advance(ROLLOUT_WORK)
        end.chances.extend(rollout.win_chances(world))
    if line.HasField("playout") and is_whole:
        yield from _resume(state)
        playout = rollout.start_playout(world, line.playout)
        while not playout.is_done():
            yield playout.advance(ROLLOUT_WORK)

    options = state.options()
    end.moves, end.turn, end.option_count = made, state.turn, len(options)
    if state.seat is not None:
        end.seat = state.seat
    elif state.over:
        end.MergeFrom(wire.LineEnd(outcome=to_builtins(state.outcome)))
    if line.keys:
        yield from _add_keys(state, end.keys)
    if line.appeals:
        for option in options:
            end.appeals.append(rollout.option_appeal(world, option))
            yield rollout.appeal_steps(world)
    if line.describe:
        view = state.view(seat if state.seat is None else state.seat)
        end.MergeFrom(wire.LineEnd(view=to_builtins(view)))
        for option in options[:MAX_OPTIONS]:
            end.options.add(**to_builtins(state.option(option)))
            yield 0


def _resume(state: State) -> Iterator[int]:
    while state.busy:
        state.resume(budget=rollout.WORK_PER_STEP)
        yield 1


def _index_of(state: State, key: str) -> Generator[int, None, int]:
    """Past the end, if no option has that key."""
    keys: list[str] = []
    yield from _add_keys(state, keys)
    return keys.index(key) if key in keys else len(keys)


def _add_keys(state: State, texts: MutableSequence[str]) -> Iterator[int]:
    keys = state.option_keys()
    for start in range(0, len(keys), KEYS_PER_STEP):
        texts.extend(map(_key_text, keys[start : start + KEYS_PER_STEP]))
        yield 1


@lru_cache(maxsize=4_096)
def _key_text(key: Hashable) -> str:
    """Text, since not every language has 64-bit integers; a hash, so that it is always short."""
    return blake2b(repr(key).encode(), digest_size=8).hexdigest()
