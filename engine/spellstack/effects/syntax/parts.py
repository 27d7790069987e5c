"""The parts that abilities are made of. Each carries its own English."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.syntax.english import (
    belonging_to,
    one_sentence,
    sentence,
    sentences,
    with_article,
)
from spellstack.effects.syntax.moved_cards import followed
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parsed import Parsed
from spellstack.kernel.choices import Choice
from spellstack.kernel.definitions import Zone
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Ability, Frame, Op
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.world import World

# What a selector can hold.
PLAYERS: Final = 1
OBJECTS: Final = 2
BOTH: Final = 3

# What an effect means for the things that it is aimed at. Bots are told.
HARM: Final = "harm"
HELP: Final = "help"


@mypyc_attr(allow_interpreted_subclasses=True)
class Things:
    """Selects players and objects. If they have a `name`, it keeps what is learnt of them."""

    def __init__(self, text: str, holds: i64, name: Name | None = None) -> None:
        self.text = text
        self.holds = holds
        self.name = name
        self.is_you = name is not None and name.is_you  # It is always the effect's controller.
        # Where its objects are, if that is known beforehand.
        self.zone: Zone | None = None if name is None else name.zone
        # Its objects were under your control when they were named.
        self.is_yours = name is not None and name.is_yours
        # The author means cards outside play, so what lasts is left on them there (K32).
        self.is_outside = name is not None and name.is_outside
        self.is_own = name is not None and name.is_own  # You own its objects.
        # The kinds that they are of, if a filter has said.
        self.kind_words: list[str] = [] if name is None else name.kinds
        self.group = ""  # If there may be several, the text for them together: "the chosen cards".

    def select(self, world: World, frame: Frame) -> list[i64]:
        """Their refs, in a list that the caller must not change. Some objects may have left."""
        raise NotImplementedError

    def by_age(self, world: World, frame: Frame, latest: bool) -> list[i64]:
        """As `select`, oldest first. What has several dates goes by its `latest`, or its first."""
        return self.select(world, frame)

    def includes(self, world: World, frame: Frame, ref: i64) -> bool:
        return ref in self.select(world, frame) or self.became(world, frame, ref)

    @final
    def became(self, world: World, frame: Frame, ref: i64) -> bool:
        """Whether the frame has followed one of them to this object."""
        return len(frame.moves) > 0 and ref in self.current(world, frame)

    def describes(self, world: World, frame: Frame, ref: i64) -> bool:
        """Whether a thing in an event is one of them, wherever it is now."""
        return self.includes(world, frame, ref)

    def mark(self, intent: str) -> None:
        """Notes what an effect means for them. The first that means good or harm decides."""
        if self.name is not None:
            self.name.intent = self.name.intent or intent

    def reaches_outside(self, play: Zone) -> bool:
        return self.is_outside or (self.zone is not None and self.zone is not play)

    def moved(self, is_yours: bool, is_outside: bool = False) -> None:
        """Notes that an effect gives them another zone or another controller."""
        if self.name is not None:
            self.name.zone, self.name.is_yours = None, is_yours
            self.name.is_outside |= is_outside

    def one(self) -> str:
        """The text for any one of them."""
        return self.text

    def together(self) -> str:
        return self.group or self.text

    def is_plural(self) -> bool:
        """Selectors speak of "each" wherever they can, but for some cards of a deck."""
        return self.group == self.text

    def each(self) -> str:
        """The text to go before a verb in the singular."""
        return f"each of {self.text}" if self.is_plural() else self.text

    def none(self) -> str:
        """Such as "no creature", if `one` stands for any of some things. Otherwise empty."""
        return ""

    def call_theirs(self, player: str) -> None:
        """Rewords it for a sentence about a player, if they are that player's."""

    def seats(self, world: World, frame: Frame) -> list[i64]:
        return [ref for ref in self.select(world, frame) if is_seat(ref) and not world.is_out(ref)]

    def first(self, world: World, frame: Frame) -> i64:
        refs = self.select(world, frame)
        return refs[0] if refs else NOBODY

    def current(self, world: World, frame: Frame) -> list[i64]:
        """The refs to act on. A card that the frame follows is taken where it has gone."""
        refs = self.select(world, frame)
        world.effort += len(refs)
        return followed(world, frame, refs) if frame.moves else refs

    def objects(self, world: World, frame: Frame) -> list[Obj]:
        """The objects among them that can still be found."""
        return world.present(self.current(world, frame))

    def searched(self, world: World, frame: Frame) -> list[Obj]:
        """Those that `includes` could accept, if they showed another face."""
        return self.objects(world, frame)


