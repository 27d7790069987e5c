"""Attacking and taunting (M27 to M29), built from the parts that authors have."""

from typing import Any, Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.assembly import Body
from spellstack.effects.abilities.prices import Bill
from spellstack.effects.queries.criteria import Criterion
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.queries.targets import Resolve
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.parser import Node, Symbols, Vocabulary
from spellstack.effects.syntax.parts import HARM, OBJECTS, Costs, LocalOp
from spellstack.effects.syntax.scope import CardContext, Scope
from spellstack.effects.syntax.words import (
    SOURCE,
    SUBJECT,
    TARGET,
    EventWord,
    Role,
    attack_roles,
    player_role,
)
from spellstack.effects.verbs.damage import combat_details, deal_damage
from spellstack.effects.verbs.stack import slot_open_to
from spellstack.games.metamancers.definitions import (
    ATTACK,
    ATTACKABLE,
    CREATURE,
    DEFENSE,
    NOTHING,
)
from spellstack.games.metamancers.mechanics.payment import PayMetals, QuenchCost
from spellstack.games.metamancers.mechanics.strike_order import (
    FIRST,
    STRIKE_ORDER,
    USUAL,
    strike_order,
)
from spellstack.kernel.choices import Commit, set_ops
from spellstack.kernel.events import Event, EventKind, notify, propose
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import THINGS, Frame, Locals, Op, Program
from spellstack.kernel.refs import PLAY, is_seat, pile_of
from spellstack.kernel.stack import DiscardItem, PushAbility, PushEvent
from spellstack.kernel.world import World


@final
class CombatEvent(EventKind):
    """Its subject attacks its target. Missiles get at the proposal (K21)."""

    def still_applies(self, world: World, event: Event) -> bool:
        attacker = world.find(event.subject)
        if event.amount == 0 or attacker is None or attacker.controller != event.seat:
            return False
        if rules_of(world).is_dying(world, attacker):
            return False
        return is_seat(event.target) or world.find(event.target) is not None

    def commit(self, world: World, event: Event) -> None:
        attacker = world.get(event.subject)
        defender = world.find(event.target)
        if not world.hooks[STRIKE_ORDER] or not _strike_first(world, event, attacker, defender):
            _exchange(world, attacker, event.target, defender, True)
        notify(world, event)


def _exchange(
    world: World, attacker: Obj, target: i64, defender: Obj | None, strikes: bool
) -> None:
    """`strikes` is whether the attacker does, and `defender` is None unless it strikes back."""
    # Both are read first, since the blows land at the same moment (M28).
    attack = stat_of(world, attacker, ATTACK) if strikes else 0
    defense = 0 if defender is None else stat_of(world, defender, DEFENSE)
    kind = combat_details(world)
    deal_damage(world, attacker.controller, attacker.ref, target, attack, kind)
    if defender is not None:
        victim = attacker.ref if attacker.card.type_bit & CREATURE else _exposed(attacker)
        deal_damage(world, defender.controller, defender.ref, victim, defense, kind)


def _exposed(attacker: Obj) -> i64:
    """A player who attacks with a weapon takes the blow in return."""
    return attacker.host if is_wielded(attacker) else attacker.ref


def is_wielded(obj: Obj) -> bool:
    return obj.host == obj.controller and "weapon" in obj.card.subtypes


def _strike_first(world: World, combat: Event, attacker: Obj, defender: Obj | None) -> bool:
    """Deals the first blows, if there are any, and leaves the rest to `LAST_BLOWS`."""
    own = strike_order(world, attacker.ref, True)
    other = USUAL if defender is None else strike_order(world, defender.ref, False)
    if own == USUAL and other == USUAL:
        return False
    _exchange(world, attacker, combat.target, None if other == USUAL else defender, own != USUAL)
    frame = LAST_BLOWS.start(combat.seat, attacker.ref)
    frame.set_one(_DEFENDER, combat.target)
    if own != FIRST:
        frame.add(_STRIKERS, attacker.ref)
    if defender is not None and other != FIRST:
        frame.add(_STRIKERS, defender.ref)
    if frame.slots[_STRIKERS]:
        world.schedule(frame)
    return True


def _goes_on(world: World, frame: Frame) -> bool:
    """Whether both sides of a combat have come through its first blows."""
    attacker, target = world.find(frame.source), frame.slots[_DEFENDER][0]
    rules = rules_of(world)
    if attacker is None or attacker.controller != frame.controller:
        return False
    if rules.is_dying(world, attacker):
        return False
    if is_seat(target):
        return not world.is_out(target)
    defender = world.find(target)
    if defender is None or defender.controller == frame.controller:
        return False
    return not rules.is_dying(world, defender)


@final
class PushLastBlows(Commit):
    def perform(self, world: World, frame: Frame) -> None:
        if _goes_on(world, frame):
            PushAbility(CONTINUED).perform(world, frame)


@final
class DealLastBlows(Op):
    def run(self, world: World, frame: Frame) -> None:
        if _goes_on(world, frame):
            target, strikers = frame.slots[_DEFENDER][0], frame.slots[_STRIKERS]
            defender = world.find(target) if target in strikers else None
            _exchange(world, world.get(frame.source), target, defender, frame.source in strikers)


