"""A ready card language: the shared words, and those that follow from a game's rules."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

from spellstack.effects import grammar
from spellstack.effects.abilities import card_keys, costs
from spellstack.effects.abilities.costs import CostLanguage
from spellstack.effects.queries.attributes import ValueAttribute
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics, follow_on
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Costs, Effect
from spellstack.effects.syntax.shapes import Shape
from spellstack.effects.syntax.words import CardType, Kind
from spellstack.effects.verbs import define
from spellstack.gamekit.rules import SimpleRules
from spellstack.kernel.definitions import Stat
from spellstack.kernel.objects import Card
from spellstack.kernel.turns import AGAIN, NEVER
from spellstack.text import normal
from spellstack_wire.views import CardInfo


class TypeOfCard(NamedTuple):
    """A `permanent` one stays in play. Each card of the type prints a number for each stat."""

    name: str
    permanent: bool = False
    stats: Sequence[Stat] = ()
    plural: str = ""


class PricedCard(Card):
    def __init__(self, info: CardInfo, type_bit: int) -> None:
        super().__init__(info, type_bit)
        self.price: dict[str, int] = {}


class SimpleLanguage(CostLanguage):
    """Cards can name each type, wait for each step, and gain, lose, count and pay each resource."""

    def __init__(
        self, rules: SimpleRules, types: Sequence[TypeOfCard], verbs: Sequence[Form] = ()
    ) -> None:
        super().__init__(rules, [*grammar.FORMS, *verbs])
        grammar.add_shared_words(self)
        self.uses_per_turn = 1
        for index, each in enumerate(types):
            self._add_type(each, 1 << index)
        self.kinds["card"] = Kind("card", rules.play_zone, types=(1 << len(types)) - 1)
        for value in rules.resources:
            self.resources[value.name] = value
            self.attributes[value.name] = ValueAttribute(value.name, value)
        prices = {
            name: shapes.COST_AMOUNT.optional(f"That much {name}.") for name in self.resources
        }
        self.cost_shape = Shape({**costs.FIELDS, **prices})
        self.payable = list(rules.resources)
        for step in rules.steps:
            # A step that comes round again after a trigger would set that trigger off for ever.
            if step.priority != NEVER and AGAIN not in step.exits:
                self.events[normal(step.title)] = grammar.step_word(step)

    def _add_type(self, declared: TypeOfCard, bit: int) -> None:
        name, permanent, stats, plural = declared
        if strays := [stat.name for stat in stats if stat not in self.rules.stats]:
            raise ValueError(f"{name} has the stat {strays[0]}, which the rules were not given")
        fields = {"cost": shapes.OBJECT.optional()} | {stat.name: shapes.COUNT for stat in stats}
        for keys in (card_keys.WAYS, card_keys.KEEPS | (card_keys.COUNTERS if permanent else {})):
            if keys.keys().isdisjoint(fields):  # A stat keeps its name.
                fields = keys | fields
        self.types[name] = CardType(name, bit, fields, permanent=permanent)
        zone = self.rules.play_zone if permanent else self.rules.stack_zone
        self.kinds[name] = Kind(spoken(name), zone, types=bit, plural=plural)

    def is_quick(self, ability: Node) -> bool:
        return True

    # Costs

    def play_cost(self, node: Node, card: Card) -> Costs:
        cost = node.get("cost", {})
        read = self.read_price(cost, card)
        price = {n: cost[n].expect(shapes.COUNT).number() for n in self.resources if cost.has(n)}
        cast(PricedCard, card).price = price
        card.least_cost = sum(price.values())  # `CardJudge` weighs a card by it.
        return read

    def new_card(self, node: Node, info: CardInfo, card_type: CardType) -> Card:
        return PricedCard(info, card_type.bit)

    def printed_values(self, card: Card) -> dict[str, int]:
        price = {f"cost.{name}": amount for name, amount in cast(PricedCard, card).price.items()}
        return price | super().printed_values(card)


def verb(
    name: str,
    build: Callable[[Node], Effect],
    about: str,
    fields: dict[str, shapes.Field],
    *examples: str,
) -> Form:
    """A verb of your own. Its `build` never meets a placeholder: its first mistake is raised."""

    def build_strictly(node: Node) -> Effect:
        card, collecting = node.scope.card, node.diagnostics
        if collecting.is_flawed(node.path):
            raise follow_on()
        card.diagnostics = Diagnostics(strict=True)
        try:
            return build(node.within(node.scope))
        finally:
            card.diagnostics = collecting

    return define.verb(name, build_strictly, about, fields, *examples)
