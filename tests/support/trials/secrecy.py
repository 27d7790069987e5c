"""Plays twin games that differ only in hidden cards, and compares all that an observer receives.

In a twin, the cards that never come to the observer's sight change places before the first
shuffle. It is kept if the same choices still give the observer the same events. The decks then lie
in another order, and the other players hold other cards and are asked at other moments.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple, SupportsIndex

import spellstack
from spellstack.kernel.world import World
from spellstack.loading.registry import BUILT_IN
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.table_manager import TableManager
from spellstack.state import world_of
from spellstack.testing.conformance.probes import events_seen, objects
from spellstack.testing.conformance.secrecy import knows
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.v1 import search_pb2
from spellstack_wire.v1.search_pb2_grpc import SearchServiceStub
from support.servers import Connection

SHARES = (1, 1, 0.5, 0.5, 0.5, 0.2, 0.2, 0.2, 0.1, 0.1)  # Of the unseen cards, moved in each try.
TURNS = 10
WATCHER = 9  # The spectator's handle.
WHO = (0, 1, None)  # Each seat, and a spectator.

Moves = dict[int, int]  # For some objects' refs, that of the one whose card it gets.


class TwinGame(spellstack.Game):
    """The same game, with some cards in each other's places as it is laid out."""

    def __init__(self, game: spellstack.Game, moves: Moves) -> None:
        vars(self).update(vars(game))
        self._moves = moves

    def new(
        self,
        seed: SupportsIndex | None = None,
        *,
        record: bool = False,
        budget: SupportsIndex | None = None,
    ) -> spellstack.State:
        state = super().new(seed, record=record, budget=0)
        self.lay_out(world_of(state))
        if budget != 0:
            state.resume(budget=budget)
        return state

    def lay_out(self, world: World) -> None:
        cards = {ref: world.get(other).card for ref, other in self._moves.items()}
        for ref, card in cards.items():
            world.edit(ref).card = card


class Run(NamedTuple):
    game: spellstack.Game
    indexes: list[int]  # Of each answer.
    events: list[spellstack.Event]  # As the engine tells them to the observer.
    hands: list[list[str]]  # At the end.


def _answers(state: spellstack.State) -> list[object]:
    options = map(state.option, state.options())
    return [(state.seat, each.verb, each.source, each.targets, each.value) for each in options]


def play(asking: spellstack.Game, seed: int, observer: int | None) -> tuple[list[object], set[str]]:
    """The answers of a game at random, and the ids of the cards that the observer comes to know."""
    state, chance = asking.new(seed, record=True), Random(seed)
    script, seen = list[object](), set[str]()
    while True:
        seen |= {obj.card.id for obj in objects(state) if knows(observer, obj)}
        if state.over:
            return script, seen
        index = 0 if chance.random() < 0.3 else chance.randrange(len(state.options()))
        script.append(_answers(state)[index])
        state.apply(state.options()[index])


def follow(
    game: spellstack.Game, asking: spellstack.Game, seed: int, script: list[object], who: int | None
) -> Run | None:
    """`asking` is `game` with always_ask, so that a twin's forced choices can be followed too.

    None if the script does not fit it.
    """
    state, indexes = asking.new(seed, record=True), []
    for answer in script:
        offered = _answers(state)
        if answer not in offered:
            return None
        if len(offered) > 1 or game.setup.options["always_ask"]:
            indexes.append(offered.index(answer))
        state.apply(state.options()[offered.index(answer)])
    hands = [sorted(card.card for card in state.view(seat).hand) for seat in range(game.players)]
    return Run(game, indexes, events_seen(state, who), hands)


def _rearrangements(game: spellstack.Game, seed: int, seen: set[str]) -> Iterator[Moves]:
    chance, piles = Random(seed), world_of(game.new(seed, budget=0)).piles
    for share in SHARES:
        moves: Moves = {}
        for pile in piles:
            refs = [obj.ref for obj in pile if obj.card.id not in seen and chance.random() < share]
            moves |= zip(refs, chance.sample(refs, len(refs)), strict=True)
        yield moves


def twins(name: str, seed: int, observer: int | None, always_ask: bool) -> tuple[Run, Run]:
    game, asking = (
        spellstack.load(name, options={"turn_limit": TURNS, "always_ask": ask})
        for ask in (always_ask, True)
    )
    script, seen = play(asking, seed, observer)
    first = follow(TwinGame(game, {}), asking, seed, script, observer)
    assert first
    kept = [first]
    for moves in _rearrangements(game, seed, seen):
        run = follow(TwinGame(game, moves), TwinGame(asking, moves), seed, script, observer)
        if run and run.events == first.events:
            kept.append(run)
            if len(run.indexes) != len(first.indexes) or not any(first.hands):
                break
    # Best is one in which others are asked at other moments, and next one with other hands.
    return first, max(
        reversed(kept),
        key=lambda run: (len(run.indexes) != len(first.indexes), run.hands != first.hands),
    )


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


def trial(seeds: int, games: Sequence[str] = tuple(BUILT_IN)) -> tuple[dict[str, Any], bool]:
    """It passes if nothing leaks, and each game had twins that really differ."""
    counts = ("pairs", "with_other_cards", "with_other_hands", "with_other_questions", "bytes")
    figures = dict.fromkeys(counts, 0)
    leaks, untried = [], set(games)
    with BackgroundServer(TableManager()) as server:
        for name, seed, observer in ((g, s, o) for g in games for s in range(seeds) for o in WHO):
            runs = first, second = twins(name, seed, observer, always_ask=seed % 4 == 3)
            one, other = (received(server, run, seed, observer) for run in runs)
            figures["pairs"] += 1
            if len({run.game.new(seed).digest() for run in runs}) > 1:
                figures["with_other_cards"] += 1
                untried.discard(name)
            figures["with_other_hands"] += first.hands != second.hands
            figures["with_other_questions"] += len(first.indexes) != len(second.indexes)
            figures["bytes"] += sum(map(len, one))
            if one != other:
                leaks.append({"game": name, "seed": seed, "observer": observer})
    return figures | {"leaks": leaks}, not leaks and not untried
