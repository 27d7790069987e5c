"""The verbs by which a "before" ability changes its event."""

from typing import Final, final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Effect
from spellstack.effects.verbs.damage import DAMAGE
from spellstack.effects.verbs.define import verb
from spellstack.kernel.events import Event, EventKind, change_proposal, proposal, record
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import capped
from spellstack.kernel.world import World

PREVENTED: Final = EventKind("prevent", "{source} prevents {amount} of the damage to {subject}.")
STOPPED: Final = EventKind("prevent", "{source} prevents {word}.")
LESSENED: Final = EventKind("prevent", "{source} takes {amount} off {word}.")


def _check_replacing(node: Node, needs_amount: bool) -> str:
    """Returns what to call the event."""
    event = node.scope.event
    if event is None or not node.scope.replacing:
        node["do"].report(f'"{node["do"].word()}" works only in a "before" ability')
        return "it"
    if needs_amount and not event.amount:
        node["do"].report("this event has no amount to change")
    return event.noun


@final
class Prevent(Effect):
    def __init__(self, node: Node) -> None:
        self.noun = _check_replacing(node, node.has("amount"))
        node.scope.reduces = True
        self.amount = node["amount"].effect_amount() if node.has("amount") else None
        super().__init__(node.where(), f"prevent {self.noun}")
        if self.amount is not None and self.amount.is_phrase():
            self.text = f"reduce {self.noun} by {self.amount.text}"
        elif self.amount is not None:
            self.text = f"prevent {self.amount.text} of {self.noun}"

    def run(self, world: World, frame: Frame) -> None:
        event = proposal(world)
        amount = self.amount
        prevented = event.amount
        if amount is not None:
            prevented = max(min(amount.value(world, frame), prevented), 0)
        kind = PREVENTED if event.kind is DAMAGE else (STOPPED if amount is None else LESSENED)
        log = Event(kind, frame.controller, event.subject, frame.source, prevented, word=self.noun)
        record(world, log)
        change_proposal(world, event.amount - prevented)


@final
class Increase(Effect):
    def __init__(self, node: Node) -> None:
        event = _check_replacing(node, True)
        how = node.one_key_of(["add", "multiply"])
        self.multiplies = how == "multiply"
        self.amount = node[how].effect_amount()
        text = f"{'multiply' if self.multiplies else 'increase'} {event} by {self.amount.text}"
        if self.multiplies and self.amount.text == "2":
            text = f"double {event}"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        event = proposal(world)
        operand = self.amount.value(world, frame)
        amount = event.amount * operand if self.multiplies else event.amount + operand
        change_proposal(world, capped(max(amount, event.amount)))


FORMS: Final[list[Form]] = [
    verb(
        "prevent",
        Prevent,
        "In a `before` ability: prevents the event, or that much of it. "
        "`event.amount` stays what it was.",
        {"amount": shapes.AMOUNT.optional("How much; all of it by default.")},
        '{"do": "prevent", "amount": 2}',
    ),
    verb(
        "increase",
        Increase,
        "In a `before` ability: makes the event's amount greater.",
        {
            "add": shapes.AMOUNT.optional("How much more.", shapes.EXACTLY_ONE),
            "multiply": shapes.AMOUNT.optional("How many times as much.", shapes.EXACTLY_ONE),
        },
        '{"do": "increase", "multiply": 2}',
    ),
]
