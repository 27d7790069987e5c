"""The index of abilities in force.

Each event kind, stat and speed of activation has a channel, so nothing ever looks at an ability
that does not concern it. A channel lists its hooks oldest first, and is replaced on each change.
Clones share the whole index until one of them changes it, and so does a snapshot (K12).
"""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.world import World

TRANSIENT: Final = 0  # The stamp of a hook that is made for one event, and so is never used up.
LASTING: Final = ""  # The duration of a hook that ends only with its holder.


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


def _own_hooks(world: World) -> None:
    if world.hooks_shared:
        world.all_hooks = world.all_hooks.copy()
        world.hooks = world.hooks.copy()
        world.hooks_shared = False


def _set_channel(world: World, channel: i64, hooks: list[Hook]) -> None:
    _own_hooks(world)
    world.hooks[channel] = hooks
    world.effort += len(hooks) >> 2
    for stat in world.rules.vital_stats:
        if stat.channel == channel:
            world.suspect_all()
            world.dynamic_vitals = has_dynamic_vitals(world)


def has_dynamic_vitals(world: World) -> bool:
    for stat in world.rules.vital_stats:
        for hook in world.hooks[stat.channel]:
            if not hook.ability.is_constant:
                return True
    return False


def add_hook(
    world: World, ability: Ability, controller: i64, source: i64, known: Frame | None, until: str
) -> None:
    """Puts an ability in force, held by its source. It shares the locals of `known`."""
    frame = ability.start(controller, source)
    if known is not None and known.program.locals is ability.locals:
        frame.inherit(known)
    install_hook(world, ability, frame, source, until)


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
            _end(world, [each for each in world.all_hooks if each.holder == holder])
            return


def remove_hook(world: World, ended: Hook) -> None:
    _end(world, [hook for hook in world.hooks[ended.ability.channel] if hook.stamp == ended.stamp])


def _end(world: World, ended: list[Hook]) -> None:
    """Takes hooks, given oldest first, out of force."""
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
    if not world.timed:
        return
    timed = [hook for hook in world.all_hooks if hook.until != LASTING]
    ended = [hook for hook in timed if hook.until == until]
    world.timed = len(ended) < len(timed)
    if ended:
        _end(world, ended)
    for hook in ended:
        hook.ability.expired(world, hook.frame)


def forget_departed(world: World) -> None:
    """With the stack empty, only hooks that name things can still read what has left (K8)."""
    if not world.delayed:
        world.departed.clear()
        return
    needed: list[i64] = []
    for hook in world.all_hooks:
        if hook.names_things():
            needed += hook.frame.refs()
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
