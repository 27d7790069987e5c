"""Verbs that choose between effects: by a condition, or by a player's answer."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.opponents import are_several, single_out
from spellstack.effects.queries.pickers import LocalChoice, Pick
from spellstack.effects.queries.selectors import Local, SingleThing
from spellstack.effects.queries.targets import ChooseMode
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import capitalised, for_another, spoken, told_to
from spellstack.effects.syntax.names import TARGET
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import PLAYERS, Block, Effect, Effects, Things
from spellstack.effects.syntax.scope import OPPONENT
from spellstack.effects.verbs.define import NAME, WHO, verb
from spellstack.effects.verbs.jumps import Jump, JumpUnless, JumpUnlessChosen, switch
from spellstack.effects.verbs.loops import loop_over
from spellstack.effects.verbs.picks import ClearLocal
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.observer import Observer, listed, truncated
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY, NUMBER, PASS, is_seat, make_option, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

YES: Final = 1

DECLINED: Final = EventKind("decline", "{seat} declines the offer of {source}.")
OFFERED: Final = EventKind("offer", "{source} offers: {word}.")
AGREED: Final = EventKind("choose", "{seat} chooses {amount} for {source}.")
AGREED.key = "choose_amount"
MAX_CHOSEN: Final = 1_000


def _either(node: Node, then: list[Op], otherwise: Effects) -> tuple[int, list[Op]]:
    """Two branches, and how far a test must jump to reach the second."""
    if not otherwise.ops:
        return len(then), then
    return len(then) + 1, [*then, Jump(node.where("end"), len(otherwise.ops)), *otherwise.ops]


def _read_branches(node: Node, items: list[Node]) -> list[Effects]:
    """A target that several of them share is not to be brought in by just one."""
    scope = node.scope
    fresh = {n.slot for n in scope.names.values() if n.origin == TARGET and not n.mentioned}
    branches: list[Effects] = []
    earlier: set[int] = set()
    for item in items:
        start = len(scope.slots_read)
        branches.append(item.effects())
        read = fresh.intersection(scope.slots_read[start:])
        scope.list_first(list(read & earlier))
        earlier |= read
    return branches


def _if(node: Node) -> Effect:
    condition = node["if"].condition()
    then, otherwise = _read_branches(node, [node["then"], node.get("else", [])])
    distance, ops = _either(node, then.ops, otherwise)
    text = f"if {condition.text}, {then.clause}"
    if otherwise.ops:
        text += f"; otherwise, {otherwise.clause}"
    return Block(text, [JumpUnless(node.where(), condition, distance), *ops])


@final
class May(LocalChoice):
    def __init__(self, path: str, who: Things, slot: i64, costs: list[Choice], offer: str) -> None:
        super().__init__(path, "may", who, slot)
        self.costs = costs
        self.offer = offer
        self.number: i64 = NOBODY  # The local for a number that the player chooses, if any,
        self.called = ""  # and its text.
        self.is_secret = False  # Nobody else learns of it if it is declined.

    def needed(self, world: World, frame: Frame) -> bool:
        return is_seat(self.seat(world, frame))

    def options(self, world: World, frame: Frame) -> list[i64]:
        options, limit = [PASS], YES if self.number == NOBODY else MAX_CHOSEN
        while len(options) <= limit and self._can_pay(world, frame, len(options)):
            options.append(make_option(NUMBER, len(options)))
        return options

    def _can_pay(self, world: World, frame: Frame, number: i64) -> bool:
        trial = frame.copy()
        if self.number != NOBODY:
            trial.set_one(self.number, number)
            world.effort += len(self.costs)
        for cost in self.costs:
            cost.reset(trial)
        for cost in self.costs:
            if not cost.possible(world, trial):
                return False
            if isinstance(cost, Pick):  # So that the next cannot count on the same cards.
                trial.set(cost.slot, cost.candidates(world, trial)[: cost.missing(world, trial)])
        return True

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if self.number != NOBODY:
            number = 0 if option == PASS else value_of(option)
            frame.set_one(self.number, number)
            if number:
                record(world, Event(AGREED, self.seat(world, frame), NOBODY, frame.source, number))
        if option != PASS:
            frame.set(self.slot, [YES])
            for cost in self.costs:
                cost.reset(frame)
        elif world.log is not None and world.config.revision > 1 and not self.is_secret:
            record(world, Event(DECLINED, self.seat(world, frame), NOBODY, frame.source))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"{capitalised(observer.name(frame.source, observer.seat))}: {self.offer}?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return self.about(observer, frame, "decline", "no")
        if self.number != NOBODY:
            number = str(value_of(option))
            return self.about(
                observer, frame, f"{self.offer}, with {self.called} = {number}", number
            )
        return self.about(observer, frame, self.offer, "yes")


@final
class PayAll(Op):
    def __init__(self, path: str, who: Things, costs: list[Choice]) -> None:
        super().__init__(path)
        self.who = who
        self.costs = costs

    def run(self, world: World, frame: Frame) -> None:
        if not world.is_out(self.who.first(world, frame)):
            for cost in self.costs:
                cost.pay(world, frame)


def _one_at_a_time(node: Node) -> tuple[Things, Things]:
    """Reads "who": all those who are asked, and the one whose turn it is to answer."""
    everyone = node.get("who", "you").players()
    if isinstance(everyone, SingleThing):
        return everyone, everyone
    asked = Local(node.local("asked", PLAYERS), everyone.text, PLAYERS)
    if are_several(node, everyone):
        single_out(node, asked.slot)
    return everyone, asked


def _for_each(node: Node, everyone: Things, who: Things, ops: list[Op]) -> list[Op]:
    if are_several(node, everyone):
        del node.scope.names[OPPONENT]
    return loop_over(node, everyone, who.slot, ops) if isinstance(who, Local) else ops


def _may(node: Node) -> Effect:
    everyone, who = _one_at_a_time(node)
    they = "you" if who.is_you else "they"
    costs: list[Choice] = []
    price = called = ""
    number: i64 = NOBODY
    if node.has("choose"):
        word = spoken(node["choose"].word())
        called = word.upper() if len(word) == 1 else f"the {word}"
        number = node["choose"].declare(node["choose"].value, 0, called, called).slot
    start = len(node.scope.slots_read)
    if node.has("cost"):
        read = node.vocabulary.read_cost(node["cost"], who)
        costs, price = read.late, listed(read.texts)
    if called and number not in node.scope.slots_read[start:]:
        node["choose"].report('the "cost" must use this name as an amount')
    then = node.get("effects", []).effects()
    otherwise = node.get("else", []).effects()
    if not then.ops and not otherwise.ops:
        node.report('expected "effects" or "else": this would do nothing')

    body: list[Op] = [*costs]
    if costs:
        body.append(PayAll(node.where("pay"), who, costs))
    distance, ops = _either(node, body + then.ops, otherwise)
    slot = node.local("accepted", 0)
    offer = price or then.clause
    text = f"{who.text} may {f'choose a number as {called}, and ' * bool(called)}{offer}"
    if not price and (not who.is_you or offer.startswith(("you ", "the ", "that ", "each "))):
        text = f"if {who.text} {'agree' if they == 'you' else 'agrees'}, {offer}"
    if price and then.ops:
        text += f"; if {they} do, {then.clause}"
    if otherwise.ops:
        instead = otherwise.clause if they == "you" else for_another(otherwise.clause)
        text += f"; if {they} do not, {instead}"
    may = May(node.where(), who, slot, costs, offer)
    may.number, may.called = number, called
    question: list[Op] = [
        ClearLocal(node.where("clear"), slot),
        may,
        JumpUnlessChosen(node.where("test"), slot, YES, distance),
    ]
    return Block(text, _for_each(node, everyone, who, question + ops))


@final
class Offer(Op):
    """Picks at random, and in the open, the modes among which a player then chooses."""

    def __init__(self, node: Node, choice: ChooseMode) -> None:
        super().__init__(node.where())
        self.count = node.quantity()
        self.choice = choice
        choice.offered = node.local("offered", 0)
        node.scope.card.locals.ranges[choice.offered] = len(choice.texts) + 1

    def run(self, world: World, frame: Frame) -> None:
        texts = self.choice.texts
        left: list[i64] = list(range(1, len(texts) + 1))
        count = min(max(self.count.value(world, frame), 1), len(left))
        modes = sorted([left.pop(world.chance.roll(len(left)) - 1) for _ in range(count)])
        frame.set(self.choice.offered, modes)
        words = "; or ".join([truncated(texts[mode - 1]) for mode in modes])
        record(world, Event(OFFERED, frame.controller, NOBODY, frame.source, word=words))


def _one_of(node: Node) -> Effect:
    everyone, who = _one_at_a_time(node)
    if len(node["options"].value) < 2:
        node["options"].reject("expected two or more lists of effects")
    items = [item.expect(shapes.EFFECTS) for item in node["options"].items()]
    branches = _read_branches(node, items)
    choice = ChooseMode(node.where(), node.local("mode", 0), who)
    choice.texts = [branch.clause for branch in branches]
    if not who.is_you:
        choice.texts = [for_another(text) for text in choice.texts]
    ops = switch(node.where(), choice.slot, [branch.ops for branch in branches])
    offers = [Offer(node["offer"], choice)] if node.has("offer") else []
    among = "".join([f" of {each.count.text} picked at random" for each in offers])
    text = f"{told_to(who.text, 'choose')} one{among}: {'; or '.join(choice.texts)}"
    ops = [ClearLocal(node.where("clear"), choice.slot), *offers, choice, *ops]
    return Block(text, _for_each(node, everyone, who, ops))


FORMS: Final[list[Form]] = [
    verb(
        "if",
        _if,
        "Does some effects if a condition holds, and perhaps others if not.",
        {
            "if": shapes.CONDITION.needed("The condition."),
            "then": shapes.EFFECTS.needed("What happens if it holds."),
            "else": shapes.EFFECTS.optional("What happens if it does not."),
        },
        '{"do": "if", "if": "your turn", "then": [{"do": "draw"}]}',
    ),
    verb(
        "may",
        _may,
        "Each player in `who` accepts and pays any cost, for `effects`, or declines, for `else`.",
        {
            "who": WHO,
            "cost": shapes.COST.optional(
                'The price of accepting. An `"x"` in it is the card\'s X.'
            ),
            "choose": NAME.optional(
                "A name for a number that they choose, from 1 to 1,000. The cost must use it."
            ),
            "effects": shapes.EFFECTS.optional("What happens if they accept.", shapes.AT_LEAST_ONE),
            "else": shapes.EFFECTS.optional("What happens if they decline.", shapes.AT_LEAST_ONE),
        },
        '{"do": "may", "who": {"controller_of": "it"}, "cost": {"discard": 1}, '
        '"else": [{"do": "counter", "on": "it"}]}',
        '{"do": "may", "cost": {"gold": 50}, "effects": [{"do": "heal", "amount": 4}]}',
    ),
    verb(
        "one_of",
        _one_of,
        "Each player in `who` picks one list of effects.",
        {
            "options": shapes.LIST.of("effects").needed("Two or more lists of effects."),
            "who": WHO,
            "offer": shapes.AMOUNT.optional("They pick among just so many, drawn at random."),
        },
        '{"do": "one_of", "who": "opponent", '
        '"options": [[{"do": "draw"}], [{"do": "heal", "amount": 5}]]}',
    ),
]
