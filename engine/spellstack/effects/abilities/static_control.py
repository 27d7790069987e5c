"""The static ability that gives control of cards for as long as it applies to them."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.statics import WHILE, read_condition
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import HARM, Abilities
from spellstack.effects.syntax.places import while_so
from spellstack.effects.verbs.control import CONTROL, Claim, ControlEffect, update_control
from spellstack.kernel import needs
from spellstack.kernel.layers import CONTINUOUS, Continuous
from spellstack.kernel.programs import Frame, Locals
from spellstack.kernel.refs import PLAY, pile_of
from spellstack.kernel.world import World


@final
class StaticClaim(Claim):
    def __init__(self, node: Node) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(), card.locals, CONTROL)
        self.on = node["control"].permanents(HARM)
        self.condition = read_condition(node)
        self.former = ControlEffect(node)
        card.needs.features |= needs.LAYERS
        card.needs.global_abilities["control"] = KEEP_CONTROL
        node.register(self)

    def claims(self, world: World, frame: Frame, ref: i64) -> bool:
        condition = self.condition
        is_among = self.on.includes(world, frame, ref)
        return is_among and (condition is None or condition.holds(world, frame))


@final
class KeepControl(Continuous):
    """It is global, since control must go back once a static claim has ended."""

    def maintain(self, world: World, frame: Frame) -> None:
        for hook in world.hooks[CONTROL]:
            claim = hook.ability
            if isinstance(claim, StaticClaim):
                for obj in claim.on.objects(world, hook.frame):
                    if pile_of(obj.ref) == PLAY and claim.claims(world, hook.frame, obj.ref):
                        world.note(claim)
                        claim.former.keep_place(world, obj)
        held = [h.holder for h in world.hooks[CONTROL] if isinstance(h.ability, ControlEffect)]
        for ref in dict.fromkeys(held):
            if world.spend_effort(len(world.hooks[CONTROL])):
                update_control(world, ref)


KEEP_CONTROL: Final = KeepControl("", "keep control", Locals(), CONTINUOUS)


def _control(node: Node) -> Abilities:
    if node.scope.is_global:
        node.report("a global ability is nobody's, so nobody could get control")
    claim = StaticClaim(node)
    return Abilities(while_so(node.scope, claim.condition, f"you control {claim.on.text}"), [claim])


FORMS: Final[list[Form]] = [
    Form(
        ABILITY,
        "control",
        _control,
        "You control these cards for as long as it applies to them.",
        {"control": shapes.THINGS.needed("Which cards in play."), **WHILE},
        '{"control": "host"}',
    )
]
