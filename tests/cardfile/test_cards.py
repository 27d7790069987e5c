"""What the reader says of a broken card, keyword or deck."""

import pytest

import spellstack
from cardfile.samples import FILLERS, creature, deck, deck_with, problems, spell, text_of, write
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.loading.registry import find_game
from spellstack.testing.card_suite import Suite
from spellstack.text import nearest

DRAW = [{"do": "draw"}]
PITTING = {
    "id": "test_pitting",
    "numbered": True,
    "reminder": "As it enters, gain {n} health.",
    "abilities": [{"as": "enter", "what": "self", "effects": [{"do": "heal", "amount": "n"}]}],
}


def hit(**keys):
    return {"do": "damage", "on": "opponent", "amount": 1, **keys}


def able(**keys):
    return creature(abilities=[{"effects": DRAW, **keys}])


PICK = {"do": "choose", "from": "creature", "as": "marked"}
HUNT = {"do": "choose_type", "subtypes": ["golem", "demon"], "as": "hunted"}

BROKEN = [
    (spell(type="spel"), "type", 'did you mean "spell"?'),
    (spell(efects=[]), "efects", 'did you mean "effects"?'),
    (spell(attack=1), "attack", 'type spell cannot have "attack"'),
    (spell(id="2 fast"), "id", "letters, digits and underscores"),
    (spell(name=None), "name", "got null"),
    (spell(name="x" * 501), "name", "limit of 500 characters"),
    (
        {key: value for key, value in creature().items() if key != "attack"},
        None,
        '"attack" is missing',
    ),
    (creature(attack=-1), "attack", "from 0 to 1000000, got -1"),
    (creature(attack=1.5), "attack", "a whole number"),
    (creature(attack=True), "attack", "got true"),
    (creature(attack="3"), "attack", "write it without quotes"),
    (spell(cost={"irn": 1}), "cost.irn", 'did you mean "iron"?'),
    (spell(cost={"iron": "x", "any": "x"}), "cost.any", "for one metal only"),
    (spell(hit(do="damgae")), "effects[0].do", 'did you mean "damage"?'),
    (spell({"on": "you"}), "effects[0]", '"do" is missing'),
    (spell(hit(), hit(kind="fier")), "effects[1].kind", 'did you mean "fire"?'),
    (spell(hit(on="vitcim"), targets={"victim": "any"}), "effects[0].on", 'mean "victim"?'),
    (spell(hit(on="creature")), "effects[0].on", 'write {"all": "creature"}'),
    (spell(hit(on="all creatures")), "effects[0].on", 'write {"all": "creature"}'),
    (spell(cost=2), "cost", 'such as {"iron": 1, "any": 2}, got 2'),
    (spell(melt=2), "melt", "its keys may be: any, copper, gold"),
    (spell(hit(amount="x")), "effects[0].amount", 'unknown amount "x"'),
    (spell(hit(amount="you.helth")), "effects[0].amount", 'did you mean "health"?'),
    (spell(hit(amount={"plus": [1]})), "effects[0].amount.plus", "two or more"),
    (spell({"do": "destroy", "on": "you"}), "effects[0].on", "always a player"),
    (spell({"do": "prevent"}), "effects[0].do", 'only in a "before" ability'),
    (spell({"do": "create", "card": "clay_gollem"}), "effects[0].card", 'mean "clay_golem"?'),
    (spell(targets={"it": "crucible"}), "targets.it", "can never be targeted"),
    (spell(targets={"it": {"is": "card", "in": "hand"}}), "targets.it", 'use "choose"'),
    (spell(targets={"you": "player"}), "targets.you", "cannot be a name: it is a selector"),
    (spell({"do": "roll", "as": "n"}), "effects[0].as", "it means a keyword's number"),
    (spell(hit(amount="x")), "effects[0].amount", "there is no X unless a cost"),
    (
        able(when="state", effects=[{"do": "spend"}], **{"global": True, "if": "your turn"}),
        "abilities[0].effects[0]",
        "nothing to spend",
    ),
    (spell(abilities=[{"effects": DRAW}]), "abilities[0]", "never in play"),
    (able(wen="enter"), "abilities[0].wen", 'did you mean "when"?'),
    (able(when="destroid"), "abilities[0].when", 'did you mean "destroyed"?'),
    (able(before="play"), "abilities[0].before", '"before" works only on'),
    (
        able(when="enter", effects=[hit(amount="event.amount")]),
        "abilities[0].effects[0].amount",
        "no event with an amount",
    ),
    (creature(keywords=["tuant"]), "keywords[0]", 'did you mean "taunt"?'),
    (creature(keywords=["taunt", "Taunt"]), "keywords[1]", "has this keyword already"),
    (creature(keywords=["taunt 2"]), "keywords[0]", "takes no number"),
    (creature(keywords=["powered"]), "keywords[0]", 'write it as "powered 2"'),
    (creature(keywords=["powered -1"]), "keywords[0]", "a whole number, from 0"),
    (creature(keywords=["powered 1.5"]), "keywords[0]", "a whole number, from 0"),
    (creature(keywords=["powered x"]), "keywords[0]", "no X in its cost"),
    (spell(keywords=["taunt"]), "keywords[0]", "type spell cannot have taunt"),
    (
        creature(
            abilities=[{"effects": [PICK]}, {"when": "attack", "what": "marked", "effects": DRAW}]
        ),
        "abilities[1].what",
        '"marked" was named in another ability',
    ),
    (spell(HUNT, hit(on="hunted")), "effects[1].on", 'write "chosen_type": "hunted"'),
    (spell(HUNT, hit(amount="hunted")), "effects[1].amount", '"hunted" is a type'),
    (spell(HUNT | {"subtypes": "golem"}), "effects[0].subtypes", "two or more different"),
    (
        spell(hit(on={"all": "card", "chosen_type": "golem"})),
        "effects[0].on.chosen_type",
        "unknown chosen type",
    ),
    (spell({"do": "gain", "what": "health"}), "effects[0].what", 'with the verb "heal"'),
    (
        spell({"do": "modify", "stat": "health", "add": -1, "on": "you"}),
        "effects[0].on",
        'use "heal" or "lose"',
    ),
    (
        spell(hit(on={"all": "card", "with": {"cost": 2}})),
        "effects[0].on.with.cost",
        'such as {"equals": 2}',
    ),
]


