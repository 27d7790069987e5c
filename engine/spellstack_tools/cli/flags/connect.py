"""The flags that say how to reach a server."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager

from grpc import StatusCode

from spellstack import SetupError
from spellstack.server.address import split_address
from spellstack_clients import sdk
from spellstack_clients.sdk.client import STATUS
from spellstack_clients.sdk.connection import KEY_VARIABLE, SERVER_VARIABLE, TLS_VARIABLE

UNUSABLE = (*STATUS.values(), StatusCode.PERMISSION_DENIED)  # Our arguments were at fault.
SWITCHES = {"true": 1, "false": 0}
FIRST_PATIENCE = 3.0  # Seconds. A person would rather hear at once of a wrong address.


def add_server_arguments(group: argparse._ArgumentGroup, default: str | None) -> None:
    """With no `default`, a server is used only if --server names one."""
    about = f"where it listens (or ${SERVER_VARIABLE})" if default else "where it listens"
    address = default and (os.environ.get(SERVER_VARIABLE) or default)
    group.add_argument("--server", default=address, metavar="HOST:PORT", help=about)
    for flag, metavar, variable, about in (
        ("--join-key", "KEY", KEY_VARIABLE, "its key"),
        ("--tls", "FILE", TLS_VARIABLE, "use TLS, trusting this certificate or 'system'"),
    ):
        value = os.environ.get(variable, "")
        group.add_argument(flag, default=value, metavar=metavar, help=f"{about} (or ${variable})")


def server_for_person(address: str, key: str, tls: str) -> sdk.Server:
    """One that is waited for as long as the person cares to, once it has answered."""
    split_address(address)
    return sdk.Server(
        address, key=key, tls=tls, patience=float("inf"), first_patience=FIRST_PATIENCE
    )


@contextmanager
def blaming_arguments() -> Iterator[None]:
    """Turns a refusal for which the arguments are at fault into a SetupError."""
    try:
        yield
    except sdk.ClientError as error:
        if error.status in UNUSABLE:
            advice = ": give --join-key" if "needs a key" in str(error) else ""
            raise SetupError(f"{error}{advice}") from None
        raise


def option_number(value: str) -> int:
    """A game option's value, as the wire has it. Raises ValueError."""
    if value.lower() in SWITCHES:
        return SWITCHES[value.lower()]
    if not value.isdecimal() or len(value) > 18:
        raise ValueError(f"{value!r} is not a whole number, true or false")
    return int(value)
