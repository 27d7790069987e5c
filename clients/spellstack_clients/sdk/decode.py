"""The server's messages as the SDK's values. play.proto explains each field."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from spellstack_wire import updates, views
from spellstack_wire.codec.reader import Makers, Reader
from spellstack_wire.v1 import game_pb2
from spellstack_wire.v1 import play_pb2 as wire


class Joined(views.Data, frozen=True):
    game: str
    players: int
    cards: tuple[views.CardInfo, ...]
    decks: tuple[views.Deck, ...]
    options: dict[str, int]
    token: str
    code: str
    steps: tuple[str, ...]
    keywords: tuple[game_pb2.Keyword, ...]
    board: views.Board | None


class Notice(views.Data, frozen=True):
    """At most one of the bodies is there: none, if it is of a kind that we do not know."""

    handle: int
    joined: Joined | None
    update: updates.Update | None
    refusal: wire.Refusal | None
    explanation: wire.Explanation | None
    piece: bytes | None


class PlayResponse(views.Data, frozen=True):
    notices: tuple[Notice, ...]


def by_id(cards: Iterable[views.CardInfo]) -> dict[str, views.CardInfo]:
    return {card.id: replace(card, values=_sorted(card.values)) for card in cards}


def game_info(joined: Joined) -> views.GameInfo:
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


# All the games on one map share one.
_board = lru_cache(maxsize=8)(Reader(game_pb2.Board.DESCRIPTOR, vars(views)).read)
_MAKERS: Makers = {
    **vars(views),
    **vars(updates),
    "PlayResponse": PlayResponse,
    "Notice": Notice,
    "Joined": Joined,
    "Keyword": game_pb2.Keyword.FromString,
    "Deck": lambda data: deck(game_pb2.Deck.FromString(data)),
    "Board": _board,
    "Refusal": wire.Refusal.FromString,
    "Explanation": wire.Explanation.FromString,
}
_responses = Reader(wire.PlayResponse.DESCRIPTOR, _MAKERS)
_cards = Reader(game_pb2.CardInfo.DESCRIPTOR, _MAKERS)


def notices(response: bytes) -> tuple[Notice, ...]:
    read: PlayResponse = _responses.read(response)
    return read.notices
