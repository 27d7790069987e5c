"""A state at a position, written as a scenario's `given`."""

import json
from functools import cache
from pathlib import Path

import spellstack

# Cards that lie face down, work from hidden zones, carry effects or are created, and their decks.
ALTERED_CARDS = Path(__file__).with_name("altered_cards.json")


@cache
def altered_game(*decks, **options):
    return spellstack.load(cards=[ALTERED_CARDS], decks=list(decks), options=options)


def altered_position(folder, given, **options):
    cards = json.loads(ALTERED_CARDS.read_text())["cards"]
    return staged(folder, given, cards, record=True, **options)


def staged(folder, given, cards=(), game="metamancers", record=False, **options):
    file = folder / "position.json"
    content = {"format": 1, "cards": list(cards), "scenarios": [{"name": "it", "given": given}]}
    file.write_text(json.dumps(content))
    return spellstack.load(game, options=options).from_scenario(file, "it", record=record)


def do(state, *texts):
    """Takes for each text the first option whose own text begins with it."""
    for text in texts:
        offered = {state.describe(option): option for option in state.options()}
        matches = [option for told, option in offered.items() if told.startswith(text)]
        assert matches, f"{text!r} is not among {list(offered)}"
        state.apply(matches[0])


def take(state, verb, seat=None):
    """Takes the first option with that verb; with `seat`, the first that picks that player."""
    for option in state.options():
        told = state.option(option)
        if told.verb == verb and (seat is None or told.targets[0].name == f"p{seat + 1}"):
            return state.apply(option)
    raise AssertionError(f"no option is to {verb}")
