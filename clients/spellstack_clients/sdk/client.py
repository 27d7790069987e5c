"""Any number of games on one stream to a server."""

import math
import secrets
from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any, Self

import grpc

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.answers import BadAnswer, request_for
from spellstack_clients.sdk.connection import (
    INVALID,
    ClientError,
    Retries,
    Server,
    UnknownToken,
    server_of,
)
from spellstack_clients.sdk.game_tracker import GameTracker, Message
from spellstack_clients.sdk.lobby import Rules, rules_message
from spellstack_clients.sdk.question import Question, Result, Sight
from spellstack_clients.sdk.stream import Stream
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import CardView, Option

# Our command crossed with a newer question or with the end of the game. No harm is done.
STALE = (wire.REFUSAL_REASON_STALE, wire.REFUSAL_REASON_NO_GAME)
STATUS = {
    wire.REFUSAL_REASON_INVALID: INVALID,
    wire.REFUSAL_REASON_UNKNOWN_TOKEN: grpc.StatusCode.UNAUTHENTICATED,
    wire.REFUSAL_REASON_UNKNOWN_TABLE: grpc.StatusCode.NOT_FOUND,
    wire.REFUSAL_REASON_TAKEN: grpc.StatusCode.ALREADY_EXISTS,
}


class Client:
    """Iterate over it for each Question, Result and Sight, until all its games are over.

    Commands go out in batches. Closing it leaves its games to their clocks.
    It gives up after `queue_seconds` in a queue with no game under way.
    With `scores`, the server sends `Question.scores` along, which is much quicker.
    """

    def __init__(
        self,
        server: Server | str | None = None,
        *,
        name: str = "",
        queue_seconds: float = math.inf,
        scores: bool = False,
    ) -> None:
        self._server = server_of(server)
        self._name = name
        self._scores = scores
        self._queue_seconds = queue_seconds
        self._notices: deque[decode.Notice] = deque()
        self._handles = count()
        self._trackers: dict[int, GameTracker] = {}
        self._deferred: deque[int] = deque()  # Found the server full: they queue as games end.
        self._retries_for_room = Retries(self._server)
        self._stream = self._connect()

    def _connect(self) -> Stream:
        return Stream(self._server)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._stream.close()

    # Each of these returns the handle that the game's questions and result will carry.

    def join(self, token: str) -> int:
        """Takes the seat that a token opens, or returns to it.

        A lasting token waits for its next seat. If it has no more games, nothing comes for it.
        """
        return self._join(token=token)

    def join_table(self, code: str) -> int:
        """Takes the first free seat at a table."""
        return self._join(code=code, ticket=secrets.token_hex(16))

    def queue(
        self, rules: Rules | None = None, *, deck: str = "", room: str = "", unlisted: bool = True
    ) -> int:
        """Waits for others who want the same rules and give the same `room`."""
        queue = wire.Queue(rules=rules_message(rules), deck=deck, room=room, listed=not unlisted)
        return self._join(queue=queue, ticket=secrets.token_hex(16))

    def watch(self, code: str) -> int:
        """Follows a table as a spectator."""
        return self._join(watch=code)

    def _join(self, **target: Any) -> int:
        handle = next(self._handles)
        self._track(handle, wire.Join(deltas=True, name=self._name, scores=self._scores, **target))
        return handle

    def _track(self, handle: int, join: wire.Join) -> None:
        self._trackers[handle] = GameTracker(handle, join, self._stream.fetch_sample)
        self._stream.send(wire.Command(handle=handle, join=join))

    def token(self, handle: int) -> str:
        """What another client would `join` to take over that seat; empty until it is ours."""
        return self._trackers[handle].join.token

    def code(self, handle: int) -> str:
        """Its table's code; empty until it has a table."""
        return self._trackers[handle].code

    def concede_all(self) -> None:
        """The last use of a client that will not come back, so that no opponent waits for it."""
        if not self._trackers:
            return
        is_new = self._stream.renew()
        for handle, tracker in self._trackers.items():
            if is_new and tracker.seating:
                self._stream.send(wire.Command(handle=handle, join=tracker.join))
            self._stream.send(wire.Command(handle=handle, concede=wire.Concede()))
            self._stream.send(wire.Command(handle=handle, leave=wire.Leave()))
        self._trackers.clear()
        self._stream.finish()

    def leave(self, handle: int) -> None:
        """Leaves a seat, whose clock runs on, or stops watching or queueing."""
        self._stream.send(wire.Command(handle=handle, leave=wire.Leave()))
        self._stream.deliver()
        if handle in self._deferred:
            self._deferred.remove(handle)
        self._forget(handle)

    def answer(self, question: Question, choice: Option) -> None:
        """`choice` is one of the question's options, CONCEDE, or CANCEL."""
        self._stream.send(self._reply(question, choice))

    def _reply(self, question: Question, choice: Option, microseconds: int = 0) -> bytes:
        command = request_for(question, choice, microseconds)
        tracker = self._trackers.get(question.handle)
        if tracker and tracker.number == question.number:
            tracker.reply = command
        return command

    def why_not(self, question: Question, card: CardView) -> str | None:
        """Why a card cannot be played now, or None if it can. Ask before you answer."""
        command = wire.Command(handle=question.handle, why_not=wire.WhyNot(id=card.id))
        self._stream.send(command)
        while True:
            if not self._exchange():
                self._stream.send(command)
            for notice in self._notices:
                if notice.handle == question.handle and notice.explanation is not None:
                    self._notices.remove(notice)
                    return notice.explanation.text or None
                if notice.handle == question.handle and notice.refusal is not None:
                    if notice.refusal.reason in STALE:
                        self._notices.remove(notice)
                    return notice.refusal.message or None

    def __iter__(self) -> Iterator[Question | Result | Sight]:
        while self._trackers:
            if not self._notices:
                self._exchange()
            elif message := self._read(self._notices.popleft()):
                yield message

    def _read(self, notice: decode.Notice) -> Message | None:
        if not (tracker := self._trackers.get(notice.handle)):
            return None
        if notice.update:
            message = tracker.read(notice.update)
            if isinstance(message, Question) or message is None:
                return message
            if isinstance(message, bytes):
                self._stream.send(message)
                return None
            if isinstance(message, Result) or message.view.outcome:
                self._forget(notice.handle)
            return message
        if notice.joined is not None:
            tracker.note_joined(notice.joined)
            self._retries_for_room = Retries(self._server)
        elif notice.refusal is not None and notice.refusal.reason not in STALE:
            return self._refused(notice.handle, notice.refusal)
        return None

    def _refused(self, handle: int, refusal: wire.Refusal) -> Result | None:
        """Raises, unless that would cost our other games for no fault of ours."""
        tracker, reason = self._trackers[handle], refusal.reason
        is_full = reason == wire.REFUSAL_REASON_LIMIT and tracker.join.HasField("queue")
        if is_full and len(self._trackers) > len(self._deferred) + 1:
            self._deferred.append(handle)
            return None
        if is_full and self._retries_for_room.pause(refusal.message):  # No game of ours will end.
            self._stream.send(wire.Command(handle=handle, join=tracker.join))
            return None
        if reason == wire.REFUSAL_REASON_UNKNOWN_TOKEN and tracker.has_lasting_token:
            self._track(handle, tracker.first_join)  # A resumed competition deals it afresh.
            return None
        if reason == wire.REFUSAL_REASON_ILLEGAL:
            raise BadAnswer(f"the server refused: {refusal.message}")
        self._forget(handle)
        if reason == wire.REFUSAL_REASON_NO_MORE_GAMES:
            return None
        if reason == wire.REFUSAL_REASON_DAMAGED and (end := tracker.abort(refusal.message)):
            return end
        kind = UnknownToken if reason == wire.REFUSAL_REASON_UNKNOWN_TOKEN else ClientError
        raise kind(f"the server refused: {refusal.message}", status=STATUS.get(reason))

    def _forget(self, handle: int) -> None:
        del self._trackers[handle]
        if self._deferred:
            waiting = self._deferred.popleft()
            self._stream.send(wire.Command(handle=waiting, join=self._trackers[waiting].join))

    def _exchange(self) -> bool:
        """Waits for more notices. False if the connection was made again instead."""
        seconds = self._queue_seconds
        if seconds < math.inf and any(tracker.seating for tracker in self._trackers.values()):
            seconds = math.inf
        notices = self._stream.exchange(seconds)
        if notices is not None:
            self._notices.extend(notices)
            return True
        self._deferred.clear()
        self._retries_for_room = Retries(self._server)
        # Each open question comes again, and is then given the reply that it had.
        for handle, tracker in self._trackers.items():
            self._stream.send(wire.Command(handle=handle, join=tracker.join))
        return False
