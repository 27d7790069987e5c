"""The files in v1/, as the first release wrote them, and what was noted of each at the time."""

import gzip
import json
from functools import cache
from pathlib import Path

import msgspec

FOLDER = Path(__file__).parent / "v1"
# Sentences for people, which any release may word anew.
WORDING = ("text", "ability", "name", "detail")


def unpacked(name, folder):
    """A copy of a sample in that folder, not compressed."""
    plain, path = FOLDER / name, folder / name
    packed = FOLDER / f"{name}.gz"
    path.write_bytes(plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes()))
    return path


@cache
def _notes():
    return json.loads(gzip.decompress((FOLDER / "expected.json.gz").read_bytes()))


def expected(name):
    return _notes()[name]


def facts(value):
    """As JSON, without its wording."""
    return _unworded(json.loads(msgspec.json.encode(value)))


def with_defaults(value):
    """A struct as dicts that have every field, as the first release's SDK encoded its own."""
    if isinstance(value, msgspec.Struct):
        return {name: with_defaults(getattr(value, name)) for name in value.__struct_fields__}
    return [*map(with_defaults, value)] if isinstance(value, tuple) else value


def _unworded(value):
    if isinstance(value, dict):
        is_zone = "size" in value  # Its name is no wording.
        return {key: _unworded(value[key]) for key in value if is_zone or key not in WORDING}
    return [*map(_unworded, value)] if isinstance(value, list) else value


def assert_holds(now, then, place="$"):
    """All that was there then is there now. A later release may add keys."""
    if isinstance(then, dict):
        for key in then:
            assert key in now, f"{place} has lost its {key}"
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), f"{place} has {len(now)} entries, and had {len(then)}"
        for at, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{at}]")
    else:
        assert now == then, f"{place} is {now!r}, and was {then!r}"


def sight(state):
    """All that anybody is shown of a state."""
    views = [state.view(seat) for seat in (None, *range(state.game.players))]
    return facts({"views": views, "options": [*map(state.option, state.options())]})
