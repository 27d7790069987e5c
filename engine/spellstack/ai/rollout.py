"""What a search needs: keys for options, rollouts that an evaluator guides, and win chances."""

from collections.abc import Hashable
from typing import Final

from mypy_extensions import i64

from spellstack.ai.evaluator import Evaluator, subject_of
from spellstack.kernel.chance import Chance
from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.endings import announce_end
from spellstack.kernel.loop import answer, move
from spellstack.kernel.refs import NOBODY, PASS, pile_of, verb_of
from spellstack.kernel.world import World

# A rollout is scored as it stands after this much work for each turn, so no loop can slow it.
WORK_PER_TURN: Final = 2_000
MAX_PLAYS: Final = 40  # A seat that has made this many in a turn of a rollout passes.
HOPELESS_GAP: Final = 4_000.0  # In worth. A seat this far behind has 1/16 of the leader's chance.


def option_keys(world: World) -> list[Hashable]:
    """An object goes by its card, since its ref depends on how the sample was dealt."""
    seat = world.asked
    question = ""
    if world.frames and seat != NOBODY:
        frame = world.frames[-1]
        question = frame.program.ops[frame.position].path
    keys: list[Hashable] = []
    named: list[Hashable] = []
    for option in world.options:
        obj = subject_of(world, option)
        if obj is None:
            keys.append((seat, question, option))
            continue
        card = obj.card.id if (obj.known >> seat) & 1 else ""
        name: Hashable = (card, verb_of(option), pile_of(obj.ref), obj.controller)
        keys.append((seat, question, name, named.count(name)))
        named.append(name)
    return keys


def option_appeals(world: World, evaluator: Evaluator) -> list[int]:
    appeals: list[int] = []
    for option in world.options:
        world.effort = 0
        appeals.append(evaluator.appeal(world, option))
    return appeals


def roll_out(world: World, evaluator: Evaluator, chooser: Chance, turns: i64) -> None:
    """Takes the most appealing options until `turns` more turns have begun."""
    last = world.turn + turns
    budget = WORK_PER_TURN * turns
    was_over = _is_over(world)
    while not _is_over(world) and world.turn < last and budget > 0:
        if world.asked == NOBODY:
            budget -= move(world, False)
        else:
            world.effort = 0
            option = _best_option(world, evaluator, chooser)
            budget -= len(world.options) + world.effort // EFFORT_PER_STEP
            answer(world, option)
    if _is_over(world) and not was_over:
        announce_end(world)


def _is_over(world: World) -> bool:
    return world.outcome is not None


def _best_option(world: World, evaluator: Evaluator, chooser: Chance) -> i64:
    options = world.options
    if len(options) == 1:
        return options[0]
    if not world.frames and world.value(world.asked, world.rules.plays) >= MAX_PLAYS:
        return PASS
    chosen = options[0]
    best: i64 = 0
    ties: i64 = 0
    for option in options:
        appeal = evaluator.appeal(world, option)
        if ties == 0 or appeal > best:
            chosen, best, ties = option, appeal, 1
        elif appeal == best:
            ties += 1
            if chooser.below(ties) == 0:
                chosen = option
    return chosen


def win_chances(world: World, evaluator: Evaluator) -> list[float]:
    """Each seat's share of the win. Those who are left in a drawn game share it equally."""
    outcome = world.outcome
    seats = world.seats_from(0)
    shares = [0.0] * world.config.players
    if outcome is None:
        world.effort = 0
        worths: list[int] = [evaluator.worth(world, seat) for seat in seats]
        best = max(worths)
        for index in range(len(seats)):
            # Close to an exponential, but it rounds alike on every machine.
            root = 1.0 + (best - worths[index]) / HOPELESS_GAP
            shares[seats[index]] = 1.0 / (root * root * root * root)
    elif outcome.winner is not None:
        shares[outcome.winner] = 1.0
    else:
        shares = [float(seat in seats or not seats) for seat in range(len(shares))]
    total = 0.0
    for share in shares:
        total += share
    return [share / total for share in shares]
