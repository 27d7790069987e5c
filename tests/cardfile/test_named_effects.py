"""Authors' own verbs, and the parameters that their keywords share with them."""

import json
import pickle

import pytest

import spellstack
from cardfile.samples import creature, deck_with, problems, spell, write
from spellstack.cardfile import size_limits
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.loading.registry import find_game
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_tests import Results


def named(name, *effects, text=None, **parameters):
    keys = {"parameters": parameters} if parameters else {}
    return {"id": name, **keys, "effects": list(effects), **({"text": text} if text else {})}


def do(verb, **keys):
    return {"do": verb, **keys}


def note(amount, name):
    return {"do": "note", "amount": amount, "as": name}


def hit(amount):
    return do("damage", on="opponent", amount=amount)


def compiled(folder, game="metamancers", **sections):
    file = CardFile.read(write(folder, **sections))
    return load_cards(find_game(game).catalogue, [file]).checked()


def passes(path):
    suite = Suite([path])
    assert suite.all_problems() == []
    results = Results(suite)
    assert results.failures == []
    return results.passed == 1


def faults(folder, **sections):
    return [(each.card, each.field, each.message) for each in problems(folder, **sections)]


DRAIN = named("drain", hit("$n"), do("heal", amount="$n"), n={"sort": "amount", "default": 1})
TWICE = named("twice", note(100, "k"), "$then", "$then", then="effects")
CULL = named(
    "cull",
    {"do": "choose", "from": "$among", "as": "$as"},
    do("destroy", on="$as"),
    among={"sort": "filter", "default": "creature"},
    **{"as": {"sort": "word", "default": "culled"}},
)
LIBRARY = [
    DRAIN,
    TWICE,
    CULL,
    named("plus_ten", note(10, "k"), hit({"plus": ["k", "$n"]}), n="amount"),
    named("relay", note(5, "k"), do("plus_ten", n={"plus": ["k", "$n"]}), n="amount"),
    named("double", note({"times": [2, "$n"]}, "$as"), n="amount", **{"as": "word"}),
    named("strike", hit("$by.health"), by="selector"),
    named("when", {"do": "if", "if": "$test", "then": "$then"}, test="condition", then="effects"),
    named("mark", note({"plus": [2, "self.counters.$what"]}, "k"), hit("k"), what="word"),
    named("soften", do("prevent", amount="$n"), n="amount"),
]


@pytest.mark.parametrize(
    ("effects", "damage"),
    [
        ([do("drain")], 1),
        ([do("Drain", n=3), do("drain", n=4)], 7),
        ([note(1, "k"), do("plus_ten", n="k"), hit("k")], 12),
        ([note(1, "k"), do("relay", n="k")], 16),
        ([note(1, "k"), do("twice", then=[do("twice", then=[hit("k")])])], 4),
        ([do("double", n=3, **{"as": "six"}), hit("six")], 6),
        ([do("strike", by="you")], 20),
        ([do("strike", by={"controller_of": "self"})], 20),
        ([do("when", test="your turn", then=[hit(2)])], 2),
        ([do("when", test={"not": "your turn"}, then=[hit(2)])], 0),
        ([do("mark", what="charge")], 2),
    ],
)
def test_what_it_does(effects, damage, tmp_path):
    scenario = {
        "name": "play it",
        "given": {"p1": {"hand": ["test_zap"], "health": 20}, "p2": {"health": 50}},
        "steps": ["p1 play test_zap", "settle", {"expect": {"p2": {"health": 50 - damage}}}],
    }
    path = write(tmp_path, effects=LIBRARY, cards=[spell(*effects)], scenarios=[scenario])
    assert passes(path)


@pytest.mark.parametrize(
    ("sort", "body", "value", "said"),
    [
        ("amount", hit("$it"), "victim.attack", "target creature's attack"),
        ("selector", do("destroy", on="$it"), "victim", "target creature"),
        ("filter", do("destroy", on={"all": "$it"}), "creature", "creature"),
        ("condition", {"do": "if", "if": "$it", "then": [hit(1)]}, "your turn", "it is your turn"),
        ("cost", do("may", cost="$it", effects=[hit(1)]), {"discard": 1}, "discard a card"),
        ("effects", "$it", [do("draw")], "draw a card"),
        ("word", do("create", card="$it"), "clay_golem", "Clay Golem"),
    ],
)
def test_its_text_tells_each_sort(sort, body, value, said, tmp_path):
    targets = {"victim": "creature"} if "victim" in str(value) else {}
    effect = named("zap", body, text="zap: {it}", it=sort)
    cards = compiled(
        tmp_path, effects=[effect], cards=[spell(do("zap", it=value), targets=targets)]
    ).cards
    assert cards["test_zap"].card.info.text == f"Zap: {said}."


