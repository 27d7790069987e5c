"""What a user asks `bench` to time, and the workloads and games that this comes to."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import spellstack
from spellstack import Game, SetupError
from spellstack.loading.registry import BUILT_IN
from spellstack.testing.scenarios.scenario import Scenario
from spellstack.text import normal, unknown
from spellstack_tools.bench import scenarios
from spellstack_tools.game_request import GameRequest

STACKS = (
    "stack",
    "push",
    "counter-war",
    "trigger-storm",
    "melt-chain",
    "missile-volley",
    "fizzles",
)
WHOLE_GAMES = ("games", "clone", "wire")  # These play whichever game they are given.
NAMES = (*STACKS, *WHOLE_GAMES, "duel")

ROUNDS = 5
SECONDS = 0.05
MAX_SECONDS = 600


class BenchRequest(GameRequest, frozen=True, dict=True):
    workloads: Sequence[str] = ()
    scenario: Path | None = None
    depth: Sequence[int] = ()
    size: Sequence[int] = ()
    at_once: int | None = None
    sync: Sequence[bool] = ()  # The wire is timed with each.
    seed: int | None = None
    rounds: int = ROUNDS
    seconds: float = SECONDS
    profile: bool = False

    def __post_init__(self) -> None:
        if self.seconds > MAX_SECONDS:
            raise SetupError(f"--seconds can be at most {MAX_SECONDS}")
        names = self.names  # A wrong one is refused first.
        for flag, numbers in (("depth", self.depth), ("size", self.size)):
            if numbers and not self.has_parameter(flag):
                raise SetupError(
                    f'--{flag} would do nothing: nothing here has the parameter "{flag}"'
                )
        for flag, is_given, takers in (
            ("--deck", self.deck, WHOLE_GAMES),
            ("--players", self.players, WHOLE_GAMES),
            ("--seed", self.seed is not None, (*WHOLE_GAMES, "duel")),
            ("--at-once", self.at_once, ("wire",)),
            ("--sync" if all(self.sync) else "--no-sync", self.sync, ("wire",)),
        ):
            if is_given and names.isdisjoint(takers):
                raise SetupError(f"{flag} would do nothing: it is only for {', '.join(takers)}")

    def has_parameter(self, name: str) -> bool:
        return self.has_stacks or any(name in each.parameters for each in self.own_scenarios)

    @property
    def has_stacks(self) -> bool:
        return not self.names.isdisjoint(STACKS)

    @cached_property
    def names(self) -> set[str]:
        """The named workloads, of which there are none beside the user's own scenarios."""
        if self.own_scenarios:
            return set()
        names = [normal(name).replace("_", "-") for name in self.workloads]
        for name, written in zip(names, self.workloads, strict=True):
            if name not in NAMES:
                raise SetupError(_advice(written) or unknown("workload", written, NAMES))
        if normal(self.game_name) == BUILT_IN[0]:
            return set(names or NAMES)
        if stacks := [name for name in names if name in STACKS]:
            raise SetupError(
                f"{stacks[0]} is a scenario of {BUILT_IN[0]}: give --scenario your own"
            )
        return set(names or WHOLE_GAMES)

    @cached_property
    def own_scenarios(self) -> list[Scenario]:
        if not (file := self.scenario):
            return []
        found = scenarios.read(file, self.game_name, self.cards)
        known = [scenario.name for scenario in found]
        for name in self.workloads:
            if name not in known:
                raise SetupError(_advice(name) or f"{file}: {unknown('scenario', name, known)}")
        chosen = [scenario for scenario in found if scenario.name in (self.workloads or known)]
        for scenario in chosen:
            if known.count(scenario.name) > 1:
                raise SetupError(f"{file}: several scenarios are named {scenario.name!r}")
        return chosen

    def load_games(self) -> list[Game]:
        is_described = self.game or self.deck or self.cards or self.option or self.players
        if is_described and self.names == {"duel"}:
            raise SetupError("duel is timed with the default game: leave out the game's flags")
        if self.names.isdisjoint(WHOLE_GAMES):
            return []
        return [self.load_game()] if is_described else [*map(spellstack.load, BUILT_IN)]


def _advice(word: str) -> str:
    """For a word that stands where a name should, and was meant as something else."""
    if word.isdecimal():
        return f"{word} is no workload: join several numbers with commas, as in --depth 10,100"
    return f"{word} is a file: give --scenario {word}" if Path(word).is_file() else ""
