"""Filters: every thing of some kinds, in one zone, that passes some tests."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries import relations
from spellstack.effects.queries.criteria import (
    Counters,
    Criterion,
    HasSubtype,
    InBounds,
    read_criteria,
)
from spellstack.effects.queries.relations import Among, AnyOf, read_relations
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import controlled_by, does, is_, possessive, with_article
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS, Things
from spellstack.effects.syntax.places import ANYWHERE, inside
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import Kind
from spellstack.kernel.definitions import PUBLIC, Zone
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
    "subtype": shapes.WORDS.optional('Those with one of these, or with `"every subtype"`.').like(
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
    .optional(
        "Those whose attributes are `at_least`, `at_most` or `equals` an amount, "
        'or are `"odd"` or `"even"`.'
    )
    .like('{"is": "creature", "with": {"attack": {"at_most": 2}}}'),
    **relations.FIELDS,
}
SHAPE: Final = Shape({"is": KINDS.like('{"is": ["creature", "player"]}'), **FIELDS})


# The forms of its text: "creature or player", "creatures and players", "creature and player".
_ONE: Final = 0
_SEVERAL: Final = 1
_EACH: Final = 2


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
        self.kind_words = _kind_words(kinds_node)
        kinds_node.means({"is": self.kind_words} if kinds_node is node else self.kind_words)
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
        self.opponents = "opponent" in self.kind_words and "player" not in self.kind_words
        self.criteria = read_criteria(node) + read_relations(node, _read_description)
        self.criteria += [] if among is None else [among]
        node.note(notes.FILTER, self)
        for criterion in self.criteria:
            is_count = isinstance(criterion, InBounds) and isinstance(criterion.attribute, Counters)
            if is_count and zones:  # With cards among its kinds, it speaks of those.
                criterion.holds = OBJECTS

        self.has_zones = node.has("in")
        self.is_anywhere = len(zones) == len(vocabulary.zones)
        self.is_other = node.has("not") and node["not"].value == "self"
        self.is_own = self.is_yours and len(zones) > 0 and not any(each.shared for each in zones)
        self.is_own |= self.among is not None and self.among.is_own
        self.adjective = ""  # It follows "other", and comes before all else.
        self.preposition = "in"
        self.noun = self.plural = ""
        self._shorten_alternatives()
        self.reword()
        for criterion in self.criteria:
            if not criterion.holds & holds:
                node.report(f"there is no such thing as {with_article(self.noun)}")

    def reword(self, place: str | None = None) -> None:
        """Writes its texts. `place` takes the place of the words for whose they are and where."""
        self.noun = self._phrase(_ONE, place)
        self.plural = self.group = self._phrase(_SEVERAL, place)
        each = self._phrase(_EACH, place)
        self.text = f"each {each}"
        of, among = self.of, self.among
        if of is not None and each == f"creature and player on {possessive(of.one())} side":
            controls = controlled_by("you" if of.is_you else "they")
            self.text = f"{of.text} and each creature {controls}"
        elif among is not None and not among.group:
            self.text, self.group = f"{among.text} (if it is {self.sort()})", ""
        elif pool := self._named_pool():
            where = f" that is {self._place(_ONE)}" if self.has_zones else ""
            excluded = "" if self.excluded is None else f" other than {self.excluded.together()}"
            self.text = f"each of {pool}{where}{excluded}"
            self.group = self.group if where else f"{pool}{excluded}"

    def with_holder(self, holder: str) -> dict[str, str]:
        """Its texts for one and for all, each with what it becomes if it says whose they are."""
        if self._place(_ONE):
            return {}
        one = with_article(self._phrase(_ONE, holder))
        return {with_article(self.noun): one, self.plural: self._phrase(_SEVERAL, holder)}

    def _only_test(self, other: Things) -> Criterion | None:
        """That of a filter which adds just one to this one's noun, in words that follow it."""
        if not isinstance(other, Filter) or len(other.criteria) != 1 or other.excluded is not None:
            return None
        only = other.criteria[0]
        is_alike = other.kinds == self.kinds and not other._place(_ONE)
        return only if is_alike and only.after and not isinstance(only, AnyOf) else None

    def _shorten_alternatives(self) -> None:
        """Rewords an "or" of like filters, as in "whose cost is 1 or 3"."""
        for either in self.criteria:
            if not isinstance(either, AnyOf) or not either.patterns:
                continue
            found = [self._only_test(pattern) for pattern in either.patterns]
            tests = [test for test in found if test is not None]
            if len(tests) < len(found) or any(test.after_several for test in tests):
                continue
            opening = tests[0].opening if len({test.opening for test in tests}) == 1 else ""
            if opening or len(self.criteria) == 1:  # Or else its "or" would meet an "and".
                endings = [test.after.removeprefix(opening) for test in tests]
                either.after = either.after_several = opening + listed(endings, "or")

    def _exception(self, excluded: Things, form: i64) -> str:
        only = self._only_test(excluded)
        if only is not None:
            several = only.after_several or only.after
            return f"those {several}" if form == _SEVERAL else f"one {only.after}"
        is_one = isinstance(excluded, Filter) and form != _SEVERAL
        return excluded.one() if is_one else excluded.together()

    def sort(self) -> str:
        """What one must be, besides being `among` some things."""
        return with_article(self._phrase(_ONE, None, True))

    def _named_pool(self) -> str:
        """The text for the cards that it picks from, if it asks no more than where they are."""
        is_any_card = self.kind_words == ["card"] and self.of is None
        if not is_any_card or len(self.criteria) != 1:
            return ""
        only, among = self.criteria[0], self.among
        if isinstance(only, AnyOf) and not any(isinstance(p, Filter) for p in only.patterns):
            return listed([each.together() for each in only.patterns]) * self.has_zones
        return "" if among is None else among.group

    def call_theirs(self, player: str) -> None:
        of = self.of
        if of is not None and of.text == player and (self._is_held() or self._is_in_a_pile()):
            held = controlled_by("they", self.kinds[0].holding)
            self.reword(held if self._is_held() else inside("their", self.zones[0]))

    def call_played(self) -> None:
        """Rewords it for cards that are yet to be played."""
        of = self.of
        if of is not None and self._is_held() and self.kinds[0].holding == "control":
            self.reword(controlled_by(of.text if isinstance(of, Filter) else of.one(), "play"))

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

    def is_whole_hand(self) -> bool:
        """Whether it finds every card in some hands, whatever they are."""
        zone = self.zone
        is_all = not self.criteria and self.excluded is None and self.kind_words[:1] == ["card"]
        return is_all and zone is not None and zone.is_hand()

    def _is_in_a_pile(self) -> bool:
        """Whether its text names one zone that each player has."""
        zone = self.zone
        is_named = self.among is None or self.has_zones
        return zone is not None and not zone.shared and not self.anywhere and is_named

    def _is_held(self) -> bool:
        """Whether its text says who controls them. Nobody controls a player."""
        is_piled = self._is_in_a_pile() or self._is_in_piles()
        return self.of is not None and not self.players and not is_piled

    def _spans_zones(self) -> bool:
        return len(self.zones) > 1 and self.has_zones

    def _is_in_piles(self) -> bool:
        return self._spans_zones() and not any(z.shared for z in self.zones)

    def _nouns(self, form: i64) -> str:
        singular = [kind.noun for kind in self.kinds]
        if self.kinds[0].goes_by_subtype and len(singular) == 1 and self._has_subtype():
            singular = []
        if (self._is_in_a_pile() or self._is_in_piles()) and self.kind_words[:1] != ["card"]:
            return f"{listed(singular, 'or')} {'cards' if form == _SEVERAL else 'card'}".lstrip()
        if form == _ONE or not singular:
            return listed(singular, "or")
        if form == _SEVERAL:
            return listed([kind.plural for kind in self.kinds])
        return listed([noun.replace(" or ", " and ") for noun in singular])

    def _has_subtype(self) -> bool:
        return any(isinstance(each, HasSubtype) for each in self.criteria)

    def _place(self, form: i64, with_holder: bool = True) -> str:
        """Whose they are, and where."""
        zone, of = self.zone, self.of
        if self._is_in_a_pile() or self._is_in_piles():
            whose = "any" if form == _SEVERAL else "a"
            if of is not None:
                whose = possessive(of.one() if form == _ONE else of.text)
            return f"{self.preposition} {whose} {listed([each.text for each in self.zones], 'or')}"
        words: list[str] = []
        if of is not None and with_holder:
            side = f"on {possessive(of.one())} side"
            holder = of.text if isinstance(of, Filter) else of.one()
            is_late = holder == "you" and self._spans_zones() and len(self.criteria) > 0
            held = "that " * is_late + controlled_by(holder, self.kinds[0].holding)
            words.append(side if self.players else held)
        is_named = not self.anywhere and (self.among is None or self.has_zones)
        is_unusual = zone is not self.kinds[0].zone or self.among is not None
        if zone is not None and zone.shared and is_unusual and is_named:
            words.append(inside("", zone))
        elif self._spans_zones():
            places = listed([inside("a", each) for each in self.zones], "or")
            words.append("in any zone" if self.is_anywhere else places)
        return " ".join(words)

    def _phrase(self, form: i64, place: str | None, is_sort: bool = False) -> str:
        excluded = None if self.is_other else self.excluded
        criteria = [each for each in self.criteria if not (is_sort and isinstance(each, Among))]
        words = ["other" * self.is_other, self.adjective, *[each.before for each in criteria]]
        if isinstance(excluded, Filter) and excluded.noun == excluded.kinds[0].noun:
            words.append(f"non-{excluded.noun}")
            excluded = None
        nouns = self._nouns(form)
        head = " ".join([word for word in [*words, nouns] if word])
        words = [head + "s" * (form == _SEVERAL and not nouns), *[c.beside for c in criteria]]
        tests = [(form == _SEVERAL and each.after_several) or each.after for each in criteria]
        after = " and ".join([test for test in tests if test])
        if after.startswith("with "):
            after = after.replace(" and with ", " and ")
        where = self._place(form) if place is None else place
        words += [after, where] if self._is_in_a_pile() or self._spans_zones() else [where, after]
        if excluded is not None:
            words.append(f"other than {self._exception(excluded, form)}")
        return " ".join([word for word in words if word])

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
        of, among = self.of, self.among
        if among is not None and not among.group:
            yes, no = ("", "not ") if self.has_zones else ("still there as ", "not there as ")
            return f"{is_(among.text)} {yes}{self.sort()}", f"{is_(among.text)} {no}{self.sort()}"
        if of is not None and not isinstance(of, Filter) and self._is_held():
            noun = self._phrase(_ONE, self._place(_ONE, False))
            controls = does(of.one(), self.kinds[0].holding)
            some = f"{controls} {with_article(noun)}"
            if of.none():  # There are several, and none of them does.
                return some, f"{does(of.none(), self.kinds[0].holding)} {with_article(noun)}"
            return some, f"{controls} no {noun}"
        zone = self.zone
        is_stacked = zone is not None and zone.name == "stack" and zone is self.kinds[0].zone
        where = " on the stack" if is_stacked else ""
        return f"there is {self.one()}{where}", f"there is no {self.noun}{where}"

    def one(self) -> str:
        among = self.among
        return self.text if among is not None and not among.group else with_article(self.noun)

    def none(self) -> str:
        return f"no {self.noun}" if self.group else ""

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

    def by_age(self, world: World, frame: Frame, latest: bool) -> list[i64]:
        refs = self.select(world, frame)
        is_open = all(zone.sight == PUBLIC for zone in self.zones)
        return sorted(refs) if is_open else refs  # A hidden card's ref does not tell its age.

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


def _kind_words(node: Node) -> list[str]:
    """A kind that is both cards and players, as "any" is, counts as its two parts."""
    kinds = node.vocabulary.kinds
    words: list[str] = []
    for word in [item.word() for item in node.items()]:
        kind = kinds.get(word)
        if kind is not None and kind.players and kind.types:
            alike = [name for name in kinds if name != word and kinds[name].types == kind.types]
            words += [*alike[:1], "player"] if alike else [word]
        else:
            words.append(word)
    return words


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
    if node.has("all"):  # Here it says no more than "is" does.
        node["all"].parsed.key = "is"
    return node.things() if is_selector else read_filter(node, None, anywhere)
