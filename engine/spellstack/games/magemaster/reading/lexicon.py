"""The kinds, attributes and events that Mage Master's cards can speak of."""

from __future__ import annotations

from typing import Final

from spellstack.effects.grammar import step_word
from spellstack.effects.queries.attributes import Life, ValueAttribute
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS, Attribute
from spellstack.effects.syntax.vocabulary import SUBJECT, EventWord, Kind, Role
from spellstack.games.adventure.queries import PlayerStat
from spellstack.games.adventure.reading.language import BY, IN_FIGHT
from spellstack.games.adventure.rules import FOUGHT
from spellstack.games.magemaster import terms
from spellstack.games.magemaster.play import holdings, missiles, travel, turn
from spellstack.games.magemaster.rules import RULES
from spellstack.games.magemaster.words.attributes import Level, Price, Shards, Toughness
from spellstack.games.magemaster.words.places import TERRAIN, OfTerrain, of_hex


def attributes() -> dict[str, Attribute]:
    stats = [
        PlayerStat(terms.ATTACK, "What a blow deals. A player's starts from their strength.", -1),
        PlayerStat(terms.DEFENCE, "What a blow loses. It starts from their toughness."),
        PlayerStat(terms.MOVEMENT, "Their movement points."),
        PlayerStat(terms.PACK, "Their room for carried items."),
        PlayerStat(terms.POUCH, "Their room for ingredients."),
    ]
    others: list[Attribute] = [
        Life("health", BOTH, "What is left of it; for a creature, of its toughness."),
        Toughness("toughness", BOTH, "The damage that kills a creature; a player's bare defence."),
        ValueAttribute("strength", terms.STRENGTH, "Their bare attack."),
        ValueAttribute("vitality", terms.VITALITY, "Their full health."),
        ValueAttribute("gold", terms.GOLD, "What they hold of it."),
        ValueAttribute("carcasses", terms.CARCASSES, "One for each creature that they kill."),
        ValueAttribute("rank", terms.RANK, "0 for a Wizard, 1 for a Sorcerer, 2 for a Mage."),
        Level(
            "level",
            PLAYERS,
            "The highest that they can cast. Only a Sorcerer's can change, from 3 to 6.",
        ),
        Shards("shards", PLAYERS, "Those on their belt."),
        Price("price", OBJECTS, "What it sells for."),
    ]
    named = {each.stat.name: each for each in stats} | {each.text: each for each in others}
    named["carcasses"].unit = "carcass"
    named["rank"].unit = named["rank"].units = ""
    named["shards"].unit, named["shards"].units = "shard", "shards"
    return named


def kinds() -> dict[str, Kind]:
    play, stack = RULES.play_zone, RULES.stack_zone
    types = {
        "magic_item": terms.MAGIC_ITEM,
        "scroll": terms.SCROLL,
        "affliction": terms.AFFLICTION,
        "ingredient": terms.INGREDIENT,
        "familiar": terms.FAMILIAR,
    }
    about = "A card of that type."
    return {
        **{
            name: Kind(spoken(name), play, types=bit, holding="have", about=about)
            for name, bit in types.items()
        },
        "active_spell": Kind("active spell", play, types=terms.ACTIVE_SPELL, about=about),
        "creature": Kind("creature", play, types=terms.CREATURE, holding="face", about=about),
        "item": Kind(
            "item", play, types=terms.ITEMS, holding="have", about="An item, magic item or scroll."
        ),
        "spell": Kind("spell", stack, types=terms.SPELLS, about="A spell or an active spell."),
        "event": Kind("event", stack, types=terms.EVENT, abilities="event", about="An event."),
        "card": Kind("card", play, types=~terms.ADVENTURER, about="Any card but an adventurer."),
        "any": Kind(
            "creature or player",
            play,
            types=terms.CREATURE,
            players=True,
            plural="creatures and players",
        ),
    }


_WHERE: Final = {"terrain": TERRAIN.optional("Only on these terrains.")}

EVENTS: Final[dict[str, EventWord]] = {
    "find": EventWord(
        holdings.FOUND,
        "{by} find{by_s} {what}",
        {"by": BY, "what": Role(SUBJECT, OBJECTS, "a card", "that card", "The card.")},
        about="A player draws, buys or is given a card, but does not steal it.",
        example='{"when": "find", "by": "you", "what": "item"}',
    ),
    "move": EventWord(
        travel.SET_OUT,
        "{by} move{by_s}",
        {"by": BY},
        amount=True,
        proposed=True,
        noun="that move's points",
        about="A player's move step begins. The amount is their movement points.",
        example='{"before": "move", "by": "you"}',
    ),
    "walk": EventWord(
        travel.WALKED,
        "{by} walk{by_s} to another hex",
        {"by": BY},
        about="A player leaves their hex by their own move, and not by a card.",
        example='{"as": "walk", "by": "you"}',
    ),
    "arrive": EventWord(
        travel.ARRIVED,
        "{by} arrive{by_s} on {detail}",
        {"by": BY},
        fields=_WHERE,
        narrow=of_hex,
        about="A player comes to another hex.",
        example='{"when": "arrive", "by": "you"}',
    ),
    "penalty": EventWord(
        travel.PENALTY,
        "{by} pay{by_s} a {detail} penalty",
        {"by": BY},
        amount=True,
        proposed=True,
        fields=_WHERE,
        narrow=OfTerrain,
        noun="that penalty",
        about="A player loses health to their hex.",
        example='{"before": "penalty", "by": "you", "terrain": "swamp"}',
    ),
    "rest": EventWord(
        turn.RESTED,
        "{by} rest{by_s}",
        {"by": BY},
        about="A player rests.",
        example='{"when": "rest", "by": "you"}',
    ),
    "fight": EventWord(
        FOUGHT,
        "{by} fight{by_s} {at}",
        IN_FIGHT,
        about="A player fights, after the missiles. Only `as` comes before the blows.",
        example='{"as": "fight", "by": "you"}',
    ),
    "volley": EventWord(
        missiles.VOLLEY,
        "{by} trade{by_s} blows with {at}",
        IN_FIGHT,
        proposed=True,
        noun="that volley",
        about="Missiles strike: as a foe comes, and whenever another active spell arrives.",
        example='{"before": "volley", "by": "you"}',
    ),
    "turn_start": step_word(turn.START),
    "affliction_step": step_word(turn.AFFLICTIONS),
    "end_step": step_word(turn.END),
}
