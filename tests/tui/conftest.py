import pytest

from tui.piloting import at_terminal


@pytest.fixture
def terminal(monkeypatch, tmp_path):
    return at_terminal(monkeypatch, tmp_path)
