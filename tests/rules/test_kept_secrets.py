"""What others learn of a card that is put by face down, or that its player does not reveal."""

import json

import pytest

import spellstack


def after(tmp_path, own, *texts):
    scenario = {"name": "it", "given": {"p1": own}, "steps": ["p1 pass"]}
    path = tmp_path / "it.json"
    content = {
        "format": 1,
        "game": "metamancers",
        "cards": [SECOND_FORECAST],
        "scenarios": [scenario],
    }
    path.write_text(json.dumps(content))
    state = spellstack.load(cards=[path], options={"always_ask": True}).from_scenario(
        path, "it", record=True
    )
    for text in texts:
        state.apply(next(each for each in state.options() if text in state.describe(each)))
    return state


PUT_BY = {"do": "move", "on": "self", "to": "purged", "face_down": "veiled_card"}
SECOND_FORECAST = {
    "id": "other_forecast",
    "name": "Other Forecast",
    "type": "spell",
    "effects": [{"do": "draw"}],
    "abilities": [{"cost": {"any": 2}, "while_in": "hand", "at_once": True, "effects": [PUT_BY]}],
}


def seen_by_p2(state):
    state.apply(state.options()[0])
    assert state.view(1).prompt is not None
    events = [record.seen_by(1) for record in state.take_events()]
    assert events
    return state.view(1), events, state.determinize(1, 7).digest()


@pytest.mark.rule("K24", "K26", "K32")
def test_a_miracle_that_is_declined_looks_like_any_draw(tmp_path):
    def drawing(card, *answers):
        own = {"hand": ["alloy_prism"], "deck": [card], "metals": {"iron": 3}}
        own["deck"] += [{"bolt_from_the_blue": "douse", "douse": "bolt_from_the_blue"}[card]]
        return seen_by_p2(after(tmp_path, own, "play Alloy", "pass", "pass", *answers))

    assert drawing("bolt_from_the_blue", "decline") == drawing("douse")


@pytest.mark.rule("K24", "K26", "K32")
def test_nobody_can_tell_which_card_was_put_by(tmp_path):
    own = {"hand": ["sealed_forecast", "other_forecast"], "metals": {"iron": 2}}
    one, other = (seen_by_p2(after(tmp_path, own, f"use {name}")) for name in ("Sealed", "Other"))
    assert one == other
