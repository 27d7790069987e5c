"""Where to go, and when to rest instead."""

from collections.abc import Iterator, Mapping

from spellstack_clients.bots.greedy.magemaster import worth
from spellstack_clients.bots.greedy.magemaster.card_text import read
from spellstack_clients.bots.greedy.magemaster.hero import DECK_OF, SORCERER, Hero, price, progress
from spellstack_clients.bots.greedy.magemaster.quest import next_step
from spellstack_clients.bots.greedy.magemaster.worth import TURN
from spellstack_clients.sdk import CardInfo, Spot

REST_HEALS = 2
LEAST_TOLL = -0.5  # In turns. A rich land may be worth a stop, but never a step backwards.
IDLE_PULL = 0.25  # Of a shop, on one who cannot pay yet.
SPARE_GOLD = 0.25  # What gold counts for, once the whole quest is paid for.
WEARINESS = 1.0  # In turns. It makes a crowd round a location give way to the one who is on it.
TOP_LEVEL = 6


class Journey:
    def __init__(self, hero: Hero) -> None:
        self.hero = hero
        quest = next_step(hero)
        self.greed = 1.0 if hero.gold < quest.owed else SPARE_GOLD
        self._tolls = tuple(
            (terrain, max(round(-4 * self._of_land(spot, hero.vitality) / TURN) / 4, LEAST_TOLL))
            for terrain, spot in hero.lore.routes.terrains.items()
        )
        self.turns = self._turns_to(quest.goals)
        self.pull = IDLE_PULL if hero.gold < quest.due else 1.0
        fortune = progress(hero.view.me), quest.goals, min(hero.gold, quest.due)
        self.weariness = hero.weariness(hero.spot.place, fortune)
        gain, errand = max(self._errands(hero.gold - quest.owed), default=(0, 0))
        if gain > 0:
            self.turns, self.pull = self._turns_to([errand]), 1.0

    def of_stopping(self, spot: Spot) -> float:
        hero = self.hero
        if hero.creature and spot is hero.spot:
            return worth.of_change(hero, -hero.health - 1)
        total = self._of_land(spot, hero.health) + self._of_standing(spot)
        if spot.place in hero.oases:
            return total + worth.of_change(hero, hero.vitality)
        if spot.penalty:
            # There must be health left for the way out, and for the points that it takes.
            routes, left = hero.lore.routes, hero.health - hero.penalty(spot)
            ways_out = routes.moves(spot.place, hero.movement_at(left - hero.upkeep)).keys()
            tolls = (hero.penalty(routes.spots[place]) for place in ways_out - {spot.place})
            if toll := min(tolls, default=(left + 1) * (left < hero.health)) + hero.upkeep:
                total += worth.of_change(hero, -toll, left) / 2
        return total

    def should_rest(self) -> bool:
        hero, routes = self.hero, self.hero.lore.routes
        if hero.creature or hero.penalty(hero.spot):
            return False
        if hero.spot.place in hero.oases and self._ailments() > TURN:
            return True
        if hero.health == hero.vitality:
            return False
        taken = {place for seat, place in hero.places.items() if seat != hero.seat}
        reach = routes.moves(hero.spot.place, hero.sheet["movement"]).keys() - taken
        best = max(self.of_stopping(routes.spots[place]) for place in reach)
        resting = worth.of_change(hero, REST_HEALS - hero.upkeep) + self._of_standing(hero.spot)
        return resting > best and hero.upkeep < REST_HEALS

    def _ailments(self) -> float:
        hero = self.hero
        return sum(worth.of_affliction(hero.cards[c.card]) for c in hero.held("affliction"))

    def _of_standing(self, spot: Spot) -> float:
        return -TURN * (self.pull * self.turns[spot.place] + WEARINESS * self.weariness[spot.place])

    def _turns_to(self, goals: list[int]) -> Mapping[int, float]:
        """In full health."""
        hero = self.hero
        return hero.lore.routes.turns_to(tuple(goals), hero.movement_at(hero.vitality), self._tolls)

    def _errands(self, spare: int) -> Iterator[tuple[float, int]]:
        """Places off the way, each with what a call would bring, less the detour."""
        hero = self.hero
        calls = dict.fromkeys(hero.oases, self._ailments() - TURN)
        tonics = [w for w in hero.lore.wares if hero.is_lame and worth.is_tonic(w)]
        for place, location in hero.locations():
            if any(f"sold_at.{location.id}" in w.values and price(w) <= hero.gold for w in tonics):
                calls[place] = worth.LAMENESS
            elif "carcass" in location.rules_text and spare < 0:
                calls[place] = min(hero.sheet["carcasses"] * read(location.rules_text).gold, -spare)
            elif "role.school" in location.values and hero.rank == SORCERER:
                level = hero.sheet["level"]
                calls[place] = TURN * (level < TOP_LEVEL and spare >= price(location) * (level + 1))
        here = hero.spot.place
        for place, gain in calls.items():
            if gain > 0:
                onward = self.pull * (self.turns[place] - self.turns[here])
                yield gain - TURN * (self._turns_to([place])[here] + onward), place

    def _of_land(self, spot: Spot, health: int) -> float:
        """Its penalty, and then its card."""
        hero = self.hero
        penalty, land = hero.penalty(spot), DECK_OF.get(spot.terrain, spot.terrain)
        total = worth.of_change(hero, -penalty, health)
        if land not in hero.lore.decks or health <= penalty:
            return total
        arms = hero.sheet["attack"], hero.sheet["defence"], hero.firepower
        key = land, health - penalty, hero.vitality, arms, self.greed, progress(hero.view.me)
        if key not in hero.lore.draws:
            deck = hero.lore.decks[land]
            draws = sum(copies * self._of_card(card, health - penalty) for card, copies in deck)
            hero.lore.draws[key] = draws / sum(copies for _, copies in deck)
        return total + hero.lore.draws[key]

    def _of_card(self, card: CardInfo, health: int) -> float:
        hero = self.hero
        if card.type == "affliction":
            return -worth.of_affliction(card)
        if card.type == "event":
            reading = read(card.rules_text)
            if reading.is_optional:
                return self.greed * max(reading.gold, 0) / 2
            return self.greed * reading.gold + worth.of_change(hero, -reading.hurt, health)
        if card.type != "creature":
            return self.greed * worth.TRIFLE
        toughness = card.values["toughness"]
        reward = self.greed * (card.values.get("reward", 0) + worth.CARCASS)
        if hero.firepower >= toughness:
            return reward - worth.TRIFLE * self.greed
        wound = max(card.values.get("attack", 0) - hero.sheet["defence"], 0)
        wins = hero.sheet["attack"] + hero.firepower >= toughness and wound <= health
        return reward * wins + worth.of_change(hero, -wound, health)
