"""Runs the scenarios in this folder, and those that come with the built-in cards."""

from pathlib import Path

import pytest

from spellstack.testing.card_suite import Suite

HERE = Path(__file__).parent
CARDS = HERE.parents[1] / "cards"

# Each file here stands alone. A game's built-in files may refer to each other.
SUITES = {path.stem: Suite([path]) for path in sorted(HERE.glob("*.json"))} | {
    f"cards/{folder.name}": Suite([folder], folder.name)
    for folder in sorted(CARDS.iterdir())
    if folder.is_dir()
}


def cases():
    for name, suite in SUITES.items():
        for scenario in suite.scenarios():
            rules = pytest.mark.rule(*scenario.raw.get("rules", []))
            yield pytest.param(scenario, id=f"{name}: {scenario.name}", marks=rules)


@pytest.mark.parametrize("name", SUITES)
def test_the_files_are_sound(name):
    assert SUITES[name].problems == []


@pytest.mark.parametrize("scenario", list(cases()))
def test_scenario(scenario):
    failure = scenario.run()
    assert failure is None, "\n".join(
        [f"{failure.file}:{failure.line}: {failure.step_text}", failure.message, *failure.board]
    )
