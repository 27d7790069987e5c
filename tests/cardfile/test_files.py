"""Files as people save them, and the limits on a file."""

import json
import unicodedata

import pytest

import spellstack
from cardfile.samples import creature, deck_with, problems, spell, text_of, write
from spellstack.cardfile.textfile import MAX_BYTES
from spellstack.testing.card_suite import Suite

NAME = "Salamandre brûlée 火"
CLEAN = text_of(cards=[creature(name=NAME, keywords=["taunt"])], decks=[deck_with("test_newt")])

SAVED = {
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16, big-endian, no mark": CLEAN.encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "escapes": json.dumps(json.loads(CLEAN)),
    "a schema": CLEAN.replace("{", '{"$schema": "cards.schema.json",', 1),
    "3.0 for 3": CLEAN.replace('": 1,', '": 1.0,').replace('": 4,', '": 4e0,'),
    "letter case": CLEAN.replace("taunt", "TAUNT").replace("creature", "Creature"),
    "names in a deck": CLEAN.replace("slag_bolt", "slag BOLT").replace("cave_in", "Cave-in"),
    "wide letters": CLEAN.replace("douse", "\uff44\uff4f\uff55\uff53\uff45"),
    "accents typed apart": CLEAN.replace(
        '"test_newt": 1', f'"{unicodedata.normalize("NFD", NAME)}": 1'
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_means_the_same_however_it_was_saved(how, tmp_path):
    clean = spellstack.load(decks=write(tmp_path, CLEAN, "clean.json"))
    saved = spellstack.load(decks=write(tmp_path, SAVED[how]))
    assert saved.cards["test_newt"].name == NAME
    assert (saved.cards, saved.setup.decks) == (clean.cards, clean.setup.decks)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_place_is_the_same_however_the_file_was_saved(encoding, newline, tmp_path):
    text = text_of(cards=[creature(name=NAME, attack="lots")]).replace("\n", newline)
    [problem] = problems(tmp_path, text.encode(encoding))
    assert (problem.line, problem.column, problem.field) == (8, 7, "attack")


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("", None, "is empty"),
        ('{"format": 1,\n// mine\n"cards": []}', 2, "no comments"),
        ('{"format": 1,\n"cards": [],\n}', 2, "no trailing comma"),
        ('{"format": 1\n"cards": []}', 1, "a comma is missing"),
        ('{"format": 1,\n"about": "mine,\n"cards": []}', 2, "a closing quote"),
        ("{\n'format': 1}", 2, "straight double quotes"),
        ("{\n\u201cformat\u201d: 1}", 2, "straight double quotes"),
        ('{"format": 1,\n"cards": [', 2, "a closing bracket is missing"),
        (b'{"format": 1,\n"about": "\x81"}', 2, "save the file as UTF-8"),
        ('{"format": 1,\n"about": "\\ud83d"}', 2, "half of a character"),
        ('```json\n{"format": 1}', 1, "this fence is Markdown"),
        ("[]", 1, 'such as {"format": 1, "cards"'),
        (json.dumps(spell()), 1, 'such as {"format": 1, "cards"'),
        ('{"cards": []}', 1, '"format" is missing'),
        ('{"format": 1,\n"card": []}', 2, 'did you mean "cards"?'),
        ('{"format": 1,\n"cards": {}}', 2, "expected a list"),
        ('{"novelty": 1,\n"format": 2}', 2, "it takes a newer release"),
        ('{"format": 1,\n"game": "astrel"}', 2, 'did you mean "astral"?'),
        ('{"format": 1, "cards": [],\n"cards": []}', 2, 'the key "cards" comes twice'),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_cause(content, line, message, tmp_path):
    [problem] = problems(tmp_path, content)
    assert (problem.file, problem.line) == (str(tmp_path / "cards.json"), line)
    assert message in problem.message


def test_a_repeated_key_names_its_card(tmp_path):
    text = text_of(cards=[creature()]).replace('"defense": 0', '"defense": 0,\n"attack": 9')
    [problem] = problems(tmp_path, text)
    assert (problem.line, problem.card, problem.field) == (11, "test_newt", "attack")


def test_a_key_may_be_repeated_inside_a_section_that_is_itself_repeated(tmp_path):
    found = problems(tmp_path, '{"format": 1, "cards": {"a": 1, "a": 2}, "cards": []}')
    assert [problem.field for problem in found] == ["cards.a", "cards"]


def test_the_size_of_a_file(tmp_path):
    assert problems(tmp_path, text_of().ljust(MAX_BYTES)) == []
    [problem] = problems(tmp_path, text_of().ljust(MAX_BYTES + 1))
    assert "limit of 16 MiB" in problem.message


def nested(depth):
    amount = 1
    for _ in range(depth):
        amount = {"plus": [1, amount]}
    return spell({"do": "draw", "amount": amount})


def test_the_depth_of_a_file(tmp_path):
    assert problems(tmp_path, cards=[nested(29)]) == []
    for content in (text_of(cards=[nested(30)]), "[" * 1_000_000):
        [problem] = problems(tmp_path, content)
        assert "limit of 64" in problem.message


def test_brackets_in_text_are_no_nesting(tmp_path):
    assert problems(tmp_path, cards=[spell(flavor='"[{\\' * 100)]) == []


@pytest.mark.parametrize(
    "content",
    ['"' + '\\"' * 500_000, '{"about": "' + "\\\n" * 500_000, '{"a": ' + "9" * 1_000_000 + "x"],
    ids=["quotes", "escapes", "digits"],
)
def test_text_that_would_make_a_search_quadratic_is_refused(content, tmp_path):
    assert len(problems(tmp_path, content)) == 1


def test_a_folder_gives_its_json_files_once_each(tmp_path):
    for folder in ("sets", ".git", "odd.json"):
        (tmp_path / folder).mkdir()
    inner = write(tmp_path / "sets", name="A.JSON", cards=[spell()])
    write(tmp_path / ".git", "not JSON")
    write(tmp_path, "not JSON", "notes.txt")
    suite = Suite([tmp_path, inner], beside=[tmp_path / "sets" / ".." / "sets" / "A.JSON"])
    assert (suite.card_count, suite.problems) == (1, [])


def test_one_bad_file_hides_no_other(tmp_path):
    write(tmp_path, "{", "a.json")
    write(tmp_path, name="b.json", cards=[creature(attack=-1)])
    found = Suite([tmp_path]).problems
    assert [problem.file[-6:] for problem in found] == ["a.json", "b.json"]


@pytest.mark.parametrize("name", ["\u201cZap\u201d", '\u201cZap"', "'Zap'", "\u2018Z\u2019p\u2019"])
def test_a_check_reads_on_past_wrong_quotes(tmp_path, name):
    text = text_of(cards=[spell({"do": "drw"})]).replace('"Test Zap"', name)
    assert [problem.message for problem in problems(tmp_path, text)] == [
        'JSON needs straight double quotes (") here',
        'unknown verb "drw"; did you mean "draw"?',
    ]


def test_quotes_inside_a_text_are_no_error(tmp_path):
    text = text_of(cards=[spell(flavor="\u201cOw\u201d, 'he': said")]).replace(
        "1,", "1, // mine", 1
    )
    assert [p.message for p in problems(tmp_path, text)] == [
        "JSON has no comments: remove this one"
    ]
