"""What the fuzzer has found, and a moment of the fuzzer itself."""

import json
from collections import Counter
from itertools import islice
from random import Random

import pytest

import spellstack
from authoring.driving_tools import tool
from cardfile.samples import FILLERS, deck, write
from formats.fuzz import fuzz
from formats.readers import READERS, States, every_move
from formats.samples import unpacked
from spellstack.loading.registry import BUILT_IN


@pytest.mark.parametrize("reader", READERS)
def test_a_few_mutants(reader, tmp_path):
    assert set(islice(fuzz(reader, 0, tmp_path, ["astral"]), 18)) == {"accepted", "refused"}


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_few_forgeries_are_refused_at_load_or_harmless(game, tmp_path):
    verdicts = Counter(islice(fuzz("forgeries", 0, tmp_path, [game]), 15))
    assert verdicts.keys() == {"accepted", "refused"}, verdicts


@pytest.mark.parametrize("game", BUILT_IN)
def test_no_honest_position_is_refused(game):
    for state in islice(every_move(spellstack.load(game).new(2), Random(2)), 150, 350, 3):
        assert state.game.loads(state.dumps()).digest() == state.digest()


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
        ("item", {"owner": ""}, "is nobody's"),
        ("item", {"frame": None}, "nothing to resolve"),
        ("item", {"ref": "p1"}, "not an object"),
        ("item", {"ref": f"stack#{2**60}"}, "no object"),
        ("item", {"owner": "p257"}, "no player 'p257'"),  # It would be p1 in 8 bits.
        ("item", {"damage": 2**32}, r"\.damage"),
        ("item", {"flags": ["shiny"]}, "no flag 'shiny'"),
        ("draft", {"at": "nowhere"}, "no effect 'nowhere'"),
        ("draft", {"numbers": {"targets.victim:victim": [7]}}, "no local"),
        ("draft", {"controller": ""}, "no player makes a play"),
        ("draft", {"item": "play#1"}, "before it is complete"),
        ("hook", {"at": "(end)"}, "begun to resolve"),
        ("hook", {"item": "play#1"}, "has been paid for"),
        ("hook", {"controller": ""}, "no player controls an effect"),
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


def first(position, pile):
    return next(obj for obj in position["objects"] if obj["ref"].startswith(f"{pile}#"))


def swap_card(pile, card):
    return lambda position: first(position, pile).update(card=card)


def set_value(name, amount):
    return lambda position: position["values"][0].update({name: amount})


@pytest.mark.parametrize(
    ("game", "forge", "complaint"),
    [
        ("metamancers", lambda p: first(p, "play").update(controller="p2"), "their Metamancer"),
        ("astral", lambda p: first(p, "p1.deck").update(owner=""), "is nobody's"),
        ("magemaster", swap_card("spellbook", "dagger"), '"spellbook" cannot hold'),
        ("magemaster", set_value("turn.rival", 7), "not in the game"),
        ("realm", swap_card("wimpy_deck", "wayfarer"), '"wimpy_deck" cannot hold'),
        ("realm", lambda p: first(p, "wimps").update(home="spell_deck"), '"spell_deck" cannot'),
        ("realm", set_value("turn.quarry", -1), "not in the game"),
        ("realm", lambda p: p["layout"].pop(), "tiles cannot lie like that"),
        ("realm", lambda p: p["layout"].reverse(), "tiles cannot lie like that"),
    ],
)
def test_what_a_games_rules_rely_on_is_checked_at_load(game, forge, complaint, tmp_path):
    file = json.loads(unpacked(f"{game}.state.json", tmp_path).read_bytes())
    forge(file["position"])
    with pytest.raises(spellstack.FormatError, match=complaint):
        spellstack.load(game).loads(States().written(file))


def staged(folder, given, game="metamancers"):
    path = folder / "it.json"
    scenario = {"name": "it", "given": given, "steps": []}
    path.write_text(json.dumps({"format": 1, "scenarios": [scenario]}))
    return spellstack.load(game, options={"always_ask": True}).from_scenario(path, "it")


def test_an_attack_on_nobody_is_refused(tmp_path):
    state = staged(tmp_path, {"p1": {"play": ["clay_golem"]}})
    for verb in ("attack", "target"):
        state.apply(next(each for each in state.options() if state.option(each).verb == verb))
    file = json.loads(state.dumps())
    del first(file["position"], "stack")["frame"]["things"]
    with pytest.raises(spellstack.FormatError, match="defender' is missing"):
        state.game.loads(States().written(file))


def test_a_card_to_recall_that_is_gone_is_refused(tmp_path):
    state = staged(tmp_path, {"p1": {"junkyard": ["smoulder"]}})
    file = json.loads(state.dumps())
    file["position"]["objects"].remove(first(file["position"], "p1.junkyard"))
    with pytest.raises(spellstack.FormatError, match="recalled is gone"):
        state.game.loads(States().written(file))


def test_a_metal_that_there_is_not_is_refused(tmp_path):
    state = staged(tmp_path, {"stack": ["clay_golem"]})
    file = json.loads(state.dumps())
    first(file["position"], "stack")["frame"]["numbers"] = {"cost:paid": [7]}
    with pytest.raises(spellstack.FormatError, match="paid' is out of range"):
        state.game.loads(States().written(file))


def test_a_stack_item_that_could_not_resolve_is_refused(tmp_path):
    state = staged(tmp_path, {"stack": ["star_needle"]})
    file = json.loads(state.dumps())
    first(file["position"], "stack")["frame"]["things"] = {"effects.1:bottom": ["p1"]}
    with pytest.raises(spellstack.FormatError, match="the rules cannot go on"):
        state.game.loads(States().written(file))


def test_a_play_that_waits_as_a_trigger_is_refused(drafting):
    game, file = drafting[0], json.loads(drafting[1])
    file["position"]["waiting"] = file["position"]["frames"]
    with pytest.raises(spellstack.FormatError, match="is no trigger"):
        game.loads(States().written(file))


def test_a_scenario_cannot_put_a_card_where_a_save_could_not_have_it(tmp_path):
    with pytest.raises(spellstack.CardFileError, match='item, which "spellbook" cannot hold'):
        staged(tmp_path, {"spellbook": ["dagger"]}, "magemaster")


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
    state = staged(tmp_path, {"p2": {"play": ["elven_archer"]}}, "astral")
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
