"""The small verbs of Metamancers: quench, stoke, purge, lift, morph and conclude."""

from typing import Final, final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.moved_cards import follow
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HARM, HELP, Effect
from spellstack.effects.syntax.words import THE_CARD, EventWord, player_role
from spellstack.effects.verbs.cards import FOR_TURN_FIELD, ForTurn
from spellstack.effects.verbs.define import NAME, bare_verb, verb
from spellstack.effects.verbs.moves import Move
from spellstack.effects.verbs.removal import FORCED, Spend
from spellstack.effects.verbs.stack import waiting_items
from spellstack.games.metamancers.definitions import (
    LIFE,
    METAMANCER,
    PURGED,
    QUENCHED,
    metamancer_of,
)
from spellstack.games.metamancers.effects.fusion import recreate_item
from spellstack.games.metamancers.mechanics.payment import QUENCH, STOKED, quench, stoke
from spellstack.kernel.alterations import alter
from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import hook_up, unhook
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import PLAY, STACK, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import remove_object

LIFTED: Final = EventKind("move", "{subject} goes to the top of the stack.")
MORPHED: Final = EventKind("morph", "{seat} morphs into {subject}.")


@final
class QuenchOrStoke(Effect):
    def __init__(self, node: Node) -> None:
        word = node["do"].word()
        self.quenches = word == "quench"
        self.on = node["on"].permanents(HARM if self.quenches else HELP)
        super().__init__(node.where(), f"{word} {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        for obj in self.on.objects(world, frame):
            if pile_of(obj.ref) != PLAY or (obj.flags & QUENCHED != 0) == self.quenches:
                continue
            if self.quenches:
                quench(world, obj.ref, frame.controller, frame.source, True)
            else:
                stoke(world, obj.ref, frame.controller, frame.source, True)


def _purge(node: Node) -> Effect:
    return Move(node, node["on"].objects(HARM), PURGED)


def _conclude(node: Node) -> Effect:
    spend = Spend(node)
    spend.text = f"{node.scope.itself.first} concludes"
    return spend


@final
class Morph(Effect):
    def __init__(self, node: Node) -> None:
        self.card = node["card"].card_id()
        if node.symbols.card_types[self.card] != "metamancer":
            node["card"].report("a Metamancer can morph only into a card of type metamancer")
        self.health = node["health"].amount() if node.has("health") else None
        text = f"morph into {node.symbols.card_names[self.card]}"
        if self.health is not None:
            text += f", with {self.health.of('health')}"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        card = world.config.cards[self.card]
        if card.type_bit != METAMANCER:
            return  # A user's card has taken the id.
        health = self.health
        if health is not None:
            world.set_value(seat, LIFE, health.value(world, frame))
            world.unchecked = True
        ref = metamancer_of(world, seat).ref
        unhook(world, ref)
        morphed = world.edit(ref)
        morphed.card = card
        if morphed.altered is not None:
            alter(morphed).printed = card
        hook_up(world, morphed, card.abilities)
        record(world, Event(MORPHED, seat, ref))


@final
class Lift(Effect):
    """A pile is in order of arrival, so what changes its place is a new object (K7)."""

    def __init__(self, node: Node) -> None:
        self.on = node["on"].stack_items()
        order = ", reversing their order" if self.on.group else ""
        super().__init__(node.where(), f"move {self.on.text} to the top of the stack{order}")

    def run(self, world: World, frame: Frame) -> None:
        items = {item.ref: item for item in waiting_items(world, frame, self.on)}
        for ref in sorted(items, reverse=True):
            world.effort += EFFORT_PER_STEP
            lifted = recreate_item(world, items[ref], STACK)
            remove_object(world, items[ref])
            follow(world, frame, ref, lifted.ref)
            record(world, Event(LIFTED, lifted.controller, lifted.ref, frame.source))


EVENTS: Final = {
    "quench": EventWord(
        QUENCH,
        "{what} is quenched{by_if}",
        {"what": THE_CARD, "by": player_role("Who quenches it.")},
        modal="{what} {what_be} quenched{by_if}",
        past="{what} {what_was} quenched{by_if}",
        about="A card is quenched.",
        example='{"when": "quench", "what": "self"}',
    ),
    "stoke": EventWord(
        STOKED,
        "{what} is stoked{by_if}{detail}",
        {"what": THE_CARD, "by": player_role("Who stokes it.")},
        proposed=True,
        is_sudden=True,
        fields=FOR_TURN_FIELD,
        narrow=ForTurn,
        gerund="being stoked",
        modal="{what} {what_be} stoked{by_if}{detail}",
        past="{what} {what_was} stoked{by_if}{detail}",
        forbidden="{what_all} cannot be stoked{by_if}{detail}",
        about="A card is stoked, by an effect or in the stoke phase.",
        example='{"when": "stoke", "what": "self"}',
    ),
}

_ON: Final = {"on": shapes.THINGS.needed("Which cards.")}

FORMS: Final = [
    verb("quench", QuenchOrStoke, "Taps cards in play.", _ON, '{"do": "quench", "on": "victim"}'),
    verb("stoke", QuenchOrStoke, "Untaps cards in play.", _ON, '{"do": "stoke", "on": "victim"}'),
    verb(
        "purge",
        _purge,
        "Moves cards from anywhere to the purged zone.",
        {**_ON, "as": NAME.optional(), **FORCED},
        '{"do": "purge", "on": "victim", "even": "titan"}',
    ),
    verb(
        "lift",
        Lift,
        "Moves items to the top of the stack, the highest first, so several are reversed. "
        "Each is then a new object, at which nothing is aimed.",
        {"on": shapes.THINGS.needed("Which items on the stack.")},
        '{"do": "lift", "on": "it"}',
    ),
    bare_verb("conclude", _conclude, "Ends this scenario card or quest."),
    verb(
        "morph",
        Morph,
        "Gives your Metamancer another's abilities, and perhaps a new health.",
        {
            "card": shapes.WORD.needed("The id of a card of type metamancer."),
            "health": shapes.AMOUNT.optional("Your health becomes this."),
        },
        '{"do": "morph", "card": "plain_metamancer", "health": 20}',
    ),
]
