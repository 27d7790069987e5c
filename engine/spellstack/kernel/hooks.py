"""The index of abilities in force.

Each event kind, stat and speed of activation has a channel, so nothing ever looks at an ability
that does not concern it. A channel lists its hooks oldest first, and is replaced on each change.
Clones share the whole index until one of them changes it.

The abilities of hidden cards, and the effects that cards carry, are not in the index, where they
would give their cards away. A *relay* at the head of a channel says to look for them.
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.alterations import expire_carried, face_up_card, printed_card
from spellstack.kernel.needs import Needs
from spellstack.kernel.objects import ABILITY, FACE_DOWN, Obj
from spellstack.kernel.programs import WHILE_FACE_DOWN, Ability, Frame, Locals
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY
from spellstack.kernel.world import World

TRANSIENT: Final = 0  # The stamp of a hook that is made for one event, and so is never used up.
LASTING: Final = ""  # The duration of a hook that ends only with its holder.
RELAY: Final = -(1 << 20)  # A relay's stamp. Those of global abilities come next.
MAX_UNINDEXED: Final = 128  # For one card. Their stamps are made from its ref,
UNINDEXED: Final = -(1 << 47)  # and lie around this.


@final
@mypyc_attr(acyclic=True)
class Hook:
    def __init__(self, ability: Ability, frame: Frame, holder: i64, stamp: i64, until: str) -> None:
        self.ability: Final = ability
        self.frame: Final = frame  # Whose it is and what it knows. A copy of this runs.
        self.holder = holder  # It ends when this object leaves or this seat is out.
        self.stamp = stamp
        self.until: Final = until

    def names_things(self) -> bool:
        """Whether it may have to read something other than its holder, even once that has left."""
        return self.holder != self.frame.source or self.frame.holds_things()

    def used_up(self, world: World) -> bool:
        limit = self.ability.per_turn
        if limit == 0:
            return False
        for stamp in world.used:
            if stamp == self.stamp:
                limit -= 1
        return limit <= 0

    def use(self, world: World) -> None:
        if self.ability.per_turn > 0 and self.stamp != TRANSIENT:
            world.used = world.used + [self.stamp]


def first_hooks(needs: Needs, no_hooks: list[list[Hook]]) -> list[list[Hook]]:
    """The index before any card is in play. What is in it never ends, and is never saved."""
    abilities = [Ability("", "relay", Locals(), channel) for channel in needs.relayed]
    stamps = [RELAY] * len(abilities)
    for key in sorted(needs.global_abilities):
        abilities.append(needs.global_abilities[key])
        stamps.append(RELAY + len(stamps) - len(needs.relayed) + 1)
    index = no_hooks.copy()
    for ability, stamp in zip(abilities, stamps, strict=True):
        hook = Hook(ability, ability.start(NOBODY, NOBODY), NOBODY, stamp, LASTING)
        index[ability.channel] = [*index[ability.channel], hook]
    return index


def in_force(world: World, channel: i64, subject: i64 = NOBODY) -> list[Hook]:
    """The hooks of a channel, with those that a `subject` has about itself."""
    hooks = world.hooks[channel]
    return with_unindexed(world, hooks, subject) if hooks and hooks[0].stamp == RELAY else hooks


def with_unindexed(world: World, hooks: list[Hook], subject: i64) -> list[Hook]:
    """For a channel that has a relay. What is not in the index counts as newest."""
    channel = hooks[0].ability.channel
    found = hooks[1:]
    own = world.last_known(subject)
    if own is not None and not own.flags & ABILITY:
        _add_unindexed(found, own, own.card.own_abilities, channel, "")
    if channel not in world.config.needs.hidden:
        return found
    for index in range(PLAY, len(world.piles)):  # Nothing works face down from the stack.
        is_hidden = world.config.pile_observers[index] != EVERYONE
        place = world.config.pile_zones[index].name if is_hidden else WHILE_FACE_DOWN
        world.effort += len(world.piles[index]) >> 2
        holders = [
            obj
            for obj in world.piles[index]
            if (obj.card.zone_abilities if is_hidden else obj.flags & FACE_DOWN)
        ]
        # The order in which they work must not tell how they lie.
        for obj in sorted(holders, key=_card_id) if is_hidden else holders:
            if obj.controller != NOBODY and not world.is_out(obj.controller):
                card = obj.card if is_hidden else face_up_card(obj)
                _add_unindexed(found, obj, card.zone_abilities, channel, place)
    return found


def _card_id(obj: Obj) -> str:
    return obj.card.id


def _add_unindexed(
    found: list[Hook], obj: Obj, abilities: list[Ability], channel: i64, place: str
) -> None:
    first = UNINDEXED + (2 * obj.ref + int(place == "")) * MAX_UNINDEXED
    if obj.card.id != printed_card(obj).id and not obj.flags & FACE_DOWN:
        first += MAX_UNINDEXED // 2  # Those of what it has become are others.
    for index in range(len(abilities)):
        ability = abilities[index]
        if ability.channel == channel and (not place or place in ability.zones):
            frame = frame_for(ability, obj.controller, obj.ref, obj.frame)
            found.append(Hook(ability, frame, obj.ref, first + index, LASTING))


def unindexed_holder(stamp: i64) -> i64:
    """The object whose ability has this stamp, if it is not in the index."""
    return (stamp - UNINDEXED) // (2 * MAX_UNINDEXED) if stamp < RELAY else NOBODY


def restamped(stamps: list[i64], renamed: dict[int, int]) -> list[i64]:
    """The stamps of the same abilities, once some cards have new refs."""
    result: list[i64] = []
    for stamp in stamps:
        old = unindexed_holder(stamp)
        new: i64 = renamed.get(old, old)
        result.append(stamp + (new - old) * 2 * MAX_UNINDEXED)
    return result


def _own_hooks(world: World) -> None:
    if world.hooks_shared:
        world.all_hooks = world.all_hooks.copy()
        world.hooks = world.hooks.copy()
        world.hooks_shared = False


def _set_channel(world: World, channel: i64, hooks: list[Hook]) -> None:
    _own_hooks(world)
    world.hooks[channel] = hooks
    world.effort += len(hooks) >> 2
    if world.rules.is_vital[channel]:
        world.suspect_all()
        world.dynamic_vitals = has_dynamic_vitals(world)


def has_dynamic_vitals(world: World) -> bool:
    for channel in world.rules.vital_channels:
        for hook in world.hooks[channel]:
            if not hook.ability.is_constant:
                return True
    return False


def suppress(world: World, stamps: list[i64]) -> None:
    """Takes just these hooks out of their channels. They keep their age, and may come back."""
    if stamps == world.suppressed:
        return
    changed = set(stamps) ^ set(world.suppressed)
    world.suppressed = stamps
    for channel in sorted({h.ability.channel for h in world.all_hooks if h.stamp in changed}):
        _set_channel(world, channel, indexed(world, channel))


def indexed(world: World, channel: i64) -> list[Hook]:
    lost = set(world.suppressed)
    own = [h for h in world.all_hooks if h.ability.channel == channel and h.stamp not in lost]
    return world.config.first_hooks[channel] + own


def frame_for(ability: Ability, controller: i64, source: i64, known: Frame | None) -> Frame:
    """It shares the locals of `known`, if that is a frame of the same card."""
    frame = ability.start(controller, source)
    if known is not None and known.program.locals is ability.locals:
        frame.inherit(known)
    return frame


def add_hook(
    world: World, ability: Ability, controller: i64, source: i64, known: Frame | None, until: str
) -> None:
    """Puts an ability in force, held by its source."""
    install_hook(world, ability, frame_for(ability, controller, source, known), source, until)


def install_hook(world: World, ability: Ability, frame: Frame, holder: i64, until: str) -> None:
    world.stamps += 1
    hook = Hook(ability, frame, holder, world.stamps, until)
    if until != LASTING:
        world.timed = True
    if hook.names_things():
        world.delayed = True
    hooks = world.hooks[ability.channel].copy()
    hooks.append(hook)
    _set_channel(world, ability.channel, hooks)
    world.all_hooks.append(hook)


def hook_up(world: World, obj: Obj, abilities: list[Ability]) -> None:
    for ability in abilities:
        add_hook(world, ability, obj.controller, obj.ref, obj.frame, LASTING)


def unhook(world: World, holder: i64) -> None:
    """Ends all that an object or a seat holds."""
    world.effort += len(world.all_hooks) >> 2
    for hook in world.all_hooks:
        if hook.holder == holder:
            end_hooks(world, [each for each in world.all_hooks if each.holder == holder])
            return


def remove_hook(world: World, ended: Hook) -> None:
    end_hooks(
        world, [hook for hook in world.hooks[ended.ability.channel] if hook.stamp == ended.stamp]
    )


def end_hooks(world: World, ended: list[Hook]) -> None:
    """Takes hooks, given oldest first, out of force."""
    if not ended:
        return
    channels: list[i64] = []
    for hook in ended:
        if hook.ability.channel not in channels:
            channels.append(hook.ability.channel)
    for channel in channels:
        _set_channel(world, channel, _without(world.hooks[channel], ended))
    world.all_hooks = _without(world.all_hooks, ended)
    world.effort += len(world.all_hooks) >> 2


def _without(hooks: list[Hook], ended: list[Hook]) -> list[Hook]:
    """Both lists are oldest first, so one pass over each will do."""
    kept: list[Hook] = []
    at: i64 = 0
    for hook in hooks:
        while at + 1 < len(ended) and ended[at].stamp < hook.stamp:
            at += 1
        if not ended or ended[at] is not hook:
            kept.append(hook)
    return kept


def expire(world: World, until: str) -> None:
    """Ends every hook of one duration."""
    if world.config.alters:
        expire_carried(world, until)
    if not world.timed:
        return
    timed = [hook for hook in world.all_hooks if hook.until != LASTING]
    ended = [hook for hook in timed if hook.until == until]
    world.timed = len(ended) < len(timed)
    end_hooks(world, ended)
    for hook in ended:
        hook.ability.expired(world, hook.frame)


def forget_departed(world: World) -> None:
    """With the stack empty, only the history and hooks that name things read what has left (K8)."""
    if not world.delayed:
        world.departed.clear()
        return
    needed: list[i64] = []
    for hook in world.all_hooks:
        if hook.names_things():
            needed += hook.frame.refs()
    world.effort += len(world.history) >> 2
    for past in world.history:
        needed += [past.event.subject, past.event.source, past.event.target]
    world.delayed = len(needed) > 0
    kept = set(needed)
    world.departed = {serial: obj for serial, obj in world.departed.items() if obj.ref in kept}


def transfer_hooks(world: World, ref: i64, controller: i64) -> None:
    """Gives the abilities of an object to its new controller. They keep their age and uses."""
    for hook in [
        each for each in world.all_hooks if each.holder == ref and each.frame.source == ref
    ]:
        frame = hook.frame.copy()
        frame.controller = controller
        _set_channel(world, hook.ability.channel, replace_frame(world, hook, frame))


def replace_frame(world: World, old: Hook, frame: Frame) -> list[Hook]:
    """Gives a hook another frame, and returns its channel."""
    _own_hooks(world)
    new = Hook(old.ability, frame, old.holder, old.stamp, old.until)
    channel = [new if hook is old else hook for hook in world.hooks[old.ability.channel]]
    world.hooks[old.ability.channel] = channel
    world.all_hooks[world.all_hooks.index(old)] = new
    world.effort += len(world.all_hooks) >> 2
    return channel
