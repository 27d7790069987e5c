"""`spellstack games list`: the games that can be played here, and those that are broken."""

import argparse

from spellstack.loading.registry import BUILT_IN, find_game, list_games
from spellstack_clients.text.terminal import warn
from spellstack_tools.cli.flags.common import add_json_argument
from spellstack_tools.output.console import show_result, table

add_arguments = add_json_argument


def run(args: argparse.Namespace) -> int:
    names, broken = list_games()
    games = [
        {
            "name": game.name,
            "min_players": game.rules.players[0],
            "max_players": game.rules.players[-1],
            "cards": len(game.catalogue.cards),
            "decks": len(game.catalogue.decks),
            "built_in": game.name in BUILT_IN,
        }
        for game in map(find_game, names)
    ]
    rows = [["game", "players", "cards", "decks", "from"], *map(_row, games)]
    show_result(args.json, {"games": games, "broken": broken}, table(rows, "<<>><"))
    for fault in () if args.json else broken.values():
        warn(fault)
    return int(bool(broken))


def _row(game: dict[str, object]) -> list[str]:
    players = " to ".join(dict.fromkeys([str(game["min_players"]), str(game["max_players"])]))
    source = "Spellstack" if game["built_in"] else "another package"
    return [str(game["name"]), players, str(game["cards"]), str(game["decks"]), source]
