"""Players leaving the game, and the game ending because of it (K13, K19)."""

from typing import Final

from mypy_extensions import i64

from spellstack.kernel.events import Event, EventKind, amended, forbidder, record
from spellstack.kernel.hooks import unhook
from spellstack.kernel.loop_guard import reset_loop_guard
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import NOBODY, PLAY, seat_name
from spellstack.kernel.stack import withdraw_items
from spellstack.kernel.world import World
from spellstack.kernel.zones import LEAVE, leave_play


class GameEndEvent(EventKind):
    def narrate(self, observer: Observer, event: Event) -> str:
        outcome = observer.world.outcome
        assert outcome is not None
        if outcome.winner is None:
            return f"The game is drawn ({outcome.detail})."
        return f"{seat_name(outcome.winner)} wins ({outcome.detail})."


ENDED: Final = GameEndEvent("end", "")
CONCEDED: Final = EventKind("concede", "{seat} concedes.")
DEFEATED: Final = EventKind("defeat", "{seat} is defeated.")
WON: Final = EventKind("win", "")  # By a card. It is only proposed.


def defeat(world: World, seats: list[i64], how: str) -> None:
    """Puts seats out together. `how` follows their names in the outcome: "ran out of health"."""
    if world.hooks[DEFEATED.before]:
        seats = [seat for seat in seats if _is_defeated(world, seat)]
    for seat in seats:
        record(world, Event(DEFEATED, seat))
    if seats:
        _put_out(world, seats, "defeat", how)


def _is_defeated(world: World, seat: i64) -> bool:
    event = Event(DEFEATED, seat, seat, NOBODY, 1)
    return forbidder(world, event) is None and amended(world, event) is not None


def concede(world: World, seat: i64) -> None:
    record(world, Event(CONCEDED, seat))
    world.ask(NOBODY, EMPTY)
    reset_loop_guard(world)
    # A half-made play may be aimed at what is about to leave.
    restart_draft(world)
    _put_out(world, [seat], "concession", "conceded")


def restart_draft(world: World) -> None:
    """Takes back an incomplete play, or the targets chosen so far for a trigger."""
    if not world.frames or not world.frames[-1].drafting():
        return
    frame = world.frames[-1]
    if frame.program.voluntary:
        world.frames.pop()
        return
    frame.position = 0
    for slot in frame.program.drafted:
        frame.set(slot, EMPTY)


def _put_out(world: World, seats: list[i64], reason: str, how: str) -> None:
    for seat in seats:
        world.out |= 1 << seat
    remaining = world.seats_from(0)
    if len(remaining) > 1:
        for seat in seats:
            _remove_seat(world, seat)
        world.first_to_pass = world.priority
        return
    detail = f"{listed([seat_name(seat) for seat in seats])} {how}"
    has_winner = bool(remaining) and world.rules.can_win(world, remaining[0])
    world.finish(remaining[0] if has_winner else NOBODY, reason, detail)


def _remove_seat(world: World, seat: i64) -> None:
    withdraw_items(world, seat)
    world.waiting = [frame for frame in world.waiting if frame.controller != seat]
    world.frames = [frame for frame in world.frames if not _ends_with(world, frame, seat)]
    world.floor = len(world.frames)
    unhook(world, seat)
    leave_play(world, world.rules.lost_with(world, seat), world.rules.discard, LEAVE, NOBODY)
    for pile in world.piles[PLAY + 1 :]:
        for obj in pile:
            if obj.owner == seat and obj.card.zone_abilities:
                unhook(world, obj.ref)


def _ends_with(world: World, frame: Frame, seat: i64) -> bool:
    # The turn's own work, such as cleaning up, concerns the others too.
    program = frame.program
    return frame.controller == seat and program is not world.step.program


def announce_end(world: World) -> None:
    outcome = world.outcome
    assert outcome is not None
    record(world, Event(ENDED, NOBODY if outcome.winner is None else outcome.winner))
