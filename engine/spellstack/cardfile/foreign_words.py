"""Words from Magic and Hearthstone, each with a pointer to how a game here says the same."""

import re
from typing import Any, NamedTuple

import msgspec

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.effects.syntax.shapes import CardError
from spellstack.text import quoted

# Foreign words, and ours for them. The pointer is to the first that is legal where it was typed.
_SYNONYMS = {
    "exile exiled banish": "purge purged",
    "tap": "quench",
    "tapped exhausted": "quenched enters_quenched quench",
    "enters_tapped": "enters_quenched",
    "untap": "stoke",
    "untap_step": "stoke_phase turn_start",
    "upkeep start_of_turn": "turn_start stoke_phase",
    "end_of_turn end_turn turn_end": "end_step",
    "eot this_turn turn": "end_of_turn",
    "next_turn": "your_next_turn",
    "permanent permanently forever perpetual": "end_of_game",
    "scry": "mirror",
    "fateseal": "farsight",
    "tutor": "search",
    "summon token create_token": "create",
    "kill": "destroy",
    "counterspell": "counter",
    "buff pump": "modify",
    "restore gain_life": "heal",
    "steal gain_control mind_control": "take_control",
    "transform polymorph": "become",
    "cast": "play",
    "instant sorcery": "spell",
    "enchantment aura": "affix",
    "secret trap": "active_spell",
    "planeswalker battle location": "custom",
    "saga": "lore",
    "equipment weapon": "artifact item object",
    "land": "resource",
    "minion": "creature",
    "hero face": "player you",
    "character": "any",
    "enemy enemy_hero": "opponent",
    "me controller friendly": "you",
    "this": "self",
    "library": "deck",
    "battlefield board field": "play",
    "graveyard discard_pile": "junkyard graveyard",
    "power": "attack",
    "toughness life hp health": "health life",
    "mana": "any cost",
    "mana_cost cmc mana_value": "cost",
    "loyalty": "health_counters",
    "tribe race creature_type subtype": "subtypes subtype",
    "oracle_text rules_text": "text",
    "flavor_text": "flavor",
    "flash": "prior",
    "split_second": "spellbound",
    "legendary": "unique",
    "lifelink": "lifesteal",
    "reborn undying persist": "rebirth",
    "kicker": "optional",
    "multikicker": "repeatable",
    "flashback": "recall alternatives",
    "etb enters enters_the_battlefield battlecry summoned": "enter",
    "die death deathrattle": "dies",
    "ltb leaves_the_battlefield": "leave",
}
OUR_WORDS = {word: ours.split() for words, ours in _SYNONYMS.items() for word in words.split()}


class Recipe(NamedTuple):
    """How to write a mechanic, in the games that have all the words that it `needs`."""

    words: str
    needs: str
    part: str  # What `example` is: an "effect", an "ability", or some "keys" of a card.
    example: dict[str, Any]

    def __str__(self) -> str:
        text = msgspec.json.format(msgspec.json.encode(self.example), indent=0).decode()
        if self.part == "keys":
            return f"give the card {text[1:-1]}"
        return f"write an {self.part} such as {text}"


