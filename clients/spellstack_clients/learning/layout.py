"""What each index of an observation, and each action, stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from spellstack_clients.learning.specs import MODES, ObservationSpec, spec_of
from spellstack_wire.views import CardInfo

MAX_FEATURE = 4.0  # No feature is higher, and none is below 0.
EXTRA_ROWS = 8
ABILITIES = ("1", "2")  # Those of a card in play that have actions of their own.
SIDES = ("me", "opponent")


@dataclass(frozen=True, repr=False, kw_only=True)
class Layout:
    """The names of an environment's numbers, each at its index.

    An observation starts with a table of cards, `rows` by `columns`.
    """

    features: tuple[str, ...]
    actions: tuple[str, ...]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    pool: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Layout: {len(self.features)} features, {len(self.actions)} actions>"


class ObservationIndex:
    """Looks up the index of each name in a layout, and caches each card's printed row."""

    def __init__(self, game: str, pool: tuple[str, ...], version: int) -> None:
        self.version = version
        self.spec = spec_of(game)
        self.layout, units = _build_layout(self.spec, pool, version)
        self.features = _positions(self.layout.features)
        self.actions = _positions(self.layout.actions)
        self.rows = _positions(self.layout.rows)
        self.columns = _positions(self.layout.columns)
        self.pool = _positions(pool)
        self.units = np.array(units, np.float32)
        self._printed: dict[tuple[str, bool], tuple[CardInfo, memoryview[float]]] = {}

    def printed(self, info: CardInfo, in_play: bool) -> memoryview[float]:
        """A row with what is printed on a card. Another game may print that id differently."""
        known = self._printed.get((info.id, in_play))
        if known is None or known[0] != info:
            known = self._printed[info.id, in_play] = info, self._printed_row(info, in_play)
        return known[1]

    def _printed_row(self, info: CardInfo, in_play: bool) -> memoryview[float]:
        spec = self.spec
        cells = {name: info.values.get(name, 0) for name in spec.card_values}
        cells |= {"present": 1, "copies": 1, f"type.{info.type}": 1}
        cells[f"printed_{spec.toughness}"] = cells[spec.toughness]
        number = self.pool.get(info.id, -1) + 1
        cells |= {f"id.{bit}": number >> bit & 1 for bit in range(number.bit_length())}
        for keyword in info.keywords:
            name, _, amount = keyword.partition(" ")
            if name in spec.keywords or (name in spec.gainable_keywords and not in_play):
                cells[name] = int(amount) if amount.isdecimal() else 1
        return cells_of(np.array([cells.get(name, 0) for name in self.columns], np.float32))


def cells_of(numbers: NDArray[np.float32]) -> memoryview[float]:
    """Single numbers are several times quicker to write through this than through NumPy."""
    return numbers.data.cast("B").cast("f")


def _positions(names: Sequence[str]) -> dict[str, int]:
    return {name: position for position, name in enumerate(names)}


def _build_layout(
    spec: ObservationSpec, pool: tuple[str, ...], version: int
) -> tuple[Layout, list[int]]:
    """The layout, and each feature's unit."""
    hand, stack = _numbered("hand", spec.hand_rows), _numbered("stack", spec.stack_rows)
    mine, theirs = _numbered("mine", spec.play_rows), _numbered("theirs", spec.play_rows)
    extras = _numbered("extra", EXTRA_ROWS)
    rows = (*hand, *mine, *theirs, *stack, *extras, "source", *(f"{s}.top" for s in SIDES))
    columns = _columns(spec, len(pool), len(rows))
    units = {f"{row}.{column}": unit for row in rows for column, unit in columns.items()}
    units |= _scalars(spec)
    for side in SIDES:
        for pile in ("hand", "play", spec.discard_pile, "decklist"):
            units |= {f"{side}.{pile}.cards.{card}": 4 for card in pool}
    if version > 0:
        units |= _choices(spec, hand, [*mine, *theirs, *stack])
    actions = (
        "pass",
        "done",
        *(f"{verb} {row}" for verb in spec.hand_verbs for row in hand),
        *(f"{verb} {row}" for verb in spec.play_verbs for row in mine),
        *(f"activate {row} {ability}" for ability in ABILITIES for row in mine),
        *(f"pick {thing}" for thing in (*SIDES, *hand, *mine, *theirs, *stack)),
        *(f"{verb} {value}" for verb, values in spec.answers.items() for value in values),
        *(f"take {row}" for row in extras),
        "more",
    )
    layout = Layout(
        features=tuple(units), actions=actions, rows=rows, columns=tuple(columns), pool=pool
    )
    return layout, list(units.values())


def _numbered(name: str, count: int) -> list[str]:
    return [f"{name}.{number}" for number in range(1, count + 1)]


def _flags(prefix: str, *names: str) -> dict[str, int]:
    return {prefix + name: 1 for name in names}


def _columns(spec: ObservationSpec, pool_size: int, row_count: int) -> dict[str, int]:
    return {
        **_flags("", "present", "mine"),
        "copies": 4,
        **_flags("id.", *map(str, range(pool_size.bit_length()))),
        **_flags("type.", *spec.types),
        **spec.card_values,
        f"printed_{spec.toughness}": spec.card_values[spec.toughness],
        **spec.keywords,
        **_flags("", *spec.gainable_keywords, *spec.tags, "ability"),
        "counters": 8,
        "place": 6,
        **_flags("in.", "play", "stack", "hand", "deck", spec.discard_pile),
        **_flags("aim.", *SIDES, "mine", "theirs"),
        "aim.row": row_count,
        "aimed_at": 4,
        "asking": 1,
        **_flags("can.", *spec.hand_verbs, *spec.play_verbs, "activate", "pick"),
        **_flags("offer.", "harm", "help", "mine", "theirs"),
        "offer.number": 16,
    }


def _choices(spec: ObservationSpec, hand: list[str], others: list[str]) -> dict[str, int]:
    """What was chosen for each card, and so far for the agent's own play."""
    units: dict[str, int] = {}
    for row in (*others, "draft"):
        units |= {f"{row}.x": 8, **_flags(f"{row}.", *_numbered("mode", MODES))}
    units |= {f"draft.{name}": unit for name, unit in spec.draft_values.items()}
    for role in ("targets", "chosen"):
        units |= {f"draft.{role}.{thing}": 4 for thing in ("size", *SIDES, *hand, *others)}
    return units


def _scalars(spec: ObservationSpec) -> dict[str, int]:
    units = {
        "turn": 50,
        **_flags("", "my_turn", "my_priority"),
        **_flags("step.", *spec.steps),
        **_flags("question.", *spec.questions, "drafting", "harm", "help"),
        "question.page": 8,
        "question.pages_left": 8,
        "stack.size": 8,
    }
    for side in SIDES:
        units |= {f"{side}.{name}": unit for name, unit in spec.player_values.items()}
        units |= {f"{side}.{zone}.size": unit for zone, unit in spec.zones.items()}
        units[f"{side}.play.size"] = spec.play_rows
    return units
