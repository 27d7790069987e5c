"""Where the quest leads a player next, and how far that is. Only the evaluator asks.

Of a face-down counter it reads only where it lies, which everyone can see.
"""

from functools import lru_cache
from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.verbs.branches import May
from spellstack.effects.verbs.jumps import JumpUnless
from spellstack.games.adventure.pawns import first_held
from spellstack.games.realm import definitions
from spellstack.games.realm.board import layout
from spellstack.games.realm.board.tiles import TILES, TileSet, make_place, number_of, tile_of
from spellstack.games.realm.definitions import CRAFT, STRENGTH, RealmCard, card_of
from spellstack.games.realm.effects.tables import RollOnTable
from spellstack.games.realm.mechanics import players
from spellstack.games.realm.mechanics.arrival import gate_of
from spellstack.kernel.config import Config
from spellstack.kernel.definitions import Stat
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

FAR: Final[i64] = 60  # In steps: as far as what cannot be reached at all.
SEARCH_COST: Final = 5  # The steps that each die of a search is worth going round.
READY: Final = 7  # Three dice come to no more than this one time in six.
CACHED_MAPS: Final = 64


@final
class Distances:
    """The steps on foot between the clearings of one layout."""

    def __init__(self, world: World) -> None:
        tiles = layout.tiles_of(world)
        self._size: i64 = make_place(len(tiles.tiles), 0)
        self._paths_in: list[list[tuple[i64, i64]]] = [[] for _ in range(self._size)]
        self._fields: dict[int, list[i64]] = {}
        for tile in range(len(tiles.tiles)):
            for number in tiles.tiles[tile].numbers:
                for path in layout.side_up(world, tiles, tile).paths[number]:
                    other = layout.far_end(world, tiles, tile, path)
                    if other != NOBODY:
                        cost = layout.tile_at(world, other).terrain[number_of(other)]
                        cost += SEARCH_COST * path.dice
                        self._paths_in[other].append((make_place(tile, number), cost))

    def between(self, place: i64, goal: i64) -> i64:
        """A goal may be a whole hex."""
        field = self._fields.get(goal)
        if field is None:
            field = self._fields[goal] = self._field(goal)
        return field[place]

    def _field(self, goal: i64) -> list[i64]:
        field: list[i64] = [FAR] * self._size
        pending: list[i64] = []
        for place in range(self._size):
            if place == goal or (number_of(goal) == 0 and tile_of(place) == tile_of(goal)):
                field[place] = 0
                pending.append(place)
        for place in pending:  # It grows on the way.
            for other, cost in self._paths_in[place]:
                if field[place] + cost < field[other]:
                    field[other] = field[place] + cost
                    pending.append(other)
        return field


@final
class MapAnalysis:
    """What holds for every game with one set of tiles and cards."""

    def __init__(self, config: Config) -> None:
        cards = [cast(RealmCard, card) for card in config.cards.values()]
        counters = [card for card in cards if card.hex]
        self.warlocks = [card for card in counters if "report" in card.verbs]
        self.shrines = [card for card in counters if "attune" in card.verbs]
        self.trials = {
            stat: [card for card in counters if _is_trial_of(card, stat)]
            for stat in (STRENGTH, CRAFT)
        }
        self.enemies = {
            name: _enemies_in(cards, deck.name) for name, deck in definitions.DECKS.items()
        }
        self.exits: list[i64] = [
            make_place(index, number)
            for index, tile in enumerate(cast(TileSet, config.components[TILES]).tiles)
            for number, card_id in tile.features.items()
            if cast(RealmCard, config.cards[card_id]).verbs & definitions.WAYS_OUT
        ]
        self._maps: dict[tuple[int, ...], Distances] = {}
        self._latest: Distances | None = None
        self._latest_layout = EMPTY

    def distances(self, world: World) -> Distances:
        if self._latest is None or self._latest_layout is not world.layout:
            if len(self._maps) >= CACHED_MAPS:
                self._maps.clear()
            key = tuple(world.layout)
            if key not in self._maps:
                self._maps[key] = Distances(world)
            self._latest, self._latest_layout = self._maps[key], world.layout
        return self._latest