@pytest.mark.parametrize(("card", "field", "message"), BROKEN, ids=[case[2] for case in BROKEN])
def test_a_broken_card_is_named_with_its_field(card, field, message, tmp_path):
    [problem] = problems(tmp_path, cards=[card])
    assert (problem.card, problem.field) == (card["id"], field)
    assert message in problem.message


def test_an_error_reads_as_file_line_column_card_and_field(tmp_path):
    [problem] = problems(tmp_path, cards=[spell(hit(amount=[]))])
    place = f"{tmp_path / 'cards.json'}:12:11"
    assert str(problem).startswith(f"{place}: card test_zap, effects[0].amount: expected an amount")


@pytest.mark.parametrize(
    "number", ["1000001", "-1000001", "1e999", "9" * 5000], ids=lambda n: n[:9]
)
@pytest.mark.parametrize(
    "card",
    [
        creature(attack=77),
        spell(hit(amount=77)),
        spell(hit(amount={"plus": [1, 77]})),
        spell(cost={"any": 77}),
        spell({"do": "may", "cost": 77, "effects": DRAW}),
    ],
)
def test_a_number_past_the_limit_says_the_limit(card, number, tmp_path):
    [problem] = problems(tmp_path, text_of(cards=[card]).replace("77", number))
    assert "limit of 1000000" in problem.message


def test_a_keywords_number_has_the_same_limit(tmp_path):
    assert problems(tmp_path, cards=[creature(attack=10**6, keywords=["powered 1000000"])]) == []
    [problem] = problems(tmp_path, cards=[creature(keywords=["powered 99999999999"])])
    assert "limit of 1000000" in problem.message


def test_one_bad_card_hides_no_other(tmp_path):
    cards = [{**card, "id": f"bad_{at}"} for at, (card, _, _) in enumerate(BROKEN)]
    cards = [card for card in cards if card["id"] != "bad_3"]  # Its id was its fault.
    found = problems(tmp_path, cards=[*cards, 7, [], spell()])
    nameless = [f"#{len(cards) + 1}", f"#{len(cards) + 2}"]
    assert [problem.card for problem in found] == [card["id"] for card in cards] + nameless


def test_what_refers_to_a_broken_card_is_not_blamed(tmp_path):
    cards = [spell({"do": "create", "card": "test_newt"}), creature(attack="?")]
    found = problems(tmp_path, cards=cards, decks=[deck_with("test_newt")])
    assert [problem.card for problem in found] == ["test_newt"]


def test_an_id_comes_once_in_all_the_files(tmp_path):
    first = write(tmp_path, name="a.json", cards=[spell()])
    second = write(tmp_path, name="b.json", cards=[creature(id="Test_Zap")])
    [problem] = Suite([tmp_path]).problems
    assert (problem.file, problem.message) == (str(second), f"this id is already used at {first}:4")


def test_a_typo_is_corrected_among_thousands_of_cards(tmp_path):
    cards = [{"id": f"ore_{n}_lump", "name": "Ore", "type": "resource"} for n in range(2000)]
    [problem] = problems(tmp_path, cards=[*cards, spell({"do": "create", "card": "ore_77_lmup"})])
    assert 'did you mean "ore_77_lump"?' in problem.message


