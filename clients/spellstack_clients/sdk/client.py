"""One connection to a server, carrying any number of games. If it breaks, it is made again."""

import math
import secrets
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, Self

import grpc

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.connection import (
    INVALID,
    LONGEST_TIMER,
    PASSING,
    ClientError,
    Retries,
    Server,
)
from spellstack_clients.sdk.following import Follower, News
from spellstack_clients.sdk.lobby import Rules
from spellstack_clients.sdk.model import CardView, Option
from spellstack_clients.sdk.question import CANCEL, CONCEDE, Question, Result
from spellstack_clients.sdk.threads import CallThreads
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.v1.search_pb2 import GetSampleRequest
from spellstack_wire.v1.search_pb2_grpc import SearchServiceStub

# Our command crossed with a newer question or with the end of the game. No harm is done.
OVERTAKEN = (wire.REFUSAL_REASON_STALE, wire.REFUSAL_REASON_NO_GAME)
STATUS = {
    wire.REFUSAL_REASON_INVALID: INVALID,
    wire.REFUSAL_REASON_UNKNOWN_TOKEN: grpc.StatusCode.UNAUTHENTICATED,
    wire.REFUSAL_REASON_UNKNOWN_TABLE: grpc.StatusCode.NOT_FOUND,
    wire.REFUSAL_REASON_TAKEN: grpc.StatusCode.ALREADY_EXISTS,
}
PARTING_SECONDS = 2.0  # For our last commands to get out.
BATCH = 64  # Commands. Sending some early lets the server work while we do.
PLAY = "/spellstack.v1.PlayService/Play"
WELCOME = "spellstack-version"  # The header that a server sends when it admits a stream.


class BadAnswer(ClientError):
    """An answer that the question does not allow."""


def check_answer(question: Question, choice: Option) -> Option:
    if choice is CONCEDE or choice is CANCEL or choice in question.options:
        return choice
    raise BadAnswer(
        f"the answer must be one of question.options, but it was {choice!r}\n  at {question!r}"
    )


def _index_of(question: Question, choice: Option) -> int:
    for index, option in enumerate(question.options):
        if option is choice:  # As it nearly always is, and comparing takes longer.
            return index
    return question.options.index(check_answer(question, choice))


def command_for(question: Question, choice: Option) -> wire.Command:
    command = wire.Command(handle=question.handle)
    if choice is CONCEDE:
        command.concede.SetInParent()
    elif choice is CANCEL:
        command.cancel.question = question.number
    else:
        answer = command.answer
        answer.question, answer.option = question.number, _index_of(question, choice)
    return command


