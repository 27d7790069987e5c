import json
from itertools import count

import pytest

import spellstack
from server.harness import HOST_KEY, Server, bolt, card_file, eventually, refusal
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.server.card_registry import CardRegistry
from spellstack.server.grpc import lobby_service, service
from spellstack_clients import sdk


@pytest.fixture(scope="module")
def server():
    with Server(upload_cards=3) as server:
        yield server


@pytest.fixture
def lobby(server):
    with server.lobby() as lobby:
        yield lobby


def first_question(server, code):
    """Both seats are taken by the code, and the one that is asked concedes."""
    with sdk.Client(server.address, name="ann") as client:
        for _ in range(2):
            client.join_table(code)
        question = next(iter(client))
        client.answer(question, sdk.CONCEDE)
        assert [news.code for news in client] == [code, code]
    return question


def test_games_cards_and_decks_are_listed(lobby):
    games = {game.name: game for game in lobby.games()}
    for name in BUILT_IN:
        definition = find_game(name)
        assert games[name].players == definition.rules.players
        assert games[name].options["always_ask"] == 0
        assert [card.id for card in lobby.cards(name)] == list(definition.catalogue.cards)
        assert [deck.id for deck in lobby.decks(name)] == list(definition.catalogue.decks)


def test_a_table_is_listed_until_its_replay_can_be_had(server, lobby, monkeypatch):
    monkeypatch.setattr(lobby_service, "PIECE_BYTES", 1_000)
    rules = sdk.Rules("astral", options={"turn_limit": 9}, for_people=True)
    code = lobby.create_table(rules, unlisted=False).code
    [listed] = [table for table in lobby.tables() if code.startswith(table.code)]
    assert (listed.game, listed.free_seats, listed.started) == ("astral", 2, False)
    assert refusal(lobby.replay, code).startswith("FAILED_PRECONDITION")
    question = first_question(server, code)
    assert (question.game.options["turn_limit"], question.game.options["always_ask"]) == (9, 1)
    assert 60 < question.seconds <= 600
    assert listed.code not in [table.code for table in lobby.tables()]
    assert json.loads(lobby.replay(code))["players"] == ["ann", "ann"]
    assert lobby.replay(listed.code) == lobby.replay(code)
    assert refusal(lobby.replay, "'; DROP TABLE finished; --").startswith("NOT_FOUND")


def test_uploaded_cards_and_decks_are_for_that_table_alone(server, lobby):
    sections = spellstack.load().setup.decks[0].sections
    text = card_file(bolt(9), decks=[{"id": "mine", **sections}])
    table = lobby.create_table(decks=["mine", "mine"], files={"mine.json": text})
    assert table.notices == ("mine.json: card slag_bolt replaces the built-in one",)
    game = first_question(server, table.code).game
    assert "9 damage" in game.cards["slag_bolt"].text
    assert (game.decks[1].id, game.options["work_limit"]) == ("mine", 50_000)
    assert "mine" not in [deck.id for deck in lobby.decks()]
    assert (
        "9 damage" not in first_question(server, lobby.create_table().code).cards["slag_bolt"].text
    )


def test_an_uploaded_cards_own_text_comes_with_the_generated_text_and_needs_no_art(server, lobby):
    own = {"text": "Harmless.", "art": "nowhere.png", "number": 17}
    hound = {"id": "cinder_hound", "name": "Hound", "type": "creature", "attack": 1, "health": 1}
    text = card_file(bolt(9) | own, hound | own | {"defense": 0})
    table = lobby.create_table(files={"mine.json": text})
    cards = first_question(server, table.code).cards
    assert (cards["slag_bolt"].text, cards["slag_bolt"].number) == ("Harmless.", "17")
    assert "9 damage" in cards["slag_bolt"].rules_text
    assert cards["cinder_hound"].generated_text == ""
    assert cards["iron_bar"].generated_text is None


