"""Mutated cards and scenarios give a clear error or a game that plays, and never a traceback."""

import copy
import json
import random
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from formats.mutating import Mutator
from formats.readers import play_on
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError
from spellstack.loading.registry import find_game
from spellstack.testing.scenarios.scenario import scenarios_in

LANGUAGE = Path(__file__).parents[1] / "language"
# So low that an endless loop soon ends its game.
OPTIONS = {"work_limit": 2_000, "object_limit": 300, "turn_limit": 6, "play_limit": 20}

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def samples():
    """Each of the language's scenarios, as a file with only the cards that it needs."""
    for path in sorted(LANGUAGE.glob("*.json")):
        file = json.loads(path.read_text("utf-8"))
        for scenario in file["scenarios"]:
            cards = [card for card in file["cards"] if card["id"] in json.dumps(scenario)]
            text = json.dumps([scenario, cards])
            cards = [card for card in file["cards"] if card["id"] in text]
            yield {**file, "cards": cards, "scenarios": [scenario]}


SAMPLES = list(samples())
MUTATOR = Mutator(SAMPLES)


def try_out(text, chance):
    """Reads a file, runs its scenarios and plays on from them at random. Returns the errors."""
    try:
        file = CardFile(JsonFile("mutant.json", text))
    except CardFileError as error:
        return error.problems
    definition = find_game("astral" if file.game == "astral" else "metamancers")
    catalogue = load_cards(definition.catalogue, [file])
    if catalogue.problems:
        return catalogue.problems
    errors = []
    for scenario in scenarios_in(definition, catalogue, file):
        errors += [failure] if (failure := scenario.run()) else []
        if not scenario.problems():
            play_on(scenario.stage({}, record=True), chance, 40)
    return errors


def mutant(section, chance):
    file = copy.deepcopy(chance.choice([sample for sample in SAMPLES if sample[section]]))
    for _ in range(chance.choice([1, 1, 2, 3])):
        MUTATOR.mutate(chance.choice(file[section]), chance)
    file["scenarios"][0]["options"] = OPTIONS
    return json.dumps(file)


def sound_mutant(chance):
    """Keeps only the changes that the reader accepts, to get at cards that nobody would write."""
    file = chance.choice([sample for sample in SAMPLES if sample["cards"]])
    for _ in range(25):
        changed = copy.deepcopy(file)
        MUTATOR.mutate(chance.choice(changed["cards"]), chance)
        try:
            read = CardFile(JsonFile("mutant.json", json.dumps(changed)))
        except CardFileError:
            continue
        has_same_ids = [c.get("id") for c in changed["cards"]] == [c["id"] for c in file["cards"]]
        if has_same_ids and not load_cards(find_game(read.game).catalogue, [read]).problems:
            file = changed
    return json.dumps({**file, "scenarios": [{**file["scenarios"][0], "options": OPTIONS}]})


def assert_clear(errors):
    for error in errors:
        assert error.file == "mutant.json"
        assert error.message
        assert "msgspec" not in error.message


@settings(SEEDED, max_examples=250)
@given(st.sampled_from(["cards", "scenarios"]), st.integers(0, 2**32))
def test_a_mutated_card_or_scenario(section, seed):
    chance = random.Random(seed)
    assert_clear(try_out(mutant(section, chance), chance))


@settings(SEEDED, max_examples=40)
@given(st.integers(0, 2**32))
def test_a_card_that_is_sound_after_many_mutations_plays(seed):
    chance = random.Random(seed)
    assert_clear(try_out(sound_mutant(chance), chance))


@settings(SEEDED, max_examples=100)
@given(st.sampled_from(SAMPLES), st.data())
def test_mutated_text(sample, data):
    text = json.dumps(sample)
    start = data.draw(st.integers(0, len(text)))
    inserted = data.draw(st.text('{}[],:"\\/ \n0-eu\u00e9\x00', max_size=3))
    mutated = text[:start] + inserted + text[start + data.draw(st.integers(0, 4)) :]
    assert_clear(try_out(mutated, random.Random(0)))
