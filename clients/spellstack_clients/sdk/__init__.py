"""Write a bot as one function:

    def choose(question):
        return question.random.choice(question.options)

The SDK knows only the wire protocol, and loads the engine only for `question.sample()`.
"""

from spellstack_clients.sdk.client import Client
from spellstack_clients.sdk.connection import ClientError, Server
from spellstack_clients.sdk.game_loop import Choose, play, play_games
from spellstack_clients.sdk.lobby import GameOffer, Lobby, NewTable, Rules, TableInfo
from spellstack_clients.sdk.question import CANCEL, CONCEDE, Question, Result, Sight
from spellstack_wire.views import (
    Board,
    CardInfo,
    CardView,
    Deck,
    Event,
    GameInfo,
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

__all__ = [
    "CANCEL",
    "CONCEDE",
    "Board",
    "CardInfo",
    "CardView",
    "Choose",
    "Client",
    "ClientError",
    "Deck",
    "Event",
    "GameInfo",
    "GameOffer",
    "Lobby",
    "NewTable",
    "Option",
    "Outcome",
    "Path",
    "PlayerView",
    "Prompt",
    "Question",
    "Result",
    "Rules",
    "Server",
    "Sight",
    "Spot",
    "TableInfo",
    "Thing",
    "Tile",
    "View",
    "ZoneView",
    "play",
    "play_games",
]
