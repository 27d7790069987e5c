"""The whole suite as one call, which reports what fails and goes on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from math import ceil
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

SeededGames = Iterator[tuple[Game, int]]  # Lazy, so that a failure to make one is its check's.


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
    wanted = [*players] or [allowed[0], allowed[-1]]
    sizes = [setups.count_players(definition, count, None) for count in wanted]
    report = Report(definition.name)

    def run(title: str, size: int | None, check: Callable[[], object]) -> bool:
        report.checks.append(Check(title, size, _failure_of(check)))
        on_check(report.checks[-1])
        return report.checks[-1].failure is None

    if run("cards and decks", None, partial(check_contents, definition)):
        run("scenarios", None, partial(_check_scenarios, definition))
        for size in dict.fromkeys(sizes):
            own = _own_decks(definition, size, games, seed)
            random = _random_decks(definition, size, games, seed)
            odd = ((load(name, players=size, options=each), seed) for each in ODD_OPTIONS)
            many = _random_decks(definition, size, games * BRIEF_GAMES, seed)
            run("its own decks", size, partial(_play, check_game, own, report.endings))
            run("random decks", size, partial(_play, check_game, random, report.endings))
            run("limits and always_ask", size, partial(_play, check_game, odd, Counter()))
            run("every game ends", size, partial(_play, check_game_briefly, many, report.endings))
    return report


def _own_decks(definition: Definition, players: int, count: int, first: int) -> SeededGames:
    """There are enough games for every deck to be played."""
    decks = list(definition.catalogue.decks)
    upcoming = cycle(decks)
    for seed in range(first, first + max(count, ceil(len(decks) / players))):
        yield load(definition.name, decks=list(islice(upcoming, players))), seed


def _random_decks(definition: Definition, players: int, count: int, first: int) -> SeededGames:
    for seed in range(first, first + count):
        yield with_random_decks(definition.name, seed, players), seed


def _play(check: Callable[[Game, int], Outcome], games: SeededGames, endings: Counter[str]) -> None:
    for game, seed in games:
        try:
            endings[check(game, seed).reason] += 1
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
