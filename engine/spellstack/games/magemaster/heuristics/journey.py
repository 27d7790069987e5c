"""Where a player had best end their move, and what would help them to get there."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.heuristics.quest import BELT, FIRST_TOOLS, TOOLS, Quest
from spellstack.games.magemaster.heuristics.routes import FAR, TURN
from spellstack.games.magemaster.heuristics.uses import Use
from spellstack.games.magemaster.mechanics import players
from spellstack.games.magemaster.turn import AFFLICTIONS, MOVE, REST_HEALS
from spellstack.kernel.world import World

NOWHERE: Final[i64] = -100 * FAR
IDLE_PULL: Final[i64] = 3  # Time counts this much less for one who has first to earn a price.
HEALTH: Final[i64] = 12  # What each point is then worth, beyond the time that it saves.
MAX_DRAW: Final[i64] = 20  # Less than a turn, so that no land is worth lingering in.
IMPATIENCE: Final[i64] = 15 * TURN
PATIENT_TURNS: Final[i64] = 4


@final
class Journey:
    """`errands` are places off the way, each with what a call brings. `greed` is for 100 gold."""

    def __init__(
        self, world: World, quest: Quest, errands: list[tuple[i64, i64]], greed: i64, firepower: i64
    ) -> None:
        self._world: Final = world
        self._quest: Final = quest
        self._greed: Final = greed
        self._firepower: Final = firepower
        self._attack: Final = players.stat_of_player(world, quest.seat, definitions.ATTACK)
        self._defence: Final = players.stat_of_player(world, quest.seat, definitions.DEFENCE)
        self._death: Final = quest.death(world)
        self._taken: Final = [at for at in players.occupied(world) if at != quest.place]
        self._oases: Final = quest.tour.routes.oases
        goals = [goal for goal in quest.goals() if _is_in_stock(world, quest, goal[0], goal[1])]
        unpaid = FIRST_TOOLS | BELT | TOOLS if quest.gold < quest.due else 0
        self._goals: Final = [(at, rest) for task, at, rest in goals if not task & unpaid]
        self._pull: i64 = 1
        self._closed: list[i64] = []  # The shops where they cannot pay yet.
        if not self._goals:
            self._goals.extend([(at, rest) for _, at, rest in goals])
            self._pull = IDLE_PULL
            errand_places = [at for at, _ in errands]
            self._closed = [at for _, at, _ in goals if at not in errand_places]
        for at, gain in errands:
            self._goals.append((at, quest.tour.time(at, quest.tasks) - gain * self._pull))

        # Two who wait for each other's hexes would wait for ever, so now and then one gives way.
        self._staying: i64 = 0
        is_held_up = quest.is_lame(world) or len(players.neighbours_of(world, quest.seat)) > 0
        if players.creature_facing(world, quest.seat) is not None:
            self._staying = -self._death
        elif is_held_up and (world.turn // world.config.players + quest.seat) % PATIENT_TURNS == 0:
            self._staying = -IMPATIENCE if quest.health + quest.upkeep >= quest.vitality else 0
        if quest.upkeep >= REST_HEALS:  # They will get no better here.
            self._staying -= IMPATIENCE // 5

    def standing(self, place: i64, health: i64) -> i64:
        """Of being there as the next turn begins."""
        routes, least = self._quest.tour.routes, -NOWHERE
        for goal, rest in self._goals:
            least = min(least, routes.time(place, health, goal) + rest)
        return (HEALTH if self._pull > 1 else 2) * health - least // self._pull

    def stopping(self, place: i64, health: i64) -> i64:
        """Of ending a move there: its penalty, its card, and then the way on."""
        quest = self._quest
        health -= quest.penalty_on(place)
        if health < (2 if quest.penalty_on(place) else 0):  # With less, there is no way out.
            return self.standing(quest.place, quest.vitality) - 2 * FAR + health
        if place in self._oases:
            health = quest.vitality
        total = self.standing(place, health) + (self._staying if place == quest.place else 0)
        if quest.analysis.map.terrain[place].deck is None:
            is_idle = place in self._closed or (self._pull > 1 and place == quest.place)
            return total - TURN * int(is_idle)
        draw = self.drawing(place, health, 0)
        return total + (draw if self._pull > 1 else min(draw, MAX_DRAW))

    def drawing(self, place: i64, health: i64, spent: i64) -> i64:
        """Of a card from its deck, once so much firepower is spent."""
        deck, firepower = self._quest.analysis.map.terrain[place].deck, self._firepower - spent
        assert deck is not None
        land = self._quest.analysis.lands[deck.name]
        gold = self._greed * land.gold(self._attack + max(firepower, 0)) // 100
        return gold - land.risk(health, self._defence, firepower, self._death)

    def walking(self, health: i64, extra: i64) -> i64:
        """Of the best move, with so much health and so many more points."""
        world, quest = self._world, self._quest
        points = players.stat_of_player(world, quest.seat, definitions.MOVEMENT) + extra
        points += (health >> 1) - (quest.health >> 1) + world.value(quest.seat, definitions.SAVED)
        paths, best = quest.analysis.map.grid.path_costs(quest.place), NOWHERE
        for place in paths.order:
            if paths.costs[place] > max(points, 0):
                break
            if place not in self._taken:
                best = max(best, self.stopping(place, health))
        return best

    def moving_with(self, use: Use, health: i64) -> i64:
        """Of the best move with a card's help. Only goals and oases are worth a teleport."""
        quest, best = self._quest, NOWHERE
        if use.reach == 0:
            return self.walking(min(health + use.healing, quest.vitality), use.movement)
        for place in [goal for goal, _ in self._goals] + self._oases:
            is_free = place not in self._taken and place != quest.place
            if is_free and quest.analysis.map.grid.distance(quest.place, place) <= use.reach:
                best = max(best, self.stopping(place, health))
        return best

    def aid(self, use: Use) -> i64:
        """What a card would gain now: before the move, or between that and its penalty."""
        quest, step = self._quest, self._world.step
        place, health = quest.place, quest.health
        if step is AFFLICTIONS:
            return self.moving_with(use, health) - self.walking(health, 0)
        if step is not MOVE:
            return 0
        saved = min(
            use.shelter.get(quest.analysis.map.terrain[place].name, 0), quest.penalty_on(place)
        )
        best = self.moving_with(use, health) if use.reach else self.stopping(place, health + saved)
        return best - self.stopping(place, health)


def _is_in_stock(world: World, quest: Quest, task: i64, place: i64) -> bool:
    """A shop may sell only some of the tools."""
    shop = players.location_at(world, place)
    return (
        shop is None or not task & (FIRST_TOOLS | TOOLS) or shop.card.id in quest.needs[0].sold_at
    )
