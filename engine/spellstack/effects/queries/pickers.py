"""Questions that fill a local, such as those that pick targets or cards to discard one by one."""

from typing import Any

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries.amounts import Constant
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parts import Amount, Things
from spellstack.kernel.choices import Choice
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import PASS, PICK, is_seat, make_option, pile_of, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option


@mypyc_attr(allow_interpreted_subclasses=True)
class LocalChoice(Choice):
    """A question to the `chooser`, whose answer goes into a local."""

    def __init__(self, path: str, verb: str, chooser: Things, slot: i64) -> None:
        super().__init__(path, verb)
        self.chooser = chooser
        self.slot = slot

    def seat(self, world: World, frame: Frame) -> i64:
        return self.chooser.first(world, frame)

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.set_one(self.slot, value_of(option))


@mypyc_attr(allow_interpreted_subclasses=True)
class Pick(LocalChoice):
    """Picks `count` different things from a pool into a name; with `up_to`, perhaps fewer."""

    def __init__(self, path: str, verb: str, chooser: Things, pool: Things, name: Name) -> None:
        super().__init__(path, verb, chooser, name.slot)
        self.picks = name.slot
        self.pool = pool
        self.name = name
        self.count: Amount = Constant(1)
        self.up_to = False
        self.by_position = False  # Two copies of a card in a deck are different choices.

    def wanted(self, world: World, frame: Frame) -> i64:
        return self.count.value(world, frame)

    def intent(self) -> Any:
        return self.name.intent

    def missing(self, world: World, frame: Frame) -> i64:
        return self.wanted(world, frame) - len(frame.slots[self.slot])

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        picked = frame.slots[self.slot]
        pool = self.pool.select(world, frame)
        if not picked:
            return pool
        taken = set(picked)
        return [ref for ref in pool if ref not in taken]

    def needed(self, world: World, frame: Frame) -> bool:
        return self.missing(world, frame) > 0

    def possible(self, world: World, frame: Frame) -> bool:
        return self.up_to or len(self.candidates(world, frame)) >= self.missing(world, frame)

    def options(self, world: World, frame: Frame) -> list[i64]:
        options = [PASS] if self.up_to else []
        offered: list[Obj] = []
        for ref in self.candidates(world, frame):
            if is_seat(ref):
                if not world.is_out(ref):
                    options.append(make_option(PICK, ref))
                continue
            obj = world.find(ref)
            if obj is None:
                continue
            zone = world.config.pile_zones[pile_of(ref)]
            if not zone.shared and not (zone.arranged and self.by_position):
                if has_copy(obj, offered):
                    continue
                offered.append(obj)
            options.append(make_option(PICK, ref))
        return options

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option != PASS:
            frame.add(self.slot, value_of(option))
            if self.missing(world, frame) > 0:
                frame.repeat()

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option("done", "no more" if frame.slots[self.slot] else "none")
        ref = value_of(option)
        thing = observer.thing(ref)
        text = f"{self.verb} {observer.label(ref, observer.seat)}"
        return Option(self.verb, text, thing.card, thing, (thing,), intent=self.intent())


def are_alike(one: Obj, other: Obj) -> bool:
    """Two copies of a card in a hand or discard pile are one choice, unless either is altered."""
    is_copy = other.card is one.card and pile_of(other.ref) == pile_of(one.ref)
    return is_copy and one.altered is None and other.altered is None and one.host == other.host


def has_copy(obj: Obj, others: list[Obj]) -> bool:
    if obj.altered is not None:
        return False
    for other in others:
        if are_alike(obj, other):
            return True
    return False