_DRAW = [{"do": "draw"}]
RECIPES = [
    Recipe("flash instant", "prior", "keys", {"keywords": ["prior"]}),
    Recipe(
        "vigilance",
        "stoke",
        "ability",
        {"when": "attack", "what": "self", "effects": [{"do": "stoke", "on": "self"}]},
    ),
    Recipe(
        "hexproof elusive",
        "deck",
        "ability",
        {"forbid": "target", "what": "self", "by": "opponent"},
    ),
    Recipe("shroud", "deck", "ability", {"forbid": "target", "what": "self"}),
    Recipe(
        "ward",
        "prior",
        "ability",
        {"forbid": "target", "what": "self", "by": "opponent", "unless_paid": 2},
    ),
    Recipe("defender", "deck", "ability", {"forbid": "attack", "what": "self"}),
    Recipe("flying stealth unblockable", "taunt", "ability", {"forbid": "attack", "at": "self"}),
    Recipe("uncounterable", "deck", "ability", {"forbid": "countered", "what": "self"}),
    Recipe(
        "deathtouch poisonous",
        "deck",
        "ability",
        {
            "when": "damage",
            "from": "self",
            "to": "creature",
            "effects": [{"do": "destroy", "on": "event.to"}],
        },
    ),
    Recipe(
        "lifelink lifesteal",
        "deck",
        "ability",
        {"when": "damage", "from": "self", "effects": [{"do": "heal", "amount": "event.amount"}]},
    ),
    Recipe(
        "divine_shield",
        "deck",
        "keys",
        {
            "counters": {"shield": 1},
            "abilities": [
                {
                    "before": "damage",
                    "to": "self",
                    "if": {"amount": "self.counters.shield", "at_least": 1},
                    "effects": [{"do": "prevent"}, {"do": "remove_counters", "counter": "shield"}],
                }
            ],
        },
    ),
    Recipe("etb battlecry", "deck", "ability", {"when": "enter", "what": "self", "effects": _DRAW}),
    Recipe(
        "dies deathrattle",
        "deck",
        "ability",
        {"when": "dies", "what": "self", "effects": _DRAW},
    ),
    Recipe(
        "landfall",
        "melt",
        "ability",
        {"when": "melt", "by": "you", "what": "resource", "effects": _DRAW},
    ),
    Recipe(
        "cycling tradeable",
        "deck",
        "ability",
        {"while_in": "hand", "cost": {"discard": "self"}, "effects": _DRAW},
    ),
    Recipe(
        "kicker",
        "deck",
        "keys",
        {
            "cost": {"optional": {"kicked": {"discard": 1}}},
            "effects": [{"do": "if", "if": "kicked", "then": _DRAW}],
        },
    ),
    Recipe("flashback", "graveyard", "keys", {"alternatives": [{"from": "graveyard"}]}),
    Recipe("flashback", "recall", "keys", {"recall": {"any": 2}}),
    Recipe(
        "mill",
        "junkyard",
        "effect",
        {"do": "move", "on": {"top": 2, "of": "opponent"}, "to": "junkyard"},
    ),
    Recipe(
        "mill",
        "graveyard",
        "effect",
        {"do": "move", "on": {"top": 2, "of": "opponent"}, "to": "graveyard"},
    ),
    Recipe("exile banish", "purge", "effect", {"do": "purge", "on": "victim"}),
    Recipe("scry", "mirror", "effect", {"do": "mirror", "amount": 2}),
    Recipe("scry", "deck", "effect", {"do": "look", "on": {"top": 2}}),
    Recipe(
        "bounce return unsummon", "deck", "effect", {"do": "move", "on": "victim", "to": "hand"}
    ),
    Recipe("silence", "deck", "effect", {"do": "deny", "keyword": "all abilities", "on": "victim"}),
    Recipe(
        "freeze tap",
        "deck",
        "effect",
        {
            "do": "lasting",
            "ability": {"forbid": "attack", "what": "victim"},
            "until": "your next turn",
        },
    ),
    Recipe(
        "discover", "deck", "effect", {"do": "create", "pool": "spell", "offer": 3, "to": "hand"}
    ),
    Recipe("first_strike", "strike", "ability", {"strike": "first"}),
    Recipe("double_strike", "strike", "ability", {"strike": "twice"}),
    Recipe("quick_attack", "strike", "ability", {"strike": "first", "attacking": True}),
    Recipe("proliferate", "deck", "effect", {"do": "add_counters", "on": "victim"}),
    Recipe("mana add_mana ramp", "iron", "effect", {"do": "gain", "what": "iron"}),
    Recipe("add_mana ramp", "mana", "effect", {"do": "gain", "what": "power"}),
]
_NUMBER = re.compile(r"_(\d+|x)$")  # As in "ward 2".
_HASTE = ("haste", "charge", "rush")
_FOREIGN = {*OUR_WORDS, *_HASTE, *(word for recipe in RECIPES for word in recipe.words.split())}

# For an author's own words, a card's id or a parameter, no foreign one stands.
_OWN_NAMES = ("card", "parameter", "chosen type")
# These get a pointer even where our word would not fit. The others may be meant in another sense.
_MECHANICS = {
    *["exile", "tap", "untap", "scry", "flash", "upkeep", "transform", "toughness", "mana"],
    *["instant", "sorcery", "enchantment", "planeswalker", "land", "minion"],
    *["library", "battlefield", "graveyard", "trample", "first_strike", "double_strike"],
    *["menace", "reach", "windfury", "haste", "mill", "discover", "kicker"],
}
_FOREIGN |= _MECHANICS


def add_pointer(error: CardError, catalogue: Catalogue) -> None:
    """Rewrites an error about a foreign word. One that an author has defined gives no error."""
    word = _NUMBER.sub("", error.word)
    is_own = any(error.meant in templates for templates in catalogue.templates.values())
    if word not in _FOREIGN or error.what in _OWN_NAMES or is_own:
        return
    if error.kind == shapes.MALFORMED:  # A key of another type of card.
        if ours := _synonym(word, error):
            error.message += f'; try "{ours}"'
    elif error.what and (pointer := _pointer(word, error, words_of(catalogue.vocabulary))):
        error.message = f"unknown {error.what} {quoted(word)}; {pointer}"


def _synonym(word: str, error: CardError) -> str:
    return next((ours for ours in OUR_WORDS.get(word, ()) if ours in error.known), "")


def _pointer(word: str, error: CardError, words: set[str]) -> str:
    ours, recipe = _synonym(word, error), recipe_for(word, words)
    if ours:
        also = f", and {recipe}" if word == "instant" and recipe else ""
        return f'try "{ours}"{also}'
    if recipe:
        return str(recipe)
    if word in _HASTE and "deck" in words:
        return "a creature can attack in the turn that it arrives, with no keyword"
    if word not in _MECHANICS or word in words or error.meant:
        return ""
    nearest = next((ours for ours in OUR_WORDS.get(word, ()) if ours in words), "")
    return f'this game says "{nearest}", but not here' if nearest else "this game has no such thing"


def recipe_for(word: str, words: set[str]) -> Recipe | None:
    fitting = (each for each in RECIPES if word in each.words.split() and each.needs in words)
    return next(fitting, None)


def words_of(vocabulary: Vocabulary) -> set[str]:
    tables: list[dict[str, Any]] = [
        *vocabulary.forms.values(),
        *[card_type.fields for card_type in vocabulary.types.values()],
        vocabulary.zones,
        vocabulary.types,
        vocabulary.attributes,
        vocabulary.events,
        vocabulary.keywords,
    ]
    return {word for table in tables for word in table}
