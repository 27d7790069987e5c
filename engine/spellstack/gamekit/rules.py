"""Ready rules for a game of decks, hands and a stack."""

from collections.abc import Sequence

from spellstack.ai.card_judge import CardJudge
from spellstack.effects.abilities import actions, ways
from spellstack.effects.grammar import event_kinds, programs
from spellstack.effects.rules import CardRules
from spellstack.effects.syntax.english import with_article
from spellstack.kernel.counters import add_printed_counters
from spellstack.kernel.definitions import HIDDEN, OWNER, Setting, Stat, Value, Zone
from spellstack.kernel.endings import WON
from spellstack.kernel.events import EventKind, happens
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import MAX_SEATS, NOBODY, PLAY, make_option, pile_of, value_of, verb_of
from spellstack.kernel.turns import ALWAYS, Step
from spellstack.kernel.world import World
from spellstack.kernel.zones import create
from spellstack_wire.views import Option

PLAY_CARD = actions.FIRST_OWN_VERB


class SimpleRules(CardRules):
    """Each player has a deck, a hand, discards and some life, and is out once that is gone.

    Whoever has priority may play a card from their hand or use an ability. `toughness` is the
    stat that says how much damage a card in play can take.
    """

    def __init__(
        self,
        name: str,
        *,
        players: range,
        steps: list[Step],
        life: Value,
        starting_life: int,
        resources: Sequence[Value] = (),
        toughness: Stat | None = None,
        stats: Sequence[Stat] = (),
        zones: Sequence[Zone] = (),
        events: Sequence[EventKind] = (),
        settings: Sequence[Setting] = (),
        turn_limit: int = 200,
    ) -> None:
        if not players or players[0] < 2 or players[-1] > MAX_SEATS:
            raise ValueError(f"players must be within range(2, {MAX_SEATS + 1}), not {players}")
        if not any(step.priority == ALWAYS for step in steps):
            raise ValueError("no step ALWAYS gives priority, so no card could be played")
        deck, hand = Zone("deck", HIDDEN, arranged=True), Zone("hand", OWNER)
        discards = Zone("discards")
        toughness = toughness or Stat(life.name)
        toughness.vital = True
        super().__init__(
            name,
            players=players,
            turn_limit=turn_limit,
            steps=steps,
            own_zones=[deck, hand, discards, *zones],
            discard=discards,
            values=[life, *resources],
            stats=[toughness, *stats],
            flags={},
            settings=list(settings),
            events=[*event_kinds(), *events],
            programs=programs(),
        )
        self.life, self.toughness, self.deck, self.hand = life, toughness, deck, hand
        self.damage_kinds = {}
        self.starting_life = starting_life
        self.resources = list(resources)

    def judge(self) -> CardJudge:
        """The evaluator that guides a search of this game."""
        return CardJudge()

    def set_up(self, world: World) -> None:
        for seat, deck in enumerate(world.config.decks):
            world.set_value(seat, self.life, self.starting_life)
            for card in deck["main"]:
                create(world, card, seat, self.deck.pile(seat))

    # When a card can be played

    def is_main_phase(self, world: World, seat: int) -> bool:
        """Whether it is a seat's own main phase, with an empty stack."""
        return world.active == seat and world.step.priority == ALWAYS and not world.stack

    def why_not_now(self, world: World, seat: int, card: Card) -> str | None:
        """What forbids playing a card from hand, its costs and targets aside."""
        if card.permanent and not self.is_main_phase(world, seat):
            return f"{with_article(card.info.type)} needs your own main phase and an empty stack"
        return None

    def is_time_for(self, world: World, seat: int, card: Card) -> bool:
        return self.why_not_now(world, seat, card) is None

    def why_not(self, world: World, seat: int, obj: Obj) -> str | None:
        if pile_of(obj.ref) == PLAY:
            return actions.why_not_activate(world, obj.ref)
        reason = ways.why_no_way(world, seat, obj, self._why_not_as_usual(world, seat, obj))
        return None if actions.why_not_activate(world, obj.ref) is None else reason

    def _why_not_as_usual(self, world: World, seat: int, obj: Obj) -> str | None:
        if pile_of(obj.ref) != self.hand.pile(seat):
            return "it is not in your hand"
        too_soon = self.why_not_now(world, seat, obj.card)
        return too_soon or actions.obstacle_to(world, actions.play_frame(seat, obj))

    def prepare_entry(self, world: World, obj: Obj) -> None:
        add_printed_counters(obj)

    # Priority

    def offer(self, world: World, seat: int, options: list[int]) -> None:
        hand = world.cards(self.hand, seat)
        firsts = {obj.card.id if obj.altered is None else obj.ref: obj for obj in reversed(hand)}
        for obj in firsts.values():
            if self._why_not_as_usual(world, seat, obj) is None:
                options.append(make_option(PLAY_CARD, obj.ref))
        ways.offer_other_ways(world, seat, PLAY_CARD, options)
        actions.offer_abilities(world, seat, actions.QUICK, options)
        if self.is_main_phase(world, seat):
            actions.offer_abilities(world, seat, actions.SLOW, options)

    def take(self, world: World, seat: int, option: int) -> None:
        if verb_of(option) == actions.ACTIVATE:
            world.schedule(actions.ability_frame(world, value_of(option)))
        else:
            world.schedule(ways.first_draft(world, seat, world.get(value_of(option))))

    def explain(self, observer: Observer, option: int) -> Option:
        if verb_of(option) == actions.ACTIVATE:
            return actions.explain_ability(observer, value_of(option))
        world = observer.world
        frame = ways.shown_draft(world, observer.seat, world.get(value_of(option)))
        return actions.explain_start(observer, frame, "play", f"play {observer.name(frame.source)}")


def win(world: World, seat: int, how: str) -> None:
    """Ends the game at once, unless a card prevents that. It is logged as "p1 wins (`how`)."."""
    if happens(world, WON, seat, seat, NOBODY):
        world.finish(seat, "victory", how)
