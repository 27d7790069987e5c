"""Verbs that work on the stack."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.queries.event_patterns import EventPattern
from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import told_to
from spellstack.effects.syntax.moved_cards import follow_subject
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import BOTH, HARM, HELP, OBJECTS, Effect, Things
from spellstack.effects.syntax.places import put, zone_text
from spellstack.effects.syntax.words import (
    MOVED_CARD,
    SOURCE,
    SUBJECT,
    TARGET,
    THE_CARD,
    EventWord,
    Narrowing,
    Role,
    player_role,
)
from spellstack.effects.verbs.define import HOW_MANY, NAME, verb
from spellstack.effects.verbs.loops import how_often
from spellstack.kernel import needs
from spellstack.kernel.choices import random_index
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import TRIGGERING, Event, EventKind, happens, record
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, Frame, Op
from spellstack.kernel.refs import NOBODY, PASS, PICK, PLAY, STACK, make_option, pile_of, value_of
from spellstack.kernel.restrictions import TARGETED, announce_targets
from spellstack.kernel.stack import (
    ACTIVATED,
    COUNTERED,
    PLAYED,
    RESOLVED,
    is_resolving,
    push_copy,
    remove_item,
)
from spellstack.kernel.world import World
from spellstack_wire.views import Option

REDIRECTED: Final = EventKind("redirect", "{subject} is now aimed at {target}.")
KEPT: Final = EventKind("redirect", "{subject} stays aimed at {target}.")


def waiting_items(world: World, frame: Frame, things: Things) -> list[Obj]:
    objs = things.objects(world, frame)
    return [obj for obj in objs if pile_of(obj.ref) == STACK and not is_resolving(world, obj)]


@final
class CounterItem(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].stack_items(HARM)
        self.zone: Zone | None = None
        text = f"counter {self.on.text}"
        if node.has("to"):
            zone = self.zone = node["to"].look_up(node.vocabulary.zones, "zone")
            if zone.first_pile in (PLAY, STACK):
                node["to"].report(
                    'a countered card cannot go there: "move" or "play" it afterwards'
                )
            whose = "its owner's"
            text += f"; if it is countered, {put('it', whose, zone)} instead of discarding it"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        for item in reversed(waiting_items(world, frame, self.on)):
            if happens(world, COUNTERED, item.controller, item.ref, frame.source):
                event = remove_item(world, item, COUNTERED, frame.source, self.zone)
                follow_subject(world, frame, event)


@final
class CopyItem(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].stack_items(HELP)
        self.who = one_player(node.get("who", "you")).players()
        self.amount = node.get("amount", 1).effect_amount()
        self.if_gone = node.flag("if_gone")
        text = f"{told_to(self.who.text, 'copy')} {self.on.text}"
        if self.amount.literal != 1:
            text += f" {how_often(self.amount)}"
        text += ", even if it has left the stack" * self.if_gone
        self.result: i64 = NOBODY
        if node.has("as"):
            called = "the copy" if self.amount.literal == 1 else "each copy"
            name = node["as"].declare(node["as"].value, OBJECTS, called, called)
            self.result, name.plural = name.slot, "" if self.amount.literal == 1 else "copies"
        self.choice: ChooseNewTargets | None = None
        if node.flag("new_targets") or node.flag("random"):
            self.choice = ChooseNewTargets(node, self.who, True)
            copies = "the copy" if self.amount.literal == 1 and not self.on.group else "the copies"
            they = "you" if self.who.is_you else "they"
            picks = "chance picks" if node.flag("random") else f"{they} may choose"
            text += f"; {picks} new targets for {copies}"
        super().__init__(node.where(), text)

    def ops(self) -> list[Op]:
        choice = self.choice
        return [self] if choice is None else [self, choice]

    def _originals(self, world: World, frame: Frame) -> list[Obj]:
        if not self.if_gone:
            return waiting_items(world, frame, self.on)
        items = [world.last_known(ref) for ref in self.on.select(world, frame)]
        return [item for item in items if item is not None and pile_of(item.ref) == STACK]

    def run(self, world: World, frame: Frame) -> None:
        rules, choice = rules_of(world), self.choice
        made: list[i64] = []
        for seat in self.who.seats(world, frame)[:1]:
            for item in self._originals(world, frame):
                for _ in range(self.amount.value(world, frame)):
                    has_room = not item.card.permanent or rules.admits(world, seat, item.card)
                    can_copy = item.flags & ABILITY or (rules.may_copy(item.card) and has_room)
                    ref = push_copy(world, item, seat) if can_copy else NOBODY
                    if ref == NOBODY:
                        break
                    made.append(ref)
        if self.result != NOBODY:
            frame.set(self.result, made)
        if choice is not None:
            choice.begin(frame, made)
        elif world.hooks[TARGETED.after]:
            for item in world.present(made):
                announce_targets(world, _frame_of(item), _frame_of(item).targets())


def _frame_of(item: Obj) -> Frame:
    return cast(Frame, item.frame)


def _aims(frame: Frame) -> list[tuple[ChooseTargets, int]]:
    """Each target of an item: what asked for it, and its place among the answers."""
    choices = [op for op in frame.program.ops if isinstance(op, ChooseTargets)]
    return [(op, at) for op in choices for at in range(len(frame.slots[op.slot]))]


def _aim(world: World, item: Obj, slot: i64, at: i64, ref: i64) -> None:
    frame = _frame_of(item).copy()
    frame.set(slot, [*frame.slots[slot][:at], ref, *frame.slots[slot][at + 1 :]])
    world.edit(item.ref).frame = frame
    record(world, Event(REDIRECTED, item.controller, item.ref, target=ref))
    if world.hooks[TARGETED.after]:
        announce_targets(world, frame, [ref])


@final
class ChooseNewTargets(LocalChoice):
    """For each target of some items in turn, keeps it or picks another that is legal."""

    def __init__(self, node: Node, who: Things, are_new: bool) -> None:
        super().__init__(node.where("targets"), "target", who, node.local("aimed", OBJECTS))
        self.done = node.local("done", 0)  # How many targets of the first item are settled.
        self.are_new = are_new  # So even a target that is kept has just been targeted.
        self.is_random = node.flag("random")

    def begin(self, frame: Frame, items: list[i64]) -> None:
        frame.set(self.slot, items)
        frame.set(self.done, EMPTY)

    def run(self, world: World, frame: Frame) -> None:
        refs = frame.slots[self.slot]
        if not refs:
            return
        item = world.find(refs[0])
        if item is None or frame.number(self.done) >= len(_aims(_frame_of(item))):
            self.begin(frame, refs[1:])
            frame.repeat()
        elif self.is_random:
            self.answer(world, frame, self._random_option(world, frame))
        else:
            super().run(world, frame)

    def _random_option(self, world: World, frame: Frame) -> i64:
        """The target that it has is as likely as any other, if it is still legal."""
        item, choice, at = self._current(world, frame)
        aimed, options = _frame_of(item), self.options(world, frame)
        world.effort += len(options)
        if len(options) > 1 and not choice.allows(world, aimed, aimed.slots[choice.slot][at]):
            options = options[1:]
        return options[random_index(world, len(options))]

    def _current(self, world: World, frame: Frame) -> tuple[Obj, ChooseTargets, int]:
        item = world.get(frame.slots[self.slot][0])
        choice, at = _aims(_frame_of(item))[frame.number(self.done)]
        return item, choice, at

    def options(self, world: World, frame: Frame) -> list[i64]:
        item, choice, _ = self._current(world, frame)
        return [
            PASS,
            *[make_option(PICK, ref) for ref in choice.candidates(world, _frame_of(item))],
        ]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        item, choice, at = self._current(world, frame)
        frame.set_one(self.done, frame.number(self.done) + 1)
        frame.repeat()
        kept = _frame_of(item).slots[choice.slot][at]
        if option != PASS:
            _aim(world, item, choice.slot, at, value_of(option))
            return
        record(world, Event(KEPT, self.seat(world, frame), item.ref, target=kept))
        if self.are_new and world.hooks[TARGETED.after]:
            announce_targets(world, _frame_of(item), [kept])

    def prompt(self, observer: Observer, frame: Frame) -> str:
        item = observer.label(self._current(observer.world, frame)[0].ref, observer.seat)
        return f"Choose a new target for {item}, or keep the one that it has."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        item, choice, at = self._current(observer.world, frame)
        if option == PASS:
            return Option("done", f"keep {observer.label(_frame_of(item).slots[choice.slot][at])}")
        return choice.explain(observer, _frame_of(item), option)


def slot_open_to(world: World, item: Obj, ref: i64) -> i64:
    """The first of an item's targets that `ref` could legally take over, as a local; or -1."""
    frame = _frame_of(item)
    for op in frame.program.ops:
        if isinstance(op, ChooseTargets):
            chosen = frame.slots[op.slot]
            if chosen and ref not in chosen and op.allows(world, frame, ref):
                return op.slot
    return -1


