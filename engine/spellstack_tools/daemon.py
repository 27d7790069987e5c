"""Runs a server that keeps its games in a folder, until a signal stops it."""

import asyncio
import logging
import secrets
import signal
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from spellstack import SetupError
from spellstack.loading.compiled import warn_if_plain
from spellstack.server.card_registry import CardRegistry
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.service import serving
from spellstack.server.limits import Limits
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack.server.table_manager import TableManager
from spellstack_tools.files import atomic

log = logging.getLogger("spellstack.serve")

HOST_KEY_FILE = "host.key"

OnListening = Callable[[dict[str, Any]], None]


def serve(
    folder: Path,
    sync: bool,
    limits: Limits,
    access: Access,
    cards: CardRegistry,
    on_listening: OnListening,
) -> None:
    warn_if_plain()
    with closing(SqliteJournal(folder, sync)) as journal:
        for loss in journal.losses:
            log.error("journal was damaged", extra={"cause": loss})
        access = replace(access, host_key=_host_key(folder))
        # Unfinished games have their own cards, and must not wait for a file to be mended.
        cards.load(skip_broken=bool(journal.unfinished))
        asyncio.run(_serve(TableManager(journal, limits), access, cards, on_listening))
    log.info("stopped")


async def _serve(
    manager: TableManager, access: Access, cards: CardRegistry, on_listening: OnListening
) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with serving(manager, access, cards) as service:
        about = {
            "address": service.address,
            "tls": bool(access.tls),
            "resumed": len(manager.tables),
        }
        log.info("listening", extra=about)
        on_listening(about)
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
