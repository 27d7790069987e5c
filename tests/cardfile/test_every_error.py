"""One run tells each mistake once, and nothing that merely follows from one."""

import copy
import json
import random
from dataclasses import replace

import pytest

from cardfile.samples import FILLERS, creature, deck, deck_with, problems, spell, text_of, write
from spellstack import gamekit as kit
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import cause_of
from spellstack.effects.syntax import shapes
from spellstack.loading.registry import find_game
from spellstack.testing.card_suite import Suite
from support import parley

DRAW = {"do": "draw"}


def hit(**keys):
    return {"do": "damage", "on": "opponent", "amount": 1, **keys}


def fields(folder, content=None, **sections):
    return [problem.field for problem in problems(folder, content, **sections)]


CARDS = {
    "typos inside typos": (
        spell({"do": "damgae", "on": "oponent", "amont": "lots"}, type="spel"),
        ["type", *(f"effects[0].{key}" for key in ("do", "on", "amont", "amont"))],
    ),
    "each missing key": ({"id": "a", "name": "A", "type": "creature"}, [None] * 3),
    "a key that is not missing but misnamed": (
        spell({"do": "damage", "on": "opponent", "value": 1}),
        ["effects[0].value"],
    ),
    "uses of a broken target": (
        spell(hit(on="victim"), hit(on="nobody"), targets={"victim": "wombat"}),
        ["effects[1].on", "targets.victim"],
    ),
    "uses of targets that are no object": (spell(hit(on="victim"), targets="any"), ["targets"]),
    "uses of what an unknown verb names": (
        spell({"do": "explode", "as": "size"}, hit(amount="size"), hit(kind="fier")),
        ["effects[0].do", "effects[2].kind"],
    ),
    "the X of a broken cost": (spell(hit(amount="x"), cost={"tin": "x"}), ["cost.tin"]),
    "effects after one that is no object": (
        spell("draw", {"do": "drwa"}),
        ["effects[0]", "effects[1].do"],
    ),
    "both terms of a sum": (
        spell(hit(amount={"plus": ["few", "event.amount"]})),
        ["effects[0].amount.plus[0]", "effects[0].amount.plus[1]"],
    ),
    "inside an unknown event, and beside it": (
        creature(
            abilities=[
                {"when": "boom", "effects": [hit(on="event.to", amount="event.amount", kind="?")]},
                {"when": "enter", "effects": [hit(amount="event.amount")]},
            ]
        ),
        ["abilities[0].when", "abilities[0].effects[0].kind", "abilities[1].effects[0].amount"],
    ),
    "an ability whose only effect is broken": (
        creature(abilities=[{"when": "enter", "effects": [{"do": "explode"}]}]),
        ["abilities[0].effects[0].do"],
    ),
    "each part of one effect": (
        spell({"do": "modify", "stat": "wombat", "on": "nobody", "add": "few", "until": "never"}),
        [f"effects[0].{key}" for key in ("stat", "on", "add", "until")],
    ),
    "each part of one filter": (
        spell(hit(on={"all": "wombat", "flags": {"shiny": True}, "with": {"girth": 1, "cost": 2}})),
        [f"effects[0].on.{key}" for key in ("all", "flags.shiny", "with.girth", "with.cost")],
    ),
    "uses of a name that is no word": (
        spell({"do": "roll", "as": 7}, hit(amount="pips")),
        ["effects[0].as"],
    ),
    "uses of targets under a wrong key": (
        spell(hit(on="victim"), aims={"victim": "any"}),
        ["aims"],
    ),
    "inside an ability of no known kind": (
        creature(abilities=[{"on_cue": "enter", "effects": [{"do": "prevent"}, {"do": "drwa"}]}]),
        ["abilities[0].on_cue", "abilities[0].effects[1].do"],
    ),
    "a card of no known type": (
        creature(type="monster", attack="3", keywords=["taunt", "wings"]),
        ["type", "attack", "keywords[1]"],
    ),
}


@pytest.mark.parametrize("case", CARDS)
def test_the_mistakes_in_one_card(case, tmp_path):
    card, expected = CARDS[case]
    assert fields(tmp_path, cards=[card]) == expected


