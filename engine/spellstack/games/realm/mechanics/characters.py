"""Choosing a character, starting out, and dying (R1, R7, R11)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.cards import discard
from spellstack.games.adventure.pawns import all_held
from spellstack.games.realm.board.features import seek
from spellstack.games.realm.board.layout import clearing_at, hex_of, tiles_of
from spellstack.games.realm.board.tiles import make_place
from spellstack.games.realm.definitions import (
    ACTIVE_SPELL,
    ALIGNMENT,
    BELONGINGS,
    CRAFT,
    DEALT,
    DISCARDS,
    EXTRA_TURN,
    FEATURES,
    GOLD,
    HAND,
    LIVES,
    OWN_CRAFT,
    OWN_STRENGTH,
    QUEST,
    STARTING_GOLD,
    STARTING_LIVES,
    STRENGTH,
    TOUGH_ONES,
    VALUES,
    WIMPS,
    card_of,
)
from spellstack.games.realm.mechanics.arrival import arrive, interrupt_encounter
from spellstack.games.realm.mechanics.dice import roll_among
from spellstack.games.realm.mechanics.inventory import give, leave_behind
from spellstack.games.realm.mechanics.players import character_of, end_turn, spell_limit
from spellstack.games.realm.mechanics.spells import discard_spell, gain_spells
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import unhook
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op, Program, rules_program
from spellstack.kernel.refs import NOBODY, PICK, PLAY, make_option, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import LEAVE, leave_play, move, put_in_force, shuffle
from spellstack_wire.views import Option

TOUGH_ONES_DEALT: Final = 3

CHOSEN: Final = EventKind("character", "{seat} is {subject}.")
DIED: Final = EventKind("die", "{seat}'s {subject} dies.")


def assign_character(world: World, character: Obj, seat: i64) -> None:
    """Makes a fresh character in play a player's. Each seat has a tile to wait on."""
    card = card_of(character)
    character.controller = seat
    character.place = clearing_at(world, make_place(seat % tiles_of(world).hexes, 0))
    character.counters = card.counters
    for value in VALUES:
        if not value.per_turn and value is not EXTRA_TURN:
            world.set_value(seat, value, 0)
    world.set_value(seat, LIVES, STARTING_LIVES)
    world.set_value(seat, GOLD, STARTING_GOLD)
    world.set_value(seat, OWN_STRENGTH, card.printed(STRENGTH))
    world.set_value(seat, OWN_CRAFT, card.printed(CRAFT))
    world.set_value(seat, ALIGNMENT, card.alignment)
    put_in_force(world, character)


def _put_back_the_dealt(world: World, seat: i64) -> None:
    """And any that a player has conceded over."""
    for obj in world.cards(DEALT, 0).copy():
        if obj.controller in (seat, NOBODY) or world.is_out(obj.controller):
            move(world, obj, TOUGH_ONES.first_pile)
    shuffle(world, TOUGH_ONES.first_pile)


def deal_tough_ones(world: World, seat: i64) -> None:
    if character_of(world, seat) is None:
        _put_back_the_dealt(world, seat)
        tough = world.cards(TOUGH_ONES, 0)
        for _ in range(min(TOUGH_ONES_DEALT, len(tough))):
            dealt = move(world, tough[-1], DEALT.first_pile)
            if world.config.revision > 1:
                dealt.controller = seat


@final
class DealCharacters(Op):
    def run(self, world: World, frame: Frame) -> None:
        deal_tough_ones(world, frame.controller)


@final
class ChooseCharacter(Choice):
    def needed(self, world: World, frame: Frame) -> bool:
        return character_of(world, frame.controller) is None

    def options(self, world: World, frame: Frame) -> list[i64]:
        # Under the first revision they were nobody's, and dealt to one player at a time.
        dealt = [
            obj for obj in world.cards(DEALT, 0) if obj.controller in (frame.controller, NOBODY)
        ]
        return [make_option(PICK, obj.ref) for obj in dealt + world.cards(WIMPS, 0)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        character = move(world, world.get(value_of(option)), PLAY)
        assign_character(world, character, frame.controller)
        record(world, Event(CHOSEN, frame.controller, character.ref))
        _put_back_the_dealt(world, frame.controller)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Choose your character: one of the tough ones dealt to you, or any wimp."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        thing, card = observer.thing(value_of(option)), observer.world.get(value_of(option)).card
        numbers = f"Strength {card.printed(STRENGTH)}, Craft {card.printed(CRAFT)}"
        return Option(self.verb, f"be {card.name} ({numbers})", thing.card, thing, (thing,))


def _home_of(world: World, character: Obj) -> Obj | None:
    start = card_of(character).start
    stated = seek(world, start) if start else None
    homes = [obj for obj in world.cards(FEATURES, 0) if card_of(obj).start_roll]
    if stated is not None or not homes:
        return stated
    faces = [card_of(home).start_roll for home in homes]
    return homes[faces.index(roll_among(world, character.controller, faces, "for where to start"))]


@final
class StartOut(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        character = character_of(world, seat)
        if character is None:
            return
        card, home = card_of(character), _home_of(world, character)
        arrive(world, seat, character.place if home is None else clearing_at(world, home.place))
        for card_id in card.gear:
            give(world, world.config.cards[card_id], seat)
        spells = max(card.spells, card.always_spells)
        gain_spells(world, seat, min(spells, spell_limit(world, seat)))


_CHOOSE: Final[Op] = ChooseCharacter("character", "character")
SELECTING: Final[Program] = rules_program("selecting", [_CHOOSE])
STARTING: Final[Program] = rules_program(
    "starting", [DealCharacters("deal"), _CHOOSE, StartOut("start out")]
)


def die(world: World, character: Obj) -> None:
    """Their objects and followers stay where they fell. All else is lost."""
    seat = character.controller
    interrupt_encounter(world, seat)
    end_turn(world, seat)
    home = world.config.pile_zones[character.home]
    zone = home if home is TOUGH_ONES or home is WIMPS else DISCARDS
    leave_play(world, [character], zone, DIED, NOBODY)
    unhook(world, seat)
    for obj in all_held(world, seat, BELONGINGS):
        leave_behind(world, obj, hex_of(world, character.place))
    for spell in world.cards(HAND, seat).copy():
        discard_spell(world, seat, spell)
    discard(world, all_held(world, seat, QUEST | ACTIVE_SPELL), LEAVE)
    world.schedule(STARTING.start(seat, NOBODY))


def release(world: World, seat: i64) -> None:
    """Once a character is gone, no Talisman is attuned to them and no spell waits on them."""
    for obj in [each for each in world.play if each.host == seat]:
        if obj.card.type_bit == ACTIVE_SPELL:
            discard(world, [obj], LEAVE)
        else:
            world.edit(obj.ref).host = NOBODY
