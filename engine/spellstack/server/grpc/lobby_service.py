"""LobbyService: lists games, cards, decks and tables, creates tables, and serves replays."""

import asyncio
import math
import re

from msgspec import to_builtins

import spellstack
from spellstack.server.archive import calls_for
from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc import encoder
from spellstack.server.grpc.access_control import Caller
from spellstack.server.grpc.context import RpcContext, ServerContext
from spellstack.server.limits import check_name
from spellstack.server.records import Clock
from spellstack_wire.v1 import lobby_pb2 as wire

PIECE_BYTES = 256 * 1024
LISTING_COST = 10  # A long list or a replay counts as this many calls.
SEED = re.compile(r"-?[0-9]{1,100}")


class LobbyService:
    def __init__(self, server: ServerContext) -> None:
        self._server = server
        self._manager = server.manager
        self._registry = server.registry
        self._compiling = asyncio.Lock()

    async def ListGames(
        self, _: wire.ListGamesRequest, context: RpcContext
    ) -> wire.ListGamesResponse:
        async with self._server.call(context, LISTING_COST):
            return wire.ListGamesResponse(games=map(self._game_info, self._registry.names()))

    def _game_info(self, name: str) -> wire.GameInfo:
        definition = self._registry.definition(name)
        return wire.GameInfo(
            name=name,
            min_players=definition.rules.players[0],
            max_players=definition.rules.players[-1],
            settings=[
                wire.Setting(name=s.name, about=s.about, default_value=int(to_builtins(s.default)))
                for s in definition.rules.settings
            ],
            default_decks=definition.default_decks,
        )

    async def ListCards(
        self, request: wire.ListCardsRequest, context: RpcContext
    ) -> wire.ListCardsResponse:
        async with self._server.call(context, LISTING_COST):
            entries = self._registry.catalogue(request.game).cards.values()
            return wire.ListCardsResponse(cards=to_builtins([e.card.info for e in entries]))

    async def ListDecks(
        self, request: wire.ListDecksRequest, context: RpcContext
    ) -> wire.ListDecksResponse:
        async with self._server.call(context):
            decks = self._registry.catalogue(request.game).decks.values()
            return wire.ListDecksResponse(decks=map(encoder.deck, decks))

    async def ListTables(
        self, _: wire.ListTablesRequest, context: RpcContext
    ) -> wire.ListTablesResponse:
        async with self._server.call(context, LISTING_COST) as caller:
            tables = [
                encoder.table_info(table, with_secret=caller.is_host)
                for table in self._manager.tables.values()
                if caller.is_host or table.settings.secret
            ]
            return wire.ListTablesResponse(tables=tables)

    async def GetReplay(self, request: wire.GetReplayRequest, context: RpcContext) -> None:
        async with self._server.call(context, LISTING_COST) as caller:
            replay = self._manager.replay(request.code, caller.is_host)
            caller.bucket.charge(calls_for(replay))
        for data in replay.file():
            for start in range(0, len(data), PIECE_BYTES):
                await context.write(wire.GetReplayResponse(data=data[start : start + PIECE_BYTES]))

    async def CreateTable(
        self, request: wire.CreateTableRequest, context: RpcContext
    ) -> wire.CreateTableResponse:
        async with self._server.call(context) as caller:
            if (request.seed or request.reserve) and not caller.is_host:
                raise ApiError(Reason.FORBIDDEN, "only the host may set a seed or reserve seats")
            if request.seed and not SEED.fullmatch(request.seed):
                raise ApiError(Reason.INVALID, "a seed is a whole number of at most 100 digits")
            clock = self._clock(request, caller)
            game = await self._game(request, caller)
            caller.check_capacity(self._manager.tables, waiting=True)
            seed = int(request.seed) if request.seed else None
            listed = request.listed and not request.unlisted
            table = self._manager.open_table(game, seed, clock, listed, bool(request.files))
            caller.codes.add(table.code)
            tokens = self._manager.reserve(table) if request.reserve else []
            return wire.CreateTableResponse(
                table=encoder.table_info(table, with_secret=True),
                tokens=tokens,
                notices=game.notices if request.files else (),
            )

    def _clock(self, request: wire.CreateTableRequest, caller: Caller) -> Clock:
        usual, seconds = self._manager.clock(request.rules.for_people), []
        for name in Clock.__struct_fields__:
            asked, limit = getattr(request.clock, name), getattr(usual, name)
            if not 0 <= asked < math.inf:
                raise ApiError(Reason.INVALID, f"clock.{name} must be 0 or more, not {asked}")
            if limit and asked > limit and not caller.is_host:
                raise ApiError(Reason.FORBIDDEN, f"only the host may raise {name} above {limit:g}")
            seconds.append(asked or limit)
        return Clock(*seconds)

    async def _game(self, request: wire.CreateTableRequest, caller: Caller) -> spellstack.Game:
        rules, limits = self._server.rules(request.rules, caller, len(request.decks)), caller.limits
        if not request.files:
            return self._registry.game(rules, request.decks)
        if (size := sum(file.ByteSize() for file in request.files)) > limits.upload_bytes:
            what = f"the card files hold {size} bytes"
            raise ApiError(Reason.LIMIT, f"{what}, and the limit is {limits.upload_bytes}")
        caller.spend(LISTING_COST + size / 1024)
        texts = [(check_name("a file's name", file.name), file.text) for file in request.files]
        async with self._compiling:
            build = self._registry.game_with_uploads
            return await asyncio.to_thread(build, rules, list(request.decks), texts, limits)
