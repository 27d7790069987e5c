"""An ability that works from a hidden card shows that card as it does (K32)."""

from typing import final

from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Effect
from spellstack.effects.verbs.branches import YES, May
from spellstack.effects.verbs.cards import show_cards
from spellstack.effects.verbs.forms import turn_up
from spellstack.effects.verbs.jumps import Jump, JumpUnless, JumpUnlessChosen
from spellstack.effects.verbs.picks import ClearLocal
from spellstack.kernel.knowledge import rename_in, reveal
from spellstack.kernel.objects import FACE_DOWN
from spellstack.kernel.programs import WHILE_FACE_DOWN, Frame, Op
from spellstack.kernel.refs import EVERYONE, NOBODY, pile_of
from spellstack.kernel.world import World


@final
class ShowSource(Requirement):
    """In a draft, it waits until that is complete."""

    def __init__(self) -> None:
        super().__init__("show")

    def run(self, world: World, frame: Frame) -> None:
        if not frame.drafting():
            self.pay(world, frame)

    def pay(self, world: World, frame: Frame) -> None:
        ref = frame.source
        obj = world.find(ref)
        if obj is not None and obj.flags & FACE_DOWN:
            reveal(world, [ref], EVERYONE)  # It may be one that cannot be turned up.
            turn_up(world, ref, NOBODY)
        elif obj is not None and world.config.pile_observers[pile_of(ref)] != EVERYONE:
            rename_in(frame, {ref: show_cards(world, [ref], obj.controller, True)[0]})


def offer_to_show(node: Node, ops: list[Op]) -> list[Op]:
    """Puts a question before some ops. If it is declined, nobody else is told (K32)."""
    slot = node.local("shown", 0)
    may = May(node.where("ask"), YOU, slot, [], "reveal it")
    may.is_secret = True
    test = JumpUnlessChosen(node.where("test"), slot, YES, len(ops))
    return [ClearLocal(node.where("clear"), slot), may, test, *ops]


def is_private(node: Node, ops: list[Op]) -> bool:
    """Whether all that some effects do is change their own card, where nobody else can see it."""
    if WHILE_FACE_DOWN in node.scope.places:
        return False
    effects = [op for op in ops if not isinstance(op, (Jump, JumpUnless))]
    return all(isinstance(op, Effect) and op.is_private for op in effects)
