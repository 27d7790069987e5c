"""Encodes a seat's view and options as arrays, and decodes an action to an option."""

from collections.abc import Mapping, Sequence
from operator import index
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spellstack import IllegalOption, SetupError
from spellstack_clients.learning.buffer import Buffer
from spellstack_clients.learning.layout import MAX_FEATURE, ObservationIndex
from spellstack_clients.learning.question import Answers, write_question
from spellstack_clients.learning.specs import VERSIONS
from spellstack_wire.views import CardInfo, Deck, Option, View

Observation: TypeAlias = dict[str, NDArray[Any]]


def check_duel(players: int) -> None:
    if players != 2:
        raise SetupError(f"an observation has room for 2 players, and this game has {players}")


class Encoder:
    def __init__(self, game: str, pool: tuple[str, ...], version: int = 0) -> None:
        if version not in VERSIONS:
            raise SetupError(f"version is {' or '.join(map(str, VERSIONS))}, not {version!r}")
        self._game = game
        self._index = ObservationIndex(game, pool, version)
        self.layout = self._index.layout

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._game, self.layout.pool, self._index.version)

    def encode(
        self,
        view: View,
        options: Sequence[Option],
        cards: Mapping[str, CardInfo],
        decks: Sequence[Deck],
        page: int,
    ) -> tuple[Observation, Answers]:
        buffer = Buffer(self._index, view, cards)
        buffer.write_turn()
        buffer.write_players(decks)
        buffer.write_cards()
        buffer.write_draft()
        answers = write_question(buffer, options, page)
        numbers = buffer.numbers
        numbers /= self._index.units
        numbers.clip(0, MAX_FEATURE, out=numbers)
        mask = np.zeros(len(self.layout.actions), np.int8)
        mask.put(list(answers), 1)
        return {"observation": numbers, "action_mask": mask}, answers

    def check_action(self, action: Any) -> int:
        """An action as an int, legal or not."""
        try:
            if not isinstance(action, bool) and 0 <= index(action) < len(self.layout.actions):
                return index(action)
        except TypeError:
            pass
        raise IllegalOption(
            f"{action!r} is no action: give an int from 0 to {len(self.layout.actions) - 1}"
        )

    def answer(self, answers: Answers, action: Any) -> int:
        number = self.check_action(action)
        if number not in answers:
            names = self.layout.actions
            legal = ", ".join(f"{each} ({names[each]})" for each in sorted(answers))
            raise IllegalOption(
                f"action {number} ({names[number]}) is not legal now; the mask allows {legal}"
            )
        return answers[number]
