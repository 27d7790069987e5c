import json
import math
from functools import partial
from random import Random

import pytest

import spellstack
from server.harness import Server
from spellstack.loading.registry import BUILT_IN
from spellstack_clients import sdk
from spellstack_clients.bots import random as random_bot
from spellstack_clients.bots import search
from spellstack_clients.bots.search import MAX_ACTIONS
from spellstack_clients.bots.search.tree import Tree
from support.direct_play import question_at
from support.tables import table

QUICK = partial(search.choose, iterations=12)
PING = {"do": "damage", "on": "opponent", "amount": 1}


class Seat:
    """Puts a state's questions to a bot, with no server between them."""

    def __init__(self, choose, seed=0):
        self.choose = choose
        self.random = Random(seed)
        self.memory = {}
        self.samples = 0

    def question(self, state, seconds=math.inf):
        def deal(_question, seed):
            self.samples += 1
            return state.determinize(state.seat, seed)

        question = question_at(state, None, self.random, self.memory, seconds)
        question._source.sample = deal
        return question

    def move(self, state):
        question = self.question(state)
        choice = self.choose(question)
        state.apply(state.options()[question.options.index(choice)])
        return choice.text


def play(state, *bots, until=math.inf):
    """The choices that are made, up to the end or the start of a turn."""
    seats = [Seat(bot) for bot in bots]
    choices = []
    while not state.over and state.turn < until:
        choices.append(seats[state.seat].move(state))
    return choices


def passive(question):
    return question.options[0]


@pytest.fixture
def staged(tmp_path):
    def stage(given, *cards, game="metamancers"):
        file = tmp_path / "position.json"
        scenarios = [{"name": "it", "given": given}]
        file.write_text(json.dumps({"format": 1, "cards": cards, "scenarios": scenarios}))
        return spellstack.load(game).from_scenario(file, "it")

    return stage


@pytest.fixture
def iterations(monkeypatch):
    """The sample of each iteration. On the bot's clock, each takes a second."""
    samples, iterate = [], Tree.iterate

    def counted(tree, state, seed):
        samples.append(state.digest())
        iterate(tree, state, seed)

    monkeypatch.setattr(Tree, "iterate", counted)
    monkeypatch.setattr(search, "monotonic", lambda: len(samples))
    return samples


