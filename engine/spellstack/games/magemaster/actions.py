"""What a player with priority can do, what each option says, and why a card is not among them."""

from typing import Final, cast

from mypy_extensions import i64

from spellstack.effects.abilities import actions
from spellstack.effects.abilities.actions import (
    ACTIVATE,
    FIRST_OWN_VERB,
    QUICK,
    SLOW,
    offer_abilities,
)
from spellstack.effects.abilities.card_costs import CardCost
from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.games.adventure.cards import distinct
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.adventure.rules import why_no_fight
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.definitions import (
    EQUIPPED,
    ITEMS,
    SCROLL,
    SPELLBOOK,
    WARES,
    card_of,
)
from spellstack.games.magemaster.mechanics import combat, death, inventory, shops
from spellstack.games.magemaster.mechanics.casting import (
    casting_frame,
    held_ingredient,
)
from spellstack.games.magemaster.mechanics.players import (
    foe_of,
    is_idle,
    level_of,
    location_at,
    neighbours_of,
    pawn_of,
)
from spellstack.games.magemaster.turn import AFFLICTIONS, DEAL, LAND
from spellstack.kernel.choices import UNRESTRICTED, Choice, unmet
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, PLAY, make_option, pile_of, seat_name, value_of, verb_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

CAST: Final[i64] = FIRST_OWN_VERB
READ: Final[i64] = FIRST_OWN_VERB + 1
EQUIP: Final[i64] = FIRST_OWN_VERB + 2
UNEQUIP: Final[i64] = FIRST_OWN_VERB + 3
BUY: Final[i64] = FIRST_OWN_VERB + 4
VISIT: Final[i64] = FIRST_OWN_VERB + 5
ATTACK_PLAYER: Final[i64] = FIRST_OWN_VERB + 6
ABANDON: Final[i64] = FIRST_OWN_VERB + 7

_NO_DEAL: Final = "that needs your deal step, an empty stack and no foe"


def _may_cast(world: World, seat: i64) -> bool:
    return seat == world.active and not is_idle(world, seat)  # G8, G24


def _may_act(world: World, seat: i64) -> bool:
    return _may_cast(world, seat) and not world.stack


def _may_deal(world: World, seat: i64) -> bool:
    return world.step is DEAL and _may_act(world, seat) and foe_of(world, seat) == NOBODY


def _may_abandon(world: World, seat: i64) -> bool:
    """A swamp takes just what a rest gives, so one could otherwise lie there for ever (G4)."""
    if seat != world.active or world.stack or not definitions.has_revised_rules(world):
        return False
    has_rested = world.value(seat, definitions.FORCED_RESTS) > 0
    is_down = has_rested and world.value(seat, definitions.HEALTH) == 0
    return is_down and not death.cannot_lose(world, seat)


def can_use_something(world: World, seat: i64) -> bool:
    """All that a player holds is public, so asking only those who can act tells nothing (K24)."""
    for hook in world.hooks[QUICK]:
        if hook.frame.controller == seat and unmet(world, hook.frame) is None:
            return True
    return False


def offer_all(world: World, seat: i64, options: list[i64]) -> None:
    offer_abilities(world, seat, QUICK, options)  # G19
    if _may_cast(world, seat):
        _offer_spells(world, seat, options)
    if _may_deal(world, seat):
        _offer_gear(world, seat, options, True)
        _offer_deals(world, seat, options)
    elif world.step is AFFLICTIONS and _may_act(world, seat):
        _offer_gear(world, seat, options, False)
    elif world.step is LAND and _may_abandon(world, seat):
        options.append(make_option(ABANDON, pawn_of(world, seat).ref))


def _offer_spells(world: World, seat: i64, options: list[i64]) -> None:
    level = level_of(world, seat)
    if level > 0:
        for spell in world.cards(SPELLBOOK, 0):
            card = card_of(spell)
            if card.level > level:
                continue
            if card.ingredient and held_ingredient(world, seat, card.ingredient) is None:
                continue
            if unmet(world, casting_frame(world, seat, spell)) is None:
                options.append(make_option(CAST, spell.ref))
    scrolls = all_held(world, seat, SCROLL)
    if scrolls:
        for scroll in distinct(scrolls):
            if unmet(world, casting_frame(world, seat, scroll)) is None:
                options.append(make_option(READ, scroll.ref))


def _offer_gear(world: World, seat: i64, options: list[i64], may_strip: bool) -> None:
    for obj in world.play:
        if obj.controller == seat and obj.card.type_bit & ITEMS and card_of(obj).slot:
            if not obj.flags & EQUIPPED:
                options.append(make_option(EQUIP, obj.ref))
            elif may_strip:
                options.append(make_option(UNEQUIP, obj.ref))


def _offer_deals(world: World, seat: i64, options: list[i64]) -> None:
    location = location_at(world, place_of(world, seat))
    if location is not None:
        for ware in world.cards(WARES, 0):
            if not shops.why_not_buy(world, seat, ware, location):
                options.append(make_option(BUY, ware.ref))
        if not shops.why_not_visit(world, seat, location):
            options.append(make_option(VISIT, location.ref))
    offer_abilities(world, seat, SLOW, options)
    if world.value(seat, definitions.ATTACKS) == 0:
        for other in neighbours_of(world, seat):
            if not why_no_fight(world, seat, other):
                options.append(make_option(ATTACK_PLAYER, other))


