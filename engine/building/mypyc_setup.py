"""The setuptools script that compiles the engine. The build hook runs it beside a copy of the
sources, with a plan.json that lists the modules and the compiler's flags."""

import json
import re
from pathlib import Path

from mypyc.build import mypycify
from setuptools import setup

OWN_HEADER = '#include "__native__engine.h"\n'
# Optimising the code that runs once, on import, would take a third of the whole build.
MODULE_BODY = re.compile(r"^char CPyDef_\w+_top_level__\(void\) \{$", re.MULTILINE)


def with_fast_paths(source: str) -> str:
    if source.count(OWN_HEADER) != 1:
        raise SystemExit("this release of mypyc lays out its C in a way that we do not know")
    source = source.replace(OWN_HEADER, Path("fastpaths.h").read_text() + OWN_HEADER)
    return MODULE_BODY.sub(r"RUNS_ONCE \g<0>", source)


def main() -> None:
    plan = json.loads(Path("plan.json").read_text())
    # One group, so that calls between modules are direct C calls that can be inlined.
    extensions = mypycify(
        ["--config-file=", "--follow-imports=silent", *plan["modules"]],
        group_name="spellstack._engine",
        opt_level="2",
        debug_level="0",
    )
    for extension in extensions:
        # A newer compiler's warnings about generated C must not stop an install.
        extension.extra_compile_args = [f for f in extension.extra_compile_args if f != "-Werror"]
    engine = extensions[0]
    engine.extra_compile_args += plan["flags"]
    engine.extra_link_args += plan["flags"]
    generated = next(Path(name) for name in engine.sources if "__native" in str(name))
    generated.write_text(with_fast_paths(generated.read_text("utf-8")), "utf-8")
    setup(name="spellstack", packages=[], ext_modules=extensions)


if __name__ == "__main__":
    main()
