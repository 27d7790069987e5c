"""`State`, the public API of a game in progress."""

from __future__ import annotations

from collections.abc import Hashable
from math import inf
from operator import index
from typing import Any, Final, SupportsIndex, final

from mypy_extensions import i64

from spellstack.ai import greedy, rollout
from spellstack.ai.search import Analysis, default_iterations, search
from spellstack.effects.abilities.ways import why_no_way
from spellstack.kernel import savefile
from spellstack.kernel.alterations import face_up_card, knows_face
from spellstack.kernel.chance import seeded
from spellstack.kernel.config import Config
from spellstack.kernel.data import Record
from spellstack.kernel.endings import concede
from spellstack.kernel.errors import RULES_ERRORS, IllegalOption, blame_save
from spellstack.kernel.loop import UNLIMITED, answer, run
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY, PLAY, SPECTATOR, seat_name, serial_of
from spellstack.kernel.sampler import sample
from spellstack.kernel.serializer import Serializer
from spellstack.kernel.turns import enter_step
from spellstack.kernel.views import build_view, can_cancel, explain, view_in_parts
from spellstack.kernel.world import World, empty_world
from spellstack.kernel.zone_views import SeenZone, ZoneCache
from spellstack_wire.views import Option, Outcome, View

NO_SUCH_CARD: Final = "you have no such card"
FEW_OPTIONS: Final = 32
OPTION_BOUND: Final = 1 << 60  # Compiled code holds options in 64 bits.


