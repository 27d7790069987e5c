"""Shops and the other special locations."""

from spellstack_clients.bots.greedy.magemaster import worth
from spellstack_clients.bots.greedy.magemaster.hero import Hero, price, word
from spellstack_clients.bots.greedy.magemaster.quest import next_step
from spellstack_clients.bots.greedy.magemaster.worth import AT_ONCE, NEVER
from spellstack_clients.sdk import CardInfo

SPARE_GOLD = 0.3  # What a price counts for, if the quest does not need that gold.
NEEDED_GOLD = 1.2


def of_buying(hero: Hero, ware: CardInfo) -> float:
    quest = next_step(hero)
    if ware in quest.wares or (hero.is_lame and worth.is_tonic(ware) and not hero.copies(ware.id)):
        return AT_ONCE
    left = hero.gold - price(ware)
    if ware in quest.later and not quest.wares and hero.marked("shard_belt") and hero.rank:
        return AT_ONCE  # It saves coming back.
    if left < quest.due or not _has_room(hero, ware):
        return NEVER
    cost = price(ware) * (SPARE_GOLD if left >= quest.owed else NEEDED_GOLD)
    if ware.type == "familiar":
        return worth.of_gear(hero, ware) - cost
    if word(ware, "slot"):
        return worth.of_wearing(hero, ware) - cost
    return worth.of_supply(hero, ware) / (1 + hero.copies(ware.id)) - cost


def _has_room(hero: Hero, ware: CardInfo) -> bool:
    if ware.type == "familiar":
        return not hero.held("familiar")
    if ware.type == "ingredient":
        pouch = hero.held("ingredient")
        least = min((worth.of_keeping(hero, each) for each in pouch), default=0)
        gain = worth.of_supply(hero, ware) / (1 + hero.copies(ware.id))
        return len(pouch) < hero.sheet["pouch"] or gain > least + price(ware)
    carried = [c for c in hero.held("item", "magic_item", "scroll") if "equipped" not in c.tags]
    return bool(word(ware, "slot")) or len(carried) < hero.sheet["pack"]


def of_visiting(hero: Hero, location: CardInfo) -> float:
    """Last of all that is done there, since the stone and the orb take the tools."""
    if "role.school" not in location.values:
        return 1
    fee = price(location) * (hero.sheet["level"] + 1)
    return 1 if hero.gold - fee >= next_step(hero).owed else NEVER
