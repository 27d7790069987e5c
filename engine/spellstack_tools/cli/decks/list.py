"""`spellstack decks list`: the built-in decks, or those in some files."""

import argparse
from collections.abc import Iterator

from msgspec import Struct

from spellstack.loading.registry import find_game, title_of
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags.common import add_source_arguments, from_flags
from spellstack_tools.output.console import Line, bold, paragraph, show_result


class ListedDeck(Struct):
    id: str
    name: str
    game: str
    about: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> int:
    decks = [
        ListedDeck(deck.id, deck.name, files.definition.name, deck.about)
        for files in from_flags(Sources, args).each_game()
        if not args.game or files.definition is find_game(args.game)
        for deck in files.decks()
    ]
    show_result(args.json, {"decks": decks}, _lines(decks) if decks else ["There are no decks."])
    return 0


def _lines(decks: list[ListedDeck]) -> Iterator[Line]:
    for at, deck in enumerate(decks):
        if not at or deck.game != decks[at - 1].game:
            yield from [""] * bool(at)
            yield bold(f"{title_of(deck.game)} (--game {deck.game})")
        yield f"  {deck.id}: {deck.name}"
        yield from paragraph(deck.about, "      ") if deck.about else ()
