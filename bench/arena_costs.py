"""Measures the CPU that `spellstack arena` takes, in all its processes together.

Each row is a ratio of two costs that are taken in turns, since a machine's speed drifts. Start-up
is set aside by subtracting a short run from a long one. It exits with 1 if it misses a target.
"""

import argparse
import ctypes
import multiprocessing
import os
import resource
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple

import spellstack
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.execution.executors import cores
from spellstack_tools.arena.results import Results
from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.cli.flags.common import whole_number
from targets import Target, show_targets

BOUNDS = {"grpc": 25, "local": 15, "view": 1.5, "entrants": 1.5, "node": 1.5}
ROWS = tuple(BOUNDS)
ARENA = [sys.executable, "-m", "spellstack_tools.cli", "arena", "--seed=1"]
NODE_FOLDER = Path(__file__).resolve().parents[1] / "clients" / "examples" / "node"
SPAWN = multiprocessing.get_context("spawn")  # gRPC does not survive a fork.
PR_SET_CHILD_SUBREAPER = 36

RANDOM = "def choose(question): return question.random.choice(question.options)\n"
# It makes the same choices, so both play the same games.
VIEW_READER = """
def choose(question):
    view, total = question.view, 0
    for player in view.players:
        total += player.seat + player.out + sum(player.values.values())
    for zone in view.zones:
        total += len(zone.name) + zone.size + read(zone.cards)
    total += read(view.stack) + read([view.draft] if view.draft else [])
    question.memory["total"] = total
    return question.random.choice(question.options)

def read(cards):
    total = 0
    for card in cards:
        total += card.id + len(card.name) + len(card.tags) + len(card.targets)
        total += sum(card.values.values())
    return total
"""
# The logic of the example bot.js.
LIKE_NODE = """
def choose(question):
    return max(question.options, key=lambda option: score(option, question.seat))

def score(option, seat):
    aims = option.targets or option.candidates
    if not option.intent or not aims:
        return 0 if option.verb == "pass" else 1
    return 2 if any((aim.seat == seat) == (option.intent == "help") for aim in aims) else -1
"""


class Sizes(NamedTuple):
    rounds: int = 2
    short: int = 100  # Games.
    long: int = 1_000
    engine: int = 500  # Games, each time that the bare engine is timed.
    few: int = 16  # Entrants.
    many: int = 50
    pairing: int = 2  # Games for every two of those entrants.


class Cost(NamedTuple):
    seconds: float  # Of CPU.
    games: int
    choices: int
    digests: tuple[str, ...] = ()  # Of the games' final positions.

    @property
    def per_choice(self) -> float:
        return self.seconds / self.choices

    @property
    def per_game(self) -> float:
        return self.seconds / self.games

    def __str__(self) -> str:
        each = f"{self.per_choice * 1e6:,.1f} µs a choice, {self.per_game * 1e3:,.2f} ms a game"
        return f"{each}, over {self.games:,} games"


def engine_cost(games: int) -> Cost:
    """Of random play through `State`."""
    game, choose, choices = spellstack.load(), Random(1).choice, 0
    start = process_time()
    for seed in range(games):
        state = game.new(seed)
        while not state.over:
            state.apply(choose(state.options()))
            choices += 1
    return Cost(process_time() - start, games, choices)


def cpu_seconds(command: Sequence[str], folder: Path) -> float:
    """Of a command and every process that it starts."""
    with ProcessPoolExecutor(1, SPAWN) as parent:  # One that has no other children.
        return parent.submit(_run_and_reap, command, folder).result()