def test_its_text_may_hold_the_generated_text_or_be_it(tmp_path):
    effects = [named("muse", do("draw", amount="$n"), text="muse {n} ({...})", n="amount")]
    effects.append(named("plain", do("draw")))
    cards = compiled(tmp_path, effects=effects, cards=[spell(do("muse", n=2), do("plain"))]).cards
    assert cards["test_zap"].card.info.text == "Muse 2 (draw 2 cards). Draw a card."


def test_a_keyword_takes_parameters_and_uses_named_effects(tmp_path):
    keyword = {
        "id": "leech",
        "numbered": True,
        "parameters": {"cost": "cost"},
        "reminder": "You may {cost} to drain {n}.",
        "abilities": [{"cost": "$cost", "effects": [do("drain", n="n")]}],
    }
    newt = creature(keywords=[{"keyword": "leech 3", "cost": {"discard": 1}}])
    scenario = {
        "name": "it drains",
        "given": {"p1": {"play": ["test_newt"], "hand": ["douse"]}, "p2": {"health": 50}},
        "steps": [
            "p1 activate test_newt",
            "settle",
            {"expect": {"p1": {"hand": 0}, "p2": {"health": 47}}},
        ],
    }
    sections = {"keywords": [keyword], "effects": [DRAIN]}
    card = compiled(tmp_path, **sections, cards=[newt]).cards["test_newt"].card
    assert card.info.text == "Leech 3 (You may discard a card to drain 3.)"
    assert passes(write(tmp_path, **sections, cards=[newt], scenarios=[scenario]))
    assert faults(tmp_path, **sections, cards=[creature(keywords=["leech 3"])]) == [
        ("test_newt", "keywords[0]", 'write it as {"keyword": "leech", "cost": ...}')
    ]


@pytest.mark.parametrize(
    ("effects", "uses", "owner", "field", "message"),
    [
        ([named("a", do("drwa"))], [do("a")] * 2, "a", "effects[0].do", 'mean "draw"'),
        ([named("a", do("b")), named("b", do("drwa"))], [do("a")], "b", "effects[0].do", "drwa"),
        ([named("a", hit("k"))], [note(1, "k"), do("a")], "a", "effects[0].amount", 'amount "k"'),
        ([named("a", note(1, "k"))], [do("a"), hit("k")], "test_zap", "effects[1].amount", '"k"'),
        ([named("a", hit("$count"), counts="amount")], [], "a", "effects[0].amount", "counts"),
        ([named("a", hit(1), n="amount")], [], "a", "parameters.n", "nothing uses"),
        ([named("a", hit("$n"), n="amonut")], [], "a", "parameters.n", 'mean "amount"'),
        ([named("a", hit("$a"), a="amount")], [], "a", "parameters.a", "cannot be a parameter"),
        ([named("a", hit(1), text="{n}")], [], "a", "text", "unknown parameter"),
        ([named("a", do("one_of", options=[]))], [do("a")], "a", "effects[0].options", "two or"),
        ([named("draw", hit(1))], [do("draw")], "draw", "id", "the game has a verb"),
        ([named("a", do("a")), named("b", do("a"))], [do("b")], "a", "effects[0]", "a uses a"),
        ([DRAIN], [do("drian")], "test_zap", "effects[0].do", 'mean "drain"'),
        ([DRAIN], [do("drain", n="no")], "test_zap", "effects[0].n", "unknown amount"),
        ([DRAIN], [do("drain", m=2)], "test_zap", "effects[0].m", "unknown key"),
        (LIBRARY, [do("strike", by=3)], "test_zap", "effects[0].by", "expected a selector"),
        (LIBRARY, [do("strike")], "test_zap", "effects[0]", '"by" is missing'),
        (LIBRARY, [do("relay", n="no")], "test_zap", "effects[0].n", "unknown amount"),
        (LIBRARY, [do("soften", n=1)], "test_zap", "effects[0].soften[0].do", "before"),
    ],
)
def test_a_mistake_is_reported_once_where_it_was_written(
    effects, uses, owner, field, message, tmp_path
):
    (found,) = faults(tmp_path, effects=effects, cards=[spell(*uses)])
    assert found[:2] == (owner, field)
    assert message in found[2]


