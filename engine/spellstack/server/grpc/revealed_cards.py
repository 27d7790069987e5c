"""Finds the cards that an update reveals, for a spectator who may know no others."""

from collections.abc import Iterator

import spellstack
from spellstack.replay.event_log import decode_event
from spellstack.server.updates import Update
from spellstack_wire.views import Board, CardInfo, Thing


class Revealer:
    def __init__(self, game: spellstack.Game) -> None:
        self._unseen = dict(game.cards)
        self._board = game.board

    def cards_in(self, update: Update) -> tuple[CardInfo, ...]:
        """Those that no earlier update had."""
        ids = {*_card_ids(update), *_features(self._board)}
        self._board = None
        return tuple(self._unseen.pop(card) for card in sorted(ids) if card in self._unseen)


def _card_ids(update: Update) -> Iterator[str]:
    things: list[Thing | None] = []
    for event in map(decode_event, update.events):
        things += (event.subject, event.source, *event.targets)
    if view := update.view:
        for zone in update.zones:
            yield from {card.view.card for card in zone.cards}
        for item in view.stack:
            yield item.card
            things += (*item.targets, *item.chosen, *item.about)
        yield from _features(view.board)
    yield from (thing.card for thing in things if thing and thing.card)


def _features(board: Board | None) -> list[str]:
    return [*(s.feature for s in board.spots), *(t.feature for t in board.tiles)] if board else []
