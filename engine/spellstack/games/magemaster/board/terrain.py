"""The kinds of hex: what each costs (G10), does (G11), draws (G14) and hides (G21)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.hexes import HOLE
from spellstack.games.magemaster.definitions import DECKS
from spellstack.kernel.definitions import Zone


@final
class Terrain:
    def __init__(
        self,
        name: str,
        sign: str,
        cost: i64,
        *,
        penalty: i64 = 0,
        deck: str = "",
        clear: bool = False,
    ) -> None:
        self.name = name
        self.sign = sign  # What a map file writes for it.
        self.cost = cost
        self.penalty = penalty
        self.deck: Zone | None = DECKS.get(deck)
        self.clear = clear  # A line of sight can cross it.


WATER: Final = Terrain("water", "~", 6, penalty=6, deck="water", clear=True)
BRIDGE: Final = Terrain("bridge", "=", 1, deck="road", clear=True)
OASIS: Final = Terrain("oasis", "o", 1)
TOWN: Final = Terrain("town", "T", 1)
VOLCANO: Final = Terrain("volcano", "V", 6, penalty=6)
SITE: Final = Terrain("site", "*", 1)  # A special location stands on each.
PASS: Final = Terrain("pass", "p", 6, deck="mountain")
FIRST_PASS: Final = Terrain("pass", "p", 1, deck="mountain", clear=True)  # In revision 1.
NOTHING: Final = Terrain("nothing", "-", HOLE)

TERRAINS: Final = {
    terrain.name: terrain
    for terrain in [
        Terrain("road", ".", 1, deck="road", clear=True),
        Terrain("forest", "f", 2, deck="forest"),
        Terrain("swamp", "s", 4, penalty=2, deck="swamp", clear=True),
        Terrain("desert", "d", 6, penalty=4, deck="desert", clear=True),
        WATER,
        Terrain("mountain", "^", 6, deck="mountain"),
        PASS,
        BRIDGE,
        OASIS,
        TOWN,
        VOLCANO,
        SITE,
    ]
}
BY_SIGN: Final = {terrain.sign: terrain for terrain in [*TERRAINS.values(), NOTHING]}
