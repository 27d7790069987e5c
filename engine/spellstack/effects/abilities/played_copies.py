"""The copies of cards that the verb `play` makes, and removes if they are not played (K28)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import LocalOp, Things
from spellstack.effects.verbs.pools import CardSource
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import COPY
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, is_seat
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, remove_object

MADE: Final = EventKind("copy", "{seat} gets a {subject} to play.")
MADE.key = "copy_to_play"
UNPLAYED: Final = EventKind("move", "The {subject} was not played, and ceases to exist.")
UNPLAYED.key = "unplayed"


@final
class MakeCopies(LocalOp):
    """They wait in the open: where cards are purged to, or else where they are discarded to."""

    def __init__(self, node: Node, slot: i64, source: CardSource, who: Things) -> None:
        super().__init__(node.where("copies"), slot)
        self.source = source
        self.who = who
        aside = [zone for zone in node.vocabulary.zones.values() if zone.verb]
        self.zone: Zone = aside[0] if aside else node.vocabulary.rules.discard

    def run(self, world: World, frame: Frame) -> None:
        seat = self.who.first(world, frame)
        made: list[i64] = []
        for picked in self.source.pick(world, frame) if is_seat(seat) else []:
            card = picked.card
            if card.program is not None and self.zone.can_hold(card.type_bit) and world.has_room():
                obj = create(world, card, seat, self.zone.pile(seat))
                obj.flags, obj.known = COPY, EVERYONE
                made.append(obj.ref)
                record(world, Event(MADE, seat, obj.ref, frame.source))
        self.source.forget(frame)
        world.effort += len(made)
        frame.set(self.slot, made)


@final
class RemoveCopies(LocalOp):
    def run(self, world: World, frame: Frame) -> None:
        for obj in world.present(frame.slots[self.slot]):
            remove_object(world, obj)
            record(world, Event(UNPLAYED, obj.owner, obj.ref, NOBODY))
        frame.set(self.slot, EMPTY)
