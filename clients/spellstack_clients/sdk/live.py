"""A client for one person, whose program must stay awake while they think."""

from collections.abc import Callable

from msgspec.structs import replace

from spellstack_clients.sdk import decode
from spellstack_clients.sdk.client import Client
from spellstack_clients.sdk.connection import Server
from spellstack_clients.sdk.game_tracker import GameTracker, Message
from spellstack_clients.sdk.notes import NoteDraft
from spellstack_clients.sdk.question import Question
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import CardView, Option


class LiveClient(Client):
    """For one game, in which its seat gets a Sight after each event, as spectators do.

    Join first. Then one thread iterates over it, and others may call `answer`, `concede`,
    `ask_why_not` and `close`. The `on_` functions are called in the thread that iterates.
    """

    tracker: GameTracker  # Kept after the end of the game.

    def __init__(self, server: Server | str | None = None, name: str = "") -> None:
        self.on_joined: Callable[[str, str], None] = lambda token, code: None
        self.on_seating: Callable[[tuple[str, ...]], None] = lambda names: None
        self.on_explanation: Callable[[int, str], None] = lambda card, why: None
        self.on_refusal: Callable[[str], None] = lambda why: None  # The question still stands.
        self._has_conceded = False
        super().__init__(server, name=name)

    def answer(self, question: Question, choice: Option) -> None:
        """What a bot noted as it gave a hint is not the person's reasoning, so it is left out."""
        self._stream.send_now(self._reply(replace(question, _note=NoteDraft()), choice))

    def concede(self) -> None:
        self._has_conceded = True
        self._stream.send_now(wire.Command(handle=self.tracker.handle, concede=wire.Concede()))

    def ask_why_not(self, question: Question, card: CardView) -> None:
        """The reply goes to `on_explanation`, with the card's id: empty, if nothing bars it."""
        self._stream.send_now(wire.Command(handle=question.handle, why_not=wire.WhyNot(id=card.id)))

    def _track(self, handle: int, join: wire.Join) -> None:
        join.live = True
        super()._track(handle, join)
        self.tracker = self._trackers[handle]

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
        elif notice.joined:
            self.on_joined(self.tracker.join.token, self.tracker.code)
            if self._has_conceded:  # The first may have been lost.
                self.concede()
        return message
