"""When the client passes for its person, and when it asks."""

import pytest

from spellstack_clients.text.auto_pass import AutoPasser, Until
from support.staging import staged
from tui.piloting import question_at

HANDS = {"hand": ["slag_bolt", "slag_bolt"], "metals": {"iron": 5}}


def stops(tmp_path, auto_pass, first="pass", opponent_plays_in=None, count=2):
    """Where p1 is asked, if they always pass: the turn, the step and the stack's depth."""
    state, asked, verb = staged(tmp_path, {"p1": HANDS, "p2": HANDS}, record=True), [], first
    while len(asked) < count:
        auto_pass.observe([record.seen_by(0) for record in state.take_events()], 0)
        question = question_at(state)
        here = (question.view.turn, question.view.step)
        if state.seat == 1 and here == opponent_plays_in:
            verb, opponent_plays_in = "play", None
        if verb is None and state.seat == 0 and not auto_pass.reply(question):
            asked.append((*here, len(question.view.stack)))
        verbs = [option.verb for option in question.options]
        state.apply(state.options()[verbs.index(verb) if verb else 0])
        verb = "target" if verb == "play" else None
    return asked


def passing(until=None, everywhere=False):
    auto_pass = AutoPasser()
    auto_pass.until, auto_pass.stops_everywhere = until, everywhere
    return auto_pass


def test_one_is_asked_in_ones_main_phase_and_at_the_end_of_the_others_turn(tmp_path):
    assert stops(tmp_path, passing()) == [(4, "end", 0), (5, "main", 0)]


def test_ones_own_spell_resolves_unasked_unless_one_wants_every_stop(tmp_path):
    assert stops(tmp_path, passing(), "play") == [(3, "main", 0), (4, "end", 0)]
    every = [(3, "main", 1), (3, "main", 0), (3, "end", 0), (4, "draw", 0)]
    assert stops(tmp_path, passing(everywhere=True), "play", count=4) == every


def test_passing_until_something_happens_goes_on_to_ones_next_main_phase(tmp_path):
    assert stops(tmp_path, passing(Until.SOMETHING_HAPPENS), count=1) == [(5, "main", 0)]


def test_passing_to_the_end_of_the_turn_stops_with_the_turn(tmp_path):
    auto_pass = passing(Until.TURN_ENDS, everywhere=True)
    assert stops(tmp_path, auto_pass, count=1) == [(4, "draw", 0)]


@pytest.mark.parametrize("until", [None, *Until])
def test_an_opponents_new_item_always_interrupts(tmp_path, until):
    auto_pass = passing(until)
    assert stops(tmp_path, auto_pass, opponent_plays_in=(3, "end"), count=1) == [(3, "end", 1)]
    assert auto_pass.until is None


POTION = {"at": "B1", "play": ["strength_potion"]}


@pytest.mark.parametrize(
    ("given", "verbs", "is_asked"),
    [
        ({"step": "deal", "p2": POTION}, ["pass"], False),
        ({"step": "deal", "p2": POTION}, ["attack", "pass"], True),
        ({"step": "draw", "p1": POTION}, [], False),
        ({"step": "draw", "p1": {"at": "B1", "play": ["strength_potion", "footpad"]}}, [], True),
        ({"step": "land", "p1": {"at": "C4", "health": 0, "forced_rests": 1}}, [], True),
    ],
    ids=["another's quiet turn", "attacked", "no creature", "before the blows", "giving up"],
)
def test_in_mage_master_one_is_asked_where_it_may_matter(tmp_path, given, verbs, is_asked):
    state = staged(tmp_path, given, game="magemaster")
    for verb in verbs:
        state.apply(next(each for each in state.options() if state.option(each).verb == verb))
    question = question_at(state)
    assert (passing().reply(question) is None) == is_asked
    assert passing(everywhere=True).reply(question) is None
