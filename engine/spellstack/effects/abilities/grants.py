"""The verbs that make abilities: modifiers, and granted and delayed abilities."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities import traits
from spellstack.effects.abilities.reactions import read_reaction
from spellstack.effects.abilities.statics import (
    CHANGE_FIELDS,
    STATS,
    StatChange,
    keyword_change,
    read_change,
    stat_phrase,
)
from spellstack.effects.abilities.traits import Traits
from spellstack.effects.queries.filters import Filter
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, OBJECTS, Effect, Things
from spellstack.effects.syntax.places import PLACES
from spellstack.effects.verbs.define import ON_SELF, verb
from spellstack.effects.verbs.durations import UNTIL, EffectOnThings, TimedEffect, in_play
from spellstack.kernel import needs, programs
from spellstack.kernel.definitions import Stat
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import add_hook, frame_for, install_hook
from spellstack.kernel.layers import update_layers
from spellstack.kernel.modifiers import ADD, SET, Modifier
from spellstack.kernel.observer import Observer, listed, truncated
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.world import World


@final
class ModifyEvent(EventKind):
    """`details` holds the stat's place among the rules' stats and the layer. It is only logged."""

    def narrate(self, observer: Observer, event: Event) -> str:
        stat, layer = observer.world.rules.stats[event.details[0]], event.details[1]
        name, amount, who = stat.text, event.amount, observer.name(event.subject)
        if phrase := stat_phrase(stat, layer, str(abs(amount)), amount < 0, who):
            return f"{phrase}."
        if stat.keyword:
            change = f"{'gains' if amount else 'loses'} {name.title()}"
        elif layer == ADD:
            change = f"gets {amount:+} {name}"
        else:
            change = f"has its {name} {'set to' if layer == SET else 'multiplied by'} {amount}"
        return f"{who} {change}."


MODIFIED: Final = ModifyEvent("modify", "")
REPRICED: Final = EventKind("modify", "{source} changes what cards cost.")
GRANTED: Final = EventKind("grant", "{subject} gains an ability from {source}.")
CHANGED: Final = EventKind("grant", "{subject} {word}.")
BEGUN: Final = EventKind("lasting", "{seat} gets an effect from {source}: {word}")


@final
class FixedModifier(Modifier):
    """What a resolved effect leaves on one thing, its frame's source. Its amount is settled."""

    def __init__(self, node: Node, stat: Stat, layer: i64, slot: i64) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(stat.name), card.locals, stat, layer)
        self.is_constant = True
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


def _leave_modifiers(
    effect: EffectOnThings, world: World, frame: Frame, modifiers: list[FixedModifier], amount: i64
) -> list[tuple[int, str]]:
    """Returns the things that got them, each with its duration."""
    recipients = effect.recipients(world, frame)
    for ref, until in recipients:
        for modifier in modifiers:
            fixed = modifier.start(frame.controller, ref)
            fixed.set_one(modifier.slot, amount)
            if effect.leave_on(world, ref, fixed, until) and world.log is not None:
                event = Event(MODIFIED, frame.controller, ref, frame.source, amount)
                event.details = [world.rules.stats.index(modifier.stat), modifier.layer]
                record(world, event)
    return recipients


def _modifiers(effect: EffectOnThings, node: Node, change: StatChange) -> list[FixedModifier]:
    slot = node.local("amount", 0)
    if effect.reaches_outside:
        node.scope.card.needs.relayed.update([stat.channel for stat in change.stats])
    return [FixedModifier(node, stat, change.layer, slot) for stat in change.stats]


