"""From BOT and deck arguments to a plan's entrants and pinned decks."""

import re
from collections import Counter
from collections.abc import Sequence
from os.path import isfile, lexists
from pathlib import Path

import spellstack
from spellstack import SetupError
from spellstack.cardfile import decklist
from spellstack.loading.registry import find_game
from spellstack.loading.setups import add_files, deck_argument
from spellstack.text import normal
from spellstack_tools.arena.entrants.sources import fingerprint
from spellstack_tools.arena.plan import Entrant
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner.bot import DEFAULT_BOT, find_bot

MOST_ENTRANTS = 256
EVERY_DECK = "all"


class Decks:
    """Pins each deck once, with the run's cards and options."""

    def __init__(self, request: GameRequest) -> None:
        self.setups: list[spellstack.Setup] = []
        self.arguments: list[str] = []  # For each of those, how it was named.
        self.notices: dict[str, None] = {}
        self._request, definition = request, find_game(request.game_name)
        self._ids = list(add_files(definition, definition.catalogue, request.cards).decks)
        self._usual = definition.default_decks[: request.players or 2]
        self._numbers: dict[str, int] = {}
        self._pinned: dict[tuple[str, str], tuple[object, str]] = {}

    def pool(self, given: Sequence[str]) -> list[str]:
        decks = [self._ids if normal(deck) == EVERY_DECK else [deck] for deck in given]
        flat = [deck for some in decks for deck in some] or self._usual
        return list({self.number(deck): deck for deck in flat}.values())

    def knows(self, word: str) -> bool:
        return normal(word) in self._ids or word.lower().endswith((".json", *decklist.SUFFIXES))

    def number(self, deck: str) -> int:
        if deck not in self._numbers:
            game = self._request.with_decks(deck)
            self.notices |= dict.fromkeys(game.notices)
            self._check_agreement(deck, game.setup)
            if game.setup not in self.setups:
                self.setups.append(game.setup)
                self.arguments.append(deck)
            self._numbers[deck] = self.setups.index(game.setup)
        return self._numbers[deck]

    def _check_agreement(self, deck: str, setup: spellstack.Setup) -> None:
        """Any two decks may meet, so an id must mean the same in all."""
        pinned = {"card": setup.cards, "keyword": setup.keywords, "effect": setup.effects}
        for kind, entries in pinned.items():
            for raw in entries:
                first, owner = self._pinned.setdefault((kind, normal(raw["id"])), (raw, deck))
                if first != raw:
                    raise SetupError(
                        f"the decks {owner} and {deck} differ on the {kind} {raw['id']}: "
                        "define it once, and give that file to --cards"
                    )


def bot_entrant(name: str, bot: str, folder: Path, deck: int | None) -> Entrant:
    find_bot(bot, folder)
    if (text := f"{name} {folder.absolute()}").encode(errors="replace").decode() != text:
        raise SetupError(f"the name or the folder of {name!a} is not UTF-8")
    return Entrant(name, bot, str(folder.absolute()), fingerprint(bot, folder), deck=deck)


def from_arguments(bots: Sequence[str], pool: Sequence[str], decks: Decks) -> list[Entrant]:
    """A BOT may end in `@DECK`. One bot with several decks in its `pool` enters with each."""
    wanted = [(given, *_split(given, decks)) for given in bots]
    if len(wanted) == 1:
        [(_, bot, deck)] = wanted
        if len(pool) > 1 and deck is None:
            wanted = [(f"{bot}@{each}", bot, each) for each in pool]
        else:
            wanted.append((DEFAULT_BOT, DEFAULT_BOT, None))
    if len(wanted) > MOST_ENTRANTS:
        raise SetupError(f"an arena takes at most {MOST_ENTRANTS} entrants, not {len(wanted)}")
    entrants, seen = [], Counter[str]()
    for given, bot, deck in wanted:
        seen[given] += 1
        name = given if seen[given] == 1 else f"{given} #{seen[given]}"
        own = None if deck is None else decks.number(deck)
        entrants.append(bot_entrant(name, bot, Path(), own))
    return entrants


def _split(given: str, decks: Decks) -> tuple[str, str | None]:
    """A command, a bot's file and a deck's file may each have an @ of their own."""
    if lexists(given):
        return given, None
    for sign in re.finditer("@", given):
        bot, deck = given[: sign.start()], given[sign.end() :]
        if isfile(deck) and (isfile(bot) or _is_python(bot)):  # noqa: PTH113
            return bot, deck_argument(deck)
    bot, at, deck = given.rpartition("@")
    if at and (decks.knows(deck) or (_is_python(bot) and not _is_python(given))):
        return bot, deck_argument(deck)
    return given, None


def _is_python(bot: str) -> bool:
    try:
        return find_bot(bot).is_python
    except SetupError:
        return False
