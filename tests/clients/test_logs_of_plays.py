"""What a game's log says of a play: its cost, its choices, its target and what it gains."""

import json

import pytest

import spellstack
from clients.test_narration import told

CARDS = [
    {
        "id": "fork",
        "name": "Fork",
        "type": "spell",
        "cost": {"any": "x", "sacrifice": "creature"},
        "modes": [
            {"effects": [{"do": "draw"}]},
            {"effects": [{"do": "gain", "what": "gold", "amount": "x"}]},
        ],
    }
]
GIVEN = {
    "p1": {"hand": ["slag_bolt", "fork"], "play": ["gargoyle"], "metals": {"iron": 3}},
    "p2": {"play": ["clay_golem", "clay_golem"]},
}


@pytest.fixture
def state(tmp_path):
    scenario = {"name": "start", "given": GIVEN, "steps": ["p1 pass"]}
    path = tmp_path / "cards.json"
    path.write_text(json.dumps({"format": 1, "cards": CARDS, "scenarios": [scenario]}))
    return spellstack.load().from_scenario(path, "start", record=True)


def take(state, *texts):
    for text in texts:
        state.apply(next(o for o in state.options() if state.describe(o).startswith(text)))


def test_the_log_tells_twins_apart_and_a_cost_from_an_effect(state):
    take(state, "play Slag Bolt", "target p2's Clay Golem #2")
    take(state, "play Fork", "you gain X gold", "X = 2")
    assert told([record.public for record in state.take_events()])[2:8] == [
        "  • p1 plays Slag Bolt at p2's Clay Golem #2.",
        "      Slag Bolt deals 3 fire damage to p2's Clay Golem (0 health left).",
        "      p2's Clay Golem is destroyed.",
        "  p1 sacrifices Gargoyle.",
        "  • p1 plays Fork (X = 2; you gain X gold).",
        "      p1 gains 2 gold from Fork (now 2).",
    ]


def test_a_cast_is_told_with_its_level(tmp_path):
    given = {"p1": {"rank": 1, "level": 3, "play": ["flint", "bog_tar"]}}
    path = tmp_path / "cards.json"
    scenario = {"name": "start", "given": given, "steps": ["p1 pass"]}
    path.write_text(json.dumps({"format": 1, "game": "magemaster", "scenarios": [scenario]}))
    state = spellstack.load("magemaster").from_scenario(path, "start", record=True)
    take(state, "cast Missile", "level 2")
    take(state, "cast Slow")
    assert [r.public.text for r in state.take_events() if r.public.kind == "play"] == [
        "p1 casts Missile (level 2; Missile waits as an active spell).",
        "p1 casts Slow (level 3) at p1.",
    ]


@pytest.mark.rule("K26")
def test_an_opponent_sees_the_mode_and_the_x_of_what_they_may_answer(state):
    take(state, "play Fork", "you gain X gold", "X = 2")
    assert state.view(1).stack[0].values == {"mode": 2, "x": 2}
