"""Scenarios can answer every question of a play, and give and expect cards that are altered."""

import json

import pytest

import spellstack
from spellstack.testing.card_suite import Suite
from support.layered_cards import FILE

GOLEM, BOLT = "clay_golem", "slag_bolt"
HIDDEN = {"card": "morph", "face_down": True}


def p1(iron=5, **zones):
    return {"p1": {"metals": {"iron": iron}, **zones}}


def left(iron):
    return {"p1": {"metals": {"iron": iron}}}


def health(amount):
    return {"p2": {"health": amount}}


@pytest.fixture
def write(tmp_path):
    def written(given, steps):
        path = tmp_path / "cards.json"
        scenario = {"name": "it", "given": given, "steps": steps}
        path.write_text(json.dumps({**FILE, "scenarios": [scenario]}))
        return path

    return written


@pytest.fixture
def run(write):
    def message(given, *steps):
        suite = Suite([write(given, steps)])
        [scenario] = suite.scenarios()
        failure = scenario.run()
        assert failure or suite.all_problems() == []
        return failure and failure.message

    return message


PLAYS = [
    (p1(hand=["force"]), ["p1 play force at p2"], left(0)),
    (p1(hand=["force", BOLT]), ["p1 play force at p2"], left(0)),
    (p1(hand=["force", BOLT]), ["p1 play force way pitched at p2"], left(5)),
    (
        p1(0, hand=["force", BOLT, GOLEM]),
        [f"p1 play force purging {GOLEM} way pitched at p2"],
        {"p1": {"purged": [GOLEM]}},
    ),
    (p1(hand=["force", BOLT]), ["p1 play force", "p1 choose pitched", "p1 choose p2"], left(5)),
    (p1(hand=["giant"]), ["p1 play giant way stomp at p2"], health(49)),
    (p1(hand=["giant"]), ["p1 play giant"], {"p1": {"play": ["giant"]}}),
    (p1(hand=["morph"]), ["p1 play morph way face down"], {"p1": {"play": [HIDDEN]}}),
    (p1(hand=["burst"]), ["p1 play burst at p2"], health(50)),
    (p1(hand=["burst"]), ["p1 play burst with kicked, 3 kicks at p2"], health(37)),
    (p1(hand=["burst"]), ["p1 play burst with none at p2"], left(5)),
    (p1(hand=["feast", BOLT]), ["p1 play feast with bled"], {"p1": {"health": 47}}),
    (p1(hand=["chord"], play=[GOLEM, "giant"]), ["p1 play chord"], left(3)),
    (p1(hand=["chord"], play=[GOLEM, "giant"]), ["p1 play chord quenching giant"], left(4)),
    (
        p1(hand=["rite", "giant", "morph"], play=[GOLEM, "anger"]),
        ["p1 play rite revealing giant moving anger"],
        {"sees": {"p2": {"p1.hand": ["anger", "giant"]}}},
    ),
    (p1(hand=["command"]), ["p1 play command mode 1, 3 at p2"], health(49) | {"p1": {"hand": 0}}),
    (
        p1(hand=["gift", "burst", GOLEM]),
        ["p1 play gift", "resolve", "p1 play burst with kicked at p2 paying iron"],
        health(40),
    ),
    (
        p1(hand=["gift", "giant"]),
        ["p1 play gift", "resolve", "p1 play giant way stomp at p2"],
        health(49),
    ),
    (p1(hand=["gift", GOLEM]), ["p1 play gift", "resolve", "p1 decline"], {"p1": {"hand": 1}}),
    (
        p1(hand=[BOLT, "echo"]),
        [f"p1 play {BOLT} at p2", "p1 play echo", "resolve", "p1 choose p1", "p1 choose keep"],
        health(44) | {"p1": {"health": 47}},
    ),
    (
        p1(hand=["glyph"]),
        ["p1 play glyph", "resolve", "p1 choose morph"],
        {"p1": {"hand": ["morph"]}},
    ),
    (
        p1(hand=["mage", BOLT]),
        ["p1 play mage", "resolve", f"p1 name {BOLT}"],
        {BOLT: {"why_not": "mage"}},
    ),
    (
        p1(hand=["wraith"], junkyard=["wraith"]),
        ["p1 use wraith from junkyard"],
        {"p1": {"purged": 1, "hand": 2}},
    ),
    (p1(hand=["wraith"]), ["p1 use wraith"], {"p1": {"junkyard": 1}}),
    (p1(play=[HIDDEN]), ["p1 use morph"], {"p1": {"play": ["morph"]}}),
    (p1(play=["theft"]) | {"p2": {"junkyard": [BOLT]}}, [f"p1 play {BOLT} at p2"], health(47)),
    *(
        (
            p1(hand=["bargain", "force"], deck=["force"]),
            ["p1 play bargain", "settle", f"p1 play force#{which} at p2"],
            left(iron),
        )
        for which, iron in [("plain", 0), ("altered", 2), (1, 0), (2, 2)]
    ),
    (
        {"stack": [{"card": "burst", "targets": ["p2"], "paid": {"kicked": 1, "kicks": 2}}]},
        [{"expect": {"burst": {"paid": {"kicks": 2}}}}],
        health(38),
    ),
    ({"stack": [{"card": "command", "mode": [1, 2], "targets": ["p2"]}]}, [], health(49)),
    ({"stack": [HIDDEN]}, [], {"p1": {"play": [HIDDEN]}}),
]


