"""What a player with priority starts: activated abilities, and any other draft."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.assembly import Body
from spellstack.effects.abilities.hidden_sources import ShowSource, is_private
from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.abilities.reactions import limit_text
from spellstack.effects.queries.candidates import is_crowded, some_candidates
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import capitalised, sentence, sentences
from spellstack.effects.syntax.parser import ABILITY, PLAIN, Form, Node
from spellstack.effects.syntax.parts import Abilities, Condition
from spellstack.effects.syntax.places import ANYWHERE, PLACES
from spellstack.kernel.alterations import knows_face
from spellstack.kernel.choices import Commit, unmet
from spellstack.kernel.definitions import Stat, new_channel
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import Hook, in_force
from spellstack.kernel.knowledge import is_hand
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer, truncated
from spellstack.kernel.programs import WHILE_FACE_DOWN, Ability, Frame
from spellstack.kernel.refs import FIRST_GAME_VERB, MAX_AMOUNT, NOBODY, make_option, pile_of
from spellstack.kernel.stack import ACTIVATED, DiscardItem, PushAbility
from spellstack.kernel.world import World
from spellstack_wire.views import Option

ACTIVATE: Final[i64] = FIRST_GAME_VERB  # Its value is the hook's stamp.
FIRST_OWN_VERB: Final[i64] = FIRST_GAME_VERB + 1

# Abilities that can be used whenever their controller has priority, and the others.
QUICK: Final = new_channel()
SLOW: Final = new_channel()
USED: Final = EventKind("use", "{seat} uses {source}.")


@final
class ActivationLimit(Requirement):
    """An activated ability's "if" and its limit, which is used up as it is activated (K11)."""

    def __init__(self, ability: Ability, condition: Condition | None) -> None:
        super().__init__("allowed")
        self.ability = ability
        self.condition = condition

    def _unused(self, world: World, frame: Frame) -> Hook | None:
        for hook in in_force(world, self.ability.channel):
            mine = hook.ability is self.ability and hook.frame.source == frame.source
            if mine and not hook.used_up(world):
                return hook
        return None

    def possible(self, world: World, frame: Frame) -> bool:
        condition = self.condition
        if condition is not None and not condition.holds(world, frame):
            return False
        return self._unused(world, frame) is not None

    def pay(self, world: World, frame: Frame) -> None:
        hook = self._unused(world, frame)
        assert hook is not None
        hook.use(world)

    def obstacle(self, world: World, frame: Frame) -> str:
        condition = self.condition
        if condition is not None and not condition.holds(world, frame):
            return f"it can be used only if {condition.text}"
        return "it has been used this turn"


@final
class RunAtOnce(Commit):
    """For an ability that does not use the stack. All learn of it, if not which card has it."""

    def perform(self, world: World, frame: Frame) -> None:
        record(world, Event(USED, frame.controller, NOBODY, frame.source))
        world.schedule(frame.copy())


