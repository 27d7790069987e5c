"""What cards forbid a player to start, or make them pay for (K27)."""

from typing import Final, cast

from mypy_extensions import i64

from spellstack.kernel import needs
from spellstack.kernel.alterations import base_of, restore_face, show_played_face
from spellstack.kernel.events import FORBID, Event, EventKind, Reaction, forbidder, notify
from spellstack.kernel.hooks import Hook, in_force
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, STACK, make_ref, pile_of, serial_of
from spellstack.kernel.world import World

TARGETED: Final = EventKind("target", "")
BY_EFFECT: Final[list[i64]] = [1]  # The `details` of a play that an effect has a player make.
_NO_ITEM: Final[i64] = make_ref(1 << 49, STACK)


def _imagine_item(world: World, frame: Frame) -> i64:
    """What a draft would put on the stack, for filters to look at until `_forget_item`."""
    if frame.item != NOBODY or not world.config.needs.features & needs.FORBIDDEN_ITEMS:
        return frame.item
    source = world.last_known(frame.source)
    if source is None or not frame.program.path:  # A card that is played is its own item.
        return frame.source
    item = Obj(_NO_ITEM, base_of(source.card), frame.controller, STACK, EVERYONE)
    item.flags, item.frame = ABILITY, frame
    world.departed[serial_of(_NO_ITEM)] = item
    return _NO_ITEM


def _forget_item(world: World, item: i64) -> None:
    if item == _NO_ITEM:
        world.departed.pop(serial_of(_NO_ITEM), None)


def action_of(world: World, frame: Frame, target: i64, item: i64 = NOBODY) -> Event | None:
    """What a draft would come to, as restrictions see it. Nothing forbids a trigger's."""
    kind = frame.program.action
    if kind is None:
        return None
    zone = world.config.pile_zones[pile_of(frame.source)].name
    subject = item if item == _NO_ITEM and kind.name == "activate" else frame.source
    event = Event(kind, frame.controller, subject, frame.source, 1, target=target, word=zone)
    terms = frame.terms
    if terms is not None and terms.program.is_offer:
        event.details = BY_EFFECT
    return event


def _targeting(frame: Frame, item: i64, target: i64) -> Event:
    return Event(TARGETED, frame.controller, target, frame.source, 1, target=item)


def draft_forbidder(world: World, frame: Frame, target: i64 = NOBODY) -> Hook | None:
    """What forbids an action, or aiming it at one thing. Once it is made, only aiming matters."""
    held = show_played_face(world, frame)
    hook: Hook | None = None
    item = _imagine_item(world, frame)
    action = action_of(world, frame, target, item) if frame.item == NOBODY else None
    if action is not None:
        hook = forbidder(world, action)
    if hook is None and target != NOBODY and frame.program.does_target:
        hook = forbidder(world, _targeting(frame, item, target))
    _forget_item(world, item)
    restore_face(world, held)
    return hook


def why_forbidden(world: World, hook: Hook) -> str:
    """Names the card that forbids something, and quotes it."""
    return f'{world.config.cards[hook.ability.card].name} forbids it: "{hook.ability.text}"'


def toll_for(world: World, frame: Frame) -> i64:
    """What restrictions add to the price of a draft, given its targets so far."""
    held = show_played_face(world, frame)
    targets = frame.targets()
    item = _imagine_item(world, frame)
    actions = [action_of(world, frame, target, item) for target in [NOBODY, *targets]]
    total = _toll(world, [action for action in actions if action is not None])
    if frame.program.does_target:
        for target in targets:
            total += _toll(world, [_targeting(frame, item, target)])
    _forget_item(world, item)
    restore_face(world, held)
    return total


def _toll(world: World, events: list[Event]) -> i64:
    """Each restriction is paid once, however many of the events it concerns."""
    total: i64 = 0
    for hook in in_force(world, events[0].kind.before, events[0].subject) if events else []:
        restriction = cast(Reaction, hook.ability)
        if restriction.timing == FORBID and restriction.has_toll:
            for event in events:
                matched = restriction.match(world, hook.frame, event)
                if matched is not None:
                    total += restriction.toll(world, matched)
                    world.note(restriction)
                    break
    return total


def announce_targets(world: World, frame: Frame, targets: list[i64]) -> None:
    """Tells abilities what an item is now aimed at. People are told as it goes on the stack."""
    if frame.program.does_target and frame.item != NOBODY:
        for target in dict.fromkeys(targets):
            notify(world, _targeting(frame, frame.item, target))
