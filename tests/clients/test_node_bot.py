import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import spellstack
from spellstack_tools.runner import timeouts
from spellstack_tools.runner.bot import find_bot
from spellstack_tools.runner.match_runner import MatchRunner, clock_for
from support import PATIENCE
from support.command import run
from support.servers import ServerProcess

FOLDER = Path(__file__).parents[2] / "clients" / "examples" / "node"
GAMES = 10
# Twins whose choices depend on the view and the events, so that any misreading changes the game.
# The first looks only now and then, awaits as a search does, and has a clock that is its own.
READER_JS = """
const { play } = require(%s);
let now = 0;
performance.now = () => now;
play(async (question) => {
  now += Number(process.argv[2]);
  await new Promise(setImmediate);
  let sum = question.number + question.seat;
  if (question.number %% 3 === 0) {
    const { zones, board } = question.view;
    for (const [at, { seat, cards }] of zones.entries())
      for (const card of cards) sum += at + card.id + (seat ?? 7) + (card.place ?? 5);
    for (const event of question.events) sum += event.kind.length + (event.seat ?? 3);
    for (const tile of board?.tiles ?? []) sum += 1 + tile.side.length;
  }
  return sum %% question.options.length;
});
"""
READER_PY = """
def either(number, default):
    return default if number is None else number

def choose(question):
    total = question.number + question.seat
    if question.number % 3 == 0:
        view = question.view
        for at, zone in enumerate(view.zones):
            for card in zone.cards:
                total += at + card.id + either(zone.seat, 7) + either(card.place, 5)
        total += sum(len(event.kind) + either(event.seat, 3) for event in question.events)
        total += sum(1 + len(tile.side) for tile in view.board.tiles) if view.board else 0
    return question.options[total % len(question.options)]
"""
NOTING_JS = """
require(%s).play(({ number, options, note }) => {
  console.log("at " + number);
  note("first", { place: options.map((_, at) => at || null), number: 0 });
  note("\\u{1F600}".repeat(1e6), { number });
  return 0;
});
"""
UNDER_A_MICROSECOND = 2**-10  # In milliseconds, and exact as a float.


def can_run():
    check = ["node", "-e", "require('@grpc/grpc-js'); require('protobufjs')"]
    return shutil.which("node") and not subprocess.call(
        check, cwd=FOLDER, stderr=subprocess.DEVNULL
    )


def command(script, *arguments):
    if not os.environ.get("CI") and not can_run():
        pytest.skip("needs node, and: npm install --prefix clients/examples/node")
    return shlex.join(["node", str(FOLDER / script), *map(str, arguments)])


@pytest.fixture
def bot():
    return command("bot.js")


@pytest.fixture
def readers(tmp_path, monkeypatch):
    monkeypatch.setattr(timeouts, "EXIT_SECONDS", PATIENCE)
    (tmp_path / "reader.js").write_text(READER_JS % json.dumps(str(FOLDER / "client.js")))
    (tmp_path / "reader.py").write_text(READER_PY)
    return tmp_path / "reader.js", str(tmp_path / "reader.py")


def test_its_notes_are_kept_and_so_are_its_prints_until_it_has_several_games(tmp_path, monkeypatch):
    monkeypatch.setattr(timeouts, "EXIT_SECONDS", PATIENCE)
    (script := tmp_path / "noting.js").write_text(NOTING_JS % json.dumps(str(FOLDER / "client.js")))
    tables, _, _ = play_series(command(script), spellstack.load(options={"turn_limit": 3}), 4)
    notes, *_, later = ([c.note for c in t.recording.choices if c.seat == 1] for t in tables)
    assert len(notes) > 1
    assert {note.printed for note in later} == {""}
    for number, note in enumerate(notes, 1):
        places = (None, *range(1, len(note.options)))
        assert note.values == {"place": places, "number": number}
        assert (note.text[:8], note.cut, note.printed) == ("first\n😀😀", True, f"at {number}")


