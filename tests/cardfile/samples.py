"""Small cards and files for the reader's tests to break."""

import json

from msgspec.structs import replace

import spellstack
from spellstack.testing.card_suite import Suite

FILLERS = ["iron_bar", "flash_powder", "slag_bolt", "douse", "shatter"]
FILLERS += ["cave_in", "spark_shower", "clay_golem", "mourner", "ember_imp"]


def spell(*effects, **keys):
    effects = list(effects) or [{"do": "draw"}]
    return {"id": "test_zap", "name": "Test Zap", "type": "spell", "effects": effects, **keys}


def creature(**keys):
    numbers = {"attack": 1, "health": 2, "defense": 0}
    return {"id": "test_newt", "name": "Test Newt", "type": "creature", **numbers, **keys}


def deck(**keys):
    fixtures = {"metamancer": "plain_metamancer", "crucible": "plain_crucible"}
    return {"id": "test_deck", **fixtures, "main": dict.fromkeys(FILLERS, 4), **keys}


def deck_with(card_id):
    return deck(main={**dict.fromkeys(FILLERS, 4), card_id: 1})


def stored_game(name):
    """One whose cards all have that name, as a file from before they were checked may pin."""
    setup = spellstack.load().setup
    return spellstack.restore(replace(setup, cards=tuple(c | {"name": name} for c in setup.cards)))


def text_of(**sections):
    return json.dumps({"format": 1, **sections}, indent=2, ensure_ascii=False)


def write(folder, content=None, name="cards.json", **sections):
    content = text_of(**sections) if content is None else content
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def problems(folder, content=None, **sections):
    return Suite([write(folder, content, **sections)]).all_problems()
