"""Measures whether 10,000 cards load in time proportional to 1,000, in CPU time.

    python bench/card_loading.py [--game NAME] [--repeats N]

The cards are the game's built-in ones, copied under new ids. It exits with 1 if any kind of
file takes over twice as long for each card at the larger size.
"""

import argparse
import gc
import json
import sys
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spellstack.loading.definition import Definition
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import Suite

SMALL, LARGE = 1_000, 10_000
MAX_GROWTH = 2

Cards = list[dict[str, Any]]


def copies(definition: Definition, count: int) -> Cards:
    originals = islice(cycle(entry.raw for entry in definition.catalogue.cards.values()), count)
    return [{**raw, "id": f"card_{at}", "name": f"Card {at}"} for at, raw in enumerate(originals)]


def sound(cards: Cards) -> dict[str, Any]:
    return {"cards": cards}


def broken(cards: Cards) -> dict[str, Any]:
    """Two mistakes in each card."""
    return {"cards": [{**card, "flavr": "?", "token": "yes"} for card in cards]}


def misspelt_in_scenarios(cards: Cards) -> dict[str, Any]:
    """Each card has a scenario that misspells it, so each asks for a suggestion."""
    hands = [{"p1": {"hand": [card["id"].replace("card", "crad")]}} for card in cards]
    return {"cards": cards, "scenarios": [{"name": "it", "given": given} for given in hands]}


KINDS: dict[str, tuple[Callable[[Cards], dict[str, Any]], int]] = {
    "sound": (sound, 0),  # With the errors that each card must give.
    "two mistakes in each": (broken, 2),
    "each misspelt in a scenario": (misspelt_in_scenarios, 1),
}


def cpu_seconds(path: Path, errors: int) -> float:
    gc.collect()
    start = time.process_time()
    found = len(Suite([path]).all_problems())
    spent = time.process_time() - start
    if found != errors:
        sys.exit(f"expected {errors} errors, and found {found}")
    return spent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--game", default=BUILT_IN[0])
    parser.add_argument("--repeats", type=int, default=3, help="the least time of these counts")
    args = parser.parse_args()
    definition = find_game(args.game)
    worst = 0.0
    print(f"{'cards':28}{SMALL:>9,}{LARGE:>9,}    ratio")
    with TemporaryDirectory() as folder:
        path = Path(folder, "cards.json")
        for name, (make, errors_each) in KINDS.items():
            times = []
            for count in (SMALL, LARGE):
                content = {"format": 1, "game": definition.name, **make(copies(definition, count))}
                path.write_text(json.dumps(content, indent=1), "utf-8")
                runs = range(max(args.repeats, 1))
                times.append(min(cpu_seconds(path, count * errors_each) for _ in runs))
            ratio = times[1] / times[0]
            worst = max(worst, ratio)
            print(f"{name:28}{times[0]:8.2f}s{times[1]:8.2f}s{ratio:9.1f}")
    return int(worst > MAX_GROWTH * LARGE / SMALL)


if __name__ == "__main__":
    sys.exit(main())
