import io
import json
import re
import sys

import pytest

from server.harness import Server
from spellstack_clients.prompt import session
from spellstack_tools.cli.main import main
from spellstack_tools.play import saved_games
from spellstack_tools.play.saved_games import SeatFile
from support.command import run


class Person(io.StringIO):
    """Standard input that reads the screen. `script` yields lines, and is sent each reply."""

    def __init__(self, script, capsys):
        super().__init__()
        self._script, self._capsys = script, capsys
        next(script)

    def readline(self):
        try:
            return self._script.send(self._capsys.readouterr().out) + "\n"
        except StopIteration:
            return ""


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    """Plays by a script, then concedes. Gives the saved choices, once they have verified."""

    def play(script, *flags):
        path = tmp_path / "game.json"
        monkeypatch.setattr(sys, "stdin", Person(script(), capsys))
        assert main(["play", "--plain", "--seed", "3", "--save", str(path), *flags]) == 0
        assert main(["replay", str(path), "--verify"]) == 0
        return [choice for choice in json.loads(path.read_text())["choices"] if choice["seat"] == 0]

    return play


def last_option(screen):
    return re.findall(r"1 to (\d+): ", screen)[-1]


def test_a_pipe_of_numbers_plays_a_whole_game_in_plain_words():
    out = run("play", "--plain", "--seed", 3, typed="1\n" * 2_000).stdout
    assert "p2 (greedy) wins" in out
    assert "end of input" not in out
    assert "p2 draws a card." in out
    assert out.isascii()
    assert "\x1b" not in out


def test_the_end_of_input_concedes():
    result = json.loads(run("play", "random", "--seat", 2, "--json").stdout)
    assert (result["winner"], result["reason"]) == (0, "concession")


def test_a_game_that_is_interrupted_is_kept(play, monkeypatch, capsys):
    def interrupted():
        yield
        yield "1"
        yield "1"
        raise KeyboardInterrupt

    def straight_through():
        yield
        for _ in range(3):
            yield "1"

    whole = play(straight_through)
    monkeypatch.setattr(sys, "stdin", Person(interrupted(), capsys))
    assert main(["play", "--plain", "--seed", "3"]) == 130
    assert "spellstack play --resume" in capsys.readouterr().err
    resumed = run("play", "--resume", "--save", "/dev/stderr", typed="1\n").stderr
    assert [choice for choice in json.loads(resumed)["choices"] if choice["seat"] == 0] == whole
    assert "no unfinished game" in run("play", "--resume", status=2).stderr


def test_a_mistyped_answer_is_asked_again(play):
    def script():
        yield
        for line in ["0", "99", "-1", "one", "1.5", "²", "9" * 5_000, "card"]:
            assert "Type a number from 1 to" in (yield line)
        assert "  1. " in (yield "")
        assert "no incomplete play" in (yield "back")
        yield "concede"

    assert play(script) == [{"do": "concede", "seat": 0}]


def test_the_words_show_things_and_change_nothing(play):
    def script():
        yield
        assert {"pass", "skip", "concede", "quit"} <= set((yield "help").split())
        assert "1. p1 starts" in (yield "")
        board = yield "board"
        assert "You (p1): health 50" in board
        name = re.search(r"Your hand: (?:\d x )?([^,]+)", board)[1]
        assert f"\n{name}. " in (yield "hand")
        assert f"\n{name}. " in (yield f"CARD {name[:-1]}")
        assert f"\n{name}: " in (yield f"why {name}")
        assert "No card" in (yield "card xyzzy")
        assert re.search(r"p2, hand: \d unseen", (yield "look hand"))
        assert "junkyard" in (yield "look attic")

    assert play(script) == [{"do": "concede", "seat": 0}]


def test_back_takes_back_a_play(play):
    def script():
        screen = yield
        while "type back" not in screen:
            screen = yield last_option(screen)
        assert "type back" not in (yield "back")

    assert [choice["do"] for choice in play(script)[-2:]] == ["cancel", "concede"]


