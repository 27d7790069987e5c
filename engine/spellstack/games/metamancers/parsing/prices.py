"""How the costs and melt values of cards are read."""

from typing import Final

from spellstack.effects.abilities import costs
from spellstack.effects.abilities.costs import PayValue, PriceX, add_shared_costs
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Costs, Things
from spellstack.games.metamancers import definitions
from spellstack.games.metamancers.definitions import MetaCard, Metals
from spellstack.games.metamancers.mechanics.payment import (
    MELT,
    PRICE,
    PayMetals,
    price_text,
    read_metals,
)
from spellstack.kernel.refs import NOBODY

MAX_ANY_MELT: Final = 20  # Each is a question.
COST: Final = PRICE.plus(
    {"health": shapes.COUNT.optional("The payer's own.").like('{"health": 5}'), **costs.FIELDS}
)
QUENCH_FIELDS: Final = {
    "quench": shapes.FLAG.optional(
        "Quenches the ability's card, or for an ember your Crucible. "
        "It is `true` by default on creatures and affixes, and in granted abilities."
    ).like('{"quench": false}')
}
ABILITY_COST: Final = COST.plus(QUENCH_FIELDS)


def price_in_words(price: Metals) -> str:
    return price_text(price).replace(" any", " of any metal")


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


def read_costs(node: Node, payer: Things, card: MetaCard | None) -> Costs:
    read = Costs()
    price: Metals = read_metals(node)
    x_slot = NOBODY
    if price.x >= 0:
        choose_x = PriceX(node, definitions.METALS, definitions.COST, card)
        x_slot = choose_x.slot
        read.early.append(choose_x)
    # Even a free card can be made to cost something.
    if card is not None or price.total or price.x >= 0:
        text = "" if card is not None else f"pay {price_in_words(price)}"
        read.add(PayMetals(node, payer, price, x_slot, card), text)
    if node.has("health"):
        health = node["health"].amount()
        read.add(
            PayValue(node.where("health"), payer, definitions.LIFE, health),
            f"pay {health.text} health",
        )
    add_shared_costs(read, node, payer)
    return read
