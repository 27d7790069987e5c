"""The verb `attack`, by which an effect starts attacks (M27)."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HARM, OBJECTS, Effect
from spellstack.effects.verbs.define import verb
from spellstack.effects.verbs.durations import in_play
from spellstack.games.metamancers.definitions import CREATURE
from spellstack.games.metamancers.mechanics.combat import ATTACKED, ATTACKING, is_wielded
from spellstack.kernel.choices import Choice
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import PICK, make_option, value_of
from spellstack.kernel.restrictions import draft_forbidder
from spellstack.kernel.stack import PushAbility
from spellstack.kernel.turns import open_priority
from spellstack.kernel.world import World
from spellstack_wire.views import Option


def _aiming() -> ChooseTargets:
    return cast(ChooseTargets, ATTACKING.ops[0])


@final
class ChooseDefenders(Choice):
    """Starts an attack for each card in its local in turn."""

    def __init__(self, node: Node) -> None:
        super().__init__(node.where("defender"), "target")
        self.slot: i64 = node.local("attackers", OBJECTS)
        self.at = node["at"].things(HARM) if node.has("at") else None
        self.at_random = node.flag("random")

    def _draft(self, world: World, frame: Frame) -> Frame:
        attacker = world.get(frame.slots[self.slot][0])
        return ATTACKING.start(attacker.controller, attacker.ref)

    def seat(self, world: World, frame: Frame) -> i64:
        return self._draft(world, frame).controller

    def options(self, world: World, frame: Frame) -> list[i64]:
        obj, at = world.find(frame.slots[self.slot][0]), self.at
        if obj is None or not (obj.card.type_bit & CREATURE or is_wielded(obj)):
            return []
        draft = self._draft(world, frame)
        if world.config.restricts and draft_forbidder(world, draft) is not None:
            return []
        refs = _aiming().candidates(world, draft)
        if at is not None:
            wanted = set(at.current(world, frame))
            refs = [ref for ref in refs if ref in wanted]
        return [make_option(PICK, ref) for ref in refs]

    def run(self, world: World, frame: Frame) -> None:
        if not frame.slots[self.slot]:
            return
        options = self.options(world, frame)
        if not options:
            self._go_on(frame)
        elif len(options) == 1:
            self.answer(world, frame, options[0])
        elif self.at_random:
            self.answer(world, frame, options[world.chance.roll(len(options)) - 1])
        else:
            super().run(world, frame)

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        attack = self._draft(world, frame)
        attack.set_one(_aiming().slot, value_of(option))
        attack.position = ATTACKING.commit + 1  # Past its costs.
        self._go_on(frame)
        PushAbility(ATTACKED).perform(world, attack)
        open_priority(world)

    def _go_on(self, frame: Frame) -> None:
        frame.set(self.slot, frame.slots[self.slot][1:])
        frame.repeat()

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return _aiming().prompt(observer, self._draft(observer.world, frame))

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        return _aiming().explain(observer, self._draft(observer.world, frame), option)


@final
class Attack(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").permanents()
        self.choice = ChooseDefenders(node)
        text, at = f"{self.on.each()} attacks", self.choice.at
        if at is not None:
            text += f" one of {at.group}" if at.group else f" {at.text}"
        super().__init__(node.where(), text + " at random" * self.choice.at_random)

    def ops(self) -> list[Op]:
        return [self, self.choice]

    def run(self, world: World, frame: Frame) -> None:
        frame.set(self.choice.slot, in_play(world, frame, self.on))


FORMS: Final = [
    verb(
        "attack",
        Attack,
        "Creatures attack now, in any turn, even if quenched and without quenching. So can a "
        "weapon that a player bears, with the `attack` that a `modify` gives it.",
        {
            "on": shapes.THINGS.optional("The attackers; this card by default."),
            "at": shapes.THINGS.optional(
                "The defenders among which each one's controller chooses; all by default."
            ),
            "random": shapes.FLAG.optional("Chance picks each defender."),
        },
        '{"do": "attack", "on": "victim", "random": true}',
    )
]
