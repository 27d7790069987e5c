"""The verbs for what dwellings and strangers offer: healing, trade, attuning and quests."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import told_to, with_article
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HELP, Block, Effect
from spellstack.effects.verbs.counters import change_value
from spellstack.effects.verbs.define import WHO, verb
from spellstack.games.adventure.cards import PickAnyCards, discard, free_to_leave
from spellstack.games.adventure.pawns import all_held
from spellstack.games.adventure.value_checks import card_named, from_to
from spellstack.games.realm.definitions import (
    BELONGINGS,
    GOLD,
    OBJECTS,
    QUEST,
    STARTING_LIVES,
    card_of,
)
from spellstack.games.realm.mechanics import inventory
from spellstack.games.realm.mechanics.encounters import run_for
from spellstack.games.realm.mechanics.lives import heal, wounds_of
from spellstack.games.realm.mechanics.players import is_alive, talismans_of
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NUMBER, PASS, make_option, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

SOLD: Final = EventKind("sell", "{seat} sells {subject}.")
ATTUNED: Final = EventKind("attune", "{seat} attunes {subject}.")


@final
class Heal(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("on", "you").players(HELP)
        self.amount = node.get("amount", STARTING_LIVES).effect_amount()
        lives = self.amount.many("life", "lives") if node.has("amount") else "fully"
        super().__init__(node.where(), f"{told_to(self.who.text, 'heal')} {lives}")

    def run(self, world: World, frame: Frame) -> None:
        count = self.amount.value(world, frame)
        for seat in self.who.seats(world, frame):
            heal(world, seat, count, frame.source)


@final
class BuyHealing(Choice):
    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), "heal")
        self.price: i64 = from_to(node["price"], 1, shapes.MAX_NUMBER)

    def options(self, world: World, frame: Frame) -> list[i64]:
        seat = frame.controller
        most = min(wounds_of(world, seat), world.value(seat, GOLD) // self.price)
        return [make_option(NUMBER, lives) for lives in range(most + 1)]

    def needed(self, world: World, frame: Frame) -> bool:
        return is_alive(world, frame.controller)

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        change_value(world, frame.controller, GOLD, -self.price * value_of(option))
        heal(world, frame.controller, value_of(option), frame.source)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Healing costs {self.price} gold a life. How many?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        lives = value_of(option)
        healed = "a life" if lives == 1 else f"{lives} lives"
        text = f"heal {healed} for {lives * self.price} gold" if lives else "heal none"
        return self.about(observer, frame, text, str(lives))


def _heal(node: Node) -> Effect:
    if not node.has("price"):
        return Heal(node)
    for key in ("amount", "on"):
        if node.has(key):
            reason = "you buy as many lives as you like"
            node[key].report(f'healing at a price has no "{key}": {reason}')
    healing = BuyHealing(node)
    return Block(f"heal at {healing.price} gold a life", [healing])


@final
class Buy(Choice):
    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), "buy")
        self.is_repeated = node.flag("any_number")
        wares = node["wares"]
        if not wares.value:
            wares.fail("expected at least one card and its price")
        ids = [
            card_named(wares[key].having(key), BELONGINGS, "object or follower")
            for key in wares.value
        ]
        self.wares: list[tuple[str, int]] = list(zip(ids, wares.value.values(), strict=True))

    def options(self, world: World, frame: Frame) -> list[i64]:
        options, gold = [PASS], world.value(frame.controller, GOLD)
        for at, (card_id, price) in enumerate(self.wares):
            if world.config.cards[card_id].type_bit & BELONGINGS and price <= gold:
                options.append(make_option(NUMBER, at))
        return options

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option != PASS:
            card_id, price = self.wares[value_of(option)]
            change_value(world, frame.controller, GOLD, -price)
            inventory.give(world, world.config.cards[card_id], frame.controller)
            if self.is_repeated:
                frame.repeat()

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Buy something from {observer.name(frame.source, observer.seat)}?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option("done", "buy nothing")
        card_id, price = self.wares[value_of(option)]
        card = observer.world.config.cards[card_id]
        return Option(self.verb, f"buy {card.name} for {price} gold", card.id, value=card.id)


def _buy(node: Node) -> Effect:
    shop, names = Buy(node), node.symbols.card_names
    wares = [f"{with_article(names[card_id])} for {price}" for card_id, price in shop.wares]
    wares[0] += " gold"
    often = ", as often as you like" if shop.is_repeated else ""
    return Block(f"you may buy {listed(wares, 'or')}{often}", [shop])


@final
class Sell(PickAnyCards):
    def __init__(self, node: Node) -> None:
        self.price: i64 = node["price"].number()
        super().__init__(node.where(), "sell", f"Sell an object for {self.price} gold?")
        self.suffix = f" for {self.price} gold"

    def pool(self, world: World, seat: i64) -> list[Obj]:
        return free_to_leave(world, all_held(world, seat, OBJECTS), SOLD)

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        discard(world, [obj], SOLD)
        change_value(world, frame.controller, GOLD, self.price, frame.source)


def _sell(node: Node) -> Effect:
    sale = Sell(node)
    return Block(f"you may sell objects at {sale.price} gold each", [sale])


@final
class Attune(Effect):
    """R40."""

    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), "attune your Talismans")

    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        for talisman in talismans_of(world, seat):
            if talisman.host != seat:
                world.edit(talisman.ref).host = seat
                record(world, Event(ATTUNED, seat, talisman.ref))


@final
class Report(Effect):
    """R39."""

    def __init__(self, node: Node) -> None:
        if node.scope.card.type == "quest":
            node["do"].report("a quest cannot report on itself")
        super().__init__(node.where(), "report on your quest")

    def run(self, world: World, frame: Frame) -> None:
        for quest in all_held(world, frame.controller, QUEST):
            run_for(world, frame.controller, quest, card_of(quest).meeting)


FORMS: Final[list[Form]] = [
    verb(
        "heal",
        _heal,
        "Players get lives back, up to the 4 that they started with.",
        {
            "amount": shapes.AMOUNT.optional("How many; all by default."),
            "on": WHO,
            "price": shapes.COUNT.optional("In place of those: you buy lives at this much gold."),
        },
        '{"do": "heal", "price": 1}',
    ),
    verb(
        "buy",
        _buy,
        "You may buy a new copy of one of some objects or followers.",
        {
            "wares": shapes.COUNTS.needed("The price of each, by its id."),
            "any_number": shapes.FLAG.optional("You may go on buying."),
        },
        '{"do": "buy", "wares": {"sword": 2, "axe": 3}}',
    ),
    verb(
        "sell",
        _sell,
        "You may discard any of your objects for gold.",
        {"price": shapes.COUNT.needed("The gold for each.")},
        '{"do": "sell", "price": 1}',
    ),
    verb("attune", Attune, "Attunes the Talismans that you hold to you.", {}, '{"do": "attune"}'),
    verb("report", Report, "Does the `effects` of each of your quests.", {}, '{"do": "report"}'),
]
