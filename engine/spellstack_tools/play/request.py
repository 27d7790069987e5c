"""A game as a person asks `spellstack play` for it."""

import math
from pathlib import Path

from spellstack import SetupError
from spellstack.server.address import split_address
from spellstack_clients import sdk
from spellstack_tools.game_request import GameRequest

FIRST_PATIENCE = 3.0  # Seconds. A person would rather hear at once of a wrong address.


class PlayRequest(GameRequest, frozen=True):
    resume: bool
    save: Path | None
    # Against bots:
    bots: list[str]
    seat: int | None
    seed: int | None
    timeout: float
    # On somebody's server:
    server: str | None
    join_key: str
    tls: str
    table: str | None
    listed: bool | None
    name: str | None

    @property
    def remote_server(self) -> sdk.Server | None:
        return server_for_person(self.server, self.join_key, self.tls) if self.server else None

    def check_seat(self, players: int) -> None:
        if self.seat is not None and not 1 <= self.seat <= players:
            raise SetupError(f"--seat must be from 1 to {players}, not {self.seat}")


def server_for_person(address: str, key: str, tls: str) -> sdk.Server:
    """One that is waited for as long as the person cares to, once it has answered."""
    split_address(address)
    return sdk.Server(address, key=key, tls=tls, patience=math.inf, first_patience=FIRST_PATIENCE)