def test_a_card_may_not_change_the_opponents_mana_in_astral(tmp_path):
    card = spell({"do": "lose", "what": "mana", "who": "opponent"})
    [problem] = problems(tmp_path, game="astral", cards=[card])
    assert (problem.field, problem.message[-4:]) == ("effects[0].who", "(A5)")


# Replacing what is built in


def test_a_card_replaces_a_built_in_one_with_a_notice_and_in_that_game_only(tmp_path):
    cards = [creature(id="clay_golem", attack=9)]
    path = write(tmp_path, cards=cards, decks=[deck()])
    game = spellstack.load(decks=path)
    assert game.notices == (f"{path}: card clay_golem replaces the built-in one",)
    assert game.cards["clay_golem"].values["attack"] == 9
    plain = spellstack.load(decks=write(tmp_path, decks=[deck()]))
    assert (plain.notices, plain.cards["clay_golem"].values["attack"]) == ((), 2)


def test_the_cards_that_have_a_keyword_follow_its_replacement(tmp_path):
    def add(catalogue, **sections):
        return load_cards(catalogue, [CardFile.read(write(tmp_path, **sections))])

    empty = find_game("metamancers").empty_catalogue()
    old = add(empty, keywords=[PITTING], cards=[creature(keywords=["test_pitting 2"])])
    new = add(old, keywords=[{**PITTING, "reminder": "Anew: {n}."}])
    assert new.cards["test_newt"].card.info.text == "Test Pitting 2 (Anew: 2.)"
    assert "keyword test_pitting replaces" in new.notices[0]
    [problem] = add(old, keywords=[{**PITTING, "numbered": False}]).problems
    assert "breaks the built-in card test_newt" in problem.message


# Keywords


def test_a_keyword_goes_with_a_saved_game(tmp_path):
    cards = [creature(keywords=["test pitting 3"])]
    path = write(tmp_path, keywords=[PITTING], cards=cards, decks=[deck_with("test_newt")])
    saved = spellstack.load(decks=path).new(seed=1).dumps()
    text = spellstack.load().loads(saved).game.cards["test_newt"].text
    assert text == "Test Pitting 3 (As it enters, gain 3 health.)"


@pytest.mark.parametrize(
    ("keyword", "card", "blamed", "message"),
    [
        ({**PITTING, "id": "taunt"}, spell(), "keyword taunt", "the game has a keyword"),
        (
            {"id": "test_pitting", "abilities": []},
            spell(),
            "keyword test_pitting",
            '"reminder" is missing',
        ),
        (PITTING, spell(keywords=["test_pitting 1"]), "card test_zap", "never in play"),
        (
            {**PITTING, "abilities": [{"effects": [{"do": "drew"}]}]},
            creature(keywords=["test_pitting 1"]),
            "keyword test_pitting, abilities[0].effects[0].do",
            'did you mean "draw"?',
        ),
    ],
)
def test_a_broken_keyword(keyword, card, blamed, message, tmp_path):
    [problem] = problems(tmp_path, keywords=[keyword], cards=[card])
    assert blamed in str(problem)
    assert message in problem.message


# Decks


def test_a_section_is_a_card_a_list_or_counts(tmp_path):
    listed = deck(main=[*FILLERS * 3, *map(str.upper, FILLERS)], sideboard="douse", talents=[])
    sections = spellstack.load(decks=write(tmp_path, decks=[listed])).setup.decks[0].sections
    assert (sections["main"], sections["sideboard"]) == (dict.fromkeys(FILLERS, 4), {"douse": 1})


def test_every_unknown_card_and_bad_count_of_a_deck_is_told(tmp_path):
    found = problems(tmp_path, decks=[deck(main={"slag_blot": 4, "douse": "4", "shatter": -1})])
    assert [p.field for p in found] == ["main.slag_blot", "main.douse", "main.shatter"]
    assert 'did you mean "slag_bolt"?' in found[0].message
    assert {(p.kind, p.card) for p in found} == {("deck", "test_deck")}


def test_every_reason_why_a_deck_is_illegal_is_told(tmp_path):
    main = {"douse": 3, "Douse": 2, "blank": 1, "plain_crucible": 1}
    found = problems(tmp_path, decks=[deck(metamancer="douse", main=main)])
    assert [problem.message for problem in found] == [
        "douse is a spell, and cannot be here",
        '"main" must have 40 to 60 cards, not 7',
        "blank is a token: only an effect can bring it in",
        "douse has 5 copies, and 4 are allowed",
        "plain_crucible is a crucible, and cannot be here",
    ]


@pytest.mark.parametrize(
    ("word", "other"), [("prevent", "spent"), ("control", "countered"), ("position", "cost.iron")]
)
def test_a_word_that_only_shares_some_letters_is_not_suggested(word, other):
    assert nearest(word, [other]) is None
