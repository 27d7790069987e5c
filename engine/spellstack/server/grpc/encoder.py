"""Encodes views, updates and errors as protocol messages.

A struct's fields have the same names as its message's. A notice is encoded as a PlayResponse that
holds it alone, since those, laid end to end, are one PlayResponse that holds them all.
"""

import math
from collections.abc import Iterator
from itertools import compress
from operator import ne
from typing import ClassVar
from weakref import WeakKeyDictionary

from msgspec import to_builtins
from msgspec.structs import replace

import spellstack
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc.revealed_cards import Revealer
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack.server.updates import Update
from spellstack_wire import updates, views
from spellstack_wire.codec.writer import Writer
from spellstack_wire.v1 import game_pb2, lobby_pb2
from spellstack_wire.v1 import play_pb2 as wire

_JOINED: WeakKeyDictionary[spellstack.Game, wire.Joined] = WeakKeyDictionary()


def joined(
    handle: int,
    game: spellstack.Game,
    code: str,
    time: Clock,
    seat: int | None,
    token: str,
    shows_cards: bool = True,
) -> Iterator[bytes]:
    if game not in _JOINED:
        _JOINED[game] = _joined_fields(game)
    notice = wire.Notice(handle=handle, joined=_JOINED[game])
    notice.joined.MergeFrom(wire.Joined(seat=seat, token=token, code=code, clock=to_builtins(time)))
    if not shows_cards:
        del notice.joined.cards[:], notice.joined.keywords[:]
        for listed in notice.joined.decks:
            listed.CopyFrom(game_pb2.Deck(id=listed.id, name=listed.name))
    yield encode_notice(notice)


def encode_notice(notice: wire.Notice) -> bytes:
    return wire.PlayResponse(notices=[notice]).SerializeToString()


def _joined_fields(game: spellstack.Game) -> wire.Joined:
    return wire.Joined(
        game=game.name,
        players=game.players,
        cards=to_builtins(list(game.cards.values())),
        decks=map(deck, game.setup.decks),
        options={name: int(value) for name, value in game.setup.options.items()},
        steps=game.steps,
        board=to_builtins(game.board),
        keywords=[game_pb2.Keyword(name=name, meaning=n) for name, n in game.keywords.items()],
    )


def deck(listed: views.Deck) -> game_pb2.Deck:
    sections = {name: game_pb2.DeckSection(counts=n) for name, n in listed.sections.items()}
    return game_pb2.Deck(id=listed.id, name=listed.name, sections=sections, about=listed.about)


def table_info(table: Table, with_secret: bool) -> lobby_pb2.TableInfo:
    """Nothing of where the game stands: that would show who has a choice."""
    return lobby_pb2.TableInfo(
        code=table.full_code if with_secret else table.code,
        game=table.game.name,
        players=[seat.name or "" for seat in table.seats],
        decks=[listed.id for listed in table.game.setup.decks],
        free_seats=sum(seat.key is None for seat in table.seats),
        started=table.stage != "seating",
        clock=to_builtins(table.settings.clock),
    )


def refusal(handle: int, error: ApiError) -> wire.Notice:
    name = "INVALID" if error.reason is Reason.FORBIDDEN else error.reason.name
    reason = wire.RefusalReason.Value(f"REFUSAL_REASON_{name}")
    return wire.Notice(handle=handle, refusal=wire.Refusal(reason=reason, message=str(error)))


class _Notice(views.Data, frozen=True):
    handle: int
    update: updates.Update | bytes


class _Response(views.Data, frozen=True):
    notices: tuple[_Notice, ...]


_STRUCTS = vars(views) | vars(updates) | {"PlayResponse": _Response, "Notice": _Notice}
_responses = Writer(wire.PlayResponse.DESCRIPTOR, _STRUCTS)
_updates = Writer(wire.Update.DESCRIPTOR, _STRUCTS)


class UpdateEncoder:
    """Encodes one listener's updates, in order. It remembers the zones, map and names last sent."""

    # A table's spectators nearly always get the same update. The key is its `delta`.
    _last_public: ClassVar[dict[bool, tuple[updates.Update, bytes]]] = {}

    def __init__(self, handle: int, deltas: bool, revealer: Revealer | None = None) -> None:
        self._handle = handle
        self._deltas = deltas
        self._revealer = revealer
        self._zones: tuple[views.ZoneView, ...] = ()
        self._board: views.Board | None = None
        self._names: tuple[str, ...] = ()

    def notice(self, update: Update) -> bytes:
        """Without its `earlier` events."""
        view, question, delta = update.view, None, False
        if view:
            # A game's zones are always the same ones, in the same order.
            last, self._zones = self._zones, view.zones
            board, self._board = None if view.board == self._board else view.board, view.board
            if delta := self._deltas and len(last) == len(view.zones):
                zones = tuple(compress(view.zones, map(ne, view.zones, last)))
                view = replace(view, zones=zones, board=board)
        if update.options:
            seconds = update.seconds if update.seconds < math.inf else None
            question = updates.Question(update.number, tuple(update.options), seconds)
        names = () if update.names == self._names else update.names
        self._names = update.names or self._names
        cards = self._revealer.cards_in(update) if self._revealer else ()
        events, before = tuple(update.events), update.events_before
        body = updates.Update(events, before, view, delta, question, names, cards)
        written = self._share(body) if view and view.seat is None else body
        return _responses.write(_Response((_Notice(self._handle, written),)))

    def _share(self, body: updates.Update) -> bytes:
        last = self._last_public.get(body.delta)
        if not last or last[0] != body:
            last = self._last_public[body.delta] = body, _updates.write(body)
        return last[1]
