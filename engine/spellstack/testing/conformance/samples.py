"""A sample looks like the game, depends on nothing hidden, and is a whole game (K26)."""

from random import Random

from spellstack.kernel.alterations import face_up_card, printed_card
from spellstack.kernel.objects import Obj
from spellstack.state import State, world_of
from spellstack.testing.conformance.cards import check_cards, count_all_cards, count_cards
from spellstack.testing.conformance.clones import reloaded
from spellstack.testing.conformance.probes import (
    Violation,
    objects,
    pool_of,
    require,
    require_equal,
    require_same_position,
)
from spellstack.testing.conformance.secrecy import (
    can_lie,
    cover_played_as,
    is_held_as_created,
    knows,
    look_alike,
    view_and_options,
)

DEALS = 48  # A fair deal leaves a card in its place this often once in 2 ** 48 at most.


def check_sample(state: State, seat: int, rng: Random) -> None:
    seed, digest = rng.getrandbits(32), state.digest()
    sample = state.determinize(seat, seed)
    cards = count_cards(state)
    check_cards(sample, cards, count_all_cards(state))
    require(count_cards(sample) == cards, "a sample holds a card that was created unseen")
    for obj in objects(sample):
        require(can_lie(face_up_card(obj), obj), "a sample has a card that cannot lie face down")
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
    places = _unseen(first, seat)
    dealt = [printed_card(obj).id for obj in places]
    fixed = {at for at, place in enumerate(places) if _has_rivals(first, place, places)}
    for _ in range(DEALS):
        sample = state.determinize(seat, rng.getrandbits(64))
        require(len(set(map(_dice, (state, first, sample)))) == 3, "a sample keeps the dice")
        again = _unseen(sample, seat)
        fixed = {at for at in fixed if printed_card(again[at]).id == dealt[at]}
        if not fixed:
            return
    raise Violation(f"the unseen {dealt[min(fixed)]} is in the same place in every sample")


def _unseen(state: State, seat: int) -> list[Obj]:
    return [obj for obj in objects(state) if not knows(seat, obj)]


def _has_rivals(state: State, place: Obj, unseen: list[Obj]) -> bool:
    """Whether at least half of the cards that could be in a place are other than the one there."""
    if is_held_as_created(place):
        cards = [world_of(state).config.sorted_cards[rank] for rank in pool_of(place)]
    else:
        akin = [obj for obj in unseen if obj.home == place.home and not is_held_as_created(obj)]
        if not cover_played_as(place):  # Those that were have the first pick.
            akin = [obj for obj in akin if not cover_played_as(obj)]
        cards = [card for card in map(printed_card, akin) if can_lie(card, place)]
    return 0 < 2 * cards.count(printed_card(place)) <= len(cards)


def _dice(state: State) -> tuple[int, int]:
    chance = world_of(state).chance.copy()
    return chance.word(), chance.word()
