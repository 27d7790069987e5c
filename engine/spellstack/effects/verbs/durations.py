"""How long an effect lasts, and how it is left on a player or a card."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries.filters import Filter
from spellstack.effects.queries.selectors import Itself
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, Effect, LocalOp, Things
from spellstack.kernel import needs
from spellstack.kernel.alterations import PERPETUAL, carry
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.events import Event, EventKind, Reaction, record
from spellstack.kernel.hooks import LASTING, expire, install_hook
from spellstack.kernel.programs import Ability, Frame, Op
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, is_seat, pile_of
from spellstack.kernel.turns import END_OF_TURN, NEXT_TURN_OF
from spellstack.kernel.world import World

YOUR_NEXT_TURN: Final = "your next turn"
THEIR_NEXT_TURN: Final = "their next turn"
END_OF_YOURS: Final = "the end of your next turn"
END_OF_THEIRS: Final = "the end of their next turn"
LEAVING: Final = "this leaves play"
DURATIONS: Final = {
    "end_of_turn": END_OF_TURN,
    "your_next_turn": YOUR_NEXT_TURN,
    "end_of_your_next_turn": END_OF_YOURS,
    "their_next_turn": THEIR_NEXT_TURN,
    "end_of_their_next_turn": END_OF_THEIRS,
    "this_leaves_play": LEAVING,
    "end_of_game": PERPETUAL,
}
UNTIL: Final = shapes.WORD_OR_OBJECT.of("duration_or_event").optional(
    'When it ends: a duration, or an event such as `{"when": "play", "by": "you"}`. '
    'An event may have `"or": "end of turn"` or `"your next turn"`, if that comes first. '
    "Without this it lasts while its card stays in play."
)
_LATEST: Final = {"end_of_turn": END_OF_TURN, "your_next_turn": YOUR_NEXT_TURN}
LATEST: Final = shapes.WORD.of(tuple(_LATEST)).optional("When it ends if the event has not come.")

TIMERS: Final = new_channel()
HAND_CHANGED: Final = EventKind("modify", "{source} changes each card in {seat}'s hand.")


def _timed_by(stamp: i64) -> str:
    return f"timer {stamp}"


@final
class Expire(LocalOp):
    """Ends what waits for a timer, whose stamp is in a local."""

    def run(self, world: World, frame: Frame) -> None:
        expire(world, _timed_by(frame.number(self.slot)))


@final
class TurnTimer(Ability):
    """Waits for a player's turn to begin, and then for it to end."""

    def __init__(self, node: Node, slot: i64) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where("timer"), card.locals, TIMERS)
        self.slot = slot
        node.register(self)

    def expired(self, world: World, frame: Frame) -> None:
        stamps = frame.slots[self.slot]
        if len(stamps) > 1:
            expire(world, _timed_by(stamps[0]))
        else:
            second = frame.copy()
            second.add(self.slot, world.stamps + 1)
            install_hook(world, self, second, NOBODY, END_OF_TURN)


