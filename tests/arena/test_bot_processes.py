"""No bot's process is shown a deal twice, so one that remembers its cards gains nothing."""

import json
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

import spellstack
from arena.runs import SHORT, arena, command, write
from spellstack_tools.arena.entrants.arguments import Decks, bot_entrant
from spellstack_tools.arena.execution.plan_runner import PlanRunner
from spellstack_tools.arena.plan import Plan
from spellstack_tools.botcheck.cases import Case, make_cases
from spellstack_tools.botcheck.checker import run_cases
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner import pool as bot_pool
from spellstack_tools.runner import supervisor
from spellstack_tools.runner.bot import find_bot
from spellstack_tools.runner.match_runner import MatchRunner

# It notes its process, its seat and how many games that process has had, and then gives up.
COUNTS = """
import os
from spellstack_clients import sdk
games = 0

def choose(question):
    global games
    games += 1
    print(os.getpid(), question.seat, games)
    with open("games.txt", "a") as log:
        print(os.getpid(), question.seat, games, file=log)
    return sdk.CONCEDE
"""
# It keeps its first hand of each game in a global, and plays on until the next seat is asked.
REMEMBERS = """
import json, os
from spellstack_clients import sdk
hands = []

def choose(question):
    if question.number == 1:
        hands.append([card.card for card in question.view.hand])
        print(json.dumps({"process": os.getpid(), "hands": hands}))
    return question.options[0] if question.view.turn < 2 else sdk.CONCEDE
"""


def noted(folder):
    return [
        tuple(map(int, line.split())) for line in (folder / "games.txt").read_text().splitlines()
    ]


@contextmanager
def runner_for(folder, entrants=2, game="astral", players=None, local=True, code=COUNTS):
    decks = Decks(GameRequest(game=game, players=players))
    pool = tuple(map(decks.number, decks.pool([])))
    bot = write(folder, "bot.py", code)
    field = tuple(bot_entrant(str(name), bot, Path(folder), None) for name in range(entrants))
    with MatchRunner(local=local) as matches:
        yield PlanRunner(Plan("0", field, tuple(decks.setups), pool, 9, "1", 0.0), matches)


def processes_and_seeds(runner, numbers):
    """The process and the seed, for each seat that was asked in those games."""
    played = [runner.play([number]).games[0].result for number in numbers]
    return [(s.output.split()[0], game.seed) for game in played for s in game.seats if s.output]


def memories(folder, games, **table):
    """For each game of one file against itself, what each seat that was asked says."""
    with runner_for(folder, code=REMEMBERS, **table) as runner:
        played = [runner.play([number]).games[0].result for number in range(1, games + 1)]
    return [[json.loads(seat.output) for seat in game.seats if seat.output] for game in played]


@pytest.mark.parametrize("local", [True, False], ids=["local", "grpc"])
def test_a_bot_that_keeps_its_hands_in_a_global_never_holds_its_opponents(tmp_path, local):
    games = memories(tmp_path, 8, local=local)
    for first, second in games:
        assert first["hands"][-1] not in second["hands"]
        assert second["hands"][-1] not in first["hands"]
    assert [len(seat["hands"]) for seat in games[-1]] == [4, 4]


def test_a_process_has_one_game_of_each_rotation_even_if_its_bot_has_several_seats(tmp_path):
    games = memories(tmp_path, 4, game="magemaster", players=3)
    first, second = ([s["process"] for game in games[at : at + 2] for s in game] for at in (0, 2))
    assert len(set(first)) == len(first) >= 4
    assert len(set(second)) == len(second) >= 4
    assert len({*first, *second}) <= 6


def test_a_game_that_is_played_again_gets_new_processes(tmp_path):
    with runner_for(tmp_path) as runner:
        sat = processes_and_seeds(runner, [1, 1])
    assert len(set(sat)) == len(sat) == 2


def test_a_field_past_the_limit_keeps_some_of_its_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(bot_pool, "MOST_IDLE", 2)
    with runner_for(tmp_path) as runner:
        processes_and_seeds(runner, [1, 2, 5, 6])
    assert [games for _, _, games in noted(tmp_path)] == [1, 1, 2, 1]


def test_a_built_in_bot_needs_no_more_processes_than_it_has_seats_in_one_game(
    tmp_path, monkeypatch
):
    started, start = [], supervisor.BotProcess
    monkeypatch.setattr(supervisor, "BotProcess", lambda *a: started.append(a) or start(*a))
    assert arena(tmp_path, *["random"] * 3, *SHORT, "--games=2", "--local")["games"] == 6
    assert len(started) == 2


def test_a_bot_that_enters_with_several_decks_keeps_to_a_seat_on_any_worker(tmp_path):
    decks = ("--deck=wildwood", "--deck=gravetide")
    bot = write(tmp_path, "bot.py", COUNTS)
    arena(tmp_path, bot, *decks, *SHORT, "--games=12", "--local", "--workers=2", "--seed=1")
    seats = {(process, seat) for process, seat, _ in noted(tmp_path)}
    assert {seat for _, seat in seats} == {0, 1}
    assert set(Counter(process for process, _ in seats).values()) == {1}


def test_no_process_sees_both_games_of_a_deal_in_a_playtest(tmp_path):
    bot = write(tmp_path, "search:v2.py", COUNTS)  # It only looks like a built-in one.
    flags = ("--game=astral", "--deck=wildwood", "--against=gravetide")
    flags += ("--games=2", f"--bot={bot}", "--workers=1", "--json")
    assert json.loads(command(tmp_path, "cards", "playtest", *flags)[0])["games"] == 2
    assert [games for _, _, games in noted(tmp_path)] == [1, 1]


def test_a_check_starts_the_bot_anew_for_a_seed_that_it_has_seen_and_seldom_must(tmp_path):
    game, bot = spellstack.load("astral"), find_bot(write(tmp_path, "bot.py", COUNTS), tmp_path)
    tried = [Case("", game, seed, game.new(seed).seat) for seed in (1, 2, 1)]
    list(run_cases(bot, tried, timeout=0))
    assert [games for _, _, games in noted(tmp_path)] == [1, 2, 1]
    seeds = [case.seed for case in make_cases(game, [])]
    assert len(set(seeds)) == len(seeds)
