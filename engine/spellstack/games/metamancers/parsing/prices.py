"""How the costs and melt values of cards are read."""

from typing import Final

from spellstack.effects.abilities import costs
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.games.metamancers import definitions
from spellstack.games.metamancers.definitions import MetaCard, Metals
from spellstack.games.metamancers.mechanics.payment import MELT, PRICE, price_text, read_metals

MAX_ANY_MELT: Final = 20  # Each is a question.
COST: Final = PRICE.plus(
    {
        "any": shapes.COST_AMOUNT.optional(
            "Any molten metal. Unless it is a card's printed price, it may be any amount."
        ).like('{"iron": 1, "any": "x"}'),
        "health": shapes.COST_AMOUNT.optional("The payer's own.").like('{"health": 5}'),
        "purge": costs.CARDS.optional(
            'The payer\'s cards that a filter finds, or `"self"`. Effects know them as `purged`.'
        ).like('{"purge": {"is": "card", "in": "junkyard", "up_to": "any", "pays": 1}}'),
        "quench_others": costs.CARDS.optional(
            "The payer's stoked cards that a filter finds, which are `quenched`."
        ).like('{"quench_others": {"is": "creature", "count": 2}}'),
        "or_pay": costs.NAMED_COSTS.optional(
            "For a metal of the price, a cost that may be paid in place of each 1 of it. "
            "Effects read how often as `iron_replaced`, and so on."
        ).like('{"iron": 2, "or_pay": {"iron": {"health": 2}}}'),
        **costs.FIELDS,
    }
)
QUENCH_FIELDS: Final = {
    "quench": shapes.FLAG.optional(
        "Quenches the ability's card, or for an ember your Crucible. "
        "It is `true` by default on creatures and affixes, and in granted abilities."
    ).like('{"quench": false}')
}


def price_in_words(price: Metals) -> str:
    fixed, more = price_text(price, "of any metal"), price.more
    if more is None:
        return fixed
    extra = more.of("any metal" if more.is_phrase() else "of any metal")
    return f"{fixed} and {extra}" if fixed else extra


def read_melt(node: Node, card: MetaCard) -> None:
    node.check(MELT)
    card.melt = read_metals(node)
    if card.melt.any > MAX_ANY_MELT:
        node["any"].reject(f'a melt value may have at most {MAX_ANY_MELT} of "any"')
    if card.melt.total == 0:  # M11
        return
    card.melt_limit = definitions.CARD_MELT
    if card.type_bit == definitions.RESOURCE:
        card.melt_limit = (
            definitions.POWDER_MELT if "powder" in card.subtypes else definitions.RESOURCE_MELT
        )
