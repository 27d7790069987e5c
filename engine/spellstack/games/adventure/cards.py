"""Drawing from the table's decks, making cards from none, picking among them and losing them."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.syntax.english import spoken
from spellstack.kernel.choices import Choice
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import TOKEN, Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PASS, PICK, PLAY, make_option, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, is_kept_in_play, leave_play, may_leave, move, shuffle
from spellstack_wire.views import Option

RENEWED: Final = EventKind("shuffle", "The discards of the {word} are shuffled to renew it.")


def top_of(world: World, deck: Zone, may_renew: bool = True) -> Obj | None:
    """An empty deck is first made anew from its discards."""
    cards, pile = world.cards(deck, 0), deck.first_pile
    if not cards and may_renew:
        for obj in [each for each in world.cards(world.rules.discard, 0) if each.home == pile]:
            move(world, obj, pile)
        if cards:
            shuffle(world, pile)
            record(world, Event(RENEWED, NOBODY, word=spoken(deck.name)))
    return cards[-1] if cards else None


def create_token(world: World, card: Card) -> Obj:
    """A card from no deck. It is in play, and as yet nobody's."""
    token = create(world, card, NOBODY, PLAY)
    token.flags = TOKEN
    return token


def discard(world: World, objs: list[Obj], cause: EventKind) -> None:
    """For cards that the rules have no place for any more. No card can keep them in play."""
    if objs:
        leave_play(world, objs, world.rules.discard, cause, NOBODY)


def try_discard(world: World, objs: list[Obj], cause: EventKind, source: i64 = NOBODY) -> None:
    """Those that no card keeps in play."""
    discard(world, [obj for obj in objs if may_leave(world, obj, cause, source)], cause)


def free_to_leave(world: World, objs: list[Obj], cause: EventKind) -> list[Obj]:
    return [obj for obj in objs if not is_kept_in_play(world, obj, cause)]


def host_for(spell: Obj) -> i64:
    """An active spell waits on its first target, or else on its caster (K23)."""
    frame = spell.frame
    if frame is not None:
        for target in frame.targets():
            return target
    return spell.controller


def distinct(objs: list[Obj]) -> list[Obj]:
    """Copies of a card are one choice, unless something tells them apart."""
    kept: list[Obj] = []
    for obj in objs:
        if not any(_are_copies(other, obj) for other in kept):
            kept.append(obj)
    return kept


def _are_copies(one: Obj, other: Obj) -> bool:
    return one.card is other.card and one.host == other.host and one.counters == other.counters


def picks_among(objs: list[Obj]) -> list[i64]:
    return [make_option(PICK, obj.ref) for obj in distinct(objs)]


def explain_pick(
    observer: Observer, verb: str, ref: i64, suffix: str = "", harms: bool = False
) -> Option:
    thing, text = observer.thing(ref), f"{verb} {observer.label(ref, observer.seat)}{suffix}"
    return Option(verb, text, thing.card, thing, (thing,), intent="harm" if harms else "")


class PickCard(Choice):
    """Picks one of a player's cards to part with."""

    def __init__(self, path: str, verb: str, question: str) -> None:
        super().__init__(path, verb)
        self.question = question
        self.suffix = ""  # Of each option's text.
        self.harms = False

    def pool(self, world: World, seat: i64) -> list[Obj]:
        raise NotImplementedError

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        raise NotImplementedError

    def options(self, world: World, frame: Frame) -> list[i64]:
        return picks_among(self.pool(world, frame.controller))

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        self.part_with(world, frame, world.get(value_of(option)))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return self.question

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        return explain_pick(observer, self.verb, value_of(option), self.suffix, self.harms)


class PickAnyCards(PickCard):
    """It is asked again and again, until they decline."""

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [PASS, *super().options(world, frame)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option != PASS:
            super().answer(world, frame, option)
            frame.repeat()

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option("done", "keep what you hold")
        return super().explain(observer, frame, option)
