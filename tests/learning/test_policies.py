"""A policy as a bot, and the manual's examples."""

import json
import re
from pathlib import Path
from random import Random

import pytest

import spellstack
from learning.driving import BEAM, GAMES, MATCHES, card_file, legal, same
from server.harness import Server
from spellstack_clients import learning, sdk
from support.command import run
from tui.piloting import question_at

PAGE = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
LOOP, TABLE, BOT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


def play_both_ways(server, env, pick, pool=None):
    """Plays a served game and the environment in step, and gives the names of the actions."""
    env.reset(seed=3)
    taken = []

    def policy(observation):
        assert same(observation, env.observe(env.agent_selection))
        action = pick(legal(observation))
        taken.append(env.layout.actions[action])
        env.step(action)
        return action

    tokens = server.open_table(env.game, 3)[1]
    results = sdk.play(learning.bot(policy, pool=pool), server.address, *tokens)
    assert results[0].outcome.detail == env.snapshot().outcome.detail
    return taken


@pytest.mark.parametrize(("game", "decks"), MATCHES)
def test_a_bot_sees_what_the_environment_shows(server, game, decks):
    assert len(play_both_ways(server, learning.env(game, decks=decks), Random(3).choice)) > 20


def test_a_bot_turns_pages_and_knows_a_users_cards(server, tmp_path):
    surge = {"type": "spell", "cost": 0, "effects": [{"do": "gain", "what": "mana", "amount": 50}]}
    cards = [BEAM, *(surge | {"id": f"surge_{n}", "name": f"Surge {n}"} for n in range(7))]
    deck = {"id": "surges", "main": {card["id"]: 4 for card in cards}}
    env = learning.env("astral", decks=card_file(tmp_path, "astral", cards=cards, decks=[deck]))
    assert "surge_0" in env.layout.pool
    assert "more" in play_both_ways(server, env, max, env.layout.pool)


def test_a_policy_that_ignores_the_mask_is_told(server):
    tokens = server.open_table(spellstack.load())[1]
    with pytest.raises(spellstack.IllegalOption, match="the mask allows"):
        sdk.play(learning.bot(lambda observation: 0), server.address, *tokens)


def test_the_manuals_examples_run():
    names = {}
    exec(LOOP, names)
    assert names["env"].snapshot().over
    exec(TABLE, names)
    layout = names["layout"]
    assert names["table"][layout.rows.index("hand.1"), layout.columns.index("present")] == 1


def test_the_manuals_bot_finishes_a_duel(tmp_path):
    bot = tmp_path / "mybot.py"
    bot.write_text(BOT)
    assert (
        json.loads(run("duel", bot, "greedy", "--seed", 1, "--json").stdout)["reason"] == "defeat"
    )


@pytest.mark.parametrize("game", GAMES)
def test_the_manual_has_the_sizes(game):
    layout = learning.env(game).layout
    table = f"{len(layout.rows)} \N{MULTIPLICATION SIGN} {len(layout.columns)}"
    assert f"| `{game}` | {len(layout.features):,} | {table} | {len(layout.actions)} |" in PAGE


def test_more_than_two_seats_are_refused():
    with pytest.raises(spellstack.SetupError, match="room for 2 players, and this game has 3"):
        learning.env(decks=["kiln_rush"] * 3)
    question = question_at(spellstack.load("metamancers", players=3).new(1))
    with pytest.raises(spellstack.SetupError, match="room for 2 players"):
        learning.bot(lambda observation: 0)(question)
