"""Experience, talents and overflow (M44 to M48)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.verbs.counters import change_value
from spellstack.effects.verbs.damage import deal_damage
from spellstack.games.metamancers.definitions import (
    AETHEREAL,
    PLAYED_FROM_HAND,
    TALENT,
    TALENTS,
    XP,
    MetaCard,
    card_of,
    metamancer_of,
)
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY, PASS, PICK, PLAY, capped, make_option, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import enter_play, move
from spellstack_wire.views import Option

AETHER: Final = "aether"
SLOTS_BY_LEVEL: Final = {1: 2, 2: 2, 3: 1}
FULL_SET: Final = 5

BOUGHT: Final = EventKind("buy", "{seat} buys the talent {subject} for {amount} experience.")
OVERFLOWED: Final = EventKind("overflow", "{seat}'s experience overflows.")


def talents_in_play(world: World, seat: i64) -> list[MetaCard]:
    return [card_of(o) for o in world.play if o.card.type_bit == TALENT and o.controller == seat]


def fits(talent: MetaCard, learned: list[MetaCard]) -> bool:
    """Whether a talent can join those in play (M46, M47)."""
    levels = [other.level for other in learned]
    if levels.count(talent.level) >= SLOTS_BY_LEVEL[talent.level]:
        return False
    for other in learned:
        schools = (talent.school, other.school)
        if talent.school != other.school and ("" not in schools or AETHER in schools):
            return False
    return talent.school != AETHER or talent.level == 1 or talent.level - 1 in levels


@final
class EarnExperience(Op):
    def run(self, world: World, frame: Frame) -> None:
        if world.turn > 1:
            for seat in world.seats_from(world.active):
                if world.value(seat, PLAYED_FROM_HAND):
                    change_value(world, seat, XP, 1)


@final
class BuyTalents(Choice):
    def needed(self, world: World, frame: Frame) -> bool:
        return len(self.options(world, frame)) > 1

    def options(self, world: World, frame: Frame) -> list[i64]:
        seat = frame.controller
        xp = world.value(seat, XP)
        options = [PASS]
        offered: list[MetaCard] = []
        for obj in world.cards(TALENTS, seat):
            talent = card_of(obj)
            if talent.type_bit != TALENT or talent.xp > xp or talent in offered:
                continue
            if fits(talent, talents_in_play(world, seat)):
                offered.append(talent)
                options.append(make_option(PICK, obj.ref))
        return options

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option == PASS:
            return
        frame.repeat()
        obj = world.get(value_of(option))
        price = card_of(obj).xp
        world.add_value(frame.controller, XP, -price)
        record(world, Event(BOUGHT, frame.controller, obj.ref, NOBODY, price))
        enter_play(world, move(world, obj, PLAY))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"You have {observer.world.value(frame.controller, XP)} experience. Buy a talent?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option("done", "buy nothing more")
        thing = observer.thing(value_of(option))
        price = card_of(observer.world.get(value_of(option))).xp
        return Option("buy", f"buy {thing.name} for {price} experience", thing.card, thing)


@final
class Overflow(Choice):
    """A player with several opponents chooses which one takes the damage (M61)."""

    def __init__(self, path: str, slot: i64) -> None:
        super().__init__(path, "choose")
        self.slot = slot  # The players who have chosen.

    def _is_due(self, world: World, frame: Frame, seat: i64) -> bool:
        if world.value(seat, XP) <= 0 or len(talents_in_play(world, seat)) != FULL_SET:
            return False
        return seat not in frame.slots[self.slot]

    def run(self, world: World, frame: Frame) -> None:
        for seat in world.seats_from(world.active):
            if not self._is_due(world, frame, seat):
                continue
            if len(world.seats_from(seat)) > 2:
                frame.repeat()
                world.ask(seat, self.options(world, frame))
                return
            _overflow(world, seat, world.next_in(seat))

    def seat(self, world: World, frame: Frame) -> i64:
        return next(s for s in world.seats_from(world.active) if self._is_due(world, frame, s))

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(PICK, seat) for seat in world.seats_from(self.seat(world, frame))[1:]]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat = self.seat(world, frame)
        frame.add(self.slot, seat)
        frame.repeat()
        _overflow(world, seat, value_of(option))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Your experience overflows. Who takes the damage?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        victim = observer.thing(value_of(option))
        return Option("choose", f"overflow at {victim.name}", targets=(victim,), intent="harm")


def _overflow(world: World, seat: i64, victim: i64) -> None:
    record(world, Event(OVERFLOWED, seat))
    damage = capped(world.value(seat, XP) * world.config.options["overflow_damage"])
    deal_damage(world, seat, metamancer_of(world, seat).ref, victim, damage, [AETHEREAL])
