"""What it is likely to bring, to end a move in a clearing."""

import re
from collections import Counter
from functools import cache

from spellstack_clients.bots.greedy.realm import fights, worth
from spellstack_clients.bots.greedy.realm.dice import to_beat
from spellstack_clients.bots.greedy.realm.hero import BELONGINGS, ENEMIES, Hero, is_talisman
from spellstack_clients.sdk import CardInfo, Spot

DISCOVERY = 0.5  # Revealing a counter.
LUCK = 1.0  # An unknown card that is neither an enemy nor a Talisman.
FADING = 0.5  # What is left of a hex's promise, after each turn in which it did not keep it.
DETOUR = 2.5  # To a space of a side board and out again, at two turns a round.
FORTUNE = ("total_strength", "total_craft", "talismans", "attuned")
ELSEWHERE = "In the other clearings of its hex, "
DECKS = "decks"  # In `memory`.

Deck = list[tuple[CardInfo, float]]  # One card of each sort, with the share of its sort.


class Prospects:
    def __init__(self, hero: Hero) -> None:
        self.hero = hero
        self._of_drawing = cache(self._of_a_draw)
        fortune = [hero.sheet[name] for name in FORTUNE]
        self._weariness = hero.weariness(hero.spot.tile, fortune)

    def at(self, spot: Spot) -> float:
        """The hex's enemies come first, and only beating them all leads on to the rest."""
        hero = self.hero
        total, chance = DISCOVERY * hero.tiles[spot.tile].face_down, 1.0
        for card in hero.lying_at(spot):
            if card.type in ENEMIES:
                fight = fights.with_enemy(hero, card)
                total += chance * fight.worth()
                chance *= to_beat(fight.lead)
        rivals = [seat for seat, at in hero.places.items() if at == spot.place]
        attacks = [fights.with_rival(hero, seat).worth() for seat in rivals if seat != hero.seat]
        total += chance * max([self.of_clearing(spot), *attacks])
        return min(total, total * FADING ** self._weariness[spot.tile])

    def of_clearing(self, spot: Spot) -> float:
        hero, cards = self.hero, self.of_cards(spot)
        feature = hero.cards.get(spot.feature or hero.tiles[spot.tile].feature)
        here, _, elsewhere = (feature.rules_text if feature else "").partition(ELSEWHERE)
        if feature and spot.feature and not feature.values.get("draws"):
            visit = self.of_visiting(feature)
            return max(visit, cards) if hero.lying_at(spot) else visit
        text = here if spot.feature else elsewhere
        draws = max(map(int, re.findall(r"[Dd]raw (\d)", text)), default=1)
        if "gold" in spot.tags or "purple" in spot.tags:
            draws += 1
        elif "gray" in spot.tags:
            draws = 0
        draws = max(draws - len(hero.lying_at(spot)), 0)
        deck = "wimpy" if spot.terrain == "ordinary" else "tough"
        return worth.of_text(hero, text) + cards + draws * self._of_drawing(deck)

    def of_visiting(self, feature: CardInfo) -> float:
        """The places of the quest count as its goals, and not by their text."""
        if feature.values.get("can.win"):
            return worth.TALISMAN * self.hero.sheet["attuned"] / 5
        if feature.values.get("can.report"):
            return worth.of_talisman(self.hero) / 25
        return self._of_meeting(feature)

    def _of_meeting(self, card: CardInfo) -> float:
        if self._beyond(card):
            return max(self.of_side_board(card), 0) / 2
        return worth.of_text(self.hero, card.rules_text)

    def _beyond(self, gate: CardInfo) -> list[Spot]:
        kinds, hero = gate.group("gate"), self.hero
        return [s for s in hero.board.spots if hero.tiles[s.tile].kind in kinds] if kinds else []

    def of_side_board(self, gate: CardInfo) -> float:
        """The best space of the board that a card leads to, less the way there and back."""
        hero = self.hero
        gains = [
            worth.of_text(hero, hero.cards[spot.feature].rules_text)
            * FADING ** self._weariness[spot.tile]
            for spot in self._beyond(gate)
            if spot.feature
        ]
        return max(gains, default=0) - DETOUR

    def of_cards(self, spot: Spot) -> float:
        hero = self.hero
        return sum(
            worth.of_getting(hero, card) if card.type in BELONGINGS else self._of_meeting(card)
            for card in hero.lying_at(spot)
            if card.type not in ENEMIES
        )

    def _of_a_draw(self, deck: str) -> float:
        hero, total = self.hero, 0.0
        for card, share in _deck(hero, deck):
            if card.type in ENEMIES:
                total += share * fights.with_enemy(hero, card).worth()
            else:
                total += share * (worth.of_talisman(hero) if is_talisman(card) else LUCK)
        return total


def _deck(hero: Hero, name: str) -> Deck:
    decks: dict[str, Deck] = hero.memory.setdefault(DECKS, {})
    if name not in decks:
        sorts: dict[object, CardInfo] = {}
        copies = Counter[str]()
        for card in hero.cards.values():
            stat = ENEMIES.get(card.type)
            like = sorts.setdefault((stat, card.values[stat]) if stat else is_talisman(card), card)
            copies[like.id] += card.values.get(f"found.{name}", 0)
        decks[name] = [(hero.cards[like], n / copies.total()) for like, n in copies.items() if n]
    return decks[name]
