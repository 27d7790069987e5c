"""The land decks (G14, G15)."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.adventure.cards import top_of
from spellstack.games.adventure.pawns import place_of
from spellstack.games.magemaster.board.hex_map import map_of
from spellstack.games.magemaster.definitions import DECKS, DISCARDS, EVENT, OMENS
from spellstack.games.magemaster.mechanics.inventory import FOUND, obtain
from spellstack.games.magemaster.mechanics.players import creature_facing
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, emit
from spellstack.kernel.refs import PLAY
from spellstack.kernel.world import World
from spellstack.kernel.zones import move

_DRAWS: Final = {deck.name: f"draws {{}} from the {land} deck" for land, deck in DECKS.items()}


def draw_where_they_stand(world: World, seat: i64) -> None:
    deck = map_of(world).terrain[place_of(world, seat)].deck
    if deck is not None:
        draw(world, seat, deck)


def draw(world: World, seat: i64, deck: Zone) -> None:
    """Nobody draws while a creature is on their hex."""
    if creature_facing(world, seat) is not None:
        return
    omens = world.cards(OMENS, seat)
    top = omens[-1] if omens else top_of(world, deck)
    if top is None:
        return
    how = "draws {} from their omens" if omens else _DRAWS[deck.name]
    if top.card.type_bit == EVENT:
        # Its effects are an ability that hears this, and goes on the stack.
        drawn = move(world, top, DISCARDS.first_pile)
        drawn.controller = seat
        emit(world, Event(FOUND, seat, drawn.ref, word=how))
    else:
        obtain(world, move(world, top, PLAY), seat, how)
