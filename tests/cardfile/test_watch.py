"""`spellstack cards check --watch`. Each pause between two looks makes the next change."""

import os
from types import SimpleNamespace

from cardfile.samples import creature, spell, text_of, write
from spellstack_tools.cli.main import main
from spellstack_tools.files import watcher


def watch(monkeypatch, capsys, path, changes):
    """The reports, after a Ctrl-C that follows the last change."""
    script = iter([each for change in changes for each in (change, lambda: None, lambda: None)])

    def pause(_seconds):
        if (change := next(script, None)) is None:
            raise KeyboardInterrupt
        change()

    monkeypatch.setattr(watcher, "time", SimpleNamespace(sleep=pause))  # Not other threads'.
    assert main(["cards", "check", str(path), "--watch"]) == 0
    out, err = capsys.readouterr()
    assert err == ""
    return out.split("Ctrl-C ends it.")[:-1]


def test_it_follows_a_folder_through_every_kind_of_change(monkeypatch, capsys, tmp_path):
    steps = ["p1 play test_zap", "settle", {"expect": {"p1": {"hand": 1}}}]
    scenarios = [{"name": "it", "given": {"p1": {"hand": ["test_zap"]}}, "steps": steps}]
    first = write(tmp_path, cards=[spell({"do": "draw", "amount": 1})], scenarios=scenarios)

    def replace_unseen():
        stat = first.stat()
        twin = write(tmp_path, first.read_text().replace('"amount": 1', '"amount": 2'), "new.tmp")
        os.utime(twin, ns=(stat.st_atime_ns, stat.st_mtime_ns))
        twin.replace(first)

    changes = {
        "0 passed, 1 failed": replace_unseen,
        "2 cards checked: no errors": lambda: write(tmp_path, name="b.json", cards=[creature()]),
        "a closing bracket is missing": lambda: write(tmp_path, "{", "b.json"),
        "1 card checked: no errors": (tmp_path / "b.json").unlink,
        "holds no .json files": first.unlink,
        "0 cards checked: no errors": lambda: write(tmp_path, text_of()),
    }
    reports = watch(monkeypatch, capsys, tmp_path, changes.values())
    for report, told in zip(reports, ["1 passed, 0 failed", *changes], strict=True):
        assert told in report


def test_it_waits_for_a_file_that_has_gone(monkeypatch, capsys, tmp_path):
    path = write(tmp_path)
    reports = watch(monkeypatch, capsys, path, [path.unlink, lambda: write(tmp_path)])
    assert ["no such file" in report for report in reports] == [False, True, False]


def test_it_refuses_json_and_a_path_that_is_not_there(tmp_path):
    assert main(["cards", "check", str(write(tmp_path)), "--watch", "--json"]) == 2
    assert main(["cards", "check", str(tmp_path / "absent"), "--watch"]) == 2
