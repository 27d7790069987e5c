"""A card that an effect offers, and that can be played in several ways."""

import spellstack
from spellstack.loading.registry import find_game

FILE = find_game("metamancers").folder / "sets" / "classics" / "second-chances.json"


def test_the_choice_of_a_way_has_a_view():
    name = "a card that the Sluice Runner finds may be played face down"
    state = spellstack.load().from_scenario(FILE, name)
    while "face_down" not in [state.option(each).value for each in state.options()]:
        plays = [each for each in state.options() if state.option(each).verb == "play"]
        state.apply((plays or state.options())[0])
    assert state.view(state.seat).draft is not None
