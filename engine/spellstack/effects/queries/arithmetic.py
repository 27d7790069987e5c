"""Amounts that are worked out from other amounts."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import AMOUNT, Form, Node, one_key
from spellstack.effects.syntax.parts import Amount
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import capped
from spellstack.kernel.world import World

_EXTREMES: Final = {"min": ["lesser", "least"], "max": ["greater", "greatest"]}
_JOINERS: Final = {"plus": "plus", "minus": "minus", "times": "times", "divide": "divided by"}


@final
class Arithmetic(Amount):
    def __init__(self, node: Node) -> None:
        self.operator: str = next(key for key in node.value if key != "round")
        rounding = node.get("round", "down")
        self.rounds_up = rounding.look_up({"down": False, "up": True}, "way to round")
        self.operands = [item.amount() for item in node[self.operator].items()]
        texts = [f"({a.text})" if isinstance(a, Arithmetic) else a.text for a in self.operands]
        if self.operator in ("times", "divide") and texts[1:] == ["2"]:
            text = f"{'twice' if self.operator == 'times' else 'half'} {texts[0]}"
        elif self.operator == "times" and len(texts) == 2 and texts[0] == "2":
            text = f"twice {texts[1]}"
        elif self.operator in _JOINERS:
            text = f" {_JOINERS[self.operator]} ".join(texts)
        else:
            text = f"the {_EXTREMES[self.operator][len(texts) > 2]} of {listed(texts)}"
        rounded = f" (rounded {rounding.word()})" if self.operator == "divide" else ""
        super().__init__(text + rounded)

    def value(self, world: World, frame: Frame) -> i64:
        world.effort += len(self.operands)
        result = self.operands[0].value(world, frame)
        for position in range(1, len(self.operands)):
            result = capped(self._combine(result, self.operands[position].value(world, frame)))
        return result

    def _combine(self, left: i64, right: i64) -> i64:
        operator = self.operator
        if operator == "plus":
            return left + right
        if operator == "minus":
            return left - right
        if operator == "times":
            return left * right
        if operator == "divide":
            if right == 0:
                return 0
            return -(-left // right) if self.rounds_up else left // right
        return min(left, right) if operator == "min" else max(left, right)


def _arithmetic(operator: str, about: str, *examples: str) -> Form:
    return one_key(AMOUNT, operator, Arithmetic, shapes.AMOUNTS, about, *examples)


FORMS: Final[list[Form]] = [
    _arithmetic("plus", "The sum of two or more.", '[1, {"times": [2, "x"]}]', '[1, "you.level"]'),
    _arithmetic("minus", "The first less the others.", '[9, "you.hand"]', '[9, "you.level"]'),
    _arithmetic("times", "Their product.", '[2, "victim.attack"]'),
    Form(
        AMOUNT,
        "divide",
        Arithmetic,
        'The first divided by the others, rounded down unless `round` is `"up"`. By 0 it gives 0.',
        {
            "divide": shapes.AMOUNTS,
            "round": shapes.WORD.of(("down", "up")).optional("Which way; down by default."),
        },
        '{"divide": ["you.hand", 2], "round": "up"}',
        '{"divide": ["you.level", 2]}',
    ),
    _arithmetic("min", "The least of them.", '[5, "you.hand"]', '[5, "you.level"]'),
    _arithmetic("max", "The greatest of them.", '[1, "victim.damage"]'),
]
