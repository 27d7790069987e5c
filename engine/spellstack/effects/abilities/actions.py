"""What a player with priority starts: activated abilities, and any other draft."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.assembly import Body
from spellstack.effects.abilities.costs import Requirement
from spellstack.effects.abilities.reactions import limit_text
from spellstack.effects.queries.candidates import is_crowded, some_candidates
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import capitalised, sentence
from spellstack.effects.syntax.parser import ABILITY, PLAIN, Form, Node
from spellstack.effects.syntax.parts import Abilities, Condition
from spellstack.kernel.choices import unmet
from spellstack.kernel.definitions import Stat, new_channel
from spellstack.kernel.hooks import Hook
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer, truncated
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import FIRST_GAME_VERB, MAX_AMOUNT, NOBODY, make_option
from spellstack.kernel.stack import ACTIVATED, DiscardItem, PushAbility
from spellstack.kernel.world import World
from spellstack_wire.views import Option

ACTIVATE: Final[i64] = FIRST_GAME_VERB  # Its value is the hook's stamp.
FIRST_OWN_VERB: Final[i64] = FIRST_GAME_VERB + 1

# Abilities that can be used whenever their controller has priority, and the others.
QUICK: Final = new_channel()
SLOW: Final = new_channel()


@final
class ActivationLimit(Requirement):
    """An activated ability's "if" and its limit, which is used up as it is activated (K11)."""

    def __init__(self, ability: Ability, condition: Condition | None) -> None:
        super().__init__("allowed")
        self.ability = ability
        self.condition = condition

    def _unused(self, world: World, frame: Frame) -> Hook | None:
        for hook in world.hooks[self.ability.channel]:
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


def read_activated(node: Node) -> Abilities:
    card = node.scope.card
    vocabulary = node.vocabulary
    channel = QUICK if vocabulary.is_quick(node) else SLOW
    ability = Ability(card.id, node.where(), card.locals, channel)
    ability.voluntary = True
    ability.per_turn = node.get("per_turn", vocabulary.uses_per_turn).number()
    if not node.has("modes") and not node.get("effects", []).value:
        node.report('"effects" is missing: this ability would do nothing')
    condition = node["if"].condition() if node.has("if") else None
    costs = vocabulary.activation_cost(node)
    if condition is not None or ability.per_turn:
        costs.late.insert(0, ActivationLimit(ability, condition))
    body = Body(node)
    body.assemble(ability, costs, PushAbility(ACTIVATED), None, DiscardItem())
    text = f"{capitalised(', '.join(costs.texts) or 'free')}: {sentence(body.text)}"
    if condition is not None:
        text += f" Only if {condition.text}."
    ability.text = text + limit_text(ability.per_turn)
    return Abilities(ability.text, [ability])


def play_frame(seat: i64, obj: Obj) -> Frame:
    program = obj.card.program
    assert program is not None
    return program.start(seat, obj.ref)


def can_play(world: World, seat: i64, obj: Obj) -> bool:
    """Whether playing a card could be completed, timing aside."""
    return obj.card.program is not None and unmet(world, play_frame(seat, obj)) is None


def is_first_copy(hand: list[Obj], obj: Obj) -> bool:
    """Copies of a card in a hand are offered as one."""
    at: i64 = 0
    while hand[at].card is not obj.card:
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
    for hook in world.hooks[channel]:
        if hook.frame.controller == seat and unmet(world, hook.frame) is None:
            options.append(make_option(ACTIVATE, hook.stamp))


def abilities_of(world: World, ref: i64) -> list[Hook]:
    """An object's activated abilities, oldest first."""
    own = [hook for hook in world.all_hooks if hook.frame.source == ref]
    return [hook for hook in own if hook.ability.channel in (QUICK, SLOW)]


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
    raise LookupError(stamp)


def explain_ability(observer: Observer, stamp: i64) -> Option:
    frame = ability_frame(observer.world, stamp)
    text = f"use {observer.label(frame.source, observer.seat)} ({truncated(frame.program.text)})"
    return explain_start(observer, frame, "activate", text, str(_ability_numbers(observer)[stamp]))


def _ability_numbers(observer: Observer) -> dict[int, int]:
    numbers = observer.question_cache().abilities
    if not numbers:
        counts: dict[int, int] = {}
        for hook in observer.world.all_hooks:
            if hook.ability.channel in (QUICK, SLOW):
                source = hook.frame.source
                numbers[hook.stamp] = counts[source] = counts.get(source, 0) + 1
    return numbers


def explain_start(
    observer: Observer, frame: Frame, verb: str, text: str, value: str | None = None
) -> Option:
    """The option that starts a draft, with what its first target could be."""
    source = observer.thing(frame.source)
    for op in frame.program.ops:
        if isinstance(op, ChooseTargets) and op.mode_slot == NOBODY:
            crowded = is_crowded(observer.world, op.filter)
            if crowded:
                refs = some_candidates(observer, frame, op.filter)
            else:
                refs = op.candidates(observer.world, frame)
            things = observer.things(refs)
            return Option(verb, text, source.card, source, (), value, things, op.intent(), crowded)
    return Option(verb, text, source.card, source, (), value)


def obstacle_to(world: World, frame: Frame) -> str | None:
    choice = unmet(world, frame)
    return None if choice is None else choice.obstacle(world, frame)


def why_not_activate(world: World, ref: i64) -> str | None:
    """Why none of an object's activated abilities can be used, timing aside; None if one can."""
    reasons = [obstacle_to(world, hook.frame) for hook in abilities_of(world, ref)]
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
            **assembly.FIELDS,
        },
        '{"cost": {"discard": 1}, "targets": {"foe": "player"}, '
        '"effects": [{"do": "damage", "on": "foe", "amount": 1}]}',
        '{"cost": {"gold": 50}, "effects": [{"do": "heal", "amount": 2}]}',
    )
]
