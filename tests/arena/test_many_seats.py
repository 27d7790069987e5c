"""The arena with more than two seats."""

import csv
import json
from collections import Counter
from random import Random

import pytest

from arena.runs import arena, command, games, write
from arena.staging import Tags, plan_of, report_on
from spellstack import Outcome
from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.records import FinishedGame, GameResult, SeatStats
from spellstack_tools.arena.reports import export, text
from spellstack_tools.arena.statistics import Sprt, Unit, rate

TABLES = [(2, 3), (2, 4), (3, 3), (3, 4), (4, 4), (5, 3), (3, 8)]  # Entrants, and seats.


def table_of(entrants, seats, **more):
    return plan_of(*"abcde"[:entrants], game="magemaster", players=seats, **more)


def played(plan, winner, out=()):
    """`winner` picks a seat, from a game's entrants."""
    seats = tuple(SeatStats(out=seat in out) for seat in range(plan.seats))
    for number in range(1, plan.games + 1):
        outcome = Outcome(winner(plan.lineup(number).entrants), "defeat")
        yield FinishedGame(GameResult(number, "5", outcome, 1, 8, "", seats), b"")


@pytest.mark.parametrize(("entrants", "seats"), TABLES)
def test_in_the_games_of_one_seed_each_entrant_has_each_seat_once(entrants, seats):
    plan = table_of(entrants, seats, rounds=3)
    sat = Counter(
        (plan.draw_seed(number), seat, entrant)
        for number in range(1, plan.games + 1)
        for seat, entrant in enumerate(plan.lineup(number).entrants)
    )
    assert (len(sat), set(sat.values())) == (3 * seats * entrants, {1})


def test_everybody_comes_to_sit_after_everybody():
    plan = table_of(4, 4, rounds=20)
    assert len({plan.lineup(n + 1).entrants[:2] for n in range(plan.games)}) == 4 * 3


def test_in_a_gauntlet_the_first_shares_a_table_with_each_other():
    plan = table_of(3, 3, rounds=1, gauntlet=True)
    seated = [plan.lineup(n + 1).entrants for n in range(plan.games)]
    assert seated == [(0, 1, 0), (1, 0, 1), (0, 2, 0), (2, 0, 2)]


@pytest.mark.parametrize(("entrants", "seats"), TABLES)
def test_a_seat_that_always_wins_leaves_the_bots_equal(results, entrants, seats):
    plan = table_of(entrants, seats, rounds=4)
    report = report_on(results, plan, *played(plan, lambda _: 1))
    assert report.par == pytest.approx(1 / min(entrants, seats), abs=1e-6)
    assert {(each.score, each.elo) for each in report.standings} == {(report.par, 0)}
    assert {each.score for each in report.matches} == {0.5}
    assert [each.score for each in report.seats] == [seat == 1 for seat in range(seats)]
    assert report.first_player == report.seats[1]
    assert "Seat p3" in Tags(export.page(report)).text


def test_a_bot_with_twice_the_odds_is_120_elo_ahead(results):
    plan, chance = table_of(4, 4, rounds=400), Random(1)

    def winner(entrants):
        return chance.choices(range(4), [1 + (each == 0) for each in entrants])[0]

    report = report_on(results, plan, *played(plan, winner))
    for figure in (report.standings[0], *report.matches[:3]):
        assert 60 < figure.elo_low < 120.4 < figure.elo_high < 180
    assert text.verdict(report).endswith("it is better than b, c, d.")


def test_a_draw_is_shared_by_those_who_are_left(results):
    plan = table_of(3, 3, rounds=1)
    report = report_on(results, plan, *played(plan, lambda _: None, out=[0]))
    assert [each.score for each in report.seats] == [0, 0.5, 0.5]
    assert {(each.wins, each.draws, each.losses) for each in report.standings} == {(0, 2, 1)}


def test_head_to_head_intervals_hold_the_truth_when_others_win_most_games():
    chance, held = Random(1), 0
    for _ in range(100):
        rotations = (chance.choices("abcd", k=4) for _ in range(50))
        wins = ((each.count("a"), each.count("b")) for each in rotations)
        rating = rate(Counter(Unit(a / 4, (a + b) / 4) for a, b in wins))
        held += rating.score_low < 0.5 < rating.score_high
    assert 90 <= held < 100


def test_the_sequential_test_follows_a_bot_through_its_seats(results):
    plan = table_of(2, 3, rounds=100, sprt=Sprt())
    progress = Progress(plan, results)
    for game in played(plan, lambda entrants: 2 - entrants[::-1].index(0)):
        if not progress.is_over:
            progress.add([game])
    report = report_on(results, plan)
    assert (report.games, report.sprt.accepted) == (72, "H1")


def test_a_run_is_rounded_up_to_rotations_and_can_be_extended(tmp_path):
    flags = ["random"] * 3 + ["--game=magemaster", "--players=3", "--option=turn_limit=3"]
    first = arena(tmp_path, *flags, "--games=2", "--local", "--workers=1", "--save=run.db")
    assert "each bot plays 3" in first["said"]
    begun = games(tmp_path / "run.db")
    more = arena(tmp_path, "--resume=run.db", "--games=6", "--workers=1", "--games-csv=games.csv")
    assert (first["games"], more["games"], games(tmp_path / "run.db")[:3]) == (3, 6, begun)
    with (tmp_path / "games.csv").open() as file:
        assert set(Counter(row["p3_bot"] for row in csv.DictReader(file)).values()) == {2}


def test_two_bots_at_three_seats_play_rotations_and_not_pairs(tmp_path, results):
    flags = ("--game=magemaster", "--players=3", "--games=1", "--local")
    # The refusal of a command spares playing the games.
    assert "come in rotations" in arena(tmp_path, "random", "true", *flags, status=2)["said"]
    assert text.verdict(report_on(results, table_of(2, 3))).startswith("No rotation")


def test_a_visitor_is_not_given_two_seats(tmp_path):
    entrants = [{"name": "a", "command": "random"}, {"name": "b", "token": "x" * 16}]
    cup = write(tmp_path, "cup.json", json.dumps({"format": 1, "entrants": entrants}))
    flags = ("--game=magemaster", "--players=3", f"--entrants={cup}")
    assert "one seat at a time" in command(tmp_path, "arena", *flags, status=2)[1]
