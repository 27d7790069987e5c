"""The rules of Metamancers: its set-up, and its answers to what the kernel asks."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.grammar import event_kinds, programs
from spellstack.effects.rules import DESTROYED, CardRules
from spellstack.effects.verbs.control import update_control
from spellstack.effects.verbs.damage import deal_damage, heal
from spellstack.effects.verbs.removal import SPENT
from spellstack.games.metamancers import actions, definitions
from spellstack.games.metamancers.chart import turn_machine
from spellstack.games.metamancers.definitions import (
    ACTIVE_SPELL,
    AFFIX,
    CRUCIBLE,
    DECK,
    EMBER,
    FIXTURES,
    FUSING,
    HAND,
    INDESTRUCTIBLE,
    JUNKYARD,
    LENT,
    LIFE,
    LIFESTEAL,
    METAMANCER,
    ORIGINAL,
    PURGED,
    QUENCHED,
    REBORN,
    RECALLED,
    SCENARIO,
    SIDEBOARD,
    TALENTS,
    TITAN,
    MetaCard,
    card_of,
    crucible_of,
)
from spellstack.games.metamancers.effects.fusion import discard_orphans
from spellstack.games.metamancers.mechanics.combat import (
    ATTACKED,
    ATTACKING,
    COMBAT,
    LAST_BLOWS,
    TAUNTED,
    TAUNTING,
)
from spellstack.games.metamancers.mechanics.melting import MELT, MELTING
from spellstack.games.metamancers.mechanics.payment import QUENCH, STOKED
from spellstack.games.metamancers.mechanics.rebirth import REBIRTH_RESET, revive
from spellstack.games.metamancers.turn import STEPS
from spellstack.kernel.chart import link_steps
from spellstack.kernel.counters import add_printed_counters, with_count
from spellstack.kernel.definitions import Setting
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.invariants import why_unowned
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY, PLAY, capped, is_seat, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, put_in_force
from spellstack_wire.views import Option

_HOSTED: Final = AFFIX | EMBER | ACTIVE_SPELL
EXHAUSTED: Final = EventKind("exhaustion", "{seat} has no card to draw.")


@final
class Metamancers(CardRules):
    def __init__(self) -> None:
        super().__init__(
            "metamancers",
            players=range(2, 5),
            turn_limit=200,
            steps=link_steps(turn_machine(), STEPS),
            own_zones=definitions.ZONES,
            discard=JUNKYARD,
            values=definitions.VALUES,
            stats=definitions.STATS,
            flags=definitions.FLAGS,
            settings=[
                Setting("exhaustion_damage", 10, "damage for a draw step with an empty deck"),
                Setting("hand_limit", 7, "cards that a player keeps at cleanup"),
                Setting("overflow_damage", 5, "overflow's damage for each experience"),
            ],
            events=[*event_kinds(), MELT, ATTACKED, TAUNTED, COMBAT, QUENCH, STOKED],
            programs=[*programs(), MELTING, REBIRTH_RESET, ATTACKING, LAST_BLOWS, TAUNTING],
        )
        self.life = LIFE
        self.toughness = definitions.HEALTH
        self.deck = DECK
        self.hand = HAND
        self.damage_kinds = definitions.DAMAGE_KINDS
        self.sticky_flags = REBORN
        self.type_names = {"creature": definitions.CREATURE, "artifact": definitions.ARTIFACT}

    def set_up(self, world: World) -> None:
        for seat, deck in enumerate(world.config.decks):
            metamancer = create(world, deck["metamancer"][0], seat, PLAY)
            world.set_value(seat, LIFE, card_of(metamancer).life)
            put_in_force(world, metamancer)
            put_in_force(world, create(world, deck["crucible"][0], seat, PLAY))
            for section, zone in (("main", DECK), ("sideboard", SIDEBOARD), ("talents", TALENTS)):
                for card in deck[section]:
                    create(world, card, seat, zone.pile(seat))

    # Priority

    def offer(self, world: World, seat: i64, options: list[i64]) -> None:
        actions.offer_all(world, seat, options)

    def take(self, world: World, seat: i64, option: i64) -> None:
        world.schedule(actions.draft_for(world, seat, option))

    def explain(self, observer: Observer, option: i64) -> Option:
        return actions.explain(observer, option)

    def why_not_pass(self, world: World, seat: i64) -> str:
        return actions.why_not_pass(world, seat)

    def why_not(self, world: World, seat: i64, obj: Obj) -> str | None:
        return actions.why_not(world, seat, obj)

    def may_trigger(self, world: World, seat: i64) -> bool:
        return not actions.is_bound(world, seat)

    def is_time_for(self, world: World, seat: i64, card: Card) -> bool:
        return cast(MetaCard, card).prior or actions.is_main_phase(world, seat)

    def is_in_reach(self, world: World, seat: i64, obj: Obj, face: Card) -> bool:
        zone = world.config.pile_zones[pile_of(obj.ref)]
        can_recall = zone is JUNKYARD and cast(MetaCard, face).recall is not None
        return obj.controller == seat and (zone is HAND or can_recall or obj.flags & LENT != 0)

    # Entering and leaving play

    def may_become(self, world: World, obj: Obj, card: Card) -> bool:
        if (obj.card.type_bit | card.type_bit) & (FIXTURES | SCENARIO):  # M1, M36
            return False
        is_new_ember = pile_of(obj.ref) == PLAY and card.type_bit & ~obj.card.type_bit & EMBER
        if is_new_ember and not self.admits(world, obj.controller, card):  # M19
            return False
        return super().may_become(world, obj, card)

    def admits(self, world: World, seat: i64, card: Card) -> bool:
        if not card.permanent or card.type_bit & FIXTURES:
            return False
        return actions.no_room_for(world, seat, card) is None

    def is_duplicate(self, world: World, seat: i64, card: Card) -> bool:
        return world.config.revision > 1 and actions.has_unique(world, seat, card)

    def may_control(self, world: World, seat: i64, obj: Obj) -> bool:
        is_barred = not actions.is_copy(obj) and self.is_duplicate(world, seat, obj.card)
        return self.admits(world, seat, obj.card) and not is_barred

    def mark_original(self, world: World, token: Obj) -> None:
        if "unique" in token.card.keywords and world.config.revision > 1:
            token.flags |= ORIGINAL

    def hand_to(self, world: World, obj: Obj, seat: i64) -> bool:
        card = obj.card
        if card.type_bit == SCENARIO or not self.may_control(world, seat, obj):  # M19, M36, M56
            return False
        if card.type_bit & _HOSTED:
            world.edit(obj.ref).host = _host_for(world, obj, seat)
        return True

    def may_copy(self, card: Card) -> bool:
        return card.type_bit != SCENARIO  # M22

    def prepare_entry(self, world: World, obj: Obj) -> None:
        card = card_of(obj)
        if card.enters_quenched:
            obj.flags |= QUENCHED
        frame = obj.frame
        if card.recall is not None and frame is not None:  # M54
            item = world.last_known(frame.item)
            obj.flags |= 0 if item is None else item.flags & RECALLED
        powered = card.powered
        if powered is not None and card.program is not None:  # M53
            if frame is None or frame.program is not card.program:
                frame = card.program.start(obj.controller, obj.ref)
            obj.counters = with_count(obj.counters, "charge", capped(powered.value(world, frame)))
        if card.counters:
            add_printed_counters(obj)
        if card.type_bit & _HOSTED:
            obj.host = _host_for(world, obj, obj.controller)

    def resists(self, world: World, obj: Obj, cause: EventKind, forced: bool) -> bool:
        if obj.card.type_bit & FIXTURES:  # M1
            return True
        if obj.card.type_bit == SCENARIO:  # M36
            return cause is not SPENT
        if not forced and stat_of(world, obj, TITAN):  # M43
            return True
        return cause is DESTROYED and stat_of(world, obj, INDESTRUCTIBLE) > 0  # M42

    def exit_pile(self, world: World, obj: Obj, pile: i64) -> i64:
        if obj.flags & RECALLED:  # M54
            return PURGED.pile(obj.owner)
        was_played = world.config.pile_zones[pile_of(obj.ref)].shared
        return obj.home if was_played and obj.home == SIDEBOARD.pile(obj.owner) else pile  # M55

    def lost_with(self, world: World, seat: i64) -> list[Obj]:
        """The cards that they had taken go back first (M62)."""
        for obj in world.play.copy():
            if obj.controller == seat:
                update_control(world, obj.ref)
        return [
            obj
            for obj in world.play
            if obj.controller == seat or (obj.host == seat and obj.card.type_bit & _HOSTED)
        ]

    def after_leaving(self, world: World, event: Event) -> None:
        revive(world, event)

    def exhaust(self, world: World, seat: i64) -> None:
        """M6."""
        record(world, Event(EXHAUSTED, seat))
        deal_damage(world, NOBODY, NOBODY, seat, world.config.options["exhaustion_damage"], EMPTY)

    def after_damage(self, world: World, event: Event) -> None:
        """Lifesteal (M30)."""
        dealer = world.last_known(event.source) if pile_of(event.source) == PLAY else None
        if dealer is not None and stat_of(world, dealer, LIFESTEAL):
            seat = dealer.controller
            heal(world, seat, dealer.ref, seat, event.amount)

    def why_invalid(self, world: World) -> str:
        seats = world.seats_from(0)
        fixtures = [(obj.card.type_bit, obj.controller) for obj in world.play[: 2 * len(seats)]]
        if fixtures != [(types, seat) for seat in seats for types in (METAMANCER, CRUCIBLE)]:
            return "a player lacks their Metamancer or their Crucible"
        if any(obj.frame is None for obj in world.cards(FUSING, 0)):
            return "a part of a fused item has nothing to resolve"
        if any(world.find(hook.holder) is None for hook in world.hooks[definitions.RECALLABLE]):
            return "a card that can be recalled is gone"
        return why_unowned(world)

    def check_state(self, world: World, suspects: list[Obj]) -> None:
        if world.cards(FUSING, 0):
            discard_orphans(world)
        super().check_state(world, suspects)


def _host_for(world: World, obj: Obj, seat: i64) -> i64:
    """What a seat's ember (M19), affix (M34) or active spell (K23) sits on."""
    card = obj.card
    if card.type_bit == EMBER:
        return crucible_of(world, seat).ref
    frame = obj.frame
    targets = [] if frame is None else frame.targets()
    if card.type_bit != AFFIX:
        return targets[0] if targets else seat
    if "curse" not in card.subtypes:
        return seat
    victims = targets[:1] if obj.host == NOBODY else [obj.host, obj.controller]  # M63
    for victim in victims:
        if is_seat(victim) and victim != seat and not world.is_out(victim):
            return victim
    return world.next_in(seat)


RULES: Final = Metamancers()
