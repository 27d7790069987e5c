"""The keywords that look into decks and hands (M49 to M52), and Outside (M55)."""

from typing import Any, Final, final

from mypy_extensions import i64

from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.pickers import Pick
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import (
    HARM,
    HELP,
    OBJECTS,
    Block,
    Effect,
    LocalOp,
    StoreThings,
    Things,
)
from spellstack.effects.verbs.cards import Hand, ShowCards
from spellstack.effects.verbs.define import HOW_MANY, bare_verb, verb
from spellstack.effects.verbs.moves import Move, move_cards
from spellstack.effects.verbs.picks import ClearLocal, pick_ops
from spellstack.games.metamancers.definitions import CARDS_LENT, LENT, PURGED, SIDEBOARD
from spellstack.kernel.alterations import keep_alterations
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create

ARRANGED: Final = EventKind("arrange", "{seat} puts {amount} at the bottom, and the rest on top.")
LENDING: Final = EventKind("lend", "{seat} may play {subject} this turn.")


def _top(node: Node, whose: str, count: Any) -> Things:
    one_player(node.having(whose))
    return node.get("amount", None).having({"top": count, "of": whose}).things()


def _lookout(node: Node) -> Effect:
    show = ShowCards(node.where(), _top(node, "opponent", 1), False)
    show.text = f"Lookout ({show.text})"
    return show


@final
class ChooseDeckOrder(Pick):
    """Picks, in order, the seen cards that go to the bottom, or else those that stay on top."""

    def __init__(self, path: str, seen: i64, slot: i64, bottom: i64) -> None:
        verb_ = "bottom" if slot == bottom else "top"
        super().__init__(path, verb_, YOU, Local(seen, "", OBJECTS), Name(slot, OBJECTS))
        self.up_to = slot == bottom
        self.seen = seen
        self.bottom = bottom

    def wanted(self, world: World, frame: Frame) -> i64:
        seen = len(frame.slots[self.seen])
        return seen if self.up_to else seen - len(frame.slots[self.bottom]) - 1

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        return [r for r in super().candidates(world, frame) if r not in frame.slots[self.bottom]]

    def prompt(self, observer: Observer, frame: Frame) -> str:
        if self.up_to:
            return "Put a card at the very bottom of the deck?"
        return "Which of the rest will be drawn next?"


@final
class ArrangeDeck(Op):
    def __init__(self, path: str, seen: i64, bottom: i64, top: i64) -> None:
        super().__init__(path)
        self.slots = (seen, bottom, top)

    def run(self, world: World, frame: Frame) -> None:
        seen, bottom, top = [frame.slots[slot] for slot in self.slots]
        if not seen:
            return
        top = top + [ref for ref in seen if ref not in bottom and ref not in top]
        index = pile_of(seen[0])
        deck = world.piles[index]
        cards = {ref: world.get(ref) for ref in seen}
        del deck[-len(seen) :]
        # Others who knew any of several cards can no longer tell which is where.
        for ref in bottom + top[::-1]:
            old = cards[ref]
            new = create(world, old.card, old.owner, index)
            new.home = old.home
            keep_alterations(old, new)
            new.known = old.known if len(seen) == 1 else 1 << frame.controller
            if ref in bottom:
                deck.insert(0, deck.pop())
        record(world, Event(ARRANGED, frame.controller, NOBODY, NOBODY, len(bottom)))


def _sort_deck(node: Node) -> Effect:
    word = node["do"].word()
    count = node.get("amount", 1)
    cards = _top(node, "you" if word == "mirror" else "opponent", count.value)
    seen, bottom, top = [node.local(part, OBJECTS) for part in ("seen", "bottom", "top")]
    ops: list[Op] = [
        StoreThings(node.where("seen"), seen, cards),
        ShowCards(node.where("look"), Local(seen, "", OBJECTS), False),
        ChooseDeckOrder(node.where("bottom"), seen, bottom, bottom),
        ChooseDeckOrder(node.where("top"), seen, top, bottom),
        ArrangeDeck(node.where(), seen, bottom, top),
        *[
            ClearLocal(node.where(f"clear {part}"), slot)
            for part, slot in enumerate([seen, bottom, top])
        ],
    ]
    each = "it" if count.value == 1 else "each"
    reminder = f"look at {cards.text}, and put {each} on top or at the bottom"
    return Block(f"{word.title()} {count.amount().text} ({reminder})", ops)


