"""Random games, with the checks applied along the way. A seed always gives the same choices."""

from collections.abc import Iterator
from random import Random

from spellstack.game import Game
from spellstack.state import State, world_of
from spellstack.testing.conformance import clones, completeness, endings, options, samples, secrecy
from spellstack.testing.conformance.cards import check_cards, count_all_cards, count_cards
from spellstack.testing.conformance.probes import Violation, observers, require
from spellstack_wire.views import Outcome

MAX_CHOICES = 1_000_000


def check_position(state: State, rng: Random) -> None:
    """Every check that needs only one open question. It leaves the state as it was."""
    options.check_question(state)
    seat, digest = world_of(state).asked, state.digest()
    other_observer = rng.choice([observer for observer in observers(state) if observer != seat])
    options.check_options_differ(state)
    options.check_options_are_in_view(state)
    options.check_options_apply(state)
    options.check_why_not(state)
    options.check_refusals(state, rng)
    options.check_plays(state, rng)
    clones.check_copies(state, rng.getrandbits(32))
    completeness.check_answers_are_told(state, rng)
    for observer in (seat, other_observer):
        secrecy.check_secrets(state, observer, rng)
        secrecy.check_events_keep_secrets(state, observer, rng)
        if observer is not None:
            samples.check_sample(state, observer, rng)
            completeness.check_samples_are_told(state, observer, rng)
    samples.check_later_sample(state, seat, rng)
    samples.check_dealt_afresh(state, seat, rng)
    endings.check_concession(state, rng)
    require(state.digest() == digest, "looking at a game changed it")


def check_game(game: Game, seed: int, share: float = 0.03) -> Outcome:
    """Plays a game beside its copies, and puts a share of its positions through every check.

    Questions in mid-play and mid-resolution are rarer and riskier, so they get a larger share.
    """
    rng = Random(f"checks {seed}")
    state = game.new(seed)
    checker = clones.CloneChecker(game, seed, rng)
    cards = count_cards(state)
    try:
        clones.check_programs(state)
        checker.check(state)
        total = count_all_cards(state) - checker.created
        for option in _choices(state, seed):
            options.check_options_differ(state)
            if rng.random() < share * (3 if world_of(state).frames else 1):
                check_position(state, rng)
            state.apply(option)
            checker.apply(option)
            checker.check(state)
            check_cards(state, cards, total + checker.created)
        options.check_refusals(state, rng)
        clones.check_copies(state, seed)
        return endings.check_outcome(state)
    except Exception as error:
        error.add_note(f"in {game!r} with seed {seed}, at {state!r}")
        raise


def check_game_briefly(game: Game, seed: int) -> Outcome:
    """The same game as in `check_game`, with only the checks that cost little."""
    state = game.new(seed)
    cards = count_cards(state)
    for number, option in enumerate(_choices(state, seed)):
        state.apply(option)
        if number % 32 == 31:
            check_cards(state, cards)
    check_cards(state, cards)
    return endings.check_outcome(state)


def _choices(state: State, seed: int) -> Iterator[int]:
    rng = Random(seed)
    for _ in range(MAX_CHOICES):
        offered = state.options()
        if not offered:
            return
        yield offered[int(rng.random() * len(offered))]
    raise Violation(f"the game has not ended after {MAX_CHOICES} choices")
