"""The card types and keywords of Mage Master, and each type's keys: read, printed and told."""

from typing import Final

from spellstack.effects.abilities import assembly
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import CardType, Keyword
from spellstack.games.adventure.parsing import language
from spellstack.games.adventure.parsing.language import Found, bonus_fields, stated, unplayed
from spellstack.games.adventure.value_checks import card_named, from_to, one_of
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.definitions import (
    LANDS,
    OASIS_ROLE,
    ORB,
    SCHOOL,
    STONE,
    TOMB,
    MageCard,
)
from spellstack.kernel.observer import listed

SLOTS: Final = (
    *("weapon", "helm", "armour", "shield", "boots", "gloves", "cloak", "belt"),
    *("bottle", "mount", "boat", "ring", "amulet"),
)
_ROLES: Final = {
    OASIS_ROLE: "Ending a move here heals you fully. Resting here cures an affliction.",
    SCHOOL: "A Sorcerer trains to the next level here, for {price} gold times that level.",
    STONE: "A Wizard who gives up the three Magic Tools here becomes a Sorcerer.",
    ORB: "A Sorcerer who gives up the Magic Tools and a full shard belt here becomes a Mage.",
    TOMB: "A Mage who ends a move here wins the game.",
}

_FOUND: Final = Found(LANDS, "Its copies in each land deck.")
_WARE: Final[dict[str, Field]] = {
    **_FOUND.fields,
    "price": shapes.COUNT.optional("In gold."),
    "sold_at": shapes.WORDS.optional("The ids of the locations that sell it, without limit."),
}
BONUSES: Final = bonus_fields(definitions.PLAYER_STATS)
_ITEM: Final[dict[str, Field]] = {
    **_WARE,
    "slot": shapes.WORD.of(SLOTS).optional("Where it is equipped. It works only there."),
    "uses": shapes.COUNT.optional("It is a consumable: each activated ability takes one use."),
    **BONUSES,
}
_SPELL: Final[dict[str, Field]] = {
    "level": shapes.COUNT_OR_X.optional('1 (the default) to 6, or `"x"` for the caster\'s choice.'),
    "ingredient": shapes.WORD.optional("The id of the ingredient that casting it discards."),
    **language.EXTRA_COST,
}


TYPES: Final = [
    unplayed(
        "adventurer", definitions.ADVENTURER, "A player's own card, which shows where they are.", {}
    ),
    unplayed("item", definitions.ITEM, "Gear has a `slot`, and a consumable has `uses`.", _ITEM),
    unplayed(
        "magic_item", definitions.MAGIC_ITEM, "An item that does nothing for a Wizard.", _ITEM
    ),
    unplayed(
        "scroll",
        definitions.SCROLL,
        "An item that `casts` a spell once, anywhere.",
        {
            **_WARE,
            "casts": shapes.WORD.needed("The spell's id."),
            "level": shapes.COUNT.optional("The spell's X; 1 by default."),
        },
    ),
    unplayed("ingredient", definitions.INGREDIENT, "Is discarded to cast a spell.", _WARE),
    unplayed(
        "familiar", definitions.FAMILIAR, "A player keeps one at a time.", {**_WARE, **BONUSES}
    ),
    unplayed(
        "affliction",
        definitions.AFFLICTION,
        "Stays until it is cured. Its `penalty` is paid in each of its victim's turns.",
        {**_FOUND.fields, **BONUSES, "penalty": shapes.EFFECTS.optional("What happens each turn.")},
    ),
    unplayed(
        "creature",
        definitions.CREATURE,
        "Fights the player who meets it, and who is `you` to its abilities.",
        {
            **_FOUND.fields,
            "attack": shapes.COUNT.needed("Its blow, before defence."),
            "toughness": shapes.COUNT.needed("The damage that kills it."),
            "reward": shapes.COUNT.optional("The gold that killing it wins."),
            "ingredient": shapes.WORD.optional("The id of the ingredient that it leaves."),
        },
    ),
    CardType(
        "event",
        definitions.EVENT,
        {**_FOUND.fields, **assembly.FIELDS},
        permanent=False,
        playable=False,
        about="Goes on the stack as it is drawn.",
    ),
    CardType(
        "spell", definitions.SPELL, _SPELL, permanent=False, about="Every player can cast it."
    ),
    CardType(
        "active_spell",
        definitions.ACTIVE_SPELL,
        {**_SPELL, "power": shapes.COUNT_OR_X.optional("What effects read as `self.power`.")},
        permanent=True,
        about="Its `host` is its first target, or you. If it has abilities, one must `spend` it.",
    ),
    unplayed(
        "location",
        definitions.LOCATION,
        "Stands on a map's `*`. Its abilities are those of a visitor, in their deal step.",
        {
            "role": shapes.WORD.of(tuple(_ROLES)).optional("What the rules know it as."),
            "price": shapes.COUNT.optional("A school's fee, in gold times the new level."),
        },
    ),
]

