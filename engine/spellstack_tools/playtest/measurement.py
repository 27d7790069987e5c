"""A playtest's games so far, and the effects that are fitted to them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from spellstack_tools.experiment.model import Estimate, Fit, Row, Terms, difference
from spellstack_tools.experiment.plan import Pairing
from spellstack_tools.experiment.run import Played
from spellstack_tools.experiment.uses import ACTIVATED, DRAWN, PLAYED, TRIGGERED
from spellstack_tools.playtest.plan import QUICK, STRONG, PlaytestPlan, Question

ANYTHING = Estimate(0.0, 2.0)  # The prior of every term.
BOT_MATTERS = 0.25  # How far a deck's strength may differ between the two bots, in log-odds.
FIRST_SIDE = "first side"  # The term for its bot, if the other side has another.

# Counted for a card, besides its uses.
GAMES, USED, GAMES_PLAYED, GAMES_ACTIVATED = "games", "used", "games played", "games activated"

Doses = dict[Question, float]  # Of each measured card: its copies, over the most that there may be.


class Sample(NamedTuple):
    played: Played
    doses: tuple[Doses, Doses]  # For each side.
    dealt: tuple[Question, ...]  # Those for whose sake it was played.

    @property
    def bot(self) -> int:
        return self.played.pairing.entrants[0]


class Measurement:
    """Each bot's games have a fit of their own. Call `refit` after any change."""

    def __init__(self, plan: PlaytestPlan) -> None:
        self.plan = plan
        self.cards = plan.catalogue.cards
        self.samples: list[Sample] = []
        # A card that is too strong would mask the others, so no game with it counts any longer.
        self.banned: set[Question] = set()
        self.suspects: dict[
            Question, int
        ] = {}  # Hosts and pairs, and the bot that looks into each.
        self.fits: dict[int, Fit] = {}
        self.games = Counter[tuple[Question, int]]()  # For each question and bot.
        self._uses: dict[tuple[Question, int], dict[str, Counter[str]]]  # The same, by host.
        self._uses = defaultdict(lambda: defaultdict(Counter))
        self._tallied, self._tallied_without = 0, set[Question]()  # The samples in those two.
        self.refit()

    def add(self, played: Played, dealt: tuple[Question, ...] = ()) -> None:
        pairing = played.pairing
        self.samples.append(Sample(played, (self.doses(pairing, 0), self.doses(pairing, 1)), dealt))

    def doses(self, pairing: Pairing, side: int) -> Doses:
        changes = {self.plan.changed_by(each): each for each in pairing.changes}
        return {
            Question((card,), "", changes.get(card)): copies / place.copies
            for section, cards in pairing.decks[side].sections.items()
            for card, copies in cards.items()
            if (place := self.plan.places.get(card)) and place.section == section
        }

    def counted(self, bot: int) -> list[Sample]:
        return [sample for sample in self.samples if sample.bot == bot and self._counts(sample)]

    def _counts(self, sample: Sample) -> bool:
        return not any(card in doses for card in self.banned for doses in sample.doses)

    def refit(self) -> None:
        if self._tallied_without != self.banned:
            self._tallied, self._tallied_without = 0, {*self.banned}
            self.games.clear()
            self._uses.clear()
        for sample in filter(self._counts, self.samples[self._tallied :]):
            self.games.update({(question, sample.bot): 2 for question in sample.dealt})
            for question, host, uses in uses_in(sample):
                self._uses[question, sample.bot][host].update(uses)
        self._tallied = len(self.samples)
        self._parts = {suspect: suspect.parts for suspect in self.suspects}
        for bot, prior in ((QUICK, lambda _: ANYTHING), (STRONG, self._prior_from_quick_games)):
            self.fits[bot] = Fit([*map(self._row, self.counted(bot))], prior)

    def effect(self, question: Question, bot: int) -> Estimate:
        terms: Terms = dict.fromkeys([*question.parts, question], 1)
        for card in question.cards:
            terms = difference(terms, self._average_card(card))
        return self.fits[bot].estimate(terms)

    def excess(self, suspect: Question, bot: int) -> Estimate:
        """What its cards do beyond their separate effects in the other hosts."""
        return self.fits[bot].estimate({suspect: 1})

    def strength(self, host: str) -> Estimate:
        """Without its measured cards, and beside the average opponent."""
        field = {Question((), deck): 1 / len(self.plan.opponents) for deck in self.plan.opponents}
        return self.fits[QUICK].estimate(difference({Question((), host): 1}, field))

    def uses(self, question: Question, bot: int) -> dict[str, Counter[str]]:
        """For each host."""
        return self._uses[question, bot]

    def lead(self, pairing: Pairing) -> float:
        """The first side's, in log-odds."""
        doses = self.doses(pairing, 0), self.doses(pairing, 1)
        return self.fits[QUICK].estimate(self._terms(pairing, doses)).value

    def _row(self, sample: Sample) -> Row:
        played = sample.played
        return Row(self._terms(played.pairing, sample.doses), sum(played.points) / 2, 2)

    def _terms(self, pairing: Pairing, doses: tuple[Doses, Doses]) -> Terms:
        sides: list[dict[Question | str, float]] = []
        for deck, held in zip(pairing.decks, doses, strict=True):
            terms: dict[Question | str, float] = {Question((), deck.id): 1}
            terms.update(held.items())
            for suspect, parts in self._parts.items():
                if parts[0] in held and suspect.host in ("", deck.id):
                    terms[suspect] = min(held.get(part, 0) for part in parts)
            sides.append(terms)
        if pairing.entrants[0] == QUICK and not self.plan.is_symmetric:
            sides[0][FIRST_SIDE] = 1
        return difference(*sides)

    def _prior_from_quick_games(self, term: Hashable) -> Estimate:
        if isinstance(term, Question) and not term.cards:
            return Estimate(self.strength(term.host).value, BOT_MATTERS)
        return ANYTHING

    def _average_card(self, card: str) -> dict[Question, float]:
        """The terms of what a card is set against. Cards that are not measured have none."""
        plan, place = self.plan, self.plan.places[card]
        if plan.replacement:
            return {Question((plan.replacement,)): 1}
        others = Counter[str]()
        for host in plan.standard:
            if host in place.hosts:
                others.update(plan.lists[host].sections.get(place.section, {}))
        for other in [*others]:
            if (
                other == card
                or Question((other,)) in self.banned
                or not self.are_alike(card, other)
            ):
                del others[other]
        return {
            Question((other,)): copies / others.total() * place.copies / plan.places[other].copies
            for other, copies in others.items()
            if other in plan.places
        }

    def are_alike(self, card: str, other: str) -> bool:
        """A card that is played takes the place of such cards, and a resource that of resources."""
        return (self.cards[card].card.program is None) == (self.cards[other].card.program is None)


def uses_in(sample: Sample) -> Iterator[tuple[Question, str, dict[str, int]]]:
    """For each measured card of each side in each game, with its host."""
    for game in sample.played.uses:
        for deck, doses, side in zip(sample.played.pairing.decks, sample.doses, game, strict=True):
            for question in doses:
                uses = side.get(question.cards[0], {})
                played, activated = uses.get(PLAYED, 0), uses.get(ACTIVATED, 0)
                # Some cards do their work without being played, such as when they are melted.
                used = played or min(activated + uses.get(TRIGGERED, 0), uses.get(DRAWN, 1))
                more = {GAMES: 1, USED: used, GAMES_PLAYED: played > 0}
                yield question, deck.id, uses | more | {GAMES_ACTIVATED: activated > 0}
