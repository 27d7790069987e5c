"""Cards that are not as printed: another face, a copy, or one that carries effects (K30, K32).

What an effect does to a card in play is a hook. What it does to a card elsewhere is kept on the
card, so that nothing in the open points at a hidden one.
"""

from copy import copy
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.config import Config
from spellstack.kernel.definitions import Stat, new_channel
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
from spellstack.kernel.programs import NUMBERS, Ability, Frame, Locals
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, STACK, capped, make_ref, pile_of
from spellstack.kernel.world import World

PERPETUAL: Final = "end of game"  # The duration of what a card keeps from zone to zone.
LAYERED: Final = new_channel()
MAX_GIVEN_OUTSIDE: Final = 32  # The abilities that one card can be given for use outside play.


@mypyc_attr(allow_interpreted_subclasses=True)
class Layer(Ability):
    """Changes what a card is, or what abilities it has. Unless static, that card is its source."""

    def __init__(self, card: str, path: str, locals_: Locals) -> None:
        super().__init__(card, path, locals_, LAYERED)
        self.is_static = False
        self.form: i64 = NOBODY  # The local with the rank of the card that it becomes, if any.
        self.loses = False  # The rest is taken away, and not given.
        self.types: i64 = 0
        self.stats: list[Stat] = []  # Those that come with the types.
        self.subtypes: frozenset[str] = frozenset()
        self.keywords: frozenset[str] = frozenset()
        self.abilities: list[Ability] = []  # Those that it gives for use in play,
        self.outside: list[Ability] = []  # and those that work in their `zones`, or anywhere.
        self.loses_all = False
        self.loses_printed = False  # All of those, but none that it has been given.

    def applies(self, world: World, frame: Frame, ref: i64) -> bool:
        return ref == frame.source

    def given(self, world: World, frame: Frame) -> list[Ability]:
        return self.abilities


def _one_local(name: str, is_card: bool) -> Locals:
    locals_ = Locals()
    slot = locals_.add(name, NUMBERS)
    if is_card:
        locals_.cards[slot] = 0
    return locals_


# On a card that was created unseen: the ranks of the cards that others think it could be.
CREATED: Final = Ability("", "created", _one_local("pool", True), LAYERED)
# On a card that is being played: the zone to which it goes from the stack, unless into play.
BOUND_FOR: Final = Ability("", "bound for", _one_local("zone", False), LAYERED)
# In a sample, on a face-down card that must have become another in secret.
DISGUISED: Final = Layer("", "disguised", _one_local("form", True))
DISGUISED.form, DISGUISED.is_constant = 0, True
CREATED.needs = BOUND_FOR.needs = DISGUISED.needs = [0]


def base_of(card: Card) -> Card:
    """What a copy of it would be: the card without the types and abilities that it gained."""
    return card.base or card


def printed_card(obj: Obj) -> Card:
    altered = obj.altered
    return obj.card if altered is None else altered.printed


def face_up_card(obj: Obj) -> Card:
    return base_of(face_of(obj).card)


def face_of(obj: Obj) -> Obj:
    """A face-down card as it was before it was covered. Any other is its own face."""
    altered = obj.altered
    if altered is None or not obj.flags & FACE_DOWN:
        return obj
    return altered.under or bare_face(obj, altered.printed)


def bare_face(obj: Obj, card: Card) -> Obj:
    """It is in no pile, and its ref says nothing."""
    return Obj(make_ref(1, STACK), card, obj.owner, obj.home, EVERYONE)


def uncovered(obj: Obj) -> Obj:
    """A copy of a card that has what is beneath its cover too, if it has one."""
    whole, face = obj.copy(), face_of(obj)
    beneath = face.altered
    if face is not obj and beneath is not None:
        altered = alter(whole)
        altered.under, altered.open_counters = None, beneath.open_counters
        altered.effects = beneath.effects + altered.effects
        whole.counters = {**face.counters, **obj.counters}
        for name, count in face.counters.items():
            whole.counters[name] = capped(count + obj.counters.get(name, 0))
    return whole


def knows_face(obj: Obj, observer: i64) -> bool:
    """Whether an observer knows what an object really is. Its controller may always look."""
    altered = obj.altered
    if altered is None or not obj.flags & FACE_DOWN:
        return (obj.known >> observer) & 1 == 1
    return (altered.told >> observer) & 1 == 1 or observer == obj.controller


def carried_by(obj: Obj) -> list[Carried]:
    altered = obj.altered
    return [] if altered is None else altered.effects


def alter(obj: Obj) -> Altered:
    """Gives a fresh object a record that may be written to. Call `restate` afterwards."""
    old = obj.altered
    altered = obj.altered = Altered(obj.card) if old is None else old.copy()
    return altered


