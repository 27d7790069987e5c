"""The kernel's rules of order and leaving, where a duel cannot show them."""

from random import Random

import pytest

from spellstack import IllegalOption
from spellstack.testing.conformance import check_position
from support.tables import (
    P1,
    P2,
    P3,
    P4,
    all_pass,
    cast,
    do,
    health,
    known,
    offered,
    stack,
    story,
    table,
)


@pytest.mark.rule("K1")
@pytest.mark.parametrize("seats", [3, 8])
def test_priority_goes_round_from_the_active_player(seats):
    state = table(*[{}] * seats, active=P3)
    assert all_pass(state) == [*range(P3, seats), P1, P2]
    assert state.view().active == P4 % seats


@pytest.mark.rule("K1", "K2")
def test_one_who_acts_keeps_priority_and_all_must_pass_anew():
    state = table({"hand": "jab"}, {}, {"hand": "jab"})
    do(state, "play Jab", "target p2", "pass", "pass", "play Jab", "target p1")
    assert all_pass(state) == [P3, P1, P2]
    assert (stack(state), health(state)) == ([("jab", P1)], [6, 8, 8])
    assert all_pass(state) == [P1, P2, P3]
    assert (stack(state), health(state)) == ([], [6, 6, 8])


@pytest.mark.rule("K9")
def test_triggers_go_on_the_stack_in_turn_order_from_the_active_player():
    herald = {"play": "herald"}
    state = table(herald, herald, {**herald, "hand": "quake"}, active=P2)
    do(state, "pass", "play Quake")
    assert stack(state) == [("herald", P1), ("herald", P3), ("herald", P2), ("quake", P3)]
    assert state.seat == P3


@pytest.mark.rule("K9", "K13")
def test_defeats_come_before_triggers_and_take_the_losers_triggers_with_them():
    state = table({"hand": "quake"}, {"play": "martyr", "health": 2}, {"play": "martyr"})
    cast(state, "Quake")
    assert (state.seat, offered(state)) == (P3, ["target p1"])
    do(state, "target p1")
    assert stack(state) == [("martyr", P3)]


@pytest.mark.rule("K13")
@pytest.mark.parametrize(("healths", "winner"), [((2, 2, 3), P3), ((2, 1, 2), None)])
def test_players_lose_together(healths, winner):
    state = table(*[{"hand": "quake", "health": each} for each in healths])
    cast(state, "Quake")
    assert (state.outcome.winner, state.outcome.reason) == (winner, "defeat")


@pytest.mark.rule("K13")
def test_state_checks_repeat_until_nothing_is_left_to_do():
    state = table({"hand": "quake"}, {"play": "captain slinger"})
    cast(state, "Quake")
    assert known(state, None, "discards", P2) == ["captain", "slinger"]


@pytest.mark.rule("K13", "K16")
def test_nobody_is_defeated_in_the_middle_of_a_resolution():
    state = table({"hand": "quake", "health": 2}, {"play": "guard"})
    cast(state, "Quake")
    assert (state.seat, health(state)[P1], state.view().players[P1].out) == (P2, 0, False)
    do(state, "decline")
    assert state.view().players[P1].out


@pytest.mark.rule("K19")
def test_a_leavers_items_leave_the_stack_and_play_goes_on():
    state = table({"hand": "jab"}, {"hand": "veto", "play": "herald"}, {"hand": "jab"})
    do(state, "play Jab", "target p3", "pass", "play Veto", "target p1's Jab", "pass")
    do(state, "play Jab", "target p2")
    state.concede(P2)
    assert stack(state) == [("jab", P3), ("jab", P1)]
    assert all_pass(state) == [P3, P1]
    assert "Jab fizzles: it has no legal target left." in story(state)
    assert all_pass(state) == [P1, P3]
    assert health(state)[P3] == 6
    with pytest.raises(IllegalOption, match="already left"):
        state.concede(P2)


