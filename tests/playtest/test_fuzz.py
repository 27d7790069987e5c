"""`spellstack cards fuzz` finds planted faults, and passes sound cards."""

import json
from pathlib import Path

import pytest

from spellstack.loading.registry import BUILT_IN
from spellstack.replay import file
from spellstack.replay.verify import first_difference
from spellstack_tools.authoring.fuzz import forced_decks, fuzzer, tracer
from spellstack_tools.cli.main import main
from support import parley

DRAW, HEAL = [{"do": "draw"}], [{"do": "heal", "amount": 1}]
NEVER = {"amount": "you.hand", "at_least": 500}
BODY = {"type": "creature", "attack": 1, "health": 1, "defense": 0}
ON_ENTRY = {"when": "enter", "what": "self"}


def artifact(*abilities):
    return {"type": "artifact", "abilities": list(abilities)}


@pytest.fixture
def fuzz(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*args, game="metamancers", **cards):
        listed = ",\n".join(json.dumps({"id": i, "name": i} | card) for i, card in cards.items())
        Path("mine.json").write_text(f'{{"format": 1, "game": "{game}", "cards": [\n{listed}]}}')
        status = main(["cards", "fuzz", *(args or ["mine.json"]), "--games=3", "--json"])
        report = json.loads(capsys.readouterr().out)
        assert "findings" in report, report
        assert status == int(bool(report["findings"]))
        return report

    return run


@pytest.mark.parametrize(
    ("card", "kind", "field", "message"),
    [
        ({"type": "spell", "cost": {"any": 900}}, "never played", None, "it costs 900"),
        (BODY | {"token": True}, "never played", None, "no effect brought"),
        (
            artifact(ON_ENTRY | {"if": NEVER, "effects": DRAW}),
            "never fired",
            "abilities[0]",
            "draw",
        ),
        (artifact({"cost": {"any": 900}, "effects": DRAW}), "never fired", "abilities[0]", "900"),
        (
            BODY | {"abilities": [{"modify": "attack", "add": 1, "if": NEVER}]},
            *("never fired", "abilities[0]", "did nothing"),
        ),
        (
            {"type": "spell", "effects": [{"do": "if", "if": NEVER, "then": DRAW}]},
            *("never reached", "effects[0].then[0]", "draw a card"),
        ),
        (
            artifact(ON_ENTRY | {"effects": HEAL}, {"when": "heal", "effects": HEAL}),
            *("endless loop", None, "would never have ended"),
        ),
        (artifact({"effects": HEAL}), "endless play", None, "could go on"),
    ],
)
def test_a_planted_fault_is_found_with_its_place_and_a_replay(fuzz, card, kind, field, message):
    (found,) = fuzz(sound={"type": "spell", "effects": DRAW}, planted=card)["findings"]
    assert (found["card"], found["kind"], found["field"]) == ("planted", kind, field)
    assert (found["file"], found["line"]) == ("mine.json", 3)
    assert message in found["message"]
    recorded = file.read(Path(found["replay"]))
    assert first_difference(recorded) is None
    assert len(recorded.events) < 10_000
    assert kind != "endless loop" or recorded.outcome.reason == "limit"
    assert main(["cards", "check", "."]) == 0  # The replay is not taken for a card file.


def test_endless_play_is_found_where_the_engine_passes_for_the_player(fuzz):
    pump = {"cost": 0, "per_turn": 0, "effects": [{"do": "modify", "stat": "attack", "add": 1}]}
    card = {"type": "creature", "cost": 0, "attack": 1, "life": 5, "abilities": [pump]}
    found = fuzz("mine.json", "--seed=2", game="astral", **{f"pump{n}": card for n in range(3)})
    assert {each["kind"] for each in found["findings"]} == {"endless play"}


def test_an_effect_that_never_finds_anything_to_do_is_reported(fuzz):
    effects = [
        {"do": "destroy", "on": {"all": "creature", "subtype": "gollem"}},
        {"do": "damage", "on": "opponent", "amount": "self.counters.charges"},
        *DRAW,
    ]
    found = fuzz(typos={"type": "spell", "effects": effects})["findings"]
    assert [each["field"] for each in found] == ["effects[0]", "effects[1]"]


def test_a_loop_of_two_cards_names_both(fuzz):
    hurt = [{"do": "damage", "on": "you", "amount": 1}]
    one = artifact({"when": "damage", "to": "you", "effects": HEAL})
    other = artifact({"when": "heal", "to": "you", "effects": hurt})
    found = fuzz("mine.json", "--option=work_limit=5000", one=one, other=other)["findings"][0]
    assert found["kind"] == "endless loop"
    assert f"with {'other' if found['card'] == 'one' else 'one'}" in found["message"]


