import math
import sys
from functools import partial

import pytest

import spellstack
from bots.seats import Seat, passive, play, spell
from server.harness import Server
from spellstack_clients import sdk
from spellstack_clients.bots import best, greedy, search
from spellstack_clients.bots import random as random_bot
from support.staging import staged
from tui.piloting import question_at


def midgame():
    state = spellstack.load("astral").new(1)
    state.forecast(1, 6)
    state.resume()
    return state


def test_it_sees_what_pays_only_in_a_later_turn(tmp_path):
    win = {"when": "end step", "by": "opponent", "effects": [{"do": "win"}]}
    later = {"do": "delay", "ability": win}
    card = spell({"do": "damage", "on": "you", "amount": 40}, later)
    for bot, wins in ((greedy.choose, False), (search.choose, True)):
        state = staged(tmp_path, {"p1": {"hand": ["trick"]}}, [card])
        play(state, bot, passive, until=5)
        assert state.over == wins


def test_it_does_not_take_the_coin_of_one_sample_for_granted(tmp_path):
    loss = {"do": "damage", "on": "you", "amount": 99}
    gamble = spell({"do": "flip", "heads": [{"do": "win"}], "tails": [loss]})
    given = {"p1": {"hand": ["trick"], "play": ["kiln_brute"] * 2}, "p2": {"health": 20}}
    state = staged(tmp_path, given, [gamble])
    trick = [*map(state.describe, state.options())].index("play Trick")
    values = [state.search(seed, iterations=120).values for seed in range(6)]
    assert all(any(value for at, value in enumerate(each) if at != trick) for each in values)


@pytest.mark.parametrize(("name", "bot"), [("astral", search), ("realm", greedy)])
def test_hints_come_from_the_games_best_bot(name, bot, monkeypatch):
    monkeypatch.setattr(bot, "choose", lambda question: "its choice")
    assert best.choose(question_at(spellstack.load(name).new(1))) == "its choice"


def test_it_wins_at_once_when_every_line_wins(tmp_path):
    state = staged(tmp_path, {"p1": {"play": ["kiln_brute", "kiln_brute"]}, "p2": {"health": 3}})
    assert len(play(state, search.choose, passive)) == 1
    assert (state.outcome.winner, state.turn) == (0, 3)


@pytest.mark.parametrize("iterations", [0, 50, 400])
def test_it_keeps_to_its_budget(iterations):
    state = midgame()
    visits = sum(state.search(iterations=iterations).visits)
    assert iterations / 4 <= visits <= iterations


def test_no_time_means_no_rollouts():
    analysis = midgame().search(seconds=0)
    assert (set(analysis.visits), set(analysis.values)) == ({0}, {None})


def test_it_follows_its_plan_until_something_unforeseen_happens():
    state = midgame()
    plan = state.search(iterations=200)
    elsewhere = state.clone()
    state.apply(state.options()[plan.best])
    following = state.search(iterations=200, after=plan)
    assert (sum(following.visits), following.values[following.best]) == (0, plan.values[plan.best])
    elsewhere.apply(elsewhere.options()[0])
    assert sum(elsewhere.search(iterations=200, after=plan).visits) > 0


def test_a_finished_game_has_nothing_to_search():
    state = midgame()
    state.playout(1)
    assert state.option_scores() == []
    with pytest.raises(spellstack.IllegalOption, match="the game is over"):
        state.search()


class Spy:
    """Stands for a question's sample, and for the analysis of it."""

    best, visits, values = 0, (), ()

    def __init__(self, state, seconds):
        self.seat = Seat(None)
        self.ask(state, seconds)

    def ask(self, state, seconds):
        self.question = self.seat.question(state, seconds)
        self.question._source.sample = lambda *_: self
        self.visits = self.values = [0] * len(self.question.options)

    def search(self, seed, *, iterations, seconds, after):
        self.budget = iterations, seconds
        return self


@pytest.mark.parametrize(
    ("settings", "clock", "budget"),
    [
        ({}, math.inf, (None, math.inf)),
        ({"iterations": 7}, math.inf, (7, math.inf)),
        ({"seconds": 4}, math.inf, (sys.maxsize, 4)),
        ({"iterations": 7, "seconds": 4}, 100, (7, 4)),
        ({"seconds": 100}, 10, (sys.maxsize, 5)),
    ],
)
def test_its_settings_and_the_clock_make_its_budget(settings, clock, budget):
    spy = Spy(midgame(), clock)
    search.choose(spy.question, **settings)
    assert spy.budget == budget


def test_it_spares_a_clock_that_must_last_the_game():
    spy = Spy(state := midgame(), 100)
    search.choose(spy.question)
    spy.ask(state, 50)
    search.choose(spy.question)
    assert spy.budget == (None, 1)


def test_it_plays_over_grpc_and_repeats_there():
    def duel(server):
        choices = []

        def choose(question):
            bot = partial(search.choose, iterations=12) if question.seat == 0 else random_bot.choose
            choices.append(bot(question))
            return choices[-1]

        results = sdk.play(choose, server.address, *server.open_table(spellstack.load("astral"))[1])
        return results[0].won, choices

    with Server() as server:
        won, choices = duel(server)
        assert won
        assert duel(server) == (won, choices)
