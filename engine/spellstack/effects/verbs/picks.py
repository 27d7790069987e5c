"""Verbs that give a name to something chosen, rolled or counted in mid-resolution (K16)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries import set_limits
from spellstack.effects.queries.amounts import AnyNumber, LocalAmount
from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.queries.opponents import CHOSEN_OPPONENT, one_player
from spellstack.effects.queries.pickers import Pick
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.queries.set_limits import SetLimits
from spellstack.effects.queries.targets import ChooseMode, ModeEvent
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import (
    capitalised,
    spoken,
    told_to,
)
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import (
    BOTH,
    PLAYERS,
    Amount,
    Block,
    Effect,
    LocalOp,
    StoreAmount,
    StoreThings,
    Things,
)
from spellstack.effects.syntax.words import EventWord, player_role
from spellstack.effects.verbs.define import HOW_MANY, NAME, verb
from spellstack.effects.verbs.jumps import switch
from spellstack.kernel.events import (
    Event,
    EventKind,
    amended_amount,
    notify,
    record,
    record_privately,
)
from spellstack.kernel.knowledge import reveal
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, Frame, Op
from spellstack.kernel.refs import EVERYONE, MAX_AMOUNT, NOBODY, is_seat, pile_of
from spellstack.kernel.world import World

ROLLED: Final = EventKind("roll", "{seat} rolls {amount}.")
CHOSEN: Final = EventKind("choose", "{seat} chooses {subject}.")
CHOSEN_AT_RANDOM: Final = EventKind("choose", "Chance picks {subject}.")
NAMED: Final = ModeEvent("choose", "{seat} chooses {word} for {source}.")
NOTED: Final = EventKind("note", "{seat} notes {amount}.")
HEADS: Final = EventKind("flip", "{seat} flips heads.")
TAILS: Final = EventKind("flip", "{seat} flips tails.")


@final
class ChooseThings(Pick):
    nouns: tuple[str, str] = ("card", "cards")
    limits: SetLimits | None = None

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        refs, limits = super().candidates(world, frame), self.limits
        return (
            refs if limits is None else limits.admitted(world, frame, frame.slots[self.slot], refs)
        )

    def prompt(self, observer: Observer, frame: Frame) -> str:
        missing = self.missing(observer.world, frame)
        if self.up_to and missing > MAX_AMOUNT // 2:
            missing = len(self.candidates(observer.world, frame))
        text = f"{capitalised(self.verb)} {'up to ' if self.up_to else ''}{missing}"
        if self.pool.holds != BOTH:
            text += f" {self.nouns[0] if missing == 1 else self.nouns[1]}"
        if frame.source == NOBODY:
            return f"{text}."
        return f"{text} for {observer.name(frame.source, observer.seat)}."


@final
class PreparePick(LocalOp):
    """Stores a pick's pool: the chooser sees it, and takes it whole if they must."""

    def __init__(self, node: Node, pick: ChooseThings, pool: Things, pool_slot: i64) -> None:
        super().__init__(node.where("lay"), pool_slot)
        self.pick = pick
        self.pool = pool
        self.at_random = node.flag("random")

    def run(self, world: World, frame: Frame) -> None:
        pick = self.pick
        pool = self.pool.current(world, frame) if frame.moves else self.pool.select(world, frame)
        refs = [ref for ref in pool if is_seat(ref) or world.find(ref) is not None]
        world.effort += len(refs)
        wanted = pick.wanted(world, frame)
        depth = len(refs) if pick.by_position and self.pool.zone is rules_of(world).deck else 0
        limits = pick.limits
        if self.at_random:
            picked: list[i64] = []
            while len(picked) < wanted and world.spend_effort(0):
                refs = refs if limits is None else limits.admitted(world, frame, picked, refs)
                if not refs:
                    break
                picked.append(refs.pop(world.chance.roll(len(refs)) - 1))
            frame.set(pick.slot, picked)
            frame.begin_secret(pick.slot, 0, depth)
            return
        seat = pick.seat(world, frame)
        frame.begin_secret(pick.slot, 1 << seat if is_seat(seat) else 0, depth)
        if is_seat(seat):
            refs = reveal(world, refs, 1 << seat)
        frame.set(self.slot, refs)
        is_forced = wanted >= len(refs) and not pick.up_to and limits is None
        frame.set(pick.slot, refs if is_forced else EMPTY)


