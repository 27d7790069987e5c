"""For each reader that is fuzzed: how its files are spoilt, and what is done with one it takes."""

import json
from functools import cache
from hashlib import blake2b
from random import Random

import msgspec

import spellstack
from authoring.driving_tools import tool
from formats.forging import Forger
from formats.mutating import Mutator, spoilt
from spellstack.loading.registry import find_game
from spellstack.loading.setups import add_files
from spellstack.replay.file import dumps, read
from spellstack.replay.recorder import Recording
from spellstack.state import world_of
from spellstack.testing.card_suite import GameFiles
from spellstack_tools.authoring.deck_check import DeckChecker
from spellstack_tools.authoring.fuzz.forced_decks import DeckForcer
from spellstack_tools.play.replay_timeline import ReplayTimeline
from support.staging import altered_game

# So low that an endless loop soon ends its game.
OPTIONS = {"work_limit": 2_000, "turn_limit": 40, "play_limit": 20}
BRIEF = OPTIONS | {"turn_limit": 6}
CHOICES = 30
REFUSED = object()


class RefusedLater(Exception):
    """A saved state was loaded, and ended in a FormatError as it was played on."""


def refusing(read, *args, **settings):
    """What a reader gives, or REFUSED. Any error but a clear refusal is a finding."""
    try:
        return read(*args, **settings)
    except spellstack.SpellstackError as error:
        message = str(error)
    assert len(message.split()) > 2, message
    assert "msgspec" not in message, message
    return REFUSED


def lively(state, chance):
    options = state.options()
    return chance.choice(options[1:] if options[1:] and chance.random() < 0.7 else options)


def every_move(state, chance):
    """The state, as it is played on by the smallest steps after which it can be saved."""
    yield state
    while not state.over:
        if state.busy:
            state.resume(budget=1)
        else:
            state.apply(lively(state, chance), budget=0)
        yield state


def play_on(state, chance, choices=CHOICES):
    state.resume()
    for seat in (None, *range(state.game.players)):
        state.view(seat)
    if not state.over:
        state.determinize(state.seat, 0).view(state.seat)
        state.option_keys(), state.option_appeals(), state.clone().forecast(0, 0)
    for _ in range(choices):
        if state.over:
            break
        option = lively(state, chance)
        assert state.describe(option)
        assert state.view(state.seat).prompt.text
        state.apply(option)
    assert state.game.loads(state.dumps()).digest() == state.digest()


def encoded(value):
    return json.dumps(value).encode()


class Reader:
    """A subclass gives the `originals` of each game as JSON, and says which `part` to change."""

    suffix = ".json"

    def __init__(self):
        self.texts = cache(lambda game: [encoded(each) for each in self.originals(game)])
        self.mutator = cache(lambda game: Mutator(map(json.loads, self.texts(game)[:50])))

    def mutant(self, game, chance):
        value = json.loads(chance.choice(self.texts(game)))
        if chance.random() < 0.1:
            return spoilt(self.written(value), chance)
        part = self.part(value, chance) if chance.random() < 0.95 else value
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            self.mutator(game).mutate(part, chance)
        return self.written(value)

    def written(self, value):
        return encoded(value)


class Cards(Reader):
    def originals(self, game):
        """A few cards a file, under their own ids, so that the built-in decks hold them."""
        for folder in find_game(game).built_in_folders():
            for path in sorted(folder.glob("*.json")):
                file = json.loads(path.read_bytes())
                cards = file.get("cards", [])
                for at in range(0, len(cards), 3):
                    yield file | {"cards": cards[at : at + 3]}
                yield from [file] * 4 * ("components" in file)

    def part(self, value, chance):
        return value.get("components") or value.get(
            chance.choice(["cards"] * 5 + ["keywords"]), value
        )

    def try_out(self, game, path, chance):
        definition = find_game(game)
        catalogue = refusing(add_files, definition, definition.catalogue, path)
        if catalogue is REFUSED:
            return False
        own = [card for card, entry in catalogue.cards.items() if entry.file == str(path)]
        built_in = definition.catalogue.cards
        changed = [c for c in own if c not in built_in or built_in[c].raw != catalogue.cards[c].raw]
        card = chance.choice(changed or own or catalogue.cards.keys())
        if (rigger := refusing(DeckForcer, GameFiles(definition, catalogue, []))) is REFUSED:
            return False
        rigged, _ = rigger.game(card, chance, OPTIONS)
        play_on(rigged.new(chance.randrange(99), record=True), chance, 4 * CHOICES)
        return True


class Decks(Reader):
    def originals(self, game):
        for path in sorted((find_game(game).folder / "decks").glob("*.json")):
            yield json.loads(path.read_bytes())

    def part(self, value, chance):
        return value["decks"]

    def try_out(self, game, path, chance):
        refusing(lambda: list(DeckChecker(game, []).verdicts(str(path))))
        loaded = refusing(spellstack.load, game, decks=path, options=OPTIONS)
        if loaded is not REFUSED:
            play_on(loaded.new(0), chance, 5)
        return loaded is not REFUSED


