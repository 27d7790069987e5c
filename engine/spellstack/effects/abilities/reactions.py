"""Abilities that wait for an event: "when" triggers, "as" works at once, "before" replaces."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.assembly import Body
from spellstack.effects.abilities.hidden_sources import ShowSource, is_private, offer_to_show
from spellstack.effects.queries.event_patterns import EventPattern, event_fields
from spellstack.effects.queries.opponents import single_out
from spellstack.effects.queries.selectors import Itself, part_of
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import sentences
from spellstack.effects.syntax.moved_cards import follow_subject
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS, Abilities, Amount, Condition, Costs
from spellstack.effects.syntax.places import PLACES, while_so
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import EventWord
from spellstack.effects.verbs.cards import ShowCards
from spellstack.effects.verbs.removal import Spend
from spellstack.effects.verbs.replacements import Change
from spellstack.effects.verbs.victory import Ending
from spellstack.kernel import needs
from spellstack.kernel.events import AS, BEFORE, FORBID, STATE, WHEN, Event, Reaction
from spellstack.kernel.programs import READS_EVENT_THINGS, WHILE_FACE_DOWN, Frame, Op
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.stack import TRIGGERED, DiscardItem, PushAbility
from spellstack.kernel.world import World
from spellstack.kernel.zones import ENTER

TIMINGS: Final = {"when": WHEN, "as": AS, "before": BEFORE}

FIELDS: Final[dict[str, Field]] = {
    "if": shapes.CONDITION.optional("It works only if this holds."),
    "per_turn": shapes.COUNT.optional("It works at most this often in a turn; 0 is no limit."),
    **PLACES,
}
_FIRST: Final = {"first": shapes.FLAG.optional("It comes before other replacements, however old.")}
_IF_REVEALED: Final = {
    "if_revealed": shapes.FLAG.optional(
        "It works from a hidden card only if you choose to reveal that. If not, nobody is told."
    )
}
_EFFECTS: Final = {"effects": shapes.EFFECTS.needed("What happens, in order.")}


@final
class CardReaction(Reaction):
    def __init__(self, node: Node, word: EventWord, timing: i64) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(), card.locals, word.kind, timing)
        self.per_turn = node.get("per_turn", 0).number()
        self.pattern = EventPattern(word)
        self.follows = "card" in word.roles  # Its event's subject has changed zone.
        self.is_state_trigger = word.kind is STATE and timing == WHEN
        self.opponent_slot: i64 = NOBODY  # For the opponent who sets it off, if there are several.
        self.moment_slot: i64 = NOBODY  # For how much had happened before its event.
        self.takes_notes = self.follows  # Its frames need one of those three things.
        self.effect_text = ""
        self.effect_clause = ""  # The same as one sentence, to hang on an "if".
        self.condition: Condition | None = None
        self.changes: list[Change] = []  # What it does at once to an event that cannot wait.
        self.replaces = False  # Some of its effects change its event.
        self.price: Amount | None = None
        # If all it does about a state is end the game, it waits while that is forbidden.
        self.ending: Ending | None = None
        self.goes_first = node.flag("first")
        if self.goes_first:
            card.needs.features |= needs.FIRSTS

    def read_event(self, node: Node) -> None:
        """Reads the event's keys and the "if". From here on, the scope has this event."""
        scope, pattern = node.scope, self.pattern
        scope.referred = pattern.referred
        pattern.read_roles(node)
        is_of_cards = any(role.holds & OBJECTS for role in pattern.word.roles.values())
        self.is_own = not is_of_cards or any(isinstance(each, Itself) for each in pattern.patterns)
        for place in sorted(pattern.brought_in):
            scope.references.add(pattern.brought_in[place])
        if pattern.opponent_part != NOBODY:
            self.opponent_slot = node.local("opponent", PLAYERS)
            self.takes_notes = True
            single_out(node, self.opponent_slot)
        # What a reaction waits for is no part of its effect (K10).
        scope.reads = 0
        scope.slots_read = []
        scope.event = pattern.word
        scope.replacing = self.timing == BEFORE
        if node.has("if"):
            self.condition = node["if"].condition()

    def match(self, world: World, frame: Frame, event: Event) -> Frame | None:
        seen = self.pattern.seen(world, frame, event)
        if seen is None or (self.is_state_trigger and _is_pending(world, frame)):
            return None
        fresh = frame.copy()
        fresh.event = seen
        if frame.source == NOBODY and frame.controller == NOBODY:  # It is global.
            fresh.controller = world.active
        if self.takes_notes:
            self._take_notes(world, fresh, event)
        condition = self.condition
        if condition is not None and not condition.holds(world, fresh):
            return None
        ending = self.ending
        return None if ending is not None and ending.is_forbidden(world, fresh) else fresh

    def allows(self, world: World, frame: Frame) -> bool:
        condition = self.condition
        return condition is None or condition.holds(world, frame)

    def _take_notes(self, world: World, fresh: Frame, event: Event) -> None:
        if self.opponent_slot != NOBODY:
            fresh.set_one(self.opponent_slot, part_of(event, self.pattern.opponent_part))
        if self.follows:
            follow_subject(world, fresh, event)
        if self.moment_slot != NOBODY:
            # If its event is remembered at all, that has only just been done.
            is_last = self.timing != BEFORE and event.kind.after in world.config.needs.remembered
            fresh.set_one(self.moment_slot, max(len(world.history) - int(is_last), 0))

    def amend(self, world: World, frame: Frame, event: Event) -> Event:
        for change in self.changes:
            event = change.changed(world, frame, event)
        return event

    def toll(self, world: World, frame: Frame) -> i64:
        price = self.price
        return 0 if price is None else max(price.value(world, frame), 0)


