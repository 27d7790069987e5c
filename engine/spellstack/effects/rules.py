"""`CardRules`: what the shared effects need from a game, such as life, hands and decks."""

from typing import Final, cast

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.definitions import Stat, Value, Zone
from spellstack.kernel.endings import defeat
from spellstack.kernel.events import Event, EventKind
from spellstack.kernel.modifiers import cache_operands, stat_of
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.refs import MAX_AMOUNT, NOBODY, pile_of
from spellstack.kernel.rules import Rules
from spellstack.kernel.world import World
from spellstack.kernel.zones import is_kept_in_play, leave_play, may_leave

DESTROYED: Final = EventKind("destroyed", "{subject} is destroyed.")
DESTROYED.needs_discard = True


@mypyc_attr(allow_interpreted_subclasses=True)
class CardRules(Rules):
    """A subclass sets these attributes as it is made."""

    life: Value
    toughness: Stat  # An object that has this stat dies once its damage reaches it.
    deck: Zone
    hand: Zone
    damage_kinds: dict[str, int]  # Bit masks, so that one kind can count as two others.

    def may_draw(self, world: World, seat: i64) -> bool:
        return True

    def exhaust(self, world: World, seat: i64) -> None:
        """What befalls a seat that has no card to draw for its turn."""

    def room_to_heal(self, world: World, seat: i64) -> i64:
        return MAX_AMOUNT

    def admits(self, world: World, seat: i64, card: Card) -> bool:
        """Whether an effect may put a card into play under a seat's control."""
        return card.permanent

    def may_control(self, world: World, seat: i64, obj: Obj) -> bool:
        return self.admits(world, seat, obj.card)

    def is_duplicate(self, world: World, seat: i64, card: Card) -> bool:
        """Whether a seat may have only one of a card, copies aside, and has it."""
        return False

    def mark_original(self, world: World, token: Obj) -> None:
        """Notes that a fresh token is no copy, if that matters."""

    def hand_to(self, world: World, obj: Obj, seat: i64) -> bool:
        """Makes room for an object under a new controller, or says that there is none."""
        return True

    def why_misplaced(self, world: World, obj: Obj) -> str:
        """What is wrong with where a scenario has put an object in play, if anything."""
        return ""

    def after_staging(self, world: World, obj: Obj) -> None:
        """Puts in force what follows from a scenario's marks on an object in play."""

    def is_time_for(self, world: World, seat: i64, card: Card) -> bool:
        """Whether a seat with priority could now play such a card from its hand."""
        return True

    def is_in_reach(self, world: World, seat: i64, obj: Obj, face: Card) -> bool:
        """Whether a seat needs no permission to play a card from where it is."""
        return pile_of(obj.ref) == self.hand.pile(seat)

    def may_become(self, world: World, obj: Obj, card: Card) -> bool:
        zone = world.config.pile_zones[pile_of(obj.ref)]
        return zone.can_hold(card.type_bit) and (card.permanent or zone is not self.play_zone)

    def may_copy(self, card: Card) -> bool:
        return True

    def resists(self, world: World, obj: Obj, cause: EventKind, forced: bool) -> bool:
        """Whether an object stays in play despite an effect. A `forced` one says that it works."""
        return False

    def damage_of(self, world: World, source: i64, victim: i64, amount: i64) -> i64:
        """What the rules leave of an effect's damage, before any card may change it."""
        return amount

    def after_damage(self, world: World, event: Event) -> None:
        """Runs at the same moment as damage that is really dealt."""

    def is_mortal(self, obj: Obj) -> bool:
        return obj.card.has(self.toughness)

    def remaining(self, world: World, obj: Obj) -> i64:
        return stat_of(world, obj, self.toughness) - obj.damage + _life_counters(obj)

    def is_dying(self, world: World, obj: Obj) -> bool:
        toughness = self.toughness
        if not obj.card.has(toughness) or stat_of(world, obj, toughness) > obj.damage:
            return False
        if obj.card.life_counter and self.remaining(world, obj) > 0:
            return False
        if world.config.restricts and is_kept_in_play(world, obj, DESTROYED):
            return False
        return not self.resists(world, obj, DESTROYED, False)

    def check_state(self, world: World, suspects: list[Obj]) -> None:
        dead: dict[int, Obj] | None = None
        cache_operands(world, True)
        for obj in suspects:
            if self.is_dying(world, obj):
                dead = dead or {}
                dead[obj.ref] = obj
        cache_operands(world, False)
        if dead is not None:
            destroy_dead(world, [dead[ref] for ref in sorted(dead)])
        fallen: list[i64] | None = None
        for seat in range(world.config.players):
            if world.value(seat, self.life) <= 0 and not world.is_out(seat):
                fallen = [*(fallen or []), seat]
        if fallen is not None:
            defeat(world, fallen, f"ran out of {self.life.name}")

    def shown_values(self, world: World, obj: Obj) -> dict[str, int]:
        values = super().shown_values(world, obj)
        if self.is_mortal(obj):
            values[self.toughness.name] = self.remaining(world, obj)
        return values


def _life_counters(obj: Obj) -> i64:
    return obj.counters.get(obj.card.life_counter, 0) if obj.card.life_counter else 0


def destroy_dead(world: World, objs: list[Obj]) -> None:
    """For a state check. A card may save some of them."""
    dead = [obj for obj in objs if may_leave(world, obj, DESTROYED, NOBODY)]
    if dead:
        leave_play(world, dead, world.rules.discard, DESTROYED, NOBODY)


def rules_of(world: World) -> CardRules:
    return cast(CardRules, world.rules)
