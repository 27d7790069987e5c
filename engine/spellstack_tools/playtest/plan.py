"""An arena's plan in which several versions of a deck meet the same opponents and seeds."""

from collections import Counter, defaultdict
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from spellstack import Game, Setup
from spellstack.loading.registry import find_game
from spellstack.replay.packed import PackedReplay
from spellstack.text import normal
from spellstack_tools.arena.plan import Lineup, Plan

TESTED = 0  # The entrant that plays the deck under test.
DRAWN, PLAYED = "drawn", "played"

Uses: TypeAlias = dict[str, dict[str, int]]  # For each card, how often it was put to each use.


class PlaytestPlan(Plan, frozen=True, dict=True):
    """Each trial has a run of games to itself. The `pool` holds the opponents.

    A trial is a list of decks that take turns, and nearly always a list of one.
    """

    trials: tuple[tuple[int, ...], ...] = ()

    @property
    def games(self) -> int:
        return self.length * len(self.trials)

    @property
    def length(self) -> int:
        return 2 * self.rounds

    def lineup(self, number: int) -> Lineup:
        trial, game = divmod(number - 1, self.length)
        round_, swapped = divmod(game, 2)
        lap, opponent = divmod(round_, len(self.pool))
        sides = self.trials[trial][lap % len(self.trials[trial])], self.pool[opponent]
        entrants = tuple((seat + swapped) % 2 for seat in range(self.decks[0].players))
        return Lineup(number, entrants, tuple(sides[entrant] for entrant in entrants))

    def deal(self, number: int) -> int:
        return super().deal((number - 1) % self.length + 1)

    def setup(self, decks: tuple[int, ...]) -> Setup:
        """A card that is varied is so for the opponent too. Such versions are listed last."""
        setup = super().setup(decks)
        latest = {normal(card["id"]): card for card in self.decks[max(decks)].cards}
        return replace(setup, cards=tuple(latest.get(normal(c["id"]), c) for c in setup.cards))

    def attachment(self, lineup: Lineup, replay: PackedReplay, game: Game) -> bytes:
        """In place of the replay, the `Uses` of the deck under test."""
        seat = lineup.entrants.index(TESTED)
        definition = find_game(game.name)
        types = definition.vocabulary.types
        words = {"play": PLAYED, **definition.traits.consuming_events}
        # No event tells the opening hand card by card.
        zones = {
            (zone.name, zone.seat): zone
            for zone in game.new(int(replay.head.seed)).view(seat).zones
        }
        hand = zones.get((definition.rules.hand.name, seat))
        drawn = {card.id: card.card for card in hand.cards} if hand else {}
        uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for event in (entry.event for entry in replay.unpack().events):
            if event.seat != seat or not (thing := event.subject) or not thing.card:
                continue
            if event.kind in ("draw", "find") and thing.id is not None:
                drawn[thing.id] = thing.card
            elif event.kind in words:
                uses[thing.card][words[event.kind]] += 1
            elif event.kind == "enter" and not types[game.cards[thing.card].type].playable:
                uses[thing.card][PLAYED] += 1  # Such as a talent, which is bought.
        for card in drawn.values():
            uses[card][DRAWN] += 1
        return msgspec.json.encode(uses)
