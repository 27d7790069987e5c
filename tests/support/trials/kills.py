"""Kills a loaded server at random moments, and checks that no acknowledged choice is lost.

A choice is acknowledged once any seat has been asked a later question. One SDK client holds every
seat, so it sees each table's questions in order, and would see one go back.
"""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Any

import msgspec

from spellstack.replay.file import Answer, Replay
from spellstack.replay.verify import first_difference
from spellstack_clients import sdk
from spellstack_clients.sdk.decode import Notice
from spellstack_clients.sdk.game_tracker import Message
from support.servers import ServerProcess, fresh_server


class AuditClient(sdk.Client):
    """Also sees the repeated questions that the SDK keeps from a bot."""

    def __init__(self, server: sdk.Server) -> None:
        super().__init__(server)
        self.codes: dict[int, str] = {}
        self.asked: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.lost = self.repeated = 0

    def _read(self, notice: Notice) -> Message | None:
        if notice.update and notice.update.question:
            number = notice.update.question.number
            asked, question = self.asked[self.codes[notice.handle]], (notice.handle, number)
            if question not in asked:
                asked.append(question)
            elif question == asked[-1]:
                self.repeated += 1
            else:
                self.lost += 1
        return super()._read(notice)


def kill_often(server: ServerProcess, client: AuditClient, kills: int, chance: Random) -> None:
    for kill in range(kills):
        before = len(client.asked), client.repeated
        for _ in range(3_000):  # Until the games have been taken up again.
            if before != (len(client.asked), client.repeated):
                break
            time.sleep(0.01)
        time.sleep(chance.uniform(0, 0.5))
        server.kill()
        if kill % 5 == 4:  # An extra one, as it starts or reads its journal.
            server.launch()
            time.sleep(chance.uniform(0.2, 1.0))
            server.kill()
        server.start()


def trial(kills: int, at_once: int, seed: int) -> tuple[dict[str, Any], bool]:
    made: dict[str, list[tuple[int, str]]] = defaultdict(list)
    with fresh_server() as server, AuditClient(server.as_host()) as client:

        def open_table() -> None:
            while True:
                try:
                    with sdk.Lobby(server.as_host()) as lobby:
                        table = lobby.create_table(reserve=True)
                    break
                except sdk.ClientError:
                    if killer.done():
                        raise
                    time.sleep(0.05)
            client.codes |= {client.join(token): table.code for token in table.tokens}

        with ThreadPoolExecutor(1) as pool:
            killer = pool.submit(kill_often, server, client, kills, Random(seed))
            for _ in range(at_once):
                open_table()
            for news in client:
                if isinstance(news, sdk.Question):
                    option = news.random.choice(news.options)
                    made[client.codes[news.handle]].append((news.seat, option.verb))
                    client.answer(news, option)
                elif news.view.seat == 0 and not killer.done():
                    open_table()
            killer.result()
        with sdk.Lobby(server.as_host()) as lobby:
            codes = set(client.codes.values())
            replays = {code: msgspec.json.decode(lobby.replay(code), type=Replay) for code in codes}
    sound = sum(
        replay.outcome.reason in ("defeat", "limit")
        and made[code] == [(c.seat, c.verb) for c in replay.choices if isinstance(c, Answer)]
        and first_difference(replay) is None
        for code, replay in replays.items()
    )
    figures = {
        "kills": kills,
        "games": len(codes),
        "finished_with_each_choice_once": sound,
        "choices": sum(map(len, made.values())),
        "questions_asked_again": client.repeated,
        "acknowledged_choices_lost": client.lost,
    }
    return figures, client.lost == 0 and sound == len(codes)
