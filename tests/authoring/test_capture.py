"""Any point of a replay makes a scenario that passes, and from which the game goes on the same."""

import json
import random
from collections import Counter

import pytest
from msgspec.structs import replace

import spellstack
import support.parley  # noqa: F401
from cardfile.samples import FILLERS, creature, deck, write
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.kernel.views import can_cancel
from spellstack.loading import setups
from spellstack.loading.registry import find_game
from spellstack.replay import file as replays
from spellstack.replay.recorder import Recording
from spellstack.state import world_of
from spellstack.testing.card_suite import Suite
from spellstack_tools.authoring.capture import candidates
from spellstack_tools.authoring.capture.builder import capture
from spellstack_tools.authoring.capture.compare import canonical_state
from spellstack_tools.cli.main import main
from spellstack_tools.output.json_writer import pretty
from support import layered_cards


def played(game, seed, concessions=0.0):
    """A random game in which some plays are taken back."""
    chance, recording = random.Random(seed), Recording(game, seed << 70 * (seed % 2))
    while not (state := recording.state).over:
        options = state.options()
        if can_cancel(world_of(state)) and chance.random() < 0.05:
            recording.cancel()
        elif chance.random() < concessions:
            recording.concede(state.seat)
        else:
            recording.answer(chance.choice(options[1:] * 2 + options))
    return recording.replay(["random"] * game.players)


def random_game(name, seed, **options):
    decks, seats = list(find_game(name).catalogue.decks), find_game(name).rules.players[0]
    chosen = random.Random(seed).choices(decks, k=seats)
    return spellstack.load(name, decks=chosen, options=options)


def original(replay, choices):
    recording = Recording(spellstack.restore(replay.setup), int(replay.seed))
    for choice in replay.choices[:choices]:
        recording.repeat(choice)
    return recording.state


def run(captured, folder):
    suite = Suite([write(folder, pretty(captured.content), "captured.json")])
    assert suite.all_problems() == []
    [scenario] = suite.scenarios()
    runner, failure = scenario.execute()
    assert failure is None
    return runner.state


def told(state):
    return [record.full.text for record in state.take_events()]


def offered(state):
    return state.seat, [state.describe(option) for option in state.options()]


def assert_goes_on_the_same(real, staged, chance):
    assert offered(real) == offered(staged)
    told(real), told(staged)
    for _ in range(40):
        if real.over:
            break
        number = chance.randrange(len(real.options()))
        for state in (real, staged):
            state.apply(state.options()[number])
        while len(staged.options()) == 1 and not real.game.setup.options["always_ask"]:
            staged.apply(staged.options()[0])
        assert (told(real), offered(real)) == (told(staged), offered(staged))
    assert real.outcome == staged.outcome


@pytest.mark.parametrize("name", ["metamancers", "astral", "parley"])
def test_points_of_random_games(name, tmp_path):
    seen = Counter()
    for seed in range(6):
        chance = random.Random(seed)
        replay = played(random_game(name, seed, always_ask=seed == 5), seed)
        for choice in [1, *chance.sample(range(1, len(replay.choices) + 1), 3), None]:
            captured = capture(replay, choice=choice)
            real = original(replay, captured.choices)
            assert captured.choices == (choice - 1 if choice else len(replay.choices))
            world = world_of(real)
            seen.update(question=bool(world.frames), late=(captured.from_turn or 0) > 2)
            assert_goes_on_the_same(real, run(captured, tmp_path), chance)
    assert seen["question"] >= 2
    assert seen["late"] >= 6


