"""One client's stream: executes its commands, and keeps it from hindering other clients."""

import asyncio
import logging
import math
from collections.abc import AsyncIterable
from functools import partial
from time import perf_counter

from spellstack.server.errors import ApiError, Reason
from spellstack.server.grpc import encoder
from spellstack.server.grpc.access_control import Caller
from spellstack.server.grpc.context import ServerContext
from spellstack.server.grpc.notes import from_message
from spellstack.server.grpc.outbox import Outbox, Write
from spellstack.server.grpc.session import Session
from spellstack.server.limits import SLICE_SECONDS, TokenBucket, yield_to_loop
from spellstack.server.table import Table
from spellstack_wire.notes import Note
from spellstack_wire.v1 import play_pb2 as wire

log = logging.getLogger(__name__)

DRAIN_SECONDS = 5.0  # For a client to read its last notices.
FEW_GAMES = 8  # With so few, a client mostly waits for us.


class Stream:
    def __init__(self, server: ServerContext, caller: Caller) -> None:
        self._server = server
        self._caller = caller
        self._limits = server.manager.limits
        self._sessions: dict[int, Session] = {}
        self._outbox = Outbox(server.manager.journal, self._limits.unsent_bytes)
        self._idle_commands = TokenBucket(self._limits.rate)
        self._stopped: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def serve(self, requests: AsyncIterable[wire.PlayRequest], write: Write) -> None:
        """Runs until the client stops sending, or raises why it was cut off."""
        reader = asyncio.create_task(self._read(requests))
        writer = asyncio.create_task(self._outbox.send(write))
        try:
            await asyncio.wait([reader, writer, self._stopped], return_when=asyncio.FIRST_COMPLETED)
            if self._stopped.done():
                why = "the server is shutting down; your games are kept"
                raise ApiError(Reason.UNAVAILABLE, why)
            if reader.done():
                unfinished = self._leave_all()
                self._outbox.close()
                await asyncio.wait([writer], timeout=DRAIN_SECONDS)
                reader.result()
                if unfinished:
                    what = f"the stream was half-closed with {unfinished} of its handles in use"
                    raise ApiError(Reason.TOO_SOON, f"{what}; the games go on, and can be rejoined")
            # Any other failure to write means that the client has gone.
            if writer.done() and isinstance(error := writer.exception(), ApiError):
                raise error
        finally:
            self._leave_all()
            for task in (reader, writer):
                if not task.cancel() and not task.cancelled():
                    task.exception()  # Or asyncio would log it as overlooked.

    def stop(self) -> None:
        if not self._stopped.done():
            self._stopped.set_result(None)

    def _leave_all(self) -> int:
        sessions = list(self._sessions.values())
        for session in sessions:
            session.leave()
        return len(sessions)

    async def _read(self, requests: AsyncIterable[wire.PlayRequest]) -> None:
        async for request in requests:
            if not request.commands:
                self._count_idle_command()
            start = perf_counter()
            for command in request.commands:
                try:
                    moved = self._execute(command)
                except Exception as error:
                    if (refusal := ApiError.from_exception(error)).reason is Reason.UNAVAILABLE:
                        raise
                    self._outbox.put(encoder.refusal(command.handle, refusal))
                    for observer in self._server.manager.on_refusal:
                        observer(refusal)
                    moved = False
                if not moved:
                    self._count_idle_command()
                if self._outbox.full or perf_counter() > start + SLICE_SECONDS:
                    await yield_to_loop(start)
                    await self._outbox.wait_for_room()
                    start = perf_counter()
            if self._outbox.games <= FEW_GAMES:
                await asyncio.sleep(0)  # The reply goes out first: asking for more takes a while.

    def _count_idle_command(self) -> None:
        if self._caller.is_host or self._idle_commands.spend():
            return
        log.warning("client cut off for flooding", extra={"peer": self._caller.peer})
        for session in list(self._sessions.values()):
            if session.table and session.seat is not None:
                session.table.concede(session.seat, "flooded the server")
        what = f"over {self._limits.rate:g} commands a second that move no game"
        raise ApiError(Reason.LIMIT, f"{what}: this stream's games are forfeit")

    def _execute(self, command: wire.Command) -> bool:
        """Whether it moved a game on. Such commands have no limit but the game's own."""
        handle = command.handle
        match command.WhichOneof("action"):
            case "answer":
                table, seat = self._seat(handle)
                answer = command.answer
                thought = answer.microseconds / 1e6 or math.inf
                table.answer(seat, answer.question, answer.option, thought, _note_in(answer))
            case "join":
                before = len(self._sessions)
                self._join(handle, command.join)
                return len(self._sessions) > before
            case "cancel":
                table, seat = self._seat(handle)
                table.cancel(seat, command.cancel.question, _note_in(command.cancel))
            case "concede":
                table, seat = self._seat(handle)
                again = table.seats[seat].conceded
                table.concede(seat, note=_note_in(command.concede))
                return not again
            case "why_not":
                table, seat = self._seat(handle)
                card = command.why_not.id
                explanation = wire.Explanation(id=card, text=table.why_not(seat, card) or "")
                self._outbox.put(wire.Notice(handle=handle, explanation=explanation))
                return False
            case "leave":
                if handle in self._sessions:
                    self._sessions[handle].leave()
                return False
            case _:
                raise ApiError(Reason.UNKNOWN_COMMAND, "the command has no action that we know")
        return True

    def _seat(self, handle: int) -> tuple[Table, int]:
        session = self._sessions.get(handle)
        if session is None or session.table is None or session.seat is None:
            raise ApiError(Reason.NO_GAME, f"handle {handle} has no seat, or its game is over")
        return session.table, session.seat

    def _join(self, handle: int, join: wire.Join) -> None:
        if handle in self._sessions:
            raise ApiError(Reason.TAKEN, f"handle {handle} is in use: pick another number")
        if len(self._sessions) >= self._limits.handles:
            raise ApiError(Reason.LIMIT, f"a stream can use {self._limits.handles} handles at once")
        free = partial(self._sessions.pop, handle, None)
        session = Session(self._server, self._caller, self._outbox, handle, free)
        self._sessions[handle] = session
        try:
            session.start(join)
        except Exception:
            session.leave()
            raise


def _note_in(action: wire.Answer | wire.Cancel | wire.Concede) -> Note | None:
    return from_message(action.note) if action.HasField("note") else None
