"""Ops that ask a player something, and the drafts that are made of them (K3)."""

from typing import Final, cast

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.loop_guard import reset_loop_guard
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, NO_VALUES, Frame, Op, Program
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.restrictions import (
    TARGETED,
    announce_targets,
    draft_forbidder,
    why_forbidden,
)
from spellstack.kernel.world import World
from spellstack_wire.views import Option

# A draft that takes more tries than this to complete counts as impossible, so no card can hang.
MAX_TRIES: Final = 20_000


@mypyc_attr(allow_interpreted_subclasses=True)
class Choice(Op):
    """A question, or in a draft any requirement: a target, a mode, a cost.

    The question must follow from the world and the frame alone, since it is asked afresh after a
    game is loaded. One that takes several answers calls `frame.repeat()` as it takes each.
    """

    def __init__(self, path: str, verb: str) -> None:
        super().__init__(path)
        self.verb = verb
        self.constrains = True  # Its answer may decide whether the rest of a draft is possible.
        self.picks: i64 = NOBODY  # The local for the things that it picks, if not targets.
        self.is_paid_last = False  # Paying it could change what the others come to.
        self.aims = False  # It picks targets.
        self.is_unordered = False  # It takes several answers, whose order does not matter.

    def seat(self, world: World, frame: Frame) -> i64:
        return frame.controller

    def possible(self, world: World, frame: Frame) -> bool:
        """In a draft: whether it can be met, given the choices before it."""
        return not self.needed(world, frame) or len(self.options(world, frame)) > 0

    def needed(self, world: World, frame: Frame) -> bool:
        """Whether there is anything to ask."""
        return True

    def options(self, world: World, frame: Frame) -> list[i64]:
        raise NotImplementedError

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        """Takes an answer. In a draft it writes to the frame alone."""
        raise NotImplementedError

    def pay(self, world: World, frame: Frame) -> None:
        """Makes its change to the world, once the whole draft is complete."""

    def reset(self, frame: Frame) -> None:
        """Forgets its answers, so that a loop can ask it again."""

    def resample(self, world: World, frame: Frame) -> None:
        """In another seat's sample: deals afresh what only the chooser was shown (K26)."""

    def shown(self, frame: Frame) -> dict[str, int]:
        """Its answers so far, things aside. All see those that the frame keeps after its draft."""
        return NO_VALUES

    def named(self, frame: Frame) -> i64:
        """The rank of the card that its answer named, if it did."""
        return NOBODY

    def announced(self, frame: Frame) -> str:
        """The same, in words."""
        return ""

    def obstacle(self, world: World, frame: Frame) -> str:
        """Why it is not possible."""
        return f"there is nothing to {self.verb}"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        raise NotImplementedError

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        raise NotImplementedError

    def run(self, world: World, frame: Frame) -> None:
        if not self.needed(world, frame):
            return
        seat = self.seat(world, frame)
        if not is_seat(seat) or world.is_out(seat):
            return
        options = self.options(world, frame)
        drafting = frame.drafting()
        if drafting and _looks_ahead(world, frame) and _constrains(world, self):
            options = [option for option in options if self.leads_on(world, frame, option)]
        if options:
            frame.repeat()
            world.ask(seat, options)
        elif drafting:
            world.drop_frame()  # A trigger with no legal target (K10).

    def leads_on(self, world: World, frame: Frame, option: i64) -> bool:
        trial = frame.copy()
        self.answer(world, trial, option)
        return _search(world, trial)

    def about(self, observer: Observer, frame: Frame, text: str, value: str | None) -> Option:
        """An answer that picks `value` for the frame's source."""
        card, thing = observer.card_id(frame.source), observer.optional_thing(frame.source)
        return Option(self.verb, text, card, thing, value=value)


def _looks_ahead(world: World, frame: Frame) -> bool:
    return frame.program.needs_lookahead or (world.config.has_tolls and frame.program.commit > 0)


def _constrains(world: World, choice: Choice) -> bool:
    return choice.constrains or (choice.aims and world.config.has_tolls)


