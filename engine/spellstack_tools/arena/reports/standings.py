"""From a results file to its figures, in one pass and in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations

from msgspec import Struct
from msgspec.structs import asdict

from spellstack_tools.arena.plan import Fixture, Plan
from spellstack_tools.arena.records import Played
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import seed_to_repeat
from spellstack_tools.arena.statistics import Rating, Sprt, Unit, rate
from spellstack_tools.arena.tally import Count, Record

FORMAT = 1
CURVE_POINTS = 100
MOST_FAILURES = 10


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
    """The command's JSON. It counts whole rotations only."""

    arena: int
    engine: str
    game: str
    seed: str | None  # For `--seed`. None in a competition, and while it is secret.
    local: bool
    gauntlet: bool
    players: int
    par: float  # What an entrant scores among its equals.
    games: int
    planned: int
    finished: bool
    entrants: list[str]
    standings: list[Standing]
    matches: list[Match]
    first_player: Record
    seats: list[Record]  # Empty for two players.
    decks: list[DeckRecord]
    sprt: Test | None
    mean_turns: float | None
    endings: dict[str, int]
    failures: list[Failure]
    curve: list[Point]  # The first entrant's rating, as the games mount up.


class _Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.entrants = [Count(plan.sides, 1 / plan.sides) for _ in plan.entrants]
        self.matches = defaultdict[tuple[int, int], Count](lambda: Count(plan.rotation))
        self.decks = defaultdict[int, Count](lambda: Count(plan.rotation))
        self.first_player = Count(plan.rotation, 1 / plan.seats)
        self.seats = [Count(plan.rotation, 1 / plan.seats) for _ in range(plan.seats)]
        self.choices, self.forfeits, self.concessions = (Counter[int]() for _ in range(3))
        self.seconds = [0.0] * len(plan.entrants)
        self.endings = Counter[str]()
        self.turns = self.played_out = 0
        self.failures: list[Failure] = []
        self.curve: list[Counter[Unit]] = []
        self._stride = 1

    def add(self, rotation: list[Played]) -> None:
        fixtures = [self.plan.fixture(game.number) for game in rotation]
        won = self.plan.points(rotation)
        for entrant, points in won.items():
            self.entrants[entrant].add([*points.values()])
        by_game = {each: [won[each].get(game.number, 0) for game in rotation] for each in won}
        for us, them in permutations(won, 2):
            self.matches[us, them].add(by_game[us], by_game[them])
        if not any(conduct.forfeit for game in rotation for conduct in game.seats):
            self._note_luck(rotation, fixtures)
        for game, fixture in zip(rotation, fixtures, strict=True):
            self._note_conduct(game, fixture.entrants)
        if 0 in won:
            self._extend_curve()

    def _note_luck(self, rotation: list[Played], fixtures: list[Fixture]) -> None:
        """What a rotation that was played out says of the game, rather than of the bots."""
        decks = fixtures[0].decks
        if all(fixture.decks == decks for fixture in fixtures) and decks[0] != decks[1]:
            for deck in decks[:2]:
                seats = [seat for seat, each in enumerate(decks) if each == deck]
                self.decks[deck].add_for_seats(rotation, seats)
        for seat, count in enumerate(self.seats):
            count.add_for_seats(rotation, [seat])
        self.first_player.add_for_the_starter(rotation)
        self.turns += sum(game.turns for game in rotation)
        self.played_out += len(rotation)

    def _note_conduct(self, game: Played, entrants: tuple[int, ...]) -> None:
        self.endings[game.outcome.reason] += 1
        seated = list(zip(entrants, game.seats, strict=True))
        for entrant, conduct in seated:
            self.choices[entrant] += conduct.choices
            self.seconds[entrant] += conduct.seconds
        # Once for a game, however many seats an entrant has.
        self.forfeits.update({entrant for entrant, conduct in seated if conduct.forfeit})
        self.concessions.update({entrant for entrant, conduct in seated if conduct.conceded})
        if len(self.failures) < MOST_FAILURES:
            self.failures += _failures(self.plan, game)

    def _extend_curve(self) -> None:
        if self.entrants[0].units.total() % self._stride == 0:
            self.curve.append(self.entrants[0].units.copy())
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
    for rotation in results.rotations(plan.rotation):
        tally.add(rotation)
    names, games = [entrant.name for entrant in plan.entrants], tally.endings.total()
    test, counts, par = None, tally.entrants[0].units, tally.entrants[0].par
    if sprt := plan.sprt:
        evidence, verdict = round(sprt.llr(counts), 3), sprt.verdict(counts)
        test = Test(**asdict(sprt), evidence=evidence, needed=sprt.bound, accepted=verdict)
    is_finished = games == plan.games or bool(test and test.accepted)
    curve = tally.curve + [counts] * (bool(counts) and counts not in tally.curve)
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
        seed=seed_to_repeat(plan, results, is_finished),
        local=plan.local,
        gauntlet=plan.gauntlet,
        players=plan.seats,
        par=round(par, 6),
        games=games,
        planned=plan.games,
        finished=is_finished,
        entrants=names,
        standings=sorted(map(tally.standing, range(len(names))), key=rank, reverse=True),
        matches=[
            Match(**asdict(count.record()), bot=names[us], opponent=names[them])
            for (us, them), count in sorted(tally.matches.items())
        ],
        first_player=tally.first_player.record(),
        seats=[count.record() for count in tally.seats if plan.seats > 2],
        decks=sorted(decks, key=lambda each: -each.score),
        sprt=test,
        mean_turns=round(tally.turns / tally.played_out, 2) if tally.played_out else None,
        endings=dict(tally.endings.most_common()),
        failures=tally.failures[:MOST_FAILURES],
        curve=[Point(**asdict(rate(each, par)), games=plan.sides * each.total()) for each in curve],
    )
