"""What a player with priority can do, what each option says, and why a card is not among them."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.actions import (
    ACTIVATE,
    FIRST_OWN_VERB,
    QUICK,
    SLOW,
    abilities_of,
    ability_frame,
    can_play,
    explain_ability,
    explain_start,
    is_first_copy,
    obstacle_to,
    offer_abilities,
    spending_power,
    why_not_activate,
)
from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.abilities.ways import (
    first_draft,
    offer_other_ways,
    shown_draft,
    why_no_way,
)
from spellstack.games.metamancers.definitions import (
    BOUND,
    CARDS_LENT,
    COST,
    CREATURE,
    EMBER,
    FUSING,
    HAND,
    JUNKYARD,
    LENT,
    ORIGINAL,
    PLAYED_FROM_HAND,
    PURGED,
    QUENCHED,
    RECALLABLE,
    RECALLED,
    SCENARIO,
    SIDEBOARD,
    TAUNT,
    TAUNTERS,
    MetaCard,
    card_of,
)
from spellstack.games.metamancers.mechanics.combat import ATTACKING, TAUNTING
from spellstack.games.metamancers.mechanics.compulsion import REQUIRED, requirement_on
from spellstack.games.metamancers.mechanics.melting import MELTING, open_melts
from spellstack.games.metamancers.mechanics.payment import molten, price_text
from spellstack.games.metamancers.turn import MAIN
from spellstack.kernel.choices import Commit, unmet
from spellstack.kernel.events import drop_forbidden, emit
from spellstack.kernel.modifiers import modified, stat_of
from spellstack.kernel.objects import ABILITY, COPY, FUSED, TOKEN, Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import PASS, PLAY, make_option, pile_of, value_of, verb_of
from spellstack.kernel.stack import PLAYED, played_event, push_card
from spellstack.kernel.world import World
from spellstack_wire.views import Option

PLAY_CARD: Final[i64] = FIRST_OWN_VERB
MELT_CARD: Final[i64] = FIRST_OWN_VERB + 1
ATTACK_WITH: Final[i64] = FIRST_OWN_VERB + 2
TAUNT_WITH: Final[i64] = FIRST_OWN_VERB + 3

MAX_EMBERS: Final = 4

SLOW_ONLY: Final = "needs your own main phase and an empty stack"


def is_main_phase(world: World, seat: i64) -> bool:
    return world.step is MAIN and world.active == seat and not world.stack


def is_bound(world: World, seat: i64) -> bool:
    """Whether an opponent's Spellbound card is waiting on the stack (M23), or the like."""
    return modified(world, seat, BOUND, 0) > 0


def offer_all(world: World, seat: i64, options: list[i64]) -> None:
    """M7, M20, M23."""
    if is_bound(world, seat):
        return
    in_main = is_main_phase(world, seat)
    _offer_hand(world, seat, in_main, options)
    if world.hooks[RECALLABLE] or world.value(seat, CARDS_LENT):
        _offer_elsewhere(world, seat, in_main, options)
    if world.config.permits:
        offer_other_ways(world, seat, PLAY_CARD, options)
    if in_main:
        for obj in world.play:
            if _is_ready(obj, seat):
                options.append(make_option(ATTACK_WITH, obj.ref))
        offer_abilities(world, seat, SLOW, options)
    elif world.stack and (world.hooks[TAUNTERS] or world.hooks[TAUNT.channel]):
        for obj in world.play:
            if _can_taunt(world, obj, seat):
                options.append(make_option(TAUNT_WITH, obj.ref))
    offer_abilities(world, seat, QUICK, options)
    if world.config.restricts:
        _restrict(world, seat, options)


def _restrict(world: World, seat: i64, options: list[i64]) -> None:
    """Takes out the attacks and melts that are forbidden, and the pass if an attack is required."""
    for option in options.copy():
        verb = verb_of(option)
        if verb in (ATTACK_WITH, MELT_CARD) and unmet(world, draft_for(world, seat, option)):
            options.remove(option)
    attackers = [value_of(option) for option in options if verb_of(option) == ATTACK_WITH]
    if world.hooks[REQUIRED] and any(requirement_on(world, seat, ref) for ref in attackers):
        options.remove(PASS)


