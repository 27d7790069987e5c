"""More engines to measure beside: each is played at random from Python, and copied in mid-game.

Those that are not installed are passed over. managym runs only on Python 3.12, where
`pip install --no-deps manabot` brings it without the machine-learning packages around it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from random import Random
from time import thread_time
from typing import Any

from spellstack_tools.bench import peer
from spellstack_tools.bench.timer import Workload

GAMES = 5  # In a batch.


@dataclass(frozen=True)
class Engine:
    """`game` plays one, and yields at each choice of two or more options what `clone` copies."""

    name: str
    game: Callable[[Random], Iterator[Any]]
    clone: Callable[[Any], object]


def essence_wars() -> Engine:
    table = import_module("essence_wars").PyGame()

    def game(generator: Random) -> Iterator[Any]:
        table.reset(generator.getrandbits(32))
        is_over = False
        while not is_over:
            actions = table.action_mask().nonzero()[0].tolist()
            if len(actions) > 1:
                yield table
            _, is_over = table.step(generator.choice(actions))

    return Engine("Essence Wars", game, type(table).fork)


def rlcard_uno() -> Engine:
    table = import_module("rlcard.games.uno").Game()

    def game(generator: Random) -> Iterator[Any]:
        table.np_random.seed(generator.getrandbits(32))
        state, _ = table.init_game()
        while not table.is_over():
            actions = state["legal_actions"]
            if len(actions) > 1:
                yield table
            state, _ = table.step(generator.choice(actions))

    return Engine("RLCard UNO", game, deepcopy)


def managym() -> Engine:
    module = import_module("manabot.managym")
    deck = {"Mountain": 12, "Forest": 12, "Llanowar Elves": 18, "Gray Ogre": 18}  # Its standard.
    players = [module.PlayerConfig(name, deck) for name in ("p1", "p2")]

    def game(generator: Random) -> Iterator[Any]:
        table = module.Env(seed=generator.getrandbits(32), skip_trivial=True)
        table.reset(players)
        is_over = is_cut_off = False
        while not (is_over or is_cut_off):
            count = table.action_count()
            if count > 1:
                yield table
            _, _, is_over, is_cut_off, _ = table.step(generator.randrange(count))

    return Engine("managym", game, module.Env.clone_env)


def workloads(seed: int) -> Iterator[Workload]:
    engines = {"essence_wars": essence_wars, "rlcard": rlcard_uno, "manabot": managym}
    for package, engine in engines.items():
        if find_spec(package):
            yield from _workloads(engine(), Random(seed))


def _workloads(engine: Engine, generator: Random) -> list[Workload]:
    totals: Counter[str] = Counter()

    def play() -> tuple[int, float]:
        start = thread_time()
        choices = sum(1 for _ in range(GAMES) for _ in engine.game(generator))
        elapsed = thread_time() - start
        totals.update(games=GAMES, choices=choices)
        return choices, elapsed

    def halfway() -> object:
        history = [engine.clone(table) for table in engine.game(generator)]
        return history[len(history) // 2]

    positions = [halfway() for _ in range(peer.POSITIONS)] * 5

    def clone() -> tuple[int, float]:
        copy, start = engine.clone, thread_time()
        for position in positions:
            copy(position)
        return len(positions), thread_time() - start

    def per_choice() -> dict[str, float]:
        return {"games": totals["games"] / totals["choices"]}

    return [
        Workload(play, peer.PLAY, name=f"{engine.name} play", unit="choices", per_unit=per_choice),
        Workload(clone, peer.CLONE, name=f"{engine.name} clone", unit="clones"),
    ]
