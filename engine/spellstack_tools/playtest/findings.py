"""From a playtest's games to its figures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from spellstack.testing.host_decks import section_of
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.statistics import rate
from spellstack_tools.arena.tally import Tally, WinRecord
from spellstack_tools.playtest.design import Design, TestedDeck
from spellstack_tools.playtest.plan import DRAWN, PLAYED, TESTED, PlaytestPlan, Uses

FORMAT = 1
SELDOM = 0.2  # Plays for each copy drawn.
SELDOM_UNDRAWN = 0.05  # Plays in a game, of a card that is bought or fetched.

Verdict = Literal["too strong", "too weak", "fair", "unsure", "unused"]


class Effect(Struct, frozen=True):
    """A difference in a deck's score, with its 95% interval."""

    effect: float
    effect_low: float
    effect_high: float
    verdict: Verdict


class Matchup(WinRecord, frozen=True):
    opponent: str


class DeckFigures(WinRecord, frozen=True):
    deck: str
    matchups: list[Matchup]


class CardFigures(Struct, frozen=True):
    card: str
    name: str
    deck: str
    copies: int
    uses: dict[str, float]  # For each game.
    seldom_played: bool
    measured: Effect | None


class Value(WinRecord, frozen=True):
    deck: str
    value: int
    is_present: bool
    measured: Effect | None


class Findings(Struct, frozen=True):
    """The command's JSON."""

    playtest: int
    engine: str
    game: str
    seed: str | None
    bots: list[str]
    games: int
    tolerance: float
    decks: list[DeckFigures]
    cards: list[CardFigures]
    varied: str | None
    values: list[Value]
    first_player: WinRecord
    mean_turns: float
    turns: dict[int, int]  # How many games lasted so long.
    endings: dict[str, int]
    notes: list[str]


class _Tally:
    """But for `pairs` and `endings`, it counts only the decks as they are."""

    def __init__(self, plan: PlaytestPlan, design: Design, results: Results) -> None:
        self.pairs: list[list[int]] = [[] for _ in plan.trials]  # The tested deck's half points.
        self.totals = [Tally() for _ in plan.trials]
        self.matchups: defaultdict[tuple[int, int], Tally] = defaultdict(Tally)
        self.uses: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        self.first_player = Tally(par=1 / plan.seats)
        self.turns, self.endings = Counter[int](), Counter[str]()
        plain = {subject.trial for subject in design.subjects}
        for pair in results.rotations(plan.rotation):
            trial = (pair[0].number - 1) // plan.length
            won = [*plan.points(pair)[TESTED].values()]
            self.pairs[trial].append(round(2 * sum(won)))
            self.totals[trial].add(won)
            self.endings.update(game.outcome.reason for game in pair)
            if trial in plain:
                self.matchups[trial, plan.lineup(pair[0].number).decks[1]].add(won)
                self.first_player.add_for_the_starter(pair)
                self.turns.update(game.turns for game in pair)
                for game in pair:
                    uses = msgspec.json.decode(results.attachment(game.number), type=Uses)
                    for card, counts in uses.items():
                        self.uses[trial, card].update(counts)


def effect(with_it: Sequence[int], without: Sequence[int], tolerance: float) -> Effect:
    """From the half points of the same pairs, played both ways."""
    gaps = Counter(one - other for one, other in zip(with_it, without, strict=True))
    rating = rate([gaps[gap] for gap in range(-4, 5)])
    scores = (rating.score, rating.score_low, rating.score_high)
    middle, low, high = (round(2 * score - 1, 6) for score in scores)
    verdict: Verdict = "fair" if -tolerance <= low and high <= tolerance else "unsure"
    verdict = "too strong" if low > tolerance else "too weak" if high < -tolerance else verdict
    return Effect(middle, low, high, verdict)


def findings(plan: PlaytestPlan, design: Design, results: Results, tolerance: float) -> Findings:
    tally, sweep = _Tally(plan, design, results), design.sweep

    def is_seldom_played(subject: TestedDeck, card: str) -> bool:
        uses, deck = tally.uses[subject.trial, card], subject.decks[0]
        if uses[DRAWN]:
            can_be_played = design.catalogue.cards[card].card.program is not None
            return can_be_played and uses[PLAYED] < SELDOM * uses[DRAWN]
        always_there = design.definition.deck_sections[section_of(deck, card) or ""]
        return not always_there and uses[PLAYED] < SELDOM_UNDRAWN * plan.length

    def measured(subject: TestedDeck, card: str, trial: int) -> Effect | None:
        if card not in subject.without:
            return None
        found = effect(tally.pairs[trial], tally.pairs[subject.without[card]], tolerance)
        if found.verdict == "fair" and trial == subject.trial and is_seldom_played(subject, card):
            return replace(found, verdict="unused")  # Of course it changed little.
        return found

    def cards(subject: TestedDeck) -> Iterator[CardFigures]:
        words = [DRAWN, PLAYED, *design.definition.traits.consuming_events.values()]
        for card_id in subject.cards:
            card, uses = design.catalogue.cards[card_id].card, tally.uses[subject.trial, card_id]
            yield CardFigures(
                card=card_id,
                name=card.name,
                deck=subject.name,
                copies=sum(held.get(card_id, 0) for held in subject.decks[0].sections.values()),
                uses={word: round(uses[word] / plan.length, 3) for word in words},
                seldom_played=is_seldom_played(subject, card_id),
                measured=measured(subject, card_id, subject.trial),
            )

    def deck(subject: TestedDeck) -> DeckFigures:
        matchups = [
            count.record(Matchup, opponent=plan.deck_id(opponent))
            for (trial, opponent), count in tally.matchups.items()
            if trial == subject.trial
        ]
        return tally.totals[subject.trial].record(DeckFigures, deck=subject.name, matchups=matchups)

    values = [
        tally.totals[trial].record(
            Value,
            deck=subject.name,
            value=value,
            is_present=trial == subject.trial,
            measured=measured(subject, sweep.card, trial),
        )
        for subject in design.subjects
        for value, trial in subject.varied.items()
        if sweep
    ]
    return Findings(
        playtest=FORMAT,
        engine=plan.engine,
        game=plan.game,
        seed=plan.seed,
        bots=[entrant.bot for entrant in plan.entrants],
        games=plan.games,
        tolerance=tolerance,
        decks=[*map(deck, design.subjects)],
        cards=[card for subject in design.subjects for card in cards(subject)],
        varied=sweep.name if sweep else None,
        values=values,
        first_player=tally.first_player.record(WinRecord),
        mean_turns=round(sum(t * n for t, n in tally.turns.items()) / tally.turns.total(), 2),
        turns=dict(sorted(tally.turns.items())),
        endings=dict(tally.endings.most_common()),
        notes=design.notes,
    )
