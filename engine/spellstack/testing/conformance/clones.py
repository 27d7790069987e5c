"""However a game is copied, saved, paused or watched, it is the same game (K16, K25)."""

import copy
import pickle
from collections import Counter
from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from spellstack.effects.verbs.tokens import CARD_CREATED
from spellstack.game import Game, restore
from spellstack.kernel.serializer import END
from spellstack.state import State, world_of
from spellstack.testing.conformance.probes import (
    require,
    require_equal,
    require_same_position,
    views,
)


def reloaded(state: State) -> State:
    game: Game = state.game
    return game.loads(state.dumps())


COPIERS: dict[str, Callable[[State], State]] = {
    "clone": State.clone,
    "deep copy": copy.deepcopy,
    "saved copy": reloaded,
    "pickled copy": lambda state: pickle.loads(pickle.dumps(state)),
}


def check_programs(state: State) -> None:
    """A save names a frame's next op and its locals, so no two in a program may share a name."""
    config = world_of(state).config
    for programs in [config.rules.programs, *[card.programs for card in config.cards.values()]]:
        for program in programs.values():
            for names in ([*[op.path for op in program.ops], END], program.locals.names):
                twice = [name for name, count in Counter(names).items() if count > 1]
                require(not twice, f"{program.card} {program.path} has {twice} twice")


def check_copies(state: State, seed: int) -> None:
    """Copies are played to the end, since a digest is blind to whatever a save leaves out."""
    digest, seen = state.digest(), views(state)
    ended: State | None = None
    for name, copier in COPIERS.items():
        clone = copier(state)
        require_same_position(state, clone, f"a {name} differs")
        require_equal(seen, views(clone), f"a {name} looks different")
        clone.playout(seed)
        require(state.digest() == digest, f"playing on a {name} changed the original")
        ended = ended or clone
        require_same_position(ended, clone, f"a {name} came to another end")


class CloneChecker:
    """Games that take the same choices as a plain one, each in a way of its own."""

    def __init__(self, game: Game, seed: int, rng: Random) -> None:
        self.rng = rng
        asking = replace(game.setup, options={**game.setup.options, "always_ask": True})
        self.cloned = game.new(seed)
        self.saved = game.new(seed)
        self.paused = game.new(seed, record=True)
        self.asked = restore(asking).new(seed, record=True)
        self.created = 0  # The cards that events have said were created.

    def apply(self, option: int) -> None:
        self.cloned = self.cloned.clone()
        self.cloned.apply(option)
        self.paused.apply(option, budget=self.rng.randrange(4))
        while self.paused.busy:
            self.paused.resume(budget=self.rng.randrange(1, 8))
        self.asked.apply(option)
        self.saved.apply(option, budget=self.rng.choice([None, 0, 1, 2, 3, 5, 8, 13]))
        self.saved = reloaded(self.saved)  # Often while it is busy.
        self.saved.resume()

    def check(self, state: State) -> None:
        while len(self.asked.options()) == 1 and len(state.options()) != 1:
            self.asked.apply(self.asked.options()[0])
        expected = (state.digest(), state.seat, state.options())
        for name, clone in [
            ("is cloned at every choice", self.cloned),
            ("is saved and restored at every choice", self.saved),
            ("runs on a budget and records", self.paused),
            ("always asks", self.asked),
        ]:
            if (clone.digest(), clone.seat, clone.options()) != expected:
                require_same_position(state, clone, f"a copy that {name} differs")
        remembered = self.paused.view(state.seat)
        require_equal(remembered, state.view(state.seat), "a view is kept after it has changed")
        events = self.paused.take_events(), self.asked.take_events()
        require_equal(*events, "events show which choices were forced")
        self.created += sum(record.public.kind == CARD_CREATED.name for record in events[0])