@mypyc_attr(allow_interpreted_subclasses=True)
class Amount:
    """A number. Text of more than one word is a phrase, such as "the number of creatures"."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.literal: int | None = None  # If it is written as a plain number, that.
        self.is_negative = False  # It is written as a loss.
        self.is_event_amount = False
        self.opposite: Amount | None = None  # If it is written as 0 less another, that one.
        self.is_signed = False  # It can be below 0.
        self.counted = ""  # If it is the number of some things, one of them: "creature in play".

    def value(self, world: World, frame: Frame) -> i64:
        raise NotImplementedError

    @final
    def stand_for(self, other: "Amount") -> None:
        """For one that a rule makes of another, and that is written as that one is."""
        self.literal, self.is_negative = other.literal, other.is_negative
        self.is_event_amount = other.is_event_amount

    def is_phrase(self) -> bool:
        return " " in self.text

    def of(self, mass: str) -> str:
        """Such as "3 damage" and "damage equal to its attack"."""
        if self.is_event_amount:
            return f"that much {mass}"
        return f"{mass} equal to {self.text}" if self.is_phrase() else f"{self.text} {mass}"

    def many(self, noun: str, plural: str) -> str:
        """Such as "a card", "2 cards" and "cards equal to its attack"."""
        if self.is_event_amount:
            return f"that many {plural}"
        return with_article(noun) if self.literal == 1 else self.of(plural)


@mypyc_attr(allow_interpreted_subclasses=True)
class Condition:
    def __init__(self, text: str, negated_text: str = "") -> None:
        self.text = text
        self.is_past = False  # It is about what has happened, so it cannot follow "while".
        self.negated_text = negated_text or f"it is not so that {text}"
        self.joiner = ""  # If its text lists several conditions: "and" or "or".

    def after_and(self) -> str:
        """Its text, to follow another condition and an "and"."""
        return f"({self.text})" if self.joiner == "or" else self.text

    def holds(self, world: World, frame: Frame) -> bool:
        raise NotImplementedError


@mypyc_attr(allow_interpreted_subclasses=True)
class Effect(Op):
    """An op that an author wrote. `text` is a clause, such as "draw a card"."""

    def __init__(self, path: str, text: str) -> None:
        super().__init__(path)
        self.text = text
        self.is_private = False  # It changes only its own card, and shows nobody a hidden one.

    def ops(self) -> list[Op]:
        return [self]


@final
class Block(Effect):
    """An effect that takes several ops."""

    def __init__(self, text: str, body: list[Op]) -> None:
        super().__init__("", text)
        self.body = body

    def ops(self) -> list[Op]:
        return self.body


class LocalOp(Op):
    """An op that reads or writes one local."""

    def __init__(self, path: str, slot: i64) -> None:
        super().__init__(path)
        self.slot = slot


@final
class StoreAmount(LocalOp):
    def __init__(self, path: str, slot: i64, amount: Amount) -> None:
        super().__init__(path, slot)
        self.amount = amount

    def run(self, world: World, frame: Frame) -> None:
        frame.set(self.slot, [self.amount.value(world, frame)])


@final
class StoreThings(LocalOp):
    def __init__(self, path: str, slot: i64, things: Things) -> None:
        super().__init__(path, slot)
        self.things = things

    def run(self, world: World, frame: Frame) -> None:
        refs = self.things.select(world, frame)
        world.effort += len(refs)
        frame.set(self.slot, refs)


@final
class Effects:
    """A list of effects as one flat run of ops."""

    def __init__(self, effects: list[Effect]) -> None:
        self.ops = [op for effect in effects for op in effect.ops()]
        clauses = [effect.text for effect in effects]
        self.text = sentences(clauses)
        self.clause = one_sentence(clauses)


@final
class Abilities:
    """What one entry of a card's "abilities" comes to. Its text may be given as a clause."""

    def __init__(self, text: str, abilities: list[Ability], about_itself: bool = False) -> None:
        self.text = sentence(text)
        self.clause = text  # To go within another sentence.
        self.says_how_long = False  # So one that an effect sets up needs no words for that.
        self.abilities = abilities
        self.about_itself = about_itself  # It works outside play: see `Card.own_abilities`.
        self.places: list[str] = []  # Where it works, if not just in play.
        self.is_global = False
        self.phrase = ""  # For a reaction: what it waits for.
        self.cost = ""  # For an activated ability: the text for what it takes.
        self.entries: list[Parsed] = []  # What bots are told of it.


@mypyc_attr(allow_interpreted_subclasses=True)
class Attribute:
    """A number that can be read off a player or an object, such as its health."""

    def __init__(self, text: str, holds: i64, about: str = "") -> None:
        self.text = text
        self.holds = holds
        self.about = about
        self.is_signed = False  # It can be below 0.
        # What it counts, if one can be said to have so many: "card in hand", "cards in hand".
        self.unit = ""
        self.units = ""
        self.features: i64 = 0  # What a card that reads it needs of the game.

    def phrase(self, holder: str) -> str:
        """Such as "your health"."""
        return belonging_to(holder, self.text)

    def of_seat(self, world: World, seat: i64) -> i64:
        return 0

    def of_object(self, world: World, obj: Obj) -> i64:
        return 0

    def of(self, world: World, ref: i64) -> i64:
        if is_seat(ref):
            return self.of_seat(world, ref)
        obj = world.last_known(ref)
        return 0 if obj is None else self.of_object(world, obj)


@mypyc_attr(allow_interpreted_subclasses=True)
class Charge:
    """An amount of each sort of a game's currency. The last can be paid in any sort."""

    def __init__(self, parts: list[i64], x: i64) -> None:
        self.parts = parts
        self.x = x  # The sort that X is paid in, or -1.
        self.total: i64 = sum(parts)
        self.more: Amount | None = None  # Of any sort, and worked out as it is paid.
        self.times: i64 = NOBODY  # The local that says how often it is paid, if not once.

    def is_nothing(self) -> bool:
        return self.total == 0 and self.x < 0 and self.more is None


@final
class Costs:
    """What is asked before targets, such as X, and what after them."""

    def __init__(self) -> None:
        self.early: list[Choice] = []
        self.late: list[Choice] = []
        self.texts: list[str] = []
        self.price = ""  # Such as "2 iron", if that is all there is to pay.
        self.restriction = ""  # A sentence on when the card can be played.
        self.charges: list[Charge] = []  # The first is the main price.
        self.options: list[str] = []  # A sentence for each cost that may be paid too.
        self.provisos: list[str] = []  # What must hold.
        self.looks_ahead = False  # One of its choices can make another impossible.

    def add(self, choice: Choice, text: str) -> None:
        self.late.append(choice)
        if text:
            self.texts.append(text)
