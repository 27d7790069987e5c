"""What is offered works, nothing else does, and a play is all or nothing (K3)."""

from collections.abc import Callable
from functools import partial
from random import Random

from spellstack.kernel.errors import IllegalOption
from spellstack.kernel.loop import answer, run
from spellstack.kernel.refs import PASS, PICK, make_option
from spellstack.kernel.views import can_cancel
from spellstack.kernel.world import World
from spellstack.state import State, world_of
from spellstack.testing.conformance.probes import (
    Violation,
    objects,
    recording,
    require,
    require_equal,
    require_same_position,
    views,
)

DRAFT_STEPS = 12  # How much of one play's tree of choices is tried.


def check_question(state: State) -> None:
    """A game that is not over asks one seat that is still in it, and tells only that seat."""
    seat = state.seat
    if seat is None or not state.options():
        raise Violation("the game is not over, and asks nothing")
    require(not world_of(state).is_out(seat), "a seat that is out is asked")
    for view in views(state):
        require((view.prompt is not None) == (view.seat == seat), "the wrong view has the prompt")


def check_options_are_in_view(state: State) -> None:
    """An option points only at players who are in the game and at cards that its seat sees."""
    view = state.view(state.seat)
    ids = {card.id for zone in view.zones for card in zone.cards} | {i.id for i in view.stack}
    for option in map(state.option, state.options()):
        for thing in option.targets + option.candidates:
            if thing.kind == "player":
                there = thing.seat is not None and not view.players[thing.seat].out
            else:
                there = thing.id in ids
            require(there, f"{option.text!r} points at {thing.name}, which is not there")


def check_options_apply(state: State) -> None:
    for option in state.options():
        clone = recording(state)
        clone.apply(option)
        require(not clone.busy, f"{state.describe(option)!r} leads to no question and no outcome")


def check_options_differ(state: State) -> None:
    """People pick by the text and replays by the data, so each must be enough."""
    offered = [state.option(option) for option in state.options()]
    texts = [each.text for each in offered]
    data = {(each.verb, each.source, each.targets, each.value) for each in offered}
    require(len(data) == len(offered), f"two options have the same data: {texts}")
    require(len(set(texts)) == len(texts), f"two options have the same text: {texts}")


def check_why_not(state: State) -> None:
    """`why_not` has a reason for just those cards that no option plays or uses."""
    view = state.view(state.seat)
    if view.prompt is None or view.prompt.kind != "priority":
        return
    offered = [state.option(option) for option in state.options()]
    for option in offered:
        if option.verb in ("play", "activate") and option.source and option.source.id is not None:
            reason = state.why_not(option.source.id)
            require(reason is None, f"{option.text!r} is offered, though {reason}")
    usable = {option.card for option in offered}
    sources = {option.source.id for option in offered if option.source}
    usable |= {card.printed for zone in view.zones for card in zone.cards if card.id in sources}
    for card in state.game.cards:
        if card not in usable:
            require(state.why_not(card), f"{card} is not offered, and why_not gives no reason")


def refusal(action: Callable[[], object], what: str) -> str:
    try:
        action()
    except IllegalOption as error:
        return str(error)
    raise Violation(f"{what} was not refused")


def wrong_answers(state: State, rng: Random) -> list[object]:
    """Near misses, picks of objects anywhere, and things that are no ints."""
    offered = state.options()
    refs = [obj.ref for obj in objects(state)]
    near = [option + step for option in offered[:4] for step in (-64, -1, 1, 64)]
    picks = [make_option(PICK, ref) for ref in rng.sample(refs, min(len(refs), 4))]
    ints = [each for each in [PASS, -1, 1 << 70, *near, *picks] if each not in offered]
    return [*ints, None, "pass", True, False, 0.0]


def check_refusals(state: State, rng: Random) -> None:
    clone = recording(state)
    for wrong in wrong_answers(state, rng):
        refusal(partial(clone.apply, wrong), f"the answer {wrong!r}")
        refusal(partial(clone.describe, wrong), f"describing {wrong!r}")
    refusal(partial(clone.concede, state.game.players), "a concession by no seat")
    if state.over:
        refusal(partial(clone.concede, 0), "a concession after the end")
    if not can_cancel(world_of(clone)):
        refusal(clone.cancel, "taking back a play that nobody is making")
    require_same_position(state, clone, "a refused answer changed the game")
    require(not clone.take_events(), "a refused answer was told")


def check_plays(state: State, rng: Random) -> None:
    """Every play that is offered can be completed; until then it is private and can be undone."""
    world = world_of(state)
    if world.frames:
        return
    seat = world.asked
    seen = views(state, but=seat)
    for start in state.options():
        name = repr(state.describe(start))
        pending = [] if start == PASS else [(state, start)]
        for _ in range(DRAFT_STEPS):
            if not pending:
                break
            before, option = pending.pop()
            draft = recording(before)
            if _answer_in_draft(world_of(draft), option):
                require_equal(seen, views(draft, but=seat), f"others see {name} being drafted")
                require(not draft.take_events(), f"others hear of {name} being drafted")
                undone = draft.clone()
                undone.cancel()
                require_same_position(state, undone, f"cancelling {name} left a trace")
                further = draft.options()
                rng.shuffle(further)
                pending += [(draft, each) for each in further]
            else:
                plays = [each.value(seat, world.rules.plays) for each in (world, world_of(draft))]
                require(plays[1] > plays[0], f"{name} is offered, and comes to a dead end")


def _answer_in_draft(world: World, option: int) -> bool:
    """Answers, and stops as soon as the play is complete. Returns whether it asks for more."""
    answer(world, option)
    while world.outcome is None and any(f.drafting() and f.program.voluntary for f in world.frames):
        if world.options:
            return True
        run(world, True, 1)
    return False
