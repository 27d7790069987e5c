"""Whether a map has all that the rules need, and a way to win on it."""

from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush

from spellstack.effects.abilities.costs import PayValue
from spellstack.effects.syntax.shapes import CardError
from spellstack.games.magemaster.board.hex_map import BRIDGE, HexMap
from spellstack.games.magemaster.definitions import (
    CARCASSES,
    CREATURE,
    DECKS,
    GOLD,
    KINDS_OF_TOOL,
    ORB,
    SCHOOL,
    SHARDS,
    STARTING_GOLD,
    STARTING_VITALITY,
    STONE,
    TOMB,
    MageCard,
)
from spellstack.games.magemaster.effects.player_verbs import GainOrLose
from spellstack.kernel.objects import Card

TOWNS = 4
UNWINNABLE = "this map cannot be won"

_NEEDED = {
    STONE: "nobody could become a Sorcerer",
    SCHOOL: "nobody could train",
    ORB: "nobody could become a Mage",
    TOMB: "a Mage would have nothing to open",
}


def map_errors(hex_map: HexMap, cards: Mapping[str, Card] | None) -> Iterator[CardError]:
    """Without `cards`, only the terrain is judged."""
    if (towns := len(hex_map.towns)) != TOWNS:
        yield CardError(("rows",), f'a map has {TOWNS} towns ("T"), not {towns}')
    if (volcanoes := len(hex_map.volcanoes)) != SHARDS:
        found = f'it needs {SHARDS} volcanoes ("V"), one for each shard, not {volcanoes}'
        yield CardError(("rows",), f"{UNWINNABLE}: {found}")
    yield from _idle_bridges(hex_map)
    wounds = _wounds_from(hex_map, hex_map.towns[0]) if hex_map.towns else {}
    if wounds:
        yield from _out_of_reach(hex_map, wounds)
    if cards is not None:
        own = [card for card in cards.values() if isinstance(card, MageCard)]
        placed = [card for card in own if card.id in hex_map.sites.values()]
        on_sale = [card for card in own if any(shop.id in card.sold_at for shop in placed)]
        yield from (CardError(("locations",), lack) for lack in _shortages(placed, on_sale))
        if wounds:
            yield from _poverty(placed + _drawn_on(hex_map, wounds, own), on_sale)


def error_at(hex_map: HexMap, at: int, message: str) -> CardError:
    return CardError(("rows", at // hex_map.grid.columns), message)


def _idle_bridges(hex_map: HexMap) -> Iterator[CardError]:
    """A run of bridge hexes joins two landmasses (G10)."""
    spans = hex_map.grid.areas([terrain is BRIDGE for terrain in hex_map.terrain])
    shores: dict[int, set[int]] = {}
    for at in hex_map.all_of(BRIDGE):
        beside = {hex_map.landmass[other] for other in hex_map.grid.neighbours[at]}
        shores.setdefault(spans[at], set()).update(beside - {0})
    for span, landmasses in shores.items():
        if len(landmasses) < 2:
            at = spans.index(span)
            message = f"the bridge at {hex_map.names[at]} does not join two landmasses"
            yield error_at(hex_map, at, message)


def _out_of_reach(hex_map: HexMap, wounds: Mapping[int, int]) -> Iterator[CardError]:
    """The vortex can put any location on any site, so every site must be within reach."""
    start = hex_map.towns[0]
    for at in sorted([*hex_map.towns, *hex_map.volcanoes, *hex_map.sites]):
        there_and_back = 2 * wounds.get(at, STARTING_VITALITY) - hex_map.terrain[at].penalty
        if there_and_back >= STARTING_VITALITY:
            what = hex_map.sites.get(at, f"the {hex_map.terrain[at].name}")
            journey = f"from the town at {hex_map.names[start]} to {what} at {hex_map.names[at]}"
            yield error_at(hex_map, at, f"{UNWINNABLE}: nobody could walk {journey} and back alive")


def _wounds_from(hex_map: HexMap, start: int) -> dict[int, int]:
    """The least health that a new player, with no gear, can be short of on each hex.

    They go one hex a turn whatever it costs, since cards can add movement, and rest until they are
    whole wherever that is free.
    """
    wounds = {start: 0}
    pending = [(0, start)]
    while pending:
        so_far, at = heappop(pending)
        for other in hex_map.grid.neighbours[at]:
            penalty = hex_map.terrain[other].penalty
            total = so_far + penalty if penalty else 0
            if total < wounds.get(other, STARTING_VITALITY):
                wounds[other] = total
                heappush(pending, (total, other))
    return wounds


def _shortages(placed: list[MageCard], on_sale: list[MageCard]) -> Iterator[str]:
    for role, loss in _NEEDED.items():
        if all(location.role != role for location in placed):
            opening = "" if role == SCHOOL else f"{UNWINNABLE}: "
            yield f'{opening}no location has the role "{role}", so {loss}'
    tools = sum(card.is_tool for card in on_sale)
    if tools < KINDS_OF_TOOL:
        yield f"{UNWINNABLE}: its shops sell {tools} of the {KINDS_OF_TOOL} kinds of Magic Tool"
    if not any(card.is_belt for card in on_sale):
        yield f"{UNWINNABLE}: none of its locations sells a shard belt"


def _drawn_on(hex_map: HexMap, places: Iterable[int], cards: list[MageCard]) -> list[MageCard]:
    decks = {hex_map.terrain[at].deck for at in places}
    lands = [land for land, deck in DECKS.items() if deck in decks]
    return [card for card in cards if any(card.found.get(land) for land in lands)]


def _poverty(met: list[MageCard], on_sale: list[MageCard]) -> Iterator[CardError]:
    """The quest takes a belt, and the Tools twice. Decks are renewed, so any income will do."""
    tools = sorted(card.price for card in on_sale if card.is_tool)[:KINDS_OF_TOOL]
    price = 2 * sum(tools) + min((card.price for card in on_sale if card.is_belt), default=0)
    has_game = any(card.type_bit == CREATURE for card in met)
    if price > STARTING_GOLD and not any(_pays_gold(card, has_game) for card in met):
        yield CardError(
            ("rows",),
            f"{UNWINNABLE}: the quest costs {price} gold, a player starts with {STARTING_GOLD}, "
            "and no location or deck within reach gives any",
        )


def _pays_gold(card: MageCard, has_game: bool) -> bool:
    """Gold for a carcass counts only where there is a creature to kill."""
    for program in card.programs.values():
        ops = program.ops
        gains = any(isinstance(op, GainOrLose) and op.value is GOLD and op.sign > 0 for op in ops)
        needs_game = any(isinstance(op, PayValue) and op.value is CARCASSES for op in ops)
        if gains and (has_game or not needs_game):
            return True
    return card.reward > 0
