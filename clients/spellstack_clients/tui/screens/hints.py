"""Asks a bot what it would do, in a thread of its own, and puts the cursor on its answer."""

import threading

from spellstack_clients.sdk import Choose, ClientError, Question
from spellstack_clients.tui.menu import PASS
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.chooser import NOT_NOW, Chooser
from spellstack_clients.tui.screens.table import TableScreen


class Hints:
    def __init__(self, table: TableScreen, chooser: Chooser, bot: Choose) -> None:
        self._table, self._chooser, self._bot = table, chooser, bot
        self._pending: Question | None = None

    def request(self) -> None:
        if not (question := self._chooser.question):
            self._table.show_notice(NOT_NOW)
        elif self._pending is not question:
            self._pending = question
            self._table.show_notice("Thinking…")
            threading.Thread(target=self._think, args=[question], daemon=True).start()

    def _think(self, question: Question) -> None:
        try:
            index, failure = question.options.index(self._bot(question)), ""
        except (Exception, SystemExit) as error:  # It may be anybody's bot.
            index, failure = None, str(error) if isinstance(error, ClientError) else repr(error)
        self._table.call_later(self._show, question, index, failure)

    def _show(self, question: Question, index: int | None, failure: str) -> None:
        """Puts the cursor on the option, so that Enter takes it."""
        self._pending, menu, scene = None, self._chooser.menu, self._table.scene
        if not (menu and scene and question is self._chooser.question):
            return
        if index is None:
            self._table.warn(f"The bot has no hint: {sanitize(failure)}")
            return
        menu.hint, menu.picked = index, None
        option = menu.question.options[index]
        cursor, key = Key("option", index), menu.key_of(index)
        if option.verb == "pass":
            cursor = PASS
        elif key and index not in menu.listed():
            cursor, menu.picked = (key, None) if key.kind == "place" else (cursor, key)
        self._chooser.show(menu, cursor)
        self._table.warn(f'The bot would pick "{scene.say(option.text)}". Enter does that.')
