"""How often a game's players drew, played and otherwise used each card."""

from collections import Counter, defaultdict
from typing import TypeAlias

from spellstack import Game
from spellstack.game import catalogue_of, definition_of
from spellstack.replay.file import Replay

DRAWN, PLAYED, ACTIVATED, TRIGGERED = "drawn", "played", "activated", "triggered"

Uses: TypeAlias = dict[str, dict[str, int]]  # For each card, how often it was put to each use.


def count_uses(game: Game, replay: Replay) -> list[Uses]:
    """For each seat. A card's other faces count as the card."""
    definition, cards = definition_of(game), catalogue_of(game).cards
    types = definition.vocabulary.types
    words = {"play": PLAYED, "activate": ACTIVATED, "trigger": TRIGGERED}
    words |= definition.traits.consuming_events
    fronts = {face: card for card in game.cards for face in cards[card].card.faces}
    uses = [defaultdict[str, Counter[str]](Counter) for _ in replay.players]
    # No event tells the opening hands card by card.
    start, hand = game.new(int(replay.seed)), definition.rules.hand.name
    drawn: dict[tuple[int, int | None], str | None] = {
        (seat, card.id): card.card
        for seat in range(len(uses))
        for zone in start.view(seat).zones
        if (zone.name, zone.seat) == (hand, seat)
        for card in zone.cards
    }
    for event in (entry.event for entry in replay.events):
        if event.seat is None or not (thing := event.subject) or not thing.card:
            continue
        card = fronts.get(thing.card, thing.card)
        if event.kind in ("draw", "find") and thing.id is not None:
            drawn[event.seat, thing.id] = card
        elif event.kind in words:
            uses[event.seat][card][words[event.kind]] += 1
        elif event.kind == "enter" and not types[game.cards[card].type].playable:
            uses[event.seat][card][PLAYED] += 1  # Such as a talent, which is bought.
    for (seat, _), name in drawn.items():
        uses[seat][name or ""][DRAWN] += 1
    return [dict(each) for each in uses]
