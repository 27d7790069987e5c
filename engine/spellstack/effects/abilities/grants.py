"""The verbs that make abilities: modifiers, and granted and delayed abilities."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.reactions import read_reaction
from spellstack.effects.abilities.statics import (
    CHANGE_FIELDS,
    KEYWORDS,
    STATS,
    read_change,
    read_keywords,
)
from spellstack.effects.queries.filters import Filter
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HELP, OBJECTS, Effect
from spellstack.effects.verbs.define import ON_SELF, verb
from spellstack.effects.verbs.durations import UNTIL, TimedEffect, in_play
from spellstack.kernel.definitions import Stat
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import add_hook, install_hook
from spellstack.kernel.modifiers import ADD, SET, Modifier
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.world import World


@final
class ModifyEvent(EventKind):
    """`details` holds the stat's place among the rules' stats and the layer. It is only logged."""

    def narrate(self, observer: Observer, event: Event) -> str:
        stat, layer = observer.world.rules.stats[event.details[0]], event.details[1]
        name, amount = stat.text, event.amount
        if stat.keyword:
            change = f"{'gains' if amount else 'loses'} {name.title()}"
        elif layer == ADD:
            change = f"gets {amount:+} {name}"
        else:
            change = f"has its {name} {'set to' if layer == SET else 'multiplied by'} {amount}"
        return f"{observer.name(event.subject)} {change}."


MODIFIED: Final = ModifyEvent("modify", "")
REPRICED: Final = EventKind("modify", "{source} changes what cards cost.")
GRANTED: Final = EventKind("grant", "{subject} gains an ability from {source}.")


@final
class FixedModifier(Modifier):
    """What a resolved effect leaves on one thing, its frame's source. Its amount is settled."""

    def __init__(self, node: Node, stat: Stat, layer: i64, slot: i64) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(stat.name), card.locals, stat, layer)
        self.is_constant = True
        self.stat = stat
        self.slot = slot
        self.among: Filter | None = None  # For a cost: all the cards that it is for, instead.
        node.register(self)

    def applies(self, world: World, frame: Frame, ref: i64) -> bool:
        among = self.among
        if among is not None and world.config.revision > 1:
            return among.describes(world, frame, ref)
        return ref == frame.source

    def operand(self, world: World, frame: Frame) -> i64:
        return frame.number(self.slot)


@final
class Modify(TimedEffect):
    """The verbs "modify" and "deny", and a "grant" of keywords."""

    def __init__(self, node: Node) -> None:
        if node.has("stat"):
            change = read_change(node, "stat")
        else:
            change = read_keywords(node["keyword"], node["do"].word() == "grant")
        on = node.get("on", "self")
        things = change.subject(on)
        is_cost = change.stats == [node.vocabulary.cost]
        among = things if is_cost and isinstance(things, Filter) else None
        self.on = on.in_play(things) if among is None else things
        self.amount = change.amount
        slot = node.local("amount", 0)
        self.modifiers = [FixedModifier(node, stat, change.layer, slot) for stat in change.stats]
        self.modifiers[0].among = among
        super().__init__(node, change.text(self.on.text, False))

    def run(self, world: World, frame: Frame) -> None:
        amount = self.amount.value(world, frame)
        first = self.modifiers[0]
        if first.among is not None and world.config.revision > 1:
            offer = first.start(frame.controller, frame.source)
            offer.inherit(frame)
            offer.set_one(first.slot, amount)
            install_hook(world, first, offer, frame.controller, self.duration(frame))
            record(world, Event(REPRICED, frame.controller, NOBODY, frame.source))
            return
        for ref in in_play(world, frame, self.on):
            for modifier in self.modifiers:
                fixed = modifier.start(frame.controller, ref)
                fixed.set_one(modifier.slot, amount)
                install_hook(world, modifier, fixed, ref, self.duration(frame))
                if world.log is not None:
                    event = Event(MODIFIED, frame.controller, ref, frame.source, amount)
                    event.details = [world.rules.stats.index(modifier.stat), modifier.layer]
                    record(world, event)


