"""How a run is cut into batches, and how many processes its order starts."""

from types import SimpleNamespace

import pytest

from arena.staging import plan_of
from spellstack import Outcome
from spellstack_tools.arena.execution.scheduler import MOST_IN_A_BATCH, Batcher, Progress
from spellstack_tools.arena.records import Batch, FinishedGame, GameResult, SeatStats
from spellstack_tools.arena.reports.text import milliseconds
from spellstack_tools.runner import pool
from spellstack_tools.runner.bot import find_bot
from spellstack_tools.runner.command_supervisor import CommandSupervisor


def batch_of(numbers, seconds_each):
    seats = (SeatStats(seconds=seconds_each * 0.4),) * 2
    games = (GameResult(n, "5", Outcome(0, "defeat"), 0, 8, "", seats) for n in numbers)
    return Batch([FinishedGame(game, b"") for game in games], seconds_each * len(numbers), [])


def batcher_for(results, plan):
    results.set_plan(plan)
    return Batcher(Progress(plan, results), MOST_IN_A_BATCH)


@pytest.mark.parametrize(("seconds", "largest"), [(0.001, MOST_IN_A_BATCH), (0.125, 32), (1, 1)])
@pytest.mark.parametrize("entrants", ["ab", "abc"])
def test_every_game_is_in_one_batch_and_a_slow_one_is_alone(results, entrants, seconds, largest):
    batcher, batches = batcher_for(results, plan := plan_of(*entrants, rounds=1500)), []
    while numbers := batcher.take(4):
        batches.append(numbers)
        batcher.note(numbers, batch_of(numbers, seconds))
    assert sorted(n for numbers in batches for n in numbers) == [*range(1, plan.games + 1)]
    assert max(map(len, batches)) == largest


def test_games_that_turn_out_slow_are_shared_among_the_workers(results):
    batcher = batcher_for(results, plan_of("a", "b", rounds=1500))
    while len(numbers := batcher.take(4)) < 100:
        batcher.note(numbers, batch_of(numbers, 0.001))
    batcher.note(numbers, batch_of(numbers[:1], 60))
    assert [len(batcher.take(4)) for _ in range(4)] == [1] * 4


@pytest.mark.parametrize(("seconds", "room"), [(0.001, 64), (0.25, 16), (9, 1)])
def test_a_slow_bot_has_few_games_at_once(seconds, room):
    bot = CommandSupervisor(find_bot("true"), None, None, None)
    bot.process, bot._account = True, SimpleNamespace(waiting=[None] * 100)
    bot._games, bot._seconds = 100, 100 * seconds
    assert bot.room() == room


@pytest.mark.parametrize("rounds", [1, 10])
def test_a_large_field_starts_processes_as_seldom_as_a_small_one(monkeypatch, rounds):
    started, bot = [], find_bot("random")

    class Stub:
        process, is_broken, stateful_global = SimpleNamespace(wait=lambda _: None), False, ""

        def __init__(self, bot, *_):
            self.bot, self.has_seen, self.stop = bot, lambda _: False, str
            started.append(self)

    def starts_per_game(entrants):
        plan, bots = plan_of(*map(str, range(entrants)), rounds=rounds), pool.BotPool(*[None] * 3)
        bots.stops_oldest = plan.is_in_blocks
        started.clear()
        for first, second in (plan.lineup(number).entrants for number in plan.order()):
            with bots.lease(bot, (first, 0)), bots.lease(bot, (second, 1)):
                pass
        return len(started) / plan.games

    monkeypatch.setattr(pool, "PythonSupervisor", Stub)
    assert starts_per_game(50) <= starts_per_game(16)


def test_the_time_of_a_very_quick_bot_can_be_read():
    assert [*map(milliseconds, (0.003, 1.5, 1234))] == ["0.003", "1.50", "1,234"]
