"""Words from other games get a pointer to ours."""

import pytest

from cardfile.samples import write
from spellstack.cardfile.foreign_words import OUR_WORDS, RECIPES, recipe_for, words_of
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import Suite

META, ASTRAL = "metamancers", "astral"
BODIES = {
    META: {"type": "creature", "attack": 1, "health": 1, "defense": 1},
    ASTRAL: {"type": "creature", "attack": 1, "life": 1, "cost": 1},
}


@pytest.fixture
def messages(tmp_path):
    def found(game, keys, **sections):
        card = {"id": "a", "name": "A", **BODIES[game], **keys}
        suite = Suite([write(tmp_path, game=game, cards=[card], **sections)])
        return [each.message for each in suite.problems]

    return found


def doing(verb, **keys):
    return {"effects": [{"do": verb, **keys}]}


def waiting_for(event):
    return {"abilities": [{"when": event, "effects": [{"do": "draw"}]}]}


POINTERS = [
    (META, doing("exile"), 'unknown verb "exile"; try "purge"'),
    (ASTRAL, doing("exile"), 'unknown verb "exile"; this game has no such thing'),
    (META, doing("Tap"), 'try "quench"'),
    (META, doing("scry"), 'try "mirror"'),
    (META, doing("mill"), '"to": "junkyard"}'),
    (ASTRAL, doing("mill"), '"to": "graveyard"}'),
    (META, doing("move", on="self", to="exile"), 'try "purged"'),
    (META, doing("move", on="self", to="graveyard"), 'try "junkyard"'),
    (META, doing("destroy", on={"all": "minion"}), 'try "creature"'),
    (META, doing("modify", stat="toughness", add=1), 'try "health"'),
    (ASTRAL, doing("modify", stat="toughness", add=1), 'try "life"'),
    (META, doing("modify", stat="attack", add=1, until="eot"), 'try "end_of_turn"'),
    (META, doing("draw", amount="self.cmc"), 'try "cost"'),
    (META, {"type": "instant"}, 'try "spell", and give the card "keywords": ["prior"]'),
    (META, {"power": 2}, 'cannot have "power"; try "attack"'),
    (ASTRAL, {"power": 2}, 'unknown key "power"; try "attack"'),
    (META, {"cost": {"mana": 2}}, 'try "any"'),
    (META, {"abilities": [{"cost": {"tap": True}, **doing("draw")}]}, 'try "quench"'),
    (META, {"keywords": ["flash"]}, 'try "prior"'),
    (META, {"keywords": ["haste"]}, "with no keyword"),
    (ASTRAL, {"keywords": ["hexproof"]}, 'write an ability such as {"forbid": "target"'),
    (META, {"keywords": ["deathrattle"]}, 'write an ability such as {"when": "dies"'),
    (META, {"keywords": ["ward 2"]}, '"unless_paid"'),
    (META, waiting_for("death"), 'try "dies"'),
    (META, waiting_for("upkeep"), 'try "stoke_phase"'),
    (ASTRAL, waiting_for("upkeep"), 'try "turn_start"'),
]


@pytest.mark.parametrize(("game", "keys", "pointer"), POINTERS, ids=[each[2] for each in POINTERS])
def test_a_foreign_word_gets_a_pointer(messages, game, keys, pointer):
    assert pointer in messages(game, keys)[0]


def test_a_games_own_word_is_not_foreign(messages):
    assert messages(ASTRAL, doing("move", on="self", to="graveyard")) == []


def test_an_authors_word_comes_first(messages):
    effects = [{"id": name, **doing("draw")} for name in ("scry", "mills")]
    assert messages(META, doing("scry"), effects=effects) == []
    [message] = messages(META, doing("mill"), effects=effects)
    assert message.endswith('did you mean "mills"?')


def test_every_recipe_compiles_in_each_game_that_offers_it(messages):
    offered = []
    for game in BUILT_IN:
        words = words_of(find_game(game).catalogue.vocabulary)
        for recipe in RECIPES:
            if any(recipe_for(word, words) is recipe for word in recipe.words.split()):
                offered.append(recipe)
                keys = {
                    "keys": recipe.example,
                    "ability": {"abilities": [recipe.example]},
                    "effect": {"targets": {"victim": "creature"}, "effects": [recipe.example]},
                }[recipe.part]
                assert messages(game, keys) == [], (game, recipe)
    assert all(recipe in offered for recipe in RECIPES)


def test_every_pointer_is_to_a_word_that_some_game_has():
    known = {"self", "optional", "repeatable", "subtype", "subtypes", "text", "flavor"}
    for game in BUILT_IN:
        vocabulary = find_game(game).catalogue.vocabulary
        known |= words_of(vocabulary) | {*vocabulary.rules.flags, *vocabulary.durations}
        known |= {*vocabulary.kinds, *vocabulary.selectors}
    assert {word for ours in OUR_WORDS.values() for word in ours} <= known
