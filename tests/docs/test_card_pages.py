"""The card author's pages: their examples work, and the reference leaves nothing out."""

import json
import re
import shlex
from pathlib import Path

import pytest

import spellstack
from spellstack.cardfile import cards, files, jsonfile
from spellstack.effects import costs, filters, shapes, targets
from spellstack.effects.verbs.lasting import DURATIONS
from spellstack.games.astral.language import COST as ASTRAL_COST
from spellstack.games.metamancers.language import ABILITY_COST, MAX_ANY_MELT
from spellstack.games.registry import BUILT_IN, find_game
from spellstack.workbench import notation, scenarios
from spellstack.workbench.naming import Malformed
from spellstack.workbench.suite import Suite
from spellstack_clients.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"
GUIDE, REFERENCE, SCENARIOS = (
    (DOCS / f"{name}.md").read_text("utf-8") for name in ("cards", "card-language", "scenarios")
)
SECTIONS = dict(part.split("\n", 1) for part in REFERENCE.split("\n## ")[1:])
CATEGORIES = {
    "verb": "Verbs",
    "selector": "Selectors",
    "amount": "Amounts",
    "condition": "Conditions",
    "ability": "Abilities",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def code_in(text):
    return re.findall(r"`([^`\n]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))


def rows(section):
    return [line[2:-2].split(" | ") for line in SECTIONS[section].splitlines() if line[:3] == "| `"]


def keys_told(section, word):
    """The code in the rows that are about a word. Empty if there are none."""
    found = [row for row in rows(section) if word in code_in(row[0])]
    return {code for row in found for cell in row for code in code_in(cell)}


# The examples


@pytest.mark.parametrize(
    "block", blocks(GUIDE + REFERENCE + SCENARIOS, "json"), ids=lambda block: str(len(block))
)
def test_a_whole_example_is_sound_and_passes(block, tmp_path):
    value = json.loads(block)
    if "format" not in value:
        value = {"format": 1, "cards" if "id" in value else "scenarios": [value]}
    (tmp_path / "example.json").write_text(json.dumps(value))
    suite = Suite([tmp_path])
    assert suite.all_problems() == []
    assert [failure for each in suite.scenarios() if (failure := each.run())] == []


DRAW = [{"do": "draw"}]
PLACES = {
    "Targets and modes": lambda part: {"targets": {"each": part}, "effects": DRAW},
    "Verbs": lambda part: {"before": "damage", "effects": [part]},
    "Selectors": lambda part: {
        "as": "damage",
        "effects": [{"do": "heal", "on": part, "amount": 1}],
    },
    "Filters": lambda part: {"if": {"exists": part}, "effects": DRAW},
    "Amounts": lambda part: {"as": "damage", "effects": [{"do": "draw", "amount": part}]},
    "Conditions": lambda part: {"if": part, "effects": DRAW},
    "Abilities": lambda part: part,
    "Costs": lambda part: {"cost": part, "effects": DRAW},
}
BODIES = {
    "metamancers": {"cost": {"any": "x"}, "attack": 1, "health": 1, "defense": 1},
    "astral": {"cost": {"mana": "x"}, "attack": 1, "life": 1},
}


def fragments():
    for section, text in SECTIONS.items():
        for line in text.splitlines():
            cells = line[2:-2].split(" | ")
            if line.startswith("| ") and re.fullmatch(r'`[{"\d][^`]*`', cells[-1]):
                game = "astral" if cells[0].endswith(" A") else "metamancers"
                yield section, game, cells[-1].strip("`")


@pytest.mark.parametrize(("section", "game", "fragment"), list(fragments()))
def test_an_example_in_a_table_is_sound(section, game, fragment):
    card = {"id": "example", "name": "Example", "type": "creature", **BODIES[game]}
    card["targets"] = {"victim": "creature", "it": "spell"}
    card["abilities"] = [PLACES[section](json.loads(fragment))]
    source = jsonfile.JsonFile("example", json.dumps({"format": 1, "cards": [card]}))
    assert find_game(game).catalogue.plus([files.CardFile(source)]).problems == []


def test_no_object_is_quoted_anywhere_else():
    quoted = {code for code in code_in(GUIDE + REFERENCE + SCENARIOS) if code.startswith('{"')}
    assert quoted - {fragment for _, _, fragment in fragments()} == set()


@pytest.mark.parametrize("step", [c for c in code_in(SCENARIOS) if re.match(r"p\d |until ", c)])
def test_a_quoted_step_is_well_formed(step):
    faults = []
    for game in map(find_game, BUILT_IN):
        try:
            notation.Notation(game, 2, game.catalogue.cards).step(step)
        except Malformed as error:
            faults.append(error)
    assert len(faults) < len(BUILT_IN), faults


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = Path("mine.json")
    file.write_text(blocks(GUIDE, "json")[0])
    return file


def test_the_guides_commands_work(mine, capsys):
    check, test, duel = (shlex.split(line)[1:] for line in blocks(GUIDE, "sh")[0].splitlines())
    assert (main(check), main(test)) == (0, 0)
    # Duels are tested elsewhere, with their processes; these decks need only make a game.
    game = spellstack.load(decks=[duel[at + 1] for at, word in enumerate(duel) if word == "--deck"])
    assert game.new(seed=1).playout(1).reason == "defeat"
    assert game.cards["tin_lance"].text == blocks(GUIDE, "text")[0].strip()
    assert "1 passed, 0 failed" in capsys.readouterr().out


def test_the_guide_quotes_a_real_error(mine, capsys):
    mine.write_text(mine.read_text().replace("amount", "amont"))
    assert main(["cards", "check", str(mine)]) == 1
    assert capsys.readouterr().out == blocks(GUIDE, "text")[1]


# Nothing is left out


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_form_has_a_row_with_its_keys(game):
    missing = {}
    for category, forms in find_game(game).vocabulary.forms.items():
        for key, form in forms.items():
            keys = {key, *(form.shape.fields if form.shape and key != "all" else ())} - {"do"}
            if key and (left_out := keys - keys_told(CATEGORIES[category], key)):
                missing[category, key] = left_out
    assert missing == {}


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_event_has_a_row_with_its_keys_and_marks(game):
    for word, event in find_game(game).vocabulary.events.items():
        assert {word, *event.roles, *event.fields} <= keys_told("Events", word)
        [heading] = [row[0] for row in rows("Events") if word in code_in(row[0])]
        assert ("‡" in heading) == event.amount, word
        assert "†" in heading or not event.proposed, word


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_word_is_in_its_section(game):
    vocabulary = find_game(game).vocabulary
    types, rules = vocabulary.types.values(), vocabulary.rules
    words = {
        "Targets and modes": set(targets.SHAPE.fields) - set(filters.SHAPE.fields),
        "Verbs": [*rules.damage_kinds, *(f'"{word}"'.replace("_", " ") for word in DURATIONS)],
        "Selectors": vocabulary.selectors,
        "Filters": [*filters.SHAPE.fields, *vocabulary.kinds, *vocabulary.zones, *rules.flags],
        "Attributes": [*vocabulary.attributes, *vocabulary.stats, *vocabulary.resources],
        "Costs": [*ABILITY_COST.fields, *ASTRAL_COST.fields],
        "Card types": [word for each in types for word in (each.name, *each.fields)],
        "Keywords": vocabulary.keywords,
    }
    missing = {name: set(each) - set(code_in(SECTIONS[name])) for name, each in words.items()}
    assert {name: left_out for name, left_out in missing.items() if left_out} == {}
    assert set(find_game(game).deck_sections) <= set(code_in(GUIDE))


def test_the_reference_has_no_verb_event_or_keyword_that_is_gone():
    vocabularies = [find_game(game).vocabulary for game in BUILT_IN]
    for section, words in {
        "Verbs": {word for each in vocabularies for word in each.forms["verb"]},
        "Events": {word for each in vocabularies for word in each.events},
        "Keywords": {word for each in vocabularies for word in each.keywords},
    }.items():
        assert {word for row in rows(section) for word in code_in(row[0])} <= words


def test_the_keys_of_files_cards_and_steps_are_told():
    assert {*files.SHAPE.fields, *cards.CARD.fields} <= set(code_in(GUIDE))
    told = {word for code in code_in(SCENARIOS) for word in code.split()}
    words = {*notation.CLAUSES, *notation.ALIASES, *notation.ANSWER_VERBS}
    words.update(verb for game in BUILT_IN for verb in find_game(game).verbs)
    assert (words | set(scenarios.SHAPE.fields)) - told == {"name"}  # In the example.


def test_the_limits_are_the_readers():
    limits = GUIDE.partition("## Limits")[2]
    for told in (
        f"file | {jsonfile.MAX_BYTES >> 20} MiB",
        f"nesting | {jsonfile.MAX_DEPTH} ",
        f"number | {shapes.MAX_NUMBER:,},",
        f"text | {shapes.MAX_TEXT} ",
        f"id | {shapes.MAX_ID} ",
        f"X | {costs.MAX_X:,} ",
        f"melt value | {MAX_ANY_MELT} ",
    ):
        assert told in limits
