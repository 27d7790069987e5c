"""A seat is told all that it has chosen, and all that its samples hold (K24, K26).

These checks judge by views, events and options alone, and never by what the engine takes a seat
to know. A sentence for people does not count, since no program should have to read one.
"""

from collections.abc import Iterator
from random import Random

from msgspec import msgpack
from msgspec.structs import replace

from spellstack.kernel.chance import seeded
from spellstack.kernel.endings import restart_draft
from spellstack.kernel.loop import UNLIMITED, answer, run
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY
from spellstack.state import State, world_of
from spellstack.testing.conformance.probes import (
    Violation,
    events_seen,
    recording,
    require_same_position,
)
from spellstack.testing.conformance.secrecy import with_unseen_shuffled
from spellstack_wire.views import Event

MAX_ANSWERS = 6  # Of one question, that are compared.
MAX_WAIT = 40  # The answers of others for which a seat's next question is awaited.


def check_answers_are_told(state: State, rng: Random) -> None:
    """Two different answers never leave the seat that gives them with the same knowledge."""
    seat = world_of(state).asked
    answers: dict[object, int] = {}
    for option in _some_options(state, rng):
        clone = recording(state)
        clone.apply(option)
        other = answers.setdefault((*_news(clone, seat), _sight(clone, seat)), option)
        if other != option:
            texts = f"{state.describe(other)!r} or {state.describe(option)!r}"
            raise Violation(f"a seat cannot see afterwards whether it chose {texts}")


def check_samples_are_told(state: State, seat: int, rng: Random) -> None:
    """Games that go different ways from here, and tell a seat the same, give it the same sample."""
    branches = [_Branch(state, option, seat) for option in _some_options(state, rng)]
    for twin, how in _twins(state, seat, rng):
        if branches[0].option in twin.options():
            branches.append(_Branch(twin, branches[0].option, seat, how))
    seed = rng.getrandbits(32)
    for first, *others in _told_alike(branches):
        for other in others:
            samples = [each.state.determinize(seat, seed) for each in (first, other)]
            message = f"a sample shows what p{seat + 1} was never told: {first}, or {other}"
            require_same_position(samples[0], samples[1], message)


def _some_options(state: State, rng: Random) -> list[int]:
    """Neighbours in the list are the most alike."""
    options = state.options()
    first = rng.randrange(len(options))
    return (options[first:] + options[:first])[:MAX_ANSWERS]


def _news(state: State, seat: int) -> list[Event]:
    return [replace(event, text="") for event in events_seen(state, seat)]


def _sight(state: State, seat: int) -> bytes:
    """Its view and its options, in a form that can be hashed."""
    view = state.view(seat)
    stack = tuple(replace(item, choice_text="") for item in view.stack)
    draft = view.draft and replace(view.draft, choice_text="")
    options = [state.option(each) for each in state.options() if state.seat == seat]
    return msgpack.encode([replace(view, stack=stack, draft=draft), options])


def _twins(state: State, seat: int, rng: Random) -> Iterator[tuple[State, str]]:
    rolled = state.clone()
    world_of(rolled).chance = seeded(rng.getrandbits(64), b"twin")
    yield rolled, " with other dice"
    dealt = with_unseen_shuffled(state, seat, rng)
    if state.seat != seat:  # Its question may depend on those cards.
        world = world_of(dealt)
        world.ask(NOBODY, EMPTY)
        restart_draft(world)
        run(world, True, UNLIMITED)
    if dealt.seat == state.seat:
        yield dealt, " with other unseen cards"


class _Branch:
    """A game that goes on from one answer to a seat's next question."""

    def __init__(self, start: State, option: int, seat: int, how: str = "") -> None:
        self.start, self.option, self.how = start, option, how
        self.state = recording(start)
        self.is_asked = False
        self.told = self._play(seat)

    def _play(self, seat: int) -> Iterator[object]:
        state, option = self.state, self.option
        for _ in range(MAX_WAIT):
            answer(world_of(state), option)
            run(world_of(state), True, UNLIMITED)  # With `always_ask`, its question comes soonest.
            yield from _news(state, seat)
            if state.seat == seat:
                self.is_asked = True
                yield _sight(state, seat)
            if state.seat in (seat, None):
                return
            option = state.options()[0]  # A pass, wherever there is one.

    def __str__(self) -> str:
        return f"{self.start.describe(self.option)!r}{self.how}"


def _told_alike(branches: list[_Branch]) -> Iterator[list[_Branch]]:
    """The groups that are told the same up to their question. Each is played only as far as it
    has a companion."""
    groups = [branches]
    while groups:
        by_news: dict[object, list[_Branch]] = {}
        for branch in groups.pop():
            by_news.setdefault(next(branch.told, None), []).append(branch)
        for news, alike in by_news.items():
            if news is not None and len(alike) > 1:
                if alike[0].is_asked:
                    yield alike
                else:
                    groups.append(alike)
