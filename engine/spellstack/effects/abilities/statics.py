"""Permanent abilities: modifiers that last while their card is in play (K14)."""

from dataclasses import dataclass
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.reactions import WHILE_IN
from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.selectors import Itself
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import belonging_to, does, sentence, spoken
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import (
    HARM,
    HELP,
    OBJECTS,
    PLAYERS,
    Abilities,
    Amount,
    Condition,
    Things,
)
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import ADD, MULTIPLY, SET, Modifier
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.world import World

LAYERS: Final = {"set": SET, "add": ADD, "multiply": MULTIPLY}
CHANGE_FIELDS: Final[dict[str, Field]] = {
    "set": shapes.AMOUNT.optional("What it becomes.", shapes.EXACTLY_ONE),
    "add": shapes.AMOUNT.optional("What is added; it may be below 0.", shapes.EXACTLY_ONE),
    "multiply": shapes.AMOUNT.optional("What it is multiplied by.", shapes.EXACTLY_ONE),
}
STATS: Final = shapes.WORDS.of("stat").needed("The stat, or a list of them.")
KEYWORDS: Final = shapes.WORDS.of("grantable_keyword").needed("The keyword, or a list of them.")


@final
@dataclass(eq=False)
class StatChange:
    """Some stats, and how they are changed."""

    stats: list[Stat]
    layer: int
    amount: Amount
    bears_damage: bool = False  # The stat is the one that damage counts against.

    def lowers(self) -> bool:
        text = self.amount.text
        return text.startswith("-") or (text == "0" and self.layer != ADD)

    def subject(self, node: Node) -> Things:
        """Reads whom it is done to, and checks that they can have these stats."""
        burden = self.stats[0] in node.vocabulary.burdens
        things = node.things(HARM if self.lowers() != burden else HELP)
        for stat in self.stats:
            holders = PLAYERS if stat in node.vocabulary.player_stats else OBJECTS
            if stat not in node.vocabulary.shared_stats and not things.holds & holders:
                whose = "a player's" if holders == PLAYERS else "a card's"
                advice = ': use "heal" or "lose"' if stat is node.vocabulary.rules.toughness else ""
                node.report(f"only {whose} {stat.text} can be modified{advice}")
        return things

    def text(self, subject: str, lasting: bool) -> str:
        names = listed([stat.text for stat in self.stats])
        amount = self.amount
        if self.stats[0].keyword:
            verb = "loses" if self.lowers() else ("has" if lasting else "gains")
            return f"{subject} {verb} {listed([spoken(s.name).title() for s in self.stats])}"
        is_negated = amount.text.startswith("0 minus ") and amount.text.count(" minus ") == 1
        lost = Amount(amount.text.removeprefix("0 minus ")) if is_negated else None
        if names == "cost" and self.layer == ADD:
            played = subject.replace(" control", " play")
            if lost is not None:
                less = f"less by an amount equal to {lost.text}"
                return f"{played} costs {less if lost.is_phrase() else lost.of('less')}"
            if amount.is_phrase():
                return f"{played} costs more by an amount equal to {amount.text}"
            return f"{played} costs {amount.text.lstrip('-')} {'less' if self.lowers() else 'more'}"
        if self.layer != ADD and self.bears_damage:
            names = f"full {names}"  # Its damage stays.
        owned = belonging_to(subject, names)
        be, becomes = ("are", "become") if len(self.stats) > 1 else ("is", "becomes")
        if self.layer == SET:
            return f"{owned} {be if lasting else becomes} {amount.text}"
        if self.layer == MULTIPLY:
            factor = "doubled" if amount.text == "2" else f"multiplied by {amount.text}"
            return f"{owned} {be} {factor}"
        if lost is not None:
            return f"{does(subject, 'lose')} {lost.of(names)}"
        gets = does(subject, "get")
        if amount.is_phrase():
            return f"{gets} extra {amount.of(names)}"
        signed = f"{'' if self.lowers() else '+'}{amount.text}"
        return f"{gets} {listed([f'{signed} {stat.text}' for stat in self.stats])}"


