"""A session is what one handle of a stream stands for: a queued player, a seat or a spectator."""

from collections.abc import Callable

import spellstack
from spellstack.server.access_codes import Code, hash_token, new_token, no_table
from spellstack.server.accounts import Account
from spellstack.server.archive import FinishedGame
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc import encoder
from spellstack.server.grpc.access_control import Caller
from spellstack.server.grpc.context import ServerContext
from spellstack.server.grpc.notices import UpdateEncoder
from spellstack.server.grpc.outbox import Outbox
from spellstack.server.grpc.revealed_cards import Revealer
from spellstack.server.limits import check_name
from spellstack.server.matchmaker import QueueEntry
from spellstack.server.records import TableSettings
from spellstack.server.table import Table
from spellstack.server.updates import Update
from spellstack_wire.v1 import play_pb2 as wire

EVENT_BYTES = 100  # About.


class Session:
    """`free` is called when the handle stands for nothing any more."""

    def __init__(
        self,
        server: ServerContext,
        caller: Caller,
        outbox: Outbox,
        handle: int,
        free: Callable[[], object],
    ) -> None:
        self.table: Table | None = None
        self.seat: int | None = None
        self._server, self._manager = server, server.manager
        self._caller = caller
        self._outbox = outbox
        self.handle = handle
        self._free = free
        self._name = self._token = ""
        self._live = self._deltas = self._scores = False
        self._queue_entry: QueueEntry | None = None
        self._account: Account | None = None

    def start(self, join: wire.Join) -> None:
        self._name = check_name("a player's name", join.name)
        self._live, self._deltas, self._scores = join.live, join.deltas, join.scores
        manager, kind = self._manager, join.WhichOneof("place")
        if kind is None:
            raise ApiError(Reason.INVALID, "a Join needs one of token, code, queue and watch")
        if kind == "watch":
            if table := manager.table(code := Code(join.watch)):
                self._watch(table, code)
            else:
                self._send_finished_game(manager.archive.for_spectator, join.watch)
            return
        self._token = join.token if kind == "token" else new_token(join.ticket)
        if account := manager.accounts.get(hash_token(self._token)):
            self._account = account
            account.connect(self)
        elif seat := manager.seat(self._token):
            self._sit(*seat)
        elif kind == "token" or (join.ticket and manager.knows(self._token)):
            self._send_finished_game(manager.archive.for_seat, self._token)
        elif earlier := self._server.matchmaker.find(self._token):
            earlier.refuse(ApiError(Reason.DROPPED, "the same ticket was used again"))
            self.start(join)
        elif kind == "code":
            self._claim_seat(Code(join.code))
        else:
            self._queue(join.queue)

    def leave(self) -> None:
        self._stop_waiting()
        if self.table:
            self.table.broadcaster.remove(self)
            self._outbox.games -= 1
        self.table = None
        self._free()

    def send(self, update: Update) -> None:
        if self.seat is None and self._outbox.is_overflowing:
            self.drop("you read too slowly to follow this game")
            return
        if update.backlog:
            earlier = map(self._encoder.notice, update.earlier())
            self._outbox.put_lazily(earlier, update.backlog * EVENT_BYTES)
        self._outbox.put_encoded(self._encoder.notice(update))
        if update.is_last:
            self.leave()

    def defer_if_full(self) -> bool:
        if is_full := self._outbox.full:
            self._outbox.call_when_there_is_room(self._catch_up)
        return is_full

    def _catch_up(self) -> None:
        if self.table and self.seat is not None:
            self.table.catch_up(self.seat)

    def drop(self, why: str) -> None:
        self.refuse(ApiError(Reason.DROPPED, why))

    def refuse(self, refusal: ApiError) -> None:
        self._outbox.put(encoder.refusal(self.handle, refusal))
        self.leave()

    def take_seat(self, table: Table, seat: int, token: str) -> None:
        self._token = token
        self._sit(table, seat)

    def _claim_seat(self, code: Code) -> None:
        if not (table := self._manager.table(code)):
            raise no_table()
        if not code.has_secret(table.settings):
            why = "that code is only for watching: for a seat, ask the table's maker for theirs"
            raise ApiError(Reason.FORBIDDEN, why)
        self._caller.check_capacity(self._manager.tables, waiting=False)
        self._sit(table, self._manager.assign_seat(table, self._token))

    def _queue(self, queue: wire.Queue) -> None:
        rules = self._server.rules(queue.rules, self._caller)
        room = check_name("a room", queue.room)
        self._caller.check_capacity(self._manager.tables, waiting=False)
        self._caller.queued += 1
        self._queue_entry = QueueEntry(
            rules, room, queue.deck, queue.listed, self._token, self._outbox, self._sit, self.refuse
        )
        self._server.matchmaker.add(self._queue_entry)

    def _stop_waiting(self) -> None:
        if self._account:
            self._account.disconnect(self)
        if self._queue_entry:
            self._server.matchmaker.remove(self._queue_entry)
            self._caller.queued -= 1
            self._queue_entry = None

    def _sit(self, table: Table, seat: int) -> None:
        self._stop_waiting()
        self._caller.codes.add(table.code)
        self.table = table
        self._outbox.games += 1
        self._send_joined(table.game, Code(table.full_code), table.settings, seat)
        table.broadcaster.seats[seat].wants_scores = self._scores
        table.sit(seat, self, self._name, self._live)

    def _watch(self, table: Table, code: Code) -> None:
        if len(table.broadcaster.spectators) >= (limit := self._manager.limits.spectators):
            raise ApiError(Reason.LIMIT, f"table {table.code} has its limit of {limit} spectators")
        self.table = table
        self._outbox.games += 1
        self._send_joined(table.game, code, table.settings, None)
        table.watch(self)

    def _send_joined(
        self, game: spellstack.Game, code: Code, settings: TableSettings, seat: int | None
    ) -> None:
        self.seat, shows_cards = seat, code.shows_cards(settings)
        revealer = None if shows_cards else Revealer(game)
        self._encoder = UpdateEncoder(self.handle, self._deltas, revealer)
        about = (game, code.text, settings.clock, seat, self._token, shows_cards)
        self._outbox.put_lazily(encoder.joined(self.handle, *about))

    def _send_finished_game(self, find: Callable[[str], FinishedGame], secret: str) -> None:
        self._caller.spend(0)
        end = find(secret)
        self._caller.bucket.charge(end.calls)
        self._send_joined(end.game, end.code, end.settings, end.seat)
        self.send(end.update)
