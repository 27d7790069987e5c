"""A journal that was cut, spoilt or emptied says so, and gives up all that can be read of it."""

import random
import shlex
import shutil
from contextlib import closing

import pytest

import spellstack
from authoring.driving_tools import tool
from formats.samples import unpacked
from server.harness import Seated, started
from spellstack.server.database import repair_folder
from spellstack.server.schema import FILE, WAL
from spellstack.server.sqlite_journal import SqliteJournal

GAME = spellstack.load()
PAGE = 4_096
CHOICES = 90


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """Three games under way and two finished, as a stop and as a crash leave them."""
    root = tmp_path_factory.mktemp("journals")
    with started(root / "stopped") as manager:
        finished = [Seated.at(GAME, manager).table for _ in range(2)]
        for table in finished:
            table.concede(0)
        games = [Seated.at(GAME, manager) for _ in range(3)]
        for seated in games:
            manager.reserve(seated.table)
            for _ in range(CHOICES // 10):
                seated.step(10)
                manager.journal.commit()
        shutil.copytree(root / "stopped", root / "crashed")
    return root, [seated.table.code for seated in games], [table.code for table in finished]


@pytest.fixture
def stopped(samples, tmp_path):
    return shutil.copytree(samples[0] / "stopped", tmp_path / "my data")


@pytest.fixture
def crashed(samples, tmp_path):
    return shutil.copytree(samples[0] / "crashed", tmp_path / "my data")


def spoil(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * length)


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


def choices(manager):
    return [len(table.recording.choices) for table in manager.tables.values()]


@pytest.mark.parametrize("how", ["stopped", "crashed"])
def test_a_sound_journal_raises_no_alarm(request, how):
    with started(request.getfixturevalue(how)) as manager:
        assert (manager.journal.losses, choices(manager)) == ([], [CHOICES] * 3)


def test_a_journal_of_the_first_release_raises_none(tmp_path):
    unpacked(FILE, tmp_path)
    for _ in range(2):
        with started(tmp_path) as manager:
            assert manager.journal.losses == []
            manager.open_table(GAME)


@pytest.mark.parametrize(
    "damage",
    [
        lambda wal: cut(wal, wal.stat().st_size - PAGE),
        lambda wal: spoil(wal, wal.stat().st_size // 2, 64),
        lambda wal: spoil(wal, 0, 32),
        lambda wal: wal.unlink(),
    ],
    ids=["cut", "spoilt", "spoilt header", "deleted"],
)
def test_a_damaged_wal_is_reported_once_and_kept(crashed, damage):
    damage(wal := crashed / WAL)
    remains = [wal.read_bytes()] if wal.exists() else []
    with started(crashed) as manager:
        [loss] = manager.journal.losses
        assert "of its 27 commits, so games have been rolled back" in loss
        assert sum(choices(manager)) < 3 * CHOICES
    assert [path.read_bytes() for path in crashed.glob(f"damaged-*/{WAL}")] == remains
    with started(crashed) as manager:
        assert manager.journal.losses == []


@pytest.mark.parametrize(
    ("how", "damage", "cause", "left"),
    [
        ("stopped", lambda path: spoil(path, 0, 100), "not a database", [CHOICES] * 3),
        ("stopped", lambda path: spoil(path, 100, PAGE - 100), "malformed", [CHOICES] * 3),
        ("stopped", lambda path: cut(path, 0), "it is empty", []),
        ("stopped", lambda path: cut(path, PAGE * 3), "malformed", []),
        ("crashed", lambda path: cut(path, 0), "it is empty", [CHOICES] * 3),
        ("crashed", lambda path: path.unlink(), "only its WAL is there", [CHOICES] * 3),
    ],
)
def test_a_journal_that_will_not_open_names_a_repair_that_works(request, how, damage, cause, left):
    folder = request.getfixturevalue(how)
    damage(folder / FILE)
    before = {path.name: path.read_bytes() for path in folder.glob(f"{FILE}*")}
    with pytest.raises(spellstack.FormatError, match=cause) as refusal:
        SqliteJournal(folder)
    command = ["serve", "--data", str(folder), "--repair"]
    assert str(refusal.value).endswith(shlex.join(["spellstack", *command]))
    repaired = tool(*command)
    assert (repaired.status, f"Games under way: {len(left)}." in repaired.out) == (0, True)
    assert {path.name: path.read_bytes() for path in folder.glob("damaged-*/*")} == before
    with started(folder) as manager:
        assert (manager.journal.losses, choices(manager)) == ([], left)


def test_a_damaged_page_costs_only_the_game_that_is_on_it(samples, stopped):
    _, codes, finished = samples
    others = sorted(codes)[1:]
    data = (stopped / FILE).read_bytes()
    pages = [data[start : start + PAGE] for start in range(0, len(data), PAGE)]
    # A leaf that holds choices of that game alone.
    number = next(
        number
        for number, page in enumerate(pages)
        if page[0] == 10 and b"chose" in page and not any(code.encode() in page for code in others)
    )
    spoil(stopped / FILE, number * PAGE, PAGE)
    with started(stopped) as manager:
        [loss] = manager.journal.losses
        assert "Games under way: 2. Games that end as a fault: 1. Finished games: 2." in loss
        assert sorted(manager.tables) == others
        assert choices(manager) == [CHOICES] * 2
        assert all(manager.replay(code, for_host=True) for code in finished)


def test_whichever_page_is_spoilt_no_game_is_rolled_back_and_play_goes_on(samples, tmp_path):
    source = samples[0] / "stopped"
    count = (source / FILE).stat().st_size // PAGE
    for page in [*range(1, 9), *random.Random(1).sample(range(9, count), 6)]:
        folder = shutil.copytree(source, tmp_path / str(page))
        spoil(folder / FILE, page * PAGE, PAGE)
        with started(folder) as manager:
            assert set(choices(manager)) <= {CHOICES}
            for table in [*manager.tables.values(), manager.open_table(GAME)]:
                table.concede(0)
            manager.journal.commit()


def test_a_repair_needs_a_journal_that_is_not_in_use(tmp_path):
    with pytest.raises(spellstack.SetupError, match=f"there is no {FILE}"):
        repair_folder(tmp_path)
    with (
        closing(SqliteJournal(tmp_path)),
        pytest.raises(spellstack.SetupError, match="another server"),
    ):
        repair_folder(tmp_path)
