"""The cases that a bot is checked on. Their positions come from random play, to suit any game."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from msgspec.structs import replace

import spellstack
from spellstack.state import world_of

GAMES_PER_DECK = 40
MOST_CHOICES = 1_000  # In one of them: an adventure is far longer than a duel.
OPENINGS = [100] * 400  # An adventure has one deck, so more of its games are begun.
FEW_ANSWERS = 4  # Enough to see a play through.


@dataclass(frozen=True)
class Case:
    """The bot joins after `opening`. Once it has given `answers`, the others concede."""

    name: str
    game: spellstack.Game
    seed: int
    seat: int = 0
    opening: tuple[int, ...] = ()
    answers: int | None = FEW_ANSWERS
    disconnect_after: int | None = None  # Answers, after which its connection is broken.


def make_cases(usual: spellstack.Game, others: Sequence[spellstack.Game]) -> Iterator[Case]:
    """Each has a seed of its own where it can, since a bot is started anew to meet a seed again."""
    seeds = count(GAMES_PER_DECK + len(OPENINGS))
    for seat in range(usual.players):
        yield Case(f"a whole game as p{seat + 1}", usual, next(seeds), seat, answers=None)
    yield from _question_cases([usual, *others])
    options = usual.setup.options | {"always_ask": True}
    asking = spellstack.restore(replace(usual.setup, options=options))
    yield Case("questions with one option", asking, next(seeds), answers=20)
    yield Case("a game that ends before its first question", usual, next(seeds), answers=0)
    yield Case(
        "a broken connection",
        usual,
        next(seeds),
        answers=2 * FEW_ANSWERS,
        disconnect_after=FEW_ANSWERS,
    )


def _question_cases(games: Sequence[spellstack.Game]) -> list[Case]:
    """A position for each kind of question, with each verb that its options can have."""
    found = defaultdict[tuple[str, str], dict[int, Case]](dict)  # One for each seed.
    for game in {repr(game.setup): game for game in games}.values():
        lengths = [MOST_CHOICES] * GAMES_PER_DECK + (OPENINGS if game.board else [])
        for seed, length in enumerate(lengths):
            state, random, opening = game.new(seed), Random(seed), list[int]()
            met: set[frozenset[str]] = set()
            while (seat := state.seat) is not None and len(opening) < length:
                if (verbs := _verbs(state)) not in met:
                    met.add(verbs)
                    prompt = state.view(seat).prompt
                    assert prompt
                    for kind in [(prompt.kind, verb) for verb in verbs]:
                        case = Case(_name(*kind), game, seed, seat, tuple(opening))
                        found[kind].setdefault(seed, case)
                opening.append(random.choice(state.options()))
                state.apply(opening[-1])
    chosen: list[Case] = []
    for positions in sorted(found.values(), key=len):  # The rarest choose first.
        taken = [case.seed for case in chosen]
        chosen.append(positions[min(positions, key=taken.count)])
    return sorted(chosen, key=lambda case: case.name)


def _verbs(state: spellstack.State) -> frozenset[str]:
    """Only at priority can the options in the middle have verbs of their own."""
    options = state.options()
    distinct = (options[0], options[-1]) if world_of(state).frames else options
    return frozenset(state.option(option).verb for option in distinct)


def _name(kind: str, verb: str) -> str:
    return f'question "{kind}"' + ("" if verb == kind else f', with an option "{verb}"')
