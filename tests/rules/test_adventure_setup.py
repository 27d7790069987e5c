"""What no scenario can show of the two map games: seats, limits and shuffling."""

import json
from itertools import permutations

import pytest

import spellstack
from spellstack.state import world_of


def begun(game, seed):
    """A new game in its first turn."""
    state = game.new(seed)
    while state.turn == 0:
        state.apply(state.options()[0])
    return state


def hidden(state, name):
    """The order of a pile that no view shows."""
    world = world_of(state)
    zone = next(zone for zone in world.config.pile_zones if zone.name == name)
    return tuple(obj.card.id for obj in world.cards(zone, 0))


@pytest.mark.parametrize(("name", "most"), [("realm", 6), ("magemaster", 8)])
def test_how_many_can_play(name, most):
    assert spellstack.load(name, players=most).players == most
    for players in (1, most + 1):
        with pytest.raises(spellstack.SetupError):
            spellstack.load(name, players=players)


@pytest.mark.rule("R41", "G3")
@pytest.mark.parametrize(("name", "turns"), [("realm", 20_000), ("magemaster", 2_000)])
def test_the_turn_limit_is_that_of_the_rules(name, turns):
    assert spellstack.load(name).setup.options["turn_limit"] == turns


@pytest.mark.rule("R7", "G1")
@pytest.mark.parametrize("name", ["realm", "magemaster"])
def test_any_seat_may_win_the_roll_and_it_chooses_first_and_starts(name):
    game = spellstack.load(name, players=3)
    pairs = {(game.new(seed).seat, begun(game, seed).view().active) for seed in range(20)}
    assert pairs == {(0, 0), (1, 1), (2, 2)}


@pytest.mark.rule("R7", "R9", "R19", "G14")
@pytest.mark.parametrize(
    ("name", "piles"),
    [
        ("realm", "tough_deck wimpy_deck spell_deck tough_characters woods_counters"),
        ("magemaster", "road_deck forest_deck swamp_deck desert_deck water_deck mountain_deck"),
    ],
)
def test_every_deck_is_shuffled(name, piles):
    game = spellstack.load(name)
    states = [begun(game, seed) for seed in range(4)]
    for pile in piles.split():
        assert len({hidden(state, pile)[:5] for state in states}) == len(states), pile


@pytest.mark.rule("R19", "G14")
@pytest.mark.parametrize(
    ("name", "deck", "given"),
    [
        ("realm", "wimpy_deck", {"step": "move"}),
        ("magemaster", "road_deck", {"step": "land", "p1": {"at": "B2"}}),
    ],
)
def test_a_deck_is_shuffled_as_it_is_renewed(tmp_path, name, deck, given):
    cards = {"realm": ["sword", "axe"], "magemaster": ["flint", "helm"]}[name]
    given = given | {"discards": [{"card": card, "from": deck} for card in cards]}
    scenarios = [{"name": str(seed), "given": given | {"seed": seed}} for seed in range(10)]
    path = tmp_path / "renewed.json"
    path.write_text(json.dumps({"format": 1, "game": name, "scenarios": scenarios}))
    game, left = spellstack.load(name), set()
    for scenario in scenarios:
        state = game.from_scenario(path, scenario["name"])
        while not hidden(state, deck):
            state.apply(state.options()[0])
        left.add(hidden(state, deck))
    assert left == {(card,) for card in cards}


@pytest.mark.parametrize("name", ["realm", "magemaster"])
def test_a_seat_has_its_omens_shuffled(tmp_path, name):
    omens = {"realm": {"sword": 1, "axe": 1}, "magemaster": {"flint": 1, "helm": 1}}[name]
    pawn = {"adventurer": {"adventurer": 1}} if name == "magemaster" else {}
    deck = {"id": "ominous", "name": "Ominous", "omens": omens, **pawn}
    path = tmp_path / "ominous.json"
    path.write_text(json.dumps({"format": 1, "game": name, "decks": [deck]}))
    game = spellstack.load(name, decks=path)
    orders = {hidden(begun(game, seed), "omens") for seed in range(10)}
    assert orders == set(permutations(omens))
