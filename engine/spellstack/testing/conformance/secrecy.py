"""Changing what a reader may not know changes nothing that it sees (K24)."""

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
from spellstack.testing.conformance.probes import heard, objects, recording, require_equal

MOVES = 60  # How far two look-alike games are followed.


def knows(reader: int | None, obj: Obj) -> bool:
    return bool(obj.known >> (SPECTATOR if reader is None else reader) & 1)


def disguised(state: State, reader: int | None, rng: Random) -> State:
    """A clone in which the cards that a reader does not know have changed places.

    It shares no code with `determinize`, which it is used to check.
    """
    twin = state.clone()
    world = world_of(twin)
    by_home: dict[int, list[Obj]] = {}
    for obj in objects(state):
        if not knows(reader, obj):
            by_home.setdefault(obj.home, []).append(obj)
    for unseen in by_home.values():
        for place, obj in zip(unseen, rng.sample(unseen, len(unseen)), strict=True):
            world.edit(place.ref).card = obj.card
    return twin


def look_alike(state: State, reader: int | None, rng: Random) -> State:
    """A disguised clone with other dice to come."""
    twin = disguised(state, reader, rng)
    world_of(twin).chance = seeded(rng.getrandbits(64), b"look-alike")
    return twin


def outlook(state: State, reader: int | None) -> list[object]:
    """The view, and the options if the question is the reader's."""
    options = state.options() if reader == state.seat else []
    return [state.view(reader), [(option, state.option(option)) for option in options]]


def check_secrets(state: State, reader: int | None, rng: Random) -> None:
    twin = look_alike(state, reader, rng)
    if reader is not None and reader == state.seat:
        _ask_afresh(twin)
        cards: list[str | int] = [*state.game.cards, *[serial_of(o.ref) for o in objects(state)]]
        wrong = wrong_answers(state, rng)
        require_equal(
            _excuses(state, cards, wrong), _excuses(twin, cards, wrong), "a refusal shows a secret"
        )
    require_equal(
        outlook(state, reader), outlook(twin, reader), "a view or an option shows a secret"
    )
    require_equal(repr(state), repr(twin), "a state's repr shows a secret")


def _ask_afresh(state: State) -> None:
    world = world_of(state)
    world.ask(NOBODY, EMPTY)
    run(world, True, UNLIMITED)


def _excuses(state: State, cards: list[str | int], wrong: list[object]) -> list[object]:
    errors = [refusal(partial(state.clone().apply, each), repr(each)) for each in wrong]
    return [errors, {card: state.why_not(card) for card in cards}]


def check_events_keep_secrets(state: State, reader: int | None, rng: Random) -> None:
    """Two look-alike games tell the same story, until the rules show the reader a difference."""
    pair = recording(state), recording(disguised(state, reader, rng))
    worlds = [world_of(each) for each in pair]
    for world in worlds:
        world.ask(NOBODY, EMPTY)
        restart_draft(world)
    for _ in range(MOVES):
        if pair[0].over or _course(pair[0], reader) != _course(pair[1], reader):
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
        told = [heard(each, reader) for each in pair]
        if told[0] != told[1]:
            shown = [(_course(each, reader), each.view(reader)) for each in pair]
            if shown[0] == shown[1]:
                require_equal(told[0], told[1], "an event shows a secret")
            return


def _course(state: State, reader: int | None) -> list[object]:
    """Where a game has got to, and the cards that a reader has been shown."""
    world = world_of(state)
    bit = 1 << (SPECTATOR if reader is None else reader)
    everything = [*objects(state), *world.departed.values()]
    shown = [(obj.ref, obj.card) for obj in everything if obj.known & bit]
    frames = [(frame.program, frame.position) for frame in world.frames]
    return [world.asked, world.outcome, world.values, frames, shown]
