"""Runs the scenarios of a suite, and notes the cards that none of them touches."""

from collections.abc import Iterator

from spellstack.testing.card_suite import GameFiles, Suite
from spellstack.testing.scenarios.notation import Illegal, Play
from spellstack.testing.scenarios.runner import ScenarioRunner
from spellstack.testing.scenarios.scenario import Failure
from spellstack.text import words_in


class Results:
    """A scenario that needs a broken card is skipped."""

    def __init__(self, suite: Suite, skip_malformed: bool = False) -> None:
        self.passed = 0
        self.failures: list[Failure] = []
        self.skipped: list[str] = []
        self.untouched: list[str] = []
        for game_files in suite.loaded_games:
            self._run(game_files, skip_malformed)

    def _run(self, game_files: GameFiles, skip_malformed: bool) -> None:
        touched = set(game_files.catalogue.unusable)
        for scenario in game_files.scenarios():
            if scenario.needs_a_broken_card or (skip_malformed and scenario.problems()):
                self.skipped.append(scenario.name)
                touched.update(words_in(scenario.raw))  # There is no telling.
                continue
            runner, failure = scenario.execute()
            if runner is not None:
                touched.update(_covered_cards(runner))
            if failure is None:
                self.passed += 1
            else:
                self.failures.append(failure)
                touched.update(words_in(scenario.raw))  # It may have failed before it got to them.
        self.untouched += [card for card in game_files.ids("cards") if card not in touched]


def _covered_cards(runner: ScenarioRunner) -> Iterator[str]:
    """Those that were in play or on the stack, caused something, were used up, or were refused."""
    yield from runner.present_at_first
    definition = runner.definition
    zones = (definition.rules.play_zone.name, definition.rules.stack_zone.name)
    for event in runner.history:
        if event.source and event.source.card:
            yield event.source.card
        subject, is_used_up = event.subject, event.kind in definition.traits.consuming_events
        if subject and subject.card and (is_used_up or subject.zone in zones):
            yield subject.card
    for step in runner.steps[: runner.at + 1]:
        # Events name the face that a card is played as, and not the card.
        is_played = isinstance(step, Play) and step.verb in ("play", "cast")
        play = step.play if isinstance(step, Illegal) else step if is_played else None
        if isinstance(play, Play) and play.words and not play.is_answer:
            yield play.words[0].rpartition(".")[2].partition("#")[0]