class Lists(Decks):
    suffix = ".txt"
    LINES = ("{1} {0}", "{1}x {0}", "{0} x{1}", "{0} ({1})", "{1},{0}", "- {1} {0} # mine")

    def originals(self, game):
        catalogue = find_game(game).catalogue
        for deck in catalogue.decks.values():
            for line in self.LINES:
                lines = [f"Name: {deck.name}", f"Game: {game}", "Format: 1"]
                for section, cards in deck.sections.items():
                    lines += [f"{section}:"]
                    lines += [
                        line.format(catalogue.cards[c].card.name, n) for c, n in cards.items()
                    ]
                yield lines

    def part(self, value, chance):
        return value

    def written(self, value):
        return "\n".join(map(str, value)).encode(errors="surrogatepass")


class States(Reader):
    def originals(self, game):
        """A position for each kind of thing that the rules were about to do."""
        chance, decks, seen = Random(0), list(find_game(game).catalogue.decks), set()
        for seed, players in enumerate([2, 2, min(find_game(game).rules.players[-1], 3)]):
            loaded = spellstack.load(game, decks=chance.choices(decks, k=players), options=OPTIONS)
            for state in every_move(loaded.new(seed), chance):
                if (kind := _kind_of(world_of(state))) not in seen:
                    seen.add(kind)
                    yield json.loads(state.dumps())

    def part(self, value, chance):
        setup, position = value["setup"], value["position"]
        in_play = [obj for obj in position["objects"] if obj["ref"].startswith(("play", "stack"))]
        parts = [position, position, in_play, position.get("frames", position)] * 5
        return chance.choice([*parts, setup, setup["decks"], setup["options"]])

    def written(self, value):
        parts = b"".join(encoded(value.get(key)) for key in ("setup", "position"))
        return encoded(value | {"checksum": blake2b(parts, digest_size=16).hexdigest()})

    def try_out(self, game, path, chance):
        state = refusing(_loaded(game).loads, path.read_bytes())
        if state is REFUSED:
            return False
        try:
            play_on(state, chance)
        except spellstack.FormatError as error:
            raise RefusedLater from error.__cause__ or error
        return True


class Forgeries(States):
    def mutant(self, game, chance):
        value = json.loads(text := chance.choice(self.texts(game)))
        restored = spellstack.restore(msgspec.convert(value["setup"], spellstack.Setup))
        while encoded(value) == text:
            Forger(restored, value["position"], chance).forge()
        return self.written(value)


class Alterations(Forgeries):
    """Of a game whose cards lie face down, carry effects and are played by permissions."""

    def originals(self, game):
        chance, seen = Random(0), set()
        for state in every_move(altered_game("tricks", "covers", **BRIEF).new(0), chance):
            if (kind := _kind_of(world_of(state))) not in seen:
                seen.add(kind)
                yield json.loads(state.dumps())

    def mutant(self, game, chance):
        return super().mutant("metamancers", chance)

    def try_out(self, game, path, chance):
        return super().try_out("metamancers", path, chance)


def _kind_of(world):
    at = world.step
    if world.frames:
        frame = world.frames[-1]
        at = tuple(map(type, [frame.program, *frame.program.ops[frame.position :][:1]]))
    return at, bool(world.stack), bool(world.waiting), world.outcome is None


class Replays(Reader):
    def originals(self, game):
        for seed in range(3):
            recording, chance = Recording(_loaded(game), seed), Random(seed)
            while len(recording.choices) < CHOICES and not recording.state.over:
                recording.answer(lively(recording.state, chance))
            if not recording.state.over:
                recording.concede(seed % 2, "took too long" * (seed == 2))
            yield json.loads(dumps(recording.replay(["Ann", "Bob"])))

    def part(self, value, chance):
        setup = value["setup"]
        parts = [value["choices"], value["events"], value["outcome"], value["players"]] * 3
        return chance.choice([*parts, value, setup, setup["decks"], setup["options"]])

    def try_out(self, game, path, chance):
        replay = refusing(read, path)
        if replay is REFUSED:
            return False
        assert tool("replay", path, "--plain").status == 0
        verdict = tool("replay", path, "--verify")
        assert verdict.status in (0, 1), verdict.err
        assert "the engine fails" not in verdict.out, verdict.out
        if (timeline := refusing(ReplayTimeline, replay)) is not REFUSED:
            for frame in (0, chance.randrange(len(timeline.turns)), len(timeline.turns) - 1):
                viewpoint = chance.choice(timeline.viewpoints)
                timeline.view(frame, viewpoint), timeline.events_until(frame, viewpoint)
        return True


@cache
def _loaded(game):
    return spellstack.load(game, options=OPTIONS)


READERS = {
    "cards": Cards,
    "decks": Decks,
    "lists": Lists,
    "states": States,
    "forgeries": Forgeries,
    "alterations": Alterations,
    "replays": Replays,
}
