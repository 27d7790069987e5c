"""Turn charts. A game writes the order of its steps once, as a `transitions` machine.

Firing a machine is far too slow for the kernel, and a machine cannot be cloned, so the kernel
runs on a table derived from it.
"""

from collections.abc import Sequence

from transitions import Machine

from spellstack.kernel.turns import Step
from spellstack.kernel.world import NEXT


def link_steps(machine: Machine, steps: Sequence[Step]) -> list[Step]:
    """Gives each step its exits. Returns the steps with the machine's initial state first."""
    by_name = {step.name: step for step in steps}
    if set(by_name) != set(machine.states):
        raise ValueError(f"the chart has {sorted(machine.states)}, the game {sorted(by_name)}")
    for trigger, event in machine.events.items():
        for source, (transition,) in event.transitions.items():
            by_name[source].exits[trigger] = by_name[transition.dest or source]
    for step in steps:
        step.following = step.exits.get(NEXT, step)
    return sorted(steps, key=lambda step: step.name != machine.initial)
