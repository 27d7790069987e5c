"""With no `--seed`, nothing on disk gives away a deal too soon, yet the run can be repeated."""

import gzip
import re
import signal
import sqlite3
from contextlib import chdir, closing, redirect_stderr
from pathlib import Path

import pytest

from arena.runs import SHORT, arena, command, games, started, stored, wait_until, write
from arena.staging import plan_of
from formats.samples import expected, unpacked
from spellstack import Outcome
from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.records import FinishedGame, GameResult, SeatStats
from spellstack_tools.arena.reports import standings
from spellstack_tools.arena.results import Results
from spellstack_tools.cli.main import main
from support import PATIENCE

# Interrupted in a46027d after three games of six, with no --seed.
UNFINISHED = Path(__file__).with_name("unfinished-format-1.db.gz")
QUICKLY = (*SHORT, "--local")

# At the start of each game it copies what it can see. Then it prints, and so is told of.
LOOKS = """
import os, pathlib, sys

def choose(question):
    if not question.memory:
        question.memory["has looked"] = True
        number = len(os.listdir("seen")) + 1
        files = [*pathlib.Path().glob("spellstack-arena/*"), pathlib.Path("log.txt")]
        sight = b"".join(file.read_bytes() for file in files)
        sight += repr((sys.argv, os.environ)).encode()
        pathlib.Path("seen", str(number)).write_bytes(sight)
        print(f"my hand in game {number}.")
    return question.random.choice(question.options)
"""
# While the file `stall` exists, it hangs in its fourth game.
STALLS = """
import os, pathlib, time

def choose(question):
    if question.number == 1 and os.path.exists("stall"):
        with open("stall", "a") as tally:
            print(file=tally)
            print("begun")
        while os.path.getsize("stall") == 4:
            time.sleep(0.01)
    return question.random.choice(question.options)
"""


def logged(folder, *args, at_once=1):
    with chdir(folder), Path("log.txt").open("a", 1) as log, redirect_stderr(log):
        assert main(["arena", *args, "--workers=1", f"--at-once={at_once}"]) == 0


def seeds(path):
    return [seed for _, seed, *_ in games(path)]


@pytest.mark.parametrize("way", [[], ["--local", "--sprt"]], ids=["grpc", "local sprt"])
def test_a_bot_finds_no_deal_before_its_games_are_over_even_in_an_extension(tmp_path, way):
    (tmp_path / "seen").mkdir()
    file = "spellstack-arena/run-1.db"
    logged(tmp_path, write(tmp_path, "bot.py", LOOKS), "random", *SHORT, "--games=4", *way)
    told = arena(tmp_path, "--report", file)["seed"]
    logged(tmp_path, "--resume", file, "--games=6")
    dealt = seeds(tmp_path / file)
    assert (dealt[0::2], len(set(dealt))) == (dealt[1::2], 3)
    assert int(dealt[0]) == plan_of("a", "b", seed=told).draw_seed(1)
    assert int(dealt[4]) != plan_of("a", "b", seed=told).draw_seed(5)
    for number in range(1, 7):
        sight = (tmp_path / "seen" / str(number)).read_bytes()
        over = (number - 1) // 2 * 2
        assert [seed.encode() in sight for seed in dealt] == [n < over for n in range(6)]
        assert (told.encode() in sight) == (number > 4)
        assert (b"my hand in game 1." in sight) == (number > 2)


def test_a_bot_finds_no_deal_of_a_game_that_it_begins_in_a_batch(tmp_path):
    (tmp_path / "seen").mkdir()
    bot = write(tmp_path, "bot.py", LOOKS)
    logged(tmp_path, bot, "random", *QUICKLY, "--games=20", at_once=8)
    with Results(tmp_path / "spellstack-arena/run-1.db") as results:
        played = [*results.games()]
    assert len(played) == 20
    for game in played:
        (look,) = re.findall(r"\d+", "".join(seat.output for seat in game.seats))
        assert game.seed.encode() not in (tmp_path / "seen" / look).read_bytes()


