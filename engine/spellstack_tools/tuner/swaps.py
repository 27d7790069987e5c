"""Swaps single copies in a deck, and never leaves it illegal or without its locked cards."""

from collections import Counter
from collections.abc import Callable, Mapping
from math import inf
from random import Random

from msgspec.structs import replace

from spellstack import Deck
from spellstack.testing.host_decks import with_section
from spellstack_tools.experiment.model import Estimate
from spellstack_tools.tuner.plan import TuningPlan
from spellstack_tools.tuner.values import VARIATION, Values

VARIED_SHARE = 0.3  # Of a section, in a variation.
STEP_SHARE = 0.15  # Of a section, in one round's improvement.
BOLDNESS = 2.0  # A variation's guesses at the values stray by so many standard errors.


class Swapper:
    def __init__(self, plan: TuningPlan, random: Random) -> None:
        self._plan, self._random, self._catalogue = plan, random, plan.catalogue
        # What has been swapped out may come back.
        own = {card: s for s, cards in plan.deck.sections.items() for card in cards}
        self._sections = own | plan.candidates

    def variation(self, deck: Deck, values: Mapping[str, Estimate]) -> Deck:
        """By Thompson sampling: cards that may be good take the place of some that may be bad."""
        guesses = {c: self._random.gauss(v.value, BOLDNESS * v.error) for c, v in values.items()}
        for section, held in deck.sections.items():
            count = int(VARIED_SHARE * sum(held.values()) + self._random.random())
            deck = self._swapped(deck, section, count, guesses, lambda *_: True, inf)
        return replace(deck, id=VARIATION)

    def improved(self, deck: Deck, values: Values, z: float) -> Deck:
        """By the swaps whose gains are more than `z` standard errors."""

        def gains(coming: str, going: str) -> bool:
            return values.gain(coming, going).low(z) > 0

        means, most = values.all(), self._plan.most_swaps or inf
        for section, held in sorted(deck.sections.items(), key=lambda s: -sum(s[1].values())):
            count = max(round(STEP_SHARE * sum(held.values())), 1)
            deck = self._swapped(deck, section, count, means, gains, most)
        return deck

    def pruned(self, deck: Deck, values: Mapping[str, float]) -> Deck:
        """Takes back the swaps that no longer look good."""
        for section in deck.sections:
            gone, come = changes_in(self._plan.deck, deck, section, values)
            for back, out in zip(gone[::-1], come, strict=True):
                if values[back] >= values[out]:
                    deck = self._swap(deck, section, back, out) or deck
        return deck

    def _swap(self, deck: Deck, section: str, coming: str, going: str) -> Deck | None:
        held = Counter(deck.sections[section])
        held.update({coming: 1, going: -1})
        changed = with_section(deck, section, held)
        return None if self._catalogue.check_deck(self._catalogue.lay_out(changed)) else changed

    def _swapped(
        self,
        deck: Deck,
        section: str,
        count: int,
        values: Mapping[str, float],
        gains: Callable[[str, str], bool],
        most_in_all: float,
    ) -> Deck:
        held, locked = Counter(deck.sections[section]), self._plan.locked
        listed = self._plan.deck.sections[section]
        spare = held - Counter({card: listed.get(card, 0) for card in locked})
        going = [card for card in spare.elements() if self._sections[card] == section]
        going.sort(key=lambda card: (-values[card], card))
        coming = [card for card, home in self._sections.items() if home == section]
        for card in sorted(coming, key=lambda card: (-values[card], card)):
            while count and going and values[card] > values[going[-1]] and gains(card, going[-1]):
                changed = self._swap(deck, section, card, going[-1])
                if not changed or _count_swaps(self._plan.deck, changed) > most_in_all:
                    break
                deck, count = changed, count - 1
                going.pop()
        return deck


def changes_in(
    before: Deck, after: Deck, section: str, values: Mapping[str, float]
) -> tuple[list[str], list[str]]:
    """The copies that have gone and those that have come, each from the worst to the best."""
    old, new = Counter(before.sections[section]), Counter(after.sections[section])
    gone, come = (
        sorted(cards.elements(), key=lambda card: (values[card], card))
        for cards in (old - new, new - old)
    )
    return gone, come


def _count_swaps(before: Deck, after: Deck) -> int:
    sections = before.sections
    return sum((Counter(after.sections[s]) - Counter(sections[s])).total() for s in sections)
