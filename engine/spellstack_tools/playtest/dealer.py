"""Deals the cards in question into decks, so that each game tells something of several."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from random import Random

from spellstack import Deck
from spellstack.testing.host_decks import section_of, with_section
from spellstack_tools.experiment.plan import Pairing
from spellstack_tools.playtest.measurement import Measurement
from spellstack_tools.playtest.plan import OPPONENT, QUICK, Question

CARDS_FOR_A_SIDE = 4  # With more, little would be left of the host.
LARGE_SECTION = 20  # A smaller one takes a single card.
# With fewer questions than this, their cards would always come together, and be confounded.
# So each goes to a side by lot, and sits out a share of the games.
MANY, SITTING_OUT = 12, 0.3
# With many, this share of the opponents get none. Or cards would be set only against each other.
PLAIN_OPPONENTS = 0.15
BASELINE = 0.7  # A host is well known once its standard error is this share of a question's.
LOPSIDED = 1.4  # In log-odds, which is a score of 80%. Such games tell little.


class Dealer:
    """For one round, and one bot. The `glaring` cards seem so strong that they would mask any
    other, so each is in its own games alone."""

    def __init__(
        self, measurement: Measurement, bot: int, glaring: set[Question], random: Random
    ) -> None:
        self._measurement, self._plan, self._random = measurement, measurement.plan, random
        self._entrants = (bot, OPPONENT if bot == QUICK else bot)
        self._sides = (0,) if bot == QUICK and not self._plan.is_symmetric else (0, 1)
        self._banned = {each.cards[0] for each in measurement.banned | glaring}
        self._glaring = glaring
        self._focus: tuple[str, ...] = ()
        self._opponents = cache(self._even_opponents)

    def deal(self, wanted: Mapping[Question, int]) -> list[tuple[Pairing, tuple[Question, ...]]]:
        """At least so many games for each question. A pairing comes with those it serves."""
        left, dealt = +Counter(wanted), []
        if self._entrants[0] != QUICK:
            self._focus = tuple(sorted({card for question in wanted for card in question.cards}))
        while left:
            urgent = sorted(left, key=lambda each: (-left[each], self._random.random()))
            dealt.append(self._pairing(urgent))
            left -= Counter(dict.fromkeys(dealt[-1][1], 2))
        return dealt

    def _pairing(self, urgent: list[Question]) -> tuple[Pairing, tuple[Question, ...]]:
        lead, random = urgent[0], self._random
        urgent = [each for each in urgent if self._glaring.isdisjoint(each.parts)]
        urgent = urgent if lead in urgent else [lead]
        is_few = len(urgent) < MANY
        opponents = self._opponents(host := self._host_for(lead))
        wanted = [q.host for q in urgent if q.host in opponents and q.cards != lead.cards]
        decks = [self._base(host), self._base(wanted[0] if wanted else self._pick(opponents))]
        taken: list[list[str]] = [[], []]  # The cards of each side that have been settled.
        served: list[Question] = []
        sides = (0,) if not is_few and random.random() < PLAIN_OPPONENTS else self._sides
        for question in urgent[: 4 * MANY]:
            sits_out = is_few and question != lead and random.random() < SITTING_OUT
            if sits_out or not {*question.cards}.isdisjoint(taken[0] + taken[1]):
                continue
            is_by_lot = is_few and not self._has_baseline(question, host)
            for side in random.sample((0, 1), 1 if is_by_lot else 2):
                if side in sides and self._has_room(decks[side], taken[side], question):
                    taken[side] += question.cards
                    decks[side] = self._treated(decks[side], question, taken[side])
                    served.append(question)
                    break
        changes = {each.change.card: each.change for each in served if each.change}
        focus = [card for card in self._focus if any(section_of(deck, card) for deck in decks)]
        focus = focus or [*self._focus[:1]]  # With none, the strong bot would make every choice.
        pairing = Pairing((decks[0], decks[1]), self._entrants, (*changes.values(),), (*focus,))
        return pairing, (*served,)

    def _has_baseline(self, question: Question, host: str) -> bool:
        """Whether the host is known so well that more games without the card would be wasted."""
        effect = self._measurement.effect(question, self._entrants[0])
        return self._measurement.strength(question.host or host).error < BASELINE * effect.error

    def _hosts(self, question: Question) -> list[str]:
        first, *others = (self._plan.places[card].hosts for card in question.cards)
        shared = [host for host in first if all(host in hosts for hosts in others)]
        return [question.host] if question.host else shared or [*first]

    def _host_for(self, question: Question) -> str:
        """Half of the time, it is a deck under test that was made with the card."""
        plan, hosts = self._plan, self._hosts(question)
        homes = [host for host in plan.tested if section_of(plan.lists[host], question.cards[0])]
        homes = [host for host in homes if host in hosts]
        return self._pick(homes if homes and self._random.getrandbits(1) else hosts)

    def _pick(self, decks: list[str]) -> str:
        return self._random.choices(decks, [self._plan.weights[deck] for deck in decks])[0]

    def _even_opponents(self, host: str) -> list[str]:
        """If no opponent is a match for the host, it meets itself."""

        def is_even(opponent: str) -> bool:
            pairing = Pairing((self._base(host), self._base(opponent)), self._entrants)
            return abs(self._measurement.lead(pairing)) < LOPSIDED

        return [*filter(is_even, self._plan.opponents)] or [host]

    def _base(self, name: str) -> Deck:
        deck = self._plan.lists[name]
        for card in sorted(self._banned):
            deck = self._with_copies(deck, card, 0, [])
        return deck

    def _has_room(self, deck: Deck, taken: list[str], question: Question) -> bool:
        places = self._plan.places
        for card in question.cards:
            section = places[card].section
            is_small = sum(deck.sections.get(section, {}).values()) < LARGE_SECTION
            if is_small and any(places[other].section == section for other in taken):
                return False
        is_free = len(taken) + len(question.cards) <= CARDS_FOR_A_SIDE
        return is_free and deck.id in self._hosts(question)

    def _treated(self, deck: Deck, question: Question, kept: list[str]) -> Deck:
        """With all the copies that it may have; or with none, if it has most of them already."""
        for card in question.cards:
            place = self._plan.places[card]
            held = deck.sections.get(place.section, {}).get(card, 0)
            goes = question == Question((card,)) and 2 * held > place.copies
            if question.host and held and not question.change:
                # Or what the host gains by being whole could pass for the card's doing.
                goes = self._random.random() < 0.5
            deck = self._with_copies(deck, card, 0 if goes else place.copies, kept)
        return deck

    def _with_copies(self, deck: Deck, card: str, copies: int, kept: list[str]) -> Deck:
        """Random cards of the deck make way or fill in, so that its size stays."""
        section = self._plan.places[card].section
        held = Counter(deck.sections.get(section, {}))
        more = copies - held.pop(card, 0)
        others = [each for each in held.elements() if each not in kept and each not in self._banned]
        others = [each for each in others if self._measurement.are_alike(card, each)] or others
        if more > 0:
            held.subtract(self._random.sample(others, min(more, len(others))))
        elif more < 0 and self._plan.catalogue.deck_sections[section]:
            held.update(self._random.choices(others or self._peers(section, card), k=-more))
        return with_section(deck, section, {**held, card: held[card] + copies})

    def _peers(self, section: str, card: str) -> list[str]:
        """For a card that is alone in its section, as a hero is: those of the other decks."""
        held = {each for deck in self._plan.lists.values() for each in deck.sections[section]}
        return sorted(held - {card} - self._banned) or [card]
