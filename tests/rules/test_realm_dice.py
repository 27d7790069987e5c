"""Every result of every feature's dice, against the tables of the rules."""

import json

import pytest

from spellstack.testing.card_suite import Suite

UNCHANGED = {"lives": 4, "gold": 1, "strength": 3, "craft": 3, "alignment": 0, "enslaved": 0}
UNCHANGED |= {"missed_turns": 0, "hand": 0, "play": []}
HURT, DELAYED, SPELL, DRAWS = {"lives": 3}, {"missed_turns": 1}, {"hand": 1}, {"play": ["sword"]}
STRONGER, WISER = {"strength": 4}, {"craft": 4}
PRAYER = [{}, {}, {}, {}, {"lives": 5}, SPELL]
TEMPLE = [{"lives": 2}, HURT, HURT, {"enslaved": 4}, STRONGER, WISER, SPELL, SPELL]
TEMPLE += [{"play": ["talisman"]}, {"lives": 5}, {"lives": 6}]
DIE = [[face] for face in range(1, 7)]
AFTER_A_ONE = [[1, face] for face in range(1, 7)]


def adding_up(total, dice):
    return [(total + die) // dice for die in range(dice)]


def row(rule, *values):
    return pytest.param(*values, marks=pytest.mark.rule(rule), id=f"{values[0]} {values[1]}")


def failures(folder, cases):
    scenarios = [
        {"name": str(given["rolls"]), "given": {"step": "move", **given}, "steps": steps}
        for given, steps in cases
    ]
    path = folder / "dice.json"
    path.write_text(json.dumps({"format": 1, "game": "realm", "scenarios": scenarios}))
    results = [scenario.run() for scenario in Suite([path]).scenarios()]
    assert len(results) == len(scenarios)
    return [(failure.name, failure.message) for failure in results if failure]


@pytest.mark.parametrize(
    ("feature", "at", "alignment", "answers", "throws", "results"),
    [
        row("R25", "chapel", "Amber Vale 5", 1, ["p1 choose 2"], DIE, PRAYER),
        row("R26", "graveyard", "Amber Vale 5", -1, ["p1 choose 2"], DIE, PRAYER),
        row(
            "R29", "village", "Amber Vale 5", 0, ["p1 choose 3"], DIE,
            [{}, {}, {}, {"alignment": 1}, WISER, SPELL],
        ),
        row("R30", "black_knight", "Hazel Copse 2", 0, [], DIE[1:], [DRAWS] * 5),
        row("R32", "forest", "Hazel Copse 2", 0, [], DIE[1:], [DRAWS] * 5),
        row(
            "R32", "forest", "Hazel Copse 4", 0, [], AFTER_A_ONE,
            [{"play": ["brigand"]}, DELAYED, DELAYED, {}, {}, WISER],
        ),
        row("R35", "chasm", "Ledges 2", 0, [], DIE[1:], [DRAWS] * 5),
        row("R35", "chasm", "Ledges 4", 0, [], AFTER_A_ONE, [HURT, HURT, {}, {}, {}, {}]),
        row("R36", "crags", "Ledges 2", 0, [], DIE[1:], [DRAWS] * 5),
        row(
            "R36", "crags", "Ledges 4", 0, [], AFTER_A_ONE,
            [{"play": ["crag_spirit"]}, DELAYED, DELAYED, {}, {}, STRONGER],
        ),
        row(
            "R37", "temple", "Ledges 6", 0, ["p1 choose 2"],
            [adding_up(total, 2) for total in range(2, 13)], TEMPLE,
        ),
    ],
)  # fmt: skip
def test_each_result_does_that_and_nothing_else(
    tmp_path, feature, at, alignment, answers, throws, results
):
    given = {"features": [feature], "p1": {"at": at, "alignment": alignment}}
    given |= {"wimpy_deck": ["sword"], "spell_deck": ["unsay"]}
    sheet = UNCHANGED | {"alignment": alignment}
    cases = [
        (given | {"rolls": rolls}, [*answers, {"expect": {"p1": sheet | result}}])
        for rolls, result in zip(throws, results, strict=True)
    ]
    assert failures(tmp_path, cases) == []


@pytest.mark.rule("R41")
@pytest.mark.parametrize(
    ("trial", "stat", "home"),
    [("crypt", "strength", "Bell Dale"), ("mines", "craft", "Amber Vale")],
)
def test_each_margin_at_a_trial(tmp_path, trial, stat, home):
    others = {"city": "Bell Dale", "tavern": "Amber Vale", "warlocks_cave": "Wormways"}
    given = {
        "tiles": {"Border Lands": "C3", "Rook Wood": "D3"},
        "features": [trial, *({"card": card, "place": hex_} for card, hex_ in others.items())],
        "p1": {"at": "Border Lands 6", stat: 6, "play": [{"card": "talisman", "host": "p1"}]},
    }
    landings = ["Rook Wood"] * 3 + ["Wormways"] * 2 + [home] * 7
    results = [{"outcome": "p1"}] * 4 + [{"p1": {"at": f"{hex_} 2"}} for hex_ in landings]
    cases = [
        (given | {"rolls": [*adding_up(total, 3), 2, 2]}, ["p1 accept", {"expect": result}])
        for total, result in zip(range(3, 19), results, strict=True)
    ]
    assert failures(tmp_path, cases) == []


@pytest.mark.rule("R16")
def test_the_die_for_an_adjacent_hex_goes_clockwise_from_the_north_east(tmp_path):
    around = {"Ledges": "C2", "Crag": "D3", "Wormways": "C4"}
    around |= {"Rook Wood": "B4", "Yew Shade": "B3", "Bell Dale": "B2"}
    given = {"tiles": {"Border Lands": "C3", **around}, "wimpy_deck": ["whirlwind"]}
    cases = [
        (given | {"rolls": [face, 2]}, [{"expect": {"p1": {"at": f"{hex_} 2"}}}])
        for face, hex_ in enumerate(around, 1)
    ]
    assert failures(tmp_path, cases) == []


@pytest.mark.rule("R35")
def test_each_result_for_a_follower_at_the_chasm(tmp_path):
    given = {"features": ["chasm"], "p1": {"at": "Ledges 2", "play": ["mule", "sword"]}}
    left = [["sword"]] * 2 + [["mule", "sword"]] * 4
    cases = [
        (given | {"rolls": [1, 6, face]}, [{"expect": {"p1": {"lives": 4, "play": held}}}])
        for face, held in enumerate(left, 1)
    ]
    assert failures(tmp_path, cases) == []
