"""The replay file: a whole game as data. Reading one runs no rules."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from spellstack.kernel.data import Setup
from spellstack.kernel.errors import FormatError
from spellstack.kernel.versions import check_format
from spellstack_wire.notes import Note
from spellstack_wire.views import Data, Event, Option, Outcome, Thing

VERSION = 1

Seat = Annotated[int, msgspec.Meta(ge=0)]

_NO_WORDING: dict[str, Any] = {"text": "", "depth": 0, "begins_play": False}
_NO_WORDING |= {"mode": None, "x": None}  # The first release left them out, and choices hold them.
_encode_lines = msgspec.json.Encoder().encode_lines


class Answer(Data, frozen=True, tag_field="do", tag="answer"):
    """An option, by what it means: its int would not outlive a change to the compiler."""

    seat: Seat
    verb: str
    source: Thing | None = None
    targets: tuple[Thing, ...] = ()
    value: str | None = None
    note: Note | None = None

    def means(self, option: Option) -> bool:
        """Things are told apart by their ids, since a later release may word their names anew."""
        if (self.verb, self.value) != (option.verb, option.value):
            return False
        things = (self.source, *self.targets), (option.source, *option.targets)
        return list(map(_identity, things[0])) == list(map(_identity, things[1]))


def _identity(thing: Thing | None) -> object:
    return thing and (thing.kind, thing.seat, thing.id, thing.card, thing.zone)


class Cancel(Data, frozen=True, tag_field="do", tag="cancel"):
    seat: Seat
    note: Note | None = None


class Concede(Data, frozen=True, tag_field="do", tag="concede"):
    seat: Seat
    forfeit: str = ""  # Why the table conceded for them, if it did.
    note: Note | None = None


Choice = Answer | Cancel | Concede


class Entry(Data, frozen=True):
    """An event in full, with what is needed to show it from any seat at any choice."""

    after: int  # The number of choices made before it.
    event: Event
    public: Event | None = None  # For readers outside `audience`, if they saw less.
    audience: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Event:
        return self.event if self.public is None or seat in self.audience else self.public

    def without_wording(self) -> "Entry":
        """What happened, without the words and indents that a later release may choose anew."""
        public = self.public and _without_wording(self.public)
        return Entry(self.after, _without_wording(self.event), public, self.audience)


def _without_wording(event: Event) -> Event:
    if event.kind in ("gain", "lose"):  # The first release did not say what caused these.
        event = replace(event, source=None)
    subject, source, *targets = (
        thing and replace(thing, name="") for thing in (event.subject, event.source, *event.targets)
    )
    return replace(event, **_NO_WORDING, subject=subject, source=source, targets=tuple(targets))


class Replay(Data, frozen=True):
    replay: int  # The format's version.
    engine: str  # The version of Spellstack that played it.
    players: tuple[str, ...]
    seed: Annotated[str, msgspec.Meta(pattern=r"^-?[0-9]{1,4300}$")]  # Too big for JSON tools.
    outcome: Outcome
    turns: int
    digest: str
    setup: Setup
    choices: tuple[Choice, ...]
    events: tuple[Entry, ...]

    def __post_init__(self) -> None:
        if len(self.players) != self.setup.players:
            raise ValueError("it does not name one player for each seat")
        if self.outcome.winner not in (None, *range(len(self.players))):
            raise ValueError("the winner is not one of the players")


class _Header(Data, frozen=True):
    replay: int


def dumps(replay: Replay) -> bytes:
    """JSON with a line for each choice and each event, so that `diff` and `grep` are of use."""
    fields = []
    for name, value in msgspec.structs.asdict(replay).items():
        if name in ("choices", "events"):
            text = b"[\n%s\n]" % lines_of(value)
        else:
            text = msgspec.json.encode(value)
        fields.append(b'"%s": %s' % (name.encode(), text))
    return b"{\n%s\n}\n" % b",\n".join(fields)


def lines_of(items: Sequence[Choice | Entry]) -> bytes:
    return _encode_lines(items)[:-1].replace(b"\n", b",\n")


def read(path: Path) -> Replay:
    """Raises FormatError for a file that is missing, damaged or too new."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise FormatError(f"cannot read {path}: {error.strerror}") from None
    return loads(data, str(path))


def loads(data: bytes, subject: str) -> Replay:
    """`subject` is what an error calls the data."""
    try:
        check_format(subject, msgspec.json.decode(data, type=_Header).replay, VERSION)
        return msgspec.json.decode(data, type=Replay)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FormatError(f"{subject} is damaged, or is not a replay: {error}") from None
