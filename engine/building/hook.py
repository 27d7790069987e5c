"""The wheel's build hook: adds the extension that mypyc compiles, and keeps it for next time.

SPELLSTACK_COMPILE is 1 (compile or fail), 0 (plain Python), cached (use what was compiled
earlier, if anything) or auto, the default, which compiles wherever there is a C compiler.
pyproject.toml lists what is compiled.
"""

import ast
import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from platformdirs import user_cache_path

HERE = Path(__file__).parent
ENGINE = HERE.parent
LIBRARY = "spellstack_wire/_native__mypyc"  # As compiler.py names it.
BUILDS_KEPT = 5
NO_COMPILER = 3  # compiler.py's exit status.


class MypycHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        mode = os.environ.get("SPELLSTACK_COMPILE") or "auto"
        if mode not in ("0", "1", "auto", "cached"):
            self.app.abort(f"SPELLSTACK_COMPILE must be 0, 1, auto or cached, not {mode!r}")
        if mode == "0" or version == "editable":
            return
        plan = plan_of(self.config)
        built = self.cache() / cache_key(plan, self.metadata.build.requires)
        files = outputs(plan)
        if not all((built / file).is_file() for file in files):
            shutil.rmtree(built, ignore_errors=True)
            if mode == "cached" or not self.compile(plan, built, mode == "1"):
                return
        built.touch()
        build_data["force_include"] |= {str(built / file): file for file in files}
        build_data.update(pure_python=False, infer_tag=True)

    def cache(self) -> Path:
        """Where there is no home to write to, one that lasts for this build."""
        folder = user_cache_path("spellstack") / "builds"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
        self.scratch = TemporaryDirectory()
        return Path(self.scratch.name)

    def compile(self, plan: list[str], built: Path, must: bool) -> bool:
        self.app.display_info("Compiling the engine, which takes about a minute on two cores.")
        # In a copy: an extension left in the checkout would hide later edits to its source.
        with TemporaryDirectory() as work:
            for package in ("spellstack", "spellstack_wire"):
                shutil.copytree(ENGINE / package, Path(work, package))
            shutil.copytree(ENGINE.parent / "cards", Path(work, "spellstack", "cards"))
            Path(work, "plan.json").write_text(json.dumps(plan))
            status = subprocess.call([sys.executable, HERE / "compiler.py"], cwd=work)
            if status == NO_COMPILER:
                tell = self.app.abort if must else self.app.display_warning
                tell("Spellstack cannot be compiled: it found no C compiler, or no Python headers.")
                return False
            if status:
                self.app.abort("Compiling failed. SPELLSTACK_COMPILE=0 builds plain Python.")
            # A rename is atomic, so that another build never finds half of a file.
            staged = built.with_suffix(f".{os.getpid()}")
            shutil.move(Path(work, "built"), staged)
            with suppress(OSError):  # Another build has finished first.
                staged.rename(built)
        for old in sorted(built.parent.iterdir(), key=os.path.getmtime)[:-BUILDS_KEPT]:
            shutil.rmtree(old, ignore_errors=True)
        return True


def plan_of(config: dict[str, Any], root: Path = ENGINE) -> list[str]:
    """The source files to compile."""

    def find(patterns: list[str]) -> set[str]:
        return {path.relative_to(root).as_posix() for each in patterns for path in root.glob(each)}

    return sorted(find(config["compile"]) - find(config["keep-plain"]))


def outputs(plan: list[str]) -> list[str]:
    """The shared library, and a stub for each of its modules."""
    stems = [LIBRARY, *(source.removesuffix(".py") for source in plan)]
    return [stem + sysconfig.get_config_var("EXT_SUFFIX") for stem in stems]


def cache_key(plan: list[str], tools: list[str], root: Path = ENGINE) -> str:
    """A hash of all that goes into the extension. That includes the plain modules that it
    imports, since mypyc builds in their types and constants."""
    waiting = [root / source for source in plan]
    sources = {path: path.read_bytes() for path in (root / "building").glob("*.[ph]*")}
    while waiting:
        if (path := waiting.pop()) not in sources:
            sources[path] = path.read_bytes()
            waiting += _imported(sources[path], root)
    python = [sysconfig.get_config_var("EXT_SUFFIX"), sysconfig.get_platform(), platform.libc_ver()]
    settings = [plan, tools, python, [os.environ.get(name) for name in ("CC", "CFLAGS", "LDFLAGS")]]
    contents = sorted((str(path.relative_to(root)), text) for path, text in sources.items())
    return hashlib.sha256(repr([settings, contents]).encode()).hexdigest()[:32]


def _imported(source: bytes, root: Path) -> Iterator[Path]:
    """The file that each imported name comes from, if it is ours."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = root.joinpath(*getattr(node, "module", "").split("."))
            for name in (module.joinpath(*alias.name.split(".")) for alias in node.names):
                places = [
                    name.with_suffix(".py"),
                    module.with_suffix(".py"),
                    module / "__init__.py",
                ]
                yield from [path for path in places if path.is_file()][:1]
