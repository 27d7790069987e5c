"""Sampling in a game whose hidden cards have abilities, carry effects or lie face down (K26)."""

from typing import final

from mypy_extensions import i64

from spellstack.kernel.alterations import (
    CREATED,
    alter,
    carried_by,
    knows_face,
    printed_card,
    settle_form,
)
from spellstack.kernel.events import Reaction
from spellstack.kernel.hooks import unindexed_holder
from spellstack.kernel.objects import (
    FACE_DOWN,
    IN_HAND,
    NO_COUNTERS,
    ON_CARD,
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
    world.used = [
        stamp for stamp in world.used if not _is_unseen(world, seat, unindexed_holder(stamp))
    ]
    world.waiting = [frame for frame in world.waiting if not _is_secret(world, seat, frame)]
    world.frames = [frame for frame in world.frames if not _is_secret(world, seat, frame)]


def _is_unseen(world: World, seat: i64, ref: i64) -> bool:
    if not is_object(ref):
        return False
    obj = world.last_known(ref)
    return obj is None or not knows_face(obj, seat)


def _is_secret(world: World, seat: i64, frame: Frame) -> bool:
    program = frame.program
    if not isinstance(program, Reaction) or not program.shows_source or frame.item != NOBODY:
        return False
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
        altered = obj.altered
        self.effects = _seen(obj, ON_CARD)
        if obj.flags & FACE_DOWN:
            self.effects = [each for each in self.effects if each.frame.program is CREATED]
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
        places = [obj for obj in places if obj not in own]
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
    blank.altered = Altered(obj.card.base or obj.card)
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
    for index in range(len(identities)):
        if identities[index].card.cover == cover:
            return identities.pop(index)
    # Then the real one was created, or had become another card.
    identity = identities.pop()
    ranks = world.config.card_ranks
    able: list[i64] = [ranks[card.id] for card in world.config.sorted_cards if card.cover == cover]
    identity.card = _any_of(world, able)
    return identity


def _fill(world: World, place: Obj, identity: _Identity) -> None:
    if place.flags & FACE_DOWN:  # What it has gained since it was covered is in the open.
        gained = [each for each in carried_by(place) if each.frame.program is not CREATED]
        created = [each for each in identity.effects if each.frame.program is CREATED]
        altered = alter(place)
        altered.printed, altered.effects = identity.card, created + gained
        return
    effects = identity.effects + _seen(place, IN_HAND)
    altered = place.altered = Altered(identity.card)
    altered.effects = effects
    place.counters = altered.open_counters = identity.counters
    settle_form(world.config, place)
