"""What the fuzzer has found, and a moment of the fuzzer itself."""

import json
from itertools import islice

import pytest

import spellstack
from authoring.driving_tools import tool
from cardfile.samples import FILLERS, deck, write
from formats.fuzz import fuzz
from formats.readers import READERS, States
from formats.samples import unpacked


@pytest.mark.parametrize("reader", READERS)
def test_a_few_mutants(reader, tmp_path):
    assert set(islice(fuzz(reader, 0, tmp_path, ["astral"]), 12)) == {"accepted", "refused"}


@pytest.fixture(scope="module")
def drafting():
    """A game's save with an item on the stack, and a play under way."""
    state = spellstack.load().new(1)
    while not (state.view().stack and state.view(state.seat).prompt.can_cancel):
        state.apply(state.options()[-1])
    return state.game, state.dumps()


@pytest.mark.parametrize(
    ("part", "change", "complaint"),
    [
        ("position", {"chance": [0, 0, 0, 0]}, "all zeros"),
        ("position", {"chance": [1, 2, 3, 2**32]}, r"\$\.chance\[3\]"),
        ("position", {"serials": 2**62}, r"\$\.serials"),
        ("position", {"serials": 1}, "too new"),
        ("position", {"stamps": 0}, "out of order"),
        ("position", {"out": ["p1", "p2"]}, "every player is out"),
        ("position", {"active": ""}, "no player is active"),
        ("position", {"priority": "p3"}, "no player 'p3'"),
        ("position", {"first_to_pass": ""}, "or neither"),
        ("position", {"exit": "stage left"}, "no such exit"),
        ("position", {"values": [{}]}, "values for 1 players"),
        ("position", {"outcome": {"winner": 9, "reason": "x"}}, "winner is not a player"),
        ("position", {"objects": []}, "being played is gone"),
        ("item", {"frame": None}, "nothing to resolve"),
        ("item", {"ref": "p1"}, "not an object"),
        ("item", {"ref": f"stack#{2**60}"}, "no object"),
        ("item", {"owner": "p257"}, "no player 'p257'"),  # It would be p1 in 8 bits.
        ("item", {"damage": 2**32}, r"\.damage"),
        ("item", {"flags": ["shiny"]}, "no flag 'shiny'"),
        ("draft", {"at": "nowhere"}, "no effect 'nowhere'"),
        ("draft", {"numbers": {"targets.victim:victim": [7]}}, "no local"),
        ("draft", {"controller": ""}, "no player makes a play"),
        ("hook", {"at": "(end)"}, "begun to resolve"),
        ("card", {"flags": ["ability"]}, "an ability has no effect"),
        ("deck", {"slag_bolt": 10**9}, "past the limit of 10000"),
        ("deck", {"slag_bolt": -1}, "a count is negative"),
    ],
)
def test_a_forged_state_is_refused(drafting, part, change, complaint):
    game, file = drafting[0], json.loads(drafting[1])
    position = file["position"]
    parts = {"position": position, "item": position["objects"][0], "draft": position["frames"][-1]}
    parts |= {"card": position["objects"][-1], "hook": position["hooks"][0]["frame"]}
    parts["deck"] = file["setup"]["decks"][0]["sections"]["main"]
    parts[part].update(change)
    with pytest.raises(spellstack.FormatError, match=complaint):
        game.loads(States().written(file))


def test_a_state_that_only_its_own_rules_can_fault_is_refused(tmp_path):
    file = json.loads(unpacked("realm.state.json", tmp_path).read_bytes())
    del file["position"]["layout"][-20:]
    with pytest.raises(spellstack.FormatError, match="the rules cannot go on"):
        spellstack.load("realm").loads(States().written(file))


def test_a_play_that_could_not_be_finished_is_refused(drafting):
    game, file = drafting[0], json.loads(drafting[1])
    file["position"]["frames"] *= 2
    with pytest.raises(spellstack.FormatError, match="the rules cannot go on"):
        game.loads(States().written(file))