def _lend(world: World, seat: i64, ref: i64) -> None:
    lent = world.edit(ref)
    lent.flags |= LENT
    lent.controller = seat
    world.add_value(seat, CARDS_LENT, 1)
    record(world, Event(LENDING, seat, ref))


@final
class VanishTopCard(Effect):
    def __init__(self, node: Node) -> None:
        self.top = _top(node, "opponent", 1)
        reminder = f"purge {self.top.text}; you may play it this turn, with any metals"
        super().__init__(node.where(), f"Vanish ({reminder})")

    def run(self, world: World, frame: Frame) -> None:
        top = self.top.objects(world, frame)
        for ref in move_cards(world, frame, top, PURGED, False, False):
            _lend(world, frame.controller, ref)


def _mirage(node: Node) -> Effect:
    hand = Hand(one_player(node["who"]).players(HARM))
    count = node.get("amount", 1).effect_amount()
    chosen = Name(node.local("chosen", OBJECTS), OBJECTS, intent=HARM)
    ops: list[Op] = [
        ShowCards(node.where("reveal"), hand, True),
        *pick_ops(node, "choose", YOU, hand, count, chosen),
        Move(node, Local(chosen.slot, "", OBJECTS), PURGED),
    ]
    reminder = f"reveal {hand.text}, and purge {count.many('card', 'cards')} from it"
    return Block(f"Mirage {count.text} ({reminder})", ops)


@final
class PlayableSideboard(Things):
    def select(self, world: World, frame: Frame) -> list[i64]:
        cards = world.cards(SIDEBOARD, frame.controller)
        playable = [obj for obj in cards if obj.card.program is not None and not obj.flags & LENT]
        return list({obj.card.id: obj.ref for obj in playable}.values())


@final
class Lend(LocalOp):
    def run(self, world: World, frame: Frame) -> None:
        for ref in frame.slots[self.slot]:
            _lend(world, frame.controller, ref)


def _outside(node: Node) -> Effect:
    chosen = Name(node.local("chosen", OBJECTS), OBJECTS, intent=HELP)
    pool = PlayableSideboard("", OBJECTS)
    ops = pick_ops(node, "choose", YOU, pool, node.having(1).amount(), chosen)
    reminder = "choose a sideboard card that you may play this turn; it returns there afterwards"
    return Block(f"Outside ({reminder})", [*ops, Lend(node.where(), chosen.slot)])


_AMOUNT: Final = {"amount": HOW_MANY}

FORMS: Final = [
    bare_verb("lookout", _lookout, "Shows you the top card of the opponent's deck."),
    verb(
        "mirror",
        _sort_deck,
        "You sort the top cards of your deck to its top and bottom.",
        _AMOUNT,
        '{"do": "mirror", "amount": 3}',
    ),
    verb(
        "farsight",
        _sort_deck,
        "You sort the top cards of the opponent's deck to its top and bottom.",
        _AMOUNT,
        '{"do": "farsight"}',
    ),
    bare_verb(
        "vanish",
        VanishTopCard,
        "Purges the opposing deck's top card, which you may play this turn.",
    ),
    verb(
        "mirage",
        _mirage,
        "A player reveals their hand, and you purge cards from it.",
        {"who": shapes.THINGS.needed("Whose hand."), **_AMOUNT},
        '{"do": "mirage", "who": "opponent"}',
    ),
    bare_verb("outside", _outside, "You choose a sideboard card that you may play this turn."),
]
