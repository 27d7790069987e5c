"""Any upload is refused after little work, with its first errors and a count of the others."""

import json
import re
from collections import Counter
from difflib import SequenceMatcher
from random import Random

import pytest

import spellstack
from authoring.driving_tools import tool
from cardfile.samples import creature, deck, spell, write
from spellstack.effects.syntax import shapes
from spellstack.server.card_registry import CardRegistry
from spellstack.server.errors import ApiError
from spellstack.server.limits import Limits

DRAW = {"do": "draw"}
LIMITS = Limits(upload_bytes=32 * 1024)  # All the work is in proportion to this.
MISSPELT = deck(main={f"slag_bolt_{n}": 1 for n in range(1_000)})


def alike(count, length):
    chance = Random(count)
    return ["".join(chance.choices("ab", k=length)) for _ in range(count)]


def keyword(name, *effects):
    return {"id": name, "reminder": "?", "abilities": [{"when": "enter", "effects": effects}]}


UPLOADS = {
    "names": {"decks": [MISSPELT]},
    "decks": {"decks": [deck(id=f"d{n}", main=["slag_blot"] * 40) for n in range(50)]},
    "long names": {
        "cards": [spell(id=name) for name in alike(100, 64)],
        "decks": [deck(main=alike(200, 64))],
    },
    "keys of the file": {f"card_{n}": 1 for n in range(2_000)},
    "keys of a card": {"cards": [spell(**{f"flavor_{n}": 1 for n in range(2_000)})]},
    "verbs": {"cards": [spell(*[DRAW] * 1_000, *[{"do": "drwa"}] * 1_000)]},
    "keywords": {"cards": [creature(id=f"c{n}", keywords=["priro"] * 9) for n in range(150)]},
    "a keyword for no type": {
        "keywords": [keyword("k", *[DRAW] * 2_000, {"do": "destroy", "on": "you"})]
    },
    "a keyword on every card": {
        "keywords": [keyword("k", *[DRAW] * 1_000)],
        "cards": [creature(id=f"c{n}", keywords=["k"]) for n in range(150)],
    },
}


@pytest.fixture(scope="module")
def refusal():
    library = CardRegistry()
    library.catalogue("metamancers")
    rules = library.rules("metamancers", 0, {}, False, False)

    def upload(sections):
        text = json.dumps({"format": 1, **sections}, separators=(",", ":"))
        assert len(text) <= LIMITS.upload_bytes
        with pytest.raises(spellstack.CardFileError) as error:
            library.game_with_uploads(rules, [], [("mine.json", text)], LIMITS)
        return str(ApiError.from_exception(error.value))

    return upload


@pytest.mark.parametrize("name", UPLOADS)
def test_the_work_is_bounded(name, refusal, monkeypatch):
    work = Counter()

    def count(owner, method):
        real = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *args: work.update([method]) or real(*args))

    count(SequenceMatcher, "real_quick_ratio")
    count(SequenceMatcher, "find_longest_match")
    count(shapes.Shape, "accepts")
    refusal(UPLOADS[name])
    assert work["real_quick_ratio"] < 10_000
    assert work["find_longest_match"] < 2_000
    assert 0 < work["accepts"] < 7_000
    assert not name.startswith("keys") or work["accepts"] < 10


@pytest.mark.parametrize(("name", "errors"), [("names", 1_000), ("decks", 2_000)])
def test_the_refusal_suggests_for_the_first_and_counts_the_rest(name, errors, refusal):
    *told, last = refusal(UPLOADS[name]).splitlines()
    assert told[0].endswith('did you mean "slag_bolt"?')
    assert len(told) + int(re.fullmatch(r"and (\d+) more errors", last)[1]) == errors


def test_a_long_key_leaves_room_for_its_error(refusal):
    assert "unknown card" in refusal({"decks": [deck(main={"x" * 5_000: 1})]})


def test_a_check_counts_what_it_does_not_tell(tmp_path):
    path = write(tmp_path, decks=[MISSPELT])
    *told, rest = tool("cards", "check", path, "--json").json["errors"]
    assert (len(told), rest["more"], rest["field"]) == (50, 950, "main.slag_bolt_50")
    assert all("did you mean" in each["message"] for each in told)
    assert tool("cards", "check", path).out.endswith("0 cards checked: 1000 errors.\n")
    listed = write(tmp_path, "1 Slag Blot\n" * 60, "burn.txt")
    assert "more errors from here on" in tool("decks", "check", listed, "--game=metamancers").out
