"""The part of a plan that every experiment has: its bots, and its cards pinned."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

import spellstack
from spellstack import Deck
from spellstack.cardfile.catalogue import Catalogue
from spellstack.loading import setups
from spellstack.loading.definition import Definition
from spellstack_tools.arena.entrants.arguments import bot_entrant
from spellstack_tools.arena.plan import Entrant
from spellstack_tools.arena.request import time_limit
from spellstack_tools.experiment.worker import BY_APPEAL
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner.bot import find_bot


class ExperimentRequest(GameRequest, frozen=True):
    against: list[str]
    seed: int
    timeout: float | None

    def plan_fields(
        self,
        definition: Definition,
        catalogue: Catalogue,
        decks: Sequence[Deck],
        cards: Iterable[str],
        bots: Sequence[str],
    ) -> dict[str, Any]:
        """For games with those decks, into which those cards may be put."""
        seats = setups.count_players(definition, self.players, None)
        options = setups.resolve_options(definition, dict(self.option))
        needed = [*cards, *(card for deck in decks for card in cards_in(deck))]
        named = [bot for bot in bots if bot != BY_APPEAL]
        entrants = {bot: bot_entrant(bot, bot, Path(), None) for bot in named}
        return {
            "engine": spellstack.__version__,
            "entrants": tuple(entrants.get(bot) or Entrant("appeal") for bot in bots),
            "decks": (setups.pin(definition, catalogue, [decks[0]] * seats, options, needed),),
            "pool": (0,),
            "rounds": 0,
            "seed": str(self.seed),
            "timeout": time_limit(self.timeout),
            "local": all(find_bot(bot).is_python for bot in named),
        }


def cards_in(deck: Deck) -> list[str]:
    return [card for cards in deck.sections.values() for card in cards]


def with_distinct_ids(decks: Iterable[Deck]) -> list[Deck]:
    """A deck from a file may have the id of another. Their results must be kept apart."""
    versions: dict[str, list[Deck]] = {}
    renamed = []
    for deck in decks:
        if deck not in (known := versions.setdefault(deck.id, [])):
            known.append(deck)
        number = known.index(deck) + 1
        renamed.append(deck if number == 1 else replace(deck, id=f"{deck.id} #{number}"))
    return renamed
