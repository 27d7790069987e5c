"""Tells apart the things on a card that text would call alike, such as two creatures."""

from __future__ import annotations

from spellstack.effects.syntax.english import ordinal
from spellstack.effects.syntax.names import (
    ANY_TARGET,
    EVENT,
    LOOP,
    MOVE,
    TARGET,
    Name,
    References,
    series_of,
)
from spellstack.effects.syntax.scope import Scope


def refer(scope: Scope, name: Name) -> str:
    """The text for a name, with its rank if another could be taken for it."""
    if not name.mentioned and name.origin == TARGET and not scope.targeting:
        name.mentioned = True
        return name.first
    has_rival = False
    home: Scope | None = scope
    while home is not None and name not in home.references.called(name.again):
        has_rival = has_rival or _has_rival(home.references, name)
        home = home.outer
    if home is None:
        return name.again
    references = home.references
    if not has_rival and not _has_rival(references, name):
        return name.again
    if (
        name.origin == MOVE
        and name.again == "that card"
        and references.counts[series_of(name)] == 1
    ):
        return series_of(name)
    text = _ranked(series_of(name), ordinal(name.rank))
    if name.origin == TARGET or (name.origin != MOVE and name.rank > 1):
        # A clause may speak of its targets in any order, so ranks need them listed beforehand.
        counted = [
            each.slot for each in references.targets if name.again in (each.again, ANY_TARGET)
        ]
        scope.card.ranked.setdefault(text, set()).update(counted)
    return text


def refer_to_role(scope: Scope, role: Name) -> str:
    """A part of the event that its phrase does not bring in has no rank: `first` describes it."""
    if role.rank:
        return refer(scope, role)
    for other in scope.references.called(role.again):
        if other.origin != EVENT and (other.origin != TARGET or other.mentioned):
            return role.first
    return role.again


def _has_rival(references: References, name: Name) -> bool:
    alike = references.called(name.again)
    # "That one" right after "for each one" or "put it there" needs no more.
    is_nearest = bool(alike) and alike[-1] is name
    if is_nearest and name.origin == LOOP:
        return False
    for other in alike:
        if other is name or (is_nearest and name.origin == MOVE and other.origin != MOVE):
            continue
        if other.origin != TARGET or other.mentioned or name.origin == TARGET:
            return True
    return False


def _ranked(text: str, rank: str) -> str:
    article, _, noun = text.partition(" ")
    if text.startswith("each of those "):
        return f"each of the {rank} group of {text.removeprefix('each of those ')}"
    if article == "each":
        return f"{text} of the {rank} group"
    return f"the {rank} {noun}" if article in ("that", "the") else text
