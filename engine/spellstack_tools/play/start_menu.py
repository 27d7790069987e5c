"""The first screen: a deck for a new game, or a game to go on with."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from spellstack import Deck
from spellstack.loading import setups
from spellstack.loading.registry import find_game
from spellstack.server.card_registry import CardRegistry
from spellstack_clients import sdk
from spellstack_clients.tui.layouts import layout_of
from spellstack_clients.tui.screens.picker import Item, PickerScreen, Tab
from spellstack_tools.game_request import GameRequest
from spellstack_tools.play import saved_games
from spellstack_tools.play.request import PlayRequest
from spellstack_tools.play.saved_games import SavedGame
from spellstack_tools.play.screens import show

MOST_RESUMES = 3  # On a page. Older ones come up as these are finished.


class DeckChoice(NamedTuple):
    game: str
    deck: str


class GameMenu(NamedTuple):
    decks: Sequence[Deck]
    players: int


def pick(request: PlayRequest) -> PlayRequest | SavedGame | None:
    """The request with a game and its decks filled in, or a game to resume. None to quit."""
    if request.deck or request.table:
        return request
    server = request.remote_server
    is_fixed = bool(request.cards or request.option or request.players or len(request.bots) > 1)
    first = request.game_name if server else find_game(request.game_name).name
    menus = _server_menus(server, first) if server else own_menus(request, is_fixed)
    if is_fixed and first in menus:
        menus = {first: menus[first]}
    request.check_seat(max(menu.players for menu in menus.values()))
    is_bare = not (is_fixed or server or request.bots or request.seat) and request.seed is None
    ours = _ask(menus, first, "your deck", saved_games.listed() if is_bare else [])
    if not isinstance(ours, DeckChoice):
        return ours
    menu, random = menus[ours.game], Random(request.seed)
    players, decks = request.players or menu.players, list[str]()
    for number in range(2, players + 1):
        if server and len(menu.decks) > 1:
            what = "a deck for your friend" + (f" in seat p{number}" if players > 2 else "")
            if not isinstance(theirs := _ask({ours.game: menu}, "", what), DeckChoice):
                return None
            decks.append(theirs.deck)
        else:
            unused = [deck.id for deck in menu.decks if deck.id not in (ours.deck, *decks)]
            decks.append(random.choice(unused or decks or [ours.deck]))
    decks.insert((request.seat or 1) - 1, ours.deck)
    return replace(request, game=ours.game, deck=decks)


def _ask(
    menus: Mapping[str, GameMenu], first: str, what: str, resumes: Sequence[SavedGame] = ()
) -> DeckChoice | SavedGame | None:
    names = sorted(menus, key=lambda name: name != first)
    ask = f"Pick {what}, or resume a game." if resumes else f"Pick {what}."
    tabs: list[Tab[DeckChoice | SavedGame]] = []
    for name in names:
        layout = layout_of(name)
        items = [_resume_item(game) for game in resumes[:MOST_RESUMES]]
        items += [
            Item(deck.name, deck.about, DeckChoice(name, deck.id)) for deck in menus[name].decks
        ]
        lead = " ".join((ask, *layout.primer[:1], "In a game, ? shows how to play."))
        tabs.append(Tab(layout.title or name, lead, items))
    picked: DeckChoice | SavedGame | None = show(PickerScreen(tabs))
    return picked


def _resume_item(game: SavedGame) -> Item[DeckChoice | SavedGame]:
    when = datetime.fromtimestamp(game.left_at).astimezone()
    title = layout_of(game.file.game).title or game.file.game
    about = f"{', '.join(filter(None, (title, game.file.about)))}, from {when:%d %b %H:%M}"
    return Item("Resume", about, game)


def own_menus(game: GameRequest, only_that_game: bool) -> dict[str, GameMenu]:
    menus = {}
    for name in [find_game(game.game_name).name] if only_that_game else CardRegistry().names():
        definition = find_game(name)
        catalogue, _ = setups.choose_decks(definition, game.cards, [])
        # The author's own come first, and then those that suit a first game.
        known, usual = definition.catalogue.decks, definition.default_decks[:2]
        decks = sorted(catalogue.decks.values(), key=lambda d: (d.id in known, d.id not in usual))
        menus[name] = GameMenu(decks, setups.count_players(definition, game.players, None))
    return menus


def _server_menus(server: sdk.Server, wanted: str) -> dict[str, GameMenu]:
    with sdk.Lobby(server) as lobby:
        lobby.decks(wanted)  # It is refused, if the server has no such game.
        return {
            game.name: GameMenu(
                sorted(lobby.decks(game.name), key=lambda d: d.id not in game.default_decks[:2]),
                game.players[0],
            )
            for game in lobby.games()
        }
