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
from spellstack_clients.text.narration import departures
from spellstack_clients.tui import link as news
from spellstack_clients.tui.auto_pass import Passer, Until, is_telling, pass_option
from spellstack_clients.tui.drawing import log
from spellstack_clients.tui.drawing.tiles import Row, action, paragraph
from spellstack_clients.tui.link import Link
from spellstack_clients.tui.play_context import ExitReason, PlayContext
from spellstack_clients.tui.sanitize import harmless
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.choosing import NOT_NOW
from spellstack_clients.tui.screens.dialogs import Asking, Dialog
from spellstack_clients.tui.screens.hinting import HintingScreen

BLUFF_SECONDS = (0.4, 1.6)  # Or a quick pass would tell a person that we had no answer.
CLOCK_SHOWN = 120  # With this many seconds left.
WARNING_SECONDS = 30
UNUSED_TURN = "You have done nothing in this turn. To end it all the same, press e."


class PlayingScreen(HintingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pass_with_care"),
        Binding("u", "pass_until('NEWS')"),
        Binding("e", "pass_until('TURN_ENDS')"),
        Binding("f", "stop_everywhere"),
    ]

    def __init__(self, link: Link, sitting: PlayContext, pace: float) -> None:
        super().__init__(link, sitting.hint, pace)
        self.passer = Passer()
        self._sitting = sitting
        self._game: GameInfo | None = None
        self._code = ""
        self._events: list[Event] = []
        self._inbox: asyncio.Queue[tuple[news.Moment, float]] = asyncio.Queue()
        self._hurry = asyncio.Event()
        self._held_until = -math.inf
        self._deadline = math.inf
        self._last_question: Question | None = None
        self._is_cut_off = self.is_over = self._has_shown_end = False
        self.is_out = self._skips_to_end = False  # Of a game that the others play on.

    def on_mount(self) -> None:
        self._show_waiting("Joining…")
        for warning in self._sitting.warnings:
            self.notify(
                harmless(warning), severity="warning", timeout=WARNING_SECONDS, markup=False
            )
        self.link.start(self.post_message)
        self.run_worker(self._follow())
        self.set_interval(1, self._show_clock)

    # News

    def on_joined(self, joined: news.Joined) -> None:
        self._game, self._code = joined.game, joined.code
        if self._is_cut_off:
            self.tell("Connected again.", "green")
        self._is_cut_off = False

    def on_seating(self, seating: news.Seating) -> None:
        invitation = Text(self._sitting.invite(self._code), "bold")
        self.shelf("choices").show(
            lambda width, _: [[paragraph(invitation, width)]], "Waiting for the other seats"
        )
        self.tell(f"{seating.notice} The cards are dealt when all have.")

    def on_moment(self, moment: news.Moment) -> None:
        self.is_over = moment.view.outcome is not None
        self._inbox.put_nowait((moment, monotonic()))

    def on_waiting(self, waiting: news.Waiting) -> None:
        self._is_cut_off = True
        self.tell(waiting.notice, "bold red")

    def on_refused(self, refused: news.Refused) -> None:
        if self._last_question and not self.question:
            self.ask(self._last_question)
        self.tell(f"The server refused: {refused.why}.", "yellow")

    def on_failed(self, failed: news.Failed) -> None:
        self.app.exit(failed.error)

    async def _follow(self) -> None:
        while True:
            moment, came_at = await self._inbox.get()
            self.close_menu()
            if self._skips_to_end and not moment.view.outcome:
                self._events += moment.events
                continue
            if log.is_worth_telling(moment.events):
                await self._hold()
            self._show(moment)
            if moment.view.outcome:
                await self._hold()
                if not self._has_shown_end:  # A q during the pause shows it too.
                    self._show_end()
            elif moment.view.me.out and not self.is_out:
                self.is_out = True
                self._hurry.clear()
                await self._show_defeat()
            elif moment.question and self._inbox.empty():
                self._deadline = came_at + moment.question.seconds
                await self._deal_with(moment.question)

    async def _hold(self) -> None:
        """Until the last moment has had its time, and no dialog hides the table."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurry.wait(), max(self._held_until - monotonic(), 0))
        while self.app.screen is not self and self.pace.factor and self._sitting.is_private:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    def _show(self, moment: news.Moment) -> None:
        assert self._game
        view, is_first = moment.view, self.scene is None
        self._events += moment.events
        self.passer.hear(moment.events, view.seat)
        names = [self._sitting.names.get(seat, name) for seat, name in enumerate(moment.names)]
        scene = Scene(self._game, view, harmless(tuple(names)), view.seat)
        for event in moment.events:
            if event.seat != view.seat and event.stack_change > 0:
                self.subject = Key.of(event.subject)
        self.draw(scene, self._events)
        if (seconds := self.pace.seconds(moment.events, view.seat, view.active)) and not is_first:
            self._held_until = monotonic() + seconds
        if caption := log.caption(scene, moment.events):
            self.tell(caption)
        self._show_waiting()

    async def _deal_with(self, question: Question) -> None:
        if not (option := self.passer.reply(question, self.game_layout)):
            self._hurry.clear()
            if not (self._last_question or self._sitting.is_private):
                self.app.bell()  # The wait for a friend may have been long.
            self._last_question = question
            self.ask(question)
            return
        if question.game.options.get("always_ask") and is_telling(question, self.game_layout):
            await asyncio.sleep(0 if self._sitting.is_private else random.uniform(*BLUFF_SECONDS))
        self.link.client.answer(question, option)

    def _show_waiting(self, title: str = "") -> None:
        keys = [action("tab", "Hurry", "next_lit(1)")] if self.scene and not title else []
        if self.passer.until:
            title = f"Passing {self.passer.until.value}…"
            keys.append(action("esc", "Stop passing", "back"))
        elif self.scene and not title:
            view = self.scene.view
            mover = view.active if view.priority is None else view.priority
            title = "Resolving…" if mover == view.seat else f"{self.scene.who(mover)} is playing…"
        self.shelf("choices").show(lambda *_: [[Row(keys, 3)]], title)

    def _show_clock(self) -> None:
        left = self._deadline - monotonic() if self.question else math.inf
        clock = f"{max(left, 0):.0f} s left to answer" if left <= CLOCK_SHOWN else ""
        choices = self.shelf("choices")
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
            self.tell(UNUSED_TURN, "yellow")
        else:
            self.action_pass()

    def action_pass(self) -> None:
        self.action_pass_until("")

    def action_pass_until(self, until: str) -> None:
        if not self.question:
            self.tell(NOT_NOW)
        elif option := pass_option(self.question):
            self.passer.until = Until[until] if until else None
            self.answer(option)
        else:
            self.tell("This question cannot be passed.", "yellow")

    def action_stop_everywhere(self) -> None:
        self.passer.stops_everywhere = not self.passer.stops_everywhere
        where = "whenever you could act" if self.passer.stops_everywhere else "only when it matters"
        self.tell(f"You will be asked {where}.")

    def action_back(self) -> None:
        if self.passer.until and not self.question:
            self.passer.until = None
            self._show_waiting()
        else:
            super().action_back()

    # Leaving

    async def _show_defeat(self) -> None:
        """The table stands still until the person has answered."""
        answers = {"esc": "Watch the rest"}
        answers |= {"s": "Skip to the result"} if self._sitting.is_private else {}
        answers |= {"n": "New game"} if self._sitting.can_repeat else {}
        answers |= {"q": "Quit"}
        lines = [*self._departures(), "The others play on."]
        key = await self.app.push_screen_wait(Asking("You are out", lines, answers))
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
        self.shelf("choices").show(
            lambda *_: [[Row([action("q", "Leave the table", "leave")])]], log.verdict(scene)
        )
        # The first is what an Enter too many would pick.
        answers = {"esc": "Look at the table", "r": "Replay this game"}
        answers |= {"n": "New game"} if self._sitting.can_repeat else {}
        answers |= {"q": "Quit"}
        partings = {"n": ExitReason.AGAIN, "r": ExitReason.REVIEW, "q": ExitReason.DONE}
        self.app.push_screen(
            Asking("Game over", [*self._departures(), log.verdict(scene)], answers),
            lambda key: self.app.exit(partings[key]) if key else None,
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
                Asking("Leave?", [self._sitting.parting_words], answers), self._leave
            )

    def _leave(self, key: str | None) -> None:
        if key == "q":
            self.app.exit(ExitReason.PAUSED)
        elif key == "c":
            self._hurry.set()
            self.link.client.concede(self.link.handle)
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
