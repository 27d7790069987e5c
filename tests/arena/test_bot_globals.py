"""Which bots keep state in their global variables, and so must play one game at a time."""

import sys
from types import ModuleType

import pytest

from arena.runs import write
from spellstack_tools.runner import bot_globals

# What a bot's file begins with, and what its `choose` does.
STATEFUL = [
    ("notes = None", "global notes; notes = 1"),
    ("notes = None", "globals()['notes'] = 1"),
    ("", "globals()['notes'] = 1"),
    ("notes = [0]", "notes[0] += 1"),
    ("notes = {'a': True}", "notes['b'] = notes.pop('a')"),
    ("notes = {'a': [{1}]}", "notes['a'][0].add(2)"),
    ("notes = [[1], []]", "notes[1].append(notes[0].pop())"),
    ("import types; notes = types.SimpleNamespace(plan=None)", "notes.plan = 1"),
    ("class notes: plan = None", "notes.plan = 1"),
    ("class Notes: __slots__ = 'plan',\nnotes = Notes()", "notes.plan = 1"),
    ("def notes(seen=[]): seen.append(1)", "notes()"),
    ("def notes(): pass", "notes.plan = 1"),
    ("def make(n):\n def f():\n  nonlocal n; n += 1\n return f\nnotes = make(0)", "notes()"),
    ("notes = bytearray(9)", "notes[3] = 1"),
    ("import numpy; notes = numpy.zeros((3, 3)).T", "notes[1, 2] = 1"),
    ("import beside", "beside.notes[0] = 1"),
    # These need not have changed yet.
    ("notes = None\ndef seldom():\n global notes; notes = 1", "pass"),
    ("notes = []", "pass"),
    ("import random; notes = random.Random(1)", "pass"),
    ("import random; notes = random.Random(1).choice", "pass"),
    ("import numpy; notes = numpy.random.default_rng(1)", "pass"),
    ("import itertools; notes = itertools.count()", "pass"),
    ("notes = list(range(10**5))", "pass"),
]
STATELESS = """
import abc, collections, dataclasses, enum, functools, json, logging, pathlib, re, sys, typing
import numpy
import random
from spellstack_clients import sdk
from spellstack_clients.bots.greedy import choose as greedy
from spellstack_clients.sdk import CONCEDE, Question

VALUES = {"attack": 2.5, "play": (1, [2]), "pass": []}
WEIGHTS = numpy.ones(1000)
WORDS, HERE, log, out = re.compile("a+"), pathlib.Path("a"), logging.getLogger("a"), sys.stderr
Pair, Scores = collections.namedtuple("Pair", "a b"), typing.Dict[str, int] | None

class Mood(enum.Flag):
    BOLD, SLY = 1, 2

class Scorer(abc.ABC):
    def score(self): return 1

@dataclasses.dataclass
class Settings(Scorer):
    depth: int = 2
    verbs: list = dataclasses.field(default_factory=list)

class Move(typing.NamedTuple):
    verb: str

SETTINGS = Settings()

@functools.cache
def worth(verb): return len(verb)

def choose():
    import fractions
    log.debug("%s", WORDS.match("aa"), WEIGHTS.sum(), str(HERE), Mood.BOLD | Mood.SLY, Pair(1, 2))
    isinstance(1, Scorer), repr(SETTINGS), Settings(), worth("pass"), random.random(), Move("a")
    json.dumps(VALUES)
"""


@pytest.fixture
def stateful_global(tmp_path, monkeypatch):
    """After one answer. Here the tests are modules of our own too, and are left out."""
    own_modules, names = bot_globals._own_modules, ("a_bot", "beside")
    monkeypatch.setattr(
        bot_globals, "_own_modules", lambda: {k: v for k, v in own_modules().items() if k in names}
    )
    write(tmp_path, "beside.py", "notes = [0]")
    monkeypatch.syspath_prepend(tmp_path)

    def find(code):
        bot = sys.modules["a_bot"] = ModuleType("a_bot")
        bot.__file__ = "a_bot.py"
        exec(code, vars(bot))
        watcher = bot_globals.GlobalsWatcher()
        bot.choose()
        return watcher.stateful_global()

    yield find
    for name in names:
        sys.modules.pop(name, None)


@pytest.mark.parametrize(("start", "action"), STATEFUL)
def test_notes_are_found_wherever_they_are_kept(stateful_global, start, action):
    assert stateful_global(f"{start}\ndef choose():\n    {action}") == "notes"


def test_a_module_of_its_own_that_is_imported_late_is_suspect(stateful_global):
    assert stateful_global("def choose():\n    import beside") == "beside"


def test_constants_caches_loggers_and_libraries_are_not_notes(stateful_global):
    assert stateful_global(STATELESS) == ""