def test_a_games_own_limit_is_told_beside_other_mistakes(tmp_path):
    card = spell({"do": "drwa"}, {"do": "lose", "what": "mana", "who": "opponent"}, cost=-1)
    found = problems(tmp_path, game="astral", cards=[card])
    assert [problem.field for problem in found] == ["effects[0].do", "effects[1].who", "cost"]
    assert found[1].message.endswith("(A5)")


def test_an_error_holds_as_data_what_its_message_says(tmp_path):
    card = spell({"do": "damgae", "on": "you", "amont": 1}, {"do": "heal"}, {"do": "zap"})
    causes = [cause_of(problem) for problem in problems(tmp_path, cards=[card])]
    assert [(each.kind, each.word, each.meant) for each in causes] == [
        (shapes.UNKNOWN_WORD, "damgae", "damage"),
        (shapes.UNKNOWN_KEY, "amont", "amount"),
        (shapes.MISSING_KEY, "amount", ""),
        (shapes.UNKNOWN_WORD, "zap", ""),
    ]


def test_the_verbs_of_an_outside_game_need_no_recovery_of_their_own():
    def fail(node):
        node["why"].fail("no")

    def throw(node):
        raise kit.CardError(node.path, "never")

    def index(node):
        return {"known": kit.Effect(node.where(), "")}[node["why"].word()]

    verbs = [
        kit.verb(each.__name__, each, "", {"why": shapes.WORD}) for each in (fail, throw, index)
    ]
    game = replace(parley.GAME, vocabulary=kit.SimpleLanguage(parley.RULES, parley.TYPES, verbs))
    effects = [{"do": name, "why": "so"} for name in ("fail", "throw")]
    card = spell(*effects, {"do": "index", "why": 7}, {"do": "drwa"})
    file = CardFile(JsonFile("it", text_of(cards=[card])))
    assert [each.field for each in load_cards(game.empty_catalogue(), [file]).problems] == [
        *("effects[0].why", "effects[1]", "effects[2].why", "effects[3].do")
    ]


def test_effects_that_are_read_twice_give_each_error_once(tmp_path):
    card = spell({"do": "next_move", "effects": [{"do": "telport"}]})
    assert fields(tmp_path, game="realm", cards=[card]) == ["effects[0].effects[0].do"]


def test_each_mistake_in_a_scenarios_tiles(tmp_path):
    scenario = {"name": "it", "given": {"tiles": {"Ledgs": "green", "Crag": "blue"}}}
    found = fields(tmp_path, game="realm", scenarios=[scenario])
    assert found == ["given.tiles.Ledgs", "given.tiles.Crag"]


def test_a_scenario_may_expect_tiles(tmp_path):
    steps = [{"expect": {"tiles": {"Crag": "green"}}}, {"expect": {"tiles": 7}}]
    found = fields(tmp_path, game="realm", scenarios=[{"name": "it", "steps": steps}])
    assert found == ["steps[1].expect.tiles"]