def read_activated(node: Node) -> Abilities:
    scope, card, vocabulary = node.scope, node.scope.card, node.vocabulary
    is_usually_quick = vocabulary.is_quick(node)
    is_quick = node.get("prior", is_usually_quick).value
    ability = Ability(card.id, node.where(), card.locals, QUICK if is_quick else SLOW)
    ability.voluntary, ability.can_be_hidden, ability.action = True, True, ACTIVATED
    ability.per_turn = node.get("per_turn", vocabulary.uses_per_turn).number()
    at_once, turns_up = node.flag("at_once"), WHILE_FACE_DOWN in scope.places
    if not node.has("modes") and not node.get("effects", []).value and not turns_up:
        node.report('"effects" is missing: this ability would do nothing')
    if scope.is_global:
        node.report("a global ability is nobody's, so nobody could use it")
    condition = node["if"].condition() if node.has("if") else None
    costs = vocabulary.activation_cost(node)
    body = Body(node)
    is_secret = at_once and scope.is_hidden and is_private(node, body.ops)
    if scope.is_hidden and not is_secret:
        costs.late.insert(0, ShowSource())
    if condition is not None or ability.per_turn:  # It is used up before its card is shown.
        costs.late.insert(0, ActivationLimit(ability, condition))
    if at_once:
        body.assemble(ability, costs, RunAtOnce(), None, None)
    else:
        body.assemble(ability, costs, PushAbility(ACTIVATED), None, DiscardItem())

    effects = sentences([f"turn {scope.itself.first} face up" * turns_up, body.text])
    cost = ", ".join(costs.texts) or "free"
    lines = [f"{capitalised(cost)}: {sentence(effects)}"]
    lines += costs.options
    provisos = costs.provisos if condition is None else [condition.text, *costs.provisos]
    if scope.where == ANYWHERE:
        lines.append(f"It works wherever {scope.itself.first} is.")
    elif scope.where:
        lines.append(f"Only while {scope.itself.first} is {scope.where}.")
    lines += [f"Only if {proviso}." for proviso in provisos]
    if is_quick != is_usually_quick:
        slow = f"only in {vocabulary.slow_time}, with an empty stack"
        lines.append(f"Use it {'whenever you have priority' if is_quick else slow}.")
    lines += ["It does not use the stack."] * at_once
    ability.text = " ".join([*lines, limit_text(ability.per_turn)]).rstrip()
    read = Abilities(ability.text, [ability])
    read.clause, read.cost = f'you have "{ability.text}"', cost
    return read


def play_frame(seat: i64, obj: Obj) -> Frame:
    program = obj.card.program
    assert program is not None
    return program.start(seat, obj.ref)


def can_play(world: World, seat: i64, obj: Obj) -> bool:
    """Whether playing a card could be completed, timing aside."""
    return obj.card.program is not None and unmet(world, play_frame(seat, obj)) is None


def is_first_copy(hand: list[Obj], obj: Obj) -> bool:
    """Copies of a card in a hand are offered as one, unless they are altered."""
    if obj.altered is not None:
        return True
    at: i64 = 0
    while hand[at].card is not obj.card or hand[at].altered is not None:
        at += 1
    return hand[at] is obj


def first_copies(hand: list[Obj]) -> list[Obj]:
    firsts: list[Obj] = []
    seen: i64 = 0
    for obj in hand:
        if not seen & obj.card.id_bit or is_first_copy(hand, obj):
            firsts.append(obj)
        seen |= obj.card.id_bit
    return firsts


def spending_power(world: World, cost: Stat, held: i64) -> i64:
    """A card whose `least_cost` is above this needs no closer look."""
    if world.hooks[cost.channel]:
        return MAX_AMOUNT * MAX_AMOUNT
    return held


def offer_abilities(world: World, seat: i64, channel: i64, options: list[i64]) -> None:
    if not world.hooks[channel]:
        return
    for hook in in_force(world, channel):
        if hook.frame.controller != seat or unmet(world, hook.frame) is not None:
            continue
        if hook.stamp > 0 or _is_offered_from(world, seat, world.get(hook.holder)):
            options.append(make_option(ACTIVATE, hook.stamp))


def _is_offered_from(world: World, seat: i64, hidden: Obj) -> bool:
    pile = pile_of(hidden.ref)
    is_repeat = is_hand(world, pile) and not is_first_copy(world.piles[pile], hidden)
    return knows_face(hidden, seat) and not is_repeat


def _unindexed(world: World) -> list[Hook]:
    """The activated abilities of hidden cards."""
    return [hook for hook in in_force(world, QUICK) + in_force(world, SLOW) if hook.stamp < 0]


def _activated(world: World) -> list[Hook]:
    indexed = [hook for hook in world.all_hooks if hook.ability.channel in (QUICK, SLOW)]
    hooks = [hook for hook in indexed if hook.stamp not in world.suppressed]
    return hooks + sorted(_unindexed(world), key=_stamp_of)


def _stamp_of(hook: Hook) -> i64:
    return hook.stamp


def abilities_of(world: World, ref: i64) -> list[Hook]:
    """An object's activated abilities, oldest first."""
    return [hook for hook in _activated(world) if hook.frame.source == ref]


