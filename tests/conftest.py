import gc
import logging
import os
import signal
import sys
from operator import attrgetter
from uuid import uuid4

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

os.environ["SPELLSTACK_COMPILE"] = "0"  # Or on plain Python, every command would say so.

# A shell starts a background job deaf to Ctrl-C, and the commands that we interrupt would be too.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Or the collector would go through every test and module again and again."""
    gc.freeze()
    gc.unfreeze = lambda: None  # A `bench` that runs in this process would undo that.
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _own_state_folder(monkeypatch, tmp_path_factory):
    """Or `play` would keep its games among those of whoever runs the tests."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / uuid4().hex))


@pytest.fixture(autouse=True)
def _usual_log_level():
    """A `serve` that runs in this process sets it."""
    yield
    logging.getLogger("spellstack").setLevel(logging.NOTSET)


@pytest.fixture
def state_doubles(monkeypatch):
    """Lets a test's wrapper stand for a `State`, which the compiled `world_of` would refuse."""
    for name, module in list(sys.modules.items()):
        if name.startswith("spellstack.") and hasattr(module, "world_of"):
            monkeypatch.setattr(module, "world_of", attrgetter("_world"))
