"""Which cards took part in a scenario, as against lying in a hand or a deck."""

from collections.abc import Iterator

from spellstack.testing.scenarios.notation import Illegal
from spellstack.testing.scenarios.runner import ScenarioRunner


def covered_cards(runner: ScenarioRunner) -> set[str]:
    """Those that were in play or on the stack, caused something, were used up, or were refused."""
    return runner.present_at_first | set(_used(runner)) | set(_refused(runner))


def _used(runner: ScenarioRunner) -> Iterator[str]:
    definition = runner.definition
    zones = (definition.rules.play_zone.name, definition.rules.stack_zone.name)
    for event in runner.history:
        if event.source and event.source.card:
            yield event.source.card
        subject, is_used_up = event.subject, event.kind in definition.traits.consuming_events
        if subject and subject.card and (is_used_up or subject.zone in zones):
            yield subject.card


def _refused(runner: ScenarioRunner) -> Iterator[str]:
    for step in runner.steps[: runner.at + 1]:
        if isinstance(step, Illegal) and step.play.words and not step.play.is_answer:
            yield step.play.words[0].rpartition(".")[2].partition("#")[0]
