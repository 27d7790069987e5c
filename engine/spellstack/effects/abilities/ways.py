"""The ways in which a card can be played: each of its faces, as usual or by a permission (K28)."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.permissions import (
    PERMITTED,
    TERMS,
    Permission,
    card_draft,
    cards_to_play,
)
from spellstack.effects.abilities.played_copies import MakeCopies, RemoveCopies
from spellstack.effects.queries.amounts import AnyNumber
from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.pickers import LocalChoice, are_alike, has_copy
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import number_word, told_to
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HELP, OBJECTS, Block, Effect, LocalOp, Things
from spellstack.effects.verbs import pools
from spellstack.effects.verbs.branches import DECLINED
from spellstack.effects.verbs.define import NAME, verb
from spellstack.effects.verbs.pools import CardSource
from spellstack.kernel.alterations import face_up_card, knows_face, restore_face, show_face
from spellstack.kernel.choices import Commit, complete_at_random, random_index, set_ops, unmet
from spellstack.kernel.events import Event, record
from spellstack.kernel.hooks import TRANSIENT
from spellstack.kernel.knowledge import reveal
from spellstack.kernel.objects import COPY, FACE_DOWN, Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, NUMBERS, Frame, Locals, Op, Program
from spellstack.kernel.refs import (
    NOBODY,
    NUMBER,
    PASS,
    PICK,
    PLAY,
    STACK,
    is_seat,
    make_option,
    pile_of,
    value_of,
)
from spellstack.kernel.world import World
from spellstack_wire.views import Option

USUAL: Final = "usual"


def _faces(world: World, obj: Obj) -> list[Card]:
    card = face_up_card(obj)
    can_cover = card.cover and not obj.flags & (FACE_DOWN | COPY)
    others = [*card.faces, card.cover] if can_cover else card.faces
    faces = [card, *[world.config.cards[face] for face in others]]
    return [face for face in faces if face.program is not None]


def _has_one_down(world: World, seat: i64, card: Card) -> bool:
    """Whether a seat may have only one of a card face down, and has."""
    held = world.play + world.stack if card.is_one_face_down else []
    covered = [obj for obj in held if obj.controller == seat and obj.flags & FACE_DOWN]
    return any(face_up_card(obj) is card for obj in covered)


def _terms(world: World, seat: i64, obj: Obj, face: Card, given: Frame, stamp: i64) -> Frame:
    permission = cast(Permission, given.program)
    frame = given.copy()
    frame.controller = seat
    frame.set(permission.played, [obj.ref])
    frame.set(permission.way, [world.config.card_ranks[face.id], 1, stamp])
    if permission.name_slot != NOBODY:
        frame.set_one(permission.name_slot, 1)
    return frame


def _permitted(world: World, seat: i64, obj: Obj, face: Card) -> list[Frame]:
    """With the face showing: the permissions that cover it, their conditions and timing aside."""
    zone = world.config.pile_zones[pile_of(obj.ref)]
    found: list[Frame] = []
    for each in face.alternatives if obj.controller == seat else []:
        own = cast(Permission, each)
        if zone in own.from_zones or (not own.from_zones and zone is rules_of(world).hand):
            found.append(_terms(world, seat, obj, face, own.start(seat, obj.ref), TRANSIENT))
    for hook in world.hooks[PERMITTED]:
        permission = cast(Permission, hook.ability)
        cards = permission.cards
        if cards is None or hook.used_up(world) or not world.spend_effort(1):
            continue
        is_theirs = permission.who.includes(world, hook.frame, seat)
        if is_theirs and cards.includes(world, hook.frame, obj.ref):
            found.append(_terms(world, seat, obj, face, hook.frame, hook.stamp))
    return found


def _attempts(world: World, seat: i64, obj: Obj, given: Frame | None) -> list[Frame]:
    """The drafts that a seat may try now. `given` is the permission of an effect that asks."""
    rules = rules_of(world)
    drafts: list[Frame] = []
    if pile_of(obj.ref) in (PLAY, STACK) or not knows_face(obj, seat):
        return drafts
    for face in _faces(world, obj):
        if face.id == face_up_card(obj).cover and _has_one_down(world, seat, face_up_card(obj)):
            continue
        held = show_face(world, obj.ref, face)
        is_timely = given is not None or rules.is_time_for(world, seat, face)
        if given is not None:
            offers = [_terms(world, seat, obj, face, given, TRANSIENT)]
            cards = cast(Permission, given.program).cards
            offers = offers if cards is None or cards.includes(world, given, obj.ref) else []
        else:
            offers = _permitted(world, seat, obj, face)
            if is_timely and rules.is_in_reach(world, seat, obj, face):
                drafts.append(cast(Program, face.program).start(seat, obj.ref))
        for terms in offers:
            permission = cast(Permission, terms.program)
            is_new = not any(_is_same(world, terms, other) for other in drafts)
            if is_new and (is_timely or permission.any_time) and permission.holds(world, terms):
                drafts.append(terms)
        restore_face(world, held)
    return drafts


def _is_same(world: World, one: Frame, other: Frame) -> bool:
    """Two copies of a card that allow the same thing are one choice, unless either could pay."""
    if one.program is not other.program or not isinstance(one.program, Permission):
        return False
    way = one.program.way
    could_pay = one.program.commit > 1 and len(world.present([one.source, other.source])) == 2
    return one.number(way) == other.number(way) and (one.source == other.source or not could_pay)


def ways(world: World, seat: i64, obj: Obj, given: Frame | None = None) -> list[Frame]:
    """The drafts that could be completed."""
    drafts = [frame for frame in _attempts(world, seat, obj, given) if unmet(world, frame) is None]
    for number, frame in enumerate(drafts, 1):
        if isinstance(frame.program, Permission):
            rank, _, stamp = frame.slots[frame.program.way]
            frame.set(frame.program.way, [rank, number, stamp])
    return drafts


def _in_question(world: World, seat: i64) -> list[Obj]:
    """The cards that some way may cover."""
    found: dict[int, Obj] = {}
    for pile in world.piles[PLAY + 1 :]:
        world.effort += len(pile) >> 2
        for obj in pile:
            card = obj.card if obj.altered is None else face_up_card(obj)
            if obj.controller == seat and (card.faces or card.cover or card.alternatives):
                found[obj.ref] = obj
    for hook in world.hooks[PERMITTED]:
        cards = cast(Permission, hook.ability).cards
        if cards is not None:
            found.update({obj.ref: obj for obj in cards.searched(world, hook.frame)})
    return [found[ref] for ref in sorted(found)]


def offer_other_ways(world: World, seat: i64, verb_: i64, options: list[i64]) -> None:
    """Adds the cards that can be played, but not as usual. Copies in a pile are offered as one."""
    if not world.config.permits:
        return
    cards = _in_question(world, seat)
    offered = [obj for obj in cards if make_option(verb_, obj.ref) in options]
    for obj in cards:
        found = [] if obj in offered else ways(world, seat, obj)
        if found and not any(_is_twin(world, seat, obj, found, other) for other in offered):
            offered.append(obj)
            options.append(make_option(verb_, obj.ref))


def _is_twin(world: World, seat: i64, obj: Obj, found: list[Frame], other: Obj) -> bool:
    if not are_alike(obj, other):
        return False
    return [each.program for each in found] == [each.program for each in ways(world, seat, other)]


def first_draft(world: World, seat: i64, obj: Obj, given: Frame | None = None) -> Frame:
    """What playing a card begins with. If there are several ways, that is to choose one."""
    program = obj.card.program
    if not world.config.permits and program is not None:
        return program.start(seat, obj.ref)
    drafts = ways(world, seat, obj, given)
    if len(drafts) == 1:
        return drafts[0]
    frame = CHOOSING_WAY.start(seat, obj.ref)
    frame.terms = given
    return frame


def shown_draft(world: World, seat: i64, obj: Obj) -> Frame:
    """The card's own draft in the first of its ways, to tell its option's likely targets."""
    drafts = ways(world, seat, obj) if world.config.permits else []
    if not drafts:
        return cast(Program, obj.card.program).start(seat, obj.ref)
    return card_draft(world, drafts[0]) if isinstance(drafts[0].program, Permission) else drafts[0]


def why_no_way(world: World, seat: i64, obj: Obj, usual: str | None) -> str | None:
    """Why a card cannot be played in any way, given why it cannot in the `usual` one."""
    if usual is None or not world.config.permits:
        return usual
    reasons = [usual] if rules_of(world).is_in_reach(world, seat, obj, obj.card) else []
    if _has_one_down(world, seat, face_up_card(obj)):
        reasons.append("you have one face down already")
    for frame in _attempts(world, seat, obj, None):
        choice = unmet(world, frame)
        if choice is None:
            return None
        reasons.append(choice.obstacle(world, frame))
    return "; or else ".join(dict.fromkeys(reasons)) or usual


def _face_played(world: World, draft: Frame) -> Card:
    played = card_draft(world, draft) if isinstance(draft.program, Permission) else draft
    return world.config.cards[played.program.card]


def way_name(world: World, obj: Obj, draft: Frame, is_given: bool) -> str:
    """The value of a way's option. The permission of an effect that asks `is_given`."""
    own, face, permission = face_up_card(obj), _face_played(world, draft), draft.program
    labels = [] if face is own else ["face_down" if face.id == own.cover else face.id]
    if isinstance(permission, Permission) and not is_given:
        labels.append(permission.label)
    return "_".join(labels) or USUAL


