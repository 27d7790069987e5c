"""Improves a deck round by round, and then measures the gain in new games."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from math import ceil, hypot
from random import Random
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from spellstack import Deck
from spellstack_tools.arena.tally import Tally, WinRecord
from spellstack_tools.experiment.model import SLOPE
from spellstack_tools.experiment.plan import Pairing
from spellstack_tools.experiment.run import Experiment, Played
from spellstack_tools.experiment.uses import DRAWN, PLAYED
from spellstack_tools.tuner.plan import OPPONENT, PLAYER, SCOUT, TuningPlan
from spellstack_tools.tuner.swaps import Swapper, changes_in
from spellstack_tools.tuner.values import Values

FORMAT = 1
# For each bot: its rounds, its games for each of the user's, and the evidence that a swap needs.
ROUNDS = {SCOUT: 12, PLAYER: 3}
GAMES = {SCOUT: 8.0, PLAYER: 1.0}
Z_SWAP = {SCOUT: 1.5, PLAYER: 1.3}
COSTS = {SCOUT: 1, PLAYER: 8}  # Of a game, for the time that is left.
CHECKING_SHARE = 0.1  # Of the user's games, for each deck, to see whether the scout has done good.
CONFIRMING_SHARE = 0.4  # The same, for the final figures.
EVEN = (0.2, 0.8)  # Outside these scores the field tells little, so variations meet each other.


class Swap(Struct, frozen=True):
    section: str
    out: str
    into: str
    copies: int
    estimated_gain: float  # As a share of the score in an even match.
    # How often each is played for each copy drawn; None if it is not drawn, or cannot be played.
    out_played: float | None
    into_played: float | None


class Tuned(Struct, frozen=True):
    """The command's JSON. `gain` is a difference of scores, with its 95% interval."""

    tuning: int
    engine: str
    game: str
    seed: str | None
    bot: str
    games: int
    field: list[str]
    before: WinRecord
    after: WinRecord
    gain: float
    gain_low: float
    gain_high: float
    swaps: list[Swap]
    deck: Deck
    output: str | None  # None unless the gain is confirmed.


class Tuner:
    def __init__(self, experiment: Experiment[TuningPlan]) -> None:
        self._experiment, self._plan = experiment, experiment.plan
        self._swapper = Swapper(self._plan, Random(self._plan.seed))
        shares = COSTS[SCOUT] * GAMES[SCOUT] + COSTS[PLAYER] * GAMES[PLAYER]
        shares += COSTS[PLAYER] * 2 * (CHECKING_SHARE + CONFIRMING_SHARE)
        self._work_left = round(shares * self._plan.tuning_games)

    def run(self, output: str) -> Tuned:
        plan, original = self._plan, self._plan.deck
        scouted = Values(plan, {})
        deck = self._improve(original, scouted, SCOUT)
        # The scout misplays some decks badly, and may then have cut what makes them work.
        scores = [_score(games) for games in self._measure([original, deck], CHECKING_SHARE)]
        values = Values(plan, scouted.all())
        deck = self._improve(deck if scores[1] > scores[0] else original, values, PLAYER)
        deck = self._swapper.pruned(deck, values.all())
        decks = [original] if deck == original else [original, deck]
        measured = self._measure(decks, CONFIRMING_SHARE)
        before, after = _record(measured[0]), _record(measured[-1])
        # By Newcombe's method, from the two scores' own intervals.
        gain, is_changed = after.score - before.score, deck != original
        below = hypot(after.score - after.score_low, before.score_high - before.score) * is_changed
        above = hypot(after.score_high - after.score, before.score - before.score_low) * is_changed
        return Tuned(
            tuning=FORMAT,
            engine=plan.engine,
            game=plan.game,
            seed=plan.seed,
            bot=plan.entrants[PLAYER].bot,
            games=2 * len(self._experiment.played),
            field=[each.id for each in plan.field],
            before=before,
            after=after,
            gain=round(gain, 6),
            gain_low=round(gain - below, 6),
            gain_high=round(gain + above, 6),
            swaps=[*self._swaps(deck, values, measured)],
            deck=replace(deck, name=f"{original.name}, tuned") if is_changed else deck,
            output=output if gain > below else None,
        )

    def _improve(self, deck: Deck, values: Values, bot: int) -> Deck:
        count = ceil(GAMES[bot] * self._plan.tuning_games / ROUNDS[bot] / 2)
        score = 0.5
        for _ in range(ROUNDS[bot]):
            estimates = {card: values.of(card) for card in values.all()}
            varied = (self._swapper.variation(deck, estimates) for _ in cycle([None]))
            # A few games are always against the field, to see whether it has become a match.
            in_field = count if EVEN[0] < score < EVEN[1] else ceil(count / 4)
            opponents = [*islice(cycle(self._plan.field), in_field)]
            opponents += islice(varied, count - in_field)
            played = self._play([(next(varied), each) for each in opponents], bot, "tuning")
            score = _score(played[:in_field])
            values.add_round(played)
            deck = self._swapper.improved(deck, values, Z_SWAP[bot])
        return deck

    def _measure(self, decks: Sequence[Deck], share: float) -> list[list[Played]]:
        """Each meets every deck of the field as often."""
        field = self._plan.field
        opponents = field * ceil(share * self._plan.tuning_games / 2 / len(field))
        played = self._play([(d, each) for d in decks for each in opponents], PLAYER, "measuring")
        return [played[at : at + len(opponents)] for at in range(0, len(played), len(opponents))]

    def _play(self, decks: Sequence[tuple[Deck, Deck]], bot: int, note: str) -> list[Played]:
        pairings = [Pairing(each, (bot, OPPONENT if bot == PLAYER else bot)) for each in decks]
        played = self._experiment.play(pairings, self._work_left, note, COSTS[bot])
        self._work_left -= 2 * len(played) * COSTS[bot]
        return played

    def _swaps(self, deck: Deck, values: Values, measured: list[list[Played]]) -> Iterator[Swap]:
        means = values.all()
        rates = [self._play_rates(games) for games in (measured[0], measured[-1])]
        for section in deck.sections:
            gone, come = changes_in(self._plan.deck, deck, section, means)
            for (out, into), copies in Counter(zip(gone, come[::-1], strict=True)).items():
                gain = round(SLOPE * copies * (means[into] - means[out]), 4)
                yield Swap(section, out, into, copies, gain, rates[0].get(out), rates[1].get(into))

    def _play_rates(self, games: Sequence[Played]) -> dict[str, float]:
        totals, cards = defaultdict[str, Counter[str]](Counter), self._plan.catalogue.cards
        for uses in (sides[0] for played in games for sides in played.uses):
            for card, counts in uses.items():
                totals[card].update(counts)
        return {
            card: round(min(total[PLAYED] / total[DRAWN], 1), 2)
            for card, total in totals.items()
            if total[DRAWN] and card in cards and cards[card].card.program
        }


def _score(games: Sequence[Played]) -> float:
    return fmean(points for played in games for points in played.points)


def _record(games: Sequence[Played]) -> WinRecord:
    tally = Tally()
    for played in games:
        tally.add(played.points)
    return tally.record(WinRecord)
