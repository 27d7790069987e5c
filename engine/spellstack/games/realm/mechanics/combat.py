"""Fights with enemies and with characters, and trophies (R3, R4)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.rules import DESTROYED
from spellstack.effects.verbs.counters import change_value, gain_or_lose
from spellstack.games.adventure.cards import discard, explain_pick, picks_among
from spellstack.games.adventure.pawns import all_held
from spellstack.games.adventure.rules import FOUGHT, is_called_off, notify_fighters
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import CRAFT, GOLD, SPIRIT, STRENGTH, TROPHIES
from spellstack.games.realm.mechanics.dice import throw
from spellstack.games.realm.mechanics.encounters import leave_unfinished
from spellstack.games.realm.mechanics.inventory import take
from spellstack.games.realm.mechanics.lives import IN_A_FIGHT, lose_lives
from spellstack.games.realm.mechanics.players import end_turn, foe_of, is_alive, stat_of_player
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, emit, notify, record
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import THINGS, Frame, Locals, Op, Program, rules_program
from spellstack.kernel.refs import NOBODY, NUMBER, is_seat, make_option, seat_name, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import may_leave
from spellstack_wire.views import Option

TROPHY_PRICE: Final = 7
A_LIFE: Final[i64] = make_option(NUMBER, 0)
A_GOLD: Final[i64] = make_option(NUMBER, 1)

STRUCK: Final = EventKind("roll", "{subject} rolls {amount}, for {word}.")
WON: Final[EventKind] = EventKind("beat", "{seat} beats {subject}.")
LOST: Final[EventKind] = EventKind("beaten", "{seat} is beaten by {subject}.")
STOOD_OFF: Final = EventKind("stand_off", "{seat} and {subject} stand off.")
TRADED: Final = EventKind("trade", "{seat} trades trophies for Strength.")


@final
class Engage(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        foe = foe_of(world, seat)
        while foe != NOBODY and is_called_off(world, seat, foe):  # R45
            if is_seat(foe):
                world.set_value(seat, definitions.QUARRY, 0)
                world.set_value(seat, definitions.RIVAL, 0)
            else:
                leave_unfinished(world, world.get(foe))
            foe = foe_of(world, seat)
        if foe != NOBODY:
            record(world, Event(FOUGHT, seat, foe))
            notify_fighters(world, seat, foe)


def is_by_craft(world: World, foe: i64) -> bool:
    return not is_seat(foe) and world.get(foe).card.type_bit == SPIRIT


def fight_stat(world: World, fighter: i64, by_craft: bool) -> i64:
    """What a player or an enemy adds to their die."""
    if is_seat(fighter):
        stat = definitions.FIGHT_CRAFT if by_craft else definitions.FIGHT_STRENGTH
        return stat_of_player(world, fighter, stat)
    return max(stat_of(world, world.get(fighter), CRAFT if by_craft else STRENGTH), 0)


def _strike(world: World, fighter: i64, by_craft: bool) -> i64:
    seat: i64 = NOBODY
    if is_seat(fighter):
        seat = fighter
    die = throw(world, seat, 1)
    total = fight_stat(world, fighter, by_craft) + die
    if world.log is not None:
        word = f"{total} {'Craft' if by_craft else 'Strength'} in all"
        record(world, Event(STRUCK, NOBODY, fighter, NOBODY, die, word=word))
    return total


@final
class ExchangeBlows(Op):
    """Only a win over an enemy lets the encounter go on."""

    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        foe = foe_of(world, seat)
        if foe == NOBODY:
            return
        by_craft = is_by_craft(world, foe)
        own = _strike(world, seat, by_craft)
        other = _strike(world, foe, by_craft)
        if own <= other or is_seat(foe):
            end_turn(world, seat)
        if own == other:
            record(world, Event(STOOD_OFF, seat, foe))
        elif is_seat(foe):
            winner, loser = (seat, foe) if own > other else (foe, seat)
            emit(world, Event(WON, winner, loser))
            notify(world, Event(LOST, loser, winner))
            spoils = PLUNDERING.start(winner, NOBODY)
            spoils.set_one(_LOSER, loser)
            world.schedule(spoils)
        elif own > other:
            emit(world, Event(WON, seat, foe))
            _kill(world, seat, world.get(foe))
        else:
            emit(world, Event(LOST, seat, foe))
            lose_lives(world, seat, 1, NOBODY, foe, IN_A_FIGHT)


def _kill(world: World, seat: i64, enemy: Obj) -> None:
    """One that a card saves stays in its hex, and is no trophy (R46)."""
    if not may_leave(world, enemy, DESTROYED, NOBODY):
        leave_unfinished(world, enemy)
        return
    if enemy.card.type_bit != SPIRIT:
        world.add_value(seat, TROPHIES, enemy.card.printed(STRENGTH))
    discard(world, [enemy], DESTROYED)


def take_gold(world: World, taker: i64, victim: i64, count: i64) -> None:
    held = world.value(victim, GOLD)
    gain_or_lose(world, victim, GOLD, -max(min(count, held), 0), taker)
    gain_or_lose(world, taker, GOLD, held - world.value(victim, GOLD), victim)


_LOCALS: Final = Locals()
_LOSER: Final[i64] = _LOCALS.add("loser", THINGS)


@final
class ChooseSpoils(Choice):
    def needed(self, world: World, frame: Frame) -> bool:
        return is_alive(world, frame.number(_LOSER))

    def options(self, world: World, frame: Frame) -> list[i64]:
        loser = frame.number(_LOSER)
        options = [A_LIFE, A_GOLD] if world.value(loser, GOLD) > 0 else [A_LIFE]
        return options + picks_among(all_held(world, loser, definitions.OBJECTS))

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        winner, loser = frame.controller, frame.number(_LOSER)
        if option == A_LIFE:
            lose_lives(world, loser, 1, winner, NOBODY, IN_A_FIGHT)
        elif option == A_GOLD:
            take_gold(world, winner, loser, 1)
        else:
            take(world, world.get(value_of(option)), winner)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"You have beaten {seat_name(frame.number(_LOSER))}. What do you take?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option not in (A_LIFE, A_GOLD):
            return explain_pick(observer, self.verb, value_of(option))
        what = "life" if option == A_LIFE else "gold"
        return Option(self.verb, f"take a {what}", value=what)


PLUNDERING: Final[Program] = rules_program("plundering", [ChooseSpoils("take", "take")], _LOCALS)


def trade_trophies(world: World, seat: i64) -> None:
    world.add_value(seat, TROPHIES, -TROPHY_PRICE)
    record(world, Event(TRADED, seat))
    change_value(world, seat, definitions.OWN_STRENGTH, 1)