def carry(world: World, ref: i64, frame: Frame, until: str, is_whole_hand: bool = False) -> None:
    """Leaves an effect on a card. All know of one that was left on every card in a hand."""
    obj = world.edit(ref)
    seen = IN_HAND if is_whole_hand else SECRET
    if world.config.pile_observers[pile_of(ref)] == EVERYONE:
        seen = ON_CARD
    kept = frame.program.start(frame.controller, NOBODY)
    for slot in range(len(frame.slots)):
        if frame.slots[slot] and frame.program.locals.kinds[slot] == NUMBERS:
            kept.set(slot, frame.slots[slot])
    altered = alter(obj)
    altered.effects = [*altered.effects, Carried(kept, until, world.stamps, seen)]
    world.effort += len(altered.effects)
    restate(world, obj)


def expire_carried(world: World, until: str) -> None:
    for pile in world.piles:
        world.effort += len(pile) >> 4
        for obj in pile:
            if obj.altered is not None:
                _expire_on(world, obj, until)


def _expire_on(world: World, obj: Obj, until: str) -> None:
    face = face_of(obj)
    world.effort += len(carried_by(obj)) >> 2
    if any(each.until == until for each in carried_by(obj)):
        fresh = world.edit(obj.ref)
        alter(fresh).effects = [each for each in carried_by(obj) if each.until != until]
        restate(world, fresh)
    if face is not obj and any(each.until == until for each in carried_by(face)):
        face = face.copy()
        alter(face).effects = [each for each in carried_by(face) if each.until != until]
        put_beneath(world.config, face, world.edit(obj.ref))


def put_beneath(config: Config, face: Obj, obj: Obj) -> None:
    """Both are fresh, and the second is face down."""
    settle_form(config, face)
    altered = alter(obj)
    altered.printed, altered.under = printed_card(face), None if face.altered is None else face


def restate(world: World, obj: Obj) -> None:
    """Works out what a fresh object is. One in play is left to the next `update_layers`."""
    if pile_of(obj.ref) == PLAY:
        world.suspect_all()
    else:
        settle_form(world.config, obj)


def settle_form(config: Config, obj: Obj) -> None:
    layers = [each.frame for each in carried_by(obj) if isinstance(each.frame.program, Layer)]
    obj.card = varied(config, form_of(config, obj, layers), layers)
    drop_if_plain(obj)


def drop_if_plain(obj: Obj) -> None:
    altered = obj.altered
    if altered is None or altered.effects or altered.face is not None or altered.lost_at:
        return
    has_counters = pile_of(obj.ref) != PLAY and bool(obj.counters or altered.open_counters)
    if obj.card is altered.printed and not has_counters:
        obj.altered = None


def form_of(config: Config, obj: Obj, layers: list[Frame]) -> Card:
    """The card that it counts as: its cover, or else the last that it has become."""
    altered = obj.altered
    form = obj.card if altered is None else altered.face or altered.printed
    if not obj.flags & FACE_DOWN:
        for frame in layers:
            layer = frame.program
            if isinstance(layer, Layer) and layer.form != NOBODY:
                form = config.sorted_cards[frame.number(layer.form)]
    return form


@final
class Traits:
    """What a card may gain and lose, numbers aside."""

    def __init__(self, card: Card) -> None:
        self.types = card.type_bit
        self.stat_bits = card.stat_bits
        self.subtypes = card.subtypes
        self.keywords = card.keywords
        self.is_blank = card.is_blank
        self.given = card.given

    def apply(self, layer: Layer, all_stats: list[Stat]) -> None:
        bits: i64 = sum([1 << stat.index for stat in layer.stats])
        if not layer.loses:
            self.types |= layer.types
            self.stat_bits |= bits
            self.subtypes |= layer.subtypes
            self.keywords |= layer.keywords
            self.given = (self.given + layer.outside)[:MAX_GIVEN_OUTSIDE]
            return
        self.types &= ~layer.types
        self.subtypes -= layer.subtypes
        self.keywords -= layer.keywords
        kept = [each for each in self.given if each.keyword not in layer.keywords]
        self.given = [] if layer.loses_all else kept
        if layer.loses_all or layer.loses_printed:
            self.keywords, self.is_blank = frozenset(), True
            bits |= sum([1 << stat.index for stat in all_stats if stat.keyword])
        self.stat_bits &= ~bits

    def key(self) -> tuple[object, ...]:
        words = self.subtypes, self.keywords
        return self.types, self.stat_bits, words, self.is_blank, tuple(self.given)


def _keeps_printed(layer: Layer) -> bool:
    return not layer.loses_printed


def varied(config: Config, form: Card, layers: list[Frame]) -> Card:
    """A card under some layers, which are given oldest first."""
    if not layers:
        return form
    traits = Traits(form)
    applied = [frame.program for frame in layers if isinstance(frame.program, Layer)]
    for layer in sorted(applied, key=_keeps_printed):
        traits.apply(layer, config.rules.stats)
    return variant(config, form, traits)


