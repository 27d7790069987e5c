"""The card author's pages: their examples work, and the reference leaves nothing out."""

import json
import re
from pathlib import Path

import pytest

from authoring.driving_tools import tool
from spellstack.cardfile import compiler, files, jsonfile, textfile
from spellstack.effects.abilities import costs
from spellstack.effects.syntax import shapes
from spellstack.games.metamancers.parsing.prices import MAX_ANY_MELT
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.staging import spec
from spellstack.staging.object_names import Malformed
from spellstack.testing.card_suite import Suite
from spellstack.testing.scenarios import notation
from spellstack.text import MAX_TEXT
from spellstack_tools.authoring.reference.tables import TABLES
from spellstack_tools.authoring.schema.glossary import word_lists

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "cards.md").read_text("utf-8")
REFERENCE, SCENARIOS, DECKS = (
    (DOCS / f"reference/{name}.md").read_text("utf-8")
    for name in ("card-language", "scenarios", "deck-lists")
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def code_in(text):
    return re.findall(r"`([^`\n]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))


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


def test_no_object_is_quoted_where_no_test_runs_it():
    prose = re.sub(r"<!-- generated: .*\n(\|.*\n)*", "", GUIDE + REFERENCE + SCENARIOS)
    assert [code for code in code_in(prose) if code.startswith('{"')] == []


@pytest.mark.parametrize("step", [c for c in code_in(SCENARIOS) if re.match(r"p\d |until ", c)])
def test_a_quoted_step_is_well_formed(step):
    faults = []
    for game in map(find_game, BUILT_IN):
        try:
            notation.Notation(game, 2, game.catalogue.cards).step(step)
        except Malformed as error:
            faults.append(error)
    assert len(faults) < len(BUILT_IN), faults


def test_the_guide_quotes_the_new_set_and_its_mistake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tool("cards", "new", "myset")
    file = tmp_path / "myset/cards.json"
    assert json.loads(blocks(GUIDE, "json")[0]).items() <= json.loads(file.read_text()).items()
    file.write_text(file.read_text().replace("amount", "amont", 1))
    assert blocks(GUIDE, "text")[1] in tool("cards", "check", "myset").out


def test_the_deck_list_has_the_mistakes_that_its_page_quotes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listed, _, printed = blocks(DECKS, "text")
    Path("burn.txt").write_text(listed.replace("Slag Bolt", "Slag Blot"))
    assert tool("decks", "check", "burn.txt").out == printed


# Nothing is left out


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_word_is_in_the_reference_with_a_description(game):
    definition = find_game(game)
    vocabulary = definition.vocabulary
    words = {word for each in word_lists(vocabulary).values() for word in each}
    words.update(vocabulary.selectors, vocabulary.attributes, vocabulary.keywords)
    for forms in vocabulary.forms.values():
        for key, form in forms.items():
            words.update([key], form.fields())
    assert words - set(code_in(REFERENCE)) == {""}  # An activated ability has no key.
    rows = [row for name in set(TABLES) - {"words"} for row in TABLES[name].rows(definition)]
    assert [row.label for row in rows if not row.about] == []
    assert set(definition.deck_sections) <= set(code_in(DECKS))


def test_the_keys_of_files_cards_and_steps_are_told():
    assert {*files.SHAPE.fields, *compiler.CARD.fields} <= set(code_in(REFERENCE))
    told = {word for code in code_in(SCENARIOS) for word in code.split()}
    words = {*notation.CLAUSES, *notation.ALIASES, *notation.ANSWER_VERBS}
    words.update(verb for game in BUILT_IN for verb in find_game(game).traits.priority_verbs)
    assert (words | set(spec.SHAPE.fields)) - told == set()


def test_every_built_in_deck_of_the_duels_is_described():
    decks = {deck for game in ("metamancers", "astral") for deck in find_game(game).catalogue.decks}
    assert decks - set(code_in(DECKS)) == set()


def test_the_limits_are_the_readers():
    limits = REFERENCE.partition("## Limits")[2]
    for told in (
        f"file | {textfile.MAX_BYTES >> 20} MiB",
        f"nesting | {jsonfile.MAX_DEPTH} ",
        f"number | {shapes.MAX_NUMBER:,},",
        f"text | {MAX_TEXT} ",
        f"id | {shapes.MAX_ID} ",
        f"X | {costs.MAX_X:,} ",
        f"melt value | {MAX_ANY_MELT} ",
    ):
        assert told in limits
