"""Builds a card file whose one scenario leads to a point of a replay."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.control_characters import spelled_out
from spellstack.cardfile.files import COMPONENTS, FORMAT, CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError
from spellstack.effects.syntax.shapes import MAX_NUMBER
from spellstack.kernel.errors import SetupError
from spellstack.loading.registry import find_game
from spellstack.loading.setups import resolve_options
from spellstack.replay.file import Replay
from spellstack.state import State, world_of
from spellstack.testing.scenarios.scenario import Scenario
from spellstack.text import MAX_TEXT, normal
from spellstack_tools.authoring.capture.compare import canonical_state
from spellstack_tools.authoring.capture.playback import Move, Playback
from spellstack_tools.authoring.capture.snapshot import Json, Snapshot
from spellstack_tools.authoring.capture.steps import StepWriter
from spellstack_tools.output.json_writer import pretty

LATE_STARTS = 8  # How many of the last chances to start are all tried; before them, one a turn.


class CapturedScenario(NamedTuple):
    name: str
    turn: int
    choices: int  # How many of the replay's choices lie behind it.
    from_turn: int | None  # That of its `given`; None if it starts with the deal.
    steps: int
    content: Json  # The card file.


def capture(replay: Replay, turn: int | None = None, choice: int | None = None) -> CapturedScenario:
    """The main step of `turn` as it begins, the moment before `choice`, or else the end."""
    return _ScenarioBuilder(Playback(replay, turn, choice)).build()


class _ScenarioBuilder:
    def __init__(self, playback: Playback) -> None:
        self.playback = playback
        self.replay = playback.replay
        self.definition = find_game(self.replay.setup.game)
        self.goal = canonical_state(self.definition, world_of(playback.state))
        self.head = self._head()
        self.file = CardFile(JsonFile("the scenario", pretty(self.head)))
        self.catalogue = load_cards(self.definition.catalogue, [self.file]).checked()
        defaults, options = resolve_options(self.definition, {}), self.replay.setup.options
        self.options = {k: v for k, v in options.items() if v != defaults[k] and k != "always_ask"}

    def build(self) -> CapturedScenario:
        for made, given in self._starts():
            start = self._staged(given)
            moves = self.playback.moves[made:]
            if start is not None and self._arrives(start.clone(), moves):
                writer = StepWriter(self.definition, start, moves, self.catalogue.cards)
                expected = Snapshot(self.definition, writer.end).expectation()
                return self._checked(given, [*writer.steps(), {"expect": expected}])
        raise SetupError("no scenario gives this position, even from the deal")

    def _head(self) -> Json:
        """It carries each card, keyword and named effect that is not the built-in one."""
        setup, built_in = self.replay.setup, self.definition.catalogue
        raws = {card_id: entry.raw for card_id, entry in built_in.cards.items()}
        keywords, effects = built_in.templates["keywords"], built_in.templates["effects"]
        pieces = {name: piece.raw for name, piece in built_in.loaded_components.items()}
        changed: Json = {
            "keywords": [raw for raw in setup.keywords if keywords.get(normal(raw["id"])) != raw],
            "effects": [raw for raw in setup.effects if effects.get(normal(raw["id"])) != raw],
            "cards": [raw for raw in setup.cards if raws.get(normal(raw["id"])) != raw],
            COMPONENTS: {n: raw for n, raw in setup.components.items() if pieces.get(n) != raw},
        }
        own = {section: spelled_out(entries) for section, entries in changed.items() if entries}
        return {"format": FORMAT, "game": setup.game, **({"copies": True} if own else {}), **own}

    def _starts(self) -> Iterator[tuple[int, Json]]:
        """Each `given` that is worth a try, with the moves that came before it. Latest first."""
        # A snapshot knows nothing of a scenario extension, so such a game starts from the deal.
        positions = () if self.definition.traits.scenario_extension else self.playback.positions()
        starts = [(made, s.clone()) for made, s in positions if self._can_start_at(s)]
        for at, (made, state) in reversed(list(enumerate(starts))):
            if at >= len(starts) - LATE_STARTS or at == 0 or starts[at - 1][1].turn < state.turn:
                yield made, Snapshot(self.definition, state).given()
        seed = int(self.replay.seed)
        decks = [deck.sections for deck in self.replay.setup.decks]
        yield 0, {"seed": seed if 0 <= seed <= MAX_NUMBER else str(seed), "decks": decks}

    def _can_start_at(self, state: State) -> bool:
        world = world_of(state)
        if state.over or world.stack or world.frames:
            return False
        is_main = world.step.name == self.definition.main_step
        return is_main and world.asked == world.active == world.first_to_pass

    def _staged(self, given: Json) -> State | None:
        raw = {"name": "trial", "options": self.options, "given": given}
        scenario = Scenario(self.definition, self.catalogue, self.file, ("scenarios", 0), raw)
        try:
            return scenario.stage({"always_ask": True})
        except CardFileError:
            return None

    def _arrives(self, state: State, moves: list[Move]) -> bool:
        for move in moves:
            asked = (state.seat, len(state.options()))
            if state.over or (move.number is not None and asked != (move.seat, move.among)):
                return False
            move.make(state)
        return bool(canonical_state(self.definition, world_of(state)) == self.goal)

    def _checked(self, given: Json, steps: list[Any]) -> CapturedScenario:
        """It is read back from its text and run, as `cards test` will."""
        playback, replay = self.playback, self.replay
        turn, made = playback.state.turn, playback.choices_made
        moment = "the end" if made == len(replay.choices) else f"before choice {made + 1}"
        players = spelled_out(" against ".join(replay.players))
        raw: Json = {
            "name": f"turn {turn}, {moment}",
            "about": f"From {players}, seed {replay.seed}."[:MAX_TEXT],
            **({"options": self.options} if self.options else {}),
            "given": given,
            "steps": steps,
        }
        content = {**self.head, "scenarios": [raw]}
        file = CardFile(JsonFile("the scenario", pretty(content)))
        [(path, read)] = file.entries("scenarios")
        runner, failure = Scenario(self.definition, self.catalogue, file, path, read).execute()
        if failure or not runner or canonical_state(self.definition, runner.world) != self.goal:
            why = failure.message if failure else "its steps lead elsewhere"
            raise SetupError(f"no scenario could be made of this position: {why}")
        return CapturedScenario(raw["name"], turn, made, given.get("turn"), len(steps), content)
