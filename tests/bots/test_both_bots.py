"""What `greedy` and `search` must both do, with cards that no evaluator has met."""

from functools import partial

import pytest

import spellstack
from bots.seats import PING, Seat, machine, passive, play, spell
from spellstack.loading.registry import BUILT_IN
from spellstack_clients.bots import greedy, loop_guard, search
from spellstack_clients.bots import random as random_bot
from support.staging import do, staged
from support.tables import table

BLANK = {"id": "trick", "name": "Trick", "type": "spell"}
WIN = {"do": "win"}
LOSE = {"do": "damage", "on": "you", "amount": 99}
HEAL = {"do": "heal", "amount": 2}
FOE = {"foe": "creature"}
CHOOSE_FOE = {"do": "choose", "from": {"is": "creature"}, "as": "foe"}
TURN = 3  # That of a staged position.


@pytest.fixture(params=["greedy", "search"])
def bot(request):
    return greedy.choose if request.param == "greedy" else partial(search.choose, iterations=24)


def holding(tmp_path, card, p1=(), p2=()):
    return staged(tmp_path, {"p1": {"hand": ["trick"], **dict(p1)}, "p2": dict(p2)}, [card])


def modes(*lists, **more):
    return {"do": "one_of", "options": lists, **more}


@pytest.mark.parametrize(
    "card",
    [
        {**BLANK, "modes": [{"effects": [effect]} for effect in (HEAL, LOSE, WIN)]},
        spell({"do": "may", "cost": {"health": 10}, "effects": [WIN]}),
        spell({"do": "may", "effects": [modes([LOSE], [{"do": "may", "effects": [WIN]}])]}),
        spell({"do": "if", "if": {"amount": "x", "equals": 2}, "then": [WIN]}, cost={"any": "x"}),
    ],
    ids=["the last mode", "an optional cost", "three questions deep", "one X of five"],
)
def test_it_takes_a_win_that_is_on_offer(tmp_path, bot, card):
    state = holding(tmp_path, card, {"metals": {"iron": 4}})
    play(state, bot, passive, until=TURN + 1)
    assert (state.over, state.outcome and state.outcome.winner) == (True, 0)


def test_it_wins_by_several_plays_though_each_could_kill_a_creature(tmp_path, bot):
    p1 = {"hand": ["slag_bolt"], "metals": {"iron": 1}, "play": ["cinder_hound"] * 3}
    p2 = {"health": 15, "play": [{"card": "kiln_brute", "damage": 2}] * 3}
    state = staged(tmp_path, {"p1": p1, "p2": p2})
    play(state, bot, passive, until=TURN + 1)
    assert state.outcome.winner == 0


@pytest.mark.parametrize(
    "card",
    [
        spell({"do": "damage", "on": "foe", "amount": 5}, targets=FOE),
        spell({"do": "modify", "on": "foe", "stat": "health", "add": -5}, targets=FOE),
        spell(CHOOSE_FOE, {"do": "destroy", "on": "foe"}),
    ],
)
def test_it_removes_a_threat_in_whatever_words(tmp_path, bot, card):
    state = holding(tmp_path, card, {"play": ["gargoyle"]}, {"play": ["kiln_brute"]})
    play(state, bot, passive, until=TURN + 1)
    assert "kiln_brute" in [card.card for card in state.view().zone("junkyard", 1).cards]


@pytest.mark.parametrize(
    "effect", [LOSE, modes([WIN], [LOSE], who="opponent")], ids=["plainly", "by their choice"]
)
def test_it_keeps_a_card_that_would_lose_the_game(tmp_path, bot, effect):
    state = holding(tmp_path, spell(HEAL, effect))
    assert "play Trick" not in play(state, bot, greedy.choose, until=TURN + 1)


def test_greedy_does_not_stake_a_won_game_on_the_coin_of_one_sample(tmp_path):
    gamble = spell({"do": "flip", "heads": [WIN], "tails": [LOSE, LOSE]})
    state = holding(tmp_path, gamble)
    gains = {state.option_scores(seed)[1] for seed in range(8)}
    assert len(gains) > 2  # One flip gives only two.