# That of the game that was last asked about is kept, since a search stays in one.
analysis_of: Final = lru_cache(maxsize=1)(MapAnalysis)


@final
class QuestProgress:
    """One player's next step: the `goals` where it can be taken, and the `steps` that are done."""

    def __init__(self, world: World, seat: i64) -> None:
        analysis = analysis_of(world.config)
        self._world = world
        self._exits = analysis.exits
        self._distances = analysis.distances(world)
        self.goals: list[i64] = []
        self.guesses: i64 = 0  # The goals are this many face-down counters.
        self.steps: i64 = 0
        quest = first_held(world, seat, definitions.QUEST)
        if players.is_attuned(world, seat):
            self.steps = 3
            main_stat = main_stat_of(world, seat)
            if players.stat_of_player(world, seat, main_stat) >= READY:
                self._seek(world, analysis.trials[main_stat])
        elif players.talismans_of(world, seat):
            self.steps = 2
            self._seek(world, analysis.shrines)
        else:
            self.steps = int(quest is not None)
            self.goals = [
                obj.place
                for obj in world.play
                if obj.flags & definitions.FACE_UP and card_of(obj).is_talisman
            ]
            if not self.goals and (quest is None or _is_done(world, quest)):
                self._seek(world, analysis.warlocks)

    def _seek(self, world: World, cards: list[RealmCard]) -> None:
        self.goals = [
            obj.place for obj in world.cards(definitions.FEATURES, 0) if card_of(obj) in cards
        ]
        if cards and not self.goals:
            counters = world.cards(definitions.COUNTERS[cards[0].hex], 0)
            self.goals = [obj.place for obj in counters if obj.place != NOBODY]
            self.guesses = len(self.goals)

    def distance_from(self, place: i64) -> i64:
        least, tile = self._nearest(place, self.goals), layout.tile_at(self._world, place)
        if tile.is_hex:
            return least
        gate = layout.clearing_at(self._world, gate_of(self._world, tile.kind))
        return min(least, 1 + self._nearest(place, self._exits) + self._nearest(gate, self.goals))

    def _nearest(self, place: i64, goals: list[i64]) -> i64:
        least = FAR
        for goal in goals:
            least = min(least, self._distances.between(place, goal))
        return least


def main_stat_of(world: World, seat: i64) -> Stat:
    """The stat that a player is likelier to win by."""
    strength = players.stat_of_player(world, seat, STRENGTH)
    return STRENGTH if strength >= players.stat_of_player(world, seat, CRAFT) else CRAFT


def _is_done(world: World, quest: Obj) -> bool:
    """Whether its deed is done, or its price is at hand."""
    program = card_of(quest).meeting
    assert program is not None
    frame = program.start(quest.controller, quest.ref)
    for op in program.ops:
        if isinstance(op, JumpUnless):
            return op.condition.holds(world, frame)
        if isinstance(op, May):
            return len(op.options(world, frame)) > 1
    return True


def _is_trial_of(card: RealmCard, stat: Stat) -> bool:
    program = card.meeting
    if program is None or "win" not in card.verbs:
        return False
    for op in program.ops:
        if isinstance(op, RollOnTable) and op.minus is not None:
            return stat.text in op.minus.text
    return True


def _enemies_in(cards: list[RealmCard], deck: str) -> list[RealmCard]:
    """A few that stand for all of a deck's, from the weaker to the stronger."""
    enemies = [card for card in cards if card.type_bit & definitions.ENEMIES]
    enemies.sort(key=lambda card: card.printed(STRENGTH) + card.printed(CRAFT))
    copies = [card for card in enemies for _ in range(card.copies.get(deck, 0))]
    return [copies[len(copies) * sixth // 6] for sixth in (1, 3, 5) if copies]
