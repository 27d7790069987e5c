"""Which card an effect creates or another becomes: a named one, a copy, or one from a pool."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.criteria import HasSubtype, named_card
from spellstack.effects.queries.filters import Filter, read_filter
from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import with_article
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import Block, Effect, Things
from spellstack.effects.syntax.scope import refer
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.verbs.define import NAME, verb
from spellstack.kernel import needs
from spellstack.kernel.alterations import base_of
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.modifiers import NO_STATS
from spellstack.kernel.objects import Card, Obj, Pool
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, Frame, Op
from spellstack.kernel.refs import (
    EVERYONE,
    NOBODY,
    NUMBER,
    PLAY,
    make_option,
    make_ref,
    serial_of,
    value_of,
)
from spellstack.kernel.world import World
from spellstack_wire.views import Option

MAX_OFFERS: Final = 20
_NO_OBJECT: Final[i64] = make_ref(1 << 50, PLAY)
NAMED: Final = EventKind("choose", "{seat} names {word} for {source}.")

FIELDS: Final[dict[str, Field]] = {
    "card": shapes.WORDS.optional(
        "A card's id, a name from `name_card`, or a list of ids to pick from.", shapes.EXACTLY_ONE
    ),
    "copy_of": shapes.THINGS.optional("The cards to copy.", shapes.EXACTLY_ONE),
    "pool": shapes.FILTER.optional(
        "Chance picks among all the loaded cards that fit, tokens aside.", shapes.EXACTLY_ONE
    ),
    "offer": shapes.COUNT.optional("Chance picks this many from the pool, and you choose one."),
}


def fitting_cards(world: World, frame: Frame, wanted: Filter, with_tokens: bool) -> list[i64]:
    """The ranks of the game's cards that fit a filter as they are printed."""
    ranks: list[i64] = []
    cards = world.config.sorted_cards
    for rank in range(len(cards)):
        if (with_tokens or not cards[rank].token) and world.spend_effort(1):
            printed = Obj(_NO_OBJECT, cards[rank], frame.controller, PLAY, EVERYONE)
            printed.last_stats = NO_STATS
            world.departed[serial_of(_NO_OBJECT)] = printed
            if wanted.accepts(world, frame, printed):
                ranks.append(rank)
    world.departed.pop(serial_of(_NO_OBJECT), None)
    return ranks


def _read_card_filter(node: Node) -> Filter:
    wanted = read_filter(node, None, True)
    for key in ("in", "of", "among"):
        if node.has(key):
            node[key].report(f'these cards are not in the game yet, so "{key}" means nothing')
    return wanted


@final
class Picked:
    """A card, and if not all may know which, the ranks of those that it could be."""

    def __init__(self, card: Card, could_be: list[i64] = EMPTY) -> None:
        self.card = card
        self.could_be = could_be


@final
class CardSource:
    """The keys of `FIELDS`."""

    def __init__(self, node: Node) -> None:
        self.ids: list[str] = []
        self.slot: i64 = NOBODY  # The local with a card that was named or chosen: its rank, plus 1.
        self.model: Things | None = None
        self.pool: Filter | None = None
        self.preludes: list[Op] = []
        self.opening = ""  # The text for an offer, to go before the effect's.
        self.name = ""  # Of the one card that it always is.
        key = node.one_key_of(["card", "copy_of", "pool"])
        if key == "copy_of":
            self.model = node[key].objects()
            self.text = self.model.text
        elif key == "pool":
            self.pool = _read_card_filter(node[key])
            subtypes = [c.subtypes for c in self.pool.criteria if isinstance(c, HasSubtype)]
            node.scope.card.pools.append(Pool(self.pool.types, subtypes[0] if subtypes else []))
            self.text = f"a random {self.pool.noun}"
        else:
            self._read_ids(node[key])
        self.is_random = self.pool is not None or len(self.ids) > 1
        self.is_offered = node.has("offer")
        if self.is_offered:
            self._read_offer(node["offer"])

    def _read_ids(self, node: Node) -> None:
        name = named_card(node)
        if name is not None:
            self.slot, self.text = name.slot, refer(node.scope, name)
            return
        self.ids = [item.card_id() for item in node.items()]
        names = [node.symbols.card_names[card] for card in self.ids]
        if not names:
            node.fail("expected at least one card")
        self.name = names[0] if len(names) == 1 else ""
        self.text = self.name or f"a random one of {listed(names)}"

    def _read_offer(self, node: Node) -> None:
        count = node.number()
        if not self.is_random:
            node.report('an "offer" needs a "pool", or a list of cards')
        if not 2 <= count <= MAX_OFFERS:
            node.reject(f"expected a number from 2 to {MAX_OFFERS}")
        offers, self.slot = node.local("offers", 0), node.local("card", 0)
        node.scope.card.locals.cards.update({offers: 0, self.slot: 1})
        choice = ChooseOffer(node.where(), offers, self.slot, self, count)
        self.preludes = [DrawOffers(node.where("draw"), choice), choice]
        pool = self.pool
        names = [node.symbols.card_names[card] for card in self.ids]
        among = f"cards out of {listed(names)}" if pool is None else pool.plural
        self.opening = f"choose one of {count} random {among}, then "
        self.text = "the chosen card"

    def is_drawn(self) -> bool:
        """Whether chance alone picks it from a pool."""
        return self.pool is not None and not self.is_offered

    def as_form(self) -> str:
        """What a card becomes."""
        return self.text if self.is_drawn() else f"a copy of {self.text}"

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        pool = self.pool
        if pool is not None:
            return fitting_cards(world, frame, pool, False)
        return [world.config.card_ranks[card] for card in self.ids]

    def pick(self, world: World, frame: Frame) -> list[Picked]:
        """One card, or one for each model. Chance picks anew at each call."""
        cards, model = world.config.sorted_cards, self.model
        if model is not None:
            return _copies(world, model.select(world, frame))
        ranks = self.candidates(world, frame)
        could_be = ranks if self.is_random else EMPTY
        if self.slot != NOBODY:
            chosen = frame.number(self.slot)
            return [Picked(cards[chosen - 1], could_be or EMPTY)] if chosen else []
        if len(ranks) > 1:
            ranks = [ranks[world.chance.roll(len(ranks)) - 1]]
        return [Picked(cards[rank], could_be) for rank in ranks]

    def forget(self, frame: Frame) -> None:
        """What was chosen from an offer may be a secret, which no frame is to keep."""
        if self.is_offered:
            frame.set(self.slot, EMPTY)


