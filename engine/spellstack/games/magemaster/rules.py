"""The rules of Mage Master: its set-up, and its answers to what the kernel asks."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.grammar import event_kinds
from spellstack.effects.rules import DESTROYED
from spellstack.effects.verbs.removal import SPENT
from spellstack.games.adventure.cards import host_for, try_discard
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.adventure.rules import CASTS, FOUGHT, AdventureRules, names_seat
from spellstack.games.magemaster import actions, definitions
from spellstack.games.magemaster.board.hex_map import map_in, map_of
from spellstack.games.magemaster.chart import turn_machine
from spellstack.games.magemaster.definitions import (
    ACTIVE_SPELL,
    ADVENTURER,
    CREATURE,
    DECKS,
    FELLED,
    HEALTH,
    ITEMS,
    RELOADED,
    USE,
    MageCard,
    card_of,
)
from spellstack.games.magemaster.mechanics import (
    combat,
    death,
    inventory,
    missiles,
    movement,
    players,
)
from spellstack.games.magemaster.turn import DEAL, DRAW, FIGHT, RESTED, STEPS, choose_exit
from spellstack.kernel.chart import link_steps
from spellstack.kernel.config import Config
from spellstack.kernel.definitions import Setting, Stat
from spellstack.kernel.events import Event
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, PLAY, serial_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, put_in_force
from spellstack_wire.views import Board, Option


@final
class MageMaster(AdventureRules):
    def __init__(self) -> None:
        super().__init__(
            "magemaster",
            players=range(2, 9),
            turn_limit=2_000,
            steps=link_steps(turn_machine(), STEPS),
            own_zones=definitions.ZONES,
            discard=definitions.DISCARDS,
            values=definitions.VALUES,
            stats=definitions.STATS,
            flags=definitions.FLAGS,
            settings=[
                Setting("short", False, "start as a Sorcerer, with twice the health and gold")
            ],
            events=[
                *event_kinds(),
                *[inventory.FOUND, movement.SET_OUT, movement.ARRIVED, movement.PENALTY],
                *[missiles.VOLLEY, FOUGHT, RESTED, CASTS, inventory.FOUND_DEAD, movement.WALKED],
            ],
            programs=[inventory.DISCARDING, movement.CURING, death.RESPAWNING, inventory.MEETING],
        )
        self.life = HEALTH
        self.toughness = definitions.TOUGHNESS
        self.deck = definitions.OMENS
        self.hand = definitions.SPELLBOOK
        self.damage_kinds = {}
        self.missed_turns = definitions.MISSED_TURNS
        self.belongings = definitions.BELONGINGS
        self.discarded = inventory.DROPPED
        definitions.SPELLBOOK.holds = definitions.SPELLS
        definitions.LOCATIONS.holds = definitions.LOCATION

    def set_up(self, world: World) -> None:
        hex_map, cards = map_of(world), world.config.cards
        for seat, deck in enumerate(world.config.decks):
            pawn = create(world, deck["adventurer"][0], seat, PLAY)
            pawn.place = hex_map.home(seat)
            put_in_force(world, pawn)
            death.reset_player(world, seat)
            for card in deck["omens"]:
                create(world, card, seat, definitions.OMENS.pile(seat))
        for place in sorted(hex_map.sites):
            card = cards[hex_map.sites[place]]
            create(world, card, NOBODY, definitions.LOCATIONS.first_pile).place = place
        for card in cards.values():
            _lay_out(world, cast(MageCard, card))

    def board(self, config: Config) -> Board | None:
        return map_in(config).board()

    def player_values(self, world: World, seat: i64) -> dict[str, int]:
        values = super().player_values(world, seat)
        values["level"] = players.level_of(world, seat)
        for stat in definitions.PLAYER_STATS:
            values[stat.name] = players.stat_of_player(world, seat, stat)
        values["knocked_out"] = int(players.is_knocked_out(world, seat))
        values["shards"] = players.shards_of(world, seat)
        values["idle"] = int(seat == world.active and players.is_idle(world, seat))
        values["rival"] = players.rival_of(world, seat) + 1
        return values

    # For the shared words

    def foe_of(self, world: World, seat: i64) -> i64:
        return players.foe_of(world, seat)

    def stat_of_player(self, world: World, seat: i64, stat: Stat) -> i64:
        return players.stat_of_player(world, seat, stat)

    def is_near(self, world: World, seat: i64, ref: i64, hexes: i64) -> bool:
        return players.is_near(world, seat, ref, hexes)

    def seize(self, world: World, obj: Obj, seat: i64) -> None:
        inventory.steal(world, obj, seat)

    # Priority

    def can_win(self, world: World, seat: i64) -> bool:
        return not world.value(seat, definitions.RESIGNED)  # G5

    def gets_priority(self, world: World, seat: i64) -> bool:
        if seat == world.active or world.stack:  # G7
            return True
        if world.step is DEAL and players.rival_of(world, seat) != NOBODY:
            return True
        return definitions.has_revised_rules(world) and actions.can_use_something(
            world, seat
        )  # G19

    def offer(self, world: World, seat: i64, options: list[i64]) -> None:
        actions.offer_all(world, seat, options)

    def take(self, world: World, seat: i64, option: i64) -> None:
        actions.take(world, seat, option)

    def explain(self, observer: Observer, option: i64) -> Option:
        return actions.explain(observer, option)

    def why_not(self, world: World, seat: i64, obj: Obj) -> str | None:
        return actions.why_not(world, seat, obj)

    # Damage and healing

    def damage_of(self, world: World, source: i64, victim: i64, amount: i64) -> i64:
        return missiles.damage_of(world, source, victim, amount)

    def after_damage(self, world: World, event: Event) -> None:
        missiles.check_kill(world, event)

    def room_to_heal(self, world: World, seat: i64) -> i64:
        health = world.value(seat, HEALTH)
        if health < 0:  # G4
            return 0
        return world.value(seat, definitions.VITALITY) - health  # G6

    # Entering and leaving play

    def prepare_entry(self, world: World, obj: Obj) -> None:
        card = card_of(obj)
        if card.uses:
            obj.counters = {USE: card.uses}
        if card.type_bit == CREATURE:
            obj.place = place_of(world, obj.controller)
            if world.value(obj.controller, definitions.FIGHTING):
                combat.end_encounter(world)  # What they take from now on is for this foe (G19).
        elif card.type_bit == ACTIVE_SPELL:
            obj.host = host_for(obj)
            has_target = world.step is FIGHT or missiles.has_creature_ahead(world, obj.controller)
            world.set_value(obj.controller, RELOADED, int(has_target))

    def why_invalid(self, world: World) -> str:
        for seat in world.seats_from(0):
            if place_of(world, seat) == NOBODY:
                return "a player is nowhere on the map"
            if not names_seat(world, seat, definitions.RIVAL):
                return "a player attacks somebody who is not in the game"
        if any(obj.controller == NOBODY for obj in world.play):
            return "a card in play is nobody's"
        hexes = len(map_of(world).terrain)
        for obj in world.play + world.cards(definitions.LOCATIONS, 0):
            if not NOBODY <= obj.place < hexes:
                return f"{obj.card.id} is off the map"
        return ""

    def why_misplaced(self, world: World, obj: Obj) -> str:
        for types, noun in ((ADVENTURER, "adventurer"), (CREATURE, "creature on their hex")):
            if obj.card.type_bit == types and len(all_held(world, obj.controller, types)) > 1:
                return f"a player has only one {noun}"
        return ""

    def after_staging(self, world: World, obj: Obj) -> None:
        obj.flags &= ~definitions.WORKING
        if world.step is not FIGHT:
            world.set_value(obj.controller, RELOADED, 0)  # A given missile has not just arrived.
        inventory.update_benefits(world, obj)
        is_active_pawn = obj.card.type_bit == ADVENTURER and obj.controller == world.active
        if is_active_pawn and world.step is DEAL:
            movement.use_location(world, world.active)

    def after_leaving(self, world: World, event: Event) -> None:
        gone = world.last_known(event.subject)
        world.unchecked = True
        if gone is not None and gone.card.type_bit == ADVENTURER:
            death.end_spells_on(world, gone.controller)
        elif gone is not None and gone.card.type_bit == CREATURE:
            is_kill = event.kind is DESTROYED or gone.flags & FELLED != 0
            if is_kill:
                combat.claim_reward(world, gone)

    # State checks

    def check_state(self, world: World, suspects: list[Obj]) -> None:
        holders = self._check_cards(world, suspects) if suspects else 0
        if not death.check_health(world):
            world.suspect_all()
            return
        choose_exit(world)
        if world.step is DEAL and not players.is_idle(world, world.active):
            movement.use_location(world, world.active)  # A card may have just put them there.
        for seat in range(world.config.players):
            if (holders >> seat) & 1 and inventory.surplus(world, seat):
                world.schedule(inventory.DISCARDING.start(seat, NOBODY))
                world.suspect_all()
                return
        if world.value(world.active, RELOADED):  # G29
            world.set_value(world.active, RELOADED, 0)
            seat = world.active
            if world.value(seat, definitions.FIGHTING) or missiles.has_creature_ahead(world, seat):
                missiles.fire_missiles(world, seat, players.foe_of(world, seat))

    def _check_cards(self, world: World, suspects: list[Obj]) -> i64:
        """Returns, as a mask, the seats that may hold too much."""
        holders: i64 = 0
        slain: dict[int, Obj] = {}
        used_up: dict[int, Obj] = {}
        for suspect in suspects:
            holders |= 1 << suspect.controller
            if suspect.card.type_bit & ITEMS:
                inventory.update_benefits(world, world.get(suspect.ref))
                if card_of(suspect).uses and USE not in suspect.counters:  # G19
                    used_up[suspect.ref] = suspect
            elif self.is_dying(world, suspect) and not _awaits_fight(world, suspect):
                slain[suspect.ref] = suspect
        if slain or used_up:
            try_discard(world, world.present(sorted(used_up)), SPENT)
            try_discard(world, world.present(sorted(slain)), DESTROYED)
            for saved in world.present(sorted(slain)):
                if saved.flags & FELLED:
                    missiles.revive(world, saved)
        return holders


def _awaits_fight(world: World, creature: Obj) -> bool:
    """One that is felled as it is drawn lies there until the fight step (G28)."""
    if not creature.flags & FELLED or world.step is not DRAW or creature.controller != world.active:
        return False
    return not world.resolved or serial_of(world.resolved[-1].ref) < serial_of(creature.ref)


def _lay_out(world: World, card: MageCard) -> None:
    if card.type_bit & definitions.SPELLS and not card.token:
        create(world, card, NOBODY, definitions.SPELLBOOK.first_pile)
    if any(shop in map_of(world).sites.values() for shop in card.sold_at):
        create(world, card, NOBODY, definitions.WARES.first_pile)
    for land, deck in DECKS.items():
        for _ in range(card.found.get(land, 0)):
            create(world, card, NOBODY, deck.first_pile)


RULES: Final = MageMaster()