def _drafts_for(world: World, frame: Frame) -> list[Frame]:
    return ways(world, frame.controller, world.get(frame.source), frame.terms)


@final
class ChooseWay(LocalChoice):
    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, number) for number in range(len(_drafts_for(world, frame)))]

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"How will you play {observer.name(frame.source, observer.seat)}?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        world = observer.world
        draft = _drafts_for(world, frame)[value_of(option)]
        obj, permission, face = world.get(frame.source), draft.program, _face_played(world, draft)
        text, allowing = f"play {face.name}", EMPTY
        if face.id == face_up_card(obj).cover:
            text = f"play it face down as {face.name}"
        if isinstance(permission, Permission) and frame.terms is None:
            how = permission.how(world)
            if not permission.is_own and world.find(draft.source) is not None:
                how, allowing = (
                    f"by way of {observer.label(draft.source, observer.seat)}",
                    [draft.source],
                )
            text += f" {how}{permission.summary() and ': '}{permission.summary()}"
        source = observer.thing(frame.source)
        value = way_name(world, obj, draft, frame.terms is not None)
        return Option(self.verb, text, face.id, source, observer.things(allowing), value)


@final
class TakeWay(Commit):
    def run(self, world: World, frame: Frame) -> None:
        world.drop_frame()
        world.schedule(_drafts_for(world, frame)[frame.number(0)])