def _copies(world: World, refs: list[i64]) -> list[Picked]:
    picked: list[Picked] = []
    for ref in refs:
        obj = world.last_known(ref)
        if obj is not None and rules_of(world).may_copy(obj.card):
            could_be = EMPTY
            if obj.known != EVERYONE:
                could_be = _deck_list(world, obj)
            picked.append(Picked(base_of(obj.card), could_be))
    return picked


def _deck_list(world: World, obj: Obj) -> list[i64]:
    """The ranks of all the cards that began in the pile where this one did, or else of any."""
    seat, ranks = world.config.pile_seats[obj.home], world.config.card_ranks
    sections = [] if seat == NOBODY else list(world.config.decks[seat].values())
    listed_cards = max(sections, key=len) if sections else []
    return [ranks[card.id] for card in listed_cards or world.config.sorted_cards]


class ChooseCard(LocalChoice):
    """Its local gets a card's rank, plus 1."""

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        card = observer.world.config.sorted_cards[value_of(option) - 1]
        source = observer.optional_thing(frame.source)
        return Option(self.verb, f"{self.verb} {card.name}", card.id, source, value=card.id)


@final
class ChooseOffer(ChooseCard):
    def __init__(self, path: str, offers: i64, slot: i64, source: CardSource, count: i64) -> None:
        super().__init__(path, "choose", YOU, slot)
        self.offers = offers
        self.source = source
        self.count = count

    def resample(self, world: World, frame: Frame) -> None:
        ranks = self.source.candidates(world, frame).copy()
        offers: list[i64] = []
        while ranks and len(offers) < self.count:
            offers.append(ranks.pop(world.chance.roll(len(ranks)) - 1))
        frame.set(self.offers, sorted(set(offers)))

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, rank + 1) for rank in frame.slots[self.offers]]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        super().answer(world, frame, option)
        frame.set(self.offers, EMPTY)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose a card for {observer.name(frame.source, observer.seat)}."


@final
class DrawOffers(Op):
    def __init__(self, path: str, choice: ChooseOffer) -> None:
        super().__init__(path)
        self.choice = choice

    def run(self, world: World, frame: Frame) -> None:
        self.choice.resample(world, frame)


@final
class NameCard(ChooseCard):
    def __init__(self, node: Node, slot: i64, wanted: Filter) -> None:
        super().__init__(node.where(), "name", YOU, slot)
        self.wanted = wanted

    def options(self, world: World, frame: Frame) -> list[i64]:
        ranks = fitting_cards(world, frame, self.wanted, True)
        return [make_option(NUMBER, rank + 1) for rank in ranks]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        super().answer(world, frame, option)
        name = world.config.sorted_cards[value_of(option) - 1].name
        record(world, Event(NAMED, frame.controller, NOBODY, frame.source, word=name))

    def named(self, frame: Frame) -> i64:
        return frame.number(self.slot) - 1

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Name {self.wanted.one()} for {observer.name(frame.source, observer.seat)}."


def _name_card(node: Node) -> Effect:
    wanted = _read_card_filter(node.get("from", "card"))
    name = node["as"].declare(node["as"].value, 0, "the named card", "the named card")
    name.is_card = True
    node.scope.card.locals.cards[name.slot] = 1
    node.scope.card.needs.features |= needs.NAMES
    return Block(f"name {with_article(wanted.noun)}", [NameCard(node, name.slot, wanted)])


FORMS: Final[list[Form]] = [
    verb(
        "name_card",
        _name_card,
        "You name any card that could be in this game, in the open, for a filter's `card`.",
        {"from": shapes.FILTER.optional("What it must be; any card by default."), "as": NAME},
        '{"do": "name_card", "from": "spell", "as": "banned"}',
    )
]
