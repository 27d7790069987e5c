"""How the cards of Metamancers are read: the shared language, with this game's words added."""

from typing import Final, cast, final

from spellstack.effects import grammar
from spellstack.effects.abilities.card_costs import CardCost, MoveCost
from spellstack.effects.abilities.costs import CostLanguage
from spellstack.effects.abilities.price_attributes import SORTS, Paid, price_attributes
from spellstack.effects.abilities.prices import Bill, Payment
from spellstack.effects.abilities.statics import set_least_cost
from spellstack.effects.queries.attributes import ValueAttribute
from spellstack.effects.queries.selectors import Host, Opponents
from spellstack.effects.syntax import notes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Node, Vocabulary
from spellstack.effects.syntax.parts import (
    BOTH,
    OBJECTS,
    PLAYERS,
    Abilities,
    Amount,
    Charge,
    Costs,
    Things,
)
from spellstack.effects.syntax.words import CardType, Kind
from spellstack.effects.verbs.life import life_loss_word
from spellstack.games.metamancers import definitions, turn
from spellstack.games.metamancers.actions import ControlLimits, PlayCard
from spellstack.games.metamancers.definitions import (
    FIXTURES,
    METAMANCER,
    TALENT,
    MetaCard,
    Metals,
)
from spellstack.games.metamancers.effects import attacks, fusion, hidden_cards, transmute, verbs
from spellstack.games.metamancers.effects.attributes import (
    ChosenX,
    FullHealth,
    MetalCost,
    PrintedCost,
    WeaponAmount,
)
from spellstack.games.metamancers.mechanics import combat, compulsion, melting, strike_order
from spellstack.games.metamancers.mechanics.payment import (
    PRICE,
    WORDS,
    PayMetals,
    QuenchCost,
    QuenchOthers,
    read_metals,
)
from spellstack.games.metamancers.mechanics.talents import SLOTS_BY_LEVEL
from spellstack.games.metamancers.parsing.card_types import (
    KEYWORDS,
    TYPES,
    equip_ability,
    lore_abilities,
)
from spellstack.games.metamancers.parsing.prices import (
    COST,
    QUENCH_FIELDS,
    price_in_words,
    read_melt,
)
from spellstack.games.metamancers.rules import RULES
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import READS_SOURCE, Ability
from spellstack_wire.views import CardInfo

DEFAULT_HEALTH: Final = 50
_ALSO: Final = {"artifact": definitions.ARTIFACT}
CURSED: Final = "cursed_player"


