"""Information-set Monte Carlo tree search, with one tree for all seats.

A node stands for a run of choices, whatever the hidden cards were. Each iteration walks the tree
in a sample of its own, among the options that are legal there.
"""

from collections.abc import Hashable
from math import sqrt
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellstack import State

HORIZON = 3  # Turns that every line is played for, this one included; more for more seats.
EXPLORATION = 2.0  # In standard deviations of the results.
MIN_SPREAD = 0.005  # So that it still explores when all results are alike.
DISCOUNT = 0.01  # What a result loses of its weight with each turn: win soon, and lose late.
EXPANSION_VISITS = 2  # The visits that a node needs before the tree grows beneath it.
MAX_STEPS = 2_000  # Of effects after one choice, so that no chain holds up an iteration.
MAX_DEPTH = 40
POINTLESS = -1_000_000_000  # The appeal by which a judge says that an option is not worth a try.


class Node:
    """One option, after the choices above it. `total` sums the results for its `seat`."""

    __slots__ = ("available", "children", "prior", "seat", "total", "visits")

    def __init__(self, seat: int, prior: float) -> None:
        self.seat = seat
        self.prior = prior
        self.available = 0  # The iterations in which it could have been taken.
        self.visits = 0
        self.total = 0.0
        self.children: dict[Hashable, Node] = {}


class Tree:
    def __init__(self, state: "State") -> None:
        """`state` is any sample of the question."""
        assert state.seat is not None
        self._root = Node(state.seat, 1.0)
        self._choices = _children(self._root, state, state.seat)
        self._first_turn = state.turn
        self._last_turn = state.turn + HORIZON + state.game.players - 2
        self._squares = 0.0

    def iterate(self, state: "State", seed: int) -> None:
        """Plays one line in a fresh sample, which it uses up."""
        path = self._descend(state)
        chances = state.forecast(seed, self._last_turn - state.turn)
        even = 1 / len(chances)
        weight = 1 / (1 + DISCOUNT * (state.turn - self._first_turn))
        results = [even + (chance - even) * weight for chance in chances]
        for node in path:
            node.visits += 1
            node.total += results[node.seat]
        self._squares += results[self._root.seat] * results[self._root.seat]

    @property
    def has_choice(self) -> bool:
        return sum(node.prior > 0 for node in self._choices) > 1

    def best(self) -> int:
        """The index of the option that was tried most."""
        ranks = [(node.visits, node.total, node.prior) for node in self._choices]
        return ranks.index(max(ranks))

    def _descend(self, state: "State") -> list[Node]:
        exploration = EXPLORATION * self._spread()
        node = self._root
        path = [node]
        for _ in range(MAX_DEPTH):
            if (seat := state.seat) is None or state.turn >= self._last_turn:
                break
            options = state.options()
            if len(options) == 1:
                state.apply(options[0], budget=MAX_STEPS)
                continue
            children = self._choices if node is self._root else _children(node, state, seat)
            index = _select(children, exploration)
            state.apply(options[index], budget=MAX_STEPS)
            node = children[index]
            path.append(node)
            if node.visits < EXPANSION_VISITS:
                break
        return path

    def _spread(self) -> float:
        visits = max(self._root.visits, 1)
        mean = self._root.total / visits
        return sqrt(max(self._squares / visits - mean * mean, 0)) + MIN_SPREAD


def _children(node: Node, state: "State", seat: int) -> list[Node]:
    """The nodes for a sample's options. A new one's prior falls with its rank in appeal."""
    keys = state.option_keys()
    known = node.children
    try:
        return [known[key] for key in keys]
    except KeyError:
        appeals = state.option_appeals()
        ranked = sorted(appeals, reverse=True)
        return [
            known.setdefault(key, Node(seat, (appeal > POINTLESS) / (1 + ranked.index(appeal))))
            for key, appeal in zip(keys, appeals, strict=True)
        ]


def _select(children: list[Node], exploration: float) -> int:
    """The best by its mean and its prior (PUCT), with availability in place of parent visits."""
    visits, total = 0, 0.0
    for child in children:
        child.available += 1
        visits += child.visits
        total += child.total
    usual = total / visits if visits else 0.0
    best, best_score = 0, -1.0
    for index, child in enumerate(children):
        score = (usual + child.total + exploration * child.prior * sqrt(child.available)) / (
            1 + child.visits
        )
        if score > best_score and child.prior:
            best, best_score = index, score
    return best
