"""A scenario's `expect`: it checks what it names, and nothing else."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.alterations import knows_face, printed_card
from spellstack.kernel.modifiers import price_of, stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY, PLAY, is_seat, pile_of, seat_name, serial_of
from spellstack.kernel.world import World
from spellstack.loading.definition import Definition
from spellstack.staging.card_builder import paid_slots
from spellstack.staging.names import (
    common_zones,
    fixed_sections,
    listed_cards,
    place_named,
    player_zones,
    values_in,
)
from spellstack.staging.object_names import Malformed, ObjectName, seat_named
from spellstack.state import State, world_of
from spellstack.testing.scenarios.event_assertions import (
    event_spec,
    missing,
    unwanted,
)
from spellstack.text import normal, quoted, unknown
from spellstack_wire.views import CardView, Event

WORD_LISTS = ("keywords", "types", "subtypes", "known_to")
_SIGHTS = Field(dict[str, dict[str, list[str]]], '{"p1": {"p2.hand": ["douse"]}}')


def facts_of(state: State) -> dict[str, Any]:
    """What an `expect` can say of the game as a whole."""
    world, outcome = world_of(state), state.outcome
    result = "none" if outcome is None else _seat_word(outcome.winner, "draw")
    prompt = None if state.seat is None else state.view(state.seat).prompt
    return {
        "outcome": result,
        "reason": "none" if outcome is None else outcome.reason,
        "turn": world.turn,
        "step": world.step.name,
        "active": seat_name(world.active),
        "priority": _seat_word(state.view().priority, "none"),
        "asked": _seat_word(state.seat, "none"),
        "question": "none" if prompt is None else prompt.kind,
        "options": [state.describe(option) for option in state.options()],
    }


def wrong_reason(world: World, expected: str, reason: str | None) -> str | None:
    """`expected` is a card that the reason must name, some of its words, or "none"."""
    card = world.config.cards.get(normal(expected))
    wanted = expected if card is None else card.name
    if (reason is None) if expected == "none" else (reason is not None and wanted in reason):
        return None
    sought = "no reason" if expected == "none" else f"a reason with {quoted(wanted)}"
    return f"expected {sought}, got {'none' if reason is None else f'this: {reason}'}"


class Assertions:
    """Each check yields the ways in which the game differs from what was expected."""

    def __init__(
        self, definition: Definition, state: State, known_cards: Mapping[str, object]
    ) -> None:
        self.definition = definition
        self.rules = definition.rules
        self.state = state
        self.world = world_of(state)
        self.known_cards = known_cards

    def differences(self, expectation: dict[str, Any], events: Sequence[Event]) -> Iterator[str]:
        """The expectation must have passed the `Validator`."""
        definition, world, facts = self.definition, self.world, facts_of(self.state)
        extension = definition.traits.scenario_extension
        for key, expected in expectation.items():
            if key in facts:
                yield from _compare(key, expected, facts[key])
            elif key == "stack":
                yield from self._pile(key, expected, world.stack[::-1], True)
            elif key in ("events", "no_events"):
                specs = [event_spec(item, definition.vocabulary) for item in expected]
                yield from missing(specs, events) if key == "events" else unwanted(specs, events)
            elif key == "sees":
                yield from self._sees(expected)
            elif zone := common_zones(definition).get(key):
                pile = listed_cards(definition, world, zone)
                yield from self._pile(key, expected, pile, zone.arranged)
            elif extension is not None and key == extension.key:
                if not expected:
                    raise Malformed(f"{key}: expected {extension.field.expected}")
                yield from extension.differences(world, expected)
            elif (seat := seat_named(key, world.config.players)) is not None:
                yield from self._player(seat, expected)
            elif found := ObjectName.parse(key, self.known_cards).first(world):
                yield from self._object(key, expected, found)
            else:
                yield f"{key}: it is nowhere in the game"

    def _player(self, seat: int, expected: dict[str, Any]) -> Iterator[str]:
        who, traits = seat_name(seat), self.definition.traits
        actual = self.rules.player_values(self.world, seat)
        numbers = {value.name: n for value, n in values_in(self.rules, expected, (who,))}
        numbers |= {name: expected[name] for name in traits.derived_values if name in expected}
        for name, number in numbers.items():
            yield from _compare(f"{who}.{name}", number, actual[name])
        if "counters" in expected:
            yield from _counts(who, "counters", expected["counters"], self.world.counters_of(seat))
        own = [(obj.card.info.type, obj) for obj in self.world.play if obj.controller == seat]
        if "at" in expected:
            place = next((obj.place for name, obj in own if name == traits.pawn_section), NOBODY)
            yield from self._place(f"{who}.at", expected["at"], place)
        for name, obj in own:
            if name in expected and name in fixed_sections(self.definition):
                yield from self._object(f"{who}.{name}", _card_spec(expected[name]), obj)
        for name, zone in player_zones(self.rules).items():
            if name in expected:
                pile = listed_cards(self.definition, self.world, zone, seat)
                yield from self._pile(f"{who}.{name}", expected[name], pile, zone.arranged)

    def _sees(self, expected: Any) -> Iterator[str]:
        """Such as {"p1": {"p2.hand": ["douse"]}}: the cards there that a seat knows."""
        if not shapes.fits(_SIGHTS, expected) or not expected or not all(expected.values()):
            raise Malformed(f'"sees" is such as {_SIGHTS.expected}')
        for who, piles in expected.items():
            seat = seat_named(who, self.world.config.players)
            if seat is None and who != "spectator":
                raise Malformed(f'expected a player or "spectator", got {quoted(who)}')
            zones = {
                zone.name if zone.seat is None else f"{seat_name(zone.seat)}.{zone.name}": zone
                for zone in self.state.view(seat).zones
            }
            for name, cards in piles.items():
                if name not in zones:
                    raise Malformed(unknown("pile", name, zones))
                order: Callable[[list[str]], list[str]] = list if name.endswith("deck") else sorted
                wanted = order([ObjectName.parse(card, self.known_cards).card for card in cards])
                actual = order([_known_as(card) for card in zones[name].cards])
                yield from _compare(f"what {who} sees of {name}", wanted, actual)

    # Cards

    def _place(self, label: str, expected: str, actual: int) -> Iterator[str]:
        if place_named(self.world, expected, (label,)) != actual:
            board = self.state.game.board
            names = {spot.place: spot.name for spot in (*board.spots, *board.tiles)}
            yield f"{label}: expected {expected}, got {names.get(actual, 'none')}"

    def _pile(self, label: str, expected: Any, pile: list[Obj], ordered: bool) -> Iterator[str]:
        if isinstance(expected, int):
            yield from _compare(f"the size of {label}", expected, len(pile))
            return
        entries = [self._entry(item) for item in expected]
        specs = [spec for spec, count in entries for _ in range(min(count, len(pile) + 1))]
        ids, actual = [spec["card"] for spec in specs], [obj.card.id for obj in pile]
        if ids != actual and (ordered or sorted(ids) != sorted(actual)):
            yield from _compare(label, ids, actual)
            return

        @cache
        def mismatches(spec: int, obj: int) -> list[str]:
            return list(self._object(f"{label} {ids[spec]}", specs[spec], pile[obj]))

        detailed = [at for at, spec in enumerate(specs) if len(spec) > 1]
        if ordered:
            yield from (mismatch for at in detailed for mismatch in mismatches(at, at))
            return
        places = {card: [at for at, held in enumerate(actual) if held == card] for card in set(ids)}
        taken: dict[int, int] = {}
        for at in detailed:
            if not _pair(at, lambda spec: places[ids[spec]], mismatches, taken):
                free = [obj for obj in places[ids[at]] if obj not in taken]
                yield from min((mismatches(at, obj) for obj in free), key=len)

    def _entry(self, item: str | dict[str, Any]) -> tuple[dict[str, Any], int]:
        """What one entry of a list says of each of its cards, and how many they are."""
        spec = dict(_card_spec(item))
        count = spec.pop("count", 1)
        if not shapes.fits(shapes.COUNT, count):
            raise Malformed(f'"count" must be {shapes.COUNT.expected}')
        name = ObjectName.parse(spec["card"], self.known_cards)
        if name.controller is not None:
            spec.setdefault("controller", seat_name(name.controller))
        spec["card"] = name.card
        # As in a `given`, a face-down card may be listed as what it really is.
        card, cover = self.world.config.cards.get(name.card), spec.get("face_down")
        if cover := (card and card.cover) if cover is True else cover:
            spec = {"printed": name.card, **spec, "card": normal(cover)}
        return spec, count

    def _object(self, label: str, expected: dict[str, Any], obj: Obj) -> Iterator[str]:
        facts = self._object_facts(obj)
        for key, value in expected.items():
            if key == "targets":
                if not isinstance(value, list):
                    raise Malformed(f'{label}: "targets" is a list, such as ["p2"]')
                refs = [] if obj.frame is None else obj.frame.targets()
                if len(refs) != len(value) or not all(map(self._is, value, refs)):
                    yield from _compare(f"{label} targets", value, [self._word(r) for r in refs])
            elif key == "host":
                if not self._is(value, obj.host):
                    yield from _compare(f"{label} host", value, self._word(obj.host))
            elif key == "place" and isinstance(value, str):
                yield from self._place(f"{label} place", value, obj.place)
            elif key in ("counters", "paid") and isinstance(value, dict):
                yield from _counts(label, key, value, facts[key])
            elif key == "face_down" and isinstance(value, str):
                yield from _compare(f"{label} cover", value, obj.card.id if facts[key] else "none")
            elif key in WORD_LISTS:
                words = [value] if isinstance(value, str) else value
                words = self._seats() if (key, words) == ("known_to", ["all"]) else words
                yield from _compare(f"{label} {key}", sorted(map(normal, words)), facts[key])
            elif key == "cost" and (price := self._price(obj)) is not None:
                yield from _compare(f"{label} cost", value, price)
            elif key == "why_not":
                if fault := wrong_reason(self.world, value, self.state.why_not(serial_of(obj.ref))):
                    yield f"{label} why_not: {fault}"
            elif key in facts:
                yield from _compare(f"{label} {key}", value, facts[key])
            else:
                raise Malformed(unknown("key", key, [*facts, "targets", "host"]))

    def _object_facts(self, obj: Obj) -> dict[str, Any]:
        world, rules = self.world, self.rules
        facts: dict[str, Any] = {name: bool(obj.flags & flag) for name, flag in rules.flags.items()}
        for stat in rules.stats:
            value = stat_of(world, obj, stat)
            facts[stat.name] = value > 0 if stat.keyword else max(value, 0)
        stats = {stat.name for stat in rules.stats if stat.keyword}
        card, frame, seats = obj.card, obj.frame, enumerate(self._seats())
        is_played = frame is not None and frame.program is card.program
        slots = paid_slots(card) if is_played else {}
        return facts | {
            "printed": printed_card(obj).id,
            "altered": obj.altered is not None,
            "keywords": sorted({*card.keywords - stats, *filter(facts.get, stats)}),
            "types": sorted(name for name, bit in rules.type_names.items() if card.type_bit & bit),
            "subtypes": sorted(card.subtypes),
            "known_to": [name for seat, name in seats if knows_face(obj, seat)],
            "paid": {name: n for name, at in slots.items() if frame and (n := frame.number(at))},
            rules.toughness.name: rules.remaining(world, obj),
            "card": obj.card.id,
            "damage": obj.damage,
            "counters": obj.counters,
            "place": obj.place,
            "controller": seat_name(obj.controller),
            "owner": seat_name(obj.owner),
            "zone": world.config.pile_zones[pile_of(obj.ref)].name,
        }

    def _price(self, obj: Obj) -> int | None:
        """What it would cost to play now, in a game where cards can change that."""
        card, vocabulary = obj.card, self.definition.vocabulary
        printed, stat = vocabulary.attributes.get("cost"), vocabulary.cost
        if printed is None or stat is None or card.program is None:
            return None
        frame = card.program.start(obj.controller, obj.ref)
        return price_of(self.world, frame, card, stat, printed.of_object(self.world, obj))

    def _seats(self) -> list[str]:
        return [seat_name(seat) for seat in range(self.world.config.players)]

    def _is(self, word: Any, ref: int) -> bool:
        if word in (None, "none"):
            return self._word(ref) == "none"
        if not isinstance(word, str):
            raise Malformed(f"expected a name such as p2 or p2.clay_golem, got {quoted(word)}")
        seat = seat_named(word, self.world.config.players)
        if seat is not None:
            return ref == seat
        found = ObjectName.parse(word, self.known_cards).anywhere(self.world)
        return any(obj.ref == ref for obj in found)

    def _word(self, ref: int) -> str:
        obj = self.world.find(ref)
        if obj is None:
            return seat_name(ref) if is_seat(ref) else "none"
        return f"{seat_name(obj.controller)}.{obj.card.id}" if pile_of(ref) <= PLAY else obj.card.id


def _known_as(card: CardView) -> str:
    return (card.printed if "face_down" in card.tags else None) or card.card


def _counts(
    label: str, what: str, expected: dict[str, int], actual: dict[str, int]
) -> Iterator[str]:
    """An empty object means none of any."""
    if not expected:
        yield from _compare(f"{label} {what}", expected, actual)
    for name, count in expected.items():
        yield from _compare(f"{label} {name} {what}", count, actual.get(normal(name), 0))


def _card_spec(item: str | dict[str, Any]) -> dict[str, Any]:
    return {"card": item} if isinstance(item, str) else item


def _pair(
    start: int,
    choices: Callable[[int], list[int]],
    mismatches: Callable[[int, int], list[str]],
    taken: dict[int, int],
) -> bool:
    """Finds an object for an entry, moving earlier entries to others that suit them as well.

    `taken` has the entry that each object is paired with.
    """
    paths: list[tuple[int, dict[int, int]]] = [(start, {})]
    seen: set[int] = set()
    for spec, moves in paths:
        for obj in sorted(choices(spec), key=taken.__contains__):
            if obj in seen or mismatches(spec, obj):
                continue
            if obj not in taken:
                taken.update({**moves, obj: spec})
                return True
            seen.add(obj)
            paths.append((taken[obj], {**moves, obj: spec}))
    return False


def _compare(label: str, expected: Any, actual: Any) -> Iterator[str]:
    if isinstance(expected, str) and isinstance(actual, str):
        expected = normal(expected)
    if isinstance(expected, str) != isinstance(actual, str):
        yield f"{label}: expected {quoted(expected)}, got {quoted(actual)}"
    elif expected != actual:
        yield f"{label}: expected {_shown(expected)}, got {_shown(actual)}"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value[:30]))}{', ...' if len(value) > 30 else ''}]"
    return value if isinstance(value, str) else quoted(value)


def _seat_word(seat: int | None, otherwise: str) -> str:
    return otherwise if seat is None or seat == NOBODY else seat_name(seat)
