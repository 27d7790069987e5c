"""`spellstack watch`: follows a table as a spectator, who sees no secrets."""

import argparse
from collections.abc import Iterator
from contextlib import closing

from spellstack import SetupError
from spellstack.server.address import DEFAULT_ADDRESS
from spellstack_clients import sdk
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.text.narrator import narrate
from spellstack_clients.text.terminal import say, warn
from spellstack_tools.cli.flags import connect, screen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "code", nargs="?", metavar="CODE", help="the table's (default: pick from the server's list)"
    )
    screen.add_screen_arguments(parser, plain="narrate it line by line, as it is for a pipe")
    connect.add_server_arguments(parser.add_argument_group("the server"), DEFAULT_ADDRESS)


def run(args: argparse.Namespace) -> int:
    server = connect.server_for_person(args.server, args.join_key, args.tls)
    try:
        with connect.blaming_arguments():
            if screen.fills_screen(args):
                _show(server, args)
            elif args.code:
                _narrate(server, args.code)
            else:
                for table in _tables(server):
                    say(f"{table.code}  {_about(table)}")
    except sdk.ClientError as error:
        warn(f"spellstack watch: {error}")
        return 1
    return 0


def _show(server: sdk.Server, args: argparse.Namespace) -> None:
    from spellstack_clients.tui.connection import ServerConnection
    from spellstack_clients.tui.screens.picker import Item, PickerScreen, Tab
    from spellstack_clients.tui.screens.replay import WatchScreen

    if not (code := args.code):
        items = [Item(table.code, _about(table), table.code) for table in _tables(server)]
        code = screen.show(PickerScreen([Tab(server.address, "Pick a table to watch.", items)]))
    if code:
        with closing(ServerConnection(server, "", lambda client: client.watch(code))) as connection:
            screen.show(WatchScreen(connection, args.pace))


def _narrate(server: sdk.Server, code: str) -> None:
    with LiveClient(server) as client:
        client.watch(code)
        sights = iter(client)
        last = next(sights)  # A refusal comes before anything is printed.

        def events() -> Iterator[sdk.Event]:
            nonlocal last
            yield from last.events
            for last in sights:
                yield from last.events

        narrate(events())
    if outcome := last.view.outcome:
        result = "A draw" if outcome.winner is None else f"p{outcome.winner + 1} wins"
        say(f"{result}: {outcome.detail or outcome.reason}.")


def _tables(server: sdk.Server) -> list[sdk.TableInfo]:
    with sdk.Lobby(server) as lobby:
        if tables := lobby.tables():
            return tables
    raise SetupError(
        f"{server.address} lists no table now. A table is private unless its players ask "
        "with --listed: to watch a private one, give its code"
    )


def _about(table: sdk.TableInfo) -> str:
    seats = zip(table.players, table.decks, strict=False)
    players = " against ".join(f"{name or 'an empty seat'} ({deck})" for name, deck in seats)
    return f"{table.game}: {players}"
