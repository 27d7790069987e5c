"""Forces each card into random games, and reports what never worked and what never ended."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from spellstack.cardfile.catalogue import Entry
from spellstack.effects.abilities.reactions import CardReaction
from spellstack.effects.syntax.parts import Effect
from spellstack.game import Game, restore
from spellstack.kernel.alterations import Layer
from spellstack.kernel.errors import IllegalOption
from spellstack.kernel.events import FORBID
from spellstack.kernel.layers import Continuous
from spellstack.kernel.modifiers import Modifier
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import Program
from spellstack.kernel.stack import PLAYED
from spellstack.loading.setups import count_players, resolve_options
from spellstack.replay.file import Replay
from spellstack.replay.recorder import FAULT, Recording
from spellstack.testing.card_suite import GameFiles
from spellstack_tools.authoring.fuzz.forced_decks import DeckForcer
from spellstack_tools.authoring.fuzz.tracer import Part, Trace, other_faces, ran_away
from spellstack_wire.views import Outcome

RETRY_FACTOR = 10  # Times as many games, for a card of which some part has yet to work.
FOCUS_WEIGHTS = (1, 10, 10, 100, 10_000)
SHORT_LOOP = 2_000  # Steps that a loop's replay shows.

UNPLAYABLE, SILENT, UNREACHED = "never played", "never fired", "never reached"
ENDLESS, REPEATABLE, FAILED = "endless loop", "endless play", "engine fault"


class Finding(NamedTuple):
    kind: str
    card: str
    path: str  # In the card, such as "abilities.0".
    message: str
    trace: Trace


class Fuzzer:
    def __init__(
        self, game_files: GameFiles, seed: int, options: dict[str, str], players: int | None = None
    ) -> None:
        self.game_files, self.games = game_files, 0
        self._players = count_players(game_files.definition, players, None)
        self._catalogue, self._seed, self._options = game_files.catalogue, seed, options
        self._own = game_files.ids("cards")
        self._faces = {face for each in self._catalogue.cards.values() for face in each.card.faces}
        self._forcer = DeckForcer(game_files)
        self._real_limit = resolve_options(game_files.definition, options)["work_limit"]
        self._blamed: set[str] = set()
        self._finite_chains: set[frozenset[str]] = set()  # Their chains are long, but end.

    def fuzz(self, card_id: str, games: int) -> Iterator[Finding]:
        entry, chance = self._catalogue.cards[card_id], Random(f"{self._seed} {card_id}")
        card, obstacles = entry.card, Counter[str]()
        unseen = _parts(entry, card_id in self._faces)
        fillers = self.game_files.definition.traits.scenario_deck.values()
        if any(card_id in cards for cards in fillers):
            return
        best: tuple[tuple[int, int], Trace] | None = None
        played = 0
        while played < games or (unseen and played < RETRY_FACTOR * games):
            if card_id in self._blamed:
                return  # More games would only loop again, and slowly.
            game, forced = self._forcer.game(card_id, chance, self._options, self._players)
            trace = Trace(game, chance.getrandbits(32), forced, chance.choice(FOCUS_WEIGHTS))
            played, self.games = played + 1, self.games + 1
            seen = {part for part in trace.ran if part.card == card_id}
            seen |= {Part(card_id, "")} if card.token and card_id in trace.present else set()
            unseen = {part: text for part, text in unseen.items() if part not in seen}
            held = {why: n for (each, why), n in trace.obstacles.items() if each == card_id}
            obstacles.update(held)
            # The game that gave the card its best chance is the one to look at.
            chances = (len(seen) + (card_id in trace.present), sum(held.values()))
            if not trace.went_well:
                yield from self._report_failure(card_id, trace)
            elif not best or chances > best[0]:
                best = (chances, trace)
        if best:
            yield from _report_unused(card, unseen, obstacles, played, best[1])

    def _report_failure(self, card: str, trace: Trace) -> Iterator[Finding]:
        busy = Counter(trace.recent).most_common()
        culprits = [each for each, ops in busy if 10 * ops >= busy[0][1]] or [card]
        if trace.fault:
            culprits = [trace.recent[-1] if trace.recent else card]
        culprit = next((each for each in culprits if each in self._own), culprits[0])
        if culprit in self._blamed or frozenset(culprits) in self._finite_chains:
            return
        if trace.fault:
            kind, message = FAILED, f"the engine failed with {trace.fault!r}: please report it"
        elif trace.met_play_limit:
            limit = trace.game.setup.options["play_limit"]
            kind, message = REPEATABLE, f"a player made {limit} plays in one turn, and could go on"
        elif outcome := self._under_real_limits(trace):
            kind, message = ENDLESS, f"the game is drawn, as {outcome.detail}"
        else:
            self._finite_chains.add(frozenset(culprits))
            return
        self._blamed.add(culprit)
        self._forcer.companions = [each for each in self._own if each not in self._blamed]
        others = ", ".join(each for each in culprits if each != culprit)
        yield Finding(kind, culprit, "", message + f" (with {others})" * bool(others), trace)

    def _under_real_limits(self, trace: Trace) -> Outcome | None:
        """How that turn ends in a real game, if it runs away there too."""
        state, chance = _limited(trace.game, self._real_limit).new(trace.seed), Random(trace.seed)
        for option in trace.answers:
            state.apply(option)
        while not state.over and state.turn == trace.state.turn:
            state.apply(chance.choice(state.options()))
        return state.outcome if ran_away(state) else None


def _limited(game: Game, work_limit: int) -> Game:
    options = game.setup.options | {"work_limit": work_limit}
    return restore(replace(game.setup, options=options))


def _can_be_seen_working(program: Program) -> bool:
    """A mere marker cannot, and what a resolved effect leaves goes with that effect."""
    if isinstance(program, Modifier):
        return not program.is_constant
    if isinstance(program, Layer):
        return program.is_static
    return bool(program.ops) or isinstance(program, CardReaction | Continuous)


def _is_played_face_up(entry: Entry, is_face: bool) -> bool:
    """Whether its author means it to be."""
    for ability in entry.card.own_abilities:
        if isinstance(ability, CardReaction) and ability.channel == PLAYED.before:
            is_always = ability.condition is None and not ability.has_toll
            if ability.timing == FORBID and is_always:
                return False
    return not entry.raw.get("only_face_down") and (is_face or not entry.card.token)


def _parts(entry: Entry, is_face: bool) -> dict[Part, str]:
    """All that its author wrote that should come to work, with its text."""
    card = entry.card
    parts = {Part(card.id, ""): ""} if card.token else {}
    parts |= {part: f"playing it as {face}" for face, part in other_faces(card).items()}
    for path, program in card.programs.items():
        if not _can_be_seen_working(program):
            continue
        if program is card.program and not _is_played_face_up(entry, is_face):
            continue
        is_duration = path.partition(":")[0].endswith(".until")
        if is_duration or (path and path.partition(".")[0] not in entry.raw):
            continue  # The game's own bookkeeping.
        parts[Part(card.id, path)] = program.text
        for op in program.ops:
            if isinstance(op, Effect) and op.path and op.text:
                parts[Part(card.id, path, op.path)] = op.text
    return parts


def _report_unused(
    card: Card, unseen: dict[Part, str], obstacles: Counter[str], games: int, trace: Trace
) -> Iterator[Finding]:
    tries = f"in {games:,} games"
    if Part(card.id, "") in unseen:
        if card.token:
            message = f"no effect brought this token into play {tries}"
        else:
            message = f"it could not be played {tries}"
            message += "".join(f": {why}" for why, _ in obstacles.most_common(1) if why)
        yield Finding(UNPLAYABLE, card.id, "", message, trace)
        return
    reported = set()
    for part, text in unseen.items():
        place = (part.op or part.path).partition(":")[0]
        if place.startswith("keywords."):  # The rest of its path is in the keyword.
            place = ".".join(place.split(".")[:2])
        if place.startswith("faces.") and not card.faces[1:]:  # It may be written as one word.
            place = "faces"
        if place in reported or (part.op and part._replace(op="") in unseen):
            continue
        reported.add(place)
        kind, what = SILENT, "this ability did nothing"
        if part.op:
            kind, what = UNREACHED, "this effect was not reached, or had nothing to do,"
        yield Finding(kind, card.id, place, f"{what} {tries}" + f": {text}" * bool(text), trace)


def replay_of(finding: Finding) -> Replay:
    """A loop's is cut short with a lower work_limit."""
    trace, game = finding.trace, finding.trace.game
    if finding.kind == ENDLESS and game.setup.options["work_limit"] > SHORT_LOOP:
        game = _limited(game, SHORT_LOOP)
    recording = Recording(game, trace.seed)
    try:
        with suppress(IllegalOption):  # The lower limit has ended it.
            for option in trace.answers:
                recording.answer(option)
    except Exception:
        recording.abort(FAULT)
    while not recording.outcome:
        recording.concede(recording.asked)
    return recording.replay(["the fuzzer"] * game.players)
