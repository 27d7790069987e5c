"""What one handle of a stream stands for: a place in a queue, in a seat or among spectators."""

from collections.abc import Callable

import spellstack
from spellstack.server.access_codes import Code, key_of, new_token, no_table
from spellstack.server.archive import FinishedGame
from spellstack.server.errors import Reason, Refused
from spellstack.server.grpc import encoder
from spellstack.server.grpc.access_control import Caller
from spellstack.server.grpc.context import House
from spellstack.server.grpc.outbox import Outbox
from spellstack.server.grpc.revealed_cards import Revealer
from spellstack.server.guests import Guest
from spellstack.server.limits import REPLAY_BYTES_PER_CALL, check_name
from spellstack.server.queues import Waiter
from spellstack.server.records import Terms
from spellstack.server.table import Table
from spellstack.server.updates import Update
from spellstack_wire.v1 import play_pb2 as wire

EVENT_BYTES = 100  # About.


class Place:
    """`free` is called when the handle stands for nothing any more."""

    def __init__(
        self, house: House, caller: Caller, outbox: Outbox, handle: int, free: Callable[[], object]
    ) -> None:
        self.table: Table | None = None
        self.seat: int | None = None
        self._house = house
        self._caller = caller
        self._outbox = outbox
        self._handle = handle
        self._free = free
        self._name = self._token = ""
        self._live = self._deltas = False
        self._waiter: Waiter | None = None
        self._guest: Guest | None = None

    def take(self, join: wire.Join) -> None:
        self._name = check_name("a player's name", join.name)
        self._live, self._deltas = join.live, join.deltas
        hall, kind = self._house.hall, join.WhichOneof("place")
        if kind is None:
            raise Refused(Reason.INVALID, "a Join needs one of token, code, queue and watch")
        if kind == "watch":
            if table := hall.table(code := Code(join.watch)):
                self._watch(table, code)
            else:
                self._bid_farewell(hall.archive.for_spectator, join.watch)
            return
        self._token = join.token if kind == "token" else new_token(join.ticket)
        if guest := hall.guests.get(key_of(self._token)):
            self._guest = guest
            guest.arrive(self)
        elif seat := hall.seat(self._token):
            self._sit(*seat)
        elif kind == "token" or (join.ticket and hall.knows(self._token)):
            self._bid_farewell(hall.archive.for_seat, self._token)
        elif earlier := self._house.queues.find(self._token):
            earlier.refuse(Refused(Reason.DROPPED, "the same ticket was used again"))
            self.take(join)
        elif kind == "code":
            self._claim_seat(Code(join.code))
        else:
            self._queue(join.queue)

    def leave(self) -> None:
        self._stop_waiting()
        if self.table:
            self.table.audience.leave(self)
        self.table = None
        self._free()

    def hear(self, update: Update) -> None:
        if self.seat is None and self._outbox.is_overflowing:
            self.drop("you read too slowly to follow this game")
            return
        if earlier := update.earlier:
            size = len(earlier.span) * EVENT_BYTES
            self._outbox.put_lazily(map(self._encoder.notice, earlier), size)
        self._outbox.put_encoded(self._encoder.notice(update))
        if update.view and update.view.outcome:
            self.leave()

    def puts_off(self) -> bool:
        if is_full := self._outbox.full:
            self._outbox.call_when_there_is_room(self._catch_up)
        return is_full

    def _catch_up(self) -> None:
        if self.table and self.seat is not None:
            self.table.catch_up(self.seat)

    def drop(self, why: str) -> None:
        self.refuse(Refused(Reason.DROPPED, why))

    def refuse(self, refused: Refused) -> None:
        self._outbox.put(encoder.refusal(self._handle, refused))
        self.leave()

    def show_in(self, table: Table, seat: int, token: str) -> None:
        self._token = token
        self._sit(table, seat)

    def _claim_seat(self, code: Code) -> None:
        hall = self._house.hall
        if not (table := hall.table(code)):
            raise no_table()
        if not code.is_whole(table.terms):
            why = "that code is only for watching: for a seat, ask the table's maker for theirs"
            raise Refused(Reason.FORBIDDEN, why)
        self._caller.check_room(hall.tables, waiting=False)
        self._sit(table, hall.admit(table, self._token))

    def _queue(self, queue: wire.Queue) -> None:
        rules, room = self._house.rules(queue.rules, self._caller), check_name("a room", queue.room)
        self._caller.check_room(self._house.hall.tables, waiting=False)
        self._caller.queued += 1
        self._waiter = Waiter(
            rules, room, queue.deck, queue.listed, self._token, self._outbox, self._sit, self.refuse
        )
        self._house.queues.add(self._waiter)

    def _stop_waiting(self) -> None:
        if self._guest:
            self._guest.depart(self)
        if self._waiter:
            self._house.queues.remove(self._waiter)
            self._caller.queued -= 1
            self._waiter = None

    def _sit(self, table: Table, seat: int) -> None:
        self._stop_waiting()
        self._caller.codes.add(table.code)
        self.table = table
        self._arrive(table.game, Code(table.whole_code), table.terms, seat)
        table.sit(seat, self, self._name, self._live)

    def _watch(self, table: Table, code: Code) -> None:
        if len(table.audience.spectators) >= (most := self._house.hall.limits.spectators):
            raise Refused(Reason.LIMIT, f"table {table.code} has its limit of {most} spectators")
        self.table = table
        self._arrive(table.game, code, table.terms, None)
        table.watch(self)

    def _arrive(self, game: spellstack.Game, code: Code, terms: Terms, seat: int | None) -> None:
        self.seat, shows_cards = seat, code.shows_cards(terms)
        revealer = None if shows_cards else Revealer(game)
        self._encoder = encoder.UpdateEncoder(self._handle, self._deltas, revealer)
        about = (game, code.text, terms.clock, seat, self._token, shows_cards)
        self._outbox.put_lazily(encoder.joined(self._handle, *about))

    def _bid_farewell(self, find: Callable[[str], FinishedGame], secret: str) -> None:
        self._caller.spend(0)
        end = find(secret)
        self._caller.allowance.charge(end.replay_bytes // REPLAY_BYTES_PER_CALL)
        self._arrive(end.game, end.code, end.terms, end.seat)
        self.hear(end.update)
