"""The verbs of Mage Master that change what a player is and holds."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import does, with_article
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HARM, HELP, Effect
from spellstack.effects.verbs.counters import amended_change, announce_change, change_value
from spellstack.effects.verbs.damage import heal
from spellstack.effects.verbs.define import HOW_MANY, WHO, verb
from spellstack.games.adventure.cards import try_discard
from spellstack.games.adventure.value_checks import card_named
from spellstack.games.adventure.verbs import ON, EffectOnCards
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.mechanics import inventory
from spellstack.games.magemaster.mechanics.death import add_unclamped, change_vitality
from spellstack.games.magemaster.mechanics.players import level_of
from spellstack.kernel.definitions import Value
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World

_GIVABLE: Final = definitions.LAND_CARDS & ~definitions.EVENT


@final
class GainOrLose(Effect):
    def __init__(self, node: Node) -> None:
        word = node["do"].word()
        self.sign: i64 = 1 if word == "gain" else -1
        self.who = node.get("who", "you").players(HELP if self.sign > 0 else HARM)
        self.value = node["what"].look_up(node.vocabulary.resources, "resource")
        self.amount = node.get("amount", 1).effect_amount()
        amount = self.amount.of(self.value.name)
        if self.value is definitions.CARCASSES:
            amount = self.amount.many("carcass", "carcasses")
        elif self.value is definitions.LEVEL:
            amount = f"{self.amount.many('level', 'levels')} as a Sorcerer"
        super().__init__(node.where(), f"{does(self.who.text, word)} {amount}")

    def run(self, world: World, frame: Frame) -> None:
        change = self.sign * max(self.amount.value(world, frame), 0)
        for seat in self.who.seats(world, frame):
            if self.value is definitions.HEALTH and change >= 0:
                heal(world, frame.controller, frame.source, seat, change)
            else:
                _change(world, seat, self.value, change, frame.source)


def _change(world: World, seat: i64, value: Value, change: i64, source: i64) -> None:
    if value is definitions.LEVEL:
        if world.value(seat, definitions.RANK) != definitions.SORCERER:
            return
        world.set_value(seat, value, level_of(world, seat))
    before, change = world.value(seat, value), amended_change(world, seat, value, change, source)
    if value is definitions.VITALITY:
        change_vitality(world, seat, change, source)
    elif value is definitions.HEALTH:
        add_unclamped(world, seat, value, change, source)
    elif value is definitions.LEVEL:
        level = min(max(before + change, definitions.KINDS_OF_TOOL), definitions.TOP_LEVEL)
        change_value(world, seat, value, level - before, source)
    else:
        change_value(world, seat, value, change, source)
    announce_change(world, seat, value, world.value(seat, value) - before, source)


@final
class Give(Effect):
    def __init__(self, node: Node) -> None:
        symbols = node.symbols
        self.card = card_named(node["card"], _GIVABLE, "land card that is no event")
        card_type = node.vocabulary.types.get(symbols.card_types[self.card])
        bit = _GIVABLE if card_type is None else card_type.bit
        is_bad = bit in (definitions.AFFLICTION, definitions.CREATURE)
        self.who = node.get("who", "you").players(HARM if is_bad else HELP)
        name = symbols.card_names[self.card]
        text = f"{does(self.who.text, 'get')} {name}"
        if bit == definitions.CREATURE:
            text = f"{does(self.who.text, 'meet')} {with_article(name)}"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        card = world.config.cards[self.card]
        if card.type_bit & _GIVABLE:  # A user's card may have taken the id.
            how = "meets {}" if card.type_bit == definitions.CREATURE else "gets {}"
            for seat in self.who.seats(world, frame):
                inventory.give_token(world, card, seat, how)


@final
class Cure(EffectOnCards):
    def __init__(self, node: Node) -> None:
        super().__init__(node, HELP)

    def run(self, world: World, frame: Frame) -> None:
        afflictions = self.cards(world, frame, definitions.AFFLICTION)
        try_discard(world, afflictions, inventory.CURED, frame.source)


_NUMBER: Final = {
    "what": shapes.WORD.of("resource").needed("Which resource."),
    "amount": HOW_MANY,
    "who": WHO,
}

FORMS: Final = [
    verb(
        "gain",
        GainOrLose,
        "Players gain a resource. Vitality brings as much health.",
        _NUMBER,
        '{"do": "gain", "what": "gold", "amount": 100}',
    ),
    verb(
        "lose",
        GainOrLose,
        "Players lose a resource. Lost health is no damage, and only it can go below 0.",
        _NUMBER,
        '{"do": "lose", "what": "health", "amount": 2}',
    ),
    verb(
        "give",
        Give,
        "Players get a new copy of a card, or meet it if it is a creature.",
        {"card": shapes.WORD.needed("Its id."), "who": WHO},
        '{"do": "give", "card": "dagger"}',
    ),
    verb(
        "cure",
        Cure,
        "Discards afflictions.",
        ON,
        '{"do": "cure", "on": {"all": "affliction", "of": "you"}}',
    ),
]