def layered_game(*cards):
    main = dict.fromkeys([*FILLERS[:2], *cards], 4)
    counts = [{"metamancer": {"plain_metamancer": 1}, "crucible": {"plain_crucible": 1}}] * 2
    decks = [spellstack.Deck("mine", "Mine", each | {"main": main}) for each in counts]
    definition = find_game("metamancers")
    catalogue = load_cards(
        definition.catalogue, [CardFile(JsonFile("mine", json.dumps(layered_cards.FILE)))]
    )
    options = setups.resolve_options(definition, {"turn_limit": 10})
    return spellstack.restore(setups.pin(definition, catalogue, decks, options))


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        (["morph", "wings", "walker", "anger"], ['"face_down": "mask"', "way face_down"]),
        (["burst", "feast", "force", "giant", "command"], [" with ", "way pitched"]),
        (["gift", "bargain", "glyph", "mage", "rager", "wraith", "echo", "chord"], []),
    ],
)
def test_points_of_games_with_ways_and_layers(cards, words, tmp_path):
    replay, text, starts = played(layered_game(*cards), 2), "", []
    for choice in range(5, len(replay.choices), len(replay.choices) // (9 if words else 4)):
        captured = capture(replay, choice=choice)
        real = original(replay, captured.choices)
        assert_goes_on_the_same(real, run(captured, tmp_path), random.Random(choice))
        text += json.dumps(captured.content["scenarios"])
        starts.append(captured.from_turn or 0)
    assert [word for word in words if word not in text] == []
    assert " option " not in text
    assert not words or max(starts) > 6


def test_points_of_an_adventure(tmp_path):
    replay = played(random_game("magemaster", 0, short=True, turn_limit=24), 0)
    for choice in (len(replay.choices) // 2, len(replay.choices) - 1):
        captured = capture(replay, choice=choice)
        assert captured.from_turn > 2
        real = original(replay, captured.choices)
        assert_goes_on_the_same(real, run(captured, tmp_path), random.Random(choice))


def test_a_point_of_a_quest_is_reached_from_the_deal(tmp_path):
    replay = played(random_game("realm", 0, turn_limit=12), 0)
    captured = capture(replay, choice=len(replay.choices) - 1)
    assert captured.from_turn is None
    real = original(replay, captured.choices)
    assert_goes_on_the_same(real, run(captured, tmp_path), random.Random(0))


def test_a_target_counts_only_if_an_ability_still_needs_it(tmp_path):
    def state_with(card, target):
        given = {"p1": {"play": [{"card": card, "targets": [target]}]}}
        mine = [creature(targets={"victim": "player"})]
        path = write(tmp_path, cards=mine, scenarios=[{"name": "it", "given": given}])
        [scenario] = Suite([path]).scenarios()
        return canonical_state(scenario.definition, world_of(scenario.stage({})))

    assert state_with("slow", "p1") != state_with("slow", "p2")
    assert state_with("test_newt", "p1") == state_with("test_newt", "p2")


def test_a_turn_is_taken_as_its_main_phase_begins(tmp_path):
    replay = played(random_game("astral", 0), 0)
    captured = capture(replay, turn=3)
    view = run(captured, tmp_path).view()
    assert (view.turn, view.step, captured.from_turn, captured.steps) == (3, "main", 3, 1)


@pytest.mark.parametrize("name", ["metamancers", "parley"])
def test_a_concession_at_any_question(name, tmp_path):
    for seed in range(8):
        replay = played(random_game(name, seed, always_ask=True), seed, concessions=0.02)
        assert run(capture(replay), tmp_path).outcome == replay.outcome


def test_choices_that_have_no_words_go_by_number(monkeypatch, tmp_path):
    monkeypatch.setattr(candidates.OptionMatcher, "words_for", lambda *_: None)
    replay = played(random_game("metamancers", 2), 2)
    captured = capture(replay)
    assert " option " in pretty(captured.content)
    assert run(captured, tmp_path).outcome == replay.outcome


GROWTH = {"do": "modify", "stat": "attack", "add": 1, "on": "self"}
SWELL = {
    "id": "swell",
    "reminder": "It grows.",
    "abilities": [{"when": "enter", "effects": [GROWTH]}],
}


@pytest.fixture
def own_replay(tmp_path):
    """It has a keyword, a new card and a changed one, which are in mine.json."""
    cards = [creature(name="Triton brûlé\u200f", keywords=["swell"]), creature(id="clay_golem")]
    listed = deck(main={**dict.fromkeys(FILLERS, 4), "test_newt": 4})
    mine = write(tmp_path, name="mine.json", keywords=[SWELL], cards=cards, decks=[listed])
    path = tmp_path / "game.replay.json"
    path.write_bytes(replays.dumps(played(spellstack.load(decks=mine), 0)))
    return path


def cards(*arguments):
    return main(["cards", *map(str, arguments)])


def test_the_file_carries_the_authors_cards_and_yields_to_their_own(own_replay, tmp_path, capsys):
    output = tmp_path / "bug.json"
    assert cards("scenario", own_replay, "--turn", 9, "--output", output) == 0
    content = json.loads(output.read_text("utf-8"))
    assert [card["id"] for card in content["cards"]] == ["clay_golem", "test_newt"]
    assert content["keywords"] == [SWELL]
    assert [cards(tool, path) for tool in ("check", "test") for path in (output, tmp_path)] == [
        0
    ] * 4

    capsys.readouterr()
    assert cards("scenario", own_replay, "--turn", 9) == 0
    assert json.loads(capsys.readouterr().out) == content
    assert cards("scenario", own_replay, "--turn", 9, "--json") == 0
    assert json.loads(capsys.readouterr().out)["content"] == content

    write(tmp_path, name="mine.json", cards=[creature(attack=7)])
    [game_files] = Suite([tmp_path]).loaded_games
    assert game_files.catalogue.cards["test_newt"].card.info.values["attack"] == 7


def test_unusable_arguments(own_replay, tmp_path, capsys):
    replay = replays.read(own_replay)
    other = tmp_path / "other.replay.json"
    other.write_bytes(replays.dumps(replace(replay, seed="12345")))
    before = (tmp_path / "mine.json").read_bytes()
    for arguments, message in (
        ([own_replay, "--turn", 999], f"no turn 999: its last is {replay.turns}"),
        ([own_replay, "--choice", 99999], f"its last is {len(replay.choices)}"),
        ([own_replay, "--turn", 1, "--choice", 1], "not allowed with"),
        ([own_replay, "--output", tmp_path / "mine.json"], "is there already"),
        ([own_replay, "--output", tmp_path / "no" / "a.json"], "cannot save"),
        ([tmp_path / "mine.json"], "is not a replay"),
        ([other], "no longer plays as it was recorded"),
    ):
        assert cards("scenario", *arguments) == 2
        assert message in capsys.readouterr().err
    assert (tmp_path / "mine.json").read_bytes() == before
