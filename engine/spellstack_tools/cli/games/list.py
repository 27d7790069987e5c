"""`spellstack games list`: the games that can be played here, and those that are broken."""

import argparse

from spellstack.loading.registry import BUILT_IN, find_game, list_games
from spellstack_clients.text.terminal import warn
from spellstack_tools.output.console import show_result, table


def run(args: argparse.Namespace) -> int:
    names, broken = list_games()
    games, rows = [], [["game", "players", "cards", "decks", "from"]]
    for game in map(find_game, names):
        least, most = game.rules.players[0], game.rules.players[-1]
        sizes = {"cards": len(game.catalogue.cards), "decks": len(game.catalogue.decks)}
        facts = {"name": game.name, "min_players": least, "max_players": most, **sizes}
        games.append(facts | {"built_in": game.name in BUILT_IN})
        players = f"{least} to {most}" if least < most else f"{least}"
        source = "Spellstack" if game.name in BUILT_IN else "another package"
        rows.append([game.name, players, *map(str, sizes.values()), source])
    show_result(args.json, {"games": games, "broken": broken}, table(rows, "<<>><"))
    for fault in () if args.json else broken.values():
        warn(fault)
    return int(bool(broken))
