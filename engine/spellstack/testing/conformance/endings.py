"""Every game ends, and says how; any seat can end its own part at any moment (K17 to K19)."""

from random import Random

from spellstack.state import State, world_of
from spellstack.testing.conformance.cards import census, check_cards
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
    twin, cards = recording(state), census(state)
    if rng.random() < 0.5:
        twin.apply(rng.choice(twin.options()), budget=rng.randrange(12))
    if twin.over:
        return
    staying = world_of(twin).seats_from(0)
    seat = staying.pop(rng.randrange(len(staying)))
    twin.concede(seat)
    require(twin.view().players[seat].out, "a seat that conceded is still in the game")
    require_same_position(twin, reloaded(twin), "a concession does not survive saving")
    if len(staying) == 1:
        outcome = check_outcome(twin)
        ending = (outcome.winner, outcome.reason)
        require_equal(ending, (staying[0], "concession"), "the last seat left did not win")
    for _ in range(CHOICES_AFTER_LEAVING):
        if twin.over:
            break
        require(twin.seat != seat, "a seat that conceded is asked")
        check_cards(twin, cards)
        check_options_are_in_view(twin)
        twin.apply(rng.choice(twin.options()))
    twin.playout(rng.getrandbits(32))
    require(check_outcome(twin).winner != seat, "a seat that conceded won")
    check_cards(twin, cards)
