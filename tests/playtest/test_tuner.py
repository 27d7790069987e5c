"""`spellstack decks tune`, `decks list` and `decks show`."""

import json

import pytest

import spellstack
from arena.runs import command, write
from spellstack.loading.registry import BUILT_IN, find_game

DUDS = [{"id": f"dud_{n}", "name": f"Dud {n}", "type": "spell", "cost": 99} for n in range(8)]
OGRES = [
    {"id": f"ogre_{n}", "name": f"Ogre #{n}", "type": "creature", "attack": 9, "life": 30}
    for n in range(2)
]
QUICKLY = ("--games=30", "--workers=1", "--against=ashen_raid", "--option=life=20")


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, "set.json", json.dumps({"format": 1, "game": "astral", "cards": DUDS + OGRES}))
    write(tmp_path, "poor.txt", "".join(f"4 {dud['id']}\n" for dud in DUDS))
    return tmp_path


def tune(folder, *args):
    return json.loads(command(folder, "decks", "tune", *args, *QUICKLY, "--json")[0])


def test_it_writes_a_better_legal_deck_from_the_pool_and_keeps_what_is_locked(folder):
    locks = [f"--lock={dud['id']}" for dud in DUDS[2:]]
    tuned = tune(folder, "poor.txt", "--pool=set.json", "--swaps=6", *locks)
    assert tuned["gain_low"] > 0
    assert tuned["gain"] == pytest.approx(tuned["after"]["score"] - tuned["before"]["score"])
    game = spellstack.load("astral", decks=folder / tuned["output"], cards=[folder / "set.json"])
    written = game.setup.decks[0].sections
    assert (tuned["output"], written) == ("poor-tuned.txt", tuned["deck"]["sections"])
    assert [written["main"][dud["id"]] for dud in DUDS[2:]] == [4] * 6
    assert sum(written["main"].values()) == 32
    assert sum(swap["copies"] for swap in tuned["swaps"]) == 6
    for swap in tuned["swaps"]:
        assert (swap["out"][:3], swap["into"][:4], swap["out_played"]) == ("dud", "ogre", 0)
        assert min(swap["into_played"], swap["estimated_gain"]) > 0


def test_with_nothing_better_in_the_pool_it_writes_nothing(folder):
    flags = ("poor.txt", "--cards=set.json", "--pool=dud_0", *QUICKLY, "--games=4")
    assert "no list is written" in command(folder, "decks", "tune", *flags)[0]
    assert sorted(path.name for path in folder.iterdir()) == ["poor.txt", "set.json"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("", "name the deck to tune"),
        ("wildwod", 'did you mean "wildwood"'),
        ("poor.txt", "dud_0"),
        ("wildwood --lock skyshard", "wildwood has no skyshard"),
        ("wildwood --pool skyshrd", 'did you mean "skyshard"'),
        ("wildwood --pool none.json", "none.json: there is no such file"),
        ("wildwood --output poor.txt", "poor.txt is there already"),
        ("standard --game realm", "the players share the cards"),
    ],
)
def test_unusable_arguments(folder, args, message):
    assert message in command(folder, "decks", "tune", *args.split(), status=2)[1]
    assert sorted(path.name for path in folder.iterdir()) == ["poor.txt", "set.json"]


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_deck_is_listed_and_reads_back_as_it_is_shown(tmp_path, game):
    decks = find_game(game).catalogue.decks
    listed = json.loads(command(tmp_path, "decks", "list", f"--game={game}", "--json")[0])
    assert [deck["id"] for deck in listed["decks"]] == [*decks]
    for deck in decks.values():
        shown = command(tmp_path, "decks", "show", deck.id, f"--game={game}")[0]
        again = spellstack.load(game, decks=tmp_path / write(tmp_path, "deck.txt", shown))
        assert (again.setup.decks[0].name, again.setup.decks[0].sections) == (
            deck.name,
            deck.sections,
        )
