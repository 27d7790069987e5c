"""Leave to play a card otherwise than as usual: from elsewhere, at any time, or for another cost.

A permission has a draft of its own, for the costs that it asks. That pays nothing, but hands its
frame to the draft of the card as its `terms`, so the whole play is all or nothing (K3, K28).
"""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.costs import declare_cost, paid_text
from spellstack.effects.abilities.prices import Requirement, Terms
from spellstack.effects.abilities.reactions import limit_text
from spellstack.effects.abilities.statics import KeepShown
from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import (
    is_participle,
    sentence,
    sentences,
    spoken,
)
from spellstack.effects.syntax.parser import ABILITY, Form, Node
from spellstack.effects.syntax.parts import HELP, OBJECTS, Abilities, Condition, Costs, Things
from spellstack.effects.syntax.places import PLACES, put, while_so
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel import needs
from spellstack.kernel.alterations import BOUND_FOR, carry
from spellstack.kernel.choices import Commit, set_ops, unmet
from spellstack.kernel.definitions import Zone, new_channel
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import LASTING
from spellstack.kernel.observer import listed, truncated
from spellstack.kernel.programs import EMPTY, NO_VALUES, Ability, Frame
from spellstack.kernel.refs import NOBODY, PLAY, STACK
from spellstack.kernel.turns import END_TURN, give_priority
from spellstack.kernel.world import World

PERMITTED: Final = new_channel()
ON_TERMS: Final = EventKind("terms", "{seat} is about to play a card {word}.")

TERMS: Final[dict[str, Field]] = {
    "cost": shapes.COST.optional("What is paid in place of its price; `{}` is nothing."),
    "extra_cost": shapes.COST.optional("What is paid on top of its price."),
    "then": shapes.WORD.of("zone").optional("Where it goes from the stack, unless into play."),
}
_WHEN: Final[dict[str, Field]] = {
    "prior": shapes.FLAG.optional("It may be played whenever the player has priority."),
    "if": shapes.CONDITION.optional("It may be played so only if this holds."),
}
ALTERNATIVE: Final = Shape(
    {
        "as": shapes.WORD.optional("A name that its effects read as 0 or 1, or as a condition."),
        "from": shapes.WORDS.of("zone").optional("Where it may be; your hand by default."),
        **TERMS,
        **_WHEN,
    }
)


