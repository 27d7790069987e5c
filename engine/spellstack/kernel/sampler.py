"""Determinization: deals afresh all that one seat does not know (K26).

The sample must depend on nothing hidden. So unseen cards are sorted before they are shuffled, and
they all get new refs: the old ones say when a card was drawn, or which one was taken from a deck.
"""

from typing import final

from mypy_extensions import i64

from spellstack.kernel.altered_samples import (
    deal_altered,
    forget_hidden_abilities,
    hand_effects_key,
)
from spellstack.kernel.chance import seeded
from spellstack.kernel.choices import open_choice
from spellstack.kernel.endings import restart_draft
from spellstack.kernel.hooks import replace_frame
from spellstack.kernel.loop import UNLIMITED, run
from spellstack.kernel.loop_guard import reset_loop_guard
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import EMPTY, THINGS, Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, is_object, make_ref, pile_of, serial_of
from spellstack.kernel.world import World


def sample(original: World, seat: i64, seed: int) -> World:
    world = original.copy()
    world.chance = seeded(seed, b"sample")
    world.work = 0  # How much was done may hint at hidden cards.
    reset_loop_guard(world)
    ask_again = world.asked != seat and world.asked != NOBODY
    if ask_again:
        world.ask(NOBODY, EMPTY)
        restart_draft(world)
    if world.config.needs.relayed:
        forget_hidden_abilities(world, seat)
    _Sampler(world, seat).deal()
    if ask_again:
        if world.frames and original.asked != NOBODY and not original.frames[-1].drafting():
            open_choice(world.frames[-1]).resample(world, world.frames[-1])
        run(world, True, UNLIMITED)
    return world


@final
class _SecretPick:
    def __init__(self, frame: i64, slot: i64, pile: i64, depth: i64, count: i64) -> None:
        self.frame = frame
        self.slot = slot
        self.pile = pile
        self.depth = depth
        self.count = count


