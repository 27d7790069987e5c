"""Every row of every dice table of the Realm has a scenario, which fails if the row is changed."""

import json
from copy import deepcopy
from dataclasses import replace
from functools import cache, reduce
from operator import getitem

import pytest

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile, find_files
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.games.realm import GAME
from spellstack.testing.scenarios.scenario import scenarios_in

CATALOGUE = GAME.catalogue


def rows_in(value, path=()):
    """The path to each row, however deep its table is."""
    if isinstance(value, dict) and value.get("do") == "table":
        yield from ((*path, "rows", key) for key in value["rows"])
        yield from [(*path, "else")] if "else" in value else []
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from rows_in(inner, (*path, key))


@cache
def scenarios():
    files = map(CardFile.read, find_files([GAME.folder / "scenarios"]))
    found = [scenario for file in files for scenario in scenarios_in(GAME, CATALOGUE, file)]
    return [(json.dumps(scenario.raw), scenario) for scenario in found]


def with_row_changed(card, row):
    """A row that does something does nothing, and one that does nothing costs a life."""
    changed = deepcopy(card)
    holder = reduce(getitem, row[:-1], changed)
    holder[row[-1]] = [] if holder[row[-1]] else [{"do": "lose", "what": "life"}]
    text = json.dumps({"format": 1, "cards": [changed]})
    catalogue = load_cards(CATALOGUE, [CardFile(JsonFile("changed.json", text))])
    assert catalogue.problems == []
    return catalogue


TABLED = {entry.card.id: entry.raw for entry in CATALOGUE.cards.values() if any(rows_in(entry.raw))}


def test_the_features_that_roll_dice_are_among_those_checked():
    rolling = "chapel graveyard tavern village black_knight forest chasm crags temple warlocks_cave"
    assert {*rolling.split(), "crypt", "mines"} <= TABLED.keys()
    assert len(list(rows_in(TABLED["temple"]))) == 10


@pytest.mark.parametrize("card", TABLED)
def test_each_row_has_a_scenario_that_fails_without_it(card):
    """That those scenarios pass as they are is for tests/rules/test_scenarios.py."""
    naming = [scenario for text, scenario in scenarios() if card in text]
    unchecked = []
    for row in rows_in(TABLED[card]):
        catalogue = with_row_changed(TABLED[card], row)
        failing = (each for each in naming if replace(each, catalogue=catalogue).run() is not None)
        if (found := next(failing, None)) is None:
            unchecked.append(row)
        else:  # Scenarios tend to come in the order of their rows.
            at = naming.index(found)
            naming = naming[at + 1 :] + naming[: at + 1]
    assert unchecked == []
