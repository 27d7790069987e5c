"""The interface that guides the bots: how well a seat stands, and how good an option looks."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import MAX_AMOUNT, NUMBER, is_object, pile_of, value_of, verb_of
from spellstack.kernel.world import World

POINTLESS: Final[i64] = -1_000_000_000  # The appeal of an option that is not worth a try.
WIN: Final[i64] = 100_000_000  # The lead of a seat that has won.
OUT: Final[i64] = -5_000  # The worth of a seat that is out while others play on.


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluator:
    """A game's heuristics. No rule depends on them, and they must leave the world as it is.

    This base class is neutral: all seats stand level, and any option is as good as another.
    """

    def __init__(self) -> None:
        self.horizon: i64 = 5  # A search's rollouts last so many turns, or more with more seats.
        self.trust: i64 = 4  # How many rollouts an option's score counts for in a search.
        self.iterations: i64 = 400  # A search's budget by default.

    def worth(self, world: World, seat: i64) -> i64:
        """How well a seat stands. A lead of 1,000 in a duel is about a 70% chance to win."""
        return 0

    def appeal(self, world: World, option: i64) -> i64:
        """How good an answer to the open question looks, at a glance. A pass has 0."""
        return 0

    def trials(self, world: World, option: i64) -> i64:
        """In how many samples to try an option. With 0, its appeal is its score."""
        return 1

    def is_ranked_well(self, world: World, option: i64) -> bool:
        """Whether, in the middle of a play, only the most appealing few like it need be tried."""
        return False

    def life_to_take(self, world: World, seat: i64) -> i64:
        """What stands between a seat and a win, if several plays can wear that down."""
        return MAX_AMOUNT


def lead_of(world: World, seat: i64) -> i64:
    """A seat's worth, less the mean of its opponents'."""
    outcome = world.outcome
    if outcome is not None and outcome.winner == seat:
        return WIN
    if world.is_out(seat) and (outcome is None or world.out + 1 < 1 << world.config.players):
        return -WIN
    if outcome is not None:
        return 0 if outcome.winner is None else -WIN
    evaluator: Evaluator = world.config.evaluator
    players = world.config.players
    world.effort = 0
    others: i64 = 0
    for other in range(players):
        if world.is_out(other):
            others += OUT
        elif other != seat:
            others += evaluator.worth(world, other)
    lead = evaluator.worth(world, seat) - others // (players - 1)
    return max(min(lead, WIN // 2), -WIN // 2)


def subject_of(world: World, option: i64) -> Obj | None:
    """The object that an option names, if it names one."""
    ref = value_of(option)
    if verb_of(option) == NUMBER or not is_object(ref) or pile_of(ref) >= len(world.piles):
        return None
    return world.find(ref)


def most_appealing(world: World, evaluator: Evaluator, salt: i64) -> i64:
    """Of the open question's options. `salt` decides among equals, and 0 takes the first."""
    options = world.options
    best = options[0]
    if len(options) > 1:
        world.effort = 0
        most: i64 = 0
        for index in range(len(options)):
            option = options[index]
            appeal = 16 * evaluator.appeal(world, option) + ((salt * (index + 1) >> 8) & 15)
            if index == 0 or appeal > most:
                best, most = option, appeal
    return best
