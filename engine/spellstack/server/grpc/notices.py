"""Encodes the notices that every game needs. Each becomes a PlayResponse that holds it alone.

Little changes from one view to the next, so most of an update is bytes that were encoded before.
"""

from __future__ import annotations

import math
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.zone_views import SeenZone
from spellstack.server.grpc.revealed_cards import Revealer
from spellstack.server.updates import NO_NAMES, Update
from spellstack_wire import views
from spellstack_wire.codec.fields import tag_of
from spellstack_wire.codec.writer import (
    Writer,
    begin,
    end,
    put_bytes,
    put_count,
    put_double,
    put_signed,
)
from spellstack_wire.v1 import game_pb2, play_pb2

_NOTICES: Final = tag_of(play_pb2.PlayResponse, "notices")
_HANDLE: Final = tag_of(play_pb2.Notice, "handle")
_JOINED: Final = tag_of(play_pb2.Notice, "joined")
_UPDATE: Final = tag_of(play_pb2.Notice, "update")
_EVENTS: Final = tag_of(play_pb2.Update, "events")
_EVENTS_BEFORE: Final = tag_of(play_pb2.Update, "events_before")
_VIEW: Final = tag_of(play_pb2.Update, "view")
_DELTA: Final = tag_of(play_pb2.Update, "delta")
_QUESTION: Final = tag_of(play_pb2.Update, "question")
_NAMES: Final = tag_of(play_pb2.Update, "names")
_NEW_CARDS: Final = tag_of(play_pb2.Update, "cards")
_NUMBER: Final = tag_of(play_pb2.Question, "number")
_OPTIONS: Final = tag_of(play_pb2.Question, "options")
_SECONDS: Final = tag_of(play_pb2.Question, "seconds")
_SCORES: Final = tag_of(play_pb2.Question, "scores")
_PLAYERS: Final = tag_of(game_pb2.View, "players")
_ZONES: Final = tag_of(game_pb2.View, "zones")
_BOARD: Final = tag_of(game_pb2.View, "board")
_NAME: Final = tag_of(game_pb2.ZoneView, "name")
_SEAT: Final = tag_of(game_pb2.ZoneView, "seat")
_SIZE: Final = tag_of(game_pb2.ZoneView, "size")
_CARDS: Final = tag_of(game_pb2.ZoneView, "cards")

_views: Final = Writer(game_pb2.View.DESCRIPTOR, vars(views), ("players", "board"))
_players: Final = Writer(game_pb2.PlayerView.DESCRIPTOR, vars(views))
_cards: Final = Writer(game_pb2.CardView.DESCRIPTOR, vars(views))
_boards: Final = Writer(game_pb2.Board.DESCRIPTOR, vars(views))
_options: Final = Writer(game_pb2.Option.DESCRIPTOR, vars(views))
_card_infos: Final = Writer(game_pb2.CardInfo.DESCRIPTOR, vars(views))


@final
@mypyc_attr(acyclic=True)
class Encoded:
    def __init__(self, struct: object, data: bytes) -> None:
        self.struct: Final = struct
        self.data: Final = data


def encode_joined(handle: int, joined: bytes) -> bytes:
    out = BytesWriter()
    notice = begin(out, _NOTICES)
    put_count(out, _HANDLE, handle)
    put_bytes(out, _JOINED, joined)
    end(out, notice)
    return out.getvalue()


@final
class UpdateEncoder:
    """Encodes one listener's updates, in order. It remembers what it sent last."""

    def __init__(self, handle: int, deltas: bool, revealer: Revealer | None = None) -> None:
        self._handle: Final[i64] = handle
        self._deltas: Final = deltas
        self._revealer: Final = revealer
        # A game's players and zones are always the same ones, in the same order.
        self._players: Final[list[Encoded]] = []
        self._zones: Final[list[bytes]] = []
        self._board: Encoded | None = None
        self._names = NO_NAMES

    def notice(self, update: Update) -> bytes:
        """Without its backlog."""
        out = BytesWriter()
        notice = begin(out, _NOTICES)
        put_count(out, _HANDLE, self._handle)
        body = begin(out, _UPDATE)
        for event in update.events:
            put_bytes(out, _EVENTS, event)
        put_count(out, _EVENTS_BEFORE, update.events_before)
        if update.view is not None:
            self._put_view(out, update.view, update.zones)
        if update.options:
            _put_question(out, update)
        if update.names and update.names != self._names:
            self._names = update.names
            for name in update.names:
                put_bytes(out, _NAMES, name.encode())
        if self._revealer is not None:
            for card in self._revealer.cards_in(update):
                _card_infos.put_inner(out, _NEW_CARDS, card)
        end(out, body)
        end(out, notice)
        return out.getvalue()

    def _put_view(self, out: BytesWriter, view: views.View, zones: list[SeenZone]) -> None:
        if len(zones) != len(self._zones):  # The first view, or a fault's, which may have none.
            self._zones.clear()
        is_delta = self._deltas and len(self._zones) > 0
        if is_delta:
            put_count(out, _DELTA, 1)
        start = begin(out, _VIEW)
        _views.put(out, view)
        for seat, player in enumerate(view.players):
            if seat == len(self._players):
                self._players.append(Encoded(player, _players.write(player)))
            elif player != self._players[seat].struct:
                self._players[seat] = Encoded(player, _players.write(player))
            put_bytes(out, _PLAYERS, self._players[seat].data)
        for at, zone in enumerate(zones):
            data = zone.encoded or _encode_zone(zone)
            if at == len(self._zones):
                self._zones.append(b"")
            if not is_delta or (data is not self._zones[at] and data != self._zones[at]):
                put_bytes(out, _ZONES, data)
            self._zones[at] = data
        board, last = view.board, self._board
        if board is not None:
            if last is None or board != last.struct:
                last = self._board = Encoded(board, _boards.write(board))
                put_bytes(out, _BOARD, last.data)
            elif not is_delta:
                put_bytes(out, _BOARD, last.data)
        end(out, start)


def _encode_zone(zone: SeenZone) -> bytes:
    out = BytesWriter()
    put_bytes(out, _NAME, zone.name.encode())
    if zone.seat is not None:
        put_count(out, _SEAT, zone.seat)
    put_count(out, _SIZE, zone.size)
    for card in zone.cards:
        if not card.encoded:
            card.encoded = _cards.write(card.view)
        put_bytes(out, _CARDS, card.encoded)
    zone.encoded = out.getvalue()
    return zone.encoded


def _put_question(out: BytesWriter, update: Update) -> None:
    start = begin(out, _QUESTION)
    put_count(out, _NUMBER, update.number)
    for option in update.options:
        _options.put_inner(out, _OPTIONS, option)
    if update.seconds < math.inf:
        put_double(out, _SECONDS, update.seconds)
    if update.scores:
        put_signed(out, _SCORES, update.scores)
    end(out, start)
