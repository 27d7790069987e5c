"""Scenarios with `repeat`, `parameters` and a `timed` part."""

import json
from dataclasses import replace

import pytest

from spellstack.kernel.profiler import PHASES, Profiler
from spellstack.testing.card_suite import Suite
from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.prepared_benchmark import NothingToTime, PreparedBenchmark

BOLT = "p1 play slag_bolt at p2"
GIVEN = {"p1": {"hand": [{"card": "slag_bolt", "count": 9}], "metals": {"iron": 9}}}


@pytest.fixture
def scenario(tmp_path):
    def written(*steps, **more):
        content = {
            "format": 1,
            "scenarios": [{"name": "s", "given": GIVEN, "steps": steps, **more}],
        }
        (tmp_path / "s.json").write_text(json.dumps(content, indent=1))
        return next(Suite([tmp_path]).scenarios())

    return written


def repeat(times, *steps):
    return {"repeat": times, "steps": steps}


def health(number):
    return {"expect": {"p2": {"health": number}}}


def test_repeats_nest_and_may_be_of_no_times(scenario):
    steps = repeat(2, repeat(3, BOLT), "settle"), repeat(0, "p1 concede")
    assert scenario(*steps, health(32)).run() is None
    assert "32" in scenario(*steps, health(35)).run().message


def test_a_failure_in_a_repeat_says_which_time(scenario):
    failure = scenario("settle", repeat(12, BOLT, "settle")).run()
    assert (failure.step, failure.step_text) == (2, f"{BOLT}, time 10 of 12")


def test_formulas_take_their_parameters_or_other_numbers(scenario):
    steps = repeat("=Depth", BOLT), "settle", health("= 50 - (depth * 6) // 2"), health("=44")
    written = scenario(*steps, parameters={"depth": 2})
    assert written.run() is None
    assert replace(written, arguments={"depth": 3}).run().step == 4


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        (repeat("=dept", BOLT), 'did you mean "depth"'),
        (repeat("=depth / 2", BOLT), "cannot read the formula"),
        (repeat("=9 ** 9 ** 9", BOLT), "cannot read the formula"),
        (repeat("=print(1)", BOLT), "cannot read the formula"),
        (repeat("=", BOLT), "cannot read the formula"),
        (repeat("=1 // 0", BOLT), "divides by 0"),
        (repeat("=" + "(" * 300, BOLT), "at most 200 characters"),
        (repeat("=-depth", BOLT), "a whole number from 0"),
        (repeat(10**6, repeat(10**5, BOLT)), "at most 500000 steps"),
        (repeat(0, "p1 plya slag_bolt"), 'did you mean "play"'),
        ({"repeat": 2}, '"steps" is missing'),
        (repeat(2, {"timed": [BOLT]}), 'put the "repeat" inside'),
        ({"timed": [{"timed": [BOLT]}]}, "only one"),
        ({"timed": [BOLT], "per": "damgae"}, 'did you mean "damage"'),
    ],
)
def test_a_mistake_is_found_without_playing(scenario, step, complaint):
    (problem,) = scenario(step, parameters={"depth": 2}).problems()
    assert complaint in problem.message
    assert problem.line > 10


@pytest.mark.parametrize("always_ask", [False, True])
def test_the_timed_part_alone_is_performed(scenario, always_ask):
    timed = {"timed": [repeat(7, BOLT), "settle"]}
    steps = repeat(2, BOLT, "settle"), timed, "next turn"
    rehearsal = PreparedBenchmark(scenario(*steps, options={"always_ask": always_ask}))
    assert (rehearsal.units, rehearsal.plays) == (7, 7)
    state = rehearsal.start.clone()
    assert state.view().players[1].values["health"] == 44
    with pytest.raises(WrongResult, match="another end"):
        rehearsal.check(state)
    rehearsal.perform(state)
    rehearsal.check(state)
    # With an empty hand nobody has a real choice for many turns, and none of those is played.
    view = state.view()
    assert (view.players[1].values["health"], view.turn, view.step) == (23, 3, "main")
    assert len(rehearsal.answers) + 1 == 14 + (14 if always_ask else 0)


def test_each_move_is_charged_to_its_phase_and_card(scenario):
    given = {
        "p1": {"hand": ["slag_bolt"], "metals": {"iron": 1}},
        "p2": {"play": ["ember_imp"]},
    }
    places = PreparedBenchmark(
        scenario("p1 play slag_bolt at ember_imp", "settle", given=given)
    ).profile()
    charged = {(phase, card) for phase, card, _ in places.nanoseconds}
    assert {phase for phase, _ in charged} == set(PHASES)
    assert {each for each in charged if each[1]} == {
        ("push", "slag_bolt"),
        ("resolution", "slag_bolt"),
        ("triggers", "ember_imp"),
        ("resolution", "ember_imp"),
    }


@pytest.mark.rule("K17", "K18")
@pytest.mark.parametrize(
    ("options", "last", "complaint"),
    [
        ({"play_limit": 3}, "settle", r"play_limit of 3 .*K18"),
        ({"play_limit": 5}, "settle", r"play_limit of 5 .*K18"),
        ({"work_limit": 20}, "settle", r"work_limit of 20 .*K17"),
        ({"turn_limit": 3}, "next turn", r"turn_limit of 3 .*K18"),
    ],
)
def test_a_scenario_that_meets_a_limit_is_not_timed(scenario, options, last, complaint):
    with pytest.raises(WrongResult, match=complaint):
        PreparedBenchmark(scenario(repeat(5, BOLT), last, options=options))


@pytest.mark.parametrize(
    ("steps", "complaint"),
    [([BOLT, {"timed": []}], "nobody answers"), ([BOLT, "p2 concede"], "concession")],
)
def test_what_cannot_be_timed_says_why(scenario, steps, complaint):
    with pytest.raises(NothingToTime, match=rf"s.json:\d+: s: .*{complaint}"):
        PreparedBenchmark(scenario(*steps))


def test_a_move_is_not_charged_for_time_in_which_another_process_ran():
    meter, place, an_hour = Profiler(), ("other", "", "a move"), 3_600 * 10**9
    meter._note(place, an_hour)
    assert meter.nanoseconds[place] < an_hour // 100
