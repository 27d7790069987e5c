"""Who "opponent" is among several: each of them, unless the card has singled one out (M61)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.pickers import Pick
from spellstack.effects.queries.selectors import YOU, Opponents
from spellstack.effects.syntax.names import TARGET, Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import PLAYERS, Things
from spellstack.effects.syntax.scope import OPPONENT
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import value_of
from spellstack.kernel.world import World

CHOSEN_OPPONENT: Final = "an opponent of your choice"
SINGLED_OUT: Final = EventKind("choose", "{seat} chooses {subject} for {source}.")


def are_several(node: Node, things: Things) -> bool:
    return node.vocabulary.singles_out and isinstance(things, Opponents)


def single_out(node: Node, slot: i64, first: str = "that opponent") -> None:
    """From here on, "opponent" is the player in a local."""
    node.scope.names[OPPONENT] = Name(slot, PLAYERS, first, "that opponent", TARGET)


@final
class ChooseOpponent(Pick):
    def missing(self, world: World, frame: Frame) -> i64:
        return 1  # Whoever was chosen in an earlier round of a loop.

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        return self.pool.select(world, frame)

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.set_one(self.slot, value_of(option))
        record(world, Event(SINGLED_OUT, frame.controller, value_of(option), frame.source))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose an opponent for {observer.name(frame.source, observer.seat)}."


def one_player(node: Node) -> Node:
    """For a key with room for one player. If it means several opponents, you choose among them."""
    if node.vocabulary.singles_out and node.value == OPPONENT and are_several(node, node.things()):
        name = Name(node.local(OPPONENT, PLAYERS), PLAYERS)
        node.scope.prepare(ChooseOpponent(node.where(OPPONENT), "choose", YOU, node.things(), name))
        single_out(node, name.slot, CHOSEN_OPPONENT)
    return node
