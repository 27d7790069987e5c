"""The Textual app, which shows one screen until that exits."""

import os
from typing import Any

from textual.app import App
from textual.screen import Screen

HEIGHTS = [(0, "short"), (30, "medium"), (40, "tall")]  # Classes in the style sheet.


class TerminalApp(App[Any]):
    """It draws in the terminal's own 16 colours, so it suits a light one as well as a dark."""

    TITLE = "Spellstack"
    CSS_PATH = "style.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    VERTICAL_BREAKPOINTS = HEIGHTS

    def __init__(self, screen: Screen[Any]) -> None:
        if not os.environ.get("NO_COLOR"):
            os.environ.pop("NO_COLOR", None)  # Textual would take an empty one for a wish.
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self._first_screen = screen

    def on_mount(self) -> None:
        self.push_screen(self._first_screen)
