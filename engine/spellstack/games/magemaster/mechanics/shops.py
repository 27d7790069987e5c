"""Shops, the Sacrificial Stone, the Magic School and the Power Orb (G21 to G23)."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.verbs.removal import SACRIFICED
from spellstack.games.adventure.cards import try_discard
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.definitions import (
    GOLD,
    ORB,
    RANK,
    SCHOOL,
    SORCERER,
    STONE,
    card_of,
)
from spellstack.games.magemaster.mechanics.inventory import give_token
from spellstack.games.magemaster.mechanics.players import belt_of, level_of, shards_of, tools_of
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.kernel.zones import is_kept_in_play

TRAINED: Final = EventKind("train", "{seat} trains to level {amount}.")
PROMOTED: Final = EventKind("promote", "{seat} becomes a {word}.")


def why_not_buy(world: World, seat: i64, ware: Obj, shop: Obj | None) -> str:
    card = card_of(ware)
    if shop is None or shop.card.id not in card.sold_at:
        return "it is not sold here"
    return _why_not_pay(world, seat, card.price)


def _why_not_pay(world: World, seat: i64, price: i64) -> str:
    gold = world.value(seat, GOLD)
    return f"it costs {price} gold, and you have {gold}" if price > gold else ""


def buy(world: World, seat: i64, ware: Obj) -> None:
    price = card_of(ware).price
    world.add_value(seat, GOLD, -price)
    give_token(world, ware.card, seat, f"buys {{}} for {price} gold")


def _fee(world: World, seat: i64, school: Obj) -> i64:
    return card_of(school).price * (level_of(world, seat) + 1)


def why_not_visit(world: World, seat: i64, location: Obj) -> str:
    """Why a player cannot do at a location what its role allows; empty if they can."""
    role, rank = card_of(location).role, world.value(seat, RANK)
    if role not in (STONE, SCHOOL, ORB):
        return "there is nothing to do there"
    if role == STONE and rank != definitions.WIZARD:
        return "it is only for a Wizard"
    if role != STONE and rank != SORCERER:
        return "it is only for a Sorcerer"
    if role == SCHOOL:
        if level_of(world, seat) >= definitions.TOP_LEVEL:
            return "you have nothing left to learn"
        return _why_not_pay(world, seat, _fee(world, seat, location))
    if len(tools_of(world, seat)) < definitions.KINDS_OF_TOOL:
        return "it needs all three Magic Tools"
    if role == ORB and shards_of(world, seat) < definitions.SHARDS:
        return "it needs a full shard belt"
    for obj in _offering(world, seat, role):
        if is_kept_in_play(world, obj, SACRIFICED):
            return f"{obj.card.name} cannot be given up"
    return ""


def _offering(world: World, seat: i64, role: str) -> list[Obj]:
    offering, belt = tools_of(world, seat), belt_of(world, seat)
    if role == ORB and belt is not None and belt not in offering:
        offering.append(belt)
    return offering


def visit_text(world: World, seat: i64, location: Obj) -> str:
    role, name = card_of(location).role, location.card.name
    if role == SCHOOL:
        level = level_of(world, seat) + 1
        return f"train to level {level} at {name} for {_fee(world, seat, location)} gold"
    if role == STONE:
        return f"give up the Magic Tools at {name}, and become a Sorcerer"
    return f"give up the Magic Tools and the shard belt at {name}, and become a Mage"


def visit(world: World, seat: i64, location: Obj) -> None:
    role = card_of(location).role
    if role == SCHOOL:
        world.add_value(seat, GOLD, -_fee(world, seat, location))
        world.set_value(seat, definitions.LEVEL, level_of(world, seat) + 1)
        record(world, Event(TRAINED, seat, NOBODY, location.ref, level_of(world, seat)))
        return
    try_discard(world, _offering(world, seat, role), SACRIFICED, location.ref)
    world.add_value(seat, RANK, 1)
    world.set_value(seat, definitions.LEVEL, definitions.KINDS_OF_TOOL)
    world.suspect_all()  # Their magic items may begin to work (G20).
    title = "Sorcerer" if role == STONE else "Mage"
    record(world, Event(PROMOTED, seat, NOBODY, location.ref, word=title))
