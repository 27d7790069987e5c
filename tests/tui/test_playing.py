"""`spellstack play` on the full screen, against a bot on its private server."""

import json
import os
import pty
import re
import subprocess
import termios
from random import Random

import pytest

from cardfile.samples import stored_game
from spellstack.loading import registry
from spellstack.replay import file as replays
from spellstack.replay.recorder import Recording
from spellstack_clients.tui.menu import PASS
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.table import TableScreen
from spellstack_tools.cli.main import main
from support import PATIENCE, parley
from support.command import SPELLSTACK
from tui.piloting import LARGE

RUSH = ("--deck=kiln_rush", "--deck=quicksilver_wards", "--seed=3")


def saved(path):
    assert main(["replay", str(path), "--verify"]) == 0
    return json.loads(path.read_text())


async def begin(person):
    """The game of RUSH, as far as our first main phase."""
    await person.until("Who starts?")
    await person.press("1")
    await person.until("Your main phase.")


@pytest.mark.parametrize(("game", "life"), [("metamancers", "health"), ("astral", "life")])
def test_a_whole_game_from_the_deck_picker_by_keyboard(terminal, tmp_path, game, life):
    async def pick(person):
        decks = registry.find_game(game).catalogue.decks.values()
        assert all(deck.name in person.sees and deck.about[:30] in person.sees for deck in decks)
        await person.press("enter")

    async def play(person):
        while await person.is_asked():
            for player in person.table.scene.view.players:
                assert f"♥ {player.values[life]}" in person.sees
            await person.press("h")
            await person.until(lambda: person.table.chooser.menu.hint is not None)
            await person.press("enter")
        await person.until("You win")
        await person.press("q")

    flags = ("--game", game, "--seed=5", "--hints=greedy", "--save=game.json")
    terminal("play", "random", *flags, scripts=[pick, play])
    assert saved(tmp_path / "game.json")["outcome"]["reason"] == "defeat"
    assert [*(tmp_path / "state").rglob("*.*")] == []


@pytest.mark.parametrize("game", ["magemaster", "realm"])
def test_an_adventure_is_played_on_its_map(terminal, tmp_path, game):
    moves = []

    async def play(person):
        while await person.is_asked():
            menu = person.table.chooser.menu
            assert "@ You" in person.sees
            if menu.question.prompt.kind == "move":
                index = max(i for i, o in enumerate(menu.question.options) if o.verb == "move")
                moves.append(menu.question.options[index].value)
                await person.click(menu.key_of(index))
            else:
                await person.press("h")
                await person.until(lambda: person.table.chooser.menu.hint is not None)
                await person.press("enter")
        await person.press("q")

    deck = registry.find_game(game).default_decks[0]
    flags = ("--players=3", "--seed=1", "--hints=greedy", "--option=turn_limit=9")
    terminal("play", f"--game={game}", f"--deck={deck}", *flags, "--save=g.json", scripts=[play])
    ours = [c for c in saved(tmp_path / "g.json")["choices"] if c["seat"] == 0]
    assert [choice["value"] for choice in ours if choice.get("verb") == "move"] == moves != []


def test_a_whole_game_that_has_no_layout_by_mouse(terminal, tmp_path):
    chance = Random(1)

    async def play(person):
        while await person.is_asked():
            menu = person.table.chooser.menu
            index = chance.randrange(len(menu.question.options))
            if index in menu.listed():
                await person.click(Key("option", index))
            elif menu.picked:
                await person.click(Key("action", name="back"))
            else:
                await person.click(menu.key_of(index) or PASS)
        await person.click(Key("row", name="q"))

    deck = parley.GAME.default_decks[0]
    flags = ("--game=parley", "--players=3", f"--deck={deck}", "--seed=1", "--option=turn_limit=9")
    terminal("play", "random", "random", *flags, "--save=game.json", scripts=[play], size=LARGE)
    ours = {c.get("verb") for c in saved(tmp_path / "game.json")["choices"] if c["seat"] == 0}
    assert ours >= {"pass", "play", "target"}


