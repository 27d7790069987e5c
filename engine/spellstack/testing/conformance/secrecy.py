"""Changing what an observer may not know changes nothing that it sees (K24)."""

from functools import partial
from random import Random

from spellstack.kernel.chance import seeded
from spellstack.kernel.endings import restart_draft
from spellstack.kernel.loop import UNLIMITED, answer, run
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY, SPECTATOR, serial_of
from spellstack.state import State, world_of
from spellstack.testing.conformance.options import refusal, wrong_answers
from spellstack.testing.conformance.probes import events_seen, objects, recording, require_equal

MOVES = 60  # How far two look-alike games are followed.


def knows(observer: int | None, obj: Obj) -> bool:
    return bool(obj.known >> (SPECTATOR if observer is None else observer) & 1)


def with_unseen_shuffled(state: State, observer: int | None, rng: Random) -> State:
    """A clone in which the cards that an observer does not know have changed places.

    It shares no code with `determinize`, which it is used to check.
    """
    clone = state.clone()
    world = world_of(clone)
    by_home: dict[int, list[Obj]] = {}
    for obj in objects(state):
        if not knows(observer, obj):
            by_home.setdefault(obj.home, []).append(obj)
    for unseen in by_home.values():
        for place, obj in zip(unseen, rng.sample(unseen, len(unseen)), strict=True):
            world.edit(place.ref).card = obj.card
    return clone


def look_alike(state: State, observer: int | None, rng: Random) -> State:
    """A clone in which the unseen cards and the dice to come are both changed."""
    clone = with_unseen_shuffled(state, observer, rng)
    world_of(clone).chance = seeded(rng.getrandbits(64), b"look-alike")
    return clone


def view_and_options(state: State, observer: int | None) -> list[object]:
    """The view, and the options if the question is the observer's."""
    options = state.options() if observer == state.seat else []
    return [state.view(observer), [(option, state.option(option)) for option in options]]


def check_secrets(state: State, observer: int | None, rng: Random) -> None:
    clone = look_alike(state, observer, rng)
    if observer is not None and observer == state.seat:
        world_of(clone).ask(NOBODY, EMPTY)  # So that its question is worked out anew.
        run(world_of(clone), True, UNLIMITED)
        cards: list[str | int] = [*state.game.cards, *[serial_of(o.ref) for o in objects(state)]]
        wrong = wrong_answers(state, rng)
        refusals = _refusals(state, cards, wrong), _refusals(clone, cards, wrong)
        require_equal(*refusals, "a refusal shows a secret")
    seen = view_and_options(state, observer), view_and_options(clone, observer)
    require_equal(*seen, "a view or an option shows a secret")
    require_equal(repr(state), repr(clone), "a state's repr shows a secret")


def _refusals(state: State, cards: list[str | int], wrong: list[object]) -> list[object]:
    errors = [refusal(partial(state.clone().apply, each), repr(each)) for each in wrong]
    return [errors, {card: state.why_not(card) for card in cards}]


def check_events_keep_secrets(state: State, observer: int | None, rng: Random) -> None:
    """Two look-alike games tell the same story, until the rules show the observer a difference."""
    pair = recording(state), recording(with_unseen_shuffled(state, observer, rng))
    worlds = [world_of(each) for each in pair]
    for world in worlds:
        world.ask(NOBODY, EMPTY)
        restart_draft(world)
    for _ in range(MOVES):
        if pair[0].over or _progress(pair[0], observer) != _progress(pair[1], observer):
            return
        shared = [option for option in worlds[0].options if option in worlds[1].options]
        if shared:
            option = rng.choice(shared)
            for world in worlds:
                answer(world, option)
        elif pair[0].busy:
            for world in worlds:
                run(world, True, 1)
        else:
            return
        events = [events_seen(each, observer) for each in pair]
        if events[0] != events[1]:
            shown = [(_progress(each, observer), each.view(observer)) for each in pair]
            if shown[0] == shown[1]:
                require_equal(events[0], events[1], "an event shows a secret")
            return


def _progress(state: State, observer: int | None) -> list[object]:
    """Where a game has got to, and the cards that an observer has been shown."""
    world = world_of(state)
    everything = [*objects(state), *world.departed.values()]
    shown = [(obj.ref, obj.card) for obj in everything if knows(observer, obj)]
    frames = [(frame.program, frame.position) for frame in world.frames]
    return [world.asked, world.outcome, world.values, frames, shown]
