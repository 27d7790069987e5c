"""Tracks which observers know each card, as cards are shown and as they leave hands (K24)."""

from mypy_extensions import i64

from spellstack.kernel.alterations import alter
from spellstack.kernel.events import APPLIED, REPLACING
from spellstack.kernel.hooks import replace_frame, restamped
from spellstack.kernel.objects import FACE_DOWN, Obj
from spellstack.kernel.programs import THINGS, Frame
from spellstack.kernel.refs import pile_of
from spellstack.kernel.world import World


def is_hand(world: World, pile: i64) -> bool:
    return world.config.pile_zones[pile].is_hand()


def reveal(world: World, refs: list[i64], observers: i64) -> list[i64]:
    """Shows things to some observers, and returns their refs, which may have changed.

    A card's ref and its place in a hand say when it was drawn, so those that only their holder
    knew get new ones, in the order of their names.
    """
    shown: list[i64] = []
    secret: list[Obj] = []
    for ref in refs:
        obj = world.find(ref)
        if obj is not None and obj.flags & FACE_DOWN:
            alter(world.edit(ref)).told |= observers
            shown.append(ref)
        elif obj is None or not observers & ~obj.known:
            shown.append(ref)
        elif (
            is_hand(world, pile_of(ref)) and obj.known == world.config.pile_observers[pile_of(ref)]
        ):
            secret.append(obj)
        else:
            world.edit(ref).known |= observers
            shown.append(ref)
    renamed: dict[int, int] = {}
    for obj in sorted(secret, key=_by_pile_and_card):
        hand = world.piles[pile_of(obj.ref)]
        fresh = hand.pop(world.position_of(obj.ref)).copy()
        fresh.ref = renamed[obj.ref] = world.new_ref(pile_of(obj.ref))
        fresh.known |= observers
        hand.append(fresh)
        shown.append(fresh.ref)
    if renamed:
        _rename_in_frames(world, renamed)
        world.used = restamped(world.used, renamed)
    return shown


def _by_pile_and_card(obj: Obj) -> tuple[int, str]:
    return pile_of(obj.ref), obj.card.id


def _rename_in_frames(world: World, renamed: dict[int, int]) -> None:
    for frame in world.frames:
        event = frame.event
        rename_in(frame, renamed)
        if world.config.revision == 1:
            frame.event = event
        if frame.program is REPLACING:
            frame.set(APPLIED, restamped(frame.slots[APPLIED], renamed))
    if world.config.revision == 1:
        return
    world.waiting = [frame.copy() for frame in world.waiting]
    for frame in world.waiting:
        rename_in(frame, renamed)
    for hook in world.all_hooks.copy():
        if hook.frame.holds_things() and any(ref in renamed for ref in hook.frame.refs()):
            frame = hook.frame.copy()
            rename_in(frame, renamed)
            replace_frame(world, hook, frame)


def rename_in(frame: Frame, renamed: dict[int, int]) -> None:
    frame.source = renamed.get(frame.source, frame.source)
    frame.moves = [renamed.get(ref, ref) for ref in frame.moves]
    for slot in range(len(frame.slots)):
        if frame.program.locals.kinds[slot] == THINGS and frame.slots[slot]:
            frame.set(slot, [renamed.get(ref, ref) for ref in frame.slots[slot]])
    event = frame.event
    if event is not None and event.subject in renamed:
        event = frame.event = event.with_amount(event.amount)
        event.subject = renamed[event.subject]


def lose_track(world: World, leaving: list[Obj], observers: i64) -> None:
    """Before cards leave a hand unseen, for observers who do not know which were picked."""
    for pile in sorted({pile_of(obj.ref) for obj in leaving}):
        hand = world.piles[pile]
        forget = observers & ~world.config.pile_observers[pile]
        if is_hand(world, pile) and len(hand) > len(leaving):
            for obj in hand:
                if obj.known & forget:
                    world.edit(obj.ref).known &= ~forget


def hide_which_left(hand: list[Obj], gone: Obj, holders: i64, witnesses: i64) -> i64:
    """Keeps what others know of a hand from telling them which of its cards has left (K24)."""
    some = gone.known
    every = gone.known
    for obj in hand:
        some |= obj.known
        every &= obj.known
    if some == holders:
        return holders | witnesses
    # Those who know part of the hand, and do not see the card go, can be sure of none of it.
    unsure = some & ~every & ~witnesses
    # Those who see it go must take it for the oldest copy that they knew.
    unmatched = some & witnesses & ~gone.known
    for position in range(len(hand)):
        obj = hand[position]
        forget = unsure
        if obj.card is gone.card:
            forget |= unmatched & obj.known
            unmatched &= ~obj.known
        if obj.known & forget:
            blurred = obj.copy()
            blurred.known &= ~forget
            hand[position] = blurred
    return every | witnesses