@final
class State:
    """One game, stopped at a question. Get one from `Game.new`.

    Its methods take `SupportsIndex`, since compiled code refuses NumPy's integers for an `int`.
    """

    def __init__(self, world: World, loaded: bool = False) -> None:
        self._world = world
        self._loaded = loaded  # It comes from a saved state, which may have been forged.
        self._zone_cache: ZoneCache | None = None

    @property
    def game(self) -> Any:
        """The `Game` that this state belongs to."""
        return self._world.config.game

    @property
    def over(self) -> bool:
        return self._world.outcome is not None

    @property
    def outcome(self) -> Outcome | None:
        return self._world.outcome

    @property
    def seat(self) -> int | None:
        """The seat that is asked; None once the game is over."""
        asked = self._world.asked
        return None if asked == NOBODY else asked

    @property
    def turn(self) -> int:
        return self._world.turn

    @property
    def busy(self) -> bool:
        """Whether a budget ran out before the next question: see `resume`."""
        return self._world.asked == NOBODY and self._world.outcome is None

    # Choosing

    def options(self) -> list[int]:
        """The legal answers, in a fixed order. The ints mean something only to this question."""
        return self._world.options.copy()

    def option(self, option: object) -> Option:
        legal = self._legal(option)
        try:
            return explain(self._world, legal)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def describe(self, option: object) -> str:
        return self.option(option).text

    def apply(self, option: object, *, budget: SupportsIndex | None = None) -> None:
        """Answers, and runs on to the next real choice, or for about `budget` effect steps."""
        world = self._world
        legal = self._legal(option)
        steps = _steps(budget, 0)
        try:
            answer(world, legal)
            run(world, world.config.always_ask, steps)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def resume(self, *, budget: SupportsIndex | None = None) -> None:
        """Runs on, if the state is `busy`."""
        world = self._world
        steps = _steps(budget, 1)
        try:
            if self.busy:
                run(world, world.config.always_ask, steps)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def cancel(self) -> None:
        """Takes back a play that is not yet complete."""
        world = self._world
        if not can_cancel(world):
            raise IllegalOption("there is no incomplete play to take back")
        world.frames.pop()
        world.ask(NOBODY, EMPTY)
        try:
            run(world, True, UNLIMITED)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def concede(self, seat: SupportsIndex, *, budget: SupportsIndex | None = None) -> None:
        world = self._world
        if world.outcome is not None:
            raise IllegalOption("the game is over")
        leaver = self._seat(seat)
        if world.is_out(leaver):
            raise IllegalOption(f"{seat_name(leaver)} has already left the game")
        steps = _steps(budget, 0)
        try:
            concede(world, leaver)
            run(world, world.config.always_ask, steps)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def playout(self, seed: SupportsIndex) -> Outcome:
        """Plays this state on to its end, choosing uniformly at random."""
        world = self._world
        number = index(seed)
        self.resume()
        try:
            rollout.start_playout(world, number).finish()
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise
        assert world.outcome is not None
        return world.outcome

    def why_not(self, card: str | SupportsIndex) -> str | None:
        """Why the seat that is asked cannot play or use a card now; None if it can.

        `card` is an id such as "slag_bolt", a name, or the `id` of a card in that seat's view.
        """
        world = self._world
        seat = world.asked
        if seat == NOBODY:
            return self._why_no_question()
        if world.frames:
            return "another question must be answered first"
        named = card if isinstance(card, str) else index(card)
        world.effort = 0
        try:
            if world.value(seat, world.rules.plays) >= world.config.play_limit:
                return f"you have made {world.config.play_limit} plays in this turn"
            reasons = [world.rules.why_not(world, seat, obj) for obj in self._own(seat, named)]
            if world.config.permits:
                reasons += self._why_not_anothers(seat, named)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise
        if None in reasons:
            return None
        return reasons[0] if reasons else NO_SUCH_CARD

    # Searching

    def option_keys(self) -> list[Hashable]:
        """A different key for each of `options()`, that stays the same from sample to sample."""
        try:
            return rollout.option_keys(self._world)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def option_appeals(self) -> list[int]:
        """How good each of `options()` looks to the game's evaluator. Higher is better."""
        world = self._world
        try:
            return [rollout.option_appeal(world, option) for option in world.options]
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def option_scores(self, seed: SupportsIndex = 0) -> list[int]:
        """What each of `options()` gains when it is tried in a sample for the seat that is asked.
        The `greedy` bot takes the highest."""
        world, number = self._world, index(seed)
        try:
            return greedy.option_scores(world, number) if world.options else []
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def search(
        self,
        seed: SupportsIndex = 0,
        *,
        iterations: SupportsIndex | None = None,
        seconds: float = inf,
        after: Analysis | None = None,
    ) -> Analysis:
        """Thinks as the `search` bot does, from what the seat that is asked knows, until either
        budget is spent. With that seat's last analysis as `after`, it keeps to its plan."""
        world, number = self._world, index(seed)
        if world.asked == NOBODY:
            raise IllegalOption(self._why_no_question())
        budget = default_iterations(world.config) if iterations is None else index(iterations)
        try:
            return search(world, number, budget, seconds, after)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def forecast(self, seed: SupportsIndex, turns: SupportsIndex) -> list[float]:
        """Plays this state on by that evaluator until `turns` more turns have begun, and gives each
        seat's chance to win. It may leave the state `busy`."""
        world = self._world
        forecast = rollout.start_forecast(world, index(seed), index(turns))
        try:
            forecast.finish()
            return rollout.win_chances(world)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    # Looking

    def view(self, seat: SupportsIndex | None = None) -> View:
        """What a seat may know; with None, what a spectator may."""
        world = self._world
        observer = Observer(world, SPECTATOR if seat is None else self._seat(seat))
        try:
            return build_view(observer, self._zones())
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def take_events(self) -> list[Record]:
        """The events since the last call. Only a state made with `record=True` has any."""
        world = self._world
        records = world.log
        if records is None:
            return []
        world.log = []
        return records

    def digest(self) -> str:
        """A hash of the whole position, secrets included, that is the same on every machine."""
        return savefile.digest(self._position())

    # Copying

    def clone(self) -> State:
        """An independent copy, which records no events."""
        return State(self._world.copy(), self._loaded)

    def determinize(self, seat: SupportsIndex, seed: SupportsIndex) -> State:
        """A game that looks the same to `seat`, with all that it does not know dealt afresh."""
        observer, number = self._seat(seat), index(seed)
        try:
            return State(sample(self._world, observer, number), self._loaded)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def dumps(self) -> bytes:
        """The state with its cards pinned, for `Game.loads`."""
        return savefile.pack(self._world.config.game.setup, self._position())

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: object) -> State:
        return self.clone()

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return self._world.config.game.loads, (self.dumps(),)

    def __repr__(self) -> str:
        world = self._world
        outcome = world.outcome
        if outcome is not None:
            status = "drawn" if outcome.winner is None else f"won by {seat_name(outcome.winner)}"
        elif world.asked == NOBODY:
            status = "busy"
        else:
            status = f"{world.step.title}, {seat_name(world.asked)} to choose"
        return f"<State of {world.rules.name}: turn {world.turn}, {status}>"

    def _blame_save(self, error: Exception) -> None:
        """No check at load can prove that a position was reached by legal play."""
        if self._loaded:
            blame_save(error)

    def _position(self) -> savefile.Position:
        try:
            return Serializer(self._world.config).save(self._world)
        except RULES_ERRORS as error:
            self._blame_save(error)
            raise

    def _zones(self) -> ZoneCache:
        """Only a state that records keeps its cache from one view to the next."""
        cache = self._zone_cache or ZoneCache(self._world)
        if self._world.log is not None:
            self._zone_cache = cache
        return cache

    def _legal(self, option: object) -> i64:
        world = self._world
        if not isinstance(option, int) and hasattr(option, "__index__"):
            option = index(option)  # NumPy's ints, for one, are no ints but can stand for them.
        if isinstance(option, int) and not isinstance(option, bool):
            wanted: int = option
            if -OPTION_BOUND < wanted < OPTION_BOUND and _is_offered(world, wanted):
                return wanted
        if world.asked == NOBODY:
            raise IllegalOption(self._why_no_question())
        raise IllegalOption(
            f"{option!r} is not among the {len(world.options)} options that "
            f"{seat_name(world.asked)} has now; take one from options()"
        )

    def _why_no_question(self) -> str:
        return "the game is over" if self.over else "the game is busy; call resume() first"

    def _seat(self, seat: SupportsIndex) -> int:
        number, players = index(seat), self._world.config.players
        if not 0 <= number < players:
            raise IllegalOption(f"there is no seat {number}: seats go from 0 to {players - 1}")
        return number

    def _own(self, seat: int, card: str | int) -> list[Obj]:
        """The known cards of that id that are a seat's or nobody's, its private ones first."""
        world = self._world
        observer = Observer(world, seat)
        private: list[Obj] = []
        public: list[Obj] = []
        for pile in range(len(world.piles)):
            is_private = world.config.pile_observers[pile] == 1 << seat
            for obj in world.piles[pile]:
                named = _is_named(obj, card, seat)
                if named and obj.controller in (seat, NOBODY) and observer.knows(obj):
                    (private if is_private else public).append(obj)
        return private + public

    def _why_not_anothers(self, seat: int, card: str | int) -> list[str | None]:
        """A reason for each card of that id that is another's, and that a permission covers."""
        world = self._world
        reasons: list[str | None] = []
        for pile in world.piles[PLAY + 1 :]:
            for obj in pile:
                if obj.controller not in (seat, NOBODY) and _is_named(obj, card, seat):
                    reason = why_no_way(world, seat, obj, NO_SUCH_CARD)
                    if reason != NO_SUCH_CARD:
                        reasons.append(reason or world.rules.why_not(world, seat, obj))
        return reasons