def pick_ops(
    node: Node,
    verb_: str,
    who: Things,
    pool: Things,
    count: Amount,
    name: Name,
    limits: SetLimits | None = None,
) -> list[Op]:
    """Fills a name from a pool: by a player's choice, or if the node says "random", by chance."""
    pool_slot = node.local("pool", pool.holds)
    wanted = node.local("wanted", 0)
    shown = Local(pool_slot, pool.text, pool.holds)
    pick = ChooseThings(node.where("pick"), verb_, who, shown, name)
    pick.count, pick.up_to = LocalAmount(wanted, count.text), node.has("up_to")
    pick.nouns, pick.limits = _nouns_for(pool), limits
    pick.by_position = not isinstance(pool, Filter)
    node.scope.card.locals.secrets[name.slot] = node.local("secret", 0)
    store = StoreAmount(node.where("count"), wanted, count)
    prepare = PreparePick(node, pick, pool, pool_slot)
    if prepare.at_random:
        return [store, prepare]
    return [store, prepare, pick, ClearLocal(node.where("clear"), pool_slot)]


@final
class ClearLocal(LocalOp):
    def run(self, world: World, frame: Frame) -> None:
        frame.set(self.slot, EMPTY)


@final
class AnnouncePick(LocalOp):
    """A choice among things in the open is made in the open. Of others, all learn how many,
    and only the chooser which."""

    def __init__(self, node: Node, who: Things, slot: i64) -> None:
        super().__init__(node.where("announce"), slot)
        self.who = who
        self.kind = CHOSEN_AT_RANDOM if node.flag("random") else CHOSEN

    def run(self, world: World, frame: Frame) -> None:
        seat = self.who.first(world, frame)
        for ref in frame.slots[self.slot]:
            is_open = is_seat(ref) or world.config.pile_observers[pile_of(ref)] == EVERYONE
            public = Event(self.kind, seat, ref if is_open else NOBODY, frame.source)
            if is_open or self.kind is CHOSEN_AT_RANDOM or world.config.revision == 1:
                record(world, public)
            else:
                record_privately(world, Event(self.kind, seat, ref, frame.source), public)


def counted(node: Node, pool: Things, count: Amount) -> str:
    """Such as "a creature" and "up to 2 of the top 3 cards of your deck"."""
    up_to = node.has("up_to")
    if not isinstance(pool, Filter):
        text = f"{'one' if count.literal == 1 else count.text} of {pool.together()}"
    elif up_to and count.literal == 1:
        text = f"one {pool.noun}"
    else:
        text = count.many(pool.noun, pool.plural)
    return f"up to {text}" if up_to and not isinstance(count, AnyNumber) else text


def read_count(node: Node) -> Amount:
    return node.get("up_to" if node.has("up_to") else "amount", 1).effect_amount()


def _nouns_for(things: Things) -> tuple[str, str]:
    """One word for one of them, and one for several."""
    noun = "player" if things.holds == PLAYERS else "card"
    if isinstance(things, Filter):
        noun = things.kind_noun()
        if noun == things.kinds[0].noun:
            return noun, things.kinds[0].plural
    return noun, f"{noun}s"


def _choose(node: Node) -> Effect:
    who = one_player(node.get("who", "you")).players()
    if isinstance(who, Filter):
        node["who"].report('one player chooses: to have several do so, put this in a "for_each"')
    pool = read_pattern(node["from"])
    count, limits = read_count(node), set_limits.read_limits(node)
    noun, nouns = _nouns_for(pool)
    chosen = f"{'the' if count.literal == 1 else 'each'} chosen {noun}"
    name = node["as"].declare(node["as"].value, pool.holds, chosen, chosen)
    name.zone, name.is_yours, name.is_outside = pool.zone, pool.is_yours, pool.is_outside
    name.kinds = pool.kind_words
    name.is_own, name.plural = pool.is_own, "" if count.literal == 1 else f"chosen {nouns}"
    if not who.is_you:
        pool.call_theirs("that opponent" if who.text == CHOSEN_OPPONENT else who.text)
    picked = counted(node, pool, count)
    if node.flag("random"):
        picked = f"at random {picked}" if picked.count(" ") > 3 else f"{picked} at random"
    text = f"{told_to(who.text, 'choose')} {picked}"
    text += "" if limits is None else f", {limits.text}"
    ops = pick_ops(node, "choose", who, pool, count, name, limits)
    return Block(text, [*ops, AnnouncePick(node, who, name.slot)])


