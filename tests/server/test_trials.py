"""A small run of each trial that bench/ runs at full size."""

import sys

import pytest

from spellstack.server.table_manager import TableManager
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
@pytest.mark.parametrize(
    ("game", "seeds", "differ"),
    [
        ("metamancers", 1, "with_other_questions"),
        ("astral", 2, "with_other_questions"),
        ("magemaster", 1, "with_other_cards"),  # It has no hands.
        ("realm", 2, "with_other_questions"),
    ],
)
def test_twin_games_look_the_same_byte_for_byte(game, seeds, differ):
    figures, passed = secrecy.trial(seeds, [game])
    assert passed, figures
    assert figures[differ] > 0


@pytest.mark.parametrize(("game", "value"), [("magemaster", "carcasses"), ("realm", "trophies")])
def test_the_twins_of_a_map_game_would_show_a_leak(monkeypatch, game, value):
    lay_out = secrecy.TwinGame.lay_out

    def lay_out_with_a_hint(twin, world):
        """A public number says which cards lie in the decks' even places."""
        lay_out(twin, world)
        names = "".join(obj.card.id for pile in world.piles for obj in pile[::2])
        (hint,) = [each for each in world.rules.values if each.name == value]
        world.set_value(0, hint, len(names) % 5)

    monkeypatch.setattr(secrecy.TwinGame, "lay_out", lay_out_with_a_hint)
    monkeypatch.setattr(secrecy, "TURNS", 2)
    assert secrecy.trial(seeds=1, games=[game])[0]["leaks"]


def test_the_twins_would_show_a_leak(monkeypatch):
    open_table = TableManager.open_table

    def open_with_shared_numbers(*arguments):
        def share_numbers(_):
            for seat in table.seats:
                seat.question = len(table.recording.choices) + 1

        (table := open_table(*arguments)).on_events.append(share_numbers)
        return table

    monkeypatch.setattr(TableManager, "open_table", open_with_shared_numbers)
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
