"""What a player with priority can do, what each option says, and why a card is not among them."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.abilities.actions import (
    ACTIVATE,
    FIRST_OWN_VERB,
    QUICK,
    SLOW,
    abilities_of,
    ability_frame,
    can_play,
    explain_ability,
    explain_start,
    first_copies,
    obstacle_to,
    offer_abilities,
    play_frame,
    spending_power,
    why_not_activate,
)
from spellstack.effects.abilities.ways import (
    first_draft,
    offer_other_ways,
    shown_draft,
    why_no_way,
)
from spellstack.games.astral.definitions import (
    COST,
    CREATURE,
    GRAVEYARD,
    HAND,
    MANA,
    POWER,
    SACRIFICES,
    card_of,
)
from spellstack.games.astral.mechanics.slots import has_room
from spellstack.games.astral.turn import MAIN
from spellstack.kernel.events import Event, EventKind, emit
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, PLAY, make_option, pile_of, value_of, verb_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import move
from spellstack_wire.views import Option

PLAY_CARD: Final[i64] = FIRST_OWN_VERB
SACRIFICE_CARD: Final[i64] = FIRST_OWN_VERB + 1

SACRIFICED: Final = EventKind(
    "sacrifice_from_hand", "{seat} sacrifices {subject}, and has {amount} power."
)
SACRIFICED.subject_reacts = True


def is_casting_phase(world: World) -> bool:
    return world.step is MAIN and not world.stack


def offer_all(world: World, seat: i64, options: list[i64]) -> None:
    if is_casting_phase(world):
        _offer_usual(world, seat, options)
    if world.config.permits:
        offer_other_ways(world, seat, PLAY_CARD, options)
    if world.hooks[QUICK]:
        offer_abilities(world, seat, QUICK, options)


def _offer_usual(world: World, seat: i64, options: list[i64]) -> None:
    hand = first_copies(world.cards(HAND, seat))
    budget = spending_power(world, COST, world.value(seat, MANA))
    is_usual = not world.hooks[COST.channel] and not world.config.restricts
    is_full = not has_room(world, seat)
    for obj in hand:
        if obj.card.least_cost > budget:
            continue
        if is_usual and card_of(obj).is_plain:  # Most need no closer look than this.
            is_playable = not is_full or obj.card.type_bit != CREATURE
        else:
            is_playable = can_play(world, seat, obj)
        if is_playable:
            options.append(make_option(PLAY_CARD, obj.ref))
    offer_abilities(world, seat, SLOW, options)
    if world.value(seat, SACRIFICES) == 0:  # A8
        for obj in hand:
            options.append(make_option(SACRIFICE_CARD, obj.ref))


def take(world: World, seat: i64, option: i64) -> None:
    verb, ref = verb_of(option), value_of(option)
    if verb == ACTIVATE:
        world.schedule(ability_frame(world, ref))
    elif verb == PLAY_CARD:
        world.schedule(first_draft(world, seat, world.get(ref)))
    else:
        obj = world.get(ref)
        world.add_value(seat, SACRIFICES, 1)
        world.add_value(seat, POWER, 1)
        world.add_value(seat, MANA, 1)
        gone = move(world, obj, GRAVEYARD.pile(obj.owner))
        emit(world, Event(SACRIFICED, seat, gone.ref, NOBODY, world.value(seat, POWER)))


def explain(observer: Observer, option: i64) -> Option:
    verb, ref = verb_of(option), value_of(option)
    if verb == ACTIVATE:
        return explain_ability(observer, ref)
    obj, thing = observer.world.get(ref), observer.thing(ref)
    if verb == SACRIFICE_CARD:
        return Option("sacrifice", f"sacrifice {thing.name}", thing.card, thing)
    text = f"{'summon' if obj.card.type_bit == CREATURE else 'cast'} {thing.name}"
    return explain_start(observer, shown_draft(observer.world, observer.seat, obj), "play", text)


def why_not(world: World, seat: i64, obj: Obj) -> str | None:
    too_soon = (
        None if is_casting_phase(world) else "that needs your casting phase and an empty stack"
    )
    unusable = why_not_activate(world, obj.ref, too_soon)
    if pile_of(obj.ref) == PLAY or unusable is None:
        return unusable
    zone = world.config.pile_zones[pile_of(obj.ref)]
    reason: str | None = f"it is in the {zone.name}, not in your hand"
    if zone is HAND:
        reason = too_soon or obstacle_to(world, play_frame(seat, obj))
    elif abilities_of(world, obj.ref):
        reason = unusable
    return why_no_way(world, seat, obj, reason)
