"""What the first release stored opens whole. If a test fails, see docs/reference/formats.md."""

import io
import json
from hashlib import sha256
from random import Random

import pytest
from msgspec.structs import replace

import spellstack
from authoring.driving_tools import tool
from formats import first_rules, names
from formats.readers import play_on
from formats.samples import FOLDER, assert_holds, expected, facts, sight, unpacked, with_defaults
from server.harness import HOST_KEY, Server
from spellstack.loading.registry import find_game
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack_clients import sdk
from spellstack_tools.arena.entrants.arguments import Decks
from spellstack_tools.arena.entrants.entrants_file import read_entrants
from spellstack_tools.game_request import GameRequest

each_game = pytest.mark.parametrize("game", ["metamancers", "astral", "magemaster", "realm"])
# Of the list of the samples' checksums. It never changes, since users' files do not.
CHECKSUM = "0a3aceb14e01fb69b12be299e8ae4cce285308094d50c04f29e928e0d5096ff8"


@pytest.fixture
def sample(tmp_path):
    return lambda name: unpacked(name, tmp_path)


def test_the_samples_are_as_they_were_written():
    assert sha256((FOLDER / "SHA256SUMS").read_bytes()).hexdigest() == CHECKSUM
    listed = dict(line.split()[::-1] for line in (FOLDER / "SHA256SUMS").read_text().splitlines())
    files = [path for path in FOLDER.glob("[!.]*") if path.name != "SHA256SUMS"]
    assert {path.name: sha256(path.read_bytes()).hexdigest() for path in files} == listed


@each_game
def test_a_card_file_and_all_that_a_save_with_its_cards_could_name(game, sample):
    then = expected(name := f"{game}.cards.json")
    catalogue = spellstack.load(game, cards=[sample(name)])._catalogue
    assert_holds({c: facts(entry.card.info) for c, entry in catalogue.cards.items()}, then["cards"])
    assert_holds({deck.id: deck.sections for deck in catalogue.decks.values()}, then["decks"])
    assert set(then["in saved states"]) - names.in_saved_states(find_game(game), catalogue) == set()


@each_game
def test_no_word_is_taken_from_authors_and_no_built_in_card_from_their_decks(game):
    then = expected(f"{game}.cards.json")
    assert names.reserved(find_game(game)) - set(then["reserved"]) == set()
    assert set(then["in decks"]) - names.in_decks(find_game(game)) == set()


def test_a_scenario(sample):
    result = tool("cards", "test", sample("set.json"), "--json").json
    assert (result["passed"], result["failed"]) == (1, 0)


def test_a_sheet(sample, tmp_path):
    assert tool("cards", "import", sample("set.csv"), "--output", tmp_path / "new.json").status == 0
    imported, exported = (
        json.loads(p.read_bytes()) for p in (tmp_path / "new.json", sample("set.json"))
    )
    assert imported == exported


@pytest.mark.parametrize("name", ["deck.json", "deck.txt"])
def test_a_deck(name, sample):
    deck = spellstack.load(decks=sample(name)).setup.decks[0]
    assert (deck.id, deck.name, deck.sections) == ("deck", "Burn", expected("deck"))


@each_game
def test_a_saved_state_looks_the_same_and_plays_on(game, sample):
    then = expected(name := f"{game}.state.json")
    state = spellstack.load(game).loads(saved := sample(name).read_bytes())
    assert_holds(sight(state), then["sight"])
    assert_holds(json.loads(state.dumps())["position"], json.loads(saved)["position"])
    state.apply(state.options()[-1])
    assert_holds(sight(state), then["after its last option"])
    play_on(state, Random(0))


@each_game
def test_a_replay_tells_its_events_and_plays_the_same(game, sample):
    path = sample(name := f"{game}.replay.json")
    events = [entry["event"] for entry in json.loads(path.read_bytes())["events"]]
    assert_holds(tool("replay", path, "--json").json, expected(name) | {"events": events})
    verdict = tool("replay", path, "--verify", "--json").json
    assert verdict["verified"], verdict["difference"]


