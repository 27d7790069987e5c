"""How long it takes to get about a map, with the rests and the risks on the way."""

from heapq import heappop, heappush
from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.hexes import Grid
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import OASIS, HexMap
from spellstack.games.magemaster.definitions import MageCard

TURN: Final[i64] = 100  # The unit of all that the evaluator reckons.
WOUND: Final[i64] = 40  # A point of health: a rest heals two, and an oasis may spare it.
FAR: Final[i64] = 40 * TURN  # Where there is no way.
MAX_PACE: Final[i64] = 8
FINDS: Final[i64] = 4  # A card that is no creature brings about a quarter of a creature's reward.


@final
class LandDeck:
    def __init__(self, cards: list[MageCard], land: str) -> None:
        copies = [card for card in cards for _ in range(card.found.get(land, 0))]
        self._size: Final[i64] = max(len(copies), 1)
        self._creatures: Final = [card for card in copies if card.type_bit == definitions.CREATURE]
        rewards = sum([card.reward for card in self._creatures]) // max(len(self._creatures), 1)
        self._finds: Final[i64] = (len(copies) - len(self._creatures)) * rewards // FINDS

    def risk(self, health: i64, defence: i64, firepower: i64, death: i64) -> i64:
        """What a draw costs on average. `firepower` is the damage that comes before the blows."""
        total: i64 = 0
        for creature in self._creatures:
            wound = max(creature.printed(definitions.ATTACK) - defence, 0)
            toughness = creature.printed(definitions.TOUGHNESS)
            if firepower >= toughness:
                total += min(wound * WOUND, toughness * WOUND // 2)
            else:
                total += death if wound >= health else wound * WOUND
        return total // self._size

    def gold(self, damage: i64) -> i64:
        """What a draw brings on average."""
        total = self._finds
        for creature in self._creatures:
            if damage >= creature.printed(definitions.TOUGHNESS):
                total += creature.reward
        return total // self._size


def ways_into(grid: Grid, place: i64) -> list[tuple[i64, i64]]:
    """The cost of each move that can end on a hex, and its start, the cheapest first."""
    paths = grid.path_costs(place)
    ways = [(paths.costs[at] - grid.costs[at] + grid.costs[place], at) for at in paths.order]
    return sorted([way for way in ways if way[0] <= MAX_PACE and way[1] != place])


@final
class Routes:
    """For one who pays certain penalties. A pace is half of one's health, and so one's movement."""

    def __init__(
        self,
        hex_map: HexMap,
        ways_in: list[list[tuple[i64, i64]]],
        lands: dict[str, LandDeck],
        top: i64,
        penalties: dict[str, i64],
        springs: list[i64],
    ) -> None:
        self._grid: Final = hex_map.grid
        self._ways_in: Final = ways_in
        self.top: Final = top  # The pace in full health.
        self.oases: Final = hex_map.all_of(OASIS) + springs
        self._drops: Final[list[i64]] = [
            (penalties.get(each.name, 0) + 1) >> 1 for each in hex_map.terrain
        ]
        risks = {
            name: [land.risk(2 * pace, 2, 3, 20 * TURN) for pace in range(top + 1)]
            for name, land in lands.items()
        }
        self._risks: Final[list[list[i64]]] = [
            [0] * (top + 1) if each.deck is None else risks[each.deck.name]
            for each in hex_map.terrain
        ]
        self._times: Final[dict[int, list[i64]]] = {}

    def time(self, start: i64, health: i64, goal: i64) -> i64:
        """To end a move on the goal, and to get well after it."""
        times = self._times.get(goal)
        if times is None:
            times = self._times[goal] = self._times_to(goal)
        time = times[start * (self.top + 1) + min(max(health, 0) >> 1, self.top)]
        return time if time < FAR else FAR + TURN * self._grid.distance(start, goal)

    def leg(self, start: i64, goal: i64) -> i64:
        """The same from an earlier goal, whose own time has the getting well."""
        drop = min(self._drops[start], self.top)
        return self.time(start, 2 * (self.top - drop), goal) - 2 * WOUND * drop

    def _times_to(self, goal: i64) -> list[i64]:
        """Dijkstra's algorithm, backwards, over each hex at each pace."""
        grid, top, size = self._grid, self.top, self.top + 1
        states: i64 = len(grid.costs) * size
        times: list[i64] = [FAR] * states
        pending: list[i64] = []
        for pace in range(top, 0, -1):
            times[goal * size + pace] = 2 * WOUND * (top - pace)
            pending.append(times[goal * size + pace] * states + goal * size + pace)
        while pending:
            entry: i64 = heappop(pending)
            time, state = entry // states, entry % states
            if time > times[state]:
                continue
            place, pace = state // size, state % size
            time += TURN
            if pace > 0 and self._drops[place] == 0 and time < times[state - 1]:  # By resting.
                times[state - 1] = time
                heappush(pending, time * states + state - 1)
            time += self._risks[place][pace]
            least, most = pace + self._drops[place], min(pace + self._drops[place], top)
            if pace == top and place in self.oases:
                least = 0
            if least > most or pace == 0:
                continue
            for cost, start in self._ways_in[place]:
                if cost > most:
                    break
                for before in range(start * size + max(least, cost), start * size + most + 1):
                    if time < times[before]:
                        times[before] = time
                        heappush(pending, time * states + before)
        return times
