"""What scenarios cannot say: taking a play back, and what a sample keeps."""

import json
from pathlib import Path

import pytest

import spellstack

HERE = Path(__file__).parent


def position(tmp_path, file, cards=(), **given):
    content = json.loads((HERE / file).read_text("utf-8"))
    content["cards"] += cards
    content["scenarios"] = [{"name": "it", "given": given, "steps": ["p1 pass"]}]
    path = tmp_path / file
    path.write_text(json.dumps(content))
    return spellstack.load(cards=[path], options={"always_ask": True}).from_scenario(path, "it")


def take(state, *texts):
    for text in texts:
        state.apply(next(each for each in state.options() if text in state.describe(each)))


def hand(state, seat):
    zones = state.view(seat).zones
    return next(zone.cards for zone in zones if zone.name == "hand" and zone.seat == seat)


@pytest.mark.rule("K28", "K3")
def test_a_play_that_is_taken_back_in_mid_resolution_is_offered_again(tmp_path):
    state = position(tmp_path, "permissions.json", p1={"hand": ["gift", "zap"]})
    take(state, "Gift", "pass", "pass")
    before = state.digest()
    take(state, "Zap")
    state.cancel()
    assert state.digest() == before
    take(state, "play nothing")
    assert [card.card for card in hand(state, 0)] == ["zap"]
    assert state.view(0).players[0].values["metals.silver"] == 1


@pytest.mark.rule("K32", "K26")
@pytest.mark.parametrize(("spell", "kept"), [("omen", 0), ("bless", 2)])
def test_a_sample_keeps_only_what_every_card_in_a_hand_got(tmp_path, spell, kept):
    own = {"hand": [spell, "pup"], "deck": ["pup", "pup"]}
    state = position(tmp_path, "outside-play.json", p1=own)
    take(state, spell.title(), "pass", "pass")

    def most(state):
        return max(card.values.get("add.attack", 0) for card in hand(state, 0))

    assert (most(state), most(state.determinize(0, 1))) == (2, 2)
    assert most(state.determinize(1, 1)) == kept


@pytest.mark.rule("K32", "K26")
def test_a_card_that_was_created_unseen_is_dealt_afresh(tmp_path):
    effect = {"do": "create", "card": ["ox", "pup"], "to": "hand"}
    conjure = {"id": "conjure", "name": "Conjure", "type": "spell", "effects": [effect]}
    state = position(tmp_path, "outside-play.json", [conjure], p1={"hand": ["conjure"], "deck": []})
    take(state, "Conjure", "pass", "pass")
    dealt = {hand(state.determinize(1, seed), 0)[0].card for seed in range(12)}
    assert dealt == {"ox", "pup"}
