"""A state at a position, written as a scenario's `given`."""

import json

import spellstack


def staged(folder, given, cards=(), game="metamancers", record=False, **options):
    file = folder / "position.json"
    content = {"format": 1, "cards": list(cards), "scenarios": [{"name": "it", "given": given}]}
    file.write_text(json.dumps(content))
    return spellstack.load(game, options=options).from_scenario(file, "it", record=record)
