"""`question.scores` is the same whether the server or the client works it out."""

import pytest

import spellstack
from bots.seats import spell
from server.harness import Server
from spellstack.ai.greedy import quick_scores
from spellstack.state import world_of
from spellstack_clients import sdk
from spellstack_clients.bots import greedy
from support.staging import staged


@pytest.mark.rule("K26")
@pytest.mark.parametrize("name", ["metamancers", "astral", "magemaster", "realm"])
@pytest.mark.parametrize("asks", [True, False])
def test_the_server_sends_a_samples_scores_to_a_client_that_asks(name, asks):
    game = spellstack.load(name, options={"turn_limit": 6 if asks else 1})
    sent = []
    with Server() as server, sdk.Client(server.address, scores=asks) as client:
        for token in server.open_table(game)[1]:
            client.join(token)
        for question in client:
            if isinstance(question, sdk.Question):
                sent.append(bool(question._scores))
                assert list(question.scores) == question.sample().option_scores(question.number)
                client.answer(question, greedy.choose(question))
    assert set(sent) == {asks}


def test_the_server_leaves_long_work_to_the_client(tmp_path):
    slow = spell({"do": "repeat", "times": 300, "effects": [{"do": "heal", "amount": 1}]})
    cards = [{**slow, "id": f"trick_{n}", "name": f"Trick {n}"} for n in range(16)]
    state = staged(tmp_path, {"p1": {"hand": [card["id"] for card in cards]}}, cards)
    assert quick_scores(world_of(state), 0) is None
    assert max(state.option_scores()) > 0