@final
class Modify(EffectOnThings):
    def __init__(self, node: Node, change: StatChange, on: Things) -> None:
        super().__init__(node, on, change.text(on, False))
        self.amount = change.amount
        self.modifiers = _modifiers(self, node, change)
        self.heals = node.flag("override") and node.vocabulary.rules.toughness in change.stats
        if node.flag("override"):
            node.scope.card.needs.features |= needs.ALTERATIONS
            self.text += f", whatever {'damage and ' * self.heals}earlier effects have done"
            for modifier in self.modifiers:
                modifier.overrides = True

    def run(self, world: World, frame: Frame) -> None:
        amount = self.amount.value(world, frame)
        changed = _leave_modifiers(self, world, frame, self.modifiers, amount)
        if self.heals:
            for obj in world.present([ref for ref, _ in changed]):
                world.edit(obj.ref).damage = 0


@final
class Reprice(TimedEffect):
    """Changes the cost of all that a filter will find, and not of those that it finds now."""

    def __init__(self, node: Node, change: StatChange, among: Filter) -> None:
        self.amount = change.amount
        self.among = among
        self.modifier = FixedModifier(node, change.stats[0], change.layer, node.local("amount", 0))
        self.modifier.among = among
        among.call_played()
        super().__init__(node, change.text(among, False), their="your")

    def run(self, world: World, frame: Frame) -> None:
        modifier, amount = self.modifier, self.amount.value(world, frame)
        is_for_all = world.config.revision > 1
        holders = [frame.controller] if is_for_all else in_play(world, frame, self.among)
        for holder, until in zip(holders, self.durations(world, frame, holders), strict=False):
            fixed = modifier.start(frame.controller, frame.source if is_for_all else holder)
            if is_for_all:
                fixed.inherit(frame)
            fixed.set_one(modifier.slot, amount)
            install_hook(world, modifier, fixed, holder, until)
            event = Event(REPRICED, frame.controller, NOBODY, frame.source)
            if not is_for_all:
                event = Event(MODIFIED, frame.controller, holder, frame.source, amount)
                event.details = [world.rules.stats.index(modifier.stat), modifier.layer]
            record(world, event)


def _modify(node: Node) -> Effect:
    change = read_change(node, "stat")
    on = change.subject(node.get("on", "self"))
    if node.has("now") and node.vocabulary.cost not in change.stats:
        node["now"].report('"now" goes only with a change of cost')
    is_later = change.stats == [node.vocabulary.cost] and not node.flag("now")
    if node.flag("override") and (change.layer != SET or (is_later and isinstance(on, Filter))):
        node["override"].report('"override" goes only with "set", on cards that are found now')
    if is_later and isinstance(on, Filter):
        return Reprice(node, change, on)
    return Modify(node, change, on)


@final
class GrantOrDeny(EffectOnThings):
    def __init__(self, node: Node) -> None:
        loses = node["do"].word() == "deny"
        on = node.get("on", "self").objects()
        read = Traits(node, node["keyword"] if node.has("keyword") else None, loses)
        given = read.read_ability(node["ability"]) if node.has("ability") else None
        on.mark(read.intent or (HARM if loses else HELP))
        predicate = read.predicate(False)
        super().__init__(node, on, f"{on.each()} {predicate}", until_first=node.has("ability"))
        self.amount: i64 = 0 if loses else 1
        self.modifiers = _modifiers(self, node, keyword_change(read)) if read.stats else []
        self.abilities: list[Ability] = []  # Hooks of their own, where no layer need hold them.
        if given is not None and not self.reaches_outside and not given.places:
            self.abilities = given.abilities
        elif given is not None:
            read.granted.append(given)
        read.fill_layer(self.reaches_outside)
        for ability in self.abilities:
            ability.origin = programs.GRANTED
        self.layers = read.layers
        self.words = truncated(predicate)

    def run(self, world: World, frame: Frame) -> None:
        for ref, until in _leave_modifiers(self, world, frame, self.modifiers, self.amount):
            if is_seat(ref):
                continue
            for ability in self.abilities:
                add_hook(world, ability, world.get(ref).controller, ref, frame, until)
            is_seen, words = False, self.words
            for layer in self.layers:
                held = frame_for(layer, frame.controller, ref, frame if layer.abilities else None)
                layer.begin(world, frame, held, until)
                is_seen = self.leave_on(world, ref, held, until)
                if layer.models is not None:
                    names = listed(layer.model_names(world, held)) or "no card"
                    words = truncated(f"gains abilities of {names}")
            if is_seen:
                record(world, Event(CHANGED, frame.controller, ref, frame.source, word=words))
            elif self.abilities:
                record(world, Event(GRANTED, frame.controller, ref, frame.source))
        if self.layers or self.abilities:
            update_layers(world)


