"""The verbs that authors define, and the text of any template for the arguments of one use."""

from functools import partial
from typing import Any

from spellstack.effects.queries.filters import read_filter
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Block, Effect
from spellstack.effects.syntax.scope import CardContext, Scope
from spellstack.effects.syntax.templates import BLANK, PLURAL, SPELT_OUT, Template
from spellstack.effects.verbs.define import verb
from spellstack.kernel.observer import listed


def named_verb(template: Template) -> Form:
    return verb(template.name, partial(_use, template), template.text, template.fields())


def expand(node: Node, template: Template) -> Node:
    """The body of a template, for the use that is at this node."""
    root = (*node.path, template.name)
    given: dict[str, Any] = node.value if isinstance(node.value, dict) else {}
    body = node.scope.card.expansions.expand(template, node.path, root, given, node.symbols.quota)
    return Node(body, root, node.scope, node.symbols)


def _use(template: Template, node: Node) -> Effect:
    scope = node.scope
    unmentioned = [name for name in scope.names.values() if not name.mentioned]
    body = expand(node, template)
    effects = body.expect(shapes.EFFECTS).effects()
    node.means(body.parsed)
    suffix = body.name_key("")
    for key in [key for key in scope.names if key.endswith(suffix)]:
        name = scope.names.pop(key)
        if template.text and name in scope.references.called(name.again):
            scope.references.close(name)  # Later text is not to count what no reader has met.
    if not template.text:
        return Block(effects.clause if effects.ops else "", effects.ops)
    for name in unmentioned:
        name.mentioned = False
    return Block(filled_text(node, template, {SPELT_OUT: effects.clause}), effects.ops)


def filled_text(node: Node, template: Template, others: dict[str, str]) -> str:
    """`others` has the text for blanks that are no parameters."""
    parts: list[str] = BLANK.split(template.text)
    texts = dict(others)
    for at in range(1, len(parts), 2):
        key = parts[at]
        if key in template.parameters and key not in texts:
            texts[key] = _argument_text(node, template, key)
        ending = "" if at > 1 and parts[at - 2] == "1" else "s"
        parts[at] = texts.get(key, ending if key == PLURAL else f"{{{key}}}")
        if template.is_closed():  # Text can multiply too.
            node.scope.card.expansions.spend(len(parts[at]), node.path, node.symbols.quota)
    return "".join(parts)


def _argument_text(node: Node, template: Template, key: str) -> str:
    parameter, scope = template.parameters[key], _text_scope(node.scope)
    argument = Node(parameter.default, (*node.path, template.name, key), scope, node.symbols)
    if node.has(key):
        argument = node[key].within(scope)
    return argument.attempt(partial(_text_of, parameter.sort)) or ""


def _text_scope(scope: Scope) -> Scope:
    """One in which to read an argument again, and add nothing to the card's programs."""
    card = CardContext(scope.card.id, scope.card.name, scope.card.type, Diagnostics())
    card.subtypes, card.ranked = scope.card.subtypes, scope.card.ranked
    card.expansions = scope.card.expansions
    copy = scope.inner()
    copy.card, copy.outer, copy.preludes = card, None, []
    copy.references = scope.references.copy()
    waiting = scope if scope.event is not None else scope.earlier_event() or scope
    copy.event, copy.referred, copy.replacing = waiting.event, waiting.referred, scope.replacing
    return copy


def _text_of(sort: str, node: Node) -> str:
    if sort == "amount":
        return node.amount().text
    if sort == "selector":
        return node.things().text
    if sort == "filter":
        return read_filter(node).noun
    if sort == "condition":
        return node.condition().text
    if sort == "effects":
        return node.effects().clause
    if sort == "cost":
        texts = node.vocabulary.read_cost(node, node.vocabulary.selectors["you"]).texts
        return listed(texts) if texts else "pay nothing"
    return node.symbols.card_names.get(node.word(), spoken(node.value))