def read_change(node: Node, key: str) -> StatChange:
    stats = [item.look_up(node.vocabulary.stats, "stat") for item in node[key].items()]
    if not stats:
        node[key].fail("expected at least one stat")
    how = node.one_key_of(list(LAYERS))
    bears_damage = stats[0].vital and stats[0] is node.vocabulary.rules.toughness
    return StatChange(stats, LAYERS[how], node[how].effect_amount(), bears_damage)


def read_keywords(node: Node, present: bool) -> StatChange:
    table = {name: k.stat for name, k in node.symbols.keywords.items() if k.stat is not None}
    stats = [item.look_up(table, "keyword that can be granted") for item in node.items()]
    if not stats:
        node.fail("expected at least one keyword")
    return StatChange(stats, SET, Constant(1 if present else 0))


@final
class StaticModifier(Modifier):
    def __init__(
        self, node: Node, stat: Stat, change: StatChange, on: Things, condition: Condition | None
    ) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(stat.name), card.locals, stat, change.layer)
        self.on = on
        self.anywhere = stat is node.vocabulary.cost
        self.amount = change.amount
        self.condition = condition
        node.register(self)

    def applies(self, world: World, frame: Frame, ref: i64) -> bool:
        on = self.on
        if self.anywhere:
            return on.describes(world, frame, ref)
        return on.includes(world, frame, ref)

    def holds(self, world: World, frame: Frame) -> bool:
        condition = self.condition
        return condition is None or condition.holds(world, frame)

    def operand(self, world: World, frame: Frame) -> i64:
        return self.amount.value(world, frame)


def _static(node: Node) -> Abilities:
    if node.has("modify"):
        change = read_change(node, "modify")
    else:
        change = read_keywords(node["grant" if node.has("grant") else "deny"], node.has("grant"))
    on = change.subject(node.get("on", "self"))
    condition = node["if"].condition() if node.has("if") else None
    text = change.text(on.text, True)
    abilities: list[Ability] = [
        StaticModifier(node, stat, change, on, condition) for stat in change.stats
    ]
    if condition is not None:
        text = f"while {condition.text}, {text}"
    own_cost = isinstance(on, Itself) and node.vocabulary.cost in change.stats
    if own_cost and (change.layer != ADD or len(change.stats) > 1):
        node.report('a card changes its own cost only by "add", and in an ability of its own')
    return Abilities(sentence(text), abilities, own_cost)


def set_least_cost(card: Card, printed: i64) -> None:
    """A card that changes its own cost may cost anything, and that may depend on its targets."""
    changes_it = any(isinstance(ability, Modifier) for ability in card.own_abilities)
    card.least_cost = 0 if changes_it else printed
    program = card.program
    if changes_it and program is not None and program.targets:
        program.needs_lookahead = True
        for op in program.ops:
            if isinstance(op, ChooseTargets):
                op.constrains = True


def _form(key: str, about: str, own: dict[str, Field], example: str) -> Form:
    common = {
        "on": shapes.THINGS.optional("Which cards or players; this card by default."),
        "if": shapes.CONDITION.optional("It works only while this holds."),
        "while_in": WHILE_IN,
    }
    return Form(ABILITY, key, _static, about, own | common, example)


FORMS: Final[list[Form]] = [
    _form(
        "modify",
        "Changes stats, this card's by default. Its amount is always up to date.",
        {"modify": STATS, **CHANGE_FIELDS},
        '{"modify": "attack", "add": 1, "on": {"all": "creature", "of": "you"}}',
    ),
    _form(
        "grant", "Gives keywords.", {"grant": KEYWORDS}, '{"grant": "lifesteal", "if": "your turn"}'
    ),
    _form(
        "deny",
        "Takes keywords away.",
        {"deny": KEYWORDS},
        '{"deny": "taunt", "on": {"all": "creature"}}',
    ),
]
