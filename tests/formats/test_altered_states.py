"""Saved states that hold what format 2 added."""

import json
from collections import Counter
from itertools import islice
from random import Random

import pytest

import spellstack
from formats.fuzz import fuzz
from formats.readers import States, every_move
from support.staging import altered_game, altered_position, do


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A created card and a face-down one carry effects, and a third is played by a permission."""
    p1 = {"hand": ["scroll_of_wiles", "drill", "lurker", "tally"], "junkyard": ["hush"]}
    given = {"p1": p1 | {"play": ["crier"]}}
    state = altered_position(tmp_path_factory.mktemp("saved"), given, always_ask=True)
    do(state, "play Drill", "pass", "pass", "play Lurker", "play it face down", "pass", "pass")
    do(state, "play Scroll", "pass", "pass", "choose", "play Hush", "discard Tally")
    return state.game, state.dumps()


def parts_of(position):
    altered = [obj for obj in position["objects"] if "altered" in obj]
    covered = next(obj for obj in altered if "face_down" in obj.get("flags", []))
    made = next(obj for obj in altered if "created" in str(obj))
    note, buff = made["altered"]["effects"]
    return {
        "position": position,
        "covered": covered,
        "cover": covered["altered"],
        "under": covered["altered"]["under"]["altered"],
        "made": made,
        "note": note["frame"],
        "buff": buff,
        "draft": position["frames"][-1],
        "terms": position["frames"][-1]["terms"],
        "hook": position["hooks"][0]["frame"],
    }


def frame(program, card="", **numbers):
    return {"card": card, "program": program, "at": "(end)", "controller": "p1", "numbers": numbers}


MOVE = {"kind": "zone_change", "details": [2, 3]}
UNDER = {"ref": "stack#1", "card": "snare", "owner": "p1", "home": "p1.deck"}


@pytest.mark.parametrize(
    ("part", "change", "complaint"),
    [
        ("position", {"history": [[1, {"kind": "shuffle"}]]}, "no card remembers 'shuffle'"),
        ("position", {"history": [[99, MOVE]]}, "history is out of order"),
        ("position", {"history": [[1, MOVE | {"details": [2]}]]}, "not between two zones"),
        ("position", {"entering": ["p1"]}, "entering play is not there"),
        ("position", {"suppressed": [10**6]}, "never in force"),
        ("position", {"counters": {"p3.poison": 1}}, "on no player"),
        ("position", {"counters": {"p1.poison": -1}}, "fewer than one"),
        ("covered", {"altered": None}, "has no cover"),
        ("covered", {"flags": []}, "beneath a cover is malformed"),
        ("cover", {"printed": "snare"}, "beneath a cover is malformed"),
        ("cover", {"printed": "nothing"}, "no card 'nothing'"),
        ("cover", {"told": ["p9"]}, "no observer 'p9'"),
        ("cover", {"lost_at": 10**6}, "in the future"),
        ("under", {"under": UNDER}, "beneath a cover is malformed"),
        ("under", {"open_counters": {"scar": 2**40}}, "out of range"),
        ("made", {"flags": ["face_down"]}, "has no cover"),
        ("note", {"numbers": {"pool": [10**6]}}, "'pool' is no card"),
        ("note", {"numbers": {"pool": [-1]}}, "'pool' is no card"),
        ("note", {"numbers": {}}, "'pool' is missing"),
        ("note", frame("bound for", zone=[99]), "a zone that it cannot go to"),
        ("note", frame("bound for", zone=[0]), "a zone that it cannot go to"),
        ("note", frame("disguised", form=[10**6]), "'form' is no card"),
        ("note", frame("ordering"), "carries what is no effect"),
        ("note", {"terms": frame("ordering")}, "not being played has terms"),
        ("buff", {"stamp": 10**6}, "an effect that is too new"),
        ("buff", {"seen": "glimpsed"}, r"\.seen"),
        ("draft", {"terms": frame("ordering")}, "are no permission"),
        ("terms", {"terms": frame("ordering")}, "terms of their own"),
        ("terms", {"numbers": {}}, "way' is missing"),
        ("hook", frame("created", pool=[0]) | {"things": {}}, "only a card can carry"),
    ],
)
def test_a_forged_state_is_refused(saved, part, change, complaint):
    game, file = saved[0], json.loads(saved[1])
    assert game.loads(States().written(file)).dumps() == saved[1]
    parts_of(file["position"])[part].update(change)
    with pytest.raises(spellstack.FormatError, match=complaint):
        game.loads(States().written(file))


def test_a_few_forgeries_are_refused_at_load_or_harmless(tmp_path):
    verdicts = Counter(islice(fuzz("alterations", 0, tmp_path), 15))
    assert verdicts.keys() == {"accepted", "refused"}, verdicts


def test_no_honest_position_is_refused():
    game = altered_game("tricks", "covers", turn_limit=4)
    for state in islice(every_move(game.new(2), Random(2)), 50, 350, 5):
        assert game.loads(state.dumps()).digest() == state.digest()
