"""The verb that sets off a card's triggers without their event."""

from typing import Final, cast, final

from spellstack.effects.queries.ability_sorts import AbilitySort, open_cards
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HELP, Effect
from spellstack.effects.verbs.define import ON_SELF, verb
from spellstack.kernel.events import Event, Reaction, fire
from spellstack.kernel.hooks import LASTING, TRANSIENT, Hook
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import is_seat
from spellstack.kernel.world import World


@final
class SetOff(Effect):
    def __init__(self, node: Node) -> None:
        self.sort = AbilitySort(node["event"], False)
        self.on = node.get("on", "self").objects(HELP)
        self.source = node["source"].objects() if node.has("source") else None
        text = f"set off the {self.sort.plural} of {self.on.text}"
        if self.source is not None:
            text += f" as though {self.source.text} had them"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        source = self.source
        for obj in open_cards(world, frame, self.on):
            for holder in [obj] if source is None else open_cards(world, frame, source):
                for waiting in self.sort.frames(world, obj):
                    self._set_off(world, waiting.copy(), holder)

    def _set_off(self, world: World, frame: Frame, holder: Obj) -> None:
        reaction, kind, seat = cast(Reaction, frame.program), self.sort.kind, holder.controller
        assert kind is not None
        if is_seat(seat) and not world.is_out(seat) and world.rules.may_trigger(world, seat):
            frame.controller, frame.source = seat, holder.ref
            frame.event = Event(kind, seat, holder.ref, holder.ref)
            if reaction.allows(world, frame):
                fire(world, Hook(reaction, frame, holder.ref, TRANSIENT, LASTING), frame)


FORMS: Final[list[Form]] = [
    verb(
        "trigger",
        SetOff,
        "Sets off the `when` and `as` abilities that cards (this one by default) have for an event "
        "of their own, though it has not happened. Their `if` must hold. "
        "The cards may be anywhere that all can see.",
        {
            "event": shapes.WORD.of("remembered_event").needed("The event that they wait for."),
            "on": ON_SELF,
            "source": shapes.THINGS.optional("The card that is `self` for them instead."),
        },
        '{"do": "trigger", "event": "destroyed", "on": "victim"}',
    )
]
