"""Stock steps, and ops that let a step be written as plain functions."""

from collections.abc import Callable, Sequence

from transitions import Machine

from spellstack.effects.verbs.cards import deal_hand, draw
from spellstack.effects.verbs.durations import EndEffects
from spellstack.kernel.chart import link_steps
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.turns import ALWAYS, IF_TRIGGERED, NEVER, Step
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


def usual_turn(
    *, hand: int, at_start: Sequence[Action] = (draw,), at_end: Sequence[Action] = ()
) -> list[Step]:
    """A deal of `hand` cards each; then turns of a start step, a main phase and an end step."""
    steps = [
        Step("deal", "deal", NEVER, [Deal(hand)]),
        Step("start", "start step", IF_TRIGGERED, _ops(at_start), begins_turn=True),
        Step("main", "main phase", ALWAYS),
        Step("end", "end step", IF_TRIGGERED, _ops(at_end)),
        Step("cleanup", "cleanup", IF_TRIGGERED, [EndEffects()]),
    ]
    chart = Machine(states=[step.name for step in steps], initial="deal", auto_transitions=False)
    chart.add_ordered_transitions(trigger="next", loop_includes_initial=False)
    chart.add_transition("again", "cleanup", "cleanup")
    return link_steps(chart, steps)


def _ops(actions: Sequence[Action]) -> list[Op]:
    return [Do(f"actions.{index}", action) for index, action in enumerate(actions)]
