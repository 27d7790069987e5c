"""The screen of a person's game: shows the server's updates at a human pace, and routes keys.

A `Chooser` handles the open question, and an `AutoPasser` passes where nobody need be asked.
"""

import asyncio
import math
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType

from spellstack_clients.sdk import Choose, Event, Question
from spellstack_clients.text.auto_pass import (
    MUST_ACT,
    AutoPasser,
    Until,
    must_act,
    pass_option,
    would_reveal_choice,
)
from spellstack_clients.text.narration import departures
from spellstack_clients.tui.drawing import log
from spellstack_clients.tui.drawing.blocks import action
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.chooser import NOT_NOW, Chooser
from spellstack_clients.tui.screens.connection import ServerConnection, Update
from spellstack_clients.tui.screens.dialogs import ChoiceDialog, Dialog
from spellstack_clients.tui.screens.help import play_keys
from spellstack_clients.tui.screens.table import TableScreen

BLUFF_SECONDS = (0.4, 1.6)  # Or a quick pass would tell a person that we had no answer.
CLOCK_SHOWN = 120  # With this many seconds left.
WARNING_SECONDS = 30
UNUSED_TURN = "You have done nothing in this turn. To end it all the same, press e."


class ExitReason(Enum):
    """How a person left the table, by the key in the last dialog."""

    PAUSED = None  # The game is not over.
    DONE = "q"
    AGAIN = "n"
    REVIEW = "r"


@dataclass(frozen=True)
class PlayContext:
    """What the command knows of a game that the server does not say."""

    hint: Choose
    names: Mapping[int, str] = field(default_factory=dict)
    invite: Callable[[str], str] = str  # Says how to join the table with that code.
    is_private: bool = True  # So nobody else waits, and no clock runs.
    leave_notice: str = ""  # What leaving in mid-game means.
    can_repeat: bool = False
    warnings: Sequence[str] = ()  # Such as that a resumed game has lost its last moves.