def world_of(state: State) -> World:
    """For our own tools. A user's program has only the methods of `State`."""
    return state._world


def view_for_server(state: State, seat: int | None, zones: list[SeenZone]) -> View:
    """See `view_in_parts`."""
    observer = Observer(state._world, SPECTATOR if seat is None else seat)
    return view_in_parts(observer, state._zones(), zones)


def _steps(budget: SupportsIndex | None, least: int) -> i64:
    if budget is None:
        return UNLIMITED
    return max(index(budget), least)


def _is_offered(world: World, option: i64) -> bool:
    question_cache = world.question_cache
    # The question is being described, one option after another.
    if question_cache is not None and len(world.options) > FEW_OPTIONS:
        if not question_cache.options:
            question_cache.options.update(world.options)
        return option in question_cache.options
    found = False
    for legal in world.options:  # To the end, which costs less than a mispredicted way out.
        found |= legal == option
    return found


def _is_named(obj: Obj, card: str | int, seat: int) -> bool:
    """A face-down card also goes by its real name, for a seat that knows it."""
    if not isinstance(card, str):
        return card == serial_of(obj.ref)
    face = face_up_card(obj) if knows_face(obj, seat) else obj.card
    return card.casefold() in (obj.card.id, obj.card.name.casefold(), face.id, face.name.casefold())


def _initial_world(config: Config) -> World:
    world = config.initial_world
    if world is None:
        chance = seeded(0, b"game")
        world = empty_world(config, chance.copy())
        config.rules.set_up(world)
        assert world.chance.word() == chance.word(), "Rules.set_up must leave chance alone"
        config.initial_world = world
    return world


def new_state(
    config: Config, seed: int, record: bool, budget: SupportsIndex | None = None
) -> State:
    world = _initial_world(config).copy()
    world.chance = seeded(seed, b"game")
    if record:
        world.log = []
    enter_step(world, config.rules.steps[0])
    run(world, config.always_ask, _steps(budget, 0))
    return State(world)
