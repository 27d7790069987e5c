"""A file of a newer format is refused for that alone, in the same words, and is left as it is."""

import json
import sqlite3
from contextlib import closing

import pytest

import spellstack
from authoring.driving_tools import tool
from formats.samples import unpacked

LATEST = {"arena.db": 2, "journal.sqlite": 2, "astral.state.json": 2}  # The others are at 1.
COMMANDS = [
    ("set.json", "cards check set.json"),
    ("set.json", "cards export set.json"),
    ("set.json", "cards import set.csv --output set.json"),
    ("set.csv", "cards import set.csv"),
    ("deck.json", "decks check deck.json"),
    ("deck.json", "duel --deck deck.json"),
    ("deck.txt", "decks check deck.txt"),
    ("deck.txt", "duel --deck deck.txt"),
    ("astral.replay.json", "replay astral.replay.json --verify"),
    ("journal.sqlite", "serve --data . --listen 127.0.0.1:0"),
    ("journal.sqlite", "play --resume"),
    ("seat.json", "play --resume"),
    ("arena.db", "arena --report arena.db"),
    ("arena.db", "arena --resume arena.db"),
    ("arena.db", "arena greedy random --save arena.db"),
    ("arena.db", "replay arena.db --number 1"),
    ("entrants.json", "arena --entrants entrants.json"),
    ("bench.json", "bench stack --compare bench.json"),
]


def refusal(name):
    latest = LATEST.get(name, 1)
    return (
        f"has format {latest + 1}, and this Spellstack reads up to format {latest}: "
        "it takes a newer release to open it"
    )


def make_newer(path):
    """With something else that today's reader would complain of, if it looked."""
    newer = LATEST.get(path.name, 1) + 1
    if path.suffix == ".json":
        old = json.loads(path.read_bytes())
        version = next(key for key in ("format", "replay", "bench") if key in old)
        reshaped = {key: old[key] if key == "kind" else [None] for key in old}
        path.write_text(json.dumps({"novelty": 1} | reshaped | {version: newer}))
    elif path.suffix == ".csv":
        path.write_bytes(path.read_bytes().replace(b'format 1)"', b'format 2)","novelty"'))
    elif path.suffix == ".txt":
        path.write_bytes(b"4 Novelty\n" + path.read_bytes().replace(b"Format: 1", b"Format: 2"))
    else:
        with closing(sqlite3.connect(path)) as database:
            for (table,) in [
                *database.execute("SELECT name FROM sqlite_master WHERE type='table'")
            ]:
                database.execute(f"ALTER TABLE {table} RENAME TO new_{table}")
            database.execute(f"PRAGMA user_version = {newer}")
    return path.read_bytes()


@pytest.mark.parametrize(("name", "command"), COMMANDS)
def test_by_a_command(name, command, tmp_path, monkeypatch):
    (folder := tmp_path / "spellstack" / "games" / "one").mkdir(parents=True)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.chdir(folder)
    beside = {"play": "seat.json", "import": "set.csv"}
    for other in {name, *(beside[word] for word in command.split() if word in beside)}:
        unpacked(other, folder)
    newer = make_newer(folder / name)
    done = tool(*command.split())
    assert done.status in (1, 2)
    [complaint] = [line for line in (done.out + done.err).splitlines() if name in line]
    assert complaint.endswith(refusal(name))
    assert (folder / name).read_bytes() == newer


def test_a_saved_state(tmp_path):
    name = "astral.state.json"
    with pytest.raises(spellstack.FormatError, match=f"^this saved state {refusal(name)}$"):
        spellstack.load().loads(make_newer(unpacked(name, tmp_path)))


@pytest.mark.parametrize("line", ["", "Format: Standard", "format:1  # for now", "# Format: 2"])
def test_a_list_that_names_no_newer_format_is_read(line, tmp_path):
    path = unpacked("deck.txt", tmp_path)
    path.write_bytes(path.read_bytes().replace(b"Format: 1", line.encode()))
    assert spellstack.load(decks=path).setup.decks[0].sections["sideboard"] == {"douse": 2}