def keys_in(value):
    """But for those that an author is free to name."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(key, str) and len(key) > 3 and key[1] != key[2]:
            yield value, key
        if isinstance(item, dict | list) and key not in ("targets", "meta", "counters"):
            yield from keys_in(item)


@pytest.mark.parametrize("game", ["metamancers", "astral", "parley"])
def test_two_misspelt_keys_in_any_built_in_card_give_two_errors(game):
    catalogue, chance = find_game(game).catalogue, random.Random(1)
    for entry in catalogue.cards.values():
        card = copy.deepcopy(entry.raw)
        places = [(holder, key) for holder, key in keys_in(card) if key not in ("name", "from")]
        typos = []
        for holder, key in chance.sample(places, min(2, len(places))):
            typos.append(key[0] + key[2] + key[1] + key[3:])
            holder[typos[-1]] = holder.pop(key)
        file = CardFile(JsonFile("it", text_of(cards=[card])))
        told = [str(problem) for problem in load_cards(catalogue, [file]).problems]
        assert len(told) == len(typos), told
        assert all(typo in " ".join(told) for typo in typos), told


def test_a_keywords_mistakes_are_told_once_and_at_the_keyword(tmp_path):
    ability = {"when": "entre", "effects": [{"do": "drwa"}]}
    keyword = {"id": "rust", "reminder": "?", "numbered": True, "abilities": [ability]}
    cards = [creature(id=name, keywords=["rust 2"]) for name in "ab"]
    for users in (cards, []):
        found = problems(tmp_path, keywords=[keyword], cards=users)
        assert [(each.kind, each.field) for each in found] == [
            ("keyword", "abilities[0].when"),
            ("keyword", "abilities[0].effects[0].do"),
        ]


def test_a_card_with_a_used_id_is_checked_all_the_same(tmp_path):
    assert fields(tmp_path, cards=[spell(), spell({"do": "drwa"})]) == ["id", "effects[0].do"]


def test_a_card_whose_id_is_misnamed_can_be_referred_to(tmp_path):
    newt = {"ID" if key == "id" else key: value for key, value in creature().items()}
    assert fields(tmp_path, cards=[newt], decks=[deck_with("test_newt")]) == ["ID"]


def test_a_deck_is_judged_despite_typos_and_broken_cards(tmp_path):
    main = {**dict.fromkeys(FILLERS[3:], 4), "slag_blot": 4, "test_newt": 5, "iron_bar": 4}
    listed = deck(main=main, nam="Mine", sideboard={"wombat": 1})
    found = problems(tmp_path, cards=[creature(attack=-1)], decks=[listed])
    assert [each.field for each in found] == [
        *("attack", "main", "main.slag_blot", "nam", "sideboard.wombat")
    ]
    assert "5 copies" in found[1].message


def test_a_deck_is_not_called_small_for_lack_of_an_unknown_card(tmp_path):
    main = {**dict.fromkeys(FILLERS[1:], 4), "wombat": 4}
    assert fields(tmp_path, decks=[deck(main=main)]) == ["main.wombat"]


def test_a_file_is_read_on_past_its_syntax_errors_and_its_outline(tmp_path):
    card = json.dumps(creature(attack=-1))
    text = f'{{"format": 1 /* a "\nb */\n"author": "me", // c\n"crads": [{card},\n],}}'
    found = problems(tmp_path, text)
    assert [(each.line, each.field or each.message[:20]) for each in found] == [
        (1, "a comma is missing h"),
        (1, "JSON has no comments"),
        (3, "author"),
        (3, "JSON has no comments"),
        (4, "crads"),
        (4, "attack"),
        (4, "JSON allows no trail"),
        (5, "JSON allows no trail"),
    ]


def test_what_refers_to_an_unreadable_file_is_not_blamed(tmp_path):
    write(tmp_path, text_of(cards=[creature()])[:-9], "a.json")
    scenario = {
        "name": "it",
        "given": {"p1": {"play": ["test_newt"]}},
        "steps": ["p1 use test_newt"],
    }
    sections = {"decks": [deck_with("Test Newt")], "scenarios": [scenario]}
    write(tmp_path, cards=[spell({"do": "create", "card": "test_newt"})], **sections)
    assert [each.file[-6:] for each in Suite([tmp_path]).all_problems()] == ["a.json"]


def test_the_mistakes_in_one_scenario(tmp_path):
    golem = {"card": "clay_golem", "damge": 1}
    expected = {"p2": {"helth": 1, "hand": ["dose"]}, "clay_golem": {"atack": 1}}
    scenario = {
        "name": "it",
        "options": {"hand_limt": 1, "turn_limit": 0},
        "parameters": {"depth": "two"},
        "given": {"p1": {"hnd": ["wombat", "test_newt"], "health": "=depth", "play": [golem]}},
        "steps": ["setle", "p1 play test_newt", {"expect": expected | {"events": ["damge"]}}],
    }
    assert fields(tmp_path, cards=[creature(attack=-1)], scenarios=[scenario]) == [
        *("attack", "options.hand_limt", "options.turn_limit", "parameters"),
        *("given.p1.hnd", "given.p1.hnd[0]", "given.p1.play[0].damge", "steps[0]"),
        *(f"steps[2].expect.{key}" for key in ("p2.helth", "p2.hand[0]", "clay_golem.atack")),
        "steps[2].expect.events[0]",
    ]