@pytest.mark.parametrize(("given", "steps", "expected"), PLAYS)
def test_a_play_is_made_as_its_step_says(run, given, steps, expected):
    assert run(given, *steps, "settle", {"expect": expected}) is None


@pytest.mark.parametrize(
    ("given", "step", "message"),
    [
        (p1(0, hand=["force", BOLT]), "p1 play force way usual", "its ways are pitched"),
        (p1(hand=["force"]), "p1 play force way pitched", "its ways are usual"),
        (p1(hand=["force"]), "p1 play force way pitchd", "pitched"),
        (p1(hand=["burst"]), "p1 play burst with kiked", "kicked"),
        (p1(1, hand=["burst"]), "p1 play burst with 2 kicks at p2", "cannot be paid"),
        (p1(hand=["burst"]), "p1 play burst with fed at p2", "nothing asked for the extra fed"),
        (p1(hand=["feast", BOLT]), "p1 play feast with none", "one of these: fed, bled"),
        *((p1(play=["rager"]), step, "Rager must attack") for step in ("p1 pass", "next turn")),
        (p1(play=["rager"]), "until end", "p1 cannot pass"),
        (
            p1(play=["peace", "giant"]),
            {"illegal": "p1 attack giant", "because": "giant"},
            "Peace forbids it",
        ),
        (p1(), {"illegal": "p2 pass", "because": ""}, '"because" takes'),
        *(
            (p1(), {"expect": {"no_events": [kind]}}, "only abilities hear")
            for kind in ("target", "state", "win")
        ),
        (p1(play=[{"card": GOLEM, "face_down": True}]), "p1 pass", "no cover of its own"),
        (p1(hand=[HIDDEN]), "p1 pass", "hidden already"),
        (p1(play=[{"card": GOLEM, "face_down": "mask"}]), "p1 pass", "no card in this scenario"),
        ({"stack": [{"card": "burst", "paid": {"fed": 1}}]}, "p1 pass", "kicked"),
        ({"stack": [{"card": "command", "mode": [1, 4]}]}, "p1 pass", "from 1 to 3"),
        (p1(play=[GOLEM]), {"expect": {GOLEM: {"keywords": 3}}}, "keywords"),
    ],
)
def test_a_wrong_step_says_why(run, given, step, message):
    assert message in run(given, step)


def test_a_refusal_names_the_card_that_causes_it(run):
    given = p1(hand=[BOLT], play=["shroud", "rager"])
    refused = [(f"p1 play {BOLT} at rager", "shroud"), ("p1 pass", "must attack")]
    steps = [{"illegal": step, "because": cause} for step, cause in refused]
    assert run(given, *steps, "p1 attack rager at p2", "settle", "next turn") is None


POSITION = p1(
    hand=["bargain", {"card": BOLT, "counters": {"rage": 2}}, BOLT],
    deck=["force"],
    play=[HIDDEN, "walker", "peace"],
    junkyard=["anger"],
    counters={"poison": 4},
)


@pytest.mark.parametrize(
    ("subject", "key", "right", "wrong"),
    [
        ("p1", "counters", {"poison": 4}, {}),
        ("p2", "counters", {}, {"poison": 4}),
        ("morph", "card", "mask", "morph"),
        ("mask", "printed", "morph", "mask"),
        ("morph", "face_down", "mask", "giant"),
        ("morph", "face_down", True, False),
        ("morph", "known_to", ["p1"], "all"),
        ("morph", "keywords", ["t_flying"], []),
        ("morph", "why_not", "none", "peace"),
        ("walker", "counters", {"loyalty": 3}, {}),
        ("force", "cost", 3, 5),
        (f"{BOLT}#altered", "counters", {"rage": 2}, {}),
        (f"{BOLT}#2", "altered", False, True),
    ],
)
def test_an_expectation_can_fail(run, subject, key, right, wrong):
    steps = ["p1 play bargain", "settle"]
    expectations = [{"expect": {subject: {key: value}}} for value in (right, wrong)]
    assert run(POSITION, *steps, expectations[0]) is None
    assert "expected" in run(POSITION, *steps, expectations[1])


def test_traits_are_those_that_a_card_has_now(run):
    now = {"keywords": ["taunt", "t_flying"], "types": ["creature", "artifact"], "subtypes": "bird"}
    assert run(p1(play=["wings", GOLEM]), {"expect": {GOLEM: now}}, "p1 pass") is None
    assert run(p1(play=[GOLEM]), {"expect": {GOLEM: now}}).count("expected") == 3


def test_only_those_who_know_a_face_down_card_see_it(run):
    given = p1(purged=[HIDDEN, {**HIDDEN, "known_to": "p2"}])
    sees = {"p1": {"p1.purged": ["morph", "morph"]}, "p2": {"p1.purged": ["mask", "morph"]}}
    assert run(given, {"expect": {"sees": sees}}, "p1 pass") is None


def test_why_not_finds_a_card_that_is_anothers_or_face_down(write):
    def state(given):
        path = write(given, ["p1 pass"])
        return spellstack.load(cards=[path]).from_scenario(path, "it")

    theirs = {"p2": {"junkyard": [BOLT, "force", GOLEM], "play": [HIDDEN]}}
    thief = state(p1(1, play=["theft"]) | theirs)
    assert thief.why_not(BOLT) is None
    assert "costs" in thief.why_not("force")
    assert {thief.why_not(GOLEM), thief.why_not("morph")} == {"you have no such card"}
    assert state(p1(play=[HIDDEN])).why_not("morph") is None
