"""Builds the position that a scenario's `given` describes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics, follow_on
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.chance import Chance, seeded
from spellstack.kernel.config import Config
from spellstack.kernel.counters import with_count
from spellstack.kernel.layers import update_layers
from spellstack.kernel.loop import UNLIMITED, run
from spellstack.kernel.refs import NOBODY, PLAY, STACK, pile_of, seat_name
from spellstack.kernel.turns import ALWAYS, Step, give_priority
from spellstack.kernel.world import World, empty_world
from spellstack.loading.definition import Definition
from spellstack.staging.card_builder import CardBuilder, Placed, card_shape, set_marks
from spellstack.staging.names import (
    CARDS,
    common_zones,
    extension_field,
    fixed_sections,
    place_named,
    player_fields,
    player_zones,
    values_in,
)
from spellstack.text import normal
from spellstack_wire.views import Deck

FIRST_TURN = 3

_CHANCE = re.compile(r"(?!0{32})[0-9a-fA-F]{32}")


class Given:
    """A checked `given`. `decks` and `card_ids` say what its game must pin."""

    def __init__(
        self, definition: Definition, catalogue: Catalogue, raw: Any, diagnostics: Diagnostics
    ) -> None:
        self.definition = definition
        self.catalogue = catalogue
        self.diagnostics = diagnostics
        rules = self.rules = definition.rules
        self.zones = player_zones(rules)
        self.fixed = fixed_sections(definition)
        seats = [seat_name(seat) for seat in range(rules.players[-1])]
        fields = {
            **dict.fromkeys(seats, shapes.OBJECT.optional()),
            **dict.fromkeys([*common_zones(definition), "stack"], CARDS),
            **extension_field(definition),
            **dict.fromkeys(["step", "active", "chance"], shapes.WORD.optional()),
            **dict.fromkeys(["turn", "seed"], shapes.COUNT.optional()),
            "rolls": shapes.NUMBERS.optional(),
            "arrivals": shapes.WORDS.optional(),
        }
        self.raw = dict(diagnostics.check(Shape(fields), raw, ("given",)))
        named = [number for number, name in enumerate(seats, 1) if name in self.raw]
        self.players = max([rules.players.start, *named])
        self.builder = CardBuilder(definition, catalogue, self.players, diagnostics)
        self.card_ids: set[str] = set()
        self._read_lists(self.raw, ["stack", *common_zones(definition)], ("given",))
        self.decks = [self._read_player(name) for name in seats[: self.players]]

    def _read_lists(self, raw: dict[str, Any], zones: Iterable[str], path: Path) -> None:
        """Replaces each list of cards with those of them that can be read."""
        for zone in filter(raw.__contains__, zones):
            read = [self.builder.read(item, (*path, zone, at)) for at, item in enumerate(raw[zone])]
            raw[zone] = [each for each in read if each is not None]
            self.card_ids.update(each.card.id for each in raw[zone])
            self.card_ids.update(each.cover.id for each in raw[zone] if each.cover)
            if None in read:
                self.diagnostics.abandon((*path, zone), None)

    def _read_player(self, name: str) -> Deck:
        path, shape = ("given", name), Shape(player_fields(self.definition, CARDS))
        raw = self.raw[name] = dict(self.diagnostics.check(shape, self.raw.get(name, {}), path))
        self._read_lists(raw, self.zones, path)
        sections = dict(self.definition.traits.scenario_deck)
        for section in filter(raw.__contains__, self.fixed):
            usual = self.catalogue.cards[next(iter(sections[section]))].card
            spec, place = raw[section], (*path, section)
            if isinstance(spec, dict):
                optional = {"card": shapes.WORD.optional()}
                spec = self.diagnostics.check(card_shape(self.rules).plus(optional), spec, place)
                spec = {"card": usual.id, **spec}
            given = raw[section] = self.builder.read(spec, place)
            if given is not None and given.card.type_bit != usual.type_bit:
                self.diagnostics.add(CardError(place, f"{given.card.id} is no {section}"))
                raw[section] = None
            elif given is not None and given.cover:
                self.diagnostics.add(CardError(place, f"a {section} cannot be face down"))
                raw[section] = None
            elif given is not None:
                sections[section] = {given.card.id: 1}
        return Deck(name, name, sections)

    def build(self, config: Config, record: bool) -> World:
        """The world at its first question, which is asked even if it has one option."""
        raw = self.raw
        world = empty_world(config, self._chance())
        world.chance.fixed = [max(roll, 1) for roll in raw.get("rolls", [])] or None
        self.rules.set_up(world)
        world.turn = raw.get("turn", FIRST_TURN)
        world.step = self._step(raw.get("step", self.definition.main_step))
        world.active = self.builder.seat(raw.get("active", "p1"), ("given", "active"))
        give_priority(world, world.active)

        placed = [each for seat in range(self.players) for each in self._place(world, seat)]
        placed += self._place_common(world)
        if "arrivals" in raw:
            placed = self._in_order_of_arrival(world, placed)
        for given in reversed(raw.get("stack", [])):
            placed += self.builder.create(world, given, world.active, STACK)
        # Only now that every card is there can one name another.
        for obj in [obj for obj in world.play if obj.card.info.type in self.fixed]:
            self.rules.after_staging(world, obj)
        for each in placed:
            self.builder.finish(world, each)
        self._stage_extension(world)
        if self.diagnostics.failed:
            raise follow_on()
        update_layers(world)
        world.work = 0
        world.log = [] if record else None
        run(world, True, UNLIMITED)
        return world

    def _stage_extension(self, world: World) -> None:
        if (extension := self.definition.traits.scenario_extension) is None:
            return
        own = Diagnostics()
        with own:
            extension.stage(world, self.raw.get(extension.key, {}), own)
        for error in own.errors:
            is_doubtful = not error.path and self.diagnostics.is_flawed(("given",))
            error.path = ("given", extension.key, *error.path)
            self.diagnostics.add(error, is_doubtful)

    def _step(self, word: str) -> Step:
        quiet = self.definition.traits.steps_without_priority
        steps = {s.name: s for s in self.rules.steps if s.priority == ALWAYS or s.name in quiet}
        name = self.diagnostics.key_of(steps, "step with priority", word, ("given", "step"))
        return steps[name or self.definition.main_step]

    def _place_common(self, world: World) -> Iterator[Placed]:
        """A shared deck holds only what is named, so that no other card is drawn."""
        for name, zone in common_zones(self.definition).items():
            if zone.arranged or name in self.raw:
                world.cards(zone, 0).clear()
            items = self.raw.get(name, [])
            for given in reversed(items) if zone.arranged else items:
                yield from self.builder.create(world, given, NOBODY, zone.first_pile)

    def _chance(self) -> Chance:
        digits, path = self.raw.get("chance"), ("given", "chance")
        if digits and "seed" in self.raw:
            self.diagnostics.add(CardError(path, 'give "seed" or "chance", not both'))
        elif digits and not _CHANCE.fullmatch(digits):
            self.diagnostics.add(CardError(path, "this must be 32 hexadecimal digits, not all 0"))
        elif digits:
            a, b, c, d = (int(digits[at : at + 8], 16) for at in range(0, 32, 8))
            return Chance(a, b, c, d, None)
        return seeded(self.raw.get("seed", 0), b"game")

    def _in_order_of_arrival(self, world: World, placed: list[Placed]) -> list[Placed]:
        """Deals the refs of the cards in play out again. Cards past the list's end come last."""
        in_play = [each for each in placed if pile_of(each.obj.ref) == PLAY]
        left = {seat: deque[Placed]() for seat in range(self.players)}
        for each in in_play:
            left[each.obj.controller].append(each)
        words = self.raw["arrivals"]
        seats = [
            self.builder.seat(word, ("given", "arrivals", at))
            for at, word in enumerate([words] if isinstance(words, str) else words)
        ]
        ordered = [left[seat].popleft() for seat in seats if left[seat]]
        ordered += [each for cards in left.values() for each in cards]
        for each, ref in zip(ordered, [each.obj.ref for each in in_play], strict=True):
            each.obj.ref = ref
        world.play.sort(key=lambda obj: obj.ref)
        return ordered + [each for each in placed if pile_of(each.obj.ref) != PLAY]

    def _place(self, world: World, seat: int) -> Iterator[Placed]:
        raw, path = self.raw.get(seat_name(seat), {}), ("given", seat_name(seat))
        for value, amount in values_in(self.rules, raw, path, self.diagnostics):
            world.set_value(seat, value, amount)
        for name, count in raw.get("counters", {}).items():
            world.counters = with_count(world.counters, f"{seat_name(seat)}.{normal(name)}", count)
        for section in self.fixed:
            obj = next(o for o in world.play if (o.card.info.type, o.owner) == (section, seat))
            if section == self.definition.traits.pawn_section and "at" in raw:
                with self.diagnostics:
                    obj.place = place_named(world, raw["at"], (*path, "at"))
            if given := raw.get(section):
                with self.diagnostics:
                    set_marks(world, Placed(obj, given.raw, given.path))
        for name, zone in self.zones.items():
            items = raw.get(name, [])
            if zone.arranged and name in raw:
                world.cards(zone, seat).clear()
            for given in reversed(items) if zone.arranged else items:
                yield from self.builder.create(world, given, seat, zone.pile(seat))
