"""What a bot is handed: questions while a game lasts, and a result at its end."""

from random import Random
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct, field
from msgspec.structs import replace

from spellstack_clients.sdk.notes import NoteDraft, Values
from spellstack_wire.text import one_line
from spellstack_wire.views import CardInfo, Event, GameInfo, Option, Outcome, Prompt, View

if TYPE_CHECKING:
    from spellstack import State

# Answers that are never among a question's options.
CONCEDE = Option("concede", "Concede the game")
CANCEL = Option("cancel", "Take back the play")


class Update(Protocol):
    """What takes work to decode, which is done only if a bot looks at it."""

    def view(self) -> View: ...

    def events(self) -> tuple[Event, ...]: ...


class Source(Protocol):
    """What lasts through a game."""

    @property
    def game(self) -> GameInfo: ...

    def sample(self, question: int, seed: int) -> "State": ...


class Question(Struct, frozen=True):
    """A choice that is yours to make. Answer with one of `options`."""

    options: tuple[Option, ...]
    prompt: Prompt
    seat: int
    random: Random  # Lasts the game, and repeats when the game does.
    memory: dict[str, Any]  # Lasts the game, and is yours to fill.
    number: int  # Rises with your questions in this game, from 1.
    handle: int  # Tells apart the games on one connection.
    seconds: float  # The time that you had for it when it was sent; may be infinite.
    _update: Update
    _source: Source
    _scores: tuple[int, ...] = ()  # If the server has sent them.
    _note: NoteDraft = field(default_factory=NoteDraft)

    @property
    def view(self) -> View:
        return self._update.view()

    @property
    def events(self) -> tuple[Event, ...]:
        """Those since your last question."""
        return self._update.events()

    @property
    def game(self) -> GameInfo:
        return self._source.game

    @property
    def cards(self) -> dict[str, CardInfo]:
        """What is printed on each card, by the id in an option's or an object's `card`."""
        return self.game.cards

    @property
    def scores(self) -> tuple[int, ...]:
        """What each option gains when it is tried in a sample. `greedy` takes the highest."""
        return self._scores or tuple(self.sample(0).option_scores(self.number))

    def sample(self, seed: int | None = None) -> "State":
        """A whole game that looks the same to you, with all that you do not know dealt afresh.

        Its `options()` are in the order of this question's. Ask before you answer.
        """
        return self._source.sample(
            self.number, self.random.getrandbits(64) if seed is None else seed
        )

    def note(self, text: str = "", values: Values | None = None) -> None:
        """Keeps your reasoning in the replay, beside your answer. Several calls add up.

        `values` has a number for each option, as a sequence or as a dict by option. Or it is a
        dict that gives names to several of those, and to single numbers.
        """
        self._note.add(self.options, text, values)

    def __repr__(self) -> str:
        return one_line(
            f"<Question {self.number} for p{self.seat + 1}, turn {self.view.turn} "
            f"{self.view.step}: {self.prompt.text} {[option.text for option in self.options]}>"
        )


class _Decoded(Struct, frozen=True):
    """An Update that can be pickled and compared."""

    _view: View
    _events: tuple[Event, ...]

    def view(self) -> View:
        return self._view

    def events(self) -> tuple[Event, ...]:
        return self._events


class Result(Struct, frozen=True):  # noqa: PLW1641 - Like a view, it has dicts.
    """The end of one game."""

    outcome: Outcome
    seat: int
    handle: int
    code: str  # The table's, for `Lobby.replay`.
    _update: Update

    @property
    def view(self) -> View:
        return replace(self._update.view(), prompt=None, outcome=self.outcome)

    @property
    def events(self) -> tuple[Event, ...]:
        """Those since your last question."""
        return self._update.events()

    @property
    def won(self) -> bool:
        return self.outcome.winner == self.seat

    def __reduce__(self) -> tuple[Any, ...]:
        update = _Decoded(self.view, self.events)
        return Result, (self.outcome, self.seat, self.handle, self.code, update)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.__reduce__() == other.__reduce__()

    def __repr__(self) -> str:
        return f"<Result for p{self.seat + 1}: {self.outcome}>"


class Sight(Struct, frozen=True):
    """What a spectator sees, or a live seat between its questions.

    In a spectator's last, `view.outcome` is set.
    """

    view: View
    events: tuple[Event, ...]  # Since the last.
    game: GameInfo
    handle: int
