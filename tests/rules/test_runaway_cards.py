"""No card can hang the engine by playing, copying, layering or remembering without end."""

import json
import sys
from contextlib import contextmanager

import pytest

import spellstack
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.kernel.choices import MAX_TRIES
from spellstack.loading.registry import find_game
from spellstack.state import world_of
from support.staging import staged, take

pytestmark = pytest.mark.rule("K17")

LIMITS = {"work_limit": 3_000, "object_limit": 2_000}
# Calls of Python functions. The work limit allows 100,000 units of effort, of a few calls each.
MOST_CALLS = 3_000_000
BILLION = {"times": [1_000_000, 1_000]}
HEAL = {"do": "heal", "amount": 1}
GROW = {"do": "modify", "stat": "attack", "add": 1}
EVERY = {"all": "creature"}
HAND = {"all": "card", "in": "hand", "of": "you"}
RUNTS = {"card": "runt", "count": 10}


def card(card_id, card_type, **keys):
    numbers = {"attack": 1, "health": 1, "defense": 0} if card_type == "creature" else {}
    return {"id": card_id, "name": card_id.title(), "type": card_type, **numbers, **keys}


def times(count, *effects):
    return {"do": "repeat", "times": count, "effects": list(effects)}


def nested(depth, inner, wrap):
    return inner if depth == 0 else wrap(nested(depth - 1, inner, wrap))


@contextmanager
def counting_calls():
    """Stops a search that no limit does. It sees nothing of compiled modules."""
    calls = 0

    def count(frame, event, arg):
        nonlocal calls
        calls += 1
        assert calls < MOST_CALLS, "this work is not counted against any limit"

    before = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)


def sparked(folder, effects, abilities=(), spark=None, play=(), hand=(), **options):
    """Plays a spell, and gives the last answer to all but priority until the turn is over."""
    cards = [card("spark", "spell", effects=effects, **spark or {}), card("runt", "creature")]
    cards += [card("engine", "affix", abilities=list(abilities))]
    cards += [card("jolt", "spell", targets={"t": "any"}, effects=[HEAL])]
    given = {"p1": {"hand": ["spark", *hand], "play": ["engine", *play]}}
    state = staged(folder, given, cards, **LIMITS | options)
    turn = state.turn
    with counting_calls():
        take(state, "play")
        while not state.over and state.turn == turn:
            is_priority = state.view(state.seat).prompt.kind == "priority"
            state.apply(state.options()[0 if is_priority else -1])
    return state


def past(inner):
    wanted = {"is": "creature", "with": {"attack": {"at_most": inner}}}
    return {"happened": "enter", "what": wanted}


def granting(inner):
    return {"grant": {"ability": inner}, "on": EVERY}


