"""Takes a person through an open question: picking a card, then one of its options."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec import structs
from rich.text import Text

from spellstack_clients.sdk import CANCEL, Choose, ClientError, Option, Question
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.text.auto_pass import MUST_ACT, must_act
from spellstack_clients.tui.drawing.blocks import DIM
from spellstack_clients.tui.menu import PASS, Menu, option_index
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.table import TableScreen

NOT_NOW = "It is not your move just now."
ON_THE_BOARD = ("card", "player", "place")


class Chooser:
    """Shows a question on `table`, and answers it through `client`. `bot` gives hints."""

    def __init__(
        self, table: TableScreen, client: LiveClient, bot: Choose, on_close: Callable[[], None]
    ) -> None:
        self.question: Question | None = None  # As it came. The menu has it sanitized.
        self.menu: Menu | None = None
        self.acted_in = -1  # The last turn in which the person did more than pass.
        self._table, self._client, self._bot, self._on_close = table, client, bot, on_close
        self._hinting: Question | None = None  # What the bot is thinking about.
        self._last_card: Key | None = None  # The cursor goes back there, if it is still lit.
        self._notices_at_why_not = -1

    @property
    def _scene(self) -> Scene:
        assert self._table.scene
        return self._table.scene

    def ask(self, question: Question) -> None:
        prompt, options = sanitize((question.prompt, question.options))
        shown = structs.replace(question, prompt=prompt, options=options)
        self.question, self.menu = question, Menu(shown, self._table.game_layout)
        self._show(self.menu)

    def _show(self, menu: Menu, cursor: Key | None = None) -> None:
        table, scene = self._table, replace(self._scene, marks=menu.marks())
        table.draw(scene, table.log_events)
        card = scene.card(menu.picked)
        title = f"{card.name}: do what?" if card else scene.say(menu.question.prompt.text)
        choices = table.panel("choices")
        choices.rewind()
        choices.add_class("asking")
        choices.show(partial(menu.arrange, scene), Text(title, "bold"))
        table.point_at(cursor or menu.initial_cursor(self._last_card))
        table.show_details(menu.subject_of(table.cursor))
        self._show_tip(menu)

    def answer(self, choice: Option) -> None:
        if question := self.question:
            if choice.verb != "pass":
                self.acted_in = question.view.turn
            self._client.answer(question, choice)
            self.close()

    def close(self) -> None:
        if self.question:
            table, self.question, self.menu = self._table, None, None
            table.panel("choices").remove_class("asking")
            if table.cursor and table.cursor.kind in ("option", "action"):
                table.point_at(None)
            self._on_close()

    def _show_tip(self, menu: Menu) -> None:
        tip = "" if menu.picked else self._table.game_layout.tip(menu.question)
        self._table.show_notice(MUST_ACT if must_act(menu.question) else tip, DIM)

    # Pointing

    def cursor_moved(self, key: Key | None) -> None:
        if key and key.kind == "card":
            self._last_card = key
        if not (menu := self.menu):
            return
        if key and key.kind == "place" and key in self._scene.marks:
            text = menu.question.options[menu.options_of(key)[0]].text
            self._table.show_notice(f"Enter: {self._scene.say(text)}.")
        elif not self._ask_why_not(menu, key):
            self._show_tip(menu)

    def next_choice(self, menu: Menu, step: int) -> None:
        """Moves the cursor among the blocks that stand for options, from the hand upwards."""
        table = self._table
        stops = buttons = [*table.panel("choices").keys()]
        if not buttons or (menu.is_priority and not menu.picked):
            panels = reversed(table.cursor_panels())
            stops = [key for panel in panels for key in panel if menu.options_of(key)] + buttons
        if stops:
            index = stops.index(table.cursor) + step if table.cursor in stops else 0
            table.move_cursor(stops[index % len(stops)])

    def _ask_why_not(self, menu: Menu, key: Key | None) -> bool:
        """Asks the server why a card of the person's cannot be used, if that is what is there."""
        question, card = self.question, self._scene.card(key)
        if not (question and card and menu.is_priority):
            return False
        is_usable = not all(map(menu.is_pitch, menu.options_of(key)))
        if is_usable or card.controller != question.seat or card in question.view.stack:
            return False
        self._notices_at_why_not = self._table.notices_shown
        self._client.ask_why_not(question, card)
        return True

    def explain(self, card_id: int, why: str) -> None:
        key = Key("card", card_id)
        # A slow explanation must not hide what was said since.
        is_awaited = self._notices_at_why_not == self._table.notices_shown
        is_pointed_at = self.menu and key in (self._table.cursor, self.menu.picked)
        if why and is_awaited and is_pointed_at and (card := self._scene.card(key)):
            self._table.warn(f"{card.name}: {self._scene.say(sanitize(why))}.")

    # Picking

    def pick(self, key: Key) -> bool:
        """Returns False if picking that has nothing to do with questions."""
        if not (menu := self.menu):
            if key.kind in ON_THE_BOARD:
                self._table.show_notice(NOT_NOW)
            return key.kind in ON_THE_BOARD
        indexes = menu.options_of(key)
        if (index := option_index(key)) is not None:
            self._take(index)
        elif indexes and menu.acts_at_once(key):
            self._take(indexes[0])
        elif indexes:
            menu.picked = key
            self._show(menu)
            self._ask_why_not(menu, key)
        elif not menu.is_priority and key.kind in ON_THE_BOARD:
            self._table.warn("That is not one of the answers.")
        else:
            return self._ask_why_not(menu, key)
        return True

    def press(self, hotkey: str) -> None:
        if hotkey == self._table.game_layout.pitch_key:
            self._pitch()
        elif self.menu:
            for index, listed in self.menu.listed().items():
                if listed == hotkey:
                    self._take(index)

    def back(self) -> None:
        if not (menu := self.menu):
            return
        if picked := menu.picked:
            menu.picked = None
            self._show(menu, picked)
        elif menu.question.prompt.can_cancel:
            self.answer(CANCEL)
        elif not menu.is_priority:
            self._table.warn("This question must be answered.")

    def _take(self, index: int) -> None:
        if self.question and index < len(self.question.options):
            self.answer(self.question.options[index])

    def _pitch(self) -> None:
        menu, table, layout = self.menu, self._table, self._table.game_layout
        if not menu:
            table.show_notice(NOT_NOW)
        elif indexes := [*filter(menu.is_pitch, menu.options_of(menu.picked or table.cursor))]:
            self._take(indexes[0])
        elif any(map(menu.is_pitch, range(len(menu.question.options)))):
            table.warn(f"First put the cursor on a marked card that you can {layout.pitch_verb}.")
        else:
            table.warn(f"You cannot {layout.pitch_verb} a card now. {layout.pitch_limit}")

    # Hints

    def request_hint(self) -> None:
        if not (question := self.question):
            self._table.show_notice(NOT_NOW)
        elif self._hinting is not question:
            self._hinting = question
            self._table.show_notice("Thinking…")
            threading.Thread(target=self._think, args=[question], daemon=True).start()

    def _think(self, question: Question) -> None:
        try:
            index, failure = question.options.index(self._bot(question)), ""
        except (Exception, SystemExit) as error:  # It may be anybody's bot.
            index, failure = None, str(error) if isinstance(error, ClientError) else repr(error)
        self._table.call_later(self._show_hint, question, index, failure)

    def _show_hint(self, question: Question, index: int | None, failure: str) -> None:
        """Puts the cursor on the option, so that Enter takes it."""
        self._hinting, menu, scene = None, self.menu, self._scene
        if not (menu and question is self.question):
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
        self._show(menu, cursor)
        self._table.warn(f'The bot would pick "{scene.say(option.text)}". Enter does that.')
