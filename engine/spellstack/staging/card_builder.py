"""One card of a scenario's `given`, with its damage, counters, host and choices."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.queries.targets import ChooseMode, ChooseTargets
from spellstack.effects.rules import CardRules, rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.definitions import Zone
from spellstack.kernel.hooks import hook_up
from spellstack.kernel.invariants import why_misfiled
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, STACK, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, hook_up_if_discarded, put_in_force
from spellstack.loading.definition import Definition
from spellstack.staging.names import PLACE, card_named, common_zones, place_named, player_zones
from spellstack.staging.object_names import Malformed, seat_named, thing_named
from spellstack.text import normal, quoted, unknown

MAX_OBJECTS = 100_000


@dataclass
class Placed:
    obj: Obj
    raw: dict[str, Any]
    path: Path


class CardBuilder:
    """Makes the cards of a `given`, and once all are there, dresses each as it is described."""

    def __init__(self, definition: Definition, catalogue: Catalogue, players: int) -> None:
        self.definition = definition
        self.catalogue = catalogue
        self.players = players
        self.rules = definition.rules
        self.zones = player_zones(self.rules)

    def create(self, world: World, item: Any, path: Path, seat: int, pile: int) -> list[Placed]:
        raw: dict[str, Any] = {"card": item} if isinstance(item, str) else item
        card_shape(self.rules).check(raw, path)
        card = world.config.cards[card_named(self.catalogue, raw, path).id]
        if (pile == PLAY and not card.permanent) or (pile == STACK and card.program is None):
            where = "in play" if pile == PLAY else "on the stack"
            raise CardError(path, f"{card.id} is a {card.info.type}, and cannot be {where}")
        if world.serials + raw.get("count", 1) > MAX_OBJECTS:
            raise CardError(path, f"a scenario may start with at most {MAX_OBJECTS} cards")
        controller = owner = seat
        if "controller" in raw:
            controller = owner = self.seat(raw["controller"], (*path, "controller"))
        if raw.get("owner") == "none" and self.definition.traits.shares_cards:
            owner = NOBODY
        elif "owner" in raw:
            owner = self.seat(raw["owner"], (*path, "owner"))
        placed = []
        for _ in range(raw.get("count", 1)):
            obj = create(world, card, owner, pile)
            obj.controller = controller
            if "place" in raw:
                obj.place = place_named(world, raw["place"], (*path, "place"))
            is_listed = world.config.pile_zones[pile].name in self.definition.deck_sections
            if not is_listed and owner != NOBODY:
                obj.home = self.rules.deck.pile(owner)
            if "from" in raw:
                obj.home = self._zone(raw["from"], (*path, "from")).pile(owner)
            if "known_to" in raw:
                obj.known |= self._readers(raw["known_to"], (*path, "known_to"))
            if flaw := why_misfiled(world, obj):
                raise CardError(path, flaw)
            placed.append(Placed(obj, raw, path))
        return placed

    def _zone(self, word: str, path: Path) -> Zone:
        zones = {**self.zones, **common_zones(self.definition)}
        if normal(word) not in zones:
            raise CardError(path, unknown("zone", word, zones))
        return zones[normal(word)]

    def _readers(self, words: str | list[str], path: Path) -> int:
        if isinstance(words, str):
            return EVERYONE if normal(words) == "all" else 1 << self.seat(words, path)
        return sum({1 << self.seat(word, (*path, at)) for at, word in enumerate(words)})

    def dress(self, world: World, placed: Placed) -> None:
        obj, raw = placed.obj, placed.raw
        if pile_of(obj.ref) == STACK or "targets" in raw or "x" in raw:
            obj.frame = self._frame(world, placed)
        if pile_of(obj.ref) == PLAY:
            self.rules.prepare_entry(world, obj)
            if fault := self.rules.why_misplaced(world, obj):
                raise CardError(placed.path, fault)
            obj.flags = 0
            put_in_force(world, obj)
        elif pile_of(obj.ref) == STACK:
            hook_up(world, obj, obj.card.stack_abilities)
        else:
            hook_up_if_discarded(world, obj)
        if "host" in raw:
            obj.host = self._thing(world, raw["host"], (*placed.path, "host"))
        mark(world, placed)
        if pile_of(obj.ref) == PLAY:
            self.rules.after_staging(world, obj)

    def _frame(self, world: World, placed: Placed) -> Frame:
        """The frame of a card that was played with the given choices."""
        obj, raw, program = placed.obj, placed.raw, placed.obj.card.program
        if program is None:
            raise CardError(placed.path, f"{obj.card.id} is never played, so it has no choices")
        frame = program.start(obj.controller, obj.ref)
        frame.position = program.commit + 1 if pile_of(obj.ref) == STACK else len(program.ops)
        frame.item = obj.ref if pile_of(obj.ref) == STACK else frame.item
        draft = program.ops[: program.commit]
        modes = sum(len(op.texts) for op in draft if isinstance(op, ChooseMode))
        for key, local in (("x", "cost:x"), ("mode", "modes:mode")):
            if key in raw and local not in program.locals.names:
                raise CardError((*placed.path, key), f"{obj.card.id} has no {key} to choose")
            if key in raw:
                frame.set(program.locals.names.index(local), [raw[key]])
        if modes and pile_of(obj.ref) == STACK and not 1 <= raw.get("mode", 0) <= modes:
            raise CardError((*placed.path, "mode"), f"{obj.card.id} needs a mode from 1 to {modes}")
        targets = [op for op in draft if isinstance(op, ChooseTargets)]
        for at, name in enumerate(raw.get("targets", [])):
            path = (*placed.path, "targets", at)
            target = next((op for op in targets if op.needed(world, frame)), None)
            if target is None:
                raise CardError(path, f"{obj.card.id} has no{' more' if at else ''} targets")
            frame.add(target.slot, self._thing(world, name, path))
        return frame

    def seat(self, word: str, path: Path) -> int:
        try:
            seat = seat_named(word, self.players)
        except Malformed as error:
            raise CardError(path, str(error)) from None
        if seat is None:
            raise CardError(path, f"expected a player, such as p1, got {quoted(word)}")
        return seat

    def _thing(self, world: World, word: object, path: Path) -> int:
        try:
            return thing_named(world, word, self.catalogue.cards)
        except Malformed as error:
            raise CardError(path, str(error)) from None


@cache
def card_shape(rules: CardRules) -> Shape:
    numbers = ["count", "damage", rules.toughness.name, "x", "mode"]
    fields = {
        "card": shapes.WORD,
        **dict.fromkeys(numbers, shapes.COUNT.optional()),
        **dict.fromkeys(["controller", "owner", "host", "from"], shapes.WORD.optional()),
        **dict.fromkeys(rules.flags, shapes.FLAG.optional()),
        "place": PLACE,
        "counters": shapes.COUNTS.optional(),
        "known_to": shapes.WORDS.optional(),
        "targets": shapes.LIST.optional(),
    }
    return Shape(fields)


def mark(world: World, placed: Placed) -> None:
    obj, raw, rules = placed.obj, placed.raw, rules_of(world)
    for name, flag in rules.flags.items():
        if raw.get(name):
            obj.flags |= flag
    if "counters" in raw:
        obj.counters = {normal(name): count for name, count in raw["counters"].items() if count}
    obj.damage = raw.get("damage", 0)
    if rules.toughness.name in raw:
        printed = obj.card.printed(rules.toughness)
        if raw[rules.toughness.name] > printed:
            message = f"this is more than the card's {printed}"
            raise CardError((*placed.path, rules.toughness.name), message)
        obj.damage = printed - raw[rules.toughness.name]
