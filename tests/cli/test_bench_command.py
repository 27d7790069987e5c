"""`spellstack bench` reports what it should. How fast anything is, is for bench/ to say."""

import json
import re
from functools import cache
from itertools import product, repeat
from pathlib import Path
from random import Random

import msgspec
import pytest

import spellstack
from spellstack.loading.registry import find_game
from spellstack.replay.recorder import Recording
from spellstack_tools.bench import (
    clones,
    compare,
    export,
    games,
    peer,
    results,
    scenarios,
    startup,
    timer,
    wire,
)
from spellstack_tools.bench.audit import WrongResult, check_replay, check_whole_game
from spellstack_tools.bench.request import STACKS
from spellstack_tools.bench.timer import Workload, measure
from spellstack_tools.cli import bench as command
from spellstack_tools.cli.main import main

QUICK = ["--rounds", "1", "--seconds", "0.0001"]
LIMITS = ("turn_limit", "play_limit", "work_limit")
DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "bench.md").read_text("utf-8")
EXAMPLE = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)[0]


@pytest.fixture
def bench(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.json").write_text(EXAMPLE)
    # Each of these only makes a figure steadier.
    monkeypatch.setattr(peer, "GAMES", 3)
    monkeypatch.setattr(peer, "COPIES", 2)
    monkeypatch.setattr(clones, "STATES_PER_MEASUREMENT", 2)
    monkeypatch.setattr(timer, "PROFILE_SECONDS", 0)
    monkeypatch.setattr(scenarios, "UNITS_PER_BATCH", 20)
    monkeypatch.setattr(wire, "ROUND_TRIPS", 5)
    monkeypatch.setattr(wire, "ANSWERS_PER_GAME", 5)
    monkeypatch.setattr(wire, "LEAST_ANSWERS", 15)

    def run(line, status=0):
        assert main(["bench", *QUICK, *line.split()]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else out + err

    return run


def own(report):
    peers = {figure["peer"] for figure in report["figures"]}
    return {f["name"]: f for f in report["figures"] if f["name"] not in peers}


def test_each_stack_workload_gives_its_phases(bench):
    figures = own(bench(f"{' '.join(STACKS)} --depth 12 --size 3 --json"))
    assert list(figures) == list(STACKS)
    for name, figure in figures.items():
        phases = figure["phase_microseconds"]
        assert (figure["depth"], figure["size"]) == (12, 3)
        assert sum(phases.values()) == pytest.approx(1e6 / figure["rate"])
        assert (phases["push"] > 0) == (name in ("push", "counter-war", "melt-chain"))
        assert (phases["triggers"] > 0) == (name in ("trigger-storm", "melt-chain"))
    assert figures["push"]["other_rates"]["plays"] == pytest.approx(figures["push"]["rate"])


def test_whole_games_copies_the_wire_and_a_duel_give_figures(bench, monkeypatch):
    monkeypatch.setattr(startup, "count", repeat)  # So one real duel serves as its own warm-up.
    monkeypatch.setattr(startup, "_python", cache(startup._python))
    report = bench("games clone wire duel --game astral --at-once 3 --profile --json")
    figures = own(report)
    units = [figure["unit"] for figure in figures.values()]
    assert units == ["choices", "clones", "samples", "answers", "answers", "runs"]
    for name in ("games: astral", "wire: astral, 1 game", "wire: astral, 3 games"):
        rates = figures[name]["other_rates"]
        assert 10 * rates["games"] < rates["plays"] < figures[name]["rate"]
        assert figures[name]["profile"]
        assert figures[name]["sync"] == name.startswith("wire")
    assert [size["game"] for size in report["state_sizes"]] == ["astral"]
    assert report["machine"]["compiled"] == spellstack.COMPILED


@pytest.mark.parametrize(
    ("name", "card", "old", "new"),
    [
        ("stack", "slag_bolt", '"amount": 3', '"amount": 2'),
        ("counter-war", "douse", '"do": "counter"', '"do": "copy"'),
        ("trigger-storm", "mourner", '"amount": 2', '"amount": 1'),
        ("melt-chain", "fiery_sparks", '"metal": "iron"', '"metal": "gold"'),
        ("missile-volley", "missile", '"power": 2', '"power": 1'),
        ("fizzles", "clay_golem", '"health": 3', '"health": 4'),
    ],
)
def test_a_workload_that_comes_out_wrong_gives_no_figure(bench, name, card, old, new):
    raw = json.loads(
        json.dumps(find_game("metamancers").catalogue.cards[card].raw).replace(old, new)
    )
    Path("wrong.json").write_text(json.dumps({"format": 1, "cards": [raw]}))
    report = bench(f"{name} --depth 5 --cards wrong.json --json", status=1)
    assert list(report) == ["error"]
    assert report["error"].startswith(f"{name}, depth 5")


@pytest.mark.parametrize(
    ("name", "limit"), [*product(("games", "clone"), LIMITS), ("wire --at-once 1", "turn_limit")]
)
def test_whole_games_that_meet_a_limit_give_no_figure(bench, name, limit):
    complaint = bench(f"{name} --option {limit}=1", status=1)
    assert re.search(f"{limit} of 1 .* --option {limit}=N", complaint)


def test_a_game_that_lasts_to_its_usual_last_turn_is_a_result():
    recording = Recording(spellstack.load(options={"exhaustion_damage": 0}), 1)
    while not recording.outcome:
        recording.answer(recording.state.options()[0])
    assert recording.outcome.reason == "limit"
    assert check_replay(recording.replay(["a", "b"])) == 0


@pytest.mark.parametrize("limit", LIMITS)
def test_a_replay_that_met_a_limit_is_no_result(limit):
    recording, chance = Recording(spellstack.load(options={limit: 1}), 1), Random(1)
    while not recording.outcome:
        recording.answer(chance.choice(recording.state.options()))
    with pytest.raises(WrongResult, match=f"{limit} of 1 "):
        check_replay(recording.replay(["a", "b"]))


def test_a_missing_extra_is_named_with_its_command(bench, monkeypatch):
    for module in (command, export):
        monkeypatch.setattr(module, "find_spec", lambda name: None)
    assert 'pip install ".[bench]"' in bench("--scenario mine.json")
    assert 'pip install ".[bench]"' in bench("fizzles --plot cost.svg", status=2)


def test_the_manual_names_every_json_key(bench):
    bench("--scenario mine.json --save old.json")
    report = bench("--scenario mine.json --profile --compare old.json --threshold 1e9 --json")
    figure = report["figures"][-1]
    parts = (report, report["machine"], figure, figure["profile"][0], report["changes"][0])
    keys = {key for part in (*parts, results.StateSize.__struct_fields__) for key in part}
    page = (DOCS / "reference/json.md").read_text("utf-8")
    assert {key for key in keys if not re.search(rf"[`.]{key}[`.[]", page)} == set()


def test_a_scenario_with_nothing_to_time_is_skipped_unless_it_is_named(bench):
    given = {"stack": [{"card": "slag_bolt", "count": 30, "targets": ["p2"]}]}
    two = [{"name": "idle"}, {"name": "lethal", "given": given, "steps": ["settle"]}]
    Path("two.json").write_text(json.dumps({"format": 1, "scenarios": two}))
    text = bench("--scenario two.json")
    assert "Skipped: two.json:1: idle" in text
    assert 'lethal has no "expect"' in text
    assert re.search(r"lethal .* items +17 ", text)
    assert "lethal: the game ends in the timed part" in text
    assert "nobody answers" in bench("--scenario two.json idle", status=2)


def test_a_whole_game_is_checked_for_its_end_and_against_its_replay():
    game = spellstack.load("astral")
    played = games.checked_set(game, 1)[0]
    with pytest.raises(WrongResult, match="did not end"):
        check_whole_game(game.new(played.seed), played.answers[:-1])
    recording = Recording(game, played.seed)
    for option in played.answers:
        recording.answer(option)
    replay = recording.replay(["a", "b"])
    made = sum(
        entry.event.kind in ("play", "activate", "sacrifice_from_hand") for entry in replay.events
    )
    assert check_replay(replay) == made
    with pytest.raises(WrongResult, match="does not replay"):
        check_replay(msgspec.structs.replace(replay, events=replay.events[1:]))


def test_the_manuals_scenario_is_plotted_and_profiled(bench):
    text = bench("--scenario mine.json --depth 4,30 --profile --plot cost.svg")
    assert re.search(r"cost against depth.*\n.* 4 .*#\n.* 30 .*#\n", text)
    assert re.search(r"push +veto +targets\.it", text)
    assert re.search(r"veto war, depth 30 .* items +63 ", text)
    assert "veto war (items)" in Path("cost.svg").read_text()


def test_an_option_on_the_command_line_goes_over_the_scenarios(bench):
    assert "K18" in bench("--scenario mine.json --option play_limit=2", status=1)
    assert own(bench("--scenario mine.json --option always_ask=yes --json"))["veto war"][
        "always_ask"
    ]


def test_a_name_is_text_in_the_table_and_the_picture(bench):
    Path("mine.json").write_text(EXAMPLE.replace('"veto war"', r'"_$\\x$ <b>"'))
    assert r"_$\x$ <b>" in bench("--scenario mine.json --depth 2,4 --plot cost.svg")
    assert r"_$\x$ &lt;b&gt;" in Path("cost.svg").read_text()


@pytest.mark.parametrize(("factor", "status"), [(1e-6, 0), (1e6, 1)])
def test_a_run_is_compared_with_a_saved_one(bench, factor, status):
    bench("stack --depth 5 --save old.json")
    saved = json.loads(Path("old.json").read_text())
    figure = saved["figures"][-1]
    figure.update(rate=figure["rate"] * factor, ratio=None)
    Path("old.json").write_text(json.dumps(saved), encoding="utf-16")
    before = Path("old.json").read_bytes()
    assert "other cards" in bench(
        "stack --depth 5 --option hand_limit=9 --compare old.json", status
    )
    text = bench("stack --depth 5,6 --compare old.json --save old.json", status)
    assert (Path("old.json").read_bytes() == before) == bool(status)
    assert "other cards" not in text
    assert ("SLOWER" in text) == bool(status)
    assert "The saved run has no stack, depth 6." in text
    assert "none of these" in bench("fizzles --depth 5 --compare old.json", status=1)


def test_the_wire_is_compared_only_with_a_run_that_synced_alike(bench, monkeypatch):
    opened, journal = [], wire.SqliteJournal
    monkeypatch.setattr(
        wire, "SqliteJournal", lambda folder, sync: opened.append(sync) or journal(folder, sync)
    )
    line = "wire --game astral --at-once 1"
    saved = bench(f"{line} --no-sync --json")
    for figure in saved["figures"]:
        del figure["sync"]  # As the first release saved it, which never synced.
    Path("old.json").write_text(json.dumps(saved))

    line += " --compare old.json --threshold 1e9"
    [change] = bench(f"{line} --json")["changes"]
    assert (change["sync"], change["same_digest"]) == (False, True)
    monkeypatch.setattr(wire, "_is_in_memory", lambda folder: True)
    text = bench(f"{line} --sync --no-sync")
    assert "The saved run has no wire: astral, 1 game, synced." in text
    assert "Set TMPDIR" in text
    assert opened == [False, False, False, True]


def test_a_comparison_goes_by_the_peer_where_it_can_and_fails_past_the_threshold():
    def run(rate, ratio):
        figure = results.Figure(
            name="a", unit="items", rate=rate, spread=0, round_rates=(rate,), peer="p", ratio=ratio
        )
        return results.Run(1, results.this_machine(), (figure,))

    def failed(old, new, threshold):
        return [change.failed for change in compare.changes(old, new, threshold)]

    assert failed(run(200, 2), run(100, 2), 0.1) == [False]
    assert failed(run(200, None), run(100, 2), 0.1) == [True]
    assert failed(run(100, 2.3), run(100, 2), 0.1) == [True]
    assert failed(run(100, 2.3), run(100, 2), 0.2) == [False]


def test_a_ratio_pairs_each_round_with_the_peers():
    ours, theirs = iter([0, 10, 40, 90]), iter([0, 10, 20, 10])
    figures = measure(
        [
            Workload(lambda: (next(theirs), 1.0), name="peer", unit="things"),
            Workload(lambda: (next(ours), 1.0), "peer", name="own", unit="things"),
        ],
        rounds=3,
        seconds=1.0,
    )
    assert [(f.rate, f.spread, f.ratio) for f in figures] == [(10, 0.5, None), (40, 1.0, 2.0)]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("stak", 'did you mean "stack"'),
        ("mine.json", "give --scenario mine.json"),
        ("--rounds 0", "from 1 to 1000"),
        ("--seconds nan", "above 0"),
        ("--depth 10,000", "write 1000"),
        ("--depth 50001", "from 1 to 50000"),
        ("--depth 10 100", "with commas"),
        ("--scenario mine.json --depth 10 100", "with commas"),
        ("games --depth 5", "would do nothing"),
        ("stack --seed 0", "only for games"),
        ("games --at-once 5", "only for wire"),
        ("games --no-sync", "--no-sync would do nothing"),
        ("games --plot a.png", 'nothing here has the parameter "depth"'),
        ("stack --game astral", "give --scenario"),
        (
            "stack --option turn_limt=3",
            'bench: unknown option "turn_limt"; did you mean "turn_limit"',
        ),
        ("--scenario mine.json veto-wor", 'did you mean "veto war"'),
        ("--scenario mine.json --size 4", "would do nothing"),
        ("--scenario absent.json", "absent.json"),
        ("--compare mine.json", "not a saved run"),
        ("--compare newer.json", "newer release"),
        ("--threshold 5", "needs --compare"),
        ("stack --depth 5 --plot a.png", "several depths"),
        ("--plot a.txt", ".svg"),
        ("--scenario mine.json --save mine.json", "is not a saved run"),
        ("--save a.svg --plot a.svg", "two purposes"),
        ("stack --deck kiln_rush", "only for games"),
        ("duel --game astral", "default game"),
        ("--save no/such.json", "cannot save"),
    ],
)
def test_unusable_arguments_are_refused(bench, line, complaint):
    Path("newer.json").write_text('{"bench": 2}')
    assert complaint in bench(line, status=2)