def _is_pending(world: World, frame: Frame) -> bool:
    world.effort += (len(world.waiting) + len(world.stack)) >> 2
    for other in world.waiting + [item.frame for item in world.stack if item.frame is not None]:
        if other.program is frame.program and other.source == frame.source:
            return True
    return False


def read_event(node: Node, key: str, fields: dict[str, Field]) -> EventWord:
    """The event that a key names. The node may have its keys, and these."""
    word = node[key].find(node.vocabulary.events, "event")
    if word is None:
        node.abandon_ability()
    node.check(Shape({**event_fields(word), **fields}))
    return word


def is_about_itself(node: Node, reaction: CardReaction) -> bool:
    """Whether it is about an event that befalls its own card outside play."""
    word = reaction.pattern.word
    is_early = reaction.timing in (BEFORE, FORBID)
    if not reaction.pattern.about_itself or (word.is_anywhere and node.has("while_in")):
        return False
    is_own = word.kind.subject_reacts or word.is_anywhere or (is_early and word.kind is ENTER)
    if is_own and (is_early or not word.kind.subject_reacts):
        node.scope.card.needs.relayed.add(reaction.channel)
    return is_own


def read_reaction(node: Node, once: bool = False) -> Abilities:
    key = node.one_key_of(list(TIMINGS))
    timing = TIMINGS[key]
    word = read_event(node, key, timing_fields(key))
    _check_timing(node, key, word)
    reaction = CardReaction(node, word, timing)
    reaction.once = once
    reaction.read_event(node)
    outside_play = is_about_itself(node, reaction)
    is_hidden = node.scope.is_hidden or (outside_play and word.is_anywhere)
    if outside_play and (word.is_anywhere or word.kind is not ENTER):
        node.scope.reach_itself_outside()
    reaction.effect_text, reaction.effect_clause = _read_effects(node, reaction, is_hidden)
    reaction.pattern.read_narrowing(node)
    reaction.moment_slot = node.scope.moment_slot
    reaction.takes_notes |= reaction.moment_slot != NOBODY
    pattern = reaction.pattern
    _check_place(node, pattern)
    if node.scope.reads & READS_EVENT_THINGS and "by" in word.roles and "by" not in pattern.given:
        pattern.phrases["by_own"] = "each player's"  # So that effects can say "that player".
    phrase = pattern.text()
    once_only = outside_play or (reaction.pattern.about_itself and word.once_only)
    clause = while_so(node.scope, None, _text(reaction, phrase, once_only))
    order = "this comes before other replacements" * reaction.goes_first
    text = sentences([clause, limit_text(reaction.per_turn), order])
    read = Abilities(text, [reaction], outside_play)
    reaction.text = read.text
    condition = reaction.condition
    parts = [phrase, "" if condition is None else condition.text]
    read.phrase = " while ".join([part for part in parts if part])
    return read


def _check_place(node: Node, pattern: EventPattern) -> None:
    places = node.scope.places
    is_own = any(isinstance(pattern.given.get(key), Itself) for key in ("what", "card"))
    is_in_play = not places or "play" in places or WHILE_FACE_DOWN in places
    if is_own and pattern.word.once_only and not is_in_play:
        advice = 'leave out "while_in", or wait for "move"'
        node["while_in"].note(notes.IDLE, f"this happens to the card only in play; {advice}")


def _check_timing(node: Node, key: str, word: EventWord) -> None:
    if key == "before" and not word.proposed:
        proposed = [name for name, each in node.vocabulary.events.items() if each.proposed]
        advice = '"forbid", "as" or "when"' if word.forbidden else '"as" or "when"'
        node[key].report(f'"before" works only on: {", ".join(proposed)}; use {advice}')
    elif key != "before" and not word.is_told:
        node[key].report('this event works only with "before" and "forbid"')
    elif word.kind is STATE and not node.has("if"):
        node.report('"if" is missing: it says which state this waits for')