@final
class Language(CostLanguage):
    def for_players(self, players: int) -> Vocabulary:
        return MULTIPLAYER if players > 2 else VOCABULARY

    def selector(self, node: Node, word: str) -> Things:
        if word != "opponent" or not self._curses_one(node) or node.scope.granted:
            return self.selectors[word]
        card_scope = node.scope
        while card_scope.outer is not None:
            card_scope = card_scope.outer
        # Its own effects, and what they delay, date from before it had a host.
        if node.scope is card_scope or card_scope.preludes is not None:
            return node.having(CURSED).things()
        node.scope.reads |= READS_SOURCE
        return Host("the cursed player", PLAYERS)

    def implied_targets(self, node: Node) -> dict[str, str]:
        return {CURSED: "opponent"} if self._curses_one(node) else {}

    def _curses_one(self, node: Node) -> bool:
        """M63."""
        card = node.scope.card
        return self.singles_out and card.type == "affix" and "curse" in card.subtypes

    def new_card(self, node: Node, info: CardInfo, card_type: CardType) -> Card:
        card = MetaCard(info, card_type.bit)
        card.enters_quenched = node.flag("enters_quenched")
        if card_type.bit == METAMANCER:
            card.life = node.get("health", DEFAULT_HEALTH).number()
        elif card_type.bit == TALENT:
            card.level = node.get("level", 1).number()
            if card.level not in SLOTS_BY_LEVEL:
                node["level"].reject("a talent's level is 1, 2 or 3")
            card.xp = node.get("xp", 0).number()
            card.school = node["school"].word() if node.has("school") else ""
        for item in node.get("also", []).items():
            card.type_bit |= item.look_up(_ALSO, "second type")
        if node.has("health_counters"):
            card.life_counter = node["health_counters"].word()
            node["health_counters"].note(notes.USES_COUNTER, card.life_counter)
            card.print_stat(definitions.HEALTH, 0)
        if card_type.bit == definitions.CUSTOM and (node.has("health") or card.life_counter):
            card.type_bit |= definitions.ATTACKABLE
        if node.has("melt"):
            read_melt(node["melt"], card)
        return card

    def read_stats(self, node: Node, card: Card, card_type: CardType) -> None:
        if card_type.bit != METAMANCER:  # Its health is its player's.
            super().read_stats(node, card, card_type)

    def printed_values(self, card: Card) -> dict[str, int]:
        own = cast(MetaCard, card)
        values = super().printed_values(card)
        if own.life_counter:
            values["health"] = own.counters.get(own.life_counter, 0)
        numbers = {"health": own.life, "level": own.level, "xp": own.xp}
        for key, metals in (("cost", own.cost), ("melt", own.melt), ("recall", own.recall)):
            if metals is not None:
                amounts = [*metals.named, metals.any]
                numbers.update({f"{key}.{word}": amounts[at] for at, word in enumerate(WORDS)})
                if metals.x >= 0:
                    numbers[f"x_{key}.{WORDS[metals.x]}"] = 1
        return values | {name: number for name, number in numbers.items() if number}

    def read_charge(self, node: Node, has_own_x: bool) -> Metals:
        return read_metals(node, has_own_x)

    def charge_text(self, charge: Charge) -> str:
        return price_in_words(cast(Metals, charge))

    def new_payment(self, node: Node, payer: Things, bill: Bill) -> Payment:
        return PayMetals(node, payer, bill)

    def own_card_costs(self, node: Node, payer: Things) -> list[CardCost]:
        own: list[CardCost] = []
        if node.has("quench_others"):
            own.append(QuenchOthers(node["quench_others"], payer))
        if node.has("purge"):
            own.append(MoveCost(node["purge"], payer, "purge", definitions.PURGED))
        return own

    def play_cost(self, node: Node, card: Card) -> Costs:
        own = cast(MetaCard, card)
        read = self.read_price(node.get("cost", {}), card)
        own.cost = cast(Metals, read.charges[0])
        own.has_rebate = any(isinstance(each, Payment) and each.bill.can_fall for each in read.late)
        if node.has("recall"):
            recall = node["recall"]
            recall.check(PRICE)
            own.recall = read_metals(recall)
            if (own.recall.x >= 0) != (own.cost.x >= 0):
                recall.report("a recall cost has an X if, and only if, the cost has one")
        if card.type_bit & (definitions.EMBER | definitions.SCENARIO) or "unique" in card.keywords:
            read.add(ControlLimits(own), "")
        return read

    def activation_cost(self, ability: Node) -> Costs:
        cost, scope = ability.get("cost", {}), ability.scope
        read = super().activation_cost(ability)
        by_default = scope.granted or scope.card.type in ("creature", "affix")  # M26
        if cost.get("quench", by_default and not scope.places).value:
            in_crucible = scope.card.type == "ember" and not scope.granted
            read.late.insert(0, QuenchCost(cost.where("quench"), in_crucible))
            read.texts.insert(0, "quench your Crucible" if in_crucible else "quench")
        return read

    def is_quick(self, ability: Node) -> bool:
        scope = ability.scope
        return scope.card.type == "artifact" and not scope.granted and ability.path != ("equip",)

    def implied_abilities(self, node: Node, card: Card) -> list[Abilities]:
        if card.type_bit == definitions.ARTIFACT and "weapon" in card.subtypes:
            return [equip_ability(node)]
        for key in ("equip", "bearer"):
            if node.has(key):
                node[key].report('only an artifact with the subtype "weapon" is equipped')
        return lore_abilities(node) if card.type_bit == definitions.LORE else []

    def scaled(self, node: Node, amount: Amount) -> Amount:
        return WeaponAmount(amount) if "weapon" in node.scope.card.subtypes else amount

    def finish_card(self, node: Node, card: Card) -> list[str]:
        own = cast(MetaCard, card)
        context = node.scope.card
        set_least_cost(card, 0 if own.has_rebate else own.cost.total)
        own.prior = "prior" in card.keywords
        if "powered" in card.keywords:
            number = context.numbers["powered"]
            node["keywords"].note(notes.GIVES_COUNTER, "charge")
            own.powered = node.having(number if number == "x" else int(number)).amount()
        if "taunt" in card.keywords:
            card.abilities.append(_marker(node, "taunt", definitions.TAUNTERS))
        ends = not context.verbs.isdisjoint(["spend", "conclude"])
        must_end = card.type_bit & (definitions.ACTIVE_SPELL | definitions.SCENARIO)
        if must_end and node.has("abilities") and not ends:
            word = "spend" if card.type_bit == definitions.ACTIVE_SPELL else "conclude"
            node["abilities"].report(
                f'it would never end: one ability must have {{"do": "{word}"}}'
            )
        lines = ["It enters play quenched."] if own.enters_quenched else []
        if node.has("also") and card.type_bit & definitions.ARTIFACT:
            lines.append("It is also an artifact.")
        if card.life_counter:
            counters = f"{spoken(card.life_counter)} counters"
            lines.append(f"Its {counters} are its health, and it can be attacked.")
        if own.cost.x >= 0:
            lines.append(f"It costs {price_in_words(own.cost)}.")
        recall = own.recall
        if recall is not None:
            card.zone_abilities.append(_marker(node, "recall", definitions.RECALLABLE))
            card.zone_abilities[-1].zones = [definitions.JUNKYARD.name]
            price = price_in_words(recall) or "nothing"
            purged = "purged when it leaves play" if card.permanent else "then purged"
            lines.append(f"Recall (Play it from your junkyard for {price}; it is {purged}.)")
        return lines


def _marker(node: Node, path: str, channel: int) -> Ability:
    marker = Ability(node.scope.card.id, path, node.scope.card.locals, channel)
    node.register(marker)
    return marker


