"""Reads the components of card files into a catalogue, once its cards are in."""

from collections.abc import Sequence
from typing import Any

from spellstack.cardfile.catalogue import Catalogue, LoadedComponent
from spellstack.cardfile.files import COMPONENTS, CardFile
from spellstack.cardfile.size_limits import size_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.shapes import CardError, Shape
from spellstack.text import unknown, words_in

MAX_BYTES = 64 * 1024


def load_components(catalogue: Catalogue, files: Sequence[CardFile]) -> None:
    given = _sources(catalogue, files)
    for name in catalogue.components:
        old = catalogue.loaded_components.get(name)
        if name in given:
            file = given[name]
            raw = file.components[name]
            errors = _read(catalogue, name, raw)
            catalogue.problems += file.problems((COMPONENTS, name), errors)
            if old is not None and old.raw != raw and not errors:
                verb, one = ("replace", "ones") if name.endswith("s") else ("replaces", "one")
                catalogue.notices.append(f"{file.name}: its {name} {verb} the built-in {one}")
        elif old is not None and files:
            file = next((each for each in files if any(each.entries("cards"))), files[0])
            errors = [
                CardError((), f"these cards spoil the {name}: {error.message}")
                for error in _read(catalogue, name, old.raw)
            ]
            catalogue.problems += file.problems(("cards",), errors)


def _sources(catalogue: Catalogue, files: Sequence[CardFile]) -> dict[str, CardFile]:
    """The file that gives each component. Originals come before copies."""
    given: dict[str, CardFile] = {}
    for file in sorted(files, key=lambda each: each.holds_copies):
        errors: list[CardError] = []
        for name in file.components:
            if not catalogue.components:
                message = f"{catalogue.vocabulary.rules.name} has no components"
            elif name not in catalogue.components:
                message = unknown("component", name, catalogue.components)
            elif given.setdefault(name, file) is not file and not file.holds_copies:
                one = f"one set of {name}" if name.endswith("s") else f"one {name}"
                message = f"a game has {one}, and {given[name].name} gives it already"
            else:
                continue
            errors.append(CardError((name,), message))
        catalogue.problems += file.problems((COMPONENTS,), errors)
    return given


def _read(catalogue: Catalogue, name: str, raw: Any) -> list[CardError]:
    """What names a broken card is not judged, since its mistakes may follow from that one."""
    component, broken = catalogue.components[name], catalogue.unusable
    if size_of(raw) > MAX_BYTES:
        return [CardError((), f"this is larger than the limit of {MAX_BYTES // 1024} KiB")]
    if not shapes.fits(component.field, raw):
        return [shapes.mismatch(component.field, raw, ())]
    if broken and any(word in broken for word in words_in(raw)):
        return []
    diagnostics, shape = Diagnostics(counts_all=True), component.field.part
    checked = diagnostics.check(shape, raw, ()) if isinstance(shape, Shape) else raw
    errors = diagnostics.errors
    if diagnostics.is_flawed(()):
        return errors
    cards = {card_id: entry.card for card_id, entry in catalogue.cards.items()}
    try:
        catalogue.loaded_components[name] = LoadedComponent(component.read(checked, cards), raw)
    except* CardError as group:
        found = [error for error in group.exceptions if isinstance(error, CardError)]
        errors += [CardError(diagnostics.as_written(e.path), e.message) for e in found]
    return errors
