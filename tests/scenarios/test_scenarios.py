"""The scenario runner fails when it should, and starts where it says."""

import json

import pytest

import spellstack
from spellstack.testing.card_suite import Suite

GOLEM = "clay_golem"
CARDS = [
    {
        "id": "test_offer",
        "name": "Test Offer",
        "type": "spell",
        "effects": [{"do": "may", "who": "opponent", "effects": [{"do": "draw"}]}],
    },
    {
        "id": "test_fork",
        "name": "Test Fork",
        "type": "spell",
        "modes": [
            {"targets": {"it": "player"}, "effects": [{"do": "draw", "who": "it"}]},
            {"targets": {"it": "creature"}, "effects": [{"do": "destroy", "on": "it"}]},
        ],
    },
]
GIVEN = {
    "p1": {
        "hand": ["slag_bolt", "iron_bar", "test_offer", "test_fork", "cave_in"],
        "play": ["spark_shower", "mourner"],
        "metals": {"iron": 3},
    },
    "p2": {"play": [{"card": GOLEM, "damage": 1, "quenched": True}, {"card": GOLEM, "damage": 1}]},
}
BOLT = "p1 play slag_bolt at p2"
FINE = {"expect": {"outcome": "none"}}


@pytest.fixture
def write(tmp_path):
    def written(*scenarios):
        path = tmp_path / "scenarios.json"
        path.write_text(json.dumps({"format": 1, "cards": CARDS, "scenarios": scenarios}))
        return path

    return written


@pytest.fixture
def run(write):
    def failure(*steps, given=GIVEN):
        [scenario] = Suite([write({"name": "it", "given": given, "steps": steps})]).scenarios()
        return scenario.run()

    return failure


def golems(*specs):
    return {"p2": {"play": [{"card": GOLEM, **spec} for spec in specs]}}


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ({"p2": {"health": 50}}, {"p2": {"health": 47}}, "p2.health: expected 47, got 50"),
        ({"p2": {"metals": {}}}, {"p1": {"metals": {}}}, "p1.metals.iron: expected 0, got 2"),
        ({"p1": {"hand": 4}}, {"p1": {"hand": 5}}, "the size of p1.hand: expected 5, got 4"),
        ({"p1": {"play": ["mourner", "spark_shower"]}}, {"p1": {"play": ["mourner"]}}, "p1.play"),
        (golems({"count": 2}), golems({"count": 3}), "p2.play: expected"),
        (
            golems({"damage": 1}, {"quenched": True}),
            golems({"quenched": True}, {"quenched": True}),
            "quenched: expected true, got false",
        ),
        ({"p1": {"crucible": "plain_crucible"}}, {"p1": {"crucible": "douse"}}, "p1.crucible"),
        ({"stack": ["slag_bolt"]}, {"stack": []}, "stack: expected [], got [slag_bolt]"),
        ({"stack": ["p1.slag_bolt"]}, {"stack": ["p2.slag_bolt"]}, "controller: expected p2"),
        ({"slag_bolt": {"targets": ["p2"]}}, {"slag_bolt": {"targets": ["p1"]}}, "got [p2]"),
        ({"clay_golem#2": {"health": 2}}, {"clay_golem#3": {"health": 2}}, "nowhere in the game"),
        ({"spark_shower": {"host": "p1"}}, {"spark_shower": {"host": "none"}}, "host"),
        ({"mourner": {"counters": {}}}, {"mourner": {"counters": {"rust": 1}}}, "rust counters"),
        ({"outcome": "none"}, {"outcome": "p1"}, "outcome: expected p1, got none"),
        ({"turn": 3}, {"turn": "3"}, 'turn: expected "3", got 3'),
        ({"events": ["play"]}, {"events": ["play", "play"]}, 'no {"kind":"play"}'),
        ({"no_events": ["damage"]}, {"no_events": [{"card": "Slag Bolt"}]}, "p1 plays Slag Bolt"),
        (
            {"sees": {"p2": {"p1.hand": []}}},
            {"sees": {"p1": {"p1.hand": []}}},
            "what p1 sees of p1.hand",
        ),
    ],
)
def test_an_expectation_can_fail(run, right, wrong, message):
    assert run(BOLT, {"expect": right}) is None
    failure = run(BOLT, {"expect": wrong})
    assert failure.step == 2
    assert message in failure.message


def test_an_event_is_there_for_one_expect(run):
    played = {"expect": {"events": ["play"]}}
    assert run(BOLT, played, played).step == 3


def test_the_stack_and_a_deck_have_an_order(run):
    given = {"stack": ["cave_in", "test_offer"], "p1": {"deck": ["douse", "shatter"]}}
    right = {"stack": ["cave_in", "test_offer"], "p1": {"deck": ["douse", "shatter"]}}
    wrong = {"stack": ["test_offer", "cave_in"], "p1": {"deck": ["shatter", "douse"]}}
    assert run({"expect": right}, given=given) is None
    assert len(run({"expect": wrong}, given=given).message.splitlines()) == 2


