"""Fights with creatures and with players (G28 to G31)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.verbs.counters import gain_or_lose
from spellstack.effects.verbs.damage import combat_details, deal_damage
from spellstack.games.adventure.rules import FOUGHT, is_called_off, notify_fighters
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.definitions import ATTACK, ENGAGED, FIGHTING, RIVAL, card_of
from spellstack.games.magemaster.mechanics.inventory import give_token
from spellstack.games.magemaster.mechanics.missiles import defend, fire_missiles, is_standing
from spellstack.games.magemaster.mechanics.players import (
    creature_facing,
    foe_of,
    is_alive,
    is_conscious,
    pawn_of,
    rival_of,
    stat_of_player,
)
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import expire
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.world import World

CHALLENGED: Final = EventKind("attack", "{seat} attacks {subject}.")
RECOVERED: Final = EventKind("recover", "{subject} stays on its hex, healed.")


def is_fight_due(world: World) -> bool:
    seat = world.active
    if not is_conscious(world, seat):
        return False
    if rival_of(world, seat) != NOBODY:
        return not world.value(seat, FIGHTING)
    creature = creature_facing(world, seat)
    return creature is not None and not creature.flags & ENGAGED


def challenge(world: World, seat: i64, defender: i64) -> None:
    """The fight follows once both have passed (G7)."""
    world.set_value(seat, RIVAL, defender + 1)
    world.add_value(seat, definitions.ATTACKS, 1)
    world.unchecked = True
    record(world, Event(CHALLENGED, seat, defender))


def end_encounter(world: World) -> None:
    """G19."""
    expire(world, definitions.END_OF_ENCOUNTER)
    if world.value(world.active, FIGHTING):
        world.set_value(world.active, FIGHTING, 0)
        world.set_value(world.active, RIVAL, 0)


@final
class Engage(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        if world.value(seat, FIGHTING):
            end_encounter(world)
        foe = foe_of(world, seat)
        if foe == NOBODY:
            return
        if not is_called_off(world, seat, foe):
            world.set_value(seat, FIGHTING, 1)
            record(world, Event(FOUGHT, seat, foe))
        elif is_seat(foe):
            world.set_value(seat, RIVAL, 0)
        if not is_seat(foe):
            creature = world.edit(foe)
            creature.flags |= ENGAGED
            if creature.flags & definitions.FELLED:
                world.suspect(foe)


def _is_off(world: World) -> bool:
    """Whether the fight of this step was forbidden (G33)."""
    return world.config.restricts and not world.value(world.active, FIGHTING)


@final
class FireMissiles(Op):
    def __init__(self, path: str, by_defender: bool) -> None:
        super().__init__(path)
        self.by_defender = by_defender

    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        if self.by_defender:
            seat = rival_of(world, seat)
        if seat == NOBODY or _is_off(world):
            return
        foe = foe_of(world, seat)
        # A new creature has had its own volley.
        if is_seat(foe) or not world.value(seat, definitions.VOLLEYED):
            fire_missiles(world, seat, foe)


def _foe_at_hand(world: World) -> i64:
    """Whom the active player still has to trade blows with, or NOBODY."""
    seat = world.active
    foe = foe_of(world, seat)
    if not is_alive(world, seat) or not is_standing(world, foe) or _is_off(world):
        return NOBODY
    if is_seat(foe):
        return foe
    # One that has only just appeared gets a fight of its own. One whose foe lies unconscious is
    # about to leave (G30).
    if world.get(foe).flags & ENGAGED and is_conscious(world, seat):
        return foe
    return NOBODY


@final
class NotifyFighters(Op):
    """What works as one fights comes after the missiles (G28)."""

    def run(self, world: World, frame: Frame) -> None:
        foe = _foe_at_hand(world)
        if foe != NOBODY:
            notify_fighters(world, world.active, foe)


@final
class ExchangeBlows(Op):
    """Both strike at once, so both blows are measured before either lands."""

    def run(self, world: World, frame: Frame) -> None:
        seat, foe = world.active, _foe_at_hand(world)
        if foe == NOBODY:
            return
        blow, pawn = _blow_of(world, seat), pawn_of(world, seat).ref
        combat = combat_details(world)
        if is_seat(foe):
            blow -= defend(world, foe, blow)
            answer = _blow_of(world, foe)
            answer -= defend(world, seat, answer)
            deal_damage(world, foe, pawn_of(world, foe).ref, seat, answer, combat)
        else:
            answer = stat_of(world, world.get(foe), ATTACK)
            deal_damage(world, NOBODY, foe, seat, answer - defend(world, seat, answer), combat)
        deal_damage(world, seat, pawn, foe, blow, combat)


def _blow_of(world: World, seat: i64) -> i64:
    if not is_conscious(world, seat):
        return 0
    return stat_of_player(world, seat, ATTACK)


def claim_reward(world: World, creature: Obj) -> None:
    """For the player who faced it (G29)."""
    seat, card = creature.controller, card_of(creature)
    if is_alive(world, seat):
        gain_or_lose(world, seat, definitions.GOLD, card.reward, creature.ref)
        gain_or_lose(world, seat, definitions.CARCASSES, 1, creature.ref)
        if card.ingredient:
            give_token(world, world.config.cards[card.ingredient], seat, "takes {} from the kill")


def heal_creatures(world: World) -> None:
    """G30."""
    for obj in world.play:
        if obj.card.type_bit == definitions.CREATURE and (obj.damage or obj.flags & ENGAGED):
            healed = world.edit(obj.ref)
            healed.damage = 0
            healed.flags &= ~ENGAGED
            record(world, Event(RECOVERED, obj.controller, obj.ref))
