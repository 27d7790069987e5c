"""node/search.js in Python. Try it with: spellstack duel clients/examples/search.py greedy

It searches by successive halving: it forecasts the most appealing options in the same samples,
drops the worse half of them, and repeats that with new samples until one is left.
"""

from itertools import count, islice

from spellstack_clients.sdk import Option, Question

CANDIDATES = 8
FORECASTS = 48  # In each round, shared among the candidates.
HORIZON = 3  # In turns, this one included.


def choose(question: Question) -> Option:
    appeals = question.sample(0).option_appeals()
    candidates = sorted(range(len(appeals)), key=lambda index: -appeals[index])[:CANDIDATES]
    totals = [0.0] * len(appeals)
    seeds = count(question.number * 1000)
    while len(candidates) > 1:
        for seed in islice(seeds, FORECASTS // len(candidates)):
            sample = question.sample(seed)
            for index in candidates:
                state = sample.clone()
                state.apply(state.options()[index])
                turns = question.view.turn + HORIZON - state.turn
                totals[index] += state.forecast(seed, turns)[question.seat]
        candidates.sort(key=lambda index: -totals[index])
        del candidates[(len(candidates) + 1) // 2 :]
    return question.options[candidates[0]]
