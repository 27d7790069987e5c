"""Every game ends, and says how; any seat can end its own part at any moment (K17 to K19)."""

from random import Random

from spellstack.state import State, world_of
from spellstack.testing.conformance.cards import check_cards, count_cards
from spellstack.testing.conformance.clones import reloaded
from spellstack.testing.conformance.options import check_options_are_in_view
from spellstack.testing.conformance.probes import (
    Violation,
    recording,
    require,
    require_equal,
    require_same_position,
)
from spellstack_wire.views import Outcome

CHOICES_AFTER_LEAVING = 30


def check_outcome(state: State) -> Outcome:
    outcome = state.outcome
    if outcome is None:
        raise Violation("the game did not end")
    require(state.seat is None and not state.options(), "a game that is over still asks")
    view = state.view()
    require_equal(view.outcome, outcome, "the view has another outcome")
    require(outcome.reason, "an outcome has no reason")
    if outcome.winner is not None:
        require(not view.players[outcome.winner].out, "the winner is out of the game")
    if outcome.reason == "limit":
        require(outcome.winner is None and outcome.detail, "a limit is a draw, and names itself")
    return outcome


def check_concession(state: State, rng: Random) -> None:
    """A seat concedes at this question, or while the game is busy just after it."""
    clone, cards = recording(state), count_cards(state)
    if rng.random() < 0.5:
        clone.apply(rng.choice(clone.options()), budget=rng.randrange(12))
    if clone.over:
        return
    staying = world_of(clone).seats_from(0)
    seat = staying.pop(rng.randrange(len(staying)))
    clone.concede(seat)
    require(clone.view().players[seat].out, "a seat that conceded is still in the game")
    require_same_position(clone, reloaded(clone), "a concession does not survive saving")
    if len(staying) == 1:
        outcome = check_outcome(clone)
        ending = (outcome.winner, outcome.reason)
        require_equal(ending, (staying[0], "concession"), "the last seat left did not win")
    for _ in range(CHOICES_AFTER_LEAVING):
        if clone.over:
            break
        require(clone.seat != seat, "a seat that conceded is asked")
        check_cards(clone, cards)
        check_options_are_in_view(clone)
        clone.apply(rng.choice(clone.options()))
    clone.playout(rng.getrandbits(32))
    require(check_outcome(clone).winner != seat, "a seat that conceded won")
    check_cards(clone, cards)
