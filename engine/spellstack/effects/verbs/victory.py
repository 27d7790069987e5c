"""The verb that ends the game."""

from typing import Final, final

from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Effect
from spellstack.effects.verbs.define import bare_verb
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World


@final
class Win(Effect):
    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), "you win the game")
        self.detail = f"by {node.scope.card.name}"

    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        if not world.is_out(seat) and world.rules.can_win(world, seat):
            world.finish(seat, "victory", self.detail)


FORMS: Final[list[Form]] = [bare_verb("win", Win, "You win the game.")]