@final
class Lasting(TimedEffect):
    """Sets up abilities that belong to a player, and know this resolution's names."""

    def __init__(self, node: Node) -> None:
        inner = node["ability"].within(node.scope.inner())
        for key in PLACES:
            if inner.has(key):
                inner[key].report("a delayed ability works wherever its card is")
        if node["do"].word() == "delay":
            read = read_reaction(inner, once=not node.flag("repeats"))
            inner.describe(read)
        else:
            read = inner.abilities(not node.has("until"))
        self.abilities = read.abilities
        self.is_told = node["do"].word() != "delay"
        text = read.clause
        if self.is_told and not node.has("until") and not read.says_how_long:
            # What it says of a card that it names ends with that card.
            names = [name for name in inner.scope.names.values() if name.holds & OBJECTS]
            is_tied = any(name.slot in inner.scope.slots_read for name in names)
            text = f"{'from now on' if is_tied else 'for the rest of the game'}, {text}"
        super().__init__(node, text, until_first=True)
        self.words = truncated(sentence(self.text))

    def run(self, world: World, frame: Frame) -> None:
        for until in self.durations(world, frame, [NOBODY]):
            for ability in self.abilities:
                waiting = ability.start(frame.controller, frame.source)
                waiting.inherit(frame)
                install_hook(world, ability, waiting, frame.controller, until)
            if self.is_told:
                record(world, Event(BEGUN, frame.controller, NOBODY, frame.source, word=self.words))
                update_layers(world)


_LASTING: Final = {"on": ON_SELF, "until": UNTIL}

FORMS: Final[list[Form]] = [
    verb(
        "modify",
        _modify,
        "Changes stats (this card's by default) by an amount that is settled now. A card outside "
        "play keeps the change as it is drawn and played. "
        "A change to the `cost` of `all` that a filter finds is for cards that are played later.",
        {
            "stat": STATS,
            **CHANGE_FIELDS,
            **_LASTING,
            "now": shapes.FLAG.optional("A change of `cost` is only for the cards found now."),
            "override": shapes.FLAG.optional(
                "With `set`: earlier effects on the stat do not count while this lasts, though "
                "static abilities do. A card whose health is set loses its damage."
            ),
        },
        '{"do": "modify", "stat": ["attack", "health"], "add": 2, "on": "victim", '
        '"until": "end of turn"}',
        '{"do": "modify", "stat": "attack", "add": 2, "on": "victim", "until": "end of turn"}',
    ),
    verb(
        "grant",
        GrantOrDeny,
        "Gives cards keywords, an ability, types or subtypes.",
        {**traits.GRANTED, **_LASTING},
        '{"do": "grant", "keyword": "taunt", "on": "victim"}',
        '{"do": "grant", "ability": {"when": "end step", "effects": [{"do": "draw"}]}}',
    ),
    verb(
        "deny",
        GrantOrDeny,
        "Takes away keywords, all abilities, types or subtypes.",
        {**traits.DENIED, **_LASTING},
        '{"do": "deny", "keyword": "all abilities", "on": "victim"}',
    ),
    verb(
        "lasting",
        Lasting,
        "Gives you an ability of any kind, such as a `forbid` or an `allow`, that knows this "
        "effect's names and works wherever this card is.",
        {
            "ability": shapes.OBJECT.of("ability").needed("The ability."),
            "until": UNTIL.optional("When it ends; never by default."),
        },
        '{"do": "lasting", "ability": {"forbid": "play", "by": "opponent"}, '
        '"until": "end of turn"}',
    ),
    verb(
        "delay",
        Lasting,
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
