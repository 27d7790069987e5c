"""The game's log, with the stack drawn down its margin, and its one-line captions."""

import sys
from collections.abc import Sequence

from rich.text import Text

from spellstack_clients.sdk import Event
from spellstack_clients.text import narration
from spellstack_clients.tui.drawing.blocks import DIM, wrap_all, wrapped
from spellstack_clients.tui.scene import Scene

CONTINUATION = str.maketrans("┌└•", "│  ")  # The margin of a sentence's later lines.


def log_lines(
    scene: Scene, events: Sequence[Event], width: int, most: int = sys.maxsize
) -> list[Text]:
    """With `most`, only that many of the last. Wrapping is slow, so the rest are not wrapped."""
    backwards: list[Text] = []
    for event, role in reversed([*narration.narrated(events)]):
        if len(backwards) >= most:
            break
        backwards += reversed(_lines_of(scene, event, role, width))
    return backwards[:most][::-1]


def _lines_of(scene: Scene, event: Event, role: narration.Role, width: int) -> list[Text]:
    if event.kind == "turn":
        return wrapped(Text(scene.say(event.text), "bold underline"), width)
    margin = narration.margin_of(event, role, narration.DRAWN).replace("    ", "  ")
    margin = margin[-(width // 3) :]
    text = (
        Text(_note_line(scene, event), DIM)
        if event.kind == narration.NOTE
        else scene.say(event.text)
    )
    first, *rest = wrapped(text, width - len(margin) - 1)
    return [
        Text.assemble((margin, DIM), first),
        *(Text.assemble((margin.translate(CONTINUATION), DIM), " ", each) for each in rest),
    ]


def note_lines(scene: Scene, notes: Sequence[Event], width: int) -> list[Text]:
    return wrap_all((Text(_note_line(scene, event)) for event in notes), width)


def _note_line(scene: Scene, event: Event) -> str:
    """The bot's own words stay as it wrote them."""
    deed, colon, words = event.text.partition(":")
    return event.text if deed.startswith("#  ") else f"{scene.say(deed)}{colon}{words}"


def has_narration(events: Sequence[Event]) -> bool:
    return any(event.kind not in narration.NOISE for event in events)


def result_text(scene: Scene) -> str:
    outcome = scene.view.outcome
    assert outcome
    winner = outcome.winner
    result = "A draw" if winner is None else scene.say(f"p{winner + 1} wins")
    when = f"in turn {scene.view.turn}" if scene.view.turn else "before the first turn"
    return f"{result} {when} {scene.say(f'({outcome.detail or outcome.reason})')}."


def caption(scene: Scene, events: Sequence[Event]) -> str:
    """The last things that happened, or nothing if they were only bookkeeping."""
    happened = [event for event in events if event.kind != narration.NOTE]
    told = [event for event, _ in narration.narrated(happened[-20:])]
    return " ".join(scene.say(event.text) for event in told[-2:])
