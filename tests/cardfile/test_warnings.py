"""The warnings of `cards check`."""

import json

import pytest

from cardfile.samples import write
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_warnings import warnings_in
from spellstack_tools.cli.main import main

DRAW = {"do": "draw"}
VICTIM = {"victim": "creature"}


def spell(*effects, **keys):
    return {"id": "a", "name": "A", "type": "spell", "effects": [*effects], **keys}


def creature(*abilities, **keys):
    stats = {"attack": 1, "health": 1, "defense": 1}
    return {"id": "b", "name": "B", "type": "creature", **stats, "abilities": [*abilities], **keys}


def counting(wanted):
    return spell({"do": "draw", "amount": {"count": wanted}})


def add(counter):
    return spell({"do": "add_counters", "counter": counter, "on": "victim"}, targets=VICTIM)


def spending(counter):
    return creature({"cost": {"counters": {counter: 1}}, "effects": [DRAW]})


def on_victim(verb, wanted="creature", **keys):
    return spell({"do": verb, "on": "victim", **keys}, targets={"victim": wanted})


def growth(counter):
    count = f"affected.counters.{counter}"
    return creature({"global": True, "modify": "attack", "add": count, "on": {"all": "creature"}})


def kicked(*effects, cost=None):
    return spell(*effects, cost={"optional": {"kicked": cost or {"any": 1}}})


@pytest.fixture
def warnings(tmp_path):
    def found(*cards, errors=0, **sections):
        suite = Suite([write(tmp_path, cards=[*cards], **sections)])
        assert len(suite.problems) == errors, suite.problems
        return [(each.field, each.message) for each in warnings_in(suite)]

    return found


COUNT = "effects[0].amount.count"
BURIED = {"is": "creature", "in": "junkyard"}
OWN_PLAY = {"if": {"happened": "play", "what": "self"}, "effects": [DRAW]}
SLIPS = [
    (creature({"when": "enter", **OWN_PLAY}), "abilities[0].if.what", '"played": true'),
    (
        creature({"when": "destroyed", "what": "self", "while_in": "junkyard", "effects": [DRAW]}),
        "abilities[0].while_in",
        "only in play",
    ),
    (creature({"forbid": "draw", "what": "spell"}), "abilities[0].what", "no such card until"),
    (
        creature({"before": "draw", "effects": [{"do": "reveal", "on": "event.what"}]}),
        "abilities[0].effects[0].on",
        "no such card until",
    ),
    (add("zeal"), "effects[0].counter", 'no card counts, spends or waits for "zeal"'),
    (add("chrage"), "effects[0].counter", 'did you mean "charge"?'),
    (creature(counters={"zeal": 1}), "counters.zeal", "no card counts"),
    (spending("zeal"), "abilities[0].cost.counters.zeal", 'no card gives "zeal" counters'),
    (spell({"do": "draw", "amount": "you.counters.zeal"}), "effects[0].amount", "no card gives"),
    (add("+1/+1"), "effects[0].counter", '"add": "affected.counters.+1/+1"'),
    (add("-1/-1"), "effects[0].counter", '{"minus": [0, "affected.counters.-1/-1"]}'),
    (counting({"is": "creature", "subtype": "golum"}), f"{COUNT}.subtype", 'mean "golem"?'),
    (counting({"is": "card", "subtype": "artifact"}), f"{COUNT}.subtype", "it is a kind"),
    (creature(subtypes=["golems"]), "subtypes[0]", 'did you mean "golem"?'),
    (kicked(DRAW), "cost.optional.kicked", 'nothing on this card asks about "kicked"'),
    (spell({"do": "roll", "as": "pips"}, DRAW), "effects[0].as", 'uses the name "pips"'),
    (spell(DRAW, targets=VICTIM), "targets.victim", "no effect uses this target"),
    (on_victim("damage", amount=-2), "effects[0].amount", "a negative amount"),
    (
        counting({"is": "creature", "with": {"attack": {"at_least": 3, "at_most": 2}}}),
        f"{COUNT}.with.attack",
        "no number is at least 3 and at most 2",
    ),
    (counting({"is": "resource", "in": "play"}), f"{COUNT}.in", 'no resource is ever in "play"'),
    (counting({"is": "resource", "in": "stack"}), f"{COUNT}.in", "no resource is ever in"),
    (counting({"is": "trigger", "in": "hand"}), f"{COUNT}.in", "no trigger is ever in"),
    (counting({"is": "creature", "not": "creature"}), f"{COUNT}.not", "leaves out all"),
    (counting({"is": "opponent", "of": "you"}), f"{COUNT}.of", "you are not an opponent"),
    (counting({"is": "spell", "keyword": "taunt"}), f"{COUNT}.keyword", 'can have "taunt"'),
    (counting({"is": "spell", "card": "clay_golem"}), f"{COUNT}.card", "no spell has the id"),
    (counting({"is": "resource", "subtype": "golem"}), f"{COUNT}.subtype", "no resource has"),
    (counting({"is": "spell", "with": {"attack": {"at_least": 1}}}), f"{COUNT}.with", '"attack"'),
    (on_victim("counter"), "effects[0].on", "only on cards on the stack, and these are in play"),
    (on_victim("discard"), "effects[0].on", "only on cards in a hand"),
    (on_victim("damage", BURIED, amount=1), "effects[0].on", "these are in a junkyard"),
    (spell({"do": "destroy", "on": "self"}), "effects[0].on", "a spell is never in play"),
    (spell({"do": "modify", "stat": "attack", "add": 1}), "effects[0]", 'with no "on"'),
    (on_victim("modify", stat="power", add=1), "effects[0].on", 'no "power"; try "attack"'),
    (spell({"do": "draw", "amount": "self.attack"}), "effects[0].amount", "a spell has no"),
]


