"""JSON laid out as a person would: what fits on a line stays on one, and each step has its own."""

import json
from typing import Any

WIDTH = 100


def laid_out(value: Any) -> str:
    return _text(value, "", 0) + "\n"


def _text(value: Any, indent: str, taken: int, is_script: bool = False) -> str:
    flat = json.dumps(value, ensure_ascii=False)
    fits = len(indent) + taken + len(flat) < WIDTH
    if not isinstance(value, list | dict) or not value or (fits and not is_script):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        keys = {key: f"{json.dumps(key, ensure_ascii=False)}: " for key in value}
        parts = [keys[k] + _text(v, inner, len(keys[k]), k == "steps") for k, v in value.items()]
    else:
        parts = [_text(item, inner, 0) for item in value]
    items = value.values() if isinstance(value, dict) else value
    if not is_script and not any(isinstance(item, list | dict) for item in items):
        parts = _filled(parts, WIDTH - len(inner))
    body = ",\n".join(inner + part for part in parts)
    return f"{flat[0]}\n{body}\n{indent}{flat[-1]}"


def _filled(parts: list[str], width: int) -> list[str]:
    lines = parts[:1]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) + 2 < width:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    return lines
