"""The unchanging part of a game, which all its states share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import i64

from spellstack.kernel import needs
from spellstack.kernel.definitions import Setting, Zone
from spellstack.kernel.refs import NOBODY

if TYPE_CHECKING:
    from spellstack.kernel.hooks import Hook
    from spellstack.kernel.objects import Card
    from spellstack.kernel.rules import Rules
    from spellstack.kernel.world import World

# Effort counts objects and hooks looked at, so that one step cannot hide endless work (K17).
EFFORT_PER_STEP: Final = 16
MIN_EFFORT_LIMIT: Final = 100_000  # So that one move on an ordinary board never passes it.


def kernel_settings(turn_limit: i64) -> list[Setting]:
    return [
        Setting("always_ask", False, "ask even when there is one option"),
        Setting("turn_limit", turn_limit, "turns before the game is drawn", 1),
        Setting("play_limit", 1_000, "voluntary plays by one player in one turn", 1),
        Setting("work_limit", 1_000_000, "effect steps in one turn before a draw", 1),
        Setting("object_limit", 20_000, "objects in being before a draw", 1),
    ]


@final
class Config:
    def __init__(
        self,
        rules: Rules,
        revision: i64,
        players: i64,
        options: dict[str, int],
        cards: dict[str, Card],
        decks: list[dict[str, list[Card]]],
        components: dict[str, Any],
        evaluator: Any,
        game: Any,
    ) -> None:
        self.rules = rules
        self.revision = revision  # Stored games are replayed, so a correction must ask for it.
        self.players = players
        self.options = options
        self.cards = cards
        # In order of id, and each id's place there. A sample sorts ints faster than it would ids.
        self.sorted_cards = [cards[card_id] for card_id in sorted(cards)]
        self.card_ranks = {card_id: rank for rank, card_id in enumerate(sorted(cards))}
        self.decks = decks  # For each seat, the cards in each section of its deck.
        self.components = components  # Such as a map. Only the rules know what they are.
        # The kernel only keeps these two, for `State`: the game's `Evaluator`, and the `Game`.
        self.evaluator = evaluator
        self.game = game
        self.initial_world: World | None = None  # What `Rules.set_up` makes, once it is needed.

        self.always_ask = bool(options["always_ask"])
        self.turn_limit: i64 = options["turn_limit"]
        self.play_limit: i64 = options["play_limit"]
        self.work_limit: i64 = options["work_limit"]
        self.effort_limit = max(self.work_limit * EFFORT_PER_STEP, MIN_EFFORT_LIMIT)
        self.object_limit: i64 = options["object_limit"]

        self.needs = needs.Needs()
        for card in self.sorted_cards:
            self.needs.include(card.needs)
        features = self.needs.features
        self.restricts = features & needs.RESTRICTIONS != 0
        self.has_tolls = features & needs.TOLLS != 0
        self.permits = features & needs.PERMISSIONS != 0
        self.has_life_counters = any(card.life_counter for card in self.sorted_cards)
        self.orders_replacements = features & needs.FIRSTS != 0
        self.names_cards = features & needs.NAMES != 0
        self.has_layers = features & needs.LAYERS != 0
        self.alters = features & (needs.ALTERATIONS | needs.LAYERS | needs.PERMISSIONS) != 0
        self.tracks_moves = self.alters or features & needs.MOVES != 0
        self.first_hooks: list[list[Hook]] = rules.first_hooks(self.needs)
        self.variants: dict[tuple[object, ...], Card] = {}  # A cache: see `alterations.py`.

        shared = [zone for zone in rules.zones if zone.shared]
        own = [zone for zone in rules.zones if not zone.shared]
        self.pile_zones: list[Zone] = shared + own * players
        self.pile_seats = [NOBODY] * len(shared) + [seat for seat in range(players) for _ in own]
        self.pile_observers = [
            zone.seen_by(seat) for zone, seat in zip(self.pile_zones, self.pile_seats, strict=True)
        ]

    def piles_of(self, zone: Zone) -> i64:
        if zone.shared:
            return 1
        return self.players
