"""Fuzzes an author's cards, and gives each finding its place in their files and a replay."""

from contextlib import closing
from pathlib import Path

from msgspec import Struct

from spellstack import SetupError
from spellstack.cardfile.problems import Problem
from spellstack.replay import file as replays
from spellstack.testing.card_suite import GameFiles
from spellstack.text import normal
from spellstack_tools.authoring.fuzz.fuzzer import Finding, Fuzzer, replay_of
from spellstack_tools.authoring.sources import card_id
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.files.outputs import Output
from spellstack_tools.output.progress import ProgressBar

FOLDER = Path("spellstack-fuzz")


class SavedFinding(Struct, frozen=True):
    kind: str
    card: str
    file: str
    line: int | None
    field: str | None
    message: str
    replay: str


class Report(Struct, frozen=True):
    """The command's JSON."""

    cards: int
    games: int
    findings: list[SavedFinding]


def fuzz_cards(fuzzers: list[Fuzzer], wanted: list[str], games: int, folder: Path) -> Report:
    """There is a fuzzer for each game. With no card `wanted`, it takes all those in the files."""
    loaded_games = [fuzzer.game_files for fuzzer in fuzzers]
    chosen: list[tuple[Fuzzer, str]] = []
    for fuzzer in fuzzers:
        cards = fuzzer.game_files.ids("cards")
        if wanted and wanted != ["all"]:
            cards = list(dict.fromkeys(card_id(word, loaded_games) for word in wanted))
        chosen += [(fuzzer, card) for card in cards if card in fuzzer.game_files.catalogue.cards]
    if not chosen:
        raise SetupError("these files have no cards to fuzz")
    if folder != FOLDER or FOLDER.exists():
        outputs.check_folder(folder)
    findings: list[SavedFinding] = []
    with closing(ProgressBar(len(chosen), "cards")) as bar:
        for fuzzer, card in chosen:
            bar.update(0, f"at {card}")
            for finding in fuzzer.fuzz(card, games):
                findings.append(_save(finding, fuzzer.game_files, folder, len(findings) + 1))
            bar.update()
    return Report(len(chosen), sum(fuzzer.games for fuzzer in fuzzers), findings)


def _save(finding: Finding, game_files: GameFiles, folder: Path, number: int) -> SavedFinding:
    outputs.make_folder(folder)
    replay = folder / f"{finding.card}-{number}.replay.json"
    outputs.save_results(Output(replay, file_kinds.REPLAY, replays.dumps(replay_of(finding))))
    at = _place(finding, game_files)
    return SavedFinding(
        finding.kind, finding.card, at.file, at.line, at.field, finding.message, str(replay)
    )


def _place(finding: Finding, game_files: GameFiles) -> Problem:
    inside = [int(key) if key.isdecimal() else key for key in finding.path.split(".") if key]
    for file in game_files.files:
        for path, raw in file.entries("cards"):
            if normal(raw["id"]) == finding.card:
                return file.problem((*path, *inside), "")
    return Problem("a card beside these", "", field=finding.path or None)
