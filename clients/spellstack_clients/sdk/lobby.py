"""Everything outside a game: what a server offers, its tables and their replays."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.call import Call
from spellstack_clients.sdk.connection import TRANSIENT, Server, call, open_channel, server_of
from spellstack_wire.v1 import lobby_pb2 as wire
from spellstack_wire.v1.lobby_pb2_grpc import LobbyServiceStub
from spellstack_wire.views import CardInfo, Data, Deck

GET_REPLAY = "/spellstack.v1.LobbyService/GetReplay"


@dataclass(frozen=True)
class Rules:
    """Which game is played, and how. lobby.proto explains each field."""

    game: str = ""
    _: KW_ONLY
    players: int = 0
    options: Mapping[str, int] = field(default_factory=dict)
    for_people: bool = False


def rules_message(rules: Rules | None) -> wire.Rules:
    rules = rules or Rules()
    options = {name: int(value) for name, value in rules.options.items()}
    return wire.Rules(
        game=rules.game, players=rules.players, options=options, for_people=rules.for_people
    )


class GameOffer(Data, frozen=True):
    name: str
    players: range
    options: dict[str, int]  # Their defaults.
    default_decks: tuple[str, ...]


class TableInfo(Data, frozen=True):
    code: str
    game: str
    players: tuple[str, ...]  # Empty for a seat whose player has not come.
    decks: tuple[str, ...]
    free_seats: int
    started: bool


class NewTable(Data, frozen=True):
    code: str
    tokens: tuple[str, ...]  # Only with `reserve`.
    notices: tuple[str, ...]


class Lobby:
    """A call that fails raises ClientError, with the gRPC status in its `status`."""

    def __init__(self, server: Server | str | None = None) -> None:
        self._server = server_of(server)
        self._channel = open_channel(self._server)
        self._stub = LobbyServiceStub(self._channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def games(self) -> list[GameOffer]:
        return [
            GameOffer(
                game.name,
                range(game.min_players, game.max_players + 1),
                {setting.name: setting.default_value for setting in game.settings},
                tuple(game.default_decks),
            )
            for game in call(self._server, self._stub.ListGames, wire.ListGamesRequest()).games
        ]

    def cards(self, game: str = "") -> list[CardInfo]:
        reply = call(self._server, self._stub.ListCards, wire.ListCardsRequest(game=game))
        return decode.cards(reply.cards)

    def decks(self, game: str = "") -> list[Deck]:
        reply = call(self._server, self._stub.ListDecks, wire.ListDecksRequest(game=game))
        return list(map(decode.deck, reply.decks))

    def tables(self) -> list[TableInfo]:
        return [
            TableInfo(t.code, t.game, tuple(t.players), tuple(t.decks), t.free_seats, t.started)
            for t in call(self._server, self._stub.ListTables, wire.ListTablesRequest()).tables
        ]

    def create_table(
        self,
        rules: Rules | None = None,
        *,
        decks: Sequence[str] = (),
        files: Mapping[str, str] | None = None,
        choice_seconds: float = 0,
        game_seconds: float = 0,
        unlisted: bool = True,
        seed: int | None = None,
        reserve: bool = False,
    ) -> NewTable:
        """`files` maps a label to a card file's text. `seed` and `reserve` need the host's key."""
        request = wire.CreateTableRequest(
            rules=rules_message(rules),
            decks=decks,
            files=[wire.CardFile(name=name, text=text) for name, text in (files or {}).items()],
            clock=wire.Clock(choice_seconds=choice_seconds, game_seconds=game_seconds),
            unlisted=unlisted,  # An older server lists all others.
            listed=not unlisted,
            seed="" if seed is None else str(seed),
            reserve=reserve,
        )
        reply = call(self._server, self._stub.CreateTable, request)
        return NewTable(reply.table.code, tuple(reply.tokens), tuple(reply.notices))

    def replay(self, code: str, *, wait: bool = False) -> bytes:
        """The file that `spellstack replay` reads. With `wait`, a restart is waited out."""

        def fetch(request: wire.GetReplayRequest, metadata: Any) -> bytes:
            with closing(Call(self._channel, GET_REPLAY, metadata)) as replies:
                replies.send(request.SerializeToString())
                replies.send(None)
                pieces = map(wire.GetReplayResponse.FromString, iter(replies.receive, None))
                return b"".join(piece.data for piece in pieces)

        retry = TRANSIENT if wait else ()
        return call(self._server, fetch, wire.GetReplayRequest(code=code), retry)
