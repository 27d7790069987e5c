"""How the cards of Mage Master are read: the shared language, with this game's words added."""

from dataclasses import replace
from typing import Any, Final, cast, final

from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.grants import FixedModifier
from spellstack.effects.abilities.reactions import CardReaction
from spellstack.effects.deck_rules import DeckError, Section, deck_errors
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import notes
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Abilities, Amount, Costs
from spellstack.effects.syntax.words import SEAT, CardType
from spellstack.games.adventure.parsing.language import (
    MOST_OMENS,
    AdventureLanguage,
    check_abilities,
    read_bonuses,
)
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.definitions import ATTACK, ITEMS, LOCATION, USE, MageCard
from spellstack.games.magemaster.effects import lifetimes, places, player_verbs
from spellstack.games.magemaster.mechanics import casting
from spellstack.games.magemaster.parsing import card_types, lexicon
from spellstack.games.magemaster.parsing.card_types import is_x
from spellstack.games.magemaster.rules import RULES
from spellstack.kernel.definitions import Value
from spellstack.kernel.events import AS, EventKind
from spellstack.kernel.modifiers import SET
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import Program
from spellstack.kernel.stack import DiscardItem, EnterPlay
from spellstack_wire.views import CardInfo

_PAYABLE: Final = {definitions.GOLD: 50, definitions.HEALTH: 5, definitions.CARCASSES: 1}
_UNPAYABLE: Final = [
    definitions.VITALITY,
    definitions.STRENGTH,
    definitions.OWN_TOUGHNESS,
    definitions.LEVEL,
]

# For a consumable whose last use is taken by an effect, and not by using it.
_EMPTIED: Final[dict[str, Any]] = {
    "as": "counters removed",
    "what": "self",
    "if": {"amount": f"self.counters.{USE}", "equals": 0},
    "effects": [{"do": "spend"}],
}


@final
class Language(AdventureLanguage):
    def __init__(self) -> None:
        forms = [*player_verbs.FORMS, *lifetimes.FORMS, *places.FORMS]
        super().__init__(RULES, forms, card_types.TYPES, card_types.KEYWORDS, _PAYABLE)
        self.kinds.update(lexicon.kinds())
        self.selector_notes["foe"] = "The player whom you fight, or else the creature on your hex."
        del self.attributes[definitions.OMENS.name]
        self.attributes.update(lexicon.attributes())
        self.attributes["power"].about = "An active spell's strength."
        self.events.update(lexicon.EVENTS)
        # What is found, bought or given is there at once.
        about = "A card enters play under the control of `by`."
        self.events["enter"] = replace(
            self.events["enter"], proposed=False, forbidden="", about=about
        )
        self.slow_time = "your own deal step"
        self.durations["end_of_encounter"] = definitions.END_OF_ENCOUNTER
        self.resources = {value.name: value for value in [*_PAYABLE, *_UNPAYABLE]}
        self.player_stats = [stat for stat in definitions.PLAYER_STATS if stat is not ATTACK]
        self.shared_stats = [ATTACK]
        self.push_op = casting.PushSpell()
        self.captioned = card_types.CAPTIONED

    def new_card(self, node: Node, info: CardInfo, card_type: CardType) -> Card:
        card = MageCard(info, card_type.bit)
        card.neutral = card_type.bit in (definitions.CREATURE, definitions.EVENT)
        card.pawn = card_type.bit == definitions.ADVENTURER
        card_types.read_keys(node, card)
        if card.uses:
            node.scope.card.numbers[USE] = str(card.uses)
            node["uses"].note(notes.GIVES_COUNTER, USE)
        return card

    def read_stats(self, node: Node, card: Card, card_type: CardType) -> None:
        for stat in definitions.STATS:
            if node.has(stat.name):
                card.print_stat(stat, 0 if is_x(node[stat.name]) else node[stat.name].number())

    def printed_values(self, card: Card) -> dict[str, int]:
        return {**super().printed_values(card), **card_types.printed_keys(cast(MageCard, card))}

    def payment(self, value: Value, amount: Amount) -> tuple[str, EventKind | None]:
        if value is definitions.CARCASSES:
            return f"give up {amount.many('carcass', 'carcasses')}", None
        return f"pay {amount.of(value.name)}", None

    def play_cost(self, node: Node, card: Card) -> Costs:
        spell, early = cast(MageCard, card), []
        spell.scroll_slot = node.local("scroll", 0)
        if is_x(node.get("level", 1)):
            early.append(casting.ChooseLevel(node.get("cost", None), spell))
        read = self.extra_cost(node)
        read.looks_ahead |= bool(read.late)  # It may want the ingredient, or the scroll.
        read.early = [*early, *read.early]
        read.add(casting.CastingCost(spell, has_fixed_level=not early), "")
        return read

    def activation_cost(self, ability: Node) -> Costs:
        read = super().activation_cost(ability)
        if USE in ability.scope.card.numbers and not ability.scope.granted:
            read.late.insert(0, lifetimes.TakeUse(ability.where(USE)))
            read.texts.insert(0, "use")
        return read

    def is_quick(self, ability: Node) -> bool:
        return ability.scope.card.type != "location"

    def scaled(self, node: Node, amount: Amount) -> Amount:
        is_spell = node.scope.card.type in ("spell", "active_spell")
        return casting.SpellAmount(amount) if is_spell and not node.scope.granted else amount

    def implied_abilities(self, node: Node, card: Card) -> list[Abilities]:
        if card.type_bit == definitions.EVENT:
            return _event_ability(node)
        is_creature = card.type_bit == definitions.CREATURE
        implied = [] if is_creature else read_bonuses(node, card_types.BONUSES)
        if node.has("uses"):
            implied.append(node.get("emptied", _EMPTIED).abilities())
            implied[-1].text = ""
        if node.has("penalty"):
            implied.append(_penalty(node["penalty"]))
        if is_x(node.get("power", 0)):
            if "x" not in node.scope.names:
                node["power"].report('its power can be "x" only if its level is')
            else:
                implied.append(Abilities("", [_power_of_level(node)]))
        return implied

    def finish_card(self, node: Node, card: Card) -> list[str]:
        own = cast(MageCard, card)
        own.is_tool, own.is_belt = "magic_tool" in card.keywords, "shard_belt" in card.keywords
        check_abilities(node, card)
        if card.type_bit & ITEMS and card.abilities and not (own.slot or own.uses):
            node.report('an item gives nothing unless it has a "slot" or "uses" (G17, G19)')
        if card.type_bit & (ITEMS | LOCATION):
            own.benefits, card.abilities = card.abilities, []
        for program in node.scope.card.programs.values():
            if program.voluntary:
                _finish_program(program, own)
        return card_types.captions(node, own)


