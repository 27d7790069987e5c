"""Warnings of the words that authors make up: counters, subtypes and names."""

import re
from collections.abc import Collection, Iterator

from spellstack.effects.syntax import notes
from spellstack.effects.syntax.names import LOOP, TARGET
from spellstack.effects.syntax.parser import Node
from spellstack.testing.card_warnings.noted_cards import Finding, NotedCard, NotedCards
from spellstack.text import is_typo, nearest, quoted, words_in

COMMON = 3  # A subtype that so many cards have is no typo.
_STAT_COUNTER = re.compile(r"[+_]\d+/[+_]\d+")  # As a word, "-1/-1" is "_1/_1".
_EXTRA_COSTS = ("optional", "repeatable")


def check(card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    yield from _unread_names(card)
    if cards.is_whole:
        yield from _counters(card, cards)
        yield from _subtypes(card, cards)


def _suggestion(word: str, known: Collection[str]) -> str:
    near = nearest(word, known)
    return f'; did you mean "{near}"?' if near and is_typo(word, near) else ""


def _written(word: str) -> str:
    return word.replace("_", "-") if _STAT_COUNTER.fullmatch(word) else word


def _counters(card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    counts_all = any(word == "" for _, word in card[notes.USES_COUNTER])
    for node, word in card[notes.GIVES_COUNTER]:
        name = _written(word)
        if _STAT_COUNTER.fullmatch(word):
            if word not in cards.counters_in_statics:
                yield node, _inert_counter(name)
        elif not counts_all and word not in (used := cards.words(notes.USES_COUNTER)):
            message = f"no card counts, spends or waits for {quoted(name)} counters"
            yield node, message + _suggestion(word, used)
    for node, word in card[notes.USES_COUNTER]:
        if word and word not in (given := cards.words(notes.GIVES_COUNTER)):
            message = f"no card gives {quoted(_written(word))} counters, so there are never any"
            yield node, message + _suggestion(word, given)


def _inert_counter(name: str) -> str:
    count = quoted(f"affected.counters.{name}")
    amount = f'{{"minus": [0, {count}]}}' if name.startswith("-") else count
    return (
        f"a {quoted(name)} counter changes nothing by itself; give it its meaning with the ability "
        f'{{"global": true, "modify": "attack", "add": {amount}, "on": {{"all": "creature"}}}} '
        "and the like for other stats"
    )


def _subtypes(card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    for node, word in card[notes.SEEKS_SUBTYPE]:
        if word not in cards.subtypes and word not in cards.subtype_holders:
            hint = _suggestion(word, cards.subtype_holders)
            if word in cards.vocabulary.kinds:
                hint = f'; it is a kind, as in {{"is": "{word}"}}'
            yield node, f"no card has the subtype {quoted(word)}{hint}"
    for node, word in card[notes.GIVES_SUBTYPE]:
        if cards.subtypes[word] > 1 or word in (sought := cards.words(notes.SEEKS_SUBTYPE)):
            continue
        established = sought | {each for each, count in cards.subtypes.items() if count >= COMMON}
        near = nearest(word, established)
        if near and _is_misspelling(word, near):
            yield node, f'no other card has the subtype {quoted(word)}; did you mean "{near}"?'


def _is_misspelling(word: str, near: str) -> bool:
    """Stricter than for an error, since "sage" and "mage" may both be meant."""
    is_another_word = word[0] != near[0] or (len(word) == len(near) < 5 and set(word) != set(near))
    return is_typo(word, near) and not is_another_word and abs(len(word) - len(near)) <= 1


def _unread_names(card: NotedCard) -> Iterator[Finding]:
    # A place may be read twice, and a cost's own names, such as "sacrificed", lie inside it.
    read = {node.path for node, name in card[notes.NAME] if name.is_read}
    used = {path[:depth] for path in read for depth in range(len(path) + 1)}
    for node, name in card[notes.NAME]:
        if node.path in used or name.origin == LOOP or not node.path:
            continue
        *_, holder, key = ("", *node.path)
        if node.path[-3:-2] == ("alternatives",):
            continue  # Its name tells players and bots which way it is.
        if key in ("as", "rest"):
            yield node, f"nothing on this card uses the name {quoted(node.value)}"
        elif holder in _EXTRA_COSTS and "pays" not in words_in(node.value):
            yield node, f"nothing on this card asks about {quoted(key)}, so to pay it gains nothing"
        elif name.origin == TARGET and not _is_host(node, card):
            yield node, f"no effect uses this target, which is called {quoted(key)}"


def _is_host(target: Node, card: NotedCard) -> bool:
    """Whether it may serve without being named: as what a permanent is attached to or waits on."""
    is_written = "targets" in target.path
    return not is_written or (card.card.permanent and target.path[0] == "targets")
