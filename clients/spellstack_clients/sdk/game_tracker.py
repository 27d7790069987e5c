"""The state of one game on a client. It outlasts connections, so its bot gets each event once."""

import math
from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING

from msgspec.structs import replace

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.connection import ClientError
from spellstack_clients.sdk.question import Question, Result, Sight
from spellstack_clients.sdk.sampler import load_sample
from spellstack_wire.codec.lazy import UpdateReader
from spellstack_wire.updates import Update
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import GameInfo, Outcome

if TYPE_CHECKING:
    from spellstack import State

Message = Question | Result | Sight


class GameTracker:
    """`fetch_sample` takes a token and a question's number."""

    def __init__(
        self, handle: int, join: wire.Join, fetch_sample: Callable[[str, int], bytes]
    ) -> None:
        self.first_join = join
        self.join = join  # What brings us to this seat, now or on a new connection.
        self.number = 0  # Of the last question.
        self.reply = b""  # Ours to it, in case it is lost on the way.
        self.seating: decode.Seating | None = None
        self.names: tuple[str, ...] = ()  # Each seat's player; empty for one who has not come.
        self.handle = handle
        self._fetch_sample = fetch_sample
        self._joined = b""
        self._game: GameInfo | None = None
        self._updates = UpdateReader()
        self._sample: tuple[int, State] | None = None  # With the number of its question.
        self._random: Random | None = None
        self._memory: dict[str, object] = {}

    @property
    def has_lasting_token(self) -> bool:
        return self.first_join.token not in ("", self.join.token)

    @property
    def code(self) -> str:
        return self.seating.code if self.seating else ""

    @property
    def game(self) -> GameInfo:
        """Once it has its `seating`."""
        self._game = self._game or decode.game_info(self._joined)
        return self._game

    def note_joined(self, joined: bytes) -> None:
        self._joined = self._joined or joined
        self.seating = decode.seating(joined)
        if token := self.seating.token:
            live, scores = self.join.live, self.join.scores
            self.join = wire.Join(token=token, deltas=True, live=live, scores=scores)

    def abort(self, why: str) -> Result | None:
        """The end of a game that the server has lost, if we have seen anything of it."""
        last = self._updates.last_view()
        if not (last and self.seating and self.seating.seat is not None):
            return None
        return Result(Outcome(None, "fault", why), self.seating.seat, self.handle, self.code, last)

    def sample(self, question: int, seed: int) -> "State":
        """One is fetched for a question. It looks the same to its seat as the real game, so it
        gives the same samples (K26)."""
        assert self.seating
        if not self._sample or self._sample[0] != question:
            # The server's refusal would look like a game that has moved on, which is no error.
            if question != self.number or self.reply:
                raise ClientError(
                    f"sample() was called on question {question}, which has been answered"
                )
            saved = self._fetch_sample(self.join.token, question)
            self._sample = question, load_sample(self.seating.game, saved)
        return self._sample[1].determinize(self.seating.seat or 0, seed)

    def read(self, update: Update) -> Message | bytes | None:
        """Gives a message for the bot, or a reply that must be sent again."""
        if update.names:
            self.names = update.names
        if update.cards:
            self._game = replace(self.game, cards=self.game.cards | decode.by_id(update.cards))
        question = update.question
        is_repeat = question is not None and question.number == self.number
        lazy = self._updates.add(update, is_repeat)
        if lazy is None or is_repeat:
            return self.reply if is_repeat and self.reply else None
        assert self.seating
        seat = self.seating.seat
        if seat is not None and question is not None and lazy.prompt is not None:
            self.number, self.reply = question.number, b""
            if self._random is None:
                # What a seat first sees repeats with the game, yet says nothing more of the seed.
                self._random = Random(repr(lazy.view()))
            return Question(
                question.options,
                lazy.prompt,
                seat,
                self._random,
                self._memory,
                self.number,
                self.handle,
                math.inf if question.seconds is None else question.seconds,
                lazy,
                self,
                question.scores,
            )
        if seat is not None and lazy.outcome:
            return Result(lazy.outcome, seat, self.handle, self.code, lazy)
        return Sight(lazy.view(), lazy.events(), self.game, self.handle)
