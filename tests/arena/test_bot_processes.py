"""No bot's process is shown a deal twice, so one that remembers its cards gains nothing."""

import json
from collections import Counter
from pathlib import Path

import pytest

import spellstack
from arena.runs import SHORT, arena, command, write
from spellstack_clients.arena.entrants.arguments import Decks, launched
from spellstack_clients.arena.plan import Plan
from spellstack_clients.arena.playing import venue
from spellstack_clients.checkup.examiner import examine
from spellstack_clients.checkup.trials import Trial, trials
from spellstack_clients.launching.processes import find_bot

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


def noted(folder):
    return [
        tuple(map(int, line.split())) for line in (folder / "games.txt").read_text().splitlines()
    ]


def venue_of(folder, entrants=2, game="astral", players=None, local=True):
    decks = Decks(game, [], players, {})
    pool = tuple(map(decks.number, decks.pool([])))
    bot = write(folder, "bot.py", COUNTS)
    field = tuple(launched(str(name), bot, Path(folder), None) for name in range(entrants))
    return venue.Venue(Plan("0", field, tuple(decks.setups), pool, 9, "1", 0.0, local=local))


def sittings(place, numbers):
    """The process and the seed, for each seat that was asked in those games."""
    played = [place.play(number).played for number in numbers]
    return [(s.output.split()[0], game.seed) for game in played for s in game.seats if s.output]


@pytest.mark.parametrize(
    "table",
    [{}, {"local": False}, {"game": "magemaster", "players": 3}],
    ids=["local", "grpc", "several seats each"],
)
def test_a_process_lasts_but_has_one_game_of_each_seed(tmp_path, table):
    with venue_of(tmp_path, **table) as place:
        sat = sittings(place, range(1, 13))
    assert len(set(sat)) == len(sat) >= 12
    assert len({process for process, _ in sat}) <= 2 * table.get("players", 2)


def test_a_game_that_is_played_again_gets_new_processes(tmp_path):
    with venue_of(tmp_path) as place:
        sat = sittings(place, [1, 1])
    assert len(set(sat)) == len(sat) == 2


def test_a_field_past_the_limit_keeps_some_of_its_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(venue, "IDLE_PROCESSES", 2)
    with venue_of(tmp_path) as place:
        sittings(place, [1, 2, 5, 6])
    assert [games for _, _, games in noted(tmp_path)] == [1, 1, 2, 1]


def test_a_bot_that_enters_with_several_decks_keeps_to_a_seat_on_any_worker(tmp_path):
    decks = ("--deck=wildwood", "--deck=gravetide")
    bot = write(tmp_path, "bot.py", COUNTS)
    arena(tmp_path, bot, *decks, *SHORT, "--games=12", "--local", "--workers=2")
    seats = {(process, seat) for process, seat, _ in noted(tmp_path)}
    assert {seat for _, seat in seats} == {0, 1}
    assert set(Counter(process for process, _ in seats).values()) == {1}


def test_the_versions_of_a_deck_in_a_playtest_get_new_processes(tmp_path):
    bot = write(tmp_path, "bot.py", COUNTS)
    card = next(iter(spellstack.load("astral", decks="wildwood").setup.decks[0].sections["main"]))
    flags = ("--game=astral", "--deck=wildwood", "--against=gravetide", f"--card={card}")
    flags += ("--games=2", f"--bot={bot}", "--workers=1", "--json")
    assert json.loads(command(tmp_path, "cards", "playtest", *flags)[0])["games"] == 4
    assert [games for _, _, games in noted(tmp_path)] == [1, 1, 1, 1]


def test_a_check_starts_the_bot_anew_for_a_seed_that_it_has_seen_and_seldom_must(tmp_path):
    game, bot = spellstack.load("astral"), find_bot(write(tmp_path, "bot.py", COUNTS), tmp_path)
    tried = [Trial("", game, seed, game.new(seed).seat) for seed in (1, 2, 1)]
    list(examine(bot, tried, timeout=0))
    assert [games for _, _, games in noted(tmp_path)] == [1, 2, 1]
    seeds = [trial.seed for trial in trials(game, [])]
    assert len(set(seeds)) == len(seeds)
