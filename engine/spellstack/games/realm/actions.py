"""What a player with priority can do, what each option says, and why a card is not among them."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.abilities import actions
from spellstack.effects.abilities.actions import ACTIVATE, FIRST_OWN_VERB, QUICK, SLOW
from spellstack.games.adventure.rules import why_no_fight
from spellstack.games.realm.definitions import CHARACTER, ENEMIES, HAND, TROPHIES
from spellstack.games.realm.mechanics.combat import TROPHY_PRICE, trade_trophies
from spellstack.games.realm.mechanics.players import character_of
from spellstack.games.realm.turn import PREPARE
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import PLAY, make_option, pile_of, seat_name, value_of, verb_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

CAST: Final[i64] = FIRST_OWN_VERB
TRADE: Final[i64] = FIRST_OWN_VERB + 1


def _is_preparing(world: World, seat: i64) -> bool:
    return seat == world.active and world.step is PREPARE and not world.stack


def offer_all(world: World, seat: i64, options: list[i64]) -> None:
    hand = world.cards(HAND, seat)
    for spell in hand:
        if actions.is_first_copy(hand, spell) and actions.can_play(world, seat, spell):
            options.append(make_option(CAST, spell.ref))
    actions.offer_abilities(world, seat, QUICK, options)
    if world.hooks[SLOW] and _is_preparing(world, seat):
        actions.offer_abilities(world, seat, SLOW, options)
    if seat == world.active and not world.stack and world.value(seat, TROPHIES) >= TROPHY_PRICE:
        character = character_of(world, seat)
        assert character is not None
        options.append(make_option(TRADE, character.ref))


def take(world: World, seat: i64, option: i64) -> None:
    if verb_of(option) == ACTIVATE:
        world.schedule(actions.ability_frame(world, value_of(option)))
    elif verb_of(option) == CAST:
        world.schedule(actions.play_frame(seat, world.get(value_of(option))))
    else:
        trade_trophies(world, seat)


def explain(observer: Observer, option: i64) -> Option:
    if verb_of(option) == ACTIVATE:
        return actions.explain_ability(observer, value_of(option))
    if verb_of(option) == TRADE:
        trader = observer.thing(value_of(option))
        text = f"trade trophies worth {TROPHY_PRICE} for 1 Strength"
        return Option("trade", text, trader.card, trader)
    spell = observer.world.get(value_of(option))
    frame = actions.play_frame(observer.seat, spell)
    return actions.explain_start(observer, frame, "play", f"cast {spell.card.name}")


def why_not(world: World, seat: i64, obj: Obj) -> str | None:
    zone = world.config.pile_zones[pile_of(obj.ref)]
    if zone is HAND and pile_of(obj.ref) == HAND.pile(seat):
        return actions.obstacle_to(world, actions.play_frame(seat, obj))
    if pile_of(obj.ref) != PLAY:
        return f"it is not yours: it is in the zone {zone.name}"
    if obj.controller != seat:
        is_enemy = obj.card.type_bit & ENEMIES != 0
        return (why_no_fight(world, seat, obj.ref) if is_enemy else "") or "it is not yours"
    if obj.card.type_bit == CHARACTER and not actions.abilities_of(world, obj.ref):
        for other in world.seats_from(seat)[1:]:
            if reason := why_no_fight(world, seat, other):
                return f"you cannot attack {seat_name(other)}: {reason}"
    too_soon = "that needs your prepare step and an empty stack"
    return actions.why_not_activate(
        world, obj.ref, None if _is_preparing(world, seat) else too_soon
    )
