"""`spellstack serve`: the server to leave running."""

import argparse
import asyncio
import logging
import math
import secrets
import signal
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from spellstack import SetupError
from spellstack.server.card_registry import DEFAULT_GAME, CardRegistry
from spellstack.server.database import repair_folder
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.service import serving
from spellstack.server.journal import Journal
from spellstack.server.limits import Limits
from spellstack.server.logs import log_to_stderr
from spellstack.server.table_manager import TableManager
from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.flags.listen import add_access_arguments, read_access
from spellstack_tools.files import atomic

log = logging.getLogger("spellstack.serve")

HOST_KEY_FILE = "host.key"
SECONDS = {
    "choice_seconds": "a seat's time for one answer; inf for no limit",
    "game_seconds": "a seat's time for all its answers; inf for no limit",
    "seating_seconds": "how long a table waits for its players",
}
COUNTS = {
    "tables": "the most tables at once",
    "rate": "for one client, the most calls a second, and commands that move no game",
    "replays": "how many finished games are kept",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--data",
        type=Path,
        default=Path("spellstack-data"),
        metavar="DIR",
        help="the folder for the journal and the host's key (default: %(default)s)",
    )
    add(
        "--cards",
        action="append",
        default=[],
        metavar="PATH",
        help="a card file, or a folder of them, to offer; read again on change (repeatable)",
    )
    add("--game", default=DEFAULT_GAME, help="for files and clients that name none (%(default)s)")
    add(
        "--sync",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="wait for the disk before each reply, so that a power cut loses nothing (default: on)",
    )
    add(
        "--repair", action="store_true", help="save what can be read of a damaged journal, and exit"
    )
    add("--log-level", choices=["info", "warning", "error"], default="info", help="default: info")
    common.add_json_argument(parser)
    add_access_arguments(parser.add_argument_group("access"))
    add = parser.add_argument_group("limits").add_argument
    for flags, kind, metavar in ((SECONDS, common.seconds, "S"), (COUNTS, common.positive, "N")):
        for name, about in flags.items():
            flag, default = f"--{name.replace('_', '-')}", getattr(Limits, name)
            add(flag, type=kind, default=default, metavar=metavar, help=f"{about} ({default:g})")


def run(args: argparse.Namespace) -> int:
    if args.repair:
        say(repair_folder(args.data))
        return 0
    access = read_access(args)  # Before a folder is made for a server that could not run.
    registry = CardRegistry(args.cards, args.game)
    limits = {name: getattr(args, name) for name in SECONDS | COUNTS}
    limits |= {name: 0.0 for name in ("choice_seconds", "game_seconds") if limits[name] == math.inf}
    log_to_stderr(args.log_level)
    with closing(Journal(args.data, args.sync)) as journal:
        for loss in journal.losses:
            log.error("journal was damaged", extra={"cause": loss})
        access = replace(access, host_key=_host_key(args.data))
        # Unfinished games have their own cards, and must not wait for a file to be mended.
        registry.load(skip_broken=bool(journal.unfinished))
        asyncio.run(_serve(TableManager(journal, Limits(**limits)), access, registry, args.json))
    log.info("stopped")
    return 0


async def _serve(
    manager: TableManager, access: Access, registry: CardRegistry, as_json: bool
) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with serving(manager, access, registry) as service:
        address = service.address
        about = {"address": address, "tls": bool(access.tls), "resumed": len(manager.tables)}
        log.info("listening", extra=about)
        if as_json:
            print_json(about)
        else:
            games = many(len(manager.tables), "game")
            say(f"Serving on {address}, with {games} resumed. Ctrl-C stops.")
        sys.stdout.flush()
        await stop.wait()


def _host_key(folder: Path) -> str:
    """Made on the first start."""
    path = folder / HOST_KEY_FILE
    try:
        key = path.read_text(errors="replace").strip() if path.exists() else ""
        if not key:
            key = secrets.token_hex(16)
            atomic.write(path, f"{key}\n".encode(), atomic.PRIVATE)
            for parent in folder.resolve().parents:  # The folder may be as new as the key.
                atomic.sync_folder(parent)
    except OSError as error:
        raise SetupError(f"cannot keep the host's key in {path}: {error.strerror}") from None
    return key
