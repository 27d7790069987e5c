"""Single games of a run: what their bots did wrong and printed, and their replays."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent

from spellstack import SetupError
from spellstack.replay.file import Replay, read
from spellstack_clients.text.terminal import many, warn
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import GameResult
from spellstack_tools.arena.results import Results, is_database
from spellstack_tools.runner.match_runner import describe_seat
from spellstack_tools.runner.pool import Demotion
from spellstack_tools.runner.supervisor import USUAL_AT_ONCE


def describe_game(plan: Plan, game: GameResult, seats: Iterable[int]) -> Iterator[str]:
    """What those seats did wrong and printed."""
    lineup, title = plan.lineup(game.number), f"Game {game.number}"
    if game.outcome.reason == "fault":
        yield f"{title}: {game.outcome.detail}, and it counts as a draw."
    for seat in seats:
        stats, name = game.seats[seat], plan.names(lineup)[seat]
        who = f"{title}: {name} (p{seat + 1})"
        yield from describe_seat(who, stats.forfeit, stats.output, stats.never_joined)
    if command := plan.duel(lineup, game.seed):
        yield f"  To get this game again: {command}"


def describe_demotion(demotion: Demotion) -> Iterator[str]:
    bot, variable, failure, output = demotion
    if variable:
        yield (
            f"{bot} may keep state in its global variable {variable!r}, so it plays one game at a "
            "time, which is slower. Keep a game's state in question.memory, or give "
            f"--at-once {USUAL_AT_ONCE} if its games can share that variable."
        )
        return
    yield (
        f"{bot} {failure}, and no one game was to blame. Its games under way are played again, "
        f"and it now plays one at a time{'. It printed:' if output else '.'}"
    )
    if output:
        yield indent(output.expandtabs(), "    ")


def read_replay(file: Path, number: int | None) -> Replay:
    """From a replay file, or that game from a results file."""
    if number is None and not is_database(file):
        return read(file)
    with Results(file) as results:
        results.check_released(plan := results.plan())
        if number is None:
            games = many(results.count(), "game")
            raise SetupError(f"{file} holds {games} of an arena: add --number N")
        if game := results.game(number):
            seats = [seat for seat, each in enumerate(game.seats) if each.forfeit or each.output]
            if seats:
                warn("\n".join(describe_game(plan, game, seats)))
        return results.replay(plan, number)
