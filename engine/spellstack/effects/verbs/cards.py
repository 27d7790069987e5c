"""Verbs for hands and decks: draw, discard, shuffle, reveal."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.filters import read_filter
from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import belonging_to, told_to
from spellstack.effects.syntax.moved_cards import follow
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, OBJECTS, PLAYERS, Block, Effect, Things
from spellstack.effects.syntax.words import (
    SUBJECT,
    THE_CARD,
    EventWord,
    Narrowing,
    Role,
    player_role,
)
from spellstack.effects.verbs.define import HOW_MANY, NAME, WHO, verb
from spellstack.effects.verbs.loops import loop_over
from spellstack.effects.verbs.picks import pick_ops
from spellstack.kernel import needs
from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.events import (
    Event,
    EventKind,
    emit,
    forbidder,
    happens,
    is_forbidden,
    notify,
    propose,
    record,
    schedule_replacements,
)
from spellstack.kernel.knowledge import reveal
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import EVERYONE, NOBODY, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import SHUFFLE, move, owners_pile, shuffle

FOR_TURN: Final = "turn"  # The `word` of what the turn does by itself.


def turn_mark(world: World) -> str:
    return FOR_TURN if world.config.needs.features & needs.FOR_TURN else ""


@final
class ForTurn(Narrowing):
    def __init__(self, node: Node) -> None:
        super().__init__("")
        self.wanted: bool | None = node["for_turn"].value if node.has("for_turn") else None
        if self.wanted is not None:
            node.scope.card.needs.features |= needs.FOR_TURN
            self.text = " by the rules of the turn" if self.wanted else " by an effect"

    def narrow(self, event: Event) -> Event | None:
        return event if self.wanted is None or self.wanted == (event.word == FOR_TURN) else None


FOR_TURN_FIELD: Final = {
    "for_turn": shapes.FLAG.optional("Only as the turn does it by itself, or only by an effect.")
}


@final
class DrawEvent(EventKind):
    def still_applies(self, world: World, event: Event) -> bool:
        rules = rules_of(world)
        has_cards = len(world.cards(rules.deck, event.seat)) > 0
        return event.amount > 0 and has_cards and rules.may_draw(world, event.seat)

    def commit(self, world: World, event: Event) -> None:
        rules = rules_of(world)
        card = move(world, world.cards(rules.deck, event.seat)[-1], rules.hand.pile(event.seat))
        emit(world, Event(self, event.seat, card.ref, NOBODY, 1, word=event.word))


@final
class EmptyDrawEvent(EventKind):
    def still_applies(self, world: World, event: Event) -> bool:
        if event.amount == 0 or world.cards(rules_of(world).deck, event.seat):
            return False
        if event.word == FOR_TURN or not world.config.restricts:
            return True
        return forbidder(world, Event(DRAW, event.seat, NOBODY, NOBODY, 1)) is None

    def commit(self, world: World, event: Event) -> None:
        if event.word == FOR_TURN:
            rules_of(world).exhaust(world, event.seat)
        if world.hooks[self.after]:
            notify(world, event)


DRAW: Final = DrawEvent("draw", "{seat} draws {subject}.")
EMPTY_DRAW: Final = EmptyDrawEvent("empty_draw", "")
DEALT: Final = EventKind("deal", "{seat} shuffles and draws {amount} cards.")
DISCARDED: Final = EventKind("discard", "{seat} discards {subject}.")
DISCARDED.subject_reacts = True
REVEALED: Final = EventKind("reveal", "{seat} reveals {subject}.")
SEEN: Final = EventKind("look", "{seat} looks at {subject}.")


def draw(world: World, seat: i64) -> None:
    propose(world, Event(DRAW, seat, NOBODY, NOBODY, 1))


def draw_for_turn(world: World, seat: i64) -> None:
    if world.cards(rules_of(world).deck, seat):
        propose(world, Event(DRAW, seat, NOBODY, NOBODY, 1, word=turn_mark(world)))
    else:
        propose(world, Event(EMPTY_DRAW, seat, NOBODY, NOBODY, 1, word=FOR_TURN))


def _draw_nothing(world: World, seat: i64, count: i64) -> None:
    """These follow the draws that found a card, which may be waiting for replacements."""
    event = Event(EMPTY_DRAW, seat, NOBODY, NOBODY, 1)
    is_heard = world.hooks[EMPTY_DRAW.before] or world.hooks[EMPTY_DRAW.after]
    if is_heard and not is_forbidden(world, event):
        for _ in range(count):
            if not world.has_room():
                return
            schedule_replacements(world, event)


def deal_hand(world: World, seat: i64, size: i64) -> None:
    """Shuffles a deck and takes an opening hand from it, which triggers nothing."""
    rules = rules_of(world)
    shuffle(world, rules.deck.pile(seat))
    deck = world.cards(rules.deck, seat)
    size = min(size, len(deck))
    for _ in range(size):
        move(world, deck[-1], rules.hand.pile(seat))
    record(world, Event(DEALT, seat, NOBODY, NOBODY, size))


@final
class DealOpeningHands(Op):
    """Deals the opening hands, and rolls a die for the active seat."""

    def __init__(self, size: i64, won_roll: EventKind) -> None:
        super().__init__("deal")
        self.size = size
        self.won_roll = won_roll

    def run(self, world: World, frame: Frame) -> None:
        for seat in range(world.config.players):
            deal_hand(world, seat, self.size)
        world.active = world.chance.roll(world.config.players) - 1
        record(world, Event(self.won_roll, world.active))


def discard(world: World, card: Obj) -> i64:
    """Discards a card from a hand, and returns its new ref."""
    holder = world.config.pile_seats[pile_of(card.ref)]
    ref = move(world, card, owners_pile(card, world.rules.discard), DISCARDED.key).ref
    emit(world, Event(DISCARDED, holder, ref))
    return ref


def shuffle_deck(world: World, seat: i64) -> None:
    shuffle(world, rules_of(world).deck.pile(seat))
    emit(world, Event(SHUFFLE, seat))


@final
class Hand(Things):
    def __init__(self, holder: Things) -> None:
        super().__init__(belonging_to(holder.text, "hand"), OBJECTS)
        self.holder = holder

    def select(self, world: World, frame: Frame) -> list[i64]:
        hand = rules_of(world).hand
        seats = self.holder.seats(world, frame)
        return [obj.ref for seat in seats for obj in world.cards(hand, seat)]


@final
class Draw(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HELP)
        self.amount = node.get("amount", 1).effect_amount()
        cards = self.amount.many("card", "cards")
        super().__init__(node.where(), f"{told_to(self.who.text, 'draw')} {cards}")

    def run(self, world: World, frame: Frame) -> None:
        amount = self.amount.value(world, frame)
        for seat in self.who.seats(world, frame):
            count = min(amount, len(world.cards(rules_of(world).deck, seat)))
            for _ in range(count):
                draw(world, seat)
            if count < amount:
                _draw_nothing(world, seat, amount - count)


@final
class DiscardCards(Effect):
    def __init__(self, path: str, on: Things) -> None:
        super().__init__(path, f"discard {on.text}")
        self.on = on

    def run(self, world: World, frame: Frame) -> None:
        for card in self.on.objects(world, frame):
            is_held = world.config.pile_zones[pile_of(card.ref)] is rules_of(world).hand
            if is_held and happens(world, DISCARDED, card.controller, card.ref, frame.source):
                follow(world, frame, card.ref, discard(world, card))


def _discard(node: Node) -> Effect:
    if node.has("on"):
        node.one_key_of(["on", "who", "amount", "random"])
        on = node["on"].only_in(node.vocabulary.rules.hand, node["on"].objects(HARM))
        return DiscardCards(node.where(), on)
    who = node.get("who", "you").players(HARM)
    amount = node.get("amount", 1).effect_amount()
    holder = Local(node.local("holder", PLAYERS), who.text, PLAYERS)
    chosen = Name(node.local("chosen", OBJECTS), OBJECTS, intent=HARM)
    body = pick_ops(node, "discard", holder, Hand(holder), amount, chosen)
    body.append(DiscardCards(node.where(), Local(chosen.slot, "", OBJECTS)))
    text = f"{told_to(who.text, 'discard')} {amount.many('card', 'cards')}"
    text += " at random" if node.flag("random") else ""
    return Block(text, loop_over(node, who, holder.slot, body))


@final
class Shuffle(Effect):
    def __init__(self, path: str, who: Things) -> None:
        super().__init__(path, f"shuffle {belonging_to(who.text, 'deck')}")
        self.who = who

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            shuffle_deck(world, seat)


def _shuffle(node: Node) -> Effect:
    return Shuffle(node.where(), node.get("who", "you").players())


@final
class ShowCards(Effect):
    """Shows cards to everyone, or to the controller alone. They stay known (K24)."""

    def __init__(self, path: str, on: Things, openly: bool) -> None:
        shown = on.together() if isinstance(on, Local) else on.text
        super().__init__(path, f"{'reveal' if openly else 'look at'} {shown}")
        self.on = on
        self.openly = openly

    def run(self, world: World, frame: Frame) -> None:
        observers = EVERYONE if self.openly else 1 << frame.controller
        if isinstance(self.on, Local):
            frame.share_secret(self.on.slot, observers)
        refs = [obj.ref for obj in self.on.objects(world, frame)]
        show_cards(world, refs, frame.controller, self.openly)


def show_cards(world: World, refs: list[i64], seat: i64, openly: bool) -> list[i64]:
    """Shows cards to everyone or to one seat, and returns their refs, which may have changed."""
    refs = reveal(world, refs, EVERYONE if openly else 1 << seat)
    world.effort += EFFORT_PER_STEP * len(refs)  # Each is logged, like an event.
    for obj in world.present(refs):
        if openly:
            record(world, Event(REVEALED, obj.controller, obj.ref))
        else:
            record(world, Event(SEEN, seat, obj.ref))
    return refs


@final
class RevealUntil(Effect):
    def __init__(self, node: Node) -> None:
        self.of = one_player(node.get("of", "you")).players()
        self.wanted = read_filter(node["until"], None, True)
        deck = node.vocabulary.rules.deck
        self.slots: list[i64] = []
        for key, called in (("as", "that card"), ("rest", "each other revealed card")):
            name = Name(node.local(key, OBJECTS), OBJECTS)
            if node.has(key):
                name = node[key].declare(node[key].value, OBJECTS, called, called)
            name.zone, name.is_own = deck, self.of is YOU
            name.plural = "other revealed cards" if key == "rest" else ""
            self.slots.append(name.slot)
        source = f"cards from the top of {belonging_to(self.of.text, 'deck')}"
        super().__init__(node.where(), f"reveal {source} until you reveal {self.wanted.one()}")

    def run(self, world: World, frame: Frame) -> None:
        found: list[i64] = []
        rest: list[i64] = []
        for seat in self.of.seats(world, frame)[:1]:
            for obj in world.cards(rules_of(world).deck, seat)[::-1]:
                if not found:
                    (found if self.wanted.accepts(world, frame, obj) else rest).append(obj.ref)
        show_cards(world, rest + found, frame.controller, True)
        frame.set(self.slots[0], found)
        frame.set(self.slots[1], rest)


def _show(node: Node) -> Effect:
    if node["do"].word() == "reveal" and node.one_key_of(["on", "until"]) == "until":
        return RevealUntil(node)
    for key in ("of", "as", "rest"):
        if node.has(key):
            node[key].report(f'"{key}" goes only with "until"')
    return ShowCards(node.where(), node["on"].objects(), node["do"].word() == "reveal")


_BY: Final = player_role("Who does it.")
_DRAWN: Final = Role(SUBJECT, OBJECTS, "a card", "that card", "The card, once drawn.", is_late=True)
EVENTS: Final[dict[str, EventWord]] = {
    "draw": EventWord(
        DRAW,
        "{by} draw{by_s} {what}{detail}",
        {"by": _BY, "what": _DRAWN},
        proposed=True,
        is_anywhere=True,
        is_per_card=True,
        fields=FOR_TURN_FIELD,
        narrow=ForTurn,
        modal="{by} {aux} draw {what}{detail}",
        past="{by} drew {what}{detail}",
        forbidden="{by_all} cannot draw cards{detail}",
        noun="that draw",
        about="A player draws a card. With no card left, the event is `empty_draw`.",
        example='{"when": "draw", "by": "opponent"}',
    ),
    "empty_draw": EventWord(
        EMPTY_DRAW,
        "{by} draw{by_s} from an empty deck{detail}",
        {"by": _BY},
        proposed=True,
        fields=FOR_TURN_FIELD,
        narrow=ForTurn,
        modal="{by} {aux} draw from an empty deck{detail}",
        past="{by} drew from an empty deck{detail}",
        forbidden="{by_all} cannot draw from an empty deck{detail}",
        noun="that draw",
        about="A player is to draw a card and has none left. It happens once for each card.",
        example='{"when": "empty draw", "by": "you"}',
    ),
    "discard": EventWord(
        DISCARDED,
        "{by} discard{by_s} {what}",
        {"by": _BY, "what": THE_CARD},
        proposed=True,
        is_sudden=True,
        noun="that discard",
        is_per_card=True,
        modal="{by} {aux} discard {what}",
        past="{by} discarded {what}",
        passive="{what} {what_was} discarded",
        forbidden="{by_all} cannot discard {what_all}",
        forbidden_to="{what_all} cannot be discarded",
        about="A player discards from their hand. Only an effect's discard can be prevented.",
        example='{"when": "discard", "by": "you"}',
    ),
    "shuffle": EventWord(
        SHUFFLE,
        "{by_own} deck{by_of} is shuffled",
        {"by": player_role("Whose deck it is.")},
        past="{by_own} deck{by_of} was shuffled",
        modal="{by_own} deck{by_of} {aux} get shuffled",
        impersonal="a deck is shuffled",
        passive="a deck was shuffled",
        about="An effect shuffles a deck.",
        example='{"when": "shuffle", "by": "opponent"}',
    ),
}

_SHOWN: Final = {"on": shapes.THINGS.needed("Which cards.")}

FORMS: Final[list[Form]] = [
    verb(
        "draw",
        Draw,
        "Draws cards.",
        {"who": WHO, "amount": HOW_MANY},
        '{"do": "draw", "amount": 2}',
    ),
    verb(
        "discard",
        _discard,
        "Players discard their own choice, or at random; or, with `on` alone, those cards.",
        {
            "who": WHO,
            "amount": HOW_MANY,
            "random": shapes.FLAG.optional("Chance picks the cards."),
            "on": shapes.THINGS.optional("These very cards. It goes with no other key."),
        },
        '{"do": "discard", "who": "opponent", "random": true}',
    ),
    verb("shuffle", _shuffle, "Shuffles decks.", {"who": WHO}, '{"do": "shuffle"}'),
    verb(
        "reveal",
        _show,
        "Shows cards to everyone: those `on`, or a deck's from the top `until` one fits a filter.",
        {
            "on": shapes.THINGS.optional("Which cards.", shapes.EXACTLY_ONE),
            "until": shapes.FILTER.optional("What ends the revealing.", shapes.EXACTLY_ONE),
            "of": shapes.THINGS.optional("Whose deck; yours by default."),
            "as": NAME.optional("A name for the card that fitted."),
            "rest": NAME.optional("A name for the cards above it."),
        },
        '{"do": "reveal", "on": {"top": 1}}',
    ),
    verb("look", _show, "Shows cards to you.", _SHOWN, '{"do": "look", "on": {"top": 2}}'),
]