def test_skip_stops_only_for_your_main_phase_or_for_something_that_needs_you(play):
    stops = []

    def script():
        screen = yield
        while len(stops) < 8:
            if "1. Pass" in screen:
                screen = yield "skip"
                stops.append(screen)
            else:
                screen = yield "1"

    assert len(play(script)) > len(stops) + 8
    for screen in stops:
        assert "Your main phase" in screen or "The stack" in screen or "1. Pass" not in screen


@pytest.mark.parametrize(
    ("game", "sheet", "landmark", "place", "around"),
    [
        ("magemaster", r"on \w+, .*Level 0 Wizard, health", "It sells", "a1", "Next to it: "),
        ("realm", r", at .*Strength \d.*, gold \d", "is face down", "ledges", "Ledges 1 .*: to "),
    ],
)
def test_a_map_is_told_and_a_move_is_chosen_by_name(play, game, sheet, landmark, place, around):
    moved = []

    def script():
        screen = yield
        while not (move := re.search(r"\d\. (?:Move|Go) to ([A-Z]\d+|[A-Z][\w ]+? \d)", screen)):
            screen = yield "1"
        assert "map HEX" in (yield "help")
        assert re.search(rf"You \(p1\).*{sheet}", (yield "board"))
        assert landmark in (yield "map")
        assert re.search(around, (yield f"map {place}"))
        assert "The map has no" in (yield "map xyzzy")
        assert "No card" in (yield "why xyzzy")
        assert re.search("Adventurer|Your hand", (yield "hand"))
        moved.append(move[1])
        yield move[1]

    ours = play(script, "random", f"--game={game}")
    assert [choice["value"] for choice in ours if choice.get("verb") == "move"] == moved != []


@pytest.mark.parametrize("is_full", [False, True])
def test_items_are_offered_in_anothers_quiet_turn_only_on_request(play, tmp_path, is_full):
    lucky = {"effects": [{"do": "gain", "what": "gold"}]}
    cards = [{"id": "gambler", "name": "Gambler", "type": "adventurer", "abilities": [lucky]}]
    decks = [{"id": "lucky", "name": "Lucky", "adventurer": {"gambler": 1}}]
    file = tmp_path / "lucky.json"
    file.write_text(json.dumps({"format": 1, "game": "magemaster", "cards": cards, "decks": decks}))
    moments = []

    def script():
        yield
        yield "full" if is_full else ""
        for _ in range(20):
            moments.append((yield "board").splitlines()[1])
            yield "1"

    play(script, "greedy", "--game=magemaster", f"--deck={file}", "--deck=standard")
    assert any("p2's" in each and "afflictions" in each for each in moments) == is_full


def test_another_game_with_a_map_is_told_by_its_zones_and_values(play, monkeypatch):
    monkeypatch.delitem(session.MAPS, "magemaster")

    def script():
        yield
        assert re.search(r"In play for you.*place \d", (yield "board"))
        assert "Type a number" in (yield "map")

    assert play(script, "random", "--game=magemaster")[-1]["do"] == "concede"


def test_a_saved_game_goes_if_its_server_has_lost_it_but_not_if_the_key_is_wrong(capsys):
    with Server(access={"join_key": "right"}) as server, saved_games.new_folder() as folder:
        for key, message, left in [
            ("wrong", "not this server's key", 1),
            ("right", "no longer has that game", 0),
        ]:
            file = SeatFile(game="", about="", token="gone", address=server.address, key=key)
            saved_games.write(folder, file)
            assert main(["play", "--resume", "--plain"]) == 2
            error = capsys.readouterr().err
            assert (message in error, "give --join-key" in error) == (True, False)
            assert len(saved_games.listed()) == left


def test_only_a_person_who_gave_no_key_is_told_to_give_one(capsys):
    with Server(access={"join_key": "right"}) as server:
        for flags in ([], ["--join-key=wrong"]):
            assert main(["play", "--plain", "--server", server.address, *flags]) == 2
            assert ("give --join-key" in capsys.readouterr().err) == (not flags)