class Client:
    """Iterate over it for each Question, Result and Sight, until all its games are over.

    Commands go out in batches. Closing it leaves its games to their clocks.
    It gives up after `queue_seconds` in a queue with no game under way.
    """

    def __init__(
        self, server: Server | str | None = None, name: str = "", queue_seconds: float = math.inf
    ) -> None:
        self.reconnections = 0
        self._server = Server.of(server)
        self._name = name
        self._queue_seconds = queue_seconds
        self._commands: list[wire.Command] = []
        self._notices: deque[decode.Notice] = deque()
        self._handles = count()
        self._followers: dict[int, Follower] = {}
        self._put_off: deque[int] = deque()  # Found the server full: they queue as games end.
        self._wait_for_room = Retries(self._server)
        self._retries: Retries | None = Retries(self._server, ever_connected=False)
        self._connect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._hang_up()

    def _hang_up(self) -> None:
        self._requests.put(None)
        self._channel.close()
        self._threads.join()

    # Each of these returns the handle that the game's questions and result will carry.

    def join(self, token: str) -> int:
        """Takes the seat that a token opens, or returns to it.

        A lasting token waits for its next seat. If it has no more games, no news comes.
        """
        return self._join(token=token)

    def join_table(self, code: str) -> int:
        """Takes the first free seat at a table."""
        return self._join(code=code, ticket=secrets.token_hex(16))

    def queue(self, rules: Rules | None = None, deck: str = "", room: str = "") -> int:
        """Waits for others who want the same rules and give the same `room`."""
        queue = wire.Queue(rules=(rules or Rules()).message(), deck=deck, room=room)
        return self._join(queue=queue, ticket=secrets.token_hex(16))

    def watch(self, code: str) -> int:
        return self._join(watch=code)

    def _join(self, **place: Any) -> int:
        handle = next(self._handles)
        self._follow(handle, wire.Join(deltas=True, name=self._name, **place))
        return handle

    def _follow(self, handle: int, join: wire.Join) -> None:
        self._followers[handle] = Follower(handle, join, self._fetch_sample)
        self._send(wire.Command(handle=handle, join=join))

    def token(self, handle: int) -> str:
        """What another client would `join` to take over that seat; empty until it is ours."""
        return self._followers[handle].join.token

    def code(self, handle: int) -> str:
        """Its table's code; empty until it has a table."""
        return self._followers[handle].code

    def concede_all(self) -> None:
        """The last use of a client that will not come back, so that no opponent waits for it."""
        if not self._followers:
            return
        for handle in self._followers:
            self._send(wire.Command(handle=handle, concede=wire.Concede()))
            self._send(wire.Command(handle=handle, leave=wire.Leave()))
        self._followers.clear()
        self._flush()
        self._requests.put(None)
        # Ctrl-C may have broken off a read, and then no other can begin.
        with suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
            self._responses.exception(PARTING_SECONDS)

    def leave(self, handle: int) -> None:
        """Gets up from a seat, whose clock runs on, or stops watching or queueing."""
        self._send(wire.Command(handle=handle, leave=wire.Leave()))
        self._flush()
        if handle in self._put_off:
            self._put_off.remove(handle)
        self._forget(handle)

    def answer(self, question: Question, choice: Option) -> None:
        """`choice` is one of the question's options, CONCEDE, or CANCEL."""
        command = command_for(question, choice)
        follower = self._followers.get(question.handle)
        if follower and follower.number == question.number:
            follower.reply = command
        self._send(command)

    def why_not(self, question: Question, card: CardView) -> str | None:
        """Why a card cannot be played now, or None if it can. Ask before you answer."""
        asked_on = None
        while True:
            if asked_on != self.reconnections:
                asked_on = self.reconnections
                self._send(wire.Command(handle=question.handle, why_not=wire.WhyNot(id=card.id)))
            self._exchange()
            for notice in self._notices:
                if notice.handle == question.handle and notice.explanation is not None:
                    self._notices.remove(notice)
                    return notice.explanation.text or None
                if notice.handle == question.handle and notice.refusal is not None:
                    if notice.refusal.reason in OVERTAKEN:
                        self._notices.remove(notice)
                    return notice.refusal.message or None

    def __iter__(self) -> Iterator[News]:
        while self._followers:
            if not self._notices:
                self._exchange()
            elif news := self._read(self._notices.popleft()):
                yield news

    def _read(self, notice: decode.Notice) -> News | None:
        if not (follower := self._followers.get(notice.handle)):
            return None
        if notice.update:
            news = follower.read(notice.update)
            if isinstance(news, wire.Command):
                self._send(news)
                return None
            if news and news.view.outcome:
                self._forget(notice.handle)
            return news
        if notice.joined:
            follower.arrive(notice.joined)
            self._wait_for_room = Retries(self._server)
        elif notice.refusal is not None and notice.refusal.reason not in OVERTAKEN:
            return self._refused(notice.handle, notice.refusal)
        return None

    def _refused(self, handle: int, refusal: wire.Refusal) -> Result | None:
        """Raises, unless that would cost our other games for no fault of ours."""
        follower, reason = self._followers[handle], refusal.reason
        is_full = reason == wire.REFUSAL_REASON_LIMIT and follower.join.HasField("queue")
        if is_full and len(self._followers) > len(self._put_off) + 1:
            self._put_off.append(handle)
            return None
        if is_full and self._wait_for_room.pause(refusal.message):  # No game of ours will end.
            self._send(wire.Command(handle=handle, join=follower.join))
            return None
        if reason == wire.REFUSAL_REASON_UNKNOWN_TOKEN and follower.came_by_lasting_token:
            self._follow(handle, follower.first_join)  # A resumed competition deals it afresh.
            return None
        if reason == wire.REFUSAL_REASON_ILLEGAL:
            raise BadAnswer(f"the server refused: {refusal.message}")
        self._forget(handle)
        if reason == wire.REFUSAL_REASON_NO_MORE_GAMES:
            return None
        if reason == wire.REFUSAL_REASON_DAMAGED and (end := follower.break_off(refusal.message)):
            return end
        raise ClientError(f"the server refused: {refusal.message}", STATUS.get(reason))

    def _forget(self, handle: int) -> None:
        del self._followers[handle]
        if self._put_off:
            waiting = self._put_off.popleft()
            self._send(wire.Command(handle=waiting, join=self._followers[waiting].join))

    def _fetch_sample(self, token: str, question: int) -> bytes:
        request = GetSampleRequest(token=token, question=question)
        return self._server.call(SearchServiceStub(self._channel).GetSample, request, PASSING).state

    def _connect(self) -> None:
        metadata, self._channel = self._server.metadata, self._server.channel()
        self._requests: SimpleQueue[wire.PlayRequest | None] = SimpleQueue()
        self._threads = CallThreads()
        requests = self._threads.note_sender(iter(self._requests.get, None))
        # Any, as its generated type does not say that it is a Future too.
        play: Any = self._channel.stream_stream(
            PLAY, wire.PlayRequest.SerializeToString, decode.notices
        )
        self._responses = play(requests, metadata=metadata)
        self._threads.note_receiver(self._responses)

    def _send(self, command: wire.Command) -> None:
        self._commands.append(command)
        if len(self._commands) >= BATCH:
            self._flush()

    def _flush(self) -> None:
        if self._commands:
            self._requests.put(wire.PlayRequest(commands=self._commands))
            self._commands = []

    def _exchange(self) -> None:
        """Sends the waiting commands, and waits for the next batch of notices or reconnects."""
        self._flush()
        try:
            self._notices.extend(self._receive())
            self._retries = None
        except StopIteration:
            raise ClientError(f"the server at {self._server.address} ended the stream") from None
        except grpc.RpcError as error:
            self._reconnect(error)

    def _receive(self) -> Any:
        seconds = self._queue_seconds
        if seconds > LONGEST_TIMER or any(follower.game for follower in self._followers.values()):
            return next(self._responses)
        timer = threading.Timer(seconds, self._responses.cancel)
        timer.start()
        try:
            return next(self._responses)
        except grpc.RpcError:
            if self._responses.cancelled():
                raise ClientError(f"no opponent came in {seconds:g} s") from None
            raise
        finally:
            timer.cancel()

    def _reconnect(self, error: grpc.RpcError) -> None:
        was_admitted = WELCOME in dict(self._responses.initial_metadata() or ())
        if was_admitted or not self._retries:
            self._retries = Retries(self._server)
        self._retries.pause_or_raise(error)
        self._hang_up()
        self._connect()
        self.reconnections += 1
        self._put_off.clear()
        self._wait_for_room = Retries(self._server)
        # Each open question comes again, and is then given the reply that it had.
        for handle, follower in self._followers.items():
            self._send(wire.Command(handle=handle, join=follower.join))
