"""Compiles the extension. The build hook runs this in a folder with a copy of the sources.

It reads the source files from plan.json, and writes what it builds under built/.
"""

import gc
import json
import os
import subprocess
import sys
import sysconfig
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from c_files import c_names, divide
from mypyc.build import mypycify
from setuptools._distutils.ccompiler import new_compiler
from setuptools._distutils.sysconfig import customize_compiler
from setuptools.errors import CCompilerError

# A bot needs only the codec, and so must be able to load the library without the engine.
LIBRARY = "spellstack_wire._native"
# Nobody reads warnings about generated C, and looking for them would double the build's time.
FLAGS = ["-Wno-all", "-Werror=implicit-function-declaration", "-g0", "-fvisibility=hidden"]
GCC_FLAGS = [
    "-pipe",
    "-fno-plt",
    "-ftrack-macro-expansion=0",
    "--param=ggc-min-heapsize=500000",
    # Most branches in mypyc's C are error checks, which must not count against inlining.
    "--param=builtin-expect-probability=100",
    "--param=max-inline-insns-auto=80",
    "--param=inline-unit-growth=100",
]
LEVELS = {"hot": "-O2", "cold": "-O0", "warm": "-Og"}  # The slowest to compile first.
NO_COMPILER = 3  # The exit status that tells the hook so.
INCLUDE = sysconfig.get_path("include")
START = time.monotonic()


class Compiler:
    """The C compiler that Python was built with, or the one that CC names."""

    def __init__(self) -> None:
        self.cc: Any = new_compiler()  # Its types, where there are any, lack `compiler_so`.
        customize_compiler(self.cc)
        is_gcc = self.works(GCC_FLAGS)
        if not is_gcc and not self.works([]):
            sys.exit(NO_COMPILER)
        self.flags = FLAGS + GCC_FLAGS * is_gcc

    def works(self, flags: list[str]) -> bool:
        """It is tried on Python.h, which is thereby precompiled for the many stubs."""
        header = ["-O0", "-x", "c-header", f"{INCLUDE}/Python.h", "-o", "Python.h.gch"]
        command = [*self.cc.compiler_so, *FLAGS, *flags, "-I", INCLUDE, *header]
        try:
            return subprocess.run(command, capture_output=True, check=False).returncode == 0
        except OSError:
            return False

    def compile(self, extension: Any, source: str, level: str) -> list[str]:
        folders = [*(extension.include_dirs or ["."]), INCLUDE]
        objects: list[str] = self.cc.compile(
            [source], include_dirs=folders, extra_postargs=[*self.flags, level]
        )
        return objects

    def link(self, extension: Any, parts: list[Future[list[str]]]) -> None:
        target = f"built/{extension.name.replace('.', '/')}{sysconfig.get_config_var('EXT_SUFFIX')}"
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        self.cc.link_shared_object([path for part in parts for path in part.result()], target)


def report(stage: str) -> None:
    print(f"{time.monotonic() - START:4.0f} s  {stage}", file=sys.stderr, flush=True)


def translate(sources: list[str]) -> list[Any]:
    """The shared library, and then a stub for each module that loads it."""
    return mypycify(
        ["--config-file=", "--follow-imports=silent", *sources],
        group_name=LIBRARY,  # One group, so that calls between modules are direct.
        target_dir="c",
        include_runtime_files=False,
    )


def find_hot_functions() -> Any:
    script = str(Path(__file__).with_name("hot_functions.py"))
    # pip passes the build's own packages in PYTHONPATH.
    path = os.pathsep.join([".", os.environ.get("PYTHONPATH", ".")])
    environment = os.environ | {"PYTHONPATH": path, "SPELLSTACK_COMPILE": "0"}
    return json.loads(subprocess.check_output([sys.executable, script], env=environment))


def engine_files(library: Any, stubs: list[Any], hot: list[tuple[str, str]]) -> dict[str, str]:
    """The engine's C files, each with how far to optimise it."""
    whole, modules = Path(library.sources[0]), [stub.name for stub in stubs]
    names = c_names(modules, [each for each in hot if each[0] in modules])
    runtime = [str(Path(source).absolute()) for source in library.sources[1:]]
    for part, text in divide(whole.read_text("utf-8"), names, runtime).items():
        whole.with_stem(part).write_text(text, "utf-8")
    return {str(whole.with_stem(part)): level for part, level in LEVELS.items()}


def main() -> None:
    compiler = Compiler()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        profile = pool.submit(find_hot_functions)
        sources = json.loads(Path("plan.json").read_text())
        report(f"Translating {len(sources)} modules to C.")
        library, *stubs = translate(sources)
        files = engine_files(library, stubs, profile.result())
        jobs = {each: pool.submit(compiler.compile, library, each, files[each]) for each in files}
        links = [(library, [*jobs.values()])]
        for stub in stubs:
            links.append((stub, [pool.submit(compiler.compile, stub, stub.sources[0], "-O0")]))
        linked = [pool.submit(compiler.link, *link) for link in links]
        while wait(linked, timeout=10).not_done:
            if busy := [Path(source).name for source, job in jobs.items() if job.running()]:
                report(f"Compiling {' and '.join(busy)}.")
        for each in linked:
            each.result()
    report("Compiled.")
    gc.freeze()  # Or Python would spend seconds on freeing what mypy has made.


if __name__ == "__main__":
    try:
        main()
    except (CCompilerError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
