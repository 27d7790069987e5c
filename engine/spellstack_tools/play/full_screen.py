"""Plays games on the full screen, one after another."""

import argparse
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from spellstack import SetupError
from spellstack.replay.file import dumps
from spellstack_clients import sdk
from spellstack_clients.text.terminal import say, warn
from spellstack_clients.tui.connection import ServerConnection
from spellstack_clients.tui.play_context import ExitReason, PlayContext
from spellstack_clients.tui.screens.play import PlayScreen
from spellstack_tools.cli import match
from spellstack_tools.cli.flags import screen
from spellstack_tools.cli.replay import step_through
from spellstack_tools.play import servers, start_menu, unfinished
from spellstack_tools.play.servers import RESUME, Venue
from spellstack_tools.runner.output import Output
from spellstack_tools.runner.processes import find_bot
from spellstack_tools.runner.supervisor import load_bot


def play(args: argparse.Namespace) -> int:
    if not (helper := find_bot(args.hints)).is_python:
        raise SetupError("--hints takes a built-in bot or a Python file, and not a command")
    for name in args.bots:
        find_bot(name)  # Before the person has picked anything.
    hint = load_bot(helper.name)
    while True:
        with _bots_output() as output:
            if not (opening := _open(args, output)):
                return 0
            with opening as venue:
                exit_reason, seat, is_over = _sit(venue, hint, args)
                if exit_reason is ExitReason.PAUSED and not (venue.host and venue.host.is_over):
                    break
                ending = venue.with_save(args)
                if is_over or exit_reason is ExitReason.PAUSED or ending.save:
                    replay, complaints = venue.finish()
                else:  # The person is out, and need not wait for the others.
                    unfinished.forget(venue.folder)
                    replay, complaints = None, []
        if replay and not ending.save and (path := unfinished.keep_last(dumps(replay))):
            say(f"Your last game is kept in {path}")
        status = match.conclude(replay, complaints, ending)
        if exit_reason is ExitReason.REVIEW and replay:
            step_through(replay, args.pace, seat, you=seat)
        if exit_reason is not ExitReason.AGAIN:
            return status
        args.resume = False
    say(venue.how_to_go_on())
    return 0


@contextmanager
def _bots_output() -> Iterator[int]:
    """What the bots print is held back until the screen has gone."""
    with closing(Output()) as output:
        try:
            yield output.inlet
        finally:
            if printed := output.take():
                warn(printed)


def _open(args: argparse.Namespace, output: int) -> AbstractContextManager[Venue] | None:
    picked: argparse.Namespace | unfinished.Unfinished | None = args
    if args.resume:
        picked = unfinished.latest()
    elif not (args.deck or args.table):
        picked = start_menu.pick(args)
    if isinstance(picked, argparse.Namespace):
        return servers.new(picked, output)
    return picked and servers.resumed(picked, output)


def _sit(
    venue: Venue, hint: sdk.Choose, args: argparse.Namespace
) -> tuple[ExitReason, int | None, bool]:
    """How the person left the table, which seat was theirs, and whether the game had ended."""
    if not venue.folder:
        words = "This game cannot be kept, as no folder can be written."
    elif venue.host:
        words = f"The game will wait. Go on with: {RESUME}"
    else:
        words = f"Your clock runs on while you are away. Come back with: {RESUME}"
    can_repeat = bool(venue.host) and not args.save
    losses = venue.host.losses if venue.host else ()
    context = PlayContext(
        hint, venue.names, venue.invite, bool(venue.host), words, can_repeat, losses
    )
    connection = ServerConnection(venue.server, venue.name, venue.enter, venue.note_seat)
    with closing(connection):
        table = PlayScreen(connection, context, args.pace)
        exit_reason: ExitReason | None = screen.show(table)
    if exit_reason in (None, ExitReason.PAUSED):
        exit_reason = ExitReason.DONE if table.is_over or table.is_out else ExitReason.PAUSED
    return exit_reason, table.scene.you if table.scene else None, table.is_over
