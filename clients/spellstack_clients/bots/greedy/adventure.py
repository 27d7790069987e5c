"""What `greedy` does alike in the two games on a map."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from spellstack_clients.sdk import CardView, Question

PATIENCE = 2  # The turns that it begins in one place, for nothing, before it tires of that place.
RUT = "rut"  # In `memory`.


@dataclass
class _Rut:
    """Where its turns have begun since its fortune last changed."""

    turn: int = 0
    fortune: object = None
    starts: Counter[int | None] = field(default_factory=Counter)


class Adventurer:
    """The bot's own position, read off one question."""

    def __init__(self, question: Question, pawn: str) -> None:
        self.view, self.cards, self.memory = question.view, question.cards, question.memory
        self.seat = question.seat
        self.in_play = question.view.in_play(self.seat)
        self.sheet = question.view.me.values
        self.gold = self.sheet["gold"]
        self.is_own_turn = self.view.active == self.seat
        self._pawn = pawn  # The type of the card that stands for a player.

    def held(self, *types: str) -> list[CardView]:
        return [each for each in self.in_play if self.cards[each.card].type in types]

    @cached_property
    def places(self) -> dict[int, int]:
        """Where each seat stands."""
        return {
            each.controller: each.place
            for each in self.view.zone("play").cards
            if each.controller is not None and each.place is not None
            if self.cards[each.card].type == self._pawn
        }

    def weariness(self, here: int | None, fortune: object) -> Counter[int | None]:
        """For each place, the turns beyond its patience that it has spent there for nothing.

        A bot that looks one move ahead would otherwise wait, or circle, for ever. `fortune` is
        whatever changes when it gets on.
        """
        rut: _Rut = self.memory.setdefault(RUT, _Rut())
        if fortune != rut.fortune:
            rut.fortune, rut.starts = fortune, Counter()
        if self.is_own_turn and rut.turn != self.view.turn:
            rut.turn = self.view.turn
            rut.starts[here] += 1
        return Counter({place: n - PATIENCE for place, n in rut.starts.items() if n > PATIENCE})