@pytest.mark.parametrize(("card", "field", "words"), SLIPS, ids=[each[2] for each in SLIPS])
def test_a_slip_gets_one_warning_at_its_place(warnings, card, field, words):
    [(place, message)] = warnings(card)
    assert place == field
    assert words in message


SOUND = [
    [add("zeal"), spending("zeal")],
    [add("+1/+1"), growth("+1/+1")],
    [add("-1/-1"), growth("-1/-1")],
    [{**spending("charge"), "keywords": ["powered 2"]}],
    [creature({"modify": "attack", "add": "self.counters"}, counters={"zeal": 1})],
    [creature(subtypes=["wombat"])],
    [creature(subtypes=["golems"]), counting({"is": "creature", "subtype": "golems"})],
    [creature({"grant": {"subtype": "wombat"}}), counting({"is": "creature", "subtype": "wombat"})],
    [kicked({"do": "if", "if": "kicked", "then": [DRAW]})],
    [kicked({"do": "draw", "amount": "sacrificed.attack"}, cost={"sacrifice": "creature"})],
    [on_victim("modify", stat="attack", add=-2)],
    [on_victim("damage", "any", amount=1)],
    [spell({"do": "for_each", "of": "creature", "as": "one", "effects": [DRAW]})],
    [counting({"is": "spell", "in": "play"})],
    [counting({"is": "creature", "not": {"is": "creature", "of": "you"}})],
]


@pytest.mark.parametrize("cards", SOUND)
def test_what_may_be_meant_gets_none(warnings, cards):
    assert warnings(*cards) == []


def test_the_built_in_cards_get_none(capsys):
    assert main(["cards", "check", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["warnings"] == []


def test_a_broken_card_is_not_blamed_on_others(warnings):
    broken = {**add("zeal"), "cots": {}}
    assert warnings(broken, spending("zeal"), errors=1) == []
    assert len(warnings(broken, creature(effects=[{**DRAW, "amount": -1}]), errors=1)) == 1


def test_a_slip_in_a_named_effect_is_told_once_and_one_in_an_argument_each_time(warnings):
    effects = [{**DRAW, "amount": "$size"}, {"do": "roll", "as": "pips"}]
    named = {"id": "dig", "parameters": {"size": "amount"}, "effects": effects}
    cards = [spell({"do": "dig", "size": -1}, id=name) for name in "ab"]
    assert sorted(field for field, _ in warnings(*cards, effects=[named])) == [
        "effects[0].dig[1].as",
        "effects[0].size",
        "effects[0].size",
    ]


def test_warnings_are_shown_and_fail_nothing(tmp_path, capsys):
    path = str(write(tmp_path, cards=[spell({**DRAW, "amount": -1})]))
    assert main(["cards", "check", path]) == 0
    first, excerpt, _, last = capsys.readouterr().out.splitlines()
    assert first.endswith("card a, effects[0].amount: warning: a negative amount does nothing here")
    assert (excerpt.strip(), last) == ('"amount": -1', "1 card checked: no errors, 1 warning.")
    assert main(["cards", "check", path, "--json"]) == 0
    [warning] = json.loads(capsys.readouterr().out)["warnings"]
    assert first.startswith(f"{path}:{warning['line']}:{warning['column']}: ")
