"""Abilities that forbid an event, or put a price on it (K27)."""

from typing import Final

from spellstack.effects.abilities.reactions import CardReaction, is_about_itself, read_event
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import Abilities, Amount
from spellstack.effects.syntax.places import PLACES, while_so
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel import needs
from spellstack.kernel.events import FORBID
from spellstack.kernel.programs import READS_EVENT_THINGS
from spellstack.kernel.stack import ACTIVATED

FIELDS: Final[dict[str, Field]] = {
    "forbid": shapes.WORD.of("forbidden_event"),
    "if": shapes.CONDITION.optional("It is forbidden only if this holds."),
    "unless_paid": shapes.COST_AMOUNT.optional(
        "An action or its targeting is allowed at this price, in the game's currency."
    ),
    **PLACES,
}


def _forbid(node: Node) -> Abilities:
    word = read_event(node, "forbid", FIELDS)
    if not word.forbidden:
        words = [name for name, each in node.vocabulary.events.items() if each.forbidden]
        node["forbid"].fail(f'"forbid" works only on: {", ".join(words)}')
    restriction = CardReaction(node, word, FORBID)
    restriction.read_event(node)
    restriction.pattern.read_narrowing(node)
    has_subject = node.has("what") and not node.has("by")
    wording = word.forbidden_to if has_subject and word.forbidden_to else word.forbidden
    if word.kind is ACTIVATED and node.has("item"):
        wording = "{by_all} cannot use {item_all}" + " of {what_all}" * node.has("what") + "{at_if}"
    elif node.has("item"):
        wording += "{item_all_cause}"
    text, condition = restriction.pattern.text(wording), restriction.condition
    if condition is not None and node.scope.reads & READS_EVENT_THINGS:
        # Its "if" speaks of the event, which must come first.
        text = restriction.pattern.text(
            wording if node.has("item") else word.forbidden, restriction.pattern.singulars()
        )
        text, condition = f"{text} if {condition.text}" + "," * node.has("unless_paid"), None
    node.scope.card.needs.features |= needs.RESTRICTIONS
    if "item" in word.roles and (node.has("item") or node.has("if")):
        node.scope.card.needs.features |= needs.FORBIDDEN_ITEMS
    if node.has("unless_paid"):
        if not word.is_action or not node.vocabulary.currency:
            node["unless_paid"].report("only an action can be paid for, in a game with a currency")
        restriction.price, restriction.has_toll = node["unless_paid"].quantity(), True
        node.scope.card.needs.features |= needs.TOLLS
        toll = _toll(restriction.price, node.vocabulary.currency)
        text += f" unless {_payer(restriction)} {toll} each time"
    clause = while_so(node.scope, condition, text, "if")
    restriction.text = sentence(clause)
    node.register(restriction)
    return Abilities(clause, [restriction], is_about_itself(node, restriction))


def _toll(price: Amount, currency: str) -> str:
    if price.is_phrase():
        return f"as much {currency} as {price.text}, on top of any price,"
    return f"an additional {price.text} {currency}"


def _payer(restriction: CardReaction) -> str:
    """Such as "their controller pays"."""
    pattern = restriction.pattern
    by, what, role = (
        pattern.given.get("by"),
        pattern.given.get("what"),
        pattern.word.roles.get("what"),
    )
    is_held = role is not None and role.held
    if by is not None and (not is_held or by.is_you):
        return "you pay" if by.is_you else "they pay"
    if not is_held:
        return "whoever does so pays"
    return f"{'their' if what is None or what.group else 'its'} controller pays"


_FORM: Final = Form(
    ABILITY,
    "forbid",
    _forbid,
    "An event cannot happen, and an action that would lead to it is not offered.",
    None,
    '{"forbid": "target", "what": "self", "by": "opponent"}',
)
_FORM.beside_event = FIELDS
FORMS: Final[list[Form]] = [_FORM]
