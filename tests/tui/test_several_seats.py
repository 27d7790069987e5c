"""Metamancers for three or four at the full-screen table."""

import pytest

from spellstack_clients.text.auto_pass import AutoPasser, Until
from spellstack_clients.tui.layouts import layout_of
from spellstack_clients.tui.panel import flow
from spellstack_clients.tui.scene import Key, Scene
from spellstack_tools.play import saved_games
from support.staging import staged, take
from tui.piloting import question_at

LAYOUT = layout_of("metamancers")
CROWD = ["gargoyle", "rust_leech", "ember_imp", "kiln_brute", "cinder_hound", "slag_runner"]


def test_every_opponent_stays_in_sight_above_crowded_boards(tmp_path):
    sides = {f"p{n}": {"play": CROWD, "health": 40 + n, "metals": {"iron": n}} for n in (2, 3, 4)}
    question = question_at(staged(tmp_path, {"p1": {}, **sides}, always_ask=True))
    scene = Scene(question.game, question.view, you=0)
    *_, tightest = arrangements = [flow(rows, 48) for rows in LAYOUT.far(scene, 48, 10)]
    assert LAYOUT.pins_opponents
    for line, n in enumerate((2, 3, 4)):
        words = " ".join(block.lines[0].plain for block, area in tightest if area.y == line).split()
        assert words == [f"p{n}", "♥", f"4{n}", "xp", "0", "hand", "0", f"{n}i"]
    cards = {Key("card", card.id) for seat in scene.far for card in scene.in_play(seat)}
    assert all(cards <= {block.key for block, _ in placed} for placed in arrangements)


@pytest.mark.parametrize(
    ("hand", "metals", "victim", "until", "is_asked"),
    [
        (["iron_bar"], 0, 1, None, True),
        (["iron_bar"], 0, 2, None, False),
        (["iron_bar", "slag_bolt"], 0, 2, None, False),
        (["slag_bolt"], 1, 2, None, True),
        (["slag_bolt"], 1, 2, Until.SOMETHING_HAPPENS, False),
        (["slag_bolt"], 1, 1, Until.SOMETHING_HAPPENS, True),
    ],
)
def test_who_is_asked_about_an_attack(tmp_path, hand, metals, victim, until, is_asked):
    given = {"p1": {"play": ["gargoyle"]}, "p2": {"hand": hand, "metals": {"iron": metals}}}
    state = staged(tmp_path, given | {"p3": {}}, record=True, always_ask=True)
    take(state, "attack")
    take(state, "target", victim)
    take(state, "pass")
    auto_pass = AutoPasser()
    auto_pass.until = until
    auto_pass.observe([record.seen_by(1) for record in state.take_events()], 1)
    assert (auto_pass.reply(question_at(state)) is None) == is_asked


def test_a_person_picks_among_three_opponents_goes_out_and_skips_to_the_result(terminal, capsys):
    async def pick(person):
        await person.press("enter")

    async def play(person):
        await person.until("Who starts?")
        assert len({deck.id for deck in person.table.scene.game.decks}) == 4
        assert person.sees.count("♥") == 4
        await person.click(Key("player", 3))
        await person.until(lambda: any("chooses p4" in e.text for e in person.table._events))
        await person.press("q", "c")
        await person.until("You are out")
        assert "The others play on." in person.sees
        await person.press("s")
        await person.until("Game over")
        assert "You concede" in person.sees
        await person.press("q")

    terminal("play", "--players=4", "--seed=2", "--option=turn_limit=3", scripts=[pick, play])
    assert "p1 concedes" in capsys.readouterr().out


def test_one_who_is_out_quits_without_waiting_for_the_others(terminal, tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import threading\n\ndef choose(question):\n"
        "    if len(question.view.opponents) == 1:\n        threading.Event().wait()\n"
        "    return question.options[0]\n"
    )

    async def play(person):
        await person.is_asked()
        await person.press("q", "c")
        await person.until("You are out")
        await person.press("escape")
        await person.until("You (out)")
        await person.press("q")
        await person.until("You are out")
        assert not person.table.is_over
        await person.press("q")

    terminal("play", "stuck.py", "stuck.py", "--deck=kiln_rush", "--timeout=inf", scripts=[play])
    assert saved_games.listed() == []
