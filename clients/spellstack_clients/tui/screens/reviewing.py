"""Steps through a game: a saved one, or one that is being played."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.timer import Timer

from spellstack_clients.tui import link as news
from spellstack_clients.tui.drawing import log
from spellstack_clients.tui.drawing.tiles import Row, action
from spellstack_clients.tui.link import Link
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.table import TableScreen
from spellstack_clients.tui.timeline import EVERYTHING, LiveTimeline, Timeline

SHORTEST_FRAME = 0.02  # Seconds.


class ReviewingScreen(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,comma", "step(-1)"),
        Binding("right,full_stop", "step(1)"),
        Binding("pageup,left_square_bracket", "step_turn(-1)"),
        Binding("pagedown,right_square_bracket", "step_turn(1)"),
        Binding("home", "go_to(0)"),
        Binding("end", "go_to(-1)"),
        Binding("space", "run_or_pause"),
        Binding("v", "change_viewpoint"),
        Binding("tab", "move(1, 0)"),
        Binding("shift+tab", "move(-1, 0)"),
    ]
    OWN_KEYS: ClassVar = (action("↑ ↓ tab", "Point at a card", "move(0, 1)"),)

    def __init__(
        self,
        reel: Timeline | None,
        pace: float,
        viewpoint: int | None = None,
        you: int | None = None,
    ) -> None:
        super().__init__(pace)
        self.reel = reel
        self.frame = 0
        self._you = you
        self.viewpoint = viewpoint
        self.is_running_on = False
        self._next: Timer | None = None
        self._typed = ""  # The digits of a turn to jump to.

    def on_mount(self) -> None:
        self.shelf("choices").takes_cursor = False
        if self.reel:
            self.show_frame(0)

    def show_frame(self, frame: int) -> None:
        if not (reel := self.reel) or not reel.turns:
            return
        frame = self.frame = min(max(frame, 0), len(reel.turns) - 1)
        scene = Scene(reel.game, reel.view(frame, self.viewpoint), reel.names, self._you)
        story = reel.story(frame, self.viewpoint)
        fresh = story[len(reel.story(frame - 1, self.viewpoint)) if frame else 0 :]
        for event in fresh:
            if event.stack_change > 0:
                self.subject = Key.of(event.subject)
        if scene.view.outcome:
            self.is_running_on = False
        self.draw(scene, story)
        said = log.verdict(scene) if scene.view.outcome else log.caption(scene, fresh)
        self.tell(" ".join(filter(None, (said, reel.remark(frame)))), "bold")
        self.show_controls()
        if self._next:
            self._next.stop()
        self._next = None
        if self.is_running_on:
            seconds = self.pace.seconds(fresh, None, scene.view.active)
            self._next = self.set_timer(max(seconds, SHORTEST_FRAME), self._run_on)

    def _run_on(self) -> None:
        self._next = None
        if self.reel and self.frame < len(self.reel.turns) - 1:
            if self.app.screen is self:
                self.show_frame(self.frame + 1)
            else:
                self._next = self.set_timer(0.2, self._run_on)

    def show_controls(self) -> None:
        assert self.reel
        keys = [
            action("←", "Back", "step(-1)"),
            action("→", "On", "step(1)"),
            action("[", "Turn back", "step_turn(-1)"),
            action("]", "Turn on", "step_turn(1)"),
            action("end", self.last_frame_label(), "go_to(-1)"),
            action("space", "Pause" if self.is_running_on else "Run", "run_or_pause"),
        ]
        if len(self.reel.viewpoints) > 1:
            keys.append(action("v", "View", "change_viewpoint"))
        self.shelf("choices").show(lambda *_: [[Row(keys, 2)]], Text(self.heading(), "bold"))

    def last_frame_label(self) -> str:
        return "End"

    def heading(self) -> str:
        assert self.reel
        assert self.scene
        seen = {EVERYTHING: "seeing everything", None: "as a spectator sees it"}
        how = seen.get(self.viewpoint) or f"from {self.scene.whose(self.viewpoint)} seat"
        turns = self.reel.turns
        return (
            f"Turn {turns[self.frame]} of {turns[-1]}, step {self.frame + 1} of {len(turns)}, {how}"
        )

    def takes_double_click(self, key: Key) -> bool:
        return key.name.startswith("step")

    def action_step(self, frames: int) -> None:
        self.is_running_on = False
        self.show_frame(self.frame + frames)

    def action_step_turn(self, step: int) -> None:
        """Going back, it stops first at the start of this turn."""
        if self.reel and (turns := self.reel.turns):
            turn = turns[self.frame] + 1 if step > 0 else turns[max(self.frame - 1, 0)]
            self.show_frame(bisect_left(turns, turn))

    def action_go_to(self, frame: int) -> None:
        if self.reel and self.reel.turns:
            self.show_frame(frame % len(self.reel.turns))

    def action_run_or_pause(self) -> None:
        self.is_running_on = not self.is_running_on
        self.show_frame(self.frame + self.is_running_on)

    def action_change_viewpoint(self) -> None:
        if self.reel:
            points = self.reel.viewpoints
            self.viewpoint = points[(points.index(self.viewpoint) + 1) % len(points)]
            self.show_frame(self.frame)

    def on_key(self, event: events.Key) -> None:
        typed, self._typed = self._typed, ""
        if event.key.isdecimal():
            self._typed = (typed + event.key)[-6:]
            self.tell(f"Go to turn {self._typed}? Press Enter.")
        elif typed and self.reel:
            event.stop()
            is_meant = event.key == "enter"
            self.show_frame(bisect_left(self.reel.turns, int(typed)) if is_meant else self.frame)

    def key_help(self) -> Mapping[str, str]:
        return {
            "← →": "step back and on",
            "[ ], page keys": "go back and on by a turn",
            "a number, enter": "go to that turn",
            "home, end": "go to the start and the end",
            "space": "run on by itself, or pause",
            "v": "in a replay, see everything, one seat's view, or a spectator's",
            "↑ ↓ tab, mouse": "move the cursor",
        }


class WatchingScreen(ReviewingScreen):
    def __init__(self, link: Link, pace: float) -> None:
        super().__init__(None, pace)
        self.is_running_on = True
        self._link = link
        self._live: LiveTimeline | None = None
        self._code = ""

    def on_mount(self) -> None:
        self.shelf("choices").show(lambda *_: [[]], "Joining…")
        self._link.start(self.post_message)

    def on_joined(self, joined: news.Joined) -> None:
        self.reel = self._live = self._live or LiveTimeline(joined.game)
        self._code = joined.code
        self.tell("Connected again." if self.scene else "The table appears with its next move.")
        if not self.scene:
            self.shelf("choices").show(lambda *_: [[]], f"Watching table {self._code}")

    def on_seating(self, seating: news.Seating) -> None:
        self.tell(seating.notice)

    def on_revealed(self, revealed: news.Revealed) -> None:
        assert self._live
        self._live.game = revealed.game

    def on_moment(self, moment: news.Moment) -> None:
        assert self._live
        is_frame = (
            not self._live.turns or moment.view.outcome or log.is_worth_telling(moment.events)
        )
        self._live.names = moment.names
        self._live.add(moment.view, moment.events, bool(is_frame))
        if not self.scene:
            self.show_frame(0)
        elif self.is_running_on and not self._next:
            self._run_on()
        else:
            self.show_controls()

    def on_waiting(self, waiting: news.Waiting) -> None:
        self.tell(waiting.notice, "bold red")

    def on_failed(self, failed: news.Failed) -> None:
        self.app.exit(failed.error)

    def last_frame_label(self) -> str:
        return "Catch up"

    def heading(self) -> str:
        assert self._live
        now = "it is over" if self.scene and self.scene.view.outcome else "live"
        behind = len(self._live.turns) - 1 - self.frame
        return f"Watching table {self._code}: {f'{behind} steps behind' if behind else now}"
