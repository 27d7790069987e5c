"""The whole of one game's position, as small plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from spellstack.kernel.data import Record
from spellstack.kernel.objects import NO_COUNTERS, Obj
from spellstack.kernel.programs import EMPTY, Ability, Frame
from spellstack.kernel.refs import (
    NOBODY,
    PLAY,
    STACK,
    capped,
    is_object,
    is_seat,
    make_ref,
    pile_of,
    seat_name,
    serial_of,
)
from spellstack_wire.views import Outcome

if TYPE_CHECKING:
    from spellstack.kernel.chance import Chance
    from spellstack.kernel.config import Config
    from spellstack.kernel.definitions import Value, Zone
    from spellstack.kernel.events import Event
    from spellstack.kernel.hooks import Hook
    from spellstack.kernel.loop_guard import Checkpoint
    from spellstack.kernel.question_cache import QuestionCache
    from spellstack.kernel.rules import Rules
    from spellstack.kernel.turns import Step

NEXT: Final = "next"
SHORT_PILE: Final = 16
NO_HOOKS: Final[list[Hook]] = []


@final
class PastEvent:
    def __init__(self, event: Event, turn: i64) -> None:
        self.event: Final = event
        self.turn: Final = turn


NO_HISTORY: Final[list[PastEvent]] = []


@final
class World:
    def __init__(
        self, config: Config, chance: Chance, piles: list[list[Obj]], values: list[i64]
    ) -> None:
        self.config: Final = config
        self.rules: Final[Rules] = config.rules
        self.chance = chance

        self.piles: Final = piles
        self.stack: Final = piles[STACK]
        self.play: Final = piles[PLAY]
        self.values: Final = values  # The rules' values, one run of them for each seat.
        self.value_count: i64 = config.rules.value_count
        self.departed: dict[int, Obj] = {}  # By serial, what the stack may still read (K8).
        self.resolved: list[Obj] = []  # The items that have resolved this turn, in order.
        self.serials: i64 = 0
        self.layout = EMPTY  # How a changing map lies, as the rules see fit. It is only replaced.
        self.counters = NO_COUNTERS  # The players', as in "p1.poison". These three likewise.
        self.history = NO_HISTORY  # The events that some card may ask about.
        self.entering = EMPTY  # What is in play, and waits for its entry to be complete.

        # The abilities in force: see `hooks.py`.
        self.all_hooks: list[Hook] = NO_HOOKS  # All of them, oldest first.
        self.hooks: list[list[Hook]] = config.first_hooks  # The same, by channel,
        self.suppressed = EMPTY  # except for these stamps, of abilities that their cards have lost.
        self.hooks_shared = True  # So both lists must be copied before they are changed.
        self.stamps: i64 = 0
        self.timed = False  # Some hook may have a duration.
        self.dynamic_vitals = False  # What some modifier of a vital stat comes to may change.
        self.delayed = False  # Some hook may name a thing, and need it once it has departed.
        self.used = EMPTY  # The stamps of limited abilities, once for each use this turn.

        self.frames: list[Frame] = []  # The last one is running.
        self.waiting: list[Frame] = []  # Triggers that are not yet on the stack.
        self.suspects: Final[list[i64]] = []  # What the next state check must look at,
        self.all_suspect = False  # unless that is all in play.
        self.unchecked = False

        self.turn: i64 = 0
        self.step: Step = config.rules.steps[0]
        self.exit = NEXT  # The transition by which this step will end.
        self.active: i64 = 0
        self.priority: i64 = NOBODY
        self.first_to_pass: i64 = NOBODY  # All have passed when priority comes back to this seat.
        self.out: i64 = 0
        self.work: i64 = 0
        self.run_length: i64 = 0  # Choices, forced ones too, towards the next check for a loop.
        self.checkpoint: Checkpoint | None = None
        self.outcome: Outcome | None = None
        self.limit_met = ""  # The option that drew the game here. It is neither saved nor copied.

        # The open question. It follows from the rest, so it is not saved.
        self.asked: i64 = NOBODY
        self.options = EMPTY
        self.offers: Final[list[i64]] = []  # Used again for the options of each priority.
        self.offer_effort: i64 = 0  # What it took to find them. It counts once they are passed up.
        self.question_cache: QuestionCache | None = None  # Once it is being described.

        # A copy that runs ahead, while the game is busy. A clone starts its own afresh.
        self.lookahead: World | None = None

        # Scratch, which means nothing between ops.
        self.floor: i64 = 0  # Where in `frames` the running op schedules new ones.
        self.effort: i64 = 0
        self.tries: i64 = 0  # The answers that searches of drafts have tried. It only grows.
        self.reading: i64 = NOBODY  # The channel and the thing whose modifiers are being read.
        self.reading_of: i64 = NOBODY
        self.nesting: i64 = 0
        self.has_read_stat = False
        self.caches_operands = False  # So the `operands` of modifiers are kept, by their stamps.
        self.operands: dict[int, int] | None = None
        self.last_found: i64 = 0  # A position in some pile. The same one is often wanted again.

        self.log: list[Record] | None = None
        self.noted: set[Ability] | None = None  # For the fuzzer: see `note`. A copy has none.
        self.play_begins = False  # With the next event in the log.

    def copy(self) -> World:
        piles = self.piles.copy()
        for index in range(len(piles)):
            piles[index] = piles[index].copy()
        clone = World(self.config, self.chance.copy(), piles, self.values.copy())
        if self.departed:
            clone.departed = self.departed.copy()
        if self.resolved:
            clone.resolved.extend(self.resolved)
        clone.serials = self.serials
        clone.layout = self.layout
        clone.counters = self.counters
        clone.history = self.history
        clone.entering = self.entering
        clone.suppressed = self.suppressed
        clone.all_hooks = self.all_hooks
        clone.hooks = self.hooks
        self.hooks_shared = True
        clone.stamps = self.stamps
        clone.timed = self.timed
        clone.dynamic_vitals = self.dynamic_vitals
        clone.delayed = self.delayed
        clone.used = self.used
        for frame in self.frames:
            clone.frames.append(frame.copy())
        if self.waiting or self.suspects:
            clone.waiting.extend(self.waiting)
            clone.suspects.extend(self.suspects)
        clone.all_suspect = self.all_suspect
        clone.unchecked = self.unchecked
        clone.turn = self.turn
        clone.step = self.step
        clone.exit = self.exit
        clone.active = self.active
        clone.priority = self.priority
        clone.first_to_pass = self.first_to_pass
        clone.out = self.out
        clone.work = self.work
        clone.run_length = self.run_length
        clone.checkpoint = self.checkpoint
        clone.outcome = self.outcome
        clone.asked = self.asked
        clone.options = self.options.copy()
        clone.offer_effort = self.offer_effort
        return clone

    # Seats

    def is_out(self, seat: i64) -> bool:
        return self.out != 0 and (self.out >> seat) & 1 == 1

    def seat_after(self, seat: i64) -> i64:
        if seat + 1 < self.config.players:
            return seat + 1
        return 0

    def seats_from(self, first: i64) -> list[i64]:
        """The seats that are still in the game, in turn order."""
        seats: list[i64] = []
        seat = first
        for _ in range(self.config.players):
            if not self.is_out(seat):
                seats.append(seat)
            seat = self.seat_after(seat)
        return seats

    def next_in(self, seat: i64) -> i64:
        """The first seat after this one that is still in the game."""
        seat = self.seat_after(seat)
        while self.is_out(seat):
            seat = self.seat_after(seat)
        return seat

    def value(self, seat: i64, value: Value) -> i64:
        return self.values[seat * self.value_count + value.index]

    def set_value(self, seat: i64, value: Value, amount: i64) -> None:
        self.values[seat * self.value_count + value.index] = capped(amount)

    def add_value(self, seat: i64, value: Value, amount: i64) -> None:
        self.set_value(seat, value, self.value(seat, value) + amount)

    def counters_of(self, ref: i64) -> dict[str, int]:
        """Those on a player, or on a card as it is or last was."""
        if not is_seat(ref):
            obj = self.last_known(ref)
            return NO_COUNTERS if obj is None else obj.counters
        prefix = f"{seat_name(ref)}."
        own = [key for key in self.counters if key.startswith(prefix)]
        return {key.removeprefix(prefix): self.counters[key] for key in own}

    def note(self, ability: Ability) -> None:
        """An ability that runs no ops, such as a restriction, has had its effect."""
        noted = self.noted
        if noted is not None:
            noted.add(ability)

    # Objects

    def cards(self, zone: Zone, seat: i64) -> list[Obj]:
        return self.piles[zone.pile(seat)]

    def new_ref(self, pile: i64) -> i64:
        self.serials += 1
        return make_ref(self.serials, pile)

    def position_of(self, ref: i64) -> i64:
        """Where an object is in its pile, or -1 if it is there no more."""
        pile = self.piles[pile_of(ref)]
        low: i64 = 0
        high: i64 = len(pile)
        if high == 0 or pile[high - 1].ref == ref:
            return high - 1
        if self.last_found < high and pile[self.last_found].ref == ref:
            return self.last_found
        if self.last_found + 1 < high and pile[self.last_found + 1].ref == ref:
            self.last_found += 1  # What a filter has found is looked up in order.
            return self.last_found
        # A pile that is not arranged is in order of arrival, which is the order of its refs.
        while high - low > SHORT_PILE and not self.config.pile_zones[pile_of(ref)].arranged:
            middle = (low + high) >> 1
            if pile[middle].ref > ref:
                high = middle
            else:
                low = middle
        position: i64 = -1
        for at in range(low, high):  # To the end, which costs less than a mispredicted way out.
            if pile[at].ref == ref:
                position = at
        self.last_found = max(position, 0)
        return position

    def find(self, ref: i64) -> Obj | None:
        if not is_object(ref):
            return None
        position = self.position_of(ref)
        return self.piles[pile_of(ref)][position] if position >= 0 else None

    def present(self, refs: list[i64]) -> list[Obj]:
        """The objects among some things that are still where they were."""
        found: list[Obj] = []
        for ref in refs:
            obj = self.find(ref)
            if obj is not None:
                found.append(obj)
        return found

    def get(self, ref: i64) -> Obj:
        """An object that is known to be there."""
        obj = self.find(ref)
        assert obj is not None
        return obj

    def last_known(self, ref: i64) -> Obj | None:
        """An object as it is, or as it last was (K8)."""
        obj = self.find(ref)
        return self.departed.get(serial_of(ref)) if obj is None and is_object(ref) else obj

    def edit(self, ref: i64) -> Obj:
        """Swaps an object for a copy that this world alone holds, and may write to."""
        pile = self.piles[pile_of(ref)]
        position = self.position_of(ref)
        assert position >= 0
        fresh = pile[position].copy()
        pile[position] = fresh
        return fresh

    def suspect(self, ref: i64) -> None:
        self.suspects.append(ref)
        self.unchecked = True

    def suspect_all(self) -> None:
        self.suspects.clear()
        self.all_suspect = self.unchecked = True

    # Work

    def schedule(self, frame: Frame) -> None:
        """Runs a frame once the current op is done, after those that this op scheduled before."""
        if self.floor == len(self.frames):
            self.frames.append(frame)
        else:
            self.frames.insert(self.floor, frame)

    def spend_effort(self, effort: i64) -> bool:
        """Whether a search may go on. If not, its result is wrong, and the game is drawn."""
        self.effort += effort
        return self.effort <= self.config.effort_limit

    def drop_frame(self) -> None:
        """Ends the running frame. An op that does so must not have scheduled anything yet."""
        self.frames.pop()
        self.floor -= 1

    def ask(self, seat: i64, options: list[i64]) -> None:
        self.asked = seat
        self.options = options
        self.question_cache = None

    def finish(self, winner: i64, reason: str, detail: str) -> None:
        if self.outcome is None:
            self.outcome = Outcome(None if winner == NOBODY else winner, reason, detail)
        self.ask(NOBODY, EMPTY)

    def finish_at_limit(self, option: str, detail: str) -> None:
        if self.outcome is None:
            self.limit_met = option
        self.finish(NOBODY, "limit", detail)

    def is_full(self) -> bool:
        count: i64 = len(self.waiting) + len(self.frames)
        if count + self.serials < self.config.object_limit:  # Not so many were ever made.
            return False
        for pile in self.piles:
            count += len(pile)
        return count >= self.config.object_limit

    def has_room(self) -> bool:
        """Whether one more object may come into being. If not, the game is drawn (K17)."""
        if self.is_full():
            limit = self.config.object_limit
            self.finish_at_limit("object_limit", f"the object_limit of {limit} objects was passed")
        return self.outcome is None


def empty_world(config: Config, chance: Chance) -> World:
    piles: list[list[Obj]] = [[] for _ in config.pile_zones]
    world = World(config, chance, piles, [0] * (config.rules.value_count * config.players))
    world.dynamic_vitals = any(world.hooks[channel] for channel in config.rules.vital_channels)
    return world
