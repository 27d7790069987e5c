"""What the Realm's cards can ask: where a character is, what they are, and what is going on."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.conditions import condition
from spellstack.effects.queries.criteria import Criterion
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import CONDITION, SELECTOR, Form, Node
from spellstack.effects.syntax.parts import Attribute, Condition, Things
from spellstack.effects.syntax.words import Narrowing
from spellstack.effects.verbs.define import WHO
from spellstack.games.adventure.pawns import place_of
from spellstack.games.adventure.queries import Near, PlayerCondition
from spellstack.games.adventure.value_checks import card_named, from_to, one_of
from spellstack.games.realm.board import layout
from spellstack.games.realm.board.features import is_dwelling, revealed, terrain_at
from spellstack.games.realm.board.tiles import ORDINARY, REGIONS, SIDE_BOARDS, TERRAINS
from spellstack.games.realm.definitions import ALIGNMENT, ALIGNMENTS, FEATURE, HAND
from spellstack.games.realm.mechanics.lives import IN_A_FIGHT
from spellstack.games.realm.mechanics.players import foe_of, is_attuned, is_near, is_turn_over
from spellstack.games.realm.turn import FIGHT, PREPARE
from spellstack.kernel.events import Event
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

_OPEN_COUNTRY: Final = ("hills", "fields", "plains")
LANDS: Final[dict[str, str]] = {
    "woods": "in the woods",
    **{word: f"in the {word}" for word in _OPEN_COUNTRY},
    "valley": "in a valley",
    "mountain": "on a mountain",
    "cave": "in a cave",
    "dwelling": "at a dwelling",
    **{word: f"in the {word} region" for word in REGIONS},
    **{word: f"on the {word} board" for word in SIDE_BOARDS},
}


def is_in(world: World, place: i64, land: str) -> bool:
    """R21."""
    kind, terrain = layout.tile_at(world, place).kind, terrain_at(world, place)
    if land in _OPEN_COUNTRY:
        return terrain == ORDINARY and kind in ("mountain", "cave")
    if land in ("mountain", "cave"):
        return TERRAINS[terrain] == land
    if land in REGIONS:
        return layout.regions_at(world, place) & REGIONS[land] != 0
    return is_dwelling(world, place) if land == "dwelling" else kind == land


@final
class InRange(Criterion):
    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return is_near(world, frame.controller, obj.ref, 1)

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        return is_near(world, frame.controller, seat, 1)


def _near(node: Node) -> Things:
    within = node["within"]
    where = "in your hex or an adjacent one" if from_to(within, 0, 1) else "in your hex"
    return Near(node, within.amount(), where)


@final
class At(PlayerCondition):
    def __init__(self, node: Node) -> None:
        lands = [word.look_up(LANDS, "land") for word in node["at"].items()]
        super().__init__(node, "at", listed(lands, "or"))

    def fits(self, world: World, seat: i64, word: str) -> bool:
        place = place_of(world, seat)
        return place != NOBODY and is_in(world, place, word)


@final
class Aligned(PlayerCondition):
    def __init__(self, node: Node) -> None:
        words = [one_of(word, ALIGNMENTS, "alignment") for word in node["alignment"].items()]
        super().__init__(node, "alignment", listed(words, "or"))

    def fits(self, world: World, seat: i64, word: str) -> bool:
        return world.value(seat, ALIGNMENT) == ALIGNMENTS[word]


@final
class Revealed(Condition):
    def __init__(self, node: Node) -> None:
        self.feature = card_named(node["revealed"], FEATURE, "feature")
        name = node.symbols.card_names[self.feature]
        super().__init__(f"the {name} is revealed", f"the {name} is not revealed")

    def holds(self, world: World, frame: Frame) -> bool:
        return revealed(world, self.feature) is not None


@final
class HasBoard(Condition):
    def __init__(self, node: Node) -> None:
        self.kind = one_of(node["board"], SIDE_BOARDS, "kind of side board")
        super().__init__(f"there is a {self.kind} board", f"there is no {self.kind} board")

    def holds(self, world: World, frame: Frame) -> bool:
        return layout.tiles_of(world).side_board(self.kind) >= 0


@final
class TimingCondition(Condition):
    def __init__(self, word: str, text: str, negated_text: str) -> None:
        super().__init__(text, negated_text)
        self.word = word

    def holds(self, world: World, frame: Frame) -> bool:
        seat = frame.controller
        if self.word == "attuned":
            return is_attuned(world, seat)
        if self.word == "fighting":
            return foe_of(world, seat) != NOBODY
        if self.word == "before_a_fight":
            return world.step is FIGHT and foe_of(world, world.active) != NOBODY
        return seat == world.active and world.step is PREPARE and not is_turn_over(world)


@final
class SpellsHeld(Attribute):
    def of_seat(self, world: World, seat: i64) -> i64:
        return len(world.cards(HAND, seat))


@final
class InAFight(Narrowing):
    def __init__(self, node: Node) -> None:
        self.is_narrow = node.has("in_fight")
        self.wanted = node.flag("in_fight")
        where = " in a fight" if self.wanted else " outside a fight"
        super().__init__(where if self.is_narrow else "")

    def narrow(self, event: Event) -> Event | None:
        return event if not self.is_narrow or (event.word == IN_A_FIGHT) == self.wanted else None


TIMINGS: Final[dict[str, Condition]] = {
    word: TimingCondition(word, text, negated)
    for word, text, negated in [
        ("before_your_move", "you are about to move", "you are not about to move"),
        ("before_a_fight", "someone is about to fight", "nobody is about to fight"),
        ("fighting", "you are in a fight", "you are not in a fight"),
        ("attuned", "you hold a Talisman attuned to you", "you hold no Talisman attuned to you"),
    ]
}


FORMS: Final[list[Form]] = [
    Form(
        SELECTOR,
        "near",
        _near,
        "What a filter finds `within` so many hexes of you.",
        {"near": shapes.FILTER, "within": shapes.COUNT.needed("0 for your own hex, or 1.")},
        '{"near": "opponent", "within": 1}',
    ),
    Form(
        CONDITION,
        "at",
        At,
        "You are, or one of `who` is, in such a clearing.",
        {"at": shapes.WORDS.of(tuple(LANDS)), "who": WHO},
        '{"at": ["woods", "hills"]}',
    ),
    Form(
        CONDITION,
        "alignment",
        Aligned,
        "You have, or one of `who` has, such an alignment.",
        {"alignment": shapes.WORDS.of(tuple(ALIGNMENTS)), "who": WHO},
        '{"alignment": "good"}',
    ),
    condition("revealed", Revealed, shapes.WORD, "A feature's counter is face up.", '"temple"'),
    condition(
        "board",
        HasBoard,
        shapes.WORD.of(tuple(SIDE_BOARDS)),
        "The map has a side board of this kind.",
        '"city"',
    ),
]
