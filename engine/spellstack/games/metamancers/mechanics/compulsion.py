"""Creatures that must attack (M65)."""

from typing import Final, cast

from mypy_extensions import i64

from spellstack.effects.abilities.reactions import CardReaction, read_event
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import Abilities
from spellstack.effects.syntax.places import PLACES, while_so
from spellstack.games.metamancers.mechanics.combat import ATTACKED, ATTACKING
from spellstack.kernel import needs
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.events import FORBID
from spellstack.kernel.hooks import Hook
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.restrictions import action_of, toll_for
from spellstack.kernel.world import World

REQUIRED: Final = new_channel()
_FIELDS: Final = {
    "require": shapes.WORD.of(("attack",)),
    "if": shapes.CONDITION.optional("It is required only if this holds."),
    **PLACES,
}


def requirement_on(world: World, seat: i64, attacker: i64) -> Hook | None:
    """What makes a creature that could attack now do so. Nothing makes its controller pay."""
    for past in world.history:
        if (
            past.turn == world.turn
            and past.event.kind is ATTACKED
            and past.event.source == attacker
        ):
            return None
    frame = ATTACKING.start(seat, attacker)
    action = action_of(world, frame, NOBODY)
    assert action is not None
    for hook in world.hooks[REQUIRED]:
        if cast(CardReaction, hook.ability).match(world, hook.frame, action) is not None:
            defender = cast(ChooseTargets, ATTACKING.ops[0])
            for ref in defender.candidates(world, frame):
                aimed = frame.copy()
                aimed.set_one(defender.slot, ref)
                if toll_for(world, aimed) == 0:
                    world.note(hook.ability)
                    return hook
    return None


def _require(node: Node) -> Abilities:
    word = read_event(node, "require", _FIELDS)
    if word.kind is not ATTACKED:
        node["require"].fail('"require" works only on: attack')
    if node.has("at"):
        node["at"].report('to steer the attack, also "forbid" one that is "at" anything else')
    requirement = CardReaction(node, word, FORBID)
    requirement.channel = REQUIRED
    requirement.read_event(node)
    node.scope.card.needs.features |= needs.RESTRICTIONS
    node.scope.card.needs.remember(ATTACKED.after, needs.ONE_TURN)
    text = requirement.pattern.text("{what_all}{by_whose} must attack each turn if able")
    clause = while_so(node.scope, requirement.condition, text, "if")
    requirement.text = sentence(clause)
    node.register(requirement)
    return Abilities(clause, [requirement])


_FORM: Final = Form(
    ABILITY,
    "require",
    _require,
    "Creatures must attack: their controller cannot end their main phase while one could.",
    None,
    '{"require": "attack", "what": "self"}',
)
_FORM.beside_event = _FIELDS
FORMS: Final = [_FORM]
