"""The rules of Astral Masters: its set-up, and its answers to what the kernel asks."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.grammar import event_kinds, programs
from spellstack.effects.rules import CardRules
from spellstack.games.astral import actions, definitions
from spellstack.games.astral.chart import turn_machine
from spellstack.games.astral.definitions import (
    CREATURE,
    DECK,
    GRAVEYARD,
    HAND,
    LANES,
    LIFE,
    WAITING,
    card_of,
)
from spellstack.games.astral.mechanics.slots import first_free_slot, has_room, is_free, put_in_slot
from spellstack.games.astral.turn import ATTACKED, STEPS
from spellstack.kernel.chart import link_steps
from spellstack.kernel.counters import add_printed_counters
from spellstack.kernel.definitions import Setting
from spellstack.kernel.invariants import why_unowned
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create
from spellstack_wire.views import Option

MAX_HAND: Final = 8


@final
class Astral(CardRules):
    def __init__(self) -> None:
        super().__init__(
            "astral",
            players=range(2, 3),
            turn_limit=200,
            steps=link_steps(turn_machine(), STEPS),
            own_zones=definitions.ZONES,
            discard=GRAVEYARD,
            values=definitions.VALUES,
            stats=definitions.STATS,
            flags=definitions.FLAGS,
            settings=[
                Setting("life", 40, "what each player starts with", 1),
                Setting("summoning_delay", False, "a creature waits a turn before it attacks"),
            ],
            events=[*event_kinds(), ATTACKED, actions.SACRIFICED],
            programs=programs(),
        )
        self.life = LIFE
        self.toughness = definitions.TOUGHNESS
        self.deck = DECK
        self.hand = HAND
        self.damage_kinds = {}
        self.play_zone.holds = CREATURE

    def set_up(self, world: World) -> None:
        for seat, deck in enumerate(world.config.decks):
            world.set_value(seat, LIFE, world.config.options["life"])
            for card in deck["main"]:
                create(world, card, seat, DECK.pile(seat))

    # Priority

    def gets_priority(self, world: World, seat: i64) -> bool:
        return seat == world.active  # A9

    def offer(self, world: World, seat: i64, options: list[i64]) -> None:
        actions.offer_all(world, seat, options)

    def take(self, world: World, seat: i64, option: i64) -> None:
        actions.take(world, seat, option)

    def explain(self, observer: Observer, option: i64) -> Option:
        return actions.explain(observer, option)

    def why_not(self, world: World, seat: i64, obj: Obj) -> str | None:
        return actions.why_not(world, seat, obj)

    # Cards and slots

    def _has_lost(self, world: World, seat: i64) -> bool:
        """A1: even in the middle of an effect."""
        return world.value(seat, self.life) <= 0 and world.config.revision > 1

    def room_to_heal(self, world: World, seat: i64) -> i64:
        return 0 if self._has_lost(world, seat) else super().room_to_heal(world, seat)

    def can_win(self, world: World, seat: i64) -> bool:
        return not self._has_lost(world, seat)

    def may_draw(self, world: World, seat: i64) -> bool:
        return len(world.cards(HAND, seat)) < MAX_HAND  # A7

    def exit_pile(self, world: World, obj: Obj, pile: i64) -> i64:
        to_hand = world.config.pile_zones[pile] is HAND and pile_of(obj.ref) != pile
        if to_hand and len(world.piles[pile]) >= MAX_HAND:  # A7
            return GRAVEYARD.pile(obj.owner)
        return pile

    def admits(self, world: World, seat: i64, card: Card) -> bool:
        return card.permanent and has_room(world, seat)

    def is_time_for(self, world: World, seat: i64, card: Card) -> bool:
        return actions.is_casting_phase(world)

    def prepare_entry(self, world: World, obj: Obj) -> None:
        if obj.card.counters:
            add_printed_counters(obj)
        if world.config.options["summoning_delay"]:
            obj.flags |= WAITING
        if obj.place == NOBODY:
            frame = obj.frame
            is_own = frame is not None and frame.program is obj.card.program
            chosen = frame.number(card_of(obj).slot_local) if frame and is_own else 0
            if not is_free(world, obj.controller, chosen):
                chosen = first_free_slot(world, obj.controller)
            put_in_slot(world, obj, obj.controller, chosen)

    def hand_to(self, world: World, obj: Obj, seat: i64) -> bool:
        if not has_room(world, seat):
            return False
        put_in_slot(world, world.edit(obj.ref), seat, first_free_slot(world, seat))
        return True

    def why_misplaced(self, world: World, obj: Obj) -> str:
        rivals = [o for o in world.play if o.controller == obj.controller and o.place == obj.place]
        if len(rivals) > 1 or not 1 <= obj.place <= LANES:
            return f"each creature needs a slot of its own, from 1 to {LANES}"
        return ""

    def why_invalid(self, world: World) -> str:
        return max([why_unowned(world), *[self.why_misplaced(world, obj) for obj in world.play]])

    def shown_values(self, world: World, obj: Obj) -> dict[str, int]:
        values = super().shown_values(world, obj)
        values["attack"] = max(values["attack"], 0)  # A14
        return values


RULES: Final = Astral()
