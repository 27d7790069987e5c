"""`spellstack cards fuzz`: random games that force the author's cards into play."""

import argparse
import shlex
from contextlib import closing
from pathlib import Path

from msgspec import Struct, to_builtins

from spellstack import SetupError
from spellstack.cardfile.problems import Problem
from spellstack.testing.card_suite import Shelf
from spellstack.text import normal
from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.authoring.fuzz.fuzzer import RETRY_FACTOR, Finding, Fuzzer, replay_of
from spellstack_tools.cli import match
from spellstack_tools.cli.cards.card_flag import add_card_argument, card_id
from spellstack_tools.cli.cards.sources import (
    add_option_argument,
    add_source_arguments,
    read_shelves,
)
from spellstack_tools.cli.flags import common
from spellstack_tools.files import outputs
from spellstack_tools.output.progress import progress_bar

FOLDER = Path("spellstack-fuzz")


class Told(Struct, frozen=True):
    kind: str
    card: str
    file: str
    line: int | None
    field: str | None
    message: str
    replay: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_card_argument(parser, "only this card (repeatable)")
    add = parser.add_argument
    about = f"for each card, or {RETRY_FACTOR} times as many if some part of it has not worked"
    add("--games", type=common.positive, default=60, metavar="N", help=f"{about} (%(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="another gives other games (%(default)s)")
    add("--players", type=int, metavar="N", help="the number of seats (default: the fewest)")
    add_option_argument(parser)
    add(
        "--save",
        type=Path,
        default=FOLDER,
        metavar="DIR",
        help="for the replays of what it finds (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    shelves = read_shelves(args)
    chosen = [(shelf, card) for shelf in shelves for card in _cards(shelf, shelves, args.card)]
    if not chosen:
        raise SetupError("these files have no cards to fuzz")
    if args.save != FOLDER or FOLDER.exists():
        outputs.check_folder(args.save)
    fuzzers = {
        s.definition.name: Fuzzer(s, args.seed, dict(args.option), args.players) for s in shelves
    }
    findings: list[Told] = []
    with closing(progress_bar(len(chosen), "cards")) as bar:
        for shelf, card in chosen:
            for finding in fuzzers[shelf.definition.name].fuzz(card, args.games):
                findings.append(_keep(finding, shelf, args.save, len(findings) + 1))
            bar.update()
    games = sum(fuzzer.games for fuzzer in fuzzers.values())
    if args.json:
        print_json({"cards": len(chosen), "games": games, "findings": to_builtins(findings)})
        return int(bool(findings))
    for each in findings:
        place = each.file + f":{each.line}" * bool(each.line)
        say(f"{place}: {each.kind}: card {each.card}" + f", {each.field}" * bool(each.field))
        say(f"  {each.message[0].upper()}{each.message[1:].removesuffix('.')}.")
        say(f"  See it: spellstack replay {shlex.quote(each.replay)}")
    found = many(len(findings), "finding") if findings else "all of it worked, and nothing looped"
    say(f"{many(len(chosen), 'card')} in {many(games, 'game')}: {found}.")
    return int(bool(findings))


def _cards(shelf: Shelf, shelves: list[Shelf], wanted: list[str]) -> list[str]:
    if not wanted or wanted == ["all"]:
        return [entry.card.id for entry in shelf.cards()]
    found = (card_id(word, shelves) for word in wanted)
    return list(dict.fromkeys(card for card in found if card in shelf.catalogue.cards))


def _keep(finding: Finding, shelf: Shelf, folder: Path, number: int) -> Told:
    outputs.make_folder(folder)
    replay = folder / f"{finding.card}-{number}.replay.json"
    match.save(replay_of(finding), replay)
    at = _place(finding, shelf)
    return Told(
        finding.kind, finding.card, at.file, at.line, at.field, finding.message, str(replay)
    )


def _place(finding: Finding, shelf: Shelf) -> Problem:
    inside = [int(key) if key.isdecimal() else key for key in finding.path.split(".") if key]
    for file in shelf.files:
        for path, raw in file.entries("cards"):
            if normal(raw["id"]) == finding.card:
                return file.problem((*path, *inside), "")
    return Problem("a card beside these", "", field=finding.path or None)
