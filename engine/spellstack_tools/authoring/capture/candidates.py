"""Candidate scenario steps for a group of moves: those from one priority to the next."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from spellstack.effects.abilities.costs import ChooseExtra
from spellstack.kernel.refs import seat_name, value_of
from spellstack.state import State
from spellstack.testing.scenarios.notation import CLAUSES, MOVE
from spellstack.testing.scenarios.option_matcher import ORDER, PRIORITY, OptionMatcher
from spellstack_tools.authoring.capture.playback import Move
from spellstack_tools.authoring.capture.snapshot import open_question

_KEYWORDS = {kind: keyword for keyword, kind in CLAUSES.items()}
_VERBS = {kind: kind for kind in ("discard", "buy", MOVE, ORDER)}
_YES_OR_NO: dict[str | None, str] = {"yes": "accept", "no": "decline"}


class WordedMove(NamedTuple):
    """A move, with the words for it."""

    move: Move
    option: int | None
    question: str
    words: str | None  # None if the notation has none.
    asking: object  # The same for all the answers to one choice.
    in_draft: bool
    held: Any = None  # For a concession, an "expect" that keeps a question open until then.
    paid: tuple[str, ...] = ()  # For a cost that may be paid: its name, once for each time.

    @classmethod
    def of(cls, state: State, move: Move, cards: Mapping[str, object]) -> "WordedMove":
        matcher = OptionMatcher(state, cards)
        question = matcher.question()
        if move.number is None:
            held = {"expect": open_question(state)} if question != PRIORITY else None
            return cls(move, None, "concede", "concede", None, False, held)
        option = state.options()[move.number]
        words = matcher.words_for(option)
        worded = cls(move, option, question, words, matcher.asking(), matcher.is_drafting())
        if isinstance(choice := matcher.choice(), ChooseExtra):
            number = value_of(option)
            names = [choice.names[number]] if choice.how == "one_of" else choice.names * number
            return worded._replace(paid=tuple(names))
        return worded

    @property
    def is_forced(self) -> bool:
        return self.move.among == 1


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
    is_reordered = any(worded.move.number for worded in moves if worded.question == ORDER)
    if not (with_order or is_reordered):
        moves = [worded for worded in moves if worded.question != ORDER]
    steps: list[Any] = []
    for (seat, _), together in groupby(moves, lambda worded: (worded.move.seat, worded.asking)):
        run = list(together)
        first, who = run[0], seat_name(seat)
        if first.move.number is None:
            steps += _by_number(first)
        elif all(worded.is_forced for worded in run):
            continue
        elif first.words in _YES_OR_NO or first.question == ORDER:
            steps += [f"{who} {_answer([worded])}" for worded in run if not worded.is_forced]
        else:
            steps.append(f"{who} {_answer(run)}")
    return steps


def _answer(run: Sequence[WordedMove]) -> str:
    verb = _VERBS.get(run[0].question, "choose")
    return _YES_OR_NO.get(run[0].words) or f"{verb} {_listed(run)}"


def _listed(run: Sequence[WordedMove]) -> str:
    """To stop short means no more, so a last "none" is left out."""
    words = [worded.words or "" for worded in run]
    return ", ".join(words[:-1] if words[1:] and words[-1] == "none" else words)


def _clauses(draft: Sequence[WordedMove]) -> str:
    text = ""
    for kind in dict.fromkeys(worded.question for worded in draft):
        run = [worded for worded in draft if worded.question == kind]
        if kind == CLAUSES["with"]:
            paid = [name for worded in run for name in worded.paid]
            text += f" with {', '.join(paid)}" if paid else ""
        elif kind in _KEYWORDS and (kind == "target" or not all(each.is_forced for each in run)):
            text += f" {_KEYWORDS[kind]} {_listed(run)}"
    return text


def _by_number(worded: WordedMove) -> list[Any]:
    who, number = seat_name(worded.move.seat), worded.move.number
    if number is None:
        return [*([worded.held] if worded.held else []), f"{who} concede"]
    return [f"{who} option {number + 1}"]
