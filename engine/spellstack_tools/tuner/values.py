"""What each card is worth to the deck, as fitted to games between variations of it.

A card's value is the sum of terms that it shares with cards like it, such as for its type and its
metals, and a term of its own. So a few games with some cards say something of hundreds.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence

from spellstack import Deck
from spellstack_tools.experiment.model import Estimate, Fit, Row, Terms, difference
from spellstack_tools.experiment.request import cards_in
from spellstack_tools.experiment.run import Played
from spellstack_tools.tuner.plan import TuningPlan

VARIATION = "variation"  # The id of such a deck.
LARGE_COST = 7

# How large each kind of term is likely to be, in log-odds. Those of cards are for one copy.
SPREADS = {"card": 0.06, "hero": 0.3, "trait": 0.05, "round": 2.0, "opponent": 0.5}
# What a card is expected to keep of the value that it had for the scout, and of its spread.
SCOUTED_VALUE, SCOUTED_SPREAD = 0.7, 0.6
MEMORY = 0.85  # What a round's games count for after the next, since the deck has moved on.


class Values:
    """For one bot. `scouted` has what a quicker one has found."""

    def __init__(self, plan: TuningPlan, scouted: Mapping[str, float]) -> None:
        self._plan, self._scouted = plan, scouted
        self._rounds: list[list[Row]] = []
        self._fit = Fit([], self._prior)
        self._alone = {s for s, held in plan.deck.sections.items() if sum(held.values()) == 1}
        in_field = Counter(card for deck in plan.field for card in cards_in(deck))
        self._terms = {
            card: self._terms_of(card, in_field[card] / len(plan.field))
            for card in (*plan.candidates, *cards_in(plan.deck))
        }

    def add_round(self, played: Sequence[Played]) -> None:
        self._rounds.append([*map(self._row, played)])
        rows = [
            row._replace(games=row.games * MEMORY**age)
            for age, rows in enumerate(reversed(self._rounds))
            for row in rows
        ]
        self._fit = Fit(rows, self._prior)

    def of(self, card: str) -> Estimate:
        """Of one copy. Only differences between cards of a section mean anything."""
        return self._fit.estimate(self._terms[card])

    def gain(self, coming: str, going: str) -> Estimate:
        return self._fit.estimate(difference(self._terms[coming], self._terms[going]))

    def all(self) -> dict[str, float]:
        return {card: self.of(card).value for card in self._terms}

    def _terms_of(self, card: str, share_of_field: float) -> Terms:
        entry = self._plan.catalogue.cards[card].card
        if self._plan.candidates.get(card) in self._alone:
            return {("hero", card): 1}
        traits = [entry.info.type, *(key for key in entry.info.values if "." in key)]
        traits += [f"costs {min(entry.least_cost, LARGE_COST)}"] * bool(entry.program)
        terms: dict[Hashable, float] = {("trait", trait): 1 for trait in traits}
        return terms | {("card", card): 1, ("trait", "in the field"): share_of_field}

    def _row(self, played: Played) -> Row:
        first, second = map(self._side, played.pairing.decks)
        return Row(difference(first, second), sum(played.points) / 2, 2)

    def _side(self, deck: Deck) -> Terms:
        if deck.id != VARIATION:
            return {("opponent", deck.id): 1}
        # Each round has a level of its own, so only what varies within a round says anything.
        terms = defaultdict[Hashable, float](float, {("round", len(self._rounds)): 1})
        for section, cards in deck.sections.items():
            for card, copies in cards.items():
                for term, amount in self._terms[card].items():
                    is_tuned = self._plan.candidates.get(card, section) == section
                    terms[term] += amount * copies * is_tuned
        return terms

    def _prior(self, term: Hashable) -> Estimate:
        assert isinstance(term, tuple)
        kind, name = term
        if not self._scouted or kind in ("round", "opponent"):
            return Estimate(0, SPREADS[kind])
        value = 0 if kind == "trait" else self._scouted[name]
        return Estimate(SCOUTED_VALUE * value, SCOUTED_SPREAD * SPREADS[kind])
