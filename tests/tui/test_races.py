"""Keys and messages in the orders that a slow connection or a quick hand gives them."""

from random import Random

import pytest

import spellstack
from server.harness import Server
from spellstack.replay import file as replays
from spellstack.replay.recorder import Recording
from spellstack_clients import sdk
from spellstack_clients.tui.screens.connection import ServerConnection
from spellstack_clients.tui.screens.dialogs import ChoiceDialog
from spellstack_clients.tui.screens.replay import ReplayScreen

RUSH = ("--deck=kiln_rush", "--deck=quicksilver_wards", "--seed=3")
KEYS = [*"ijhuefmv4[]-+", "enter", "space", "tab", "up", "left", "right", "home", "end", "escape"]


@pytest.fixture
def connect(monkeypatch):
    """No message reaches the screen until this is called."""
    start, held = ServerConnection.start, []
    monkeypatch.setattr(ServerConnection, "start", lambda *args: held.append(args))
    return lambda: start(*held.pop())


async def fidget(person):
    assert "Joining…" in person.sees
    await person.press(*KEYS, "l", "question_mark", "escape")
    assert person.pilot.app.screen is person.table


def test_keys_before_the_seat_is_taken_do_no_harm_and_a_concession_waits(terminal, connect):
    async def play(person):
        await fidget(person)
        await person.press("q", "c")
        connect()
        await person.until("Game over")
        assert person.table.scene.view.outcome.reason == "concession"
        await person.press("q")

    terminal("play", *RUSH, scripts=[play])


def test_keys_before_the_watched_table_appears_do_no_harm(terminal, connect):
    async def watch(person):
        await fidget(person)
        connect()
        await person.until("0 of 2 players have come.")
        await person.press(*KEYS)
        sdk.play(lambda _: sdk.CONCEDE, server.address, *tokens)
        await person.until(lambda: person.table.timeline.turns)
        await person.until(lambda: person.table.timeline.view(-1, None).outcome)
        await person.press("end")
        assert "it is over" in person.sees
        await person.press("q")

    with Server() as server:
        table, tokens = server.open_table(spellstack.load("astral"))
        terminal("watch", table.code, "--server", server.address, scripts=[watch])


def test_a_late_explanation_does_not_hide_a_newer_warning(terminal):
    async def play(person):
        await person.until("Who starts?")
        await person.press("1")
        await person.until("Your main phase.")
        person.table.connection.client.ask_why_not = lambda question, card: None
        await person.hover(leech := person.card("Rust Leech"))
        await person.press("space")
        person.table.connection.client.on_explanation(leech.number, "it costs too much")
        await person.catch_up()
        assert "You have done nothing in this turn." in person.sees
        await person.concede()

    terminal("play", *RUSH, scripts=[play])


def test_leaving_during_the_last_pause_tells_the_end_once(terminal):
    async def play(person):
        async def leave_while_it_pauses():
            if person.table.scene.view.outcome:
                person.table.action_leave()

        await person.is_asked()
        person.table._hold = leave_while_it_pauses
        await person.press("q", "c")
        await person.until("Game over")
        assert sum(isinstance(each, ChoiceDialog) for each in person.pilot.app.screen_stack) == 1
        await person.press("q")

    terminal("play", *RUSH, scripts=[play])


def test_a_jump_from_the_end_of_a_running_replay_stays_put(terminal, tmp_path, monkeypatch):
    recording, chance = Recording(spellstack.load(options={"turn_limit": 3}), 1), Random(1)
    while not recording.outcome:
        recording.answer(chance.choice(recording.state.options()))
    (tmp_path / "game.json").write_bytes(replays.dumps(recording.replay(["ann", "bob"])))
    monkeypatch.setattr(ReplayScreen, "_play_next", lambda self: None)  # No pause ever ends.

    async def step(person):
        await person.press("space")
        assert "Pause" in person.sees
        await person.press("end", "2", "enter")
        assert "Turn 2 of 3" in person.sees
        assert "Pause" not in person.sees
        await person.press("q")

    terminal("replay", "game.json", scripts=[step])
