"""A process that plays many games at once plays each just as it would by itself."""

import json
import shlex
import sys
import time
from functools import partial

import pytest

from arena.runs import SHORT, arena, command, write
from spellstack_tools.arena.entrants.arguments import Decks, bot_entrant
from spellstack_tools.arena.execution import plan_runner
from spellstack_tools.arena.plan import Plan
from spellstack_tools.botcheck.cases import Case
from spellstack_tools.botcheck.checker import run_cases
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner import supervisor
from spellstack_tools.runner.bot import find_bot
from spellstack_tools.runner.match_runner import MatchRunner
from support.hangs import HANG, LIMIT, TIMED_OUT, skip_hangs

DUEL = GameRequest(game="astral", option=[("life", "8")])
THREE_SEATS = GameRequest(game="metamancers", players=3, option=[("turn_limit", "6")])

# It names each game by its luck, and once in each does what `fates.json` says for that name.
FATED = """
import ctypes, json, os, sys, time
from spellstack_clients import sdk

def choose(question):
    if not question.memory:
        question.memory["name"] = str(question.random.random())
        print(question.memory["name"], flush=True)
    elif question.seat == 0 and not question.prompt.can_cancel and len(question.memory) == 1:
        question.memory["has met its fate"] = True
        with open("fates.json") as fates:
            if choice := eval(json.load(fates).get(question.memory["name"], "None")):
                return choice
    return question.random.choice(question.options)
"""
# The same as a command that asks for its next games, several at once.
LASTING = f"""{FATED}
with open("starts.txt", "a") as starts:
    print(file=starts)
under_way = set()
with sdk.Client() as client:
    for _ in range(int(sys.argv[1])):
        client.join(os.environ["SPELLSTACK_LASTING_TOKEN"])
    for message in client:
        if isinstance(message, sdk.Question):
            under_way.add(message.handle)
            client.answer(message, choose(message))
        else:
            under_way.discard(message.handle)
            client.join(os.environ["SPELLSTACK_LASTING_TOKEN"])
"""
HANGS = f"exec({HANG!r})"


@pytest.fixture(autouse=True)
def _a_slow_machine_plays_as_many_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "SECONDS_AT_ONCE", 1e9)
    monkeypatch.setattr(plan_runner, "LONGEST_BATCH", 1e9)
    skip_hangs(monkeypatch, tmp_path)
    write(tmp_path, "fates.json", "{}")


def play(folder, bot, count, at_once=None, local=False, game=DUEL):
    """One batch of games with that bot as p1, against `random`: their results, and demotions."""
    decks = Decks(game)
    pool = tuple(map(decks.number, decks.pool([])))
    entrants = tuple(bot_entrant(each, each, folder, None) for each in (bot, "random"))
    plan = Plan("0", entrants, tuple(decks.setups), pool, count, "1", LIMIT)
    with MatchRunner(local=local, at_once=at_once) as matches:
        batch = plan_runner.PlanRunner(plan, matches).play(range(1, 2 * count, 2))
    games = sorted((game.result for game in batch.games), key=lambda game: game.number)
    assert len(games) == count
    return games, batch.demotions


def digests(games):
    return [game.digest for game in games]


def doom(folder, games, fates):
    """`fates` is by the index in `games`."""
    named = {games[at].seats[0].output: fate for at, fate in fates.items()}
    write(folder, "fates.json", json.dumps(named))


def lasting(folder, at_once):
    return shlex.join([sys.executable, write(folder, "lasting.py", LASTING), str(at_once)])


def starts(folder):
    return (folder / "starts.txt").stat().st_size


LUCKY = f"""
import random
from random import choice, gauss

def choose(question):
    assert question.seconds == {LIMIT}
    if not question.memory:
        question.memory["luck"] = random.random()
        print(question.handle)
    if question.number == 3:
        random.seed(question.memory["luck"] + int(question.sample().digest(), 16))
    return choice(question.options if gauss(0, 1) > 0 else question.options[::-1])
"""


def test_each_game_has_its_own_luck_memory_samples_and_whole_time_limit(tmp_path):
    run = partial(play, tmp_path, write(tmp_path, "bot.py", LUCKY), 8)
    (alone, _), served, local = run(at_once=1), run(), run(local=True)
    assert {game.outcome.reason for game in alone} == {"defeat"}
    assert len(set(digests(alone))) == 8
    assert (digests(served[0]), served[1]) == (digests(local[0]), local[1]) == (digests(alone), [])


# What a bot does, the forfeit that this is, and what its author is shown.
FAILURES = [
    ("{}['oops']", "raised KeyError", "KeyError: 'oops'"),
    ("7", "gave an illegal answer", "but it was 7"),
    ("sdk.CANCEL", "gave an illegal answer", "no incomplete play"),
    ("os.write(2, b'last words') and os._exit(3)", "exited with status 3", "last words"),
    ("ctypes.string_at(0)", "was killed by signal 11", "in choose"),
    (HANGS, TIMED_OUT, "in choose"),
]


@pytest.mark.parametrize("table", [{}, {"game": THREE_SEATS, "local": True}], ids=["two", "three"])
def test_a_failure_costs_only_its_own_game(tmp_path, table):
    run = partial(play, tmp_path, write(tmp_path, "bot.py", FATED), 16, **table)
    sound, _ = run(at_once=1)
    failures = dict(zip(range(2, 14, 2), FAILURES, strict=True))
    doom(tmp_path, sound, {at: fate for at, (fate, _, _) in failures.items()})
    games, demotions = run()
    assert demotions == []
    for at, (game, before) in enumerate(zip(games, sound, strict=True)):
        outputs = [[seat.output for seat in each.seats] for each in (game, before)]
        if at not in failures:
            assert (game.digest, outputs[0]) == (before.digest, outputs[1])
            continue
        (_, forfeit, shown), (seat, *others) = failures[at], game.seats
        assert seat.forfeit.startswith(forfeit)
        assert seat.output.startswith(before.seats[0].output)
        assert shown in seat.output
        assert not any(other.forfeit for other in others)


