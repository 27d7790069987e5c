"""The flags that say where a server listens, and whom it lets in."""

import argparse
import os
from pathlib import Path

from spellstack import SetupError
from spellstack.server.address import DEFAULT_ADDRESS
from spellstack.server.grpc.access_control import Access
from spellstack_clients.sdk.connection import KEY_VARIABLE


def add_access_arguments(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    about = "the address; port 0 picks a free one (default: %(default)s)"
    add("--listen", default=DEFAULT_ADDRESS, metavar="HOST:PORT", help=about)
    add("--join-key", metavar="KEY", help=f"let in only those who give it (or ${KEY_VARIABLE})")
    add("--tls-cert", type=Path, metavar="FILE", help="the certificate chain, in PEM")
    add("--tls-key", type=Path, metavar="FILE", help="its private key")
    add("--insecure", action="store_true", help="listen beyond loopback without TLS and a key")


def read_access(args: argparse.Namespace) -> Access:
    """Its `check` has yet to be called."""
    if bool(args.tls_cert) != bool(args.tls_key):
        raise SetupError("--tls-cert and --tls-key go together")
    tls = (args.tls_cert, args.tls_key) if args.tls_cert else None
    join_key = args.join_key or os.environ.get(KEY_VARIABLE, "")
    return Access(args.listen, join_key, tls=tls, insecure=args.insecure)
