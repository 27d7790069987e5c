"""Whole games of random play, driven from Python, set-up included."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from random import Random
from time import perf_counter_ns, process_time

from spellstack import Game, Outcome
from spellstack.kernel.metering import OTHER, Meter
from spellstack.workbench.auditing import WrongResult, check_whole_game, play_out
from spellstack_clients.bench import peer
from spellstack_clients.bench.profiling import metered
from spellstack_clients.bench.timing import Workload

SETS = 10  # Of `peer.GAMES` games each. They are checked once, and then timed in turn.
SET_UP = (OTHER, "", "set up, shuffle and deal")


@dataclass(frozen=True)
class Played:
    seed: int
    answers: list[int]
    choices: int  # The answers that had two or more options.
    end: tuple[Outcome | None, int]  # With its turn.


def play_slowly(game: Game, seed: int, chooser: Random) -> Played:
    state, answers, choices = game.new(seed), [], 0
    while options := state.options():
        choices += len(options) > 1
        answers.append(chooser.choice(options))
        state.apply(answers[-1])
    return Played(seed, answers, choices, (state.outcome, state.turn))


def checked_set(game: Game, set_seed: int, totals: Counter[str]) -> list[Played]:
    """The games that one generator gives, if each game's seed and choices come from it."""
    generator, games = Random(set_seed), []
    for _ in range(peer.GAMES):
        played = play_slowly(game, generator.getrandbits(64), generator)
        try:
            plays = check_whole_game(game.new(played.seed), played.answers)
        except WrongResult as error:
            raise WrongResult(f"{game.name} with seed {played.seed}: {error}") from None
        totals.update(games=1, plays=plays, choices=played.choices)
        games.append(played)
    if not any(played.choices for played in games):
        raise WrongResult(f"these games of {game.name} end before their first choice")
    return games


def workload(game: Game, seed: int) -> Workload:
    totals: Counter[str] = Counter()
    sets = {n: checked_set(game, n, totals) for n in range(seed * SETS, (seed + 1) * SETS)}
    upcoming = cycle(sets)

    def batch() -> tuple[int, float]:
        generator = Random(set_seed := next(upcoming))
        choose, choices, ends = generator.choice, 0, []
        start = process_time()
        for _ in range(peer.GAMES):
            state = game.new(generator.getrandbits(64))
            while not state.over:
                options = state.options()
                if len(options) > 1:
                    choices += 1
                state.apply(choose(options))
            ends.append((state.outcome, state.turn))
        elapsed = process_time() - start
        if ends != [played.end for played in sets[set_seed]]:
            raise WrongResult(f"a timed game of {game.name} ended unlike the checked one")
        return choices, elapsed

    return Workload(
        name=f"games: {game.name}",
        unit="choices",
        batch=batch,
        peer=peer.PLAY,
        always_ask=bool(game.setup.options["always_ask"]),
        per_unit=lambda: {name: totals[name] / totals["choices"] for name in ("games", "plays")},
        phases=partial(metered, partial(_meter, game, sets[seed * SETS])),
    )


def _meter(game: Game, games: list[Played]) -> Meter:
    meter = Meter()
    for played in games:
        start = perf_counter_ns()
        state = game.new(played.seed)
        meter.nanoseconds[SET_UP] = meter.nanoseconds.get(SET_UP, 0) + perf_counter_ns() - start
        play_out(state, played.answers, meter)
    return meter
