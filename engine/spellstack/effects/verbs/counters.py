"""Counters, and the numbers that players gain and lose."""

from functools import partial
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.amounts import AnyNumber
from spellstack.effects.queries.selectors import Itself
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import does, spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import BOTH, HARM, HELP, PLAYERS, Effect
from spellstack.effects.syntax.words import SUBJECT, EventWord, Narrowing, Role, player_role
from spellstack.effects.verbs.define import HOW_MANY, ON_SELF, WHO, verb
from spellstack.effects.verbs.life import amended_life_loss, announce_life_loss
from spellstack.kernel import needs
from spellstack.kernel.counters import ADDED, REMOVED, change_counters
from spellstack.kernel.definitions import Value
from spellstack.kernel.events import Event, EventKind, amended_amount, notify, record
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PLAY, pile_of, seat_name
from spellstack.kernel.world import World


@final
class ChangeCounters(Effect):
    def __init__(self, node: Node) -> None:
        self.sign = 1 if node["do"].word() == "add_counters" else -1
        self.name = node["counter"].word() if node.has("counter") else ""
        if self.name:
            topic = notes.GIVES_COUNTER if self.sign > 0 else notes.USES_COUNTER
            node["counter"].note(topic, self.name)
        self.amount = node.get("amount", 1).effect_amount()
        has_cards = node.has("on") or not node.has("who")
        self.on = node.get("on", "self").things() if has_cards else None
        self.who = node["who"].players() if node.has("who") else None
        on, card = self.on, node.scope.card
        self.reaches_outside = on is not None and on.reaches_outside(
            node.vocabulary.rules.play_zone
        )
        if self.reaches_outside:
            card.needs.features |= needs.ALTERATIONS
        noun = f"{spoken(self.name)} counter".lstrip()
        counters = self.amount.many(noun, f"{noun}s")
        if isinstance(self.amount, AnyNumber):
            counters = f"all {noun}s"
        elif not self.name:
            counters += " of each kind already there" if self.sign > 0 else " of each kind"
        text = f"put {counters} on" if self.sign > 0 else f"remove {counters} from"
        is_either = node.has("who") and node["who"].value == node.get("on", "").value
        said = [on] if is_either else [on, self.who]
        holders = listed([each.text for each in said if each is not None])
        text, players = f"{text} {holders}", on if self.who is None else self.who
        if players is not None and players.holds == PLAYERS and holders == players.text:
            text = f"{does(holders, 'get' if self.sign > 0 else 'lose')} {counters}"
        super().__init__(node.where(), text)
        self.is_private = isinstance(on, Itself) and self.who is None

    def _holders(self, world: World, frame: Frame) -> list[i64]:
        on, who = self.on, self.who
        refs = [] if who is None else who.seats(world, frame)
        if on is not None and on.holds & PLAYERS and world.config.revision > 1:
            refs = refs + [seat for seat in on.seats(world, frame) if seat not in refs]
        if on is None or on.holds == PLAYERS:
            return refs
        return refs + [
            obj.ref
            for obj in on.objects(world, frame)
            if self.reaches_outside or pile_of(obj.ref) == PLAY or obj.card.kept_counters
        ]

    def run(self, world: World, frame: Frame) -> None:
        change = self.sign * max(self.amount.value(world, frame), 0)
        for ref in self._holders(world, frame):
            for name in [self.name] if self.name else sorted(world.counters_of(ref)):
                change_counters(world, frame.controller, frame.source, ref, name, change)


@final
class OfCounter(Narrowing):
    def __init__(self, node: Node) -> None:
        name = node["counter"].word() if node.has("counter") else ""
        node.get("counter", "").note(notes.USES_COUNTER, name)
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
# The same for abilities. `word` is the value's name.
GAINING: Final = EventKind("gain", "")
LOSING: Final = EventKind("lose", "")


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


def gain_or_lose(world: World, seat: i64, value: Value, change: i64, source: i64) -> None:
    """As `change_value`, but cards may forbid it, change it and react to it."""
    before = world.value(seat, value)
    change = amended_change(world, seat, value, change, source)
    is_watched = change < 0 and world.config.needs.features & needs.LIFE_LOSSES != 0
    is_life_loss = is_watched and value is rules_of(world).life
    if is_life_loss:
        change = -amended_life_loss(world, seat, source, -change, "")
    change_value(world, seat, value, change, source)
    if is_life_loss:
        announce_life_loss(world, seat, source, before - world.value(seat, value), "")
    announce_change(world, seat, value, world.value(seat, value) - before, source)