@pytest.mark.parametrize(
    ("game", "change", "complaint"),
    [
        ("astral", {"place": 7}, "a slot of its own"),
        ("magemaster", {"place": 9_999}, "off the map"),
        ("magemaster", {"controller": ""}, "nowhere on the map"),
        ("realm", {"controller": ""}, "nowhere on the map"),
        ("realm", {"place": 65_535}, "off the map"),
        ("realm", {"place": 192}, "off the map"),  # A whole hex, and no clearing of it.
    ],
)
def test_a_card_that_is_nowhere_on_the_board_is_refused(game, change, complaint, tmp_path):
    file = json.loads(unpacked(f"{game}.state.json", tmp_path).read_bytes())
    objects = file["position"]["objects"]
    next(obj for obj in objects if obj["ref"].startswith("play") and "place" in obj).update(change)
    with pytest.raises(spellstack.FormatError, match=complaint):
        spellstack.load(game).loads(States().written(file))


def test_an_ability_to_use_that_is_on_no_card_is_refused(tmp_path):
    scenario = {"name": "it", "given": {"p2": {"play": ["elven_archer"]}}, "steps": []}
    (path := tmp_path / "it.json").write_text(json.dumps({"format": 1, "scenarios": [scenario]}))
    state = spellstack.load("astral").from_scenario(path, "it")
    file = json.loads(state.dumps())
    del file["position"]["hooks"][0]["frame"]["source"]
    with pytest.raises(spellstack.FormatError, match="an ability has no source"):
        state.game.loads(States().written(file))


def test_a_spell_that_would_resolve_as_a_creature_is_refused(tmp_path):
    given = {"stack": ["clay_golem"], "p1": {"hand": ["slag_bolt"]}}
    path = write(tmp_path, scenarios=[{"name": "it", "given": given, "steps": []}])
    state = spellstack.load().from_scenario(path, "it")
    file = json.loads(state.dumps())
    for obj in file["position"]["objects"]:
        obj["card"] = "slag_bolt" if obj["ref"].startswith("stack") else obj["card"]
    with pytest.raises(spellstack.FormatError, match="slag_bolt would enter play"):
        state.game.loads(States().written(file))


def test_a_replay_with_no_crucible_is_not_set_up(tmp_path):
    file = json.loads((path := unpacked("metamancers.replay.json", tmp_path)).read_bytes())
    sections = file["setup"]["decks"][0]["sections"]
    sections["crucible"] = dict.fromkeys(sections["crucible"], 0)
    path.write_text(json.dumps(file))
    assert "lacks cards in its crucible" in tool("replay", path, "--verify").out


def test_a_card_that_spoils_every_deck_is_refused_and_not_fuzzed(tmp_path):
    usurper = {"id": "adventurer", "name": "Usurper", "type": "item"}
    (path := tmp_path / "cards.json").write_text(json.dumps({"format": 1, "cards": [usurper]}))
    done = tool("cards", "fuzz", path, "--game=magemaster")
    assert (done.status, "illegal with these cards" in done.err) == (2, True)


def test_a_replay_with_an_endless_deck_is_narrated_and_not_set_up(tmp_path):
    file = json.loads((path := unpacked("astral.replay.json", tmp_path)).read_bytes())
    cards = file["setup"]["decks"][0]["sections"]["main"]
    cards[min(cards)] = 10**9
    path.write_text(json.dumps(file))
    assert "past the limit of 10000" in tool("replay", path, "--verify").out
    assert "Turn 2" in tool("replay", path, "--plain").out


def test_a_deck_in_a_card_file_has_the_same_limit(tmp_path):
    large = deck(main=dict.fromkeys(FILLERS, 1_000), sideboard={"douse": 1_000})
    with pytest.raises(spellstack.CardFileError, match="past the limit of 10000"):
        spellstack.load(decks=write(tmp_path, decks=[large]))
