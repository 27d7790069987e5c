"""How far a mistake reaches in a scenario, so that the rest can still be checked."""

from collections.abc import Iterable
from typing import Any

from spellstack.cardfile.mending.entries import Mender, words_in
from spellstack.effects.syntax.shapes import Path
from spellstack.testing.scenarios.script import Script


class ScenarioMender(Mender[tuple[int, Script]]):
    """Its reader gives the number of players, and the steps."""

    def names_lost(self, place: Path, value: Any) -> Iterable[str]:
        if self.patched.key_at(place[:1]) == "parameters":
            return words_in([place[1:2] and place[1], value])
        return words_in(value) if self.patched.key_at(place[:1]) == "given" else ()

    def is_shadowed(self, place: Path) -> bool:
        """A card in `given` is read as a whole, and a formula may be anywhere."""
        value = self.patched.at(place)
        is_formula = isinstance(value, str) and value.lstrip().startswith("=")
        if is_formula and self.is_spoilt_within(self.patched.place_of((), "parameters")):
            return True
        return len(place) > 3 and self.is_spoilt_within(place[:-1])

    def spoil(self, place: Path) -> None:
        super().spoil(place[:-1] if self.patched.key_at(place) == "card" else place)
