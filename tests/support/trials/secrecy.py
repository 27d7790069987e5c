"""Plays twin games that differ only in hidden cards, and compares all that an observer receives.

A twin has some cards exchanged between a hand and a deck that the observer cannot see. An exchange
is kept if the same choices still give the observer the same events, so if the cards never come to
light. The other players then have other options, and are asked at other moments.
"""

from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple, SupportsIndex

import spellstack
from spellstack.replay.file import Answer
from spellstack.replay.recorder import Recording
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.table_manager import TableManager
from spellstack.state import world_of
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.v1 import search_pb2
from spellstack_wire.v1.search_pb2_grpc import SearchServiceStub
from support.servers import Connection

DUELS = ("metamancers", "astral")  # In the others, no player has a deck to exchange with.
TRIES = 60
TURNS = 10
WATCHER = 9  # The spectator's handle.
WHO = (0, 1, None)  # Each seat, and a spectator.

Exchanges = Sequence[tuple[int, float, float]]  # A seat, and where in its hand and in its deck.


class TwinGame(spellstack.Game):
    """The same game, with some cards exchanged after the deal."""

    def __init__(self, game: spellstack.Game, exchanges: Exchanges) -> None:
        vars(self).update(vars(game))
        self._exchanges = exchanges

    def new(
        self,
        seed: SupportsIndex | None = None,
        *,
        record: bool = False,
        budget: SupportsIndex | None = None,
    ) -> spellstack.State:
        state = super().new(seed, record=record, budget=budget)
        world, config = world_of(state), self._config
        for seat, *places in self._exchanges:
            piles = {
                zone.name: world.piles[number]
                for number, zone in enumerate(config.pile_zones)
                if config.pile_seats[number] == seat
            }
            one, other = (
                piles[name][int(place * len(piles[name]))]
                for name, place in zip(("hand", "deck"), places, strict=True)
            )
            one.card, other.card = other.card, one.card
        return state


class Run(NamedTuple):
    game: spellstack.Game
    indexes: list[int]  # Of each answer.
    known: object  # What the engine lets the observer know.


def choices_of(game: spellstack.Game, seed: int) -> list[Answer]:
    """A game at random, with forced choices spelled out so that a twin can follow it."""
    recording, chance = Recording(game, seed), Random(seed)
    while not recording.outcome:
        options = recording.state.options()
        recording.answer(options[0] if chance.random() < 0.3 else chance.choice(options))
    return [choice for choice in recording.choices if isinstance(choice, Answer)]


def follow(
    game: spellstack.Game, asking: spellstack.Game, seed: int, script: list[Answer], who: int | None
) -> Run | None:
    """`asking` is `game` with always_ask. None if the script does not fit it."""
    recording, indexes = Recording(asking, seed), []
    for choice in script:
        state = recording.state
        offered = [Answer.of(recording.asked, state.option(o)) for o in state.options()]
        if choice not in offered:
            return None
        if len(offered) > 1 or game.setup.options["always_ask"]:
            indexes.append(offered.index(choice))
        recording.answer(state.options()[offered.index(choice)])
    return Run(game, indexes, [entry.seen_by(who) for entry in recording.events])


def twins(name: str, seed: int, observer: int | None, always_ask: bool) -> tuple[Run, Run]:
    game, asking = (
        spellstack.load(name, options={"turn_limit": TURNS, "always_ask": ask})
        for ask in (always_ask, True)
    )
    script, chance = choices_of(asking, seed), Random(seed)
    first = second = follow(game, asking, seed, script, observer)
    assert first and second  # noqa: PT018
    kept: Exchanges = []
    for _ in range(TRIES):
        seat = chance.choice([seat for seat in range(game.players) if seat != observer])
        tried = [*kept, (seat, chance.random(), chance.random())]
        twin, asking_twin = TwinGame(game, tried), TwinGame(asking, tried)
        # The deal has already run on to its first question, which must still fit the hand.
        if twin.new(seed).seat == seat and not _fits(twin.new(seed)):
            continue
        run = follow(twin, asking_twin, seed, script, observer)
        if run and run.known == first.known:
            kept, second = tried, run
    return first, second


def _fits(state: spellstack.State) -> bool:
    prompt = state.view(state.seat).prompt
    return prompt is not None and prompt.kind == "start"


def received(server: BackgroundServer, run: Run, seed: int, observer: int | None) -> list[bytes]:
    """Each notice for the observer, and for a seat a sample and a simulation at each question."""
    manager, answers, heard = server.manager, iter(run.indexes), []
    table = server.call(lambda: manager.open_table(run.game, seed))
    tokens = server.call(lambda: manager.reserve(table))
    with Connection(server.address) as client:
        search = SearchServiceStub(client.channel)
        if observer is None:
            client.send(handle=WATCHER, join={"watch": table.code, "deltas": True})
        client.join_all(tokens, deltas=True)
        for notice in client.notices:
            number = notice.update.question.number
            if notice.handle == (WATCHER if observer is None else observer):
                heard.append(_without_names_and_times(notice))
                if number:
                    asked: dict[str, Any] = {"token": tokens[notice.handle], "question": number}
                    line = search_pb2.Line(seed=number, moves=[0, 0], describe=True)
                    line.keys = line.appeals = True
                    lines = [line, search_pb2.Line(forecast=search_pb2.Forecast(turns=1))]
                    sample = search.GetSample(search_pb2.GetSampleRequest(**asked))
                    ends = search.Simulate(search_pb2.SimulateRequest(lines=lines, **asked))
                    heard += [sample.state, ends.SerializeToString(deterministic=True)]
                if notice.update.view.HasField("outcome"):
                    break
            if number:
                answer = {"question": number, "option": next(answers)}
                client.send(handle=notice.handle, answer=answer)
    return heard


def _without_names_and_times(notice: wire.Notice) -> bytes:
    if notice.HasField("joined"):
        notice.joined.token = notice.joined.code = ""
    if notice.update.HasField("question"):
        notice.update.question.ClearField("seconds")
    return notice.SerializeToString(deterministic=True)


def trial(seeds: int, games: Sequence[str] = DUELS) -> tuple[dict[str, Any], bool]:
    figures = dict.fromkeys(("pairs", "with_other_cards", "with_other_questions", "bytes"), 0)
    leaks = []
    with BackgroundServer(TableManager()) as server:
        for name, seed, observer in ((g, s, o) for g in games for s in range(seeds) for o in WHO):
            runs = first, second = twins(name, seed, observer, always_ask=seed % 4 == 3)
            one, other = (received(server, run, seed, observer) for run in runs)
            figures["pairs"] += 1
            figures["with_other_cards"] += len({run.game.new(seed).digest() for run in runs}) > 1
            figures["with_other_questions"] += len(first.indexes) != len(second.indexes)
            figures["bytes"] += sum(map(len, one))
            if one != other:
                leaks.append({"game": name, "seed": seed, "observer": observer})
    return figures | {"leaks": leaks}, not leaks and figures["with_other_questions"] > 0