def ability_frame(world: World, stamp: i64) -> Frame:
    """Hooks are in the order of their stamps."""
    low: i64 = 0
    high: i64 = len(world.all_hooks)
    while low < high:
        middle = (low + high) >> 1
        hook = world.all_hooks[middle]
        if hook.stamp == stamp:
            return hook.frame.copy()
        if hook.stamp < stamp:
            low = middle + 1
        else:
            high = middle
    return [hook.frame.copy() for hook in _unindexed(world) if hook.stamp == stamp][0]


def explain_ability(observer: Observer, stamp: i64) -> Option:
    frame = ability_frame(observer.world, stamp)
    text = _open_uses(observer).get(stamp) or _use_text(observer, frame)
    return explain_start(observer, frame, "activate", text, str(_ability_numbers(observer)[stamp]))


def _use_text(observer: Observer, frame: Frame) -> str:
    return f"use {observer.label(frame.source, observer.seat)} ({truncated(frame.program.text)})"


def _open_uses(observer: Observer) -> dict[int, str]:
    """Texts that would be the same are numbered, as for an ability that was granted twice."""
    texts = observer.question_cache().uses
    if not texts:
        counts: dict[str, int] = {}
        for hook in _activated(observer.world):
            if hook.stamp > 0 and hook.frame.controller == observer.seat:
                text = _use_text(observer, hook.frame)
                count = counts[text] = counts.get(text, 0) + 1
                texts[hook.stamp] = f"{text} #{count}" if count > 1 else text
    return texts


def _ability_numbers(observer: Observer) -> dict[int, int]:
    numbers = observer.question_cache().abilities
    if not numbers:
        counts: dict[int, int] = {}
        for hook in _activated(observer.world):
            source = hook.frame.source
            numbers[hook.stamp] = counts[source] = counts.get(source, 0) + 1
    return numbers


def explain_start(
    observer: Observer, frame: Frame, verb: str, text: str, value: str | None = None
) -> Option:
    """The option that starts a draft, with what its first target could be."""
    source, ability = observer.thing(frame.source), frame.program.ability_id
    for op in frame.program.ops:
        if isinstance(op, ChooseTargets) and op.mode_slot == NOBODY:
            crowded = is_crowded(observer.world, op.filter)
            if crowded:
                refs = some_candidates(observer, frame, op.filter)
            else:
                refs = op.candidates(observer.world, frame)
            things = observer.things(refs)
            intent = op.intent()
            return Option(
                verb, text, source.card, source, (), value, things, intent, crowded, ability
            )
    return Option(verb, text, source.card, source, (), value, (), "", False, ability)


def obstacle_to(world: World, frame: Frame) -> str | None:
    choice = unmet(world, frame)
    return None if choice is None else choice.obstacle(world, frame)


def why_not_activate(world: World, ref: i64, too_soon: str | None = None) -> str | None:
    """Why none of an object's activated abilities can be used; None if one can.

    `too_soon` is the reason for those that are not quick, if this is not the time for them.
    """
    reasons = [
        too_soon if too_soon and hook.ability.channel == SLOW else obstacle_to(world, hook.frame)
        for hook in abilities_of(world, ref)
    ]
    if None in reasons:
        return None
    return reasons[0] if reasons else "it has no ability to use"


FORMS: Final[list[Form]] = [
    Form(
        ABILITY,
        PLAIN,
        read_activated,
        "An ability without one of the keys above. A player pays to put it on the stack.",
        {
            "cost": shapes.COST.of("ability_cost").optional("What it takes to use it."),
            "if": shapes.CONDITION.optional("It can be used only if this holds."),
            "per_turn": shapes.COUNT.optional("How often it can be used in a turn; 0 is no limit."),
            "prior": shapes.FLAG.optional("Whether it can be used whenever you have priority."),
            "at_once": shapes.FLAG.optional("It does not use the stack, so cannot be answered."),
            **PLACES,
            **assembly.FIELDS,
        },
        '{"cost": {"discard": 1}, "targets": {"foe": "player"}, '
        '"effects": [{"do": "damage", "on": "foe", "amount": 1}]}',
        '{"cost": {"gold": 50}, "effects": [{"do": "heal", "amount": 2}]}',
    )
]
