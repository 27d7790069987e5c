"""The tables of json.md. The keys come from the snapshot of real runs in tests/surface, and their
meanings from json_keys.toml."""

import tomllib
from pathlib import Path

from docs.reference.markdown import code, table
from surface import read_snapshot

MEANINGS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
COMMANDS, OBJECTS = MEANINGS["commands"], MEANINGS["objects"]


def parts():
    for command, paths in read_snapshot("outputs").items():
        printed, described = set(map(_plain, paths)), _keys(COMMANDS[command])
        lacking = printed - described - {key.rpartition(".")[0] for key in described}
        assert not lacking, f"json_keys.toml lacks {command}: {lacking}"
        gone = described - printed - _keys(COMMANDS[command], only_rare=True)
        assert not gone, f"{command} no longer prints {gone}"
    return {"commands": _sections(COMMANDS), "objects": _sections(OBJECTS)}


def _plain(path):
    return path.replace("[]", "")


def _rows(section):
    """Yields each row's keys, in full, and what the file says of them."""
    for label, entry in section["keys"].items():
        first, *others = label.split(", ")
        parent, dot, _ = first.rpartition(".")
        paths = [first, *(f"{parent}{dot}{key}" for key in others)]
        yield paths, {"means": entry} if isinstance(entry, str) else entry


def _keys(section, only_rare=False):
    """Every key that a section describes, with those of the objects that it refers to."""
    found = _keys(OBJECTS[section["has"]], only_rare) if "has" in section else set()
    for paths, entry in _rows(section):
        rarity = entry.get("rare")
        inner = _keys(OBJECTS[entry["has"]], only_rare and not rarity) if "has" in entry else ()
        for path in map(_plain, paths):
            found.update(f"{path}.{key}" for key in inner)
            if not only_rare or rarity:
                found.add(path)
    return found


def _sections(sections):
    texts = []
    for title, section in sections.items():
        rows = [(_label(paths), _meaning(entry)) for paths, entry in _rows(section)]
        texts.append(f"### {title}\n")
        texts += [f"{about}\n"] if (about := _meaning(section)) else []
        texts += [table(["key", "meaning"], rows)] if rows else []
    return "\n".join(texts)


def _label(paths):
    first, *others = paths
    return code([first, *("." * ("." in path) + path.rpartition(".")[2] for path in others)])


def _meaning(entry):
    has = f"See [{entry['has']}](#{entry['has']})." if "has" in entry else ""
    return f"{entry.get('means', '')} {has}".strip()
