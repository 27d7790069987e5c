import io
from contextlib import redirect_stdout

from spellstack import Event, Thing
from spellstack_clients.text.narration import narrate

EVENTS = [
    Event("turn", "Turn 3: p1.", 3),
    Event("step", "p1's main phase begins.", 3),
    Event("play", "p1 plays Bolt.", 3, depth=1, stack_change=1),
    Event("pass", "p1 passes.", 3, depth=1),
    Event("melt", "p2 melts Powder.", 3, depth=1),
    Event("play", "p2 answers Bolt with Ward.", 3, depth=2, stack_change=1),
    Event("resolve", "Ward resolves.", 3, depth=1, stack_change=-1),
    Event("something_new", "p2 is warded.", 3, depth=1),
    Event("fizzle", "Bolt fizzles.", 3, depth=0, stack_change=-1),
    Event("melt", "p1 melts Ore.", 3),
]


def told(events, encoding="utf-8"):
    out = io.TextIOWrapper(io.BytesIO(), encoding)
    with redirect_stdout(out):
        narrate(events)
    out.seek(0)
    return out.read().splitlines()


def test_the_margin_shows_the_stack_and_noise_is_left_out():
    assert told(EVENTS)[-8:] == [
        "Turn 3: p1.",
        "  ┌ p1 plays Bolt.",
        "  │ p2 melts Powder.",
        "  │ ┌ p2 answers Bolt with Ward.",
        "  │ └ Ward resolves.",
        "  │     p2 is warded.",
        "  └ Bolt fizzles.",
        "  p1 melts Ore.",
    ]


def test_an_item_that_nobody_answers_takes_one_line():
    golem, wisp = Thing("card", "Golem"), Thing("card", "Wisp")
    events = [
        Event("play", "p1 plays Golem.", 3, depth=1, stack_change=1, subject=golem),
        Event("pass", "p2 passes.", 3, depth=1),
        Event("resolve", "Golem resolves.", 3, stack_change=-1, subject=golem),
        Event("enter", "Golem enters play.", 3, subject=golem),
        Event("enter", "Wisp enters play.", 3, subject=wisp),
        Event("play", "p1 plays Bolt.", 3, depth=1, stack_change=1),
    ]
    assert told(events)[-3:] == [
        "  • p1 plays Golem.",
        "      Wisp enters play.",
        "  ┌ p1 plays Bolt.",
    ]


def test_an_ascii_terminal_gets_an_ascii_margin():
    assert "  | + p2 answers Bolt with Ward." in told(EVENTS, "ascii")


def test_a_very_deep_stack_is_counted_instead_of_drawn():
    line = told([Event("trigger", "It triggers.", 1, depth=901, stack_change=1)])[-1]
    assert line == f"  {'│ ' * 8}(900) ┌ It triggers."
