"""The seeds of a run for which the user chose none, and how such a run is repeated."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from spellstack import SetupError
from spellstack_tools.arena.plan import SEED_BYTES, Plan
from spellstack_tools.arena.results import Results


@contextmanager
def seeded(plan: Plan, results: Results) -> Iterator[Plan]:
    """The plan for the workers. Leave without an exception only once the run is over.

    Until then a secret seed is in memory alone, so each part of a run has a new one. It is stored
    only if it dealt every game.
    """
    if not plan.is_secret:
        yield plan
        return
    deals_all = not (results.count() or plan.repeated)
    yield (plan := replace(plan, seed=str(secrets.randbits(8 * SEED_BYTES))))
    if deals_all:
        results.set_plan(plan)


def seeds_in(path: Path, plan: Plan) -> dict[int, str]:
    """The seed of each game in a results file, for `plan` to repeat."""
    with Results(path) as results:
        results.check_released(earlier := results.plan())
        if earlier.rotation != plan.rotation:
            raise SetupError(
                f"{path} has a seed for every {earlier.rotation} games, and this run needs one for "
                f"every {plan.rotation}: give the same number of bots and of seats"
            )
        return {
            game.number: game.seed for each in results.rotations(plan.rotation) for game in each
        }


def seed_to_repeat(plan: Plan, results: Results, is_finished: bool) -> str | None:
    """What to give to `--seed` for the same games: a number if one will do, or else the file."""
    if not plan.is_secret:
        return plan.seed
    if plan.seed and all(g.seed == str(plan.draw_seed(g.number)) for g in results.games()):
        return plan.seed
    return as_seed(results.path) if is_finished else None


def as_seed(path: Path) -> str:
    """A name with no dot in it might be read as a number."""
    return str(path if path.suffix else path.absolute())
