"""`spellstack bot check` passes sound bots, and names what is wrong with others."""

import json
import shlex
import sys
from functools import cache
from random import Random

import pytest

import spellstack
from arena.runs import PICKS_AT_RANDOM, QUICK, command, write
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_tools.botcheck.cases import make_cases
from spellstack_tools.botcheck.checker import run_cases
from spellstack_tools.runner import timeouts
from spellstack_tools.runner.bot import find_bot
from support.hangs import LIMIT, SAY_HUNG, TIMED_OUT, skip_hangs

# A bot from the protocol alone. It has no second try at the connection.
BARE = """
import os, queue, sys, time, grpc
from spellstack_wire.v1 import play_pb2 as wire, play_pb2_grpc

requests = queue.SimpleQueue()
def send(**command):
    requests.put(wire.PlayRequest(commands=[command]))

channel = grpc.insecure_channel(os.environ["SPELLSTACK_SERVER"], [("grpc.enable_http_proxy", 0)])
send(join={{"token": os.environ["SPELLSTACK_TOKEN"]}})
for response in play_pb2_grpc.PlayServiceStub(channel).Play(iter(requests.get, None)):
    for notice in response.notices:
        if number := notice.update.question.number:
            {answer}
        if notice.update.view.HasField("outcome"):
            {end}
        if notice.HasField("refusal"):
            {refused}
"""
ANSWER = 'send(answer={"question": number, "option": 0})'


def check(folder, *args, status):
    return json.loads(command(folder, "bot", "check", *args, "--json", status=status)[0])


@cache
def astral_cases():
    return {each.name: each for each in make_cases(spellstack.load("astral"), [])}


def result_of(folder, case, answer=ANSWER, end="os._exit(0)", refused="pass"):
    file = write(folder, "bare.py", BARE.format(answer=answer, end=end, refused=refused))
    bot = find_bot(shlex.join([sys.executable, file]), folder)
    (found,) = run_cases(bot, [astral_cases()[case]], LIMIT)
    return found


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_cases_hold_every_kind_of_question_that_other_games_come_to(name):
    games = [spellstack.load(name, decks=deck) for deck in find_game(name).catalogue.decks]
    tried, met, chance = set(), set(), Random(1)
    for case in make_cases(games[0], games):
        state = case.game.new(case.seed)
        for option in case.opening:
            state.apply(option)
        tried.add(state.view(state.seat).prompt.kind)
    for game in games:
        for seed in range(1000, 1008):
            state = game.new(seed)
            while not state.over and state.turn < 40:
                met.add(state.view(state.seat).prompt.kind)
                state.apply(chance.choice(state.options()))
    assert len(met) > (6 if games[0].board is None else 3)
    assert met <= tried


def test_a_sound_bot_passes(tmp_path, monkeypatch):
    monkeypatch.setattr("spellstack_tools.botcheck.cases.GAMES_PER_DECK", 5)
    report = check(tmp_path, write(tmp_path, "bot.py", PICKS_AT_RANDOM), status=0)
    assert (report["passed"], report["failed"]) == (len(report["trials"]), 0)
    assert report["trials"][-1]["trial"] == "a broken connection"


def test_a_bot_that_cannot_answer_a_rare_question_is_shown_that_question(tmp_path):
    text = PICKS_AT_RANDOM.replace(
        "    return", "    assert question.prompt.kind != 'mode'\n    return"
    )
    report = check(tmp_path, write(tmp_path, "bot.py", text), *QUICK, status=1)
    failed = {case["trial"]: case for case in report["trials"] if case["problem"]}
    mode = failed['question "mode"']
    assert (mode["problem"], report["passed"] > 10) == ("raised AssertionError", True)
    assert 'It was asked "mode"' in mode["notes"][0]
    assert 'File "bot.py", line 2' in mode["output"]


def test_a_bot_that_cannot_load_is_tried_no_further(tmp_path):
    report = check(tmp_path, write(tmp_path, "bot.py", "def choose(:"), *QUICK, status=1)
    assert [case["problem"] for case in report["trials"]] == ["raised SyntaxError as it loaded"]


def test_an_output_that_repeats_is_shown_once(tmp_path):
    said, _ = command(tmp_path, "bot", "check", "sh -c 'echo lost'", *QUICK, status=1)
    assert (said.count("lost\n"), said.count("as above"), "join by gRPC" in said) == (1, 4, True)


def test_only_the_broken_connection_fails_a_bot_that_never_reconnects(tmp_path, monkeypatch):
    skip_hangs(monkeypatch, tmp_path)
    assert result_of(tmp_path, "a whole game as p1").problem == ""
    broken = result_of(tmp_path, "a broken connection")
    assert broken.problem
    assert "join again with the same token" in broken.notes[-1]


@pytest.mark.parametrize(
    ("change", "problem", "note"),
    [
        ({"answer": ANSWER.replace(": 0", ": 99")}, TIMED_OUT, "and not 99"),
        ({"answer": ANSWER.replace("number", "7")}, TIMED_OUT, "number 1, not 7"),
        ({"answer": f"send(); {ANSWER}"}, "sent a command that was refused", "no action"),
        ({"answer": "send(concede={})"}, "conceded", "It was asked"),
        ({"end": "time.sleep(100)"}, "still ran", ""),
        ({"end": "os._exit(4)"}, "exited with status 4 after its game", ""),
    ],
)
def test_a_breach_of_the_protocol_is_named(tmp_path, monkeypatch, change, problem, note):
    skip_hangs(monkeypatch, tmp_path)
    if problem == "still ran":
        monkeypatch.setattr(timeouts, "EXIT_SECONDS", 0.1)
    refused = SAY_HUNG if problem == TIMED_OUT else "pass"
    found = result_of(tmp_path, "questions with one option", refused=refused, **change)
    assert problem in found.problem
    assert note in "\n".join(found.notes)
