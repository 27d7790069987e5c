"""Stock steps, and ops that let a step be written as plain functions."""

from collections.abc import Callable, Sequence

from transitions import Machine

from spellstack.effects.verbs.cards import deal_hand, draw
from spellstack.kernel.chart import link_steps
from spellstack.kernel.hooks import expire
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.turns import ALWAYS, END_OF_TURN, IF_TRIGGERED, NEVER, Step
from spellstack.kernel.world import World

Action = Callable[[World, int], None]
"""Something that happens by itself. It is given the seat whose turn it is."""


class Do(Op):
    """Runs an action, unless the active seat is out. `name` stands for it in saved games."""

    def __init__(self, name: str, action: Action) -> None:
        super().__init__(name)
        self.action = action

    def run(self, world: World, frame: Frame) -> None:
        if not world.is_out(world.active):
            self.action(world, world.active)


class Deal(Op):
    """Shuffles each deck and takes an opening hand from it."""

    def __init__(self, hand: int) -> None:
        super().__init__("deal")
        self.hand = hand

    def run(self, world: World, frame: Frame) -> None:
        for seat in world.seats_from(0):
            deal_hand(world, seat, self.hand)


class EndEffects(Op):
    """Ends what lasts until the end of the turn."""

    def __init__(self) -> None:
        super().__init__("end effects")

    def run(self, world: World, frame: Frame) -> None:
        expire(world, END_OF_TURN)


def usual_turn(
    *, hand: int, at_start: Sequence[Action] = (draw,), at_end: Sequence[Action] = ()
) -> list[Step]:
    """A deal of `hand` cards each; then turns of a start step, a main phase and an end step."""
    chart = Machine(
        states=["deal", "start", "main", "end", "cleanup"],
        initial="deal",
        transitions=[
            ["next", "deal", "start"],
            ["next", "start", "main"],
            ["next", "main", "end"],
            ["next", "end", "cleanup"],
            ["again", "cleanup", "cleanup"],
            ["next", "cleanup", "start"],
        ],
        auto_transitions=False,
    )
    steps = [
        Step("deal", "deal", NEVER, [Deal(hand)]),
        Step("start", "start step", IF_TRIGGERED, _ops(at_start), begins_turn=True),
        Step("main", "main phase", ALWAYS),
        Step("end", "end step", IF_TRIGGERED, _ops(at_end)),
        Step("cleanup", "cleanup", IF_TRIGGERED, [EndEffects()]),
    ]
    return link_steps(chart, steps)


def _ops(actions: Sequence[Action]) -> list[Op]:
    return [Do(f"actions.{index}", action) for index, action in enumerate(actions)]
