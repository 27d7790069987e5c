"""Asks a bot what it would do, in a thread of its own, and puts the cursor on its answer."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from spellstack_clients.sdk import Choose, ClientError, Question
from spellstack_clients.tui.connection import ServerConnection
from spellstack_clients.tui.menu import PASS
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.choosing import NOT_NOW, ChoosingScreen


@dataclass
class Hinted(Message):
    question: Question
    index: int | None
    trouble: str = ""


class HintingScreen(ChoosingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("h", "hint")]

    def __init__(self, connection: ServerConnection, adviser: Choose, pace: float) -> None:
        super().__init__(connection, pace)
        self._adviser = adviser
        self._hinting: Question | None = None

    def action_hint(self) -> None:
        if not self.question:
            self.show_notice(NOT_NOW)
        elif self._hinting is not self.question:
            self._hinting = self.question
            self.show_notice("Thinking…")
            threading.Thread(target=self._think, args=[self.question], daemon=True).start()

    def _think(self, question: Question) -> None:
        try:
            self.post_message(Hinted(question, question.options.index(self._adviser(question))))
        except (Exception, SystemExit) as error:  # It may be anybody's bot.
            why = str(error) if isinstance(error, ClientError) else repr(error)
            self.post_message(Hinted(question, None, sanitize(why)))

    def on_hinted(self, hinted: Hinted) -> None:
        self._hinting = None
        if hinted.question is not self.question:
            return
        if hinted.index is None:
            self.show_notice(f"The bot has no hint: {hinted.trouble}", "yellow")
        else:
            self._show_hint(hinted.index)

    def _show_hint(self, index: int) -> None:
        """Puts the cursor on it, so that Enter takes it."""
        if menu := self.menu:
            menu.hint, menu.picked = index, None
            option = menu.question.options[index]
            cursor, key = Key("option", index), menu.key_of(index)
            if option.verb == "pass":
                cursor = PASS
            elif key and index not in menu.listed():
                cursor, menu.picked = (key, None) if key.kind == "place" else (cursor, key)
            self.show_menu(cursor)
            assert self.scene
            self.show_notice(
                f'The bot would pick "{self.scene.say(option.text)}". Enter does that.', "yellow"
            )

    def key_help(self) -> Mapping[str, str]:
        return {**super().key_help(), "h": "ask a bot what it would do"}