def test_it_responds_to_a_spell_that_would_kill_it(tmp_path, bot):
    p1 = {"hand": ["slag_bolt"], "metals": {"iron": 1}}
    p2 = {"health": 3, "hand": ["douse"], "metals": {"copper": 1}}
    state = staged(tmp_path, {"p1": p1, "p2": p2})
    do(state, "play Slag Bolt", "target p2")
    assert Seat(bot).move(state) == "play Douse"


def test_it_orders_its_triggers_so_that_one_feeds_the_other(tmp_path, bot):
    def trigger(effect):
        return {"when": "play", "by": "you", "effects": [effect]}

    fill = trigger({"do": "gain", "what": "gold", "amount": 9})
    spend = trigger({"do": "damage", "on": "opponent", "amount": "you.gold"})
    for abilities in ([fill, spend], [spend, fill]):
        cards = [spell(HEAL), {**machine(), "abilities": abilities}]
        given = {"p1": {"hand": ["trick"], "play": ["machine"]}, "p2": {"health": 9}}
        state = staged(tmp_path, given, cards)
        play(state, bot, passive, until=TURN + 1)
        assert state.outcome.winner == 0


def test_it_leaves_alone_a_free_ability_that_does_nothing(tmp_path, bot):
    given = {"p1": {"play": ["machine"]}}
    state = staged(tmp_path, given, [machine({"do": "heal", "amount": 0})])
    assert len(play(state, bot, passive, until=TURN + 1)) < 10


def test_it_wins_with_a_free_ability_a_point_at_a_time(tmp_path, bot):
    state = staged(tmp_path, {"p1": {"play": ["machine"]}, "p2": {"health": 12}}, [machine(PING)])
    play(state, bot, passive, until=TURN + 1)
    assert state.outcome.winner == 0


def test_it_stops_using_a_free_ability_that_always_helps(tmp_path, bot, monkeypatch):
    monkeypatch.setattr(loop_guard, "MAX_ANSWERS", 30)
    given = {"p1": {"play": ["machine"]}, "p2": {"health": 5_000}}
    state = staged(tmp_path, given, [machine(PING)])
    play(state, bot, passive, until=TURN + 1)
    assert 4_970 <= state.view().players[1].values["health"] < 4_990


def test_it_does_not_set_off_an_endless_chain(tmp_path, bot):
    card = machine({"do": "heal", "amount": 1})
    card["abilities"].append({"when": "heal", "effects": [{"do": "heal", "amount": 1}]})
    state = staged(tmp_path, {"p1": {"play": ["machine"]}}, [card])
    assert Seat(bot).move(state) == "pass"


@pytest.mark.rule("K26")
def test_hidden_cards_make_no_difference_even_in_the_true_state():
    def thoughts(hand, deck):
        state = table({"hand": "jab gamble quake herald"}, {"hand": hand, "deck": deck}, {})
        digest, analysis = state.digest(), state.search(1, iterations=40)
        scores = [state.option_scores(seed) for seed in range(4)]
        assert state.digest() == digest
        return scores, analysis.best, analysis.visits, analysis.values

    assert thoughts("veto veto", "spy peek jab") == thoughts("peek spy", "jab veto veto")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_game_repeats_exactly(name, bot):
    first, second = (play(spellstack.load(name).new(3), bot, bot, until=5) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("name", ["metamancers", "astral"])
def test_it_beats_random(name, bot):
    for seed in range(4):
        state, seat = spellstack.load(name).new(seed), seed % 2
        play(state, *(bot if each == seat else random_bot.choose for each in (0, 1)))
        assert state.outcome.winner == seat


def test_it_plays_a_game_that_it_was_never_taught(bot):
    players = 3
    game, games, wins = spellstack.load("parley", players=players), 9, 0
    for seed in range(games):
        state, seat = game.new(seed), seed % players
        play(state, *(bot if each == seat else random_bot.choose for each in range(players)))
        wins += state.outcome.winner == seat
    assert wins > games / players
