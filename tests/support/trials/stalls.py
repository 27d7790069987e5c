"""How long an ordinary game waits beside uploaded cards that crowd the board or loop.

A wait is the server's CPU time from the sending of an answer to the arrival of the next question.
"""

import json
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from random import Random
from typing import Any

import spellstack
from spellstack_clients import sdk
from support.servers import Connection, ServerProcess, fresh_server

MAX_WAIT_MS = 100
MAX_MEGABYTES = 250
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
SPECTATORS = 64
SLOW_SECONDS = 1.0
CLIENTS = ("plain", "live", "live and slow", "live and watched")

HEAL = {"do": "heal", "amount": 1}
STING = {"do": "damage", "on": "victim", "amount": 1}


def card_file(case: str, crowd: int = 800) -> str:
    """Its deck, "trial", is a built-in one under a leader that starts the trouble."""
    mite: dict[str, Any] = {"id": "mite", "name": "Mite", "type": "creature", "token": True}
    mite |= {"attack": 1, "health": 1, "defense": 0}
    opening = {"when": "main phase", "by": "you"}
    once = opening | {"if": {"not": {"exists": {"is": "creature", "card": "mite"}}}}
    swarm = {"do": "create", "card": "mite", "amount": crowd}
    abilities: dict[str, list[object]] = {
        "crowd and loop": [
            once | {"effects": [swarm, {"do": "repeat", "times": 50 * crowd, "effects": [HEAL]}]},
            {"modify": "attack", "add": 1, "on": {"all": "creature"}},
        ],
        "many targets": [once | {"effects": [swarm]}],
        "endless trigger": [
            opening | {"effects": [HEAL]},
            {"when": "heal", "to": "you", "effects": [HEAL]},
        ],
    }
    if case == "many targets":
        sting = {"cost": {"quench": False}, "targets": {"victim": "creature"}, "effects": [STING]}
        mite["abilities"] = [sting]
    leader = {"id": "queen", "name": "Queen", "type": "metamancer", "abilities": abilities[case]}
    deck = {**spellstack.load().setup.decks[0].sections, "id": "trial", "metamancer": "queen"}
    return json.dumps({"format": 1, "cards": [leader, mite], "decks": [deck]})


def play_hostile_cards(address: str, text: str, client: str, seconds: float) -> dict[str, Any]:
    """Uploads the cards with no key, and plays both seats at random, for one game or that long."""
    with sdk.Lobby(address) as lobby:
        decks = [json.loads(text)["decks"][0]["id"]] * 2
        code = lobby.create_table(decks=decks, files={"trial.json": text}).code
    with (
        ThreadPoolExecutor(1) as pool,
        Connection(address) as seats,
        Connection(address) as spectators,
    ):
        if client == "live and watched":
            spectators.send(*({"handle": n, "join": {"watch": code}} for n in range(SPECTATORS)))
            pool.submit(sum, (1 for _ in spectators.responses))
        join = {"code": code, "live": client != "plain"}
        seats.send({"handle": 0, "join": join}, {"handle": 1, "join": join})
        return _play(seats, time.monotonic() + seconds, is_slow=client == "live and slow")


def _play(seats: Connection, until: float, is_slow: bool) -> dict[str, Any]:
    figures, chance = {"questions": 0, "largest_message": 0, "end": "it went on"}, Random(1)
    questions = largest = 0
    for response in seats.responses:
        largest = max(largest, response.ByteSize())
        for notice in response.notices:
            update = notice.update
            if notice.HasField("refusal"):
                raise RuntimeError(notice.refusal.message)
            if update.view.HasField("outcome"):
                figures["end"], until = update.view.outcome.detail, 0
            elif options := len(update.question.options):
                answer = {"question": update.question.number, "option": chance.randrange(options)}
                seats.send(handle=notice.handle, answer=answer)
                questions += 1
                time.sleep(SLOW_SECONDS if is_slow else 0)
        if time.monotonic() > until:
            break
    return figures | {"questions": questions, "largest_message": largest}


def waits_of_neighbour(server: ServerProcess, is_done: Callable[[], bool]) -> list[float]:
    waits, chance = [], Random(1)
    with sdk.Lobby(server.as_host()) as lobby, Connection(server.address) as client:
        handles = 0
        while not is_done():
            tokens = lobby.create_table(reserve=True).tokens
            client.send(*({"handle": handles + n, "join": {"token": tokens[n]}} for n in (0, 1)))
            handles, since = handles + 2, server.cpu_seconds()
            for notice in client.notices:
                if notice.handle < handles - 2 or not notice.HasField("update"):
                    continue
                waits.append(server.cpu_seconds() - since)
                if not (question := notice.update.question).options or is_done():
                    break
                answer = {"question": question.number}
                answer["option"] = chance.randrange(len(question.options))
                since = server.cpu_seconds()
                client.send(handle=notice.handle, answer=answer)
    return waits


def trial(text: str, client: str, seconds: float) -> tuple[dict[str, Any], bool]:
    spawn = multiprocessing.get_context("spawn")
    with fresh_server() as server, ProcessPoolExecutor(1, spawn) as pool:
        other = pool.submit(play_hostile_cards, server.address, text, client, seconds)
        waits = sorted(waits_of_neighbour(server, other.done))
        figures = other.result() | {
            "neighbours_answers": len(waits),
            "median_wait_ms": round(waits[len(waits) // 2] * 1e3, 1),
            "longest_wait_ms": round(waits[-1] * 1e3, 1),
            "peak_mb": server.megabytes("VmHWM"),
        }
    return figures, (
        figures["longest_wait_ms"] <= MAX_WAIT_MS
        and figures["peak_mb"] < MAX_MEGABYTES
        and figures["largest_message"] < MAX_MESSAGE_BYTES
    )
