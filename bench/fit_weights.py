"""Fits a game's evaluator by self-play, from the guesses in its source, and writes weights.json.

docs/contributing.md gives the method. A run repeats, with any number of workers.
"""

import argparse
import json
import sys
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import spellstack
from spellstack.ai.evaluator import most_appealing
from spellstack.ai.greedy import MAX_WORK, SHORTLIST
from spellstack.ai.rollout import HOPELESS_GAP
from spellstack.ai.trials import Trials
from spellstack.ai.weights import FittedJudge
from spellstack.kernel.world import World
from spellstack.loading.registry import find_game
from spellstack.state import State, world_of

Weights = dict[str, dict[str, Any]]
Array = NDArray[np.float64]


@dataclass(frozen=True)
class Size:
    steps: int  # Of SPSA, each with DIRECTIONS times `pairs` pairs of games.
    pairs: int
    rounds: int  # Of fitting `worth`, each to `games` new games.
    games: int
    turns: int  # That a rollout for a label lasts.
    turn_limit: int


SIZES = {
    "metamancers": Size(steps=30, pairs=36, rounds=2, games=300, turns=12, turn_limit=60),
    "astral": Size(steps=50, pairs=48, rounds=2, games=900, turns=12, turn_limit=60),
    # In the adventures, the steps and rounds that take a few minutes do no better than the guesses.
    "magemaster": Size(steps=0, pairs=4, rounds=0, games=40, turns=30, turn_limit=300),
    "realm": Size(steps=5, pairs=3, rounds=0, games=12, turns=8, turn_limit=300),
}
ROOT = Path(__file__).resolve().parents[1]
HELD_OUT = ("grand_revival", "high_perch")  # No fit sees the classics.
MATCHES = 48  # Pairs of random decks.
MAX_COPIES = 4

DIRECTIONS = 16
PERTURBATION = 0.4  # As a share of the guess.
STEP = 2.5

ALTERNATIVES = 4  # Options that are compared at a choice.
EXPLORATION = 0.03  # The share of choices that are made at random.
LEVEL = 0.1  # What the error that alternatives share counts for, beside their differences.
RIDGE = 2.0  # How firmly the weights are held to their guesses.
MAX_CHOICES = 5_000


# Games


def random_deck(name: str, random: Random) -> dict[str, Any]:
    """A built-in deck's resources, with any cards of the built-in decks that those can pay for."""
    files = sorted((ROOT / "cards" / name / "decks").glob("*.json"))
    decks = [json.loads(file.read_bytes())["decks"][0] for file in files]
    decks = [deck for deck in decks if deck["id"] not in HELD_OUT]
    host, cards = random.choice(decks), find_game(name).catalogue.cards

    def costs(card: str) -> set[str]:
        return {key for key in cards[card].card.info.values if key.startswith("cost")}

    payable = set().union(*map(costs, host["main"]))
    is_resource = {
        card: cards[card].card.info.type == "resource" for d in decks for card in d["main"]
    }
    pool = [card for card in is_resource if not is_resource[card] and costs(card) <= payable]
    main = Counter({card: count for card, count in host["main"].items() if is_resource[card]})
    main.update(random.sample(pool * MAX_COPIES, sum(host["main"].values()) - main.total()))
    return {**host, "id": f"deck_{random.getrandbits(32)}", "main": main}


@cache
def match(name: str, number: int) -> spellstack.Game:
    options = {"turn_limit": SIZES[name].turn_limit}
    if len(find_game(name).default_decks) == 1:  # An adventure, whose players bring no deck.
        return spellstack.load(name, players=2, options=options)
    random = Random(number)
    decks = [random_deck(name, random) for _ in range(2)]
    with TemporaryDirectory() as folder:
        file = Path(folder, "decks.json")
        file.write_text(json.dumps({"format": 1, "game": name, "decks": decks}))
        return spellstack.load(name, cards=[file], decks=[d["id"] for d in decks], options=options)


def guessed(name: str) -> FittedJudge:
    judge = type(find_game(name).find_evaluator())()
    assert isinstance(judge, FittedJudge)
    return judge


# Appeal


def compare(name: str, pairs: int, job: tuple[int, dict[str, int], dict[str, int]]) -> float:
    """The first weights' mean score, from -1 to 1, when both sides play by appeal alone."""
    number, *sides = job
    judges = [guessed(name), guessed(name)]
    for judge, appeal in zip(judges, sides, strict=True):
        judge.set_weights({"worth": {}, "appeal": appeal})
    total = 0
    for seed in range(number * pairs, (number + 1) * pairs):
        for first in (0, 1):
            state = match(name, seed % MATCHES).new(seed)
            world = world_of(state)
            for _ in range(MAX_CHOICES):
                if world.outcome:
                    break
                state.apply(most_appealing(world, judges[world.asked != first], seed))
            if world.outcome and world.outcome.winner is not None:
                total += 1 if world.outcome.winner == first else -1
    return total / (2 * pairs)


def tune_appeal(name: str, size: Size, pool: Any) -> dict[str, int]:
    """By SPSA: weights that are moved one way play against those that are moved the other."""
    judge, random = guessed(name), np.random.default_rng(0)
    weights = np.array([getattr(judge, key) for key in judge.tuned], dtype=float)
    scale = np.maximum(PERTURBATION * abs(weights), 5)

    def named(values: Array) -> dict[str, int]:
        return dict(zip(judge.tuned, map(round, values), strict=True))

    for step in range(size.steps):
        signs = random.choice([-1, 1], (DIRECTIONS, len(weights)))
        jobs = [
            (step * DIRECTIONS + at, named(weights + scale * way), named(weights - scale * way))
            for at, way in enumerate(signs)
        ]
        scores = np.array(pool.map(partial(compare, name, size.pairs), jobs))
        weights += STEP * scale * (scores @ signs) / DIRECTIONS
    return named(weights)


