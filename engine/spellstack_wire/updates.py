"""A client's busiest messages as structs, for the codec. What is `bytes` here is a message that is
decoded only if it is wanted."""

from spellstack_wire.views import CardInfo, Data, Option, Outcome, Prompt


class Question(Data, frozen=True):
    number: int
    options: tuple[Option, ...]
    seconds: float | None
    scores: tuple[int, ...] = ()


class Update(Data, frozen=True):
    events: tuple[bytes, ...]
    events_before: int
    view: bytes | None
    delta: bool
    question: Question | None
    names: tuple[str, ...]
    cards: tuple[CardInfo, ...]


class ViewHead(Data, frozen=True):
    """The fields of a View that say what kind of update it is in."""

    prompt: Prompt | None
    outcome: Outcome | None
