"""Stats as they stand: the printed number, then what sets, adds, multiplies and bounds (K14)."""

from typing import Final, cast

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.alterations import carried_by, restore_face, show_played_face
from spellstack.kernel.definitions import Stat
from spellstack.kernel.hooks import LASTING, RELAY, TRANSIENT, Hook
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.programs import Ability, Frame, Locals
from spellstack.kernel.refs import MAX_AMOUNT, capped
from spellstack.kernel.world import World

SET: Final = 0
ADD: Final = 1
MULTIPLY: Final = 2
AT_LEAST: Final = 3
LAYER_NAMES: Final = ["set", "add", "multiply", "at_least"]

MAX_NESTING: Final = 2
INACTIVE: Final = 1 << 62
MIN_EFFORT_TO_CACHE: Final = 16  # In effort.
HIGH_COST: Final = 10_000  # A cost that no discount brings down to 0.
NO_STATS: Final[dict[int, int]] = {}


@mypyc_attr(allow_interpreted_subclasses=True)
class Modifier(Ability):
    def __init__(self, card: str, path: str, locals_: Locals, stat: Stat, layer: i64) -> None:
        super().__init__(card, path, locals_, stat.channel)
        self.stat = stat
        self.layer = layer
        self.overrides = False  # What older effects have done to the stat no longer counts.

    def applies(self, world: World, frame: Frame, ref: i64) -> bool:
        raise NotImplementedError

    def holds(self, world: World, frame: Frame) -> bool:
        """Its condition, which is the same whatever it applies to."""
        return True

    def operand(self, world: World, frame: Frame) -> i64:
        raise NotImplementedError


def stat_of(world: World, obj: Obj, stat: Stat) -> i64:
    printed = obj.card.printed(stat)
    last = obj.last_stats
    if last is not None:
        return last.get(stat.channel, printed)
    return modified(world, obj.ref, stat, printed)


def modified(world: World, ref: i64, stat: Stat, base: i64) -> i64:
    """`base` under the modifiers of one stat that apply to a seat or an object."""
    hooks = world.hooks[stat.channel]
    return _apply_modifiers(world, hooks, ref, stat, base) if hooks else base


def _apply_modifiers(world: World, hooks: list[Hook], ref: i64, stat: Stat, base: i64) -> i64:
    world.has_read_stat = True
    # A modifier that looks at the very number that it changes, or too deep, sees the printed one.
    if world.nesting == MAX_NESTING or (world.reading == stat.channel and world.reading_of == ref):
        return base
    if not world.spend_effort(len(hooks)):
        return base
    if world.config.alters:
        hooks = _not_overridden(_with_alterations(world, hooks, ref, stat), ref)
    outer, outer_of = world.reading, world.reading_of
    world.reading, world.reading_of = stat.channel, ref
    world.nesting += 1
    added: i64 = 0
    factor: i64 = 1
    least: i64 = -MAX_AMOUNT
    for hook in hooks:
        modifier = cast(Modifier, hook.ability)
        if modifier.applies(world, hook.frame, ref):
            operand = _operand(world, hook, modifier)
            if operand == INACTIVE:
                continue
            if modifier.layer == SET:
                base = operand
            elif modifier.layer == ADD:
                added += operand
            elif modifier.layer == MULTIPLY:
                factor = capped(factor * operand)
            elif operand > least:
                least = operand
    world.nesting -= 1
    world.reading, world.reading_of = outer, outer_of
    result = capped(capped(base + added) * factor)
    return result if result > least else least


