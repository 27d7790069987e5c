"""A state at a position, written as a scenario's `given`."""

import json

import spellstack


def staged(folder, given, cards=(), game="metamancers", record=False, **options):
    file = folder / "position.json"
    content = {"format": 1, "cards": list(cards), "scenarios": [{"name": "it", "given": given}]}
    file.write_text(json.dumps(content))
    return spellstack.load(game, options=options).from_scenario(file, "it", record=record)


def take(state, verb, seat=None):
    """Takes the first option with that verb; with `seat`, the first that picks that player."""
    for option in state.options():
        told = state.option(option)
        if told.verb == verb and (seat is None or told.targets[0].name == f"p{seat + 1}"):
            return state.apply(option)
    raise AssertionError(f"no option is to {verb}")
