"""Whole games of random play, driven from Python, set-up included."""

from collections import Counter
from functools import cache, partial
from itertools import cycle
from random import Random
from time import perf_counter_ns, thread_time
from typing import NamedTuple

from spellstack import Game, Outcome
from spellstack.kernel.profiler import OTHER, Profiler
from spellstack_tools.bench import peer
from spellstack_tools.bench.audit import WrongResult, check_whole_game, play_out
from spellstack_tools.bench.timer import Workload, digest_of

SETS = 10  # Of `peer.GAMES` games each. They are timed in turn, and each is checked once.
MOST_CHOICES = 10_000  # A set stops short at this, since one quest is as long as 15 duels.
SET_UP = (OTHER, "", "set up, shuffle and deal")

End = tuple[Outcome | None, int]  # With its turn.


class CheckedGame(NamedTuple):
    seed: int
    answers: list[int]
    choices: int  # The answers that had two or more options.
    plays: int
    end: End


def _play(game: Game, seed: int, chooser: Random) -> CheckedGame:
    state, answers, choices = game.new(seed), [], 0
    while options := state.options():
        choices += len(options) > 1
        answers.append(chooser.choice(options))
        state.apply(answers[-1])
    try:
        plays = check_whole_game(game.new(seed), answers)
    except WrongResult as error:
        raise WrongResult(f"{game.name} with seed {seed}: {error}") from None
    return CheckedGame(seed, answers, choices, plays, (state.outcome, state.turn))


def _is_full(games: int, choices: int) -> bool:
    return games == peer.GAMES or choices >= MOST_CHOICES


def checked_set(game: Game, set_seed: int) -> list[CheckedGame]:
    """The games that one generator gives, if each game's seed and choices come from it."""
    generator = Random(set_seed)
    games: list[CheckedGame] = []
    choices = 0
    while not _is_full(len(games), choices):
        games.append(_play(game, generator.getrandbits(64), generator))
        choices += games[-1].choices
    if not choices:
        raise WrongResult(f"these games of {game.name} end before their first choice")
    return games


def workload(game: Game, seed: int) -> Workload:
    # A check takes several times as long as the games, so only the sets that are timed get one.
    checked = cache(partial(checked_set, game))
    first = checked(seed * SETS)
    upcoming = cycle(range(seed * SETS, (seed + 1) * SETS))
    totals: Counter[str] = Counter()

    def batch() -> tuple[int, float]:
        generator = Random(set_seed := next(upcoming))
        choose, choices = generator.choice, 0
        ends: list[End] = []
        start = thread_time()
        while not _is_full(len(ends), choices):
            state = game.new(generator.getrandbits(64))
            while not state.over:
                options = state.options()
                if len(options) > 1:
                    choices += 1
                state.apply(choose(options))
            ends.append((state.outcome, state.turn))
        elapsed = thread_time() - start
        if ends != [played.end for played in checked(set_seed)]:
            raise WrongResult(f"a timed game of {game.name} ended unlike the checked one")
        plays = sum(played.plays for played in checked(set_seed))
        totals.update(games=len(ends), plays=plays, choices=choices)
        return choices, elapsed

    return Workload(
        name=f"games: {game.name}",
        unit="choices",
        batch=batch,
        peer=peer.PLAY,
        digest=digest_of(game.setup, seed),
        always_ask=bool(game.setup.options["always_ask"]),
        per_unit=lambda: {name: totals[name] / totals["choices"] for name in ("games", "plays")},
        phases=partial(_profile, game, first),
    )


def _profile(game: Game, games: list[CheckedGame]) -> Profiler:
    profiler = Profiler()
    profiler.nanoseconds[SET_UP] = 0
    for played in games:
        start = perf_counter_ns()
        state = game.new(played.seed)
        profiler.nanoseconds[SET_UP] += perf_counter_ns() - start
        play_out(state, played.answers, profiler)
    return profiler
