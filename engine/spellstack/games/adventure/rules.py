"""What the rules of both games do alike, and what their shared words need to ask of each."""

from typing import Final, cast

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.rules import CardRules, rules_of
from spellstack.games.adventure.pawns import PAWN
from spellstack.kernel.definitions import Stat, Value
from spellstack.kernel.events import Event, EventKind, forbidder, is_forbidden, notify, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import is_seat
from spellstack.kernel.restrictions import why_forbidden
from spellstack.kernel.stack import PushEvent
from spellstack.kernel.world import World
from spellstack.kernel.zones import shuffle

WON_ROLL: Final = EventKind("roll", "{seat} wins the die roll, and starts.")
MISSED: Final[EventKind] = EventKind("miss", "{seat} misses this turn.")
FOUGHT: Final[EventKind] = EventKind("fight", "{seat} fights {subject}.")
CASTS: Final[EventKind] = PushEvent(
    "play", "{seat} casts {subject}{at}.", "{seat} answers {answered} with {subject}{at}."
)
CASTS.subject_reacts = True


@mypyc_attr(allow_interpreted_subclasses=True)
class AdventureRules(CardRules):
    """A subclass sets these attributes as it is made. Its `deck` holds a player's omens."""

    missed_turns: Value
    belongings: int  # The types of card that can change hands.
    discarded: EventKind  # The event for when an effect discards a card from play.

    def foe_of(self, world: World, seat: i64) -> i64:
        """The player or the card that a seat is fighting, or NOBODY."""
        raise NotImplementedError

    def stat_of_player(self, world: World, seat: i64, stat: Stat) -> i64:
        raise NotImplementedError

    def is_near(self, world: World, seat: i64, ref: i64, hexes: i64) -> bool:
        """Whether a player or a card is within so many hexes of a seat."""
        raise NotImplementedError

    def seize(self, world: World, obj: Obj, seat: i64) -> None:
        """Makes a belonging in play a seat's, which it is not yet."""
        raise NotImplementedError

    def resists(self, world: World, obj: Obj, cause: EventKind, forced: bool) -> bool:
        return obj.card.type_bit == PAWN


def adventure_of(world: World) -> AdventureRules:
    return cast(AdventureRules, world.rules)


def names_seat(world: World, seat: i64, value: Value) -> bool:
    """Whether one of a player's values is 1 more than a seat, or is 0 for none."""
    return 0 <= world.value(seat, value) <= world.config.players


def roll_to_start(world: World) -> None:
    """The last of the set-up: each player's omens are shuffled, and a die picks who starts."""
    for seat in range(world.config.players):
        shuffle(world, rules_of(world).deck.pile(seat))
    world.active = world.chance.roll(world.config.players) - 1
    record(world, Event(WON_ROLL, world.active))


def why_no_fight(world: World, seat: i64, foe: i64) -> str:
    """What forbids a fight, if anything. Between players, it is each one's fight."""
    if not world.config.restricts:
        return ""
    hook = forbidder(world, Event(FOUGHT, seat, foe))
    if hook is None and is_seat(foe):
        hook = forbidder(world, Event(FOUGHT, foe, seat))
    return "" if hook is None else why_forbidden(world, hook)


def is_called_off(world: World, seat: i64, foe: i64) -> bool:
    """Whether a fight that is due is forbidden. People are told why."""
    if not world.config.restricts:
        return False
    return is_forbidden(world, Event(FOUGHT, seat, foe)) or (
        is_seat(foe) and is_forbidden(world, Event(FOUGHT, foe, seat))
    )


def notify_fighters(world: World, seat: i64, foe: i64) -> None:
    """A fight is logged once, but each player in it hears of it as their own."""
    notify(world, Event(FOUGHT, seat, foe))
    if is_seat(foe):
        notify(world, Event(FOUGHT, foe, seat))
