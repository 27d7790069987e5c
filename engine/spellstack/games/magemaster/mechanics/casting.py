"""Casting: level, ingredient, scrolls, range and a Mage's doubling (G21 to G26)."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.card_costs import CardCost
from spellstack.effects.abilities.prices import ChooseX, Requirement
from spellstack.effects.queries.criteria import Criterion
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Amount
from spellstack.effects.verbs.removal import SPENT
from spellstack.games.adventure.cards import try_discard
from spellstack.games.adventure.pawns import place_of
from spellstack.games.adventure.rules import CASTS
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import map_of
from spellstack.games.magemaster.definitions import MAGE, RANK, MageCard, card_of
from spellstack.games.magemaster.mechanics.players import foe_of, level_of
from spellstack.kernel.choices import Commit
from spellstack.kernel.events import Event, emit
from spellstack.kernel.hooks import hook_up, remove_hook
from spellstack.kernel.objects import TOKEN, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import NO_VALUES, Frame, Op
from spellstack.kernel.refs import NOBODY, NUMBER, STACK, capped, is_seat, make_option, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, is_kept_in_play
from spellstack_wire.views import Option

NO_SCROLL: Final = 0


def casting_frame(world: World, seat: i64, source: Obj) -> Frame:
    """The draft of a spell in the spellbook, or of the one that a scroll casts."""
    card = card_of(source)
    spell = cast(MageCard, world.config.cards[card.casts]) if card.casts else card
    assert spell.program is not None
    frame = spell.program.start(seat, source.ref)
    if card.casts and spell.scroll_slot != NOBODY:
        frame.set_one(spell.scroll_slot, card.level)
    return frame


def held_ingredient(world: World, seat: i64, card_id: str) -> Obj | None:
    for obj in world.play:
        if _is_ingredient(obj, seat, card_id):
            return obj
    return None


def _is_ingredient(obj: Obj, seat: i64, card_id: str) -> bool:
    is_in_pouch = obj.controller == seat and obj.card.type_bit == definitions.INGREDIENT
    return is_in_pouch and obj.card.id == card_id


def _is_picked(frame: Frame, obj: Obj) -> bool:
    for cost in frame.program.payers:
        if isinstance(cost, CardCost) and obj.ref in frame.slots[cost.slot]:
            return True
    return False


@final
class ChooseLevel(ChooseX):
    def __init__(self, node: Node, spell: MageCard) -> None:
        super().__init__(node)
        self.spell = spell

    def most(self, world: World, frame: Frame) -> i64:
        return level_of(world, frame.controller)

    def options(self, world: World, frame: Frame) -> list[i64]:
        written = frame.number(self.spell.scroll_slot)
        if written != NO_SCROLL:
            return [make_option(NUMBER, written)]
        return [make_option(NUMBER, x + 1) for x in range(self.most(world, frame))]

    def shown(self, frame: Frame) -> dict[str, int]:
        level = frame.number(self.slot)
        return {"x": level, "level": level} if level else NO_VALUES

    def announced(self, frame: Frame) -> str:
        return f"level {frame.number(self.slot)}" if frame.slots[self.slot] else ""

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose the level of {self.spell.name}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        return self.about(observer, frame, f"level {value_of(option)}", str(value_of(option)))


@final
class CastingCost(Requirement):
    """A spell needs its level and uses up its ingredient (G24), or else uses up a scroll (G25)."""

    def __init__(self, spell: MageCard, has_fixed_level: bool) -> None:
        super().__init__("casting")
        self.spell = spell
        self.has_fixed_level = has_fixed_level

    def possible(self, world: World, frame: Frame) -> bool:
        spell, seat = self.spell, frame.controller
        if frame.number(spell.scroll_slot) != NO_SCROLL:
            return self._used_up(world, frame) is not None
        if spell.ingredient and self._used_up(world, frame) is None:
            return False
        return level_of(world, seat) >= spell.level

    def _used_up(self, world: World, frame: Frame) -> Obj | None:
        """The scroll, or an ingredient. No card pays two costs (K28)."""
        is_read = frame.number(self.spell.scroll_slot) != NO_SCROLL
        for obj in world.play:
            fits = obj.ref == frame.source
            if not is_read:
                fits = _is_ingredient(obj, frame.controller, self.spell.ingredient)
            if fits and not is_kept_in_play(world, obj, SPENT) and not _is_picked(frame, obj):
                return obj
        return None

    def pay(self, world: World, frame: Frame) -> None:
        used = self._used_up(world, frame)
        if used is not None:
            try_discard(world, [used], SPENT, frame.source)

    def shown(self, frame: Frame) -> dict[str, int]:
        values: dict[str, int] = {"level": self.spell.level} if self.has_fixed_level else {}
        if frame.number(self.spell.scroll_slot) != NO_SCROLL:
            values["scroll"] = 1
        return values

    def announced(self, frame: Frame) -> str:
        words = [f"level {self.spell.level}"] if self.has_fixed_level else []
        if frame.number(self.spell.scroll_slot) != NO_SCROLL:
            words.insert(0, "from a scroll")
        return "; ".join(words)

    def obstacle(self, world: World, frame: Frame) -> str:
        if frame.number(self.spell.scroll_slot) != NO_SCROLL:
            return "the scroll cannot be spent"
        level = level_of(world, frame.controller)
        if level < self.spell.level:
            return f"it is of level {self.spell.level}, and you are of level {level}"
        return f"it needs {world.config.cards[self.spell.ingredient].name}"


@final
class PushSpell(Commit):
    """The spellbook keeps its card: what is cast is a token."""

    def perform(self, world: World, frame: Frame) -> None:
        if world.has_room():
            item = create(world, world.config.cards[frame.program.card], frame.controller, STACK)
            item.flags = TOKEN
            frame.source = frame.item = item.ref
            item.frame = frame
            hook_up(world, item, item.card.stack_abilities)
            emit(world, Event(CASTS, frame.controller, item.ref))


def reaches(world: World, seat: i64, place: i64) -> bool:
    """G21 to G23."""
    rank, own = world.value(seat, RANK), place_of(world, seat)
    if own == NOBODY or place == NOBODY:
        return False
    if rank == MAGE or own == place:
        return True
    hex_map = map_of(world)
    if rank == definitions.SORCERER and hex_map.landmass[own] == hex_map.landmass[place] != 0:
        return True
    return hex_map.grid.in_sight(own, place)


@final
class InRange(Criterion):
    """What every target of a spell or an item must pass. A scroll reaches anywhere (G25)."""

    def __init__(self, scroll_slot: i64) -> None:
        super().__init__("", "")
        self.scroll_slot = scroll_slot

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return self.passes_seat(world, frame, obj.host if is_seat(obj.host) else obj.controller)

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        if self.scroll_slot != NOBODY and frame.number(self.scroll_slot) != NO_SCROLL:
            return True
        return reaches(world, frame.controller, place_of(world, seat))


@final
class SpellAmount(Amount):
    """An amount of a spell (G23)."""

    def __init__(self, plain: Amount) -> None:
        super().__init__(plain.text)
        self.stand_for(plain)
        self.opposite, self.counted = plain.opposite, plain.counted
        self.plain = plain

    def value(self, world: World, frame: Frame) -> i64:
        amount = self.plain.value(world, frame)
        if world.value(frame.controller, RANK) == MAGE:
            return capped(2 * amount)
        return amount


@final
class EndSpellEncounter(Op):
    """A spell at another player is an encounter: what they took against it wears off (G19)."""

    def run(self, world: World, frame: Frame) -> None:
        if not world.timed:
            return
        for seat in frame.targets():
            if is_seat(seat) and seat != frame.controller and foe_of(world, seat) == NOBODY:
                for hook in world.all_hooks.copy():
                    if hook.until == definitions.END_OF_ENCOUNTER and hook.frame.controller == seat:
                        remove_hook(world, hook)
