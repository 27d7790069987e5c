import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from runpy import run_path

import pytest

import spellstack
from server.harness import HOST_KEY, Server, eventually
from spellstack.server.limits import Limits
from spellstack_clients import sdk
from spellstack_clients.bots import greedy, random

GAME = spellstack.load()
EXAMPLE = Path(__file__).parents[2] / "clients" / "examples" / "brawler.py"


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


def same(ours, engines):
    """Whether an SDK value has all the fields of an engine struct, with equal values."""
    if hasattr(engines, "__struct_fields__"):
        fields = engines.__struct_fields__
        return all(same(getattr(ours, name), getattr(engines, name)) for name in fields)
    if isinstance(engines, tuple | list):
        return len(ours) == len(engines) and all(map(same, ours, engines))
    return ours == engines


def test_a_bot_gets_exactly_what_the_engine_shows_its_seat(server, monkeypatch):
    monkeypatch.setattr("spellstack.server.updates.EVENTS_PER_UPDATE", 5)
    twin, unheard = GAME.new(4, record=True), [[], []]

    def choose(question):
        for record in twin.take_events():
            for seat, events in enumerate(unheard):
                events.append(record.seen_by(seat))
        assert same(question.view, twin.view(question.seat))
        assert same(question.options, [twin.option(option) for option in twin.options()])
        assert same(question.events, unheard[question.seat])
        assert same(list(question.cards.values()), list(GAME.cards.values()))
        assert same(question.game.decks, GAME.setup.decks)
        unheard[question.seat].clear()
        index = question.random.randrange(len(question.options))
        twin.apply(twin.options()[index])
        return question.options[index]

    results = sdk.play(choose, server.address, *server.open_table(GAME, 4)[1])
    assert [result.won for result in results] == [seat == twin.outcome.winner for seat in (0, 1)]


def test_a_bot_gets_the_board_and_can_find_each_move_on_it(server):
    game, moves = spellstack.load("magemaster", options={"turn_limit": 4}), []

    def choose(question):
        board = question.game.board
        assert same(board, game.board)
        assert question.view.hand == ()  # This game has none.
        assert "Shared:" in str(question.view)
        if question.prompt.kind == "move":
            places = {spot.name: spot.place for spot in board.spots}
            pawn = question.view.zone("play").cards[question.seat]
            moves.append((places[question.options[0].value], pawn.place))
        return question.options[0]

    sdk.play(choose, server.address, *server.open_table(game, 1)[1])
    assert sorted(moves) == [(0, 0), (0, 0), (246, 246), (246, 246)]


@pytest.mark.rule("K25")
def test_a_bots_randomness_repeats_with_the_game_and_differs_between_seats_and_games(server):
    def first_rolls(seed):
        rolls = {}

        def choose(question):
            rolls.setdefault(question.seat, question.random.random())
            return sdk.CONCEDE if len(rolls) == 2 else question.options[-1]

        sdk.play(choose, server.address, *server.open_table(GAME, seed)[1])
        return list(rolls.values())

    assert first_rolls(1) == first_rolls(1)
    assert len({*first_rolls(1), *first_rolls(2)}) == 4


def test_the_view_has_short_cuts_and_questions_read_well(server):
    with sdk.Client(server.address) as client:
        for token in server.open_table(GAME)[1]:
            client.join(token)
        question = next(iter(client))
    view = question.view
    assert (view.me.seat, [p.seat for p in view.opponents]) == (question.seat, [1 - question.seat])
    assert len(view.hand) == 7
    types = {question.cards[card.card].type for card in view.in_play(question.seat)}
    assert types == {"metamancer", "crucible"}
    assert view.me.group("metals")["iron"] == 0
    assert view.find(question.options[0].targets[0]) is None
    assert question.options[0].text in repr(question)
    assert len(repr(question)) < 200
    assert f"  hand: {view.hand[0].name}; " in str(view)
    assert "  hand: 7 hidden\n" in str(view)
    with pytest.raises(KeyError, match="junkyard"):
        view.zone("graveyard", 0)


@pytest.mark.parametrize("answer", [None, 0, "pass", sdk.Option("pass", "made up")])
def test_an_answer_that_is_not_an_option_is_explained(server, answer):
    with pytest.raises(sdk.ClientError, match=r"one of question\.options"):
        sdk.play(lambda _: answer, server.address, *server.open_table(GAME)[1])


def test_a_refusal_and_a_missing_address_are_explained(server, monkeypatch):
    with pytest.raises(sdk.ClientError, match="no seat has that token"):
        sdk.play(random.choose, server.address, "guess")
    monkeypatch.delenv("SPELLSTACK_SERVER", raising=False)
    with pytest.raises(sdk.ClientError, match="SPELLSTACK_SERVER is not set"):
        sdk.play(random.choose)


def test_a_bot_hears_each_thing_once_though_its_connection_keeps_breaking(server):
    def transcript(breaks):
        heard, waits = [], []
        patient = sdk.Server(server.address, on_wait=lambda why, _: waits.append(why))
        with sdk.Client(patient) as client:
            for token in server.open_table(GAME, 5)[1]:
                client.join(token)
            for news in client:
                heard.append((news.seat, news.view, news.events))
                if isinstance(news, sdk.Question):
                    client.answer(news, random.choose(news))
                    if len(heard) % 2:  # Then the answer may arrive, and its result be lost.
                        client._stream.flush()
                    if breaks and len(heard) % 13 == 0:
                        client._stream._call.cancel()
        assert bool(waits) == breaks
        return sorted(heard, key=lambda item: item[0])

    assert transcript(breaks=True) == transcript(breaks=False)


