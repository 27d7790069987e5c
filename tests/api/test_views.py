"""The engine and the SDK share one set of view structs."""

import subprocess
import sys

import pytest

import spellstack
from spellstack_clients import sdk
from support.staging import staged

SHARED = [
    *("Board", "CardInfo", "CardView", "Deck", "Event", "Option", "Outcome", "Path"),
    *("PlayerView", "Prompt", "Spot", "Thing", "Tile", "View", "ZoneView"),
]


@pytest.fixture
def state(tmp_path):
    ours = {"hand": ["slag_bolt"], "play": ["gargoyle"], "metals": {"iron": 2}}
    return staged(tmp_path, {"p1": ours, "p2": {"hand": ["douse"]}})


def test_a_name_that_both_packages_have_is_one_class():
    assert sorted({*spellstack.__all__} & {*sdk.__all__}) == SHARED
    assert [name for name in SHARED if getattr(spellstack, name) is not getattr(sdk, name)] == []


def test_sharing_them_does_not_make_a_bot_load_the_engine():
    code = "import sys, spellstack_clients.sdk; print('spellstack' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_states_view_knows_its_own_seat(state):
    view = state.view(0)
    assert [card.card for card in view.hand] == ["slag_bolt"]
    assert view.me.group("metals")["iron"] == 2
    assert [player.seat for player in view.opponents] == [1]
    assert state.view(None).hand == ()


def test_a_states_view_finds_an_options_card_only_for_a_seat_that_may_see_it(state):
    play = next(each for each in map(state.option, state.options()) if each.verb == "play")
    assert state.view(0).find(play.source) == state.view(0).hand[0]
    assert state.view(1).find(play.source) is None


def test_a_states_view_prints_as_a_position(state):
    lines = str(state.view(0)).splitlines()
    assert lines[0] == "Turn 3 (p1's): main."
    assert {"  hand: Slag Bolt", "  hand: 1 hidden"} <= {*lines}
    assert "Douse" not in "".join(lines)
