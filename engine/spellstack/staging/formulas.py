"""A scenario's `parameters`, and the formulas such as "=100 - 3 * depth" that use them."""

import ast
import operator
from collections.abc import Mapping
from typing import Any

from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.shapes import CardError, Path, unknown_word
from spellstack.text import normal, quoted

MAX_LENGTH = 200
_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


def evaluated(raw: Any, parameters: Mapping[str, int], path: Path, diagnostics: Diagnostics) -> Any:
    """The JSON value, with each formula in it replaced by its number."""
    if isinstance(raw, dict):
        return {key: evaluated(raw[key], parameters, (*path, key), diagnostics) for key in raw}
    if isinstance(raw, list):
        return [evaluated(item, parameters, (*path, n), diagnostics) for n, item in enumerate(raw)]
    if not (isinstance(raw, str) and raw.lstrip().startswith("=")):
        return raw
    try:
        return _formula(raw, parameters, path)
    except CardError as error:
        if error.word not in diagnostics.lost and not diagnostics.is_invalid(("parameters",)):
            diagnostics.add(error)
    diagnostics.invalidate(path, None)
    return 1


def _formula(text: str, parameters: Mapping[str, int], path: Path) -> int:
    if len(text) > MAX_LENGTH:
        raise CardError(path, f"a formula can have at most {MAX_LENGTH} characters")
    try:
        return _number(ast.parse(text.lstrip()[1:].strip(), mode="eval").body, parameters, path)
    except ZeroDivisionError:
        raise CardError(path, f"{quoted(text)} divides by 0") from None
    except (SyntaxError, ValueError):
        advice = "use whole numbers, parameters, brackets, +, -, * and //"
        raise CardError(path, f"cannot read the formula {quoted(text)}: {advice}") from None


def _number(node: ast.expr, parameters: Mapping[str, int], path: Path) -> int:
    match node:
        case ast.Constant(int(number)) if not isinstance(number, bool):
            return number
        case ast.Name(name):
            if normal(name) not in parameters:
                raise unknown_word(path, "parameter", name, parameters)
            return parameters[normal(name)]
        case ast.UnaryOp(ast.USub(), operand):
            return -_number(operand, parameters, path)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            operands = (_number(side, parameters, path) for side in (left, right))
            return int(_OPERATIONS[type(sign)](*operands))
    raise ValueError
