"""The rules of the Realm: its set-up, and its answers to what the kernel asks."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.grammar import event_kinds
from spellstack.games.adventure.cards import host_for
from spellstack.games.adventure.pawns import place_of
from spellstack.games.adventure.rules import CASTS, FOUGHT, AdventureRules, names_seat
from spellstack.games.realm import actions, definitions
from spellstack.games.realm.board import features, view
from spellstack.games.realm.board.layout import hex_of, is_place, is_valid_layout, tile_at, tiles_of
from spellstack.games.realm.board.tiles import TILES, TileSet
from spellstack.games.realm.chart import turn_machine
from spellstack.games.realm.definitions import CHARACTER, EXTRA_TURN, LIVES, RealmCard, card_of
from spellstack.games.realm.mechanics import (
    arrival,
    characters,
    combat,
    encounters,
    inventory,
    movement,
    players,
    spells,
)
from spellstack.games.realm.mechanics.lives import LOSE_LIFE
from spellstack.games.realm.turn import FIGHT, PREPARE, STEPS
from spellstack.kernel.chart import link_steps
from spellstack.kernel.config import Config
from spellstack.kernel.definitions import Setting, Stat
from spellstack.kernel.events import Event
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, PLAY, is_seat
from spellstack.kernel.world import World
from spellstack.kernel.zones import create
from spellstack_wire.views import Board, Option

# What `player_values` adds to a player's own numbers.
DERIVED: Final[tuple[str, ...]] = (
    *("total_strength", "total_craft", "fight_strength", "fight_craft", "pack"),
    *("spell_limit", "talismans", "attuned", "steps", "rival"),
)


@final
class Realm(AdventureRules):
    def __init__(self) -> None:
        super().__init__(
            "realm",
            players=range(2, 7),
            turn_limit=20_000,
            steps=link_steps(turn_machine(), STEPS),
            own_zones=definitions.ZONES,
            discard=definitions.DISCARDS,
            values=definitions.VALUES,
            stats=definitions.STATS,
            flags=definitions.FLAGS,
            settings=[Setting("lamb", False, "the Chapel is in the woods, in place of a Forest")],
            events=[
                *event_kinds(),
                *[movement.SET_OUT, movement.TURNED_OVER, arrival.ARRIVED, encounters.MET],
                *[inventory.FOUND, FOUGHT, combat.WON, combat.LOST, LOSE_LIFE, CASTS],
            ],
            programs=[
                *[characters.SELECTING, characters.STARTING, encounters.VISITING],
                *[combat.PLUNDERING, inventory.DROPPING, spells.DISCARDING],
            ],
        )
        self.life = LIVES
        self.toughness = definitions.STRENGTH
        self.deck = definitions.OMENS
        self.hand = definitions.HAND
        self.damage_kinds = {}
        self.missed_turns = definitions.MISSED_TURNS
        self.belongings = definitions.BELONGINGS
        self.discarded = inventory.DISCARDED
        for types, zones in definitions.ZONES_BY_TYPE.items():
            for zone in zones:
                zone.holds = types

    def set_up(self, world: World) -> None:
        world.layout = tiles_of(world).example
        _stock_piles(world)
        features.stand_printed_features(world)
        for seat, deck in enumerate(world.config.decks):
            for card in deck["character"]:
                characters.assign_character(world, create(world, card, seat, PLAY), seat)
            for card in deck["omens"]:
                zone = definitions.HAND if card.type_bit & definitions.SPELLS else definitions.OMENS
                create(world, card, seat, zone.pile(seat))

    def board(self, config: Config) -> Board | None:
        return view.unlaid_board(cast(TileSet, config.components[TILES]))

    def current_board(self, world: World) -> Board | None:
        return view.laid_board(world)

    def player_values(self, world: World, seat: i64) -> dict[str, int]:
        values = super().player_values(world, seat)
        values["total_strength"] = players.stat_of_player(world, seat, definitions.STRENGTH)
        values["total_craft"] = players.stat_of_player(world, seat, definitions.CRAFT)
        for stat in (definitions.FIGHT_STRENGTH, definitions.FIGHT_CRAFT, definitions.PACK):
            values[stat.name] = players.stat_of_player(world, seat, stat)
        values["spell_limit"] = players.spell_limit(world, seat)
        values["talismans"] = len(players.talismans_of(world, seat))
        values["attuned"] = int(players.is_attuned(world, seat))
        values["steps"] = world.value(seat, definitions.STEPS_LEFT)
        foe = players.foe_of(world, seat)
        values["rival"] = int(foe) + 1 if is_seat(foe) else 0
        if world.value(seat, definitions.QUARRY):
            values["quarry"] = world.value(seat, definitions.QUARRY)
        return values

    def shown_values(self, world: World, obj: Obj) -> dict[str, int]:
        return super().shown_values(world, obj) if obj.card.type_bit & definitions.ENEMIES else {}

    # For the shared words

    def foe_of(self, world: World, seat: i64) -> i64:
        return players.foe_of(world, seat)

    def stat_of_player(self, world: World, seat: i64, stat: Stat) -> i64:
        return players.stat_of_player(world, seat, stat)

    def is_near(self, world: World, seat: i64, ref: i64, hexes: i64) -> bool:
        return players.is_near(world, seat, ref, hexes)

    def seize(self, world: World, obj: Obj, seat: i64) -> None:
        if players.is_alive(world, seat):
            inventory.take(world, obj, seat)

    # Turns and priority

    def next_active(self, world: World) -> i64:
        """R24."""
        seat = world.active
        place = place_of(world, seat)
        is_normal = not world.value(seat, EXTRA_TURN) and not world.value(seat, definitions.IDLE)
        goes_again = is_normal and place != NOBODY and not tile_at(world, place).is_hex
        world.set_value(seat, EXTRA_TURN, int(goes_again))
        return seat if goes_again else world.next_in(seat)

    def gets_priority(self, world: World, seat: i64) -> bool:
        """R6."""
        if world.stack:
            return True
        if world.step is FIGHT:
            return players.foe_of(world, world.active) != NOBODY
        return world.step is PREPARE and not players.is_turn_over(world)

    def offer(self, world: World, seat: i64, options: list[i64]) -> None:
        actions.offer_all(world, seat, options)

    def take(self, world: World, seat: i64, option: i64) -> None:
        actions.take(world, seat, option)

    def explain(self, observer: Observer, option: i64) -> Option:
        return actions.explain(observer, option)

    def why_not(self, world: World, seat: i64, obj: Obj) -> str | None:
        return actions.why_not(world, seat, obj)

    # Entering and leaving play

    def is_mortal(self, obj: Obj) -> bool:
        return False

    def prepare_entry(self, world: World, obj: Obj) -> None:
        obj.counters = card_of(obj).counters
        if obj.card.type_bit == definitions.ACTIVE_SPELL:
            obj.host = host_for(obj)

    def why_invalid(self, world: World) -> str:
        if not is_valid_layout(world):
            return "its tiles cannot lie like that"
        for seat in world.seats_from(0):
            if players.is_alive(world, seat) and place_of(world, seat) == NOBODY:
                return "a player is nowhere on the map"
            values = [definitions.QUARRY, definitions.RIVAL]
            if not all(names_seat(world, seat, value) for value in values):
                return "a player attacks somebody who is not in the game"
        for pile in world.piles:
            for obj in pile:
                if not is_place(world, obj.place, obj.card.type_bit == CHARACTER):
                    return f"{obj.card.id} is off the map"
        return ""

    def why_misplaced(self, world: World, obj: Obj) -> str:
        if obj.card.type_bit == CHARACTER:
            return 'a player has only one character: give it as their "character"'
        return 'a feature belongs in "features"' if obj.card.type_bit == definitions.FEATURE else ""

    def after_staging(self, world: World, obj: Obj) -> None:
        """What nobody can hold, or has a place, lies face up: by default in its player's hex."""
        if obj.card.type_bit & definitions.ENCOUNTERS == 0:
            return
        is_held = obj.card.type_bit & definitions.BELONGINGS and not obj.flags & definitions.FACE_UP
        if is_held and obj.place == NOBODY:
            return
        is_enemy = obj.card.type_bit & definitions.ENEMIES
        is_foe = is_enemy and obj.place == NOBODY and world.step is FIGHT
        if obj.place == NOBODY:
            obj.place = place_of(world, obj.controller)
        obj.place = hex_of(world, obj.place)
        obj.flags |= definitions.FACE_UP
        if not is_foe or obj.controller != world.active:
            inventory.leave_behind(world, obj, obj.place)

    def after_leaving(self, world: World, event: Event) -> None:
        gone = world.last_known(event.subject)
        if gone is not None and gone.card.type_bit == CHARACTER:
            characters.release(world, gone.controller)

    def check_state(self, world: World, suspects: list[Obj]) -> None:
        dead = [
            obj
            for obj in world.play
            if obj.card.type_bit == CHARACTER and world.value(obj.controller, LIVES) <= 0
        ]
        for character in dead:
            characters.die(world, character)
        if dead or (suspects and _enforce_limits(world)):
            world.suspect_all()


def _enforce_limits(world: World) -> bool:
    """R5. Returns whether a player has been made to part with something."""
    for seat in range(world.config.players):
        if world.is_out(seat):
            continue
        if inventory.is_overloaded(world, seat):
            world.schedule(inventory.DROPPING.start(seat, NOBODY))
            return True
        if spells.holds_too_many(world, seat):
            world.schedule(spells.DISCARDING.start(seat, NOBODY))
            return True
    return False


def _stock_piles(world: World) -> None:
    cards = [cast(RealmCard, card) for card in world.config.cards.values()]
    piles = {zone.name: zone.first_pile for zone in definitions.ZONES}
    stock = {card.id: card.copies for card in cards}
    if world.config.options["lamb"]:  # R12
        for card in cards:
            if card.lamb and any(stock[card.lamb].values()):
                ((pile, count),) = stock[card.lamb].items()
                stock[card.id], stock[card.lamb] = {pile: 1}, {pile: count - 1}
    for card in cards:
        for pile, count in stock[card.id].items():
            for _ in range(count):
                create(world, card, NOBODY, piles[pile])


RULES: Final[Realm] = Realm()