@final
class Redirect(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].stack_items(HARM)
        self.to = one_player(node["to"]).things(HARM) if node.has("to") else None
        self.choice = ChooseNewTargets(node, YOU, False) if self.to is None else None
        picks = "chance picks" if node.flag("random") else "you may choose"
        text = f"{picks} new targets for {self.on.text}"
        if node.flag("random") and self.to is not None:
            node["random"].report('"to" says what the new target is, so chance cannot pick it')
        if self.to is not None:
            text = f"aim {self.on.text} at {self.to.text} instead"
        super().__init__(node.where(), text)

    def ops(self) -> list[Op]:
        choice = self.choice
        return [self] if choice is None else [self, choice]

    def run(self, world: World, frame: Frame) -> None:
        items, to, choice = waiting_items(world, frame, self.on), self.to, self.choice
        if choice is not None:
            choice.begin(frame, [item.ref for item in items])
        for item in items:
            ref = NOBODY if to is None else to.first(world, frame)
            slot = NOBODY if to is None else slot_open_to(world, item, ref)
            if slot >= 0:
                _aim(world, item, slot, 0, ref)


@final
class HowPlayed(Narrowing):
    def __init__(self, node: Node) -> None:
        zones = node.vocabulary.zones
        origins = [item.look_up(zones, "zone") for item in node.get("from", []).items()]
        self.names = [zone.name for zone in origins]
        words = listed([zone_text("a", zone) for zone in origins], "or")
        text = f" from {words}" if origins else ""
        self.by_effect: bool | None = node["by_effect"].value if node.has("by_effect") else None
        if self.by_effect is not None:
            node.scope.card.needs.features |= needs.PLAY_CAUSES
            text += f" {'as' if self.by_effect else 'other than as'} part of an effect"
        super().__init__(text)

    def narrow(self, event: Event) -> Event | None:
        if self.by_effect is not None and self.by_effect != bool(event.details):
            return None
        return event if not self.names or event.word in self.names else None


