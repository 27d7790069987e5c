"""The verbs of the Realm that move characters, and that bring on or end an encounter."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.grants import Lasting
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import with_article
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, Effect, Things
from spellstack.effects.verbs.branches import May
from spellstack.effects.verbs.define import HOW_MANY, WHO, bare_verb, verb
from spellstack.effects.verbs.replacements import Prevent
from spellstack.games.adventure.pawns import place_of
from spellstack.games.adventure.value_checks import card_named, one_of
from spellstack.games.adventure.verbs import ChooseLanding, EffectOnCards, Travellers
from spellstack.games.realm.board.features import seek
from spellstack.games.realm.board.layout import cell_of, hex_of, regions_at, tiles_of
from spellstack.games.realm.board.tiles import SIDE_BOARDS, make_place, tile_of
from spellstack.games.realm.definitions import (
    COUNTERS,
    DUE,
    ENCOUNTERS,
    ENEMIES,
    FACE_UP,
    FEATURE,
    FEATURES,
    card_of,
)
from spellstack.games.realm.mechanics import arrival, decks
from spellstack.games.realm.mechanics.inventory import lay_face_up, new_token
from spellstack.games.realm.mechanics.movement import ForgoRoll, clearing_text
from spellstack.games.realm.mechanics.players import foe_of, is_alive, is_turn_over
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY, NUMBER, make_option, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

EVADED: Final = EventKind("evade", "{seat} evades {subject}.")

_GOALS: Final[dict[str, str]] = {
    "any": "any hex",
    "region": "a hex in the same region",
    "dwelling": "a hex with a dwelling",
    **{kind: f"a {kind} hex" for kind in COUNTERS},
}


def _can_travel(world: World, seat: i64) -> bool:
    return seat != NOBODY and is_alive(world, seat) and place_of(world, seat) != NOBODY


@final
class ChooseHex(ChooseLanding):
    """R16."""

    def __init__(self, node: Node, traveller: Things) -> None:
        super().__init__(node, "teleport", traveller)
        self.phrase = node.get("to", "any").look_up(_GOALS, "kind of destination")
        self.goal = node.get("to", "any").word()

    def needed(self, world: World, frame: Frame) -> bool:
        return _can_travel(world, self.traveller.first(world, frame))

    def regions(self, world: World, frame: Frame) -> i64:
        if self.goal == "region":
            return regions_at(world, place_of(world, self.traveller.first(world, frame)))
        return arrival.ANY_REGION

    def options(self, world: World, frame: Frame) -> list[i64]:
        tiles, regions = tiles_of(world), self.regions(world, frame)
        homes = [tile_of(obj.place) for obj in world.cards(FEATURES, 0) if card_of(obj).is_dwelling]
        options: list[i64] = []
        for tile in range(tiles.hexes):
            suits = self.goal not in COUNTERS or tiles.tiles[tile].kind == self.goal
            suits = suits and (self.goal != "dwelling" or tile in homes)
            suits = suits and cell_of(world, tile) != NOBODY
            if suits and arrival.clearings_in(world, tile, regions):
                options.append(make_option(NUMBER, tile))
        return options

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat = self.traveller.first(world, frame)
        arrival.teleport(world, seat, value_of(option), self.regions(world, frame))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        who = observer.name(self.traveller.first(observer.world, frame))
        return f"Choose the hex that {who} teleports to. A die picks the clearing."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        world, whole = observer.world, make_place(value_of(option), 0)
        text, name = f"teleport to {clearing_text(world, whole)}", tiles_of(world).name_of(whole)
        return self.landing(observer, frame, text, name)


@final
class GoToFeature(Op):
    def __init__(self, node: Node, traveller: Things) -> None:
        super().__init__(node.where())
        self.traveller = traveller
        self.feature = card_named(node["feature"], FEATURE, "feature")

    def run(self, world: World, frame: Frame) -> None:
        seat = self.traveller.first(world, frame)
        feature = seek(world, self.feature) if _can_travel(world, seat) else None
        if feature is not None and card_of(feature).hex:
            arrival.teleport(world, seat, tile_of(feature.place))
        elif feature is not None:
            arrival.transport(world, seat, feature.place)


def _teleport(node: Node) -> Effect:
    travellers = Travellers(node)
    op: Op
    if node.has("feature"):
        if node.has("to"):
            node["to"].report('give "to" or "feature", not both')
        op = GoToFeature(node, travellers.one)
        goal = f"the hex of the {node.symbols.card_names[node['feature'].word()]}"
    else:
        op = choice = ChooseHex(node, travellers.one)
        goal = choice.phrase
    return travellers.sent(node, "teleport", goal, op)


@final
class Relocate(Effect):
    """The three ways to be moved in which nobody has a choice."""

    def __init__(self, node: Node) -> None:
        self.how = node["do"].word()
        self.who = node.get("who", "you").players(HARM if self.how == "move_away" else "")
        self.board = ""
        whom = "" if self.who.is_you else f"{self.who.text} "
        text = f"move {whom}to a random clearing of a random adjacent hex"
        if self.how == "enter_board":
            self.board = one_of(node["board"], SIDE_BOARDS, "kind of side board")
            text = f"enter the {self.board}"
        elif self.how == "leave_board":
            text = "leave this side board by its gate"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            if not _can_travel(world, seat):
                continue
            if self.how == "move_away":
                arrival.move_away(world, seat)
            elif self.how == "enter_board":
                arrival.enter_side_board(world, seat, self.board)
            else:
                arrival.leave_side_board(world, seat)


@final
class MoveCardsAway(EffectOnCards):
    def __init__(self, node: Node) -> None:
        if node.has("who"):
            node["who"].report('give "who" or "on", not both')
        super().__init__(node)
        self.text = f"move {self.on.text} to a random adjacent hex"

    def run(self, world: World, frame: Frame) -> None:
        for card in self.cards(world, frame, ENCOUNTERS):
            if card.flags & FACE_UP:
                arrival.move_card_away(world, frame.controller, card)


def _move_away(node: Node) -> Effect:
    return MoveCardsAway(node) if node.has("on") else Relocate(node)


def _next_move(node: Node) -> Effect:
    """A delayed ability that offers to replace the roll."""
    clause = node["effects"].within(node.scope.inner()).effects().clause
    if node.diagnostics.failed:  # To read them again would report their mistakes twice.
        return Effect(node.where(), clause)
    offer = {"do": "may", "effects": [{"do": "prevent"}, *node["effects"].value]}
    for at, effect in enumerate(node["effects"].items(), 1):
        moved = (*node.path, "ability", "effects", 0, "effects", at)
        node.scope.card.expansions.copies[moved] = effect.path
    waiting = {"before": "move", "by": "you", "effects": [offer]}
    delayed = node.having({"do": "delay", "ability": waiting})
    delay = Lasting(delayed)
    offered = delayed["ability"]["effects"].items()[0]["effects"]
    node["effects"].means([item.parsed for item in offered.items()[1:]])  # The copy that runs.
    ops = delay.abilities[0].ops
    next(op for op in ops if isinstance(op, May)).offer = f"{clause} in place of your move"
    at = next(at for at in range(len(ops)) if isinstance(ops[at], Prevent))
    ops[at] = ForgoRoll(ops[at].path)  # It tells nobody that anything was prevented.
    delay.text = f"in place of your next move, you may {clause}"
    return delay


def _check_meeting(node: Node) -> None:
    if node.path[0] not in ("effects", "elsewhere") or "spell" in node.scope.card.type:
        node["do"].report(f'"{node["do"].word()}" belongs in the effects of a card that is met')


def _is_encountering(world: World, seat: i64) -> bool:
    is_met = world.step.name in ("encounter", "meet")
    return is_met and seat == world.active and not is_turn_over(world)


@final
class Draw(Effect):
    def __init__(self, node: Node) -> None:
        _check_meeting(node)
        self.amount = node.get("amount", 1).effect_amount()
        self.is_the_draw = node.scope.card.type == "feature"
        nouns = ("card", "cards") if self.is_the_draw else ("other card", "more cards")
        super().__init__(node.where(), f"draw {self.amount.many(nouns[0], nouns[1])}")

    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        if _is_encountering(world, seat):
            drawing = decks.explore if self.is_the_draw else decks.draw
            drawing(world, seat, place_of(world, seat), self.amount.value(world, frame))


@final
class Fight(Effect):
    def __init__(self, node: Node) -> None:
        _check_meeting(node)
        self.card = card_named(node["card"], ENEMIES, "enemy or spirit")
        name = with_article(node.symbols.card_names[self.card])
        super().__init__(node.where(), f"fight {name}")

    def run(self, world: World, frame: Frame) -> None:
        card, seat = world.config.cards[self.card], frame.controller
        if card.type_bit & ENEMIES and _is_encountering(world, seat) and world.has_room():
            enemy = new_token(world, card)
            lay_face_up(enemy, hex_of(world, place_of(world, seat)))
            enemy.flags |= DUE


@final
class Evade(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HELP)
        text = "evade your foe" if self.who.is_you else f"{self.who.text} evades their foe"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            foe = foe_of(world, seat)
            if foe != NOBODY:
                record(world, Event(EVADED, seat, foe))
                arrival.interrupt_encounter(world, seat)


FORMS: Final[list[Form]] = [
    verb(
        "teleport",
        _teleport,
        "Moves players to a hex, and rolls for the clearing. It ends any encounter of theirs.",
        {
            "to": shapes.WORD.of(tuple(_GOALS)).optional(
                "The hexes that you pick from; any by default."
            ),
            "feature": shapes.WORD.optional("In place of `to`: the id of the hex's feature."),
            "who": WHO,
        },
        '{"do": "teleport", "to": "dwelling"}',
    ),
    verb(
        "move_away",
        _move_away,
        "Rolls for an adjacent hex, and then for a clearing.",
        {"who": WHO, "on": shapes.THINGS.optional("In place of `who`: which face-up cards.")},
        '{"do": "move_away"}',
    ),
    verb(
        "enter_board",
        Relocate,
        "You go to the first space of a side board. A card with this verb is that board's gate.",
        {"board": shapes.WORD.of(tuple(SIDE_BOARDS)).needed("Its kind.")},
        '{"do": "enter_board", "board": "dungeon"}',
    ),
    bare_verb("leave_board", Relocate, "You go from a side board to its gate."),
    verb(
        "next_move",
        _next_move,
        "In your next move step, you may do some effects and not roll.",
        {"effects": shapes.EFFECTS.needed("What you may do, such as `teleport`.")},
        '{"do": "next_move", "effects": [{"do": "teleport", "to": "region"}]}',
    ),
    verb(
        "draw",
        Draw,
        'On a feature it is the clearing\'s "draw", which regions and face-up cards change. '
        "On another card that is met, it draws that many more.",
        {"amount": HOW_MANY},
        '{"do": "draw", "amount": 2}',
    ),
    verb(
        "fight",
        Fight,
        "On a card that is met: you go on to fight a new copy of an enemy, which does not stay.",
        {"card": shapes.WORD.needed("Its id.")},
        '{"do": "fight", "card": "brigand"}',
    ),
    verb(
        "evade",
        Evade,
        "Calls off a fight, which ends the encounter.",
        {"who": WHO},
        '{"do": "evade"}',
    ),
]