def variant(config: Config, form: Card, traits: Traits) -> Card:
    """A card with other traits, so that whatever reads a card need not know about layers."""
    if traits.key() == Traits(form).key():
        return form
    key = (form.id, *traits.key())
    card = config.variants.get(key)
    if card is None:
        card = copy(form)
        card.base = form
        card.type_bit, card.stat_bits = traits.types, traits.stat_bits
        card.stats = [form.printed(stat) for stat in config.rules.stats]
        card.subtypes, card.keywords = traits.subtypes, traits.keywords
        card.is_blank = traits.is_blank
        lost = form.keywords - traits.keywords
        own = [each for each in form.own_abilities if each.keyword not in lost]
        # A change to its own cost is found with the other modifiers.
        stats = [stat.channel for stat in config.rules.stats]
        anywhere = [each for each in traits.given if not each.zones and each.channel not in stats]
        card.own_abilities = ([] if traits.is_blank else own) + anywhere
        card.zone_abilities = form.zone_abilities + [each for each in traits.given if each.zones]
        card.given = traits.given
        card = config.variants.setdefault(key, card)
    return card


def keep_alterations(old: Obj, new: Obj) -> None:
    """For a card that is a new object, but has stayed in its zone."""
    new.altered, new.counters = old.altered, old.counters
    new.flags |= old.flags & FACE_DOWN


def carry_over(world: World, old: Obj, new: Obj) -> None:
    """A card keeps what it got outside play as it is drawn, played and put into play (K32)."""
    before = old.altered
    if before is None and not old.counters:
        return
    target = pile_of(new.ref)
    if before is not None and pile_of(old.ref) == STACK and target == PLAY:
        altered = new.altered = before.copy()
        altered.effects = [each for each in before.effects if each.frame.program is not BOUND_FOR]
        new.flags |= old.flags & FACE_DOWN
        new.counters = old.counters
    else:
        _carry_to(world, old, new, target, world.config.pile_observers[target] == EVERYONE)
    settle_form(world.config, new)


def put_face_down(world: World, old: Obj, new: Obj, cover: Card, told: i64) -> None:
    """What a card keeps as it moves waits beneath its cover until it is turned up (K31)."""
    face = bare_face(old, printed_card(old))
    _carry_to(world, old, face, pile_of(new.ref), False)
    effects = carried_by(face)
    alter(face).effects = [each for each in effects if each.frame.program is not BOUND_FOR]
    new.flags = FACE_DOWN
    altered = alter(new)
    altered.face, altered.told = cover, told
    altered.effects = [each for each in effects if each.frame.program is BOUND_FOR]
    put_beneath(world.config, face, new)


def _carry_to(world: World, old: Obj, new: Obj, target: i64, is_seen: bool) -> None:
    config, source = world.config, pile_of(old.ref)
    is_drawn = config.pile_zones[source].arranged and config.pile_zones[target].is_hand()
    goes_on = source != PLAY and (target in (PLAY, STACK) or is_drawn)
    was_seen = config.pile_observers[source] == EVERYONE and not old.flags & FACE_DOWN
    old = uncovered(old)
    before = old.altered or Altered(old.card)
    altered = new.altered = Altered(before.printed)
    for each in before.effects:
        if each.frame.program is CREATED:
            if not is_seen:
                altered.effects.append(each.seen_as(ON_CARD))
        elif each.frame.program is BOUND_FOR:
            if target == STACK:
                altered.effects.append(each.seen_as(ON_CARD))
        elif each.until == PERPETUAL or goes_on:
            is_open = is_seen or (each.seen == ON_CARD and each.until == PERPETUAL)
            altered.effects.append(each.seen_as(ON_CARD if is_open else SECRET))
    kept = before.printed.kept_counters
    new.counters = old.counters if goes_on else _only(old.counters, kept)
    if not is_seen:
        altered.open_counters = _only(old.counters if was_seen else before.open_counters, kept)


def _only(counters: dict[str, int], names: frozenset[str]) -> dict[str, int]:
    return {name: count for name, count in counters.items() if name in names} or NO_COUNTERS


def hide_hand_effects(world: World, pile: i64) -> None:
    """Once a card has left a hand unseen, others cannot tell what is still on those that stay."""
    for obj in world.piles[pile]:
        effects = carried_by(obj)
        if any(each.seen == IN_HAND for each in effects):
            alter(world.edit(obj.ref)).effects = [_out_of_sight(each) for each in effects]


def _out_of_sight(effect: Carried) -> Carried:
    if effect.seen != IN_HAND:
        return effect
    return effect.seen_as(ON_CARD if effect.frame.program is CREATED else SECRET)


def show_face(world: World, ref: i64, card: Card) -> Obj | None:
    """Makes a card look like the face that is being played. Give the result to `restore_face`."""
    obj = world.find(ref)
    if obj is None or base_of(obj.card) is card:
        return None
    world.edit(ref).card = card
    return obj


def restore_face(world: World, obj: Obj | None) -> None:
    if obj is not None:
        world.piles[pile_of(obj.ref)][world.position_of(obj.ref)] = obj


def show_played_face(world: World, frame: Frame) -> Obj | None:
    """As `show_face`, if the frame plays a card."""
    program = frame.program
    if not (world.config.permits or world.config.restricts) or program.path or not program.card:
        return None
    obj = world.find(frame.source)
    held = show_face(world, frame.source, world.config.cards[program.card])
    if obj is not None and obj.controller == NOBODY:  # Anybody may play it, so it is theirs.
        world.edit(obj.ref).controller = frame.controller
        return obj
    return held
