"""Cards and positions in words. Works from names alone, so it serves any game."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from spellstack_clients.sdk import Board, CardInfo, CardView, Option, PlayerView, Question, View
from spellstack_clients.text.changes import CARRIED, as_changed, carried_words, tag_words
from spellstack_clients.text.choices import (
    choices,
    has_begun,
    item_choices,
    offered_card,
    own_values,
)
from spellstack_clients.text.values import (
    both_texts,
    counted,
    groups,
    kind_of,
    named,
    sentence,
    singles,
)

GROUP_LEADS = {"cost": "costs", "melt": "melts for"}
# These are for bots to read: a card's text says the same.
HIDDEN_GROUPS = (
    *("slot", "role", "ingredient", "casts", "found", "sold_at"),
    *("alignment", "start", "gear", "copies", "hex", "gate", "can", "x_cost", "x_recall"),
    *CARRIED,
)


def card_text(card: CardInfo) -> str:
    """All that is printed on a card, but for its name."""
    numbers = ", ".join((kind_of(card), *_numbers(card.values)))
    return " ".join([f"{numbers}.", *" ".join(both_texts(card)).split()])


def option_text(option: Option, question: Question) -> str:
    """An option, with what one must know of its card or target to judge it."""
    text = sentence(option.text).rstrip(".")
    if option.verb == "pass":
        return f"{text}, and {'do not answer it' if question.view.stack else 'move on'}"
    about = option.targets[0] if option.targets else option.source
    card = question.view.find(about)
    if _needs_card_text(option, question) and option.card in question.cards:
        info = question.cards[option.card]
        is_itself = card and card.card == info.id
        return f"{text}. {card_text(as_changed(info, card) if card and is_itself else info)}"
    if card and _numbers(own_values(card)):
        lanes = _in_lanes(question.view, map_of(question))
        slot = [f"slot {card.place}"] if card in lanes else []
        return f"{text} ({', '.join((*_numbers(own_values(card)), *slot))})"
    return text


def _needs_card_text(option: Option, question: Question) -> bool:
    """A card that could be sacrificed from hand is described there, unless it can be played."""
    if option.verb == "sacrifice" and question.prompt.kind == "priority":
        return not any(o.verb == "play" and o.card == option.card for o in question.options)
    if offered_card(option):
        return option.verb != "name"  # There may be very many of those.
    return option.verb in ("play", "discard", "buy", "read", "equip", "character")


def map_of(question: Question) -> Board | None:
    return question.view.board or question.game.board


def turn_line(view: View) -> str:
    whose = "yours" if view.active == view.seat else f"p{view.active + 1}'s"
    return f"Turn {view.turn} ({whose}): {view.step}." if view.turn else "Before the first turn."


def board(view: View, on_map: Board | None = None) -> Iterator[str]:
    """Each player, with the cards that they have in play; or both, and then lane by lane."""
    if lanes := _in_lanes(view, on_map):
        yield from (_player(player, view) for player in view.players)
        for slot in sorted({card.place or 0 for card in lanes}):
            yield _lane(slot, [card for card in lanes if card.place == slot], view)
        return
    for player in view.players:
        yield _player(player, view)
        if cards := view.in_play(player.seat):
            yield f"In play for {seat_name(player.seat, view).lower()}: {listed(cards, '; ')}."


def hand(view: View) -> str:
    return f"Your hand: {listed(view.hand) or 'empty'}."


def stack(view: View) -> Iterator[str]:
    if view.stack:
        yield "The stack, next to resolve first:"
    for item in view.stack:
        whose = sentence(_whose(item.controller, view))
        yield f"  {whose} {_item(item)}{f': {item.ability}' if item.ability else '.'}"


def draft(view: View) -> Iterator[str]:
    """What the person has chosen so far, in a play or a choice of several parts."""
    if view.draft and has_begun(view.draft):
        yield f"So far: {_item(view.draft)}."


def _item(item: CardView) -> str:
    chosen = "; ".join(filter(None, [_true_name(item), item_choices(item)]))
    aim = f", at {' and '.join(t.name for t in item.targets)}" if item.targets else ""
    return f"{item.name}{f' ({chosen})' if chosen else ''}{aim}"


def piles(view: View, name: str) -> Iterator[str]:
    """Every zone of that name."""
    for zone in view.zones:
        if zone.name == name:
            unknown = zone.size - len(zone.cards)
            parts = (listed(zone.cards), f"{unknown} unseen" if unknown else "")
            contents = ", ".join(filter(None, parts)) or "empty"
            yield f"{seat_name(zone.seat, view)}, {name}: {contents}."


def _in_lanes(view: View, on_map: Board | None) -> tuple[CardView, ...]:
    """The cards in play, if they stand in two facing rows with one card to a slot."""
    cards = () if on_map else view.zone("play").cards
    slots = {(c.controller, c.place) for c in cards if None not in (c.controller, c.place)}
    return cards if len(view.players) == 2 and len(slots) == len(cards) else ()


def _lane(slot: int, cards: list[CardView], view: View) -> str:
    sides = [
        f"{_whose(card.controller, view)} {_object(replace(card, place=None))}"
        for card in sorted(cards, key=lambda card: card.controller != view.seat)
    ]
    return f"Slot {slot}: {sides[0]} faces {sides[1] if len(sides) > 1 else 'nothing'}."


def _whose(seat: int | None, view: View) -> str:
    return "your" if seat == view.seat else f"{seat_name(seat, view)}'s"


def bare(cards: Iterable[CardView]) -> str:
    """Without their marks and places, for where the words around them say as much."""
    return listed((replace(card, tags=(), place=None) for card in cards), "; ")


def extent(board: Board) -> str:
    return f"{board.name}: {board.columns} columns, by letter, and {board.rows} rows."


def seat_name(seat: int | None, view: View) -> str:
    if seat is None:
        return "Everyone"
    return f"You (p{seat + 1})" if seat == view.seat else f"p{seat + 1}"


def _player(player: PlayerView, view: View) -> str:
    if player.out:
        return f"{seat_name(player.seat, view)}: out of the game."
    sizes = [
        f"{zone.size} in {zone.name}"
        for zone in view.zones
        if zone.seat == player.seat and zone.name in ("hand", "deck")
    ]
    return f"{seat_name(player.seat, view)}: {', '.join((*_numbers(player.values), *sizes))}."


def listed(cards: Iterable[CardView], separator: str = ", ") -> str:
    counts = Counter(sorted(map(_object, cards)))
    return separator.join(text if n == 1 else f"{n} x {text}" for text, n in counts.items())


def _object(card: CardView) -> str:
    details = [*_numbers(own_values(card)), *carried_words(card), *tag_words(card.tags)]
    details += filter(None, [choices(card), _true_name(card)])
    if card.host:
        details.append(f"on {card.host.name}")
    if card.place is not None:
        details.append(f"place {card.place}")
    return f"{card.name} ({', '.join(details)})" if details else card.name


def _true_name(card: CardView) -> str:
    """By its id, which the command `card` takes."""
    return f"really {card.printed}" if card.printed else ""


def _numbers(values: dict[str, int]) -> list[str]:
    """`{"health": 3, "cost.iron": 2, "cost.any": 1}` as "health 3", "costs 2 iron and 1 any"."""
    cost_first = dict(sorted(singles(values).items(), key=lambda pair: pair[0] != "cost"))
    return named(cost_first) + [
        f"{GROUP_LEADS.get(name, name)} {' and '.join(counted(members))}"
        for name, members in sorted(groups(values).items())
        if name not in HIDDEN_GROUPS
    ]