def machine(*effects):
    """An artifact whose ability is free, and has no limit."""
    abilities = [{"effects": effects}]
    return {"id": "machine", "name": "Machine", "type": "artifact", "abilities": abilities}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_game_repeats_exactly(name):
    first, second = (play(spellstack.load(name).new(3), QUICK, QUICK, until=8) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("name", ["metamancers", "astral"])  # An adventure takes too long.
def test_it_beats_random(name):
    for seed in range(4):
        state, seat = spellstack.load(name).new(seed), seed % 2
        play(state, *(QUICK if each == seat else random_bot.choose for each in (0, 1)))
        assert state.outcome.winner == seat


def test_it_sets_out_on_the_quest_of_an_adventure():
    state = spellstack.load("magemaster").new(0)
    play(state, QUICK, passive, until=12)
    assert [player.values["rank"] for player in state.view().players] == [1, 0]


def test_it_plays_a_game_that_it_was_never_taught():
    players = 3
    game, games, wins = spellstack.load("parley", players=players), 30, 0
    for seed in range(games):
        state, seat = game.new(seed), seed % players
        play(state, *(QUICK if each == seat else random_bot.choose for each in range(players)))
        wins += state.outcome.winner == seat
    assert wins > games / players


def test_it_finds_a_win_that_the_rules_of_thumb_miss(staged):
    """Hound and bolt must both go at the player, though a wounded brute is there to be killed."""
    given = {
        "p1": {"health": 1, "hand": ["slag_bolt"], "metals": {"iron": 1}, "play": ["cinder_hound"]},
        "p2": {"health": 7, "play": ["kiln_brute", {"card": "kiln_brute", "damage": 2}]},
    }
    unsearched, searched = staged(given), staged(given)
    play(unsearched, partial(search.choose, iterations=0), passive, until=4)
    play(searched, partial(search.choose, iterations=600), passive, until=4)
    assert not unsearched.over
    assert searched.outcome.winner == 0


def test_it_wins_at_once_when_every_line_wins(staged):
    state = staged({"p1": {"play": ["kiln_brute", "kiln_brute"]}, "p2": {"health": 3}})
    assert play(state, search.choose, passive)[1:] == []
    assert (state.outcome.winner, state.turn) == (0, 3)


def test_it_keeps_playing_when_every_line_loses(staged):
    given = {"p1": {"health": 1, "play": ["machine"]}, "p2": {"play": ["kiln_brute"] * 3}}
    state = staged(given, machine({"do": "shuffle"}))
    choices = play(state, search.choose, QUICK)
    assert state.outcome.winner == 1
    assert len(choices) < 30


def test_hidden_cards_make_no_difference():
    def choices(hand, deck):
        state = table({"hand": "jab gamble quake herald"}, {"hand": hand, "deck": deck}, {})
        seat = Seat(QUICK)
        return [seat.choose(seat.question(state)) for _ in range(12)], seat.random.random()

    assert choices("veto veto", "spy peek jab") == choices("peek spy", "jab veto veto")


def test_it_leaves_the_true_state_alone():
    state = spellstack.load().new(5)
    state.forecast(5, 4)
    state.resume()
    before = state.digest()
    search.choose(Seat(None).question(state))
    assert state.digest() == before


def test_it_does_not_search_a_single_option():
    seat = Seat(search.choose)
    assert seat.move(table({}, {}, {})) == "pass"
    assert seat.samples == 0


def test_it_does_not_search_what_the_judge_calls_pointless(iterations):
    state = spellstack.load("magemaster").new(0)
    assert Seat(search.choose).move(state) == "travel"  # Rather than rest, in full health.
    assert iterations == []


def test_it_stops_using_a_free_ability_that_always_helps(staged):
    state = staged({"p1": {"play": ["machine"]}, "p2": {"health": 5_000}}, machine(PING))
    play(state, partial(search.choose, iterations=1), passive, until=4)
    assert state.view().players[1].values["health"] == 5_000 - MAX_ACTIONS


def test_it_wins_with_a_free_ability_a_point_at_a_time(staged):
    state = staged({"p1": {"play": ["machine"]}, "p2": {"health": 20}}, machine(PING))
    play(state, QUICK, passive, until=4)
    assert state.outcome.winner == 0


def test_an_endless_chain_does_not_hold_up_the_search(staged):
    echo = {"when": "heal", "effects": [{"do": "heal", "amount": 1}]}
    card = machine({"do": "heal", "amount": 1})
    card["abilities"].append(echo)
    state = staged({"p1": {"play": ["machine"]}}, card)
    question, dealt = Seat(None).question(state), []
    tree = Tree(question.sample())
    for seed in range(6):
        dealt.append(question.sample())
        tree.iterate(dealt[-1], seed)
    assert not any(sample.over for sample in dealt)


@pytest.mark.parametrize(
    ("settings", "clock", "expected"),
    [
        ({}, math.inf, search.ITERATIONS),
        ({"iterations": 7}, math.inf, 7),
        ({"seconds": search.ITERATIONS + 9}, math.inf, search.ITERATIONS + 9),
        ({"iterations": 7, "seconds": 4}, math.inf, 4),
        ({"iterations": 4, "seconds": 7}, math.inf, 4),
        ({"seconds": 100}, 10, 5),
        ({}, 0, 0),
    ],
)
def test_the_first_budget_to_run_out_ends_the_search(iterations, settings, clock, expected):
    question = Seat(None).question(spellstack.load("astral").new(1), clock)
    assert search.choose(question, **settings) in question.options
    assert len(set(iterations)) == len(iterations) == expected


def test_it_spares_a_clock_that_must_last_the_game(iterations):
    state, seat = spellstack.load("astral").new(1), Seat(None)
    for _ in range(20):
        search.choose(seat.question(state, 100 - len(iterations)), seconds=30)
    assert len(iterations) < 70


def test_it_plays_over_grpc_and_repeats_there():
    def duel(server):
        choices = []

        def choose(question):
            bot = QUICK if question.seat == 0 else random_bot.choose
            choices.append(bot(question))
            return choices[-1]

        results = sdk.play(choose, server.address, *server.open_table(spellstack.load("astral"))[1])
        return results[0].won, choices

    with Server() as server:
        won, choices = duel(server)
        assert won
        assert duel(server) == (won, choices)
