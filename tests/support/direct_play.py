"""Lets bots play a game in this process, with no server."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

import msgspec

from spellstack import Game, State
from spellstack_clients import sdk
from spellstack_clients.bots import greedy

VICTORIES = {"magemaster": ("tomb", "defeat"), "realm": ("quest",)}


class _Details:
    def __init__(self, state: State, seat: int, game: sdk.GameInfo) -> None:
        self._view, self.game = state.view(seat), game
        self.sample = lambda _question, seed: state.determinize(seat, seed)

    def view(self) -> sdk.View:
        return self._view

    def events(self) -> tuple[sdk.Event, ...]:
        return ()


def question_at(
    state: State,
    game: sdk.GameInfo,
    random: Any = None,
    memory: Any = None,
    seconds: float = math.inf,
) -> sdk.Question:
    assert state.seat is not None
    options = tuple(map(state.option, state.options()))
    memory = {} if memory is None else memory
    details: Any = _Details(state, state.seat, game)
    return sdk.Question(
        options, details.view().prompt, state.seat, random, memory, 1, 0, seconds, details, details
    )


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
        question = question_at(state, self._game, self._random, self._memory)
        option, options = self._choose(question), question.options
        state.apply(state.options()[options.index(option)])
        return option


def play(game: Game, seed: int, bots: Sequence[sdk.Choose] = ()) -> State:
    seats = [Seat(game, choose) for choose in bots or [greedy.choose] * game.players]
    state = game.new(seed, record=True)  # Views are then built only where they change.
    while state.seat is not None:
        seats[state.seat].move(state)
        state.take_events()
    return state
