"""Follows a page of the manual from top to bottom, in an empty folder, as a reader would.

- A block after words that end in "`NAME.ext`:" is saved under that name.
- An `sh` block is run by bash, and any other `python` block by Python. A `diff` is applied.
- A `text` block straight after one of those must be in what it printed.
"""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from support import PATIENCE

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

BLOCK = re.compile(r"(?:`([\w/.-]+\.\w+)`:\n\n)?^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)
# These install or build. `.ci/run` and `.ci/installs` run them.
SETS_UP = re.compile(r"(make|pip|uv|git|cd|python -m venv|\.) ")
# The reader must fill these in, so a line that has one is only parsed.
PLACEHOLDER = re.compile(r"\b(HOST:PORT|CODE|[A-Z_]*TOKEN)\b")
SERVER_PORT, OTHER_PORTS = "7420", ["7443", "8786"]
# The last flag wins. A command whose output the page quotes is run as it stands.
BRIEFLY = {
    "arena": "--games 2 --option turn_limit=2",
    "bot [^c]": "--games 1",
    "bot check": "--deck kiln_rush --option turn_limit=2",
    "bench": "--rounds 1 --seconds 0.001",
    "cards fuzz": "--games 2",
    "cards playtest": "--games 2 --against kiln_rush --option turn_limit=2",
    "decks tune": "--games 1 --against kiln_rush --option turn_limit=2",
    "duel": "--option turn_limit=2",
}


class Block(NamedTuple):
    file: str
    language: str
    text: str
    quoted: str  # What the page says that it prints.


def read_blocks(page):
    text = (ROOT / page).read_text("utf-8")
    found = list(BLOCK.finditer(text))
    for block, following in zip(found, [*found[1:], None], strict=False):
        is_output = following and following[2] == "text" and following.start() == block.end() + 1
        yield Block(block[1] or "", block[2], block[3], following[3] if is_output else "")


def blocks(page, language):
    return [block.text for block in read_blocks(page) if block.language == language]


def command_lines(script):
    lines = (re.sub(r"(^|\s+)#.*", "", line) for line in script.replace("\\\n", " ").splitlines())
    return [line for line in lines if line]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


class Reader:
    def __init__(self, folder):
        self.folder = folder
        self.ports = {port: free_port() for port in [SERVER_PORT, *OTHER_PORTS]}
        self.address = f"127.0.0.1:{self.ports[SERVER_PORT]}"

    def follow(self, page):
        """Gives each block that ran, with what it printed. One shell runs them all."""
        script, ran = ["set -e"], []
        for block in read_blocks(page):
            if block.file:
                script.append(f"mkdir -p {Path(block.file).parent}")
                script.append(f"cat > {block.file} <<'END_OF_FILE'\n{block.text}END_OF_FILE")
            elif block.language == "diff":
                script.append(f"git apply <<'END_OF_FILE'\n{block.text}END_OF_FILE")
            elif block.language in ("sh", "python"):
                script += [f"exec > .printed{len(ran)}", *self._commands(block)]
                ran.append(block)
        self._run("\n".join(script))
        return [(b, (self.folder / f".printed{n}").read_text("utf-8")) for n, b in enumerate(ran)]

    def _commands(self, block):
        text = re.sub("|".join(self.ports), lambda port: self.ports[port[0]], block.text)
        if block.language == "python":
            return [f"cat > .block.py <<'END_OF_FILE'\n{text}END_OF_FILE", "python .block.py"]
        lines = [line for line in command_lines(text) if not SETS_UP.match(line)]
        return [self._adapted(line, block) for line in lines if not PLACEHOLDER.search(line)]

    def _adapted(self, line, block):
        command, background = line.removesuffix("&"), "&" * line.endswith("&")
        extra = [f for start, f in BRIEFLY.items() if re.match(f"spellstack {start}", line)]
        extra *= not block.quoted
        if re.match("spellstack (arena|cards playtest|decks tune)", line):
            extra.append("--workers 1")  # More take longer to start, and give the same games.
        if re.search("spellstack serve|--entrants", line) and "--listen" not in line:
            extra.append(f"--listen {self.address}")
        return " ".join([command, *extra, background])

    def _run(self, script):
        tools = self.folder / ".bin"
        tools.mkdir()
        launch = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m spellstack_tools.cli "$@"\n'
        (tools / "spellstack").write_text(launch)
        (tools / "spellstack").chmod(0o755)
        path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])
        settings = {"PATH": path, "SPELLSTACK_SERVER": self.address, "PYTHONUTF8": "1"}
        settings["CHECKOUT"] = str(ROOT)
        settings["XDG_STATE_HOME"] = settings["XDG_DATA_HOME"] = str(self.folder / ".state")
        log = self.folder / ".log"
        with log.open("w") as errors:
            shell = subprocess.Popen(
                ["bash", "-xc", script],
                cwd=self.folder,
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=errors,
                stderr=errors,
                start_new_session=True,
            )
        try:
            with suppress(subprocess.TimeoutExpired):
                shell.wait(PATIENCE)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)  # With the servers that the page left running.
        assert shell.wait() == 0, log.read_text("utf-8")[-3000:]
