"""`spellstack cards check`, `spellstack cards test` and the arguments of `spellstack.load`."""

import json

import pytest

import spellstack
from cardfile.samples import creature, deck, deck_with, spell, write
from spellstack_tools.cli.main import main


def scenario(name, health):
    steps = ["p1 play test_zap", "settle", {"expect": {"p1": {"health": health}}}]
    return {"name": name, "given": {"p1": {"hand": ["test_zap"]}}, "steps": steps}


@pytest.fixture
def cards(capsys):
    def run(*arguments):
        status = main(["cards", *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments else out, err

    return run


def test_check_passes_a_sound_file(cards, tmp_path):
    path = write(tmp_path, cards=[spell(), creature()])
    assert cards("check", path) == (0, "2 cards checked: no errors.\n", "")
    assert cards("check", path, "--json") == (0, {"cards": 2, "errors": [], "warnings": []}, "")


def test_check_tells_every_error(cards, tmp_path):
    path = write(tmp_path, cards=[spell(type="spel"), creature(attack=-1)])
    status, out, _ = cards("check", path)
    assert (status, out.splitlines()[-1]) == (1, "2 cards checked: 2 errors.")
    assert out.splitlines()[1:3] == ['    "type": "spel",', "    ^"]
    status, report, _ = cards("check", path, "--json")
    assert (status, report["cards"], len(report["errors"])) == (1, 2, 2)
    assert report["errors"][0] == {
        "file": str(path),
        "line": 7,
        "column": 7,
        "kind": "card",
        "card": "test_zap",
        "field": "type",
        "message": 'unknown card type "spel"; did you mean "spell"?',
    }


def test_an_error_in_no_card_has_every_key(cards, tmp_path):
    status, report, _ = cards("check", write(tmp_path, ""), "--json")
    assert (status, report["errors"][0]["card"], report["errors"][0]["line"]) == (1, None, None)


def test_check_reads_scenarios_without_running_them(cards, tmp_path):
    typos = {"name": "typos", "steps": ["p1 paly test_zap", "settle", "p1 play test_zip"]}
    path = write(tmp_path, cards=[spell()], scenarios=[scenario("wrong", 1), typos])
    status, report, _ = cards("check", path, "--json")
    found = [(error["kind"], error["card"], error["field"]) for error in report["errors"]]
    assert (status, found) == (1, [("scenario", "typos", f"steps[{at}]") for at in (0, 2)])


def test_a_notice_goes_to_standard_error(cards, tmp_path):
    path = write(tmp_path, cards=[spell(id="douse")])
    notice = f"{path}: card douse replaces the built-in one\n"
    assert cards("check", path, "--json") == (0, {"cards": 1, "errors": [], "warnings": []}, notice)


def test_a_name_cannot_steer_the_terminal(cards, tmp_path):
    status, out, _ = cards(
        "test", write(tmp_path, scenarios=[{"name": "\x1b[2J", "steps": ["resolve"]}])
    )
    assert (status, "\x1b" in out, "\\x1b[2J" in out) == (1, False, True)


def test_the_flags_name_a_game_and_other_files(cards, tmp_path):
    lane = write(tmp_path, name="lane.json", cards=[spell(cost=2)])
    assert (cards("check", lane)[0], cards("check", lane, "--game", "astral")[0]) == (1, 0)
    beside = write(tmp_path, cards=[spell()], scenarios=[scenario("not run", 1)])
    path = write(tmp_path, name="tests.json", scenarios=[scenario("right", 50)])
    assert cards("test", path)[0] == 1
    assert cards("test", path, "--cards", beside) == (0, "1 passed, 0 failed\n", "")


def test_the_default_is_the_built_in_cards(cards):
    status, report, err = cards("check", "--game", "astral", "--json")
    assert (status, report["errors"], err) == (0, [], "")
    assert report["cards"] >= 60


def test_a_failure_shows_the_step_the_difference_and_the_board(cards, tmp_path):
    path = write(tmp_path, cards=[spell()], scenarios=[scenario("wrong", 1), scenario("right", 50)])
    status, report, _ = cards("test", path, "--json")
    [failure] = report["failures"]
    assert (status, report["passed"], report["failed"]) == (1, 1, 1)
    assert (failure["name"], failure["step"]) == ("wrong", 3)
    assert '"expect"' in path.read_text().splitlines()[failure["line"]]
    status, out, _ = cards("test", path)
    assert status == 1
    for told in (
        f"{path}:{failure['line']}: FAILED: wrong",
        "p1.health: expected 1, got 50",
        "junkyard: test_zap",
        "p1's options: pass",
        "event: p1 draws Blank.",
        "1 passed, 1 failed",
    ):
        assert told in out


def test_a_broken_card_fails_the_test_and_stops_only_the_scenarios_that_need_it(cards, tmp_path):
    caller = spell({"do": "create", "card": "test_newt"}, id="test_call")
    needy = [
        {"name": card, "given": {"p1": {"hand": [card]}}} for card in ("Test Newt", "test_call")
    ]
    sections = {"cards": [spell(), caller, creature(attack=-1)]}
    path = write(tmp_path, **sections, scenarios=[*needy, scenario("right", 50)])
    status, report, _ = cards("test", path, "--json")
    assert (status, report["passed"], report["skipped"]) == (1, 1, ["Test Newt", "test_call"])
    assert ([each["name"] for each in report["failures"]], report["untouched"]) == (
        ["card test_newt"],
        [],
    )
    assert len(cards("check", path, "--json")[1]["errors"]) == 1


def test_a_card_is_touched_if_it_is_played_as_another_face(cards, tmp_path):
    own = [spell(id="front", faces=["back"]), spell(id="back", token=True)]
    steps = ["p1 play front way back", "settle"]
    scenario = {"name": "it", "given": {"p1": {"hand": ["front"]}}, "steps": steps}
    status, report, _ = cards("test", write(tmp_path, cards=own, scenarios=[scenario]), "--json")
    assert (status, report["untouched"]) == (0, [])


def test_a_card_is_touched_only_if_it_takes_part(cards, tmp_path):
    idle = ["in_deck", "drawn", "in_hand", "unnamed"]
    own = [spell(id=name) for name in [*idle, "played"]]
    own += [spell({"do": "create", "card": "made"}, id="maker"), spell(id="dear", cost={"any": 9})]
    own += [spell(id="melted", melt={"iron": 1}), creature(id="made"), creature(id="standing")]
    hand = ["played", "maker", "melted", "dear", "in_hand"]
    given = {"p1": {"hand": hand, "deck": ["drawn", "in_deck"], "play": ["standing"]}}
    steps = ["p1 play played", "settle", "p1 play maker", "settle", "p1 melt melted"]
    steps += [{"illegal": "p1 play dear"}]
    path = write(tmp_path, cards=own, scenarios=[{"name": "it", "given": given, "steps": steps}])
    status, report, _ = cards("test", path, "--json")
    assert (status, report["untouched"]) == (0, idle)
    assert f"No scenario touches 4 cards: {', '.join(idle)}" in cards("test", path)[1]


def test_it_says_when_nothing_was_tested(cards, tmp_path):
    status, _, err = cards("test", write(tmp_path, cards=[spell()]))
    assert (status, "nothing was tested" in err) == (0, True)


@pytest.mark.parametrize("tool", ["check", "test"])
def test_unusable_arguments(tool, cards, tmp_path):
    for arguments, message in (
        ([tmp_path / "absent.json"], "no such file"),
        ([tmp_path], "holds no .json files"),
        (["--game", "astrel"], 'did you mean "astral"?'),
    ):
        status, report, err = cards(tool, *arguments, "--json")
        assert (status, message in report["error"], message in err) == (2, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "metamancer"}, 'did you mean "metamancers"?'),
        ({"decks": ["kiln_rsh", "kiln_rush"]}, 'did you mean "kiln_rush"?'),
        ({"decks": ["kiln_rush"] * 5}, "is for 2 to 4 players, not 5"),
        ({"decks": ["kiln_rush"], "players": 2}, "2 players need 2 decks"),
        ({"decks": "absent.json"}, "absent.json: this file cannot be read"),
        ({"cards": ["absent.json"]}, "absent.json: this file cannot be read"),
        ({"players": 5}, "is for 2 to 4 players, not 5"),
        ({"options": {"hand_limt": 5}}, 'did you mean "hand_limit"?'),
        ({"options": {"turn_limit": 0}}, "a whole number from 1"),
        ({"options": {"always_ask": "perhaps"}}, "true or false"),
    ],
)
def test_load_says_what_is_wrong_with_its_arguments(arguments, message):
    with pytest.raises(spellstack.SpellstackError) as caught:
        spellstack.load(**arguments)
    assert message in str(caught.value)


def test_load_gives_every_problem_of_its_files(tmp_path):
    with pytest.raises(spellstack.CardFileError) as caught:
        spellstack.load(cards=write(tmp_path, cards=[spell(type="?"), creature(attack=-1)]))
    assert [problem.card for problem in caught.value.problems] == ["test_zap", "test_newt"]


def test_load_refuses_files_that_do_not_fit(tmp_path):
    with pytest.raises(spellstack.CardFileError, match="is for astral, and the game is metam"):
        spellstack.load(cards=write(tmp_path, game="astral"))
    with pytest.raises(spellstack.SetupError, match="holds 2 decks, not one"):
        spellstack.load(decks=write(tmp_path, decks=[deck(), deck(id="other")]))


def test_load_takes_a_deck_by_its_id_from_a_folder_of_files(tmp_path):
    write(tmp_path, name="a.json", decks=[deck_with("test_zap")])
    write(tmp_path, name="b.json", cards=[spell()])
    game = spellstack.load(cards=[tmp_path], decks=["Test Deck", "kiln_rush"])
    assert game.cards["test_zap"].text == "Draw a card."
