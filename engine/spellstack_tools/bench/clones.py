"""Times clones and samples of mid-game positions, and measures the memory that those hold."""

import statistics
import tracemalloc
from functools import partial
from time import thread_time

from spellstack import Game, State
from spellstack_tools.bench import peer
from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.games import CheckedGame, checked_set
from spellstack_tools.bench.results import StateSize
from spellstack_tools.bench.timer import Workload, cloning, digest_of

STATES_PER_MEASUREMENT = 25
LATEST_MIDGAME = 2_000  # In answers, or one freakishly long game would decide the figure.


def workloads(game: Game, seed: int) -> list[Workload]:
    midgames = [_checked(_midgame(game, played), played) for played in checked_set(game, seed)]
    positions = midgames * peer.COPIES
    asked = [(state, state.seat or 0) for state in positions]

    def determinize() -> tuple[int, float]:
        start = thread_time()
        for number, (state, seat) in enumerate(asked):
            state.determinize(seat, number)
        return len(asked), thread_time() - start

    workload = partial(Workload, peer=peer.CLONE, digest=digest_of(game.setup, seed))
    return [
        workload(cloning(positions), name=f"clone: {game.name}", unit="clones"),
        workload(determinize, name=f"determinize: {game.name}", unit="samples"),
    ]


def state_size(game: Game, seed: int) -> StateSize:
    """Each state is played up to from the start, so none is a clone that shares with another."""
    games, sizes = checked_set(game, seed), []
    tracemalloc.start()
    for played in games:
        # Several, and after one more, so that the spare objects that are kept for reuse even out.
        states = [_midgame(game, played)]
        before = tracemalloc.get_traced_memory()[0]
        states += [_midgame(game, played) for _ in range(STATES_PER_MEASUREMENT)]
        sizes.append((tracemalloc.get_traced_memory()[0] - before) // STATES_PER_MEASUREMENT)
    tracemalloc.stop()
    return StateSize(game.name, round(statistics.median(sizes)), max(sizes))


def _halfway(played: CheckedGame) -> int:
    return min(len(played.answers) // 2, LATEST_MIDGAME)


def _midgame(game: Game, played: CheckedGame) -> State:
    state = game.new(played.seed)
    for option in played.answers[: _halfway(played)]:
        state.apply(option)
    return state


def _checked(midgame: State, played: CheckedGame) -> State:
    copy, digest, seat = midgame.clone(), midgame.digest(), midgame.seat or 0
    is_same = copy.digest() == digest
    for option in played.answers[_halfway(played) :]:
        copy.apply(option)
    if not is_same or (copy.outcome, copy.turn) != played.end or midgame.digest() != digest:
        raise WrongResult(f"with seed {played.seed}, a clone does not play on as its original")
    sample = midgame.determinize(seat, 0)
    if sample.view(seat) != midgame.view(seat) or sample.digest() == digest:
        raise WrongResult(f"with seed {played.seed}, a sample looks different or is no fresh deal")
    return midgame
