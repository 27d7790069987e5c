import asyncio
import json
import sqlite3
from contextlib import closing
from itertools import product

import msgspec
import pytest

import spellstack
from authoring.driving_tools import tool
from server.harness import Seated, Server, bolt, card_file, sql, started
from spellstack.game import catalogue_of
from spellstack.replay.verify import first_difference
from spellstack.server.card_registry import CardRegistry
from spellstack.server.database import repair_folder
from spellstack.server.errors import ApiError, Reason
from spellstack.server.schema import FILE
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack.server.table_manager import TableManager
from spellstack_tools import daemon
from spellstack_tools.cli import serve
from spellstack_tools.runner.match_runner import MatchRunner
from support.servers import Connection

GAME = spellstack.load()


def recent(folder):
    """The records that are not yet sorted."""
    commits = [msgspec.msgpack.decode(row) for (row,) in sql(folder, "SELECT records FROM recent")]
    return [json.loads(body) for rows in commits for *_, body in rows]


def two_games(folder):
    """Each game's code and its tokens, after 20 choices."""
    with started(folder) as manager:
        tables = [Seated.at(GAME, manager) for _ in range(2)]
        for seated in tables:
            seated.step(20)
        return [(seated.table.code, manager.reserve(seated.table)) for seated in tables]


@pytest.mark.rule("K25")
def test_a_game_goes_on_with_the_same_question_and_its_own_cards(tmp_path):
    cards = tmp_path / "cards.json"
    cards.write_text(card_file(bolt(9)))
    game = spellstack.load(cards=[cards])
    cards.unlink()
    with started(tmp_path) as manager:
        before = Seated.at(game, manager)
        tokens = manager.reserve(before.table)
        before.step(30)
        before.play_until_cancellable()
        before.table.cancel(before.table.asked, before.question.number)
    with started(tmp_path) as manager:
        table, seat = manager.seat(tokens[1])
        after = Seated(table)
        assert after.question.content == before.question.content
        assert (seat, table.game.cards) == (1, game.cards)
        assert table.recording.state.digest() == before.table.recording.state.digest()
        assert first_difference(after.finish()) is None
    assert sql(tmp_path, "SELECT count(*) FROM records") == [(0,)]
    assert tokens[0].encode() not in (tmp_path / FILE).read_bytes()


def test_an_adventure_goes_on_with_its_own_map(tmp_path):
    ours = spellstack.load("magemaster").setup.components["map"]
    own = {"format": 1, "components": {"map": ours | {"name": "Mine"}}}
    (cards := tmp_path / "map.json").write_text(json.dumps(own))
    game = spellstack.load("magemaster", cards=[cards], players=3, options={"turn_limit": 20})
    cards.unlink()
    with started(tmp_path) as manager:
        before = Seated.at(game, manager)
        tokens = manager.reserve(before.table)
        before.step(12)
    with started(tmp_path) as manager:
        table, _ = manager.seat(tokens[2])
        assert table.game.board.name == "Mine"
        assert table.recording.state.digest() == before.table.recording.state.digest()
        assert first_difference(Seated(table).finish()) is None


def test_a_quest_goes_on_with_its_tiles_as_they_lay(tmp_path):
    with started(tmp_path) as manager:
        before = Seated.at(spellstack.load("realm", players=3, options={"turn_limit": 20}), manager)
        tokens = manager.reserve(before.table)
        before.step(25)
    with started(tmp_path) as manager:
        table, _ = manager.seat(tokens[2])
        assert table.recording.state.view(2) == before.table.recording.state.view(2)
        assert first_difference(Seated(table).finish()) is None


def test_a_choice_is_in_the_file_before_anyone_receives_its_result(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "spellstack.server.table_manager.TICK", 600
    )  # No commit but the stream's own.
    with Server(journal=SqliteJournal(tmp_path)) as server, Connection(server.address) as client:
        client.join_all(server.open_table(GAME)[1])
        for made in range(10):
            notice = client.wait_for("update")
            assert sum(record["type"] == "chose" for record in recent(tmp_path)) == made
            client.send(handle=notice.handle, answer={"question": notice.update.question.number})


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET body = replace(body, 'seat', 'seet') WHERE code = ? AND number = 9",
        "UPDATE records SET body = CAST('{}' AS BLOB) WHERE code = ? AND number = 9",
        "DELETE FROM records WHERE code = ? AND number = 9",
    ],
)
def test_a_damaged_record_ends_its_own_game_and_no_other(tmp_path, caplog, damage):
    (code, tokens), (other, _) = two_games(tmp_path)
    sql(tmp_path, damage, code)
    with started(tmp_path) as manager:
        outcome = manager.archive.for_seat(tokens[0]).update.view.outcome
        assert outcome.reason == "fault"
        assert outcome.detail.startswith("record 9 of its journal")
        assert [record.table for record in caplog.records] == [code]
        assert Seated(manager.tables[other]).finish().outcome.reason == "defeat"