@pytest.mark.rule("K26")
def test_a_sample_is_the_engines_own_and_offers_the_questions_options(server):
    twin = GAME.new(4)

    def choose(question):
        if question.number > 15:
            return sdk.CONCEDE
        sample = question.sample(7)
        assert sample.digest() == twin.determinize(question.seat, 7).digest()
        assert same(question.options, [sample.option(option) for option in sample.options()])
        assert question.sample().digest() != question.sample().digest()
        twin.apply(twin.options()[-1])
        return question.options[-1]

    results = sdk.play(choose, server.address, *server.open_table(GAME, 4)[1])
    assert results[0].outcome.reason == "concession"


def test_a_spectator_follows_a_game_to_its_end(server):
    table, tokens = server.open_table(spellstack.load(options={"turn_limit": 4}))
    with sdk.Client(server.address) as client:
        client.watch(table.code)
        for token in tokens:
            client.join(token)
        sights = []
        for news in client:
            if isinstance(news, sdk.Question):
                client.answer(news, random.choose(news))
            elif isinstance(news, sdk.Sight):
                sights.append(news)
    assert {sight.view.turn for sight in sights} >= {1, 2, 3, 4}
    assert same(sights[-1].view, table.recording.state.view(None))


def test_a_spectator_who_comes_back_after_the_end_gets_the_last_public_view(server):
    table, tokens = server.open_table(GAME)
    sdk.play(lambda _: sdk.CONCEDE, server.address, *tokens)
    with sdk.Client(server.address) as client:
        client.watch(table.code)
        [sight] = client
    assert same(sight.view, table.recording.state.view(None))


def test_a_client_waits_for_room_at_a_full_server_but_not_for_ever():
    def play(**settings):
        with sdk.Client(sdk.Server(server.address, **settings)) as client:
            return len(list(sdk.play_games(lambda _: sdk.CONCEDE, client, client.queue, 3)))

    with Server(tables=1) as server, ThreadPoolExecutor() as pool:
        tokens, waits = server.open_table(GAME)[1], []
        with pytest.raises(sdk.ClientError, match="limit of 1 tables"):
            play(patience=0.1)
        bots = [pool.submit(play, on_wait=lambda why, _: waits.append(why)) for _ in range(2)]
        eventually(lambda: waits)
        sdk.play(lambda _: sdk.CONCEDE, server.address, *tokens)
        assert [bot.result() for bot in bots] == [3, 3]


def test_a_closed_client_leaves_no_thread_that_could_hang_the_exit(server, monkeypatch):
    def daemons():
        return {thread for thread in threading.enumerate() if thread.daemon}

    run = threading.Thread.run
    monkeypatch.setattr(threading.Thread, "run", lambda self: (run(self), time.sleep(0.1)))
    before = daemons()
    table, tokens = server.open_table(GAME)
    sdk.play(lambda _: sdk.CONCEDE, server.address, *tokens)
    assert daemons() <= before
    with server.lobby(HOST_KEY) as lobby:
        lobby.replay(table.code)
    assert daemons() <= before


def test_a_signal_handler_may_close_a_client_that_is_waiting(server):
    def interrupt():
        eventually(lambda: client._stream._call.headers)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR2)

    client = sdk.Client(server.address)
    client.queue(room="nobody comes")
    before = signal.signal(signal.SIGUSR2, lambda *_: client.close())
    threading.Thread(target=interrupt).start()
    with pytest.raises(sdk.ClientError, match="was closed"):
        list(client)
    signal.signal(signal.SIGUSR2, before)


def test_no_command_is_left_unsent_while_a_bot_thinks(server):
    table, tokens = server.open_table(GAME)
    with sdk.Client(server.address) as client:
        client.join(tokens[0])
        client._stream.deliver()
        eventually(lambda: table.seats[0].name)  # So a reply is on its way.
        for _ in range(100):
            client._stream.send_now(b"")
        client._stream.exchange(10)
        assert not client._stream._call._unsent


def test_no_more_games_are_entered_at_once_than_a_server_allows():
    entered = []
    list(sdk.play_games(random.choose, [], lambda: entered.append(1), 4_000, at_once=4_000))
    assert len(entered) == Limits.client_tables


def wins_against_random(server, choose, games):
    tokens = [token for seed in range(games) for token in server.open_table(GAME, seed)[1]]
    # Handles count up in the order of the tokens. Our bot changes seats from game to game.
    ours = {2 * game + game % 2 for game in range(games)}
    results = sdk.play(
        lambda question: (choose if question.handle in ours else random.choose)(question),
        server.address,
        *tokens,
    )
    return sum(results[handle].won for handle in ours)


def test_greedy_beats_random(server):
    assert wins_against_random(server, greedy.choose, 20) >= 17


def test_the_example_bot_beats_random(server):
    assert wins_against_random(server, run_path(str(EXAMPLE))["choose"], 10) >= 7


def test_a_bots_process_never_loads_the_engine():
    code = "import sys, spellstack_clients.bots.greedy; sys.exit('spellstack' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_bot_always_has_the_map_as_it_lies_though_deltas_leave_it_out(server):
    game, boards = spellstack.load("realm", options={"turn_limit": 12}), []
    twin = game.new(1)

    def choose(question):
        assert same(question.view.board, twin.view(question.seat).board)
        boards.append(question.view.board)
        twin.apply(twin.options()[-1])
        return question.options[-1]

    sdk.play(choose, server.address, *server.open_table(game, 1)[1])
    assert twin.over
    assert 2 < len(set(boards)) < len(boards)
