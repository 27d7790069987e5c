"""The card language that both games start from, and the keys that their card types share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from spellstack.effects import grammar
from spellstack.effects.abilities import costs
from spellstack.effects.abilities.costs import CostLanguage
from spellstack.effects.queries.selectors import Opponents
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import ABILITY, SELECTOR, VERB, Form, Node
from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS, Abilities, Costs
from spellstack.effects.syntax.places import ANYWHERE
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import SEAT, SUBJECT, CardType, EventWord, Keyword, Role
from spellstack.games.adventure import verbs
from spellstack.games.adventure.queries import Foe
from spellstack.games.adventure.rules import CASTS, AdventureRules
from spellstack.games.adventure.value_checks import from_to
from spellstack.kernel.definitions import Stat, Value
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import listed

MOST_OMENS = 8
MOST_COPIES = 20  # Of one card, in one deck.

EXTRA_COST = {"cost": shapes.COST.optional("What else it takes to cast it.")}

# The roles in events.
BY = Role(SEAT, PLAYERS, "a player", "that player", "Who does it.")
WITH_CARD = {"by": BY, "what": Role(SUBJECT, OBJECTS, "a card", "that card", "The card.")}
_FOE = Role(SUBJECT, BOTH, "a foe", "that foe", "Their foe.", everyone="anybody")
IN_FIGHT = {"by": BY, "at": _FOE}
_SPELL = Role(SUBJECT, OBJECTS, "a spell", "that spell", "The spell.", everyone="spells")

_CASTING = EventWord(
    CASTS,
    "{by} cast{by_s} {what}",
    {"by": BY, "what": _SPELL},
    is_action=True,
    past="{by} cast {what}",
    forbidden="{by_all} cannot cast {what_all}",
    forbidden_to="{what_all} cannot be cast",
    about="A spell is cast.",
    example='{"when": "play", "by": "you"}',
)

# The shared forms that need hands, decks of one's own, owners, cards that change their faces
# or a turn that can end at any moment.
_UNSUITED = {
    VERB: {
        "shuffle",
        "reveal",
        "look",
        "move",
        "search",
        "create",
        "take_control",
        "attach",
        "detach",
        "play",
        "become",
        "turn_up",
        "turn_down",
        "name_card",
        "end_turn",
    },
    SELECTOR: {"top", "owner_of"},
    ABILITY: {"allow", "control", "reveal", "look"},
}
_HAND_COSTS = ("discard", "reveal", "move")


class AdventureLanguage(CostLanguage):
    """`payable` has each number that a cost can take, with an amount for its example."""

    def __init__(
        self,
        rules: AdventureRules,
        forms: list[Form],
        types: list[CardType],
        keywords: list[Keyword],
        payable: dict[Value, int],
    ) -> None:
        shared = [
            form for form in grammar.FORMS if form.key not in _UNSUITED.get(form.category, ())
        ]
        super().__init__(rules, [*shared, *verbs.FORMS, *forms])
        grammar.add_shared_words(self)
        for event in ("draw", "discard", "shuffle", "move", "create", "become", "turn_up"):
            del self.events[event]
        del self.events["empty_draw"], self.events["control"]
        self.events["play"] = _CASTING
        for name in ("gain", "lose"):
            self.events[name] = replace(
                self.events[name],
                forbidden=f"{{by_all}} cannot {name} {{detail}}",
                about=f"A player {name}s something by an effect or a fight, and not by a trade.",
            )
        self.events["win"] = replace(
            self.events["win"], about="A player wins by a card or a place."
        )
        del self.durations["end_of_game"]  # A card that is discarded is nobody's any more.
        self.zones = {zone.name: zone for zone in (rules.stack_zone, rules.play_zone)}
        self.types = {card_type.name: card_type for card_type in types}
        self.keywords = {keyword.name: keyword for keyword in keywords}
        self.selectors["opponent"] = Opponents(True)
        self.selectors["foe"] = Foe("your foe", BOTH)
        self.payable = list(payable)
        own = shapes.COST_AMOUNT.optional("The payer's own.")
        prices = {
            value.name: own.like(f'{{"{value.name}": {amount}}}')
            for value, amount in payable.items()
        }
        others = {key: field for key, field in costs.FIELDS.items() if key not in _HAND_COSTS}
        self.cost_shape = Shape(prices | others)

    def extra_cost(self, spell: Node) -> Costs:
        """A spell has no price, so its `cost` is read as an ability's is."""
        return CostLanguage.activation_cost(self, spell) if spell.has("cost") else Costs()


def unplayed(name: str, bit: int, about: str, fields: dict[str, Field]) -> CardType:
    """A type of card that comes into play without being cast."""
    return CardType(name, bit, fields, permanent=True, playable=False, about=about)


class Found:
    """The key `found`: a card's copies in each of the table's decks."""

    def __init__(self, decks: Iterable[str], about: str) -> None:
        self.shape = Shape({deck: shapes.COUNT.optional("Its copies there.") for deck in decks})
        self.fields = {"found": shapes.OBJECT.of(self.shape).optional(about)}

    def read(self, card: Node) -> dict[str, int]:
        node = card.get("found", {})
        node.check(self.shape)
        decks = filter(node.has, self.shape.fields)
        return {deck: from_to(node[deck], 0, MOST_COPIES) for deck in decks}


def stated(card: Node, key: str, most: int) -> int:
    """The number, from 1 to `most`, under a key; 0 if the card has no such key."""
    return from_to(card[key], 1, most) if card.has(key) else 0


def printed(numbers: Mapping[str, int], words: Mapping[str, str]) -> dict[str, int]:
    """Keys as clients get them. A word is a key with the value 1, as in "slot.weapon"."""
    marks = {f"{key}.{word}": 1 for key, word in words.items() if word}
    return {key: number for key, number in numbers.items() if number} | marks


def bonus_fields(stats: Iterable[Stat]) -> dict[str, Field]:
    return {
        stat.name: shapes.INTEGER.optional(f"What it adds to its holder's {stat.text}.")
        for stat in stats
    }


def read_bonuses(node: Node, stats: Iterable[str]) -> list[Abilities]:
    """On what is held, a key such as "movement" stands for a modifier of the holder."""
    present = [name for name in stats if node.has(name)]
    read = [
        node[name].having({"modify": name, "add": node[name].value, "on": "you"}).abilities()
        for name in present
    ]
    bonuses = [f"{node[name].number():+} {node.vocabulary.stats[name].text}" for name in present]
    joined = Abilities(f"You get {listed(bonuses)}.", [each.abilities[0] for each in read])
    joined.entries = [entry for each in read for entry in each.entries]
    return [joined] if read else []


def check_abilities(node: Node, card: Card) -> None:
    where = node.get("abilities", [])
    places = [item["while_in"] for item in where.items() if item.has("while_in")]
    if card.zone_abilities or (card.stack_abilities and card.program is None):
        where.report('"while_in" could never work: only a spell is anywhere but in play')
    elif any(each.word() == ANYWHERE for place in places for each in place.items()):
        where.report('the discards are nobody\'s, so "anywhere" could never work')
    if card.info.type == "active_spell" and where.value and "spend" not in node.scope.card.verbs:
        where.report('it would never end: one ability must have {"do": "spend"}')
