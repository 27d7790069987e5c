"""Questions about what has happened: whether, how often, how much, and to what (K33)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.event_patterns import EventPattern, event_fields
from spellstack.effects.queries.selectors import Itself, part_of
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.diagnostics import follow_on
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import AMOUNT, CONDITION, SELECTOR, Form, Node
from spellstack.effects.syntax.parts import BOTH, Amount, Condition, Things
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel.events import Event
from spellstack.kernel.needs import ONE_TURN, TWO_TURNS, WHOLE_GAME
from spellstack.kernel.programs import READS_EVENT_THINGS, Frame
from spellstack.kernel.refs import NOBODY, capped
from spellstack.kernel.world import World

KEY: Final = "happened"
_SPANS: Final = {"this_turn": ONE_TURN, "last_turn": TWO_TURNS, "this_game": WHOLE_GAME}
_FIELDS: Final[dict[str, Field]] = {
    KEY: shapes.WORD.of("remembered_event").needed("The event, which may have its own keys."),
    "during": shapes.WORD.of(("this turn", "last turn", "this game")).optional(
        "When; this turn by default."
    ),
    "earlier": shapes.FLAG.optional(
        "Only before the event that set this off, or before this card was played."
    ),
}
_SUM: Final = {"sum": shapes.FLAG.optional("Adds up their amounts, and does not count them.")}


@final
class Past:
    """The remembered events of one sort."""

    def __init__(self, node: Node, more: dict[str, Field]) -> None:
        events = {name: each for name, each in node.vocabulary.events.items() if each.is_told}
        word = node[KEY].find(events, "event that can be remembered")
        if word is None:
            raise follow_on()
        node.check(Shape({**event_fields(word), **_FIELDS, **more}))
        during = node.get("during", "this turn")
        self.span: i64 = during.look_up(_SPANS, "time")
        self.is_earlier = node.flag("earlier")
        self.moment_slot: i64 = _moment_slot(node) if self.is_earlier else NOBODY
        self.pattern = EventPattern(word)
        self.pattern.read_roles(node)
        self.pattern.read_narrowing(node)
        if word is events["play"] and isinstance(self.pattern.given.get("what"), Itself):
            _check_own_play(node)
        node.scope.card.needs.remember(word.kind.after, self.span)
        self.when = f"{'earlier ' * self.is_earlier}{spoken(during.word())}"
        self.text = f"{self.pattern.text(self.pattern.past_wording())} {self.when}"
        self.when_befallen = self.when  # To follow the things that it has befallen.
        scope = node.scope
        if self.is_earlier and scope.event is word and word.is_per_card:
            self.when_befallen = f"before it {spoken(during.word())}"

    def subjects(self, is_plural: bool) -> str:
        things = self.pattern.subjects(is_plural)
        return things and f"{things} {self.when_befallen}"

    def events(self, world: World, frame: Frame) -> list[Event]:
        history = world.history
        end = self._own_position(world, frame) if self.is_earlier else len(history)
        found: list[Event] = []
        for past in history[: end if world.spend_effort(len(history)) else 0]:
            is_timely = self.span == WHOLE_GAME or past.turn + self.span == world.turn
            if is_timely and past.event.kind.after == self.pattern.word.kind.after:
                seen = self.pattern.seen(world, _onlooker(frame, past.event), past.event)
                if seen is not None:
                    found.append(seen)
        return found

    def _own_position(self, world: World, frame: Frame) -> i64:
        """That of the frame's event, or of its item's being played; the end if neither is there."""
        history = world.history
        if self.moment_slot != NOBODY:
            return frame.number(self.moment_slot) if frame.slots[self.moment_slot] else len(history)
        for position in range(len(history) - 1, -1, -1):
            event = history[position].event
            if event.subject == frame.item and event.kind.stack_change > 0:
                return position
        return len(history)


def _moment_slot(node: Node) -> i64:
    """The local in which a reaction notes its event's place. An item finds its own play."""
    scope = node.scope
    scope.reads |= READS_EVENT_THINGS
    if scope.event is None:
        start = node.vocabulary.events["activate" if scope.outer else "play"]
        scope.card.needs.remember(start.kind.after, ONE_TURN)
    elif scope.moment_slot == NOBODY:
        scope.moment_slot = node.local(node.unused("moment"), 0)
        scope.slots_read.append(scope.moment_slot)
    return scope.moment_slot


