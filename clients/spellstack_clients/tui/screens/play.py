"""A person's game: follows the server at a human pace, and passes where they need not be asked."""

import asyncio
import math
import random
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from spellstack_clients.sdk import Event, GameInfo, Question
from spellstack_clients.text.auto_pass import AutoPasser, Until, pass_option, would_reveal_choice
from spellstack_clients.text.narration import departures
from spellstack_clients.tui.connection import (
    CommandRefused,
    ConnectionFailed,
    Joined,
    Reconnecting,
    Seating,
    ServerConnection,
    Updated,
)
from spellstack_clients.tui.drawing import log
from spellstack_clients.tui.drawing.blocks import Row, action, paragraph
from spellstack_clients.tui.play_context import ExitReason, PlayContext
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.choosing import NOT_NOW
from spellstack_clients.tui.screens.dialogs import ChoiceDialog, Dialog
from spellstack_clients.tui.screens.hinting import HintingScreen

BLUFF_SECONDS = (0.4, 1.6)  # Or a quick pass would tell a person that we had no answer.
CLOCK_SHOWN = 120  # With this many seconds left.
WARNING_SECONDS = 30
UNUSED_TURN = "You have done nothing in this turn. To end it all the same, press e."


class PlayScreen(HintingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pass_with_care"),
        Binding("u", "pass_until('SOMETHING_HAPPENS')"),
        Binding("e", "pass_until('TURN_ENDS')"),
        Binding("f", "stop_everywhere"),
    ]

    def __init__(self, connection: ServerConnection, context: PlayContext, pace: float) -> None:
        super().__init__(connection, context.hint, pace)
        self.auto_pass = AutoPasser()
        self._play_context = context
        self._game: GameInfo | None = None
        self._code = ""
        self._events: list[Event] = []
        self._inbox: asyncio.Queue[tuple[Updated, float]] = asyncio.Queue()
        self._hurry = asyncio.Event()
        self._held_until = -math.inf
        self._deadline = math.inf
        self._last_question: Question | None = None
        self._is_cut_off = self.is_over = self._has_shown_end = False
        self.is_out = self._skips_to_end = False  # Of a game that the others play on.

    def on_mount(self) -> None:
        self._show_waiting("Joining…")
        for warning in self._play_context.warnings:
            self.notify(
                sanitize(warning), severity="warning", timeout=WARNING_SECONDS, markup=False
            )
        self.connection.start(self.post_message)
        self.run_worker(self._follow())
        self.set_interval(1, self._show_clock)

    # News

    def on_joined(self, joined: Joined) -> None:
        self._game, self._code = joined.game, joined.code
        if self._is_cut_off:
            self.show_notice("Connected again.", "green")
        self._is_cut_off = False

    def on_seating(self, seating: Seating) -> None:
        invitation = Text(self._play_context.invite(self._code), "bold")
        self.panel("choices").show(
            lambda width, _: [[paragraph(invitation, width)]], "Waiting for the other seats"
        )
        self.show_notice(f"{seating.notice} The cards are dealt when all have.")

    def on_updated(self, update: Updated) -> None:
        self.is_over = update.view.outcome is not None
        self._inbox.put_nowait((update, monotonic()))

    def on_reconnecting(self, waiting: Reconnecting) -> None:
        self._is_cut_off = True
        self.show_notice(waiting.notice, "bold red")

    def on_command_refused(self, refused: CommandRefused) -> None:
        if self._last_question and not self.question:
            self.ask(self._last_question)
        self.show_notice(f"The server refused: {refused.why}.", "yellow")

    def on_connection_failed(self, failed: ConnectionFailed) -> None:
        self.app.exit(failed.error)

    async def _follow(self) -> None:
        while True:
            update, came_at = await self._inbox.get()
            self.close_menu()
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
                await self._deal_with(update.question)

    async def _hold(self) -> None:
        """Until the last moment has had its time, and no dialog hides the table."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurry.wait(), max(self._held_until - monotonic(), 0))
        while self.app.screen is not self and self.pace.factor and self._play_context.is_private:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    def _show(self, update: Updated) -> None:
        assert self._game
        view, is_first = update.view, self.scene is None
        self._events += update.events
        self.auto_pass.observe(update.events, view.seat)
        names = [self._play_context.names.get(seat, name) for seat, name in enumerate(update.names)]
        scene = Scene(self._game, view, sanitize(tuple(names)), view.seat)
        for event in update.events:
            if event.seat != view.seat and event.stack_change > 0:
                self.inspected = Key.of(event.subject)
        self.draw(scene, self._events)
        if (seconds := self.pace.seconds(update.events, view.seat, view.active)) and not is_first:
            self._held_until = monotonic() + seconds
        if caption := log.caption(scene, update.events):
            self.show_notice(caption)
        self._show_waiting()

    async def _deal_with(self, question: Question) -> None:
        if not (option := self.auto_pass.reply(question, self.game_layout)):
            self._hurry.clear()
            if not (self._last_question or self._play_context.is_private):
                self.app.bell()  # The wait for a friend may have been long.
            self._last_question = question
            self.ask(question)
            return
        if question.game.options.get("always_ask") and would_reveal_choice(
            question, self.game_layout
        ):
            await asyncio.sleep(
                0 if self._play_context.is_private else random.uniform(*BLUFF_SECONDS)
            )
        self.connection.client.answer(question, option)

    def _show_waiting(self, title: str = "") -> None:
        keys = [action("tab", "Hurry", "next_lit(1)")] if self.scene and not title else []
        if self.auto_pass.until:
            title = f"Passing {self.auto_pass.until.value}…"
            keys.append(action("esc", "Stop passing", "back"))
        elif self.scene and not title:
            view = self.scene.view
            mover = view.active if view.priority is None else view.priority
            title = "Resolving…" if mover == view.seat else f"{self.scene.who(mover)} is playing…"
        self.panel("choices").show(lambda *_: [[Row(keys, 3)]], title)

    def _show_clock(self) -> None:
        left = self._deadline - monotonic() if self.question else math.inf
        clock = f"{max(left, 0):.0f} s left to answer" if left <= CLOCK_SHOWN else ""
        choices = self.panel("choices")
        if clock or choices.border_subtitle:
            choices.border_subtitle = Text(clock, "bold red")
            choices.set_class(bool(clock), "urgent")
        if isinstance(dialog := self.app.screen, Dialog) and left < math.inf:
            dialog.frame.border_subtitle = Text(f"It is your move. {clock}".strip(), "bold red")

    def close_menu(self) -> None:
        if self.question:
            super().close_menu()
            self._show_waiting()

    # Passing

    def action_next_lit(self, step: int) -> None:
        if self.question:
            super().action_next_lit(step)
        elif not self._inbox.empty():
            self._hurry.set()

    def action_pass_with_care(self) -> None:
        """A space too many, after passing in another's turn, must not throw one's own away."""
        view = self.question.view if self.question and pass_option(self.question) else None
        is_own_stop = view and view.active == view.seat and not view.stack
        if view and is_own_stop and view.step == "main" and view.turn != self.acted_in:
            self.show_notice(UNUSED_TURN, "yellow")
        else:
            self.action_pass()

    def action_pass(self) -> None:
        self.action_pass_until("")

    def action_pass_until(self, until: str) -> None:
        if not self.question:
            self.show_notice(NOT_NOW)
        elif option := pass_option(self.question):
            self.auto_pass.until = Until[until] if until else None
            self.answer(option)
        else:
            self.show_notice("This question cannot be passed.", "yellow")

    def action_stop_everywhere(self) -> None:
        self.auto_pass.stops_everywhere = not self.auto_pass.stops_everywhere
        where = (
            "whenever you could act" if self.auto_pass.stops_everywhere else "only when it matters"
        )
        self.show_notice(f"You will be asked {where}.")

    def action_back(self) -> None:
        if self.auto_pass.until and not self.question:
            self.auto_pass.until = None
            self._show_waiting()
        else:
            super().action_back()

    # Leaving

    async def _show_defeat(self) -> None:
        """The table stands still until the person has answered."""
        answers = {"esc": "Watch the rest"}
        answers |= {"s": "Skip to the result"} if self._play_context.is_private else {}
        answers |= {"n": "New game"} if self._play_context.can_repeat else {}
        answers |= {"q": "Quit"}
        lines = [*self._departures(), "The others play on."]
        key = await self.app.push_screen_wait(ChoiceDialog("You are out", lines, answers))
        if key == "s":
            self._skips_to_end = True
            self._hurry.set()
            self._show_waiting("The others are playing on…")
        elif key:
            self.app.exit(ExitReason.AGAIN if key == "n" else ExitReason.DONE)

    def _departures(self) -> list[str]:
        scene = self.scene
        assert scene
        return [*map(scene.say, departures(self._events))] if len(scene.far) > 1 else []

    def _show_end(self) -> None:
        scene = self.scene
        assert scene
        self._has_shown_end = True
        self.panel("choices").show(
            lambda *_: [[Row([action("q", "Leave the table", "leave")])]], log.result_text(scene)
        )
        # The first is what an Enter too many would pick.
        answers = {"esc": "Look at the table", "r": "Replay this game"}
        answers |= {"n": "New game"} if self._play_context.can_repeat else {}
        answers |= {"q": "Quit"}
        reasons = {"n": ExitReason.AGAIN, "r": ExitReason.REVIEW, "q": ExitReason.DONE}
        self.app.push_screen(
            ChoiceDialog("Game over", [*self._departures(), log.result_text(scene)], answers),
            lambda key: self.app.exit(reasons[key]) if key else None,
        )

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
            self.app.push_screen(
                ChoiceDialog("Leave?", [self._play_context.leave_notice], answers), self._leave
            )

    def _leave(self, key: str | None) -> None:
        if key == "q":
            self.app.exit(ExitReason.PAUSED)
        elif key == "c":
            self._hurry.set()
            self.connection.client.concede(self.connection.handle)
            self.close_menu()
            self._show_waiting("Conceding, as soon as the server hears of it…")

    def key_help(self) -> Mapping[str, str]:
        return {
            **super().key_help(),
            "space": "pass once",
            "u": "pass until an opponent adds to the stack, or it is your main phase",
            "e": "pass to the end of the turn, unless an opponent adds to the stack",
            "f": "be asked whenever you could act, as in your draw step or on your own spell",
        }