def take(world: World, seat: i64, option: i64) -> None:
    verb, ref = verb_of(option), value_of(option)
    if verb == ACTIVATE:
        world.schedule(actions.ability_frame(world, ref))
    elif verb == ATTACK_PLAYER:
        combat.challenge(world, seat, ref)
    elif verb == ABANDON:
        death.perish(world, seat)
    elif verb == EQUIP:
        inventory.equip(world, world.get(ref))
    elif verb == UNEQUIP:
        inventory.unequip(world, world.get(ref))
    elif verb == BUY:
        shops.buy(world, seat, world.get(ref))
    elif verb == VISIT:
        shops.visit(world, seat, world.get(ref))
    else:
        world.schedule(casting_frame(world, seat, world.get(ref)))


def explain(observer: Observer, option: i64) -> Option:
    world, seat, verb, ref = observer.world, observer.seat, verb_of(option), value_of(option)
    if verb == ACTIVATE:
        return actions.explain_ability(observer, ref)
    thing, label = observer.thing(ref), observer.label(ref, seat)
    if verb == ATTACK_PLAYER:
        return Option("attack", f"attack {label}", targets=(thing,), intent="harm")
    if verb == ABANDON:
        return Option("abandon", "give up and die: resting has not woken you", thing.card, thing)
    obj = world.get(ref)
    if verb == EQUIP:
        old = inventory.worn_in_place_of(world, seat, obj)
        instead = "" if old is None else f" in place of {old.card.name}"
        return Option("equip", f"equip {label}{instead}", thing.card, thing)
    if verb == UNEQUIP:
        return Option("unequip", f"take off {label}", thing.card, thing)
    if verb == BUY:
        return Option("buy", f"buy {label} for {card_of(obj).price} gold", thing.card, thing)
    if verb == VISIT:
        return Option("visit", shops.visit_text(world, seat, obj), thing.card, thing)
    frame = casting_frame(world, seat, obj)
    if verb == READ:
        return actions.explain_start(observer, frame, "read", f"read {label}")
    return actions.explain_start(observer, frame, "play", f"cast {label}")


def why_not(world: World, seat: i64, obj: Obj) -> str | None:
    options: list[i64] = []
    offer_all(world, seat, options)
    stamps = [hook.stamp for hook in actions.abilities_of(world, obj.ref)]
    for option in options:
        if value_of(option) in (stamps if verb_of(option) == ACTIVATE else [obj.ref]):
            return None
    zone = world.config.pile_zones[pile_of(obj.ref)]
    if zone is SPELLBOOK or (pile_of(obj.ref) == PLAY and obj.card.type_bit == SCROLL):
        return _why_not_cast(world, seat, obj)
    if zone is WARES or zone is definitions.LOCATIONS:
        return _why_not_deal(world, seat, obj)
    if pile_of(obj.ref) != PLAY:
        return f"it is in the {zone.name.replace('_', ' ')}"
    if obj.card.type_bit == definitions.ADVENTURER:
        for other in neighbours_of(world, seat):
            if reason := why_no_fight(world, seat, other):
                return f"you cannot attack {seat_name(other)}: {reason}"
    inactive = inventory.why_inactive(world, obj)
    return inactive or _why_unusable(world, obj) or "it has no ability to use"


def _why_unusable(world: World, obj: Obj) -> str | None:
    hooks = actions.abilities_of(world, obj.ref)
    if (
        hooks
        and hooks[0].ability.channel == SLOW
        and not _may_deal(world, hooks[0].frame.controller)
    ):
        return _NO_DEAL
    return actions.obstacle_to(world, hooks[0].frame) if hooks else None


def _why_not_cast(world: World, seat: i64, obj: Obj) -> str | None:
    if seat != world.active:
        return "spells are cast only in your own turn"
    if is_idle(world, seat):
        return "you cannot cast while you rest, miss a turn or lie knocked out"
    frame = casting_frame(world, seat, obj)
    choice = unmet(world, frame)
    if choice is UNRESTRICTED:
        return UNRESTRICTED.obstacle(world, frame)
    for op in frame.program.ops:
        if isinstance(op, Requirement) and not op.possible(world, frame):
            return op.obstacle(world, frame)
    for op in frame.program.ops:
        is_barred = isinstance(op, ChooseTargets) and op.forbidder(world, frame) is not None
        if is_barred or (op is choice and isinstance(op, CardCost)):
            return cast(Choice, op).obstacle(world, frame)
    return "it has no legal target within range"


def _why_not_deal(world: World, seat: i64, obj: Obj) -> str:
    if not _may_deal(world, seat):
        return _NO_DEAL
    here = location_at(world, place_of(world, seat))
    if pile_of(obj.ref) == WARES.first_pile:
        return shops.why_not_buy(world, seat, obj, here)
    if here is not obj:
        return "you are not there"
    return _why_unusable(world, obj) or shops.why_not_visit(world, seat, obj)
