"""Views and events tell what was chosen: in one's own draft, on the stack and in play."""

from random import Random

import pytest

from spellstack.testing.conformance import check_position
from support.staging import staged, take
from support.tables import do

pytestmark = pytest.mark.rule("K24", "K26")


def card(card_id, kind="spell", **more):
    return {"id": card_id, "name": card_id.title(), "type": kind, "melt": {"any": 2}, **more}


DRAW = {"effects": [{"do": "draw", "amount": "x"}]}
BURN = {"targets": {"foes": {"is": "any", "count": 2}}}
BURN["effects"] = [{"do": "damage", "on": "foes", "amount": "x"}]
FORK = card("fork", cost={"any": "x", "discard": 2}, modes=[DRAW, BURN])
MODES = [{"effects": [{"do": "draw"}]}, {"effects": [{"do": "heal", "amount": 2}]}]
GOLEM = {"attack": 1, "health": 3, "defense": 1}


def position(folder, cards, hand="", play="", theirs="", **p1):
    ours = {"hand": hand.split(), "play": play.split(), "metals": {"iron": 3, "gold": 3}, **p1}
    given = {"p1": ours, "p2": {"play": theirs.split()}}
    return staged(folder, given, cards, record=True, always_ask=True)


def answer(state, *starts):
    """Takes the options whose texts start so, and puts each question through every check."""
    for start in starts:
        check_position(state, Random(0))
        texts = [state.describe(option) for option in state.options()]
        do(state, next((text for text in texts if text.startswith(start)), start))


def told(state, kind):
    return [each.public for each in state.take_events() if each.public.kind == kind]


def names(things):
    return [thing.name for thing in things]


@pytest.fixture
def forking(tmp_path):
    state = position(tmp_path, [FORK], "fork douse gargoyle slag_bolt")
    do(state, "play Fork")
    return state


def test_a_draft_grows_with_each_answer_and_is_its_seats_alone(forking):
    draft = forking.view(0).draft
    assert (draft.card, draft.values, draft.targets, draft.choice_text) == ("fork", {}, (), "")
    assert draft.id in [held.id for held in forking.view(0).hand]
    answer(forking, "deal", "X = 2", "target p2", "target p1", "pay 1 iron")
    assert forking.view(0).draft.values == {"mode": 2, "x": 2, "pay.iron": 1}
    answer(forking, "pay 1 gold", "discard Douse")
    draft = forking.view(0).draft
    assert (names(draft.targets), names(draft.chosen)) == (["p2", "p1"], ["Douse"])
    assert "Draft: Fork (mode 2, x 2, pay.gold 1, pay.iron 1, at p2" in str(forking.view(0))
    assert (forking.view(1).draft, forking.view().draft) == (None, None)
    forking.cancel()
    assert forking.view(0).draft is None


def test_all_see_the_mode_and_x_of_an_item_and_of_its_copy(tmp_path):
    targets = {"original": "spell"}
    twin = card("twin", keywords=["prior"], targets=targets)
    twin["effects"] = [{"do": "copy", "on": "original"}]
    state = position(tmp_path, [FORK, twin], "fork twin douse gargoyle")
    do(state, "play Fork")
    answer(state, "deal", "X = 2", "target p2", "target p1", "pay 1 iron", "pay 1 iron")
    answer(state, "discard Douse", "discard Gargoyle")
    (played,) = told(state, "play")
    assert (played.mode, played.x) == (2, 2)
    assert played.text.startswith("p1 plays Fork (X = 2; deal X damage to ")
    answer(state, "play Twin", "target", "pass", "pass")
    assert [(event.mode, event.x) for event in told(state, "copy")] == [(2, 2)]
    for item in state.view().stack:
        assert item.values == {"mode": 2, "x": 2}
        assert item.choice_text.startswith("X = 2; deal X damage to ")
        assert names(item.chosen) == ["Douse", "Gargoyle"]


def test_an_ability_and_a_trigger_have_drafts_and_modes(tmp_path):
    abilities = [
        {"cost": {"quench": True}, "modes": MODES},
        {"when": "activate", "what": "self", "modes": MODES},
    ]
    state = position(tmp_path, [card("idol", "artifact", abilities=abilities)], play="idol")
    answer(state, "use")
    assert state.view(0).draft.name == "Idol's ability"
    answer(state, "draw")
    assert state.view(0).draft.name == "Idol's trigger"
    do(state, state.describe(state.options()[1]))
    assert [item.values for item in state.view(1).stack] == [{"mode": 2}, {"mode": 1}]
    assert [each.public.mode for each in state.take_events() if each.public.stack_change] == [1, 2]


def test_a_card_in_play_keeps_what_was_chosen_for_it(tmp_path):
    kind = {"do": "choose_type", "subtypes": ["golem", "demon"], "as": "hunted"}
    totem = card("totem", "creature", cost={"iron": "x"}, effects=[kind], **GOLEM)
    state = position(tmp_path, [totem], "totem")
    assert state.game.cards["totem"].group("x_cost") == {"iron": 1}
    answer(state, "play Totem", "X = 3", "pass", "pass", "Demon")
    (shown,) = [each for each in state.view(1).in_play(0) if each.card == "totem"]
    assert shown.values.items() >= {"x": 3, "chosen_type.demon": 1, "health": 3}.items()


