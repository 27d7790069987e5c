"""The ops that give a flat program its branches. Distances count from the next op."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.syntax.parts import Condition, LocalOp
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.world import World


@final
class Jump(Op):
    def __init__(self, path: str, distance: i64) -> None:
        super().__init__(path)
        self.distance = distance

    def run(self, world: World, frame: Frame) -> None:
        frame.position += self.distance


@final
class JumpUnless(Op):
    def __init__(self, path: str, condition: Condition, distance: i64) -> None:
        super().__init__(path)
        self.condition = condition
        self.distance = distance

    def run(self, world: World, frame: Frame) -> None:
        if not self.condition.holds(world, frame):
            frame.position += self.distance


@final
class JumpUnlessChosen(LocalOp):
    def __init__(self, path: str, slot: i64, number: i64, distance: i64) -> None:
        super().__init__(path, slot)
        self.number = number
        self.distance = distance

    def run(self, world: World, frame: Frame) -> None:
        if self.number not in frame.slots[self.slot]:
            frame.position += self.distance


def switch(path: str, slot: i64, branches: list[list[Op]]) -> list[Op]:
    """Runs each branch whose number, from 1, is in a local."""
    ops: list[Op] = []
    for number, branch in enumerate(branches, 1):
        ops += [JumpUnlessChosen(f"{path}:{number}", slot, number, len(branch)), *branch]
    return ops
