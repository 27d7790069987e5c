"""The steps that could stand for a bout: some moves from one priority to the next."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.state import State
from spellstack.testing.scenarios.notation import CLAUSES, MOVE
from spellstack.testing.scenarios.option_matcher import ORDER, PRIORITY, Matcher
from spellstack_tools.authoring.capture.history import Move
from spellstack_tools.authoring.capture.snapshot import Portrait

_KEYWORDS = {kind: keyword for keyword, kind in CLAUSES.items()}
_VERBS = {kind: kind for kind in ("discard", "buy", MOVE, ORDER)}


class Said(NamedTuple):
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


def say(definition: Definition, state: State, move: Move, cards: Mapping[str, object]) -> Said:
    matcher = Matcher(state, cards)
    question = matcher.question()
    if move.number is None:
        held = {"expect": Portrait(definition, state).question()} if question != PRIORITY else None
        return Said(move, "concede", "concede", None, False, held)
    words = matcher.words_for(state.options()[move.number])
    return Said(move, question, words, matcher.asking(), matcher.is_drafting())


def phrasings(bout: Sequence[Said]) -> Iterator[list[Any]]:
    """The most pleasant first. The last is always right."""
    first, rest = bout[0], bout[1:]
    if all(said.words or said.is_forced for said in bout):
        if first.question != PRIORITY:
            yield answers(bout)
        else:
            start = f"{seat_name(first.move.seat)} {first.words}"
            drafted = next((at for at, said in enumerate(rest) if not said.in_draft), len(rest))
            for tell_order in (False, True):
                yield [start + _clauses(rest[:drafted]), *answers(rest[drafted:], tell_order)]
                yield [start, *answers(rest, tell_order)]
    yield [step for said in bout for step in _by_number(said)]


def answers(moves: Sequence[Said], tell_order: bool = True) -> list[Any]:
    """Without `tell_order`, triggers that keep their order get no step."""
    if not tell_order and not any(said.move.number for said in moves if said.question == ORDER):
        moves = [said for said in moves if said.question != ORDER]
    steps: list[Any] = []
    for (seat, _), group in groupby(moves, lambda said: (said.move.seat, said.asking)):
        run = list(group)
        first, who = run[0], seat_name(seat)
        if first.move.number is None:
            steps += _by_number(first)
        elif all(said.is_forced for said in run):
            continue
        elif first.words in ("yes", "no") or first.question == ORDER:
            steps += [_answer(who, said) for said in run if not said.is_forced]
        else:
            words = [said.words or "" for said in run]
            words = words[:-1] if words[1:] and words[-1] == "none" else words
            steps.append(f"{who} {_VERBS.get(first.question, 'choose')} {', '.join(words)}")
    return steps


def _answer(who: str, said: Said) -> str:
    verb = {"yes": "accept", "no": "decline"}.get(said.words or "")
    return f"{who} {verb}" if verb else f"{who} {_VERBS.get(said.question, 'choose')} {said.words}"


def _clauses(draft: Sequence[Said]) -> str:
    by_kind: dict[str, list[Said]] = {}
    for said in draft:
        by_kind.setdefault(said.question, []).append(said)
    text = ""
    for kind, moves in by_kind.items():
        if kind in _KEYWORDS and (kind == "target" or not all(said.is_forced for said in moves)):
            words = [said.words or "" for said in moves]
            words = words[:-1] if words[1:] and words[-1] == "none" else words
            text += f" {_KEYWORDS[kind]} {', '.join(words)}"
    return text


def _by_number(said: Said) -> list[Any]:
    who, number = seat_name(said.move.seat), said.move.number
    if number is None:
        return [*([said.held] if said.held else []), f"{who} concede"]
    return [f"{who} option {number + 1}"]
