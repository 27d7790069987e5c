"""The server's messages as the SDK's values. play.proto explains each field."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from spellstack_clients.sdk import model
from spellstack_wire.codec.reading import Makers, Reader
from spellstack_wire.v1 import game_pb2
from spellstack_wire.v1 import play_pb2 as wire


class Keyword(model.Value, frozen=True):
    name: str
    meaning: str


class Joined(model.Value, frozen=True):
    game: str
    players: int
    cards: tuple[model.CardInfo, ...]
    decks: tuple[model.Deck, ...]
    options: dict[str, int]
    token: str
    code: str
    steps: tuple[str, ...]
    keywords: tuple[Keyword, ...]
    board: model.Board | None


class Question(model.Value, frozen=True):
    number: int
    options: tuple[model.Option, ...]
    seconds: float | None


class Update(model.Value, frozen=True):
    events: tuple[model.Event, ...]
    view: model.View | None
    delta: bool
    question: Question | None
    events_before: int
    names: tuple[str, ...]
    cards: tuple[model.CardInfo, ...]


class Notice(model.Value, frozen=True):
    """At most one of the bodies is there: none, if it is of a kind that we do not know."""

    handle: int
    joined: Joined | None
    update: Update | None
    refusal: wire.Refusal | None
    explanation: wire.Explanation | None
    piece: bytes | None


class PlayResponse(model.Value, frozen=True):
    notices: tuple[Notice, ...]


def by_id(cards: Iterable[model.CardInfo]) -> dict[str, model.CardInfo]:
    return {card.id: replace(card, values=_sorted(card.values)) for card in cards}


def game_info(joined: Joined) -> model.GameInfo:
    return model.GameInfo(
        name=joined.game,
        players=joined.players,
        cards=by_id(joined.cards),
        decks=joined.decks,
        options=_sorted(joined.options),
        steps=joined.steps,
        board=joined.board,
        keywords={keyword.name: keyword.meaning for keyword in joined.keywords},
    )


def card_info(message: game_pb2.CardInfo) -> model.CardInfo:
    return model.CardInfo(
        id=message.id,
        name=message.name,
        type=message.type,
        subtypes=tuple(message.subtypes),
        keywords=tuple(message.keywords),
        text=message.text,
        values=_sorted(message.values),
    )


def deck(message: game_pb2.Deck) -> model.Deck:
    sections = {name: _sorted(message.sections[name].counts) for name in sorted(message.sections)}
    return model.Deck(message.id, message.name, sections, message.about)


def _sorted(values: Mapping[str, int]) -> dict[str, int]:
    # In the library, a map's order changes from run to run, and a bot that saw it would too.
    return {name: values[name] for name in sorted(values)}


# All the games on one map share one.
_board = lru_cache(maxsize=8)(Reader(game_pb2.Board.DESCRIPTOR, vars(model)).read)
_MAKERS: Makers = {
    **vars(model),
    "PlayResponse": PlayResponse,
    "Notice": Notice,
    "Joined": Joined,
    "Keyword": Keyword,
    "Update": Update,
    "Question": Question,
    "Deck": lambda data: deck(game_pb2.Deck.FromString(data)),
    "Board": _board,
    "Refusal": wire.Refusal.FromString,
    "Explanation": wire.Explanation.FromString,
}
_responses = Reader(wire.PlayResponse.DESCRIPTOR, _MAKERS)


def notices(response: bytes) -> tuple[Notice, ...]:
    read: PlayResponse = _responses.read(response)
    return read.notices
