"""Gaining, casting and losing spells (R5, R23)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.cards import PickAnyCards, PickCard, top_of
from spellstack.games.realm.definitions import (
    DISCARDS,
    END_STEP_SEEN,
    HAND,
    IDLE,
    SPELL_DECK,
    card_of,
)
from spellstack.games.realm.mechanics.players import character_of, is_alive, spell_limit
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op, rules_program
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.kernel.zones import move


@final
class SpellEvent(EventKind):
    """Only those who know the spell are told which it is."""

    def narrate(self, observer: Observer, event: Event) -> str:
        spell = observer.seen(event.subject)
        name = "" if spell is None else f": {spell.card.name}"
        return super().narrate(observer, event) + name + "."


GAINED: Final = SpellEvent("spell", "{seat} gains a spell")
NO_ROOM: Final = EventKind("no_spell", "{seat} has no room for another spell.")
DISCARDED: Final = EventKind("discard", "{seat} discards {subject}.")
STOLEN: Final = SpellEvent("steal", "{seat} takes a spell from {source}")


def has_room(world: World, seat: i64) -> bool:
    return len(world.cards(HAND, seat)) < spell_limit(world, seat)


def _put_in_hand(world: World, spell: Obj, seat: i64) -> i64:
    held = move(world, spell, HAND.pile(seat))
    held.controller = seat
    return held.ref


def gain_spells(world: World, seat: i64, count: i64) -> None:
    for _ in range(count):
        if not has_room(world, seat):
            record(world, Event(NO_ROOM, seat))
            return
        top = top_of(world, SPELL_DECK)
        if top is None:
            return
        record(world, Event(GAINED, seat, _put_in_hand(world, top, seat)))


def discard_spell(world: World, seat: i64, spell: Obj) -> None:
    record(world, Event(DISCARDED, seat, move(world, spell, DISCARDS.first_pile).ref))


def lose_spells(world: World, seat: i64, count: i64, thief: i64 = NOBODY) -> None:
    """Random ones go to a thief, or else are discarded."""
    hand = world.cards(HAND, seat)
    for _ in range(min(count, len(hand))):
        spell = hand[world.chance.roll(len(hand)) - 1]
        if thief == NOBODY:
            discard_spell(world, seat, spell)
        else:
            record(world, Event(STOLEN, thief, _put_in_hand(world, spell, thief), seat))
            world.suspect_all()


def holds_too_many(world: World, seat: i64) -> bool:
    held = len(world.cards(HAND, seat))
    return held > 0 and held > spell_limit(world, seat)


def _always_held(world: World, seat: i64) -> i64:
    """How many spells a player refills to now. The end step may come round again."""
    if not is_alive(world, seat) or world.value(seat, IDLE) or world.value(seat, END_STEP_SEEN):
        return 0
    character = character_of(world, seat)
    if character is None:
        return 0
    return card_of(character).always_spells


@final
class DiscardSpell(PickCard):
    def pool(self, world: World, seat: i64) -> list[Obj]:
        return world.cards(HAND, seat)

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        discard_spell(world, frame.controller, obj)


@final
class ExchangeSpells(PickAnyCards):
    """R23."""

    def __init__(self) -> None:
        question = "You may discard any of your spells before you refill."
        super().__init__("exchange", "discard", question)

    def needed(self, world: World, frame: Frame) -> bool:
        seat = frame.controller
        return len(world.cards(HAND, seat)) > 0 and _always_held(world, seat) > 0

    def pool(self, world: World, seat: i64) -> list[Obj]:
        return world.cards(HAND, seat)

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        discard_spell(world, frame.controller, obj)


@final
class Refill(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        wanted = _always_held(world, seat)
        if wanted:
            held = len(world.cards(HAND, seat))
            gain_spells(world, seat, min(wanted, spell_limit(world, seat)) - held)


_TOO_MANY: Final = "You hold more spells than your Craft allows. Choose one to discard."
DISCARDING: Final = rules_program("forgetting", [DiscardSpell("discard", "discard", _TOO_MANY)])
