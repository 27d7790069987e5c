"""The server's messages as the SDK's values. play.proto explains each field."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from spellstack_wire import updates, views
from spellstack_wire.codec.lazy import read_board
from spellstack_wire.codec.reader import Reader
from spellstack_wire.v1 import game_pb2
from spellstack_wire.v1 import play_pb2 as wire


class Joined(views.Data, frozen=True):
    game: str
    players: int
    cards: tuple[views.CardInfo, ...]
    decks: tuple[views.Deck, ...]
    options: dict[str, int]
    steps: tuple[str, ...]
    keywords: tuple[game_pb2.Keyword, ...]
    board: views.Board | None


class Seating(views.Data, frozen=True):
    """The fields of Joined that are needed at once."""

    game: str
    seat: int | None
    token: str
    code: str


class Notice(views.Data, frozen=True):
    """At most one of the bodies is there: none, if it is of a kind that we do not know."""

    handle: int
    joined: bytes | None
    update: updates.Update | None
    refusal: wire.Refusal | None
    explanation: wire.Explanation | None
    piece: bytes | None


class PlayResponse(views.Data, frozen=True):
    notices: tuple[Notice, ...]


def by_id(cards: Iterable[views.CardInfo]) -> dict[str, views.CardInfo]:
    return {card.id: replace(card, values=_sorted(card.values)) for card in cards}


def game_info(data: bytes) -> views.GameInfo:
    joined: Joined = _joined.read(data)
    return views.GameInfo(
        name=joined.game,
        players=joined.players,
        cards=by_id(joined.cards),
        decks=joined.decks,
        options=_sorted(joined.options),
        steps=joined.steps,
        board=joined.board,
        keywords={keyword.name: keyword.meaning for keyword in joined.keywords},
    )


def cards(messages: Iterable[game_pb2.CardInfo]) -> list[views.CardInfo]:
    return [*by_id(_cards.read(card.SerializeToString()) for card in messages).values()]


def deck(message: game_pb2.Deck) -> views.Deck:
    sections = {name: _sorted(message.sections[name].counts) for name in sorted(message.sections)}
    return views.Deck(message.id, message.name, sections, message.about)


def _sorted(values: Mapping[str, int]) -> dict[str, int]:
    # In the library, a map's order changes from run to run, and a bot that saw it would too.
    return {name: values[name] for name in sorted(values)}


def _reader(message: Any, **makers: Callable[..., object]) -> Reader:
    return Reader(message.DESCRIPTOR, {**vars(views), **vars(updates), **makers})


_cards = _reader(game_pb2.CardInfo)
_joined = _reader(
    wire.Joined,
    Joined=Joined,
    Keyword=game_pb2.Keyword.FromString,
    Deck=lambda data: deck(game_pb2.Deck.FromString(data)),
    Board=read_board,
)
seating: Callable[[bytes], Seating] = _reader(wire.Joined, Joined=Seating).read
_responses = _reader(
    wire.PlayResponse,
    PlayResponse=PlayResponse,
    Notice=Notice,
    Joined=bytes,
    Event=bytes,
    View=bytes,
    Refusal=wire.Refusal.FromString,
    Explanation=wire.Explanation.FromString,
)


def notices(response: bytes) -> tuple[Notice, ...]:
    read: PlayResponse = _responses.read(response)
    return read.notices