def play_series(bot, game, games=GAMES, drop_at=None):
    """One process of `bot` against `random`. Gives the tables by seed, the most that were open at
    once, and the process's exit status. The streams break at that answer of the last game."""
    tables, open_counts, drops = [], [], [drop_at]

    def next_table():
        if len(tables) == games:
            return None
        tables.append(runner.manager.open_table(game, len(tables), clock_for(PATIENCE)))
        open_counts.append(sum(table.is_open for table in tables))
        if len(tables) == games:
            tables[-1].on_change.append(drop_once)
        return tables[-1]

    def drop_once(table):
        if table.seats[1].answers in drops:
            drops.clear()
            runner.server.service.drop_streams()

    with (
        MatchRunner(at_once=None) as runner,
        runner.bots.lease(find_bot("random")) as opponent,
        runner.bots.lease(find_bot(bot)) as player,
    ):
        assert opponent.load()
        assert player.load()
        processes = []
        for _, reports in runner.play([opponent, player], next_table):
            assert not reports[1].forfeit, reports[1]
            processes.append(player.process)
        assert processes == [player.process] * games
        assert drop_at not in drops or drop_at is None
        player.stop()
        return tables, max(open_counts), processes[0].wait(0)


def digests(tables):
    return [table.recording.replay(["a", "b"]).digest for table in tables]


def test_one_process_plays_many_games_at_once_and_is_charged_for_its_own_thinking(readers):
    game = spellstack.load(options={"turn_limit": 4})
    tables, at_once, status = play_series(command(readers[0], UNDER_A_MICROSECOND), game)
    assert at_once >= 4
    assert status == 0
    for seat in (table.seats[1] for table in tables):
        assert seat.answers
        assert seat.seconds_spent == pytest.approx(seat.answers / 1e6)


def test_its_games_are_those_of_its_python_twin_even_if_the_stream_breaks(readers):
    game = spellstack.load(options={"turn_limit": 6})
    tables, _, status = play_series(command(readers[0], 8), game, drop_at=2)
    assert digests(tables) == digests(play_series(readers[1], game)[0])
    assert status == 0


def test_it_keeps_a_map_that_has_not_changed(readers):
    game = spellstack.load("realm", options={"turn_limit": 10})
    in_node = play_series(command(readers[0], 0), game, 1)[0]
    assert digests(in_node) == digests(play_series(readers[1], game, 1)[0])


def test_it_plays_from_a_queue_by_itself_and_under_the_bot_command(bot, tmp_path):
    with ServerProcess(tmp_path, "--no-sync") as server:
        variables = os.environ | {"SPELLSTACK_SERVER": server.address}
        with subprocess.Popen(shlex.split(bot), env=variables, stdout=subprocess.PIPE) as alone:
            try:
                tally = json.loads(run("bot", bot, "--server", server.address, "--json").stdout)
                printed, _ = alone.communicate(timeout=PATIENCE)
            finally:
                alone.kill()
    assert (tally["games"], tally["forfeits"], alone.returncode) == (1, 0, 0)
    assert printed.startswith(b"Game over: ")


def test_the_node_bot_passes_the_check(bot):
    assert json.loads(run("bot", "check", bot, "--game=astral", "--json").stdout)["failed"] == 0


def test_the_node_bot_finishes_a_duel_against_a_python_bot(bot):
    done = run("duel", bot, "random", "--seed=1", "--json")
    assert json.loads(done.stdout)["reason"] == "defeat"


def test_the_same_search_plays_the_same_game_in_javascript_and_in_python(tmp_path):
    def choices(bot, path):
        game = "--game=astral", "--option=turn_limit=7", "--seed=1"
        run("duel", bot, "greedy", *game, f"--save={path}")
        return json.loads(path.read_text())["choices"]

    in_node = choices(command("search.js"), tmp_path / "node.json")
    assert in_node == choices(str(FOLDER.parent / "search.py"), tmp_path / "python.json")
    assert len(in_node) > 10
