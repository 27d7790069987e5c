"""The verb that makes tokens, and cards outside play."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.selectors import YOU
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import possessive, told_to
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HELP, Effect
from spellstack.effects.syntax.places import inside, zone_text
from spellstack.effects.syntax.words import EventWord, player_role
from spellstack.effects.verbs import pools
from spellstack.effects.verbs.define import HOW_MANY, NAME, WHO, verb
from spellstack.effects.verbs.moves import named_result
from spellstack.effects.verbs.pools import CardSource, Picked
from spellstack.kernel import needs
from spellstack.kernel.alterations import CREATED, alter
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, amended_amount, notify, record
from spellstack.kernel.hooks import LASTING
from spellstack.kernel.objects import IN_HAND, ON_CARD, TOKEN, Carried, Obj
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, STACK
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, enter_play, hook_up_in_zone

TOKENS_CREATED: Final = EventKind("create", "")  # People are told as each enters play.
CARD_CREATED: Final = EventKind(
    "create", "{seat} gets {subject}, newly created, in {seat}'s {word}."
)


@final
class Create(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HELP)
        self.amount = node.get("amount", 1).effect_amount()
        self.source = CardSource(node)
        self.zone: Zone = node.get("to", "play").look_up(node.vocabulary.zones, "zone")
        is_token = self.zone.first_pile == PLAY
        if self.zone.first_pile == STACK:
            node["to"].report('a card cannot be created on the stack: "play" it from elsewhere')
        for card in self.source.ids:
            _check_type(node, card, is_token)
        if not is_token:
            node.scope.card.needs.features |= needs.ALTERATIONS
        noun = "token" if is_token else "card"
        plural = "" if self.amount.literal == 1 else f"new {noun}s"
        called = f"each of those {noun}s" if plural else f"that {noun}"
        self.result = named_result(node, called, plural, self.who is YOU, self.zone)
        super().__init__(node.where(), self._text(is_token))

    def _text(self, is_token: bool) -> str:
        source, amount, name = self.source, self.amount, self.source.name
        pool, token = source.pool, "token " * is_token
        if pool is not None and source.is_drawn():
            made = amount.many(f"random {pool.noun}", f"random {pool.plural}")
            made += (" as a token" if amount.literal == 1 else " as tokens") * is_token
        elif name.startswith("The ") and is_token:
            made = f"{amount.many('token', 'tokens')} of {name}"
        elif name and is_token:
            made = amount.many(f"{name} token", f"{name} tokens")
        else:
            made = f"{amount.many(f'{token}copy', f'{token}copies')} of {source.text}"
            is_repicked = source.is_random and not source.is_offered and amount.literal != 1
            made += " (picked anew for each)" * is_repicked
        if is_token:
            return f"{source.opening}{told_to(self.who.text, 'create')} {made}"
        whose, zone = possessive(self.who.text), self.zone
        where = f"on top of {zone_text(whose, zone)}" if zone.arranged else inside(whose, zone)
        return f"{source.opening}create {made} {where}"

    def ops(self) -> list[Op]:
        return [*self.source.preludes, self]

    def run(self, world: World, frame: Frame) -> None:
        made: list[i64] = []
        amount = self.amount.value(world, frame)
        for picked in self.source.pick(world, frame):
            for seat in self.who.seats(world, frame):
                made += self._create_for(world, frame, seat, picked, amount)
        self.source.forget(frame)
        world.effort += len(made)
        if self.result != NOBODY:
            frame.set(self.result, made)

    def _create_for(
        self, world: World, frame: Frame, seat: i64, picked: Picked, amount: i64
    ) -> list[i64]:
        is_token = self.zone.first_pile == PLAY
        if is_token:
            amount = amended_amount(
                world, Event(TOKENS_CREATED, seat, NOBODY, frame.source, amount)
            )
        made: list[i64] = []
        for index in range(amount):
            if index > 0 and self.source.is_random:
                picked = [*self.source.pick(world, frame), picked][0]
            ref = (
                self._token(world, seat, picked)
                if is_token
                else self._card(world, frame, seat, picked)
            )
            if ref == NOBODY:
                break
            made.append(ref)
        if is_token and made and world.hooks[TOKENS_CREATED.after]:
            event = Event(TOKENS_CREATED, seat, NOBODY, frame.source, len(made))
            notify(world, event)
        return made

    def _token(self, world: World, seat: i64, picked: Picked) -> i64:
        rules, card = rules_of(world), picked.card
        is_original = self.source.model is None
        is_barred = is_original and rules.is_duplicate(world, seat, card)
        if is_barred or not rules.admits(world, seat, card) or not world.has_room():
            return NOBODY
        token = create(world, card, seat, PLAY)
        token.flags = TOKEN
        if is_original:
            rules.mark_original(world, token)
        enter_play(world, token)
        return token.ref

    def _card(self, world: World, frame: Frame, seat: i64, picked: Picked) -> i64:
        rules, card = rules_of(world), picked.card
        if not self.zone.can_hold(card.type_bit) or not world.has_room():
            return NOBODY
        home = rules.deck.pile(seat)
        pile = rules.exit_pile(world, Obj(PLAY, card, seat, home, 0), self.zone.pile(seat))
        obj = create(world, card, seat, pile)
        obj.home = home
        zone = world.config.pile_zones[pile]
        if picked.could_be and obj.known != EVERYONE:
            obj.known |= 1 << frame.controller
            note = CREATED.start(seat, NOBODY)
            note.set(0, picked.could_be)
            seen = IN_HAND if zone.is_hand() else ON_CARD
            alter(obj).effects = [Carried(note, LASTING, world.stamps, seen)]
        else:
            obj.known = EVERYONE
        hook_up_in_zone(world, obj)
        record(world, Event(CARD_CREATED, seat, obj.ref, frame.source, word=zone.text))
        return obj.ref


def _check_type(node: Node, card: str, is_token: bool) -> None:
    card_type = node.vocabulary.types.get(node.symbols.card_types[card])
    if card_type is None:
        return
    if is_token and not card_type.permanent:
        node["card"].reject(f"a {card_type.name} is never in play, so it cannot be a token")
    elif not is_token and card_type.permanent and not card_type.playable:
        node["card"].reject(f"a {card_type.name} is only ever in play")


EVENTS: Final[dict[str, EventWord]] = {
    "create": EventWord(
        TOKENS_CREATED,
        "{by} create{by_s} tokens",
        {"by": player_role("Who gets them.")},
        amount=True,
        proposed=True,
        is_sudden=True,
        noun="those tokens",
        quantity="their number",
        modal="{by} {aux} create tokens",
        total="the number of tokens created{by_all_cause}",
        past="{by} created tokens",
        forbidden="{by_all} cannot create tokens",
        about="A player gets some tokens of one card.",
        example='{"before": "create", "by": "you"}',
    )
}

FORMS: Final[list[Form]] = [
    verb(
        "create",
        Create,
        "Puts tokens into play, or new cards into another zone, on top if it is a deck.",
        {
            **pools.FIELDS,
            "to": shapes.WORD.of("zone").optional("Where they go; into play by default."),
            "amount": HOW_MANY,
            "who": WHO,
            "as": NAME.optional(),
        },
        '{"do": "create", "copy_of": "victim"}',
    ),
]
