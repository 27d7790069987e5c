"""A worker holds no more after many games than after a few."""

import gc
import os
import threading
import tracemalloc
from pathlib import Path

import pytest

from spellstack.replay import event_log
from spellstack_tools.arena.entrants.arguments import Decks, bot_entrant
from spellstack_tools.arena.execution.plan_runner import PlanRunner
from spellstack_tools.arena.plan import Plan
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner.match_runner import MatchRunner

GAMES = 18  # More than a server keeps the endings of.


@pytest.mark.parametrize("local", [True, False], ids=["local", "grpc"])
def test_games_leave_nothing_behind(local):
    decks = Decks(GameRequest(game="astral", option=[("life", "10")]))
    pool = (decks.number("wildwood"),)
    entrants = tuple(bot_entrant(name, "random", Path(), None) for name in "ab")
    plan = Plan("0", entrants, tuple(decks.setups), pool, GAMES, "1", 0.0, local=local)

    def held_after_a_round():
        for first in range(1, GAMES, 6):  # The same games, so that no cache grows.
            assert len(runner.play(range(first, first + 6)).games) == 6
        event_log._routine.clear()  # It has a limit, which so few games do not reach.
        gc.collect()
        others = len(os.listdir("/proc/self/fd")) + threading.active_count()  # noqa: PTH208
        # On the event loop, so that it is not in the middle of a read, with its large buffer.
        return matches.call(tracemalloc.get_traced_memory)[0], others

    with MatchRunner(local=local, at_once=None) as matches:
        runner = PlanRunner(plan, matches)
        runner.play([1])
        tracemalloc.start()
        try:
            (before, others), (after, others_after) = held_after_a_round(), held_after_a_round()
        finally:
            tracemalloc.stop()
    assert after - before < GAMES * 5_000
    assert others_after - others < GAMES / 2  # A server starts a few of its own, late.