def _with_alterations(world: World, hooks: list[Hook], ref: i64, stat: Stat) -> list[Hook]:
    """Adds the modifiers that a card carries, and leaves out the keywords that it has lost."""
    hooks = hooks[1:] if hooks[0].stamp == RELAY else hooks
    obj = world.find(ref)
    altered = None if obj is None else obj.altered
    if obj is None or altered is None:
        return hooks
    since = altered.lost_at if stat.keyword and altered.lost_at else RELAY
    dated = [(int(hook.stamp), hook) for hook in hooks if hook.stamp >= since]
    for each in carried_by(obj):
        modifier = each.frame.program
        if isinstance(modifier, Modifier) and modifier.channel == stat.channel:
            frame = each.frame.copy()
            frame.source = ref
            if each.stamp >= since:
                dated.append((each.stamp, Hook(modifier, frame, ref, TRANSIENT, each.until)))
    for given in obj.card.given:
        if given.channel == stat.channel and not given.zones:
            own = Hook(given, given.start(obj.controller, ref), ref, TRANSIENT, LASTING)
            dated.append((world.stamps, own))
    world.effort += len(dated)
    return [hook for _, hook in sorted(dated, key=_date_of)]


def _not_overridden(hooks: list[Hook], ref: i64) -> list[Hook]:
    for at in range(len(hooks) - 1, 0, -1):
        if cast(Modifier, hooks[at].ability).overrides and hooks[at].frame.source == ref:
            return [hook for hook in hooks[:at] if not hook.ability.is_constant] + hooks[at:]
    return hooks


def _date_of(dated: tuple[int, Hook]) -> int:
    return dated[0]


def _operand(world: World, hook: Hook, modifier: Modifier) -> i64:
    """IDLE if its condition does not hold. A slow one is cached: see `cache_operands`."""
    operands = world.operands
    if operands is not None and hook.stamp in operands:
        return operands[hook.stamp]
    effort, had_read_stat = world.effort, world.has_read_stat
    world.has_read_stat = False
    operand: i64 = INACTIVE
    if modifier.holds(world, hook.frame):
        operand = modifier.operand(world, hook.frame)
    # If it read a stat, it may come out otherwise for another object (K14).
    is_slow = world.effort > effort + MIN_EFFORT_TO_CACHE
    if world.caches_operands and is_slow and not world.has_read_stat:
        if world.operands is None:
            world.operands = {}
        world.operands[hook.stamp] = operand
    world.has_read_stat |= had_read_stat
    return operand


def cache_operands(world: World, begins: bool) -> None:
    """Turns caching on or off around a pass over many objects, which must not change the world."""
    world.caches_operands = begins
    world.operands = None


def price_of(world: World, frame: Frame, card: Card, stat: Stat, base: i64) -> i64:
    """What the card that a frame plays costs: under its own modifiers, then those in force."""
    for ability in card.own_abilities:
        if (
            isinstance(ability, Modifier)
            and ability.applies(world, frame, frame.source)
            and ability.holds(world, frame)
        ):
            base += ability.operand(world, frame)
    if not world.hooks[stat.channel]:
        return max(base, 0)
    held = show_played_face(world, frame)
    price = modified(world, frame.source, stat, base)
    restore_face(world, held)
    return max(price, 0)


def price_factor(world: World, frame: Frame, card: Card, stat: Stat) -> i64:
    """What each point of the printed cost comes to: 2 if it is doubled, and 0 if it is set."""
    high = price_of(world, frame, card, stat, HIGH_COST)
    return price_of(world, frame, card, stat, HIGH_COST + 1) - high


def max_x(world: World, frame: Frame, card: Card, stat: Stat, held: i64) -> i64:
    """No greater X can be paid with `held`. A cost that is set leaves no room for an X."""
    if world.config.revision == 1:
        return held + max(held - modified(world, frame.source, stat, held), 0)
    factor = price_factor(world, frame, card, stat)
    if factor <= 0:
        return 0
    return max(held + HIGH_COST - price_of(world, frame, card, stat, HIGH_COST) // factor, 0)


def last_known_copy(world: World, obj: Obj) -> Obj:
    """A copy of an object that is about to leave play, with its stats fixed (K8)."""
    changed = NO_STATS
    for stat in world.rules.stats:
        if world.hooks[stat.channel]:
            if changed is NO_STATS:
                changed = {}
            changed[stat.channel] = stat_of(world, obj, stat)
    last = obj.copy()
    last.last_stats = changed
    return last
