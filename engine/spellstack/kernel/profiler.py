"""Plays given answers as `loop.run` would, but times each move."""

from time import perf_counter_ns, thread_time_ns
from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.loop import UNLIMITED, answer, move
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PASS
from spellstack.kernel.triggers import ORDERING
from spellstack.kernel.turns import NEVER
from spellstack.kernel.world import World

PUSH: Final = "push"
PRIORITY: Final = "priority"
TRIGGERS: Final = "triggers"
RESOLUTION: Final = "resolution"
OTHER: Final = "other"
PHASES: Final = (PUSH, PRIORITY, TRIGGERS, RESOLUTION, OTHER)

Label = tuple[str, str, str]  # A phase, a card's id or nothing, and what was being done.

_now: Final = perf_counter_ns
LONG: Final = 100_000  # Nanoseconds. In a longer reading, another process may have had the core.


@final
class Profiler:
    """It adds up all the runs that it is given."""

    def __init__(self) -> None:
        self.nanoseconds: Final[dict[Label, int]] = {}
        self.moves: i64 = 0
        self.budget: i64 = 0  # What `run` would have spent since the last of the answers.
        self.plays: i64 = 0  # Completed ones, as K18 counts them.
        self.met_play_limit = False
        self._idle: Final = _clock_overhead()
        self._mark = _now()
        self._cpu_mark = thread_time_ns()

    def play(self, world: World, answers: list[int], always_ask: bool, moves: i64) -> None:
        """Goes on to the question after the last answer, or stops after that many `moves`.

        The first answer is to the open question, even if that has only one option.
        """
        taken = 0
        last_move = UNLIMITED if moves == UNLIMITED else self.moves + moves
        while world.outcome is None:
            plays = self._plays_in_turn(world)
            if world.asked == NOBODY:
                if self.moves == last_move:
                    return
                self._move(world, always_ask)
            elif taken > 0 and not always_ask and len(world.options) == 1:
                self._answer(world, world.options[0])
            elif taken < len(answers):
                self._answer(world, answers[taken])
                taken += 1
                self.budget = 0
            else:
                return
            self.plays += max(self._plays_in_turn(world) - plays, 0)

    def _move(self, world: World, always_ask: bool) -> None:
        label = _label_of_move(world)
        start = self._start()
        cost = move(world, always_ask)
        self._note(label, _now() - start)
        self.budget += cost
        self.moves += 1

    def _answer(self, world: World, option: i64) -> None:
        if world.frames:
            label = _label_of_op(world)
        elif option == PASS:
            label = (PRIORITY, "", "pass")
        else:
            label = (PUSH, "", "start a play")
        start = self._start()
        answer(world, option)
        self._note(label, _now() - start)

    def _start(self) -> int:
        """The clock of CPU time is too slow to read for each move, so it is read now and then."""
        if _now() - self._mark > LONG:
            self._mark = _now()
            self._cpu_mark = thread_time_ns()
        return _now()

    def _note(self, label: Label, reading: int) -> None:
        if reading > LONG:
            reading = min(reading, thread_time_ns() - self._cpu_mark)
        self.nanoseconds[label] = self.nanoseconds.get(label, 0) + reading - self._idle

    def _plays_in_turn(self, world: World) -> i64:
        total: i64 = 0
        for seat in range(world.config.players):
            plays = world.value(seat, world.rules.plays)
            self.met_play_limit = self.met_play_limit or plays >= world.config.play_limit
            total += plays
        return total


def _clock_overhead() -> int:
    """The stopwatch's own time, which is about that of the quickest move."""
    readings: list[int] = []
    for _ in range(201):
        start = _now()
        readings.append(_now() - start)
    return sorted(readings)[len(readings) // 2]


def _label_of_move(world: World) -> Label:
    if world.frames:
        return _label_of_op(world)
    if world.unchecked:
        return (OTHER, "", "state checks")
    if world.waiting and world.step.priority != NEVER:
        return (TRIGGERS, "", "gather triggers")
    if world.priority != NOBODY:
        return (PRIORITY, "", "find the options")
    return (OTHER, "", "next step of the turn")


def _label_of_op(world: World) -> Label:
    frame = world.frames[-1]
    program = frame.program
    is_done = frame.position >= len(program.ops)
    op = "end" if is_done else program.ops[frame.position].path
    what = op if op.startswith(program.path) else f"{program.path}: {op}"
    return (_phase_of(world.frames[0], frame), program.card, what)


def _phase_of(outermost: Frame, frame: Frame) -> str:
    if outermost.item != NOBODY:
        return RESOLUTION
    if frame.program is ORDERING:
        return TRIGGERS
    if frame.drafting():
        return PUSH if frame.program.voluntary else TRIGGERS
    return OTHER
