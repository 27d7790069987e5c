"""Where a move can end, and where it can look for a concealed path (R13 to R15)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.realm.board.features import desert_cost
from spellstack.games.realm.board.layout import far_end, side_up, tiles_of
from spellstack.games.realm.board.tiles import CAVE, PLACE_BITS, PathEnd, number_of, tile_of
from spellstack.games.realm.definitions import FEATURES, card_of
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.world import World

CAVE_WITH_STEED: Final = 4
MAX_STEPS: Final = 31
NOWHERE: Final = 0  # No clearing has this place.
_PLACE_MASK: Final = (1 << PLACE_BITS) - 1
_STEP_BITS: Final = 5


# A *leg* is a moment of a move, in one int: a clearing, the one before it, and the steps left.


def make_leg(at: i64, before: i64, left: i64) -> i64:
    return (((at << PLACE_BITS) + before) << _STEP_BITS) + left


def leg_at(leg: i64) -> i64:
    return leg >> (PLACE_BITS + _STEP_BITS)


def leg_before(leg: i64) -> i64:
    return (leg >> _STEP_BITS) & _PLACE_MASK


def leg_left(leg: i64) -> i64:
    return leg & MAX_STEPS


# A *search* is a leg, and the clearing to which a concealed path leads from there.


def search_leg(search: i64) -> i64:
    return search >> PLACE_BITS


def search_goal(search: i64) -> i64:
    return search & _PLACE_MASK


def path_between(one: i64, other: i64) -> i64:
    """The same from either end."""
    return (min(one, other) << PLACE_BITS) + max(one, other)


@final
class MovePlanner:
    """All the ways in which a move can go on from one leg."""

    def __init__(self, world: World, seat: i64, found: list[i64], tried: list[i64]) -> None:
        self.world = world
        self.tiles = tiles_of(world)
        self.found = found
        self.tried = tried
        self.stops: list[i64] = []
        self.searches: list[i64] = []
        # Kept only for a character who is haunted: the stops and searches beyond a bridge (R22).
        self.bridged = EMPTY  # No search has the number of a place.

        self.has_steed = False
        self.is_haunted = False
        for obj in world.play:
            if obj.controller == seat:
                self.has_steed = self.has_steed or card_of(obj).is_steed
                self.is_haunted = self.is_haunted or card_of(obj).is_haunting
        self.dwellings: list[i64] = [0] * len(self.tiles.tiles)  # Each tile's, as a mask.
        self.deserts: i64 = 0  # The tiles whose feature changes their costs, as a mask.
        for feature in world.cards(FEATURES, 0):
            if card_of(feature).is_dwelling:
                self.dwellings[tile_of(feature.place)] |= 1 << number_of(feature.place)
            if card_of(feature).cost_elsewhere:
                self.deserts |= 1 << tile_of(feature.place)
        self._pending: list[i64] = []  # Each is a leg, with whether it is beyond a bridge below it.
        self._seen: set[int] = set()

    def cost(self, place: i64) -> i64:
        cost = self.tiles.tiles[tile_of(place)].terrain[number_of(place)]
        if (self.deserts >> tile_of(place)) & 1:
            changed = desert_cost(self.world, place)
            if changed:
                return changed
        if cost == CAVE and self.has_steed:
            return CAVE_WITH_STEED
        return cost

    def explore(self, leg: i64) -> None:
        self._pending.append(leg << 1)
        while self._pending:
            entry = self._pending.pop()
            self._go_on(entry >> 1, entry & 1)
        self.stops.sort()
        self.searches.sort()

    def _go_on(self, leg: i64, bridged: i64) -> None:
        at, before, left = leg_at(leg), leg_before(leg), leg_left(leg)
        tile = tile_of(at)
        onward: i64 = 0
        affordable: i64 = 0
        back: PathEnd | None = None
        is_at_edge = False
        for path in side_up(self.world, self.tiles, tile).paths[number_of(at)]:
            other = far_end(self.world, self.tiles, tile, path)
            if other == before:
                back = path
            elif path.dice and path_between(at, other) not in self.found:
                if path_between(at, other) not in self.tried and self.cost(other) <= left:
                    self._note(self.searches, (leg << PLACE_BITS) + other, bridged)
            elif other > NOWHERE:
                onward += 1
                affordable += self._step(at, other, left, bridged, path.is_bridge)
            else:
                is_at_edge = True
        may_stop = (self.dwellings[tile] >> number_of(at)) & 1 != 0
        if onward == 0 and back is not None:  # A dead end, or the road leaves the map.
            may_stop = may_stop or (is_at_edge and self.world.config.revision > 1)
            onward = 1
            affordable = self._step(at, before, left, bridged, back.is_bridge)
        if affordable == 0 or ((may_stop or affordable < onward) and before != NOWHERE):
            self._note(self.stops, at, bridged)

    def _step(self, at: i64, other: i64, left: i64, bridged: i64, is_bridge: bool) -> i64:
        """Gives 1 if the next clearing can be paid for."""
        left -= self.cost(other)
        if left < 0:
            return 0
        if is_bridge and self.is_haunted:
            bridged = 1
        entry = (make_leg(other, at, left) << 1) + bridged
        if left == 0:
            self._note(self.stops, other, bridged)
        elif entry not in self._seen:
            self._seen.add(entry)
            self._pending.append(entry)
        return 1

    def _note(self, endings: list[i64], ending: i64, bridged: i64) -> None:
        if not any(each == ending for each in endings):  # Compiled, `in` would box the int.
            endings.append(ending)
        if bridged:
            self.bridged = [*self.bridged, ending]
