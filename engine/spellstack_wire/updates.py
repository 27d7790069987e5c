"""play.proto's Update as a struct, which the server writes and the SDK reads."""

from spellstack_wire.views import CardInfo, Data, Event, Option, View


class Question(Data, frozen=True):
    number: int
    options: tuple[Option, ...]
    seconds: float | None


class Update(Data, frozen=True):
    events: tuple[Event, ...]
    events_before: int
    view: View | None
    delta: bool
    question: Question | None
    names: tuple[str, ...]
    cards: tuple[CardInfo, ...]
