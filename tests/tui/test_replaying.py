"""`spellstack replay` on the full screen."""

import re
from random import Random

import pytest
from msgspec.structs import replace

import spellstack
from spellstack.replay import file as replays
from spellstack.replay.recorder import Recording
from spellstack_clients.tui.timeline import EVERYTHING
from spellstack_tools.play.replay_timeline import ReplayTimeline
from spellstack_wire.notes import Note
from tui.piloting import LARGE


@pytest.fixture(scope="module")
def replay():
    recording, chance = Recording(spellstack.load(options={"turn_limit": 8}), 1), Random(1)
    while not recording.outcome:
        recording.answer(chance.choice(recording.state.options()))
    return recording.replay(["ann\x1b[31m", "bob"])


def test_it_steps_jumps_and_changes_seats(terminal, tmp_path, replay):
    (tmp_path / "game.json").write_bytes(replays.dumps(replay))

    async def step(person):
        def hands():
            return [bool(person.table.scene.view.zone("hand", seat).cards) for seat in (0, 1)]

        start = person.sees
        assert r"ann\x1b[31m" in start
        await person.press("right")
        assert "step 2 of" in person.sees
        await person.press("left")
        assert person.sees == start
        await person.press("right_square_bracket", "right_square_bracket")
        assert "Turn 2 of 8" in person.sees
        await person.press("right", "left_square_bracket", "left_square_bracket")
        assert "Turn 1 of 8" in person.sees
        seen = [hands()]
        for _ in range(3):
            await person.press("v")
            seen.append(hands())
        assert seen == [[True, True], [True, False], [False, True], [False, False]]
        await person.press("7", "enter")
        assert "Turn 7 of 8" in person.sees
        await person.press("space")
        await person.until("A draw in turn 8")
        await person.press("q")

    terminal("replay", "game.json", scripts=[step], size=LARGE)


def test_a_note_is_shown_at_its_step_and_only_to_its_own_seat(terminal, tmp_path, replay):
    options = tuple(f"way {n}" for n in range(6))
    note = Note("[b]p2 is \x1b[2Jweak", {"visits": (6.0, 5.0, 4.0, 3.0, 2.0, 1.0)}, options=options)
    first, *rest = replay.choices
    noted = replace(replay, choices=(replace(first, note=note), *rest))
    (tmp_path / "game.json").write_bytes(replays.dumps(noted))
    timeline = ReplayTimeline(noted)
    [frame] = [n for n in range(len(timeline.turns)) if timeline.notes(n, EVERYTHING)]
    for viewpoint in (first.seat, 1 - first.seat, None):
        has_it = "weak" in repr(timeline.events_until(frame, viewpoint))
        assert has_it == bool(timeline.notes(frame, viewpoint)) == (viewpoint == first.seat)

    async def read(person):
        assert "weak" not in person.sees
        await person.press(*["right"] * frame)
        assert "weak" in person.sees
        assert "way 5" not in person.sees
        await person.press("n")
        assert r"[b]p2 is \x1b[2Jweak" in person.sees
        assert "visits 1  way 5" in person.sees
        await person.press("n", "q")

    terminal("replay", "game.json", scripts=[read], size=LARGE)


def test_every_frame_has_the_position_that_its_last_event_tells_of(replay):
    timeline = ReplayTimeline(replay)
    checked = 0
    for frame in range(len(timeline.turns)):
        last = timeline.events_until(frame, EVERYTHING)[-1]
        if last.kind == "damage" and last.subject.kind == "player":
            health = timeline.view(frame, 0).players[last.subject.seat].values["health"]
            assert f"({health} health left)" in last.text
            checked += 1
    assert checked > 3
    assert len(timeline.events_until(len(timeline.turns) - 1, None)) == len(replay.events)


@pytest.mark.rule("K24")
def test_a_seats_log_does_not_say_what_the_other_drew(replay):
    timeline = ReplayTimeline(replay)

    def draws(viewpoint):
        log_events = timeline.events_until(len(timeline.turns) - 1, viewpoint)
        return {event.text for event in log_events if re.match("p2 draws", event.text)}

    assert draws(0) == {"p2 draws a card."}
    assert len(draws(1)) > 1


def test_a_replay_in_other_words_keeps_its_boards(replay):
    events = [replace(e, event=replace(e.event, text=f"Lo! {e.event.text}")) for e in replay.events]
    timeline = ReplayTimeline(replace(replay, events=tuple(events)))
    last = len(timeline.turns) - 1
    assert (timeline.warning(last), timeline.view(last, 0)) == (
        "",
        ReplayTimeline(replay).view(last, 0),
    )


@pytest.mark.parametrize("flag", ["--verify", "--save=seen.json"])
def test_a_seat_is_refused_where_it_would_hide_nothing(terminal, tmp_path, capsys, replay, flag):
    (tmp_path / "game.json").write_bytes(replays.dumps(replay))
    terminal("replay", "game.json", "--seat=1", flag, scripts=[], status=2)
    assert "--seat cannot be given" in capsys.readouterr().err
    assert not (tmp_path / "seen.json").exists()


def test_a_replay_that_no_longer_plays_the_same_keeps_its_whole_log(replay):
    cards = [
        card | {"health": 60} if card["type"] == "metamancer" else card
        for card in replay.setup.cards
    ]
    timeline = ReplayTimeline(replace(replay, setup=replace(replay.setup, cards=tuple(cards))))
    last = len(timeline.turns) - 1
    assert (timeline.warning(0), bool(timeline.warning(last))) == ("", True)
    assert [event.text for event in timeline.events_until(last, EVERYTHING)] == [
        entry.event.text for entry in replay.events
    ]
    assert timeline.view(last, None).outcome.reason == "limit"
