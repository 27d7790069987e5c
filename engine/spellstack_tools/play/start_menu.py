"""The first screen: a deck for a new game, or a game to go on with."""

import argparse
import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from spellstack import Deck
from spellstack.loading import setups
from spellstack.loading.registry import find_game
from spellstack.server.card_registry import CardRegistry
from spellstack_clients import sdk
from spellstack_clients.tui.layouts import layout_of
from spellstack_clients.tui.screens.picker import Item, PickerScreen, Tab
from spellstack_tools.cli.flags import connect, screen
from spellstack_tools.play import servers, unfinished
from spellstack_tools.play.unfinished import Unfinished

MOST_RESUMES = 3  # On a page. Older ones come up as these are finished.


class Pick(NamedTuple):
    game: str
    deck: str


class Offer(NamedTuple):
    decks: Sequence[Deck]
    players: int


def pick(args: argparse.Namespace) -> argparse.Namespace | Unfinished | None:
    """The arguments with a game and its decks filled in, or a game to resume. None to quit."""
    is_tied = args.cards or args.option or args.players or len(args.bots) > 1  # To one game.
    offers = _offers_of_server(args) if args.server else _own_offers(args, bool(is_tied))
    if is_tied and args.game in offers:
        offers = {args.game: offers[args.game]}
    if args.seat is not None:
        servers.check_seat(args.seat, max(offer.players for offer in offers.values()))
    is_bare = not (is_tied or args.server or args.bots or args.seat or args.seed is not None)
    picked = _ask(offers, args.game, "your deck", unfinished.listed() if is_bare else [])
    if not isinstance(picked, Pick):
        return picked
    offer, seat = offers[picked.game], (args.seat or 1) - 1
    chance = Random(secrets.randbits(64) if args.seed is None else args.seed)
    players, decks = args.players or offer.players, list[str]()
    for number in range(2, players + 1):
        if args.server and len(offer.decks) > 1:
            what = "a deck for your friend" + (f" in seat p{number}" if players > 2 else "")
            if not isinstance(theirs := _ask({picked.game: offer}, "", what), Pick):
                return None
            decks.append(theirs.deck)
        else:
            unused = [deck.id for deck in offer.decks if deck.id not in (picked.deck, *decks)]
            decks.append(chance.choice(unused or decks or [picked.deck]))
    decks.insert(seat, picked.deck)
    return argparse.Namespace(**vars(args) | {"game": picked.game, "deck": decks})


def _ask(
    offers: Mapping[str, Offer], first: str, what: str, resumes: Sequence[Unfinished] = ()
) -> Pick | Unfinished | None:
    names = sorted(offers, key=lambda name: name != first)
    ask = f"Pick {what}, or resume a game." if resumes else f"Pick {what}."
    tabs: list[Tab[Pick | Unfinished]] = []
    for name in names:
        layout = layout_of(name)
        items = [_resume_item(game) for game in resumes[:MOST_RESUMES]]
        items += [Item(deck.name, deck.about, Pick(name, deck.id)) for deck in offers[name].decks]
        lead = " ".join((ask, *layout.primer[:1], "In a game, ? shows how to play."))
        tabs.append(Tab(layout.title or name, lead, items))
    picked: Pick | Unfinished | None = screen.show(PickerScreen(tabs))
    return picked


def _resume_item(game: Unfinished) -> Item[Pick | Unfinished]:
    when = datetime.fromtimestamp(game.left_at).astimezone()
    title = layout_of(game.seat.game).title or game.seat.game
    about = f"{', '.join(filter(None, (title, game.seat.about)))}, from {when:%d %b %H:%M}"
    return Item("Resume", about, game)


def _own_offers(args: argparse.Namespace, is_tied: bool) -> dict[str, Offer]:
    args.game = find_game(args.game).name
    offers = {}
    for name in [args.game] if is_tied else CardRegistry().names():
        definition = find_game(name)
        catalogue, _ = setups.choose_decks(definition, args.cards, [])
        # The author's own come first, and then those that suit a first game.
        known, usual = definition.catalogue.decks, definition.default_decks[:2]
        decks = sorted(catalogue.decks.values(), key=lambda d: (d.id in known, d.id not in usual))
        offers[name] = Offer(decks, setups.count_players(definition, args.players, None))
    return offers


def _offers_of_server(args: argparse.Namespace) -> dict[str, Offer]:
    with sdk.Lobby(connect.server_for_person(args.server, args.join_key, args.tls)) as lobby:
        lobby.decks(args.game)  # It is refused, if the server has no such game.
        return {
            game.name: Offer(
                sorted(lobby.decks(game.name), key=lambda d: d.id not in game.default_decks[:2]),
                game.players[0],
            )
            for game in lobby.games()
        }