def test_a_game_whose_first_record_or_replay_is_damaged_says_so(tmp_path):
    (code, tokens), (other, other_tokens) = two_games(tmp_path)
    sql(tmp_path, "UPDATE records SET checksum = 1 WHERE code = ? AND number = 0", code)
    with started(tmp_path) as manager:
        assert list(manager.tables) == [other]
        manager.tables[other].concede(0)
    sql(tmp_path, "UPDATE finished SET replay = substr(replay, 1, 99)")
    with started(tmp_path) as manager:
        for name, token in ((code, tokens[0]), (other, other_tokens[0])):
            with pytest.raises(ApiError, match=f"record of table {name} is damaged"):
                manager.archive.for_seat(token)


@pytest.mark.parametrize(("flags", "level"), [([], 2), (["--sync"], 2), (["--no-sync"], 1)])
def test_commits_wait_for_the_disk_unless_told_not_to(tmp_path, monkeypatch, flags, level):
    levels = []

    async def note_level(manager, *_):
        levels.extend(manager.journal._db.read("PRAGMA synchronous"))

    monkeypatch.setattr(daemon, "_serve", note_level)
    monkeypatch.setattr(serve, "log_to_stderr", lambda level: None)
    assert tool("serve", "--data", tmp_path, "--listen", "127.0.0.1:0", *flags).status == 0
    assert levels == [(level,)]


def test_a_persons_kept_game_waits_for_the_disk(tmp_path):
    with MatchRunner(folder=tmp_path) as runner:
        assert runner.call(lambda: runner.manager.journal._db.read("PRAGMA synchronous")) == [(2,)]


def test_an_outside_lock_is_named_at_once_and_waited_out(tmp_path):
    with started(tmp_path) as manager, closing(sqlite3.connect(tmp_path / FILE)) as outsider:
        assert manager.journal._db.read("PRAGMA busy_timeout") == [(0,)]
        outsider.execute("BEGIN IMMEDIATE")
        Seated.at(GAME, manager).step(3)
        with pytest.raises(ApiError, match="another program has locked it"):
            manager.journal.commit()

        async def let_go_meanwhile():
            committing = asyncio.create_task(manager.journal.commit_with_retry())
            await asyncio.sleep(0)
            assert not committing.done()
            outsider.rollback()
            await committing

        asyncio.run(let_go_meanwhile())
        assert manager.journal.failure is None
        assert len(recent(tmp_path)) == 6


def test_a_restart_builds_each_set_up_once_from_the_cards_on_offer(tmp_path):
    registry = CardRegistry()
    decks = sorted(registry.catalogue("metamancers").decks)[:5]
    rules = registry.rules("", 2, {}, False, False)
    with started(tmp_path) as manager:
        for pair in [*product(decks, decks)] * 2:
            manager.open_table(registry.game(rules, pair))
    for restore in (spellstack.restore, registry.restore):
        with closing(SqliteJournal(tmp_path)) as journal:
            (manager := TableManager(journal)).recover(restore)
        games = {table.game for table in manager.tables.values()}
        assert (len(manager.tables), len(games)) == (50, 25)
    assert {catalogue_of(game) for game in games} == {registry.catalogue("metamancers")}


def test_a_restart_does_not_give_a_game_the_changed_cards_on_offer(tmp_path):
    (cards := tmp_path / "cards.json").write_text(card_file(bolt(9)))
    assert CardRegistry([cards]).restore(GAME.setup).cards == GAME.cards


def test_a_full_disk_is_named_and_nothing_is_lost_once_there_is_room(tmp_path):
    with started(tmp_path) as manager:
        manager.journal._db.read("PRAGMA max_page_count = 1")
        seated = Seated.at(GAME, manager)
        seated.step(20)
        with pytest.raises(ApiError, match="disk is full") as refused:
            manager.journal.commit()
        assert refused.value.reason is Reason.UNAVAILABLE
        manager.journal._db.read("PRAGMA max_page_count = 100000")
        manager.journal.commit()
        assert manager.journal.failure is None
    with started(tmp_path) as manager:
        assert manager.tables[seated.table.code].recording.choices == seated.table.recording.choices


def test_only_the_latest_replays_are_kept(tmp_path):
    with started(tmp_path, replays=2) as manager:
        tables = [manager.open_table(GAME) for _ in range(3)]
        for table in tables:
            manager.reserve(table)
            table.concede(0)
    kept = sorted((table.code,) for table in tables[1:])
    for name in ("finished", "seats"):
        assert sql(tmp_path, f"SELECT DISTINCT code FROM {name} ORDER BY code") == kept


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 3", "format 3.*newer release"),
        ("PRAGMA application_id = 7", "not a Spellstack journal"),
    ],
)
def test_a_newer_or_foreign_journal_is_refused(tmp_path, statement, message):
    SqliteJournal(tmp_path).close()
    sql(tmp_path, statement)
    before = (tmp_path / FILE).read_bytes()
    for opening in (SqliteJournal, repair_folder):
        with pytest.raises(spellstack.FormatError, match=message):
            opening(tmp_path)
    assert (tmp_path / FILE).read_bytes() == before