# Worth


def amounts(judge: FittedJudge, world: World, seat: int) -> list[int]:
    """A seat's lead is the sum of these, each times its weight."""
    sign = 1 if seat == world.active else -1
    active, waiting = (judge.amounts(world, each) for each in (world.active, 1 - world.active))
    return [sign * amount for amount in active] + [-sign * amount for amount in waiting]


def label(world: World, seat: int, seed: int, turns: int) -> float:
    """The lambda-return of a rollout: the seat's later chances, of which the nearer count more."""
    state, decay = State(world), 1 - 2 / turns
    total, left, chance = 0.0, 1.0, 0.5
    for _ in range(turns):
        chance = state.forecast(seed, 1)[seat]
        if state.over:
            break
        total, left = total + left * (1 - decay) * chance, left * decay
    return total + left * chance


def self_play(name: str, weights: Weights, seed: int) -> list[Array]:
    """For each choice of a game of `greedy`, a row for each alternative: amounts, then label."""
    judge = find_game(name).find_evaluator()
    assert isinstance(judge, FittedJudge)
    judge.set_weights(weights)
    state, random, groups = match(name, seed % MATCHES).new(seed), Random(seed), []
    while (seat := state.seat) is not None:
        luck = random.getrandbits(32)
        scores, options = state.option_scores(luck), state.options()
        best = options[scores.index(max(scores))]
        world = world_of(state.determinize(seat, luck))
        trials, plays_on = Trials(world, MAX_WORK, SHORTLIST), random.getrandbits(1) == 1
        others = [option for option in trials.by_appeal(world) if option != best]
        ends: dict[tuple[int, ...], World] = {}
        for option in [best, *random.sample(others, min(len(others), ALTERNATIVES - 1))]:
            play = max(trials.plays(world, option), key=lambda play: play.lead)
            if not (end := trials.finish_turn(play.world, plays_on)).outcome:
                ends.setdefault(tuple(amounts(judge, end, seat)), end)
        if len(ends) > 1:
            rows = [(*row, label(end, seat, luck, SIZES[name].turns)) for row, end in ends.items()]
            groups.append(np.array(rows))
        state.apply(random.choice([best, *others]) if random.random() < EXPLORATION else best)
    return groups


def fit_worth(judge: FittedJudge, groups: list[Array]) -> dict[str, list[int]]:
    """By least squares, chiefly on how alternatives differ, since that is what a bot acts on."""
    rows, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
    features, labels = rows[:, :-1], rows[:, -1]
    guesses = np.array(judge.features.guesses * 2, dtype=float)
    spread = np.maximum(np.sqrt((features**2).sum(0) / np.maximum((features != 0).sum(0), 1)), 1)
    unit = HOPELESS_GAP / np.sqrt(spread)

    def loss(offsets: Array) -> tuple[float, Array]:
        leads = features @ (guesses + offsets * unit)
        root = 1 + abs(leads) / HOPELESS_GAP  # As in `win_chances`.
        ahead = 1 / (1 + root**-4)
        errors = np.where(leads > 0, ahead, 1 - ahead) - labels
        shared = np.repeat(np.add.reduceat(errors, np.cumsum(sizes) - sizes) / sizes, sizes)
        pull = errors - (1 - LEVEL) * shared
        slopes = 4 * ahead * (1 - ahead) / root / HOPELESS_GAP
        gradient = (pull * slopes) @ features * unit + RIDGE * offsets
        return pull @ errors + RIDGE * offsets @ offsets, 2 * gradient

    zeros = -guesses / unit  # No weight passes 0, or falls below a quarter of its guess.
    bounds = [(0.75 * z if z < 0 else None, 0.75 * z if z > 0 else None) for z in zeros]
    found = minimize(loss, 0 * guesses, jac=True, bounds=bounds, options={"maxiter": 400})
    active, waiting = np.split(guesses + found.x * unit, 2)
    return {
        name: [round(first), round(second)]
        for name, first, second in zip(judge.features.names, active, waiting, strict=True)
    }


def fit(name: str, size: Size, workers: int | None) -> Weights:
    judge = guessed(name)
    features = zip(judge.features.names, judge.features.guesses, strict=True)
    with Pool(workers) as pool:
        weights: Weights = {"worth": {feature: [guess, guess] for feature, guess in features}}
        weights["appeal"] = tune_appeal(name, size, pool)
        groups: list[Array] = []
        for number in range(size.rounds):
            seeds = range(number * size.games, (number + 1) * size.games)
            for game in pool.map(partial(self_play, name, weights), seeds):
                groups += game
            weights["worth"] = fit_worth(judge, groups)
            print(f"Round {number + 1} of {size.rounds}: {len(groups):,} choices.", file=sys.stderr)
    return weights


def as_text(weights: Weights) -> str:
    """JSON, with a line for each weight."""

    def lines(part: dict[str, Any]) -> str:
        return ",\n".join(f"    {json.dumps(key)}: {value}" for key, value in part.items())

    parts = [f'  "{name}": {{\n{lines(part)}\n  }}' for name, part in weights.items()]
    return "{\n" + ",\n".join(parts) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=SIZES)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--output", type=Path, help="default: the game's own weights.json")
    for field in ("steps", "pairs", "rounds", "games"):
        parser.add_argument(f"--{field}", type=int)
    args = vars(parser.parse_args())
    name, workers, output = args.pop("game"), args.pop("workers"), args.pop("output")
    size = replace(SIZES[name], **{key: n for key, n in args.items() if n is not None})
    output = output or ROOT / "engine/spellstack/games" / name / "weights.json"
    output.write_text(as_text(fit(name, size, workers)))


if __name__ == "__main__":
    main()
