"""What happens by itself in each step (R2, R6). Their order is in `chart.py`."""

from typing import Final, final

from spellstack.games.adventure.rules import MISSED, roll_to_start
from spellstack.games.realm import definitions
from spellstack.games.realm.board.features import deal_counters
from spellstack.games.realm.board.layout import cell_of, clear_table, tiles_of
from spellstack.games.realm.board.tile_placement import lay_tiles
from spellstack.games.realm.mechanics import combat, encounters, movement, spells
from spellstack.games.realm.mechanics.characters import SELECTING, STARTING, deal_tough_ones
from spellstack.games.realm.mechanics.players import end_turn
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import expire
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.turns import ALWAYS, END_OF_TURN, IF_TRIGGERED, NEVER, Step
from spellstack.kernel.world import World
from spellstack.kernel.zones import shuffle

LAID: Final = EventKind("lay", "The tiles are laid.")


def _select_characters(world: World) -> None:
    """R7."""
    clear_table(world)
    roll_to_start(world)
    for seat in world.seats_from(world.active):
        deal_tough_ones(world, seat)
        world.schedule(SELECTING.start(seat, NOBODY))


@final
class SetUp(Op):
    """R7 to R12. Under the first revision, each player chose only as they started out."""

    def run(self, world: World, frame: Frame) -> None:
        if world.config.revision > 1 and cell_of(world, 0) != NOBODY:
            _select_characters(world)
            frame.repeat()  # To lay the tiles, once all have chosen.
            return
        world.layout = lay_tiles(tiles_of(world), world.chance)
        record(world, Event(LAID, NOBODY))
        deal_counters(world)
        for deck in (definitions.TOUGH_DECK, definitions.WIMPY_DECK, definitions.SPELL_DECK):
            shuffle(world, deck.first_pile)
        if world.config.revision == 1:
            roll_to_start(world)
        for seat in world.seats_from(world.active):
            world.schedule(STARTING.start(seat, NOBODY))


@final
class BeginTurn(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        if world.value(seat, definitions.MISSED_TURNS) > 0:
            world.add_value(seat, definitions.MISSED_TURNS, -1)
            world.set_value(seat, definitions.IDLE, 1)
            end_turn(world, seat)
            record(world, Event(MISSED, seat))
            world.exit = "skip"


@final
class EndEncounter(Op):
    def run(self, world: World, frame: Frame) -> None:
        end_turn(world, world.active)
        encounters.end_encounter(world)


@final
class EndEffects(Op):
    def run(self, world: World, frame: Frame) -> None:
        world.set_value(world.active, definitions.END_STEP_SEEN, 1)
        expire(world, END_OF_TURN)


_RENEW_SPELLS: Final[list[Op]] = [spells.ExchangeSpells(), spells.Refill("refill")]
_MOVE: Final[list[Op]] = [
    movement.RollToMove("roll"),
    movement.ChooseMove("move", "move"),
    movement.TurnOver("turn over", "turn_over"),
]
_ENCOUNTER: Final[list[Op]] = [encounters.ChooseEncounter("encounter", "encounter")]
_END: Final[list[Op]] = [EndEncounter("end encounter"), *_RENEW_SPELLS, EndEffects("end effects")]

SETUP: Final[Step] = Step("setup", "set-up", NEVER, [SetUp("set up")])
START: Final[Step] = Step(
    "start", "turn", IF_TRIGGERED, [BeginTurn("wake"), *_RENEW_SPELLS], begins_turn=True
)
PREPARE: Final[Step] = Step("prepare", "prepare step", ALWAYS)
MOVE: Final[Step] = Step("move", "move", IF_TRIGGERED, _MOVE, locals_=movement.LOCALS)
ENCOUNTER: Final[Step] = Step("encounter", "encounter", IF_TRIGGERED, _ENCOUNTER)
MEET: Final[Step] = Step("meet", "meeting", IF_TRIGGERED, [encounters.MeetNext("meet")])
FIGHT: Final[Step] = Step("fight", "fight", ALWAYS, [combat.Engage("engage")])
BLOWS: Final[Step] = Step(
    "blows", "exchange of blows", IF_TRIGGERED, [combat.ExchangeBlows("blows")]
)
END: Final[Step] = Step("end", "end step", IF_TRIGGERED, _END)
END.begins_once = True
STEPS: Final[list[Step]] = [SETUP, START, PREPARE, MOVE, ENCOUNTER, MEET, FIGHT, BLOWS, END]
