"""Filters: every thing of some kinds, in one zone, that passes some tests."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries import relations
from spellstack.effects.queries.criteria import Counters, InBounds, read_criteria
from spellstack.effects.queries.relations import Among, read_relations
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import controlled_by, does, possessive, with_article
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS, Things
from spellstack.effects.syntax.places import ANYWHERE
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import Kind
from spellstack.kernel.definitions import Zone
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, is_seat, pile_of
from spellstack.kernel.world import World
from spellstack.text import normal

KINDS: Final = shapes.WORDS.of("kind").needed("Things of these kinds.")
FIELDS: Final[dict[str, Field]] = {
    "in": shapes.WORDS.of("zone_or_anywhere")
    .optional('Those in these zones or `"anywhere"`, and not in their kind\'s usual one.')
    .like('{"is": "creature", "in": "deck"}', '{"is": "creature", "in": "anywhere"}'),
    "of": shapes.THINGS.optional("Those players, and what they control or hold.").like(
        '{"is": "creature", "of": "you"}'
    ),
    "not": shapes.FILTER_OR_THINGS.optional(
        "All except what a selector finds, or what fits another filter in any zone."
    ).like('{"is": "creature", "not": "self"}'),
    "subtype": shapes.WORDS.optional("Those with one of these subtypes.").like(
        '{"is": "creature", "subtype": ["golem", "demon"]}'
    ),
    "chosen_type": shapes.WORD.optional("Those of the type that `choose_type` has named.").like(
        '{"is": "creature", "chosen_type": "hunted"}'
    ),
    "card": shapes.WORDS.optional("Copies of cards, by id or by a name from `name_card`.").like(
        '{"is": "card", "in": "deck", "card": "blank"}', '{"is": "item", "card": "dagger"}'
    ),
    "keyword": shapes.WORD.of("keyword")
    .optional("Those with a keyword.")
    .like(
        '{"is": "creature", "keyword": "taunt"}',
        '{"is": "item", "keyword": "magic tool"}',
        '{"is": "creature", "keyword": "barbed"}',
    ),
    "flags": shapes.OBJECT.of("flags")
    .optional("Those with or without a flag.")
    .like('{"is": "creature", "flags": {"token": false}}'),
    "with": shapes.OBJECT.of("attribute_bounds")
    .optional("Those whose attributes are `at_least`, `at_most` or `equals` an amount.")
    .like('{"is": "creature", "with": {"attack": {"at_most": 2}}}'),
    **relations.FIELDS,
}
SHAPE: Final = Shape({"is": KINDS.like('{"is": ["creature", "player"]}'), **FIELDS})


@final
class Filter(Things):
    def __init__(self, node: Node, kinds_node: Node, anywhere: bool = False) -> None:
        """With `anywhere` it will only describe things, so its text names no zone."""
        self.anywhere = anywhere
        vocabulary = node.vocabulary
        self.kinds: list[Kind] = [k.look_up(vocabulary.kinds, "kind") for k in kinds_node.items()]
        if not self.kinds:
            kinds_node.report("expected at least one kind")
            self.kinds.append(Kind("?", vocabulary.rules.play_zone, players=True))
        self.players = any(kind.players for kind in self.kinds)
        self.abilities = [kind.abilities for kind in self.kinds if kind.abilities]
        self.types: i64 = 0
        for kind in self.kinds:
            self.types |= kind.types
        among = Among(node["among"]) if node.has("among") else None
        self.among = None if among is None else among.others
        zones = self.zones = self._read_zones(node)
        zone = zones[0] if len(zones) == 1 else None
        holds = (PLAYERS if self.players else 0) | (OBJECTS if zones else 0)
        super().__init__("", holds)
        self.zone = zone
        self.is_outside = len(zones) > 1
        self.of: Things | None = node["of"].players() if node.has("of") else None
        self.is_yours = node.get("of", "").value == "you"
        # A card that is being played is as good as on the stack, though it is not there yet.
        is_stack = zone is vocabulary.rules.stack_zone
        self.names_zone = node.has("in") and not anywhere and not is_stack
        self.excluded: Things | None = None
        if node.has("not"):
            self.excluded = read_pattern(node["not"], anywhere=not node["not"].has("in"))
        self.opponents = [kind.noun for kind in self.kinds if kind.players] == ["opponent"]
        self.criteria = read_criteria(node) + read_relations(node, _read_description)
        self.criteria += [] if among is None else [among]
        node.note(notes.FILTER, self)
        for criterion in self.criteria:
            is_count = isinstance(criterion, InBounds) and isinstance(criterion.attribute, Counters)
            if is_count and zones:  # With cards among its kinds, it speaks of those.
                criterion.holds = OBJECTS

        self.noun = self._phrase(node, [kind.noun for kind in self.kinds], "or")
        self.plural = self._phrase(node, [kind.plural for kind in self.kinds], "and")
        for criterion in self.criteria:
            if not criterion.holds & holds:
                node.report(f"there is no such thing as {with_article(self.noun)}")
        nouns = [kind.noun.replace(" or ", " and ") for kind in self.kinds]
        each = self._phrase(node, nouns, "and")
        self.text = f"each {each}"
        of = self.of
        if of is not None and each == f"creature and player on {possessive(of.one())} side":
            controls = controlled_by("you" if of.text == "you" else "they")
            self.text = f"{of.text} and each creature {controls}"

    def _read_zones(self, node: Node) -> list[Zone]:
        usual = [kind.zone for kind in self.kinds if kind.zone is not None][:1]
        every, among = node.vocabulary.zones, self.among
        if usual and node.has("in"):
            table = {**{name: [zone] for name, zone in every.items()}, ANYWHERE: [*every.values()]}
            found = [zone for item in node["in"].items() for zone in item.look_up(table, "zone")]
            return list(dict.fromkeys(found)) or usual
        if usual and among is not None and not node.scope.targeting:
            return list(every.values()) if among.zone is None else [among.zone]
        return usual

    def _places(self, node: Node) -> str:
        """For one that looks in several zones."""
        if len(self.zones) < 2 or not node.has("in"):
            return ""
        if len(self.zones) == len(node.vocabulary.zones):
            return "in any zone"
        return f"in {listed([zone.name for zone in self.zones], 'or')}"

    def is_whole_hand(self) -> bool:
        """Whether it finds every card in some hands, whatever they are."""
        zone = self.zone
        is_all = not self.criteria and self.excluded is None and self.kinds[0].noun == "card"
        return is_all and zone is not None and zone.is_hand()

    def _phrase(self, node: Node, nouns: list[str], joiner: str) -> str:
        zone, of, excluded = self.zone, self.of, self.excluded
        if self.among is not None and not node.has("in"):
            zone = None
        other = node.has("not") and node["not"].value == "self"
        words = ["other" if other else "", *[criterion.before for criterion in self.criteria]]
        if isinstance(excluded, Filter) and excluded.noun == excluded.kinds[0].noun:
            words.append(f"non-{excluded.noun}")
            excluded = None
        in_a_pile = zone is not None and not zone.shared and not self.anywhere
        singular = [kind.noun for kind in self.kinds]
        if in_a_pile and singular[0] != "card":
            words += [listed(singular, "or"), "card" if nouns == singular else "cards"]
        else:
            words.append(listed(nouns, joiner))
        words += [criterion.beside for criterion in self.criteria]
        after = " and ".join([criterion.after for criterion in self.criteria if criterion.after])
        if after.startswith("with "):
            after = after.replace(" and with ", " and ")
        if zone is not None and in_a_pile:
            whose = "a" if of is None else possessive(of.one() if joiner == "or" else of.text)
            words.append(after)
            words.append(f"in {whose} {zone.name}")
        elif of is not None and self.players:  # Nobody controls a player.
            words.append(f"on {possessive(of.one())} side")
        elif of is not None:
            words.append(self._held_by(of))
        is_unusual = zone is not self.kinds[0].zone and not self.anywhere
        if zone is not None and zone.shared and is_unusual:
            words.append("in play" if zone.name == "play" else f"on the {zone.name}")
        words += [self._places(node), "" if in_a_pile else after]
        if excluded is not None and not other:
            words.append("other than")
            words.append(excluded.one() if isinstance(excluded, Filter) else excluded.text)
        return " ".join([word for word in words if word])

    def _held_by(self, of: Things) -> str:
        return controlled_by(of.text if isinstance(of, Filter) else of.one(), self.kinds[0].holding)

    def kind_noun(self) -> str:
        """One word for what it finds, to follow "that"."""
        zone = self.zone
        if zone is not None and not zone.shared:
            return "card"
        if len(self.kinds) == 1:
            return self.kinds[0].noun
        return "card" if self.holds == OBJECTS and not self.abilities else "one"

    def presence(self) -> tuple[str, str]:
        """The text for when it finds something, and for when it finds nothing."""
        of = self.of
        if of is not None and not isinstance(of, Filter) and self._held_by(of) in self.noun:
            noun = self.noun.replace(f" {self._held_by(of)}", "", 1)
            controls = does(of.one(), self.kinds[0].holding)
            some = f"{controls} {with_article(noun)}"
            if of.one() != of.text:  # There are several, and none of them does.
                return some, f"no {some.partition(' ')[2]}"
            return some, f"{controls} no {noun}"
        zone = self.zone
        is_stacked = zone is not None and zone.name == "stack" and " stack" not in self.noun
        where = " on the stack" if is_stacked else ""
        return f"there is {self.one()}{where}", f"there is no {self.noun}{where}"

    def one(self) -> str:
        return with_article(self.noun)

    def mark(self, intent: str) -> None:
        if self.of is not None:
            self.of.mark(intent)

    def select(self, world: World, frame: Frame) -> list[i64]:
        refs: list[i64] = []
        if self.players:
            for seat in range(world.config.players):
                if self._accepts_seat(world, frame, seat):
                    refs.append(seat)
        for zone in self.zones:
            for seat in range(world.config.piles_of(zone)):
                for obj in world.cards(zone, seat):
                    if not world.spend_effort(1):
                        return refs
                    if self.accepts(world, frame, obj):
                        refs.append(obj.ref)
        return refs

    def any(self, world: World, frame: Frame) -> bool:
        return self.any_one(world, frame) != NOBODY

    def any_one(self, world: World, frame: Frame) -> i64:
        """Something that `select` would find. It looks from the top, where answers are."""
        if self.players:
            for seat in range(world.config.players):
                if self._accepts_seat(world, frame, seat):
                    return seat
        for zone in self.zones:
            for seat in range(world.config.piles_of(zone)):
                for obj in reversed(world.cards(zone, seat)):
                    if not world.spend_effort(1):
                        return NOBODY
                    if self.accepts(world, frame, obj):
                        return obj.ref
        return NOBODY

    def includes(self, world: World, frame: Frame, ref: i64) -> bool:
        if is_seat(ref):
            return self.players and self._accepts_seat(world, frame, ref)
        obj = world.find(ref)
        return obj is not None and self._is_within(world, ref) and self.accepts(world, frame, obj)

    def _is_within(self, world: World, ref: i64) -> bool:
        zone = world.config.pile_zones[pile_of(ref)]
        return zone is self.zone or (self.is_outside and zone in self.zones)

    def searched(self, world: World, frame: Frame) -> list[Obj]:
        among, config = self.among, world.config
        if among is not None:
            return among.objects(world, frame)
        piles = [z.pile(seat) for z in self.zones for seat in range(config.piles_of(z))]
        return [obj for pile in piles for obj in world.piles[pile]]

    def describes(self, world: World, frame: Frame, ref: i64) -> bool:
        if is_seat(ref):
            return self.includes(world, frame, ref)
        obj = world.last_known(ref)
        if obj is None:
            return False
        is_held_to_zone = self.names_zone and world.config.revision > 1
        if is_held_to_zone and not self._is_within(world, ref):
            return False
        return self.accepts(world, frame, obj)

    def _accepts_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        if world.is_out(seat) or (self.opponents and seat == frame.controller):
            return False
        for criterion in self.criteria:
            if not criterion.passes_seat(world, frame, seat):
                return False
        return self._is_wanted(world, frame, seat, seat)

    def accepts(self, world: World, frame: Frame, obj: Obj) -> bool:
        if obj.flags & ABILITY:
            item = obj.frame
            assert item is not None
            if "any" not in self.abilities and item.program.noun not in self.abilities:
                return False
        elif obj.card.type_bit & self.types == 0:
            return False
        # Nothing on the stack counts itself.
        if obj.ref == frame.item or not self._is_wanted(world, frame, obj.ref, obj.controller):
            return False
        for criterion in self.criteria:
            if not criterion.passes(world, frame, obj):
                return False
        return True

    def _is_wanted(self, world: World, frame: Frame, ref: i64, seat: i64) -> bool:
        of, excluded = self.of, self.excluded
        if of is not None and not of.includes(world, frame, seat):
            return False
        if excluded is None:
            return True
        if world.config.revision == 1:
            return not excluded.includes(world, frame, ref)
        return not excluded.describes(world, frame, ref)


def read_filter(node: Node, shape: Shape | None = None, anywhere: bool = False) -> Filter:
    """A kind, a list of kinds, or an object with "is"."""
    if not isinstance(node.expect(shapes.FILTER).value, dict):
        return Filter(node, node, anywhere)
    node.check(shape or SHAPE)
    return Filter(node, node["is"], anywhere)


def _read_description(node: Node) -> Things:
    return read_pattern(node, anywhere=not node.has("in"))


def read_pattern(node: Node, anywhere: bool = False) -> Things:
    """A selector such as "self", or a filter."""
    value = node.value
    if isinstance(value, str):
        word = normal(value)
        named = word in node.names() or word in node.vocabulary.selectors
        named = named or (word not in node.vocabulary.kinds and node.is_lost())
        is_selector = named or word in ("self", "affected") or word.startswith("event.")
        if not is_selector and word not in node.vocabulary.kinds:
            node.refuse_outer_name(word)
    else:
        is_selector = isinstance(value, dict) and not node.has("is")
    return node.things() if is_selector else read_filter(node, None, anywhere)
