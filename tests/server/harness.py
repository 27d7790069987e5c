"""A real server on a loopback port, and tables whose updates land in lists."""

import json
import random
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from spellstack.replay.event_log import decode_event
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.grpc.notices import UpdateEncoder
from spellstack.server.limits import Limits
from spellstack.server.listener import Listener
from spellstack.server.schema import FILE
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack.server.table_manager import TableManager
from spellstack_clients import sdk
from spellstack_clients.sdk import decode
from spellstack_wire.codec.lazy import UpdateReader
from support import PATIENCE

HOST_KEY = "the host's"


class Server(BackgroundServer):
    def __init__(self, registry=None, journal=None, access=None, **limits):
        access = Access(host_key=HOST_KEY, **(access or {}))
        super().__init__(TableManager(journal, Limits(**limits)), access, registry)

    def open_table(self, game, seed=1, **settings):
        """The table, and its tokens."""
        table = self.call(lambda: self.manager.open_table(game, seed, **settings))
        return table, self.call(lambda: self.manager.reserve(table))

    def lobby(self, key=""):
        return sdk.Lobby(sdk.Server(self.address, key=key))


@contextmanager
def started(folder, **limits):
    """A table manager that has restored the games in that folder."""
    with closing(SqliteJournal(folder)) as journal:
        manager = TableManager(journal, Limits(**limits))
        manager.recover()
        yield manager


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / FILE)) as database, database:
        return database.execute(statement, values).fetchall()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def refusal(call, *arguments, **settings):
    """The status and the words with which a call through the SDK fails."""
    with pytest.raises(sdk.ClientError) as error:
        call(*arguments, **settings)
    return f"{error.value.status.name} {error.value}"


def card_file(*cards, **more):
    return json.dumps({"format": 1, "game": "metamancers", "cards": cards, **more})


def bolt(amount):
    """A replacement for a card in the first default deck."""
    effects = [{"do": "damage", "on": "victim", "amount": amount}]
    card = {"id": "slag_bolt", "name": "Slag Bolt", "type": "spell", "cost": {"any": 1}}
    return card | {"targets": {"victim": "any"}, "effects": effects}


class Received:
    """An update, as a client decodes it from its bytes. `names` are the last that it was told."""

    def __init__(self, update, lazy, names):
        self._update, self._lazy, self.names = update, lazy, names
        self.events_before = update.events_before
        question = update.question
        self.number, self.options = (question.number, question.options) if question else (0, ())
        self.seconds = question and question.seconds

    @property
    def events(self):
        return [*map(decode_event, self._update.events)]

    @property
    def view(self):
        return self._lazy and self._lazy.view()

    @property
    def content(self):
        """All but the time."""
        return self.events_before, self.events, self.view, self.number, self.options, self.names

    def __repr__(self):
        return repr(self._update)


class Inbox(list, Listener):
    def __init__(self, *updates):
        self._encoder, self._reader, self._names = UpdateEncoder(0, True), UpdateReader(), ()
        for update in updates:
            self.send(update)

    def send(self, update):
        for part in (*update.earlier(), update):
            [notice] = decode.notices(self._encoder.notice(part))
            self._names = notice.update.names or self._names
            lazy = self._reader.add(notice.update, False)
            self.append(Received(notice.update, lazy, self._names))

    @property
    def events(self):
        return [event for update in self for event in update.events]

    def drop(self, why):
        self.append(why)


class Seated:
    """A table with every seat taken, and no transport."""

    def __init__(self, table, seed=1):
        self.table = table
        self.inboxes = [Inbox() for _ in table.seats]
        self._random = random.Random(seed)
        for seat, updates in enumerate(self.inboxes):
            table.sit(seat, updates)

    @classmethod
    def at(cls, game, manager=None, **settings):
        return cls((manager or TableManager()).open_table(game, 1, **settings))

    @property
    def question(self):
        return self.inboxes[self.table.asked][-1]

    def step(self, times=1):
        for _ in range(times):
            if self.table.stage == "resolving":
                self.table.work()
            else:
                index = self._random.randrange(len(self.question.options))
                self.table.answer(self.table.asked, self.question.number, index)

    def play_until(self, wanted):
        while not wanted():
            assert self.table.stage != "finished", "the game ended first"
            self.step()

    def play_until_cancellable(self):
        self.play_until(
            lambda: self.table.stage == "asking" and self.question.view.prompt.can_cancel
        )

    def finish(self):
        self.play_until(lambda: self.table.stage == "finished")
        return self.table.replay()