def test_the_parts_of_a_fused_item_keep_their_modes(tmp_path):
    either = card("either", keywords=["prior"], modes=MODES)
    weld = card("weld", keywords=["prior"], targets={"parts": {"is": "spell", "count": 2}})
    weld["effects"] = [{"do": "fuse", "on": "parts"}]
    state = position(tmp_path, [either, weld], "either either weld")
    do(state, "play Either", "draw a card", "play Either")
    state.apply(state.options()[1])
    answer(state, "play Weld", "target", "target", "pass", "pass")
    assert [part.values for part in state.view(1).zone("fusing").cards] == [
        {"mode": 2},
        {"mode": 1},
    ]


def test_triggers_of_one_ability_say_what_each_is_about(tmp_path):
    spite = {"when": "damage", "effects": [{"do": "heal", "amount": "event.amount"}]}
    spite["effects"].append({"do": "quench", "on": "event.to"})
    spite["to"] = "creature"
    blast = card("blast", effects=[{"do": "damage", "on": {"all": "creature"}, "amount": 1}])
    cards = [blast, card("idol", "artifact", abilities=[spite])]
    cards += [card(name, "creature", **GOLEM) for name in ("one", "two")]
    state = position(tmp_path, cards, "blast", "idol", theirs="one two")
    do(state, "play Blast", "pass", "pass")
    answer(state, "Idol")
    stack = state.view(1).stack
    assert [(item.about[0].name, item.values) for item in stack] == [
        ("Two", {"amount": 1}),
        ("One", {"amount": 1}),
    ]


def test_earlier_picks_of_a_resolution_are_shown_to_the_picker_alone(tmp_path):
    sift = card("sift", effects=[{"do": "discard", "who": "you", "amount": 2}])
    state = position(tmp_path, [sift], "sift douse gargoyle slag_bolt")
    do(state, "play Sift", "pass", "pass")
    assert state.view(0).draft is None
    answer(state, "discard Gargoyle")
    assert names(state.view(0).draft.chosen) == ["Gargoyle"]
    assert "Gargoyle" not in repr(state.view(1))


def test_answers_that_change_nothing_are_told(tmp_path):
    nothing = [{"do": "quench", "on": {"all": "creature"}}]
    options = [nothing, [{"do": "destroy", "on": {"all": "creature"}}]]
    effects = [{"do": "may", "effects": nothing}, {"do": "one_of", "options": options}]
    state = position(tmp_path, [card("shrug", effects=effects)], "shrug")
    do(state, "play Shrug", "pass", "pass")
    answer(state, "decline")
    assert [each.text for each in told(state, "decline")] == ["p1 declines the offer of Shrug."]
    answer(state, "destroy")
    assert [(each.mode, each.text) for each in told(state, "choose")] == [
        (2, "p1 chooses for Shrug: destroy each creature.")
    ]


def test_an_attack_has_a_tag(tmp_path):
    state = position(tmp_path, [], play="clay_golem")
    answer(state, "attack", "target p2")
    assert state.view().stack[0].tags == ("attacking",)


def test_a_creature_on_the_stack_shows_its_slot(tmp_path):
    given = {"p1": {"hand": ["caravan_ox"], "mana": 9}}
    state = staged(tmp_path, given, game="astral", always_ask=True)
    answer(state, "summon", "slot 4")
    assert state.view(1).stack[0].place == 4


def test_a_spell_of_mage_master_shows_its_level_and_its_scroll(tmp_path):
    given = {"p1": {"play": ["scroll_of_armour"]}}
    state = staged(tmp_path, given, game="magemaster", record=True, always_ask=True)
    take(state, "read")
    while not state.view().stack:
        state.apply(state.options()[0])
    assert state.view(1).stack[0].values == {"x": 5, "level": 5, "scroll": 1}
    (cast,) = told(state, "play")
    assert (cast.x, cast.text) == (5, "p1 casts Armour (from a scroll; level 5).")


def test_all_see_whom_a_character_of_the_realm_will_attack_after_an_enemy(tmp_path):
    rat = {"id": "rat", "name": "Rat", "type": "enemy", "strength": 1}
    given = {"step": "move", "rolls": [1, 1], "p1": {"at": "Ledges 2", "play": ["rat"]}}
    given["p2"] = {"at": "Ledges 2"}
    state = staged(tmp_path, given, [rat], game="realm", always_ask=True)
    while state.view(state.seat).prompt.kind == "priority":
        do(state, "pass")
    do(state, "attack p2")
    assert state.view().players[0].values["quarry"] == 2


def test_a_search_in_the_realm_tells_the_way_that_led_to_it(tmp_path):
    given = {"step": "prepare", "rolls": [3], "p1": {"at": "Undercroft 2"}}
    state = staged(tmp_path, given, game="realm", record=True)
    search = "search at Undercroft 4 for the secret passage to Undercroft 7"
    do(state, "pass", f"{search} (1 left, coming from Undercroft 3)")
    (way,) = told(state, "approach")
    assert way.text == "p1 comes to Undercroft 4 from Undercroft 3."
    assert [s.name for s in state.view().board.spots if s.place == way.amount] == ["Undercroft 3"]


def test_a_hidden_pick_is_told_to_its_chooser_alone_even_from_a_revealed_hand(tmp_path):
    hand = {"is": "card", "in": "hand", "of": "you"}
    shown = {"all": "card", "in": "hand", "of": "you"}
    effects = [{"do": "reveal", "on": shown}, {"do": "choose", "from": hand, "as": "kept"}]
    state = position(tmp_path, [card("ponder", effects=effects)], "ponder douse gargoyle")
    do(state, "play Ponder", "pass", "pass")
    answer(state, "choose Douse")
    (record,) = [each for each in state.take_events() if each.public.kind == "choose"]
    assert [record.seen_by(seat).text for seat in (0, 1, None)] == [
        "p1 chooses Douse.",
        *["p1 chooses a card."] * 2,
    ]
