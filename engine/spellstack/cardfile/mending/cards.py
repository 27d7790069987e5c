"""How far a mistake reaches in a card or a keyword, so that the rest can still be checked."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from spellstack.cardfile.compiler import shape_of
from spellstack.cardfile.hints import hint_in
from spellstack.cardfile.mending.entries import Allowance, Mender, words_in
from spellstack.cardfile.mending.patching import ABSENT
from spellstack.effects.abilities import assembly
from spellstack.effects.syntax.parser import ABILITY, PLAIN, Vocabulary
from spellstack.effects.syntax.shapes import Path
from spellstack.text import normal, unknown

T = TypeVar("T")

_LISTS_OF_PARTS = ("effects", "abilities", "modes")
_MOST_KEYS = 20  # More than any sound object has.
_ANY_EFFECT = {"do": "draw"}
_NAMED_BY_COSTS = ("x", "sacrificed", "discarded")
_NAMED_BY_ABILITIES = frozenset(["event", *_NAMED_BY_COSTS])


class CardMender(Mender[T]):
    """A *part* is the card, or one of its abilities, modes or effects."""

    def __init__(
        self,
        raw: Any,
        read: Callable[[Any], T],
        allowance: Allowance,
        doubtful: Container[str],
        vocabulary: Vocabulary,
    ) -> None:
        super().__init__(raw, read, allowance, doubtful)
        self.has_guessed_type = False
        self._vocabulary = vocabulary
        self._changed_parts: set[Path] = set()
        self._nameless_parts: set[Path] = set()  # Nobody can say what their targets are called.
        self._hollow_parts: set[Path] = set()

    def restated(self, place: Path, message: str) -> tuple[Path, str]:
        """If the key that says what an object is is misspelt, its first key gets the blame."""
        what, forms = hint_in(message).unknown, self._vocabulary.forms
        if what == "key" and self._is_kindless(place[:-1]):
            found = self._misspelt_key(place[:-1], what, forms[ABILITY])
            return ((*place[:-1], found[0]), found[1]) if found else (place, message)
        if what in forms and isinstance(self.patched.at(place), dict):
            found = self._misspelt_key(place, what, forms[what])
            return place, found[1] if found else message
        return place, message

    def _misspelt_key(
        self, holder: Path, what: str, forms: Iterable[str]
    ) -> tuple[str, str] | None:
        """The key, and what to say of it."""
        known = [form for form in forms if form != PLAIN]
        for key in islice(self.patched.at(holder), _MOST_KEYS):
            message = unknown(what, str(self.patched.key_at((*holder, key))), known)
            if self.patched.at((*holder, key)) is not ABSENT and hint_in(message).meant:
                return key, message
        return None

    def names_lost(self, place: Path, value: Any) -> Iterable[str]:
        inside = [(self.patched.key_at(place), value)]
        if self.patched.key_at(place[:-1]) == "targets":
            yield from words_in(place[-1])
        if "cost" in map(self.patched.key_at, _prefixes(place)):
            yield from _NAMED_BY_COSTS
        for key, item in inside:
            if key == "as" or (key == "targets" and isinstance(item, list | str)):
                yield from words_in(item)
            elif key == "targets" and isinstance(item, dict):
                yield from words_in(list(item))
            if isinstance(item, list | dict):
                inside += item.items() if isinstance(item, dict) else enumerate(item)

    def doubts(self, place: Path, value: Any) -> bool:
        self.lost.difference_update(self._vocabulary.selectors)  # No name can be one of these.
        if super().doubts(place, value):
            return True
        is_nameless = not self._nameless_parts.isdisjoint([(), *_prefixes(place)])
        if is_nameless and self.patched.key_at(place) != "do":
            return True
        return self._is_in_hollow(place) and not _NAMED_BY_ABILITIES.isdisjoint(words_in(value))

    def is_shadowed(self, place: Path) -> bool:
        value = self.patched.at(place)
        if self._is_in_hollow(place):
            return True
        if isinstance(value, str) and normal(value).startswith("event"):
            return False  # Only the kind of its ability has a say in that.
        return self.has_guessed_type or self._part_around(place) in self._changed_parts

    def _is_in_hollow(self, place: Path) -> bool:
        return any(around in self._hollow_parts for around in _prefixes(place))

    def remedies(self, place: Path, value: Any) -> Iterable[Any]:
        if self._is_effect(place):
            return [_ANY_EFFECT, ABSENT]
        others = super().remedies(place, value)
        return [[_ANY_EFFECT], *others] if self.patched.key_at(place) == "effects" else others

    def spoil(self, place: Path) -> None:
        key, holder = self.patched.key_at(place), place[:-1]
        if place not in self.spoilt:
            if key == "type" and not holder:
                self._guess_type(place)
                return
            if key == "do":
                self.spoil(holder)
                return
            if self._is_ability(holder) and key in self._vocabulary.forms[ABILITY]:
                self._hollow_out(holder)
                return
            value = self.patched.at(place)
            if key == "targets" and not isinstance(value, dict):
                self._nameless_parts.add(holder)
            if not isinstance(value, int | float) and not self._is_effect(place):
                self._changed_parts.add(self._part_around(holder))
            if holder in self.strays and self._is_kindless(holder):
                self._hollow_out(holder)
                return
        super().spoil(place)

    def _is_kindless(self, place: Path) -> bool:
        if not self._is_ability(place):
            return False
        keys = (self.patched.key_at((*place, key)) for key in self.patched.at(place))
        return self._vocabulary.forms[ABILITY].keys().isdisjoint(keys)

    def _guess_type(self, place: Path) -> None:
        """Goes on with the type that has most of the card's keys."""
        keys = {self.patched.key_at((key,)) for key in self.raw}

        def misfit(name: str) -> int:
            fields = shape_of(self._vocabulary.types[name]).fields
            required = {key for key, field in fields.items() if field.required}
            return len(keys - set(fields)) + len(required - keys)

        self.has_guessed_type = True
        self.strays.add(())
        self.spoilt[place] = iter([min(self._vocabulary.types, key=misfit)])
        super().spoil(place)

    def _hollow_out(self, ability: Path) -> None:
        """Of an ability whose kind is unknown, only what any ability may have can be checked."""
        if ability in self._hollow_parts:
            super().spoil(ability)
            return
        self._hollow_parts.add(ability)
        self.strays.add(ability)
        for key in self.patched.at(ability):
            if self.patched.key_at((*ability, key)) not in assembly.FIELDS:
                self.spoilt[(*ability, key)] = iter([ABSENT])
                super().spoil((*ability, key))

    def _is_effect(self, place: Path) -> bool:
        value = self.patched.at(place)
        if isinstance(value, dict) and "do" in value:
            return True
        return self.patched.key_at(place[:-1]) == "effects" and isinstance(value, dict)

    def _is_ability(self, place: Path) -> bool:
        key = self.patched.key_at(place[:-1] if place and isinstance(place[-1], int) else place)
        return key in ("ability", "abilities") and isinstance(self.patched.at(place), dict)

    def _part_around(self, place: Path) -> Path:
        for around in reversed(list(_prefixes(place))):
            is_listed = self.patched.key_at(around[:-1]) in _LISTS_OF_PARTS
            value = self.patched.at(around)
            if isinstance(value, dict) and (is_listed or "do" in value):
                return around
        return ()


def _prefixes(place: Path) -> Iterator[Path]:
    return (place[:depth] for depth in range(1, len(place) + 1))
