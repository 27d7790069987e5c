"""Divides mypyc's C file by how often each function runs, so that few need be optimised.

Most of its 750,000 lines run once, as a module is imported or a card is read. Whatever does not
look as it did when this was written stops the build.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mypyc.namegen import NameGenerator

FUNCTION = re.compile(
    r"^(?:static\s)?(?P<head>\w[\w *]*[\s*](?P<name>\w+)\((?P<parameters>[^\n;]*)\))\s\{\n.*?^\}\n",
    re.MULTILINE | re.DOTALL,
)
PROTOTYPE = re.compile(r"^static [\w *]+\s(?P<name>\w+)\(.*\);$", re.MULTILINE)
VTABLE = re.compile(r"^static (CPyVTableItem \w+\[\d+\];)$", re.MULTILINE)
HEADER = re.compile(r'^#include "__native\w+\.h"\n', re.MULTILINE)
RULES = ("spellstack.kernel", "spellstack.effects", "spellstack.ai", "spellstack.games")
INLINE_OPS = Path(__file__).with_name("inline_ops.h").read_text("utf-8")


def c_names(modules: list[str], functions: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """What mypyc would call the C functions behind some Python ones, by their kind."""
    mangle = NameGenerator([modules], separate=False).private_name
    names = defaultdict(set)
    for module, function in functions:
        owner, _, method = function.rpartition(".")
        own, kind = mangle(module, function), mangle(module, owner)
        found = {"function": f"CPyDef_{own}"}
        if method == "__init__":  # Its objects are also allocated and freed.
            found |= {
                "constructor": f"CPyDef_{kind}",
                "allocator": f"CPyDef_{mangle(module, f'__mypyc__{owner}_setup')}",
                "deallocator": f"{kind}_dealloc",
                "clearer": f"CPyDef_{kind}_clear",
                "traverser": f"{kind}_traverse",
            }
        elif not module.startswith(RULES):  # Python calls these.
            found |= {"wrapper": f"CPyPy_{own}", "getter": f"{kind}_get_{method}"}
        for role, name in found.items():
            names[role].add(name)
    return names


def divide(source: str, names: dict[str, set[str]], runtime: list[str]) -> dict[str, str]:
    """The "hot", "warm" and "cold" files. `runtime` names mypyc's own C files."""
    hot_names = {name for kind in names.values() for name in kind}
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
    missing = [kind for kind in names if names[kind].isdisjoint(hot)]
    missing += [
        name for name in re.findall(r"#define (\w+)", INLINE_OPS) if f"{name}(" not in source
    ]
    if missing or not warm:
        raise SystemExit(f"mypyc's C is not laid out as c_files.py expects: found no {missing}")
    # Beside the hot functions, the runtime's can be inlined.
    included = "".join(f'#include "{name}"\n' for name in runtime)
    return {
        "hot": "".join([included, headers, INLINE_OPS, *prototypes, body]),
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