def test_a_first_turn_teaches_melting_and_says_why_a_card_cannot_be_played(terminal, tmp_path):
    async def play(person):
        await begin(person)
        assert "melt a card: choose one, and press m" in person.sees
        await person.hover(person.card("Rust Leech"))
        await person.until("Rust Leech: it costs 1 iron and 1 any, and you have 1 iron.")
        assert "Lifesteal (You gain" in person.sees
        await person.press("enter")
        await person.until("m Melt Rust Leech for 2 iron")
        await person.press("1", "enter", "space")  # No slip melts it, or ends the turn.
        await person.until("You have done nothing in this turn.")
        await person.hover(person.card("Iron Bar"))
        await person.press("m")
        await person.until("•1i+1 Rust Leech")
        assert "metals 4 iron" in person.sees
        await person.press("j")
        await person.until("Melts for 3 iron")
        await person.press("right")
        await person.until("Empty")
        await person.press("escape", "question_mark")
        await person.until("Cards cost metals")
        await person.press("end")
        await person.until("It also stokes")
        await person.press("escape")
        await person.concede()

    terminal("play", *RUSH, "--save=game.json", scripts=[play])
    ours = [c.get("verb") for c in saved(tmp_path / "game.json")["choices"] if c["seat"] == 0]
    assert [verb for verb in ours if verb != "pass"] == ["start", "melt", None]


def test_escape_takes_back_a_play_and_a_number_picks_its_lane(terminal, tmp_path):
    async def summon(person):
        await person.is_asked()
        option = next(
            o for o in person.table.chooser.question.options if o.text.startswith("summon")
        )
        await person.click(Key.of(option.source), times=2)
        await person.until("Choose a slot")
        return option.source.name

    async def play(person):
        while await person.is_asked() and "•" not in person.sees.partition("Your hand")[2][:300]:
            await person.press("s" if "press s" in person.sees else "e")
        await summon(person)
        await person.press("escape")
        await person.until("Your casting phase.")
        name = await summon(person)
        await person.press("5")
        await person.until(lambda: re.search(rf"{name[:12]}.* ←5→", person.sees))
        await person.concede()

    terminal(
        "play", "--game=astral", "--deck=wildwood", "--seed=3", "--save=g.json", scripts=[play]
    )
    ours = [c for c in saved(tmp_path / "g.json")["choices"] if c["seat"] == 0]
    assert [choice["do"] for choice in ours].count("cancel") == 1
    assert [choice["value"] for choice in ours if choice.get("verb") == "place"] == ["5"]


def test_the_opponents_turn_is_shown_move_by_move_though_we_are_never_asked(terminal, monkeypatch):
    drawn, draw = [], TableScreen.draw
    monkeypatch.setattr(
        TableScreen, "draw", lambda *args: (drawn.append(args[1].view), draw(*args))
    )

    async def play(person):
        while await person.is_asked() and person.table.scene.view.turn < 7:
            await person.press("e")
        await person.concede()

    terminal("play", "--game=astral", "--deck=ashen_raid", "--seed=3", scripts=[play])
    theirs = [view for view in drawn if view.active == 1]
    assert any(view.stack for view in theirs)
    assert {view.step for view in theirs} >= {"start", "main", "attack"}
    assert not any(view.zone("hand", 1).cards for view in drawn)


def test_quitting_keeps_the_game_and_the_picker_offers_it(terminal, tmp_path, capsys):
    left = []

    async def leave(person):
        await begin(person)
        await person.press("m")
        await person.until("metals 4 iron")
        await person.is_asked()
        left.append(person.table.scene.view)
        await person.press("q", "q")

    async def pick(person):
        assert re.search("Resume +Metamancers, Kiln Rush against greedy", person.sees)
        await person.press("enter")

    async def come_back(person):
        await person.is_asked()
        assert person.table.scene.view == left[0]
        assert person.table.cursor.kind == "card"
        assert "You melt Iron Bar" in person.sees
        await person.press("e")
        await person.until(lambda: person.table.scene.view.turn > 1)
        await person.concede()

    terminal("play", *RUSH, "--save=game.json", scripts=[leave])
    assert "spellstack play --resume" in capsys.readouterr().out
    [folder] = (tmp_path / "state/spellstack/games").iterdir()
    assert folder.stat().st_mode & 0o077 == 0
    terminal("play", scripts=[pick, come_back])
    assert saved(tmp_path / "game.json")["turns"] > 1
    terminal("play", "--resume", scripts=[], status=2)
    assert "no unfinished game" in capsys.readouterr().err


