"""Makes what a player sent, and what its bot printed, into the note that a replay keeps."""

from collections.abc import Sequence

from msgspec.structs import replace

from spellstack.server.errors import ApiError, Reason
from spellstack_wire.notes import (
    NOTE_BYTES,
    Note,
    clip,
    size_of,
)
from spellstack_wire.views import Option

OPTION_LENGTH = 100
LEFT_OUT = Note(cut=True)


def check_note(note: Note, options: int) -> None:
    for name, series in note.series.items():
        if len(series) != options:
            what = f"the note's value {name[:OPTION_LENGTH]!r} has {len(series)} numbers"
            raise ApiError(Reason.ILLEGAL, f"{what}, but the question has {options} options")


def complete(
    sent: Note | None, printed: str, options: Sequence[Option], chosen: int | None, room: int
) -> Note:
    """`room` is what is left of the seat's share. The options' texts go with their numbers, since
    reading a replay runs no rules."""
    if room <= 0:
        return LEFT_OUT
    note = sent or Note()
    if series := note.series.values():
        if any(len(each) != len(options) for each in series):  # A concession is never refused.
            note = _without_series(note)
        else:
            texts = tuple(
                _short(option.text) if at == chosen or set(numbers) != {None} else ""
                for at, (option, *numbers) in enumerate(zip(options, *series, strict=True))
            )
            # The text gives way first, as it does in `fit`.
            left = NOTE_BYTES - size_of(replace(note, text="", options=texts))
            if left < 0:
                note = _without_series(note)
            else:
                text = clip(note.text, left)
                cut = note.cut or text != note.text
                note = replace(note, text=text, cut=cut, options=texts, chosen=chosen)
    answer = "" if chosen is None else _short(options[chosen].text)
    return replace(note, answer=answer, printed=printed)


def _without_series(note: Note) -> Note:
    single = {name: each for name, each in note.values.items() if not isinstance(each, tuple)}
    return replace(note, values=single, cut=True)


def _short(text: str) -> str:
    return text if len(text) <= OPTION_LENGTH else f"{text[: OPTION_LENGTH - 3]}..."
