"""The interface that guides a search: how well a seat stands, and how good an option looks."""

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NUMBER, is_object, pile_of, value_of, verb_of
from spellstack.kernel.world import World


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluator:
    """A game's heuristics. No rule depends on them, and they must leave the world as it is.

    This base class is neutral: all seats stand level, and any option is as good as another.
    """

    def worth(self, world: World, seat: i64) -> i64:
        """How well a seat stands. A lead of 1,000 in a duel is about a 70% chance to win."""
        return 0

    def appeal(self, world: World, option: i64) -> i64:
        """How good an answer to the open question looks. Only their order counts."""
        return 0


def subject_of(world: World, option: i64) -> Obj | None:
    """The object that an option names, if it names one."""
    ref = value_of(option)
    if verb_of(option) == NUMBER or not is_object(ref) or pile_of(ref) >= len(world.piles):
        return None
    return world.find(ref)