def _penalty(node: Node) -> Abilities:
    reaction = CardReaction(node, lexicon.EVENTS["affliction_step"], AS)
    effects = node.within(node.scope.inner()).effects()
    reaction.pattern.parts, reaction.pattern.patterns, reaction.ops = [SEAT], [YOU], effects.ops
    reaction.text = sentence(f"in each of your turns, {effects.text}")
    node.register(reaction)
    return Abilities(reaction.text, [reaction])


def _event_ability(node: Node) -> list[Abilities]:
    """An event's effects are a trigger that waits for its card to be drawn."""
    body: dict[str, Any] = {key: node[key].value for key in assembly.FIELDS if node.has(key)}
    if not body.get("effects") and "modes" not in body:
        return []
    read = node.having({"when": "find", "what": "self", **body}).abilities()
    node.omit(body)
    trigger = cast(CardReaction, read.abilities[0])
    trigger.noun = "event"
    trigger.text = read.text = sentence(trigger.effect_text)
    return [read]


def _power_of_level(node: Node) -> FixedModifier:
    """An active spell's `"power": "x"` (G26)."""
    modifier = FixedModifier(node["power"], definitions.POWER, SET, node.scope.names["x"].slot)
    modifier.is_constant = False  # It is printed on the card, and no effect has left it there.
    return modifier


def _finish_program(program: Program, card: MageCard) -> None:
    """Holds a spell's or an activated ability's targets to its user's range."""
    for op in program.ops:
        if isinstance(op, ChooseTargets):
            op.filter.criteria.append(casting.InRange(card.scroll_slot))
    if program.targets:
        is_on_stack = isinstance(program.ops[-1], (DiscardItem, EnterPlay))
        end = len(program.ops) - int(is_on_stack)
        program.ops.insert(end, casting.EndSpellEncounter("end dealing"))
    waits = [op for op in program.ops if isinstance(op, lifetimes.Wait)]
    if waits:
        program.ops[-1] = lifetimes.EnterIfWaiting(waits)


def check_deck(sections: dict[str, list[Card]]) -> list[DeckError]:
    limits = {
        "adventurer": Section(1, 1, types=definitions.ADVENTURER),
        "omens": Section(0, MOST_OMENS, types=definitions.LAND_CARDS),
    }
    return deck_errors(sections, limits)


VOCABULARY: Final = Language()
