"""The state of one game on a client. It outlasts connections, so its bot gets each event once."""

import math
from collections.abc import Callable
from functools import partial
from random import Random

from msgspec.structs import replace

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.connection import ClientError
from spellstack_clients.sdk.question import Question, Result, Sight
from spellstack_clients.sdk.sampler import Sampler
from spellstack_wire.updates import Update
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import Event, GameInfo, Outcome, View, ZoneView

Message = Question | Result | Sight


class GameTracker:
    """`fetch_sample` takes a token and a question's number."""

    def __init__(
        self, handle: int, join: wire.Join, fetch_sample: Callable[[str, int], bytes]
    ) -> None:
        self.first_join = join
        self.join = join  # What brings us to this seat, now or on a new connection.
        self.number = 0  # Of the last question.
        self.reply: wire.Command | None = None  # Ours to it, in case it is lost on the way.
        self.game: GameInfo | None = None
        self.code = ""
        self.names: tuple[str, ...] = ()  # Each seat's player; empty for one who has not come.
        self.handle = handle
        self._fetch_sample = fetch_sample
        self._view: View | None = None
        self._zones: dict[tuple[str, int | None], ZoneView] = {}
        self._events: list[Event] = []
        self._events_seen = 0
        self._random: Random | None = None
        self._memory: dict[str, object] = {}

    @property
    def has_lasting_token(self) -> bool:
        return self.first_join.token not in ("", self.join.token)

    def note_joined(self, joined: decode.Joined) -> None:
        self.game = self.game or decode.game_info(joined)
        self.code = joined.code
        if joined.token:
            self.join = wire.Join(token=joined.token, deltas=True, live=self.join.live)

    def abort(self, why: str) -> Result | None:
        """The end of a game that the server has lost, if we have seen anything of it."""
        if self._view is None or self._view.seat is None:
            return None
        outcome = Outcome(None, "fault", why)
        view = replace(self._view, prompt=None, outcome=outcome)
        return Result(outcome, view, (), self._view.seat, self.handle, self.code)

    def _sample(self, number: int) -> bytes:
        # The server's refusal would look like a game that has moved on, which is no error.
        if number != self.number or self.reply is not None:
            raise ClientError(f"sample() was called on question {number}, which has been answered")
        return self._fetch_sample(self.join.token, number)

    def read(self, update: Update) -> Message | wire.Command | None:
        """Gives a message for the bot, or a reply that must be sent again."""
        fresh = update.events[max(self._events_seen - update.events_before, 0) :]
        self._events += fresh
        self._events_seen = max(self._events_seen, update.events_before) + len(fresh)
        self.names = update.names or self.names
        if update.cards and self.game:
            self.game = replace(self.game, cards=self.game.cards | decode.by_id(update.cards))
        if (view := update.view) is None:
            return None
        if not update.delta:
            self._zones.clear()
        for zone in view.zones:
            self._zones[zone.name, zone.seat] = zone
        board = view.board or (self._view.board if update.delta and self._view else None)
        view = self._view = replace(view, zones=tuple(self._zones.values()), board=board)
        question = update.question
        if question and question.number == self.number:
            return self.reply
        events, self._events = tuple(self._events), []
        assert self.game
        if view.seat is None or not (question or view.outcome):
            return Sight(view, events, self.game, self.handle)
        if view.outcome:
            return Result(view.outcome, view, events, view.seat, self.handle, self.code)
        assert question
        assert view.prompt
        self.number, self.reply = question.number, None
        # What a seat first sees repeats with the game, yet says nothing more of the seed.
        self._random = self._random or Random(repr(view))
        return Question(
            options=question.options,
            prompt=view.prompt,
            view=view,
            events=events,
            seat=view.seat,
            game=self.game,
            random=self._random,
            memory=self._memory,
            number=self.number,
            handle=self.handle,
            seconds=math.inf if question.seconds is None else question.seconds,
            _deal=Sampler(self.game.name, view.seat, partial(self._sample, self.number)),
        )
