"""The buffer of one observation, and the writing of a seat's view into it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter

import numpy as np

from spellstack_clients.learning.layout import SIDES, ObservationIndex, cells_of
from spellstack_clients.text.changes import as_changed
from spellstack_wire.views import CardInfo, CardView, Deck, Thing, View


class Buffer:
    """One observation before scaling."""

    def __init__(self, index: ObservationIndex, view: View, cards: Mapping[str, CardInfo]) -> None:
        self.index = index
        self.view = view
        self.cards = cards
        self.numbers = np.zeros(len(index.features), np.float32)
        self.cells = cells_of(self.numbers)
        self.columns = index.columns
        self.width = len(index.columns)
        self.row_of: dict[int | None, int] = {}  # By object id.

    def side(self, seat: int | None) -> str:
        return SIDES[seat != self.view.seat]

    def put(self, feature: str, value: int = 1) -> None:
        position = self.index.features.get(feature)
        if position is not None:
            self.cells[position] = value

    def mark(self, row: int, column: str, value: int = 1) -> None:
        position = self.columns.get(column)
        if position is not None:
            self.cells[row * self.width + position] = value

    def write_turn(self) -> None:
        view = self.view
        self.put("turn", view.turn)
        self.put("my_turn", view.active == view.seat)
        self.put("my_priority", view.priority == view.seat)
        self.put(f"step.{view.step}")
        self.put("stack.size", len(view.stack))

    def write_players(self, decks: Sequence[Deck]) -> None:
        view = self.view
        for player in view.players:
            seat, side = player.seat, self.side(player.seat)
            for name, value in player.values.items():
                self.put(f"{side}.{name}", value)
            in_play = [(card.card, 1) for card in view.in_play(seat)]
            self.put(f"{side}.play.size", len(in_play))
            self.count(f"{side}.play", in_play)
            for section in decks[seat].sections.values():
                self.count(f"{side}.decklist", list(section.items()))
        for zone in view.zones:
            if zone.seat is not None and zone.size:
                pile = f"{self.side(zone.seat)}.{zone.name}"
                self.put(f"{pile}.size", zone.size)
                if zone.name in ("hand", self.index.spec.discard_pile):
                    self.count(pile, [(card.card, 1) for card in zone.cards])

    def count(self, pile: str, copies: list[tuple[str, int]]) -> None:
        pool, cells = self.index.pool, self.cells
        if pool:
            start = self.index.features[f"{pile}.cards.{self.index.layout.pool[0]}"]
            for card, number in copies:
                if card in pool:
                    cells[start + pool[card]] += number

    def write_cards(self) -> None:
        view, rows = self.view, self.index.rows
        self.write_hand()
        placed = self.place_in_play()
        top = view.stack[: self.index.spec.stack_rows]
        placed += [(row, item, "stack") for row, item in enumerate(top, rows["stack.1"])]
        self.row_of |= {card.id: row for row, card, _ in placed}
        for row, card, zone in placed:
            self.write_card(row, card, zone)
            for thing in _aims(card):
                if thing.id in self.row_of:
                    self.cells[self.row_of[thing.id] * self.width + self.columns["aimed_at"]] += 1
        for player in view.players:
            known = view.zone("deck", player.seat).cards
            if known:
                self.write_card(rows[f"{self.side(player.seat)}.top"], known[0], "deck")

    def write_hand(self) -> None:
        """Copies share a row, as they share their options."""
        copies: dict[str, list[CardView]] = {}
        for card in sorted(self.view.hand, key=attrgetter("card")):
            copies.setdefault(card.card, []).append(card)
        shown = list(copies.values())[: self.index.spec.hand_rows]
        for row, alike in enumerate(shown, self.index.rows["hand.1"]):
            self.write_card(row, alike[0], "hand")
            self.mark(row, "copies", len(alike))
            for card in alike:
                self.row_of[card.id] = row

    def place_in_play(self) -> list[tuple[int, CardView, str]]:
        spec = self.index.spec
        play = self.view.zone("play").cards
        placed: list[tuple[int, CardView, str]] = []
        for first, mine in (("mine.1", True), ("theirs.1", False)):
            start = self.index.rows[first]
            side = [card for card in play if (card.controller == self.view.seat) == mine]
            if spec.lanes:
                placed += [(start + card.place - 1, card, "play") for card in side if card.place]
            else:
                side.sort(key=self.rank_of)
                shown = enumerate(side[: spec.play_rows], start)
                placed += [(row, card, "play") for row, card in shown]
        return placed

    def rank_of(self, card: CardView) -> int:
        """A type that has no column, such as "custom", comes after those that do."""
        types, name = self.index.spec.types, self.cards[card.card].type
        return types.index(name) if name in types else len(types)

    def write_card(self, row: int, card: CardView, zone: str) -> None:
        cells, columns, start = self.cells, self.columns, row * self.width
        printed = self.index.printed(self.cards[card.card], zone == "play")
        cells[start : start + self.width] = printed
        self.mark(row, f"in.{zone}")
        if card.controller == self.view.seat:
            cells[start + columns["mine"]] = 1
        if card.values and zone != "play":
            for name, value in as_changed(self.cards[card.card], card).values.items():
                if name in self.index.spec.card_values:
                    self.mark(row, name, value)
        for name, value in card.values.items():
            if name in columns:
                cells[start + columns[name]] = value
            elif name.startswith("counters."):
                cells[start + columns["counters"]] += value
        for tag in card.tags:
            self.mark(row, tag.removeprefix("lost."), not tag.startswith("lost."))
        if card.ability is not None:
            self.mark(row, "ability")
        if card.place and (zone != "stack" or self.index.version > 0):
            self.mark(row, "place", card.place)
        if card.choice_text:
            self.write_choices(self.index.layout.rows[row], card)
        if card.targets or card.host:
            self.write_aims(row, _aims(card))

    def write_choices(self, row_name: str, card: CardView) -> None:
        self.put(f"{row_name}.x", card.values.get("x", 0))
        self.put(f"{row_name}.mode.{card.values.get('mode')}")

    def write_draft(self) -> None:
        draft = self.view.draft
        if draft is None or self.index.version == 0:
            return
        self.write_choices("draft", draft)
        for name in self.index.spec.draft_values:
            self.put(f"draft.{name}", draft.values.get(name, 0))
        for role, things in (("targets", draft.targets), ("chosen", draft.chosen)):
            self.put(f"draft.{role}.size", len(things))
            for name, count in Counter(map(self.name_of, things)).items():
                self.put(f"draft.{role}.{name}", count)

    def name_of(self, thing: Thing) -> str:
        """Its side or its row; empty for a card that has no row."""
        if thing.kind == "player":
            return self.side(thing.seat)
        return self.index.layout.rows[self.row_of[thing.id]] if thing.id in self.row_of else ""

    def write_aims(self, row: int, things: Sequence[Thing]) -> None:
        for thing in reversed(things):  # So that "aim.row" is left with the first.
            if thing.kind == "player":
                self.mark(row, f"aim.{self.side(thing.seat)}")
            elif thing.seat is not None:
                self.mark(row, "aim.mine" if thing.seat == self.view.seat else "aim.theirs")
            if thing.id in self.row_of:
                self.mark(row, "aim.row", self.row_of[thing.id] + 1)

    def write_thing(self, row: int, thing: Thing | None) -> None:
        """A card that has moved on since is shown as it is printed."""
        if thing is None or thing.card is None:
            return
        if card := self.view.find(thing):
            self.write_card(row, card, thing.zone or "")
            return
        self.write_printed(row, thing.card)
        self.mark(row, "mine", thing.seat == self.view.seat)

    def write_printed(self, row: int, card: str) -> None:
        start = row * self.width
        self.cells[start : start + self.width] = self.index.printed(self.cards[card], False)


def _aims(card: CardView) -> Sequence[Thing]:
    if card.host is None or card.host in card.targets:
        return card.targets
    return (card.host, *card.targets)
