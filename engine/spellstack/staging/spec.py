"""A scenario as its file has it, and the game that its `given` and `options` ask for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import CardFile
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT, Diagnostics
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.data import Setup
from spellstack.kernel.errors import SetupError
from spellstack.loading import setups
from spellstack.loading.definition import Definition
from spellstack.staging.formulas import evaluated
from spellstack.staging.given import Given
from spellstack.staging.given_decks import GivenDecks
from spellstack.text import normal, quoted, unknown

SHAPE = Shape(
    {
        "name": shapes.TEXT.needed("What it shows, for reports."),
        "rules": shapes.WORDS.optional("The ids of the rules that it checks."),
        "about": shapes.TEXT.optional("A note for people."),
        "parameters": shapes.COUNTS.optional(
            'Names for numbers, which formulas such as "=2 * depth" can use.'
        ),
        "options": shapes.OBJECT.of("game_options").optional("The game's options."),
        "given": shapes.OBJECT.of("given").optional(
            "The position. It starts in p1's main phase, with an empty stack."
        ),
        "steps": shapes.LIST.of("step").optional(
            "What the players do, and what to expect, in order."
        ),
    }
)


@dataclass(frozen=True)
class ScenarioSpec:
    definition: Definition
    catalogue: Catalogue
    file: CardFile
    path: Path
    raw: Any
    arguments: Mapping[str, int] = field(default_factory=dict)  # In place of its parameters' own.
    diagnostics: Diagnostics = STRICT

    @property
    def name(self) -> str:
        name = self.raw.get("name") if isinstance(self.raw, dict) else None
        return name if isinstance(name, str) else f"#{int(self.path[1]) + 1}"

    @property
    def place(self) -> str:
        return f"{self.file.name}:{self.file.line_of(self.path)}: {self.name}"

    @cached_property
    def _checked(self) -> dict[str, Any]:
        return dict(self.diagnostics.check(SHAPE, self.raw, ()))

    @cached_property
    def parameters(self) -> dict[str, int]:
        own = {normal(name): number for name, number in self._checked.get("parameters", {}).items()}
        return {name: self.arguments.get(name, number) for name, number in own.items()}

    def part(self, key: str, absent: object) -> Any:
        """The value of a key, with its formulas worked out."""
        return evaluated(self._checked.get(key, absent), self.parameters, (key,), self.diagnostics)

    @cached_property
    def given(self) -> Given | GivenDecks:
        raw = self.part("given", {})
        kind = GivenDecks if "decks" in raw else Given
        return kind(self.definition, self.catalogue, raw, self.diagnostics)

    def setup(self, options: Mapping[str, Any], **forced: Any) -> Setup:
        """Its own options go over `options`, and the `forced` ones over both."""
        own = {}
        for name, value in self.part("options", {}).items():
            with self.diagnostics:
                self._settle({name: value}, ("options", name))
                own[name] = value
        settled = self._settle({**options, **own, **forced}, ("options",))
        given = self.given
        return setups.pin(self.definition, self.catalogue, given.decks, settled, given.card_ids)

    def _settle(self, options: Mapping[str, Any], path: Path) -> dict[str, int | bool]:
        try:
            return setups.resolve_options(self.definition, options)
        except SetupError as error:
            raise CardError(path, str(error)) from None


def find_scenario(
    definition: Definition, catalogue: Catalogue, path: str | PathLike[str], name: str
) -> ScenarioSpec:
    file = CardFile.read(FilePath(path))
    catalogue = setups.add_files(definition, catalogue, [path])
    scenarios = [
        ScenarioSpec(definition, catalogue, file, *each) for each in file.entries("scenarios")
    ]
    found = [scenario for scenario in scenarios if scenario.name == name]
    if not found:
        names = [scenario.name for scenario in scenarios]
        raise SetupError(f"{file.name}: {unknown('scenario', str(name), names)}")
    if len(found) > 1:
        raise SetupError(f"{file.name}: {len(found)} scenarios have the name {quoted(name)}")
    return found[0]
