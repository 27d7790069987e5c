"""Metamancers for three or four, command by command."""

import io
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import spellstack
from arena.runs import arena, command
from server.harness import Server
from spellstack_clients import sdk
from support.command import run

SHORT = "--option=turn_limit=4"


def test_each_seat_gets_a_deck_of_its_own():
    decks = [deck.id for deck in spellstack.load("metamancers", players=4).setup.decks]
    assert len(set(decks)) == 4
    assert decks[:2] == [deck.id for deck in spellstack.load("metamancers").setup.decks]


def test_a_duel_of_three_says_who_went_out_and_who_won_and_replays(tmp_path):
    bots = ("random", "greedy", "random")
    out, _ = command(tmp_path, "duel", *bots, "--deck=kiln_rush", "--seed=1", "--save=game.json")
    result = r"\np[13] is defeated in turn \d+\.\np[13] is defeated in .*\np2 \(greedy\) wins in "
    assert re.search(result, out)
    assert re.search(result, command(tmp_path, "replay", "game.json", "--plain")[0])
    command(tmp_path, "cards", "scenario", "game.json", "--turn=4", "-o", "case.json")
    assert "1 passed" in command(tmp_path, "cards", "test", "case.json")[0]


def test_the_prompt_says_that_one_is_out_and_then_only_the_result(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    game = spellstack.load("metamancers", players=3)
    seed = next(seed for seed in range(100) if game.new(seed).seat == 0)  # p1 wins the die roll.
    out, _ = command(tmp_path, "play", "greedy", "search:iterations=2", f"--seed={seed}", SHORT)
    before, after = out.split("You are out, and the others play on.")
    assert "\np3: health " in before
    assert "draws" not in after
    assert "p1 concedes before the first turn.\nA draw" in after


@pytest.mark.parametrize("players", [2, 3])
def test_the_arena_has_a_usual_deck_for_each_seat(tmp_path, players):
    flags = (f"--players={players}", "--games=4", "--local", "--option=turn_limit=1")
    assert len(arena(tmp_path, "greedy", "random", *flags)["decks"]) == players


def test_a_queue_seats_three_and_a_bot_hears_who_won(tmp_path):
    def join(server, choose):
        with sdk.Client(server.address) as client:
            rules = sdk.Rules("metamancers", players=3)
            return next(sdk.play_games(choose, client, lambda: client.queue(rules), 1))

    def outlast(question):
        return question.options[0]

    def go_second(question):
        return sdk.CONCEDE if len(question.view.opponents) == 1 else question.options[0]

    (tmp_path / "quitter.py").write_text(
        "from spellstack_clients.sdk import CONCEDE\n\ndef choose(question):\n    return CONCEDE\n"
    )
    with Server() as server, ThreadPoolExecutor() as pool:
        winner, _ = (pool.submit(join, server, choose) for choose in (outlast, go_second))
        out = run(
            "bot", "quitter.py", "--players=3", "--server", server.address, cwd=tmp_path
        ).stdout
        assert re.search(rf"lost as p\d to p{winner.result().seat + 1} ", out)


def test_cards_are_fuzzed_among_several(tmp_path):
    card = {"id": "idol", "name": "Idol", "type": "artifact"}
    never = {
        "when": "melt",
        "if": {"amount": "you.hand", "at_least": 500},
        "effects": [{"do": "draw"}],
    }
    content = {"format": 1, "cards": [card | {"abilities": [never]}]}
    (tmp_path / "idol.json").write_text(json.dumps(content))
    flags = ("--players=3", "--games=1", "--option=turn_limit=3", "--json")
    out, _ = command(tmp_path, "cards", "fuzz", "idol.json", *flags, status=1)
    replay = tmp_path / json.loads(out)["findings"][0]["replay"]
    assert len(json.loads(replay.read_text())["players"]) == 3
