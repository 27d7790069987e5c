"""A forged state that gets past `loads` ends in a FormatError, whichever method meets the flaw."""

import pickle

import pytest

import spellstack
from spellstack.state import world_of

CALLS = {
    "option": lambda state: state.option(state.options()[-1]),
    "describe": lambda state: state.describe(state.options()[-1]),
    "apply": lambda state: state.apply(state.options()[-1]),
    "resume": lambda state: state.resume(),
    "cancel": lambda state: state.cancel(),
    "concede": lambda state: state.concede(0),
    "playout": lambda state: state.playout(0),
    "why_not": lambda state: state.why_not("slag_bolt"),
    "option_keys": lambda state: state.option_keys(),
    "option_appeals": lambda state: state.option_appeals(),
    "option_scores": lambda state: state.option_scores(),
    "search": lambda state: state.search(),
    "forecast": lambda state: state.forecast(0, 1),
    "view": lambda state: state.view(),
    "digest": lambda state: state.digest(),
    "dumps": lambda state: state.dumps(),
    "determinize": lambda state: state.determinize(1 - state.seat, 0),
}
RUN_NO_RULES = {"game", "over", "outcome", "seat", "turn", "busy"}
RUN_NO_RULES |= {"options", "take_events", "clone"}


def ready_for(method):
    """A state in which that method has work to do."""
    if method == "concede":  # With two players it only ends the game.
        return spellstack.load("magemaster", players=3).new(1)
    state = spellstack.load().new(1)
    kind = "target" if method in ("cancel", "option_keys") else "priority"
    while state.view(state.seat).prompt.kind != kind or len(state.options()) < 2:
        state.apply(state.options()[-1])
    if method == "resume":
        state.apply(state.options()[0], budget=0)
    return state


def broken(state):
    """Worse than any file could make it, so that no check at load will outdate these tests."""
    world = world_of(state)
    world.values.clear()
    world.piles.clear()
    for frame in world.frames:
        frame.position = -99
    return state


def test_every_public_method_is_tried():
    public = {name for name in dir(spellstack.State) if not name.startswith("_")}
    assert public == CALLS.keys() | RUN_NO_RULES


@pytest.mark.parametrize("method", CALLS)
def test_a_fault_is_blamed_on_the_save_only_if_there_was_one(method):
    new = ready_for(method)
    loaded = new.game.loads(new.dumps())
    with pytest.raises(spellstack.FormatError, match="does not fit its game") as caught:
        CALLS[method](broken(loaded))
    with pytest.raises(IndexError):
        CALLS[method](broken(new))
    assert isinstance(caught.value.__cause__, IndexError)


@pytest.mark.parametrize("copy", [spellstack.State.clone, lambda state: state.determinize(0, 0)])
def test_a_copy_of_a_loaded_state_counts_as_loaded(copy):
    loaded = pickle.loads(pickle.dumps(ready_for("view")))
    with pytest.raises(spellstack.FormatError):
        broken(copy(loaded)).view()


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (lambda state: state.apply(-5), spellstack.IllegalOption),
        (lambda state: state.view(2), spellstack.IllegalOption),
        (lambda state: state.apply(state.options()[0], budget="1"), TypeError),
        (lambda state: state.concede(0.5), TypeError),
        (lambda state: state.view(0.5), TypeError),
        (lambda state: state.determinize(0, "seed"), TypeError),
        (lambda state: state.forecast(0, "1"), TypeError),
    ],
)
def test_a_callers_mistake_is_not_blamed_on_the_save(mistake, error):
    loaded = pickle.loads(pickle.dumps(ready_for("view")))
    before = loaded.digest()
    with pytest.raises(error):
        mistake(loaded)
    assert loaded.digest() == before