CHOOSING_WAY: Final = Program("", "way", Locals())
CHOOSING_WAY.voluntary, CHOOSING_WAY.noun = True, "play"
set_ops(
    CHOOSING_WAY,
    [ChooseWay("way", "way", YOU, CHOOSING_WAY.locals.add("way", NUMBERS))],
    TakeWay(),
    [],
)


def _random_draft(world: World, offers: list[Frame]) -> Frame | None:
    """A card's draft with all its choices made by chance, from the frames of its permissions."""
    if not offers:
        return None
    terms = offers[random_index(world, len(offers))]
    if not complete_at_random(world, terms):
        return None
    terms.position += 1  # As if it had run its last op.
    draft = card_draft(world, terms)
    return draft if complete_at_random(world, draft) else None


@final
class OfferPlay(LocalChoice):
    """Its local counts the cards that are played. It asks again if a play is taken back."""

    def __init__(self, node: Node, who: Things, cards: Things, slot: i64) -> None:
        super().__init__(node.where(), "play", who, slot)
        self.cards = cards
        self.amount = node.get("amount", 1).effect_amount()
        self.must = node.flag("must")
        self.permission = Permission(node.within(node.scope.inner()), node.where("terms"), False)
        self.permission.count_slot, self.permission.is_offer = slot, True
        self.is_random = node.flag("random")
        if isinstance(cards, Filter):
            self.permission.cards = cards

    def given(self, frame: Frame) -> Frame:
        given = self.permission.start(frame.controller, frame.source)
        given.inherit(frame)
        return given

    def needed(self, world: World, frame: Frame) -> bool:
        return frame.number(self.slot) < self.amount.value(world, frame)

    def options(self, world: World, frame: Frame) -> list[i64]:
        seat, given = self.seat(world, frame), self.given(frame)
        playable: list[Obj] = []
        for obj in (
            self.cards.searched(world, frame) if world.rules.may_trigger(world, seat) else []
        ):
            if not has_copy(obj, playable) and ways(world, seat, obj, given):
                playable.append(obj)
        options = [make_option(PICK, obj.ref) for obj in playable]
        return options if options and self.must else [PASS, *options]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat = self.seat(world, frame)
        if option == PASS:
            record(world, Event(DECLINED, seat, NOBODY, frame.source))
            return
        obj, given = world.get(value_of(option)), self.given(frame)
        if self.is_random:
            draft = _random_draft(world, ways(world, seat, obj, given))
        else:
            draft = first_draft(world, seat, obj, given)
        if draft is not None:
            frame.repeat()
            world.schedule(draft)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        name = observer.name(frame.source, observer.seat)
        terms = self.permission.summary()
        return f"Choose a card to play by way of {name}{terms and f' ({terms})'}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option("done", "play no more" if frame.number(self.slot) else "play nothing")
        thing = observer.thing(value_of(option))
        text = f"play {observer.label(value_of(option), observer.seat)}"
        return Option(self.verb, text, thing.card, thing, (thing,), intent="help")


