"""The screens that step through a game: a saved one, or one that is being played."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.timer import Timer

from spellstack_clients.tui.drawing import log
from spellstack_clients.tui.drawing.blocks import action
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.connection import ServerConnection, Update
from spellstack_clients.tui.screens.dialogs import TextDialog
from spellstack_clients.tui.screens.help import REPLAY_KEYS
from spellstack_clients.tui.screens.table import TableScreen
from spellstack_clients.tui.timeline import EVERYTHING, LiveTimeline, Timeline

SHORTEST_FRAME = 0.02  # Seconds.


class ReplayScreen(TableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,comma", "step(-1)"),
        Binding("right,full_stop", "step(1)"),
        Binding("pageup,left_square_bracket", "step_turn(-1)"),
        Binding("pagedown,right_square_bracket", "step_turn(1)"),
        Binding("home", "go_to(0)"),
        Binding("end", "go_to(-1)"),
        Binding("space", "run_or_pause"),
        Binding("v", "change_viewpoint"),
        Binding("n", "read_notes"),
        Binding("tab", "move(1, 0)"),
        Binding("shift+tab", "move(-1, 0)"),
    ]
    FOOTER_KEYS: ClassVar = (action("↑ ↓ tab", "Point at a card", "move(0, 1)"),)
    END_LABEL = "End"

    def __init__(
        self, timeline: Timeline, pace: float, viewpoint: int | None = None, you: int | None = None
    ) -> None:
        super().__init__(pace)
        self.timeline = timeline
        self.frame = 0
        self._you = you
        self.viewpoint = viewpoint
        self.is_playing = False
        self._next: Timer | None = None
        self._typed = ""  # The digits of a turn to jump to.

    def on_mount(self) -> None:
        self.panel("choices").takes_cursor = False
        self.show_frame(0)

    def show_frame(self, frame: int) -> None:
        if not (timeline := self.timeline).turns:
            return
        frame = self.frame = min(max(frame, 0), len(timeline.turns) - 1)
        view = timeline.view(frame, self.viewpoint)
        scene = Scene(timeline.game, view, timeline.names, self._you)
        log_events = timeline.events_until(frame, self.viewpoint)
        fresh = log_events[len(timeline.events_until(frame - 1, self.viewpoint)) if frame else 0 :]
        for event in fresh:
            if event.stack_change > 0:
                self.inspected = Key.of(event.subject)
        if view.outcome:
            self.is_playing = False
        self.draw(scene, log_events)
        said = log.result_text(scene) if scene.view.outcome else log.caption(scene, fresh)
        self.show_notice(" ".join(filter(None, (said, timeline.warning(frame)))), "bold")
        self.show_controls()
        if self._next:
            self._next.stop()
        self._next = None
        if self.is_playing:
            seconds = self.pace.seconds(fresh, None, scene.view.active)
            self._next = self.set_timer(max(seconds, SHORTEST_FRAME), self._play_next)

    def _play_next(self) -> None:
        self._next = None
        if self.frame < len(self.timeline.turns) - 1:
            if self.app.screen is self:
                self.show_frame(self.frame + 1)
            else:
                self._next = self.set_timer(0.2, self._play_next)

    def show_controls(self) -> None:
        keys = [
            action("←", "Back", "step(-1)"),
            action("→", "On", "step(1)"),
            action("[", "Turn back", "step_turn(-1)"),
            action("]", "Turn on", "step_turn(1)"),
            action("end", self.END_LABEL, "go_to(-1)"),
            action("space", "Pause" if self.is_playing else "Run", "run_or_pause"),
        ]
        if len(self.timeline.viewpoints) > 1:
            keys.append(action("v", "View", "change_viewpoint"))
        if self.timeline.notes(self.frame, self.viewpoint):
            keys.append(action("n", "Notes", "read_notes"))
        self.panel("choices").show_row(keys, Text(self.heading(), "bold"), gap=2)

    def heading(self) -> str:
        assert self.scene
        seen = {EVERYTHING: "seeing everything", None: "as a spectator sees it"}
        how = seen.get(self.viewpoint) or f"from {self.scene.whose(self.viewpoint)} seat"
        turns, frame = self.timeline.turns, self.frame
        return f"Turn {turns[frame]} of {turns[-1]}, step {frame + 1} of {len(turns)}, {how}"

    def takes_double_click(self, key: Key) -> bool:
        return key.name.startswith("step")

    def action_step(self, frames: int) -> None:
        self.is_playing = False
        self.show_frame(self.frame + frames)

    def action_step_turn(self, step: int) -> None:
        """Going back, it stops first at the start of this turn."""
        if turns := self.timeline.turns:
            turn = turns[self.frame] + 1 if step > 0 else turns[max(self.frame - 1, 0)]
            self.show_frame(bisect_left(turns, turn))

    def action_go_to(self, frame: int) -> None:
        if self.timeline.turns:
            self.show_frame(frame % len(self.timeline.turns))

    def action_run_or_pause(self) -> None:
        self.is_playing = not self.is_playing
        self.show_frame(self.frame + self.is_playing)

    def action_change_viewpoint(self) -> None:
        points = self.timeline.viewpoints
        self.viewpoint = points[(points.index(self.viewpoint) + 1) % len(points)]
        self.show_frame(self.frame)

    def action_read_notes(self) -> None:
        if self.scene and (notes := self.timeline.notes(self.frame, self.viewpoint)):
            self.app.push_screen(TextDialog("Notes", partial(log.note_lines, self.scene, notes)))
        else:
            self.show_notice("There are no notes at this step.")

    def on_key(self, event: events.Key) -> None:
        typed, self._typed = self._typed, ""
        if event.key.isdecimal():
            self._typed = (typed + event.key)[-6:]
            self.show_notice(f"Go to turn {self._typed}? Press Enter.")
        elif typed:
            event.stop()
            wanted = bisect_left(self.timeline.turns, int(typed))
            self.show_frame(wanted if event.key == "enter" else self.frame)

    def key_help(self) -> Mapping[str, str]:
        return REPLAY_KEYS


class WatchScreen(ReplayScreen):
    END_LABEL = "Catch up"

    def __init__(self, connection: ServerConnection, pace: float) -> None:
        self._live = LiveTimeline()
        super().__init__(self._live, pace)
        self.is_playing = True
        self._connection = connection

    def on_mount(self) -> None:
        self.panel("choices").show_row([], "Joining…")
        self._connection.start(self, self.show_notice, self._updated, self._joined)

    def _joined(self) -> None:
        if self.scene:
            self.show_notice("Connected again.")
        else:
            self.show_notice("The table appears with its next move.")
            self.panel("choices").show_row([], f"Watching table {self._connection.code}")

    def _updated(self, update: Update) -> None:
        is_frame = not self._live.turns or update.view.outcome or log.has_narration(update.events)
        self._live.game, self._live.names = update.game, update.names
        self._live.add(update.view, update.events, bool(is_frame))
        if not self.scene:
            self.show_frame(0)
        elif self.is_playing and not self._next:
            self._play_next()
        else:
            self.show_controls()

    def heading(self) -> str:
        now = "it is over" if self.scene and self.scene.view.outcome else "live"
        behind = len(self._live.turns) - 1 - self.frame
        where = f"{behind} steps behind" if behind else now
        return f"Watching table {self._connection.code}: {where}"
