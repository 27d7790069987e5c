"""Passes priority for a person, where there is nothing to decide or they have asked it to."""

from collections.abc import Iterable
from enum import Enum

from spellstack_clients.sdk import Event, Option, Question
from spellstack_clients.text.stops import stops_of
from spellstack_wire.views import is_between_others

MUST_ACT = "You cannot pass yet: a card requires you to act first, as by attacking."


class Until(Enum):
    SOMETHING_HAPPENS = "until something happens"
    TURN_ENDS = "to the end of the turn"


def pass_option(question: Question) -> Option | None:
    return next((option for option in question.options if option.verb == "pass"), None)


def must_act(question: Question) -> bool:
    """Whether it is a priority that cannot be passed, as when a creature must attack."""
    return question.prompt.kind == "priority" and pass_option(question) is None


class AutoPasser:
    def __init__(self) -> None:
        self.until: Until | None = None
        self.stops_everywhere = False
        self._is_challenged = False  # An opponent has added to the stack since our last priority.

    def observe(self, events: Iterable[Event], seat: int | None) -> None:
        for event in events:
            if event.stack_change > 0 and event.seat != seat:
                if not (self.until and is_between_others(event.seat, event.targets, seat)):
                    self.until, self._is_challenged = None, True
            elif event.kind == "turn" and self.until is Until.TURN_ENDS:
                self.until = None

    def reply(self, question: Question) -> Option | None:
        """The answer to give unasked, if there is one."""
        option = pass_option(question)
        if must_act(question):
            self.until = None
            return None
        if option and self._should_ask(question) and len(question.options) > 1:
            self.until = None
            return None
        return option or (question.options[0] if len(question.options) == 1 else None)

    def _should_ask(self, question: Question) -> bool:
        view, seat, stops = question.view, question.seat, stops_of(question)
        is_challenged, self._is_challenged = self._is_challenged, False
        if stops.is_quiet(question) and not self.stops_everywhere:
            return False
        if is_challenged and any(item.controller != seat for item in view.stack):
            return True
        is_own_turn = view.active == seat
        is_a_stop = not view.stack and stops.is_stop(question)
        if self.until:
            return self.until is Until.SOMETHING_HAPPENS and is_own_turn and is_a_stop
        if view.stack and (view.stack[0].controller != seat or _can_touch_own(question)):
            return True
        return is_a_stop or self.stops_everywhere


def _can_touch_own(question: Question) -> bool:
    """Whether something could copy, fuse or strengthen an item of the person's own."""
    return any(
        thing.zone == "stack" and thing.seat == question.seat
        for option in question.options
        if option.intent != "harm" or stops_of(question).own_items_can_hurt
        for thing in option.candidates
    )


def would_reveal_choice(question: Question) -> bool:
    """Whether a person would be asked here if they had a play, so a quick pass shows none."""
    view = question.view
    if view.stack:
        return view.stack[0].controller != question.seat
    return view.active != question.seat and stops_of(question).is_stop(question)
