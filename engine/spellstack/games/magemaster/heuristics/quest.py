"""How far a player is through the quest, and what a hex holds for them. Only the evaluator asks."""

from functools import lru_cache
from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.games.adventure.hexes import Grid
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import map_in, map_of
from spellstack.games.magemaster.definitions import (
    DECKS,
    MAGE,
    SHARDS,
    SORCERER,
    WIZARD,
    MageCard,
    card_of,
)
from spellstack.games.magemaster.mechanics import players
from spellstack.kernel.config import Config
from spellstack.kernel.world import World

DETOUR: Final = 2  # The movement points that it is worth going round to save a point of penalty.


@final
class LandDeck:
    """A deck's creatures, each once for each copy."""

    def __init__(self, cards: list[MageCard], land: str) -> None:
        copies = [card for card in cards for _ in range(card.found.get(land, 0))]
        self.size: i64 = max(len(copies), 1)
        self.creatures = [card for card in copies if card.type_bit == definitions.CREATURE]


@final
class MapAnalysis:
    """What holds for every game with one map and one set of cards."""

    def __init__(self, config: Config) -> None:
        hex_map = map_in(config)
        cards = [cast(MageCard, card) for card in config.cards.values()]
        wares = sorted([card for card in cards if card.sold_at], key=lambda card: card.price)
        self.tools = [card for card in wares if card.is_tool]
        self.belts = [card for card in wares if card.is_belt][:1]
        self.lands = {deck.name: LandDeck(cards, land) for land, deck in DECKS.items()}
        costs: list[i64] = [each.cost + DETOUR * each.penalty for each in hex_map.terrain]
        self.grid = Grid(hex_map.grid.columns, costs, hex_map.grid.clear)

    def distance(self, place: i64, goals: list[i64]) -> i64:
        """To the nearest of them, leaving out what it costs to enter that."""
        least: i64 = -1
        for goal in goals:
            distance = self.grid.path_costs(goal).costs[place]
            distance = max(distance - self.grid.costs[place] + 1, 0) if place != goal else 0
            if least < 0 or distance < least:
                least = distance
        return max(least, 0)


# That of the game that was last asked about is kept, since a search stays in one.
analysis_of: Final = lru_cache(maxsize=1)(MapAnalysis)


@final
class QuestProgress:
    """One player's next step: the `goals` where it can be taken, and the `wares` to buy there."""

    def __init__(self, world: World, seat: i64) -> None:
        analysis = analysis_of(world.config)
        rank, held = world.value(seat, definitions.RANK), players.tools_of(world, seat)
        tools = [tool for tool in analysis.tools if all(obj.card is not tool for obj in held)]
        tools = tools[: definitions.KINDS_OF_TOOL - len(held)]
        belt, shards = players.belt_of(world, seat), players.shards_of(world, seat)
        self.wares: list[MageCard] = []
        self.goals: list[i64] = []
        self.steps: i64 = 0  # Those that are done.
        self.owed: i64 = 0  # Gold, for all that is still to be bought.
        if rank == WIZARD:
            self.steps = int(not tools)
            self.owed = _price(tools + analysis.belts + analysis.tools[: definitions.KINDS_OF_TOOL])
            self._buy_or_visit(world, tools, definitions.STONE)
        elif rank == MAGE:
            self.steps = 5 + SHARDS
            self._buy_or_visit(world, [], definitions.TOMB)
        elif belt is None:
            self.steps = 2
            self.owed = _price(tools + analysis.belts)
            self._buy_or_visit(world, analysis.belts, definitions.ORB)
        elif shards < SHARDS:
            self.steps = 3 + shards
            self.owed = _price(tools)
            for volcano in map_of(world).volcanoes:
                if players.shard_name(world, volcano) not in belt.counters:
                    self.goals.append(volcano)
        else:
            self.steps = 3 + SHARDS + int(not tools)
            self.owed = _price(tools)
            self._buy_or_visit(world, tools, definitions.ORB)
        self.is_short = world.value(seat, definitions.GOLD) < _price(self.wares)
        self.needs = self.wares + tools if rank == SORCERER and belt is not None else self.wares

    def _buy_or_visit(self, world: World, wares: list[MageCard], role: str) -> None:
        self.wares = wares
        for location in world.cards(definitions.LOCATIONS, 0):
            if location.card.id in wares[0].sold_at if wares else card_of(location).role == role:
                self.goals.append(location.place)


def _price(cards: list[MageCard]) -> i64:
    total: i64 = 0
    for card in cards:
        total += card.price
    return total
