"""Runs the scenarios of a suite, and notes the cards that none of them touches."""

from spellstack.testing.card_suite import GameFiles, Suite
from spellstack.testing.scenarios.coverage import covered_cards
from spellstack.testing.scenarios.scenario import Failure, scenarios_in
from spellstack.text import words_in


class Results:
    """A scenario that needs a broken card is skipped."""

    def __init__(self, suite: Suite, skip_malformed: bool = False) -> None:
        self.passed = 0
        self.failures: list[Failure] = []
        self.skipped: list[str] = []
        self.untouched: list[str] = []
        self._skip_malformed = skip_malformed
        for game_files in suite.loaded_games:
            self._run(game_files)

    def _run(self, game_files: GameFiles) -> None:
        definition, catalogue, files = game_files
        touched = set(catalogue.unusable)
        for scenario in (s for file in files for s in scenarios_in(definition, catalogue, file)):
            if scenario.needs_a_broken_card or (self._skip_malformed and scenario.problems()):
                self.skipped.append(scenario.name)
                touched.update(words_in(scenario.raw))  # There is no telling.
                continue
            runner, failure = scenario.execute()
            if runner is not None:
                touched |= covered_cards(runner)
            if failure is None:
                self.passed += 1
            else:
                self.failures.append(failure)
                touched.update(words_in(scenario.raw))  # It may have failed before it got to them.
        self.untouched += [card for card in game_files.ids("cards") if card not in touched]
