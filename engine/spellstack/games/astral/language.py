"""How the cards of Astral Masters are read: the shared language, with this game's words added."""

from typing import Final, cast, final

from spellstack.effects import grammar
from spellstack.effects.abilities import card_keys, costs
from spellstack.effects.abilities.costs import CostLanguage
from spellstack.effects.abilities.price_attributes import price_attributes
from spellstack.effects.abilities.prices import Bill, Payment
from spellstack.effects.abilities.statics import set_least_cost
from spellstack.effects.queries.attributes import ValueAttribute
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, Charge, Costs, Things
from spellstack.effects.syntax.shapes import Shape
from spellstack.effects.syntax.words import (
    SUBJECT,
    THE_CARD,
    CardType,
    EventWord,
    Kind,
    attack_roles,
    player_role,
)
from spellstack.effects.verbs.life import life_loss_word
from spellstack.games.astral import definitions, turn
from spellstack.games.astral.actions import SACRIFICED
from spellstack.games.astral.definitions import CREATURE, LIFE, MANA, SPELL, AstralCard
from spellstack.games.astral.effects import queries
from spellstack.games.astral.mechanics.mana import PayMana
from spellstack.games.astral.mechanics.slots import ChooseSlot, PushToSlot
from spellstack.games.astral.rules import RULES
from spellstack.kernel.definitions import Value
from spellstack.kernel.objects import Card
from spellstack.kernel.refs import NOBODY
from spellstack_wire.views import CardInfo

COST: Final = Shape(
    {
        "mana": shapes.COST_AMOUNT.optional('Mana, which may be `"x"`.').like('{"mana": "x"}'),
        "life": shapes.COST_AMOUNT.optional("The payer's own.").like('{"life": 5}'),
        **costs.FIELDS,
    }
)
_PRICED: Final = {
    "cost": shapes.COST.optional("What it takes to play it. A number is mana."),
    **card_keys.WAYS,
    **card_keys.KEEPS,
}
_ATTACK: Final = "The damage that it deals as it attacks."

TYPES: Final = [
    CardType(
        "creature",
        CREATURE,
        {
            **_PRICED,
            "attack": shapes.COUNT.needed(_ATTACK),
            "life": shapes.COUNT.needed("The damage that destroys it."),
            **card_keys.COUNTERS,
        },
        permanent=True,
        about="Takes a slot, and attacks along its lane.",
    ),
    CardType("spell", SPELL, _PRICED, permanent=False, about="Works once."),
]

OTHERS_MANA: Final = "a card may change only its own controller's mana (A5)"


@final
class Language(CostLanguage):
    def new_card(self, node: Node, info: CardInfo, card_type: CardType) -> Card:
        return AstralCard(info, card_type.bit)

    def printed_values(self, card: Card) -> dict[str, int]:
        own = cast(AstralCard, card)
        values = {"cost": own.cost, **super().printed_values(card)}
        return {**values, "x_cost.mana": 1} if own.costs_x else values

    def read_cost(self, node: Node, payer: Things) -> Costs:
        if payer is not YOU and (not isinstance(node.value, dict) or node.has("mana")):
            node.report(OTHERS_MANA)
        return super().read_cost(node, payer)

    def read_charge(self, node: Node, has_own_x: bool) -> Charge:
        mana = node.get("mana", 0)
        if isinstance(mana.value, int):
            return Charge([mana.number()], -1)
        if has_own_x and isinstance(mana.value, str) and mana.word() == "x":
            return Charge([0], 0)
        charge = Charge([0], -1)
        charge.more = mana.amount()
        return charge

    def charge_text(self, charge: Charge) -> str:
        more = charge.more
        return more.of("mana") if more else f"{'X' if charge.x == 0 else charge.total} mana"

    def new_payment(self, node: Node, payer: Things, bill: Bill) -> Payment:
        return PayMana(node.where("mana"), payer, NOBODY, bill)

    def play_cost(self, node: Node, card: Card) -> Costs:
        own = cast(AstralCard, card)
        read = self.read_price(node.get("cost", 0), card)
        own.cost, own.costs_x = read.charges[0].total, read.charges[0].x == 0
        if card.type_bit == CREATURE:
            choice = ChooseSlot(node)
            own.slot_local = choice.slot
            read.add(choice, "")
        return read

    def check_change(self, node: Node, value: Value, who: Things) -> None:
        # In a granted ability "you" may be the opponent.
        if value is MANA and (who is not YOU or node.scope.granted):
            node.get("who", None).report(OTHERS_MANA)

    def finish_card(self, node: Node, card: Card) -> list[str]:
        own, program = cast(AstralCard, card), card.program
        set_least_cost(card, own.cost)
        requirements = 2 if card.type_bit == CREATURE else 1
        if program is not None and program.commit == requirements and not program.needs_lookahead:
            own.is_plain = not card.own_abilities
        return ["It costs X mana."] if own.costs_x else []


