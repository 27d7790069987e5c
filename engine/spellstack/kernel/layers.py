"""What each card in play is, and which abilities it has (K30). Numbers come later: see K14.

The result is written to the objects and to the index of hooks, so reading it costs nothing.
"""

from typing import Final, cast, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.alterations import (
    LAYERED,
    Layer,
    alter,
    base_of,
    carried_by,
    drop_if_plain,
    form_of,
    varied,
)
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.hooks import Hook, add_hook, end_hooks, hook_up, suppress
from spellstack.kernel.modifiers import MAX_NESTING
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.programs import GRANTED, PRINTED, Ability, Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import NO_HOOKS, World

CONTINUOUS: Final = new_channel()
GIVEN_BY: Final = "given by "  # It begins the duration of each hook that a layer gives.
MAX_PASSES: Final = 4  # An ability that a layer gives may be a layer itself.


@mypyc_attr(allow_interpreted_subclasses=True)
class Continuous(Ability):
    """A static ability that keeps something so, such as a card in view. It runs at each update."""

    def maintain(self, world: World, frame: Frame) -> None:
        raise NotImplementedError


def update_layers(world: World) -> None:
    if not world.config.has_layers:
        return
    for _ in range(MAX_PASSES):
        if not world.spend_effort(len(world.play) >> 4):
            return
        layers = world.hooks[LAYERED]
        _update(world)
        if world.hooks[LAYERED] is layers:
            break
    for hook in world.hooks[CONTINUOUS]:
        cast(Continuous, hook.ability).maintain(world, hook.frame)


def is_layer_effect(hook: Hook) -> bool:
    """Whether it is a layer that an effect has left on a card, or an ability that a layer gives."""
    layer = hook.ability
    return hook.until.startswith(GIVEN_BY) or (isinstance(layer, Layer) and not layer.is_static)


def _layer(hook: Hook) -> Layer:
    return cast(Layer, hook.ability)


def _stamp_of(hook: Hook) -> i64:
    return hook.stamp


@final
class _Subject:
    """One object in play, and the layers that are found to apply to it, oldest first."""

    def __init__(self, world: World, position: i64, own: list[Hook]) -> None:
        self.position = position
        self.before: Obj = world.play[position]
        ref = self.before.ref
        self.layers = own.copy()
        for index, each in enumerate(carried_by(self.before)):
            layer = each.frame.program
            if isinstance(layer, Layer):
                self.layers.append(Hook(layer, each.frame, ref, each.stamp, f"effect {index}"))
        self.losses = [hook for hook in self.layers if _layer(hook).loses]
        self.layers.sort(key=_stamp_of)
        self.form = form_of(world.config, self.before, [hook.frame for hook in self.layers])
        self._show(world)

    def add(self, world: World, hook: Hook) -> None:
        self.layers = sorted([*self.layers, hook], key=_stamp_of)
        if _layer(hook).loses:
            self.losses.append(hook)
        self._show(world)

    def _show(self, world: World) -> None:
        """Later layers see it as it is so far."""
        world.effort += len(self.layers)
        card = varied(world.config, self.form, [hook.frame for hook in self.layers])
        lost_at: i64 = 0
        for hook in self.losses:
            if _layer(hook).loses_all:
                lost_at = max(hook.stamp, 1)
        obj, altered = self.before, self.before.altered
        if card is not obj.card or lost_at != (0 if altered is None else altered.lost_at):
            obj = obj.copy()
            alter(obj).lost_at = lost_at
            obj.card = card
            drop_if_plain(obj)
        world.play[self.position] = obj

    def has_lost(self, world: World, ability: Ability, gained_at: i64) -> bool:
        world.effort += len(self.losses)
        for hook in self.losses:
            layer = _layer(hook)
            is_named = layer.loses_all or ability.keyword in layer.keywords
            is_named = is_named or (layer.loses_printed and ability.origin == PRINTED)
            if is_named and (hook.stamp > gained_at or ability.origin == PRINTED):
                return True
        return False

    def has_lost_hook(self, world: World, hook: Hook) -> bool:
        can_be_lost = hook.ability.origin in (PRINTED, GRANTED) and world.spend_effort(0)
        return can_be_lost and self.has_lost(world, hook.ability, hook.stamp)


