"""The table while a question is open: picking a card, then its targets."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

from msgspec import structs
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from spellstack_clients.sdk import CANCEL, Option, Question
from spellstack_clients.tui.connection import Explained, ServerConnection
from spellstack_clients.tui.drawing.blocks import DIM, action
from spellstack_clients.tui.menu import Menu
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.table import TableScreen

NOT_NOW = "It is not your move just now."


class ChoosingScreen(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_lit(1)"),
        Binding("shift+tab", "next_lit(-1)"),
        Binding("escape,backspace", "back"),
    ]
    FOOTER_KEYS: ClassVar = (
        action("tab", "Next", "next_lit(1)"),
        action("enter", "Pick", "pick"),
        action("h", "Hint", "hint"),
    )

    def __init__(self, connection: ServerConnection, pace: float) -> None:
        super().__init__(pace)
        self.connection = connection
        self.question: Question | None = None  # As it came. The menu has it fit to show.
        self.menu: Menu | None = None
        self.acted_in = -1  # The last turn in which the person did more than pass.
        self._last_card: Key | None = None  # The cursor goes back there, if it is still lit.
        self._awaits_explanation = False

    def ask(self, question: Question) -> None:
        prompt, options = sanitize((question.prompt, question.options))
        self.question = question
        self.menu = Menu(
            structs.replace(question, prompt=prompt, options=options), self.game_layout
        )
        self.show_menu()

    def answer(self, choice: Option) -> None:
        if question := self.question:
            if choice.verb != "pass":
                self.acted_in = question.view.turn
            self.connection.client.answer(question, choice)
            self.close_menu()

    def close_menu(self) -> None:
        self.question = self.menu = None
        self.panel("choices").remove_class("asking")
        if self.cursor and self.cursor.kind in ("option", "action"):
            self.point_at(None)

    def show_menu(self, cursor: Key | None = None) -> None:
        menu, scene = self.menu, self.scene
        assert menu
        assert scene
        scene = replace(scene, marks=menu.marks())
        self.draw(scene, self._log_events)
        card = scene.card(menu.picked)
        title = f"{card.name}: do what?" if card else scene.say(menu.question.prompt.text)
        choices = self.panel("choices")
        choices.rewind()
        choices.add_class("asking")
        choices.show(partial(menu.arrange, scene), Text(title, "bold"))
        self.point_at(cursor or menu.initial_cursor(self._last_card))
        self.show_details(self.subject_of(self.cursor))
        self._show_tip()

    def _lit(self) -> list[Key]:
        """The blocks that stand for options, from the hand upwards."""
        menu = self.menu
        cursor_panels = reversed(self.cursor_panels())
        return [key for panel in cursor_panels for key in panel if menu and menu.options_of(key)]

    def show_notice(self, text: str, style: str = "") -> None:
        self._awaits_explanation = False  # A slow one must not hide what was said since.
        super().show_notice(text, style)

    def _show_tip(self) -> None:
        if self.menu:
            self.show_notice(
                "" if self.menu.picked else self.game_layout.tip(self.menu.question), DIM
            )

    # Pointing

    def subject_of(self, key: Key | None) -> Key | None:
        if self.menu and key and key.kind == "option" and key.number is not None:
            source = (
                self.menu.question.options[key.number].source or self.menu.question.prompt.source
            )
            return self.menu.key_of(key.number) or Key.of(source)
        return key

    def linked_to(self, key: Key | None) -> Collection[Key]:
        if self.menu and key and key.kind == "option" and key.number is not None:
            return [linked] if (linked := self.menu.key_of(key.number)) else []
        return []

    def move_cursor(self, key: Key | None) -> None:
        super().move_cursor(key)
        if key and key.kind == "card":
            self._last_card = key
        if self.menu and self.scene and key and key.kind == "place" and key in self.scene.marks:
            text = self.menu.question.options[self.menu.options_of(key)[0]].text
            self.show_notice(f"Enter: {self.scene.say(text)}.")
        elif not self._ask_why_not(key):
            self._show_tip()

    def _ask_why_not(self, key: Key | None) -> bool:
        menu, card = self.menu, self.scene and self.scene.card(key)
        if not (self.question and menu and card and menu.is_priority):
            return False
        is_usable = not all(map(menu.is_pitch, menu.options_of(key)))
        if is_usable or card.controller != self.question.seat or card in self.question.view.stack:
            return False
        self._awaits_explanation = True
        self.connection.client.ask_why_not(self.question, card)
        return True

    def on_explained(self, explained: Explained) -> None:
        key, scene = Key("card", explained.card), self.scene
        card = scene and scene.card(key)
        if (
            scene
            and card
            and self.menu
            and explained.why
            and self._awaits_explanation
            and key in (self.cursor, self.menu.picked)
        ):
            self.show_notice(f"{card.name}: {scene.say(explained.why)}.", "yellow")

    # Picking

    async def pick(self, key: Key) -> None:
        menu = self.menu
        indexes = menu.options_of(key) if menu else []
        if menu and key.kind == "option" and key.number is not None:
            self._take(key.number)
        elif menu and indexes and menu.acts_at_once(key):
            self._take(indexes[0])
        elif menu and indexes:
            menu.picked = key
            self.show_menu()
            self._ask_why_not(key)
        elif menu and not menu.is_priority and key.kind in ("card", "player", "place"):
            self.show_notice("That is not one of the answers.", "yellow")
        elif not menu and key.kind in ("card", "player", "place"):
            self.show_notice(NOT_NOW)
        elif not self._ask_why_not(key):
            await super().pick(key)

    def takes_double_click(self, key: Key) -> bool:
        return self.menu is not None and self.menu.picked == key

    def _take(self, index: int) -> None:
        if self.question and index < len(self.question.options):
            self.answer(self.question.options[index])

    def on_key(self, event: events.Key) -> None:
        if event.key == self.game_layout.pitch_key:
            self._give_up_card()
        elif self.menu:
            for index, hotkey in self.menu.listed().items():
                if hotkey == event.key:
                    self._take(index)

    def _give_up_card(self) -> None:
        menu, verb = self.menu, self.game_layout.pitch_verb
        if not menu:
            self.show_notice(NOT_NOW)
        elif spare := [*filter(menu.is_pitch, menu.options_of(menu.picked or self.cursor))]:
            self._take(spare[0])
        elif any(map(menu.is_pitch, range(len(menu.question.options)))):
            self.show_notice(
                f"First put the cursor on a marked card that you can {verb}.", "yellow"
            )
        else:
            self.show_notice(
                f"You cannot {verb} a card now. {self.game_layout.pitch_limit}", "yellow"
            )

    def action_next_lit(self, step: int) -> None:
        stops = [*self._lit(), *self.panel("choices").keys()]
        if self.menu and (self.menu.picked or not self.menu.is_priority):
            stops = [*self.panel("choices").keys()] or stops
        if stops:
            index = stops.index(self.cursor) + step if self.cursor in stops else 0
            self.move_cursor(stops[index % len(stops)])

    def action_back(self) -> None:
        if self.menu and (picked := self.menu.picked):
            self.menu.picked = None
            self.show_menu(picked)
        elif self.question and self.question.prompt.can_cancel:
            self.answer(CANCEL)
        elif self.question and self.question.prompt.kind != "priority":
            self.show_notice("This question must be answered.", "yellow")

    def key_help(self) -> Mapping[str, str]:
        layout = self.game_layout
        spare = {layout.pitch_key: f"{layout.pitch_verb} the card under the cursor"}
        return {
            "arrows, mouse": "move the cursor. A card that cannot be played says why",
            "tab": "go to the next thing that you can use. While others play, hurry",
            "enter, click": "pick a card, a target or a button. Pick a card twice to play it",
            "1 to 9": "take that numbered answer",
            **(spare if layout.pitch_key else {}),
            "esc": "take back a play that is not complete",
        }
