"""`spellstack decks check`, and plain lists wherever a deck is given."""

import json

import pytest

import spellstack
import support.parley  # noqa: F401 (registers the game)
from authoring.driving_tools import tool
from cardfile.samples import FILLERS, deck, spell, write
from spellstack_tools.arena.entrants.arguments import Decks
from spellstack_tools.arena.entrants.entrants_file import read_entrants
from spellstack_tools.game_request import GameRequest

BASE = "1 Orsa\nRoaring Kiln\n" + "".join(f"4 {card}\n" for card in FILLERS)


@pytest.fixture
def listed(tmp_path):
    return lambda text, name="my deck.txt": write(tmp_path, text, name)


def loaded(path, **arguments):
    return spellstack.load(decks=path, **arguments).setup.decks[0]


def errors(*arguments):
    report = tool("decks", "check", *arguments, "--json").json
    return [
        (e["line"], e["message"]) for each in [*report["decks"], report] for e in each["errors"]
    ]


@pytest.mark.parametrize(
    "line",
    [
        *("3 Fiery Sparks", "3x fiery sparks", "3 X FIERY_SPARKS", "3\u00d7 Fiery-Sparks"),
        *("Fiery Sparks x3", "Fiery Sparks x 3", "Fiery Sparks (3)", "Fiery Sparks: 3"),
        *("3\tFiery Sparks", "3,Fiery Sparks", "Fiery Sparks;3", '3,"Fiery Sparks"'),
        *("- 3 Fiery Sparks", "3.0 Fiery Sparks", " 3\u00a0Fiery  Sparks ", "x3 Fiery Sparks"),
        *("3 Fiery Sparks # the combo", "3 Fiery Sparks // x4", "3 Fiery Sparks (SPK) 12"),
        *("2 Fiery Sparks\nFiery Sparks", "Embers (3)\n-----\n3 Fiery Sparks\nTotal: 43 cards"),
    ],
)
def test_a_line_as_people_write_it(listed, line):
    assert loaded(listed(BASE + line)).sections["main"]["fiery_sparks"] == 3


@pytest.mark.parametrize(
    "heading", ["Sideboard", "SIDEBOARD (2):", "// Side", "[sideboard]", "SB:"]
)
def test_a_heading(listed, heading):
    text = f"{BASE}{heading}\nCreatures\n2 Mourner"
    assert loaded(listed(text)).sections["sideboard"] == {"mourner": 2}


def test_cards_go_where_their_label_or_their_type_says(listed):
    deck = loaded(listed(f"SB: 2 Douse\nHot Temper\nTalents: Scrap Dealer, Parting Blaze\n{BASE}"))
    sizes = {name: sum(cards.values()) for name, cards in deck.sections.items()}
    assert sizes == {"metamancer": 1, "crucible": 1, "main": 40, "sideboard": 2, "talents": 3}
    assert (deck.id, deck.name) == ("my_deck", "my deck")


@pytest.mark.parametrize("title", ["Kiln Rush", "Burn 2", "2026 Burn", "Fiery Sparks Deck"])
def test_a_title(listed, title):
    assert loaded(listed(f"# mine\n\n{title}\nAuthor: me\n{BASE}")).name == title


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_list_as_windows_saves_it(listed, tmp_path, encoding):
    cards = write(tmp_path, cards=[spell(name="Éclair d'Été"), spell(id="sins", name="7 Sins")])
    text = f"{BASE}2 eclair d\u2019ete\n7 Sins\n".replace("\n", "\r\n")
    main = loaded(listed(text.encode(encoding)), cards=cards).sections["main"]
    assert (main["test_zap"], main["sins"]) == (2, 1)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (f"Slag Blot\n{BASE}", 1, 'did you mean "Slag Bolt"?'),
        (f"2 Zzyzx\n{BASE}", 1, 'unknown card "Zzyzx"'),
        (f"Zzyzx x2\n{BASE}", 1, 'unknown card "Zzyzx"'),
        (f"Fiery Sparks\n{BASE}2 Fiery Sparks", 1, 'put "Name:" before it'),
        (f"{BASE}Zzyzx", 13, 'unknown card "Zzyzx"'),
        (f"{BASE}1. Fiery Sparks", 13, "unknown card"),
        (f"{BASE}Wishlist:", 13, 'unknown section "Wishlist"'),
        (f"{BASE}-1 Douse", 13, "expected a count"),
        (f"{BASE}2.5 Douse", 13, "expected a count"),
        (f"{BASE}99999999999 Douse", 13, "expected a count"),
        (f"{BASE}Game: astral", 13, "the game is metamancers"),
        (BASE + "x" * 2000, 13, "longer than the limit"),
        (BASE + "Douse\n" * 2_000, None, "longer than the limit"),
        (BASE.encode() + b"1 \x81clair\x8d", 13, "save the file as UTF-8"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_no_line_that_might_be_a_card_is_dropped(listed, text, line, message):
    [(at, told)] = errors(listed(text))
    assert (at, message in told) == (line, True), told


def test_every_reason_comes_in_one_run(listed):
    path = listed("Orsa\n\nMain\n4 Slag Blot\n5 Douse\nTalents: 8 Hot Temper\n")
    assert errors(path) == [
        (1, '"crucible" must have exactly one card, not 0'),
        (3, '"main" must have 40 to 60 cards, not 9'),
        (4, 'unknown card "Slag Blot"; did you mean "Slag Bolt"?'),
        (5, "douse has 5 copies, and 4 are allowed"),
        (6, '"talents" must have 0 to 7 cards, not 8'),
    ]
    assert tool("decks", "check", path).status == 1
    with pytest.raises(spellstack.CardFileError, match=r"deck\.txt:5:1: douse has 5"):
        loaded(path)


def test_a_misspelt_card_does_not_make_a_full_deck_short(listed):
    assert [line for line, _ in errors(listed(BASE.replace("douse", "duose")))] == [6]


def test_a_json_deck_gets_every_reason_too(tmp_path):
    path = write(tmp_path, decks=[deck(main={"slag_blot": 4, "douse": 5}), deck(id="fine")])
    assert errors(path) == [
        (8, '"main" must have 40 to 60 cards, not 9'),
        (9, 'unknown card "slag_blot"; did you mean "slag_bolt"?'),
        (10, "douse has 5 copies, and 4 are allowed"),
    ]
    verdicts = tool("decks", "check", path, "--json").json["decks"]
    assert [verdict["legal"] for verdict in verdicts] == [False, True]


def test_ids_and_lists_of_any_game(listed):
    done = tool("decks", "check", "Kiln Rush", "wildwood", listed("4 Acorn Courier"), "--json")
    assert [(deck["game"], deck["legal"]) for deck in done.json["decks"]] == [
        ("metamancers", True),
        ("astral", True),
        ("astral", False),
    ]
    assert tool("decks", "check", listed("6 Jab\nAllies\n4 Guard"), "--game", "parley").status == 0
    assert 'did you mean "wildwood"?' in tool("decks", "check", "wildwod").err


def test_an_entrant_may_bring_a_list(listed):
    listed(BASE)
    entrants = [{"name": name, "command": "greedy", "deck": "my deck.txt"} for name in "ab"]
    decks = Decks(GameRequest(game="metamancers"))
    first, _ = read_entrants(
        listed(json.dumps({"format": 1, "entrants": entrants}), "e.json"), decks
    )
    assert decks.setups[first.deck].decks[0].sections["main"] == dict.fromkeys(FILLERS, 4)
