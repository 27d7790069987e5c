"""`spellstack cards show`: cards with their rules text, on the terminal or as a page to print."""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from spellstack import SetupError
from spellstack.effects.syntax.english import spoken
from spellstack.loading.setups import deck_argument
from spellstack_clients.text.terminal import many, print_json, say, warn
from spellstack_clients.text.values import with_label
from spellstack_tools.authoring.show import listing
from spellstack_tools.authoring.show.face import CardFace
from spellstack_tools.authoring.show.listing import ListedCard
from spellstack_tools.authoring.show.page import PAGE_FILE, CardPage
from spellstack_tools.authoring.show.search import Search
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags.common import add_source_arguments, from_flags
from spellstack_tools.files import outputs
from spellstack_tools.output.console import Line, bold, paragraph, show
from spellstack_tools.output.json_writer import pretty


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.usage = "%(prog)s [PATH ...] [WORD ...] [options]"
    parser.epilog = "Words that name no file are searched for, as in: cards show slag bolt"
    add = parser.add_argument
    add("--type", action="append", default=[], help="only that type or subtype (repeatable)")
    add("--keyword", action="append", default=[], help="only with that keyword (repeatable)")
    add("--rarity", action="append", default=[], help="only of that rarity (repeatable)")
    add("--artist", action="append", default=[], help="only by that artist (repeatable)")
    add("--by-number", action="store_true", help="list them in the order of their numbers")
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
    sources = from_flags(Sources, args)
    if args.deck:
        title, pool = listing.in_deck(sources, args.deck)
    else:
        title, pool = "Cards", listing.in_files(sources)
    found = listing.matching(pool, Search(words, args.type, args.keyword, args.rarity, args.artist))
    if args.by_number:
        found = listing.by_number(found)
    if found and args.html:
        printed = listing.with_faces(found)
        cards_with_art = zip(printed, listing.pictures(printed), strict=True)
        _write_page(CardPage(title, [(c.face, art, c.copies) for c, art in cards_with_art]), args)
    if args.json:
        cards = [
            msgspec.to_builtins(each.face) | {"section": each.section, "copies": each.copies}
            for each in found
        ]
        print_json({"cards": cards})
    elif found and args.source:
        print(pretty(listing.as_card_file(listing.with_faces(found)), ensure_ascii=True), end="")
    elif not args.html:
        show(_lines(listing.without_faces(found)))
    return int(not found)


def _is_path(word: str) -> bool:
    return Path(word).name != word or word.lower().endswith(".json") or os.path.lexists(word)


def _write_page(page: CardPage, args: argparse.Namespace) -> None:
    outputs.save(args.html, PAGE_FILE, page.html().encode())
    for name in page.hard_to_read:
        warn(f"{name} has so much text that it is hard to read at this size.")
    if not args.json:
        size = f"{many(len(page.cards), 'card')} on {many(len(page.pages), 'page')}"
        say(f"Wrote {args.html}: {size}. Print it from a browser, at 100%.")


def _lines(found: list[ListedCard]) -> Iterator[Line]:
    has_many_games = len({each.face.game for each in found}) > 1
    for at, each in enumerate(found):
        if at:
            yield ""
        if each.section and not (at and each.section == found[at - 1].section):
            yield bold(spoken(each.section).upper())
        face, copies = each.face, f"{each.copies} x " if each.section else ""
        yield bold(f"{copies}{face.name} ({face.id}{f', {face.game}' if has_many_games else ''})")
        for text in _paragraphs(face):
            yield from paragraph(text, indent="  ")
        for other in each.other_faces():
            yield bold(f"  {other.face.name} ({other.face.id})")
            for text in _paragraphs(other.face):
                yield from paragraph(text, indent="    ")
    if len(found) > 1:
        yield from ("", f"{many(sum(each.copies for each in found), 'card')}.")


def _paragraphs(face: CardFace) -> list[str]:
    prices = {"cost": face.cost, **face.details}
    facts = [f"{spoken(key).capitalize()}: {text}" for key, text in prices.items() if text]
    stats = ", ".join(f"{spoken(stat)} {number}" for stat, number in face.stats.items())
    heading = " | ".join(filter(None, [face.type_line, *facts, stats.capitalize()]))
    flavor = face.flavor and f"~ {' '.join(face.flavor.split())}"
    texts = face.text.expandtabs().splitlines()
    if face.text != face.generated_text:
        texts += with_label(face.generated_text).expandtabs().splitlines()
    picture = face.art and f"Picture: {face.art}"
    meta = f"Meta: {json.dumps(face.meta, ensure_ascii=False)}" if face.meta else ""
    last = " | ".join(filter(None, [*face.credits, picture]))
    return [text for text in (heading, *texts, flavor, last, meta) if text]
