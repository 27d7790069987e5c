"""Creatures that strike first, or twice (M28)."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.statics import WHILE, read_condition
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import HELP, Abilities
from spellstack.effects.syntax.places import while_so
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.world import World

STRIKE_ORDER: Final = new_channel()

USUAL: Final = 0
FIRST: Final = 1
TWICE: Final = 2
_ORDERS: Final = {"first": FIRST, "twice": TWICE}


@final
class StrikeOrder(Ability):
    def __init__(self, node: Node) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where("strike"), card.locals, STRIKE_ORDER)
        self.order: i64 = node["strike"].look_up(_ORDERS, "order")
        self.on = node.get("on", "self").permanents(HELP)
        self.attacking: bool | None = node["attacking"].value if node.has("attacking") else None
        self.condition = read_condition(node)
        node.register(self)

    def applies(self, world: World, frame: Frame, ref: i64, is_attacker: bool) -> bool:
        if self.attacking is not None and self.attacking != is_attacker:
            return False
        if not self.on.includes(world, frame, ref):
            return False
        condition = self.condition
        return condition is None or condition.holds(world, frame)


def strike_order(world: World, ref: i64, is_attacker: bool) -> i64:
    order: i64 = USUAL
    world.effort += len(world.hooks[STRIKE_ORDER])
    for hook in world.hooks[STRIKE_ORDER]:
        ability = cast(StrikeOrder, hook.ability)
        if ability.order > order and ability.applies(world, hook.frame, ref, is_attacker):
            world.note(ability)
            order = ability.order
    return order


def _strike(node: Node) -> Abilities:
    node.scope.is_static = True
    ability = StrikeOrder(node)
    text = f"{ability.on.each()} strikes first{', and then again,' * (ability.order == TWICE)}"
    if ability.attacking is None:
        text += " in combat"
    else:
        text += " when it attacks" if ability.attacking else " when it is attacked"
    return Abilities(while_so(node.scope, ability.condition, text), [ability])


FORMS: Final = [
    Form(
        ABILITY,
        "strike",
        _strike,
        "Creatures strike before the others in a combat. One that dies of it deals no damage.",
        {
            "strike": shapes.WORD.of(("first", "twice")).needed(
                "With `twice` they strike first, and again with the others."
            ),
            "on": shapes.THINGS.optional("Which creatures; this one by default."),
            "attacking": shapes.FLAG.optional("Only as they attack, or only as they are attacked."),
            **WHILE,
        },
        '{"strike": "first"}',
    )
]