@final
class _Sampler:
    def __init__(self, world: World, seat: i64) -> None:
        self.world = world
        self.seat = seat
        self.bit = 1 << seat
        self.refs: dict[int, int] = {}  # Old to new, for the cards that frames point at.
        # Only samples have serials below -1. One that has come to light since must keep its own.
        self.serial: i64 = -1
        for index in range(len(world.piles)):
            if world.config.pile_observers[index] != EVERYONE:
                for obj in world.piles[index]:
                    if obj.ref < 0 and obj.known & self.bit:
                        self.serial = min(self.serial, serial_of(obj.ref))

    def deal(self) -> None:
        world = self.world
        secrets = self.take_out_secret_picks()
        self.redirect_frames()
        pools: dict[int, list[Obj]] = {}
        for index in range(len(world.piles)):
            if self.is_unseen(index):
                self.renumber(index, pools)
        if world.config.alters:
            deal_altered(world, self.seat, pools)
            pools = {}
        # The cards of each home are shuffled among their places, which stay as they are.
        ranks, cards = world.config.card_ranks, world.config.sorted_cards
        for home in sorted(pools):
            places = pools[home]
            order = sorted([ranks[obj.card.id] for obj in places])
            world.chance.shuffle(order)
            for position in range(len(places)):
                places[position].card = cards[order[position]]
        for secret in secrets:
            pool = [obj.ref for obj in world.piles[secret.pile][-secret.depth :]]
            world.chance.shuffle(pool)
            world.frames[secret.frame].set(secret.slot, pool[: secret.count])

    def take_out_secret_picks(self) -> list[_SecretPick]:
        """What others have picked unseen. It is picked afresh, even among cards that are known."""
        world = self.world
        secrets: list[_SecretPick] = []
        for index in range(len(world.frames)):
            frame = world.frames[index]
            for slot, notes in frame.program.locals.secrets.items():
                refs = [ref for ref in frame.slots[slot] if world.find(ref) is not None]
                if not refs or not frame.slots[notes] or not self.is_unseen(pile_of(refs[0])):
                    continue
                observers, depth = frame.slots[notes]
                if observers & self.bit == 0:
                    secrets.append(_SecretPick(index, slot, pile_of(refs[0]), depth, len(refs)))
                    frame.set(slot, EMPTY)
        return secrets

    def is_unseen(self, pile: i64) -> bool:
        return self.world.config.pile_observers[pile] & self.bit == 0

    def fresh_ref(self, pile: i64) -> i64:
        self.serial -= 1
        return make_ref(self.serial, pile)

    def renumber(self, index: i64, pools: dict[int, list[Obj]]) -> None:
        """Swaps a pile's unseen cards for fresh objects, and adds those to their homes' pools."""
        pile = self.world.piles[index]
        arranged = self.world.config.pile_zones[index].arranged
        if not arranged:
            if self.world.config.alters:
                pile.sort(key=hand_effects_key)
            pile.sort(key=_what_others_know)
        for position in range(len(pile)):
            old = pile[position]
            if old.known & self.bit == 0:
                ref = self.refs.get(old.ref, 0) if self.refs else 0
                new = Obj(ref or self.fresh_ref(index), old.card, old.owner, old.home, old.known)
                new.place, new.altered = old.place, old.altered
                pile[position] = new
        if not arranged:
            pile.sort(key=_ref_of)
        home = NOBODY
        pool: list[Obj] = []
        for obj in pile:
            if obj.known & self.bit == 0:
                if obj.home != home:
                    home = obj.home
                    pool = pools.setdefault(home, [])
                pool.append(obj)

    def redirect_frames(self) -> None:
        world = self.world
        world.frames = [self.frame(frame) for frame in world.frames]
        world.waiting = [self.frame(frame) for frame in world.waiting]
        departed = list(world.departed.values())
        for pile in [*world.piles, departed, world.resolved]:
            for position in range(len(pile)):
                frame = pile[position].frame
                if frame is not None and self.points_at_unseen(frame):
                    pile[position] = pile[position].copy()
                    pile[position].frame = self.frame(frame)
        world.departed = {serial_of(obj.ref): obj for obj in departed}
        for hook in [each for each in world.all_hooks if self.points_at_unseen(each.frame)]:
            replace_frame(world, hook, self.frame(hook.frame))

    def points_at_unseen(self, frame: Frame) -> bool:
        is_bare = frame.event is None and frame.terms is None and not frame.moves
        if is_bare and frame.slots is frame.program.locals.blank:
            return is_object(frame.source) and self.is_unseen(pile_of(frame.source))  # Most hooks.
        for ref in frame.refs():
            if is_object(ref) and self.is_unseen(pile_of(ref)):
                return True
        return False

    def frame(self, old: Frame) -> Frame:
        if not self.points_at_unseen(old):
            return old
        frame = old.copy()
        for gone in frame.moves[::2]:  # The cards that it follows must stay apart.
            if self.is_unseen(pile_of(gone)) and gone not in self.refs:
                self.refs[gone] = self.fresh_ref(pile_of(gone))
        frame.source = self.ref(frame.source)
        for slot in range(len(frame.slots)):
            if frame.program.locals.kinds[slot] == THINGS:
                frame.set(slot, [self.ref(ref) for ref in frame.slots[slot]])
        frame.moves = [self.ref(ref) for ref in frame.moves]
        terms = frame.terms
        if terms is not None:
            frame.terms = self.frame(terms)
        event = frame.event
        if event is not None:
            event = event.with_amount(event.amount)
            event.subject = self.ref(event.subject)
            event.source = self.ref(event.source)
            event.target = self.ref(event.target)
            frame.event = event
        return frame

    def ref(self, ref: i64) -> i64:
        if not is_object(ref) or not self.is_unseen(pile_of(ref)):
            return ref
        obj = self.world.find(ref)
        if obj is None:
            return self.refs.get(ref, NOBODY)
        if obj.known & self.bit:
            return ref
        if ref not in self.refs:
            self.refs[ref] = self.fresh_ref(pile_of(ref))
        return self.refs[ref]


def _what_others_know(obj: Obj) -> i64:
    return obj.home * (EVERYONE + 1) + obj.known


def _ref_of(obj: Obj) -> i64:
    return obj.ref
