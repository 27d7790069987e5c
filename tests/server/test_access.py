"""Nothing here listens beyond loopback: where that is allowed, the bind is mocked."""

from pathlib import Path
from unittest.mock import Mock

import pytest
import trustme

import spellstack
from server.harness import HOST_KEY, Server, refusal
from spellstack.server.grpc import access_control
from spellstack.server.grpc.access_control import Access
from spellstack_clients import sdk

TLS = (Path("chain.pem"), Path("key.pem"))


@pytest.fixture
def bind(monkeypatch):
    monkeypatch.setattr(access_control.socket, "create_server", bind := Mock())
    return bind


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]", "192.0.2.1", "127.0.0.1.example"])
@pytest.mark.parametrize("half", [{}, {"tls": TLS}, {"join_key": "k"}])
def test_listening_elsewhere_needs_tls_and_a_key_or_saying_so(bind, host, half):
    with pytest.raises(spellstack.SetupError, match=r"not a loopback address.*--insecure"):
        Access(f"{host}:7420", **half).check()
    bind.assert_not_called()
    for enough in ({"tls": TLS, "join_key": "k"}, {"insecure": True}):
        assert Access(f"{host}:7420", **enough).check() == (host, 7420)


@pytest.mark.parametrize("listen", ["7420", ":7420", "localhost", "127.0.0.1:99999", "127.0.0.1:²"])
def test_an_address_needs_a_host_and_a_port(bind, listen):
    with pytest.raises(spellstack.SetupError, match="is not HOST:PORT"):
        Access(listen).check()


def test_tls_and_the_join_key_let_in_only_those_who_have_both(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(trusted := tmp_path / "ca.pem")
    pem = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pem.write_to_path(both := tmp_path / "server.pem")
    with pytest.raises(spellstack.SetupError, match="not a PEM certificate and its"):
        Access(tls=(both, trusted)).credentials()
    with Server(access={"tls": (both, both), "join_key": "sesame"}) as server:
        tokens = server.open_table(spellstack.load())[1]

        def play(key, tls=str(trusted)):
            return sdk.play(
                lambda _: sdk.CONCEDE,
                sdk.Server(server.address, key=key, tls=tls, patience=0),
                *tokens,
            )

        assert refusal(play, "sesame", tls="").startswith("UNAVAILABLE")
        for key in ("", "barley"):
            assert refusal(play, key).startswith("UNAUTHENTICATED")
            with sdk.Lobby(sdk.Server(server.address, key=key, tls=str(trusted))) as lobby:
                assert refusal(lobby.tables).startswith("UNAUTHENTICATED")
        for key in ("sesame", HOST_KEY):
            assert [result.outcome.reason for result in play(key)] == ["concession"] * 2