def test_each_effect_in_a_circle_is_told_the_way_round(tmp_path):
    found = faults(tmp_path, effects=[named("a", do("b")), named("b", do("a"))])
    assert [each[2] for each in found] == [
        "a cannot use itself: a uses b uses a",
        "b cannot use itself: b uses a uses b",
    ]


def test_an_argument_that_doubles_again_and_again_is_refused(tmp_path):
    effect = do("draw")
    for _ in range(12):
        effect = do("twice", then=[effect])
    (found,) = faults(tmp_path, effects=[TWICE], cards=[spell(effect)])
    assert "larger than the limit of 64 KiB" in found[2]


def test_effects_that_double_again_and_again_are_refused(tmp_path):
    effects = [named("e0", note(1, "k" * 150))]
    effects += [named(f"e{n + 1}", do(f"e{n}"), do(f"e{n}")) for n in range(12)]
    (found,) = faults(tmp_path, effects=effects, cards=[spell(do("e12"))])
    assert found[0] == "e9"
    assert "larger than the limit of 64 KiB" in found[2]


def test_one_that_is_too_large_is_not_written_out_for_each_card(tmp_path, monkeypatch):
    effects = [named("e0", note(1, "k" * 400))]
    effects += [named(f"e{n + 1}", *[do(f"e{n}")] * 15) for n in range(2)]
    cards = [spell(do("e2"), id=f"card_{n}") for n in range(10)]
    cards.append(spell(do("e0")))
    monkeypatch.setattr(size_limits, "EXTRA_BYTES", 256 * 1024)
    assert [each[0] for each in faults(tmp_path, effects=effects, cards=cards)] == ["e2"]


def test_text_that_multiplies_is_refused(tmp_path):
    effects = [named("e0", do("draw"))]
    effects += [named(f"e{n + 1}", do(f"e{n}"), text="{...}" * 30) for n in range(4)]
    (found,) = faults(tmp_path, effects=effects, cards=[spell(do("e4"))])
    assert found[0] == "e4"
    assert "larger than the limit of 64 KiB" in found[2]


def test_a_long_chain_is_refused(tmp_path):
    effects = [named("e0", do("draw"))] + [named(f"e{n + 1}", do(f"e{n}")) for n in range(45)]
    (found,) = faults(tmp_path, effects=effects, cards=[spell(do("e45"))])
    assert "deeper than the limit of 80" in found[2]


def test_all_uses_count_towards_one_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(size_limits, "EXTRA_BYTES", 2048)
    cards = [spell(do("drain"), id=f"card_{n}") for n in range(60)]
    assert faults(tmp_path, effects=[DRAIN], cards=cards[:10]) == []
    assert "together are larger" in faults(tmp_path, effects=[DRAIN], cards=cards)[0][2]


def test_a_game_pins_those_that_it_uses_and_loads_in_the_middle_of_one(tmp_path):
    pick = named("pick", do("one_of", options=[[do("drain")], [do("draw")]]))
    card = spell(do("twice", then=[do("pick")]))
    path = write(tmp_path, effects=[*LIBRARY, pick], cards=[card], decks=[deck_with("test_zap")])
    game = spellstack.load(cards=[path], decks=["test_deck"] * 2)
    path.unlink()
    assert [raw["id"] for raw in game.setup.effects] == ["drain", "pick", "twice"]
    assert "effects" not in json.loads(spellstack.load().new(1).dumps())["setup"]
    state = next(s for s in map(game.new, range(99)) if _play_zap(s))
    places = []
    while any(option.verb == "mode" for option in map(state.option, state.options())):
        places.append(json.loads(state.dumps())["position"]["frames"][-1]["at"])
        loaded = pickle.loads(pickle.dumps(state))
        for each in (state, loaded):
            each.apply(each.options()[0])
        assert loaded.digest() == state.digest()
    assert places == ["effects.0.twice.1.pick.0", "effects.0.twice.2.pick.0"]


def _play_zap(state):
    """Plays it if it comes in the first few choices, and passes until it asks."""
    for _ in range(12):
        options = {each: state.option(each) for each in state.options()}
        if any(option.verb == "mode" for option in options.values()):
            return True
        plays = [key for key, each in options.items() if each.verb == "play" and "Zap" in each.text]
        state.apply([*plays, *options][0])
    return False


def test_names_stay_apart_in_effects_that_a_verb_moves(tmp_path):
    later = named("later", do("next_move", effects=[do("heal", amount="$n")]), n="amount")
    card = spell(note(2, "k"), do("later", n="k"))
    assert "test_zap" in compiled(tmp_path, "realm", effects=[later], cards=[card]).cards
