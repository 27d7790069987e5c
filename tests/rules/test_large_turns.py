"""Endless loops are drawn early, and turns that are only long or crowded are not."""

import pytest

from support.staging import staged

pytestmark = pytest.mark.rule("K17")

HEAL = {"do": "heal", "amount": 1}
HURT = {"do": "damage", "on": "opponent", "amount": 1}
MAY_HEAL = {"do": "may", "effects": [HEAL]}


def affix(*abilities):
    return {"id": "engine", "name": "Engine", "type": "affix", "abilities": list(abilities)}


def spell(*effects):
    return {"id": "spark", "name": "Spark", "type": "spell", "effects": list(effects)}


def runt(**more):
    numbers = {"attack": 1, "health": 1, "defense": 0}
    return {"id": "runt", "name": "Runt", "type": "creature", **numbers, **more}


def many(card, count):
    return {"card": card, "count": count}


def sparked(folder, ability, effect=HEAL, p2=None, **options):
    """A spell has been played that sets that ability off."""
    given = {"p1": {"hand": ["spark"], "play": ["engine"]}, "p2": p2 or {}}
    cards = [spell(effect), affix(ability)]
    state = staged(folder, given, cards, **{"always_ask": True, "work_limit": 25_000} | options)
    take(state, "play")
    return state


def take(state, verb):
    state.apply(next(o for o in state.options() if state.option(o).verb == verb))


def questions_in_turn(state, index=-1, most=None):
    """Passes at each priority, and gives any other question that answer."""
    count, turn = 0, state.turn
    while not state.over and state.turn == turn and count != most:
        is_priority = state.option(state.options()[0]).verb == "pass"
        state.apply(state.options()[0 if is_priority else index])
        count += 1
    return count


@pytest.mark.parametrize(
    ("ability", "options"),
    [
        ({"when": "heal", "effects": [HEAL]}, {}),
        ({"when": "heal", "effects": [MAY_HEAL]}, {"work_limit": 50_000}),
        ({"as": "heal", "effects": [MAY_HEAL]}, {"work_limit": 100_000}),
        ({"when": "heal", "effects": [HEAL, HEAL]}, {"object_limit": 1_000}),
    ],
    ids=["triggers", "always accepted", "with no stack", "a growing stack"],
)
def test_an_endless_loop_is_drawn_after_a_thousand_questions(tmp_path, ability, options):
    state = sparked(tmp_path, ability, **options)
    assert 990 <= questions_in_turn(state) <= 1_010
    assert (state.outcome.winner, state.outcome.reason) == (None, "limit")
    assert "loop" in state.outcome.detail


def test_a_longer_chain_that_ends_by_itself_asks_every_question(tmp_path):
    echo = {"when": "damage", "to": "opponent", "effects": [HURT]}
    state = sparked(tmp_path, echo, HURT, {"health": 800})
    assert questions_in_turn(state) == 1_600
    assert state.outcome.winner == 0


def test_a_loop_that_is_on_offer_and_always_declined_draws_nothing(tmp_path):
    storm = {"do": "repeat", "times": 1_200, "effects": [MAY_HEAL]}
    state = sparked(tmp_path, {"as": "heal", "effects": [HEAL]}, storm, work_limit=100_000)
    assert questions_in_turn(state, index=0) > 1_200
    assert not state.over


def test_a_player_can_break_a_loop_until_it_is_drawn(tmp_path):
    state = sparked(tmp_path, {"when": "heal", "effects": [MAY_HEAL]}, work_limit=50_000)
    questions_in_turn(state, most=990)
    questions_in_turn(state, index=0)
    assert not state.over


@pytest.mark.rule("K25")
def test_a_loop_is_drawn_at_the_same_choice_in_a_clone_a_save_and_in_slices(tmp_path):
    state = sparked(tmp_path, {"when": "heal", "effects": [HEAL]}, work_limit=5_000)
    questions_in_turn(state, most=700)
    others = [state.clone(), state.game.loads(state.dumps())]
    left = questions_in_turn(state.clone())
    assert [questions_in_turn(other) for other in others] == [left, left]
    questions_in_turn(state, most=left - 1)
    state.apply(state.options()[0], budget=100)
    assert state.busy
    while state.busy:
        state.resume(budget=100)
    assert state.digest() == others[0].digest()


CROWD = {"all": "creature", "of": "you"}


@pytest.mark.parametrize(
    "static",
    [
        {"modify": "health", "add": 1, "on": CROWD},
        {"modify": "health", "add": {"count": "creature"}, "on": CROWD},
        {"modify": "health", "add": 1, "on": CROWD, "if": {"not": {"exists": "artifact"}}},
    ],
    ids=["plain", "with a count", "with a condition"],
)
def test_a_turn_of_attacks_on_a_large_board_is_played_out(tmp_path, static):
    """A fiftieth of the usual work, for a fiftieth of 500 attacks."""
    side = {"play": [many("runt", 100), many("engine", 50)], "health": 1_000}
    cards = [runt(), affix(static)]
    state = staged(tmp_path, {"p1": side, "p2": side}, cards, work_limit=20_000)
    for _ in range(10):
        take(state, "attack")
        state.apply(state.options()[0])
    assert not state.over
    assert state.view().players[1].values["health"] == 990


def test_a_low_work_limit_does_not_change_what_a_view_shows(tmp_path):
    side = {"play": [many("runt", 300), many("engine", 200)]}
    cards = [runt(), affix({"modify": "attack", "add": 1, "on": CROWD})]
    view = staged(tmp_path, {"p1": side}, cards, work_limit=1_000).view()
    assert {c.values["attack"] for c in view.zone("play").cards if c.card == "runt"} == {201}


PING = {"targets": {"it": {"is": "any", "not": "self"}}, "effects": [HURT | {"on": "it"}]}


def pingers(folder, count):
    side = {"play": [many("runt", count)]}
    state = staged(folder, {"p1": side, "p2": side}, [runt(abilities=[PING])])
    return state, {o: state.option(o) for o in state.options() if state.option(o).verb != "pass"}


def test_an_ordinary_board_lists_every_candidate(tmp_path):
    _, options = pingers(tmp_path, 20)
    found = {(o.verb, len(o.candidates), o.more_candidates) for o in options.values()}
    assert found == {("attack", 21, False), ("activate", 41, False)}


def test_a_crowded_board_lists_a_few_legal_candidates_from_each_side(tmp_path):
    state, options = pingers(tmp_path, 200)
    assert len({option.text for option in options.values()}) == 400
    assert all(o.more_candidates and len(o.candidates) <= 8 for o in options.values())
    for number in [*options][::57]:
        (draft := state.clone()).apply(number)
        legal = {draft.option(each).targets[0] for each in draft.options()}
        listed = set(options[number].candidates)
        assert listed < legal
        assert {(t.kind, t.seat) for t in listed} == {(t.kind, t.seat) for t in legal}