MANY_RUNTS = {"do": "create", "card": "runt", "amount": BILLION}
PLAY_AGAIN = {"do": "play", "on": "event.what", "cost": {}, "must": True}
RUNAWAYS = {
    "a card that plays itself": {
        "effects": [HEAL],
        "abilities": [{"when": "move", "what": "spell", "to": "junkyard", "effects": [PLAY_AGAIN]}],
    },
    "a process that always repeats": {
        "effects": [{"do": "repeat", "while": "your turn", "effects": [HEAL]}]
    },
    "an ability that sets itself off": {
        "effects": [{"do": "trigger", "event": "end step", "on": {"all": "card"}}],
        "abilities": [{"as": "end step", "effects": [{"do": "trigger", "event": "end step"}] * 2}],
    },
    "abilities without end for a hand": {
        "effects": [
            times(BILLION, {"do": "grant", "on": HAND, "ability": {"modify": "cost", "add": 1}})
        ],
        "hand": ["runt"],
    },
    "a billion cards": {"effects": [MANY_RUNTS | {"to": "hand"}]},
    "a billion from a pool": {
        "effects": [{"do": "create", "pool": "creature", "to": "deck", "amount": BILLION}],
        "object_limit": 200,
    },
    "offers without end": {
        "effects": [times(BILLION, {"do": "create", "pool": "creature", "offer": 3, "to": "deck"})]
    },
    "a billion tokens under a layer": {
        "effects": [MANY_RUNTS],
        "abilities": [{"grant": {"subtype": "golem"}, "on": EVERY}],
    },
    "a billion copies": {
        "effects": [HEAL],
        "abilities": [
            {"when": "play", "effects": [{"do": "copy", "on": "event.what", "amount": BILLION}]}
        ],
    },
    "triggers that double": {
        "effects": [HEAL],
        "abilities": [
            {"when": "heal", "effects": [HEAL]},
            *[{"before": "trigger", "effects": [{"do": "increase", "multiply": 2}]}] * 40,
        ],
    },
    "layers that grant layers": {
        "effects": [MANY_RUNTS | {"amount": 12}],
        "abilities": [nested(4, {"grant": {"subtype": "golem"}, "on": EVERY}, granting)],
    },
    "layers without end on one card": {
        "effects": [times(BILLION, {"do": "grant", "subtype": "golem", "on": EVERY})],
        "play": ["runt"],
    },
    "carried effects without end": {
        "effects": [times(BILLION, GROW | {"on": HAND})],
        "hand": ["runt"],
    },
    "questions about the past, nested": {
        "effects": [MANY_RUNTS | {"amount": 40}, HEAL | {"amount": nested(5, 1, past)}]
    },
    "turns to miss without end": {
        "effects": [times(BILLION, {"do": "miss_turn", "who": {"all": "player"}, "amount": 200})]
    },
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_it_ends_in_a_draw(name, tmp_path):
    outcome = sparked(tmp_path, **RUNAWAYS[name]).outcome
    assert (outcome.winner, outcome.reason) == (None, "limit")


def test_replacements_that_feed_each_other_work_once_each(tmp_path):
    there = {"before": "move", "to": "junkyard", "effects": [{"do": "divert", "zone": "purged"}]}
    back = {"before": "move", "to": "purged", "effects": [{"do": "divert", "zone": "junkyard"}]}
    state = sparked(tmp_path, [HEAL], [there, back])
    assert "spark" in [each.card for each in state.view().zone("junkyard", 0).cards]


def test_a_thousand_carried_effects_add_up(tmp_path):
    effects = [times(1_000, GROW | {"on": HAND})]
    state = staged(
        tmp_path,
        {"p1": {"hand": ["spark", "runt"]}},
        [card("spark", "spell", effects=effects), card("runt", "creature")],
    )
    take(state, "play")
    [runt] = state.view(0).zone("hand", 0).cards
    assert runt.values["add.attack"] == 1_000


def test_a_thousand_events_are_remembered(tmp_path):
    hurt = {"do": "damage", "on": "opponent", "amount": {"happened": "roll"}}
    rolls = times(1_000, {"do": "roll", "as": "die"})
    state = sparked(tmp_path, [rolls, hurt], work_limit=10_000)
    assert state.view().players[1].values["health"] <= -900


def test_tokens_cost_little_where_no_layer_can_touch_them(tmp_path):
    hush = {"do": "deny", "keyword": "all abilities", "on": EVERY}
    state = sparked(tmp_path, [hush, MANY_RUNTS | {"amount": 500}], play=["runt"])
    assert not state.over


def test_copies_with_new_targets_cost_little_each(tmp_path):
    copy = {"do": "copy", "on": "event.what", "amount": 1_900, "new_targets": True}
    state = sparked(tmp_path, [HEAL], [{"when": "play", "effects": [copy]}], work_limit=4_000)
    assert state.outcome.reason == "limit"


def test_a_search_for_a_way_to_pay_is_not_made_again_for_each_step_of_another(tmp_path):
    some = {"sacrifice": {"is": "creature", "up_to": "any"}}
    never = {"sacrifice": {"is": "creature", "up_to": "any"}, "if": {"exists": "artifact"}}
    cards = [card("spark", "spell", effects=[HEAL], cost=never), card("runt", "creature")]
    cards[0]["alternatives"] = [{"extra_cost": some}]
    state = staged(tmp_path, {"p1": {"hand": ["spark"], "play": [RUNTS]}}, cards, always_ask=True)
    assert "play" not in [state.option(each).verb for each in state.options()]
    assert MAX_TRIES <= world_of(state).tries < 4 * MAX_TRIES


def test_a_repeatable_cost_and_an_x_offer_only_what_can_be_paid(tmp_path):
    cost = {"any": "x", "repeatable": {"kicks": {"any": 1}, "more": {"any": 1}}}
    given = {"p1": {"hand": ["spark"], "metals": {"gold": 30}}}
    with counting_calls():
        state = staged(tmp_path, given, [card("spark", "spell", effects=[HEAL], cost=cost)])
        take(state, "play")
        while state.view(0).draft:
            state.apply(state.options()[-1])
    assert state.view().players[0].values["metals.gold"] == 0


@pytest.mark.parametrize("count", [1, 2])
def test_a_keyword_that_grants_itself_is_refused(count, tmp_path):
    keyword = {"id": "echo", "reminder": "Echo.", "abilities": [{"grant": "echo"}] * count}
    file = {"format": 1, "keywords": [keyword], "cards": [card("a", "creature", keywords=["echo"])]}
    (path := tmp_path / "cards.json").write_text(json.dumps(file))
    with counting_calls(), pytest.raises(spellstack.CardFileError, match="echo"):
        spellstack.load(cards=[path])


@pytest.mark.parametrize(
    ("grants", "cards", "complaint"),
    [(32, 1, "larger than the limit of 64 KiB"), (1, 40, "together are larger than their limit")],
)
def test_granted_keywords_count_towards_the_limits_on_size(grants, cards, complaint):
    name = "a" * 60
    ability = {"when": "end step", "effects": [{"do": "add_counters", "counter": name}] * 25}
    keyword = {"id": "bulk", "reminder": "Bulk.", "abilities": [ability]}
    each = [card(f"c{n}", "creature", abilities=[{"grant": "bulk"}] * grants) for n in range(cards)]
    text = json.dumps({"format": 1, "keywords": [keyword], "cards": each})
    file = CardFile(JsonFile("cards.json", text))
    catalogue = load_cards(find_game("metamancers").catalogue, [file], extra_bytes=80_000)
    assert complaint in str(catalogue.problems[0])