def _subjects(world: World, has_statics: bool) -> list[_Subject]:
    """Those in play that a layer may apply to, or did."""
    own: dict[int, list[Hook]] = {}
    for hook in world.hooks[LAYERED]:
        if not _layer(hook).is_static:
            own.setdefault(hook.frame.source, []).append(hook)
    subjects: list[_Subject] = []
    for position in range(len(world.play)):
        obj = world.play[position]
        if has_statics or obj.altered is not None or obj.ref in own:
            subjects.append(_Subject(world, position, own.get(obj.ref, NO_HOOKS)))
    world.effort += len(subjects) + len(world.hooks[LAYERED])
    return subjects


def _update(world: World) -> None:
    subjects = _subjects(world, any(_layer(hook).is_static for hook in world.hooks[LAYERED]))
    for subject in subjects:
        if subject.form is not base_of(subject.before.card):
            _swap_printed_abilities(world, subject.before, subject.form)
    by_ref = {subject.before.ref: subject for subject in subjects}
    statics = [hook for hook in world.hooks[LAYERED] if _layer(hook).is_static]
    for rank in range(3):
        # Types and losses decide the numbers, and so cannot depend on them.
        world.nesting = MAX_NESTING if rank < 2 else 0
        for hook in statics:
            source = by_ref.get(hook.holder)
            if _rank(_layer(hook)) != rank or not world.spend_effort(0):
                continue
            if source is None or not source.has_lost_hook(world, hook):
                _apply_static(world, hook, subjects)
        if rank == 1:
            _suppress_lost(world, by_ref)
    _give_abilities(world, subjects)


def _rank(layer: Layer) -> i64:
    """Types come first, then what takes abilities away, then what gives them."""
    if layer.types or layer.subtypes:
        return 0
    return 1 if layer.loses else 2


def _apply_static(world: World, hook: Hook, subjects: list[_Subject]) -> None:
    found: list[_Subject] = []
    for subject in subjects:
        world.reading_of = subject.before.ref
        if world.spend_effort(1) and _layer(hook).applies(world, hook.frame, subject.before.ref):
            found.append(subject)
    world.reading_of = NOBODY
    for subject in found:
        world.note(hook.ability)
        subject.add(world, hook)


def _swap_printed_abilities(world: World, obj: Obj, form: Card) -> None:
    world.effort += len(world.all_hooks) >> 2
    own = [hook for hook in world.all_hooks if hook.holder == obj.ref]
    end_hooks(world, [hook for hook in own if hook.ability.origin == PRINTED])
    if obj.ref not in world.entering:
        hook_up(world, obj, form.abilities)
    world.suspect_all()


def _suppress_lost(world: World, subjects: dict[int, _Subject]) -> None:
    lost: list[i64] = []
    for hook in world.all_hooks:
        subject = subjects.get(hook.holder)
        is_layer = hook.ability.channel == LAYERED
        if subject is not None and not is_layer and subject.has_lost_hook(world, hook):
            lost.append(hook.stamp)
    world.effort += len(world.all_hooks) >> 2
    suppress(world, lost)


def _give_abilities(world: World, subjects: list[_Subject]) -> None:
    given: dict[tuple[int, str, Ability], Hook] = {
        (hook.holder, hook.until, hook.ability): hook
        for hook in world.all_hooks
        if hook.until.startswith(GIVEN_BY)
    }
    for subject in subjects:
        obj = subject.before
        if obj.controller == NOBODY:  # An ability needs a controller.
            continue
        for hook in subject.layers:
            until = f"{GIVEN_BY}{hook.stamp} {hook.until}".rstrip()
            for ability in _layer(hook).given(world, hook.frame):
                if not world.spend_effort(1) or subject.has_lost(world, ability, hook.stamp):
                    continue
                if given.pop((obj.ref, until, ability), None) is None:
                    add_hook(world, ability, obj.controller, obj.ref, hook.frame, until)
    end_hooks(world, list(given.values()))
