"""Plays lines in a seat's samples (K26), within a budget and without holding up other games."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from time import perf_counter

from spellstack import State
from spellstack.server.limits import SLICE_SECONDS, yield_to_loop

EFFECTS_PER_STEP = 100
SAMPLE_STEPS = 10
DESCRIBE_STEPS = 100


@dataclass(frozen=True, slots=True)
class Line:
    seed: int
    moves: Sequence[int]
    playout: int | None
    describe: bool


@dataclass(frozen=True, slots=True)
class LineEnd:
    line: Line
    moves: int
    state: State


class Simulation:
    """Iterate over `steps` to do the work. Each item is a line's end, or just a chance to pause."""

    def __init__(self, state: State, seat: int, budget: int) -> None:
        self.spent = 0
        self._state = state.clone()  # The real game may move on meanwhile.
        self._seat = seat
        self._budget = budget

    def steps(self, lines: Iterable[Line]) -> Iterator[LineEnd | None]:
        for line in lines:
            for step in self._play(line):
                if isinstance(step, LineEnd):
                    yield step
                elif self.spent + step > self._budget:
                    return
                else:
                    self.spent += step
                    yield None

    def _play(self, line: Line) -> Iterator[int | LineEnd]:
        """Yields the cost of each piece of work before it does it."""
        yield SAMPLE_STEPS + DESCRIBE_STEPS * line.describe
        state, made = self._state.determinize(self._seat, line.seed), 0
        for index in line.moves:
            if index >= len(options := state.options()):
                break
            yield from _apply(state, options[index])
            made += 1
        if line.playout is not None and made == len(line.moves):
            choose = Random(line.playout).choice
            while not state.over:
                yield from _apply(state, choose(state.options()))
        yield LineEnd(line, made, state)


def _apply(state: State, option: int) -> Iterator[int]:
    yield 1
    state.apply(option, budget=EFFECTS_PER_STEP)
    while state.busy:
        yield 1
        state.resume(budget=EFFECTS_PER_STEP)


async def in_slices(work: Iterator[object], lock: asyncio.Lock) -> None:
    """Exhausts `work`. All who share `lock` get one slice between them in a round of the loop."""
    while True:
        async with lock:
            start = perf_counter()
            is_done = all(perf_counter() < start + SLICE_SECONDS for _ in work)
            await yield_to_loop(start)
        if is_done:
            return
