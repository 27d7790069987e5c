"""The numbers that cards can read, and that have to be worked out."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.abilities.prices import ChooseX
from spellstack.effects.syntax.parts import OBJECTS, Amount, Attribute
from spellstack.games.metamancers.definitions import (
    HEALTH,
    METAMANCER,
    WEAPON_MASTERY,
    card_of,
    fixture_of,
)
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, STACK, capped, is_seat, pile_of
from spellstack.kernel.world import World


@final
class PrintedCost(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        return card_of(obj).cost.total


@final
class MetalCost(Attribute):
    def __init__(self, name: str, metal: i64) -> None:
        super().__init__(f"{name} cost", OBJECTS, "How much of this metal its printed cost names.")
        self.metal = metal

    def of_object(self, world: World, obj: Obj) -> i64:
        return card_of(obj).cost.named[self.metal]


@final
class ChosenX(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        frame = obj.frame
        if frame is not None and pile_of(obj.ref) == STACK:
            for op in frame.program.ops:
                if isinstance(op, ChooseX):
                    return frame.number(op.slot)
        return 0


@final
class FullHealth(Attribute):
    def of_seat(self, world: World, seat: i64) -> i64:
        metamancer = fixture_of(world, seat, METAMANCER)
        return 0 if metamancer is None else card_of(metamancer).life

    def of_object(self, world: World, obj: Obj) -> i64:
        return stat_of(world, obj, HEALTH)


@final
class WeaponAmount(Amount):
    """An amount in a weapon's effect, doubled if its bearer has Weapon Mastery (M33)."""

    def __init__(self, amount: Amount) -> None:
        super().__init__(amount.text)
        self.stand_for(amount)
        self.opposite, self.counted = amount.opposite, amount.counted
        self.amount = amount

    def value(self, world: World, frame: Frame) -> i64:
        amount = self.amount.value(world, frame)
        weapon = world.last_known(frame.source)
        host = NOBODY if weapon is None else weapon.host
        bearer = fixture_of(world, host, METAMANCER) if is_seat(host) else world.last_known(host)
        mastered = bearer is not None and stat_of(world, bearer, WEAPON_MASTERY) > 0
        return capped(2 * amount) if mastered else amount
