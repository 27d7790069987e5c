"""Verbs whose effect lasts: modifiers, granted and delayed abilities, control, attachment."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from spellstack.effects import shapes
from spellstack.effects.parts import HARM, HELP, OBJECTS, Effect
from spellstack.effects.reactions import read_reaction
from spellstack.effects.rules import rules_of
from spellstack.effects.scope import Name
from spellstack.effects.statics import (
    CHANGE_FIELDS,
    KEYWORDS,
    STATS,
    Change,
    read_change,
    read_keywords,
)
from spellstack.effects.verbs.define import ON_SELF, WHO, verb
from spellstack.effects.vocabulary import Form
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import LASTING, add_hook, hand_over, hold
from spellstack.kernel.modifiers import ADD, SET, Modifier
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import NOBODY, PLAY, is_seat, pile_of
from spellstack.kernel.terms import new_channel
from spellstack.kernel.turns import END_OF_TURN, NEXT_TURN_OF

if TYPE_CHECKING:
    from spellstack.effects.parts import Things
    from spellstack.effects.reading import Node
    from spellstack.kernel.reader import Reader
    from spellstack.kernel.terms import Stat
    from spellstack.kernel.world import World

YOUR_NEXT_TURN: Final = "your next turn"
DURATIONS: Final = {"end_of_turn": END_OF_TURN, "your_next_turn": YOUR_NEXT_TURN}

CONTROL: Final = new_channel()


@final
class Modified(EventKind):
    """`details` holds the stat's place among the rules' stats and the layer. It is only told."""

    def tell(self, reader: Reader, event: Event) -> str:
        stat, layer = reader.world.rules.stats[event.details[0]], event.details[1]
        name, amount = stat.text, event.amount
        if stat.keyword:
            change = f"{'gains' if amount else 'loses'} {name.title()}"
        elif layer == ADD:
            change = f"gets {amount:+} {name}"
        else:
            change = f"has its {name} {'set to' if layer == SET else 'multiplied by'} {amount}"
        return f"{reader.name(event.subject)} {change}."


MODIFIED: Final = Modified("modify", "")
GRANTED: Final = EventKind("grant", "{subject} gains an ability from {source}.")
TAKEN: Final = EventKind("control", "{seat} takes control of {subject}.")
ATTACHED: Final = EventKind("attach", "{seat} attaches {subject} to {target}.")


class Timed(Effect):
    """An effect with an optional "until"."""

    def __init__(self, node: Node, text: str) -> None:
        durations = node.vocabulary.durations
        self.until = node["until"].look_up(durations, "duration") if node.has("until") else LASTING
        super().__init__(node.where(), f"{text} until {self.until}" if self.until else text)

    def duration(self, frame: Frame) -> str:
        return NEXT_TURN_OF[frame.controller] if self.until == YOUR_NEXT_TURN else self.until


def _present(world: World, frame: Frame, things: Things) -> list[i64]:
    """The players among some things, and the objects that are in play."""
    refs = things.select(world, frame)
    world.effort += len(refs)
    return [r for r in refs if is_seat(r) or (pile_of(r) == PLAY and world.find(r) is not None)]


@final
class Fixed(Modifier):
    """What a resolved effect leaves on one thing, its frame's source. Its amount is settled."""

    def __init__(self, node: Node, stat: Stat, layer: i64, slot: i64) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(stat.name), card.locals, stat, layer)
        self.settled = True
        self.stat = stat
        self.slot = slot
        node.register(self)

    def applies(self, world: World, frame: Frame, ref: i64) -> bool:
        return ref == frame.source

    def operand(self, world: World, frame: Frame) -> i64:
        return frame.number(self.slot)


@final
class Modify(Timed):
    def __init__(self, node: Node, change: Change) -> None:
        on = node.get("on", "self")
        self.on = on.in_play(change.subject(on))
        self.amount = change.amount
        slot = node.local("amount", 0)
        self.modifiers = [Fixed(node, stat, change.layer, slot) for stat in change.stats]
        super().__init__(node, change.text(self.on.text, False))

    def run(self, world: World, frame: Frame) -> None:
        amount = self.amount.value(world, frame)
        for ref in _present(world, frame, self.on):
            for modifier in self.modifiers:
                settled = modifier.start(frame.controller, ref)
                settled.set_one(modifier.slot, amount)
                hold(world, modifier, settled, ref, self.duration(frame))
                if world.log is not None:
                    event = Event(MODIFIED, frame.controller, ref, frame.source, amount)
                    event.details = [world.rules.stats.index(modifier.stat), modifier.layer]
                    record(world, event)


@final
class GrantAbility(Timed):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").permanents()
        scope = node.scope.inner()
        scope.itself = Name(NOBODY, OBJECTS, "this card", "this card")
        scope.granted = True
        granted = node["ability"].within(scope).abilities()
        self.abilities = granted.abilities
        self.on.mark(scope.itself.intent or HELP)
        text = f'{self.on.text} gains "{granted.text}"'
        super().__init__(node, text)
        if self.until:
            self.text = f"until {self.until}, {text}"

    def run(self, world: World, frame: Frame) -> None:
        for ref in _present(world, frame, self.on):
            if not is_seat(ref):
                for ability in self.abilities:
                    controller = world.get(ref).controller
                    add_hook(world, ability, controller, ref, frame, self.duration(frame))
                record(world, Event(GRANTED, frame.controller, ref, frame.source))


