"""The engine and the SDK share one set of view structs, and a view is true however it is made."""

import subprocess
import sys
from itertools import permutations
from random import Random

import pytest

import spellstack
from spellstack.kernel.refs import EVERYONE
from spellstack.state import world_of
from spellstack_clients import sdk
from support.staging import staged
from support.views import write_all_over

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


@pytest.mark.rule("K24")
@pytest.mark.parametrize("game", ["metamancers", "astral", "magemaster", "realm"])
def test_a_view_owes_nothing_to_earlier_ones_whoever_had_them_and_whatever_they_wrote(game):
    loaded, chance = spellstack.load(game), Random(2)
    cached, fresh = loaded.new(2, record=True), loaded.new(2)  # Only the first keeps a cache.
    observers = [None, *range(loaded.players)]
    for _ in range(120):
        for observer in chance.choices(observers, k=chance.randrange(4)):
            view = cached.view(observer)
            assert view == fresh.view(observer)
            if chance.random() < 0.3:
                write_all_over(view)
        if cached.over:
            break
        cached.apply(option := chance.choice(cached.options()))
        fresh.apply(option)


@pytest.mark.rule("K24")
@pytest.mark.parametrize("observers", [*permutations([0, 1, None])], ids=str)
def test_a_pile_that_is_hidden_from_all_shows_a_card_only_to_those_who_know_it(observers):
    world = world_of(state := spellstack.load().new(1, record=True))
    state.view(None)
    deck = next(pile for pile in world.piles if len(pile) > 20)
    (card := world.edit(deck[-1].ref)).known = 0b10
    for observer in observers * 2:
        seen = [c.card for z in state.view(observer).zones if z.name == "deck" for c in z.cards]
        assert seen == [card.card.id] * (observer == 1)


@pytest.mark.rule("K24")
def test_a_card_that_all_know_in_a_deck_does_not_give_away_what_it_points_at():
    world = world_of(state := spellstack.load().new(1, record=True))
    secret = next(obj for pile in world.piles for obj in pile if obj.known == 0b01)
    top = world.edit(next(pile for pile in world.piles if len(pile) > 20)[-1].ref)
    top.known, top.host = EVERYONE, secret.ref
    for seat, known in ((0, secret.card.id), (1, None)):
        [card] = [c for z in state.view(seat).zones if z.name == "deck" for c in z.cards]
        assert card.host.card == known
