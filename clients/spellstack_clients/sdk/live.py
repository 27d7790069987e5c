"""A client for one person, whose program must stay awake while they think."""

from collections.abc import Callable
from typing import Any

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.client import Client
from spellstack_clients.sdk.connection import Server
from spellstack_clients.sdk.game_tracker import GameTracker, Message
from spellstack_clients.sdk.question import Question
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import CardView, GameInfo, Option


class LiveClient(Client):
    """Its seats get a Sight after each event, as spectators do.

    Join first. Then one thread iterates over it, and others may call `answer`, `concede`,
    `ask_why_not` and `close`. The `on_` functions are called in the thread that iterates.
    """

    def __init__(self, server: Server | str | None = None, name: str = "") -> None:
        self.on_joined: Callable[[int, GameInfo], None] = lambda handle, game: None
        self.on_seating: Callable[[tuple[str, ...]], None] = lambda names: None
        self.on_explanation: Callable[[int, str], None] = lambda card, why: None
        self.on_refusal: Callable[[str], None] = lambda why: None  # The question still stands.
        self._all_trackers: dict[int, GameTracker] = {}  # Its `_trackers`, kept after their games.
        self._conceded: set[int] = set()
        super().__init__(server, name=name)

    def token(self, handle: int) -> str:
        return self._all_trackers[handle].join.token

    def code(self, handle: int) -> str:
        return self._all_trackers[handle].code

    def names(self, handle: int) -> tuple[str, ...]:
        """Each seat's player, as of the latest update. Empty for one who has not come."""
        return self._all_trackers[handle].names

    def answer(self, question: Question, choice: Option) -> None:
        self._stream.send_now(self._reply(question, choice))

    def concede(self, handle: int) -> None:
        self._conceded.add(handle)
        self._stream.send_now(wire.Command(handle=handle, concede=wire.Concede()))

    def ask_why_not(self, question: Question, card: CardView) -> None:
        """The reply goes to `on_explanation`, with the card's id: empty, if nothing bars it."""
        self._stream.send_now(wire.Command(handle=question.handle, why_not=wire.WhyNot(id=card.id)))

    def _join(self, **target: Any) -> int:
        handle = super()._join(live=True, **target)
        self._all_trackers[handle] = self._trackers[handle]
        return handle

    def _read(self, notice: decode.Notice) -> Message | None:
        refusal = notice.refusal
        if refusal is not None and refusal.reason == wire.REFUSAL_REASON_ILLEGAL:
            self.on_refusal(refusal.message)
            return None
        message = super()._read(notice)
        if notice.explanation is not None:
            self.on_explanation(notice.explanation.id, notice.explanation.text)
        elif notice.update and not notice.update.view and notice.update.names:
            self.on_seating(notice.update.names)
        elif notice.joined and (game := self._all_trackers[notice.handle].game):
            self.on_joined(notice.handle, game)
            if notice.handle in self._conceded:  # The first may have been lost.
                self.concede(notice.handle)
        return message