def amended_change(world: World, seat: i64, value: Value, change: i64, source: i64) -> i64:
    """What cards leave of a gain, or if it is below 0 of a loss."""
    if not world.hooks[GAINING.before] and not world.hooks[LOSING.before]:
        return change
    if change > 0:
        return amended_amount(world, Event(GAINING, seat, seat, source, change, word=value.name))
    return -amended_amount(world, Event(LOSING, seat, seat, source, -change, word=value.name))


def announce_change(world: World, seat: i64, value: Value, change: i64, source: i64) -> None:
    kind = GAINING if change > 0 else LOSING
    if change != 0 and world.hooks[kind.after]:
        notify(world, Event(kind, seat, seat, source, abs(change), word=value.name))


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
            gain_or_lose(world, seat, self.value, change, frame.source)


@final
class OfResource(Narrowing):
    def __init__(self, verb_: str, node: Node) -> None:
        super().__init__("a resource")
        self.name = ""
        if node.has("resource"):
            self.name = node["resource"].look_up(node.vocabulary.losable(), "resource").name
            self.text = spoken(node["resource"].word())
            other = node.vocabulary.life_events.get(verb_)
            if other is not None and self.name == node.vocabulary.rules.life.name:
                node["resource"].report(f'for {self.name}, the event is "{other}"')

    def narrow(self, event: Event) -> Event | None:
        return event if not self.name or event.word == self.name else None


def _resource_word(kind: EventKind, verb_: str, past: str) -> EventWord:
    return EventWord(
        kind,
        f"{{by}} {verb_}{{by_s}} {{detail}}",
        {"by": player_role("Who does.")},
        amount=True,
        proposed=True,
        is_sudden=True,
        fields={"resource": shapes.WORD.of("loss").optional("Only this one.")},
        narrow=partial(OfResource, verb_),
        noun="that amount",
        modal=f"{{by}} {{aux}} {verb_} {{detail}}",
        total=f"the total amount of {{detail}} {past}{{by_all_cause}}",
        past=f"{{by}} {past} {{detail}}",
        forbidden=f"effects cannot make {{by_all}} {verb_} {{detail}}",
        about=f"A player {verb_}s something by the verb `{verb_}`.",
        example=f'{{"when": "{verb_}", "by": "you"}}',
    )


_counters_word: Final = partial(
    EventWord,
    roles={
        "what": Role(SUBJECT, BOTH, "a card", "that card", "The card, or the player."),
        "by": player_role("Whose effect or cost does it."),
    },
    amount=True,
    proposed=True,
    is_sudden=True,
    noun="those counters",
    quantity="their number",
    fields={"counter": shapes.WORD.optional("Only counters of this name.")},
    narrow=OfCounter,
)


EVENTS: Final[dict[str, EventWord]] = {
    "counters_added": _counters_word(
        ADDED,
        "{detail}counters are put on {what}{by_if}",
        modal="{detail}counters {be} put on {what}{by_if}",
        total="the number of {detail}counters put{what_all_on}{by_if}",
        past="{detail}counters were put on {what}{by_if}",
        forbidden="{detail}counters cannot be put on {what_all}{by_if}",
        about="A card or a player gets counters.",
        example='{"when": "counters added", "counter": "rust"}',
    ),
    "counters_removed": _counters_word(
        REMOVED,
        "{detail}counters are removed from {what}{by_if}",
        modal="{detail}counters {be} removed from {what}{by_if}",
        total="the number of {detail}counters removed{what_all_from}{by_if}",
        past="{detail}counters were removed from {what}{by_if}",
        forbidden="effects cannot remove {detail}counters from {what_all}{by_if}",
        about="A card or a player loses counters.",
        example='{"when": "counters removed", "what": "self"}',
    ),
    "gain": _resource_word(GAINING, "gain", "gained"),
    "lose": _resource_word(LOSING, "lose", "lost"),
}

_COUNTERS: Final = {
    "counter": shapes.WORD.optional(
        "Their name, which may be any word; or else each that is there."
    ),
    "amount": HOW_MANY,
    "on": ON_SELF,
    "who": shapes.THINGS.optional("Players who do. With no `on`, this card then does not."),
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
        "Puts counters, of any name, on cards (this one by default) or on players.",
        _COUNTERS,
        '{"do": "add_counters", "counter": "rust", "on": "victim"}',
    ),
    verb(
        "remove_counters",
        ChangeCounters,
        'Takes counters off cards (this one by default) or players; `"any"` takes all.',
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
