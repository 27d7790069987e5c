"""Astral Masters as the kernel sees it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.actions import (
    ACTIVATE,
    FIRST_OWN_VERB,
    SLOW,
    abilities_of,
    ability_frame,
    can_play,
    explain_ability,
    explain_start,
    first_copies,
    obstacle_to,
    offer_abilities,
    play_frame,
    spending_power,
)
from spellstack.effects.grammar import event_kinds
from spellstack.effects.rules import CardRules
from spellstack.games.astral import definitions
from spellstack.games.astral.chart import turn_machine
from spellstack.games.astral.definitions import (
    COST,
    CREATURE,
    DECK,
    GRAVEYARD,
    HAND,
    LANES,
    LIFE,
    MANA,
    POWER,
    SACRIFICES,
    WAITING,
    card_of,
)
from spellstack.games.astral.effects.lanes import first_free_slot, has_room, is_free, put_in_slot
from spellstack.games.astral.turn import ATTACKED, MAIN, STEPS
from spellstack.kernel.chart import link_steps
from spellstack.kernel.definitions import Setting
from spellstack.kernel.events import Event, EventKind, emit
from spellstack.kernel.invariants import unowned
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, PLAY, make_option, pile_of, value_of, verb_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, move
from spellstack_wire.views import Option

PLAY_CARD: Final[i64] = FIRST_OWN_VERB
SACRIFICE_CARD: Final[i64] = FIRST_OWN_VERB + 1

MAX_HAND: Final = 8

OFFERED: Final = EventKind(
    "sacrifice_from_hand", "{seat} sacrifices {subject}, and has {amount} power."
)
OFFERED.subject_reacts = True


def _can_afford_and_play(world: World, seat: i64, obj: Obj) -> bool:
    """For a card whose least cost is within reach. Most need no closer look than this."""
    if card_of(obj).is_plain and not world.hooks[COST.channel]:
        return obj.card.type_bit != CREATURE or has_room(world, seat)
    return can_play(world, seat, obj)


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
            events=[*event_kinds(), ATTACKED, OFFERED],
            programs=[],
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
        if world.step is not MAIN or world.stack:
            return
        hand = first_copies(world.cards(HAND, seat))
        budget = spending_power(world, COST, world.value(seat, MANA))
        for obj in hand:
            if obj.card.least_cost <= budget and _can_afford_and_play(world, seat, obj):
                options.append(make_option(PLAY_CARD, obj.ref))
        offer_abilities(world, seat, SLOW, options)
        if world.value(seat, SACRIFICES) == 0:  # A8
            for obj in hand:
                options.append(make_option(SACRIFICE_CARD, obj.ref))

    def take(self, world: World, seat: i64, option: i64) -> None:
        verb, ref = verb_of(option), value_of(option)
        if verb == ACTIVATE:
            world.schedule(ability_frame(world, ref))
        elif verb == PLAY_CARD:
            world.schedule(play_frame(seat, world.get(ref)))
        else:
            obj = world.get(ref)
            world.add_value(seat, SACRIFICES, 1)
            world.add_value(seat, POWER, 1)
            world.add_value(seat, MANA, 1)
            gone = move(world, obj, GRAVEYARD.pile(obj.owner))
            emit(world, Event(OFFERED, seat, gone.ref, NOBODY, world.value(seat, POWER)))

    def explain(self, observer: Observer, option: i64) -> Option:
        verb, ref = verb_of(option), value_of(option)
        if verb == ACTIVATE:
            return explain_ability(observer, ref)
        obj, thing = observer.world.get(ref), observer.thing(ref)
        if verb == SACRIFICE_CARD:
            return Option("sacrifice", f"sacrifice {thing.name}", thing.card, thing)
        text = f"{'summon' if obj.card.type_bit == CREATURE else 'cast'} {thing.name}"
        return explain_start(observer, play_frame(observer.seat, obj), "play", text)

    def why_not(self, world: World, seat: i64, obj: Obj) -> str | None:
        zone = world.config.pile_zones[pile_of(obj.ref)]
        if zone is not HAND and pile_of(obj.ref) != PLAY:
            return f"it is in the {zone.name}, not in your hand"
        if world.step is not MAIN or world.stack:
            return "that needs your casting phase and an empty stack"
        if zone is HAND:
            return obstacle_to(world, play_frame(seat, obj))
        reasons = [obstacle_to(world, hook.frame) for hook in abilities_of(world, obj.ref)]
        if None in reasons:
            return None
        return reasons[0] if reasons else "it has no ability to use"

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

    def prepare_entry(self, world: World, obj: Obj) -> None:
        if world.config.options["summoning_delay"]:
            obj.flags |= WAITING
        if obj.place == NOBODY:
            frame = obj.frame
            chosen = 0 if frame is None else frame.number(card_of(obj).slot_local)
            if not is_free(world, obj.controller, chosen):
                chosen = first_free_slot(world, obj.controller)
            put_in_slot(world, obj, obj.controller, chosen)

    def hand_to(self, world: World, obj: Obj, seat: i64) -> bool:
        if not has_room(world, seat):
            return False
        put_in_slot(world, world.edit(obj.ref), seat, first_free_slot(world, seat))
        return True

    def misplaced(self, world: World, obj: Obj) -> str:
        rivals = [o for o in world.play if o.controller == obj.controller and o.place == obj.place]
        if len(rivals) > 1 or not 1 <= obj.place <= LANES:
            return f"each creature needs a slot of its own, from 1 to {LANES}"
        return ""

    def flaw_in(self, world: World) -> str:
        return max([unowned(world), *[self.misplaced(world, obj) for obj in world.play]])

    def shown_values(self, world: World, obj: Obj) -> dict[str, int]:
        values = super().shown_values(world, obj)
        values["attack"] = max(values["attack"], 0)  # A14
        return values


RULES: Final = Astral()
