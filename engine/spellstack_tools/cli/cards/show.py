"""`spellstack cards show`: cards with their rules text, on the terminal or as a sheet to print."""

import argparse
import os
import shutil
import textwrap
from pathlib import Path
from typing import NamedTuple

import msgspec

from spellstack import CardFileError, SetupError
from spellstack.cardfile.catalogue import Catalogue, Entry
from spellstack.cardfile.files import FORMAT
from spellstack.effects.syntax.english import spoken
from spellstack.kernel.observer import listed
from spellstack.loading.registry import find_game
from spellstack.loading.setups import choose_decks, deck_argument
from spellstack_clients.text.terminal import BOLD, many, print_json, say, warn
from spellstack_tools.authoring.card_face import CardFace, face_of
from spellstack_tools.authoring.card_search import Search
from spellstack_tools.authoring.deck_check import DeckChecker
from spellstack_tools.cli.cards.sources import add_source_arguments, read_shelves
from spellstack_tools.files import outputs
from spellstack_tools.output.json_writer import pretty

WIDEST = 100


class Shown(NamedTuple):
    entry: Entry
    catalogue: Catalogue
    section: str | None = None  # Of its deck.
    copies: int = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.usage = "%(prog)s [PATH ...] [WORD ...] [options]"
    parser.epilog = "Words that name no file are searched for, as in: cards show slag bolt"
    add = parser.add_argument
    add("--type", action="append", default=[], help="only that type or subtype (repeatable)")
    add("--keyword", action="append", default=[], help="only with that keyword (repeatable)")
    add("--deck", type=deck_argument, help="the cards of a deck, given by its id or its file")
    add("--source", action="store_true", help="print them as a card file, to copy from")
    add("--html", type=Path, metavar="FILE", help="write a sheet to print, nine cards to a page")


def run(args: argparse.Namespace) -> int:
    words = [word for word in args.paths if not _is_path(word)]
    args.paths = [word for word in args.paths if word not in words]
    if args.html and args.html.suffix.lower() in (".json", ".txt", ".csv"):
        raise SetupError(f"--html names the page to write, such as sheet.html, not {args.html}")
    if args.source and (args.html or args.json):
        raise SetupError("--source goes with neither --html nor --json")
    title, pool = _in_deck(args) if args.deck else ("Cards", _in_files(args))
    search = Search(words, args.type, args.keyword)
    if pool:
        search.check(list(dict.fromkeys(each.catalogue for each in pool)))
    cards = [each.entry.card.info for each in pool]
    found = [pool[at] for at in search.among(cards)]
    faces = [face_of(each.entry, each.catalogue.vocabulary) for each in found]
    if not found:
        warn(search.why_none(cards) + ("" if pool else " For the cards of a deck, use --deck."))
    elif args.html:
        _write_sheet(args, title, faces, found)
    elif args.source:
        print(pretty(_card_file(found), ensure_ascii=True), end="")
    elif not args.json:
        _print_cards(faces, found)
    if args.json:
        told = [
            {**msgspec.to_builtins(face), "section": each.section, "copies": each.copies}
            for face, each in zip(faces, found, strict=True)
        ]
        print_json({"cards": told})
    return int(not found)


def _is_path(word: str) -> bool:
    return Path(word).name != word or word.lower().endswith(".json") or os.path.lexists(word)


def _in_files(args: argparse.Namespace) -> list[Shown]:
    shelves = read_shelves(args)
    if args.game:
        shelves = [shelf for shelf in shelves if shelf.definition is find_game(args.game)]
        if not shelves:
            raise SetupError(f"none of these files is for {args.game}")
    return [
        Shown(entry, shelf.catalogue)
        for shelf in shelves
        for entry in (shelf.cards() if args.paths else shelf.catalogue.cards.values())
    ]


def _in_deck(args: argparse.Namespace) -> tuple[str, list[Shown]]:
    """The deck's name, and its cards with the tokens that they can bring in."""
    if Path(args.deck).is_dir():
        raise SetupError(f"--deck takes a deck's id or its file, and {args.deck} is a folder")
    files = [*args.paths, *args.cards]
    checker = DeckChecker(args.game, files)
    if (verdict := next(checker.verdicts(args.deck), None)) is None:
        raise CardFileError(list(checker.other_errors))
    for notice in checker.notices:
        warn(notice)
    catalogue, [deck] = choose_decks(find_game(verdict.game), files, [args.deck])
    shown = [
        Shown(catalogue.cards[card_id], catalogue, section, copies)
        for section in catalogue.deck_sections
        for card_id, copies in deck.sections.get(section, {}).items()
    ]
    reached = catalogue.closure(each.entry.card.id for each in shown)
    return deck.name, shown + [Shown(e, catalogue, "tokens") for e in reached if e.card.token]


def _card_file(found: list[Shown]) -> dict[str, object]:
    games = sorted({each.catalogue.vocabulary.rules.name for each in found})
    if len(games) > 1:
        raise SetupError(f"these cards are for {listed(games)}: pick one with --game")
    cards = {each.entry.card.id: each.entry.raw for each in found}
    return {"format": FORMAT, "game": games[0], "cards": list(cards.values())}


def _write_sheet(
    args: argparse.Namespace, title: str, faces: list[CardFace], found: list[Shown]
) -> None:
    from spellstack_tools.authoring.card_page import PAGE_FILE, CardPage

    sheet = CardPage(title, [(face, each.copies) for face, each in zip(faces, found, strict=True)])
    outputs.save(args.html, PAGE_FILE, sheet.html().encode())
    for name in sheet.hard_to_read:
        warn(f"{name} has so much text that it is hard to read at this size.")
    if not args.json:
        size = f"{many(len(sheet.cards), 'card')} on {many(len(sheet.pages), 'page')}"
        say(f"Wrote {args.html}: {size}. Print it from a browser, at 100%.")


def _print_cards(faces: list[CardFace], found: list[Shown]) -> None:
    width = min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST)
    has_many_games = len({face.game for face in faces}) > 1
    section = None
    for at, (face, each) in enumerate(zip(faces, found, strict=True)):
        if at:
            say()
        if each.section and each.section != section:
            section = each.section
            say(spoken(section).upper(), BOLD)
        copies = f"{each.copies} x " if each.section else ""
        say(f"{copies}{face.name} ({face.id}{f', {face.game}' if has_many_games else ''})", BOLD)
        for paragraph in _paragraphs(face):
            for line in textwrap.wrap(paragraph, max(width - 2, 20)):
                say(f"  {line}")
    if len(faces) > 1:
        say()
        say(f"{many(sum(each.copies for each in found), 'card')}.")


def _paragraphs(face: CardFace) -> list[str]:
    prices = {"cost": face.cost, **face.details}
    facts = [f"{spoken(key).capitalize()}: {text}" for key, text in prices.items() if text]
    stats = ", ".join(f"{spoken(stat)} {number}" for stat, number in face.stats.items())
    heading = " | ".join(filter(None, [face.type_line, *facts, stats.capitalize()]))
    return [heading, *face.text.splitlines(), f"~ {face.flavor}" if face.flavor else ""]