def _occasion(pattern: EventPattern, cause: str) -> str:
    """Such as "when a creature enters play". The `cause` is what the event happens to."""
    word = pattern.word
    names = [name for name, role in word.roles.items() if role.part == SUBJECT and cause]
    said = [name for name in names if f"{{{name}}}" in pattern.wording]
    phrase = pattern.text("", dict.fromkeys(said, cause)) or "its condition is met"
    aside = f" (concerning {cause})" if cause and not said else ""
    return f"{'at' if word.next_time else 'when'} {phrase}{aside}"


@final
class OfEvent(Narrowing):
    def __init__(self, node: Node) -> None:
        events = node.vocabulary.events
        items = node.get("event", []).items()
        words = [item.look_up(events, "event") for item in items]
        self.keys = [word.kind.key for word in words]
        super().__init__("")
        self.role = "cause"
        self.patterns = [EventPattern(word) for word in words]
        for pattern in self.patterns:
            pattern.read_roles(node.having({}))
            pattern.read_narrowing(node.having({}))

    def wording(self, role_text: str) -> str:
        if not self.patterns:
            return role_text and f" because of what happens to {role_text}"
        return " " + listed([_occasion(pattern, role_text) for pattern in self.patterns], "or")

    def narrow(self, event: Event) -> Event | None:
        return event if not self.keys or event.word in self.keys else None


_BY: Final = player_role("Who controls it.")

