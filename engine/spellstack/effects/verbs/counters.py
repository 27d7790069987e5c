"""Counters on cards in play, and the numbers that players gain and lose."""

from functools import partial
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import does, spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, Effect
from spellstack.effects.syntax.words import (
    THE_CARD,
    EventWord,
    Narrowing,
    player_role,
)
from spellstack.effects.verbs.define import HOW_MANY, ON_SELF, WHO, verb
from spellstack.kernel.definitions import Value
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PLAY, capped, pile_of, seat_name
from spellstack.kernel.world import World


@final
class CountersEvent(EventKind):
    def narrate(self, observer: Observer, event: Event) -> str:
        name = event.word
        obj = observer.world.get(event.subject)
        counters = f"{event.amount} {spoken(name)} counter{'' if event.amount == 1 else 's'}"
        held = obj.counters.get(name, 0)
        return f"{observer.name(event.subject)} {self.sentence} {counters} (now {held})."


ADDED: Final = CountersEvent("counters_added", "gets")
REMOVED: Final = CountersEvent("counters_removed", "loses")


def change_counters(world: World, frame: Frame, ref: i64, name: str, change: i64) -> None:
    obj = world.find(ref)
    if obj is None or pile_of(ref) != PLAY:
        return
    before = obj.counters.get(name, 0)
    after = capped(max(before + change, 0))
    if after == before:
        return
    counters = {key: count for key, count in obj.counters.items() if key != name}
    if after:
        counters[name] = after
    world.edit(ref).counters = counters
    kind = ADDED if after > before else REMOVED
    emit(world, Event(kind, frame.controller, ref, frame.source, abs(after - before), word=name))


@final
class ChangeCounters(Effect):
    def __init__(self, node: Node) -> None:
        self.sign = 1 if node["do"].word() == "add_counters" else -1
        self.name = node["counter"].word()
        self.amount = node.get("amount", 1).effect_amount()
        self.on = node.get("on", "self").permanents()
        noun = f"{spoken(self.name)} counter"
        counters = self.amount.many(noun, f"{noun}s")
        text = f"put {counters} on" if self.sign > 0 else f"remove {counters} from"
        super().__init__(node.where(), f"{text} {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        change = self.sign * max(self.amount.value(world, frame), 0)
        for obj in self.on.objects(world, frame):
            change_counters(world, frame, obj.ref, self.name, change)


@final
class OfCounter(Narrowing):
    def __init__(self, node: Node) -> None:
        name = node["counter"].word() if node.has("counter") else ""
        super().__init__(f"{spoken(name)} " if name else "")
        self.name = name

    def narrow(self, event: Event) -> Event | None:
        return event if not self.name or event.word == self.name else None


@final
class ValueEvent(EventKind):
    """`details` holds the value's index. It is only logged, so that is never saved."""

    def narrate(self, observer: Observer, event: Event) -> str:
        value = observer.world.rules.values[event.details[0]]
        held = observer.world.value(event.seat, value)
        name = value.name.rpartition(".")[2]
        for stat in observer.world.rules.stats:
            if stat.name == name:
                name = stat.text
        if event.amount == 1 and value.singular:
            name = value.singular
        change = f"{seat_name(event.seat)} {self.sentence} {event.amount} {name}"
        if event.source != NOBODY:
            source = observer.name(event.source, event.seat)
            change += f" from {source}" if self is GAINED else f" to {source}"
        return f"{change} (now {held})."


GAINED: Final = ValueEvent("gain", "gains")
LOST: Final = ValueEvent("lose", "loses")


def change_value(world: World, seat: i64, value: Value, change: i64, source: i64 = NOBODY) -> None:
    """Such a number never goes below 0."""
    before = world.value(seat, value)
    world.set_value(seat, value, max(before + change, min(before, 0)))
    world.unchecked = True
    log_change(world, seat, value, world.value(seat, value) - before, source)


def log_change(world: World, seat: i64, value: Value, change: i64, source: i64) -> None:
    if change != 0 and world.log is not None:
        event = Event(GAINED if change > 0 else LOST, seat, NOBODY, source, max(change, -change))
        event.details = [value.index]
        record(world, event)


@final
class ChangeValue(Effect):
    def __init__(self, node: Node) -> None:
        word = node["do"].word()
        self.sign = 1 if word == "gain" else -1
        self.who = node.get("who", "you").players(HELP if self.sign > 0 else HARM)
        vocabulary, what = node.vocabulary, node["what"].word()
        life = vocabulary.rules.life
        if self.sign > 0 and what == life.name and what not in vocabulary.resources:
            node["what"].report(f'{what} is gained with the verb "heal"')
        table = vocabulary.losable() if self.sign < 0 or what == life.name else vocabulary.resources
        self.value = node["what"].look_up(table, "resource")
        self.amount = node.get("amount", 1).effect_amount()
        node.vocabulary.check_change(node, self.value, self.who)
        amount = self.amount.of(spoken(vocabulary.attributes[node["what"].word()].text))
        super().__init__(node.where(), f"{does(self.who.text, word)} {amount}")

    def run(self, world: World, frame: Frame) -> None:
        change = self.sign * max(self.amount.value(world, frame), 0)
        for seat in self.who.seats(world, frame):
            change_value(world, seat, self.value, change, frame.source)


_counters_word: Final = partial(
    EventWord,
    roles={"what": THE_CARD, "by": player_role("Whose effect or cost does it.")},
    amount=True,
    fields={"counter": shapes.WORD.optional("Only counters of this name.")},
    narrow=OfCounter,
)


EVENTS: Final[dict[str, EventWord]] = {
    "counters_added": _counters_word(
        ADDED,
        "{detail}counters are put on {what}{by_if}",
        about="A card gets counters.",
        example='{"when": "counters added", "counter": "rust"}',
    ),
    "counters_removed": _counters_word(
        REMOVED,
        "{detail}counters are removed from {what}{by_if}",
        about="A card loses counters.",
        example='{"when": "counters removed", "what": "self"}',
    ),
}

_COUNTERS: Final = {
    "counter": shapes.WORD.needed("The counters' name, which may be any word."),
    "amount": HOW_MANY,
    "on": ON_SELF,
}
_VALUES: Final = {
    "what": shapes.WORD.of("resource").needed("Which resource."),
    "amount": HOW_MANY,
    "who": WHO,
}

FORMS: Final[list[Form]] = [
    verb(
        "add_counters",
        ChangeCounters,
        "Puts counters, of any name, on cards in play (this one by default).",
        _COUNTERS,
        '{"do": "add_counters", "counter": "rust", "on": "victim"}',
    ),
    verb(
        "remove_counters",
        ChangeCounters,
        "Takes counters off cards in play (this one by default).",
        _COUNTERS,
        '{"do": "remove_counters", "counter": "charge"}',
    ),
    verb(
        "gain",
        ChangeValue,
        "Players gain a resource.",
        _VALUES,
        '{"do": "gain", "what": "iron", "amount": 2}',
        '{"do": "gain", "what": "mana", "amount": 2}',
    ),
    verb(
        "lose",
        ChangeValue,
        "Players lose a resource, or health or life, never below 0. That is no damage.",
        {**_VALUES, "what": shapes.WORD.of("loss").needed("What they lose.")},
        '{"do": "lose", "what": "iron", "who": "opponent"}',
        '{"do": "lose", "what": "power", "who": "opponent"}',
    ),
]
