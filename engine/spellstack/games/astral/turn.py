"""What happens by itself in each step (A3, A6, A12 to A14). Their order is in `chart.py`."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.rules import rules_of
from spellstack.effects.verbs.cards import DealOpeningHands, draw_for_turn
from spellstack.effects.verbs.damage import combat_details, deal_damage
from spellstack.effects.verbs.durations import EndEffects
from spellstack.games.astral.definitions import ATTACK, LAST_LANE, MANA, POWER, WAITING
from spellstack.games.astral.mechanics.slots import creature_at
from spellstack.kernel.events import REPLACING, Event, EventKind, emit, propose
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.turns import AGAIN, ALWAYS, IF_TRIGGERED, NEVER, Step
from spellstack.kernel.world import World

OPENING_HAND: Final = 7

WON_ROLL: Final = EventKind("roll", "{seat} wins the die roll, and starts.")


def _facing(world: World, attacker: Obj) -> i64:
    opponent = world.seat_after(attacker.controller)
    defender = creature_at(world, opponent, attacker.place)
    if defender is None:
        return opponent
    return defender.ref


@final
class AttackEvent(EventKind):
    """Its subject attacks its target. There is no retaliation (A13)."""

    def still_applies(self, world: World, event: Event) -> bool:
        attacker = world.find(event.subject)
        if event.amount == 0 or attacker is None or attacker.controller != event.seat:
            return False
        return not rules_of(world).is_dying(world, attacker)

    def commit(self, world: World, event: Event) -> None:
        attacker = world.get(event.subject)
        # A "before" ability may have changed the lane.
        if world.frames[-1].program is REPLACING and event.target != _facing(world, attacker):
            event = event.with_amount(event.amount)
            event.target = _facing(world, attacker)
        emit(world, event)
        attack = stat_of(world, attacker, ATTACK)
        deal_damage(world, event.seat, event.subject, event.target, attack, combat_details(world))

    def narrate(self, observer: Observer, event: Event) -> str:
        attacker = observer.world.get(event.subject)
        harmless = "" if stat_of(observer.world, attacker, ATTACK) > 0 else " for 0"
        attack = f"{observer.name(event.subject)} attacks {observer.name(event.target)}"
        return f"Slot {attacker.place}: {attack}{harmless}."


ATTACKED: Final = AttackEvent("strike", "")


@final
class BeginTurn(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        world.set_value(seat, MANA, world.value(seat, POWER))
        for obj in world.play:
            if obj.flags & WAITING and obj.controller == seat:
                world.edit(obj.ref).flags &= ~WAITING
        draw_for_turn(world, seat)


@final
class NextAttack(Op):
    """One attack to a step, so that deaths and triggers settle between them (A12)."""

    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        last = world.value(seat, LAST_LANE)
        attacker: Obj | None = None
        for obj in world.play:
            ready = obj.controller == seat and obj.place > last and not obj.flags & WAITING
            if ready and (attacker is None or obj.place < attacker.place):
                attacker = obj
        if attacker is None:
            return
        world.exit = AGAIN
        world.set_value(seat, LAST_LANE, attacker.place)
        target = _facing(world, attacker)
        propose(world, Event(ATTACKED, seat, attacker.ref, attacker.ref, 1, target=target))


START: Final = Step("start", "turn", IF_TRIGGERED, [BeginTurn("begin")], begins_turn=True)
MAIN: Final = Step("main", "casting phase", ALWAYS)
END: Final = Step("end", "end step", IF_TRIGGERED)

STEPS: Final = [
    Step("setup", "set-up", NEVER, [DealOpeningHands(OPENING_HAND, WON_ROLL)]),
    START,
    MAIN,
    Step("attack", "attack step", IF_TRIGGERED, [NextAttack("attack")]),
    END,
    Step("cleanup", "cleanup", IF_TRIGGERED, [EndEffects()]),
]
