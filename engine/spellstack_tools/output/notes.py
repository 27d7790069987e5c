"""Puts the bots' notes among a game's events, each where its choice was made."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from spellstack.replay.file import Answer, Cancel, Choice, Entry
from spellstack_clients.text.narration import NOTE
from spellstack_clients.text.notes import BRIEF_OPTIONS, note_lines
from spellstack_wire.views import Event


def with_notes(
    entries: Iterable[Entry],
    choices: Sequence[Choice],
    shows_prints: bool = True,
    most_options: int = BRIEF_OPTIONS,
) -> Iterator[Entry]:
    """Each line of a note becomes an event of the kind NOTE.

    `choices` may grow while the entries come.
    """
    done, last = 0, Event(NOTE, "", 0)

    def notes_until(end: int) -> Iterator[Entry]:
        for at in range(done, min(end, len(choices))):
            choice = choices[at]
            for line in _lines(choice, shows_prints, most_options):
                yield Entry(at, Event(NOTE, line, last.turn, last.depth, seat=choice.seat))

    for entry in entries:
        yield from notes_until(entry.after)
        yield entry
        done, last = max(done, entry.after), entry.event
    yield from notes_until(sys.maxsize)


def seen_by(entries: Iterable[Entry], seat: int | None) -> Iterator[Event]:
    """A seat knew only its own notes, and a spectator none."""
    for entry in entries:
        if entry.event.kind != NOTE or entry.event.seat == seat:
            yield entry.seen_by(seat)


def _lines(choice: Choice, shows_prints: bool, most_options: int) -> list[str]:
    if not (note := choice.note):
        return []
    if not shows_prints:
        note = replace(note, printed="")
    if not (note.text or note.values or note.printed or note.cut):
        return []
    if isinstance(choice, Answer):
        deed = f'chooses "{note.answer}"' if note.answer else "chooses"
    else:
        deed = "takes back the play" if isinstance(choice, Cancel) else "chooses to concede"
    return note_lines(f"p{choice.seat + 1} {deed}", note, most_options)
