"""`greedy`, and the appeals that guide rollouts, in Metamancers for three."""

import pytest

from spellstack_clients.bots import greedy
from support.staging import staged, take
from tui.piloting import question_at

TALENTS = [
    {"id": f"art_{n}", "name": f"Art {n}", "type": "talent", "level": 1, "xp": 1} for n in range(5)
]


def by_greedy(state, memory):
    question = question_at(state)
    question.memory.update(memory)
    choice = greedy.choose(question)
    memory.update(question.memory)
    return state.options()[question.options.index(choice)]


def by_evaluator(state, memory):
    appeals = state.option_appeals()
    return state.options()[appeals.index(max(appeals))]


@pytest.fixture(params=[by_greedy, by_evaluator])
def act(request):
    """Makes the bot's next choices, and gives the last."""
    memory = {}

    def act(state, count=1):
        for _ in range(count):
            option = request.param(state, memory)
            told = state.option(option)
            state.apply(option)
        return told

    return act


@pytest.mark.parametrize(("healths", "victim"), [((40, 30), 2), ((30, 40), 1), ((40, 2), 2)])
def test_it_attacks_the_weakest(tmp_path, act, healths, victim):
    given = {
        "p1": {"play": ["gargoyle"]},
        "p2": {"health": healths[0]},
        "p3": {"health": healths[1]},
    }
    assert act(staged(tmp_path, given), 2).targets[0].seat == victim


def test_it_finishes_an_opponent_off_before_it_kills_a_creature(tmp_path, act):
    p1 = {"hand": ["slag_bolt"], "metals": {"iron": 1}}
    state = staged(tmp_path, {"p1": p1, "p2": {"play": ["rust_leech"]}, "p3": {"health": 3}})
    while not (told := act(state)).targets:
        assert state.turn == 3
    assert told.targets[0].name == "p3"


@pytest.mark.parametrize(("victim", "verb"), [(1, "taunt"), (2, "pass")])
def test_it_draws_only_an_attack_on_itself(tmp_path, act, victim, verb):
    p2 = {"play": ["gargoyle"], "health": 6}
    state = staged(tmp_path, {"p1": {"play": ["kiln_brute"]}, "p2": p2, "p3": {}}, always_ask=True)
    take(state, "attack")
    take(state, "target", victim)
    take(state, "pass")
    assert act(state).verb == verb


@pytest.mark.parametrize(("victim", "counters"), [(1, True), (2, False)])
def test_it_counters_only_what_is_aimed_at_itself(tmp_path, act, victim, counters):
    p1 = {"hand": ["slag_bolt"], "metals": {"iron": 1}}
    p2 = {"hand": ["douse"], "metals": {"copper": 5}}
    state = staged(tmp_path, {"p1": p1, "p2": p2, "p3": {}}, always_ask=True)
    take(state, "play")
    take(state, "target", victim)
    take(state, "pass")
    assert (act(state).verb == "play") == counters


def test_it_overflows_at_the_weakest(tmp_path, act):
    p1 = {"play": [talent["id"] for talent in TALENTS], "xp": 1}
    state = staged(tmp_path, {"p1": p1, "p2": {}, "p3": {"health": 30}}, TALENTS)
    while state.view(state.seat).prompt.kind == "priority":
        take(state, "pass")
    assert act(state).text == "overflow at p3"
