"""Moving, searching and teleporting: what a stop brings, less the turns from there to the goal."""

import re
from collections.abc import Mapping
from functools import cache, cached_property
from statistics import fmean

from spellstack_clients.bots.greedy.realm import quest
from spellstack_clients.bots.greedy.realm.clearings import Prospects
from spellstack_clients.bots.greedy.realm.dice import at_most
from spellstack_clients.bots.greedy.realm.hero import Hero
from spellstack_clients.bots.greedy.realm.routes import NOWHERE, OUT_OF_REACH
from spellstack_clients.sdk import CardInfo, Spot, Tile

ARRIVAL = 2.0  # For ending a move at a goal, beyond the turns that it saves.
HESITATION = 0.01  # So that a search that gains nothing is not made.
CRAFT_BANDS = (1, 1, 3, 3, 3, 6)  # Close values of Craft share their routes.


class Journey:
    def __init__(self, hero: Hero) -> None:
        self.hero = hero
        self.prospects = Prospects(hero)
        self.named = {spot.name: spot for spot in hero.board.spots}
        self.of_stopping = cache(self._of_stopping)
        self.is_cut_off = False  # From something that it would rather be doing.
        self.goals, self.turns = self._plan()

    def _plan(self) -> tuple[quest.Places, Mapping[int, float]]:
        hero = self.hero
        aims = quest.aims_on_side_board if hero.is_on_side_board else quest.aims
        for goals in filter(None, aims(hero, self.prospects)):
            turns = self._turns_to(goals)
            if turns[hero.spot.place] < OUT_OF_REACH:
                return goals, turns
            self.is_cut_off = True
        return frozenset(), dict.fromkeys(hero.spots, 0.0)

    def _turns_to(self, goals: quest.Places) -> Mapping[int, float]:
        hero = self.hero
        craft = CRAFT_BANDS[min(hero.craft, len(CRAFT_BANDS) - 1)]
        haste = sum(card.values.get("movement", 0) for card in hero.belongings)
        return hero.routes.turns_to(goals, craft, haste)

    @cached_property
    def _on_hexes(self) -> tuple[quest.Places, Mapping[int, float]]:
        """The plan by which a teleport is aimed, even from a side board."""
        if not self.hero.is_on_side_board:
            return self.goals, self.turns
        goals = next(filter(None, quest.aims(self.hero, self.prospects)), frozenset[int]())
        return goals, self._turns_to(goals)

    @property
    def is_leaving(self) -> bool:
        return self.hero.is_on_side_board and self.goals <= quest.exits(self.hero)

    def of_entering(self, gate: CardInfo) -> float:
        is_pressed = quest.is_pressed(self.hero) and self.hero.lives > 1
        return -1 if is_pressed else self.prospects.of_side_board(gate)

    def _of_stopping(self, place: int) -> float:
        way = ARRIVAL if place in self.goals else -self.turns[place]
        return way + self.prospects.at(self.hero.spots[place])

    def of_searching(self, value: str) -> float:
        hero, routes = self.hero, self.hero.routes
        words = re.fullmatch(r"(.+ \d+) to (.+ \d+) with (\d+)(?: from (.+))?", value)
        assert words, value
        at, beyond, left = self.named[words[1]].place, self.named[words[2]].place, int(words[3])
        before = self.named[words[4]].place if words[4] else NOWHERE
        missed = max(map(self.of_stopping, routes.ends(at, before, left).sure))
        found = routes.beyond(at, beyond, left).best(self.of_stopping, hero.craft)
        chance = at_most(routes.dice_for(at, beyond), hero.craft)
        return missed + chance * (found - missed) - HESITATION

    def should_turn_over(self) -> bool:
        """Only to open a way, since it may as well close one. Valleys alone start enchanted."""
        tile = self.hero.tiles[self.hero.spot.tile]
        has_been_turned = (tile.side == "green") == (tile.kind == "valley")
        return self.is_cut_off and (has_been_turned or not self.goals)

    def of_landing(self, tile: Tile) -> float:
        """Nothing is met where a teleport lands, but a counter is revealed."""
        spots = [spot for spot in self.hero.board.spots if spot.tile == tile.place]
        return fmean(map(self._of_starting_at, spots))

    def _of_starting_at(self, spot: Spot) -> float:
        goals, turns = self._on_hexes
        is_found = spot.place in goals and self.hero.tiles[spot.tile].face_down
        return 0 if is_found else -turns[spot.place]

    def of_teleporting(self, text: str) -> float:
        """The turns that are saved by the best teleport that a text allows, in place of a move."""
        hero = self.hero
        if hero.is_on_side_board:
            return self.turns[hero.spot.place] + HESITATION if self.is_leaving else -1
        best = max(map(self.of_landing, self._allowed(text)), default=-OUT_OF_REACH)
        return best + self.turns[hero.spot.place] - 1 + self.is_cut_off

    def _allowed(self, text: str) -> list[Tile]:
        hero = self.hero
        tiles = [tile for tile in hero.board.tiles if tile.laid]
        if "any hex" in text:
            return tiles
        tags = {"dwelling"} if "a dwelling" in text else set()
        if "same region" in text:
            tags = set(hero.spot.tags) - {"dwelling"}
        tagged = {spot.tile for spot in hero.board.spots if tags.intersection(spot.tags)}
        return [
            tile
            for tile in tiles
            if tile.place in tagged
            or f"a {tile.kind} hex" in text
            or (tile.feature and f"hex of the {hero.cards[tile.feature].name.lower()}" in text)
        ]
