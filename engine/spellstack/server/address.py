"""Parses a HOST:PORT address."""

from spellstack.kernel.errors import SetupError

DEFAULT_ADDRESS = "127.0.0.1:7420"


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not (port.isascii() and port.isdigit() and len(port) < 6) or int(port) >> 16:
        raise SetupError(f"{address!r} is not HOST:PORT, such as {DEFAULT_ADDRESS}")
    return host, int(port)