EVENTS: Final[dict[str, EventWord]] = {
    "play": EventWord(
        PLAYED,
        "{by} play{by_s} {what}{detail}",
        {"by": _BY, "what": THE_CARD},
        fields={
            "from": shapes.WORDS.of("zone").optional("Only from one of these zones."),
            "by_effect": shapes.FLAG.optional(
                "Only if the verb `play` has it played, or only if not."
            ),
        },
        narrow=HowPlayed,
        is_action=True,
        is_per_card=True,
        modal="{by} {aux} play {what}{detail}",
        past="{by} played {what}{detail}",
        passive="{what} {what_was} played{detail}",
        forbidden="{by_all} cannot play {what_all}{detail}",
        forbidden_to="{what_all} cannot be played{detail}",
        about="A card goes on the stack.",
        example='{"when": "play", "what": "spell"}',
    ),
    "activate": EventWord(
        ACTIVATED,
        "{by} use{by_s} an ability of {what}{at_if}",
        {
            "by": _BY,
            "what": Role(
                SOURCE, OBJECTS, "a card", "that card", "The card that has it.", held=True
            ),
            "at": Role(TARGET, BOTH, "anything", "its target", "Its target."),
            "item": Role(SUBJECT, OBJECTS, "an ability", "that ability", "It, on the stack."),
        },
        is_action=True,
        modal="{by} {aux} use an ability of {what}{at_if}",
        past="{by} used an ability of {what}{at_if}",
        forbidden="{by_all} cannot use the abilities of {what_all}{at_if}",
        forbidden_to="the abilities of {what_all} cannot be used{at_if}",
        about="An ability of `what`, aimed `at` something, goes on the stack as `item`.",
        example='{"when": "activate", "by": "you"}',
    ),
    "target": EventWord(
        TARGETED,
        "{by} target{by_s} {what}{from_with}",
        {
            "by": player_role("Who controls the item."),
            "what": Role(
                SUBJECT, BOTH, "anything", "that target", "The target.", False, "cards and players"
            ),
            "from": Role(SOURCE, OBJECTS, "anything", "that source", "The card that it is from."),
            "item": Role(TARGET, OBJECTS, "an item", "that item", "The item that is aimed."),
        },
        impersonal="{what} {what_is} targeted{from_cause}",
        is_action=True,
        modal="{by} {aux} target {what}{from_with}",
        past="{by} targeted {what}{from_with}",
        passive="{what} {what_was} targeted{from_cause}",
        forbidden="{what_all} cannot be targeted{by_all_cause}{from_all_cause}",
        about="A card or an ability is aimed at something. An attack is not.",
        example='{"when": "target", "what": "self"}',
    ),
    "trigger": EventWord(
        TRIGGERING,
        "an ability of {what}{by_whose} triggers{detail}",
        {
            "what": Role(SUBJECT, OBJECTS, "a card", "that card", "The card that has it."),
            "by": _BY,
            "cause": Role(TARGET, BOTH, "anything", "the cause", "What its event happened to."),
        },
        amount=True,
        proposed=True,
        is_sudden=True,
        is_told=False,
        fields={"event": shapes.WORDS.of("event").optional("Only if set off by one of these.")},
        narrow=OfEvent,
        noun="that trigger",
        quantity="the number of times that it triggers",
        modal="an ability of {what}{by_whose} {aux} trigger{detail}",
        forbidden="the abilities of {what_all}{by_whose} do not trigger{detail}",
        about="A `when` ability triggers. The amount is how many times.",
        example='{"before": "trigger", "by": "you"}',
    ),
    "resolve": EventWord(
        RESOLVED,
        "{what}{by_whose} resolves",
        {
            "by": _BY,
            "what": Role(SUBJECT, OBJECTS, "an item", "that item", "The item.", False, "items"),
        },
        is_per_card=True,
        modal="{what}{by_whose} {aux} resolve",
        past="{what}{by_whose} resolved",
        about="An item resolves.",
        example='{"when": "resolve", "what": "spell"}',
    ),
    "countered": EventWord(
        COUNTERED,
        "{what}{by_whose} is countered{from_cause}",
        {
            "by": player_role("Who controlled it.", "its controller"),
            "what": Role(SUBJECT, OBJECTS, "an item", "that item", "The item.", False, "items"),
            "from": Role(SOURCE, OBJECTS, "anything", "what countered it", "What counters it."),
            "card": MOVED_CARD,
        },
        proposed=True,
        is_sudden=True,
        gerund="being countered",
        is_per_card=True,
        modal="{what}{by_whose} {what_be} countered{from_cause}",
        past="{what}{by_whose} {what_was} countered{from_cause}",
        forbidden="{what_all}{by_whose} cannot be countered{from_all_cause}",
        about="An item that `by` controls is countered by `from`.",
        example='{"when": "countered", "what": "spell"}',
    ),
}

_ON: Final = {"on": shapes.THINGS.needed("Which items on the stack.")}

FORMS: Final[list[Form]] = [
    verb(
        "counter",
        CounterItem,
        "Takes items off the stack unresolved.",
        {
            **_ON,
            "to": shapes.WORD.of("zone").optional("Where a card goes instead of being discarded."),
        },
        '{"do": "counter", "on": "it"}',
    ),
    verb(
        "copy",
        CopyItem,
        "Copies items on the stack, with their choices.",
        {
            **_ON,
            "amount": HOW_MANY,
            "who": shapes.THINGS.optional("The one player who gets the copies; you by default."),
            "new_targets": shapes.FLAG.optional("They may choose new targets for each."),
            "random": shapes.FLAG.optional("Chance picks the targets of each."),
            "if_gone": shapes.FLAG.optional("It copies even an item that has left the stack."),
            "as": NAME.optional(),
        },
        '{"do": "copy", "on": "it"}',
    ),
    verb(
        "redirect",
        Redirect,
        "Changes an item's first target that `to` could legally be, or lets you choose them all.",
        {
            **_ON,
            "to": shapes.THINGS.optional("The new target."),
            "random": shapes.FLAG.optional(
                "Chance picks each target anew, among all that are legal."
            ),
        },
        '{"do": "redirect", "on": "it", "to": "opponent"}',
    ),
]
