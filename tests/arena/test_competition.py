"""`spellstack arena --entrants`: launched bots, guests with a lasting token, and no-shows."""

import json
import re
import shlex
import signal
import socket
import sys

import grpc
import pytest
import trustme

from arena.runs import PICKS_AT_RANDOM, SHORT, arena, by_name, command, games, started, write
from spellstack import CardFileError
from spellstack_clients import sdk
from spellstack_clients.bots import greedy
from spellstack_tools.arena.entrants.arguments import Decks
from spellstack_tools.arena.entrants.entrants_file import read_entrants
from spellstack_tools.game_request import GameRequest
from support import PATIENCE
from support.command import run

TOKEN, OTHER_TOKEN = "a-token-for-the-tests", "another-token-for-them"
HOME = {"name": "home", "command": "bot.py", "deck": "gravetide"}
AWAY = {"name": "away", "token": TOKEN, "deck": "wildwood"}
ANYWHERE = ("--listen", "127.0.0.1:0")
ABSENT = {"name": "absent", "token": "nobody-comes-with-this"}
# The command, where that guest's wait is over from the start. The others have all the time.
ABSENT_FOR_LONG = f"""
from spellstack.server.access_codes import hash_token
from spellstack_tools.arena.execution.plan_runner import PlanRunner
from spellstack_tools.cli.main import main

def backdated(runner, plan, matches, patience, init=PlanRunner.__init__):
    matches.manager.accounts[hash_token({ABSENT["token"]!r})].last_seen -= patience
    init(runner, plan, matches, patience)

PlanRunner.__init__ = backdated
raise SystemExit(main())
"""


def enter(folder, *entrants):
    """Bots are found beside the file, and not where the command runs."""
    write(folder, "cup/bot.py", PICKS_AT_RANDOM)
    file = write(folder, "cup/entrants.json", json.dumps({"format": 1, "entrants": entrants}))
    return ("--entrants", file, *SHORT, "--save", "cup.db")


def address_of(process):
    for line in process.stderr:
        if found := re.search(r"connect to (\S+)\. ", line):
            return found[1]
    raise AssertionError("the arena did not open")


def test_a_competition_of_launched_bots_has_a_new_secret_seed_for_every_game(tmp_path):
    write(tmp_path, "cup/broken.py", "1 / 0")
    entrants = [HOME, {"name": "best", "command": "greedy"}, {"name": "x", "command": "broken.py"}]
    report = arena(tmp_path, *enter(tmp_path, *entrants), "--games", 2)
    assert (report["seed"], report["games"]) == (None, 6)
    assert (by_name(report)["x"]["forfeits"], by_name(report)["home"]["deck"]) == (4, "gravetide")
    seeds = {seed for _, seed, *_ in games(tmp_path / "cup.db")}
    assert len(seeds) == 6
    assert not any(seed in json.dumps(report) for seed in seeds)


def test_guests_play_all_their_games_over_tls_and_a_no_show_forfeits(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "c")
    args = enter(tmp_path, HOME, AWAY, {"name": "command", "token": OTHER_TOKEN}, ABSENT)
    args += ("--games", 2, "--wait=1e4", "--tls-cert=c", "--tls-key=c", "--join-key=k", *ANYWHERE)
    code = "from spellstack_clients import sdk; sdk.play(lambda question: question.options[0])"
    program = shlex.join([sys.executable, "-c", code])
    hosting = [sys.executable, "-c", ABSENT_FOR_LONG]
    with started(tmp_path, "arena", *args, "--json", command=hosting) as host:
        way = ("--server", address_of(host), "--tls=ca.pem", "--join-key=k", "--json")
        with started(tmp_path, "bot", program, "--token", OTHER_TOKEN, *way) as other:
            away = json.loads(run("bot", "greedy", "--token", TOKEN, *way, cwd=tmp_path).stdout)
            assert json.loads(other.communicate(timeout=PATIENCE)[0])["games"] == 6
        standings = by_name(json.loads(host.communicate(timeout=PATIENCE)[0]))
    assert (away["games"], away["wins"]) == (6, standings["away"]["wins"])
    forfeits = {name: each["forfeits"] for name, each in standings.items()}
    assert forfeits == {"home": 0, "away": 0, "command": 0, "absent": 6}
    assert TOKEN.encode() not in (tmp_path / "cup.db").read_bytes()


