"""The kinds, attributes and events that the Realm's cards can speak of."""

from functools import partial
from typing import Final

from spellstack.effects.grammar import step_word
from spellstack.effects.queries.attributes import ValueAttribute
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS, Attribute
from spellstack.effects.syntax.words import SOURCE, SUBJECT, EventWord, Kind, Role
from spellstack.games.adventure.parsing.language import BY, IN_FIGHT, WITH_CARD
from spellstack.games.adventure.queries import PlayerStat
from spellstack.games.adventure.rules import FOUGHT
from spellstack.games.realm import definitions, turn
from spellstack.games.realm.definitions import ENEMIES, FEATURE, FEATURES, SPELLS
from spellstack.games.realm.effects.conditions import InAFight, SpellsHeld
from spellstack.games.realm.mechanics import arrival, combat, encounters, inventory, movement
from spellstack.games.realm.mechanics.lives import LOSE_LIFE
from spellstack.games.realm.rules import RULES
from spellstack.kernel.definitions import Stat

OF_ENEMIES_TOO: Final = [definitions.STRENGTH, definitions.CRAFT]
_STATS: Final[dict[Stat, str]] = {
    definitions.STRENGTH: "A character's own, with all that always adds to it; or an enemy's.",
    definitions.CRAFT: "A character's own, with all that adds to it at all times; or a spirit's.",
    definitions.FIGHT_STRENGTH: "Their Strength, with what adds to it only in fights.",
    definitions.FIGHT_CRAFT: "Their Craft, with what adds to it only in fights.",
    definitions.MOVEMENT: "Their steps. `modify` starts from the move roll, and an amount from 0.",
    definitions.PACK: "How many objects they can carry.",
}


def attributes() -> dict[str, Attribute]:
    named: dict[str, Attribute] = {
        **{
            stat.name: PlayerStat(stat, about, ENEMIES if stat in OF_ENEMIES_TOO else 0)
            for stat, about in _STATS.items()
        },
        "lives": ValueAttribute("lives", definitions.LIVES, "What they have left."),
        "gold": ValueAttribute("gold", definitions.GOLD, "What they hold of it."),
        "trophies": ValueAttribute("trophies", definitions.TROPHIES, "Their kills, in Strength."),
        "spells": SpellsHeld("spells", PLAYERS, "How many they hold."),
    }
    named["lives"].unit = "life"
    named["trophies"].unit = "trophy"
    named["spells"].unit, named["spells"].units = "spell", "spells"
    return named


def kinds() -> dict[str, Kind]:
    kind = partial(Kind, zone=RULES.play_zone, about="A card of that type.")
    held = partial(kind, holding="have")
    return {
        "spirit": kind("spirit", types=definitions.SPIRIT),
        "stranger": kind("stranger", types=definitions.STRANGER),
        "place": kind("place", types=definitions.PLACE),
        "active_spell": kind("active spell", types=definitions.ACTIVE_SPELL),
        "magic_object": held("magic object", types=definitions.MAGIC_OBJECT),
        "follower": held("follower", types=definitions.FOLLOWER),
        "quest": held("quest", types=definitions.QUEST),
        "enemy": kind("enemy", types=ENEMIES, plural="enemies", about="An enemy or a spirit."),
        "object": held("object", types=definitions.OBJECTS, about="An object or a magic object."),
        "event": kind("event", types=definitions.EVENT, about="An event, as it is met."),
        "card": kind("card", types=definitions.ENCOUNTERS, about="Any encounter card."),
        "feature": Kind("feature", FEATURES, types=FEATURE, about="A revealed feature."),
        "spell": Kind("spell", RULES.stack_zone, types=SPELLS, about="A spell on the stack."),
    }


_VICTIM: Final = Role(SUBJECT, PLAYERS, "a player", "that player", "Who loses it.")
_WHEN: Final = {"in_fight": shapes.FLAG.optional("Only in a fight, or only outside one.")}

EVENTS: Final[dict[str, EventWord]] = {
    "move": EventWord(
        movement.SET_OUT,
        "{by} roll{by_s} to move",
        {"by": BY},
        proposed=True,
        noun="that move",
        modal="{by} {aux} roll to move",
        about="A player rolls to move. To change the roll, `modify` their `movement`.",
        past="{by} rolled to move",
        forbidden="{by_all} cannot roll to move",
        example='{"before": "move", "by": "you"}',
    ),
    "arrive": EventWord(
        arrival.ARRIVED,
        "{by} end{by_s} a move",
        {"by": BY},
        about="A player ends a move, or a teleport.",
        past="{by} ended a move",
        example='{"as": "arrive", "by": "you"}',
    ),
    "turn_over": EventWord(
        movement.TURNED_OVER,
        "{by} turn{by_s} a hex over",
        {"by": BY},
        about="A player turns their hex over.",
        past="{by} turned a hex over",
        example='{"when": "turn over", "by": "you"}',
    ),
    "meet": EventWord(
        encounters.MET,
        "{by} meet{by_s} {what}",
        WITH_CARD,
        about="A player meets an event, an enemy, a stranger, a place or a feature.",
        past="{by} met {what}",
        example='{"as": "meet", "by": "you", "what": "stranger"}',
    ),
    "find": EventWord(
        inventory.FOUND,
        "{by} get{by_s} {what}",
        WITH_CARD,
        about="A player picks up, buys or is given an object, a follower or a quest.",
        past="{by} got {what}",
        example='{"as": "find", "by": "you", "what": "object"}',
    ),
    "fight": EventWord(
        FOUGHT,
        "{by} fight{by_s} {at}",
        IN_FIGHT,
        about="A fight begins, for each player in it. Priority and the dice follow.",
        past="{by} fought {at}",
        forbidden="{by_all} cannot fight {at_all}",
        example='{"when": "fight", "by": "you"}',
    ),
    "beat": EventWord(
        combat.WON,
        "{by} beat{by_s} {at}",
        IN_FIGHT,
        about="A player wins a fight.",
        past="{by} beat {at}",
        example='{"as": "beat", "by": "you", "at": "enemy"}',
    ),
    "beaten": EventWord(
        combat.LOST,
        "{by} {by_is} beaten by {at}",
        IN_FIGHT,
        about="A player loses a fight, whether or not it costs them a life.",
        past="{by} {by_was} beaten by {at}",
        example='{"as": "beaten", "by": "you"}',
    ),
    "lose_life": EventWord(
        LOSE_LIFE,
        "{by} lose{by_s} a life{detail}{from_if}",
        {"by": _VICTIM, "from": Role(SOURCE, OBJECTS, "anything", "the cause", "Its cause.")},
        amount=True,
        proposed=True,
        fields=_WHEN,
        narrow=InAFight,
        noun="that loss",
        modal="{by} {aux} lose a life{detail}{from_if}",
        about="A player loses one or more lives.",
        past="{by} lost a life{detail}{from_if}",
        forbidden="{by_all} cannot lose lives{detail}{from_if}",
        example='{"before": "lose life", "by": "you", "in_fight": true}',
    ),
    "take_life": EventWord(
        LOSE_LIFE,
        "{by} take{by_s} a life from {from}",
        {"by": BY, "from": _VICTIM},
        amount=True,
        about="`by` takes one or more lives `from` a player, by winning a fight or with a card.",
        past="{by} took a life from {from}",
        example='{"as": "take life", "by": "you"}',
    ),
    "turn_start": step_word(turn.START),
    "end_step": step_word(turn.END),
}