def test_a_bot_that_has_been_broken_since_costs_no_game(terminal, tmp_path, capsys):
    async def leave(person):
        await person.is_asked()
        await person.press("q", "q")

    async def finish(person):
        await person.is_asked()
        await person.concede()

    sound = "def choose(question): return question.options[0]"
    (bot := tmp_path / "bot.py").write_text(sound)
    terminal("play", "bot.py", *RUSH, scripts=[leave])
    bot.write_text("def")
    terminal("play", "--resume", scripts=[], status=2)
    assert re.search("SyntaxError.*The game is kept", capsys.readouterr().err, re.DOTALL)
    bot.write_text(sound)
    terminal("play", "--resume", scripts=[finish])
    assert saved(tmp_path / "state/spellstack/last-game.json")["outcome"]["winner"] == 1


@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 2}', "newer release"), ("{", "cannot read the unfinished")]
)
def test_an_unreadable_unfinished_game_is_refused_and_kept(
    terminal, tmp_path, capsys, text, message
):
    (file := tmp_path / "state/spellstack/games/a/seat.json").parent.mkdir(parents=True)
    file.write_text(text)
    terminal("play", "--resume", scripts=[], status=2)
    assert message in capsys.readouterr().err
    assert file.read_text() == text


def test_the_search_bot_gives_hints_and_a_broken_one_costs_nothing(terminal, tmp_path):
    def hinting(words):
        async def play(person):
            await begin(person)
            await person.press("h")
            await person.until(words)
            await person.concede()

        return [play]

    (tmp_path / "broken.py").write_text("def choose(question): 1 / 0")
    terminal("play", *RUSH, scripts=hinting('would pick "melt'))
    terminal("play", *RUSH, "--hints=broken.py", scripts=hinting("no hint: ZeroDivisionError"))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--table x --deck kiln_rush", "--deck cannot be given with --table"),
        ("greedy --server nowhere", "a BOT cannot be given with --server"),
        ("--resume --seed 0", "--seed cannot be given with --resume"),
        ("--server nowhere", "not HOST:PORT"),
        ("--hints true", "not a command"),
        ("--plain --hints greedy", "--hints cannot be given with --plain"),
        ("--name ann", "give --server too"),
        ("gready", "not a built-in bot"),
        ("--deck kiln_rush --seat 3", "--seat must be from 1 to 2"),
        ("--pace fast", "not a number from 0"),
    ],
)
def test_unusable_arguments_are_refused(terminal, tmp_path, capsys, args, message):
    terminal("play", *args.split(), scripts=[], status=2)
    assert message in capsys.readouterr().err
    assert [*(tmp_path / "state").rglob("*.*")] == []


def test_a_real_terminal_gets_no_colour_and_no_code_from_a_cards_name(tmp_path):
    name = "[b]\x1b]0;x\x07\x1b[31m"
    recording = Recording(stored_game(name), 1)
    recording.answer(recording.state.options()[0])
    recording.concede(0)
    (tmp_path / "game.json").write_bytes(replays.dumps(recording.replay(["ann", "bob"])))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    environment = os.environ | {"NO_COLOR": "1", "TERM": "xterm-256color", "PYTHONUTF8": "1"}
    files = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    command = [*SPELLSTACK, "replay", "game.json"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **files) as process:
        os.close(terminal)
        shown = b""
        while b"Quit" not in shown or b"[b]" not in shown:
            shown += os.read(screen, 65_536)
        os.write(screen, b"q")
        while b"\x1b[?1049l" not in shown:  # It leaves the alternate screen.
            shown += os.read(screen, 65_536)
        assert process.wait(PATIENCE) == 0
    os.close(screen)
    assert rb"[b]\x1b]0;x" in shown
    assert b"\x1b]0;x" not in shown
    styles = {int(n) for sgr in re.findall(rb"\x1b\[([\d;]+)m", shown) for n in sgr.split(b";")}
    assert 1 in styles
    assert styles <= {0, 1, 2, 3, 4, 7, 39, 49}
