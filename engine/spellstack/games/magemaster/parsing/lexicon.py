"""The kinds, attributes and events that Mage Master's cards can speak of."""

from functools import partial
from typing import Final

from spellstack.effects.grammar import step_word
from spellstack.effects.queries.attributes import Life, ValueAttribute
from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS, Attribute
from spellstack.effects.syntax.words import EventWord, Kind
from spellstack.games.adventure.parsing.language import BY, IN_FIGHT, WITH_CARD
from spellstack.games.adventure.queries import PlayerStat
from spellstack.games.adventure.rules import FOUGHT
from spellstack.games.magemaster import definitions, turn
from spellstack.games.magemaster.definitions import ATTACK, CREATURE, EVENT, SPELLS
from spellstack.games.magemaster.effects.attributes import Level, Price, Shards, Toughness
from spellstack.games.magemaster.effects.places import TERRAIN, OfTerrain, of_hex
from spellstack.games.magemaster.mechanics import inventory, missiles, movement
from spellstack.games.magemaster.rules import RULES


def attributes() -> dict[str, Attribute]:
    stats = [
        PlayerStat(ATTACK, "What a blow deals. A player's starts from their strength.", -1),
        PlayerStat(definitions.DEFENCE, "Lessens each blow. It starts from their toughness."),
        PlayerStat(definitions.MOVEMENT, "Their movement points."),
        PlayerStat(definitions.PACK, "Their room for carried items."),
        PlayerStat(definitions.POUCH, "Their room for ingredients."),
    ]
    others: list[Attribute] = [
        Life("health", BOTH, "What is left of it; for a creature, of its toughness."),
        Toughness("toughness", BOTH, "The damage that kills a creature; a player's bare defence."),
        ValueAttribute("strength", definitions.STRENGTH, "Their bare attack."),
        ValueAttribute("vitality", definitions.VITALITY, "Their full health."),
        ValueAttribute("gold", definitions.GOLD, "What they hold of it."),
        ValueAttribute("carcasses", definitions.CARCASSES, "One for each creature that they kill."),
        ValueAttribute("rank", definitions.RANK, "0 for a Wizard, 1 for a Sorcerer, 2 for a Mage."),
        Level(
            "level",
            PLAYERS,
            "The highest spell level they can cast. Only a Sorcerer's changes, from 3 to 6.",
        ),
        Shards("shards", PLAYERS, "The shards on their belt."),
        Price("price", OBJECTS, "What it sells for."),
    ]
    named = {each.stat.name: each for each in stats} | {each.text: each for each in others}
    named["carcasses"].unit = "carcass"
    named["rank"].unit = named["rank"].units = ""
    named["shards"].unit, named["shards"].units = "shard", "shards"
    return named


def kinds() -> dict[str, Kind]:
    play, stack = RULES.play_zone, RULES.stack_zone
    kind = partial(Kind, zone=play, about="A card of that type.")
    held = partial(kind, holding="have")
    return {
        "magic_item": held("magic item", types=definitions.MAGIC_ITEM),
        "scroll": held("scroll", types=definitions.SCROLL),
        "affliction": held("affliction", types=definitions.AFFLICTION),
        "ingredient": held("ingredient", types=definitions.INGREDIENT),
        "familiar": held("familiar", types=definitions.FAMILIAR),
        "active_spell": kind("active spell", types=definitions.ACTIVE_SPELL),
        "creature": kind("creature", types=CREATURE, holding="face"),
        "item": held("item", types=definitions.ITEMS, about="An item, magic item or scroll."),
        "spell": Kind("spell", stack, types=SPELLS, about="A spell or an active spell."),
        "event": Kind("event", stack, types=EVENT, abilities="event", about="An event."),
        "card": kind("card", types=~definitions.ADVENTURER, about="Any card but an adventurer."),
        "any": Kind(
            "creature or player", play, types=CREATURE, players=True, plural="creatures and players"
        ),
    }


_WHERE: Final = {"terrain": TERRAIN.optional("Only on these terrains.")}

EVENTS: Final[dict[str, EventWord]] = {
    "find": EventWord(
        inventory.FOUND,
        "{by} find{by_s} {what}",
        WITH_CARD,
        about="A player draws, buys or is given a card, but does not steal it.",
        past="{by} found {what}",
        example='{"when": "find", "by": "you", "what": "item"}',
    ),
    "move": EventWord(
        movement.SET_OUT,
        "{by} move{by_s}",
        {"by": BY},
        amount=True,
        proposed=True,
        noun="that move's points",
        modal="{by} {aux} move",
        about="A player's move step begins. The amount is their movement points.",
        past="{by} moved",
        forbidden="{by_all} cannot move",
        example='{"before": "move", "by": "you"}',
    ),
    "walk": EventWord(
        movement.WALKED,
        "{by} walk{by_s} to another hex",
        {"by": BY},
        about="A player leaves their hex by their own move, and not by a card.",
        past="{by} walked to another hex",
        example='{"as": "walk", "by": "you"}',
    ),
    "arrive": EventWord(
        movement.ARRIVED,
        "{by} arrive{by_s} on {detail}",
        {"by": BY},
        fields=_WHERE,
        narrow=of_hex,
        about="A player comes to another hex.",
        past="{by} arrived on {detail}",
        example='{"when": "arrive", "by": "you"}',
    ),
    "penalty": EventWord(
        movement.PENALTY,
        "{by} pay{by_s} a {detail} penalty",
        {"by": BY},
        amount=True,
        proposed=True,
        fields=_WHERE,
        narrow=OfTerrain,
        noun="that penalty",
        modal="{by} {aux} pay a {detail} penalty",
        about="A player loses health to their hex.",
        past="{by} paid a {detail} penalty",
        forbidden="{by_all} cannot lose health to a {detail} penalty",
        example='{"before": "penalty", "by": "you", "terrain": "swamp"}',
    ),
    "rest": EventWord(
        turn.RESTED,
        "{by} rest{by_s}",
        {"by": BY},
        about="A player rests.",
        past="{by} rested",
        example='{"when": "rest", "by": "you"}',
    ),
    "fight": EventWord(
        FOUGHT,
        "{by} fight{by_s} {at}",
        IN_FIGHT,
        about="A player fights, after the missiles. Only `as` comes before the blows.",
        past="{by} fought {at}",
        forbidden="{by_all} cannot fight {at_all}",
        example='{"as": "fight", "by": "you"}',
    ),
    "volley": EventWord(
        missiles.VOLLEY,
        "{by} trade{by_s} blows with {at}",
        IN_FIGHT,
        proposed=True,
        noun="that volley",
        modal="{by} {aux} trade blows with {at}",
        about="Missiles strike: as a foe comes, and whenever another active spell arrives.",
        past="{by} traded blows with {at}",
        example='{"before": "volley", "by": "you"}',
    ),
    "turn_start": step_word(turn.START),
    "affliction_step": step_word(turn.AFFLICTIONS),
    "end_step": step_word(turn.END),
}
