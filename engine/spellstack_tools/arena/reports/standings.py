"""From a results file to its figures, in one pass and in bounded memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations

from msgspec import Struct
from msgspec.structs import asdict

from spellstack_tools.arena.plan import Lineup, Plan
from spellstack_tools.arena.records import GameResult
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import seed_to_repeat
from spellstack_tools.arena.statistics import Rating, Sprt, Unit, rate
from spellstack_tools.arena.tally import Tally, WinRecord

FORMAT = 1
CURVE_POINTS = 100
MOST_FAILURES = 10


class Standing(WinRecord, frozen=True):
    bot: str
    deck: str | None
    forfeits: int
    concessions: int
    choices: int
    ms_per_choice: float | None


class HeadToHead(WinRecord, frozen=True):
    bot: str
    opponent: str


class DeckRecord(WinRecord, frozen=True):
    deck: str


class SprtResult(Sprt, frozen=True, kw_only=True):
    evidence: float
    needed: float
    accepted: str | None


class CurvePoint(Rating, frozen=True):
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
    matches: list[HeadToHead]
    first_player: WinRecord
    seats: list[WinRecord]  # Empty for two players.
    decks: list[DeckRecord]
    sprt: SprtResult | None
    mean_turns: float | None
    endings: dict[str, int]
    failures: list[Failure]
    curve: list[CurvePoint]  # The first entrant's rating, as the games mount up.


class _Totals:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.entrants = [Tally(plan.sides, 1 / plan.sides) for _ in plan.entrants]
        self.matches = defaultdict[tuple[int, int], Tally](lambda: Tally(plan.rotation))
        self.decks = defaultdict[int, Tally](lambda: Tally(plan.rotation))
        self.first_player = Tally(plan.rotation, 1 / plan.seats)
        self.seats = [Tally(plan.rotation, 1 / plan.seats) for _ in range(plan.seats)]
        self.choices, self.forfeits, self.concessions = (Counter[int]() for _ in range(3))
        self.seconds = [0.0] * len(plan.entrants)
        self.endings = Counter[str]()
        self.turns = self.played_out = 0
        self.failures: list[Failure] = []
        self.curve: list[Counter[Unit]] = []
        self._stride = 1

    def add(self, rotation: list[GameResult]) -> None:
        lineups = [self.plan.lineup(game.number) for game in rotation]
        won = self.plan.points(rotation)
        for entrant, points in won.items():
            self.entrants[entrant].add([*points.values()])
        by_game = {each: [won[each].get(game.number, 0) for game in rotation] for each in won}
        for us, them in permutations(won, 2):
            self.matches[us, them].add(by_game[us], by_game[them])
        if not any(stats.forfeit for game in rotation for stats in game.seats):
            self._add_game_balance(rotation, lineups)
        for game, lineup in zip(rotation, lineups, strict=True):
            self._add_game(game, lineup.entrants)
        if 0 in won:
            self._extend_curve()

    def _add_game_balance(self, rotation: list[GameResult], lineups: list[Lineup]) -> None:
        """What a rotation that was played out says of the game, rather than of the bots."""
        decks = lineups[0].decks
        if all(lineup.decks == decks for lineup in lineups) and decks[0] != decks[1]:
            for deck in decks[:2]:
                seats = [seat for seat, each in enumerate(decks) if each == deck]
                self.decks[deck].add_for_seats(rotation, seats)
        for seat, count in enumerate(self.seats):
            count.add_for_seats(rotation, [seat])
        self.first_player.add_for_the_starter(rotation)
        self.turns += sum(game.turns for game in rotation)
        self.played_out += len(rotation)

    def _add_game(self, game: GameResult, entrants: tuple[int, ...]) -> None:
        self.endings[game.outcome.reason] += 1
        seated = list(zip(entrants, game.seats, strict=True))
        for entrant, stats in seated:
            self.choices[entrant] += stats.choices
            self.seconds[entrant] += stats.seconds
        # Once for a game, however many seats an entrant has.
        self.forfeits.update({entrant for entrant, stats in seated if stats.forfeit})
        self.concessions.update({entrant for entrant, stats in seated if stats.conceded})
        if len(self.failures) < MOST_FAILURES:
            self.failures += _failures(self.plan, game)

    def _extend_curve(self) -> None:
        if self.entrants[0].units.total() % self._stride == 0:
            self.curve.append(self.entrants[0].units.copy())
        if len(self.curve) == CURVE_POINTS:
            self.curve, self._stride = self.curve[1::2], 2 * self._stride

    def standing(self, index: int) -> Standing:
        entrant, choices = self.plan.entrants[index], self.choices[index]
        return self.entrants[index].record(
            Standing,
            bot=entrant.name,
            deck=None if entrant.deck is None else self.plan.deck_id(entrant.deck),
            forfeits=self.forfeits[index],
            concessions=self.concessions[index],
            choices=choices,
            ms_per_choice=round(1000 * self.seconds[index] / choices, 3) if choices else None,
        )


def _failures(plan: Plan, game: GameResult) -> Iterator[Failure]:
    lineup = plan.lineup(game.number)
    again = (None, None) if plan.is_competition else (game.seed, plan.duel(lineup, game.seed))
    if game.outcome.reason == "fault":
        yield Failure(game.number, None, game.outcome.detail, *again)
    for name, stats in zip(plan.names(lineup), game.seats, strict=True):
        if stats.forfeit:
            yield Failure(game.number, name, stats.forfeit, *again)


def report(results: Results) -> Report:
    totals = _Totals(plan := results.plan())
    for rotation in results.rotations(plan.rotation):
        totals.add(rotation)
    names, games = [entrant.name for entrant in plan.entrants], totals.endings.total()
    test, counts, par = None, totals.entrants[0].units, totals.entrants[0].par
    if sprt := plan.sprt:
        evidence, verdict = round(sprt.llr(counts), 3), sprt.verdict(counts)
        test = SprtResult(**asdict(sprt), evidence=evidence, needed=sprt.bound, accepted=verdict)
    is_finished = games == plan.games or bool(test and test.accepted)
    curve = totals.curve + [counts] * (bool(counts) and counts not in totals.curve)
    decks = [each.record(DeckRecord, deck=plan.deck_id(n)) for n, each in totals.decks.items()]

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
        standings=sorted(map(totals.standing, range(len(names))), key=rank, reverse=True),
        matches=[
            count.record(HeadToHead, bot=names[us], opponent=names[them])
            for (us, them), count in sorted(totals.matches.items())
        ],
        first_player=totals.first_player.record(WinRecord),
        seats=[count.record(WinRecord) for count in totals.seats if plan.seats > 2],
        decks=sorted(decks, key=lambda each: -each.score),
        sprt=test,
        mean_turns=round(totals.turns / totals.played_out, 2) if totals.played_out else None,
        endings=dict(totals.endings.most_common()),
        failures=totals.failures[:MOST_FAILURES],
        curve=[
            CurvePoint(**asdict(rate(each, par)), games=plan.sides * each.total()) for each in curve
        ],
    )
