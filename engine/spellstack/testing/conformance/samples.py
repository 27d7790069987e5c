"""A sample looks like the game, depends on nothing hidden, and is a whole game (K26)."""

from collections import Counter
from random import Random

from spellstack.state import State, world_of
from spellstack.testing.conformance.cards import check_cards, count_cards
from spellstack.testing.conformance.clones import reloaded
from spellstack.testing.conformance.probes import (
    Violation,
    objects,
    require,
    require_equal,
    require_same_position,
)
from spellstack.testing.conformance.secrecy import knows, look_alike, view_and_options

DEALS = 48  # A fair deal leaves a card in its place this often once in 2 ** 48 at most.


def check_sample(state: State, seat: int, rng: Random) -> None:
    seed, digest = rng.getrandbits(32), state.digest()
    sample = state.determinize(seat, seed)
    cards = count_cards(state)
    check_cards(sample, cards)
    # Loading works the question out anew, so this also finds options left over from the original.
    require_same_position(sample, reloaded(sample), "a sample does not survive saving")
    # K26 holds at the seat's own decisions. Elsewhere, another seat's question may fall away.
    if seat == state.seat:
        seen = view_and_options(state, seat)
        require_equal(seen, view_and_options(sample, seat), "a sample looks different")
        for name, other in [
            ("a look-alike game", look_alike(state, seat, rng)),
            ("a sample", state.determinize(seat, seed + 1)),
        ]:
            message = f"the game and {name} give different samples"
            require_same_position(sample, other.determinize(seat, seed), message)
    sample.playout(seed)
    check_cards(sample, cards)
    require(state.digest() == digest, "sampling changed the original")


def check_later_sample(state: State, seat: int, rng: Random) -> None:
    """A sample that has been played on can be sampled by whoever is asked, as a search may."""
    sample = state.determinize(seat, rng.getrandbits(32))
    for _ in range(rng.randrange(30)):
        if not sample.over:
            sample.apply(rng.choice(sample.options()))
    if sample.seat is not None:
        check_sample(sample, sample.seat, rng)


def check_dealt_afresh(state: State, seat: int, rng: Random) -> None:
    """Over several samples the dice change, and so does each unseen card that has rivals."""
    first = state.determinize(seat, rng.getrandbits(64))
    dealt = _unseen(first, seat)
    copies, pools = Counter(dealt), Counter(home for home, _ in dealt)
    fixed = {at for at, card in enumerate(dealt) if 2 * copies[card] <= pools[card[0]]}
    for _ in range(DEALS):
        sample = state.determinize(seat, rng.getrandbits(64))
        require(len(set(map(_dice, (state, first, sample)))) == 3, "a sample keeps the dice")
        again = _unseen(sample, seat)
        fixed = {at for at in fixed if again[at] == dealt[at]}
        if not fixed:
            return
    raise Violation(f"the unseen {dealt[min(fixed)][1]} is in the same place in every sample")


def _unseen(state: State, seat: int) -> list[tuple[int, str]]:
    return [(obj.home, obj.card.id) for obj in objects(state) if not knows(seat, obj)]


def _dice(state: State) -> tuple[int, int]:
    chance = world_of(state).chance.copy()
    return chance.word(), chance.word()
