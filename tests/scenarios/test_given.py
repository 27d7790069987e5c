"""The parts of a scenario that make it exact: see also `test_capture.py`."""

import pytest

import spellstack
from cardfile.samples import problems, write
from spellstack.testing.card_suite import Suite


def execute(folder, given, *steps):
    scenario = {"name": "it", "given": given, "steps": list(steps)}
    return next(Suite([write(folder, scenarios=[scenario])]).scenarios()).execute()


def test_arrivals_mix_the_players_cards_and_allow_for_edits(tmp_path):
    given = {"p1": {"play": ["mourner", "ember_imp"]}, "p2": {"play": ["clay_golem"]}}
    runner, _ = execute(tmp_path, {**given, "arrivals": ["p2", "p2", "p1"]})
    in_play = [card.card for card in runner.state.view().zone("play").cards]
    assert in_play[-3:] == ["clay_golem", "mourner", "ember_imp"]


def test_a_card_can_be_known_to_others(tmp_path):
    hand = [{"card": "douse", "known_to": "p2"}, {"card": "shatter", "known_to": "all"}, "mourner"]
    sees = {"p2": {"p1.hand": ["douse", "shatter"]}, "spectator": {"p1.hand": ["shatter"]}}
    assert execute(tmp_path, {"p1": {"hand": hand}}, {"expect": {"sees": sees}})[1] is None


def test_decks_and_a_seed_give_the_start_of_that_game(tmp_path):
    game = spellstack.load()
    given = {"decks": [deck.sections for deck in game.setup.decks], "seed": str(2**100)}
    runner, failure = execute(tmp_path, given, {"expect": {"question": "start"}})
    assert (failure, runner.state.view(0)) == (None, game.new(2**100).view(0))


def test_an_option_goes_by_its_number(tmp_path):
    given = {"p1": {"hand": ["iron_bar"]}}
    assert execute(tmp_path, given, "p1 option 2", {"expect": {"p1": {"hand": 0}}})[1] is None
    assert execute(tmp_path, given, "p1 option 9")[1].message == "the last option is number 2"
    assert execute(tmp_path, given, "p2 option 1")[1].message == "p2 is not being asked"


@pytest.mark.parametrize(
    ("given", "field", "message"),
    [
        ({"chance": "0" * 32}, "given.chance", "32 hexadecimal digits"),
        ({"chance": "1" * 32, "seed": 1}, "given.chance", "not both"),
        ({"arrivals": ["me"]}, "given.arrivals[0]", "expected a player"),
        ({"p1": {"hand": [{"card": "blank", "from": "?"}]}}, "given.p1.hand[0].from", "zone"),
        ({"decks": [{"main": "blank"}, {"main": {"blank": 9}}]}, "given.decks[0].main", "by card"),
        ({"decks": [{"main": {"blank": 9}}]}, "given.decks", "is for 2 players"),
        ({"decks": [{"main": {"blank": 9}}] * 2, "seed": "x"}, "given.seed", "a whole number"),
        ({"decks": [{"main": {"blank": 9}}, {"main": {}}]}, "given.decks[1].main", "1 to 50000"),
    ],
)
def test_a_mistake_in_them_is_placed(given, field, message, tmp_path):
    [problem] = problems(tmp_path, game="astral", scenarios=[{"name": "it", "given": given}])
    assert (problem.field, message in problem.message) == (field, True)
