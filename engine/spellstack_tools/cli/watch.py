"""`spellstack watch`: follows a table as a spectator, who sees no secrets."""

import argparse

from spellstack.server.address import DEFAULT_ADDRESS
from spellstack_clients.text.terminal import say
from spellstack_tools.cli.flags import connect, screen
from spellstack_tools.play.request import server_for_person
from spellstack_tools.play.spectator import listed_tables, narrate_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "code", nargs="?", metavar="CODE", help="its code (default: pick from the server's list)"
    )
    screen.add_screen_arguments(parser, plain="narrate it line by line (the default in a pipe)")
    connect.add_server_arguments(parser.add_argument_group("the server"), DEFAULT_ADDRESS)


def run(args: argparse.Namespace) -> int:
    server = server_for_person(args.server, args.join_key, args.tls)
    with connect.reporting_refusals(args):
        if screen.fills_screen(args):
            from spellstack_tools.play import screens  # Textual is slow to load.

            screens.watch(server, args.code, args.pace)
        elif not args.code:
            for code, about in listed_tables(server).items():
                say(f"{code}  {about}")
        elif outcome := narrate_table(server, args.code):
            result = "A draw" if outcome.winner is None else f"p{outcome.winner + 1} wins"
            say(f"{result}: {outcome.detail or outcome.reason}.")
    return 0
