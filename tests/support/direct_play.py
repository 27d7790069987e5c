"""Lets bots play a game in this process, with no server."""

import math
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import msgspec

from spellstack import Game, State
from spellstack_clients import sdk
from spellstack_clients.bots import greedy

VICTORIES = {"magemaster": ("tomb", "defeat"), "realm": ("quest",)}


class Seat:
    """Puts a state's questions to a bot, with no table between them."""

    def __init__(self, game: Game, choose: sdk.Choose = greedy.choose) -> None:
        fixed = {"name": game.name, "players": game.players, "decks": (), "options": {}}
        fixed |= {"cards": dict(game.cards), "board": game.board}
        self._game = msgspec.convert(msgspec.to_builtins(fixed), sdk.GameInfo)
        self._choose = choose
        self._random = Random(0)
        self._memory: dict[str, object] = {}

    def move(self, state: State) -> sdk.Option:
        seat = state.seat
        assert seat is not None
        view = state.view(seat)
        options: tuple[Any, ...] = tuple(map(state.option, state.options()))
        assert view.prompt
        asked = (options, view.prompt, view, (), seat, self._game, self._random, self._memory)
        option = self._choose(
            sdk.Question(*asked, 1, 0, math.inf, partial(state.determinize, seat))
        )
        state.apply(state.options()[options.index(option)])
        return option


def play(game: Game, seed: int, bots: Sequence[sdk.Choose] = ()) -> State:
    seats = [Seat(game, choose) for choose in bots or [greedy.choose] * game.players]
    state = game.new(seed, record=True)  # Views are then built only where they change.
    while state.seat is not None:
        seats[state.seat].move(state)
        state.take_events()
    return state
