"""Changing what an observer may not know changes nothing that it sees (K24)."""

from functools import partial
from random import Random

from spellstack.kernel.alterations import (
    CREATED,
    alter,
    carried_by,
    face_of,
    printed_card,
    settle_form,
)
from spellstack.kernel.chance import seeded
from spellstack.kernel.endings import restart_draft
from spellstack.kernel.events import Reaction
from spellstack.kernel.loop import UNLIMITED, answer, run
from spellstack.kernel.objects import FACE_DOWN, IN_HAND, ON_CARD, Altered, Card, Obj
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import NOBODY, SPECTATOR, STACK, make_ref, serial_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import HAD_EFFECT
from spellstack.state import State, world_of
from spellstack.testing.conformance.options import refusal, wrong_answers
from spellstack.testing.conformance.probes import (
    events_seen,
    objects,
    pool_of,
    recording,
    require_equal,
)

MOVES = 60  # How far two look-alike games are followed.


def knows(observer: int | None, obj: Obj) -> bool:
    """Whether an observer knows which card an object really is."""
    known = obj.known
    if obj.flags & FACE_DOWN and obj.altered is not None:
        known = obj.altered.told | (0 if obj.controller == NOBODY else 1 << obj.controller)
    return bool(known >> (SPECTATOR if observer is None else observer) & 1)


def cover_played_as(obj: Obj) -> str:
    """The id of its cover, if it was played face down, and not put so by an effect."""
    frame, cover = obj.frame, obj.altered and obj.altered.face
    is_played = frame is not None and cover is not None and frame.program is cover.program
    return cover.id if cover and is_played and obj.flags & FACE_DOWN else ""


def can_lie(card: Card, place: Obj) -> bool:
    return cover_played_as(place) in ("", card.cover) or knows(None, place)


def is_held_as_created(obj: Obj) -> bool:
    """Whether all know that its hand holds a card that was created as this one was."""
    return any(e.frame.program is CREATED and e.seen == IN_HAND for e in carried_by(obj))


def with_unseen_shuffled(state: State, observer: int | None, rng: Random) -> State:
    """A clone in which the cards that an observer does not know have changed places, those that
    were created are others, and none of them has secretly been changed or set off.

    It shares no code with `determinize`, which it is used to check.
    """
    clone = state.clone()
    world = world_of(clone)
    by_home: dict[int, list[Obj]] = {}
    for obj in objects(state):
        if not knows(observer, obj):
            by_home.setdefault(obj.ref if is_held_as_created(obj) else obj.home, []).append(obj)
    for places in by_home.values():
        cards = [_as_others_see_it(world, obj, rng) for obj in places]
        for one in range(len(places)):
            other = rng.randrange(one + 1)
            if all(can_lie(cards[a].card, places[b]) for a, b in [(one, other), (other, one)]):
                cards[one], cards[other] = cards[other], cards[one]
        for place, card in zip(places, cards, strict=True):
            _put(world, card, world.edit(place.ref))
    world.waiting = [frame for frame in world.waiting if not _is_secret(world, observer, frame)]
    world.frames = [frame for frame in world.frames if not _is_secret(world, observer, frame)]
    return clone


def _as_others_see_it(world: World, obj: Obj, rng: Random) -> Obj:
    """The card in a place, with what all know to be on it wherever it is."""
    face, cards = face_of(obj), world.config.sorted_cards
    could_be = [cards[rank] for rank in pool_of(obj) if can_lie(cards[rank], obj)]
    printed = rng.choice(could_be) if could_be else printed_card(obj)
    card = Obj(make_ref(1, STACK), printed, obj.owner, obj.home, 0)
    if face.altered is not None:
        altered = card.altered = Altered(printed)
        altered.effects = [each for each in face.altered.effects if each.seen == ON_CARD]
        altered.open_counters = card.counters = face.altered.open_counters
        if not can_lie(printed, obj):  # It has become one that can.
            altered.effects = face.altered.effects
        settle_form(world.config, card)
    return card


def _put(world: World, card: Obj, place: Obj) -> None:
    if place.flags & FACE_DOWN:
        altered = alter(place)
        altered.printed, altered.under = printed_card(card), card if card.altered else None
        return
    in_hand = [each for each in carried_by(place) if each.seen == IN_HAND]
    place.card, place.altered, place.counters = card.card, card.altered, card.counters
    if in_hand:
        alter(place).effects = carried_by(card) + in_hand
        settle_form(world.config, place)


def _is_secret(world: World, observer: int | None, frame: Frame) -> bool:
    """Whether a hidden card's ability is about to work, and has not shown that card."""
    program, source = frame.program, world.find(frame.source)
    if not isinstance(program, Reaction) or not program.shows_source or frame.item != NOBODY:
        return False
    is_asking = world.asked != NOBODY and world.frames[-1:] == [frame]
    return source is not None and not knows(observer, source) and not is_asking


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
        for world in worlds:
            _run_secrets(world, observer)
        events = [events_seen(each, observer) for each in pair]
        if events[0] != events[1]:
            shown = [(_progress(each, observer), each.view(observer)) for each in pair]
            is_told = any(event.kind == HAD_EFFECT.name for event in events[0] + events[1])
            if shown[0] == shown[1] and not is_told:
                require_equal(events[0], events[1], "an event shows a secret")
            return


def _run_secrets(world: World, observer: int | None) -> None:
    """Lets hidden cards do their work, which one game may have and the other not."""
    while world.frames and _is_secret(world, observer, world.frames[-1]) and not world.outcome:
        run(world, True, 1)


def _progress(state: State, observer: int | None) -> list[object]:
    """Where a game has got to, and the cards that an observer has been shown."""
    world = world_of(state)
    everything = [*objects(state), *world.departed.values()]
    shown = [(obj.ref, obj.card, printed_card(obj)) for obj in everything if knows(observer, obj)]
    in_sight = [frame for frame in world.frames if not _is_secret(world, observer, frame)]
    frames = [(frame.program, frame.position) for frame in in_sight]
    return [world.asked, world.outcome, world.values, frames, shown]
