"""One card of a scenario's `given`, with its damage, counters, host and choices."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.queries.targets import ChooseMode, ChooseTargets
from spellstack.effects.rules import CardRules, rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics, follow_on
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.definitions import Zone
from spellstack.kernel.hooks import hook_up
from spellstack.kernel.invariants import why_misfiled
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, STACK, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, hook_up_in_zone, put_in_force
from spellstack.loading.definition import Definition
from spellstack.staging.names import PLACE, card_named, common_zones, place_named, player_zones
from spellstack.staging.object_names import Absent, Malformed, seat_named, thing_named
from spellstack.text import normal, quoted, unknown, words_in

MAX_OBJECTS = 100_000


class Placed(NamedTuple):
    obj: Obj
    raw: dict[str, Any]
    path: Path


class GivenCard(NamedTuple):
    """One entry of a list of cards, checked."""

    card: Card
    raw: dict[str, Any]
    path: Path


@dataclass
class CardBuilder:
    """Makes the cards of a `given`, and once all are there, gives each its details."""

    definition: Definition
    catalogue: Catalogue
    players: int
    diagnostics: Diagnostics

    def read(self, item: Any, path: Path) -> GivenCard | None:
        raw, place = {"card": item}, path
        if not isinstance(item, str):
            raw = self.diagnostics.check(card_shape(self.definition.rules), item, path)
            place = (*path, "card")
        card = card_named(self.catalogue, raw["card"], place, self.diagnostics)
        return None if card is None else GivenCard(card, raw, path)

    def create(self, world: World, given: GivenCard, seat: int, pile: int) -> list[Placed]:
        card, raw, path = world.config.cards[given.card.id], given.raw, given.path
        if (pile == PLAY and not card.permanent) or (pile == STACK and card.program is None):
            where = "in play" if pile == PLAY else "on the stack"
            self._refuse(path, f"{card.id} is a {card.info.type}, and cannot be {where}")
            return []
        if world.serials + raw.get("count", 1) > MAX_OBJECTS:
            self._refuse(path, f"a scenario may start with at most {MAX_OBJECTS} cards")
            return []
        controller = owner = seat
        if "controller" in raw:
            controller = owner = self.seat(raw["controller"], (*path, "controller"))
        if raw.get("owner") == "none" and self.definition.traits.shares_cards:
            owner = NOBODY
        elif "owner" in raw:
            owner = self.seat(raw["owner"], (*path, "owner"))
        place, home, readers = None, None, 0
        is_listed = world.config.pile_zones[pile].name in self.definition.deck_sections
        if not is_listed and owner != NOBODY:
            home = self.definition.rules.deck.pile(owner)
        if "place" in raw:
            with self.diagnostics:
                place = place_named(world, raw["place"], (*path, "place"))
        if "from" in raw:
            with self.diagnostics:
                home = self._zone(raw["from"], (*path, "from")).pile(owner)
        if "known_to" in raw:
            readers = self._readers(raw["known_to"], (*path, "known_to"))
        placed = []
        for _ in range(raw.get("count", 1)):
            obj = create(world, card, owner, pile)
            obj.controller = controller
            obj.place = obj.place if place is None else place
            obj.home = obj.home if home is None else home
            obj.known |= readers
            if flaw := why_misfiled(world, obj):
                self._refuse(path, flaw)
                break
            placed.append(Placed(obj, raw, path))
        return placed

    def _refuse(self, path: Path, message: str) -> None:
        self.diagnostics.add(CardError(path, message))

    def _zone(self, word: str, path: Path) -> Zone:
        zones = {**player_zones(self.definition.rules), **common_zones(self.definition)}
        if normal(word) not in zones:
            raise CardError(path, unknown("zone", word, zones))
        return zones[normal(word)]

    def _readers(self, words: str | list[str], path: Path) -> int:
        if isinstance(words, str):
            return EVERYONE if normal(words) == "all" else 1 << self.seat(words, path)
        return sum({1 << self.seat(word, (*path, at)) for at, word in enumerate(words)})

    def finish(self, world: World, placed: Placed) -> None:
        obj, raw, rules = placed.obj, placed.raw, self.definition.rules
        if pile_of(obj.ref) == STACK or "targets" in raw or "x" in raw:
            with self.diagnostics:
                obj.frame = self._frame(world, placed)
        if pile_of(obj.ref) == PLAY:
            rules.prepare_entry(world, obj)
            if fault := rules.why_misplaced(world, obj):
                self._refuse(placed.path, fault)
            else:
                obj.flags = 0
                put_in_force(world, obj)
        elif pile_of(obj.ref) == STACK:
            hook_up(world, obj, obj.card.stack_abilities)
        else:
            hook_up_in_zone(world, obj)
        if "host" in raw:
            obj.host = self._thing(world, raw["host"], (*placed.path, "host"))
        with self.diagnostics:
            set_marks(world, placed)
        if pile_of(obj.ref) == PLAY and not self.diagnostics.is_flawed(placed.path):
            rules.after_staging(world, obj)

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
                self._refuse((*placed.path, key), f"{obj.card.id} has no {key} to choose")
            elif key in raw:
                frame.set(program.locals.names.index(local), [raw[key]])
        if self.diagnostics.is_flawed(placed.path) and modes:
            raise follow_on()  # Its targets depend on its mode.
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
            if (seat := seat_named(word, self.players)) is not None:
                return seat
            raise Malformed(f"expected a player, such as p1, got {quoted(word)}")
        except Malformed as error:
            self._refuse(path, str(error))
        return 0

    def _thing(self, world: World, word: object, path: Path) -> int:
        try:
            return thing_named(world, word, self.catalogue.cards)
        except Malformed as error:
            is_left_out = self.diagnostics.is_flawed(("given",)) and isinstance(error, Absent)
            is_broken = not self.catalogue.unusable.isdisjoint(words_in(word))
            self.diagnostics.add(CardError(path, str(error)), is_left_out or is_broken)
        return 0


@cache
def card_shape(rules: CardRules) -> Shape:
    numbers = ["count", "damage", rules.toughness.name, "x", "mode"]
    fields = {
        "card": shapes.WORD._replace(expected="a card id"),
        **dict.fromkeys(numbers, shapes.COUNT.optional()),
        **dict.fromkeys(["controller", "owner", "host", "from"], shapes.WORD.optional()),
        **dict.fromkeys(rules.flags, shapes.FLAG.optional()),
        "place": PLACE,
        "counters": shapes.COUNTS.optional(),
        "known_to": shapes.WORDS.optional(),
        "targets": shapes.LIST.optional(),
    }
    return Shape(fields)


def set_marks(world: World, placed: Placed) -> None:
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
