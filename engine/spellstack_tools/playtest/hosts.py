"""Chooses the decks in which a card is tried."""

from collections import Counter
from collections.abc import Sequence

from spellstack import Deck
from spellstack.cardfile.catalogue import Catalogue
from spellstack.testing.host_decks import room_for, section_of
from spellstack_tools.playtest.plan import Place

COMMON = 0.15  # The share of a deck's cards that must have a kind of cost, for it to pay that.


def place_for(catalogue: Catalogue, card: str, decks: Sequence[Deck]) -> Place | None:
    """Its hosts are the decks that have it already, and those that are best able to pay for it."""
    rooms = {deck.id: room for deck in decks if (room := room_for(catalogue, deck, card))}
    if not rooms:
        return None
    room = next(iter(rooms.values()))
    able = [deck for deck in decks if rooms.get(deck.id) == room]
    needs = _kinds_of_cost(catalogue, card)
    met = {deck.id: len(needs & _common_kinds(catalogue, deck, room[0])) for deck in able}
    hosts = [d.id for d in able if met[d.id] == max(met.values()) or section_of(d, card)]
    return Place(*room, tuple(hosts))


def _kinds_of_cost(catalogue: Catalogue, card: str) -> set[str]:
    """Such as the metals that it takes; or if it is never played, that it gives."""
    info = catalogue.cards[card].card
    keys = (key.partition(".") for key in info.info.values)
    return {kind for key, _, kind in keys if kind and (key == "cost" or info.program is None)}


def _common_kinds(catalogue: Catalogue, deck: Deck, section: str) -> set[str]:
    held = [*Counter(deck.sections.get(section, {})).elements()]
    counts = Counter(kind for card in held for kind in _kinds_of_cost(catalogue, card))
    return {kind for kind, count in counts.items() if count >= COMMON * len(held)}
