"""Deck lists as other programs write them, and lists that can be read in two ways."""

import pytest

import spellstack
from authoring.driving_tools import tool
from cardfile.samples import FILLERS, spell, write
from spellstack_tools.arena.entrants.arguments import Decks
from spellstack_tools.game_request import GameRequest

MAIN = [(4, card.replace("_", " ").title()) for card in FILLERS]
ORSA, KILN = (1, "Orsa the Kilnborn"), (1, "Roaring Kiln")
DECK, SIDE = [ORSA, KILN, *MAIN], [(2, "Smoulder"), (1, "Pit Foreman")]


def rows(cards, shape="{} {}"):
    return "".join(shape.format(*card) + "\n" for card in cards)


def read(tmp_path, text, game="metamancers", **arguments):
    game = spellstack.load(game, decks=write(tmp_path, text, "list.txt"), **arguments)
    deck = game.setup.decks[0]
    sizes = {section: sum(cards.values()) for section, cards in deck.sections.items()}
    return deck, sizes, "\n".join(game.notices)


ARENA, FORGE = "{} {} (KLN) 101", "{} {}+|KLN|1"
DEK = '<Cards CatID="1" Quantity="{}" Sideboard="%s" Name="{}" Annotation="0" />'
COD = '<card number="{}" name="{}"/>'
XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
LAYOUTS = {
    "MTGO with a heading": f"{rows(DECK)}\nSideboard\n{rows(SIDE)}",
    "MTGO's .dek": f"{XML}<Deck><NetDeckID>0</NetDeckID>\n"
    f"{rows(DECK, DEK % 'false')}{rows(SIDE, DEK % 'true')}</Deck>",
    "Arena": f"About\nName Red Heat\n\nCommander\n{rows([ORSA], ARENA)}\n"
    f"Companion\n{rows(SIDE[1:], ARENA)}\nDeck\n{rows(DECK[1:], ARENA)}\n"
    f"Sideboard\n{rows(SIDE, ARENA)}",
    "a companion that is listed once": f"Companion\n{rows(SIDE[1:])}\n{rows(DECK)}SB: 2 Smoulder",
    "Moxfield": rows(DECK, "{} {} (PLST) 2XM-33\u2605 *F* #Burn #!Own")
    + f"\nSIDEBOARD:\n{rows(SIDE, '{} {} (KLN) 12p *E*')}",
    "Archidekt": rows([ORSA], "{}x {} (kln) 1 [Commander{{top}}]")
    + rows(SIDE, "{}x {} (kln) 7 [Sideboard{{noDeck}},Burn]")
    + rows(DECK[1:], "{}x {} (kln) *F* [Burn,Mana (cheap)] ^To buy,#37d67a^"),
    "Archidekt with headings": f"Aggro\n{rows(DECK[:4], '{}x {} [Aggro]')}\n"
    f"Sideboard\n{rows(SIDE, '{}x {} [Sideboard]')}\nSpell\n{rows(DECK[4:8], '{}x {} [Spell]')}\n"
    f"Tempo\n{rows(DECK[8:], '{}x {} [Tempo]')}",
    "Forge": f"[metadata]\nName=Red Heat\nDeck Type=constructed\nTags=\n[Avatar]\n\n"
    f"[Main]\n{rows(DECK, FORGE)}[Sideboard]\n{rows(SIDE, FORGE)}[Planes]\n\n[Schemes]\n",
    "Cockatrice": f"// Mine\n\n// 42 Maindeck\n// 6 Creature\n{rows(DECK[:3])}\n// 36 Spell\n"
    f"{rows(DECK[3:])}\n\n// 3 Sideboard\n// 3 Spell\n{rows(SIDE, 'SB: {} {}')}",
    "Cockatrice's .cod": f'{XML}<cockatrice_deck version="1"><deckname>Red Heat</deckname>\n'
    f'<zone name="main">{rows(DECK, COD)}</zone><zone name="side">{rows(SIDE, COD)}</zone>'
    "</cockatrice_deck>",
    "counts last": rows(DECK, "{1} (KLN) x{0}") + rows(SIDE, "{1} x{0} (SB)"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_with_one_reading(tmp_path, layout):
    deck, _, notices = read(tmp_path, LAYOUTS[layout])
    assert deck.sections == {
        "metamancer": {"orsa": 1},
        "crucible": {"roaring_kiln": 1},
        "main": dict.fromkeys(FILLERS, 4),
        "sideboard": {"smoulder": 2, "pit_foreman": 1},
    }
    assert (deck.name, notices) == ("Red Heat" if "Red Heat" in LAYOUTS[layout] else "list", "")


GROUPS = f"{rows(DECK[:6])}\n{rows(DECK[6:])}"
FULL = [
    (4, name) for name in ("Cinder Hound", "Slag Runner", "Rust Leech", "Kiln Brute", "Mixed Scrap")
]
AS_SIDE, AS_MAIN = 'are read as "sideboard"', 'are read as "main"'


@pytest.mark.parametrize(
    ("text", "main", "side", "notice"),
    [
        (f"{rows(DECK)}\n{rows(SIDE)}", 40, 3, f":14: the 3 cards after the blank line {AS_SIDE}"),
        (f"Deck\n{rows(DECK)}\n\n{rows(SIDE)}\n", 40, 3, AS_SIDE),
        (f"{rows(DECK[1:])}\n{rows(SIDE)}\n{rows([ORSA])}", 40, 3, AS_SIDE),
        (f"{GROUPS}{rows(FULL)}\n{rows(SIDE)}", 60, 3, AS_SIDE),
        (f"{rows(DECK[:-1])}\n{rows([*SIDE, (1, 'Ember Imp')])}", 40, 0, AS_MAIN),
        (f"{GROUPS}\n{rows(SIDE)}", 43, 0, AS_MAIN),
        (f"Main\n{rows(DECK)}\n{rows(SIDE)}", 43, 0, AS_MAIN),
        (f"{rows(DECK)}\n# removal\n{rows(SIDE)}", 43, 0, AS_MAIN),
        (f"{rows(DECK)}\nMain\n{rows(SIDE)}", 43, 0, ""),
        (rows(DECK, "{} {}\n"), 40, 0, ""),
        (f"{rows(DECK[:2])}\n{rows(MAIN)}\nHot Temper", 40, 0, ""),
        (f"{GROUPS}\nSideboard\n{rows(SIDE, '{} {}' + chr(10))}", 40, 3, ""),
        (f"{rows(DECK)}SB:\n2 Smoulder\n\nCreatures\n1 Pit Foreman", 40, 3, 'as "sideboard"'),
        (f"{rows(DECK[:6])}\nSideboard\n{rows(SIDE)}\nTempo\n{rows(DECK[6:])}", 40, 3, AS_MAIN),
        (f"{rows(DECK)}Maybeboard\n2 Smoulder\n\nCreatures\n1 Pit Foreman", 41, 0, 'as "main"'),
        (f"{rows(DECK)}\n//Maybeboard\n{rows(SIDE)}1 Zzyzx", 40, 0, 'left out of the deck: "Smo'),
        (f"{rows(DECK)}\nCuts\n1x Smoulder [Cuts{{noDeck}},Sideboard]", 40, 0, "left out"),
        (f"{rows(DECK)}1x Smoulder [Burn,Maybeboard{{noDeck}}]", 41, 0, "first category"),
        (f"{rows(DECK)}\nRemoval (3)\n{rows(SIDE)}", 43, 0, 'as a heading: "Removal (3)"'),
        (f"{rows(DECK[1:])}SB: 1 Orsa", 40, 0, 'in "metamancer", since "sideboard" cannot'),
        (f"{rows(DECK)}Smoulder (KLN) 4", 41, 0, "one copy, since the number is no count"),
        (f"Smldr\n{rows(DECK)}", 40, 0, "read as the deck's name"),
        (f"List\n{rows(DECK)}", 40, 0, ""),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_the_reading_that_was_taken_is_told(tmp_path, text, main, side, notice):
    _, sizes, notices = read(tmp_path, text)
    assert (sizes["main"], sizes.get("sideboard", 0)) == (main, side)
    assert notice in notices if notice else not notices


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"{rows(DECK)}\nSidebord\n{rows(SIDE)}", ':14:1: unknown section "Sidebord"; did you'),
        (f"{rows(DECK)}\nSmolder\n1 Pit Foreman", ':14:1: unknown card "Smolder"; did you'),
        (f"{rows(DECK)}[Wishes]\n{rows(SIDE)}", ':13:1: unknown section "Wishes"'),
        (f"{rows(DECK)}2 Smoulder x3", ':13:1: unknown card "Smoulder x3"'),
        (f"{rows(DECK)}2 Smolder (KLN) 7 *F*", ':13:1: unknown card "Smolder"; did you'),
        (f"{XML}<Deck>\n{rows([('two', 'Douse')], DEK % 'true')}</Deck>", ":3:1: expected a count"),
        (f"{XML}<Deck>\n<Cards", ":3:1: this XML is damaged"),
        (f"{XML}<html/>", "no deck of MTGO or Cockatrice"),
        (f'{XML}<!DOCTYPE Deck [<!ENTITY a "b">]><Deck/>', "no DOCTYPE"),
        (f"{'1 ' * 400}\n" * 300, "limit of 200000 characters"),
        (f"<Deck>{'<Cards/>' * 2_001}</Deck>", "limit of 2000 entries"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_refusal_names_its_cause(tmp_path, text, told):
    with pytest.raises(spellstack.CardFileError) as refusal:
        read(tmp_path, text)
    assert told in str(refusal.value)


def test_a_name_may_look_like_a_count_or_a_mark(tmp_path):
    names = {"a": "Zap", "b": "Zap 2", "c": "Zap (Old)", "d": "Zap // Zip", "e": "Zap+"}
    cards = write(tmp_path, cards=[spell(id=key, name=name) for key, name in names.items()])
    listed = rows([(3, name) for name in names.values()], "{}x {} (KLN) 7 [Burn]")
    main = read(tmp_path, rows(DECK) + listed, cards=cards)[0].sections["main"]
    assert [main[key] for key in names] == [3] * 5


def test_the_games_that_have_no_sideboard(tmp_path):
    wood = spellstack.load("astral").setup.decks[0].sections
    main = rows((copies, card) for card, copies in wood["main"].items())
    deck, _, notices = read(tmp_path, f"Deck\n{main}\nSideboard\n2 Soot Whelp", "astral")
    assert (deck.sections, "astral has no sideboard" in notices) == (wood, True)
    deck, _, notices = read(tmp_path, f"{main}\n2 Soot Whelp", "astral")
    assert (deck.sections["main"]["soot_whelp"], AS_MAIN in notices) == (2, True)
    deck, _, _ = read(tmp_path, "[Main]\n1 Adventurer|MM\n2 Anvil Crab|MM", "magemaster")
    assert deck.sections == {"adventurer": {"adventurer": 1}, "omens": {"anvil_crab": 2}}
    deck, _, _ = read(tmp_path, "Mainboard\n2x Axe (rlm) 4\n\nMaybeboard\n1x Armour", "realm")
    assert deck.sections == {"omens": {"axe": 2}}


def test_whatever_takes_a_list_tells_its_reading_once(tmp_path):
    path = write(tmp_path, f"{rows(DECK)}\n{rows(SIDE)}", "list.txt")
    for command in ("decks check", "cards show --deck", "duel --option turn_limit=1 --deck"):
        done = tool(*command.split(), path)
        assert (done.status, done.err.count(AS_SIDE)) == (0, 1), command
    decks = Decks(GameRequest(game="metamancers"))
    decks.number(str(path))
    assert [AS_SIDE in notice for notice in decks.notices] == [True]
    assert spellstack.load().notices == ()
