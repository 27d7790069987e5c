"""Melting (M11 to M18)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.words import (
    THE_CARD,
    EventWord,
    Narrowing,
    player_role,
)
from spellstack.games.metamancers.definitions import (
    CARD_MELT,
    CARDS_MELTED,
    JUNKYARD,
    MELT_LIMIT,
    METAL_COUNT,
    METAL_NAMES,
    METALS,
    POWDER_MELT,
    QUENCHED,
    RESOURCE_MELT,
    RESOURCES_MELTED,
    card_of,
    crucible_of,
)
from spellstack.games.metamancers.mechanics.payment import metal_values, metals_text, picked_text
from spellstack.kernel.choices import Commit, set_ops
from spellstack.kernel.events import Event, EventKind, emit
from spellstack.kernel.modifiers import modified
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import NUMBERS, Frame, Locals, Program
from spellstack.kernel.refs import NUMBER, make_option, seat_name, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import move
from spellstack_wire.views import Option

METAL_WORDS: Final = {name: index for index, name in enumerate(METAL_NAMES)}


@final
class MeltEvent(EventKind):
    """`details` holds the amount of each metal."""

    def narrate(self, observer: Observer, event: Event) -> str:
        metals = metals_text(event.details)
        return f"{seat_name(event.seat)} melts {observer.name(event.subject)} for {metals}."


MELT: Final = MeltEvent("melt", "")
MELT.subject_reacts = True
MELTING: Final = Program("", "melt", Locals())
_CHOSEN: Final = MELTING.locals.add("chosen", NUMBERS)  # A metal for each "any".


def open_melts(world: World, seat: i64, in_main: bool) -> i64:
    """The melt limits that a seat has not reached, as a mask."""
    if crucible_of(world, seat).flags & QUENCHED:  # M16
        return 0
    limits = POWDER_MELT  # M14
    if world.value(seat, RESOURCES_MELTED) == 0:  # M13
        limits |= RESOURCE_MELT
    if in_main and world.value(seat, CARDS_MELTED) < modified(world, seat, MELT_LIMIT, 1):
        limits |= CARD_MELT  # M12
    return limits


class ChooseMetal(LocalChoice):
    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, metal) for metal in range(METAL_COUNT)]

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        metal = METAL_NAMES[value_of(option)]
        return self.about(observer, frame, f"{self.verb} {metal}", metal)


@final
class ChooseYield(ChooseMetal):
    """An "any" in a melt value (M17)."""

    def _missing(self, world: World, frame: Frame) -> i64:
        return card_of(world.get(frame.source)).melt.any - len(frame.slots[self.slot])

    def needed(self, world: World, frame: Frame) -> bool:
        return self._missing(world, frame) > 0

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.add(self.slot, value_of(option))
        frame.repeat()

    def shown(self, frame: Frame) -> dict[str, int]:
        return metal_values(self.verb, frame.slots[self.slot])

    def announced(self, frame: Frame) -> str:
        return picked_text("gaining", frame.slots[self.slot])

    def prompt(self, observer: Observer, frame: Frame) -> str:
        missing = self._missing(observer.world, frame)
        return f"{observer.name(frame.source)} yields {missing} more of any metal."


@final
class Melt(Commit):
    """It uses no stack, and the player keeps priority (M15)."""

    def perform(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        obj = world.get(frame.source)
        card = card_of(obj)
        amounts = card.melt.named
        if card.melt.any:
            amounts = amounts.copy()
            for metal in frame.slots[_CHOSEN]:
                amounts[metal] += 1
        for metal in range(METAL_COUNT):
            if amounts[metal]:
                world.add_value(seat, METALS[metal], amounts[metal])
        if card.melt_limit != POWDER_MELT:
            counted = CARDS_MELTED if card.melt_limit == CARD_MELT else RESOURCES_MELTED
            world.add_value(seat, counted, 1)
        event = Event(MELT, seat, move(world, obj, JUNKYARD.pile(obj.owner)).ref)
        event.amount = card.melt.total
        event.details = amounts
        emit(world, event)


MELTING.voluntary, MELTING.noun, MELTING.action = True, "melt", MELT
MELTING.locals.ranges[_CHOSEN] = METAL_COUNT
set_ops(MELTING, [ChooseYield("yield", "gain", YOU, _CHOSEN)], Melt(), [])


@final
class OfMetal(Narrowing):
    """With a metal named, the event's amount is the amount of that metal."""

    def __init__(self, node: Node) -> None:
        self.metal = node["metal"].look_up(METAL_WORDS, "metal") if node.has("metal") else -1
        super().__init__(f" for {METAL_NAMES[self.metal]}" if self.metal >= 0 else "")

    def narrow(self, event: Event) -> Event | None:
        if self.metal < 0 or not event.details:  # A restriction sees no metals.
            return event
        amount = event.details[self.metal]
        return event.with_amount(amount) if amount else None


METAL_FIELD: Final = shapes.WORD.of(tuple(METAL_NAMES))

MELT_WORD: Final = EventWord(
    MELT,
    "{by} melt{by_s} {what}{detail}",
    {"by": player_role("Who melts it."), "what": THE_CARD},
    amount=True,
    fields={"metal": METAL_FIELD.optional("Only a melt that gives this metal.")},
    narrow=OfMetal,
    is_per_card=True,
    modal="{by} {aux} melt {what}{detail}",
    total="the total metal that {by_all} got by melting {what_all}{detail}",
    past="{by} melted {what}{detail}",
    passive="{what} {what_was} melted{detail}",
    forbidden="{by_all} cannot melt {what_all}",
    forbidden_to="{what_all} cannot be melted",
    about="A card is melted. With `metal`, the amount is of that metal.",
    example='{"when": "melt", "by": "you", "metal": "iron"}',
)
