"""Kills that take several spells or items, which no trial of a single one would find."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.adventure.pawns import place_of
from spellstack.games.magemaster.definitions import ATTACK, DEFENCE, ENGAGED, MAGE, USE, card_of
from spellstack.games.magemaster.heuristics.quest import Quest
from spellstack.games.magemaster.heuristics.routes import FAR, TURN, WOUND
from spellstack.games.magemaster.heuristics.uses import Use
from spellstack.games.magemaster.mechanics.casting import reaches
from spellstack.games.magemaster.mechanics.missiles import MISSILE
from spellstack.games.magemaster.mechanics.players import creature_facing, stat_of_player
from spellstack.games.magemaster.rules import RULES
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.world import World

MIN_SETBACK: Final[i64] = 12 * TURN  # For each rival. A death that costs one less is not sought.


def damage_to(world: World, quest: Quest, use: Use, victim: i64) -> i64:
    """A victim that is no seat stands for any creature."""
    damage = use.damage * (2 if use.is_spell and quest.rank == MAGE else 1)
    if is_seat(victim) and MISSILE in use.card.subtypes:
        damage -= stat_of_player(world, victim, DEFENCE)
    return max(damage, 0) if use.is_aimed or not is_seat(victim) else 0


def firepower(world: World, quest: Quest, victim: i64) -> i64:
    """The damage of all that a player could use up on them at once."""
    is_near = not is_seat(victim) or reaches(world, quest.seat, place_of(world, victim))
    total: i64 = 0
    for obj in quest.supplies():
        most: i64 = 0
        for use in quest.uses[obj.card.id]:
            if use.damage > 0 and (is_near or card_of(obj).casts):
                most = max(most, damage_to(world, quest, use, victim))
        total += most * obj.counters.get(USE, 1)
    return total


def life_of(world: World, victim: i64) -> i64:
    if is_seat(victim):
        return world.value(victim, RULES.life) + 1  # G4
    return RULES.remaining(world, world.get(victim))


def victim_of(world: World, quest: Quest, use: Use, greed: i64, shot: i64) -> i64:
    """Whom it pays to shoot dead now, with this among the shots. A point of damage costs `shot`."""
    seat = quest.seat
    if use.damage == 0 or world.stack or seat != world.active:
        return NOBODY
    creature = creature_facing(world, seat)
    if creature is not None:
        life, gain = life_of(world, creature.ref), card_of(creature).reward * greed // 100
        if not creature.flags & ENGAGED:
            wound = max(stat_of(world, creature, ATTACK) - stat_of_player(world, seat, DEFENCE), 0)
            gain *= int(stat_of_player(world, seat, ATTACK) < life)
            gain += FAR if wound >= quest.health else WOUND * wound
        pays = life <= firepower(world, quest, NOBODY) and gain > shot * max(life, use.damage)
        return creature.ref if pays else NOBODY
    rivals = world.seats_from(seat)[1:]
    for rival in rivals:
        can_kill = firepower(world, quest, rival) >= life_of(world, rival) > 0
        if can_kill and Quest(world, rival).death(world) > MIN_SETBACK * len(rivals):
            return rival
    return NOBODY
