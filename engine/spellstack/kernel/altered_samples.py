"""Sampling in a game whose hidden cards have abilities, carry effects or lie face down (K26)."""

from typing import final

from mypy_extensions import i64

from spellstack.kernel.alterations import (
    CREATED,
    DISGUISED,
    alter,
    bare_face,
    base_of,
    carried_by,
    face_of,
    knows_face,
    printed_card,
    put_beneath,
    settle_form,
)
from spellstack.kernel.events import APPLIED, REPLACING, Reaction
from spellstack.kernel.hooks import LASTING, unindexed_holder
from spellstack.kernel.objects import (
    FACE_DOWN,
    IN_HAND,
    NO_COUNTERS,
    ON_CARD,
    SECRET,
    Altered,
    Card,
    Carried,
    Obj,
)
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, STACK, is_object, pile_of
from spellstack.kernel.world import World


def forget_hidden_abilities(world: World, seat: i64) -> None:
    """Drops what the abilities of unseen cards have used, and what they are about to do."""
    world.used = _seen_stamps(world, seat, world.used)
    world.waiting = [frame for frame in world.waiting if not _is_secret(world, seat, frame)]
    world.frames = [frame for frame in world.frames if not _is_secret(world, seat, frame)]
    for frame in world.frames:
        if frame.program is REPLACING:
            frame.set(APPLIED, _seen_stamps(world, seat, frame.slots[APPLIED]))


def _seen_stamps(world: World, seat: i64, stamps: list[i64]) -> list[i64]:
    return [stamp for stamp in stamps if not _is_unseen(world, seat, unindexed_holder(stamp))]


def _is_unseen(world: World, seat: i64, ref: i64) -> bool:
    if not is_object(ref):
        return False
    obj = world.last_known(ref)
    return obj is None or not knows_face(obj, seat)


def _is_secret(world: World, seat: i64, frame: Frame) -> bool:
    program = frame.program
    if not isinstance(program, Reaction) or not program.shows_source or frame.item != NOBODY:
        return False
    if frame.controller == seat and world.find(frame.source) is None:
        return False  # The seat may be choosing its targets.
    return frame.position <= max(program.commit, 0) and _is_unseen(world, seat, frame.source)


def _key_of(effects: list[Carried]) -> str:
    """The same for effects that look the same."""
    frames = [(e.frame.program.card, e.frame.program.path, e.frame.slots) for e in effects]
    return repr([frames, [(e.until, e.stamp, e.frame.controller) for e in effects]])


def _seen(obj: Obj, how: i64) -> list[Carried]:
    return [each for each in carried_by(obj) if each.seen == how]


def hand_effects_key(obj: Obj) -> str:
    return _key_of(_seen(obj, IN_HAND))


@final
class _Identity:
    """An unseen card, with what all know it to carry."""

    def __init__(self, obj: Obj) -> None:
        face = face_of(obj)
        altered = face.altered
        self.effects = _seen(face, ON_CARD)
        self.counters = NO_COUNTERS if altered is None else altered.open_counters
        self.card = printed_card(obj)
        self.is_created = any(each.frame.program is CREATED for each in self.effects)

    def key(self) -> tuple[str, str, list[tuple[str, int]]]:
        card = "" if self.is_created else self.card.id
        return card, _key_of(self.effects), sorted(self.counters.items())


def deal_altered(world: World, seat: i64, pools: dict[int, list[Obj]]) -> None:
    """Deals the unseen cards of each home among its places, which are fresh objects."""
    covered = _covered_places(world, seat)
    for home in sorted({*pools, *[obj.home for obj in covered]}):
        places = [obj for obj in covered if obj.home == home] + pools.get(home, [])
        own = [obj for obj in places if _created_from(_seen(obj, IN_HAND))]
        places = [obj for obj in places if not _created_from(_seen(obj, IN_HAND))]
        identities = sorted([_Identity(obj) for obj in places], key=_Identity.key)
        world.chance.shuffle(identities)
        for identity in identities:
            if identity.is_created:
                identity.card = _any_of(world, _created_from(identity.effects))
        # What was played face down must be a card that can be.
        places.sort(key=_is_free)
        for obj in places:
            _fill(world, obj, _take(world, identities, obj))
        for obj in own:
            identity = _Identity(obj)
            identity.card = _any_of(world, _created_from(_seen(obj, IN_HAND)))
            _fill(world, obj, identity)


def _covered_places(world: World, seat: i64) -> list[Obj]:
    """Makes fresh objects of the face-down cards that a seat may not look at."""
    places: list[Obj] = []
    for index in range(len(world.piles)):
        if world.config.pile_observers[index] == EVERYONE:
            for obj in world.piles[index]:
                if obj.flags & FACE_DOWN and not knows_face(obj, seat):
                    places.append(world.edit(obj.ref))
    world.departed = {serial: _blank(obj) for serial, obj in world.departed.items()}
    world.resolved = [_blank(obj) for obj in world.resolved]
    return places


def _blank(obj: Obj) -> Obj:
    """What has left is only ever read as its cover."""
    if not obj.flags & FACE_DOWN:
        return obj
    blank = obj.copy()
    altered = alter(blank)
    altered.printed, altered.under = base_of(obj.card), None
    return blank


def _created_from(effects: list[Carried]) -> list[i64]:
    for each in effects:
        if each.frame.program is CREATED:
            return each.frame.slots[0]
    return []


def _any_of(world: World, ranks: list[i64]) -> Card:
    return world.config.sorted_cards[ranks[world.chance.below(len(ranks))]]


def _is_free(obj: Obj) -> bool:
    altered, frame = obj.altered, obj.frame
    if altered is None or altered.face is None or frame is None or not obj.flags & FACE_DOWN:
        return True
    return frame.program is not altered.face.program and pile_of(obj.ref) != STACK


def _take(world: World, identities: list[_Identity], place: Obj) -> _Identity:
    altered = place.altered
    if _is_free(place) or altered is None or altered.face is None:
        return identities.pop()
    cover = altered.face.id
    cards = world.config.sorted_cards
    for index in range(len(identities)):
        if identities[index].card.cover == cover:
            return identities.pop(index)
    for index in range(len(identities)):
        able = [r for r in _created_from(identities[index].effects) if cards[r].cover == cover]
        if able:
            identities[index].card = _any_of(world, able)
            return identities.pop(index)
    # Then the real one had become another card, in secret.
    identity = identities.pop()
    able = [rank for rank in range(len(cards)) if cards[rank].cover == cover]
    form = DISGUISED.start(place.owner, NOBODY)
    form.set_one(DISGUISED.form, able[world.chance.below(len(able))])
    identity.effects = [*identity.effects, Carried(form, LASTING, 0, SECRET)]
    return identity


def _fill(world: World, place: Obj, identity: _Identity) -> None:
    """What a face-down card has gained since it was covered is in the open, and stays."""
    face = bare_face(place, identity.card) if place.flags & FACE_DOWN else place
    effects = identity.effects + _seen(place, IN_HAND)
    altered = face.altered = Altered(identity.card)
    altered.effects = effects
    face.counters = altered.open_counters = identity.counters
    if face is place:
        settle_form(world.config, place)
    else:
        put_beneath(world.config, face, place)
