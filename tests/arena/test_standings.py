"""Schedules, and the figures of runs whose games are laid down by hand."""

import csv
from collections import Counter

import pytest

import spellstack
from arena.staging import Tags, plan_of, report_on
from spellstack import Outcome
from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.records import FinishedGame, GameResult, SeatStats
from spellstack_tools.arena.reports import export, text
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.statistics import Sprt
from spellstack_tools.output import csv_writer
from support import parley


def game(number, winner, first=0, forfeit=""):
    seats = (SeatStats(10, 0.01), SeatStats(10, 0.03, forfeit))
    return FinishedGame(
        GameResult(number, "5", Outcome(winner, "defeat"), first, 8, "", seats), b""
    )


def test_a_pair_has_one_seed_and_one_deal_with_the_bots_swapped():
    plan = plan_of("a", "b", "c", pool=["all"], rounds=12)
    for number in range(1, plan.games, 2):
        one, other = plan.lineup(number), plan.lineup(number + 1)
        assert (one.decks, one.entrants) == (other.decks, other.entrants[::-1])
        assert plan.draw_seed(number) == plan.draw_seed(number + 1)
    assert len({plan.draw_seed(number + 1) for number in range(plan.games)}) == plan.games // 2
    seatings = Counter(plan.lineup(number + 1)[1:] for number in range(plan.games))
    assert (len(seatings), set(seatings.values())) == (6 * 12, {1})


def test_a_gauntlet_pairs_only_the_first():
    assert plan_of("a", "b", "c", "d", gauntlet=True).groups == [(0, 1), (0, 2), (0, 3)]


def test_a_competition_never_deals_a_seed_twice():
    plan = plan_of("a", "b", seed=None)
    assert len({plan.draw_seed(number) for number in (1, 1, 2, 2)}) == 4


def test_two_entrants_take_every_other_seat_of_a_larger_game():
    plan = plan_of("a", "b", game=parley.GAME.name, players=4)
    assert [plan.lineup(number).entrants for number in (1, 2)] == [(0, 1, 0, 1), (1, 0, 1, 0)]


@pytest.mark.parametrize("name", ["metamancers", "astral"])
def test_the_cards_are_pinned_as_a_duel_pins_them(name):
    plan = plan_of("a", "b", pool=["all"], game=name)
    for deal in plan.deck_pairs:
        assert plan.setup(deal) == spellstack.load(name, decks=[*map(plan.deck_id, deal)]).setup


def test_the_figures_of_a_known_match(results):
    # The first bot wins both games, then loses as p1 and draws as p2. Game 5 has no partner.
    played = [
        game(1, 0, forfeit="hung"),
        game(2, 1, first=1),
        game(3, 1),
        game(4, None),
        game(5, 0),
    ]
    report = report_on(results, plan_of("a", "b", rounds=3), *played)
    a, b = report.standings
    assert (report.games, report.planned, report.finished) == (4, 6, False)
    assert (a.bot, a.score, a.wins, a.draws, a.losses) == ("a", 0.625, 2, 1, 1)
    assert (a.pairs, b.pairs) == ([0, 1, 0, 0, 1], [1, 0, 0, 1, 0])
    assert (a.elo, b.elo) == (88.74, -88.74)
    assert (a.forfeits, b.forfeits, a.choices, a.ms_per_choice) == (0, 1, 40, 2.0)
    assert (report.first_player.games, report.first_player.score) == (2, 0.25)
    assert {each.deck: each.score for each in report.decks} == {
        "wildwood": 0.75,
        "starfall": 0.25,
    }
    assert [(each.game, each.bot, each.what) for each in report.failures] == [(1, "b", "hung")]
    assert "do not show" in text.verdict(report)


def test_the_sequential_test_stops_at_the_same_pair_in_whatever_order_games_end(tmp_path):
    def stop(name, numbers):
        with Results(tmp_path / name, write=True) as results:
            progress = Progress(plan_of("a", "b", rounds=50, sprt=Sprt()), results)
            for number in numbers:
                if not progress.is_over:
                    progress.add([game(number, (number - 1) % 2)])
            return [played.number for played in results.games()]

    assert stop("up", range(1, 101)) == stop("down", range(100, 0, -1)) == [*range(1, 73)]


def test_the_curve_stays_short_and_ends_at_the_result(results):
    played = (game(number, number // 3 % 2) for number in range(1, 1003))
    report = report_on(results, plan_of("a", "b", rounds=501), *played)
    assert 50 <= len(report.curve) <= 100
    assert (report.curve[-1].games, report.curve[-1].elo) == (1002, report.matches[0].elo)


def test_names_stay_text_in_the_page_and_the_sheet(results, tmp_path):
    names = ['<script src="x">', '=cmd|"x"', '" onload="x']
    played = (game(number, 0, forfeit="<img src=x>" * (number == 1)) for number in range(1, 13))
    report = report_on(results, plan_of(*names), *played)
    html = Tags(export.page(report))
    assert all(name in html.text for name in names)
    assert not {"script", "img", "link"} & html.tags.keys()
    assert not {"src", "href", "onload"} & html.attributes
    assert (html.tags["circle"], html.tags["polyline"]) == (3 + 1 + 2, 1)
    for rows in (export.standing_rows(report), export.game_rows(results)):
        (tmp_path / "sheet.csv").write_bytes(csv_writer.to_bytes(rows))
        with (tmp_path / "sheet.csv").open(newline="") as file:
            cells = {cell for row in csv.reader(file) for cell in row}
        assert {names[0], f"'{names[1]}", names[2]} <= cells


def test_a_run_with_no_games_has_a_report_too(results):
    report = report_on(results, plan_of("a", "b"))
    assert "No pair of games" in Tags(export.page(report)).text
    assert str(next(text.lines(report))) == "Astral Masters: 0 of 4 games so far, over gRPC, seed 1"


@pytest.mark.parametrize(
    ("winner", "verdict"), [(0, "better than b: at least +"), (1, "worse than b: at most -")]
)
def test_the_verdict_on_a_clean_sweep_gives_its_bound(results, winner, verdict):
    plan = plan_of("a", "b", rounds=10)
    played = (game(n, plan.lineup(n).entrants.index(winner)) for n in range(1, plan.games + 1))
    assert verdict in text.verdict(report_on(results, plan, *played))


@pytest.mark.parametrize(
    ("gauntlet", "verdict"),
    [
        (True, "a is better than d; worse than b; not told apart from c."),
        (False, "b has the best score. Head to head, it is better than a, c, d."),
    ],
)
def test_the_verdict_on_a_field(results, gauntlet, verdict):
    plan, strength = plan_of(*"abcd", rounds=10, gauntlet=gauntlet), [1, 2, 1, 0]
    seated = {n: plan.lineup(n).entrants for n in range(1, plan.games + 1)}
    played = (game(n, int(strength[p2] > strength[p1])) for n, (p1, p2) in seated.items())
    report = report_on(results, plan, *played)
    assert text.verdict(report) == verdict
    assert [each.bot for each in report.standings] == [*"bacd"]