def _run_and_reap(command: Sequence[str], folder: Path) -> float:
    if sys.platform == "linux":  # Or a process that nobody waits for would go uncounted.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    if done.returncode:
        raise WrongResult(f"the command ended with status {done.returncode}:\n{done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def arena_cost(bot: str | Path, games: int, *flags: str, entrants: int = 2) -> Cost:
    """Of a whole run between copies of a bot, which is Python source or the file of a Node bot."""
    with TemporaryDirectory() as name:
        folder, bots = Path(name), []
        for number in range(entrants):
            if isinstance(bot, Path):
                bots.append(shlex.join(["node", str(bot)]))
            else:
                bots.append(f"bot{number}.py")
                (folder / bots[-1]).write_text(bot)
        seconds = cpu_seconds([*ARENA, *bots, f"--games={games}", "--save=run.db", *flags], folder)
        with Results(folder / "run.db") as results:
            played = list(results.games())
    if len(played) != (wanted := games * entrants * (entrants - 1) // 2):
        raise WrongResult(f"the arena played {len(played):,} games of {wanted:,}")
    for game in played:
        if game.outcome.reason not in ("defeat", "limit"):
            raise WrongResult(f"game {game.number} was not played out: {game.outcome.detail}")
    choices = sum(seat.choices for game in played for seat in game.seats)
    return Cost(seconds, len(played), choices, tuple(game.digest for game in played))


def steady_cost(sizes: Sizes, bot: str | Path, *flags: str) -> Cost:
    """Of the games that a long run plays and a short one does not."""
    short, long = (arena_cost(bot, games, *flags) for games in (sizes.short, sizes.long))
    if (seconds := long.seconds - short.seconds) <= 0:
        raise WrongResult("the long run took no longer than the short one: raise --long")
    return Cost(seconds, long.games - short.games, long.choices - short.choices, long.digests)


def _ratio(cost: Cost, other: Cost) -> float:
    """Of two ways to play the same games."""
    if cost.digests != other.digests:
        raise WrongResult("two runs that should have played the same games did not")
    return cost.seconds / other.seconds


def _told(what: str, cost: Cost) -> Cost:
    warn(f"{what}: {cost}")
    return cost


def _to_the_engine(row: str, what: str, sizes: Sizes, *flags: str) -> tuple[Cost, list[Target]]:
    def on_every_core() -> float:
        with ProcessPoolExecutor(cores(), SPAWN) as pool:
            costs = list(pool.map(engine_cost, [sizes.engine] * cores()))
        return mean(cost.per_choice for cost in costs)

    def alone() -> float:
        return _told("the engine", engine_cost(sizes.engine)).per_choice

    crowded, before = on_every_core(), alone()
    cost = _told(what, steady_cost(sizes, RANDOM, *flags))
    single, crowded = mean([before, alone()]), mean([crowded, on_every_core()])
    return cost, [
        Target(
            f"{what}: CPU for a choice over the engine's", cost.per_choice / single, BOUNDS[row]
        ),
        Target(f"{what}: the same, with an engine on each core", cost.per_choice / crowded),
    ]


def _random_play(rows: Collection[str], sizes: Sizes) -> Iterator[Target]:
    """The run over gRPC serves two rows."""
    if "local" in rows:
        yield from _to_the_engine("local", "arena --local", sizes, "--local")[1]
    if "grpc" in rows:
        plain, found = _to_the_engine("grpc", "arena over gRPC", sizes)
        yield from found
    elif "view" in rows:
        plain = _told("arena over gRPC", steady_cost(sizes, RANDOM))
    if "view" in rows:
        reading = _told("bots that read their views", steady_cost(sizes, VIEW_READER))
        what = "arena: CPU with bots that read their whole views, over without"
        yield Target(what, _ratio(reading, plain), BOUNDS["view"])


def _entrants(sizes: Sizes) -> Target:
    """Start-up counts here, since starting bots again is what a large field costs."""
    before, many, after = (
        _told(f"{count} entrants", arena_cost(RANDOM, sizes.pairing, entrants=count)).per_game
        for count in (sizes.few, sizes.many, sizes.few)
    )
    what = f"arena: CPU for a game with {sizes.many} entrants, over {sizes.few}"
    return Target(what, many / mean([before, after]), BOUNDS["entrants"])


def _node(sizes: Sizes) -> Iterator[Target]:
    what = "arena: CPU for a game of Node bots, over Python bots"
    if not shutil.which("node"):
        warn("The Node bot is not measured, since node is not installed.")
    elif subprocess.call(["node", "client.js"], cwd=NODE_FOLDER, stderr=subprocess.DEVNULL):
        warn(f"The Node bot is not measured. It needs: npm install --prefix {NODE_FOLDER}")
    else:
        python = _told("Python bots", steady_cost(sizes, LIKE_NODE))
        node = _told("Node bots", steady_cost(sizes, NODE_FOLDER / "bot.js"))
        yield Target(what, _ratio(node, python), BOUNDS["node"])
        return
    yield Target(what, None, BOUNDS["node"])


def _medians(rounds: int, measure: Callable[[], Iterator[Target]]) -> Iterator[Target]:
    for same in zip(*(list(measure()) for _ in range(rounds)), strict=True):
        found = [each.found for each in same if each.found is not None]
        yield same[0]._replace(found=median(found) if found else None)


def targets(rows: Collection[str], sizes: Sizes) -> list[Target]:
    try:
        found = list(_medians(sizes.rounds, partial(_random_play, rows, sizes)))
        if "entrants" in rows:
            found.append(_entrants(sizes))
        if "node" in rows:
            found += _medians(sizes.rounds, partial(_node, sizes))
    except WrongResult as error:
        warn(f"The arena is not measured, since a check failed: {error}")
        return [Target(f"arena: {row}", None, BOUNDS[row]) for row in rows]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} (default: all)")
    for name, about in {
        "rounds": "how often each row but entrants is measured",
        "short": "games in the short run",
        "long": "games in the long run",
        "engine": "games in each timing of the bare engine",
        "few": "entrants in the small field",
        "many": "entrants in the large field",
        "pairing": "the arena's --games in both fields",
    }.items():
        default, about_it = getattr(Sizes(), name), f"{about} (default: %(default)s)"
        size = whole_number(1, 10**6)
        parser.add_argument(f"--{name}", type=size, default=default, metavar="N", help=about_it)
    args = vars(parser.parse_args())
    rows, sizes = args.pop("rows") or ROWS, Sizes(**args)
    if unknown := set(rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)!r}, only {', '.join(ROWS)}")
    if sizes.long <= sizes.short or any(n % 2 for n in (sizes.short, sizes.long, sizes.pairing)):
        parser.error("games come in pairs, and --long must be more than --short")
    return show_targets(targets(rows, sizes))


if __name__ == "__main__":
    sys.exit(main())
