"""Drawing from the table's decks, making cards from none, picking among them and losing them."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.syntax.english import spoken
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import TOKEN, Card, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, PICK, PLAY, make_option, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, leave_play, move, shuffle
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
    if objs:
        leave_play(world, objs, world.rules.discard, cause, NOBODY)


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
        if not _has_copy(kept, obj):
            kept.append(obj)
    return kept


def _has_copy(others: list[Obj], obj: Obj) -> bool:
    for other in others:
        if other.card is obj.card and other.host == obj.host and other.counters == obj.counters:
            return True
    return False


def picks_among(objs: list[Obj]) -> list[i64]:
    return [make_option(PICK, obj.ref) for obj in distinct(objs)]


def explain_pick(
    observer: Observer, verb: str, option: i64, rest: str = "", harms: bool = False
) -> Option:
    thing = observer.thing(value_of(option))
    text = f"{verb} {observer.label(value_of(option), observer.seat)}{rest}"
    return Option(verb, text, thing.card, thing, (thing,), intent="harm" if harms else "")
