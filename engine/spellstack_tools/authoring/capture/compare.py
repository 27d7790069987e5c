"""Tells whether two worlds hold the same position, however each of them came to it."""

from bisect import bisect_right
from typing import Any

import msgspec

from spellstack.effects.abilities import assembly
from spellstack.game import catalogue_of
from spellstack.kernel.config import Config
from spellstack.kernel.layers import GIVEN_BY
from spellstack.kernel.savefile import Position, SavedFrame, SavedObject
from spellstack.kernel.serializer import END, Serializer
from spellstack.kernel.world import World
from spellstack.loading.definition import Definition
from spellstack.staging.names import common_zones
from spellstack.text import words_in

X = "cost:x"
_OF_THE_PLAY = ("", "cost", *assembly.FIELDS)  # The keys of a card under which its play is written.


def canonical_state(definition: Definition, world: World) -> Any:
    """Its saved form, less the ids of its objects and what no rule will look at again."""
    saved = Serializer(world.config).save(world)
    frames = [*saved.frames, *saved.waiting, *(hook.frame for hook in saved.hooks)]
    for obj in [*saved.objects, *saved.departed, *saved.resolved]:
        _trim_object(definition, world, obj)
        frames += [obj.frame] if obj.frame else []
    for frame in frames:
        if frame.card and _key_of(frame.program) not in _OF_THE_PLAY:
            _forget(world, frame)  # An ability begins with all the locals of its card's play.
    _rank_stamps(saved)
    saved.serials = saved.stamps = saved.work = 0
    saved.run = None
    return _renumbered(msgspec.to_builtins(saved), {}), _cards_to_pick_from(world.config)


def _cards_to_pick_from(config: Config) -> list[str]:
    """Those that a player could name, or a pool could give, wherever they are."""
    cards = config.sorted_cards
    pools = [pool for card in cards for pool in card.pools]
    return [c.id for c in cards if config.names_cards or any(pool.takes(c) for pool in pools)]


def _rank_stamps(saved: Position) -> None:
    """Only their order matters, so each becomes the number of hooks that are no newer."""
    stamps = [hook.stamp for hook in saved.hooks]
    saved.used = [bisect_right(stamps, stamp) if stamp in stamps else -1 for stamp in saved.used]
    saved.suppressed = [bisect_right(stamps, stamp) for stamp in saved.suppressed]
    for hook in saved.hooks:
        hook.stamp = 0
        if hook.until.startswith(GIVEN_BY):
            giver, _, rest = hook.until.removeprefix(GIVEN_BY).partition(" ")
            hook.until = f"{GIVEN_BY}{bisect_right(stamps, int(giver))} {rest}"
    for obj in [*saved.objects, *saved.departed, *saved.resolved]:
        if altered := obj.altered:
            altered.lost_at = altered.lost_at and bisect_right(stamps, altered.lost_at) + 1
            for effect in altered.effects:
                effect.stamp = bisect_right(stamps, effect.stamp)


def is_remembered(world: World, card: str, local: str) -> bool:
    """Whether a local may matter once its card is in play: if the rest of the card names it."""
    if local == X or _key_of(local) not in _OF_THE_PLAY:
        return True
    if not _key_of(local):  # The game's own, such as a slot: no card can name it.
        return False
    game = world.config.game
    raw = catalogue_of(game).cards[card].raw
    rest = [value for key, value in raw.items() if key not in _OF_THE_PLAY]
    return local.rpartition(":")[2] in words_in([rest, *game.setup.keywords, *game.setup.effects])


def tracked_home_zones(definition: Definition) -> list[str]:
    shared_decks = [name for name, zone in common_zones(definition).items() if zone.arranged]
    return [*definition.deck_sections, *shared_decks]


def _key_of(path: str) -> str:
    return path.partition(":")[0].partition(".")[0]


def _trim_object(definition: Definition, world: World, obj: SavedObject) -> None:
    if obj.home.rpartition(".")[2] not in tracked_home_zones(definition):
        obj.home = ""
    frame = obj.frame
    if frame is not None and not frame.program and obj.ref.startswith("play#"):
        _forget(world, frame)
        chosen = SavedFrame(frame.card, "", END, things=frame.things, numbers=frame.numbers)
        obj.frame = chosen if frame.things or frame.numbers else None


def _forget(world: World, frame: SavedFrame) -> None:
    kept = {n for n in [*frame.things, *frame.numbers] if is_remembered(world, frame.card, n)}
    frame.things = {name: refs for name, refs in frame.things.items() if name in kept}
    frame.numbers = {name: each for name, each in frame.numbers.items() if name in kept}


def _renumbered(value: Any, numbers: dict[str, int]) -> Any:
    """Refs such as "p1.hand#41" are numbered in the order in which they come up."""
    if isinstance(value, dict):
        return {key: _renumbered(item, numbers) for key, item in value.items()}
    if isinstance(value, list):
        return [_renumbered(item, numbers) for item in value]
    if isinstance(value, str) and "#" in value:
        return value.partition("#")[0], numbers.setdefault(value, len(numbers))
    return value
