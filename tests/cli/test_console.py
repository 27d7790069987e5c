"""Tables, paragraphs and progress, in a pipe and on a terminal."""

import io
import re
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout

import pytest

from spellstack_tools.output.console import bold, paragraph, show, table
from spellstack_tools.output.progress import ProgressBar, status_line

NAME, SPELLED = "[red]a[/] :smile: 1\x1b[2J\n", r"[red]a[/] :smile: 1\x1b[2J\n"
STYLE = re.compile(r"\x1b\[[\d;]*m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def _narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)


def shown(stream, make_lines):
    with redirect_stdout(stream):
        show(make_lines())
    return stream.getvalue()


def named():
    return [bold(NAME), *paragraph(NAME), *table([(NAME, "n"), (NAME, "1")], "<>")]


def test_a_name_stays_text():
    expected = [SPELLED, SPELLED, f"{SPELLED}  n", f"{SPELLED}  1"]
    assert shown(io.StringIO(), named).splitlines() == expected
    on_terminal = shown(Terminal(), named)
    assert STYLE.sub("", on_terminal).splitlines() == expected
    assert set(STYLE.findall(on_terminal)) == {"\x1b[1m", "\x1b[0m"}


@pytest.mark.parametrize(("variable", "value"), [("NO_COLOR", "1"), ("TERM", "dumb")])
def test_a_terminal_may_refuse_styles(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    assert shown(Terminal(), named) == shown(io.StringIO(), named)


def test_nothing_is_wrapped_in_a_pipe():
    long = " ".join(["word"] * 500)
    text = shown(io.StringIO(), lambda: [*paragraph(long), *table([("a", "b"), ("c", long)], "<<")])
    assert text.splitlines() == [long, "a  b", f"c  {long}"]


def test_a_table_that_is_too_wide_for_its_terminal_goes_on_below():
    rows = [
        ("bot", "first", "empty", "second"),
        ("\u706b", "x" * 20, "", "y" * 20),
        ("b", "1", "", ""),
    ]
    assert STYLE.sub("", shown(Terminal(), lambda: table(rows, "<>>>"))).splitlines() == [
        "bot                 first",
        "\u706b   xxxxxxxxxxxxxxxxxxxx",
        "b                       1",
        "",
        "bot                second",
        "\u706b   yyyyyyyyyyyyyyyyyyyy",
    ]


def test_progress_shows_only_on_a_terminal_and_what_is_said_above_it_stays_text():
    def written(stream):
        with redirect_stderr(stream):
            with closing(ProgressBar(2, "games")) as bar:
                bar.update()
                bar.say(NAME * 9)
            with status_line() as set_status:
                set_status("Timing")
        return stream.getvalue()

    said = (SPELLED.removesuffix(r"\n") + "\n") * 9 + "\n"
    assert written(io.StringIO()) == said
    assert all(part in written(Terminal()) for part in (said, "1 of 2 games", "Timing"))


def test_a_duel_and_its_bots_start_without_rich():
    modules = "spellstack_tools.cli.main, spellstack_tools.cli.duel, spellstack_tools.runner.worker"
    code = f"import sys, {modules}; sys.exit('rich' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
