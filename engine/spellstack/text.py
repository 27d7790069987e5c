"""Words in messages: how they are quoted and matched, and which one a typo may have meant.

To compare many mistakes with many long names would take minutes, so suggestions have a budget of
work. Past it, an error comes without one.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import SequenceMatcher
from string import ascii_lowercase, digits

import msgspec

from spellstack_wire.text import one_line

MAX_TEXT = 500
LONGEST_WORD = 100
_MOST_LISTED = 40
_SEPARATORS = re.compile(r"[\s-]+")
_WORD = re.compile(r"\w+")
_MOST_COMPARED = 500
_LETTERS = f"{ascii_lowercase}{digits}_"


def quoted(value: object) -> str:
    text = msgspec.json.encode(value).decode()
    return one_line(text if len(text) <= 60 else f"{text[:57]}...")


def unknown(what: str, word: str, known: Collection[str]) -> str:
    """Says that a word is unknown, with the nearest known one or else a list."""
    return unknown_message(what, word, known, nearest(normal(word[:MAX_TEXT]), known))


def unknown_message(what: str, word: str, known: Collection[str], near: str | None) -> str:
    message = f"unknown {what} {quoted(word)}"
    if near:
        return f'{message}; did you mean "{near}"?'
    if not known or len(known) > _MOST_LISTED:
        return message
    return f"{message}; expected one of: {', '.join(sorted(known))}"


def normal(word: str) -> str:
    """Words match in any letter case, and with spaces or hyphens for underscores."""
    if word.isascii() and word.isidentifier() and word.islower():  # As nearly all are.
        return word
    # Accents and wide letters have several spellings. A long run of accents is slow to sort.
    if not word.isascii() and len(word) <= MAX_TEXT:
        word = unicodedata.normalize("NFKC", word)
    return _SEPARATORS.sub("_", word.strip().casefold())


def words_in(value: object) -> Iterator[str]:
    """All that may be a name in a JSON value: each key and text, and each of their words."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield from map(normal, [value[:MAX_TEXT], *_WORD.findall(value[:MAX_TEXT])])
        elif isinstance(value, dict):
            pending += [*value, *value.values()]
        elif isinstance(value, list):
            pending += value


class Budget:
    """A unit is about one comparison of two letters. The default lasts about 0.1 s."""

    def __init__(self, work: int = 3_000_000) -> None:
        self.left = work

    def spend(self, work: int) -> bool:
        self.left -= work
        return self.left >= 0


_shared: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def sharing(budget: Budget) -> Iterator[None]:
    """Every call of `nearest` inside draws on this budget. Outside, each has one of its own."""
    token = _shared.set(budget)
    try:
        yield
    finally:
        _shared.reset(token)


def nearest(word: str, known: Collection[str]) -> str | None:
    if not known:
        return None
    budget = _shared.get() or Budget()
    if len(known) <= _MOST_COMPARED:
        close = [
            near for near in close_matches(word, known, 0.6, budget)[:3] if _is_near(word, near)
        ]
        # difflib rates "paly" nearer to "pay" than to "play".
        return min(close, key=lambda near: sorted(near) != sorted(word), default=None)
    if len(word) > LONGEST_WORD or not budget.spend(10 * len(_LETTERS) * len(word)):
        return None
    return next((near for near in _one_edit_from(word) if near in known), None)


def _is_near(word: str, near: str) -> bool:
    """Unrelated words share many letters by chance, as "prevent" and "spent" do."""
    is_one_letter = len(word) == len(near) and sum(map(str.__ne__, word, near)) == 1
    if is_one_letter or word in near or near in word or sorted(word) == sorted(near):
        return True
    return SequenceMatcher(None, near, word).ratio() > 0.72


def is_typo(word: str, near: str) -> bool:
    """Whether a suggestion is so close that a reader may go on as if it had been written."""
    is_one_letter = len(word) == len(near) > 3 and sum(map(str.__ne__, word, near)) == 1
    if is_one_letter or sorted(word) == sorted(near):
        return True
    return SequenceMatcher(None, word, near).ratio() >= 0.8


def close_matches(word: str, known: Collection[str], likeness: float, budget: Budget) -> list[str]:
    """As difflib's `get_close_matches`, the best first. Empty if the budget runs out."""
    if len(word) > LONGEST_WORD or not budget.spend(30 * len(known)):
        return []
    matcher, rated = SequenceMatcher(None, "", word), []
    for other in known:
        matcher.set_seq1(other)
        if matcher.real_quick_ratio() < likeness:
            continue
        work = 5 * len(other)
        if matcher.quick_ratio() >= likeness:
            # Each block is found by a search of all that is left.
            work += 500 + len(word) * len(other) * len(matcher.get_matching_blocks()) // 2
            rated.append((matcher.ratio(), other))
        if not budget.spend(work):
            return []
    return [other for ratio, other in sorted(rated, reverse=True) if ratio >= likeness]


def _one_edit_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in _LETTERS:
            yield head + letter + tail
            yield head + letter + tail[1:]
