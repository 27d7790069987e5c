"""Sends seeded nonsense while honest games go on, and checks each reply and each honest game."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random
from threading import Event
from typing import Any

import grpc
import msgspec

import spellstack
from spellstack.replay.file import Replay
from spellstack_clients import sdk
from spellstack_wire.v1 import play_pb2 as wire
from support import PATIENCE
from support.servers import Connection, ServerProcess, fresh_server

Case = tuple[dict[str, Any], str]  # A command, and the reason for which it must be refused.


def bad_commands(asked: int, chance: Random) -> dict[str, Case]:
    """For a client with both seats of a table at its first question."""
    big, word = chance.randrange(100, 2**32), chance.randbytes(12).decode("latin-1")
    return {
        "wrong seat": ({"handle": 1 - asked, "answer": {"question": 1}}, "STALE"),
        "stale number": ({"handle": asked, "answer": {"question": big}}, "STALE"),
        "unknown option": ({"handle": asked, "answer": {"question": 1, "option": big}}, "ILLEGAL"),
        "nothing to cancel": ({"handle": asked, "cancel": {"question": 1}}, "ILLEGAL"),
        "unknown handle": ({"handle": big, "concede": {}}, "NO_GAME"),
        "handle in use": ({"handle": asked, "join": {"token": word}}, "TAKEN"),
        "no action": ({"handle": big}, "UNKNOWN_COMMAND"),
        "unknown token": ({"handle": big, "join": {"token": word}}, "UNKNOWN_TOKEN"),
        "unknown table": ({"handle": big, "join": {"watch": word}}, "UNKNOWN_TABLE"),
        "unknown deck": ({"handle": big, "join": {"queue": {"deck": f"../{word}"}}}, "INVALID"),
        "empty join": ({"handle": big, "join": {}}, "INVALID"),
    }


def break_stream(client: Connection, how: str) -> str:
    """Gives the status that the stream must end with."""
    if how == "huge message":
        client.send(join={"token": "x" * 2**21})
    elif how == "flood":
        client.send(*[{}] * 20_000)
    else:
        client.requests.put(None)
        return "FAILED_PRECONDITION"
    return "RESOURCE_EXHAUSTED"


def status_of(responses: Any) -> str:
    try:
        for _ in responses:
            pass
    except grpc.RpcError as error:
        return error.code().name if error.details() else "no message"
    return "OK"


def send_nonsense(server: ServerProcess, rounds: int, chance: Random) -> Counter[tuple[str, bool]]:
    """Counts each kind of nonsense, by whether it got the right reply."""
    tally: Counter[tuple[str, bool]] = Counter()
    for number in range(rounds):
        with sdk.Lobby(server.as_host()) as lobby, Connection(server.address) as client:
            client.join_all(lobby.create_table(reserve=True).tokens)
            asked = client.wait_for("update").handle
            cases = list(bad_commands(asked, chance).items())
            for kind, (command, reason) in chance.sample(cases, len(cases)):
                client.send(command)
                refusal = next(client.notices).refusal
                named = wire.RefusalReason.Name(refusal.reason) == f"REFUSAL_REASON_{reason}"
                tally[kind, named and bool(refusal.message)] += 1
            client.send(handle=asked, answer={"question": 1})
            tally["the question stood", next(client.notices).HasField("update")] += 1
            raw: Any = client.channel.stream_stream("/spellstack.v1.PlayService/Play")
            garbled = raw(iter([b"\xff" * 11 + chance.randbytes(40)]), timeout=PATIENCE)
            tally["not protobuf", status_of(garbled) == "INVALID_ARGUMENT"] += 1
            how = ("huge message", "half-closed stream", "flood")[number % 3]
            tally[how, break_stream(client, how) == status_of(client.notices)] += 1
    return tally


def play_honestly(server: ServerProcess, stop: Event) -> list[bool]:
    """For each game, whether it ended just as it does with no server at all."""
    game, same = spellstack.load(), []
    with sdk.Lobby(server.as_host()) as lobby:
        for seed in count():
            table = lobby.create_table(seed=seed, reserve=True)
            sdk.play(lambda asked: asked.options[-1], sdk.Server(server.address), *table.tokens)
            state = game.new(seed)
            while not state.over:
                state.apply(state.options()[-1])
            replay = msgspec.json.decode(lobby.replay(table.code), type=Replay)
            same.append(replay.digest == state.digest())
            if stop.is_set():
                break
    return same


def trial(rounds: int, seed: int) -> tuple[dict[str, Any], bool]:
    stop = Event()
    with fresh_server() as server, ThreadPoolExecutor(1) as pool:
        honest = pool.submit(play_honestly, server, stop)
        try:
            tally = send_nonsense(server, rounds, Random(seed))
        finally:
            stop.set()
        same = honest.result()
        errors = [line for line in server.log() if line["level"] == "error"]
    wrong = {kind: number for (kind, right), number in tally.items() if not right}
    figures = {
        "checks": tally.total(),
        "wrong_replies": wrong,
        "honest_games": len(same),
        "disturbed": same.count(False),
        "server_errors": errors[:3],
    }
    return figures, not wrong and all(same) and not errors
