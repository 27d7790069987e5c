"""Selectors: the words and forms that say whom or what an effect concerns."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries import filters
from spellstack.effects.queries.filters import Filter
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import belonging_to
from spellstack.effects.syntax.moved_cards import followed
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import PLAIN, SELECTOR, Form, Node, one_key
from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS, StoreThings, Things
from spellstack.effects.syntax.scope import OPPONENT, group_of, refer, refer_to_role
from spellstack.effects.syntax.shapes import unknown_word
from spellstack.effects.syntax.words import SEAT, SOURCE, SUBJECT, TOO_EARLY, Role
from spellstack.kernel.events import Event
from spellstack.kernel.programs import EMPTY, READS_EVENT_THINGS, READS_SOURCE, Frame
from spellstack.kernel.refs import MAX_SEATS, NOBODY, STACK, is_seat, pile_of
from spellstack.kernel.world import World
from spellstack.text import quoted

_JUST: Final = [[seat] for seat in range(MAX_SEATS)]


def just(ref: i64) -> list[i64]:
    if ref == NOBODY:
        return EMPTY
    return _JUST[ref] if is_seat(ref) else [ref]


@mypyc_attr(allow_interpreted_subclasses=True)
class SingleThing(Things):
    """A selector of at most one thing."""

    def select(self, world: World, frame: Frame) -> list[i64]:
        return just(self.first(world, frame))

    def includes(self, world: World, frame: Frame, ref: i64) -> bool:
        return ref != NOBODY and (ref == self.first(world, frame) or self.became(world, frame, ref))


@final
class You(SingleThing):
    def __init__(self) -> None:
        super().__init__("you", PLAYERS)
        self.is_you = True

    def first(self, world: World, frame: Frame) -> i64:
        return frame.controller


@final
class ActivePlayer(SingleThing):
    def first(self, world: World, frame: Frame) -> i64:
        return world.active


@final
class Itself(SingleThing):
    def __init__(self, name: Name) -> None:
        super().__init__(name.first, OBJECTS, name)
        self.is_yours = True

    def first(self, world: World, frame: Frame) -> i64:
        return frame.source


@final
class Host(SingleThing):
    def first(self, world: World, frame: Frame) -> i64:
        source = world.last_known(frame.source)
        return NOBODY if source is None else source.host


@final
class Affected(SingleThing):
    def first(self, world: World, frame: Frame) -> i64:
        world.has_read_stat = True  # So that no amount is kept for the next thing.
        return world.reading_of


@final
class ItemUnder(SingleThing):
    def first(self, world: World, frame: Frame) -> i64:
        stack = world.stack
        item = world.find(frame.item)
        while item is not None and pile_of(item.ref) != STACK:
            item = world.find(item.host)  # It is a part of a fused item.
        # A play that is still being drafted will land on what is now the top.
        position = len(stack) if item is None else world.position_of(item.ref)
        return stack[position - 1].ref if position > 0 else NOBODY


@final
class EventPart(SingleThing):
    def __init__(self, role: Role, text: str, name: Name | None) -> None:
        super().__init__(text, role.holds, name)
        self.part = role.part

    def first(self, world: World, frame: Frame) -> i64:
        event = frame.event
        if event is None:
            return NOBODY
        return part_of(event, self.part)


def part_of(event: Event, part: i64) -> i64:
    if part == SEAT:
        return event.seat
    if part == SUBJECT:
        return event.subject
    return event.source if part == SOURCE else event.target


@final
class Opponents(Things):
    def __init__(self, are_several: bool) -> None:
        super().__init__("each opponent" if are_several else "the opponent", PLAYERS)
        self.group = "your opponents" if are_several else ""

    def select(self, world: World, frame: Frame) -> list[i64]:
        return [seat for seat in world.seats_from(world.active) if seat != frame.controller]

    def includes(self, world: World, frame: Frame, ref: i64) -> bool:
        return is_seat(ref) and ref != frame.controller and not world.is_out(ref)

    def one(self) -> str:
        return "an opponent" if self.group else self.text

    def none(self) -> str:
        return "no opponent" if self.group else ""


@final
class Local(Things):
    def __init__(self, slot: i64, text: str, holds: i64, name: Name | None = None) -> None:
        super().__init__(text, holds, name)
        self.slot = slot

    def select(self, world: World, frame: Frame) -> list[i64]:
        refs = frame.slots[self.slot]
        return followed(world, frame, refs, True) if frame.moves else refs


@final
class ControllersOrOwners(Things):
    """The controllers, or the owners, of some things."""

    def __init__(self, node: Node) -> None:
        self.owners = node.has("owner_of")
        self.held = node["owner_of" if self.owners else "controller_of"].things()
        role = "owner" if self.owners else "controller"
        super().__init__(belonging_to(self.held.text, role), PLAYERS)

    def select(self, world: World, frame: Frame) -> list[i64]:
        seats: list[i64] = []
        for ref in self.held.select(world, frame):
            obj = world.last_known(ref)
            seat = ref if obj is None else (obj.owner if self.owners else obj.controller)
            if is_seat(seat) and seat not in seats:
                seats.append(seat)
        return seats


@final
class Linked(Things):
    """What some items target or come from, or what some cards are attached to."""

    def __init__(self, node: Node) -> None:
        self.link: str = next(iter(node.value)).removesuffix("_of")
        self.of = node[f"{self.link}_of"].objects()
        text = belonging_to(self.of.text, self.link)
        super().__init__(text, OBJECTS if self.link == "source" else BOTH)
        several = self.of.group and f"the {self.link}s of {self.of.group}"
        self.group = text if self.link == "targets" else several

    def select(self, world: World, frame: Frame) -> list[i64]:
        refs: list[i64] = []
        for ref in self.of.select(world, frame):
            obj = world.last_known(ref)
            item = None if obj is None else obj.frame
            if obj is not None and self.link == "host":
                refs.append(obj.host)
            elif item is not None:
                refs += item.targets() if self.link == "targets" else [item.source]
        return [ref for ref in dict.fromkeys(refs) if ref != NOBODY]


@final
class TopCards(Things):
    def __init__(self, node: Node) -> None:
        self.count = node["top"].effect_amount()
        self.of = node.get("of", "you").players()
        self.deck = node.vocabulary.rules.deck
        super().__init__("", OBJECTS)
        self._reword(belonging_to(self.of.text, "deck"))
        self.zone, self.is_own = self.deck, self.of is YOU
        self.kind_words = ["card"]

    def _reword(self, deck: str) -> None:
        count = self.count
        self.text = f"the top {'card' if count.literal == 1 else count.of('cards')} of {deck}"
        if count.is_phrase():
            self.text = f"{count.many('card', 'cards')} from the top of {deck}"
        self.group = "" if count.literal == 1 else self.text

    def call_theirs(self, player: str) -> None:
        if self.of.text == player:
            self._reword("their deck")

    def select(self, world: World, frame: Frame) -> list[i64]:
        count = self.count.value(world, frame)
        refs: list[i64] = []
        for seat in self.of.seats(world, frame):
            deck = world.cards(self.deck, seat)
            for depth in range(min(count, len(deck))):
                refs.append(deck[-1 - depth].ref)
        return refs


@final
class ByAge(Things):
    """The first or last to have come to their zones, or to have had an event happen to them."""

    def __init__(self, node: Node) -> None:
        self.word = node.one_key_of(["oldest", "newest"])
        self.count = node[self.word].quantity()
        among = self.among = filters.read_pattern(node["of"])
        count = "" if self.count.literal == 1 else f" {self.count.text}"
        super().__init__(f"the {self.word}{count} of {among.together()}", among.holds)
        if isinstance(among, Filter):
            self.text = f"the{count} {self.word} {among.plural if count else among.noun}"
        self.group = self.text if count else ""
        self.zone, self.is_outside = among.zone, among.is_outside
        self.is_yours, self.is_own = among.is_yours, among.is_own
        self.kind_words = among.kind_words

    def select(self, world: World, frame: Frame) -> list[i64]:
        refs = self.among.by_age(world, frame, self.word == "newest")
        count = min(max(self.count.value(world, frame), 0), len(refs))
        return refs[:count] if self.word == "oldest" else refs[len(refs) - count :]


YOU: Final = You()

WORDS: Final[dict[str, Things]] = {
    "you": YOU,
    "opponent": Opponents(False),
    "active_player": ActivePlayer("the active player", PLAYERS),
    "host": Host("its host", BOTH),
    "under": ItemUnder("the item under it", OBJECTS),
}
NOTES: Final = {
    "you": "The effect's controller.",
    "opponent": "The other player; with more seats, each of the others. In Metamancers, see M61.",
    "active_player": "The player whose turn it is.",
    "host": "What this card is attached to or waits on.",
    "under": "The item under this one on the stack.",
}
ABOUT_SELF: Final = "This card."
# What else the plain form reads: each with its description and an example.
SPELLINGS: Final = [
    ("a name", "A target, or what `as` or a cost has named.", '"victim"'),
    ("`affected`", "In a static ability's amount or `if`: what it applies to.", '"affected"'),
    ("`event.KEY`", "A part of the event that the ability waited for.", '"event.to"'),
]


def _kept_part(node: Node, word: str) -> Things | None:
    """A part of the event that set off the effect which sets up this ability."""
    if (earlier := node.scope.earlier_event()) is None:
        return None
    part = selector_named(node.within(earlier), word)
    kept = node.unused(word)
    name = Name(node.local(kept, part.holds), part.holds, is_yours=part.is_yours)
    name.is_outside, name.is_you = part.is_outside, part.is_you
    earlier.prepare(StoreThings(node.where(kept), name.slot, part))
    node.scope.read(name)
    return Local(name.slot, part.text, part.holds, name)


def selector_named(node: Node, word: str) -> Things:
    scope = node.scope
    names = node.names()
    if word in names:
        name = names[word]
        node.refuse_type(word, name)
        if not name.holds:
            node.fail(f"{quoted(word)} is a number, and things are needed here")
        scope.read(name)
        local = Local(name.slot, refer(scope, name), name.holds, name)
        local.group = group_of(name, local.text)
        return local
    if word == "affected" and scope.is_static:
        return Affected("it", BOTH)
    if scope.is_global and word in ("self", "you", "opponent", "host", "under"):
        node.fail(f"a global ability is nobody's and on no card, so {quoted(word)} means nothing")
    if word == "self":
        scope.reads |= READS_SOURCE
        return Itself(scope.itself)
    event = scope.event
    roles = {} if event is None else {f"event.{key}": role for key, role in event.roles.items()}
    if word in roles:
        scope.reads |= READS_EVENT_THINGS
        role, called = roles[word], scope.referred.get(word.removeprefix("event."))
        if role.is_late and scope.replacing:
            node.note(notes.IDLE, TOO_EARLY)
        text = role.referred if called is None else refer_to_role(scope, called)
        return EventPart(role, text, called)
    if word.startswith("event.") and (kept := _kept_part(node, word)) is not None:
        return kept
    if word.startswith("event.") and event is None:
        node.fail(f"{quoted(word)} means nothing here: this ability waits for no event")
    words = node.vocabulary.selectors
    kind = word.removeprefix("each_").removeprefix("every_").removeprefix("all_")
    kind = kind if kind in node.vocabulary.kinds else kind.removesuffix("s")
    if kind in node.vocabulary.kinds and word not in words:
        node.fail(f'{quoted(kind)} is a kind: write {{"all": {quoted(kind)}}}, or name a target')
    if word not in words:
        node.refuse_outer_name(word)
        known = [*names, *roles, *words, "self"]
        raise unknown_word(node.path, "target or selector", word, known)
    if not isinstance(words[word], (You, Opponents, ActivePlayer)):
        scope.reads |= READS_SOURCE
    if word == "host":
        is_equipped = "weapon" in scope.card.subtypes
        return Host("the bearer" if is_equipped else belonging_to(scope.itself.first, "host"), BOTH)
    if word == "under":
        return ItemUnder(f"the item under {scope.itself.first}", OBJECTS)
    return node.vocabulary.selector(node, word)


def selector_data(node: Node, word: str) -> object:
    """For bots, a name comes with the kinds of thing that it holds."""
    name = None if word == OPPONENT else node.names().get(word)
    if name is None:
        return word
    return {"name": name.word, "is": name.kinds} if name.kinds else {"name": name.word}


def _word(node: Node) -> Things:
    word = node.word()
    node.means(selector_data(node, word))
    return selector_named(node, word)


def _all(node: Node) -> Things:
    return Filter(node, node["all"])


def relation(key: str, build: Callable[[Node], Things], about: str, example: str) -> Form:
    """A selector that finds things by way of others."""
    return one_key(SELECTOR, key, build, shapes.THINGS, about, example)


def _by_age(key: str, about: str) -> Form:
    fields = {key: shapes.AMOUNT, "of": shapes.FILTER_OR_THINGS.needed("The cards.")}
    return Form(SELECTOR, key, ByAge, about, fields, f'{{"{key}": 1, "of": "creature"}}')


FORMS: Final[list[Form]] = [
    Form(SELECTOR, PLAIN, _word, "A target's name, or a word such as you, opponent or self."),
    Form(
        SELECTOR,
        "all",
        _all,
        "All that a filter finds. It has the filter's keys, with `all` for `is`.",
        {"all": filters.KINDS, **filters.FIELDS},
        '{"all": "creature", "of": "opponent"}',
    ),
    Form(
        SELECTOR,
        "top",
        TopCards,
        "The top cards of your deck, or with `of` another's.",
        {"top": shapes.AMOUNT, "of": shapes.THINGS.optional("Whose deck; yours by default.")},
        '{"top": 2, "of": "opponent"}',
    ),
    _by_age("oldest", "So many of the cards in `of` as came first: the left of a hand or a row."),
    _by_age("newest", "Those that came last, such as the top of a pile or the last spell played."),
    relation("controller_of", ControllersOrOwners, "Who controls them.", '"victim"'),
    relation("owner_of", ControllersOrOwners, "Who owns them.", '"victim"'),
    relation("targets_of", Linked, "What these items are aimed at.", '"it"'),
    relation("source_of", Linked, "The cards that these items come from.", '"it"'),
    relation("host_of", Linked, "What these cards are attached to.", '"victim"'),
]
