"""The card types and keywords of the Realm, and each type's keys: read, printed and told."""

from typing import Final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import spoken, with_article
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import CardType, Keyword
from spellstack.games.adventure.parsing import language
from spellstack.games.adventure.parsing.language import (
    EXTRA_COST,
    Found,
    bonus_fields,
    stated,
    unplayed,
)
from spellstack.games.adventure.value_checks import card_named, from_to, one_of
from spellstack.games.realm import definitions
from spellstack.games.realm.board.tiles import VALLEY
from spellstack.games.realm.definitions import ALIGNMENTS, COUNTERS, DECKS, FACES, RealmCard
from spellstack.kernel.observer import listed
from spellstack.text import normal

MOST_SPELLS: Final = 3
_PRINTED_VERBS: Final = {"attune", "win", "heal", "buy", "sell", "report", *definitions.WAYS_OUT}

_FOUND: Final = Found(DECKS, "Its copies in each encounter deck.")
_COUNTERS: Final[dict[str, Field]] = {
    "counters": shapes.COUNTS.optional("Those that it comes into play with.")
}
_DRAWN: Final[dict[str, Field]] = {**_FOUND.fields, **_COUNTERS}
_MET: Final[dict[str, Field]] = {
    "effects": shapes.EFFECTS.optional("What happens to a character who meets it.")
}
BONUSES: Final = bonus_fields(definitions.STATS)
_HELD: Final[dict[str, Field]] = {**_DRAWN, **BONUSES}
_CARRIED: Final[dict[str, Field]] = {
    **_HELD,
    "weapon": shapes.FLAG.optional("Only its holder's best weapon adds Strength or Craft."),
    "armour": shapes.COUNT.optional(
        "The least die that saves a life in a fight. Only its holder's best armour is rolled for."
    ),
}
_SPELL: Final[dict[str, Field]] = {
    "copies": shapes.COUNT.optional("Its copies in the spell deck; 1 by default."),
    "if": shapes.CONDITION.optional("It can be cast only if this holds."),
    **EXTRA_COST,
}
_CHARACTER: Final[dict[str, Field]] = {
    "strength": shapes.COUNT.needed("To start with."),
    "craft": shapes.COUNT.needed("To start with."),
    "alignment": shapes.WORD.of(tuple(ALIGNMENTS)).needed("To start with."),
    "tough": shapes.FLAG.optional("It is a tough one, and no wimp."),
    "start": shapes.WORD.optional("The id of the feature that it starts at; else it rolls."),
    "gear": shapes.WORDS.optional("The ids of the objects and followers that it starts with."),
    "spells": shapes.COUNT.optional("How many it starts with."),
    "always_spells": shapes.COUNT.optional("How many it refills to in each of its turns."),
    **_COUNTERS,
}
_FEATURE: Final[dict[str, Field]] = {
    **_MET,
    "hex": shapes.WORD.of(tuple(COUNTERS)).optional("Its kind of counter; none on a side board."),
    "copies": shapes.COUNT.optional("How many counters it has; 1 by default."),
    "clearing": shapes.COUNT.optional("Where it stands; by default in all of its hex."),
    "lowest": shapes.FLAG.optional("Failing that, it takes the lowest clearing, not the highest."),
    "start_roll": shapes.COUNT.optional("The die that starts a character here."),
    "lamb": shapes.WORD.optional("The id of the feature that it replaces under that option."),
    "dwelling": shapes.FLAG.optional("On a side board: it is one, so a move may always end here."),
    "elsewhere": shapes.EFFECTS.optional("What happens in the other clearings of its hex."),
    "cost_elsewhere": shapes.COUNT.optional("What those cost to enter. They are then ordinary."),
}