@final
class ShowOffer(LocalOp):
    """The player sees what they may play, and has played none of it yet."""

    def __init__(self, path: str, offer: OfferPlay) -> None:
        super().__init__(path, offer.slot)
        self.offer = offer

    def run(self, world: World, frame: Frame) -> None:
        frame.set(self.slot, EMPTY)
        seat = self.offer.seat(world, frame)
        if is_seat(seat):
            reveal(world, [obj.ref for obj in self.offer.cards.objects(world, frame)], 1 << seat)


def _play(node: Node) -> Effect:
    who = one_player(node.get("who", "you")).players()
    before: list[Op] = []
    after: list[Op] = []
    opening = ""
    if node.one_key_of(["on", "card", "copy_of", "pool"]) == "on":
        cards = read_pattern(node["on"])
        cards.mark(HELP)
        if cards.zone is not None and cards.zone.first_pile in (PLAY, STACK):
            node["on"].report('say where the cards are, as in "in": "hand"')
        if node.has("offer"):
            node["offer"].report('an "offer" needs a "pool", or a list of cards')
    else:
        source, made = CardSource(node), node.local("copies", OBJECTS)
        cards, opening = Local(made, f"a copy of {source.text}", OBJECTS), source.opening
        if source.model is not None and source.model.group:
            cards.group = f"the copies that are made of {source.model.group}"
        before = [*source.preludes, MakeCopies(node, made, source, who)]
        after = [RemoveCopies(node.where("remove"), made)]
    slot = node.local("count", 0)
    if node.has("as"):
        number = "the number of cards so played"
        name = node["as"].declare(node["as"].value, 0, number, number)
        slot, name.yes, name.no = name.slot, "a card was so played", "no card was so played"
    offer = OfferPlay(node, who, cards, slot)
    which = cards_to_play(cards)
    if isinstance(cards, Filter) and cards.group:
        which = offer.amount.many(cards.noun, cards.plural)
    elif cards.group:
        which = f"{number_word(offer.amount.text)} of {which}"
    is_limit = offer.amount.literal != 1 and not isinstance(offer.amount, AnyNumber)
    text = f"{who.text} may play {'up to ' * (is_limit and bool(cards.group))}{which}"
    if offer.must:
        text = f"{told_to(who.text, 'play')} {which}"
    offer.permission.text = opening + text + offer.permission.wording(who.text)
    offer.permission.text += "; chance makes all the choices for it" * offer.is_random
    ops = [*before, ShowOffer(node.where("show"), offer), offer, *after]
    return Block(offer.permission.text, ops)


FORMS: Final[list[Form]] = [
    verb(
        "play",
        _play,
        "Lets a player play a card now, from anywhere and whatever its timing. In its terms the "
        "card is `played`. For later, put an `allow` in a `lasting`. With `card`, `copy_of` or "
        "`pool` they play a copy, which ceases to exist unless it enters play as a token.",
        {
            "on": shapes.FILTER_OR_THINGS.optional(
                "The cards among which they choose.", shapes.EXACTLY_ONE
            ),
            **pools.FIELDS,
            "who": shapes.THINGS.optional("The one player who plays; you by default."),
            "amount": shapes.AMOUNT.optional('How many of them at most, or `"any"`; 1 by default.'),
            **TERMS,
            "must": shapes.FLAG.optional("They cannot decline."),
            "random": shapes.FLAG.optional(
                "Chance picks each card's face, modes, targets and payment."
            ),
            "as": NAME.optional("A name for the number of cards that were played."),
        },
        '{"do": "play", "on": {"is": "creature", "in": "hand", "of": "you"}, "cost": {}}',
    )
]
