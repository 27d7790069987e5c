"""The peer: OpenSpiel's crazy_eights, in C++, played at random from Python.

Its interface has Python take its chance nodes and forced moves too. They are timed but not counted.
"""

import random
from collections import Counter
from time import thread_time
from typing import Any

from spellstack_tools.bench.timer import Workload, cloning

PLAY = "crazy_eights play"
CLONE = "crazy_eights clone"

GAMES = 20
POSITIONS = 20
COPIES = 50


def workloads(seed: int) -> list[Workload]:
    """Empty if OpenSpiel is not installed."""
    try:
        import pyspiel
    except ImportError:
        return []
    game = pyspiel.load_game("crazy_eights")
    choose = random.Random(seed).choice
    totals: Counter[str] = Counter()

    def play() -> tuple[int, float]:
        choices = 0
        start = thread_time()
        for _ in range(GAMES):
            state = game.new_initial_state()
            while not state.is_terminal():
                actions = state.legal_actions()
                if len(actions) > 1 and not state.is_chance_node():
                    choices += 1
                state.apply_action(choose(actions))
        elapsed = thread_time() - start
        totals.update(games=GAMES, choices=choices)
        return choices, elapsed

    def halfway() -> Any:
        state, history = game.new_initial_state(), []
        while not state.is_terminal():
            history.append(state.clone())
            state.apply_action(choose(state.legal_actions()))
        return history[len(history) // 2]

    def per_choice() -> dict[str, float]:
        return {"games": totals["games"] / totals["choices"]}

    clone = cloning([halfway() for _ in range(POSITIONS)] * COPIES)
    playing = Workload(play, name=PLAY, unit="choices", per_unit=per_choice)
    return [playing, Workload(clone, name=CLONE, unit="clones")]
