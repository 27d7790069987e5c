"""Abilities that wait for an event: "when" triggers, "as" works at once, "before" replaces."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.assembly import Body
from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.queries.opponents import are_several, single_out
from spellstack.effects.queries.selectors import Itself, part_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import controlled_by, possessive, sentence
from spellstack.effects.syntax.moved_cards import follow_subject
from spellstack.effects.syntax.names import EVENT, Name
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import PLAYERS, Abilities, Condition, Costs, Things
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import SUBJECT, EventWord, Narrowing
from spellstack.effects.verbs.removal import Spend
from spellstack.effects.verbs.replacements import Increase, Prevent
from spellstack.kernel.events import AS, BEFORE, WHEN, Event, Reaction
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.stack import TRIGGERED, DiscardItem, PushAbility
from spellstack.kernel.world import World

TIMINGS: Final = {"when": WHEN, "as": AS, "before": BEFORE}

WHILE_IN: Final = shapes.WORD.of("discard_pile").optional(
    "It works while its card is in this pile, and not while it is in play."
)
FIELDS: Final[dict[str, Field]] = {
    "if": shapes.CONDITION.optional("It works only if this holds."),
    "per_turn": shapes.COUNT.optional("It works at most this often in a turn; 0 is no limit."),
    "while_in": WHILE_IN,
}
_EFFECTS: Final = {"effects": shapes.EFFECTS.needed("What happens, in order.")}


@final
class CardReaction(Reaction):
    def __init__(self, node: Node, word: EventWord, timing: i64) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(), card.locals, word.kind, timing)
        self.per_turn = node.get("per_turn", 0).number()
        self.follows = "card" in word.roles  # Its event's subject has changed zone.
        self.opponent_slot: i64 = NOBODY  # For the opponent who sets it off, if there are several,
        self.opponent_part: i64 = NOBODY  # and their part in the event.
        self.effect_text = ""
        self.effect_clause = ""  # The same as one sentence, to hang on an "if".
        self.parts: list[i64] = []
        self.patterns: list[Things] = []
        self.narrowing: Narrowing | None = None
        self.condition: Condition | None = None

    def match(self, world: World, frame: Frame, event: Event) -> Frame | None:
        for index in range(len(self.parts)):
            if not self.patterns[index].describes(world, frame, part_of(event, self.parts[index])):
                return None
        narrowing = self.narrowing
        seen = event if narrowing is None else narrowing.narrow(event)
        if seen is None:
            return None
        fresh = frame.copy()
        fresh.event = seen
        if self.opponent_slot != NOBODY:
            fresh.set_one(self.opponent_slot, part_of(event, self.opponent_part))
        if self.follows:
            follow_subject(world, fresh, event)
        condition = self.condition
        return fresh if condition is None or condition.holds(world, fresh) else None


def read_reaction(node: Node, once: bool = False) -> Abilities:
    key = node.one_key_of(list(TIMINGS))
    timing = TIMINGS[key]
    word = node[key].find(node.vocabulary.events, "event")
    if word is None:
        node.abandon_ability()
    if timing == BEFORE and not word.proposed:
        proposed = [name for name, each in node.vocabulary.events.items() if each.proposed]
        node[key].report(f'"before" works only on: {", ".join(proposed)}; use "as" or "when"')
    node.check(Shape({**event_fields(word), **timing_fields(key)}))
    scope = node.scope
    reaction = CardReaction(node, word, timing)
    reaction.once = once

    phrases: dict[str, str] = {}
    about_itself, holding = False, "control"
    scope.referred = {}
    wording = word.phrase if node.has("by") else word.impersonal or word.phrase
    brought_in: dict[int, Name] = {}  # By their place in the phrase.
    is_own = node.get("what", "").value == "self" and "{what}" in word.phrase.partition("{by}")[2]
    for name, role in word.roles.items():
        text = "you" if is_own and name == "by" else role.anyone
        again = role.referred
        described = f"the {again.removeprefix('that ')} in that event"
        is_new = text == role.anyone and f"{{{name}}}" in wording
        is_held = role.held or f"{{{name}}}{{by_whose}}" in word.phrase
        is_yours = is_held and node.get("by", "").value == "you"
        if node.has(name):
            pattern = read_pattern(node[name], anywhere=True)
            reaction.parts.append(role.part)
            reaction.patterns.append(pattern)
            about_itself = about_itself or (role.part == SUBJECT and isinstance(pattern, Itself))
            if are_several(node, pattern):
                reaction.opponent_part = role.part
            is_yours = is_yours or pattern.is_yours
            text = pattern.one()
            is_new = isinstance(pattern, Filter)
            if isinstance(pattern, Filter) and name == "what":
                holding = pattern.kinds[0].holding
            if not isinstance(pattern, Filter):
                described = text.replace("an opponent", "that opponent")
                again = described if pattern.holds == PLAYERS else again
            elif again.startswith("that "):
                again = f"that {pattern.kind_noun()}"
        called = Name(NOBODY, role.holds, described, again, EVENT, is_yours=is_yours)
        scope.referred[name] = called
        if is_new:
            place = wording.find(f"{{{name}")
            brought_in[len(wording) + len(brought_in) if place < 0 else place] = called
        phrases[name] = text
        phrases[f"{name}_s"] = "" if text == "you" else "s"
        phrases[f"{name}_is"] = "are" if text == "you" else "is"
        phrases[f"{name}_own"] = "each" if text == role.anyone else possessive(text)
        phrases[f"{name}_if"] = f" {name} {text}" if node.has(name) else ""
        phrases[f"{name}_whose"] = f" {controlled_by(text, holding)}" if node.has(name) else ""
        phrases[f"{name}_source"] = (
            f" from a source {controlled_by(text)}" if node.has(name) else ""
        )
        phrases[f"{name}_cause"] = f" by {text}" if node.has(name) else ""
        phrases[f"{name}_then"] = f" {text}" if node.has(name) else ""
    for place in sorted(brought_in):
        scope.references.add(brought_in[place])

    if reaction.opponent_part != NOBODY:
        reaction.opponent_slot = node.local("opponent", PLAYERS)
        single_out(node, reaction.opponent_slot)

    # What a reaction waits for is no part of its effect (K10).
    scope.reads = 0
    scope.slots_read = []
    scope.event = word
    scope.replacing = timing == BEFORE
    if node.has("if"):
        reaction.condition = node["if"].condition()
    reaction.effect_text, reaction.effect_clause = _read_effects(node, reaction)
    if word.narrow is not None:
        reaction.narrowing = word.narrow(node)
    narrowing = reaction.narrowing
    phrase = wording.format(detail="" if narrowing is None else narrowing.text, **phrases)
    # A key that the phrase has no place for still narrows the event, so the text must say it.
    for name in word.roles:
        if node.has(name) and f"{{{name}" not in word.phrase:
            phrase += f" ({name}: {phrases[name]})"
    outside_play = about_itself and word.kind.subject_reacts
    reaction.text = _text(reaction, phrase, outside_play or (about_itself and word.once_only))
    return Abilities(reaction.text, [reaction], outside_play)


def timing_fields(key: str) -> dict[str, Field]:
    """The keys of a reaction, whatever its event."""
    return {key: shapes.WORD, **FIELDS, **(assembly.FIELDS if key == "when" else _EFFECTS)}


def event_fields(word: EventWord) -> dict[str, Field]:
    roles = {key: shapes.FILTER_OR_THINGS.optional(role.about) for key, role in word.roles.items()}
    return {**roles, **word.fields}


def _read_effects(node: Node, reaction: CardReaction) -> tuple[str, str]:
    if reaction.timing == WHEN:
        if not node.has("modes") and not node.get("effects", []).value:
            node.report('"effects" is missing: this ability would do nothing')
        body = Body(node)
        body.assemble(reaction, Costs(), PushAbility(TRIGGERED), reaction.condition, DiscardItem())
        return body.text, body.clause
    effects = node["effects"].effects()
    reaction.ops = effects.ops
    changes_event = any(isinstance(op, (Prevent, Increase)) for op in effects.ops)
    reaction.passive = changes_event or all(isinstance(op, Spend) for op in effects.ops)
    node.register(reaction)
    return effects.text, effects.clause


def _text(reaction: CardReaction, phrase: str, once_only: bool) -> str:
    if phrase.startswith("the beginning of"):
        opening = f"at {_next_only(phrase) if reaction.once else phrase}"
    elif reaction.once:
        opening = f"{'just before ' if reaction.timing == BEFORE else ''}the next time {phrase}"
    elif reaction.timing == WHEN:
        opening = f"{'when' if once_only else 'whenever'} {phrase}"
    else:
        opening = f"{'as' if reaction.timing == AS else 'just before'} {phrase}"
    condition = reaction.condition
    effects = reaction.effect_clause if reaction.once else reaction.effect_text
    if condition is not None:
        effects = f"if {condition.text}, {reaction.effect_clause}"
    return sentence(f"{opening}, {effects}") + limit_text(reaction.per_turn)


def _next_only(beginning: str) -> str:
    for whose in ("each", "your", "'s"):
        if f"{whose} " in beginning:
            return beginning.replace(f"{whose} ", f"{'the' if whose == 'each' else whose} next ", 1)
    return beginning


def limit_text(per_turn: i64) -> str:
    if per_turn == 0:
        return ""
    often = {1: "once", 2: "twice"}.get(per_turn, f"{per_turn} times")
    return f" Only {often} each turn."


def _form(key: str, about: str, example: str) -> Form:
    """It has no fixed shape, since its keys depend on its event."""
    return Form(ABILITY, key, read_reaction, about, None, example)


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
        "Works before the event, and may `prevent` or `increase` it.",
        '{"before": "damage", "to": "you", "effects": [{"do": "prevent", "amount": 1}]}',
    ),
]