def _modify(node: Node) -> Effect:
    return Modify(node, read_change(node, "stat"))


def _grant(node: Node) -> Effect:
    if node.one_key_of(["keyword", "ability"]) == "ability":
        return GrantAbility(node)
    return Modify(node, read_keywords(node["keyword"], True))


def _deny(node: Node) -> Effect:
    return Modify(node, read_keywords(node["keyword"], False))


@final
class Delay(Timed):
    """Sets up a reaction that belongs to a player, and knows this resolution's names."""

    def __init__(self, node: Node) -> None:
        inner = node["ability"].within(node.scope.inner())
        if inner.has("while_in"):
            inner["while_in"].fail("a delayed ability works wherever its card is")
        delayed = read_reaction(inner, once=not node.flag("repeats"))
        self.ability = delayed.abilities[0]
        text = delayed.text[:1].lower() + delayed.text[1:].removesuffix(".")
        super().__init__(node, text)
        if self.until:
            self.text = f"until {self.until}, {text}"

    def run(self, world: World, frame: Frame) -> None:
        waiting = self.ability.start(frame.controller, frame.source)
        waiting.slots = frame.slots
        hold(world, self.ability, waiting, frame.controller, self.duration(frame))


@final
class Claim(Ability):
    """One player's hold on an object. The newest claim decides who controls it."""

    def __init__(self, node: Node) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where("claim"), card.locals, CONTROL)
        self.slot: i64 = node.local("claimed", 1)
        node.register(self)

    def stake(self, world: World, ref: i64, seat: i64, until: str) -> None:
        frame = self.start(seat, NOBODY)
        frame.set_one(self.slot, ref)
        hold(world, self, frame, ref, until)

    def expired(self, world: World, frame: Frame) -> None:
        _settle_control(world, frame.slots[self.slot][0])


def _settle_control(world: World, ref: i64) -> None:
    obj = world.get(ref)
    for hook in reversed(world.hooks[CONTROL]):
        seat = hook.frame.controller
        if hook.holder == ref and not world.is_out(seat):
            if seat != obj.controller and rules_of(world).hand_to(world, obj, seat):
                record(world, Event(TAKEN, seat, ref))
                world.edit(ref).controller = seat
                hand_over(world, ref, seat)
                world.suspect(ref)
            return


@final
class TakeControl(Timed):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players()
        self.on = node["on"].permanents(HARM if self.who.text == "you" else "")
        self.claim = Claim(node)
        gains = "gain" if self.who.text == "you" else f"{self.who.text} gains"
        super().__init__(node, f"{gains} control of {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        seat = self.who.first(world, frame)
        for ref in _present(world, frame, self.on):
            if is_seat(ref) or not is_seat(seat):
                continue
            obj = world.get(ref)
            if obj.controller != seat and not rules_of(world).admits(world, seat, obj.card):
                continue
            if all(hook.holder != ref for hook in world.hooks[CONTROL]):
                self.claim.stake(world, ref, obj.controller, LASTING)
            self.claim.stake(world, ref, seat, self.duration(frame))
            _settle_control(world, ref)


@final
class Attach(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node.get("on", "self").permanents()
        self.to = node["to"].things(HELP)
        super().__init__(node.where(), f"attach {self.on.text} to {self.to.text}")

    def run(self, world: World, frame: Frame) -> None:
        hosts = _present(world, frame, self.to)
        for ref in _present(world, frame, self.on):
            if hosts and not is_seat(ref) and ref != hosts[0]:
                world.edit(ref).host = hosts[0]
                world.suspect_all()
                event = Event(ATTACHED, frame.controller, ref)
                event.target = hosts[0]
                record(world, event)


_UNTIL: Final = shapes.WORD.of("duration").optional(
    "When it ends. Without this it lasts while its card stays in play."
)
_LASTING: Final = {"on": ON_SELF, "until": _UNTIL}

FORMS: Final[list[Form]] = [
    verb(
        "modify",
        _modify,
        "Changes stats (this card's by default) by an amount that is settled now.",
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
        _deny,
        "Takes keywords away.",
        {"keyword": KEYWORDS, **_LASTING},
        '{"do": "deny", "keyword": "titan", "on": "victim"}',
    ),
    verb(
        "delay",
        Delay,
        "Sets up a `when`, `as` or `before` ability that knows this effect's names. "
        "It works once, unless it `repeats`.",
        {
            "ability": shapes.OBJECT.of("reaction").needed("The ability that waits."),
            "repeats": shapes.FLAG.optional("It works every time, and not only once."),
            "until": _UNTIL.optional("When it stops waiting."),
        },
        '{"do": "delay", "ability": '
        '{"when": "end step", "effects": [{"do": "destroy", "on": "victim"}]}}',
    ),
    verb(
        "take_control",
        TakeControl,
        "Gains control of cards in play.",
        {"on": shapes.THINGS.needed("Which cards in play."), "who": WHO, "until": _UNTIL},
        '{"do": "take_control", "on": "victim", "until": "end of turn"}',
    ),
    verb(
        "attach",
        Attach,
        "Gives a card (this one by default) a new `host`.",
        {"to": shapes.THINGS.needed("The new host."), "on": ON_SELF},
        '{"do": "attach", "to": "victim"}',
    ),
]
