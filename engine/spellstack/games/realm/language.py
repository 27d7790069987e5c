"""How the cards of the Realm are read: the shared language, with this game's words added."""

from dataclasses import replace
from typing import Final, cast, final

from spellstack.effects.deck_rules import DeckError, Section, deck_errors
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.parser import VERB, Node
from spellstack.effects.syntax.parts import Abilities, Amount, Costs
from spellstack.effects.syntax.words import CardType
from spellstack.games.adventure.parsing.language import (
    MOST_OMENS,
    AdventureLanguage,
    check_abilities,
    read_bonuses,
)
from spellstack.games.adventure.rules import CASTS
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import RealmCard
from spellstack.games.realm.effects import conditions, places, player_verbs, services, tables
from spellstack.games.realm.effects.best_gear import count_only_the_best, read_armour
from spellstack.games.realm.effects.curses import UseRequirement, expose_to_curses
from spellstack.games.realm.mechanics.encounters import FinishEvent
from spellstack.games.realm.mechanics.lives import LIVES_PAID
from spellstack.games.realm.parsing import card_types, lexicon
from spellstack.games.realm.rules import RULES
from spellstack.kernel.definitions import Value
from spellstack.kernel.events import EventKind
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import Program
from spellstack.kernel.stack import PushCard
from spellstack_wire.views import CardInfo

GOLD_PAID: Final = EventKind("pay", "{seat} pays {amount} gold.")
TROPHIES_PAID: Final = EventKind("pay", "{seat} gives up trophies worth {amount}.")

_PAYABLE: Final = {definitions.GOLD: 2, definitions.LIVES: 1, definitions.TROPHIES: 3}

# What the reference says in place of the parts of shared examples that this game lacks.
_EXAMPLE_SWAPS: Final = {
    '{"do": "draw"}': '{"do": "gain", "what": "gold"}',
    '"do": "damage", "on": "each", "amount": "each.attack"': '"do": "discard", "on": "each"',
    '"before": "damage", "to"': '"before": "lose life", "by"',
    '"item", "card": "dagger"': '"object", "card": "sword"',
    '"item", "keyword": "magic tool"': '"follower", "keyword": "steed"',
    '"all": "item"': '"all": "object"',
    '"ingredient"': '"follower"',
    "event.to": "event.by",
    "attack": "strength",
    "victim.damage": "victim.craft",
    "you.level": "you.gold",
}
_OPENINGS: Final = {
    definitions.QUEST: "when you report, ",
    **dict.fromkeys([definitions.ENEMY, definitions.SPIRIT], "as you meet it, "),
}
_ONLY_MET: Final = (
    definitions.EVENT | definitions.STRANGER | definitions.PLACE | definitions.FEATURE
)