ATTACKED: Final = PushEvent("attack", "{seat} attacks {targets} with {source}.")
TAUNTED: Final = PushEvent("activate", "{seat} answers {targets} with a taunt from {source}.")
TAUNTED.key = "taunt"
CONTINUED: Final = PushEvent("last_blows", "The combat of {source} goes on to its last blows.")
COMBAT: Final = CombatEvent("combat", "")

# These are written in the card language, which needs the rules first: see `assemble_programs`.
ATTACKING: Final = Program("", "attack", Locals())
TAUNTING: Final = Program("", "taunt", Locals())

LAST_BLOWS: Final = Program("", "last blows", Locals())
LAST_BLOWS.noun, LAST_BLOWS.text = "combat", "Deal the last blows of this combat."
_DEFENDER: Final = LAST_BLOWS.locals.add("defender", THINGS)
_STRIKERS: Final = LAST_BLOWS.locals.add("strikers", THINGS)
LAST_BLOWS.needs = [_DEFENDER]
set_ops(LAST_BLOWS, [], PushLastBlows(), [Resolve([], None), DealLastBlows("blows"), DiscardItem()])


@final
class Fight(LocalOp):
    def run(self, world: World, frame: Frame) -> None:
        attacker, target = frame.source, frame.slots[self.slot][0]
        propose(world, Event(COMBAT, frame.controller, attacker, attacker, 1, target=target))


@final
class Tauntable(Criterion):
    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        item = obj.frame
        if item is None or pile_of(item.source) != PLAY:
            return False
        if not (world.last_known(item.source) or obj).card.type_bit & CREATURE:
            return False
        return slot_open_to(world, obj, frame.source) >= 0


def _body(program: Program, vocabulary: Vocabulary, raw: dict[str, Any]) -> Body:
    card = CardContext("", "it", "creature", STRICT)
    card.locals = program.locals
    return Body(Node(raw, (), Scope(card), Symbols(vocabulary, {}, {}, {})))


def _assemble(program: Program, body: Body, text: str, pushed: EventKind) -> None:
    program.voluntary, program.noun, program.text = True, program.path, text
    program.action, program.does_target = pushed, False
    costs, toll = Costs(), Bill(NOTHING, None, True)
    toll.is_free = True
    costs.add(QuenchCost("quench", False), "")
    costs.add(PayMetals(body.node, YOU, toll), "")
    body.assemble(program, costs, PushAbility(pushed), None, DiscardItem())


def assemble_programs(vocabulary: Vocabulary) -> None:
    body = _body(ATTACKING, vocabulary, {"targets": {"defender": {"is": "any", "of": "opponent"}}})
    defender = body.targets[0]
    defender.filter.types |= ATTACKABLE
    defender.name.intent = HARM
    defender.wording = "whom to attack"
    body.ops.append(Fight("fight", defender.slot))
    _assemble(ATTACKING, body, "Attack.", ATTACKED)
    ATTACKING.needs, ATTACKING.tags = [defender.slot], ["attacking"]

    raw = {
        "targets": {"threat": ["attack", "ability", "trigger"]},
        "effects": [{"do": "redirect", "on": "threat", "to": "self"}],
    }
    body = _body(TAUNTING, vocabulary, raw)
    threat = body.targets[0]
    threat.filter.criteria.append(Tauntable("", ""))
    threat.wording = "a creature's attack or ability to draw"
    _assemble(TAUNTING, body, "Become the target of that attack or ability.", TAUNTED)


_BY: Final = player_role("The attacking player.", "the attacking player")
EVENTS: Final = {
    "attack": EventWord(
        ATTACKED,
        "{by} attack{by_s}{at_then} with {what}",
        attack_roles(_BY, SOURCE),
        impersonal="{what} attacks{at_then}",
        is_action=True,
        modal="{what}{by_whose} {aux} attack{at_then}",
        past="{what}{by_whose} attacked{at_then}",
        forbidden="{what_all}{by_whose} cannot attack{at_all_then}",
        about="A creature's attack goes on the stack.",
        example='{"when": "attack", "what": "self"}',
    ),
    "taunt": EventWord(
        TAUNTED,
        "{what}{by_whose} taunts{at_then}",
        {
            "by": player_role("Who controls the taunter."),
            "what": Role(SOURCE, OBJECTS, "a creature", "the taunter", "It.", True, "creatures"),
            "at": Role(TARGET, OBJECTS, "an item", "that item", "The attack or the ability."),
        },
        is_action=True,
        modal="{what}{by_whose} {aux} taunt{at_then}",
        past="{what}{by_whose} taunted{at_then}",
        forbidden="{what_all}{by_whose} cannot taunt{at_all_then}",
        about="A creature's taunt goes on the stack. It is what this game has for a block.",
        example='{"when": "taunt", "what": "self"}',
    ),
    "combat": EventWord(
        COMBAT,
        "{by} strike{by_s}{at_then} with {what}",
        attack_roles(_BY, SUBJECT),
        impersonal="{what} strikes{at_then}",
        noun="that combat",
        proposed=True,
        modal="{what}{by_whose} {aux} strike{at_then}",
        past="{what}{by_whose} struck{at_then}",
        about="An attack resolves, and the blows land.",
        example='{"before": "combat", "by": "opponent"}',
    ),
}