@final
class Permission(Terms):
    def __init__(self, node: Node, path: str, is_own: bool) -> None:
        """One that `is_own` is an alternative that is printed on the card to be played."""
        card = node.scope.card
        super().__init__(card.id, path, card.locals, PERMITTED)
        card.needs.features |= needs.PERMISSIONS
        self.voluntary, self.noun = True, "permission"
        self.is_own = is_own
        self.label = card.id  # The value of its option, where there are several ways.
        self.cards: Things | None = None
        self.who: Things = YOU
        self.from_zones: list[Zone] = []
        self.name_slot: i64 = NOBODY
        self.count_slot: i64 = NOBODY  # In the frame of an effect that has the card played.
        if is_own:
            self.played = node.local("played", OBJECTS)
        else:
            self.played = node.declare("played", OBJECTS, "that card", "that card").slot
        self.way = node.local("way", 0)  # The rank of the face, its number and the hook's stamp.
        self.needs = [self.played, self.way]
        self.any_time = node.flag("prior")
        self.condition: Condition | None = node["if"].condition() if node.has("if") else None
        self.then: Zone | None = None
        if node.has("then"):
            self.then = node["then"].look_up(node.vocabulary.zones, "zone")
            if self.then.first_pile in (PLAY, STACK):
                node["then"].report(f"a card cannot be sent to {self.then.name} in this way")
        self.manner = ""  # Its terms: what follows "play it",
        self.duties: list[str] = []  # and what one who does so must do.
        self._read_costs(node)
        node.register(self)

    def _read_costs(self, node: Node) -> None:
        costs = Costs()
        if node.has("cost") or node.has("extra_cost"):
            key = node.one_key_of(["cost", "extra_cost"])
            costs = node.vocabulary.read_terms(node[key], self.is_own)
            self.replaces_price = key == "cost"
        self.charges = costs.charges
        if any(charge.x >= 0 for charge in self.charges) and "x" not in node.names():
            node.report("this can have an X only if the card's own cost has one")
        set_ops(self, [*costs.late, Playable(self)], Proceed(), [])
        self.needs_lookahead = any(cost.picks != NOBODY for cost in costs.late)
        self._describe(node, costs)

    def _describe(self, node: Node, costs: Costs) -> None:
        paid = listed(costs.texts)
        if costs.price:
            self.manner = f" for {'' if self.replaces_price else 'an additional '}{costs.price}"
        elif self.replaces_price and not paid:
            self.manner = " for free"
        elif paid:
            instead = f"{paid} rather than pay its price"
            self.duties = [instead if self.replaces_price else f"also {paid}"]
        self.manner += " whenever you have priority" * self.any_time
        self.manner += "".join([f", so long as {each}" for each in costs.provisos])
        if self.then is not None:
            own = node.vocabulary.types.get(node.scope.card.type) if self.is_own else None
            unless = " unless it enters play" * (own is None or own.permanent)
            then = put("it", "its owner's", self.then)
            self.duties.append(f"{then} as it leaves the stack{unless}")

    def wording(self, who: str = "you", act: str = "do") -> str:
        """Its terms, to follow "play it"."""
        opening = f"if you {act}," if who == "you" else f"if they {act}, they"
        return self.manner + f"; {opening} {', and '.join(self.duties)}" * bool(self.duties)

    def summary(self) -> str:
        """Its terms in short, for an option or a prompt."""
        terms = [self.manner.strip(" ,"), *self.duties]
        return truncated("; ".join([each for each in terms if each]))

    def holds(self, world: World, frame: Frame) -> bool:
        condition = self.condition
        return condition is None or condition.holds(world, frame)

    def settle(self, world: World, frame: Frame) -> None:
        terms = frame.terms
        assert terms is not None
        paying = frame if self.is_own else terms.copy()
        for cost in self.payers:
            cost.pay(world, paying)
        for hook in world.hooks[PERMITTED]:
            if hook.stamp == terms.slots[self.way][2]:
                hook.use(world)
        zone = self.then
        if zone is not None:
            bound = BOUND_FOR.start(frame.controller, NOBODY)
            bound.set_one(0, world.rules.zones.index(zone))
            carry(world, frame.source, bound, LASTING)
        if self.count_slot != NOBODY:
            effect = world.frames[world.floor - 1]
            effect.set_one(self.count_slot, effect.number(self.count_slot) + 1)
            if world.exit != END_TURN:  # Or else the card is about to leave the stack (K34).
                give_priority(world, world.active if world.priority == NOBODY else world.priority)
        allowing = NOBODY if self.is_own else terms.source
        record(world, Event(ON_TERMS, frame.controller, NOBODY, allowing, word=self.how(world)))

    def how(self, world: World) -> str:
        if self.is_own:
            named = f" ({spoken(self.label)})" if self.name_slot != NOBODY else ""
            return f"on other terms{named}"
        return f"by way of {world.config.cards[self.card].name}"


def card_draft(world: World, terms: Frame) -> Frame:
    """The draft of the card that a permission's frame is for."""
    permission = cast(Permission, terms.program)
    program = world.config.sorted_cards[terms.number(permission.way)].program
    assert program is not None
    frame = program.start(terms.controller, terms.slots[permission.played][0])
    if permission.is_own:
        frame.inherit(terms)
        frame.set(permission.played, EMPTY)
        frame.set(permission.way, EMPTY)
    frame.terms = terms
    return frame


@final
class Playable(Requirement):
    """The last requirement of a permission: that the card's own draft can be completed."""

    def __init__(self, permission: Permission) -> None:
        super().__init__("playable")
        self.permission = permission
        self.picks = permission.played

    def possible(self, world: World, frame: Frame) -> bool:
        return unmet(world, card_draft(world, frame)) is None

    def obstacle(self, world: World, frame: Frame) -> str:
        draft = card_draft(world, frame)
        choice = unmet(world, draft)
        return "" if choice is None else choice.obstacle(world, draft)

    def shown(self, frame: Frame) -> dict[str, int]:
        way = frame.slots[self.permission.way]  # Empty while the way is being chosen.
        return {"way": way[1]} if way else NO_VALUES

    def announced(self, frame: Frame) -> str:
        return self.permission.summary()


@final
class Proceed(Commit):
    def run(self, world: World, frame: Frame) -> None:
        world.drop_frame()
        world.schedule(card_draft(world, frame))


