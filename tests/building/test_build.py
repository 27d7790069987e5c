"""The build compiles again only when it must, and stops when mypyc's C is not as it expects."""

import os
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from runpy import run_path

import pytest

ROOT = Path(__file__).parents[2]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
CONFIG = SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"]
HOOK = run_path(str(ROOT / "engine/building/hook.py"))
# A file is parsed again only if its text has changed.
HOOK["cache_key"].__globals__["_imported"] = cache(lambda *args: [*HOOK["_imported"](*args)])

HOT = {"function": {"CPyDef_m___often"}, "deallocator": {"m___A_dealloc"}}
C = """#include "__native_x.h"
static CPyVTableItem m___A_vtable[3];
static void
m___A_dealloc(m___AObject *self)
{
    freeing;
}
char CPyDef_m___often(PyObject *cpy_r_world) {
    PyList_Append(); CPyList_Pop(); CPyList_PopLast(); CPyList_Clear(); PyObject_TypeCheck();
}
char CPyDef_m___seldom(PyObject *cpy_r_world) {
    playing;
}
char CPyDef_m___read(PyObject *cpy_r_node) {
    parsing;
}
char CPyDef_m_____top_level__(void) {
    importing;
}
"""


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout") / "engine"
    return shutil.copytree(ROOT / "engine", copy, ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture(scope="module")
def first_key(engine):
    return key_of(engine)


@pytest.fixture(scope="module")
def c_files():
    pytest.importorskip("mypyc")
    return run_path(str(ROOT / "engine/building/c_files.py"))


def key_of(engine):
    return HOOK["cache_key"](HOOK["plan_of"](CONFIG, engine), [], engine)


@pytest.mark.parametrize(
    ("path", "compiles"),
    [
        ("spellstack/kernel/loop.py", True),
        ("spellstack/text.py", True),  # It is plain, but compiled modules import it.
        ("spellstack/server/table.py", True),
        ("spellstack_wire/codec/reader.py", True),
        ("building/inline_ops.h", True),
        ("spellstack/games/metamancers/language.py", False),
        ("spellstack_tools/cli/main.py", False),
    ],
)
def test_only_what_goes_into_an_extension_changes_its_key(engine, first_key, path, compiles):
    source = (engine / path).read_bytes()
    (engine / path).write_bytes(source + b"\n")
    changed = key_of(engine)
    (engine / path).write_bytes(source)
    assert (changed != first_key) == compiles


def test_each_function_goes_to_one_file(c_files):
    files = c_files["divide"](C, HOT, ["runtime.c"])
    words = ["freeing", "CPyList_Clear();", "playing", "parsing", "importing", '"runtime.c"']
    homes = [[name for name, text in files.items() if word in text] for word in words]
    assert homes == [["hot"], ["hot"], ["warm"], ["cold"], ["cold"], ["hot"]]


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("CPyDef_m___often", "function"),
        ("m___A_dealloc", "deallocator"),
        ("CPyList_PopLast", "CPyList_PopLast"),
    ],
)
def test_a_name_that_mypyc_has_changed_stops_the_build(c_files, name, missing):
    with pytest.raises(SystemExit, match=missing):
        c_files["divide"](C.replace(name, "other"), HOT, [])


@pytest.mark.parametrize(("setting", "times"), [("auto", 1), ("0", 0)])
def test_the_plain_engine_says_once_how_to_get_the_fast_one(setting, times):
    settings = {"PYTHONPATH": str(ROOT / "engine"), "SPELLSTACK_COMPILE": setting}
    program = "import spellstack; spellstack.load('astral'); spellstack.load('astral')"
    command = [sys.executable, "-c", program]
    said = subprocess.run(command, env=os.environ | settings, capture_output=True, check=True)
    assert said.stderr.count(b"make install") == times
