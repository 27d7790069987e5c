"""Plays a playtest round by round, each time for the questions that are still open."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from math import ceil, log, sqrt
from random import Random

from msgspec.structs import replace

from spellstack_clients.text.terminal import many
from spellstack_tools.arena.tally import Tally, WinRecord
from spellstack_tools.experiment.plan import Pairing
from spellstack_tools.experiment.run import Experiment
from spellstack_tools.playtest.dealer import CARDS_FOR_A_SIDE, MANY, Dealer
from spellstack_tools.playtest.measurement import Measurement
from spellstack_tools.playtest.plan import OPPONENT, QUICK, STRONG, PlaytestPlan, Question
from spellstack_tools.playtest.screening import designed_pairs, surprises
from spellstack_tools.playtest.verdicts import (
    FIRST_GAMES,
    Judgement,
    Verdict,
    judge_card,
    judge_suspect,
    margin,
    most_games,
)

DECK_ROUND = 48  # Games for a deck.
GROWTH = 0.3  # A round adds this share to a question's games.
COSTS = {QUICK: 1, STRONG: 10}  # Of a game, for the time that is left.
Z_SUSPECT = {QUICK: 1.6, STRONG: 2.4}  # The surprise that makes a suspect.
Z_BEST_HOST = 2.3
CARDS_FOR_A_SUSPECT, FEW_SUSPECTS = 8, 6
LIKELY_PARTNERS = 3
GLARING = 2  # Times the tolerance.


def deck_verdict(record: WinRecord, tolerance: float) -> Verdict:
    low, high = record.score_low - 0.5, record.score_high - 0.5
    if low > tolerance or high < -tolerance:
        return "too strong" if low > 0 else "too weak"
    return "fair" if -tolerance <= low and high <= tolerance else "unsure"


class Study:
    def __init__(self, experiment: Experiment[PlaytestPlan]) -> None:
        self.plan = experiment.plan
        self.measurement = Measurement(self.plan)
        self.too_strong: dict[Question, Judgement] = {}  # These are final.
        self._experiment = experiment
        self._random = Random(self.plan.seed)
        self._cleared = Counter[Question]()  # How often each suspect has been.
        self._blamed: set[Question] = set()

    def run(self) -> dict[Question, Judgement]:
        """Plays the decks as they are, and then judges each card and each varied value."""
        plan, sweep = self.plan, self.plan.sweep
        questions = [Question((card,)) for card in plan.cards]
        if sweep:
            changes = [replace(sweep.present, value=value) for value in sweep.values]
            changes = [change for change in changes if change != sweep.present]
            questions += [Question((sweep.card,), "", change) for change in changes]
        self._play_decks(questions)
        self.measurement.suspects = dict.fromkeys(designed_pairs(plan), QUICK)
        while True:
            judged = self.review(questions)
            if not self.play_round(judged.values()):
                return judged

    def review(self, questions: Sequence[Question]) -> dict[Question, Judgement]:
        """What can be said of each just now."""
        measurement = self.measurement
        while True:
            measurement.refit()
            judged = {
                each: judge_card(measurement, each)
                for each in questions
                if each not in self.too_strong
            }
            if not (self._raise_suspicions(judged) or self._conclude(judged)):
                break
        for suspect in measurement.suspects:
            found = judge_suspect(measurement, suspect)
            for part in suspect.parts:
                if found and part in judged and judged[part].needs is None:
                    judged[part] = found
        return {each: self.too_strong.get(each) or judged[each] for each in questions}

    def play_round(self, judgements: Iterable[Judgement]) -> bool:
        """False if no games are needed. The strong bot plays last, so that its games are shared."""
        measurement, games = self.measurement, self.measurement.games
        found = [*judgements]
        # A card that seems too strong by itself will probably settle its pairs.
        likely = {
            j.about for j in found if j.needs == QUICK and j.effect.low(0.5) > margin(measurement)
        }
        suspects = (q for q in measurement.suspects if q.host or likely.isdisjoint(q.parts))
        looked_into = filter(None, (judge_suspect(measurement, each) for each in suspects))
        # Of a card's hosts only the likeliest is played, since one is enough for a verdict.
        in_order = sorted(looked_into, key=lambda j: (j.needs is not None, j.effect.low(1)))
        found += {(*j.about.parts,): j for j in in_order}.values()
        needs = {each.about: each.needs for each in found if each.needs is not None}
        if not needs:
            return False
        bot, wanted = min(needs.values()), dict[Question, int]()
        for question in (each for each in needs if needs[each] == bot):
            more = max(ceil(GROWTH * games[question, bot]), FIRST_GAMES)
            wanted[question] = min(more, most_games(measurement, bot) - games[question, bot])
        glaring = {
            card.about
            for card in found
            if card.needs == QUICK and card.about in card.about.parts and not card.about.change
            if card.effect.value > GLARING * margin(measurement) and games[card.about, QUICK]
        }
        if self.plan.replacement:
            wanted[Question((self.plan.replacement,))] = max(wanted.values())
        dealt = Dealer(measurement, bot, glaring, self._random).deal(wanted)
        left = max(self._work_left(needs), 2 * len(dealt) * COSTS[bot])
        note = f"{many(len(needs), 'question')} open"
        played = self._experiment.play([pairing for pairing, _ in dealt], left, note, COSTS[bot])
        for each, (_, questions) in zip(played, dealt, strict=True):
            measurement.add(each, questions)
        return True

    def forget(self, question: Question) -> None:
        """Stops looking into its hosts and pairs."""
        suspects = self.measurement.suspects
        for suspect in [each for each in suspects if question in each.parts]:
            del suspects[suspect]

    def _play_decks(self, questions: Sequence[Question]) -> None:
        """Each meets every opponent as often. If there are cards to judge, it may stop early."""
        plan, tallies = self.plan, {deck: Tally() for deck in self.plan.tested}
        per_lap, decks = 2 * len(plan.opponents), [*plan.tested]
        laps_left = ceil(plan.most_games / per_lap)
        while decks and laps_left:
            laps = min(ceil(DECK_ROUND / per_lap), laps_left)
            left = len(decks) * laps_left * per_lap + self._work_left(
                dict.fromkeys(questions, QUICK)
            )
            pairings = [
                Pairing((plan.lists[deck], plan.lists[other]), (QUICK, OPPONENT), is_unaltered=True)
                for deck, _, other in product(decks, range(laps), plan.opponents)
            ]
            for played in self._experiment.play(pairings, left, "for the decks as they are"):
                self.measurement.add(played)
                tallies[played.pairing.decks[0].id].add(played.points)
            laps_left -= laps
            verdicts = {
                d: deck_verdict(tallies[d].record(WinRecord), plan.tolerance) for d in decks
            }
            decks = [deck for deck in decks if verdicts[deck] == "unsure" or not questions]

    def _raise_suspicions(self, judged: dict[Question, Judgement]) -> bool:
        """True if there are new ones."""
        suspects, before = self.measurement.suspects, len(self.measurement.suspects)
        for bot in (QUICK, STRONG):
            found = surprises(self.measurement, bot)
            ranked = [each for each in found if all(part in judged for part in each.parts)]
            # The more hosts and pairs a card has, the more of them look good by chance.
            least = sqrt(Z_SUSPECT[bot] ** 2 + 2 * log(max(len(ranked) / max(len(judged), 1), 1)))
            ranked = sorted(ranked, key=lambda each: -found[each])
            raised = [each for each in ranked if found[each] > least + self._cleared[each] / 2]
            # Each takes games away from the cards, so the others wait their turn.
            room = max(len(judged) // CARDS_FOR_A_SUSPECT, FEW_SUSPECTS) - len(suspects)
            raised = [each for each in raised if each not in suspects][: max(room, 0)]
            # Before a card takes the blame, its likeliest partners must be ruled out.
            blamed = [q for q, j in judged.items() if (j.verdict, j.bot) == ("too strong", bot)]
            blamed += [q.parts[0] for q in raised if q.host and len(judged) < MANY]
            for card in (each for each in blamed if each not in self._blamed):
                own = [each for each in ranked if card in each.parts and not self._cleared[each]]
                raised += [each for each in own if not each.host][:LIKELY_PARTNERS]
                self._blamed.add(card)
            suspects |= {each: bot for each in raised if each not in suspects}
        return len(suspects) > before

    def _conclude(self, judged: dict[Question, Judgement]) -> bool:
        """Bans what is too strong, and drops cleared suspects. True if there are any."""
        measurement = self.measurement
        suspects = {each: judge_suspect(measurement, each) for each in measurement.suspects}
        guilty = {q: found for q, found in judged.items() if found.verdict == "too strong"}
        alone = {*guilty}
        guilty = {q: found._replace(about=self._best_host(found)) for q, found in guilty.items()}
        for found in suspects.values():
            # A card that is too strong by itself is no fault of its partner's.
            is_to_blame = found and (found.about.host or alone.isdisjoint(found.about.parts))
            if found and is_to_blame and found.verdict == "too strong":
                guilty |= dict.fromkeys(found.about.parts, found)
        cleared = [each for each, found in suspects.items() if not found]
        for suspect in cleared:
            del measurement.suspects[suspect]
        self._cleared.update(cleared)
        for question in guilty:
            self.forget(question)
        self.too_strong |= guilty
        measurement.banned.update(each for each in guilty if not each.change)
        return bool(guilty or cleared)

    def _best_host(self, found: Judgement) -> Question:
        """The card in the host where it stands out, or just the card if there is none."""
        card, measurement = found.about, self.measurement
        scores = surprises(measurement, found.bot)
        for suspect in measurement.suspects:  # The fit has taken these in, so they are no surprise.
            excess = measurement.excess(suspect, found.bot)
            scores[suspect] = excess.value / excess.error
        hosts = {
            q: z for q, z in scores.items() if q.host and q.parts == [card] and z > Z_BEST_HOST
        }
        return max(hosts, key=hosts.__getitem__, default=card)

    def _work_left(self, needs: dict[Question, int]) -> int:
        """A guess: most questions take about two thirds of their games."""
        measurement, work = self.measurement, 0.0
        for question, bot in needs.items():
            most = most_games(measurement, QUICK) * (bot == QUICK)
            work += max(2 * most / 3 - measurement.games[question, QUICK], 0)
            work += FIRST_GAMES * COSTS[STRONG] * self.plan.has_strong_bot
        return ceil(work / min(max(len(needs) / 2, 1), 2 * CARDS_FOR_A_SIDE))