@pytest.mark.parametrize(
    ("asked", "status", "words"),
    [
        ({"rules": sdk.Rules("chess")}, "INVALID_ARGUMENT", "chess"),
        ({"rules": sdk.Rules(players=99)}, "INVALID_ARGUMENT", "not 99"),
        ({"rules": sdk.Rules(options={"colour": 1})}, "INVALID_ARGUMENT", "colour"),
        ({"rules": sdk.Rules(options={"work_limit": 10**9})}, "PERMISSION_DENIED", "work_limit"),
        ({"decks": ["kiln_rush"]}, "INVALID_ARGUMENT", "not 1"),
        ({"decks": ["decks/kiln_rush.json"] * 2}, "INVALID_ARGUMENT", "unknown deck"),
        ({"decks": ["x" * 99_999] * 2}, "INVALID_ARGUMENT", "at most 64"),
        ({"files": {"a.json": '{"format": 1,}'}}, "INVALID_ARGUMENT", "a.json:1:13"),
        ({"files": {"a.json": card_file(bolt("lots"))}}, "INVALID_ARGUMENT", "card slag_bolt"),
        ({"files": {"a.json": card_file(game="astral")}}, "INVALID_ARGUMENT", "is for astral"),
        ({"files": {"a.json": card_file(*[{}] * 4)}}, "RESOURCE_EXHAUSTED", "limit is 3"),
        ({"files": {"a.json": " " * 300_000}}, "RESOURCE_EXHAUSTED", "limit is 262144"),
        ({"files": {"a.json": " " * 2**21}}, "RESOURCE_EXHAUSTED", "larger than max"),
        ({"choice_seconds": float("nan")}, "INVALID_ARGUMENT", "choice_seconds"),
        ({"game_seconds": 1e9}, "PERMISSION_DENIED", "game_seconds"),
        ({"seed": 0}, "PERMISSION_DENIED", "seed"),
        ({"reserve": True}, "PERMISSION_DENIED", "reserve"),
    ],
)
def test_a_table_that_cannot_be_had_gets_the_right_status(lobby, asked, status, words):
    said = refusal(lobby.create_table, **asked)
    assert said.startswith(status)
    assert words in said


def test_only_the_host_sets_a_seed_and_only_the_host_learns_it(server, lobby):
    with server.lobby(HOST_KEY) as hosts:
        code = hosts.create_table(seed=2**100).code
        first_question(server, code)
        assert refusal(lobby.replay, code).startswith("PERMISSION_DENIED")
        assert json.loads(hosts.replay(code))["seed"] == str(2**100)


def test_tables_and_the_rate_have_limits():
    with Server(tables=2, waiting_tables=1, rate=1) as server, server.lobby() as lobby:
        lobby.create_table()
        assert "1 tables that still wait" in refusal(lobby.create_table)
        with server.lobby(HOST_KEY) as hosts:
            hosts.create_table()
            assert refusal(hosts.create_table).startswith("RESOURCE_EXHAUSTED")
            said = refusal(lambda: [lobby.decks() for _ in count()])
            assert said.startswith("RESOURCE_EXHAUSTED")
            assert "1 a second" in said
            assert len(hosts.tables()) == 2


def test_a_file_or_a_client_that_names_no_game_means_the_default_one(tmp_path):
    (tmp_path / "cards.json").write_text(json.dumps({"format": 1, "cards": [bolt(7)]}))
    registry = CardRegistry([tmp_path])
    registry.load(skip_broken=False)
    assert "slag_bolt" not in registry.catalogue("astral").cards
    assert registry.catalogue("").cards["slag_bolt"].raw == bolt(7)
    assert CardRegistry(default="astral").definition("").name == "astral"


def test_changed_cards_load_and_a_running_game_keeps_its_own(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(service, "HOUSEKEEPING_SECONDS", 0.05)
    (path := tmp_path / "cards.json").write_text(card_file(bolt(7)))
    with Server(CardRegistry([tmp_path])) as server, server.lobby(HOST_KEY) as lobby:

        def offered():
            return next(card.text for card in lobby.cards() if card.id == "slag_bolt")

        old = lobby.create_table().code
        path.write_text("{")
        eventually(lambda: "changed cards not loaded" in caplog.text)
        assert "7 damage" in offered()
        path.write_text(card_file(bolt(11)))
        eventually(lambda: "11 damage" in offered())
        new = lobby.create_table().code
        assert "7 damage" in first_question(server, old).cards["slag_bolt"].text
        assert "11 damage" in first_question(server, new).cards["slag_bolt"].text
