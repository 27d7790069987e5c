"""`Rules`, the interface that each game implements for the kernel."""

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel import stack, turns, zones
from spellstack.kernel.alterations import BOUND_FOR, CREATED, DISGUISED, LAYERED
from spellstack.kernel.config import Config, kernel_settings
from spellstack.kernel.definitions import Setting, Stat, Value, Zone, new_channel
from spellstack.kernel.endings import DEFEATED
from spellstack.kernel.events import REPLACING, STATE, Event, EventKind
from spellstack.kernel.hooks import Hook, first_hooks
from spellstack.kernel.layers import CONTINUOUS
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.needs import Needs
from spellstack.kernel.objects import COPY, FACE_DOWN, FUSED, LAST_GAME_FLAG, TOKEN, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Program
from spellstack.kernel.triggers import ORDERING
from spellstack.kernel.turns import Step
from spellstack.kernel.world import NO_HOOKS, World
from spellstack_wire.views import Board, Option


@mypyc_attr(allow_interpreted_subclasses=True)
class Rules:
    """One for each game. It holds no state: every method is handed the world.

    Make it after all the stats and event kinds that it uses. `events` and `programs` are those
    of its own that a saved state may have to name.
    """

    def __init__(
        self,
        name: str,
        *,
        players: range,
        turn_limit: i64,
        steps: list[Step],
        own_zones: list[Zone],
        discard: Zone,
        values: list[Value],
        stats: list[Stat],
        flags: dict[str, int],
        settings: list[Setting],
        events: list[EventKind],
        programs: list[Program],
    ) -> None:
        self.name = name
        self.players = players
        self.steps = steps
        self.discard = discard
        self.stats = stats
        # A change in one of these calls for a state check.
        self.vital_channels = [
            LAYERED,
            CONTINUOUS,
            STATE.after,
            DEFEATED.before,
            zones.LEAVE.before,
        ]
        self.vital_channels += [stat.channel for stat in stats if stat.vital]
        self.vital_channels += [kind.before for kind in events if kind.needs_discard]
        for index, stat in enumerate(stats):
            stat.index = index
        assert max(flags.values(), default=0) <= LAST_GAME_FLAG, "a game has too many flags"
        self.flags = {"token": TOKEN, "copy": COPY, "fused": FUSED, **flags}
        self.flags["face_down"] = FACE_DOWN
        self.type_names: dict[str, int] = {}  # The types that cards can gain and lose, as bits.
        self.sticky_flags: i64 = 0  # Those that a card keeps from zone to zone, despite K7.
        self.settings = kernel_settings(turn_limit) + settings

        self.stack_zone = Zone("stack", shared=True)
        self.play_zone = Zone("play", shared=True)
        self.zones = _number_piles([self.stack_zone, self.play_zone, *own_zones])

        self.plays = Value("turn.plays", per_turn=True)
        self.values = [*values, self.plays]
        self.value_count: i64 = len(self.values)
        for index, value in enumerate(self.values):
            value.index = index
        self.per_turn_values = [value for value in self.values if value.per_turn]

        kinds = _kernel_events() + [step.began for step in steps] + events
        self.events = {kind.key: kind for kind in kinds}
        own_programs = _kernel_programs() + [step.program for step in steps] + programs
        self.programs = {program.path: program for program in own_programs}

        self.no_hooks = [NO_HOOKS] * new_channel()
        self.is_vital = [channel in self.vital_channels for channel in range(len(self.no_hooks))]

    def first_hooks(self, needs: Needs) -> list[list[Hook]]:
        is_plain = not needs.relayed and not needs.global_abilities
        return self.no_hooks if is_plain else first_hooks(needs, self.no_hooks)

    # What every game must say

    def set_up(self, world: World) -> None:
        """Lays out `world.config.decks`. All games start from copies of this, so it has no chance
        in it: shuffling and rolling belong in the first step."""
        raise NotImplementedError

    def offer(self, world: World, seat: i64, options: list[i64]) -> None:
        """Adds what a seat with priority can do besides passing, and can complete (K3)."""
        raise NotImplementedError

    def take(self, world: World, seat: i64, option: i64) -> None:
        """Does what was offered, or schedules the draft that will."""
        raise NotImplementedError

    def explain(self, observer: Observer, option: i64) -> Option:
        raise NotImplementedError

    def why_not_pass(self, world: World, seat: i64) -> str:
        """For a seat that `offer` has left without a pass."""
        return "the rules require something else first"

    def why_not(self, world: World, seat: i64, obj: Obj) -> str | None:
        """Why a seat with priority cannot play or use a card; None if it can."""
        raise NotImplementedError

    def check_state(self, world: World, suspects: list[Obj]) -> None:
        """Carries out every defeat, and every death among `suspects`, at once (K13)."""
        raise NotImplementedError

    # What a game may change

    def gets_priority(self, world: World, seat: i64) -> bool:
        return True

    def may_trigger(self, world: World, seat: i64) -> bool:
        return True

    def can_win(self, world: World, seat: i64) -> bool:
        """Asked of the last player left, who may be as good as out."""
        return True

    def lost_with(self, world: World, seat: i64) -> list[Obj]:
        """What leaves play as a seat goes out and the others play on (K19)."""
        return [obj for obj in world.play if obj.controller == seat]

    def next_active(self, world: World) -> i64:
        return world.next_in(world.active)

    def exit_pile(self, world: World, obj: Obj, pile: i64) -> i64:
        """Where a card really goes when it is done with, or an effect sends it to a pile."""
        return pile

    def prepare_entry(self, world: World, obj: Obj) -> None:
        """May write to an object that is entering play, before anything hears of it."""

    def after_leaving(self, world: World, event: Event) -> None:
        """Runs once every ability has heard that an object left play."""

    def why_invalid(self, world: World) -> str:
        """Why these rules could never have reached a loaded position; empty if they could."""
        return ""

    def board(self, config: Config) -> Board | None:
        return None

    def current_board(self, world: World) -> Board | None:
        """The map as it lies now, for a game in which that changes. All of it is public."""
        return None

    def player_values(self, world: World, seat: i64) -> dict[str, int]:
        """The numbers that a view gives for a player. They may be worked out, and are public."""
        return {value.name: world.value(seat, value) for value in self.values if not value.per_turn}

    def shown_values(self, world: World, obj: Obj) -> dict[str, int]:
        """The numbers that a view gives for an object in play. They must follow from the object
        and its stats alone, as a view of it is kept while those stay the same."""
        return {
            stat.name: stat_of(world, obj, stat)
            for stat in self.stats
            if not stat.keyword and obj.card.has(stat)
        }


def _number_piles(all_zones: list[Zone]) -> list[Zone]:
    """Shared piles come first, then one run of piles for each seat."""
    shared = [zone for zone in all_zones if zone.shared]
    own = [zone for zone in all_zones if not zone.shared]
    for index, zone in enumerate(shared + own):
        zone.first_pile = index
        zone.stride = 0 if zone.shared else len(own)
    return shared + own


def _kernel_programs() -> list[Program]:
    turn_order = [turns.EXTRA_TURN, turns.MISSED_TURN, turns.NEXT_IN_ORDER]
    return [REPLACING, ORDERING, CREATED, BOUND_FOR, DISGUISED, *turn_order]


def _kernel_events() -> list[EventKind]:
    return [
        turns.TURN,
        zones.ENTER,
        zones.LEAVE,
        zones.SHUFFLE,
        stack.PLAYED,
        stack.ACTIVATED,
        stack.TRIGGERED,
        stack.COPIED,
        stack.RESOLVED,
        stack.FIZZLED,
        stack.LAPSED,
        stack.COUNTERED,
    ]