@pytest.mark.rule("K19")
def test_leaving_in_ones_own_turn_lets_the_others_finish_it():
    state = table({}, {"hand": "jab"}, {})
    do(state, "pass", "play Jab", "target p3")
    state.concede(P1)
    assert all_pass(state) == [P2, P3]
    assert (health(state)[P3], state.turn) == (6, 1)
    assert all_pass(state) == [P2, P3]
    turns = []
    for _ in range(3):
        turns.append(state.view().active)
        all_pass(state)
    assert turns == [P2, P3, P2]


@pytest.mark.rule("K16", "K19")
def test_a_resolution_goes_on_without_the_seat_that_it_was_asking():
    state = table({"hand": "tithe"}, {"hand": "jab veto"}, {"hand": "jab veto"})
    cast(state, "Tithe")
    assert state.seat == P2
    state.concede(P2)
    assert (state.seat, offered(state)) == (P3, ["discard Jab", "discard Veto"])
    do(state, "discard Veto")
    assert (state.seat, stack(state), known(state, P3, "hand", P3)) == (P1, [], ["jab"])


@pytest.mark.rule("K16", "K19")
def test_a_resolution_ends_when_its_controller_leaves():
    state = table({"hand": "ransom"}, {"hand": "jab veto"})
    cast(state, "Ransom", "p2")
    assert state.view(P2).prompt.kind == "may"
    state.concede(P1)
    assert (state.view(P2).prompt.kind, stack(state), health(state)[P2]) == ("priority", [], 8)
    assert known(state, None, "discards", P1) == ["ransom"]


@pytest.mark.rule("K16", "K19")
def test_a_question_stands_when_a_bystander_leaves():
    state = table({"hand": "ransom"}, {"hand": "jab veto"})
    cast(state, "Ransom", "p2")
    asked = offered(state)
    state.concede(P3)
    assert (state.seat, offered(state)) == (P2, asked)
    do(state, "decline")
    assert health(state)[:2] == [9, 5]


@pytest.mark.rule("K16", "K19")
def test_a_question_no_longer_offers_a_leaver_or_their_cards():
    state = table({"hand": "scapegoat"}, {}, {"play": "martyr"})
    cast(state, "Scapegoat", "p2")
    assert offered(state) == ["choose p1", "choose p2", "choose p3", "choose p3's Martyr"]
    state.concede(P3)
    assert offered(state) == ["choose p1", "choose p2"]


@pytest.mark.rule("K3", "K19")
@pytest.mark.parametrize("leaver", [P1, P2, P3])
def test_leaving_during_a_draft_takes_the_play_back(leaver):
    state = table({"hand": "crossfire"})
    do(state, "play Crossfire", "target p2")
    state.concede(leaver)
    assert (stack(state), known(state, P1, "hand", P1)) == ([], ["crossfire"])
    assert not any("Crossfire" in line for line in story(state))
    assert state.seat == (P2 if leaver == P1 else P1)
    check_position(state, Random(0))


@pytest.mark.rule("K10", "K19")
def test_a_trigger_is_aimed_anew_when_a_seat_leaves():
    state = table({"hand": "jab"}, {"play": "martyr"})
    cast(state, "Jab", "p2's Martyr")
    assert offered(state) == ["target p1", "target p3"]
    state.concede(P3)
    assert (state.seat, offered(state)) == (P2, ["target p1"])


@pytest.mark.rule("K19")
def test_a_borrowed_card_does_not_return_to_a_seat_that_has_left():
    state = table({"hand": "bribe"}, {"play": "guard"})
    cast(state, "Bribe", "p2's Guard")
    state.concede(P2)
    all_pass(state)
    assert state.turn == 2
    assert P2 not in [card.controller for card in state.view().zone("play").cards]


@pytest.mark.rule("K19")
def test_the_last_seat_left_wins():
    state = table({}, {}, {}, {})
    for seat in (P1, P4, P2):
        assert not state.over
        state.concede(seat)
    assert (state.outcome.winner, state.outcome.reason) == (P3, "concession")
