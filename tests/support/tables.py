"""Positions of Parley laid out by hand, and played by the text of their options."""

import spellstack
from spellstack.game import Game, config_of
from spellstack.kernel.chance import seeded
from spellstack.kernel.loop import UNLIMITED, run
from spellstack.kernel.refs import PLAY
from spellstack.kernel.turns import enter_step
from spellstack.kernel.world import empty_world
from spellstack.kernel.zones import create, put_in_force
from spellstack.loading import setups
from support import parley

P1, P2, P3, P4 = range(4)
DECK = "jab veto echo quake spy peek riffle tithe"


def table(*seats, active=P1, always_ask=True, seed=0):
    """A recording state in a main phase. A seat is like `dict(hand="jab veto", play="guard")`.

    It may also have a `health` and a `deck`, top first. There are at least three seats.
    """
    seats = [*seats, *[{}] * (3 - len(seats))]
    definition, catalogue = parley.GAME, parley.GAME.catalogue
    options = setups.resolve_options(definition, {"always_ask": always_ask})
    decks = [catalogue.decks["spies"]] * len(seats)
    setup = setups.pin(definition, catalogue, decks, options, catalogue.cards)
    config = config_of(Game(definition, catalogue, setup))
    world = empty_world(config, seeded(seed, b"game"))
    for seat, given in enumerate(seats):
        world.set_value(seat, parley.LIFE, given.get("health", 8))
        deck = parley.DECK.pile(seat)
        for pile, names in [
            (deck, given.get("deck", DECK).split()[::-1]),
            (parley.HAND.pile(seat), given.get("hand", "").split()),
            (PLAY, given.get("play", "").split()),
        ]:
            for name in names:
                obj = create(world, config.cards[name], seat, pile)
                obj.home = deck
                if pile == PLAY:
                    put_in_force(world, obj)
    world.turn, world.active = 1, active
    enter_step(world, parley.MAIN)
    world.log = []
    run(world, always_ask, UNLIMITED)
    return spellstack.State(world)


def offered(state):
    return [state.describe(option) for option in state.options()]


def do(state, *texts):
    """Takes the options with these texts, one after another."""
    for text in texts:
        assert text in offered(state), f"{state!r} offers {offered(state)}, not {text!r}"
        state.apply(state.options()[offered(state).index(text)])


def all_pass(state):
    """Passes once for each seat that is in the game. Returns the seats that were asked."""
    asked = []
    for _ in [player for player in state.view().players if not player.out]:
        asked.append(state.seat)
        do(state, "pass")
    return asked


def cast(state, card, *targets):
    """Plays a card and lets it start to resolve."""
    do(state, f"play {card}", *[f"target {target}" for target in targets])
    all_pass(state)


def stack(state):
    """Each item's card and controller, top first."""
    return [(item.card, item.controller) for item in state.view().stack]


def known(state, reader, zone, seat=None):
    return [card.card for card in state.view(reader).zone(zone, seat).cards]


def health(state):
    return [player.values["health"] for player in state.view().players]


def story(state, reader=None):
    """What a reader has been told since the last call."""
    return [record.seen_by(reader).text for record in state.take_events()]