def test_what_is_only_dear_rare_or_long_is_no_fault(fuzz):
    report = fuzz(
        dear={"type": "spell", "cost": {"platinum": 9, "gold": 9}, "effects": DRAW},
        long={"type": "spell", "effects": [{"do": "repeat", "times": 15_000, "effects": HEAL}]},
        maker={"type": "spell", "effects": [{"do": "create", "card": "made"}]},
        made=BODY | {"token": True, "abilities": [{"modify": "attack", "add": 1}]},
        hero={"type": "metamancer", "abilities": [{"when": "draw", "effects": HEAL}]},
        knack={"type": "talent", "level": 1, "xp": 1, "abilities": [ON_ENTRY | {"effects": DRAW}]},
    )
    assert report["findings"] == []
    assert not Path("spellstack-fuzz").exists()


def test_an_engine_fault_is_a_finding_and_no_traceback(fuzz, monkeypatch):
    monkeypatch.setattr(tracer.Trace, "_scan_board", lambda _: 1 / 0)
    (found, *_) = fuzz(card={"type": "spell", "effects": DRAW})["findings"]
    assert (found["kind"], "ZeroDivisionError" in found["message"]) == ("engine fault", True)


@pytest.mark.parametrize(
    ("game", "card"),
    [
        *zip(
            BUILT_IN, ("Ladder of Lights", "marrow_strings", "fireball_wand", "raft"), strict=True
        ),
        (parley.GAME.name, None),
    ],
)
def test_every_game_can_be_fuzzed(fuzz, game, card):
    card = card or parley.GAME.catalogue.cards.keys()[-1]
    report = fuzz("--game", game, "--card", card)
    assert (report["cards"], report["findings"]) == (1, [])
    assert report["games"] >= 3


ALL = {"all": "creature"}
NEVER_AT_ALL = {"amount": {"count": "creature"}, "at_least": 500}
HIDDEN = BODY | {"face_down": "mask", "only_face_down": True}
POOL = {"is": "creature", "with": {"attack": {"at_least": 900}}}
CYCLING = {"while_in": "hand", "prior": True, "cost": {"discard": "self"}, "effects": HEAL}
BORROW = {"do": "take_control", "on": {"all": "artifact"}, "until": "this leaves play"}
QUIET = {  # Abilities that put nothing on the stack, or work from outside play.
    "restriction": {"forbid": "attack"},
    "toll": {"forbid": "play", "unless_paid": 1},
    "requirement": {"require": "attack"},
    "permission": {"allow": {"is": "card", "in": "hand", "of": "you"}, "cost": {}, "per_turn": 1},
    "layer": {"grant": {"subtype": "bird"}, "on": ALL},
    "sight": {"look": {"top": 1}},
    "sudden": {"before": "move", "to": "junkyard", "effects": [{"do": "divert", "zone": "purged"}]},
    "hidden": {"when": "end step", "while_in": "hand", "effects": HEAL},
    "rule": {"global": True, "modify": "attack", "add": 1, "on": ALL},
    "affected": {"modify": "attack", "add": "affected.health", "on": ALL},
}


@pytest.mark.parametrize("sort", QUIET)
def test_a_quiet_ability_is_reported_only_if_it_never_works(fuzz, monkeypatch, sort):
    monkeypatch.setattr(fuzzer, "RETRY_FACTOR", 1)
    monkeypatch.setitem(forced_decks.OPTIONS, "turn_limit", 14)
    (found,) = fuzz(both=artifact(QUIET[sort] | {"if": NEVER_AT_ALL}, QUIET[sort]))["findings"]
    assert (found["kind"], found["field"].partition(".")[0]) == ("never fired", "abilities[0]")


def test_faces_covers_pools_and_equal_rules_are_followed(fuzz, monkeypatch):
    monkeypatch.setattr(fuzzer, "RETRY_FACTOR", 2)
    monkeypatch.setitem(forced_decks.OPTIONS, "turn_limit", 8)
    rule = {"global": True, "as": "end step", "effects": [HEAL[0] | {"on": {"all": "player"}}]}
    report = fuzz(
        mask=BODY | {"token": True},
        trap=HIDDEN,
        cub=BODY | {"token": True},
        call={"type": "spell", "token": True, "effects": [{"do": "create", "card": "cub"}]},
        dear={"type": "spell", "token": True, "cost": {"any": 900}},
        twin=BODY | {"faces": ["call", "dear"], "abilities": [rule]},
        curse={"type": "spell", "abilities": [{"forbid": "play", "what": "self"}, rule]},
        cycler=BODY | {"cost": {"any": 1}, "abilities": [CYCLING]},
        loan=artifact({"as": "enter", "what": "self", "effects": [BORROW]}),
        dry={"type": "spell", "effects": [{"do": "create", "pool": POOL}]},
    )
    found = [(each["card"], each["field"]) for each in report["findings"]]
    assert found == [("dear", None), ("twin", "faces[1]"), ("dry", "effects[0]")]