@final
class ShowWay(Requirement):
    """Tells, from a card's draft and from the stack, which of its alternatives was taken."""

    def __init__(self, alternatives: list[Permission]) -> None:
        super().__init__("way")
        self.alternatives = [each for each in alternatives if each.name_slot != NOBODY]

    def _taken(self, frame: Frame) -> list[str]:
        return [each.label for each in self.alternatives if frame.number(each.name_slot)]

    def shown(self, frame: Frame) -> dict[str, int]:
        return {f"paid.{label}": 1 for label in self._taken(frame)} or NO_VALUES

    def announced(self, frame: Frame) -> str:
        return listed([paid_text(spoken(label)) for label in self._taken(frame)])


def read_alternative(node: Node) -> Permission:
    """One entry of a card's "alternatives"."""
    node.check(ALTERNATIVE)
    permission = Permission(node, node.where(), True)
    permission.label, called = f"alternative_{cast(int, node.path[-1]) + 1}", ""
    if node.has("as"):
        permission.label, called = node["as"].word(), spoken(node["as"].word())
        permission.name_slot = declare_cost(node["as"], node["as"].value).slot
    zones = [item.look_up(node.vocabulary.zones, "zone") for item in node.get("from", []).items()]
    if any(zone.first_pile in (PLAY, STACK) for zone in zones):
        node["from"].report("a card cannot be played from there")
    permission.from_zones = zones
    origin = f" from your {listed([zone.text for zone in zones], 'or')}" if zones else ""
    duties = permission.duties + [f"it is {called}"] * is_participle(called)
    text = f"you may play this{origin}{permission.manner}"
    if permission.duties and not origin and not permission.manner:
        text = f"as you play this, you may {duties.pop(0)}"
    text += f"; if you do, {', and '.join(duties)}" * bool(duties)
    if permission.condition is not None:
        text = f"if {permission.condition.text}, {text}"
    label = f"{called.title()}: " if called and not is_participle(called) else ""
    permission.text = label + sentence(text)
    return permission


def cards_to_play(cards: Things) -> str:
    """A filter on one card says which of its faces may be played."""
    if isinstance(cards, Filter):
        cards.preposition = "from"
        cards.reword()
        if cards.among is not None and not cards.among.group:
            return f"{cards.among.text} as {cards.sort()}"
    return cards.together()


def _allow(node: Node) -> Abilities:
    cards = read_pattern(node["allow"])
    cards.mark(HELP)
    if cards.zone is not None and cards.zone.first_pile in (PLAY, STACK):
        node["allow"].report('say where the cards are, as in "in": "hand"')
    who = node.get("who", "you").players()
    permission = Permission(node, node.where(), False)
    permission.cards, permission.who = cards, who
    permission.per_turn = node.get("per_turn", 0).number()
    shown = cards.among if isinstance(cards, Filter) and cards.among is not None else cards
    text = f"{who.text} may play {cards_to_play(cards)}"
    is_tied = node.scope.is_endless and isinstance(shown, Local)  # It ends as the card moves.
    text += f" for as long as {'they stay' if shown.group else 'it stays'} there" * is_tied
    text += permission.wording(who.text, "play a card this way")
    text = while_so(node.scope, permission.condition, text)
    text = sentences([text, limit_text(permission.per_turn)])
    permission.text = sentence(text)
    abilities: list[Ability] = [permission]
    if shown.zone is not None and shown.zone.arranged and not isinstance(shown, Filter):
        abilities.append(KeepShown(node, shown, who, None))  # Or they could not tell what it is.
    read = Abilities(text, abilities)
    read.says_how_long = is_tied
    return read


FORMS: Final[list[Form]] = [
    Form(
        ABILITY,
        "allow",
        _allow,
        "Lets a player play cards from anywhere, and perhaps on other terms, in which the card "
        "is `played`. They must be able to see it.",
        {
            "allow": shapes.FILTER_OR_THINGS.needed("Which cards."),
            "who": shapes.THINGS.optional("Which players; you by default."),
            **TERMS,
            **_WHEN,
            "per_turn": shapes.COUNT.optional("At most this often in a turn; 0 is no limit."),
            **PLACES,
        },
        '{"allow": {"is": "spell", "in": "hand", "of": "you"}, "cost": {"discard": 1}}',
    )
]
