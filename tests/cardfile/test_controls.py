"""Control characters are refused where text comes in, and spelled out where it is shown."""

import json
from random import Random

import pytest

import spellstack
from authoring.driving_tools import tool
from cardfile.samples import creature, deck, problems, spell, stored_game, text_of, write
from server.harness import Server
from spellstack.loading.registry import find_game
from spellstack.replay import file as replays
from spellstack.replay.recorder import Recording
from spellstack_clients import sdk

ESC = "\x1b"
NAME, SPELLED = f"Bolt{ESC}[2J\u202e\n", r"Bolt\x1b[2J\u202e\n"
HONEST = ["Zoë 👩\u200d🚀", "می\u200cشود", "שלום\u200f!", "A\u00a0B", "❤\ufe0f"]


def is_harmless(text):
    return text.replace("\n", "").isprintable()


@pytest.mark.parametrize("control", "\0\a\b\r\x1b\x7f\x85\x9b\u2028\u202e\u2066")
@pytest.mark.parametrize("escaped", [True, False])
def test_each_is_refused_by_its_number(control, escaped, tmp_path):
    content = {"format": 1, "cards": [spell(name=f"Zap{control}", flavor=f"a\n{control}")]}
    found = problems(tmp_path, json.dumps(content, ensure_ascii=escaped))
    number = f"the control character U+{ord(control):04X}"
    assert [(each.card, each.field, each.message) for each in found] == [
        ("test_zap", "name", f"this text has {number} at character 4: remove it"),
        ("test_zap", "flavor", f"this text has {number} at character 3: remove it"),
    ]


@pytest.mark.parametrize(
    ("sections", "field"),
    [
        ({"about": ESC}, "about"),
        ({"cards": [spell(name="Two\nlines")]}, "name"),
        ({"cards": [creature(subtypes=["elf", "\x9b"])]}, "subtypes[1]"),
        ({"cards": [spell(id=ESC)]}, "id"),
        ({"cards": [spell(**{"\x9b": 1})]}, "\x9b"),
        ({"keywords": [{"id": "k", "reminder": ESC, "abilities": []}]}, "reminder"),
        ({"decks": [deck(name=ESC)]}, "name"),
        ({"scenarios": [{"name": ESC, "steps": []}]}, "name"),
    ],
)
def test_any_text_or_key_is_refused_and_no_message_repeats_it(sections, field, tmp_path):
    assert field in [p.field for p in problems(tmp_path, **sections) if "remove it" in p.message]
    with pytest.raises(spellstack.CardFileError) as refusal:
        spellstack.load(cards=[tmp_path])
    assert is_harmless(str(refusal.value))
    checked = tool("cards", "check", tmp_path)
    assert (checked.status, is_harmless(checked.out)) == (1, True)


def test_a_map_is_refused(tmp_path):
    renamed = find_game("magemaster").catalogue.loaded_components["map"].raw | {"name": ESC}
    [problem] = problems(tmp_path, game="magemaster", components={"map": renamed})
    assert (problem.field, "U+001B" in problem.message) == ("components.map.name", True)


def test_honest_text_is_kept(tmp_path):
    cards = [spell(id=f"c{n}", name=name, flavor="a\n\tb") for n, name in enumerate(HONEST)]
    assert problems(tmp_path, about="One.\nTwo.", cards=cards) == []
    with Server() as server:
        for name in HONEST:
            table, tokens = server.open_table(spellstack.load("astral"))
            with sdk.Client(server.address, name=name) as client:
                for token in tokens:
                    client.join(token)
                next(iter(client))
            assert table.seats[0].name == name


def test_a_deck_list_is_refused_at_its_line(tmp_path):
    path = write(tmp_path, f"Burn{ESC}[2J\n4\tSlag Bolt\nNote: \u202e\n", "burn.txt")
    [checked] = tool("decks", "check", path, "--json").json["decks"]
    assert [e["line"] for e in checked["errors"] if "control character" in e["message"]] == [1, 3]
    assert (checked["name"], checked["sizes"]) == ("burn", {"main": 4})


def test_a_sheet_is_refused_at_its_cell(tmp_path):
    rows = "".join(f"n{at},N{ESC * (at == 0)},creature,1,1,0\n" for at in range(5))
    path = write(tmp_path, f"id,name,type,attack,health,defense\n{rows}", "s.csv")
    done = tool("cards", "import", path, "--output", tmp_path / "new.json")
    assert "cell B2 (name): this text has the control character U+001B" in done.out + done.err
    assert not (tmp_path / "new.json").exists()


def test_an_upload_is_refused():
    files = {"mine.json": text_of(cards=[spell(name=NAME)])}
    refusal = pytest.raises(sdk.ClientError, match=r"card test_zap, name: .* U\+001B")
    with Server() as server, server.lobby() as lobby, refusal:
        lobby.create_table(sdk.Rules("metamancers"), files=files)


def test_a_stored_game_opens_whole_and_shows_harmlessly(tmp_path):
    recording, chance = Recording(stored_game(NAME), 1), Random(1)
    while recording.state.turn < 6:
        recording.answer(chance.choice(recording.state.options()))
    loaded = spellstack.load().loads(recording.state.dumps())
    assert loaded.game.cards["slag_bolt"].name == NAME

    recording.concede(0)
    path = write(tmp_path, replays.dumps(recording.replay([NAME, "bob"])), "game.replay.json")
    assert tool("replay", path, "--verify").status == 0
    told = tool("replay", path, "--plain").out
    assert (SPELLED in told, ESC in told) == (True, False)
    assert tool("cards", "scenario", path, "--turn=5", "--output", tmp_path / "s.json").status == 0
    assert tool("cards", "test", tmp_path / "s.json").status == 0


def test_what_the_sdk_prints_is_harmless_whatever_the_server_sends():
    shown = []

    def choose(question):
        shown.extend([question, question.view, *question.options, *question.events])
        return question.options[-1] if question.view.turn < 6 else sdk.CONCEDE

    with Server() as server:
        _, tokens = server.open_table(stored_game(NAME))
        sdk.play(choose, server.address, *tokens)
    shown.append(sdk.ClientError(NAME))
    assert all(is_harmless(f"{each} {each!r}") for each in shown)
    assert {sdk.View, sdk.Option, sdk.Event} <= {type(s) for s in shown if SPELLED in str(s)}
