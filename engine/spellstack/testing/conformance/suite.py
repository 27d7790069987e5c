"""The whole suite as one call, which reports what fails and goes on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from operator import index
from typing import Any

from spellstack.cardfile.problems import CardFileError
from spellstack.game import Game, load
from spellstack.loading import setups
from spellstack.loading.definition import Definition
from spellstack.loading.installed import describe
from spellstack.loading.registry import check_contents, find_game
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_tests import Results
from spellstack.testing.conformance.decks import with_random_decks
from spellstack.testing.conformance.probes import Violation, require
from spellstack.testing.conformance.random_games import check_game, check_game_briefly
from spellstack_wire.views import Outcome

BRIEF_GAMES = 10  # For each one that is checked in full.
ODD_OPTIONS: list[dict[str, Any]] = [
    {"always_ask": True, "turn_limit": 8},
    {"turn_limit": 5},
    {"work_limit": 5},
    {"play_limit": 1, "turn_limit": 10},
]


@dataclass(frozen=True)
class Check:
    """One part of the suite. It stops at its first `failure`."""

    name: str
    players: int | None
    failure: str | None


@dataclass
class Report:
    """`endings` counts the reasons why random games ended."""

    game: str
    checks: list[Check] = field(default_factory=list)
    endings: Counter[str] = field(default_factory=Counter)

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if check.failure is not None]


def check_conformance(
    name: str,
    *,
    players: Sequence[int] = (),
    games: int = 3,
    seed: int = 0,
    on_check: Callable[[Check], object] = lambda check: None,
) -> Report:
    """Checks a game's files, and plays `games` games of each sort under every check.

    `players` are the numbers of seats to try; by default the fewest and the most.
    """
    definition, games, seed = find_game(name), index(games), index(seed)
    allowed = definition.rules.players
    sizes = [
        setups.count_players(definition, n, None) for n in [*players] or (allowed[0], allowed[-1])
    ]
    report = Report(definition.name)

    def run(title: str, size: int | None, check: Callable[[], object]) -> bool:
        report.checks.append(Check(title, size, _failure_of(check)))
        on_check(report.checks[-1])
        return report.checks[-1].failure is None

    if run("cards and decks", None, partial(check_contents, definition)):
        run("scenarios", None, partial(_check_scenarios, definition))
        for size in dict.fromkeys(sizes):
            for title, check in _Games(definition, size, games, seed, report.endings).checks():
                run(title, size, check)
    return report


class _Games:
    """The games that are played with one number of seats."""

    def __init__(
        self, definition: Definition, players: int, count: int, seed: int, endings: Counter[str]
    ) -> None:
        self.name = definition.name
        self.decks = list(definition.catalogue.decks)
        self.players = players
        self.count = count
        self.seed = seed
        self.endings = endings

    def checks(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "its own decks", self.own_decks
        yield "random decks", partial(self.random_decks, check_game, self.count)
        yield "limits and always_ask", self.odd_options
        many = self.count * BRIEF_GAMES
        yield "every game ends", partial(self.random_decks, check_game_briefly, many)

    def own_decks(self) -> None:
        """There are enough games for every deck to be played."""
        decks = cycle(self.decks)
        for seed in self.seeds(max(self.count, -(-len(self.decks) // self.players))):
            game = load(self.name, decks=list(islice(decks, self.players)))
            self.endings[_play(check_game, game, seed).reason] += 1

    def random_decks(self, check: Callable[[Game, int], Outcome], count: int) -> None:
        for seed in self.seeds(count):
            game = with_random_decks(self.name, seed, self.players)
            self.endings[_play(check, game, seed).reason] += 1

    def odd_options(self) -> None:
        for options in ODD_OPTIONS:
            _play(check_game, load(self.name, players=self.players, options=options), self.seed)

    def seeds(self, count: int) -> Iterable[int]:
        return range(self.seed, self.seed + count)


def _play(check: Callable[[Game, int], Outcome], game: Game, seed: int) -> Outcome:
    try:
        return check(game, seed)
    except Exception as error:
        if not hasattr(error, "__notes__"):
            error.add_note(f"in {game!r} with seed {seed}")
        raise


def _check_scenarios(definition: Definition) -> None:
    if not any((folder := definition.folder / "scenarios").rglob("*.json")):
        return
    suite = Suite([folder], definition.name)
    if problems := suite.all_problems():
        raise CardFileError(problems)
    failures = Results(suite).failures
    require(not failures, "\n".join(map(str, failures)))


def _failure_of(check: Callable[[], object]) -> str | None:
    try:
        check()
    except Exception as error:  # A game's own code can raise anything.
        text = str(error) if isinstance(error, Violation) else describe(error)
        return "\n".join([text, *getattr(error, "__notes__", ())])
    return None
