"""`CardInfo.abilities`: what a card does, as data."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

import spellstack
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.kernel.events import WHEN
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import Suite
from support import parley

LANGUAGE = Path(__file__).parents[1] / "language"
BODY = {"attack": 1, "health": 1, "defense": 0}


def compiled(card, game=None, **sections):
    raw = {"format": 1, "cards": [{"id": "orb", "name": "Orb", "type": "spell", **card}]}
    file = CardFile(JsonFile("orb.json", json.dumps(raw | sections)))
    base = (game or find_game("metamancers")).catalogue
    return load_cards(base, [file]).checked().cards["orb"].card.info


@cache
def every_entry():
    """Each built-in card, and each card of the tests that use every word of the language."""
    built_in = [find_game(game).catalogue for game in BUILT_IN]
    entries = [(each, entry) for each in built_in for entry in each.cards.values()]
    for file in sorted(LANGUAGE.glob("*.json")):
        entries += [(g.catalogue, e) for g in Suite([file]).loaded_games for e in g.cards()]
    return entries


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from objects(item)


def damage(card):
    return [(effect["amount"], effect["on"]["is"]) for effect in card.effects("damage")]


def test_a_spell():
    assert spellstack.load("metamancers").cards["slag_bolt"].abilities == [
        {
            "type": "play",
            "cost": {"any": 1},
            "targets": {"victim": {"is": ["creature", "player"], "count": 1}},
            "effects": [
                {
                    "do": "damage",
                    "on": {"name": "victim", "is": ["creature", "player"]},
                    "amount": 3,
                    "kind": "fire",
                }
            ],
        }
    ]


ZAP = {
    "id": "zap",
    "parameters": {"n": {"sort": "amount", "default": 3}},
    "text": "zap",
    "effects": [
        {"do": "choose", "from": "creature", "as": "it"},
        {"do": "damage", "on": "it", "amount": "$n"},
    ],
}
HIT = {"do": "damage", "on": "it", "amount": 3}
SPARKING = {
    "id": "sparking",
    "numbered": True,
    "reminder": "It sparks.",
    "abilities": [
        {"targets": {"it": "creature"}, "effects": [HIT | {"amount": {"plus": ["n", 1]}}]}
    ],
}


@pytest.mark.parametrize(
    "card",
    [
        {"targets": {"it": "creature"}, "effects": [HIT]},
        {"targets": {"It": {"is": ["Creature"]}}, "effects": [HIT | {"do": "DAMAGE"}]},
        {"effects": [{"do": "choose", "from": {"all": "creature"}, "as": "it"}, HIT]},
        {"effects": [{"do": "for_each", "of": "creature", "as": "it", "effects": [HIT]}]},
        {
            "modes": [
                {"effects": [{"do": "draw"}]},
                {"targets": {"it": "creature"}, "effects": [HIT]},
            ]
        },
        {"effects": [{"do": "zap"}]},
        {"effects": [{"do": "may", "effects": [{"do": "zap", "n": {"minus": [5, 2]}}]}]},
        {"type": "creature", **BODY, "keywords": ["sparking 2"]},
        {"effects": [{"do": "grant", "keyword": "sparking 2", "on": {"all": "creature"}}]},
        {"type": "affix", "abilities": [{"grant": "sparking 2", "on": {"all": "creature"}}]},
    ],
)
def test_three_damage_to_a_creature_however_it_is_written(card):
    assert damage(compiled(card, effects=[ZAP], keywords=[SPARKING])) == [(3, ["creature"])]


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ({"do": "draw"}, {"do": "draw", "who": "you", "amount": 1}),
        (
            {"do": "draw", "amount": "you.hand"},
            {"do": "draw", "amount": {"total": "hand", "of": "you"}},
        ),
        (
            {"do": "draw", "amount": {"count": "any"}},
            {"do": "draw", "amount": {"count": {"all": ["creature", "player"]}}},
        ),
        (
            {"do": "modify", "stat": "attack", "add": 1, "until": "End-of turn"},
            {"do": "modify", "stat": ["attack"], "add": 1, "until": "end_of_turn", "on": "self"},
        ),
        (
            {"do": "may", "cost": {"discard": "spell"}, "effects": [{"do": "win"}]},
            {
                "do": "may",
                "cost": {"discard": {"is": "spell", "in": "hand"}},
                "effects": [{"do": "win"}],
            },
        ),
    ],
)
def test_a_shorthand_is_written_out(short, long):
    cards = [{"type": "creature", **BODY, "abilities": [{"effects": [e]}]} for e in (short, long)]
    assert compiled(cards[0]).abilities == compiled(cards[1]).abilities != []


def test_the_defaults_of_a_game_are_written_out():
    ability = {"effects": [{"do": "win"}]}
    [entry] = compiled({"type": "creature", **BODY, "abilities": [ability]}).abilities
    assert entry["cost"] == {"quench": True}
    card = {"type": "creature", "cost": 2, "attack": 1, "life": 1, "abilities": [ability]}
    play, entry = compiled(card, find_game("astral")).abilities
    assert (play["cost"], entry["per_turn"]) == ({"mana": 2}, 1)


def test_the_names_of_a_named_effect_are_not_the_cards():
    card = {"targets": {"it": "player"}, "effects": [{"do": "zap"}, HIT]}
    choice, own, cards = compiled(card, effects=[ZAP]).effects()
    assert own["on"] == {"name": choice["as"], "is": ["creature"]}
    assert cards["on"] == {"name": "it", "is": ["player"]}
    assert choice["as"] != "it"


def test_a_keywords_number_may_be_nothing():
    keyword = SPARKING | {"abilities": [{"effects": [{"do": "draw", "amount": "n"}]}]}
    card = compiled({"type": "artifact", "keywords": ["sparking 0"]}, keywords=[keyword])
    assert card.abilities[0]["keyword"] == "sparking"
    assert card.effects() == [{"do": "draw", "amount": 0, "who": "you"}]


def test_an_authors_notes_are_not_told():
    notes = {"text": "Secret.", "flavor": "Secret.", "meta": {"plan": "secret"}}
    assert "secret" not in compiled({"effects": [{"do": "win"}], **notes}).abilities_json.lower()


def test_a_reader_cannot_change_a_card():
    card = compiled({"effects": [{"do": "win"}]})
    card.abilities[0].clear()
    assert card.abilities == [{"type": "play", "effects": [{"do": "win"}]}]


def test_a_game_of_another_package_with_a_verb_of_its_own():
    vocabulary, catalogue = parley.GAME.vocabulary, parley.GAME.catalogue
    own = vocabulary.forms["verb"].keys() - find_game("metamancers").vocabulary.forms["verb"].keys()
    told = [effect for entry in catalogue.cards.values() for effect in entry.card.info.effects()]
    assert own
    assert own <= {effect["do"] for effect in told}


def test_every_verb_that_a_card_is_written_with_is_told():
    """A named effect is told by its body."""
    for catalogue, entry in every_entry():
        card, verbs = entry.card, catalogue.vocabulary.forms["verb"].keys()
        written = {each["do"] for each in objects(entry.raw | {"meta": 0}) if "do" in each}
        compiled = {verb for program in card.programs.values() for verb in program.verbs}
        told = {effect["do"] for effect in card.info.effects()}
        assert (written | compiled) & verbs <= told <= verbs, card.id
        assert "$" not in card.info.abilities_json


def test_every_ability_that_can_be_on_the_stack_has_its_own_entry():
    for _, entry in every_entry():
        card = entry.card
        ids = [each["id"] for each in objects(card.info.abilities) if "id" in each]
        stacked = [
            program.ability_id
            for program in card.programs.values()
            if program is not card.program
            and (program.action is not None or getattr(program, "timing", None) == WHEN)
        ]
        assert len(ids) == len(set(ids)), card.id
        assert set(ids) <= set(stacked), card.id
        assert None not in stacked, card.id


def test_every_name_is_declared_on_its_card():
    given = {"sacrificed", "discarded", "revealed", "moved", "purged", "quenched", "played"}
    for _, entry in every_entry():
        parts = list(objects(entry.card.info.abilities))
        declared = {each.get(key) for each in parts for key in ("as", "rest")}
        declared |= {name for each in parts for name in each.get("targets", ())}
        used = {
            each["name"]
            for each in parts
            if each.keys() - {"is"} == {"name"} and isinstance(each["name"], str)
        }
        assert used <= declared | given | {"self"}, entry.card.id


@pytest.mark.parametrize("name", ["astral", "magemaster", "realm"])
def test_just_the_options_that_activate_lead_to_an_entry(name):
    game, chance, found = spellstack.load(name), random.Random(1), 0
    state = game.new(0)
    for seed in range(1, 2000):
        for option in map(state.option, state.options()):
            entry = option.find_ability(game.cards)
            assert (entry and entry["type"]) == ("activated" if option.verb == "activate" else None)
            found += entry is not None
        state.apply(chance.choice(state.options()))
        state = game.new(seed) if state.over else state
        if found:
            break
    assert found


PING = {"targets": {"it": "any"}, "effects": [HIT]}
CARDS = [
    {
        "id": "mentor",
        "name": "Mentor",
        "type": "artifact",
        "abilities": [
            {"grant": {"ability": PING}, "on": {"all": "creature", "of": "you"}},
            {"when": "activate", "by": "you", "effects": [{"do": "draw"}]},
        ],
    },
    {"id": "mask", "name": "Mask", "type": "creature", **BODY, "token": True},
    {
        "id": "lurker",
        "name": "Lurker",
        "type": "creature",
        **BODY,
        "face_down": "mask",
        "abilities": [{"while_in": "face down", "cost": {}, **PING}],
    },
]


def staged(tmp_path, play, cards=CARDS):
    given = {"p1": {"play": play}, "p2": {"hand": ["second_reading"], "metals": {"silver": 1}}}
    scenario = {"name": "it", "given": given, "steps": ["p1 pass"]}
    file = tmp_path / "cards.json"
    file.write_text(json.dumps({"format": 1, "cards": cards, "scenarios": [scenario]}))
    state = spellstack.load("metamancers").from_scenario(file, "it")
    [start] = [each for each in state.options() if state.option(each).verb == "activate"]
    return state, start


def test_a_granted_ability_is_found_as_an_option_a_draft_and_a_stack_item(tmp_path):
    state, start = staged(tmp_path, ["mentor", "clay_golem"])
    cards, option = state.game.cards, state.option(start)
    grant, trigger = cards["mentor"].abilities
    granted = grant["grant"]["ability"]
    assert (option.card, option.find_ability(cards)) == ("clay_golem", granted)
    state.apply(start)
    assert state.view(0).draft.find_ability(cards) == granted
    state.apply(state.options()[0])
    assert [item.find_ability(cards) for item in state.view(1).stack] == [trigger, granted]
    assert option.find_ability({}) is None


def test_the_ability_of_a_face_down_card_names_it_only_once_it_is_shown(tmp_path):
    state, start = staged(tmp_path, [{"card": "lurker", "face_down": True}])
    assert state.option(start).ability_id == "lurker#1"
    state.apply(start)
    assert state.view(0).draft.ability_id == "lurker#1"
    assert "lurker" not in repr([state.view(1), state.view()]).lower()
    state.apply(state.options()[0])
    [item] = state.view(1).stack
    assert (item.card, item.ability_id) == ("lurker", "lurker#1")


@pytest.mark.parametrize(
    ("add", "intent"),
    [
        (2, "help"),
        (-2, "harm"),
        ({"times": [-2, "you.hand"]}, "harm"),
        ({"minus": [0, "you.hand"]}, "harm"),
    ],
)
def test_a_loss_is_harm_however_it_is_worded(tmp_path, add, intent):
    change = {"do": "modify", "stat": "attack", "add": add, "on": "it"}
    ability = {"targets": {"it": "creature"}, "effects": [change]}
    card = {"id": "orb", "name": "Orb", "type": "creature", **BODY, "abilities": [ability]}
    state, start = staged(tmp_path, ["orb"], [card])
    assert state.option(start).intent == intent
