"""All that a game in another package imports. docs/games.md builds one, and lists each name.

These names are public (see docs/compatibility.md); the modules behind them are not. The kit is
never compiled, so a game's classes can extend it as they would any Python class.
"""

from spellstack.ai.card_judge import CardJudge
from spellstack.cardfile.catalogue import Component
from spellstack.effects.deck_rules import Section, deck_limits
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HARM, HELP, Effect
from spellstack.effects.syntax.shapes import AMOUNT, COUNT, FLAG, OBJECT, THINGS, WORD, CardError
from spellstack.effects.verbs.cards import draw
from spellstack.effects.verbs.durations import EndEffects
from spellstack.gamekit.language import SimpleLanguage, TypeOfCard, verb
from spellstack.gamekit.rules import SimpleRules, win
from spellstack.gamekit.turn import Deal, Do, usual_turn
from spellstack.kernel.chart import link_steps
from spellstack.kernel.definitions import HIDDEN, OWNER, PUBLIC, Setting, Stat, Value, Zone
from spellstack.kernel.endings import defeat
from spellstack.kernel.events import Event, EventKind, emit
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.turns import ALWAYS, IF_TRIGGERED, NEVER, Step
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, move, shuffle
from spellstack.loading.definition import Definition
from spellstack.loading.registry import register
from spellstack.testing.conformance import check_conformance
from spellstack_wire.views import Board, Path, Spot, Tile

__all__ = [
    "ALWAYS",
    "AMOUNT",
    "COUNT",
    "FLAG",
    "HARM",
    "HELP",
    "HIDDEN",
    "IF_TRIGGERED",
    "NEVER",
    "OBJECT",
    "OWNER",
    "PUBLIC",
    "THINGS",
    "WORD",
    "Board",
    "Card",
    "CardError",
    "CardJudge",
    "Component",
    "Deal",
    "Definition",
    "Do",
    "Effect",
    "EndEffects",
    "Event",
    "EventKind",
    "Frame",
    "Node",
    "Obj",
    "Path",
    "Section",
    "Setting",
    "SimpleLanguage",
    "SimpleRules",
    "Spot",
    "Stat",
    "Step",
    "Tile",
    "TypeOfCard",
    "Value",
    "World",
    "Zone",
    "check_conformance",
    "create",
    "deck_limits",
    "defeat",
    "draw",
    "emit",
    "link_steps",
    "move",
    "register",
    "shuffle",
    "stat_of",
    "usual_turn",
    "verb",
    "win",
]
