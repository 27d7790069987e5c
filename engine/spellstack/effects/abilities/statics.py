"""Permanent abilities: modifiers that last while their card is in play (K14)."""

from dataclasses import dataclass
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.traits import DENIED, GRANTED, Traits
from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.filters import Filter
from spellstack.effects.queries.selectors import YOU, Itself
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import belonging_to, does, possessive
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
from spellstack.effects.syntax.places import PLACES, while_so
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel import needs
from spellstack.kernel.definitions import Stat
from spellstack.kernel.knowledge import reveal
from spellstack.kernel.layers import CONTINUOUS, Continuous
from spellstack.kernel.modifiers import ADD, AT_LEAST, MULTIPLY, SET, Modifier
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import EVERYONE
from spellstack.kernel.world import World

LAYERS: Final = {"set": SET, "add": ADD, "multiply": MULTIPLY}
CHANGE_FIELDS: Final[dict[str, Field]] = {
    "set": shapes.AMOUNT.optional("What it becomes.", shapes.EXACTLY_ONE),
    "add": shapes.AMOUNT.optional("What is added; it may be below 0.", shapes.EXACTLY_ONE),
    "multiply": shapes.AMOUNT.optional("What it is multiplied by.", shapes.EXACTLY_ONE),
}
STATS: Final = shapes.WORDS.of("stat").needed("The stat, or a list of them.")


@final
@dataclass(eq=False)
class StatChange:
    """Some stats, and how they are changed."""

    stats: list[Stat]
    layer: int
    amount: Amount
    bears_damage: bool = False  # The stat is the one that damage counts against.

    def lowers(self) -> bool:
        return self.amount.is_negative or (self.amount.literal == 0 and self.layer != ADD)

    def subject(self, node: Node) -> Things:
        """Reads whom it is done to, and checks that they can have these stats."""
        burden = self.stats[0] in node.vocabulary.burdens
        things = node.things(HARM if self.lowers() != burden else HELP)
        for stat in self.stats:
            node.note(notes.STAT, (things, stat))
            holders = PLAYERS if stat in node.vocabulary.player_stats else OBJECTS
            if stat not in node.vocabulary.shared_stats and not things.holds & holders:
                whose = "a player's" if holders == PLAYERS else "a card's"
                advice = ': use "heal" or "lose"' if stat is node.vocabulary.rules.toughness else ""
                node.report(f"only {whose} {stat.text} can be modified{advice}")
        return things

    def text(self, on: Things, lasting: bool) -> str:
        subject = on.each()
        names = listed([stat.text for stat in self.stats])
        amount = self.amount
        lost = amount.opposite
        if self.layer == AT_LEAST:
            bound = f"at least {amount.text}, after all other changes"
            if names == "cost":
                return f"{subject} costs {bound}"
            return (
                f"{belonging_to(subject, names)} {'are' if len(self.stats) > 1 else 'is'} {bound}"
            )
        if len(self.stats) == 1 and not amount.is_phrase():
            phrase = stat_phrase(
                self.stats[0], self.layer, _unsigned(amount), amount.is_negative, subject
            )
            if phrase:
                return phrase
        if names == "cost" and self.layer == ADD:
            if (lost or amount).counted:
                way = "more" if lost is None else "less"
                return f"{subject} costs 1 {way} for each {(lost or amount).counted}"
            if lost is not None:
                less = f"less by an amount equal to {lost.text}"
                return f"{subject} costs {less if lost.is_phrase() else lost.of('less')}"
            if amount.is_phrase():
                return f"{subject} costs more by an amount equal to {amount.text}"
            return f"{subject} costs {_unsigned(amount)} {'less' if self.lowers() else 'more'}"
        if self.layer != ADD and self.bears_damage:
            names = f"full {names}"  # Its damage stays.
        owned = belonging_to(subject, names)
        be, becomes = ("are", "become") if len(self.stats) > 1 else ("is", "becomes")
        if self.layer == SET:
            return f"{owned} {be if lasting else becomes} {amount.text}"
        if self.layer == MULTIPLY:
            factor = "doubled" if amount.literal == 2 else f"multiplied by {amount.text}"
            return f"{owned} {be} {factor}"
        if lost is not None:
            return f"{does(subject, 'lose')} {lost.of(names)}"
        gets = does(subject, "get")
        if amount.is_phrase():
            return f"{gets} extra {amount.of(names)}"
        signed = f"{'' if self.lowers() else '+'}{amount.text}"
        return f"{gets} {listed([f'{signed} {stat.text}' for stat in self.stats])}"


def _unsigned(amount: Amount) -> str:
    return amount.text if amount.literal is None else str(abs(amount.literal))


def stat_phrase(stat: Stat, layer: i64, number: str, is_negative: bool, who: str) -> str:
    """What a change to a player's stat means, if the game has words. `number` has no sign."""
    sign = {SET: "=", ADD: "-" if is_negative else "+"}.get(layer, "*")
    phrase = stat.phrases.get(sign + number, stat.phrases.get(sign, ""))
    their = "your" if who == "you" else "their"
    phrase = phrase.format(
        who=who, whose=possessive(who), their=their, theirs=f"{their}s", n=number
    )
    return "" if sign == "=" and is_negative else phrase


def read_change(node: Node, key: str, layers: dict[str, int] = LAYERS) -> StatChange:
    stats = [item.look_up(node.vocabulary.stats, "stat") for item in node[key].items()]
    if not stats:
        node[key].fail("expected at least one stat")
    how = node.one_key_of(list(layers))
    bears_damage = stats[0].vital and stats[0] is node.vocabulary.rules.toughness
    amount = node.vocabulary.scaled(node[how], node[how].amount())
    return StatChange(stats, layers[how], amount, bears_damage)