def _offer_hand(world: World, seat: i64, in_main: bool, options: list[i64]) -> None:
    hand = world.cards(HAND, seat)
    melts = open_melts(world, seat, in_main)
    budget = spending_power(world, COST, molten(world, seat))
    seen: i64 = 0
    card: MetaCard | None = None
    for obj in hand:
        if obj.card is card and not world.config.alters:  # Copies are offered as one.
            continue
        card = card_of(obj)
        is_new = seen & card.id_bit == 0
        seen |= card.id_bit
        playable = (in_main or card.prior) and card.least_cost <= budget
        meltable = card.melt_limit & melts != 0
        if (playable or meltable) and (is_new or is_first_copy(hand, obj)):
            if playable and can_play(world, seat, obj):
                options.append(make_option(PLAY_CARD, obj.ref))
            if meltable:
                options.append(make_option(MELT_CARD, obj.ref))


def _offer_elsewhere(world: World, seat: i64, in_main: bool, options: list[i64]) -> None:
    """Recall (M54), and the cards that Vanish and Outside lend (M51, M55)."""
    found = [world.get(h.holder) for h in world.hooks[RECALLABLE] if h.frame.controller == seat]
    if world.value(seat, CARDS_LENT):
        purged = [world.cards(PURGED, owner) for owner in range(world.config.players)]
        for pile in [*purged, world.cards(SIDEBOARD, seat)]:
            found += [obj for obj in pile if obj.flags & LENT and obj.controller == seat]
    offered: list[tuple[Card, int]] = []
    for obj in found:
        choice = (obj.card, pile_of(obj.ref))
        if (in_main or card_of(obj).prior) and choice not in offered and can_play(world, seat, obj):
            offered.append(choice)
            options.append(make_option(PLAY_CARD, obj.ref))


def _is_ready(obj: Obj, seat: i64) -> bool:
    return (
        obj.controller == seat and obj.card.type_bit & CREATURE != 0 and obj.flags & QUENCHED == 0
    )


def _can_taunt(world: World, obj: Obj, seat: i64) -> bool:
    if not _is_ready(obj, seat) or not stat_of(world, obj, TAUNT):
        return False
    return unmet(world, TAUNTING.start(seat, obj.ref)) is None


def draft_for(world: World, seat: i64, option: i64) -> Frame:
    verb, ref = verb_of(option), value_of(option)
    if verb == ACTIVATE:
        return ability_frame(world, ref)
    if verb == PLAY_CARD:
        return first_draft(world, seat, world.get(ref))
    if verb == MELT_CARD:
        return MELTING.start(seat, ref)
    return (ATTACKING if verb == ATTACK_WITH else TAUNTING).start(seat, ref)


def explain(observer: Observer, option: i64) -> Option:
    verb, ref = verb_of(option), value_of(option)
    if verb == ACTIVATE:
        return explain_ability(observer, ref)
    if verb == PLAY_CARD:
        frame = shown_draft(observer.world, observer.seat, observer.world.get(ref))
    else:
        frame = draft_for(observer.world, observer.seat, option)
    name = observer.label(ref, observer.seat)
    if verb == MELT_CARD:
        metals = price_text(card_of(observer.world.get(ref)).melt)
        return explain_start(observer, frame, "melt", f"melt {name} for {metals}")
    if verb != PLAY_CARD:
        noun = frame.program.noun
        return explain_start(observer, frame, noun, f"{noun} with {name}")
    zone = observer.world.config.pile_zones[pile_of(ref)]
    origin = "" if zone is HAND else f" from the {zone.name}{' zone' if zone is PURGED else ''}"
    return explain_start(observer, frame, "play", f"play {name}{origin}")


def why_not(world: World, seat: i64, obj: Obj) -> str | None:
    if is_bound(world, seat):
        if any(hook.ability.keyword == "spellbound" for hook in world.hooks[BOUND.channel]):
            return "an opponent's Spellbound card is on the stack"
        return "an effect says that you cannot act"
    unusable = _why_not_use(world, seat, obj)
    if pile_of(obj.ref) == PLAY or unusable is None:
        return unusable
    reason = _why_not_play(world, seat, obj)
    if reason is not None and abilities_of(world, obj.ref):
        reason += f"; as for its ability, {unusable}"
    return why_no_way(world, seat, obj, reason)


