"""The verb `table`: dice, and a row of effects for each result."""

import re
from typing import Any, Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.names import LOOP
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Amount, Block, Effect
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.verbs.define import verb
from spellstack.effects.verbs.jumps import switch
from spellstack.games.adventure.value_checks import from_to
from spellstack.games.realm.definitions import FACES
from spellstack.games.realm.mechanics.dice import throw
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import MAX_AMOUNT, NOBODY
from spellstack.kernel.world import World
from spellstack.text import quoted

MAX_DICE: Final = 6
ENDLESS: Final = 2 * MAX_AMOUNT
_ROW: Final = re.compile(r"([0-9]{1,4})(?:\s*-\s*([0-9]{1,4})| or (less|more))?")

ROLLED: Final = EventKind("table", "{seat} rolls {word} for {source}.")
ROLLED_AGAIN: Final = EventKind("table", "{seat} rolls again for {source}: {word}.")
ROLLED_FOR: Final = EventKind("table", "{seat} rolls {word} for {subject} at {source}.")


@final
class Row:
    """The results that one key stands for."""

    def __init__(self, node: Node, key: str) -> None:
        match = _ROW.fullmatch(key.strip().lower())
        if match is None:
            node.fail(f'{quoted(key)} is no result: write "4", "2-3", "0 or less" or "6 or more"')
        first, last = int(match.group(1)), int(match.group(2) or match.group(1))
        if last < first:
            node.fail(f"{quoted(key)} is backwards: the lower result comes first")
        self.least: i64 = -ENDLESS if match.group(3) == "less" else first
        self.most: i64 = ENDLESS if match.group(3) == "more" else last
        self.text = f"{first} or {match.group(3)}" if match.group(3) else str(first)
        self.key = f"{first}-{last}" if last > first else self.text
        if last > first:
            self.text += f" {'or' if last == first + 1 else 'to'} {last}"


@final
class RollOnTable(Op):
    """Notes the number of the row that comes up, from 1; 0 for none."""

    def __init__(self, node: Node) -> None:
        super().__init__(node.where())
        self.slot: i64 = node.local("row", 0)
        self.dice: i64 = from_to(node.get("dice", 1), 1, MAX_DICE)
        self.minus: Amount | None = node["minus"].amount() if node.has("minus") else None
        self.rows: list[Row] = []
        self.is_nested = "rows" in node.path
        # In a `for_each`, the local that holds whom the roll is for.
        self.each: i64 = NOBODY
        for name in node.scope.names.values():
            if name.origin == LOOP:
                self.each = name.slot

    def add_row(self, node: Node) -> Row:
        row = Row(node, str(node.path[-1]))
        node.parsed.key = row.key
        for other in self.rows:
            if row.least <= other.most and other.least <= row.most:
                node.report(f"this row overlaps the one for {other.text}")
        highest = self.dice * FACES
        if self.minus is None and (row.most < self.dice or row.least > highest):
            node.report(f"this never comes up: the results go from {self.dice} to {highest}")
        self.rows.append(row)
        return row

    def run(self, world: World, frame: Frame) -> None:
        thrown, minus = throw(world, frame.controller, self.dice, frame.source), self.minus
        result = thrown
        if minus is not None:
            result -= minus.value(world, frame)
        number: i64 = 0
        for at in range(len(self.rows)):
            if self.rows[at].least <= result <= self.rows[at].most:
                number = at + 1
        frame.set_one(self.slot, number)
        if world.log is not None:
            self.log(world, frame, thrown, result)

    def log(self, world: World, frame: Frame, thrown: i64, result: i64) -> None:
        kind = ROLLED_AGAIN if self.is_nested else ROLLED
        event = Event(kind, frame.controller, NOBODY, frame.source, result)
        if self.each != NOBODY and frame.slots[self.each]:
            event.kind, event.subject = ROLLED_FOR, frame.slots[self.each][0]
        event.word = str(result) if self.minus is None else f"{thrown} less {thrown - result}"
        record(world, event)


def _table(node: Node) -> Effect:
    roll = RollOnTable(node)
    if not node["rows"].value:
        node["rows"].report("expected at least one row")
    branches: list[list[Op]] = []
    clauses: list[str] = []
    for key in node["rows"].value:
        row = node["rows"][key].attempt(roll.add_row)
        effects = node["rows"][key].expect(shapes.EFFECTS).effects()
        branches.append(effects.ops)
        if row is not None:
            outcome = _enclosed(effects.clause) if effects.ops else "nothing happens"
            clauses.append(f"on {row.text}, {outcome}")
    if node.has("else"):
        otherwise = node["else"].effects()
        roll.rows.insert(0, Row(node, "0 or more"))  # Any later row takes its place.
        roll.rows[0].least = -ENDLESS
        branches.insert(0, otherwise.ops)
        clauses.append(f"otherwise, {_enclosed(otherwise.clause)}")
    dice = "a die" if roll.dice == 1 else f"{roll.dice} dice"
    if roll.minus is not None:
        dice += f", less {roll.minus.text}"
    ops: list[Op] = [roll, *switch(node.where(), roll.slot, branches)]
    return Block(f"roll {dice}: {'; '.join(clauses)}", ops)


def _enclosed(clause: str) -> str:
    return f"({clause})" if "; " in clause or ": " in clause else clause


_ROWS: Final = Field(dict[str, list[Any]], 'effects for each result: {"1": [...], "2-3": [...]}')

FORMS: Final[list[Form]] = [
    verb(
        "table",
        _table,
        "Rolls dice, and does the effects of the row that comes up.",
        {
            "rows": _ROWS.of("effects").needed(
                'A list of effects for each result: `"4"`, `"2-3"`, `"0 or less"`, `"6 or more"`.'
            ),
            "else": shapes.EFFECTS.optional("What happens on any other result."),
            "dice": shapes.COUNT.optional("How many are added up; 1 by default."),
            "minus": shapes.AMOUNT.optional("What is taken off the roll."),
        },
        '{"do": "table", "rows": {"1-2": [{"do": "miss_turn"}], "6": [{"do": "heal"}]}}',
    )
]