@final
class GrantAbility(TimedEffect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").permanents()
        scope = node.scope.inner()
        scope.itself = Name(NOBODY, OBJECTS, "this card", "this card")
        scope.granted = True
        granted = node["ability"].within(scope).abilities()
        self.abilities = granted.abilities
        self.on.mark(scope.itself.intent or HELP)
        super().__init__(node, f'{self.on.text} gains "{granted.text}"', until_first=True)

    def run(self, world: World, frame: Frame) -> None:
        for ref in in_play(world, frame, self.on):
            if not is_seat(ref):
                for ability in self.abilities:
                    controller = world.get(ref).controller
                    add_hook(world, ability, controller, ref, frame, self.duration(frame))
                record(world, Event(GRANTED, frame.controller, ref, frame.source))


def _grant(node: Node) -> Effect:
    is_ability = node.one_key_of(["keyword", "ability"]) == "ability"
    return GrantAbility(node) if is_ability else Modify(node)


@final
class Delay(TimedEffect):
    """Sets up a reaction that belongs to a player, and knows this resolution's names."""

    def __init__(self, node: Node) -> None:
        inner = node["ability"].within(node.scope.inner())
        if inner.has("while_in"):
            inner["while_in"].report("a delayed ability works wherever its card is")
        delayed = read_reaction(inner, once=not node.flag("repeats"))
        self.ability = delayed.abilities[0]
        text = delayed.text[:1].lower() + delayed.text[1:].removesuffix(".")
        super().__init__(node, text, until_first=True)

    def run(self, world: World, frame: Frame) -> None:
        waiting = self.ability.start(frame.controller, frame.source)
        waiting.inherit(frame)
        install_hook(world, self.ability, waiting, frame.controller, self.duration(frame))


_LASTING: Final = {"on": ON_SELF, "until": UNTIL}

FORMS: Final[list[Form]] = [
    verb(
        "modify",
        Modify,
        "Changes stats (this card's by default) by an amount that is settled now. "
        "A change to the `cost` of `all` that a filter finds is for cards that are played later.",
        {"stat": STATS, **CHANGE_FIELDS, **_LASTING},
        '{"do": "modify", "stat": ["attack", "health"], "add": 2, "on": "victim", '
        '"until": "end of turn"}',
        '{"do": "modify", "stat": "attack", "add": 2, "on": "victim", "until": "end of turn"}',
    ),
    verb(
        "grant",
        _grant,
        "Gives cards in play keywords, or an ability in which `self` is the card that gets it.",
        {
            "keyword": KEYWORDS.optional(group=shapes.EXACTLY_ONE),
            "ability": shapes.OBJECT.of("ability").optional("The ability.", shapes.EXACTLY_ONE),
            **_LASTING,
        },
        '{"do": "grant", "keyword": "taunt", "on": "victim"}',
        '{"do": "grant", "ability": {"when": "end step", "effects": [{"do": "draw"}]}}',
    ),
    verb(
        "deny",
        Modify,
        "Takes keywords away.",
        {"keyword": KEYWORDS, **_LASTING},
        '{"do": "deny", "keyword": "titan", "on": "victim"}',
    ),
    verb(
        "delay",
        Delay,
        "Sets up a `when`, `as` or `before` ability that knows this effect's names, "
        "and those parts of this effect's `event` that its own event lacks. "
        "It works once, unless it `repeats`.",
        {
            "ability": shapes.OBJECT.of("reaction").needed("The ability that waits."),
            "repeats": shapes.FLAG.optional("It works every time, and not only once."),
            "until": UNTIL.optional("When it stops waiting."),
        },
        '{"do": "delay", "ability": '
        '{"when": "end step", "effects": [{"do": "destroy", "on": "victim"}]}}',
    ),
]
