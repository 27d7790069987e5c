"""The odds of the dice."""

from functools import cache

FACES = range(1, 7)


@cache
def at_most(dice: int, total: int) -> float:
    """The chance that some dice add up to no more than a total."""
    if dice == 0:
        return float(total >= 0)
    return sum(at_most(dice - 1, total - face) for face in FACES) / len(FACES)


def to_beat(lead: int) -> float:
    """The chance to win a fight. One die less another is two dice less 7."""
    return at_most(2, 6 + lead)
