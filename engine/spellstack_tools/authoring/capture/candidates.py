"""Candidate scenario steps for a group of moves: those from one priority to the next."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.state import State
from spellstack.testing.scenarios.notation import CLAUSES, MOVE
from spellstack.testing.scenarios.option_matcher import ORDER, PRIORITY, OptionMatcher
from spellstack_tools.authoring.capture.playback import Move
from spellstack_tools.authoring.capture.snapshot import Snapshot

_KEYWORDS = {kind: keyword for keyword, kind in CLAUSES.items()}
_VERBS = {kind: kind for kind in ("discard", "buy", MOVE, ORDER)}


class WordedMove(NamedTuple):
    """A move, with the words for it."""

    move: Move
    question: str
    words: str | None  # None if the notation has none.
    asking: object  # The same for all the answers to one choice.
    in_draft: bool
    held: Any = None  # For a concession, an "expect" that keeps a question open until then.

    @property
    def is_forced(self) -> bool:
        return self.move.among == 1


def put_in_words(
    definition: Definition, state: State, move: Move, cards: Mapping[str, object]
) -> WordedMove:
    matcher = OptionMatcher(state, cards)
    question = matcher.question()
    if move.number is None:
        held = {"expect": Snapshot(definition, state).question()} if question != PRIORITY else None
        return WordedMove(move, "concede", "concede", None, False, held)
    words = matcher.words_for(state.options()[move.number])
    return WordedMove(move, question, words, matcher.asking(), matcher.is_drafting())


def candidate_steps(group: Sequence[WordedMove]) -> Iterator[list[Any]]:
    """The most readable first. The last is always right."""
    first, rest = group[0], group[1:]
    if all(worded.words or worded.is_forced for worded in group):
        if first.question != PRIORITY:
            yield answers(group)
        else:
            start = f"{seat_name(first.move.seat)} {first.words}"
            drafted = next((at for at, worded in enumerate(rest) if not worded.in_draft), len(rest))
            for with_order in (False, True):
                yield [start + _clauses(rest[:drafted]), *answers(rest[drafted:], with_order)]
                yield [start, *answers(rest, with_order)]
    yield [step for worded in group for step in _by_number(worded)]


def answers(moves: Sequence[WordedMove], with_order: bool = True) -> list[Any]:
    """Without `with_order`, triggers that keep their order get no step."""
    if not with_order and not any(
        worded.move.number for worded in moves if worded.question == ORDER
    ):
        moves = [worded for worded in moves if worded.question != ORDER]
    steps: list[Any] = []
    for (seat, _), together in groupby(moves, lambda worded: (worded.move.seat, worded.asking)):
        run = list(together)
        first, who = run[0], seat_name(seat)
        if first.move.number is None:
            steps += _by_number(first)
        elif all(worded.is_forced for worded in run):
            continue
        elif first.words in ("yes", "no") or first.question == ORDER:
            steps += [_answer(who, worded) for worded in run if not worded.is_forced]
        else:
            words = [worded.words or "" for worded in run]
            words = words[:-1] if words[1:] and words[-1] == "none" else words
            steps.append(f"{who} {_VERBS.get(first.question, 'choose')} {', '.join(words)}")
    return steps


def _answer(who: str, worded: WordedMove) -> str:
    verb = {"yes": "accept", "no": "decline"}.get(worded.words or "")
    return (
        f"{who} {verb}" if verb else f"{who} {_VERBS.get(worded.question, 'choose')} {worded.words}"
    )


def _clauses(draft: Sequence[WordedMove]) -> str:
    by_kind: dict[str, list[WordedMove]] = {}
    for worded in draft:
        by_kind.setdefault(worded.question, []).append(worded)
    text = ""
    for kind, moves in by_kind.items():
        if kind in _KEYWORDS and (
            kind == "target" or not all(worded.is_forced for worded in moves)
        ):
            words = [worded.words or "" for worded in moves]
            words = words[:-1] if words[1:] and words[-1] == "none" else words
            text += f" {_KEYWORDS[kind]} {', '.join(words)}"
    return text


def _by_number(worded: WordedMove) -> list[Any]:
    who, number = seat_name(worded.move.seat), worded.move.number
    if number is None:
        return [*([worded.held] if worded.held else []), f"{who} concede"]
    return [f"{who} option {number + 1}"]
