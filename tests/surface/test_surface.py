"""Nothing public changes by accident, and the manual has all of it."""

import re
from importlib import import_module

import pytest

from surface import flags, outputs, python, read_snapshot, words

PARTS = {"python": python, "flags": flags, "words": words}
MANUAL = "".join(page.read_text("utf-8") for page in (python.ROOT / "docs").rglob("*.md"))
QUOTED = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`+[^`]+`+", MANUAL))))
# It explains each field of the views and events.
PROTOCOL = set(
    re.findall(r"(\w+) = \d", (python.ROOT / "proto/spellstack/v1/game.proto").read_text())
)


def facts(snapshot):
    return {*snapshot, *(f"{name}: {fact}" for name in snapshot for fact in snapshot[name])}


def check(snapshot, found):
    gone, new = sorted(facts(snapshot) - facts(found)), sorted(facts(found) - facts(snapshot))
    assert (gone, new) == ([], []), (
        f"The public surface has changed. Gone: {gone}. New: {new}. "
        "If you mean it, run `make generate` and add an entry to CHANGELOG.md."
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    outputs.write_inputs(made := tmp_path_factory.mktemp("outputs"))
    return made


@pytest.mark.parametrize("part", PARTS)
def test_the_surface_matches_its_snapshot(part):
    check(read_snapshot(part), PARTS[part].surface())


@pytest.mark.parametrize("case", outputs.CASES)
def test_json_keys_match_their_snapshot(case, folder):
    check({case: read_snapshot("outputs").get(case, [])}, {case: outputs.keys(case, folder)})


def test_every_command_with_json_has_a_snapshot():
    printing = {name for name, given in flags.surface().items() if "--json" in given}
    recorded = {f"spellstack {case}" for case in outputs.CASES}
    assert printing - recorded == outputs.NO_KEYS_OF_THEIR_OWN
    assert set(read_snapshot("outputs")) == set(outputs.CASES)


@pytest.mark.parametrize("module", python.MODULES)
def test_the_installed_build_has_each_name(module):
    exported = import_module(module)
    assert [name for name in exported.__all__ if not hasattr(exported, name)] == []


def test_the_manual_has_every_flag():
    given = {flag.split()[0] for each in read_snapshot("flags").values() for flag in each}
    assert {flag for flag in given if flag.startswith("--")} - QUOTED == set()


def test_the_manual_has_every_json_key():
    keys = {path.split(".")[-1] for paths in read_snapshot("outputs").values() for path in paths}
    assert keys - QUOTED - PROTOCOL == set()


def test_the_manual_has_every_python_name():
    assert {
        re.findall(r"\w+", name)[-1] for name in read_snapshot("python")
    } - QUOTED - PROTOCOL == {"__getitem__"}


@pytest.mark.parametrize("signature", ["(a, b=1, *, c, d=None)", "(a, *more, b='x', **named)"])
def test_a_signature_is_recorded_whole(signature):
    assert python.signatures_in(f"def f{signature}: ...") == {"f": [signature]}