class PlayScreen(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_choice(1)"),
        Binding("shift+tab", "next_choice(-1)"),
        Binding("escape,backspace", "back"),
        Binding("h", "hint"),
        Binding("space", "pass_with_care"),
        Binding("u", "pass('SOMETHING_HAPPENS')"),
        Binding("e", "pass('TURN_ENDS')"),
        Binding("f", "stop_everywhere"),
    ]
    FOOTER_KEYS: ClassVar = (
        action("tab", "Next", "next_choice(1)"),
        action("enter", "Pick", "pick"),
        action("h", "Hint", "hint"),
    )

    def __init__(self, connection: ServerConnection, context: PlayContext, pace: float) -> None:
        super().__init__(pace)
        self.connection = connection
        self.chooser = Chooser(self, connection.client, context.hint, self._show_waiting)
        self.auto_pass = AutoPasser()
        self.context = context
        self._events: list[Event] = []
        self._inbox: asyncio.Queue[tuple[Update, float]] = asyncio.Queue()
        self._hurry = asyncio.Event()
        self._held_until = -math.inf
        self._deadline = math.inf
        self._last_question: Question | None = None
        self.is_over = self._has_shown_end = False
        self.is_out = self._skips_to_end = False  # Of a game that the others play on.

    def on_mount(self) -> None:
        self._show_waiting("Joining…")
        for warning in map(sanitize, self.context.warnings):
            self.notify(warning, severity="warning", timeout=WARNING_SECONDS, markup=False)
        connection = self.connection
        connection.client.on_explanation = partial(connection.post, self.chooser.explain)
        connection.client.on_refusal = partial(connection.post, self._refused)
        connection.start(self, self._seating, self._updated)
        self.run_worker(self._show_updates())
        self.set_interval(1, self._show_clock)

    # What the server says

    def _seating(self, notice: str) -> None:
        invitation = Text(self.context.invite(self.connection.code), "bold")
        self.panel("choices").show_text(invitation, title="Waiting for the other seats")
        self.show_notice(f"{notice} The cards are dealt when all have.")

    def _updated(self, update: Update) -> None:
        self.is_over = update.view.outcome is not None
        self._inbox.put_nowait((update, monotonic()))

    def _refused(self, why: str) -> None:
        if self._last_question and not self.chooser.question:
            self.chooser.ask(self._last_question)
        self.warn(f"The server refused: {sanitize(why)}.")

    async def _show_updates(self) -> None:
        while True:
            update, came_at = await self._inbox.get()
            self.chooser.close()
            if self._skips_to_end and not update.view.outcome:
                self._events += update.events
                continue
            if log.has_narration(update.events):
                await self._hold()
            self._show(update)
            if update.view.outcome:
                await self._hold()
                if not self._has_shown_end:  # A q during the pause shows it too.
                    self._show_end()
            elif update.view.me.out and not self.is_out:
                self.is_out = True
                self._hurry.clear()
                await self._show_defeat()
            elif update.question and self._inbox.empty():
                self._deadline = came_at + update.question.seconds
                await self._ask_or_pass(update.question)

    async def _hold(self) -> None:
        """Until the last update has had its time, and no dialog hides the table."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurry.wait(), max(self._held_until - monotonic(), 0))
        while self.app.screen is not self and self.pace.factor and self.context.is_private:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    def _show(self, update: Update) -> None:
        view, is_first = update.view, self.scene is None
        self._events += update.events
        self.auto_pass.observe(update.events, view.seat)
        names = [self.context.names.get(seat, name) for seat, name in enumerate(update.names)]
        scene = Scene(update.game, view, sanitize(tuple(names)), view.seat)
        for event in update.events:
            if event.seat != view.seat and event.stack_change > 0:
                self.inspected = Key.of(event.subject)
        self.draw(scene, self._events)
        if (seconds := self.pace.seconds(update.events, view.seat, view.active)) and not is_first:
            self._held_until = monotonic() + seconds
        if caption := log.caption(scene, update.events):
            self.show_notice(caption)
        self._show_waiting()

    async def _ask_or_pass(self, question: Question) -> None:
        if not (option := self.auto_pass.reply(question)):
            self._hurry.clear()
            if not (self._last_question or self.context.is_private):
                self.app.bell()  # The wait for a friend may have been long.
            self._last_question = question
            self.chooser.ask(question)
            return
        if question.game.options.get("always_ask") and would_reveal_choice(question):
            await asyncio.sleep(0 if self.context.is_private else random.uniform(*BLUFF_SECONDS))
        self.connection.client.answer(question, option)

    def _show_waiting(self, title: str = "") -> None:
        keys = [action("tab", "Hurry", "next_choice(1)")] if self.scene and not title else []
        if self.auto_pass.until:
            title = f"Passing {self.auto_pass.until.value}…"
            keys.append(action("esc", "Stop passing", "back"))
        elif self.scene and not title:
            view = self.scene.view
            mover = view.active if view.priority is None else view.priority
            title = "Resolving…" if mover == view.seat else f"{self.scene.who(mover)} is playing…"
        self.panel("choices").show_row(keys, title)

    def _show_clock(self) -> None:
        left = self._deadline - monotonic() if self.chooser.question else math.inf
        clock = f"{max(left, 0):.0f} s left to answer" if left <= CLOCK_SHOWN else ""
        choices = self.panel("choices")
        if clock or choices.border_subtitle:
            choices.border_subtitle = Text(clock, "bold red")
            choices.set_class(bool(clock), "urgent")
        if isinstance(dialog := self.app.screen, Dialog) and left < math.inf:
            dialog.frame.border_subtitle = Text(f"It is your move. {clock}".strip(), "bold red")

    # The cursor and the keys

    def subject_of(self, key: Key | None) -> Key | None:
        return self.chooser.menu.subject_of(key) if self.chooser.menu else key

    def linked_to(self, key: Key | None) -> Key | None:
        return self.chooser.menu.linked_to(key) if self.chooser.menu else None

    def takes_double_click(self, key: Key) -> bool:
        return self.chooser.menu is not None and self.chooser.menu.picked == key

    def move_cursor(self, key: Key | None) -> None:
        super().move_cursor(key)
        self.chooser.cursor_moved(key)

    async def pick(self, key: Key) -> None:
        if not self.chooser.pick(key):
            await super().pick(key)

    def key_help(self) -> Mapping[str, str]:
        return play_keys(self.game_layout)

    def on_key(self, event: events.Key) -> None:
        self.chooser.press(event.key)

    def action_hint(self) -> None:
        self.chooser.request_hint()

    def action_next_choice(self, step: int) -> None:
        if self.chooser.menu:
            self.chooser.next_choice(self.chooser.menu, step)
        elif not self._inbox.empty():
            self._hurry.set()

    # Passing

    def action_pass_with_care(self) -> None:
        """A space too many, after passing in another's turn, must not throw one's own away."""
        question = self.chooser.question
        view = question.view if question and pass_option(question) else None
        is_own_stop = view and view.active == view.seat and not view.stack
        if view and is_own_stop and view.step == "main" and view.turn != self.chooser.acted_in:
            self.warn(UNUSED_TURN)
        else:
            self.action_pass()

    def action_pass(self, until: str = "") -> None:
        if not self.chooser.question:
            self.show_notice(NOT_NOW)
        elif option := pass_option(self.chooser.question):
            self.auto_pass.until = Until[until] if until else None
            self.chooser.answer(option)
        else:
            is_bound = must_act(self.chooser.question)
            self.warn(MUST_ACT if is_bound else "This question cannot be passed.")

    def action_stop_everywhere(self) -> None:
        is_on = self.auto_pass.stops_everywhere = not self.auto_pass.stops_everywhere
        where = "whenever you could act" if is_on else "only when it matters"
        self.show_notice(f"You will be asked {where}.")

    def action_back(self) -> None:
        if self.auto_pass.until and not self.chooser.question:
            self.auto_pass.until = None
            self._show_waiting()
        else:
            self.chooser.back()

    # Leaving

    def _exit_dialog(self, title: str, last_line: str, answers: dict[str, str]) -> ChoiceDialog:
        scene = self.scene
        assert scene
        lines = [*map(scene.say, departures(self._events))] if len(scene.far) > 1 else []
        again = {"n": "New game"} if self.context.can_repeat else {}
        return ChoiceDialog(title, [*lines, last_line], answers | again | {"q": "Quit"})

    async def _show_defeat(self) -> None:
        """The table stands still until the person has answered."""
        answers = {"esc": "Watch the rest"}
        answers |= {"s": "Skip to the result"} if self.context.is_private else {}
        dialog = self._exit_dialog("You are out", "The others play on.", answers)
        if (key := await self.app.push_screen_wait(dialog)) == "s":
            self._skips_to_end = True
            self._hurry.set()
            self._show_waiting("The others are playing on…")
        elif key:
            self.app.exit(ExitReason(key))

    def _show_end(self) -> None:
        assert self.scene
        self._has_shown_end, result = True, log.result_text(self.scene)
        self.panel("choices").show_row([action("q", "Leave the table", "leave")], result)
        # The first is what an Enter too many would pick.
        answers = {"esc": "Look at the table", "r": "Replay this game"}
        dialog = self._exit_dialog("Game over", result, answers)
        self.app.push_screen(dialog, lambda key: self.app.exit(ExitReason(key)) if key else None)

    def action_leave(self) -> None:
        if self.scene and self.scene.view.outcome:
            self._show_end()
        elif self.is_out and not self._skips_to_end:
            self.run_worker(self._show_defeat())
        elif self.is_out:
            self.app.exit(ExitReason.DONE)
        elif self.is_over:
            self._hurry.set()
        else:
            answers = {"q": "Quit, and keep the game", "c": "Concede", "esc": "Play on"}
            dialog = ChoiceDialog("Leave?", [self.context.leave_notice], answers)
            self.app.push_screen(dialog, self._leave)

    def _leave(self, key: str | None) -> None:
        if key == "q":
            self.app.exit(ExitReason.PAUSED)
        elif key == "c":
            self._hurry.set()
            self.connection.client.concede()
            self.chooser.close()
            self._show_waiting("Conceding, as soon as the server hears of it…")