def test_a_guest_who_does_not_come_forfeits_every_game(tmp_path):
    report = arena(tmp_path, *enter(tmp_path, HOME, AWAY), "--games=4", "--wait=0.1", *ANYWHERE)
    forfeits = {name: each["forfeits"] for name, each in by_name(report).items()}
    assert forfeits == {"home": 0, "away": 4}
    assert "away (p2) did not come, and forfeits" in report["said"]


def test_replays_are_withheld_until_the_end_and_a_guest_outlasts_a_restart(tmp_path):
    args = (*enter(tmp_path, HOME, AWAY), "--games", 4, "--workers", 1, "--timeout", 60)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with started(tmp_path, "arena", *args, "--listen", address) as host:
        assert address_of(host) == address
        (result,) = sdk.play(greedy.choose, address, TOKEN)
        with sdk.Lobby(address) as lobby, pytest.raises(sdk.ClientError) as refusal:
            lobby.replay(result.code)
        assert refusal.value.status == grpc.StatusCode.PERMISSION_DENIED
        with pytest.raises(sdk.ClientError, match="no seat has that token"):
            sdk.play(greedy.choose, address, OTHER_TOKEN)
        client = sdk.Client(address)
        client.join(TOKEN)
        lost = next(iter(client))
        assert lost.sample().seat == lost.seat
        assert "withheld" in command(tmp_path, "replay", "cup.db", "--number=1", status=2)[1]
        for flag in ("--replays=all", "--games-csv=all.csv"):
            assert "withheld" in arena(tmp_path, "--report=cup.db", flag, status=2)["error"]
        host.send_signal(signal.SIGINT)
        assert "Traceback" not in host.communicate(timeout=PATIENCE)[1]
    with client, started(tmp_path, "arena", "--resume=cup.db") as host:
        assert address_of(host) == address
        assert next(iter(client)).view.hand != lost.view.hand  # It is dealt afresh.
        results = []
        for _ in range(4):
            results += sdk.play(greedy.choose, address, TOKEN)
        assert (len(results), host.wait(PATIENCE)) == (3, 0)
    command(tmp_path, "replay", "cup.db", "--number=1", "--verify")


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"name": "b"}, 'either a "command"'),
        ({"name": "b", "command": "greedy", "token": TOKEN}, 'either a "command"'),
        ({"name": " AWAY", "command": "greedy"}, "another entrant is called"),
        ({"name": "b\x1b", "command": "greedy"}, "control character U+001B"),
        ({"name": "b\nc", "command": "greedy"}, "printable"),
        ({"name": "b", "command": "echo \u202e"}, "control character U+202E"),
        ({"name": "b", "comand": "greedy"}, 'did you mean "command"'),
        ({"name": "b", "command": "gone.py"}, "no bot file gone.py"),
        ({"name": "b", "token": "short"}, "at least 16 characters"),
        ({"name": "b", "token": TOKEN}, "the same token"),
        ({"name": "b", "command": "greedy", "deck": "wildwod"}, 'did you mean "wildwood"'),
        ({"name": "b", "command": "greedy", "deck": "cheat.json"}, "defines cards"),
    ],
)
def test_a_mistake_in_the_file_is_named_with_its_line(tmp_path, second, message):
    write(tmp_path, "cheat.json", '{"format": 1, "cards": [{"id": "mine"}]}')
    text = f'{{"format": 1, "entrants": [\n{json.dumps(AWAY)},\n{json.dumps(second)}]}}'
    with pytest.raises(CardFileError) as refusal:
        read_entrants(tmp_path / write(tmp_path, "e.json", text), Decks(GameRequest(game="astral")))
    (problem,) = refusal.value.problems
    assert (problem.line, message in problem.message) == (3, True)
    assert TOKEN not in str(problem)