def test_the_games_that_wait_behind_a_slow_answer_are_not_timed_out_or_charged(tmp_path):
    run = partial(play, tmp_path, write(tmp_path, "bot.py", FATED), 5)
    sound, _ = run(at_once=1)
    # The server's time passes the limit, while this answer takes next to none.
    waits = "open('waited', 'w').close()\nwhile os.path.exists('waited'): time.sleep(0.01)"
    doom(tmp_path, sound, {2: f"exec({waits!r})"})
    room, skipped = supervisor.BotSupervisor.room, []

    def skip(bot):
        scheduler = bot._host.manager.scheduler
        if bot.bot.name == "bot.py" and (tmp_path / "waited").exists():
            bot._host.call(lambda: setattr(scheduler, "_time", scheduler._time + LIMIT + 1))
            while min(table.deadline for table in bot._seats if table.is_open) <= scheduler.now():
                time.sleep(0.01)
            skipped.append(len(bot._seats))
            (tmp_path / "waited").unlink()
        return room(bot)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(supervisor.BotSupervisor, "room", skip)
        games, _ = run(local=True)
    assert (digests(games), skipped) == (digests(sound), [4])
    assert max(seat.seconds for game in games for seat in game.seats) < LIMIT


KEEPS_A_PLAN = """
plan = [None]

def choose(question):
    if question.number == 1 and {when}:
        plan[0] = question.memory
    assert plan[0] is question.memory or not {when}
    return question.random.choice(question.options)
"""


@pytest.mark.parametrize("when", ["True", "question.handle"], ids=["at once", "in later games"])
def test_a_bot_that_keeps_a_plan_in_a_global_gets_one_game_at_a_time(tmp_path, when):
    bot = write(tmp_path, "bot.py", KEEPS_A_PLAN.format(when=when))
    games, demotions = play(tmp_path, bot, 6, local=True)
    assert {game.outcome.reason for game in games} == {"defeat"}
    assert [(each.bot, each.stateful_global) for each in demotions] == [("bot.py", "plan")]


def test_the_arena_says_so_once_unless_it_is_told_how_many(tmp_path):
    bot = write(tmp_path, "bot.py", KEEPS_A_PLAN.format(when=True))
    args = (bot, "random", *SHORT, "--games=4", "--local")
    said = arena(tmp_path, *args)["said"]
    assert said.count("global variable 'plan', so it plays one game at a time") == 1
    assert arena(tmp_path, *args, "--at-once=1")["said"] == ""


def test_a_command_with_the_lasting_token_keeps_its_process_and_loses_only_games_that_fail(
    tmp_path,
):
    sound, _ = play(tmp_path, lasting(tmp_path, 1), 8)
    games, demotions = play(tmp_path, bot := lasting(tmp_path, 8), 8)
    assert (digests(games), demotions, starts(tmp_path)) == (digests(sound), [], 2)
    for fate, forfeit in (("os._exit(3)", "exited with status 3"), (HANGS, TIMED_OUT)):
        doom(tmp_path, sound, {3: fate})
        games, _ = play(tmp_path, bot, 8)
        assert [game.seats[0].forfeit for game in games] == [""] * 3 + [forfeit] + [""] * 4
        assert digests(games[:3] + games[4:]) == digests(sound[:3] + sound[4:])


def test_a_failure_that_does_not_come_again_is_still_reported(tmp_path):
    crashes = "len(under_way) > 1 and sys.exit('too many')"
    bot = lasting(tmp_path, 8)
    write(tmp_path, "lasting.py", LASTING.replace("client.answer(", f"{crashes}; client.answer("))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spellstack_tools.arena.execution.scheduler.BATCH_SECONDS", 1e9)
        patch.setattr("spellstack_tools.arena.execution.scheduler.SLOW_SECONDS", 1e9)
        report = arena(tmp_path, bot, "random", *SHORT, "--games=8", "--seed=1")
    assert report["endings"] == {"defeat": 8}
    assert report["said"].count("exited with status 1, and no one game was to blame") == 1
    assert "    too many" in report["said"]


def test_a_command_that_keeps_its_process_never_sees_a_deal_twice(tmp_path):
    bot = find_bot(lasting(tmp_path, 2), tmp_path)
    game = DUEL.load_game()
    cases = [Case("", game, seed, game.new(seed).seat) for seed in (1, 2, 1)]
    assert [result.problem for result in run_cases(bot, cases, LIMIT)] == [""] * 3
    assert starts(tmp_path) == 2
    arena(tmp_path, bot.name, "random", *SHORT, "--games=6")
    assert starts(tmp_path) == 4  # One for each seat.
    command(tmp_path, "duel", bot.name, "random", *SHORT)


THREADED = """
from concurrent.futures import ThreadPoolExecutor

def choose(question):
    with ThreadPoolExecutor(8) as pool:
        assert len({each.digest() for each in pool.map(question.sample, [1] * 8)}) == 1
    return question.options[-1]
"""


def test_a_local_bot_may_take_samples_in_several_threads(tmp_path):
    write(tmp_path, "threaded.py", THREADED)
    [game], _ = play(tmp_path, "threaded.py", 1, local=True)
    assert not game.seats[0].forfeit
