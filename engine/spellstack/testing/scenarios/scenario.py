"""Scenarios: a position, some steps, and what should come of them."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import replace as altered
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.problems import Problem, field_name
from spellstack.cardfile.size_limits import suggestion_budget
from spellstack.effects.syntax.diagnostics import Diagnostics, limited
from spellstack.effects.syntax.shapes import CardError, Path
from spellstack.game import Game, config_of, stage
from spellstack.kernel.errors import IllegalOption
from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.staging.object_names import Malformed
from spellstack.staging.spec import ScenarioSpec
from spellstack.state import State
from spellstack.testing.scenarios.event_assertions import notable_texts
from spellstack.testing.scenarios.runner import ScenarioRunner, StepFailed
from spellstack.testing.scenarios.script import Script
from spellstack.testing.scenarios.step_executor import Forbidden
from spellstack.testing.scenarios.validator import Validator
from spellstack.text import Budget, quoted, sharing, words_in
from spellstack_wire.views import CardView

RECENT_EVENTS = 12
MOST_SHOWN = 30
CHECKING_WORK = 100_000  # Whatever its own options allow, to check a scenario is quick.


class Failure(Struct, frozen=True):
    file: str
    line: int | None
    name: str
    message: str
    step: int | None = None  # From 1.
    step_text: str | None = None
    board: tuple[str, ...] = ()  # How things stood, for people.


class Scenario(ScenarioSpec):
    """One that can be checked and run."""

    @property
    def needs_a_broken_card(self) -> bool:
        unusable = self.catalogue.unusable
        if not unusable:
            return False
        parts = [self.raw.get(key) for key in ("given", "steps")] if type(self.raw) is dict else []
        return not self._can_be_staged() or not unusable.isdisjoint(words_in(parts))

    def _can_be_staged(self) -> bool:
        """Whether the cards that every scenario starts with are sound."""
        return self.catalogue.unusable.isdisjoint(words_in(self.definition.traits.scenario_deck))

    def stage(self, options: Mapping[str, Any], record: bool = False) -> State:
        """A state at its `given`. Its own options go over those that are passed."""
        return stage(self, options, record)

    def problems(self, suggestions: Budget | None = None) -> list[Problem]:
        """What is wrong with it, as far as can be told without taking its steps."""
        diagnostics = Diagnostics(self.catalogue.unusable)
        lenient = altered(self, diagnostics=diagnostics)
        players = self.definition.rules.players[-1]  # After a mistake, one may have been left out.
        with sharing(suggestions or suggestion_budget()):
            if self._can_be_staged():
                with diagnostics:
                    players = lenient._stage(False, work_limit=CHECKING_WORK).game.players
            script = Script(lenient.part("steps", []), diagnostics)
            cards = ChainMap[str, Any](self.catalogue.cards, self.catalogue.declared)
            in_steps = [
                CardError(diagnostics.as_written(error.path), error.message)
                for error in Validator(self.definition, players, cards).validate(script.written)
                if not diagnostics.is_invalid(error.path)
            ]
        return self.file.problems(self.path, limited(diagnostics.errors) + in_steps)

    def run(self) -> Failure | None:
        return self.execute()[1]

    def execute(self) -> tuple[ScenarioRunner | None, Failure | None]:
        """Takes its steps. There is no runner if it failed before the first."""
        try:
            state = self._stage(True, always_ask=True)
            steps = self.part("steps", [])
            runner = ScenarioRunner(self.definition, state, steps, self.catalogue.cards)
        except CardError as error:
            return None, self._failure(error.path, _placed(error))
        try:
            runner.run()
        except (StepFailed, Malformed, Forbidden, IllegalOption, CardError) as error:
            runner.collect_events()
            described = notable_texts(runner.history)[-RECENT_EVENTS:]
            board = (*_describe(state), *(f"event: {text}" for text in described))
            message = _placed(error) if isinstance(error, CardError) else str(error)
            return runner, self._failure_at(runner, message, board)
        return runner, None

    def _failure(self, path: Path, message: str, board: tuple[str, ...] = ()) -> Failure:
        line = self.file.line_of((*self.path, *path))
        return Failure(self.file.name, line, self.name, message, board=board)

    def _failure_at(self, runner: ScenarioRunner, message: str, board: tuple[str, ...]) -> Failure:
        if runner.at < 0:
            return self._failure(("steps",), message, board)
        lines = runner.script.lines
        path, step = line = lines[runner.at]
        text = step if isinstance(step, str) else quoted(step)
        if lines.count(line) > 1:
            text += f", time {lines[: runner.at + 1].count(line)} of {lines.count(line)}"
        return replace(self._failure(path, message, board), step=int(path[1]) + 1, step_text=text)

    def _stage(self, record: bool, **forced: Any) -> State:
        game = Game(self.definition, self.catalogue, self.setup({}, **forced))
        return State(self.given.build(config_of(game), record))


def scenarios_in(
    definition: Definition, catalogue: Catalogue, file: CardFile
) -> Iterator[Scenario]:
    for path, raw in file.entries("scenarios"):
        yield Scenario(definition, catalogue, file, path, raw)


def _placed(error: CardError) -> str:
    name = field_name(error.path)
    return f"{name}: {error.message}" if name else error.message


def _describe(state: State) -> Iterator[str]:
    public = state.view()
    yield f"turn {public.turn}, {seat_name(public.active)}'s {public.step} step"
    yield f"stack, top first: {_cards(public.stack) or 'empty'}"
    for player in public.players:
        values = ", ".join(f"{name} {n}" for name, n in player.values.items() if n)
        yield f"{seat_name(player.seat)}: {values}"
        for zone in state.view(player.seat).zones:
            cards = tuple(card for card in zone.cards if card.controller == player.seat)
            if cards and zone.seat in (None, player.seat):
                yield f"  {zone.name}: {_cards(cards)}"
    if state.seat is not None:
        options = [state.describe(option) for option in state.options()[: MOST_SHOWN + 1]]
        yield f"{seat_name(state.seat)}'s options: {_listed(options, '; ')}"


def _cards(cards: tuple[CardView, ...]) -> str:
    def described(card: CardView) -> str:
        notes = [*(f"{name} {number}" for name, number in card.values.items()), *card.tags]
        notes += [f"at {target.card or target.name}" for target in card.targets]
        return f"{card.card} ({', '.join(notes)})" if notes else card.card

    return _listed([described(card) for card in cards[: MOST_SHOWN + 1]], ", ")


def _listed(texts: list[str], separator: str) -> str:
    return separator.join(texts if len(texts) <= MOST_SHOWN else [*texts[:MOST_SHOWN], "..."])
