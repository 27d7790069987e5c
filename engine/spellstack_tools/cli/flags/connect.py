"""The flags that say how to reach a server."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager

from grpc import StatusCode

from spellstack import SetupError
from spellstack_clients import sdk
from spellstack_clients.sdk.client import STATUS
from spellstack_clients.sdk.connection import (
    KEY_VARIABLE,
    SERVER_VARIABLE,
    TLS_VARIABLE,
    UnknownToken,
)
from spellstack_clients.text.terminal import warn
from spellstack_tools.errors import Failed

UNUSABLE = (*STATUS.values(), StatusCode.PERMISSION_DENIED)  # Our arguments were at fault.


def add_server_arguments(group: argparse._ArgumentGroup, default: str | None) -> None:
    """With no `default`, a server is used only if --server names one."""
    about = f"the server's address (or ${SERVER_VARIABLE})" if default else "the server's address"
    address = default and (os.environ.get(SERVER_VARIABLE) or default)
    group.add_argument("--server", default=address, metavar="HOST:PORT", help=about)
    for flag, metavar, variable, about in (
        ("--join-key", "KEY", KEY_VARIABLE, "its join key"),
        ("--tls", "FILE", TLS_VARIABLE, "use TLS, trusting this certificate or 'system'"),
    ):
        value = os.environ.get(variable, "")
        group.add_argument(flag, default=value, metavar=metavar, help=f"{about} (or ${variable})")


@contextmanager
def reporting_refusals(args: argparse.Namespace) -> Iterator[None]:
    """A refusal ends the command: with a SetupError, if the arguments are at fault."""
    try:
        yield
    except sdk.ClientError as error:
        if error.status not in UNUSABLE:
            warn(f"spellstack {args.command}: {error}")
            raise Failed(str(error)) from None
        is_key = error.status == StatusCode.UNAUTHENTICATED and not isinstance(error, UnknownToken)
        has_key = args.join_key or vars(args).get("resume")  # A saved game holds its own.
        advice = ": give --join-key" if is_key and not has_key else ""
        raise SetupError(f"{error}{advice}") from None
