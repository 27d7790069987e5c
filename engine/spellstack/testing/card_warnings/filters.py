"""Warnings of filters that can never find anything, and of bounds that nothing is within."""

from collections.abc import Iterator

from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.attributes import StatAttribute
from spellstack.effects.queries.criteria import Bounds, HasKeyword, HasSubtype, InBounds, IsCard
from spellstack.effects.queries.filters import Filter
from spellstack.effects.syntax import notes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Amount
from spellstack.kernel.definitions import Zone
from spellstack.kernel.objects import EVERY_SUBTYPE
from spellstack.testing.card_warnings.noted_cards import Finding, NotedCard, NotedCards
from spellstack.text import quoted


def check(card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    for node, bounds in card[notes.BOUNDS]:
        least, most = _number(bounds.least), _number(bounds.most)
        if least is not None and most is not None and least > most:
            yield node, f"no number is at least {least} and at most {most}"
    for node, wanted in card[notes.FILTER]:
        if wanted.anywhere and node.has("in"):
            yield node["in"], 'this filter fits a card in any zone: write "all" for "is" to test it'
        for place, reason in _obstacles(node, wanted, card, cards):
            yield place, f"this can never find anything: {reason}"


def _number(amount: Amount | None) -> int | None:
    return amount.number if isinstance(amount, Constant) else None


def _obstacles(node: Node, wanted: Filter, card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    if _excludes_itself(node, wanted):
        yield node["not"], '"not" leaves out all of them'
    if wanted.players:
        if wanted.opponents and wanted.is_yours and not wanted.zones:
            yield node["of"], "you are not an opponent"
        return
    kinds = " or ".join(kind.noun for kind in wanted.kinds)
    if node.has("in") and not any(_can_be_in(zone, wanted, cards) for zone in wanted.zones):
        yield node["in"], f"no {kinds} is ever in {quoted(node['in'].value)}"
    if not wanted.abilities:  # An ability is tested as its card.
        for key, trait in _impossible_traits(wanted, card, cards):
            yield node[key], f"no {kinds} {trait}"


def _excludes_itself(node: Node, wanted: Filter) -> bool:
    other = wanted.excluded
    is_bare = node.has("not") and not isinstance(node["not"].value, dict)
    return is_bare and isinstance(other, Filter) and set(wanted.kinds) <= set(other.kinds)


def _can_be_in(zone: Zone, wanted: Filter, cards: NotedCards) -> bool:
    rules = cards.vocabulary.rules
    types = [each for each in cards.vocabulary.types.values() if each.bit & wanted.types]
    if zone is rules.stack_zone:
        return bool(wanted.abilities) or any(each.playable for each in types)
    is_play = zone is rules.play_zone
    return any(zone.can_hold(each.bit) and (each.permanent or not is_play) for each in types)


def _impossible_traits(
    wanted: Filter, card: NotedCard, cards: NotedCards
) -> Iterator[tuple[str, str]]:
    """Each with the filter's key that asks for it."""
    types, catalogue = cards.possible_types(wanted.types, card), cards.catalogue
    for test in wanted.criteria:
        if isinstance(test, HasKeyword) and not catalogue.keywords[test.name].types & types:
            yield "keyword", f"can have {quoted(test.name)}"
        elif isinstance(test, IsCard) and test.cards:
            if not any(catalogue.cards[each].card.type_bit & types for each in test.cards):
                yield "card", f"has the id {' or '.join(map(quoted, test.cards))}"
        elif isinstance(test, HasSubtype) and cards.is_whole:
            # A subtype that no card has at all gets a warning of its own.
            holders = [cards.subtype_holders.get(word, -1) for word in test.subtypes]
            holders += [cards.subtype_holders.get(EVERY_SUBTYPE, 0)] if holders else []
            if holders and not any(each & types for each in holders):
                yield "subtype", f"has the subtype {' or '.join(map(quoted, test.subtypes))}"
        elif isinstance(test, InBounds) and isinstance(test.attribute, StatAttribute):
            stat = test.attribute.stat
            if _is_above_zero(test.bounds) and cards.lack(wanted.types, stat, card):
                yield "with", f"has {quoted(stat.name)}"


def _is_above_zero(bounds: Bounds) -> bool:
    return (_number(bounds.least) or 0) > 0
