"""Plays the built-in bots over every pair of decks, and exits with 1 if a target is missed."""

import argparse
import json
import subprocess
import sys
from itertools import product
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import spellstack
from common import report
from spellstack.loading.registry import BUILT_IN, find_game

MIN_AGAINST_RANDOM = 0.85
FAIR_SCORES = (0.35, 0.65)
MAX_ENDED_BY_LIMIT = 0.01


def spellstack_json(*arguments: str) -> Any:
    command = [sys.executable, "-m", "spellstack_tools.cli", *arguments, "--json"]
    with TemporaryDirectory() as folder:
        return json.loads(subprocess.check_output(command, cwd=folder))


def against_the_field(*flags: str) -> dict[str, float]:
    standings = spellstack_json("arena", "greedy", "--deck=all", "--local", *flags)["standings"]
    return {each["deck"]: each["score"] for each in standings}


def against_random(*flags: str) -> dict[str, float]:
    bots = ("--bot=greedy", "--bot=random")
    decks = spellstack_json("cards", "playtest", *bots, "--card=none", *flags)["decks"]
    return {each["deck"]: each["score"] for each in decks}


def share_ended_by_a_limit(name: str, games: int) -> float:
    pairs = product(find_game(name).catalogue.decks, repeat=2)
    loaded = (spellstack.load(name, decks=pair) for pair in pairs)
    return fmean(g.new(n).playout(n).reason == "limit" for g in loaded for n in range(games))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=BUILT_IN, default=BUILT_IN[0])
    parser.add_argument("--games", type=int, default=40, help="for each pair of decks")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    flags = [f"--{name}={value}" for name, value in vars(args).items()]
    field, easy = against_the_field(*flags), against_random(*flags)
    limited = share_ended_by_a_limit(args.game, args.games)
    is_fair = all(FAIR_SCORES[0] <= score <= FAIR_SCORES[1] for score in field.values())
    met = is_fair and fmean(easy.values()) >= MIN_AGAINST_RANDOM and limited < MAX_ENDED_BY_LIMIT
    return report({"against_the_field": field, "against_random": easy, "limited": limited}, met)


if __name__ == "__main__":
    sys.exit(main())