def timing_fields(key: str) -> dict[str, Field]:
    """The keys of a reaction, whatever its event."""
    event = shapes.WORD.of("proposed_event" if key == "before" else "remembered_event")
    own = {"when": assembly.FIELDS, "as": _IF_REVEALED | _EFFECTS, "before": _FIRST | _EFFECTS}
    return {key: event, **FIELDS, **own[key]}


def _read_effects(node: Node, reaction: CardReaction, is_hidden: bool) -> tuple[str, str]:
    reaction.shows_source = is_hidden
    if reaction.timing == WHEN:
        if not node.has("modes") and not node.get("effects", []).value:
            node.report('"effects" is missing: this ability would do nothing')
        body, costs = Body(node), Costs()
        if is_hidden:
            costs.add(ShowSource(), "")
        body.assemble(reaction, costs, PushAbility(TRIGGERED), reaction.condition, DiscardItem())
        return body.text, body.clause
    effects = node["effects"].effects()
    ops = effects.ops
    if reaction.pattern.word.kind is STATE and ops:
        last = ops[-1]
        if isinstance(last, Ending) and all(isinstance(op, ShowCards) for op in ops[:-1]):
            reaction.ending = last
    changes = [op for op in ops if isinstance(op, Change)]
    reaction.replaces = bool(changes)
    reaction.passive = bool(changes) or all(isinstance(op, Spend) for op in ops)
    if reaction.timing == BEFORE and reaction.pattern.word.is_sudden:
        reaction.changes, ops = changes, _after_changes(node, ops, len(changes))
    if node.flag("if_revealed"):
        if not is_hidden or node.has("per_turn"):
            node["if_revealed"].report(
                'this is for an ability of a hidden card, with no "per_turn"'
            )
        reaction.ops = offer_to_show(node, [ShowSource(), *ops])
        node.register(reaction)
        text = f"you may reveal {node.scope.itself.again}; if you do, {effects.clause}"
        return text, text
    if is_hidden and (changes or not is_private(node, ops)):
        ops = [ShowSource(), *ops]
    reaction.ops = ops
    node.register(reaction)
    return effects.text, effects.clause


def _after_changes(node: Node, ops: list[Op], count: int) -> list[Op]:
    if any(isinstance(op, Change) for op in ops[count:]):
        node["effects"].report(
            "this event cannot wait, so what changes it must come first, and outside any other "
            'effect: give the ability an "if" instead'
        )
    return ops[count:]


def _text(reaction: CardReaction, phrase: str, once_only: bool) -> str:
    condition = reaction.condition
    effects = reaction.effect_clause if reaction.once else reaction.effect_text
    if reaction.replaces and reaction.pattern.word.modal:
        opening = f"{'the next time' if reaction.once else 'if'} {reaction.pattern.would()}"
        if condition is not None:
            is_past = condition.is_past
            opening += f" and {condition.after_and()}" if is_past else f" while {condition.text}"
        effects = reaction.effect_clause
    elif not phrase and condition is not None:
        opening = f"{'when' if reaction.timing == WHEN else 'as soon as'} {condition.text}"
        effects = reaction.effect_clause
    elif condition is not None:
        opening = f"{_opening(reaction, phrase, once_only)}, if {condition.text}"
        effects = reaction.effect_clause
    else:
        opening = _opening(reaction, phrase, once_only)
    return f"{opening}, {effects}"


def _opening(reaction: CardReaction, phrase: str, once_only: bool) -> str:
    next_time = reaction.pattern.word.next_time
    if next_time:
        return f"at {reaction.pattern.text(next_time) if reaction.once else phrase}"
    if reaction.once:
        return f"{'just before ' if reaction.timing == BEFORE else ''}the next time {phrase}"
    if reaction.timing == WHEN:
        return f"{'when' if once_only else 'whenever'} {phrase}"
    return f"{'as' if reaction.timing == AS else 'just before'} {phrase}"


def limit_text(per_turn: i64) -> str:
    often = {1: "once", 2: "twice"}.get(per_turn, f"{per_turn} times")
    return f"Only {often} each turn." if per_turn else ""


def _form(key: str, about: str, example: str) -> Form:
    """It has no fixed shape, since its keys depend on its event."""
    form = Form(ABILITY, key, read_reaction, about, None, example)
    form.beside_event = timing_fields(key)
    return form


FORMS: Final[list[Form]] = [
    _form(
        "when",
        "A trigger, which goes on the stack. Its `if` is tested again as it resolves.",
        '{"when": "destroyed", "what": "self", "effects": [{"do": "draw"}]}',
    ),
    _form(
        "as",
        "Works straight after the event, without the stack.",
        '{"as": "play", "by": "you", "per_turn": 1, "effects": [{"do": "heal", "amount": 1}]}',
    ),
    _form(
        "before",
        "Works before the event, and may `prevent`, `increase` or `divert` it.",
        '{"before": "damage", "to": "you", "effects": [{"do": "prevent", "amount": 1}]}',
    ),
]
