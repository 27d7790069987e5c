"""How the narrator and the plain client tell a game whose cards stand in lanes."""

from spellstack_clients.prompt import describe
from spellstack_clients.sdk import CardView, Event, PlayerView, Thing, View, ZoneView
from spellstack_clients.text.narration import Role, narrated

STAG, WALL = Thing("card", "Stag", id=1), Thing("card", "Wall", id=2)
STRIKE = Event("strike", "Slot 2: Stag attacks Wall.", 1, subject=STAG)
DAMAGE = Event("damage", "Stag deals 3 damage to Wall (9 life left).", 1, source=STAG, amount=3)


def told(*events):
    return [event.text for event, _ in narrated(events)]


def board(*cards):
    players = (PlayerView(0, {"life": 40}), PlayerView(1, {"life": 30}))
    zones = (ZoneView("play", None, len(cards), cards),)
    return list(describe.board(View("any", 1, 3, "main", 1, 1, players, zones, ())))


def creature(name, seat, place):
    return CardView(0, name.lower(), name, seat, seat, {"attack": 2}, place=place)


def test_a_strike_and_its_damage_take_one_line():
    assert told(STRIKE, DAMAGE) == [f"{STRIKE.text} {DAMAGE.text}"]


def test_a_strike_that_something_interrupts_is_told_in_full():
    prevented = Event("prevent", "Wall prevents 1.", 1, source=WALL)
    events = (STRIKE, prevented, DAMAGE, STRIKE)
    assert told(*events) == [event.text for event in events]


def test_taking_a_slot_stands_for_entering_play():
    place = Event("place", "Stag takes slot 2.", 1, subject=STAG)
    assert told(place, Event("enter", "Stag enters play.", 1, subject=STAG)) == [place.text]


def test_a_sacrifice_from_hand_is_no_effect_of_the_last_spell():
    events = [Event("resolve", "", 1, stack_change=-1), Event("sacrifice_from_hand", "", 1)]
    assert [role for _, role in narrated(events)] == [Role.CLOSES, Role.NONE]


def test_the_board_goes_lane_by_lane_with_your_side_first():
    assert board(creature("Imp", 0, 5), creature("Wall", 0, 2), creature("Stag", 1, 2)) == [
        "p1: life 40.",
        "You (p2): life 30.",
        "Slot 2: your Stag (attack 2) faces p1's Wall (attack 2).",
        "Slot 5: p1's Imp (attack 2) faces nothing.",
    ]


def test_cards_that_share_a_place_are_not_taken_for_lanes():
    lines = board(creature("Imp", 0, 2), creature("Wall", 0, 2))
    assert "In play for p1: Imp (attack 2, place 2); Wall (attack 2, place 2)." in lines