@pytest.mark.parametrize(
    ("expected", "message"),
    [
        ({}, "something to check"),
        ({"p1": {}}, "p1: expected an object with some of: "),
        ({"p3": {"health": 50}}, "there is no p3"),
        ({"p1": {"helth": 50}}, 'p1.helth: unknown key "helth"; did you mean "health"?'),
        ({"p1": {"metals": {"tin": 0}}}, 'unknown key "tin"'),
        ({"stak": []}, 'did you mean "stack"?'),
        ({"mourner": {"quenchd": False}}, 'did you mean "quenched"?'),
        ({"mourner": {"count": 5}}, 'unknown key "count"'),
        ({"no_events": []}, '"no_events" is such as'),
        ({"no_events": ["dammage"]}, 'did you mean "damage"?'),
        ({"no_events": [{"card": "mourer"}]}, 'did you mean "mourner"?'),
        ({"no_events": [{"seat": "p7"}]}, 'unknown player "p7"'),
        ({"sees": {"p1": {}}}, '"sees" is such as'),
    ],
)
def test_an_expectation_that_makes_no_sense_fails(run, expected, message):
    assert message in run({"expect": expected}).message


@pytest.mark.parametrize(
    ("steps", "step", "message"),
    [
        # A question that no step answers.
        (["p1 melt iron_bar"], 1, "no step answers p1's question: Choose target player"),
        (["p1 melt iron_bar", FINE], 2, "no step answers p1's question"),
        (["p1 play slag_bolt", "settle"], 1, "no step answers p1's question"),
        (["p1 play test_offer", "settle", "p1 pass"], 2, "no step answers p2's question"),
        (["p1 play test_offer", "settle", "p1 accept"], 3, "p1 is not being asked"),
        (["p1 melt iron_bar", "p1 choose mourner"], 2, "not among the options"),
        (["p1 play test_fork at p2"], 1, "asks for its mode first"),
        # A step, or a part of one, that is never used.
        ([BOLT, "settle", "p1 choose p2"], 3, "p1 is not being asked"),
        (["p1 melt iron_bar", "p1 choose p2, p1"], 2, "one answer too many"),
        (["p1 play cave_in at p2"], 1, "nothing asked for the target p2"),
        ([f"{BOLT}, p1"], 1, "one target too many"),
        ([f"{BOLT} x 2"], 1, "nothing asked for the x 2"),
        (["p1 order mourner"], 1, "not being asked to order"),
        (["resolve"], 1, "nothing on the stack"),
        (["p2 concede", "next turn"], 2, "the game is over"),
        (["p2 concede", "p1 pass"], 2, "the game is over"),
        (["until stoke"], 1, "nobody got priority in the stoke step"),
        # A step that the rules forbid.
        (["p2 pass"], 1, "p2 does not have priority"),
        ([BOLT, "p1 play cave_in"], 2, "p1 cannot play cave_in: it has no Prior"),
        ([f"{BOLT} paying gold"], 1, "cannot be paid with 1 gold"),
        (["p1 attack p2.clay_golem at p1"], 1, "p1 cannot attack"),
    ],
)
def test_a_step_fails(run, steps, step, message):
    failure = run(*steps, *([] if "no step" in message else [FINE]))
    assert failure.step == step
    assert message in failure.message


MALFORMED = {
    "": "cannot read",
    "settel": 'did you mean "settle"?',
    "p3 pass": "there is no p3",
    "p2 paly douse": 'did you mean "play"?',
    "p2 pass now": "takes nothing after it",
    "p2 play": "takes one card",
    "p2 play , at p1": "takes one card",
    "p2 play slag_blot at p1": 'did you mean "slag_bolt"?',
    "p2 play slag_bolt at p9.mourner": "there is no p9",
    "p2 play slag_bolt at p1 paying irn": 'did you mean "iron"?',
    "p2 play slag_bolt mode first": '"mode" takes a whole number',
    "p2 play slag_bolt x -1": '"x" takes a whole number',
    "p2 play slag_bolt from junkyrd": 'did you mean "junkyard"?',
    "p2 choose ,": '"choose" what?',
    "p2 choose mourer": 'did you mean "mourner"?',
}


@pytest.mark.parametrize("text", MALFORMED)
def test_a_malformed_step_fails_even_as_illegal(run, text):
    assert MALFORMED[text] in run(text, FINE).message
    assert MALFORMED[text] in run({"illegal": text}).message


