"""Runs a command whose screens Textual's pilot drives, one script for each screen."""

import asyncio
import time

from spellstack_clients.tui.app import TerminalApp
from spellstack_clients.tui.panel import Panel
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens import play
from spellstack_clients.tui.screens.dialogs import ChoiceDialog
from spellstack_tools.cli.flags import screen
from spellstack_tools.cli.main import main
from spellstack_tools.play.replay_timeline import game_info
from support import PATIENCE, direct_play

SMALL, LARGE = (80, 24), (140, 44)


class Person:
    def __init__(self, pilot):
        self.pilot = pilot
        self.table = pilot.app.screen

    @property
    def sees(self):
        return "\n".join(strip.text for strip in self.pilot.app.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.catch_up()

    async def catch_up(self):
        """Lays the screen out now. Textual would do it on a timer, which may or may not be due."""
        await self.pilot.pause()
        self.pilot.app.screen._on_timer_update()
        await self.pilot.pause()

    async def until(self, wanted):
        """`wanted` is a test, or words to be seen. The rest of the screen has then caught up."""
        deadline = time.monotonic() + PATIENCE
        while not (wanted in self.sees if isinstance(wanted, str) else wanted()):
            assert time.monotonic() < deadline, f"{wanted} never came:\n{self.sees}"
            await asyncio.sleep(0.01)
        await self.catch_up()

    async def is_asked(self):
        """Waits for a question, or else for the end."""
        await self.until(
            lambda: self.table.chooser.menu or isinstance(self.pilot.app.screen, ChoiceDialog)
        )
        assert self.sees.strip()  # Every question is painted, whatever else a test looks at.
        return self.table.chooser.menu is not None

    def card(self, name):
        view = self.table.scene.view
        cards = (*view.stack, *(card for zone in view.zones for card in zone.cards))
        return next(Key("card", card.id) for card in cards if card.name == name)

    def spot(self, key):
        """Where a block is on the screen, once it has been scrolled to."""
        panel = next(each for each in self.pilot.app.screen.query(Panel) if key in each.keys())  # noqa: SIM118
        panel.point_at(key)
        area = panel.keys()[key]
        y = next(y for y in range(panel.size.height) if area.y <= panel._line_at(y))
        return panel.content_region.offset + (area.x, y)

    async def click(self, key, **how):
        await self.pilot.click(offset=self.spot(key), **how)
        await self.catch_up()

    async def hover(self, key):
        await self.pilot.hover(offset=self.spot(key))

    async def concede(self):
        await self.press("q", "c")
        await self.until("Game over")
        await self.press("q")


async def _settle(*_):
    """Textual would wait for the process to be idle, which a server in it seldom is."""
    for _ in range(30):
        await asyncio.sleep(0)


def _paint_nothing(compositor, **_):
    """There is no terminal, and `Person.sees` paints the frames that are looked at."""
    compositor._dirty_regions.clear()


def at_terminal(monkeypatch, folder):
    def run_command(*args, scripts, size=SMALL, status=0):
        waiting = list(scripts)

        async def drive(app):
            async with app.run_test(size=size) as pilot:
                await pilot.pause()
                await (person := Person(pilot)).catch_up()
                await waiting.pop(0)(person)
            return app.return_value

        monkeypatch.setattr(TerminalApp, "run", lambda app: asyncio.run(drive(app)))
        assert main([*map(str, args), "--pace=0"]) == status
        assert not waiting

    for module in ("app", "pilot"):
        monkeypatch.setattr(f"textual.{module}.wait_for_idle", _settle)
    monkeypatch.setattr("textual._compositor.Compositor.render_update", _paint_nothing)
    monkeypatch.setattr(play, "BLUFF_SECONDS", (0, 0))
    monkeypatch.setattr(screen, "has_screen", lambda: True)
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "state"))
    monkeypatch.chdir(folder)
    return run_command


def question_at(state):
    """What the SDK would hand to the seat that is asked."""
    return direct_play.question_at(state, game_info(state.game))
