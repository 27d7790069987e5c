"""The card types and keywords of Metamancers, and the abilities that some types imply."""

from typing import Any, Final, cast

from spellstack.effects.abilities import assembly, card_keys
from spellstack.effects.abilities.reactions import CardReaction
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import sentence
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Abilities
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import CardType, Keyword
from spellstack.games.metamancers import definitions
from spellstack.games.metamancers.definitions import CREATURE, PERMANENTS
from spellstack.games.metamancers.mechanics.payment import MELT, PRICE
from spellstack.kernel.definitions import Stat

_MELT: Final[dict[str, Field]] = {
    "melt": shapes.OBJECT.of(MELT).optional("The metals that melting it gives.")
}
_PLAYED: Final[dict[str, Field]] = {
    "cost": shapes.Field(
        shapes.OBJECT.type, 'a cost, such as {"iron": 1, "any": 2}', part="cost"
    ).optional("What it takes to play it."),
    "recall": shapes.OBJECT.of(PRICE).optional("Its price from the junkyard."),
    **_MELT,
    **card_keys.WAYS,
    **card_keys.KEEPS,
}
_ENTERS_QUENCHED: Final = shapes.FLAG.optional("It enters play quenched.")
_CHAPTER: Final = Shape({"title": shapes.TEXT.needed("The chapter's name."), **assembly.FIELDS})


def _permanent(name: str, bit: int, about: str, fields: dict[str, Field]) -> CardType:
    own = {**_PLAYED, "enters_quenched": _ENTERS_QUENCHED, **card_keys.COUNTERS, **fields}
    is_bound = bit == definitions.ACTIVE_SPELL
    return CardType(name, bit, own, permanent=True, about=about, stays_on_target=is_bound)


def _fixture(name: str, bit: int, about: str, fields: dict[str, Field]) -> CardType:
    return CardType(name, bit, fields, permanent=True, playable=False, about=about)


TYPES: Final = [
    _fixture(
        "metamancer",
        definitions.METAMANCER,
        "A player's own card. Its `health` is 50 by default.",
        {"health": shapes.COUNT.optional("Its player's health at the start; 50 by default.")},
    ),
    _fixture("crucible", definitions.CRUCIBLE, "In play from the start. It holds 4 embers.", {}),
    _fixture(
        "talent",
        definitions.TALENT,
        "Has a `level` of 1, 2 or 3, and is bought for `xp` experience.",
        {
            "level": shapes.COUNT.optional("1, 2 or 3; 1 by default."),
            "xp": shapes.COUNT.optional("Its price in experience."),
            "school": shapes.WORD.optional("The name of its school."),
        },
    ),
    CardType(
        "resource",
        definitions.RESOURCE,
        _MELT,
        permanent=False,
        playable=False,
        about="Is only melted. The subtype `powder` has no limit on melts.",
    ),
    CardType(
        "spell",
        definitions.SPELL,
        _PLAYED,
        permanent=False,
        about="Works once.",
    ),
    _permanent(
        "active_spell",
        definitions.ACTIVE_SPELL,
        "Its `host` is its first target, or you. If it has abilities, one must `spend` it.",
        {"power": shapes.COUNT.optional("Its strength, which effects read as `self.power`.")},
    ),
    _permanent(
        "creature",
        CREATURE,
        "Attacks, and can be attacked.",
        {
            "attack": shapes.COUNT.needed("The damage that it deals as it attacks."),
            "health": shapes.COUNT.needed("The damage that destroys it."),
            "defense": shapes.COUNT.needed("The damage that it deals to its attacker."),
            "also": shapes.WORDS.of(("artifact",)).optional("A second type, for filters to find."),
        },
    ),
    _permanent(
        "artifact",
        definitions.ARTIFACT,
        "With the subtype `weapon`, `equip` is the cost of equipping it, and `bearer` is "
        '`"creature"` (the default) or `"metamancer"`. The bearer is its `host`.',
        {
            "equip": shapes.OBJECT.of("ability_cost").optional("The cost of equipping a weapon."),
            "bearer": shapes.WORD.of(("creature", "metamancer")).optional("Who can bear a weapon."),
        },
    ),
    _permanent(
        "affix",
        definitions.AFFIX,
        "Its `host` is you, or with the subtype `curse` the opponent.",
        {},
    ),
    _permanent("ember", definitions.EMBER, "Its `host` is your Crucible.", {}),
    _permanent(
        "scenario",
        definitions.SCENARIO,
        "A player can have one. If it has abilities, one must `conclude` it.",
        {},
    ),
    _permanent(
        "lore",
        definitions.LORE,
        "Each chapter has a `title`, which is required, and `targets`, `modes` and `effects`. "
        "One happens as it enters, and one in each of your later main phases.",
        {"chapters": shapes.OBJECTS.of(_CHAPTER).optional("They happen in order, one a turn.")},
    ),
    _permanent("quest", definitions.QUEST, "Stays until it is told to `conclude`.", {}),
    _permanent(
        "custom",
        definitions.CUSTOM,
        "A permanent of a type of your own, which its subtypes name. With `health` or "
        "`health_counters` it can be attacked and damaged, but it is no creature.",
        {
            "health": shapes.COUNT.optional("The damage that destroys it."),
            "health_counters": shapes.WORD.optional(
                "The counters that are its health. Damage removes them."
            ),
        },
    ),
]

