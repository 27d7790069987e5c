"""Lists a server's tables, and narrates one as its spectator."""

from collections.abc import Iterator

from spellstack import SetupError
from spellstack_clients import sdk
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.text.narration import narrate


def listed_tables(server: sdk.Server) -> dict[str, str]:
    """A description of each, by its code."""
    with sdk.Lobby(server) as lobby:
        if tables := lobby.tables():
            return {table.code: _describe(table) for table in tables}
    raise SetupError(
        f"{server.address} lists no table now. A table is private unless its players ask "
        "with --listed: to watch a private one, give its code"
    )


def narrate_table(server: sdk.Server, code: str) -> sdk.Outcome | None:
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
    return last.view.outcome


def _describe(table: sdk.TableInfo) -> str:
    seats = zip(table.players, table.decks, strict=False)
    players = " against ".join(f"{name or 'an empty seat'} ({deck})" for name, deck in seats)
    return f"{table.game}: {players}"