TYPES: Final[list[CardType]] = [
    unplayed(
        "character",
        definitions.CHARACTER,
        "A player's own card, which stands on the map.",
        _CHARACTER,
    ),
    unplayed("event", definitions.EVENT, "Is met once, and discarded.", {**_DRAWN, **_MET}),
    unplayed(
        "enemy",
        definitions.ENEMY,
        "Is fought with Strength. Its abilities work while it is met, and `you` meets it.",
        {**_DRAWN, **_MET, "strength": shapes.COUNT.needed("What it adds to its die.")},
    ),
    unplayed(
        "spirit",
        definitions.SPIRIT,
        "An enemy that is fought with Craft.",
        {**_DRAWN, **_MET, "craft": shapes.COUNT.needed("What it adds to its die.")},
    ),
    unplayed(
        "stranger", definitions.STRANGER, "Stays in its hex until it is spent.", {**_DRAWN, **_MET}
    ),
    unplayed("object", definitions.OBJECT, "Is taken, and carried.", _CARRIED),
    unplayed(
        "magic_object", definitions.MAGIC_OBJECT, "It cannot be used in a cursed hex.", _CARRIED
    ),
    unplayed("follower", definitions.FOLLOWER, "Joins whoever meets it.", _HELD),
    unplayed("place", definitions.PLACE, "Stays in its hex until it is spent.", {**_DRAWN, **_MET}),
    CardType(
        "spell", definitions.SPELL, _SPELL, permanent=False, about="Is cast once, from a hand."
    ),
    CardType(
        "active_spell",
        definitions.ACTIVE_SPELL,
        {**_SPELL, **_COUNTERS},
        permanent=True,
        about="Its `host` is its first target, or you. One of its abilities must `spend` it.",
    ),
    unplayed(
        "feature", definitions.FEATURE, "A counter of a hex, or a space of a side board.", _FEATURE
    ),
    unplayed(
        "quest",
        definitions.QUEST,
        "A task that a character has been given.",
        {"effects": shapes.EFFECTS.needed("What happens when they `report`."), **_COUNTERS},
    ),
]

KEYWORDS: Final[list[Keyword]] = [
    Keyword(
        "talisman",
        "It takes no room. Attune it to yourself, and you may try to win.",
        types=definitions.OBJECTS,
    ),
    Keyword("steed", "A cave costs you 4 to enter.", types=definitions.BELONGINGS),
    Keyword(
        "clinging", "It leaves you when you end a move at a dwelling.", types=definitions.FOLLOWER
    ),
    Keyword("haunting", "It leaves you when you cross a bridge.", types=definitions.FOLLOWER),
    Keyword("ranged", "Its targets must be in your hex or an adjacent one."),
    Keyword(
        "cursed",
        "In its hex, objects add no Strength or Craft, and no magic object or spell can be used.",
        types=definitions.FEATURE,
    ),
]


def read_keys(node: Node, card: RealmCard) -> None:
    """Those that are plain data."""
    counters = node.get("counters", {}).value
    card.counters = {normal(name): count for name, count in counters.items() if count}
    copies = from_to(node.get("copies", int(not node.flag("token"))), 0, language.MOST_COPIES)
    card.copies = {DECKS[deck].name: count for deck, count in _FOUND.read(node).items()}
    if card.type_bit & definitions.SPELLS:
        card.copies[definitions.SPELL_DECK.name] = copies
    elif card.type_bit == definitions.CHARACTER:
        pile = definitions.TOUGH_ONES if node.flag("tough") else definitions.WIMPS
        card.copies[pile.name] = copies
        _read_character(node, card)
    elif card.type_bit == definitions.FEATURE:
        _read_feature(node, card, copies)
    card.is_weapon = node.flag("weapon")
    card.armour = stated(node, "armour", FACES)


def _read_character(node: Node, card: RealmCard) -> None:
    for key in ("strength", "craft"):
        from_to(node[key], 1, shapes.MAX_NUMBER)
    card.alignment = node["alignment"].look_up(ALIGNMENTS, "alignment")
    if node.has("start"):
        card.start = card_named(node["start"], definitions.FEATURE, "feature")
    gear = node.get("gear", []).items()
    card.gear = [card_named(item, definitions.BELONGINGS, "object or follower") for item in gear]
    card.spells = from_to(node.get("spells", 0), 0, MOST_SPELLS)
    card.always_spells = from_to(node.get("always_spells", 0), 0, MOST_SPELLS)


