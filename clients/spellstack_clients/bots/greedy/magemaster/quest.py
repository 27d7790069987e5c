"""The next step towards the tomb: tools, stone, belt, shards, tools again, orb."""

from typing import NamedTuple

from spellstack_clients.bots.greedy.magemaster.hero import MAGE, WIZARD, Hero, price
from spellstack_clients.sdk import CardInfo

KINDS_OF_TOOL = 3


class Quest(NamedTuple):
    goals: list[int]  # The step can be taken at any of these places.
    wares: list[CardInfo]  # What is to be bought there.
    later: list[CardInfo]  # And in later steps.

    @property
    def due(self) -> int:
        return sum(map(price, self.wares))

    @property
    def owed(self) -> int:
        return self.due + sum(map(price, self.later))


def next_step(hero: Hero) -> Quest:
    if hero.rank == MAGE:
        return Quest(hero.with_role("tomb"), [], [])
    kinds = {each.card for each in hero.marked("magic_tool")}
    on_sale = _on_sale(hero, "magic_tool")
    tools = [tool for tool in on_sale if tool.id not in kinds][: max(KINDS_OF_TOOL - len(kinds), 0)]
    belt = [] if hero.marked("shard_belt") else _on_sale(hero, "shard_belt")[:1]
    if hero.rank == WIZARD:
        return _buy_or_visit(hero, tools, "stone", belt + on_sale[:KINDS_OF_TOOL])
    if belt:
        return _buy_or_visit(hero, belt, "orb", tools)
    if volcanoes := _unvisited(hero):
        return Quest(volcanoes, [], tools)
    return _buy_or_visit(hero, tools, "orb", [])


def _on_sale(hero: Hero, keyword: str) -> list[CardInfo]:
    wares = {each.card for each in hero.view.zone("wares").cards}
    return [card for card in hero.lore.wares if keyword in card.keywords and card.id in wares]


def _buy_or_visit(hero: Hero, wares: list[CardInfo], role: str, later: list[CardInfo]) -> Quest:
    if not wares:
        return Quest(hero.with_role(role), [], later)
    stock = {
        place: sum(f"sold_at.{shop.id}" in ware.values for ware in wares)
        for place, shop in hero.locations()
    }
    most = max(stock.values())
    return Quest([place for place in stock if stock[place] == most], wares, later)


def _unvisited(hero: Hero) -> list[int]:
    """The volcanoes whose shards the fullest belt lacks."""
    routes = hero.lore.routes
    shards = {at: f"counters.{routes.spots[at].name.lower()}" for at in routes.having("volcano")}
    lacking = (
        [place for place, shard in shards.items() if shard not in belt.values]
        for belt in hero.marked("shard_belt")
    )
    return min(lacking, key=len, default=[])