def test_the_seed_that_is_told_at_the_end_repeats_the_run_and_may_extend_it(tmp_path):
    args = ("random", "random", *QUICKLY)
    told = arena(tmp_path, *args, "--games=4", "--save=a.db", "--workers=2")["seed"]
    assert command(tmp_path, "arena", "--resume=a.db")[0].endswith(f" with --seed {told}\n")
    arena(tmp_path, *args, "--games=6", "--seed", int(told), "--save=b.db")
    assert games(tmp_path / "a.db") == games(tmp_path / "b.db")[:4]
    assert arena(tmp_path, *args, "--games=6", "--seed", told, "--save=a.db")["seed"] == told
    assert games(tmp_path / "a.db") == games(tmp_path / "b.db")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_was_broken_off_is_resumed_and_then_repeated_from_its_file(tmp_path, ending):
    args = (write(tmp_path, "bot.py", STALLS), "random", *QUICKLY, "--games=6", "--timeout=inf")
    stall = tmp_path / write(tmp_path, "stall", "")
    cut = ("--save=cut.db", "--workers=1", "--at-once=1")
    with started(tmp_path, "arena", *args, *cut) as process:
        wait_until(lambda: stall.stat().st_size == 4)
        so_far = arena(tmp_path, "--report=cut.db")
        assert (so_far["seed"], so_far["games"], stored(tmp_path / "cut.db")) == (None, 2, 2)
        process.send_signal(ending)
        process.communicate(timeout=PATIENCE)
    stall.unlink()
    before = games(tmp_path / "cut.db")
    report = arena(tmp_path, "--resume=cut.db")
    assert (report["games"], report["seed"]) == (6, "cut.db")
    assert games(tmp_path / "cut.db")[:2] == before
    assert "--seed cut.db" in report["said"]
    again = arena(tmp_path, *args, "--seed", report["seed"], "--save=again.db")
    assert (again["seed"], games(tmp_path / "again.db")) == ("again.db", games(tmp_path / "cut.db"))


def test_a_seed_that_dealt_only_a_part_of_a_run_is_not_taken_for_its_seed(tmp_path):
    args = ("random", "random", *QUICKLY)
    told = arena(tmp_path, *args, "--games=2", "--save=7")["seed"]
    assert arena(tmp_path, *args, "--games=4", "--save=7")["seed"] == str(tmp_path / "7")
    for seed in (told, "./7"):
        assert (
            "another seed" in arena(tmp_path, *args, "--seed", seed, "--save=7", status=2)["error"]
        )
    three = (*["random"] * 3, "--game=magemaster", "--players=3", "--seed=./7")
    assert "a seed for every 2 games" in arena(tmp_path, *three, status=2)["error"]


def game_numbered(number, seats):
    return FinishedGame(
        GameResult(number, "5", Outcome(0, "defeat"), 0, 8, "", (SeatStats(),) * seats), b""
    )


@pytest.mark.parametrize(
    ("seeding", "counts"),
    [
        ({"seed": None, "is_secret": True}, [0, 0, 0, 3, 3, 6]),
        ({"seed": "1"}, [1, 2, 3, 4, 5, 6]),
        ({"seed": None}, [1, 2, 3, 4, 5, 6]),
    ],
    ids=["secret", "chosen", "competition"],
)
def test_only_a_secret_rotation_waits_to_be_stored_whole(results, seeding, counts):
    results.set_plan(plan := plan_of(*"abc", game="magemaster", players=3, **seeding))
    progress, stored_counts = Progress(plan, results), []
    for number in (4, 1, 6, 5, 3, 2):
        progress.add([game_numbered(number, 3)])
        stored_counts.append(results.count())
    assert (stored_counts, standings.report(results).finished) == (counts, True)


def test_an_unfinished_run_of_format_1_goes_on_without_the_seed_that_it_stored(tmp_path):
    (path := tmp_path / "old.db").write_bytes(old := gzip.decompress(UNFINISHED.read_bytes()))
    before, told = games(path), arena(tmp_path, "--report=old.db")["seed"]
    assert (len(before), told.encode() in old, path.read_bytes()) == (3, True, old)
    report = arena(tmp_path, "--resume=old.db")
    assert (report["games"], report["seed"], games(path)[:3]) == (6, "old.db", before)
    foretold = [str(plan_of("a", "b", seed=told).draw_seed(number)) for number in range(1, 7)]
    assert [seed in foretold for seed in seeds(path)] == [True] * 3 + [False] * 3
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (2,)
    arena(tmp_path, *report["entrants"], *QUICKLY, "--games=6", "--seed=old.db", "--save=new.db")
    assert seeds(tmp_path / "new.db") == seeds(path)
    with Results(path) as results:  # The built-in decks have changed since, and the run's have not.
        old_game, new_game = (results.replay(results.plan(), number) for number in (3, 4))
    assert old_game.setup == new_game.setup


def test_a_run_of_format_1_keeps_a_seed_that_its_user_chose(tmp_path):
    path = unpacked("arena.db", tmp_path)
    assert arena(tmp_path, "--resume", path, "--games=6")["seed"] == expected("arena.db")["seed"]
    assert seeds(path) == [str(plan_of("a", "b").draw_seed(number)) for number in range(1, 7)]
