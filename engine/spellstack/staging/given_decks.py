"""A scenario's `given` that is the very start of a game: a deck for each player, and a seed."""

import re
from typing import Any

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics, follow_on
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape
from spellstack.kernel.config import Config
from spellstack.kernel.errors import SetupError
from spellstack.kernel.refs import seat_name
from spellstack.kernel.world import World
from spellstack.loading.definition import Definition
from spellstack.loading.setups import count_players
from spellstack.staging.card_builder import MAX_OBJECTS
from spellstack.staging.names import card_named
from spellstack.state import new_state, world_of
from spellstack.text import normal
from spellstack_wire.views import Deck

_SEED = Field(shapes.COUNT.type | str, "a whole number, in quotes if it is large", required=False)
_DECKS = shapes.OBJECTS._replace(expected="a list with a deck for each player: [{ ... }, { ... }]")
_SECTION = shapes.COUNTS._replace(expected='counts by card, such as {"some_card": 1}')
_SHAPE = Shape({"decks": _DECKS, "seed": _SEED})
_DIGITS = re.compile(r"-?[0-9]{1,4300}")


class GivenDecks:
    """It takes the place of a `Given`. Its decks need not be legal."""

    def __init__(
        self, definition: Definition, catalogue: Catalogue, raw: Any, diagnostics: Diagnostics
    ) -> None:
        raw = diagnostics.check(_SHAPE, raw, ("given",))
        if not _DIGITS.fullmatch(str(raw.get("seed", 0))):
            diagnostics.add(shapes.mismatch(_SEED, raw["seed"], ("given", "seed")))
        try:
            self.players = count_players(definition, len(raw["decks"]), None)
        except SetupError as error:
            raise CardError(("given", "decks"), str(error)) from None
        self.definition = definition
        self.catalogue = catalogue
        self.card_ids: set[str] = set()
        self.decks = [self._deck(*each, diagnostics) for each in enumerate(raw["decks"])]
        if diagnostics.failed:
            raise follow_on()
        self.seed = int(raw.get("seed", 0))

    def build(self, config: Config, record: bool) -> World:
        return world_of(new_state(config, self.seed, record))

    def _deck(self, seat: int, raw: dict[str, Any], diagnostics: Diagnostics) -> Deck:
        path: Path = ("given", "decks", seat)
        required = self.definition.deck_sections
        fields = {name: _SECTION._replace(required=required[name]) for name in required}
        raw = diagnostics.check(Shape(fields), raw, path)
        for section, counts in raw.items():
            for card in counts:
                card_named(self.catalogue, card, (*path, section, card), diagnostics)
            if not required[section] <= sum(counts.values()) <= MAX_OBJECTS // self.players:
                span = f"{required[section]:d} to {MAX_OBJECTS // self.players}"
                diagnostics.add(CardError((*path, section), f"this section must have {span} cards"))
        sections = {
            section: {normal(card): count for card, count in counts.items() if count}
            for section, counts in raw.items()
        }
        return Deck(seat_name(seat), seat_name(seat), sections)
