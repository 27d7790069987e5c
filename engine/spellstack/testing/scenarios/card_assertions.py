"""Compares cards, and lists of them, with what a scenario expects."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import PLAY, is_seat, pile_of, seat_name
from spellstack.loading.definition import Definition
from spellstack.staging.names import CARDS, place_named
from spellstack.staging.object_names import Malformed, ObjectName, seat_named
from spellstack.state import State, world_of
from spellstack.text import normal, quoted, unknown

PILE = Field(CARDS.type | int, "a list of cards, or how many there are", required=False)
OBJECT_KEYS = ["card", "damage", "counters", "place", "controller", "owner", "zone"]
OBJECT_KEYS += ["targets", "host"]


class CardAssertions:
    """Each check yields the ways in which the game differs from what was expected."""

    def __init__(
        self, definition: Definition, state: State, known_cards: Mapping[str, object]
    ) -> None:
        self.state = state
        self.world = world_of(state)
        self.rules = definition.rules
        self.known_cards = known_cards

    def _place(self, label: str, expected: str, actual: int) -> Iterator[str]:
        if place_named(self.world, expected, (label,)) != actual:
            board = self.state.game.board
            names = {spot.place: spot.name for spot in (*board.spots, *board.tiles)}
            name = names.get(actual, "none")
            yield f"{label}: expected {expected}, got {name}"

    def _pile(self, label: str, expected: Any, pile: list[Obj], ordered: bool) -> Iterator[str]:
        if not shapes.fits(PILE, expected):
            raise Malformed(f"{label}: expected {PILE.expected}")
        if isinstance(expected, int):
            yield from compare(f"the size of {label}", expected, len(pile))
            return
        entries = [self._entry(item) for item in expected]
        specs = [spec for spec, count in entries for _ in range(min(count, len(pile) + 1))]
        ids, actual = [spec["card"] for spec in specs], [obj.card.id for obj in pile]
        if ids != actual and (ordered or sorted(ids) != sorted(actual)):
            yield from compare(label, ids, actual)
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
        spec = dict(spec_of(item))
        count = spec.pop("count", 1)
        if not shapes.fits(shapes.COUNT, count):
            raise Malformed(f'"count" must be {shapes.COUNT.expected}')
        if not isinstance(spec.get("card"), str):
            raise Malformed('an object in a list of cards needs "card"')
        name = ObjectName.parse(spec["card"], self.known_cards)
        if name.controller is not None:
            spec.setdefault("controller", seat_name(name.controller))
        return {**spec, "card": name.card}, count

    def _object(self, label: str, expected: Any, obj: Obj) -> Iterator[str]:
        if not isinstance(expected, dict):
            raise Malformed(f'{label}: expected an object, such as {{"damage": 2}}')
        facts = self._object_facts(obj)
        for key, value in expected.items():
            if key == "targets":
                if not isinstance(value, list):
                    raise Malformed(f'{label}: "targets" is a list, such as ["p2"]')
                refs = [] if obj.frame is None else obj.frame.targets()
                if len(refs) != len(value) or not all(map(self._is, value, refs)):
                    yield from compare(f"{label} targets", value, [self._word(r) for r in refs])
            elif key == "host":
                if not self._is(value, obj.host):
                    yield from compare(f"{label} host", value, self._word(obj.host))
            elif key == "place" and isinstance(value, str):
                yield from self._place(f"{label} place", value, obj.place)
            elif key == "counters" and isinstance(value, dict) and value:
                for name, count in value.items():
                    actual = obj.counters.get(normal(name), 0)
                    yield from compare(f"{label} {name} counters", count, actual)
            elif key in facts:
                yield from compare(f"{label} {key}", value, facts[key])
            else:
                raise Malformed(unknown("key", key, [*facts, "targets", "host"]))

    def _object_facts(self, obj: Obj) -> dict[str, Any]:
        world, rules = self.world, self.rules
        facts: dict[str, Any] = {name: bool(obj.flags & flag) for name, flag in rules.flags.items()}
        for stat in rules.stats:
            value = stat_of(world, obj, stat)
            facts[stat.name] = value > 0 if stat.keyword else max(value, 0)
        return facts | {
            rules.toughness.name: rules.remaining(world, obj),
            "card": obj.card.id,
            "damage": obj.damage,
            "counters": obj.counters,
            "place": obj.place,
            "controller": seat_name(obj.controller),
            "owner": seat_name(obj.owner),
            "zone": world.config.pile_zones[pile_of(obj.ref)].name,
        }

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


def spec_of(item: str | dict[str, Any]) -> dict[str, Any]:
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


def compare(label: str, expected: Any, actual: Any) -> Iterator[str]:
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
