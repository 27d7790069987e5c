"""A small run of each trial that bench/ runs at full size."""

import sys

import pytest

from spellstack.server.broadcaster import Broadcaster
from support import PATIENCE
from support.trials import kills, memory, nonsense, restart, secrecy, stalls

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")


def test_kills_lose_no_acknowledged_choice():
    figures, passed = kills.trial(kills=2, at_once=3, seed=1)
    assert passed, figures


@needs_linux
def test_many_games_at_once_finish():
    figures, passed = memory.at_once(8)
    assert passed, figures


@needs_linux
def test_memory_stays_level_over_games_in_a_row():
    figures, _ = memory.in_a_row(100)
    assert figures["finished"] == 100
    assert figures["mb"][-1] < figures["mb"][1] + 5  # SQLite's cache is still filling.


@pytest.mark.rule("K24", "K26")
def test_twin_games_look_the_same_byte_for_byte():
    figures, passed = secrecy.trial(seeds=1)
    assert passed, figures


def test_the_twins_would_show_a_leak(monkeypatch):
    send = Broadcaster.send

    def send_with_shared_numbers(broadcaster, seat, *more):
        broadcaster.seats[seat].question = len(broadcaster._recording.choices) + 1
        send(broadcaster, seat, *more)

    monkeypatch.setattr(Broadcaster, "send", send_with_shared_numbers)
    assert secrecy.trial(seeds=1, games=["metamancers"])[0]["leaks"]


def test_nonsense_gets_a_clear_status_and_disturbs_no_other_table():
    figures, passed = nonsense.trial(rounds=3, seed=1)
    assert passed, figures


@needs_linux
def test_a_restart_restores_every_table():
    assert restart.restart(tables=3, all_pairs=True)["resumed"] == 3


@needs_linux
def test_a_neighbour_plays_on_beside_an_endless_trigger():
    figures, _ = stalls.trial(stalls.card_file("endless trigger"), "plain", PATIENCE)
    assert figures["end"] == "a loop would never have ended"
    assert figures["questions"] < 1_100
    assert figures["neighbours_answers"]
