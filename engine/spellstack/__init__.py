"""Spellstack: a card-game engine with a stack and priority. Start with `load`."""

from spellstack.ai.search import Analysis
from spellstack.cardfile.problems import CardFileError
from spellstack.game import Game, load, restore
from spellstack.kernel.data import Record, Setup
from spellstack.kernel.errors import FormatError, IllegalOption, SetupError, SpellstackError
from spellstack.loading.compiled import COMPILED
from spellstack.replay.notes import NotedChoice, read_notes
from spellstack.state import State
from spellstack_wire.notes import Note
from spellstack_wire.views import (
    Board,
    CardInfo,
    CardView,
    Deck,
    Event,
    Option,
    Outcome,
    Path,
    PlayerView,
    Prompt,
    Spot,
    Thing,
    Tile,
    View,
    ZoneView,
)

__version__ = "0.1.0"

__all__ = [
    "COMPILED",
    "Analysis",
    "Board",
    "CardFileError",
    "CardInfo",
    "CardView",
    "Deck",
    "Event",
    "FormatError",
    "Game",
    "IllegalOption",
    "Note",
    "NotedChoice",
    "Option",
    "Outcome",
    "Path",
    "PlayerView",
    "Prompt",
    "Record",
    "Setup",
    "SetupError",
    "SpellstackError",
    "Spot",
    "State",
    "Thing",
    "Tile",
    "View",
    "ZoneView",
    "load",
    "read_notes",
    "restore",
]
