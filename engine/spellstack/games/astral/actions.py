"""What a player with priority can do, what each option says, and why a card is not among them."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.abilities.actions import (
    ACTIVATE,
    FIRST_OWN_VERB,
    SLOW,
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


def offer_all(world: World, seat: i64, options: list[i64]) -> None:
    if world.step is not MAIN or world.stack:
        return
    hand = first_copies(world.cards(HAND, seat))
    budget = spending_power(world, COST, world.value(seat, MANA))
    for obj in hand:
        if obj.card.least_cost <= budget and _can_afford_and_play(world, seat, obj):
            options.append(make_option(PLAY_CARD, obj.ref))
    offer_abilities(world, seat, SLOW, options)
    if world.value(seat, SACRIFICES) == 0:  # A8
        for obj in hand:
            options.append(make_option(SACRIFICE_CARD, obj.ref))


def _can_afford_and_play(world: World, seat: i64, obj: Obj) -> bool:
    """For a card whose least cost is within reach. Most need no closer look than this."""
    if card_of(obj).is_plain and not world.hooks[COST.channel]:
        return obj.card.type_bit != CREATURE or has_room(world, seat)
    return can_play(world, seat, obj)


def take(world: World, seat: i64, option: i64) -> None:
    verb, ref = verb_of(option), value_of(option)
    if verb == ACTIVATE:
        world.schedule(ability_frame(world, ref))
    elif verb == PLAY_CARD:
        world.schedule(play_frame(seat, world.get(ref)))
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
    return explain_start(observer, play_frame(observer.seat, obj), "play", text)


def why_not(world: World, seat: i64, obj: Obj) -> str | None:
    zone = world.config.pile_zones[pile_of(obj.ref)]
    if zone is not HAND and pile_of(obj.ref) != PLAY:
        return f"it is in the {zone.name}, not in your hand"
    if world.step is not MAIN or world.stack:
        return "that needs your casting phase and an empty stack"
    if zone is HAND:
        return obstacle_to(world, play_frame(seat, obj))
    return why_not_activate(world, obj.ref)
