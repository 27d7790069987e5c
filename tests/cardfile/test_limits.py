"""A card file cannot run code, read other files or keep the reader busy. Work is counted here."""

import sys

import pytest

from cardfile.samples import creature, problems, spell, write
from spellstack.cardfile import card_loader, size_limits
from spellstack.cardfile.card_loader import load_cards
from spellstack.loading.registry import find_game
from spellstack.testing.card_suite import Suite

DRAW = {"do": "draw"}


@pytest.fixture
def reads(monkeypatch):
    """A list that grows by one for each reading of a card."""
    done, read_card = [], card_loader.read_card

    def counted(*arguments):
        done.append(None)
        return read_card(*arguments)

    load_cards(find_game("metamancers").catalogue, [])  # The built-in cards are not to be counted.
    monkeypatch.setattr(card_loader, "read_card", counted)
    return done


@pytest.mark.parametrize("flaws", [{}, {"flavr": "?", "token": "yes"}])
def test_each_of_many_cards_is_read_once(flaws, reads, tmp_path):
    found = problems(tmp_path, cards=[spell(id=f"card_{n}", **flaws) for n in range(1_000)])
    assert (len(found), len(reads)) == (1_000 * len(flaws), 1_000)


def test_a_card_with_endless_mistakes_gives_the_first_and_says_so(reads, tmp_path):
    found = problems(tmp_path, cards=[spell(*[{"do": "drwa"}] * 100), creature(attack=-1)])
    assert (len(found), found[-1].card, len(reads)) == (52, "test_newt", 2)
    assert "there may be more mistakes" in found[0].message


def test_once_the_budget_is_spent_each_card_gives_its_first_error(monkeypatch, tmp_path):
    monkeypatch.setattr(size_limits, "EXTRA_BYTES", 0)
    found = problems(tmp_path, cards=[spell(id=name, flavr="?", token=1) for name in "abc"])
    assert [(each.card, each.field) for each in found] == [
        *(("a", None), ("a", "flavr"), ("a", "token"), ("b", "flavr"), ("c", "flavr"))
    ]


def test_the_size_of_a_card_counts_its_keywords(tmp_path):
    keyword = {"id": "vast", "reminder": "?", "abilities": [{"effects": [DRAW] * 3_000}]}
    cards = [creature(keywords=["vast"], abilities=keyword["abilities"]), spell(*[DRAW] * 5_000)]
    found = problems(tmp_path, keywords=[keyword], cards=cards)
    assert ["limit of 64 KiB" in problem.message for problem in found] == [True, True]


def test_a_keyword_cannot_multiply_a_file_without_end(reads, monkeypatch, tmp_path):
    monkeypatch.setattr(size_limits, "EXTRA_BYTES", 2**14)
    keyword = {"id": "vast", "reminder": "?", "abilities": [{"effects": [DRAW] * 100}]}
    cards = [creature(id=f"card_{n}", keywords=["vast"]) for n in range(500)]
    [problem] = problems(tmp_path, keywords=[keyword], cards=cards)
    assert "the keywords of all these cards" in problem.message
    assert len(reads) == 0


NESTS = {
    "if": lambda inner: {"do": "if", "if": {"exists": "creature"}, "then": [inner]},
    "may": lambda inner: {"do": "may", "effects": [inner]},
    "repeat": lambda inner: {"do": "repeat", "times": 1_000_000, "effects": [inner]},
}


@pytest.mark.parametrize("verb", NESTS)
def test_the_deepest_nesting_gives_text_of_its_own_size(verb, tmp_path):
    effect = DRAW
    for _ in range(28):
        effect = NESTS[verb](effect)
    suite = Suite([write(tmp_path, cards=[spell(effect)])])
    assert suite.problems == []
    assert len(suite.loaded_games[0].cards()[0].card.info.text) < 28 * 100


def test_a_file_runs_no_code_and_opens_no_other(tmp_path):
    secret = write(tmp_path, name="secret.txt", cards=[creature()])
    code = f"__import__('os').remove('{secret.name}')"
    texts = [code, "{0.__class__}", "{subject.card}", "%(name)s", "{{7*7}}", str(secret)]
    scenarios = [{"name": "formula", "given": {"turn": f"={code}"}}]
    for at in range(len(texts)):
        given = {"p1": {"hand": [f"card_{at}"]}}
        steps = [f"p1 play card_{at}", {"expect": {"events": [{"kind": "play"}]}}, "settle"]
        scenarios.append({"name": "plays", "given": given, "steps": steps})
    cards = [spell(id=f"card_{at}", name=text) for at, text in enumerate(texts)]
    path = write(tmp_path, **{"$schema": str(secret)}, cards=cards, scenarios=scenarios)

    def run():
        executed = [scenario.execute() for scenario in Suite([path]).scenarios()]
        return [failure is None for _, failure in executed], executed

    run()  # So that whatever is imported late is imported.
    heard, listening = [], [True]
    sys.addaudithook(lambda event, args: heard.append((event, args[:1])) if listening else None)
    try:
        passed, executed = run()
    finally:
        listening.clear()
    assert passed == [False] + [True] * len(texts)
    for text, (runner, _) in zip(texts, executed[1:], strict=True):
        assert any(text in event.text for event in runner.history)
    assert {str(args[0]) for event, args in heard if event == "open"} == {str(path)}
    risky = ("exec", "import", "os.", "subprocess", "socket", "ctypes")
    assert [event for event, _ in heard if event.startswith(risky)] == []