def _check_own_play(node: Node) -> None:
    card_type = node.vocabulary.types.get(node.scope.card.type)
    is_permanent = card_type is not None and card_type.permanent
    if not node.scope.itself.is_outside and is_permanent:
        advice = 'ask whether it entered by being played: "enter" takes "played": true'
        node["what"].note(notes.IDLE, f"a card in play is a new object, never played; {advice}")


def _onlooker(frame: Frame, event: Event) -> Frame:
    """A filter leaves out the item that asks, but what that has done is history like the rest."""
    if frame.item == NOBODY or frame.item not in (event.subject, event.source, event.target):
        return frame
    onlooker = frame.copy()
    onlooker.item = NOBODY
    return onlooker


@final
class TimesHappened(Amount):
    def __init__(self, node: Node) -> None:
        self.past = Past(node, _SUM)
        self.adds = node.flag("sum")
        if self.adds and not self.past.pattern.word.amount:
            node["sum"].report("this event has no amount to add up")
        past, word = self.past, self.past.pattern.word
        cards = past.subjects(True) if word.is_per_card or word.once_only else ""
        super().__init__(f"the number of {cards or f'times that {past.text}'}")
        if self.adds and word.total:
            self.text = f"{past.pattern.text(word.total)} {past.when}"
        elif self.adds:
            self.text = f"the total of the amounts when {past.text}"
        else:
            self.counted = past.subjects(False) if cards else f"time that {past.text}"

    def value(self, world: World, frame: Frame) -> i64:
        events = self.past.events(world, frame)
        return capped(sum([event.amount for event in events])) if self.adds else len(events)


@final
class Happened(Condition):
    def __init__(self, node: Node) -> None:
        self.past = Past(node, {})
        never = self.past.pattern.never()
        super().__init__(self.past.text, never and f"{never} {self.past.when}")
        self.is_past = True

    def holds(self, world: World, frame: Frame) -> bool:
        return len(self.past.events(world, frame)) > 0


@final
class HappenedTo(Things):
    def __init__(self, node: Node) -> None:
        self.past = Past(node, {})
        word = self.past.pattern.word
        role = word.roles.get(word.befalls())
        if role is None:
            node[KEY].report("this event happens to no card")
        self.part: i64 = NOBODY if role is None else role.part
        holds = BOTH if role is None else role.holds
        past = self.past
        super().__init__(f"each {past.subjects(False) or f'one concerned when {past.text}'}", holds)
        self.group = f"the {past.subjects(True) or f'ones concerned when {past.text}'}"

    def select(self, world: World, frame: Frame) -> list[i64]:
        subjects = {part_of(event, self.part): None for event in self.past.events(world, frame)}
        return [ref for ref in subjects if ref != NOBODY]

    def by_age(self, world: World, frame: Frame, latest: bool) -> list[i64]:
        if not latest:
            return self.select(world, frame)
        events = self.past.events(world, frame)[::-1]
        subjects = {part_of(event, self.part): None for event in events}
        return [ref for ref in subjects if ref != NOBODY][::-1]


def _form(category: str, build: type, about: str, more: dict[str, Field], example: str) -> Form:
    form = Form(category, KEY, build, about, None, example)
    form.beside_event = {**_FIELDS, **more}
    return form


FORMS: Final[list[Form]] = [
    _form(
        AMOUNT,
        TimesHappened,
        "How often an event has happened.",
        _SUM,
        '{"happened": "play", "by": "you", "what": "spell"}',
    ),
    _form(
        CONDITION,
        Happened,
        "An event has happened.",
        {},
        '{"happened": "destroyed", "what": "creature"}',
    ),
    _form(
        SELECTOR,
        HappenedTo,
        "What an event has happened to, as it then was.",
        {},
        '{"happened": "destroyed", "by": "you", "during": "this game"}',
    ),
]
