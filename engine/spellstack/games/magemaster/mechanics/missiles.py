"""Missiles: when the waiting ones strike, what a kill by them means, and defence (G26, G28)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.rules import DESTROYED, rules_of
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.definitions import DEFENDED, FELLED, has_revised_rules
from spellstack.games.magemaster.mechanics.players import foe_of, is_alive, rival_of, stat_of_player
from spellstack.kernel.events import Event, EventKind, notify, propose, record
from spellstack.kernel.hooks import hook_up, remove_hook
from spellstack.kernel.layers import is_layer_effect
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY, PLAY, is_object, is_seat, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import LEAVE

MISSILE: Final = "missile"  # The subtype.


def is_standing(world: World, ref: i64) -> bool:
    if is_seat(ref):
        return is_alive(world, ref)
    creature = world.find(ref)
    return creature is not None and not rules_of(world).is_dying(world, creature)


@final
class VolleyEvent(EventKind):
    """Its subject presents itself to a player's missiles, until it is dead (K21)."""

    def still_applies(self, world: World, event: Event) -> bool:
        # Two players' volleys fly at once, so the first to be told does not stop the other (G31).
        is_mutual = is_seat(event.subject) and has_revised_rules(world)
        is_loosed = event.amount > 0 and (is_mutual or is_alive(world, event.seat))
        return is_loosed and is_standing(world, event.subject)

    def commit(self, world: World, event: Event) -> None:
        notify(world, event)


VOLLEY: Final[EventKind] = VolleyEvent("volley", "")
PARRIED: Final = EventKind("defend", "{seat}'s defence stops {amount} of {source}'s damage.")


def fire_missiles(world: World, seat: i64, foe: i64) -> None:
    if world.hooks[VOLLEY.before]:
        if has_revised_rules(world):
            world.set_value(seat, definitions.VOLLEYED, 1)
        propose(world, Event(VOLLEY, seat, foe, NOBODY, 1))


def has_creature_ahead(world: World, seat: i64) -> bool:
    """Whether a new missile has a target although no blow has been struck (G28)."""
    return has_revised_rules(world) and is_object(foe_of(world, seat))


def defend(world: World, seat: i64, attack: i64) -> i64:
    """What a player's defence stops of an attack. In a fight each point of it counts once (G31)."""
    defence = stat_of_player(world, seat, definitions.DEFENCE)
    if rival_of(world, seat) == NOBODY or not has_revised_rules(world):
        return min(defence, attack)
    stopped = max(min(defence - world.value(seat, DEFENDED), attack), 0)
    world.add_value(seat, DEFENDED, stopped)
    return stopped


def damage_of(world: World, source: i64, victim: i64, amount: i64) -> i64:
    dealer = world.last_known(source)
    if dealer is None or not is_seat(victim) or not has_revised_rules(world):
        return amount
    if dealer.flags & FELLED:  # G28
        return 0
    if MISSILE not in dealer.card.subtypes:
        return amount
    stopped = defend(world, victim, amount)  # G26
    if stopped > 0:
        record(world, Event(PARRIED, victim, victim, source, stopped))
    return amount - stopped


def check_kill(world: World, damage: Event) -> None:
    """A creature that a waiting missile kills keeps only the abilities that wait for its end."""
    if is_seat(damage.subject) or not has_revised_rules(world):
        return
    dealer = world.last_known(damage.source)
    if dealer is None or pile_of(dealer.ref) != PLAY or MISSILE not in dealer.card.subtypes:
        return
    if not is_standing(world, damage.subject):
        world.edit(damage.subject).flags |= FELLED
        kept = [DESTROYED.before, DESTROYED.after, LEAVE.before, LEAVE.after]
        kept.append(definitions.TOUGHNESS.channel)
        for hook in world.all_hooks.copy():
            is_kept = hook.ability.channel in kept or is_layer_effect(hook)
            if hook.holder == damage.subject and not is_kept:
                remove_hook(world, hook)


def revive(world: World, creature: Obj) -> None:
    """A felled creature that a card has saved gets its printed abilities back (G35)."""
    world.edit(creature.ref).flags &= ~FELLED
    kept = [hook.ability for hook in world.all_hooks if hook.holder == creature.ref]
    hook_up(world, creature, [each for each in creature.card.abilities if each not in kept])