def _kinds() -> dict[str, Kind]:
    play, stack = RULES.play_zone, RULES.stack_zone
    kinds = {
        t.name: Kind(t.name.replace("_", " "), play, types=t.bit, about="A card of that type.")
        for t in TYPES
    }
    for name in ("metamancer", "crucible", "talent"):
        kinds[name].untargetable = f"a {name} can never be targeted (M19, M24)"
        kinds[name].about = "A card of that type, which is never a target."
    kinds["custom"].noun, kinds["custom"].plural = "custom permanent", "custom permanents"
    kinds["custom"].goes_by_subtype = True
    kinds["affix"].plural = "affixes"
    kinds["lore"].plural = "lore cards"
    kinds["resource"].zone = definitions.JUNKYARD
    kinds["spell"] = Kind("spell", stack, types=definitions.SPELL | definitions.ACTIVE_SPELL)  # M22
    kinds["any"] = Kind("creature or player", play, types=definitions.CREATURE, players=True)  # M24
    kinds["any"].plural = "creatures and players"
    kinds["permanent"] = Kind("permanent", play, types=definitions.PERMANENTS)
    kinds["card"] = Kind("card", play, types=~FIXTURES)
    kinds["attack"] = Kind("attack", stack, abilities="attack")
    kinds["spell"].about = "A spell or an active spell."
    kinds["permanent"].about = "A card that is played to stay in play."
    kinds["card"].about = "Any card but a Metamancer, a Crucible or a talent."
    return kinds


_ATTRIBUTE_NOTES: Final = {
    "attack": "The damage that it deals as it attacks.",
    "defense": "The damage that it deals to its attacker.",
    "power": "An active spell's strength.",
    "cost": "The printed cost, in all. As a stat, what it costs to play, in all.",
    "full_health": "Health before damage; a player's is that on their Metamancer.",
    "bound": "Above 0 they cannot act, and their abilities do not trigger.",
    "melt_limit": "The cards, resources aside, that they may melt in their turn; 1 at first.",
    "hand_limit": "As a stat, the cards that they keep at cleanup; 7 at first.",
}


def _language() -> Language:
    own_forms = [*transmute.FORMS, *hidden_cards.FORMS, *fusion.FORMS, *verbs.FORMS]
    own_forms += [*attacks.FORMS, *compulsion.FORMS, *strike_order.FORMS]
    language = Language(RULES, [*grammar.FORMS, *own_forms])
    grammar.add_shared_words(language)
    del language.zones[definitions.FUSING.name]
    language.types = {card_type.name: card_type for card_type in TYPES}
    language.keywords = {keyword.name: keyword for keyword in KEYWORDS}
    language.kinds.update(_kinds())
    language.resources = dict(zip(definitions.METAL_NAMES, definitions.METALS, strict=True))
    language.resources["xp"] = definitions.XP
    for name, value in language.resources.items():
        language.attributes[name] = ValueAttribute(name, value, "What they hold of it.")
    language.attributes["xp"] = ValueAttribute("experience", definitions.XP, "Their experience.")
    language.attributes["cost"] = PrintedCost("cost", OBJECTS)
    for index, name in enumerate(definitions.METAL_NAMES):
        language.attributes[f"cost.{name}"] = MetalCost(name, index)
    language.attributes.update(price_attributes(language.attributes["cost"], definitions.COST))
    for index, name in enumerate(definitions.METAL_NAMES):
        language.attributes[f"paid.{name}"] = Paid(
            f"{name} paid", index, "How much of it was this metal."
        )
    language.attributes["paid.metals"] = Paid(
        "number of different metals paid", SORTS, "How many different metals were paid for it."
    )
    language.attributes["x"] = ChosenX("X", OBJECTS, "The X that it has on the stack, or else 0.")
    language.attributes["full_health"] = FullHealth("full health", BOTH)
    for name, about in _ATTRIBUTE_NOTES.items():
        language.attributes[name].about = about
    language.events.update(combat.EVENTS)
    language.events["lose_health"] = life_loss_word("health")
    language.events.update({"melt": melting.MELT_WORD, **verbs.EVENTS})
    for step in (turn.STOKE, turn.DRAW, turn.MAIN, turn.END):
        language.events[step.title.replace(" ", "_")] = grammar.skippable_step_word(step)
    language.player_stats = [definitions.BOUND, definitions.MELT_LIMIT, definitions.HAND_LIMIT]
    language.burdens = [definitions.BOUND, definitions.COST]
    language.captioned = {"health_counters"}
    language.cost = definitions.COST
    language.cost_shape = COST
    language.payable, language.funds = [definitions.LIFE], definitions.METALS
    language.currency = "of any metal"
    language.captioned = {"also", "health_counters"}
    language.push_op = PlayCard()
    language.ability_cost_fields = QUENCH_FIELDS
    language.unpreventable = definitions.AETHEREAL
    language.overcomes = {"titan": "a Titan"}
    return language


VOCABULARY: Final = _language()
MULTIPLAYER: Final = _language()
MULTIPLAYER.singles_out = True
MULTIPLAYER.selectors["opponent"] = Opponents(True)

combat.assemble_programs(VOCABULARY)
