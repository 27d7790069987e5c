"""What the loader and the author's tools must know of a game that goes beyond the kit's rules."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.world import World


@dataclass(frozen=True)
class ScenarioExtension:
    """A key of a game's own in a scenario's `given` and `expect`, such as how its map lies.

    `stage` comes last in building a position, with an empty object if the key is absent. It and
    `differences` may raise a CardError. The paths of their errors start inside the key.
    """

    key: str
    field: Field
    stage: Callable[[World, Any, Diagnostics], None]
    differences: Callable[[World, Any], list[str]]  # From what is expected.


@dataclass(frozen=True, kw_only=True)
class Traits:
    shares_cards: bool = False  # Every card is in every game, whatever the players' decks hold.
    pawn_section: str = ""  # The section of a deck whose one card is its player on the board.
    # The kinds of event, besides drawing and playing, that use a card up, each with its word.
    consuming_events: dict[str, str] = field(default_factory=dict)
    letter: str = ""  # Its letter in the reference, if not its initial.

    # For scenarios

    priority_verbs: tuple[str, ...] = ("play", "activate")  # Of its options there, besides "pass".
    answer_words: tuple[str, ...] = ()  # The words of its own that a step may `choose`.
    # What each player has unless `given` says otherwise.
    scenario_deck: dict[str, dict[str, int]] = field(default_factory=dict)
    steps_without_priority: tuple[str, ...] = ()  # Those that one may start in.
    derived_values: tuple[str, ...] = ()  # What `Rules.sheet` works out, which one may expect.
    scenario_extension: ScenarioExtension | None = None

    # For the fuzzer

    # A card that lets a player afford anything, if a free spell will not do.
    resource_card: dict[str, object] = field(default_factory=dict)
    quick_options: dict[str, str] = field(default_factory=dict)  # Options for half of its games.
