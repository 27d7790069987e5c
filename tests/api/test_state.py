"""The public face of a state: its refusals, its saved form and its generator."""

import pickle
from collections import Counter

import pytest

import spellstack
from spellstack.kernel.chance import Chance, seeded
from support.staging import staged


@pytest.fixture
def state():
    return spellstack.load().new(seed=1)


@pytest.mark.parametrize("option", [-1, 10**30, 1.0, True, None, "1", [1]])
def test_anything_but_an_option_is_refused(state, option):
    before = state.digest()
    with pytest.raises(spellstack.IllegalOption, match="is not among the 2 options"):
        state.apply(option)
    assert state.digest() == before


def test_what_stands_for_an_int_is_an_option(state):
    class LikeNumpy:
        def __index__(self):
            return state.options()[1]

    assert state.describe(LikeNumpy()) == state.describe(state.options()[1])


def test_a_finished_game_refuses_everything(state):
    state.concede(0)
    assert (state.outcome.winner, state.outcome.reason) == (1, "concession")
    assert (state.seat, state.options()) == (None, [])
    for attempt in (lambda: state.apply(0), lambda: state.concede(1)):
        with pytest.raises(spellstack.IllegalOption, match="the game is over"):
            attempt()


@pytest.mark.parametrize("seat", [-1, 2, 8])
def test_a_seat_must_exist(state, seat):
    for attempt in (state.view, state.concede, lambda seat: state.determinize(seat, 1)):
        with pytest.raises(spellstack.IllegalOption, match="seats go from 0 to 1"):
            attempt(seat)


def test_the_list_of_options_is_the_callers_own(state):
    state.options().clear()
    assert len(state.options()) == 2


def test_a_playout_repeats_with_its_seed(state):
    ends = [state.clone() for _ in range(3)]
    for end, seed in zip(ends, (5, 5, 6), strict=True):
        assert end.playout(seed) == end.outcome
    assert ends[0].digest() == ends[1].digest() != ends[2].digest()


def test_why_not_names_the_obstacle(tmp_path):
    hand = ["slag_bolt", "mourner", "douse", "iron_bar"]
    given = {"p1": {"hand": hand, "metals": {"copper": 1}}, "p2": {"hand": ["shatter"]}}
    state = staged(tmp_path, given)
    assert [state.why_not(card) for card in [*hand, "shatter"]] == [
        None,
        "it costs 2 silver, and you have 1 copper",
        "it needs target spell, and has no legal choice",
        "a resource cannot be played, only melted",
        "you have no such card",
    ]
    mourner = state.view(0).zone("hand", 0).cards[1]
    assert state.why_not(mourner.id) == state.why_not("mourner")


def test_a_saved_state_keeps_the_cards_that_it_had(tmp_path):
    bolt = {
        "id": "slag_bolt",
        "name": "Stronger Bolt",
        "type": "spell",
        "effects": [{"do": "damage", "on": "opponent", "amount": 9}],
    }
    saved = staged(
        tmp_path, {"stack": ["slag_bolt"], "p1": {"hand": ["clay_golem"]}}, [bolt]
    ).dumps()
    loaded = spellstack.load().loads(saved)
    for state in (pickle.loads(pickle.dumps(loaded)), loaded):
        state.apply(state.options()[0])
        assert state.view().players[1].values["health"] == 41


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda data: data[:-20], "not a saved state, or it is damaged"),
        (lambda data: b"", "not a saved state"),
        (lambda data: data.replace(b'"health":50', b'"health":51'), "checksum"),
        (lambda data: data.replace(b'"format":2', b'"format":3', 1), "has format 3"),
        (lambda data: data.replace(b"spellstack state", b"poem"), "its kind is 'poem'"),
    ],
)
def test_a_bad_saved_state_is_refused(state, change, complaint):
    with pytest.raises(spellstack.FormatError, match=complaint):
        state.game.loads(change(state.dumps()))


def test_a_saved_state_of_another_game_is_refused(state):
    with pytest.raises(spellstack.FormatError, match="is of metamancers, not astral"):
        spellstack.load("astral").loads(state.dumps())


@pytest.mark.rule("K25")
def test_the_generator_is_xoshiro128_star_star():
    chance = Chance(1, 2, 3, 4, None)
    assert [chance.word() for _ in range(5)] == [11520, 0, 5927040, 70819200, 2031721883]


def test_a_shuffle_is_even():
    chance, orders = seeded(1, b"test"), Counter()
    for _ in range(6_000):
        cards = [0, 1, 2]
        chance.shuffle(cards)
        orders[tuple(cards)] += 1
    assert len(orders) == 6
    assert all(900 < count < 1_100 for count in orders.values())


@pytest.mark.rule("K25")
def test_any_int_is_a_seed_of_its_own():
    game = spellstack.load()
    seeds = [0, 1, -1, 255, 256, 2**64, 2**128 + 1]
    assert len({game.new(seed).digest() for seed in seeds}) == len(seeds)
