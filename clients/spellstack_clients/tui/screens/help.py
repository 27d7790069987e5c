"""The help screen's text."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from spellstack_clients.text.values import spoken
from spellstack_clients.tui.drawing.blocks import HOTKEY, beside, wrap_all, wrapped
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.scene import Mark

REPLAY_KEYS = {
    "← →": "step back and on",
    "[ ], page keys": "go back and on by a turn",
    "a number, enter": "go to that turn",
    "home, end": "go to the start and the end",
    "space": "run on by itself, or pause",
    "v": "in a replay, see everything, one seat's view, or a spectator's",
    "n": "in a replay, read the bots' notes on this step in full",
    "↑ ↓ tab, mouse": "move the cursor",
}
COMMON_KEYS = {
    "i, right click": "read the card under the cursor in full, with its words' meanings",
    "j": "browse the junkyards and other piles",
    "l": "read the whole log",
    "+ -": "quicken or slow the pace",
    "q": "leave",
}
SIGNS = {
    Mark.READY.sign: "can be played or used now",
    Mark.PITCH.sign: "can only be given up for resources",
    Mark.TARGET.sign: "is an answer to the open question",
    Mark.BUSY.sign: "is the card that you are playing",
    Mark.AIMED.sign: "has something on the stack, or your own play, aimed at it",
    Mark.HINT.sign: "is what the hint advises",
    "▲ ▼": "there is more: move the cursor that way, or turn the wheel",
}
LABEL_CELLS = 16


def play_keys(layout: Layout) -> dict[str, str]:
    pitch = {layout.pitch_key: f"{layout.pitch_verb} the card under the cursor"}
    return {
        "arrows, mouse": "move the cursor. A card that cannot be played says why",
        "tab": "go to the next thing that you can use. While others play, hurry",
        "enter, click": "pick a card, a target or a button. Pick a card twice to play it",
        "1 to 9": "take that numbered answer",
        **(pitch if layout.pitch_key else {}),
        "esc": "take back a play that is not complete",
        "h": "ask a bot what it would do",
        "space": "pass once",
        "u": "pass until an opponent adds to the stack, or it is your main phase",
        "e": "pass to the end of the turn, unless an opponent adds to the stack",
        "f": "be asked whenever you could act, as in your draw step or on your own spell",
    }


def help_lines(
    layout: Layout, keys: Mapping[str, str], keywords: Mapping[str, str], width: int
) -> Iterator[Text]:
    if layout.primer:
        yield Text(layout.title, "bold underline")
        for text in layout.primer:
            yield from _entry("-", text, 2, width)
        yield from wrap_all(layout.legend, width)
        yield Text()
    words = {spoken(word): text for word, text in sorted({**keywords, **layout.words}.items())}
    for title, entries in (("Keys", {**keys, **COMMON_KEYS}), ("Signs", SIGNS), ("Words", words)):
        if entries:
            yield Text(title, "bold underline")
            for label, text in entries.items():
                yield from _entry(label, text, LABEL_CELLS, width)
            yield Text()


def _entry(label: str, text: str, indent: int, width: int) -> list[Text]:
    return beside(Text(label, HOTKEY), indent, wrapped(text, width - indent))
