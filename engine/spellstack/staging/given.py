"""Builds the position that a scenario's `given` describes."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from spellstack.cardfile.catalogue import Catalogue
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import CardError, Shape
from spellstack.kernel.chance import Chance, seeded
from spellstack.kernel.config import Config
from spellstack.kernel.loop import UNLIMITED, run
from spellstack.kernel.refs import NOBODY, PLAY, STACK, pile_of, seat_name
from spellstack.kernel.turns import ALWAYS, Step, give_priority
from spellstack.kernel.world import World, empty_world
from spellstack.loading.definition import Definition
from spellstack.staging.card_builder import CardBuilder, Placed, card_shape, mark
from spellstack.staging.names import (
    CARD,
    CARDS,
    card_named,
    common_zones,
    fixed_sections,
    place_field,
    place_named,
    player_zones,
    scenery_field,
    value_fields,
    values_in,
)
from spellstack.text import normal, unknown
from spellstack_wire.views import Deck

FIRST_TURN = 3

_CHANCE = re.compile(r"(?!0{32})[0-9a-fA-F]{32}")


class Given:
    """A checked `given`. `decks` and `card_ids` say what its game must pin."""

    def __init__(self, definition: Definition, catalogue: Catalogue, raw: Any) -> None:
        self.definition = definition
        self.catalogue = catalogue
        self.raw = raw
        rules = self.rules = definition.rules
        self.zones = player_zones(rules)
        self.fixed = fixed_sections(definition)
        seats = [seat_name(seat) for seat in range(rules.players[-1])]
        Shape(
            {
                **dict.fromkeys(seats, shapes.OBJECT.optional()),
                **dict.fromkeys(common_zones(definition), CARDS),
                **scenery_field(definition),
                "stack": CARDS,
                "step": shapes.WORD.optional(),
                "turn": shapes.COUNT.optional(),
                "active": shapes.WORD.optional(),
                "seed": shapes.COUNT.optional(),
                "rolls": shapes.NUMBERS.optional(),
                "chance": shapes.WORD.optional(),
                "arrivals": shapes.WORDS.optional(),
            }
        ).check(raw, ("given",))
        named = [number for number, name in enumerate(seats, 1) if name in raw]
        self.players = max([rules.players.start, *named])
        self.stagehand = CardBuilder(definition, catalogue, self.players)
        self.card_ids = {
            card_named(catalogue, item, ("given", zone, at)).id
            for zone in ("stack", *common_zones(definition))
            for at, item in enumerate(raw.get(zone, []))
        }
        self.decks = [self._read_player(name) for name in seats[: self.players]]

    def _read_player(self, name: str) -> Deck:
        raw, path = self.raw.get(name, {}), ("given", name)
        fields = {**dict.fromkeys(self.zones, CARDS), **dict.fromkeys(self.fixed, CARD)}
        Shape({**value_fields(self.rules), **fields, **place_field(self.definition)}).check(
            raw, path
        )
        for zone in self.zones:
            for at, item in enumerate(raw.get(zone, [])):
                self.card_ids.add(card_named(self.catalogue, item, (*path, zone, at)).id)
        sections = dict(self.definition.traits.scenario_deck)
        for section in self.fixed:
            plain = self.catalogue.cards[next(iter(sections[section]))].card
            spec = raw.get(section, {})
            if isinstance(spec, str) or "card" in spec:
                card = card_named(self.catalogue, spec, (*path, section))
                if card.type_bit != plain.type_bit:
                    raise CardError((*path, section), f"{card.id} is no {section}")
                sections[section] = {card.id: 1}
        return Deck(name, name, sections)

    def build(self, config: Config, record: bool) -> World:
        """The world at its first question, which is asked even if it has one option."""
        raw = self.raw
        world = empty_world(config, self._chance())
        world.chance.fixed = [max(roll, 1) for roll in raw.get("rolls", [])] or None
        self.rules.set_up(world)
        world.turn = raw.get("turn", FIRST_TURN)
        world.step = self._step(raw.get("step", self.definition.main_step))
        world.active = self.stagehand.seat(raw.get("active", "p1"), ("given", "active"))
        give_priority(world, world.active)

        placed = [each for seat in range(self.players) for each in self._place(world, seat)]
        placed += self._place_common(world)
        if "arrivals" in raw:
            placed = self._in_order_of_arrival(world, placed)
        for at, item in reversed(list(enumerate(raw.get("stack", [])))):
            placed += self.stagehand.create(
                world, item, ("given", "stack", at), world.active, STACK
            )
        # Only now that every card is there can one name another.
        for obj in [obj for obj in world.play if obj.card.info.type in self.fixed]:
            self.rules.after_staging(world, obj)
        for each in placed:
            self.stagehand.dress(world, each)
        self._stage_scenery(world)
        world.work = 0
        world.log = [] if record else None
        run(world, True, UNLIMITED)
        return world

    def _stage_scenery(self, world: World) -> None:
        if (scenario_extension := self.definition.traits.scenario_extension) is not None:
            try:
                scenario_extension.stage(world, self.raw.get(scenario_extension.key, {}))
            except CardError as error:
                raise CardError(
                    ("given", scenario_extension.key, *error.path), error.message
                ) from None

    def _step(self, word: str) -> Step:
        quiet = self.definition.traits.quiet_steps
        steps = {s.name: s for s in self.rules.steps if s.priority == ALWAYS or s.name in quiet}
        if normal(word) not in steps:
            raise CardError(("given", "step"), unknown("step with priority", word, steps))
        return steps[normal(word)]

    def _place_common(self, world: World) -> Iterator[Placed]:
        """A shared deck holds only what is named, so that no other card is drawn."""
        for name, zone in common_zones(self.definition).items():
            if zone.arranged or name in self.raw:
                world.cards(zone, 0).clear()
            items = list(enumerate(self.raw.get(name, [])))
            for at, item in reversed(items) if zone.arranged else items:
                yield from self.stagehand.create(
                    world, item, ("given", name, at), NOBODY, zone.first_pile
                )

    def _chance(self) -> Chance:
        if "chance" not in self.raw:
            return seeded(self.raw.get("seed", 0), b"game")
        digits = self.raw["chance"]
        if "seed" in self.raw:
            raise CardError(("given", "chance"), 'give "seed" or "chance", not both')
        if not _CHANCE.fullmatch(digits):
            raise CardError(("given", "chance"), "this must be 32 hexadecimal digits, not all 0")
        a, b, c, d = (int(digits[at : at + 8], 16) for at in range(0, 32, 8))
        return Chance(a, b, c, d, None)

    def _in_order_of_arrival(self, world: World, placed: list[Placed]) -> list[Placed]:
        """Deals the refs of the cards in play out again. Cards past the list's end come last."""
        in_play = [each for each in placed if pile_of(each.obj.ref) == PLAY]
        left = {seat: deque[Placed]() for seat in range(self.players)}
        for each in in_play:
            left[each.obj.controller].append(each)
        words = self.raw["arrivals"]
        seats = [
            self.stagehand.seat(word, ("given", "arrivals", at))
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
        for value, amount in values_in(self.rules, raw, path):
            world.set_value(seat, value, amount)
        for section in self.fixed:
            obj = next(o for o in world.play if (o.card.info.type, o.owner) == (section, seat))
            if section == self.definition.traits.pawn and "at" in raw:
                obj.place = place_named(world, raw["at"], (*path, "at"))
            if isinstance(raw.get(section), dict):
                card_shape(self.rules).check(
                    {"card": obj.card.id, **raw[section]}, (*path, section)
                )
                mark(world, Placed(obj, raw[section], (*path, section)))
        for name, zone in self.zones.items():
            items = list(enumerate(raw.get(name, [])))
            if zone.arranged and name in raw:
                world.cards(zone, seat).clear()
                items.reverse()
            for at, item in items:
                yield from self.stagehand.create(
                    world, item, (*path, name, at), seat, zone.pile(seat)
                )
