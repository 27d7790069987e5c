"""The SDK decodes a view only when it is read. It is the engine's, whenever that is."""

import copy
import pickle
from random import Random

import pytest

import spellstack
from server.harness import Server
from spellstack_clients import sdk
from spellstack_clients.bots import random
from spellstack_wire.codec.lazy import MOST_DELTAS
from support.views import write_all_over

SHORT = spellstack.load(options={"turn_limit": 3})


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


def asked(server, game, count, break_at=None):
    """Yields each question, with a twin of its game and the events that the seat is due."""
    twin, chance, unheard = game.new(3, record=True), Random(1), [[], []]
    with sdk.Client(server.address) as client:
        for token in server.open_table(game, 3)[1]:
            client.join(token)
        for number, question in zip(range(count), client, strict=False):
            for record in twin.take_events():
                for seat, events in enumerate(unheard):
                    events.append(record.seen_by(seat))
            yield question, twin, tuple(unheard[question.seat])
            unheard[question.seat].clear()
            if number == break_at:
                server.call(server.service.drop_streams)
            index = chance.randrange(len(question.options))
            client.answer(question, question.options[index])
            twin.apply(twin.options()[index])


@pytest.mark.parametrize("game", ["metamancers", "astral", "magemaster", "realm"])
def test_views_that_are_read_at_once_late_out_of_order_or_never(server, game):
    chance, later = Random(1), []
    for question, twin, events in asked(server, spellstack.load(game), 40, break_at=25):
        if question.number > 1 and chance.random() < 0.7:  # The SDK reads the first by itself.
            later.append((question, twin.view(question.seat), events))
        while later and chance.random() < 0.3:
            old, view, told = later.pop(chance.randrange(len(later)))
            assert (old.view, old.events, old.prompt) == (view, told, view.prompt)
            write_all_over(old.view)
    assert later
    for old, view, events in reversed(later):
        assert (old.view, old.events) == (view, events)


def test_views_on_both_sides_of_a_long_run_of_deltas(server):
    game, kept = spellstack.load(options={"always_ask": True}), []
    for question, twin, _ in asked(server, game, 10 * MOST_DELTAS):
        if question.number == 2 or abs(question.number - MOST_DELTAS) < 3:
            kept.append((question, twin.view(question.seat)))
        if question.number > MOST_DELTAS + 2:
            break
    assert [question.view for question, _ in kept[::-1]] == [view for _, view in kept[::-1]]
    assert kept[-1][0].number > MOST_DELTAS


def test_what_a_bot_writes_in_one_game_is_in_no_later_view_and_no_other_game(server):
    infos = []
    for _ in range(2):
        for question, twin, _ in asked(server, SHORT, 12):
            assert question.view == twin.view(question.seat)
            write_all_over(question.view)
        infos.append(copy.deepcopy(game := question.game))
        for card in game.cards.values():
            card.values["my score"] = 1
        for each in (game.cards, game.options, game.keywords, *game.decks[0].sections.values()):
            each.clear()
    assert infos[0] == infos[1]
    assert infos[1].cards == SHORT.cards


def test_a_result_can_be_compared_and_sent_to_another_process(server):
    first, second = sdk.play(random.choose, server.address, *server.open_table(SHORT)[1])
    again = pickle.loads(pickle.dumps(first))
    assert (again.view, again.events, again.code) == (first.view, first.events, first.code)
    assert again == first != second
