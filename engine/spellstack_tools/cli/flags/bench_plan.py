"""The flags that say what `spellstack bench` times, and the plan that they come to."""

import argparse
from collections.abc import Callable
from pathlib import Path

import spellstack
from spellstack import Game, SetupError
from spellstack.loading.registry import BUILT_IN
from spellstack.testing.scenarios.scenario import Scenario
from spellstack.text import normal, unknown
from spellstack_tools.bench import scenarios, suite
from spellstack_tools.cli.flags import common

MAX_DEPTH = 50_000
MAX_SIZE = 10_000
MAX_AT_ONCE = 500
MAX_ROUNDS = 1_000
MAX_SECONDS = 600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(suite.NAMES)} (default: all)")
    add = parser.add_argument_group("what to time").add_argument
    add("--scenario", type=Path, metavar="FILE", help="your own scenarios; WORKLOAD picks by name")
    add(
        "--depth",
        type=_numbers(1, MAX_DEPTH),
        default=[],
        metavar="N,N",
        help="how deep each stack is (default: 10,100,1000)",
    )
    add(
        "--size",
        type=_numbers(0, MAX_SIZE),
        default=[],
        metavar="N,N",
        help="how many idle cards are in play (default: 0)",
    )
    add(
        "--at-once",
        type=_number(1, MAX_AT_ONCE),
        metavar="N",
        help=f"games on one stream, for wire (default: {suite.AT_ONCE})",
    )
    add(
        "--rounds",
        type=_number(1, MAX_ROUNDS),
        default=suite.Plan.rounds,
        metavar="N",
        help="how often each workload is timed (default: %(default)s)",
    )
    add(
        "--seconds",
        type=common.seconds,
        default=suite.Plan.seconds,
        metavar="S",
        help="the least time for a workload in a round (default: %(default)s)",
    )
    common.add_game_arguments(parser)
    parser.set_defaults(game=None)
    common.add_seed_argument(parser)


def plan_from(args: argparse.Namespace) -> suite.Plan:
    if args.seconds > MAX_SECONDS:
        raise SetupError(f"--seconds can be at most {MAX_SECONDS}")
    is_described = bool(args.game or args.deck or args.cards or args.option or args.players)
    args.game = args.game or BUILT_IN[0]
    own = _own_scenarios(args) if args.scenario else []
    names = [] if own else _names(args)
    _refuse_idle_flags(args, set(names), own)
    return suite.Plan(
        names=names,
        games=_games(args, set(names), is_described),
        own_scenarios=own,
        may_skip=not args.workloads,
        cards=args.cards,
        options=dict(args.option),
        depths=args.depth,
        sizes=args.size,
        at_once=args.at_once or suite.AT_ONCE,
        seed=suite.Plan.seed if args.seed is None else args.seed,
        rounds=args.rounds,
        seconds=args.seconds,
        profile=args.profile,
    )


def _refuse_idle_flags(args: argparse.Namespace, names: set[str], own: list[Scenario]) -> None:
    for flag, numbers in (("depth", args.depth), ("size", args.size)):
        takes_it = names & set(suite.STACKS) or any(flag in each.parameters for each in own)
        if numbers and not takes_it:
            raise SetupError(f'--{flag} would do nothing: nothing here has the parameter "{flag}"')
    for flag, is_given, takers in (
        ("--deck", args.deck, suite.WHOLE_GAMES),
        ("--players", args.players, suite.WHOLE_GAMES),
        ("--seed", args.seed is not None, (*suite.WHOLE_GAMES, "duel")),
        ("--at-once", args.at_once, ("wire",)),
    ):
        if is_given and names.isdisjoint(takers):
            raise SetupError(f"{flag} would do nothing: it is only for {', '.join(takers)}")


def _games(args: argparse.Namespace, names: set[str], is_described: bool) -> list[Game]:
    if is_described and names == {"duel"}:
        raise SetupError("duel is timed with the default game: leave out the game's flags")
    if names.isdisjoint(suite.WHOLE_GAMES):
        return []
    return [common.load_game(args)] if is_described else [*map(spellstack.load, BUILT_IN)]


def _names(args: argparse.Namespace) -> list[str]:
    names = [normal(name).replace("_", "-") for name in args.workloads]
    for name, written in zip(names, args.workloads, strict=True):
        if name not in suite.NAMES:
            raise SetupError(_advice(written) or unknown("workload", written, suite.NAMES))
    if normal(args.game) == BUILT_IN[0]:
        return names or list(suite.NAMES)
    if stacks := [name for name in names if name in suite.STACKS]:
        raise SetupError(f"{stacks[0]} is a scenario of {BUILT_IN[0]}: give --scenario your own")
    return names or list(suite.WHOLE_GAMES)


def _advice(word: str) -> str:
    """For a word that stands where a name should, and was meant as something else."""
    if word.isdecimal():
        return f"{word} is no workload: join several numbers with commas, as in --depth 10,100"
    return f"{word} is a file: give --scenario {word}" if Path(word).is_file() else ""


def _own_scenarios(args: argparse.Namespace) -> list[Scenario]:
    found = scenarios.read(args.scenario, args.game, args.cards)
    known = [scenario.name for scenario in found]
    for name in args.workloads:
        if name not in known:
            complaint = f"{args.scenario}: {unknown('scenario', name, known)}"
            raise SetupError(_advice(name) or complaint)
    chosen = [scenario for scenario in found if scenario.name in (args.workloads or known)]
    for scenario in chosen:
        if known.count(scenario.name) > 1:
            raise SetupError(f"{args.scenario}: several scenarios are named {scenario.name!r}")
    return chosen


def _number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = text.strip().replace("_", "")
        if not (digits.isdecimal() and len(digits) < 10 and least <= int(digits) <= most):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {least} to {most}"
            )
        return int(digits)

    return read


def _numbers(least: int, most: int) -> Callable[[str], list[int]]:
    def read(text: str) -> list[int]:
        parts = text.split(",")
        if any(len(part) > 1 and part.startswith("0") for part in parts):
            raise argparse.ArgumentTypeError(f"commas part the numbers in {text!r}: write 1000")
        return sorted(set(map(_number(least, most), parts)))

    return read
