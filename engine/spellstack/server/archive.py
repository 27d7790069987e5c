"""Reads finished games from the journal, for clients that connect after the end."""

from dataclasses import dataclass

import spellstack
from spellstack.replay.event_log import EventLog
from spellstack.replay.packed import PackedReplay
from spellstack.server.access_codes import Code, hash_token, no_table
from spellstack.server.errors import ApiError, Reason
from spellstack.server.journal import Journal, damaged
from spellstack.server.limits import EVENTS_PER_CALL, NOTE_BYTES_PER_CALL
from spellstack.server.records import Ending, TableSettings
from spellstack.server.updates import Update
from spellstack_wire.notes import size_of


@dataclass(frozen=True)
class FinishedGame:
    """What a seat or a spectator is sent when it joins a game that is over."""

    code: Code
    seat: int | None
    game: spellstack.Game
    settings: TableSettings
    update: Update
    calls: int  # What unpacking it counts as.


class Archive:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def for_seat(self, token: str) -> FinishedGame:
        if not (found := self._journal.seat(hash_token(token))):
            raise ApiError(Reason.UNKNOWN_TOKEN, "no seat has that token")
        table, seat = found
        if not (finished := self._journal.finished(table)):
            raise damaged(table)
        return _finished_game(Code(table + finished[0].terms.secret), seat, *finished)

    def for_spectator(self, given: str) -> FinishedGame:
        finished = self._finished(code := Code(given))
        if not (finished and finished[0].public_view):
            raise no_table()
        return _finished_game(code, None, *finished)

    def replay(self, code: Code, for_host: bool) -> PackedReplay:
        if not (finished := self._finished(code)):
            raise ApiError(Reason.UNKNOWN_TABLE, "no replay is kept under that code")
        settings = finished[0].terms
        if settings.seeded and not for_host:
            why = "the host chose this game's seed and may use it again"
            raise ApiError(Reason.FORBIDDEN, f"{why}: ask the host for the replay")
        if not (for_host or code.shows_cards(settings)):
            why = "this game has uploaded cards, so its replay needs the code that its players have"
            raise ApiError(Reason.FORBIDDEN, why)
        return finished[1]

    def _finished(self, code: Code) -> tuple[Ending, PackedReplay] | None:
        finished = self._journal.finished(code.table)
        return finished if finished and code.allows_watching(finished[0].terms) else None


def calls_for(replay: PackedReplay) -> int:
    """How many calls the work of unpacking it counts as."""
    note_bytes = sum(size_of(choice.note) for choice in replay.head.choices if choice.note)
    return replay.events // EVENTS_PER_CALL + note_bytes // NOTE_BYTES_PER_CALL


def _finished_game(
    code: Code, seat: int | None, ending: Ending, replay: PackedReplay
) -> FinishedGame:
    log = EventLog(replay.packs)
    view = ending.public_view if seat is None else ending.views[seat]
    start = log.length if seat is None else ending.events_before[seat]
    update = Update(log, seat, start, log.length)
    assert view
    update.show_end(view)
    update.names = replay.head.players
    game = spellstack.restore(replay.head.setup)
    return FinishedGame(code, seat, game, ending.terms, update, calls_for(replay))