KEYWORDS: Final = [
    Keyword("magic_tool", "Each kind that a Wizard holds adds a level.", types=definitions.ITEM),
    Keyword(
        "shard_belt", "Each volcano that you stop on gives it a shard.", types=definitions.ITEM
    ),
]


def read_keys(node: Node, card: MageCard) -> None:
    """Those that are plain data."""
    card.found = _FOUND.read(node)
    card.price = node.get("price", 0).number()
    card.reward = node.get("reward", 0).number()
    shops = node.get("sold_at", []).items()
    card.sold_at = [card_named(shop, definitions.LOCATION, "location") for shop in shops]
    if card.sold_at and not node.has("price"):
        node["sold_at"].report('"price" is missing: a card that is sold needs one')
    if node.has("slot"):
        card.slot = one_of(node["slot"], SLOTS, "slot")
    card.uses = stated(node, "uses", shapes.MAX_NUMBER)
    if card.uses and card.slot:
        node["uses"].report('a consumable needs no equipping, so it has no "slot" (G19)')
    if node.has("role"):
        card.role = one_of(node["role"], _ROLES, "role")
    if node.has("ingredient"):
        card.ingredient = card_named(node["ingredient"], definitions.INGREDIENT, "ingredient")
    if node.has("casts"):
        card.casts = card_named(node["casts"], definitions.SPELLS, "spell")
    if card.type_bit & (definitions.SPELLS | definitions.SCROLL):
        level = node.get("level", 1)
        card.has_level = card.type_bit != definitions.SCROLL or node.has("level")
        card.level = 1 if is_x(level) else from_to(level, 1, definitions.TOP_LEVEL)


def is_x(node: Node) -> bool:
    if isinstance(node.value, str) and node.word() != "x":
        node.reject('expected a whole number, or "x"')
    return isinstance(node.value, str)


def printed_keys(card: MageCard) -> dict[str, int]:
    """The same, for clients."""
    numbers = {"level": card.level * card.has_level, "price": card.price}
    numbers |= {"uses": card.uses, "reward": card.reward}
    numbers |= {f"found.{land}": copies for land, copies in card.found.items()}
    words = {"slot": card.slot, "role": card.role, "ingredient": card.ingredient}
    shops = {f"sold_at.{shop}": 1 for shop in card.sold_at}
    return language.printed(numbers, words | {"casts": card.casts}) | shops


CAPTIONED: Final = {
    *["slot", "uses", "casts", "role", "reward", "ingredient"],
    *["defence", "movement", "pack", "pouch"],
}


def captions(node: Node, card: MageCard) -> list[str]:
    """The rules text for the keys that are no abilities."""
    names = node.symbols.card_names
    lines: list[str] = []
    if card.role:
        lines.append(_ROLES[card.role].format(price=card.price))
    if card.slot:
        lines.append(f"Slot: {card.slot}.")
    if card.uses:
        lines.append("One use." if card.uses == 1 else f"{card.uses} uses.")
    if card.casts:
        level = f" at level {card.level}" if node.has("level") else ""
        lines.append(f"Discard it to cast {names[card.casts]}{level}, anywhere on the map.")
    if card.type_bit == definitions.CREATURE:
        spoils = [f"{card.reward} gold" if card.reward else "", "a carcass"]
        spoils.append(names.get(card.ingredient, ""))
        lines.append(f"Reward: {listed([each for each in spoils if each])}.")
    elif card.type_bit & definitions.SPELLS:
        if "x" in node.scope.names:
            power = ", and its power" if node.get("power", 0).value == "x" else ""
            lines.append(f"X is the level that you cast it at{power}.")
        if card.ingredient:
            lines.append(f"Ingredient: {names[card.ingredient]}.")
    return lines
