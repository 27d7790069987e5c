"""The verbs by which a "before" ability changes its event."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Amount, Effect, Things
from spellstack.effects.syntax.places import put, zone_text
from spellstack.effects.verbs.damage import DAMAGE, HEAL, PREVENTION
from spellstack.effects.verbs.define import verb
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import (
    TRIGGERING,
    Event,
    EventKind,
    change_proposal,
    is_forbidden,
    notify,
    proposal,
    propose,
    record,
)
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PLAY, STACK, capped
from spellstack.kernel.world import World
from spellstack.kernel.zones import ENTER, ZONE_CHANGE

PREVENTED: Final = EventKind("prevent", "{source} prevents {amount} of the damage to {subject}.")
STOPPED: Final = EventKind("prevent", "{source} prevents {word}.")
LESSENED: Final = EventKind("prevent", "{source} takes {amount} off {word}.")
KEPT: Final = EventKind("prevent", "{source} keeps {subject} from {word}.")
DIVERTED: Final = EventKind("divert", "{source} sends {subject} to {word} instead.")


class Change(Effect):
    """It changes the event of the ability that it is in."""

    def __init__(self, node: Node, needs_amount: bool) -> None:
        super().__init__(node.where(), "")
        event, word = node.scope.event, node["do"].word()
        self.noun = self.quantity = "it"  # What to call the event, and its amount.
        self.gerund = ""
        self.kind: EventKind | None = None
        if event is None or not node.scope.replacing:
            node["do"].report(f'"{word}" works only in a "before" ability')
            return
        self.noun, self.kind = "that" if event.gerund else event.noun, event.kind
        self.quantity, self.gerund = event.quantity or event.noun, event.gerund
        if needs_amount and not event.amount:
            node["do"].report("this event has no amount to change")

    def changed(self, world: World, frame: Frame, event: Event) -> Event:
        raise NotImplementedError

    def run(self, world: World, frame: Frame) -> None:
        change_proposal(world, self.changed(world, frame, proposal(world)))


def _part_of(world: World, frame: Frame, amount: Amount | None, event: Event) -> i64:
    if amount is None:
        return event.amount
    return max(min(amount.value(world, frame), event.amount), 0)


@final
class Prevent(Change):
    def __init__(self, node: Node) -> None:
        super().__init__(node, node.has("amount"))
        if self.kind is ENTER or self.kind is ZONE_CHANGE:
            node["do"].report('a card must go somewhere: "divert" it in a "before": "move"')
        node.scope.reduces = True
        self.amount = node["amount"].effect_amount() if node.has("amount") else None
        self.text = f"prevent {self.noun}"
        if self.amount is not None and self.amount.is_phrase():
            self.text = f"reduce {self.quantity} by {self.amount.text}"
        elif self.amount is not None:
            self.text = f"prevent {self.amount.text} of {self.noun}"

    def changed(self, world: World, frame: Frame, event: Event) -> Event:
        prevented = _part_of(world, frame, self.amount, event)
        is_watched = world.hooks[PREVENTION.before] or world.hooks[PREVENTION.after]
        if is_watched and event.kind is DAMAGE and prevented > 0:
            prevention = Event(PREVENTION, event.seat, event.subject, event.source, prevented)
            prevention.details = event.details
            if is_forbidden(world, prevention):
                return event
            notify(world, prevention)
        kind = PREVENTED if event.kind is DAMAGE else (STOPPED if self.amount is None else LESSENED)
        kind, word = (KEPT, self.gerund) if self.gerund else (kind, self.noun)
        record(
            world, Event(kind, frame.controller, event.subject, frame.source, prevented, word=word)
        )
        return event.with_amount(event.amount - prevented)


@final
class Increase(Change):
    def __init__(self, node: Node) -> None:
        super().__init__(node, True)
        how = node.one_key_of(["add", "multiply"])
        self.multiplies = how == "multiply"
        self.amount = node[how].effect_amount()
        verb_ = "multiply" if self.multiplies else "increase"
        self.text = f"{verb_} {self.quantity} by {self.amount.text}"
        if self.multiplies and self.amount.literal == 2:
            self.text = f"double {self.quantity}"
        elif self.kind is TRIGGERING and not self.multiplies and not self.amount.is_phrase():
            self.text = f"it triggers {self.amount.many('additional time', 'additional times')}"

    def changed(self, world: World, frame: Frame, event: Event) -> Event:
        operand = self.amount.value(world, frame)
        amount = event.amount * operand if self.multiplies else event.amount + operand
        return event.with_amount(capped(max(amount, event.amount)))


@final
class DivertCard(Change):
    def __init__(self, node: Node) -> None:
        super().__init__(node, False)
        if self.kind is not None and self.kind is not ZONE_CHANGE:
            node["zone"].report('only a "before": "move" can send a card to another zone')
        self.zone: Zone = node["zone"].look_up(node.vocabulary.zones, "zone")
        if self.zone.first_pile in (PLAY, STACK):
            node["zone"].report(f'a card cannot be diverted to {self.zone.name}: "move" it after')
        self.text = put("it", "its owner's", self.zone) + " instead"
        self.where = zone_text("its owner's", self.zone)

    def changed(self, world: World, frame: Frame, event: Event) -> Event:
        diverted = event.with_amount(event.amount)
        diverted.details = [event.details[0], world.rules.zones.index(self.zone)]
        record(world, Event(DIVERTED, event.seat, event.subject, frame.source, word=self.where))
        return diverted


@final
class DivertAmount(Change):
    def __init__(self, node: Node) -> None:
        super().__init__(node, False)
        if self.kind is not None and self.kind is not DAMAGE and self.kind is not HEAL:
            node["to"].report("only damage and healing can go to another recipient")
        self.to: Things = node["to"].things()
        self.amount = node["amount"].effect_amount() if node.has("amount") else None
        part, amount = self.noun, self.amount
        if amount is not None:
            part = f"{'as much as ' * amount.is_phrase()}{amount.text} of {part}"
        self.text = f"{part} goes to {self.to.text} instead"

    def changed(self, world: World, frame: Frame, event: Event) -> Event:
        part = event.with_amount(_part_of(world, frame, self.amount, event))
        part.subject = self.to.first(world, frame)
        if part.subject == NOBODY or not part.kind.still_applies(world, part):
            return event
        propose(world, part)
        return event.with_amount(event.amount - part.amount)


@final
class DealAsCounters(Change):
    def __init__(self, node: Node) -> None:
        super().__init__(node, False)
        if self.kind is not None and self.kind is not DAMAGE:
            node["counter"].report("only damage can be dealt as counters")
        self.name = node["counter"].word()
        node["counter"].note(notes.GIVES_COUNTER, self.name)
        self.text = f"that damage is dealt as {spoken(self.name)} counters instead"

    def changed(self, world: World, frame: Frame, event: Event) -> Event:
        changed = event.with_amount(event.amount)
        changed.word = self.name
        return changed


def _divert(node: Node) -> Effect:
    key = node.one_key_of(["zone", "to", "counter"])
    if key != "to" and node.has("amount"):
        node["amount"].report('an "amount" goes only with "to"')
    if key == "zone":
        return DivertCard(node)
    return DivertAmount(node) if key == "to" else DealAsCounters(node)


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
    verb(
        "divert",
        _divert,
        "In a `before` ability: sends a moving card to another `zone`, sends damage or healing "
        "`to` another recipient, or has damage put a `counter` on its victim for each point.",
        {
            "zone": shapes.WORD.of("zone").optional("Where the card goes.", shapes.EXACTLY_ONE),
            "to": shapes.THINGS.optional("The new recipient.", shapes.EXACTLY_ONE),
            "counter": shapes.WORD.optional("The counters' name.", shapes.EXACTLY_ONE),
            "amount": shapes.AMOUNT.optional("How much goes `to` them; all of it by default."),
        },
        '{"do": "divert", "to": "opponent", "amount": 2}',
    ),
]
