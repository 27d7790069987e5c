"""Names things for one observer. All that leaves the kernel about a card passes through here."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.objects import ABILITY, COPY, FUSED, Obj
from spellstack.kernel.question_cache import QuestionCache
from spellstack.kernel.refs import (
    MAX_SEATS,
    NOBODY,
    PLAY,
    STACK,
    is_seat,
    pile_of,
    seat_name,
    serial_of,
)
from spellstack.kernel.world import World
from spellstack_wire.views import Thing

MAX_TEXT_LENGTH: Final = 500
SMALL_PILE: Final = 32
PLAYERS: Final = [Thing("player", seat_name(seat), seat) for seat in range(MAX_SEATS)]
NO_THINGS: Final[tuple[Thing, ...]] = ()


def listed(words: list[str], joiner: str = "and") -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def title_of(obj: Obj) -> str:
    frame = obj.frame
    if obj.flags & FUSED:
        return f"fused {obj.card.name}"
    if obj.flags & ABILITY and frame is not None:
        return f"{obj.card.name}'s {frame.program.noun}"
    return f"copy of {obj.card.name}" if obj.flags & COPY else obj.card.name


def _are_alike(one: Obj, other: Obj) -> bool:
    is_same = one.card.id_bit == other.card.id_bit and one.card.id == other.card.id
    if not is_same or one.controller != other.controller or one.known != other.known:
        return False
    are_cards = (one.flags | other.flags) & (ABILITY | COPY | FUSED) == 0
    return are_cards or title_of(one) == title_of(other)


def _is_only_one(obj: Obj, pile: list[Obj]) -> bool:
    for other in pile:
        is_like = other.card.id_bit == obj.card.id_bit and other.controller == obj.controller
        if is_like and other is not obj:
            return False
    return True


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Observer:
    """A seat, or SPECTATOR, looking at a world."""

    def __init__(self, world: World, seat: i64) -> None:
        self.world = world
        self.seat = seat
        self._question_cache: QuestionCache | None = None

    def question_cache(self) -> QuestionCache:
        question_cache = self._question_cache
        if question_cache is None:
            question_cache = self._question_cache = QuestionCache()
        return question_cache

    def knows(self, obj: Obj) -> bool:
        return (obj.known >> self.seat) & 1 == 1

    def seen(self, ref: i64) -> Obj | None:
        obj = self.world.last_known(ref)
        return obj if obj is not None and self.knows(obj) else None

    def thing(self, ref: i64) -> Thing:
        if is_seat(ref):
            return PLAYERS[ref]
        zone = self.world.config.pile_zones[pile_of(ref)].name
        obj = self.seen(ref)
        if obj is None:
            return Thing("card", "a card", zone=zone)
        seat = None if obj.controller == NOBODY else obj.controller
        if obj.flags & ABILITY:
            return Thing("ability", title_of(obj), seat, serial_of(ref), obj.card.id, zone)
        return Thing("card", title_of(obj), seat, serial_of(ref), obj.card.id, zone)

    def optional_thing(self, ref: i64) -> Thing | None:
        return None if ref == NOBODY else self.thing(ref)

    def things(self, refs: list[i64]) -> tuple[Thing, ...]:
        return tuple([self.thing(ref) for ref in refs]) if refs else NO_THINGS

    def card_id(self, ref: i64) -> str | None:
        obj = self.seen(ref)
        return None if obj is None else obj.card.id

    def name(self, ref: i64, speaker: i64 = NOBODY) -> str:
        """A name for a sentence about `speaker`. Others' cards in play say whose they are."""
        if is_seat(ref):
            return seat_name(ref)
        obj = self.seen(ref)
        if obj is None:
            return "a card"
        is_others = obj.controller not in (speaker, NOBODY) and not obj.card.neutral
        if is_others and pile_of(ref) == PLAY:
            owner = seat_name(obj.controller)
            return owner if obj.card.pawn else f"{owner}'s {title_of(obj)}"
        return title_of(obj)

    def exact_name(self, ref: i64, speaker: i64 = NOBODY) -> str:
        """A name, with the number that a `label` gives it if others are like it."""
        name, obj = self.name(ref, speaker), self.world.find(ref)
        if obj is None or not self.knows(obj) or pile_of(ref) not in (PLAY, STACK):
            return name
        alike = [other for other in self.world.piles[pile_of(ref)] if _are_alike(other, obj)]
        if pile_of(ref) == STACK:
            alike.reverse()
        return f"{name} #{alike.index(obj) + 1}" if len(alike) > 1 else name

    def label(self, ref: i64, speaker: i64 = NOBODY) -> str:
        """Numbers an object if others are like it. Copies in a hand are offered as one."""
        obj = self.world.find(ref)
        if obj is None or not self.knows(obj):
            return self.name(ref, speaker)
        title = title_of(obj)
        if obj.controller not in (speaker, NOBODY):
            owner = seat_name(obj.controller)
            title = f"{title} ({owner})" if obj.card.neutral else f"{owner}'s {title}"
        zone = self.world.config.pile_zones[pile_of(ref)]
        if not (zone.shared or zone.arranged or obj.altered is not None or obj.host != NOBODY):
            return title
        pile = self.world.piles[pile_of(ref)]
        if len(pile) <= SMALL_PILE and _is_only_one(obj, pile):
            return title
        alike = self.question_cache().alike
        if ref not in alike:
            from_top = zone.arranged or pile_of(ref) == STACK
            self._number_alike(pile[::-1] if from_top else pile, alike)
        return f"{title} #{alike[ref]}" if alike[ref] else title

    def _number_alike(self, pile: list[Obj], numbers: dict[int, int]) -> None:
        latest: dict[tuple[str, int, str], int] = {}
        for obj in pile:
            if self.knows(obj):
                sort = (obj.card.id, int(obj.controller), title_of(obj))
                number = 0
                if sort in latest:
                    before = numbers[latest[sort]] = max(numbers[latest[sort]], 1)
                    number = before + 1
                numbers[obj.ref] = number
                latest[sort] = obj.ref


def asked_observer(world: World) -> Observer:
    """The seat that is asked. What it looks up is kept for as long as its question is open."""
    observer = Observer(world, world.asked)
    observer._question_cache = world.question_cache
    world.question_cache = observer.question_cache()
    return observer


def truncated(text: str) -> str:
    """An ability's text, for a view or an option, of which there may be thousands."""
    return text if len(text) <= MAX_TEXT_LENGTH else f"{text[:MAX_TEXT_LENGTH]}..."