_BY: Final = player_role("Who does it.")
_EVENTS: Final = {
    "attack": EventWord(
        turn.ATTACKED,
        "{by} attack{by_s}{at_then} with {what}",
        attack_roles(_BY, SUBJECT),
        impersonal="{what} attacks{at_then}",
        noun="that attack",
        proposed=True,
        modal="{what}{by_whose} {aux} attack{at_then}",
        past="{what}{by_whose} attacked{at_then}",
        forbidden="{what_all}{by_whose} cannot attack{at_all_then}",
        about="A creature attacks.",
        example='{"when": "attack", "what": "self"}',
    ),
    "sacrifice_from_hand": EventWord(
        SACRIFICED,
        "{by} sacrifice{by_s} {what} from hand",
        {"by": _BY, "what": THE_CARD},
        is_per_card=True,
        modal="{by} {aux} sacrifice {what} from hand",
        past="{by} sacrificed {what} from hand",
        about="A player gives up a card for power.",
        example='{"when": "sacrifice from hand", "by": "you"}',
    ),
    "turn_start": grammar.step_word(turn.START),
    "end_step": grammar.skippable_step_word(turn.END),
}


def _language() -> Language:
    language = Language(RULES, [*grammar.FORMS, *queries.FORMS])
    grammar.add_shared_words(language)
    play = RULES.play_zone
    language.types = {card_type.name: card_type for card_type in TYPES}
    language.kinds["creature"] = Kind(
        "creature", play, types=CREATURE, about="A card of that type."
    )
    language.kinds["spell"] = Kind("spell", RULES.stack_zone, types=SPELL)
    language.kinds["card"] = Kind("card", play, types=CREATURE | SPELL, about="Any card.")
    language.kinds["any"] = Kind(
        "creature or player", play, types=CREATURE, players=True, plural="creatures and players"
    )
    language.resources = {"power": definitions.POWER, "mana": MANA}
    language.attributes["power"] = ValueAttribute("power", definitions.POWER, "Astral power.")
    language.attributes["mana"] = ValueAttribute(
        "mana", MANA, "What they hold of it. A card may change only your own."
    )
    language.attributes["attack"].about = _ATTACK
    language.attributes["cost"] = queries.PrintedCost(
        "cost", OBJECTS, "The printed cost. As a stat, what it costs to play."
    )
    language.attributes.update(price_attributes(language.attributes["cost"], definitions.COST))
    language.attributes["slot"] = queries.Slot("slot", OBJECTS, "Its slot, from 1 to 6.")
    language.events.update(_EVENTS)
    language.events["lose_life"] = life_loss_word("life")
    language.burdens = [definitions.COST]
    language.cost = definitions.COST
    language.cost_shape = COST
    language.payable, language.funds, language.currency = [LIFE], [MANA], "mana"
    language.push_op = PushToSlot()
    language.bare_cost = "mana"
    language.uses_per_turn = 1  # A17
    return language


VOCABULARY: Final = _language()
