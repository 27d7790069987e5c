"""bench/arena_costs.py counts what it should, and passes nothing that it has not measured."""

import importlib
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from spellstack_tools.bench.audit import WrongResult

# It leaves behind a process that uses 0.2 s of CPU, and does not wait for it.
ORPHAN = """
import os, time
if not os.fork():
    os.closerange(0, 3)
    while time.process_time() < 0.2:
        pass
"""


@pytest.fixture
def costs(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bench")
    return importlib.import_module("arena_costs")


@pytest.fixture
def invented(costs, monkeypatch):
    """Arenas that take 5 s to start, and then a known time for each game of 100 choices."""

    def arena_cost(bot, games, *flags, entrants=2):
        each = {costs.RANDOM: 0.02, costs.VIEW_READER: 0.032}.get(bot, 0.05) / (1 + len(flags))
        games *= entrants * (entrants - 1) // 2
        return costs.Cost(5 + games * each, games, 100 * games)

    monkeypatch.setattr(costs, "arena_cost", arena_cost)
    monkeypatch.setattr(costs, "ProcessPoolExecutor", lambda count, _: ThreadPoolExecutor(count))
    monkeypatch.setattr(costs, "engine_cost", lambda games: costs.Cost(1, games, 100_000))


def test_each_row_is_the_ratio_that_it_names(costs, invented):
    found = costs.targets(["grpc", "local", "view", "entrants"], costs.Sizes())
    bounded = [(each.found, each.bound, each.is_met) for each in found if each.bound]
    assert bounded == [
        (pytest.approx(10), 15, True),
        (pytest.approx(20), 25, True),
        (pytest.approx(1.6), 1.5, False),
        (pytest.approx((5 / 2450 + 0.02) / (5 / 240 + 0.02)), 1.5, True),
    ]
    assert costs.show_targets(found[:4]) == 0
    assert costs.show_targets(found) == 1


def test_a_missing_node_is_said_and_is_no_pass(costs, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert costs.show_targets(costs.targets(["node"], costs.Sizes())) == 1
    out, err = capsys.readouterr()
    assert "NOT MEASURED" in out
    assert "node is not installed" in err


def test_runs_that_played_other_games_are_not_compared(costs, monkeypatch, capsys):
    monkeypatch.setattr(costs, "steady_cost", lambda _, bot: costs.Cost(1, 1, 1, (bot,)))
    assert [each.is_met for each in costs.targets(["view"], costs.Sizes())] == [False]
    assert "the same games" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands us the orphans")
def test_a_process_that_nobody_waits_for_is_counted(costs, tmp_path):
    assert costs.cpu_seconds([sys.executable, "-c", ORPHAN], tmp_path) >= 0.19


def test_a_real_run_counts_only_if_its_games_were_played_out(costs):
    flags = "--local", "--workers=1"
    cost = costs.arena_cost(costs.VIEW_READER, 2, *flags)
    assert (cost.games, len(cost.digests)) == (2, 2)
    assert cost.choices > 50
    quitter = "from spellstack_clients.sdk import CONCEDE\ndef choose(question): return CONCEDE"
    with pytest.raises(WrongResult, match="not played out"):
        costs.arena_cost(quitter, 2, *flags)