class TimedEffect(Effect):
    """An effect with an optional "until"."""

    def __init__(self, node: Node, text: str, until_first: bool = False, their: str = "") -> None:
        """`their` is the text for whose turn "their next turn" is: see `_whose`."""
        self.until = LASTING
        self.timer: Ability | None = None  # For an end that the kernel does not know by name.
        self.timer_slot: i64 = NOBODY
        self.deadline: Ability | None = None  # For an event that may never come,
        self.latest = LASTING  # and how long it is waited for.
        when = self._read_until(node) if node.has("until") else ""
        if self.until in (THEIR_NEXT_TURN, END_OF_THEIRS):
            following = "the next player's" if node.vocabulary.singles_out else "the opponent's"
            end = "the end of " * (self.until == END_OF_THEIRS)
            when = f"until {end}{their or following} next turn"
        timed = f"{when}, {text}" if until_first else f"{text} {when}"
        super().__init__(node.where(), timed if when else text)

    def _read_until(self, effect: Node) -> str:
        node = effect["until"]
        if isinstance(node.value, dict):
            return self._read_event(node)
        self.until = node.look_up(node.vocabulary.durations, "duration")
        if self.until == LEAVING:
            if node.scope.itself.is_outside:
                node.report('this card is not in play yet: do this in an ability, "as": "enter"')
            return self._read_event(node.having({"when": "leave", "what": "self"}))
        if self.until in (END_OF_YOURS, END_OF_THEIRS):
            self.timer_slot = node.local(node.unused("timer"), 0)
            self.timer = TurnTimer(node, self.timer_slot)
        return "for the rest of the game" if self.until == PERPETUAL else f"until {self.until}"

    def _read_event(self, node: Node) -> str:
        if not node.has("when"):
            node.correct_keys("key", ["when"])
        if not node.has("when") or node.has("effects"):
            node.fail('an event that ends an effect has "when" and its keys, and no "effects"')
        keys = {"as" if key == "when" else key: value for key, value in node.value.items()}
        keys.pop("or", None)
        read = node.having({**keys, "effects": []}).abilities()
        for reaction in read.abilities:
            assert isinstance(reaction, Reaction)
            self.timer, self.timer_slot = reaction, node.local(node.unused("timer"), 0)
            reaction.ops = [Expire("expire", self.timer_slot)]
            reaction.once = reaction.passive = True
        if not node.has("or"):
            return f"until {read.phrase}"
        self.latest = node["or"].expect(LATEST).look_up(_LATEST, "duration")
        self.deadline = TurnTimer(node["or"], self.timer_slot)
        return f"until {read.phrase} or, at the latest, {self.latest}"

    def durations(self, world: World, frame: Frame, refs: list[i64]) -> list[str]:
        """One for each thing that it affects, or none if it would be over before it began."""
        if self.until == LEAVING and (
            pile_of(frame.source) != PLAY or not world.find(frame.source)
        ):
            return []
        if self.until not in (THEIR_NEXT_TURN, END_OF_THEIRS):
            return [self._begin(world, frame, frame.controller)] * len(refs)
        seats = [_whose(world, frame, ref) for ref in refs]
        begun = {seat: self._begin(world, frame, seat) for seat in sorted(set(seats))}
        return [begun[seat] for seat in seats]

    def _begin(self, world: World, frame: Frame, seat: i64) -> str:
        timer = self.timer
        if timer is None:
            is_next = self.until in (YOUR_NEXT_TURN, THEIR_NEXT_TURN)
            return NEXT_TURN_OF[seat] if is_next else self.until
        waiting = timer.start(frame.controller, frame.source)
        is_event = isinstance(timer, Reaction)
        if is_event:
            waiting.inherit(frame)
        waiting.set_one(self.timer_slot, world.stamps + 1)
        until, deadline = _timed_by(world.stamps + 1), self.deadline
        if deadline is None:
            install_hook(world, timer, waiting, NOBODY, LASTING if is_event else NEXT_TURN_OF[seat])
            return until
        install_hook(world, timer, waiting, NOBODY, until)
        last = deadline.start(frame.controller, frame.source)
        last.set(self.timer_slot, [world.stamps, world.stamps])  # As if its turn had begun.
        is_next = self.latest == YOUR_NEXT_TURN
        install_hook(world, deadline, last, NOBODY, NEXT_TURN_OF[seat] if is_next else self.latest)
        return until


def _whose(world: World, frame: Frame, ref: i64) -> i64:
    """Who "they" are: the player or the controller affected, or else the next opponent."""
    obj = world.find(ref)
    seat = ref if obj is None else obj.controller
    return seat if is_seat(seat) else world.next_in(frame.controller)


class EffectOnThings(TimedEffect):
    """Leaves something on each thing: as a hook in play, or else on the card itself (K32)."""

    def __init__(self, node: Node, on: Things, text: str, until_first: bool = False) -> None:
        their = "its controller's" if on.holds == OBJECTS else "their"
        super().__init__(node, text, until_first, their)
        self.on = on
        self.reaches_outside = on.reaches_outside(node.vocabulary.rules.play_zone)
        self.reaches_outside |= self.until == PERPETUAL
        self.is_whole_hand = isinstance(on, Filter) and on.is_whole_hand()
        self.is_private = isinstance(on, Itself) and self.timer is None
        if self.reaches_outside:
            node.scope.card.needs.features |= needs.ALTERATIONS

    def recipients(self, world: World, frame: Frame) -> list[tuple[int, str]]:
        """Each with its duration."""
        refs = in_play(world, frame, self.on)
        if self.reaches_outside:
            current = self.on.current(world, frame)
            refs = [ref for ref in current if is_seat(ref) or world.find(ref) is not None]
        durations = self.durations(world, frame, refs)
        if self.is_whole_hand and durations:
            for pile in sorted({pile_of(ref) for ref in refs}):
                seat = world.config.pile_seats[pile]
                record(world, Event(HAND_CHANGED, seat, NOBODY, frame.source))
        return [(refs[at], durations[at]) for at in range(len(durations))]

    def leave_on(self, world: World, ref: i64, effect: Frame, until: str) -> bool:
        """`effect` has the thing as its source. Returns whether all can see it happen."""
        if is_seat(ref) or (pile_of(ref) == PLAY and until != PERPETUAL):
            ability = effect.program
            assert isinstance(ability, Ability)
            install_hook(world, ability, effect, ref, until)
            return True
        carry(world, ref, effect, until, self.is_whole_hand)
        return world.config.pile_observers[pile_of(ref)] == EVERYONE


@mypyc_attr(allow_interpreted_subclasses=True)
class EndEffects(Op):
    """Ends what lasts until the end of the turn."""

    def __init__(self) -> None:
        super().__init__("end effects")

    def run(self, world: World, frame: Frame) -> None:
        expire(world, END_OF_TURN)


def in_play(world: World, frame: Frame, things: Things) -> list[i64]:
    """The players among some things, and the objects that are in play."""
    refs = things.current(world, frame)
    return [r for r in refs if is_seat(r) or (pile_of(r) == PLAY and world.find(r) is not None)]