def _read_feature(node: Node, card: RealmCard, copies: int) -> None:
    if not node.has("hex"):
        for key in _FEATURE:
            if node.has(key) and key not in ("effects", "dwelling"):
                node[key].report(f'"hex" is missing: only a counter can have "{key}"')
        card.is_dwelling = node.flag("dwelling")
        return
    if node.has("dwelling"):
        node["dwelling"].report("a counter is a dwelling if it stands in one clearing of a valley")
    card.hex = one_of(node["hex"], COUNTERS, "kind of hex")
    card.copies[COUNTERS[card.hex].name] = copies
    card.prefers_lowest = node.flag("lowest")
    card.clearing = stated(node, "clearing", FACES)
    card.is_dwelling = card.hex == VALLEY and card.clearing > 0  # R10
    card.start_roll = stated(node, "start_roll", FACES)
    if node.has("lamb"):
        card.lamb = card_named(node["lamb"], definitions.FEATURE, "feature")
    card.cost_elsewhere = stated(node, "cost_elsewhere", FACES)
    for key in ("lowest", "elsewhere", "cost_elsewhere"):
        if node.has(key) and not card.clearing:
            node[key].report(f'"clearing" is missing: a feature of a whole hex cannot have "{key}"')


def printed_keys(card: RealmCard) -> dict[str, int]:
    """The same, for clients."""
    found = {deck.name: f"found.{name}" for name, deck in DECKS.items()}
    numbers = {found.get(pile, f"copies.{pile}"): count for pile, count in card.copies.items()}
    numbers["clearing"] = card.clearing
    if card.type_bit == definitions.CHARACTER:
        numbers |= {f"alignment.{w}": int(n == card.alignment) for w, n in ALIGNMENTS.items()}
    numbers |= {"spells": card.spells, "always_spells": card.always_spells}
    numbers |= {"dwelling": int(card.is_dwelling), "draws": int(card.draws)}
    numbers |= {"weapon": int(card.is_weapon), "armour": card.armour}
    gear = {f"gear.{card_id}": card.gear.count(card_id) for card_id in card.gear}
    offers = {f"can.{verb}": 1 for verb in sorted(card.verbs & _PRINTED_VERBS)}
    words = {"hex": card.hex, "start": card.start, "gate": card.gate}
    return language.printed(numbers, words) | gear | offers


CAPTIONED: Final = {
    *["alignment", "start", "gear", "spells", "always_spells", "copies.wimps"],
    *["copies.tough_characters", "hex", "clearing", "dwelling", "draws", "gate", "can", "if"],
    *["fight_strength", "fight_craft", "movement", "pack", "weapon", "armour"],
}


def _counted(count: int, noun: str) -> str:
    return with_article(noun) if count == 1 else f"{count} {noun}s"


def captions(node: Node, card: RealmCard) -> list[str]:
    """The rules text for the keys that are no abilities."""
    lines: list[str] = []
    if card.type_bit == definitions.CHARACTER:
        lines += _about_character(node, card)
    elif card.hex:
        where = f"clearing {card.clearing}" if card.clearing else "every clearing"
        dwelling = " It is a dwelling." if card.is_dwelling else ""
        lines.append(f"In {where} of {with_article(card.hex)} hex.{dwelling}")
    elif card.is_dwelling:
        lines.append("It is a dwelling.")
    if card.is_weapon:
        lines.append("Only your best weapon counts.")
    if card.armour:
        lines.append("Only your best armour counts.")
    if card.counters and card.type_bit != definitions.CHARACTER:
        lines.append(f"It comes with {listed(_counters(card))}.")
    return lines


def _counters(card: RealmCard) -> list[str]:
    return [_counted(count, f"{spoken(name)} counter") for name, count in card.counters.items()]


def _about_character(node: Node, card: RealmCard) -> list[str]:
    names = node.symbols.card_names
    kind = "tough" if node.flag("tough") else "a wimp"
    lines = [f"{node['alignment'].word().capitalize()}, and {kind}."]
    outfit = [with_article(names[card_id]) for card_id in card.gear]
    if card.spells:
        outfit.append(_counted(card.spells, "spell"))
    outfit += _counters(card)
    start = [f"at the {names[card.start]}"] if card.start else []
    if outfit:
        start.append(f"with {listed(outfit)}")
    if start:
        lines.append(f"You start {', '.join(start)}.")
    if card.always_spells:
        renewal = f"you may discard spells, then refill to {card.always_spells}"
        lines.append(f"At the start and end of your turn, {renewal}.")
    return lines