def keyword_change(traits: Traits) -> StatChange:
    return StatChange(traits.stats, SET, Constant(0 if traits.loses else 1))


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


def read_condition(node: Node) -> Condition | None:
    return node["if"].condition() if node.has("if") else None


def _modify(node: Node) -> Abilities:
    node.scope.is_static = True
    change = read_change(node, "modify", {**LAYERS, "at_least": AT_LEAST})
    on = change.subject(node.get("on", "self"))
    if isinstance(on, Filter) and change.stats == [node.vocabulary.cost]:
        on.call_played()
    condition = read_condition(node)
    abilities: list[Ability] = [
        StaticModifier(node, stat, change, on, condition) for stat in change.stats
    ]
    own_cost = isinstance(on, Itself) and node.vocabulary.cost in change.stats
    if own_cost and (change.layer != ADD or len(change.stats) > 1):
        node.report('a card changes its own cost only by "add", and in an ability of its own')
    return Abilities(while_so(node.scope, condition, change.text(on, True)), abilities, own_cost)


def _grant_or_deny(node: Node) -> Abilities:
    node.scope.is_static = True
    loses = not node.has("grant")
    what = node["deny" if loses else "grant"]
    if isinstance(what.value, dict):
        what.check(Shape(DENIED if loses else GRANTED))
        traits = Traits(what, what["keyword"] if what.has("keyword") else None, loses)
        if what.has("ability"):
            traits.granted.append(traits.read_ability(what["ability"]))
    else:
        traits = Traits(what, what, loses)
    traits.fill_layer(False)
    on = node.get("on", "self").objects(traits.intent or (HARM if loses else HELP))
    if traits.layers:
        node.get("on", "self").in_play(on)
    condition = read_condition(node)
    change = keyword_change(traits)
    abilities: list[Ability] = [
        StaticModifier(node, s, change, on, condition) for s in traits.stats
    ]
    for layer in traits.layers:
        layer.make_static(on, condition)
    return Abilities(
        while_so(node.scope, condition, f"{on.each()} {traits.predicate(True)}"),
        [*abilities, *traits.layers],
    )


@final
class KeepShown(Continuous):
    """Shows cards to some players, or with None to all."""

    def __init__(
        self, node: Node, cards: Things, who: Things | None, condition: Condition | None
    ) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where("shown"), card.locals, CONTINUOUS)
        card.needs.features |= needs.LAYERS
        self.cards = cards
        self.who = who
        self.condition = condition
        node.register(self)

    def maintain(self, world: World, frame: Frame) -> None:
        who, condition = self.who, self.condition
        if condition is None or condition.holds(world, frame):
            seats = [] if who is None else who.seats(world, frame)
            observers = EVERYONE if who is None else sum([1 << seat for seat in seats])
            refs = [obj.ref for obj in self.cards.objects(world, frame)]
            if refs:
                world.note(self)
            reveal(world, refs, observers)


def _show(node: Node) -> Abilities:
    openly = node.has("reveal")
    cards = node["reveal" if openly else "look"].objects()
    condition = read_condition(node)
    text = f"{'any player' if openly else 'you'} may look at {cards.text} at any time"
    shown = KeepShown(node, cards, None if openly else YOU, condition)
    return Abilities(while_so(node.scope, condition, text), [shown])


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


WHILE: Final = {"if": shapes.CONDITION.optional("It works only while this holds."), **PLACES}
_ON: Final = {
    "on": shapes.THINGS.optional("Which cards or players; this card by default."),
    **WHILE,
}
_AT_LEAST: Final = shapes.AMOUNT.optional(
    "The least that it is, after all other changes.", shapes.EXACTLY_ONE
)
_TRAITS: Final = shapes.WORDS_OR_OBJECT.needed("Keywords, or an object with the keys of the verb.")
_SHOWN: Final = shapes.THINGS.needed("Which cards.")

FORMS: Final[list[Form]] = [
    Form(
        ABILITY,
        "modify",
        _modify,
        "Changes stats, this card's by default. Its amount is always up to date.",
        {"modify": STATS, **CHANGE_FIELDS, "at_least": _AT_LEAST, **_ON},
        '{"modify": "attack", "add": 1, "on": {"all": "creature", "of": "you"}}',
    ),
    Form(
        ABILITY,
        "grant",
        _grant_or_deny,
        "Gives keywords, an ability, types or subtypes.",
        {"grant": _TRAITS.of("granted"), **_ON},
        '{"grant": "lifesteal", "if": "your turn"}',
        '{"grant": {"subtype": "golem"}, "if": "your turn"}',
    ),
    Form(
        ABILITY,
        "deny",
        _grant_or_deny,
        "Takes away keywords, all abilities, types or subtypes.",
        {"deny": _TRAITS.of("denied"), **_ON},
        '{"deny": "all abilities", "on": {"all": "creature", "not": "self"}}',
    ),
    Form(
        ABILITY,
        "reveal",
        _show,
        "Keeps cards in everyone's sight.",
        {"reveal": _SHOWN, **WHILE},
        '{"reveal": {"all": "card", "in": "hand", "of": "opponent"}}',
    ),
    Form(
        ABILITY,
        "look",
        _show,
        "Keeps cards in your sight.",
        {"look": _SHOWN, **WHILE},
        '{"look": {"top": 1}}',
    ),
]
