"""Turns what a user asks `bench` to time into a plan."""

from dataclasses import dataclass
from pathlib import Path

import spellstack
from spellstack import Game, SetupError
from spellstack.loading.registry import BUILT_IN
from spellstack.testing.scenarios.scenario import Scenario
from spellstack.text import normal, unknown
from spellstack_tools.bench import scenarios, suite
from spellstack_tools.game_request import GameRequest

MAX_SECONDS = 600


@dataclass(frozen=True)
class BenchRequest(GameRequest):
    workloads: list[str]
    scenario: Path | None
    depth: list[int]
    size: list[int]
    at_once: int | None
    seed: int | None
    rounds: int
    seconds: float
    profile: bool


def plan_from(request: BenchRequest) -> suite.Plan:
    if request.seconds > MAX_SECONDS:
        raise SetupError(f"--seconds can be at most {MAX_SECONDS}")
    own = _own_scenarios(request, request.scenario) if request.scenario else []
    names = [] if own else _names(request)
    _refuse_unused_flags(request, set(names), own)
    return suite.Plan(
        names=names,
        games=_games(request, set(names)),
        own_scenarios=own,
        may_skip=not request.workloads,
        cards=request.cards,
        options=dict(request.option),
        depths=request.depth,
        sizes=request.size,
        at_once=request.at_once or suite.AT_ONCE,
        seed=suite.Plan.seed if request.seed is None else request.seed,
        rounds=request.rounds,
        seconds=request.seconds,
        profile=request.profile,
    )


def _refuse_unused_flags(request: BenchRequest, names: set[str], own: list[Scenario]) -> None:
    for flag, numbers in (("depth", request.depth), ("size", request.size)):
        takes_it = names & set(suite.STACKS) or any(flag in each.parameters for each in own)
        if numbers and not takes_it:
            raise SetupError(f'--{flag} would do nothing: nothing here has the parameter "{flag}"')
    for flag, is_given, takers in (
        ("--deck", request.deck, suite.WHOLE_GAMES),
        ("--players", request.players, suite.WHOLE_GAMES),
        ("--seed", request.seed is not None, (*suite.WHOLE_GAMES, "duel")),
        ("--at-once", request.at_once, ("wire",)),
    ):
        if is_given and names.isdisjoint(takers):
            raise SetupError(f"{flag} would do nothing: it is only for {', '.join(takers)}")


def _games(request: BenchRequest, names: set[str]) -> list[Game]:
    is_described = bool(
        request.game or request.deck or request.cards or request.option or request.players
    )
    if is_described and names == {"duel"}:
        raise SetupError("duel is timed with the default game: leave out the game's flags")
    if names.isdisjoint(suite.WHOLE_GAMES):
        return []
    return [request.load_game()] if is_described else [*map(spellstack.load, BUILT_IN)]


def _names(request: BenchRequest) -> list[str]:
    names = [normal(name).replace("_", "-") for name in request.workloads]
    for name, written in zip(names, request.workloads, strict=True):
        if name not in suite.NAMES:
            raise SetupError(_advice(written) or unknown("workload", written, suite.NAMES))
    if normal(request.game_name) == BUILT_IN[0]:
        return names or list(suite.NAMES)
    if stacks := [name for name in names if name in suite.STACKS]:
        raise SetupError(f"{stacks[0]} is a scenario of {BUILT_IN[0]}: give --scenario your own")
    return names or list(suite.WHOLE_GAMES)


def _advice(word: str) -> str:
    """For a word that stands where a name should, and was meant as something else."""
    if word.isdecimal():
        return f"{word} is no workload: join several numbers with commas, as in --depth 10,100"
    return f"{word} is a file: give --scenario {word}" if Path(word).is_file() else ""


def _own_scenarios(request: BenchRequest, file: Path) -> list[Scenario]:
    found = scenarios.read(file, request.game_name, request.cards)
    known = [scenario.name for scenario in found]
    for name in request.workloads:
        if name not in known:
            complaint = f"{file}: {unknown('scenario', name, known)}"
            raise SetupError(_advice(name) or complaint)
    chosen = [scenario for scenario in found if scenario.name in (request.workloads or known)]
    for scenario in chosen:
        if known.count(scenario.name) > 1:
            raise SetupError(f"{file}: several scenarios are named {scenario.name!r}")
    return chosen
