"""The verb that makes tokens."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.selectors import YOU
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import told_to
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HELP, Effect, Things
from spellstack.effects.verbs.define import HOW_MANY, NAME, WHO, verb
from spellstack.effects.verbs.moves import named_result
from spellstack.kernel.objects import TOKEN, Card
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PLAY
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, enter_play


@final
class Create(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HELP)
        self.amount = node.get("amount", 1).effect_amount()
        self.card = ""
        self.model: Things | None = None
        if node.one_key_of(["card", "copy_of"]) == "card":
            self.card = node["card"].card_id()
            card_type = node.vocabulary.types.get(node.symbols.card_types[self.card])
            if card_type is not None and not card_type.permanent:
                node["card"].reject(f"a {card_type.name} is never in play, so it cannot be a token")
            name = node.symbols.card_names[self.card]
            tokens = self.amount.many(f"{name} token", f"{name} tokens")
            if name.startswith("The "):
                tokens = f"{self.amount.many('token', 'tokens')} of {name}"
        else:
            self.model = node["copy_of"].objects()
            tokens = f"{self.amount.many('token copy', 'token copies')} of {self.model.text}"
        called = "that token" if self.amount.text == "1" else "each of those tokens"
        self.result = named_result(node, called, self.who is YOU)
        super().__init__(node.where(), f"{told_to(self.who.text, 'create')} {tokens}")

    def run(self, world: World, frame: Frame) -> None:
        made: list[i64] = []
        amount = self.amount.value(world, frame)
        rules = rules_of(world)
        is_original = self.model is None
        for card in self._cards(world, frame):
            for seat in self.who.seats(world, frame):
                for _ in range(amount):
                    is_barred = is_original and rules.is_duplicate(world, seat, card)
                    if is_barred or not rules.admits(world, seat, card) or not world.has_room():
                        break
                    token = create(world, card, seat, PLAY)
                    token.flags = TOKEN
                    if is_original:
                        rules.mark_original(world, token)
                    enter_play(world, token)
                    made.append(token.ref)
        world.effort += len(made)
        if self.result != NOBODY:
            frame.set(self.result, made)

    def _cards(self, world: World, frame: Frame) -> list[Card]:
        model = self.model
        if model is None:
            return [world.config.cards[self.card]]
        cards: list[Card] = []
        for ref in model.select(world, frame):
            obj = world.last_known(ref)
            if obj is not None and rules_of(world).may_copy(obj.card):
                cards.append(obj.card)
        return cards


FORMS: Final[list[Form]] = [
    verb(
        "create",
        Create,
        "Puts tokens into play.",
        {
            "card": shapes.WORD.optional("The id of the token's card.", shapes.EXACTLY_ONE),
            "copy_of": shapes.THINGS.optional("The cards to copy.", shapes.EXACTLY_ONE),
            "amount": HOW_MANY,
            "who": WHO,
            "as": NAME.optional(),
        },
        '{"do": "create", "copy_of": "victim"}',
    ),
]
