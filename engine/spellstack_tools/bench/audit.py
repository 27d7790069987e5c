"""Checks on games that are timed, so that a wrong engine cannot look fast."""

from spellstack.game import restore
from spellstack.kernel.errors import SpellstackError
from spellstack.kernel.loop import UNLIMITED
from spellstack.kernel.profiler import Profiler
from spellstack.replay.file import Replay
from spellstack.replay.recorder import Recording
from spellstack.state import State, world_of
from spellstack.testing.conformance.cards import check_cards, count_cards
from spellstack.testing.conformance.endings import check_outcome
from spellstack.testing.conformance.probes import Violation


class WrongResult(SpellstackError):
    """Some work did not come out as it must, so its time would mean nothing."""


def check_limits(state: State, profiler: Profiler) -> None:
    """A game that a limit cuts short, or whose plays one rules out, would look fast."""
    world, settings = world_of(state), world_of(state).rules.settings
    # Chance can draw out a random game to its usual last turn, which cuts nothing short.
    is_full_length = any(s.name == "turn_limit" and state.turn == s.default for s in settings)
    if world.outcome and world.outcome.reason == "limit" and not is_full_length:
        option, detail = world.limit_met or "NAME", world.outcome.detail
    elif profiler.met_play_limit:
        option, detail = "play_limit", f"the play_limit of {world.config.play_limit} was reached"
    else:
        return
    rule = "K18" if option in ("turn_limit", "play_limit") else "K17"
    raise WrongResult(f"{detail} ({rule}); to time it, raise that with --option {option}=N")


def play_out(state: State, answers: list[int], profiler: Profiler) -> None:
    world = world_of(state)
    profiler.play(world, answers, world.config.always_ask, UNLIMITED)


def check_whole_game(state: State, answers: list[int]) -> int:
    """Takes a new game to its end, and gives the number of plays that were completed in it."""
    cards, profiler = count_cards(state), Profiler()
    play_out(state, answers, profiler)
    check_limits(state, profiler)
    try:
        check_outcome(state)
        check_cards(state, cards)
    except Violation as error:
        raise WrongResult(str(error)) from None
    return profiler.plays


def check_replay(replay: Replay) -> int:
    """The same, for a game that was played on a server."""
    if replay.outcome.reason in ("forfeit", "fault", "abandoned"):
        raise WrongResult(f"a game over the wire: {replay.outcome.detail}")
    game, seed = restore(replay.setup), int(replay.seed)
    recording = Recording(game, seed)
    answers = [recording.repeat(choice) for choice in replay.choices]
    if recording.replay(replay.players) != replay:
        raise WrongResult(f"a game over the wire with seed {seed}: it does not replay the same")
    try:
        return check_whole_game(game.new(seed), [each for each in answers if each is not None])
    except WrongResult as error:
        raise WrongResult(f"a game over the wire with seed {seed}: {error}") from None
