import json
import random

import pytest
from msgspec.structs import replace

import spellstack
from formats.readers import States
from spellstack.replay import file as replays
from spellstack.replay.recorder import Recording
from spellstack.replay.verify import first_difference


@pytest.fixture(scope="module")
def replay():
    recording, chooser = Recording(spellstack.load(), 2**127 + 1), random.Random(1)
    while not recording.outcome:
        recording.answer(chooser.choice(recording.state.options()))
    return recording.replay(["ann", "bob"])


@pytest.fixture
def reread(replay, tmp_path):
    """Saves the replay, lets a function edit its JSON, and reads it back."""

    def reread(edit):
        data = json.loads(replays.dumps(replay))
        edit(data)
        path = tmp_path / "game.json"
        path.write_text(json.dumps(data))
        return replays.read(path)

    return reread


@pytest.mark.rule("K25")
def test_a_saved_game_reads_back_and_plays_the_same(replay, reread):
    again = reread(lambda data: None)
    assert replays.dumps(again) == replays.dumps(replay)
    assert first_difference(again) is None


@pytest.mark.rule("K24")
def test_a_replay_remembers_who_saw_what(replay):
    draw = next(entry for entry in replay.events if entry.public and entry.event.seat == 0)
    assert draw.seen_by(0).subject.card
    assert draw.seen_by(1).subject.card is draw.seen_by(None).subject.card is None


def test_the_first_of_two_changed_events_is_named(replay, reread):
    def edit(data):
        for number in (40, 50):
            data["events"][number]["event"].update(kind="flight", text="Pigs fly.")

    difference = first_difference(reread(edit))
    assert difference.where.startswith("event 41 ")
    assert (difference.recorded, difference.now) == ("Pigs fly.", replay.events[40].event.text)


@pytest.mark.parametrize(
    ("edit", "where", "now"),
    [
        (lambda d: d["events"][40]["event"].update(amount=777), "event 41", "amount"),
        (lambda d: d["events"].pop(), "event", "wins"),
        (lambda d: d["choices"][9].update(verb="juggle"), "choice 10", "not among the options"),
        (lambda d: d["choices"][9].update(seat=5), "choice 10", "who is asked"),
        (lambda d: d["choices"].insert(0, {"do": "concede", "seat": 5}), "choice 1", "no seat 5"),
        (lambda d: d["choices"].append(d["choices"][0]), "choice", "already over"),
        (lambda d: d["choices"].pop(), "event", "nothing more happens"),
        (lambda d: d["outcome"].update(reason="boredom"), "the outcome", "defeat"),
        (lambda d: d.update(digest="0"), "the digest", ""),
        (lambda d: d.update(seed="5"), "event", ""),
        (lambda d: d["setup"].update(game="chess"), "the set-up", "chess"),
    ],
)
def test_each_kind_of_difference_is_named(reread, edit, where, now):
    difference = first_difference(reread(edit))
    assert difference.where.startswith(where)
    assert now in difference.now


def test_the_pinned_cards_are_the_ones_that_are_played(replay):
    cards = [card | {"attack": 9} if "attack" in card else card for card in replay.setup.cards]
    changed = replace(replay, setup=replace(replay.setup, cards=tuple(cards)))
    assert first_difference(changed).where.startswith("event")


def test_a_stored_choice_outlives_a_new_wording_of_its_cards_name(replay, reread):
    def edit(data):
        things = [choice["source"] for choice in data["choices"] if "source" in choice]
        assert things
        for thing in things:
            thing["name"] = "as it was once called"

    assert first_difference(reread(edit)) is None


def test_a_replay_is_verified_though_all_its_wording_has_changed(reread):
    def reword(value):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if key in ("text", "name", "detail"):
                value[key] = "as it was once put"
            elif isinstance(inner, dict | list) and key != "setup":
                reword(inner)

    assert first_difference(reread(reword)) is None


def test_a_digest_outlives_a_new_wording_of_the_ending():
    state = spellstack.load().new(1)
    state.playout(1)
    file = json.loads(state.dumps())
    file["position"]["outcome"]["detail"] = "as it was once put"
    assert state.game.loads(States().written(file)).digest() == state.digest()


def test_a_replay_opens_though_its_game_cannot_be_set_up(replay, reread):
    old = reread(lambda data: data["setup"].update(game="retired", cards=[{"id": 3}]))
    assert old.events == replay.events


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.update(replay=2, events="a new shape"), "format 2.*newer release"),
        (lambda d: d.pop("replay"), "not a replay"),
        (lambda d: d.update(seed="seven"), r"damaged.*\$\.seed"),
        (lambda d: d["choices"][3].pop("verb"), r"damaged.*\$\.choices\[3\]"),
        (lambda d: d["outcome"].update(winner=7), "not one of the players"),
        (lambda d: d["players"].append("cy"), "one player for each seat"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_clearly(reread, edit, message):
    with pytest.raises(spellstack.FormatError, match=message):
        reread(edit)


@pytest.mark.parametrize(
    "data", [b"", b"\xff\xfe", b'{"replay": 1, "eng', b"[" * 5_000, None], ids=range(5)
)
def test_a_file_that_is_no_replay_is_refused_by_name(tmp_path, data):
    path = tmp_path / "game.json"
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(spellstack.FormatError, match=r"game\.json"):
        replays.read(path)