class Unrestricted(Choice):
    """What every draft requires, though it is no op of theirs."""

    def obstacle(self, world: World, frame: Frame) -> str:
        hook = draft_forbidder(world, frame)
        return "" if hook is None else why_forbidden(world, hook)


UNRESTRICTED: Final = Unrestricted("", "")


def open_choice(frame: Frame) -> Choice:
    return cast(Choice, frame.program.ops[frame.position])


def unmet(world: World, frame: Frame) -> Choice | None:
    """The first requirement that keeps a fresh draft from being completed."""
    program = frame.program
    if world.config.restricts and draft_forbidder(world, frame) is not None:
        return UNRESTRICTED
    looks_ahead = _looks_ahead(world, frame)
    if looks_ahead and _search(world, frame.copy()):
        return None
    for position in range(program.commit):
        choice = cast(Choice, program.ops[position])
        if not choice.possible(world, frame):
            return choice
    return cast(Choice, program.ops[0]) if looks_ahead else None


def _search(world: World, start: Frame) -> bool:
    """Whether some run of answers completes a draft. It uses up `start`."""
    program = start.program
    # The answers that are still to be tried, each with the frame that it would answer.
    frames: list[Frame] = []
    answers: list[i64] = []
    frame = start
    most_tries = world.tries + MAX_TRIES  # Those of a search within this one count too.
    tried: set[object] | None = None
    while frame.position != program.commit:
        if world.tries >= most_tries:
            return False
        choice = cast(Choice, program.ops[frame.position])
        frame.position += 1
        if choice.possible(world, frame):
            if not _constrains(world, choice) or not choice.needed(world, frame):
                continue
            options = choice.options(world, frame)
            if choice.is_unordered:
                key = (frame.position, *[frozenset(values) for values in frame.slots])
                tried = tried or set()
                options = EMPTY if key in tried else options
                tried.add(key)
            for option in reversed(options):
                frames.append(frame)
                answers.append(option)
                world.tries += 1
        if not frames:
            return False
        frame = frames.pop().copy()
        cast(Choice, program.ops[frame.position - 1]).answer(world, frame, answers.pop())
    return True


def complete_at_random(world: World, frame: Frame) -> bool:
    """Has chance give each answer of a draft, among those that leave it possible to complete."""
    while frame.position < frame.program.commit:
        choice = open_choice(frame)
        frame.position += 1
        if choice.needed(world, frame):
            offered = choice.options(world, frame)
            options = [option for option in offered if choice.leads_on(world, frame, option)]
            if not options or not world.spend_effort(len(offered)):
                return False
            choice.answer(world, frame, options[random_index(world, len(options))])
    return True


def random_index(world: World, count: i64) -> i64:
    return world.chance.roll(count) - 1 if count > 1 else 0


@mypyc_attr(allow_interpreted_subclasses=True)
class Commit(Op):
    """Ends a draft: pays every cost, then does what was chosen."""

    def __init__(self) -> None:
        super().__init__("commit")

    def run(self, world: World, frame: Frame) -> None:
        world.drop_frame()
        program = frame.program
        if program.voluntary:
            world.play_begins = True
            if not world.frames:  # Or else an effect has them play it, and not their priority.
                count_play(world, frame.controller)
        for choice in program.payers:
            choice.pay(world, frame)
        terms = frame.terms
        if terms is not None:
            terms.program.settle(world, frame)
        self.perform(world, frame)
        if world.hooks[TARGETED.after]:
            announce_targets(world, frame, frame.targets())

    def perform(self, world: World, frame: Frame) -> None:
        """`frame` has stopped running, so this may keep it."""
        raise NotImplementedError


def count_play(world: World, seat: i64) -> None:
    """A player who acts keeps priority, and all must pass anew (K1, K2, K18)."""
    world.first_to_pass = seat
    reset_loop_guard(world)
    world.add_value(seat, world.rules.plays, 1)


def set_ops(program: Program, draft: list[Choice], commit: Commit, rest: list[Op]) -> None:
    program.commit = len(draft)
    program.payers = [choice for choice in draft if not choice.is_paid_last]
    program.payers += [choice for choice in draft if choice.is_paid_last]
    program.ops = [*draft, commit, *rest]