def why_not_pass(world: World, seat: i64) -> str:
    for ref in [value_of(option) for option in world.options if verb_of(option) == ATTACK_WITH]:
        hook = requirement_on(world, seat, ref)
        if hook is not None:
            cause = world.config.cards[hook.ability.card].name
            return f'{world.get(ref).card.name} must attack, as {cause} says: "{hook.ability.text}"'
    return ""


def _why_not_play(world: World, seat: i64, obj: Obj) -> str | None:
    card = card_of(obj)
    zone = world.config.pile_zones[pile_of(obj.ref)]
    recallable = zone is JUNKYARD and card.recall is not None
    if zone is not HAND and not recallable and not obj.flags & LENT:
        return f"it is in the {zone.name}, not in your hand"
    program = card.program
    if program is None:
        return f"a {card.info.type} cannot be played" + (", only melted" if card.melt_limit else "")
    if not card.prior and not is_main_phase(world, seat):
        return f"it has no Prior, so it {SLOW_ONLY}"
    return obstacle_to(world, program.start(seat, obj.ref))


def _why_not_use(world: World, seat: i64, obj: Obj) -> str | None:
    in_main = is_main_phase(world, seat)
    is_creature = pile_of(obj.ref) == PLAY and obj.card.type_bit & CREATURE
    if is_creature and _can_taunt(world, obj, seat):
        return None
    too_soon = None if in_main else f"using it {SLOW_ONLY}"
    unusable = why_not_activate(world, obj.ref, too_soon)
    if unusable is None or not is_creature:
        return unusable
    if in_main and _is_ready(obj, seat):
        return obstacle_to(world, ATTACKING.start(seat, obj.ref))
    return "it is quenched" if obj.flags & QUENCHED else f"attacking {SLOW_ONLY}"


def _held(world: World, seat: i64) -> list[Obj]:
    """A player's cards in play and on the stack."""
    objs = world.play + world.stack + world.cards(FUSING, 0)
    return [obj for obj in objs if obj.controller == seat and not obj.flags & (ABILITY | FUSED)]


def is_copy(obj: Obj) -> bool:
    return obj.flags & (TOKEN | COPY) != 0 and obj.flags & ORIGINAL == 0


def has_unique(world: World, seat: i64, card: Card) -> bool:
    """Whether a card is Unique, and a player has one in play or on the way (M56)."""
    if "unique" in card.keywords:
        for obj in _held(world, seat):
            if obj.card.name == card.name and not is_copy(obj):
                return True
    return False


def no_room_for(world: World, seat: i64, card: Card) -> str | None:
    """Why a player can have no more embers (M19) or scenarios (M36), counting those on the way."""
    if card.type_bit & (EMBER | SCENARIO) == 0:
        return None
    held = len([obj for obj in _held(world, seat) if obj.card.type_bit == card.type_bit])
    if card.type_bit == EMBER:
        return f"your Crucible holds {MAX_EMBERS} embers already" if held >= MAX_EMBERS else None
    return "you have a scenario already" if held else None


@final
class ControlLimits(Requirement):
    """The limits on embers, scenarios and Unique cards (M56)."""

    def __init__(self, card: MetaCard) -> None:
        super().__init__("room")
        self.card = card

    def _why_not(self, world: World, seat: i64) -> str | None:
        if has_unique(world, seat, self.card):
            return "it is Unique, and you control one already"
        return no_room_for(world, seat, self.card)

    def possible(self, world: World, frame: Frame) -> bool:
        return self._why_not(world, frame.controller) is None

    def obstacle(self, world: World, frame: Frame) -> str:
        return self._why_not(world, frame.controller) or ""


@final
class PlayCard(Commit):
    def perform(self, world: World, frame: Frame) -> None:
        origin, terms = frame.source, frame.terms
        zone = world.config.pile_zones[pile_of(origin)]
        item = push_card(world, world.get(origin), frame)
        if zone is HAND:
            world.set_value(frame.controller, PLAYED_FROM_HAND, 1)  # M44
        elif zone is JUNKYARD and terms is None:
            item.flags |= RECALLED
        if item.card.stack_abilities:  # M23
            drop_forbidden(world)
        emit(world, played_event(world, PLAYED, frame, origin, terms))