@pytest.mark.parametrize("step", [7, {}, {**FINE, "illegal": BOLT}, {"illegal": "resolve"}])
def test_what_is_no_step_fails(run, step):
    assert run(FINE, step).step == 2


@pytest.mark.parametrize("text", [BOLT, "p1 pass", "p1 play slag_bolt", "p1 melt iron_bar"])
def test_illegal_fails_on_a_legal_step(run, text):
    assert run({"illegal": text}).message == "this should be illegal, but the rules allow it"


def test_an_illegal_step_changes_nothing(run):
    untouched = {"expect": {"p1": {"hand": 5, "metals": {"iron": 3}}, "question": "priority"}}
    assert run({"illegal": "p1 play slag_bolt at spark_shower"}, untouched) is None


@pytest.mark.parametrize("steps", [[], [BOLT, "settle"]])
def test_a_position_or_a_legal_line_of_play_needs_no_expectation(run, steps):
    assert run(*steps) is None


def test_playing_a_real_card_that_is_not_there_is_illegal(run):
    assert run({"illegal": "p1 play douse at p2"}) is None
    assert run("p1 play douse at p2").message == "there is no douse in the game"


def test_an_order_names_triggers_that_are_waiting(run):
    given = {**GIVEN, "p1": {**GIVEN["p1"], "play": ["mourner", "ember_imp"]}}
    steps = ["p1 play slag_bolt at ember_imp", "resolve", "p1 order mourner, cave_in", FINE]
    assert run(*steps, given=given).message == "cave_in has no trigger to order"


def test_steps_take_any_letter_case_spacing_and_names(run):
    steps = ["P1  Cast Slag Bolt  at P2.Clay Golem#2 ", "SETTLE", "Next Turn"]
    assert run(*steps, {"expect": golems({"damage": 1})}) is None


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"p1": {"hnad": []}}, 'given.p1.hnad: unknown key "hnad"; did you mean "hand"?'),
        ({"p5": {}}, 'unknown key "p5"'),
        ({"p1": {"hand": ["slag_blot"]}}, 'given.p1.hand[0]: unknown card "slag_blot"'),
        ({"p1": {"play": ["douse"]}}, "douse is a spell, and cannot be in play"),
        ({"p1": {"metamancer": "douse"}}, "douse is no metamancer"),
        ({"p1": {"health": 10**7}}, "limit of 1000000"),
        ({"p1": {"deck": [{"card": "blank", "count": 10**6}]}}, "at most 100000 cards"),
        (golems({"health": 9}), "more than the card's 3"),
        (golems({"host": "mourner"}), "there is no mourner in the game"),
        ({"stack": [{"card": "slag_bolt", "targets": ["p1", "p2"]}]}, "has no more targets"),
        ({"stack": [{"card": "slag_bolt", "x": 1}]}, "has no x to choose"),
        ({"stack": ["test_fork"]}, "needs a mode from 1 to 2"),
    ],
)
def test_a_given_that_makes_no_sense_fails(run, given, message):
    failure = run(FINE, given=given)
    assert failure.step is None
    assert message in failure.message


def test_the_default_position(run):
    player = {"health": 50, "hand": [], "play": [], "metals": {}, "deck": ["blank"] * 20}
    place = {"turn": 3, "step": "main", "active": "p1", "stack": [], "options": ["pass"]}
    assert run({"expect": {"p1": player, "p2": player, **place}}, given={}) is None


def test_from_scenario_gives_a_game_that_plays_saves_and_clones(write):
    path = write({"name": "it", "given": GIVEN})
    game = spellstack.load(options={"turn_limit": 5})
    state = game.from_scenario(path, "it")
    assert (state.turn, state.seat) == (3, 0)
    assert [card.card for card in state.view(0).zone("hand", 0).cards] == GIVEN["p1"]["hand"]
    assert state.digest() == game.from_scenario(str(path), "it").digest()
    twin = game.loads(state.dumps())
    assert twin.playout(1) == state.playout(1)
    assert (state.outcome.reason, state.digest()) == ("limit", twin.digest())


def test_from_scenario_says_what_is_wrong(write):
    path = write({"name": "twin"}, {"name": "twin"}, {"name": "bad", "given": {"p1": []}})
    game = spellstack.load()
    with pytest.raises(spellstack.SetupError, match='did you mean "twin"'):
        game.from_scenario(path, "twn")
    with pytest.raises(spellstack.SetupError, match="2 scenarios have the name"):
        game.from_scenario(path, "twin")
    with pytest.raises(spellstack.CardFileError, match=r"scenario bad, given\.p1: expected an obj"):
        game.from_scenario(path, "bad")
    path.write_text('{"format": 1, "game": "astral"}')
    with pytest.raises(spellstack.CardFileError, match="is for astral"):
        game.from_scenario(path, "it")
