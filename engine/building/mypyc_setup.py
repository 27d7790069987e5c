"""The setuptools script that compiles the engine. The build hook runs it beside a copy of the
sources, with a plan.json that lists the extensions' modules and the compiler's flags."""

import json
import re
from pathlib import Path
from typing import Any

from mypyc.build import mypycify
from setuptools import setup

OWN_HEADER = re.compile(r'^#include "__native_\w+\.h"$', re.MULTILINE)
# Optimising the code that runs once, on import, would take a third of the whole build.
MODULE_BODY = re.compile(r"^char CPyDef_\w+_top_level__\(void\) \{$", re.MULTILINE)


def with_fast_paths(source: str) -> str:
    if not (header := OWN_HEADER.search(source)):
        raise SystemExit("this release of mypyc lays out its C in a way that we do not know")
    source = source[: header.start()] + Path("fastpaths.h").read_text() + source[header.start() :]
    return MODULE_BODY.sub(r"RUNS_ONCE \g<0>", source)


def extensions_for(name: str, modules: list[str], flags: list[str]) -> list[Any]:
    # One group, so that calls between modules are direct C calls that can be inlined.
    extensions = mypycify(
        ["--config-file=", "--follow-imports=silent", *modules],
        group_name=name,
        target_dir=f"build/{name}",
        opt_level="2",
        debug_level="0",
    )
    for extension in extensions:
        # A newer compiler's warnings about generated C must not stop an install.
        extension.extra_compile_args = [f for f in extension.extra_compile_args if f != "-Werror"]
    shared = extensions[0]  # The others are stubs that load it.
    shared.extra_compile_args += flags
    shared.extra_link_args += flags
    generated = next(Path(source) for source in shared.sources if "__native" in str(source))
    generated.write_text(with_fast_paths(generated.read_text("utf-8")), "utf-8")
    return extensions


def main() -> None:
    plan = json.loads(Path("plan.json").read_text())
    extensions = [
        extension
        for name, modules in plan["extensions"].items()
        for extension in extensions_for(name, modules, plan["flags"])
    ]
    setup(name="spellstack", packages=[], ext_modules=extensions)


if __name__ == "__main__":
    main()
