"""One card of a scenario's `given`, with its damage, counters, host and choices."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.abilities.costs import ChooseExtra
from spellstack.effects.abilities.permissions import Permission
from spellstack.effects.queries.targets import ChooseMode, ChooseModes, ChooseTargets
from spellstack.effects.rules import CardRules, rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics, follow_on
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape
from spellstack.kernel.alterations import alter
from spellstack.kernel.definitions import Zone
from spellstack.kernel.hooks import hook_up
from spellstack.kernel.invariants import why_misfiled
from spellstack.kernel.objects import FACE_DOWN, Card, Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, STACK, pile_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, hook_up_in_zone, put_in_force
from spellstack.loading.definition import Definition
from spellstack.staging.names import PLACE, card_named, common_zones, place_named, player_zones
from spellstack.staging.object_names import Absent, Malformed, seat_named, thing_named
from spellstack.text import normal, quoted, unknown, words_in

MAX_OBJECTS = 100_000
COVER = Field(bool | str, "true, or the id of the card that it counts as", required=False)
_MODES = Field(shapes.COUNT.type | list[int], "a number, or a list of them", required=False)


class Placed(NamedTuple):
    obj: Obj
    raw: dict[str, Any]
    path: Path


class GivenCard(NamedTuple):
    """One entry of a list of cards, checked."""

    card: Card
    raw: dict[str, Any]
    path: Path
    cover: Card | None = None  # If it is face down.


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
        if card is None or not (word := raw.get("face_down")):
            return None if card is None else GivenCard(card, raw, path)
        place = (*path, "face_down")
        if word is True and not card.cover:
            self._refuse(place, f"{card.id} has no cover of its own: give the id of one")
            return None
        word = card.cover if word is True else word
        cover = card_named(self.catalogue, word, place, self.diagnostics)
        return None if cover is None else GivenCard(card, raw, path, cover)

    def create(self, world: World, given: GivenCard, seat: int, pile: int) -> list[Placed]:
        printed, raw, path = world.config.cards[given.card.id], given.raw, given.path
        card = world.config.cards[given.cover.id] if given.cover else printed
        if given.cover and world.config.pile_observers[pile] != EVERYONE:
            self._refuse((*path, "face_down"), "a card in this zone is hidden already")
            return []
        if given.cover and not world.config.alters:
            self._refuse((*path, "face_down"), "no card in this scenario turns a card face down")
            return []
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
            obj = create(world, printed, owner, pile)
            if given.cover:
                altered = alter(obj)
                altered.face, altered.told = card, readers | 1 << max(controller, 0)
                obj.card, obj.flags = card, FACE_DOWN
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
        if pile_of(obj.ref) == STACK or raw.keys() & {"targets", "x", "paid"}:
            with self.diagnostics:
                obj.frame = self._frame(world, placed)
        if pile_of(obj.ref) == PLAY:
            rules.prepare_entry(world, obj)
            if fault := rules.why_misplaced(world, obj):
                self._refuse(placed.path, fault)
            else:
                obj.flags &= FACE_DOWN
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
        modes = sum(len(op.texts) for op in draft if isinstance(op, ChooseMode | ChooseModes))
        chosen: dict[str, list[int]] = {
            key: _as_list(raw[key]) for key in ("x", "mode") if key in raw
        }
        for key, local in (("x", "cost:x"), ("mode", "modes:mode")):
            if key in raw and local not in program.locals.names:
                self._refuse((*placed.path, key), f"{obj.card.id} has no {key} to choose")
            elif key in raw:
                frame.set(program.locals.names.index(local), sorted(set(chosen[key])))
        self._set_paid(frame, placed)
        if self.diagnostics.is_flawed(placed.path) and modes:
            raise follow_on()  # Its targets depend on its mode.
        picked = chosen.get("mode") or [0]
        is_one_too_many = picked[1:] and not any(isinstance(op, ChooseModes) for op in draft)
        is_wrong = is_one_too_many or not all(1 <= mode <= modes for mode in picked)
        if modes and pile_of(obj.ref) == STACK and is_wrong:
            raise CardError((*placed.path, "mode"), f"{obj.card.id} needs a mode from 1 to {modes}")
        targets = [op for op in draft if isinstance(op, ChooseTargets)]
        for at, name in enumerate(raw.get("targets", [])):
            path = (*placed.path, "targets", at)
            target = next((op for op in targets if op.needed(world, frame)), None)
            if target is None:
                raise CardError(path, f"{obj.card.id} has no{' more' if at else ''} targets")
            frame.add(target.slot, self._thing(world, name, path))
        return frame

    def _set_paid(self, frame: Frame, placed: Placed) -> None:
        slots = paid_slots(placed.obj.card)
        for word, count in placed.raw.get("paid", {}).items():
            if normal(word) not in slots:
                raise CardError((*placed.path, "paid", word), unknown("cost", word, slots))
            frame.set_one(slots[normal(word)], count)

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


def _as_list(numbers: int | list[int]) -> list[int]:
    return numbers if isinstance(numbers, list) else [numbers]


def paid_slots(card: Card) -> dict[str, int]:
    """The locals that say which of a card's named costs and alternatives were paid."""
    ways = [way for way in card.alternatives if isinstance(way, Permission)]
    slots: dict[str, int] = {way.label: way.name_slot for way in ways if way.name_slot != NOBODY}
    for op in card.program.ops if card.program else []:
        if isinstance(op, ChooseExtra):
            slots.update(zip(op.names, op.slots, strict=True))
    return slots


@cache
def card_shape(rules: CardRules) -> Shape:
    numbers = ["count", "damage", rules.toughness.name, "x"]
    fields = {
        "card": shapes.WORD._replace(expected="a card id"),
        **dict.fromkeys(numbers, shapes.COUNT.optional()),
        **dict.fromkeys(["controller", "owner", "host", "from"], shapes.WORD.optional()),
        **dict.fromkeys(rules.flags, shapes.FLAG.optional()),
        "face_down": COVER,
        "mode": _MODES,
        "paid": shapes.COUNTS.optional(),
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
        if obj.counters and world.config.alters and pile_of(obj.ref) != PLAY:
            alter(obj)
    obj.damage = raw.get("damage", 0)
    if rules.toughness.name in raw:
        printed = obj.card.printed(rules.toughness)
        if raw[rules.toughness.name] > printed:
            message = f"this is more than the card's {printed}"
            raise CardError((*placed.path, rules.toughness.name), message)
        obj.damage = printed - raw[rules.toughness.name]
