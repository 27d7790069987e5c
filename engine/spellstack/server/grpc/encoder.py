"""Encodes all but updates as protocol messages.

A notice is encoded as a PlayResponse that holds it alone, since those, laid end to end, are one
PlayResponse that holds them all.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from msgspec import to_builtins

import spellstack
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc.notices import encode_joined
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack_wire import views
from spellstack_wire.v1 import game_pb2, lobby_pb2
from spellstack_wire.v1 import play_pb2 as wire

_JOINED: WeakKeyDictionary[spellstack.Game, bytes] = WeakKeyDictionary()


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
        _JOINED[game] = _joined_fields(game).SerializeToString()
    fixed = _JOINED[game]
    if not shows_cards:
        bare = wire.Joined.FromString(fixed)
        del bare.cards[:], bare.keywords[:]
        for listed in bare.decks:
            listed.CopyFrom(game_pb2.Deck(id=listed.id, name=listed.name))
        fixed = bare.SerializeToString()
    own = wire.Joined(seat=seat, token=token, code=code, clock=to_builtins(time))
    yield encode_joined(handle, own.SerializeToString() + fixed)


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
