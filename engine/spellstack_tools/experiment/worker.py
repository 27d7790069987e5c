"""Plays a batch of an experiment's games. Built-in bots play in the worker's own process."""

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from random import Random

from msgspec.structs import replace

from spellstack import State
from spellstack.ai.search import Analysis
from spellstack.replay.recorder import FAULT, Recording
from spellstack.state import world_of
from spellstack_clients.bots import built_in
from spellstack_clients.bots.loop_guard import MAX_ANSWERS, declines
from spellstack_tools.arena.execution.plan_runner import LONGEST_BATCH, PlanRunner, seats_out
from spellstack_tools.arena.records import Batch, FinishedGame, GameResult, SeatStats
from spellstack_tools.experiment.plan import ExperimentPlan, Pairing

BY_APPEAL = ""  # An entrant with no bot goes by `State.option_appeals`, which is weak but quick.

Policy = Callable[[State], int]  # Gives the index of an option.


def play_batch(pairings: dict[int, Pairing], numbers: list[int], runner: PlanRunner) -> Batch:
    assert isinstance(runner.plan, ExperimentPlan)
    plan, start = replace(runner.plan, pairings=pairings), time.monotonic()
    apart = {at for at, entrant in enumerate(plan.entrants) if not _is_built_in(entrant.bot)}
    if at_tables := [n for n in numbers if apart.intersection(plan.lineup(n).entrants)]:
        return PlanRunner(plan, runner.matches).play(at_tables)
    played: list[FinishedGame] = []
    for number in numbers:
        if not played or time.monotonic() < start + LONGEST_BATCH:
            played.append(_play(plan, number))
    return Batch(played, time.monotonic() - start, [])


def _is_built_in(bot: str) -> bool:
    try:
        return bot == BY_APPEAL or built_in(bot) is not None
    except ValueError:  # It is a file whose name starts like a built-in bot's.
        return False


def _play(plan: ExperimentPlan, number: int) -> FinishedGame:
    lineup, seed = plan.lineup(number), plan.draw_seed(number)
    recording = Recording(plan.load(lineup.decks), seed)
    bots = [plan.entrants[entrant].bot for entrant in lineup.entrants]
    policies = [_policy(bot, Random(f"{seed} {seat}")) for seat, bot in enumerate(bots)]
    if focus := plan.pairings[plan.deal(number)].focus:
        usual = _policy("greedy", Random(seed))
        policies = [partial(_focused, {*focus}, policy, usual) for policy in policies]
    try:
        _play_out(recording, policies)
    except Exception:
        recording.abort(FAULT)
    replay = recording.packed_replay(plan.names(lineup))
    head, seats = replay.head, tuple(SeatStats(out=out) for out in seats_out(recording))
    result = GameResult(
        number, head.seed, head.outcome, recording.first, head.turns, head.digest, seats
    )
    return FinishedGame(result, plan.attachment(lineup, replay, recording.game))


def _play_out(recording: Recording, policies: list[Policy]) -> None:
    state, turn, answers = recording.state, 0, [0] * len(policies)
    while (seat := state.seat) is not None:
        if state.turn != turn:
            turn, answers = state.turn, [0] * len(policies)
        answers[seat] += 1
        options = state.options()
        if answers[seat] > MAX_ANSWERS:
            options = [each for each in options if declines(state.option(each))][:1] or options
        recording.answer(options[policies[seat](state) if options[1:] else 0])


def _policy(bot: str, random: Random) -> Policy:
    name, settings = built_in(bot) or (BY_APPEAL, {})
    analysis: Analysis | None = None

    def search(state: State) -> int:
        nonlocal analysis
        seconds = settings.get("seconds", math.inf)
        most = int(settings.get("iterations", sys.maxsize)) if settings else None
        analysis = state.search(
            random.getrandbits(32), iterations=most, seconds=seconds, after=analysis
        )
        return analysis.best

    policies: dict[str, Policy] = {
        BY_APPEAL: lambda state: _best(state.option_appeals()),
        "greedy": lambda state: _best(state.option_scores(random.getrandbits(32))),
        "random": lambda state: random.randrange(len(state.options())),
        "search": search,
    }
    return policies[name]


def _focused(cards: set[str], special: Policy, usual: Policy, state: State) -> int:
    under_way = [frame.program.card for frame in world_of(state).frames]
    named = under_way or [state.option(option).card or "" for option in state.options()]
    return usual(state) if cards.isdisjoint(named) else special(state)


def _best(scores: list[int]) -> int:
    return scores.index(max(scores))
