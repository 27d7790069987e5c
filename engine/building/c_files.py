"""Divides mypyc's C file by how often each function runs, so that few need be optimised.

Most of its 750,000 lines run once, as a module is imported or a card is read. Whatever does not
look as it did when this was written stops the build.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from mypyc.common import RUNTIME_C_FILES
from mypyc.namegen import NameGenerator

FUNCTION = re.compile(
    r"^(?:static\s)?(?P<head>\w[\w *]*[\s*](?P<name>\w+)\((?P<parameters>[^\n;]*)\))\s\{\n.*?^\}\n",
    re.MULTILINE | re.DOTALL,
)
PROTOTYPE = re.compile(r"^static [\w *]+\s(?P<name>\w+)\(.*\);$", re.MULTILINE)
VTABLE = re.compile(r"^static (CPyVTableItem \w+\[\d+\];)$", re.MULTILINE)
HEADER = re.compile(r'^#include "__native\w+\.h"\n', re.MULTILINE)
LIST_OPS = Path(__file__).with_name("list_ops.h").read_text("utf-8")


def c_names(modules: list[str], functions: Iterable[tuple[str, str]]) -> dict[str, bool]:
    """The C functions behind some Python ones, each with whether it must be there."""
    mangle = NameGenerator([modules], separate=False).private_name
    names = {}
    for module, function in functions:
        names[f"CPyDef_{mangle(module, function)}"] = True
        owner, _, method = function.rpartition(".")
        if method == "__init__":  # Its objects are also allocated and freed.
            kind, setup = mangle(module, owner), mangle(module, f"__mypyc__{owner}_setup")
            names |= {f"CPyDef_{kind}": True, f"{kind}_dealloc": True}
            names |= dict.fromkeys(
                [f"CPyDef_{setup}", f"CPyDef_{kind}_clear", f"{kind}_traverse"], False
            )
        elif owner == "State":  # Python calls these.
            names[f"CPyPy_{mangle(module, function)}"] = True
            names[f"{mangle(module, owner)}_get_{method}"] = False
    return names


def divide(source: str, hot_names: dict[str, bool]) -> dict[str, str]:
    """The "hot", "warm" and "cold" files."""
    hot, warm, prototypes = {}, [], []

    def take(function: re.Match[str]) -> str:
        name, definition = function["name"], function[0].removeprefix("static").lstrip()
        if name in hot_names or (name.endswith("_setup") and not function[0].startswith("static")):
            prototypes.append(f"{function['head']};\n")  # mypyc's headers lack some of these.
        if name in hot_names:
            hot[name] = definition
            return prototypes[-1]
        if _may_run_in_play(function):
            warm.append(definition)
            return ""
        return function[0]

    def declare(prototype: re.Match[str]) -> str:
        return prototype[0].removeprefix("static" * (prototype["name"] in hot))

    cold = VTABLE.sub(r"\1", PROTOTYPE.sub(declare, FUNCTION.sub(take, source)))
    # Said to be hidden, another file's variables are reached directly, as those of one file are.
    headers = "".join(
        [
            "#include <CPy.h>\n#pragma GCC visibility push(hidden)\n",
            *HEADER.findall(source),
            *(f"extern {vtable}\n" for vtable in VTABLE.findall(source)),
        ]
    )
    body = "".join(hot.values())
    missing = [name for name, needed in hot_names.items() if needed and name not in hot]
    missing += [name for name in re.findall(r"#define (\w+)", LIST_OPS) if f"{name}(" not in source]
    if missing or not warm:
        raise SystemExit(f"mypyc's C is not laid out as c_files.py expects: found no {missing}")
    # Beside the hot functions, the runtime's can be inlined.
    runtime = "".join(f"#include <{name}>\n" for name in RUNTIME_C_FILES)
    return {
        "hot": "".join([runtime, headers, LIST_OPS, *prototypes, body]),
        "warm": "".join([headers, *prototypes, *warm]),
        "cold": cold,
    }


def _may_run_in_play(function: re.Match[str]) -> bool:
    """Whatever takes a `node` reads a card's JSON, and the `CPyPy_` ones are called by Python."""
    return (
        not function[0].startswith("static")
        and function["name"].startswith("CPyDef_")
        and not function["name"].endswith(("_top_level__", "_setup", "_glue"))
        and "cpy_r_node" not in function["parameters"]
    )