def settle_roll(world: World, seat: i64, source: i64, thrown: i64) -> i64:
    """The result of a player's roll, once cards have changed it. It is not logged."""
    if not world.hooks[ROLLED.before] and not world.hooks[ROLLED.after]:
        return thrown
    event = Event(ROLLED, seat, NOBODY, source, thrown)
    result = amended_amount(world, event)
    notify(world, event.with_amount(result))
    return result


@final
class Roll(Effect):
    def __init__(self, node: Node) -> None:
        self.sides = node.get("sides", 6).number()
        if self.sides < 2:
            node["sides"].reject("a die has at least 2 sides")
        self.slot = node["as"].declare(node["as"].value, 0, "the roll", "the roll").slot
        die = "a die" if self.sides == 6 else f"a die with {self.sides} sides"
        super().__init__(node.where(), f"roll {die}")

    def run(self, world: World, frame: Frame) -> None:
        result = settle_roll(world, frame.controller, frame.source, world.chance.roll(self.sides))
        frame.set_one(self.slot, result)
        record(world, Event(ROLLED, frame.controller, NOBODY, frame.source, result))


@final
class Flip(LocalOp):
    def run(self, world: World, frame: Frame) -> None:
        side = world.chance.roll(2)
        frame.set_one(self.slot, side)
        event = Event(HEADS if side == 1 else TAILS, frame.controller, NOBODY, frame.source)
        if world.config.revision > 1:
            event.amount = side
        record(world, event)


def _flip(node: Node) -> Effect:
    slot = node.local("side", 0)
    text = "flip a coin"
    branches: list[list[Op]] = []
    for side in ("heads", "tails"):
        effects = node.get(side, []).effects()
        branches.append(effects.ops)
        if effects.ops:
            text += f"; on {side}, {effects.clause}"
    return Block(text, [Flip(node.where(), slot), *switch(node.where(), slot, branches)])


@final
class NoteAmount(Effect):
    """The number is made public: it may come from hidden cards, and a sample keeps it (K26)."""

    def __init__(self, node: Node) -> None:
        self.amount = node["amount"].amount()
        word = spoken(node["as"].word())
        is_symbol = len(word) == 1 or (len(word) < 4 and word[-1:].isdigit())
        called = word.upper() if is_symbol else f"the {word}"
        self.slot: i64 = node["as"].declare(node["as"].value, 0, called, called).slot
        super().__init__(node.where(), f"note {self.amount.text} as {called}")

    def run(self, world: World, frame: Frame) -> None:
        number = self.amount.value(world, frame)
        frame.set_one(self.slot, number)
        record(world, Event(NOTED, frame.controller, NOBODY, frame.source, number))


def _note(node: Node) -> Effect:
    if node.one_key_of(["amount", "things"]) == "amount":
        return NoteAmount(node)
    things = read_pattern(node["things"])
    noun, nouns = _nouns_for(things)
    called = f"{'each' if things.group else 'the'} noted {noun}"
    name = node["as"].declare(node["as"].value, things.holds, called, called)
    name.zone, name.is_yours, name.is_outside = things.zone, things.is_yours, things.is_outside
    name.kinds = things.kind_words
    name.is_own, name.plural = things.is_own, things.group and f"noted {nouns}"
    return Block(f"note {things.text}", [StoreThings(node.where(), name.slot, things)])


@final
class AnnounceType(LocalOp):
    def __init__(self, path: str, slot: i64, words: list[str]) -> None:
        super().__init__(path, slot)
        self.words = words

    def run(self, world: World, frame: Frame) -> None:
        number = frame.number(self.slot)
        if number:
            event = Event(NAMED, frame.controller, NOBODY, frame.source)
            event.word, event.details = self.words[number - 1], [number]
            record(world, event)