@final
class Language(AdventureLanguage):
    def __init__(self) -> None:
        own = [
            *player_verbs.FORMS,
            *services.FORMS,
            *tables.FORMS,
            *places.FORMS,
            *conditions.FORMS,
        ]
        super().__init__(RULES, own, card_types.TYPES, card_types.KEYWORDS, _PAYABLE)
        for word in ("damage", "divert"):
            del self.forms[VERB][word]
        self.kinds.update(lexicon.kinds())
        self.selector_notes["foe"] = "The enemy or the player that you are fighting."
        self.conditions.update(conditions.TIMINGS)
        self.attributes = lexicon.attributes()
        for event in ("damage", "prevention", "heal", "enter"):
            del self.events[event]
        self.events.update(lexicon.EVENTS)
        about = "A player rolls for anything but their start. The amount is the dice added up."
        self.events["roll"] = replace(self.events["roll"], about=about)
        self.life_events = {"lose": "lose life"}
        self.slow_time = "your own prepare step"
        self.durations["end_of_fight"] = definitions.END_OF_FIGHT
        self.shared_stats = lexicon.OF_ENEMIES_TOO
        self.player_stats = [stat for stat in definitions.STATS if stat not in self.shared_stats]
        self.resources = player_verbs.RESOURCES
        self.push_op = PushCard(CASTS)
        self.captioned = card_types.CAPTIONED
        self.example_swaps = _EXAMPLE_SWAPS

    def new_card(self, node: Node, info: CardInfo, card_type: CardType) -> Card:
        card = RealmCard(info, card_type.bit)
        card.neutral = card_type.bit & (definitions.ENEMIES | definitions.CHARACTER) != 0
        card_types.read_keys(node, card)
        return card

    def printed_values(self, card: Card) -> dict[str, int]:
        return {**super().printed_values(card), **card_types.printed_keys(cast(RealmCard, card))}

    def payment(self, value: Value, amount: Amount) -> tuple[str, EventKind | None]:
        if value is definitions.TROPHIES:
            return f"give up trophies worth {amount.text}", TROPHIES_PAID
        if value is definitions.LIVES:
            return f"pay {player_verbs.quantity(amount, 'life')}", LIVES_PAID
        return f"pay {amount.of('gold')}", GOLD_PAID

    def play_cost(self, node: Node, card: Card) -> Costs:
        read = self.extra_cost(node)
        condition = node["if"].condition() if node.has("if") else None
        read.add(UseRequirement(condition), "")
        if condition is not None:
            read.restriction = f"Cast this only if {condition.text}."
        return read

    def is_quick(self, ability: Node) -> bool:
        return True

    def implied_abilities(self, node: Node, card: Card) -> list[Abilities]:
        own = cast(RealmCard, card)
        lines = card_types.captions(node, own)
        if not card.type_bit & definitions.SPELLS:
            lines += _read_meetings(node, own)
        implied = [Abilities(line, []) for line in lines]
        if card.type_bit & definitions.BELONGINGS:
            implied += read_bonuses(node, card_types.BONUSES)
        if own.armour:
            implied.append(read_armour(node["armour"], own.armour))
        return implied

    def finish_card(self, node: Node, card: Card) -> list[str]:
        own = cast(RealmCard, card)
        own.verbs = frozenset(node.scope.card.verbs)
        own.is_talisman, own.is_steed = "talisman" in card.keywords, "steed" in card.keywords
        own.is_clinging, own.is_haunting = "clinging" in card.keywords, "haunting" in card.keywords
        own.is_cursed = "cursed" in card.keywords
        check_abilities(node, card)
        if card.type_bit & _ONLY_MET and card.abilities:
            message = f'nobody holds a card of type {card.info.type}: give it "effects" instead'
            node.get("abilities", []).report(message)
        expose_to_curses(card)
        count_only_the_best(own)
        for program in node.scope.card.programs.values():
            for op in program.ops:
                if isinstance(op, ChooseTargets) and "ranged" in card.keywords:
                    op.filter.criteria.append(conditions.InRange("", ""))
                elif isinstance(op, places.Relocate) and op.board and card.type_bit & _ONLY_MET:
                    own.gate = op.board
        return []


def _read_meeting(node: Node, opening: str) -> tuple[Program, str]:
    """A program, and its line of text."""
    program = Program(node.scope.card.id, node.where(), node.scope.card.locals)
    effects = node.within(node.scope.inner()).effects()
    program.ops, program.text = effects.ops, effects.text
    node.register(program)
    return program, sentence(opening + effects.clause if opening else effects.text)


def _read_meetings(node: Node, card: RealmCard) -> list[str]:
    """What happens to a character who meets a card. Returns its text."""
    meeting, line = _read_meeting(node.get("effects", []), _OPENINGS.get(card.type_bit, ""))
    card.meeting = meeting
    card.draws = any(isinstance(op, places.Draw) for op in meeting.ops)
    lines = [line] if meeting.ops else []
    if card.type_bit == definitions.EVENT:
        meeting.ops.append(FinishEvent("finish"))
    if node.has("elsewhere"):
        opening = "in the other clearings of its hex, "
        card.elsewhere, line = _read_meeting(node["elsewhere"], opening)
        lines.append(line)
    if card.cost_elsewhere:
        lines.append(f"Those clearings are ordinary ones, and cost {card.cost_elsewhere} to enter.")
    return lines


def check_deck(sections: dict[str, list[Card]]) -> list[DeckError]:
    limits = {
        "character": Section(0, 1, types=definitions.CHARACTER),
        "omens": Section(0, MOST_OMENS, types=definitions.ENCOUNTERS | definitions.SPELLS),
    }
    return deck_errors(sections, limits)


VOCABULARY: Final[Language] = Language()