_PLAYABLE: Final = PERMANENTS | definitions.SPELL


def _trait(stat: Stat, reminder: str, types: int) -> Keyword:
    return Keyword(stat.name, reminder, stat=stat, types=types)


KEYWORDS: Final = [
    Keyword("prior", "Play it whenever you have priority.", types=_PLAYABLE),
    Keyword(
        "spellbound",
        "While it waits on the stack, opponents cannot act and nothing of theirs is set off.",
        abilities=[{"modify": "bound", "on": "opponent", "set": 1}],
        on_stack=True,
        types=_PLAYABLE,
    ),
    Keyword("unique", "You can control only one, copies aside.", types=_PLAYABLE),
    Keyword(
        "powered",
        "It enters play with {n} charge counter{s}.",
        numbered=True,
        types=PERMANENTS,
        about="It enters play with that many `charge` counters.",
    ),
    _trait(
        definitions.TAUNT,
        "Quench it to become the target of a creature's attack or ability.",
        CREATURE,
    ),
    _trait(definitions.LIFESTEAL, "You gain as much health as it deals damage.", CREATURE),
    _trait(
        definitions.REBIRTH,
        "The first time in a turn that it is destroyed, it returns to play.",
        PERMANENTS,
    ),
    _trait(
        definitions.WARDEN,
        "It also stokes in an opponent's turn.",
        PERMANENTS | definitions.FIXTURES,
    ),
    _trait(
        definitions.WEAPON_MASTERY,
        "Its weapons' amounts are doubled.",
        CREATURE | definitions.METAMANCER,
    ),
    _trait(definitions.INDESTRUCTIBLE, "Nothing destroys it, not even damage.", PERMANENTS),
    Keyword(
        "titan",
        "Only an effect that names Titans can take it out of play.",
        stat=definitions.TITAN,
        types=PERMANENTS,
        about='Only an effect with `"even": "titan"` can take it out of play.',
    ),
]

_BEARERS: Final[dict[str, dict[str, Any]]] = {
    "creature": {
        "targets": {"bearer": {"is": "creature", "of": "you", "not": "host"}},
        "effects": [{"do": "attach", "to": "bearer"}],
    },
    "metamancer": {
        "if": {"not": {"thing": "host", "matches": "you"}},
        "effects": [{"do": "attach", "to": "you"}],
    },
}


def equip_ability(node: Node) -> Abilities:
    """A weapon's (M33)."""
    bearer = node.get("bearer", "creature")
    raw = {"cost": node.get("equip", {}).value, **bearer.look_up(_BEARERS, "bearer")}
    read = node.get("equip", None).having(raw).abilities()
    node.omit(["equip", "bearer"])
    ability = read.abilities[0]
    whom = "your Metamancer" if bearer.word() == "metamancer" else "a creature you control"
    ability.text = read.text = f"Equip to {whom}: {read.cost}."
    return read


_TURN_PAGE: Final = [{"do": "add_counters", "counter": "chapter"}]


def lore_abilities(node: Node) -> list[Abilities]:
    """A lore card counts its chapters, from the turn it arrives, and each is a trigger (M37)."""
    chapters = node.get("chapters", []).items()
    node.omit(["chapters"])
    reached = {"amount": "self.counters.chapter", "at_least": len(chapters)}
    bookkeeping: list[dict[str, Any]] = [
        {"as": "enter", "what": "self", "effects": _TURN_PAGE},
        {"as": "main phase", "by": "you", "effects": _TURN_PAGE},
        # In case the last chapter was countered, or had no target.
        {"as": "end step", "if": reached, "effects": [{"do": "spend"}]},
    ]
    read = [item.abilities() for item in node.get("lore", bookkeeping).items()]
    for abilities in read:
        abilities.text = ""
    for number, chapter in enumerate(chapters, 1):
        chapter.check(_CHAPTER)
        raw = {key: value for key, value in chapter.value.items() if key != "title"}
        if number == len(chapters):
            raw["effects"] = [*raw.get("effects", []), {"do": "spend"}]
        raw.update({"when": "counters added", "what": "self", "counter": "chapter"})
        raw["if"] = {"amount": "self.counters.chapter", "equals": number}
        abilities = chapter.having(raw).abilities()
        trigger = abilities.abilities[0]
        effects = sentence(cast(CardReaction, trigger).effect_text)
        trigger.text = abilities.text = f"{number}. {chapter['title'].value}: {effects}"
        read.append(abilities)
    return read