def _choose_type(node: Node) -> Effect:
    key = node.one_key_of(["types", "subtypes"])
    items = node[key].items()
    words = [item.word() for item in items]
    if len(words) < 2 or len(set(words)) < len(words):
        node[key].report("expected two or more different words")
    name = node["as"].declare(node["as"].value, 0, "the chosen type", "the chosen type")
    if key == "types":
        name.types = [_types_meant(item) for item in items]
    else:
        name.subtypes = words
        for item in items:
            item.note(notes.SEEKS_SUBTYPE, item.word())
    node.scope.card.locals.ranges[name.slot] = len(words) + 1
    choice = ChooseMode(node.where(), name.slot, YOU)
    choice.words = words
    choice.texts = [spoken(word) if key == "types" else spoken(word).title() for word in words]
    ops: list[Op] = [
        ClearLocal(node.where("clear"), name.slot),
        choice,
        AnnounceType(node.where("announce"), name.slot, choice.texts),
    ]
    return Block(f"choose a type: {listed(choice.texts, 'or')}", ops)


def _types_meant(node: Node) -> int:
    """As in a filter, where "spell" may take in active spells."""
    card_type = node.look_up(node.vocabulary.types, "card type")
    kind = node.vocabulary.kinds.get(card_type.name)
    return card_type.bit if kind is None else kind.types | card_type.bit


EVENTS: Final[dict[str, EventWord]] = {
    "roll": EventWord(
        ROLLED,
        "{by} roll{by_s} a die",
        {"by": player_role("Who rolls it.")},
        amount=True,
        proposed=True,
        is_sudden=True,
        noun="the result",
        modal="{by} {aux} roll a die",
        total="the total of the dice rolled{by_all_cause}",
        past="{by} rolled a die",
        about="An effect rolls a die. The amount is the result.",
        example='{"when": "roll", "by": "you"}',
    )
}

UP_TO: Final = shapes.AMOUNT.optional('In place of `amount`: that many or fewer, or `"any"`.')

FORMS: Final[list[Form]] = [
    verb(
        "choose",
        _choose,
        "A player, or chance, picks things without targeting them. The chooser sees them all.",
        {
            "from": shapes.FILTER_OR_THINGS.needed("What there is to pick from."),
            "as": NAME,
            "who": shapes.THINGS.optional("The one player who picks; you by default."),
            "amount": HOW_MANY,
            "up_to": UP_TO,
            "random": shapes.FLAG.optional("Chance picks."),
            **set_limits.FIELDS,
        },
        '{"do": "choose", "from": {"top": 3}, "as": "kept"}',
        '{"do": "choose", "from": "ingredient", "as": "kept"}',
    ),
    verb(
        "roll",
        Roll,
        "Rolls a die, of 6 sides by default.",
        {"as": NAME, "sides": shapes.COUNT.optional("2 or more; 6 by default.")},
        '{"do": "roll", "sides": 20, "as": "pips"}',
    ),
    verb(
        "flip",
        _flip,
        "Flips a coin.",
        {
            "heads": shapes.EFFECTS.optional("What happens on heads."),
            "tails": shapes.EFFECTS.optional("What happens on tails."),
        },
        '{"do": "flip", "heads": [{"do": "draw"}]}',
    ),
    verb(
        "note",
        _note,
        "Works out an amount, or finds some things, now for later.",
        {
            "amount": shapes.AMOUNT.optional("The amount to remember.", shapes.EXACTLY_ONE),
            "things": shapes.FILTER_OR_THINGS.optional("The things.", shapes.EXACTLY_ONE),
            "as": NAME,
        },
        '{"do": "note", "amount": {"count": "creature"}, "as": "toll"}',
    ),
    verb(
        "choose_type",
        _choose_type,
        "You name one of some card types or subtypes, in the open, for a filter's `chosen_type`.",
        {
            "types": shapes.WORDS.of("card_type").optional("Two or more.", shapes.EXACTLY_ONE),
            "subtypes": shapes.WORDS.optional("Two or more.", shapes.EXACTLY_ONE),
            "as": NAME,
        },
        '{"do": "choose_type", "subtypes": ["golem", "demon"], "as": "hunted"}',
    ),
]
