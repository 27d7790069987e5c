"""From a results file to its figures, in one pass and in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import asdict

from spellstack_clients.arena.plan import Fixture, Plan
from spellstack_clients.arena.records import Played, half_points
from spellstack_clients.arena.results import Results
from spellstack_clients.arena.statistics import Rating, Sprt, rate

FORMAT = 1
CURVE_POINTS = 100
MOST_FAILURES = 10


class Record(Rating, frozen=True):
    """One side's games. `pairs` counts those that scored 0, 1/2, 1, 1 1/2 and 2."""

    games: int
    wins: int
    draws: int
    losses: int
    pairs: list[int]


class Standing(Record, frozen=True):
    bot: str
    deck: str | None
    forfeits: int
    concessions: int
    choices: int
    ms_per_choice: float | None


class Match(Record, frozen=True):
    bot: str
    opponent: str


class DeckRecord(Record, frozen=True):
    deck: str


class Test(Sprt, frozen=True, kw_only=True):
    evidence: float
    needed: float
    accepted: str | None


class Point(Rating, frozen=True):
    games: int


class Failure(Struct, frozen=True):
    game: int
    bot: str | None  # None if the engine failed.
    what: str
    seed: str | None  # None in a competition, as is the command that repeats the game.
    command: str | None


class Report(Struct, frozen=True):
    """The command's JSON. It counts whole pairs only."""

    arena: int
    engine: str
    game: str
    seed: str | None
    local: bool
    gauntlet: bool
    games: int
    planned: int
    finished: bool
    entrants: list[str]
    standings: list[Standing]
    matches: list[Match]
    first_player: Record
    decks: list[DeckRecord]
    sprt: Test | None
    mean_turns: float | None
    endings: dict[str, int]
    failures: list[Failure]
    curve: list[Point]  # The first entrant's rating, as the games mount up.


@dataclass
class Count:
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    games: list[int] = field(default_factory=lambda: [0] * 3)  # Lost, drawn and won.

    def add(self, pair: tuple[Played, Played], seats: tuple[int, int]) -> None:
        halves = list(map(half_points, pair, seats))
        self.pairs[sum(halves)] += 1
        for each in halves:
            self.games[each] += 1

    def add_for_the_starter(self, pair: tuple[Played, Played]) -> None:
        """Only if each went first once: a bot that asks to start may be the better bot, too."""
        if (first := pair[0].first) is not None and first == pair[1].first:
            self.add(pair, (first, first))

    def record(self) -> Record:
        losses, draws, wins = self.games
        counts = {"games": sum(self.games), "wins": wins, "draws": draws, "losses": losses}
        return Record(**asdict(rate(self.pairs)), **counts, pairs=self.pairs)