@pytest.mark.parametrize("name", first_rules.setups())
def test_a_game_that_it_began_keeps_its_rules(name):
    then = json.loads((FOLDER.parent / "first_rules.json").read_bytes())[name]
    setup = first_rules.setups()[name]
    assert [first_rules.course(setup, seed) for seed in range(first_rules.SEEDS)] == then


def test_a_game_of_later_rules_is_refused():
    setup = spellstack.load().setup
    with pytest.raises(spellstack.FormatError, match=f"knows revisions 1 to {setup.revision}"):
        spellstack.restore(replace(setup, revision=setup.revision + 1))


def test_a_replay_tells_the_same_once_the_rules_have_changed(sample, monkeypatch):
    path = sample("astral.replay.json")
    told = tool("replay", path, "--plain").out
    monkeypatch.setattr(find_game("astral").rules.steps[0].program, "ops", [])  # Nothing is dealt.
    assert tool("replay", path, "--verify").status == 1
    assert tool("replay", path, "--plain").out == told
    assert all(words in told for words in ("p1: Zoë", "p2 draws", "Turn 2", " wins "))


def test_a_journal_has_its_finished_game_and_takes_up_the_other(sample):
    over, going = (expected("journal.sqlite")[key] for key in ("finished", "unfinished"))
    with Server(journal=SqliteJournal(sample("journal.sqlite").parent)) as server:
        with server.lobby(HOST_KEY) as lobby:
            replay = json.loads(lobby.replay(over["code"]))
        with sdk.Client(server.address) as client:
            client.join(over["token"])
            result = next(iter(client))
            for token in going["tokens"]:
                client.join(token)
            question = next(iter(client))
    assert (replay["digest"], len(replay["events"])) == (over["digest"], over["events"])
    assert (result.view.turn, result.view.outcome.reason) == (over["turns"], "limit")
    assert_holds(facts(with_defaults(question.view)), going["view"])


def test_an_unfinished_game_is_resumed(tmp_path, monkeypatch):
    (folder := tmp_path / "spellstack" / "games" / "one").mkdir(parents=True)
    unpacked("seat.json", folder), unpacked("journal.sqlite", folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n"))
    result = tool("play", "--resume", "--json").json
    assert (result["players"], result["reason"]) == (["person", "random"], "concession")
    assert result["choices"] >= expected("journal.sqlite")["unfinished"]["choices"] + 2


def test_an_arenas_results_give_the_same_standings_and_are_resumed(sample):
    path, then = sample("arena.db"), expected("arena.db")
    assert_holds(tool("arena", "--report", path, "--json").json, then)
    more = tool("arena", "--resume", path, "--games=6", "--workers=1", "--json").json
    assert (more["games"], more["failures"]) == (6, [])
    third = tool("replay", path, "--number=3", "--json").json
    assert_holds(third | {"events": third["events"][-5:]}, expected("arena.db game 3"))


def test_an_entrants_file(sample):
    sample("deck.txt")
    decks = Decks(GameRequest(game="metamancers"))
    house, visitor = read_entrants(sample("entrants.json"), decks)
    assert (house.name, house.bot, visitor.name) == ("House", "greedy", "Visitor")
    assert visitor.key == sha256(b"only-a-sample-not-a-secret").digest()
    names = [decks.setups[each.deck].decks[0].name for each in (house, visitor)]
    assert names == ["Burn", "Cold Verdict"]


def test_a_saved_bench_run_is_compared_with(sample):
    path = sample("bench.json")
    [figure] = [f for f in json.loads(path.read_bytes())["figures"] if f["name"] == "stack"]
    flags = ["--depth=10", "--rounds=1", "--seconds=0.001", "--json"]
    [change] = tool("bench", "stack", *flags, "--compare", path).json["changes"]
    assert change["before"] == figure["ratio" if change["by_peer"] else "rate"]
