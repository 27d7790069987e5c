"""The wheel's build hook: compiles the rules engine with mypyc.

SPELLSTACK_COMPILE is 1 (compile or fail), 0 (plain Python) or auto, the default, which compiles
wherever C extensions can be built. pyproject.toml lists what is compiled.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROBE = """
from setuptools import Extension, setup

probe = Extension("probe", ["probe.c"], extra_compile_args={flags!r}, extra_link_args={flags!r})
setup(name="probe", packages=[], ext_modules=[probe])
"""

# Each set is used if the compiler takes it.
TUNING = [
    # Nobody reads warnings about generated C, and looking for them would double the build's time.
    ["-w", "-Wno-all"],
    ["-ftrack-macro-expansion=0"],
    # The engine is one huge C file. This lets the compiler share it out among all the cores.
    ["-flto=auto"],
    ["-fno-plt"],
    # Most branches in mypyc's C are error checks, which must not count against inlining.
    [
        "--param=builtin-expect-probability=100",
        "--param=max-inline-insns-auto=150",
        "--param=inline-unit-growth=200",
    ],
]

NO_COMPILER = "found no working C compiler, or no Python headers"


class MypycHook(BuildHookInterface):  # type: ignore[type-arg]
    """Adds the compiled modules to the wheel, beside their sources."""

    scratch: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        mode = os.environ.get("SPELLSTACK_COMPILE") or "auto"
        if mode not in ("0", "1", "auto"):
            self.app.abort(f"SPELLSTACK_COMPILE must be 0, 1 or auto, not {mode!r}")
        if mode == "0" or version == "editable":
            return

        # Work on a copy: an extension left in the checkout would hide later edits to its source.
        self.scratch = tempfile.TemporaryDirectory(prefix="spellstack-build-")
        work = Path(self.scratch.name)

        (work / "probe.c").write_text("#include <Python.h>\nvoid PyInit_probe(void) {}\n")
        if failure := build_extensions(PROBE.format(flags=[]), work, work / "probe"):
            if mode == "1":
                self.app.abort(f"{failure}\nSPELLSTACK_COMPILE is 1, but the build {NO_COMPILER}")
            self.app.display_warning(f"Spellstack {NO_COMPILER}: building the slower plain engine")
            return

        for package in ("spellstack", "spellstack_wire"):
            shutil.copytree(Path(self.root, "engine", package), work / package)
        built = work / "built"
        here = Path(self.root, "engine", "building")
        shutil.copy(here / "fastpaths.h", work)
        plan = {"extensions": self.modules(work), "flags": accepted_flags(work)}
        (work / "plan.json").write_text(json.dumps(plan))
        script = (here / "mypyc_setup.py").read_text()
        if failure := build_extensions(script, work, built):
            self.app.abort(f"{failure}\nmypyc failed; SPELLSTACK_COMPILE=0 builds plain Python")
        for path in sorted(built.rglob("*")):
            if path.is_file():
                build_data["force_include"][str(path)] = path.relative_to(built).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            self.scratch.cleanup()

    def modules(self, work: Path) -> dict[str, list[str]]:
        """The source files of each extension, relative to `work`."""
        plain = {path for pattern in self.config["keep-plain"] for path in work.glob(pattern)}
        return {
            extension: sorted(
                path.relative_to(work).as_posix()
                for package in packages
                for path in work.glob(package if ".py" in package else f"{package}/**/*.py")
                if path.name != "__init__.py" and path not in plain
            )
            for extension, packages in self.config["compile"].items()
        }


def accepted_flags(work: Path) -> list[str]:
    return [
        flag
        for number, flags in enumerate(TUNING)
        if not build_extensions(PROBE.format(flags=flags), work, work / f"probe{number}")
        for flag in flags
    ]


def build_extensions(script: str, work: Path, target: Path) -> str | None:
    """Runs a setuptools script in `work`, and returns its output if it fails."""
    (work / "setup.py").write_text(script)
    jobs = str(os.cpu_count() or 1)
    result = subprocess.run(
        [sys.executable, "setup.py", "-q", "build_ext", "-j", jobs, "--build-lib", str(target)],
        cwd=work,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return f"{result.stdout}(exit status {result.returncode})" if result.returncode else None