class _Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.entrants = [Count() for _ in plan.entrants]
        self.matches: defaultdict[tuple[int, int], Count] = defaultdict(Count)
        self.decks: defaultdict[int, Count] = defaultdict(Count)
        self.first_player = Count()
        self.choices, self.forfeits, self.concessions = (Counter[int]() for _ in range(3))
        self.seconds = [0.0] * len(plan.entrants)
        self.endings = Counter[str]()
        self.turns = self.played_out = 0
        self.failures: list[Failure] = []
        self.curve: list[list[int]] = []
        self._stride = 1

    def add(self, pair: tuple[Played, Played]) -> None:
        fixtures = [self.plan.fixture(game.number) for game in pair]
        one, other = fixtures[0].entrants[:2]
        for us, them, seats in ((one, other, (0, 1)), (other, one, (1, 0))):
            self.entrants[us].add(pair, seats)
            self.matches[us, them].add(pair, seats)
        if not any(conduct.forfeit for game in pair for conduct in game.seats):
            self._note_luck(pair, fixtures)
        for game, fixture in zip(pair, fixtures, strict=True):
            self._note_conduct(game, fixture.entrants)
        if one == 0:
            self._extend_curve()

    def _note_luck(self, pair: tuple[Played, Played], fixtures: list[Fixture]) -> None:
        """What a pair that was played out says of the game, rather than of the bots."""
        decks = fixtures[0].decks
        if decks == fixtures[1].decks and decks[0] != decks[1]:
            for seat in (0, 1):
                self.decks[decks[seat]].add(pair, (seat, seat))
        self.first_player.add_for_the_starter(pair)
        self.turns += sum(game.turns for game in pair)
        self.played_out += len(pair)

    def _note_conduct(self, game: Played, entrants: tuple[int, ...]) -> None:
        self.endings[game.outcome.reason] += 1
        for entrant, conduct in zip(entrants, game.seats, strict=True):
            self.choices[entrant] += conduct.choices
            self.seconds[entrant] += conduct.seconds
            self.forfeits[entrant] += bool(conduct.forfeit)
            self.concessions[entrant] += conduct.conceded
        if len(self.failures) < MOST_FAILURES:
            self.failures += _failures(self.plan, game)

    def _extend_curve(self) -> None:
        if sum(self.entrants[0].pairs) % self._stride == 0:
            self.curve.append(self.entrants[0].pairs.copy())
        if len(self.curve) == CURVE_POINTS:
            self.curve, self._stride = self.curve[1::2], 2 * self._stride

    def standing(self, index: int) -> Standing:
        entrant, choices = self.plan.entrants[index], self.choices[index]
        return Standing(
            **asdict(self.entrants[index].record()),
            bot=entrant.name,
            deck=None if entrant.deck is None else self.plan.deck_id(entrant.deck),
            forfeits=self.forfeits[index],
            concessions=self.concessions[index],
            choices=choices,
            ms_per_choice=round(1000 * self.seconds[index] / choices, 3) if choices else None,
        )


def _failures(plan: Plan, game: Played) -> Iterator[Failure]:
    fixture = plan.fixture(game.number)
    again = (None, None) if plan.is_competition else (game.seed, plan.duel(fixture, game.seed))
    if game.outcome.reason == "fault":
        yield Failure(game.number, None, game.outcome.detail, *again)
    for name, conduct in zip(plan.names(fixture), game.seats, strict=True):
        if conduct.forfeit:
            yield Failure(game.number, name, conduct.forfeit, *again)


def report(results: Results) -> Report:
    tally = _Tally(plan := results.plan())
    for pair in results.pairs():
        tally.add(pair)
    names, games = [entrant.name for entrant in plan.entrants], tally.endings.total()
    test, counts = None, tally.entrants[0].pairs
    if sprt := plan.sprt:
        evidence, verdict = round(sprt.llr(counts), 3), sprt.verdict(counts)
        test = Test(**asdict(sprt), evidence=evidence, needed=sprt.bound, accepted=verdict)
    curve = tally.curve + [counts] * (any(counts) and counts not in tally.curve)
    decks = [
        DeckRecord(**asdict(count.record()), deck=plan.deck_id(deck))
        for deck, count in tally.decks.items()
    ]

    def rank(each: Standing) -> float:
        """In a gauntlet the first bot is the others' yardstick, so it stands at their 50%."""
        return 0.5 if plan.gauntlet and each.bot == names[0] else each.score

    return Report(
        arena=FORMAT,
        engine=plan.engine,
        game=plan.game,
        seed=plan.seed,
        local=plan.local,
        gauntlet=plan.gauntlet,
        games=games,
        planned=plan.games,
        finished=games == plan.games or bool(test and test.accepted),
        entrants=names,
        standings=sorted(map(tally.standing, range(len(names))), key=rank, reverse=True),
        matches=[
            Match(**asdict(count.record()), bot=names[us], opponent=names[them])
            for (us, them), count in sorted(tally.matches.items())
        ],
        first_player=tally.first_player.record(),
        decks=sorted(decks, key=lambda each: -each.score),
        sprt=test,
        mean_turns=round(tally.turns / tally.played_out, 2) if tally.played_out else None,
        endings=dict(tally.endings.most_common()),
        failures=tally.failures[:MOST_FAILURES],
        curve=[Point(**asdict(rate(each)), games=2 * sum(each)) for each in curve],
    )
