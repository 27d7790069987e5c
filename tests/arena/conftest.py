import pytest

from spellstack_tools.arena.results import Results


@pytest.fixture
def results(tmp_path):
    with Results(tmp_path / "run.db", write=True) as opened:
        yield opened
