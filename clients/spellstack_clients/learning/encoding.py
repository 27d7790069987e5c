"""From a seat's view and options to arrays. The engine's structs and the SDK's serve alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import attrgetter, index
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from spellstack import IllegalOption
from spellstack_clients.learning.layout import CEILING, EXTRA_ROWS, SIDES, lay_out
from spellstack_clients.learning.terms import terms_of

if TYPE_CHECKING:
    import spellstack
    from spellstack_clients import sdk

    CardInfo: TypeAlias = spellstack.CardInfo | sdk.CardInfo
    CardView: TypeAlias = spellstack.CardView | sdk.CardView
    Deck: TypeAlias = spellstack.Deck | sdk.Deck
    Option: TypeAlias = spellstack.Option | sdk.Option
    Thing: TypeAlias = spellstack.Thing | sdk.Thing
    View: TypeAlias = spellstack.View | sdk.View

Observation: TypeAlias = dict[str, NDArray[Any]]
Answers: TypeAlias = dict[int, int]  # For each legal action, its option's position, or NEXT_PAGE.
NEXT_PAGE = -1


def _positions(names: Sequence[str]) -> dict[str, int]:
    return {name: position for position, name in enumerate(names)}


class Encoder:
    """One game's layout, indexed for writing."""

    def __init__(self, game: str, pool: tuple[str, ...]) -> None:
        self.terms = terms_of(game)
        self.layout, units = lay_out(game, pool)
        self.features = _positions(self.layout.features)
        self.actions = _positions(self.layout.actions)
        self.rows = _positions(self.layout.rows)
        self.columns = _positions(self.layout.columns)
        self.pool = _positions(pool)
        self._game = game
        self._units = np.array(units, np.float32)
        self._printed: dict[tuple[str, bool], tuple[CardInfo, memoryview[float]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self._game, self.layout.pool)

    def encode(
        self,
        view: View,
        options: Sequence[Option],
        cards: Mapping[str, CardInfo],
        decks: Sequence[Deck],
        page: int,
    ) -> tuple[Observation, Answers]:
        sheet = _Sheet(self, view, cards)
        sheet.write_moment()
        sheet.write_players(decks)
        sheet.write_cards()
        answers = sheet.write_question(options, page)
        numbers = sheet.numbers
        numbers /= self._units
        numbers.clip(0, CEILING, out=numbers)
        mask = np.zeros(len(self.actions), np.int8)
        mask.put(list(answers), 1)
        return {"observation": numbers, "action_mask": mask}, answers

    def checked(self, action: Any) -> int:
        """An action as an int, legal or not."""
        try:
            if not isinstance(action, bool) and 0 <= index(action) < len(self.actions):
                return index(action)
        except TypeError:
            pass
        raise IllegalOption(
            f"{action!r} is no action: give an int from 0 to {len(self.actions) - 1}"
        )

    def answer(self, answers: Answers, action: Any) -> int:
        number = self.checked(action)
        if number not in answers:
            names = self.layout.actions
            legal = ", ".join(f"{each} ({names[each]})" for each in sorted(answers))
            raise IllegalOption(
                f"action {number} ({names[number]}) is not legal now; the mask allows {legal}"
            )
        return answers[number]

    def printed(self, info: CardInfo, in_play: bool) -> memoryview[float]:
        """A row with what is printed on a card. Another game may print that id differently."""
        known = self._printed.get((info.id, in_play))
        if known is None or known[0] != info:
            known = self._printed[info.id, in_play] = info, self._print(info, in_play)
        return known[1]

    def _print(self, info: CardInfo, in_play: bool) -> memoryview[float]:
        terms = self.terms
        cells = {name: info.values.get(name, 0) for name in terms.card_values}
        cells |= {"present": 1, "copies": 1, f"type.{info.type}": 1}
        cells[f"printed_{terms.toughness}"] = cells[terms.toughness]
        number = self.pool.get(info.id, -1) + 1
        cells |= {f"id.{bit}": number >> bit & 1 for bit in range(number.bit_length())}
        for keyword in info.keywords:
            name, _, amount = keyword.partition(" ")
            if name in terms.keywords or (name in terms.gainable_keywords and not in_play):
                cells[name] = int(amount) if amount.isdecimal() else 1
        return _cells(np.array([cells.get(name, 0) for name in self.columns], np.float32))


def _cells(numbers: NDArray[np.float32]) -> memoryview[float]:
    """Single numbers are several times quicker to write through this than through NumPy."""
    return numbers.data.cast("B").cast("f")


class _Sheet:
    """One observation as it is written, before scaling."""

    def __init__(self, encoder: Encoder, view: View, cards: Mapping[str, CardInfo]) -> None:
        self.encoder = encoder
        self.view = view
        self.cards = cards
        self.numbers = np.zeros(len(encoder.features), np.float32)
        self.cells = _cells(self.numbers)
        self.columns = encoder.columns
        self.width = len(encoder.columns)
        self.row_of: dict[int | None, int] = {}  # By object id.

    def side(self, seat: int | None) -> str:
        return SIDES[seat != self.view.seat]

    def put(self, feature: str, value: int = 1) -> None:
        position = self.encoder.features.get(feature)
        if position is not None:
            self.cells[position] = value

    def mark(self, row: int, column: str, value: int = 1) -> None:
        position = self.columns.get(column)
        if position is not None:
            self.cells[row * self.width + position] = value

    # The position

    def write_moment(self) -> None:
        view = self.view
        self.put("turn", view.turn)
        self.put("my_turn", view.active == view.seat)
        self.put("my_priority", view.priority == view.seat)
        self.put(f"step.{view.step}")
        self.put("stack.size", len(view.stack))

    def write_players(self, decks: Sequence[Deck]) -> None:
        view = self.view
        play = view.zone("play").cards
        for player in view.players:
            seat, side = player.seat, self.side(player.seat)
            for name, value in player.values.items():
                self.put(f"{side}.{name}", value)
            in_play = [(card.card, 1) for card in play if card.controller == seat]
            self.put(f"{side}.play.size", len(in_play))
            self.count(f"{side}.play", in_play)
            for section in decks[seat].sections.values():
                self.count(f"{side}.decklist", list(section.items()))
        for zone in view.zones:
            if zone.seat is not None and zone.size:
                pile = f"{self.side(zone.seat)}.{zone.name}"
                self.put(f"{pile}.size", zone.size)
                if zone.name in ("hand", self.encoder.terms.discard_pile):
                    self.count(pile, [(card.card, 1) for card in zone.cards])

    def count(self, pile: str, copies: list[tuple[str, int]]) -> None:
        pool, cells = self.encoder.pool, self.cells
        if pool:
            start = self.encoder.features[f"{pile}.cards.{self.encoder.layout.pool[0]}"]
            for card, number in copies:
                if card in pool:
                    cells[start + pool[card]] += number

    def write_cards(self) -> None:
        view, rows = self.view, self.encoder.rows
        self.write_hand()
        placed = self.place_in_play()
        top: Sequence[CardView] = view.stack[: self.encoder.terms.stack_rows]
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
        hand: Sequence[CardView] = self.view.zone("hand", self.view.seat).cards
        for card in sorted(hand, key=attrgetter("card")):
            copies.setdefault(card.card, []).append(card)
        shown = list(copies.values())[: self.encoder.terms.hand_rows]
        for row, alike in enumerate(shown, self.encoder.rows["hand.1"]):
            self.write_card(row, alike[0], "hand")
            self.mark(row, "copies", len(alike))
            for card in alike:
                self.row_of[card.id] = row

    def place_in_play(self) -> list[tuple[int, CardView, str]]:
        terms = self.encoder.terms
        play: Sequence[CardView] = self.view.zone("play").cards
        placed: list[tuple[int, CardView, str]] = []
        for first, mine in (("mine.1", True), ("theirs.1", False)):
            start = self.encoder.rows[first]
            side = [card for card in play if (card.controller == self.view.seat) == mine]
            if terms.lanes:
                placed += [(start + card.place - 1, card, "play") for card in side if card.place]
            else:
                side.sort(key=lambda card: terms.types.index(self.cards[card.card].type))
                shown = enumerate(side[: terms.play_rows], start)
                placed += [(row, card, "play") for row, card in shown]
        return placed

    def write_card(self, row: int, card: CardView, zone: str) -> None:
        cells, columns, start = self.cells, self.columns, row * self.width
        printed = self.encoder.printed(self.cards[card.card], zone == "play")
        cells[start : start + self.width] = printed
        self.mark(row, f"in.{zone}")
        if card.controller == self.view.seat:
            cells[start + columns["mine"]] = 1
        for name, value in card.values.items():
            if name in columns:
                cells[start + columns[name]] = value
            elif name.startswith("counters."):
                cells[start + columns["counters"]] += value
        for tag in card.tags:
            self.mark(row, tag)
        if card.ability is not None:
            self.mark(row, "ability")
            self.mark(row, "attacking", card.name.endswith("'s attack"))
        if card.place:
            self.mark(row, "place", card.place)
        if card.targets or card.host:
            self.write_aims(row, _aims(card))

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
        view = self.view
        piles = [view.stack, *(zone.cards for zone in view.zones if zone.name == thing.zone)]
        for pile in piles:
            for card in pile:
                if card.id == thing.id:
                    self.write_card(row, card, thing.zone or "")
                    return
        start = row * self.width
        self.cells[start : start + self.width] = self.encoder.printed(self.cards[thing.card], False)
        self.mark(row, "mine", thing.seat == view.seat)

    # The question

    def write_question(self, options: Sequence[Option], page: int) -> Answers:
        prompt, actions = self.view.prompt, self.encoder.actions
        if prompt is None:
            return {}
        self.put(f"question.{prompt.kind}")
        self.put("question.drafting", prompt.can_cancel)
        self.write_thing(self.encoder.rows["source"], prompt.source)
        if prompt.source is not None and prompt.source.id in self.row_of:
            self.mark(self.row_of[prompt.source.id], "asking")

        answers: Answers = {}
        extras: list[int] = []
        for position, option in enumerate(options):
            if option.targets and option.intent:
                self.put(f"question.{option.intent}")
            name, row = self.action_for(option)
            if name not in actions or actions[name] in answers:
                extras.append(position)
                continue
            answers[actions[name]] = position
            if row is not None:
                self.write_offer(row, option)

        for offset, position in enumerate(extras[page * EXTRA_ROWS : (page + 1) * EXTRA_ROWS]):
            option, row = options[position], self.encoder.rows["extra.1"] + offset
            self.write_thing(row, _subject(option))
            self.write_offer(row, option)
            self.mark(row, "present")
            if option.value is not None and option.value.isdecimal():
                self.mark(row, "offer.number", int(option.value))
            answers[actions["take extra.1"] + offset] = position
        # Pages do not wrap round, so no policy can turn them for ever.
        pages_left = (len(extras) - 1) // EXTRA_ROWS - page
        if pages_left > 0:
            answers[actions["more"]] = NEXT_PAGE
            self.put("question.pages_left", pages_left)
        self.put("question.page", page)
        return answers

    def action_for(self, option: Option) -> tuple[str, int | None]:
        """The name that an option's own action would have, and the row that it concerns."""
        verb, subject = option.verb, _subject(option)
        if subject is not None and subject.kind == "player":
            return f"pick {self.side(subject.seat)}", None
        if not option.targets and verb in self.encoder.terms.answers:
            return f"{verb} {option.value}", None
        if subject is None:
            return verb, None
        row = self.row_of.get(subject.id)
        if row is None:
            return "", None
        name = f"{_action_verb(option)} {self.encoder.layout.rows[row]}"
        return f"{name} {option.value}" if verb == "activate" else name, row

    def write_offer(self, row: int, option: Option) -> None:
        self.mark(row, f"can.{_action_verb(option)}")
        if option.verb == "attack":  # Its aim never varies, and would hide that of an ability.
            return
        if option.intent:
            self.mark(row, f"offer.{option.intent}")
        for thing in option.candidates:
            self.mark(row, "offer.mine" if thing.seat == self.view.seat else "offer.theirs")


def _aims(card: CardView) -> Sequence[Thing]:
    if card.host is None or card.host in card.targets:
        return card.targets
    return (card.host, *card.targets)


def _subject(option: Option) -> Thing | None:
    return option.targets[0] if option.targets else option.source


def _action_verb(option: Option) -> str:
    return "pick" if option.targets or option.verb in ("order", "buy") else option.verb
