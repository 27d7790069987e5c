"""Tells whether two worlds hold the same position, however each of them came to it."""

from typing import Any

import msgspec

from spellstack.games.registry import Definition
from spellstack.kernel.objects import Card
from spellstack.kernel.savefile import SavedFrame, SavedObject
from spellstack.kernel.saving import END, Codec
from spellstack.kernel.world import World

X = "cost:x"


def essence(definition: Definition, world: World) -> Any:
    """Its saved form, less the ids of its objects and what no rule will look at again."""
    saved = Codec(world.config).save(world)
    objects = [*saved.objects, *saved.departed, *saved.resolved]
    frames = [*saved.frames, *saved.waiting, *(hook.frame for hook in saved.hooks)]
    for obj in objects:
        card = world.config.cards[obj.card]
        _trim_object(definition, obj, card)
        frames += [obj.frame] if obj.frame else []
    for frame in frames:
        if frame.card and frame.program:
            _trim_ability(frame, world.config.cards[frame.card])
    stamps = {hook.stamp: at for at, hook in enumerate(saved.hooks)}
    saved.used = [stamps.get(stamp, -1) for stamp in saved.used]
    for hook in saved.hooks:
        hook.stamp = 0
    saved.serials = saved.stamps = saved.work = 0
    return _renumbered(msgspec.to_builtins(saved), {})


def remembered(card: Card) -> set[str]:
    """The choices of its play that still matter once it is in play, by their locals' names."""
    names = {X}
    for program in card.programs.values():
        if program is not card.program:
            names.update(program.locals.names[slot] for slot in program.reads_locals)
    return names


def _trim_object(definition: Definition, obj: SavedObject, card: Card) -> None:
    if obj.home.rpartition(".")[2] not in definition.deck_sections:
        obj.home = ""
    frame = obj.frame
    if frame is not None and not frame.program and obj.ref.startswith("play#"):
        _keep(frame, remembered(card))
        chosen = frame.things or any(map(any, frame.numbers.values()))
        obj.frame = SavedFrame(card.id, "", END) if chosen else None
        if obj.frame is not None:
            obj.frame.things, obj.frame.numbers = frame.things, frame.numbers


def _trim_ability(frame: SavedFrame, card: Card) -> None:
    """It began with a copy of all the locals of its card's play."""
    own = {name for name in [*frame.things, *frame.numbers] if name.startswith(frame.program)}
    _keep(frame, own | remembered(card))


def _keep(frame: SavedFrame, names: set[str]) -> None:
    frame.things = {name: refs for name, refs in frame.things.items() if name in names}
    frame.numbers = {name: each for name, each in frame.numbers.items() if name in names}


def _renumbered(value: Any, numbers: dict[str, int]) -> Any:
    """Refs such as "p1.hand#41" are numbered in the order in which they come up."""
    if isinstance(value, dict):
        return {key: _renumbered(item, numbers) for key, item in value.items()}
    if isinstance(value, list):
        return [_renumbered(item, numbers) for item in value]
    if isinstance(value, str) and "#" in value:
        return value.partition("#")[0], numbers.setdefault(value, len(numbers))
    return value
