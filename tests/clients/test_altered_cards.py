"""Clients and bots with cards that are face down, altered, compelled or played by effects."""

import numpy as np
import pytest

from spellstack_clients.bots import greedy
from spellstack_clients.learning.encoder import Encoder
from spellstack_clients.prompt import describe
from spellstack_clients.text.auto_pass import AutoPasser, Until
from spellstack_clients.tui.details import details_of
from spellstack_clients.tui.layouts import layout_of
from spellstack_clients.tui.menu import PASS, Menu
from spellstack_clients.tui.scene import Key, Scene
from spellstack_tools.play.replay_timeline import _all_that_is_known
from support.staging import staged, take
from tui.piloting import question_at

LAYOUT = layout_of("metamancers")
BODY = {"type": "creature", "attack": 2, "health": 3, "defense": 1}
IN_HAND = {"all": "creature", "in": "hand", "of": "you"}
EVERY = {"all": "creature"}


def card(name, *effects, **keys):
    return {"id": f"test_{name}", "name": name.title(), "type": "spell", "effects": effects, **keys}


CARDS = [
    card("mask", **BODY, token=True),
    card("spy", **BODY, face_down="test_mask", only_face_down=True, keywords=["lifesteal"]),
    card("ox", **BODY, cost={"any": 5}, keywords=["warden"]),
    card("zealot", **BODY, abilities=[{"require": "attack", "what": "self"}]),
    card("idler", **BODY, abilities=[{"per_turn": 0, "effects": [{"do": "shuffle"}]}]),
    card("sage", type="custom", subtypes=["oracle"], counters={"wit": 3}, health_counters="wit"),
    card("quip", {"do": "draw"}, cost={"any": 1}, keywords=["prior"]),
    card("gift", {"do": "play", "on": {"is": "spell", "in": "hand", "of": "you"}, "cost": {}}),
    card("zap", {"do": "damage", "on": "opponent", "amount": 20}, cost={"any": 9}),
    card("hush", {"do": "deny", "keyword": "all abilities", "on": EVERY}),
    card("graft", {"do": "grant", "subtype": "golem", "on": EVERY}),
    card("venom", {"do": "add_counters", "counter": "poison", "who": "opponent"}),
    card("find", {"do": "create", "card": ["test_ox", "test_quip"], "offer": 2, "to": "hand"}),
    card(
        "coupon",
        {"do": "modify", "stat": "cost", "add": -2, "now": True, "on": IN_HAND},
        {"do": "modify", "stat": "attack", "add": 4, "on": IN_HAND},
    ),
]


@pytest.fixture
def after(tmp_path):
    """The state once p1 has played the first card in their hand, and all have passed."""

    def play(hand, in_play=()):
        piles = {"hand": hand, "play": in_play}
        given = {"p1": {zone: [f"test_{name}" for name in names] for zone, names in piles.items()}}
        state = staged(tmp_path, given, CARDS, always_ask=True)
        for name in hand[:1]:
            state.apply(next(o for o in state.options() if state.option(o).card == f"test_{name}"))
            take(state, "pass")
            take(state, "pass")
        return state

    return play


def table(state, seat=0):
    """The roomiest drawing of p1's and p2's sides, and of the seat's hand."""
    scene = Scene(question_at(state).game, state.view(seat), you=seat)
    panels = [LAYOUT.side(scene, 0, 20), LAYOUT.side(scene, 1, 20), LAYOUT.hand(scene, 100, 9)]
    blocks = [block for panel in panels for row in next(panel) for block in row.blocks]
    return "\n".join(line.plain for block in blocks for line in block.lines)


def prompt(state, seat=0):
    return "\n".join([*describe.board(state.view(seat)), describe.hand(state.view(seat))])


def details(state, key):
    question = question_at(state)
    shown = details_of(key, Scene(question.game, question.view, you=question.seat), LAYOUT)
    return [shown.title, *(text.plain for text in shown.paragraphs)]


def test_only_its_controller_is_told_what_a_face_down_card_is(after):
    state = after(["spy"])
    assert "really Spy" in table(state)
    assert "face down, really test_spy" in prompt(state)
    assert "Face up, it is Spy:" in details(state, Key("card", state.view(0).in_play(0)[-1].id))
    assert "face down" in table(state, 1)
    assert "spy" not in (table(state, 1) + prompt(state, 1)).lower()


def test_a_replay_that_shows_everything_shows_its_face(after):
    views = [after(["spy"]).view(seat) for seat in (0, 1)]
    for order in (views, views[::-1]):
        assert _all_that_is_known(order).in_play(0)[-1].printed == "test_spy"


@pytest.mark.parametrize(
    ("spell", "words"),
    [("hush", "lost abilities"), ("graft", "also golem"), ("venom", "1 poison")],
)
def test_what_an_effect_has_changed_is_shown(after, spell, words):
    state = after([spell], ["ox"])
    assert words in table(state)
    assert words in prompt(state)
    assert ("Warden" in table(state)) == (spell != "hush")


def test_a_card_in_hand_is_shown_with_its_changed_numbers(after):
    state = after(["coupon", "ox"])
    assert "3*" in table(state)
    assert "6/3/1" in table(state)
    assert "Ox (cost -2, attack +4)" in prompt(state)
    assert observed(state)["hand.1.attack"] == 6 / 8


def test_a_card_that_is_offered_by_name_can_be_read(after):
    state = after(["find"])
    question = question_at(state)
    index = [option.card for option in question.options].index("test_ox")
    assert "attack 2" in describe.option_text(question.options[index], question)
    assert details(state, Menu(question, LAYOUT).subject_of(Key("option", index)))[0] == "Ox"
    assert observed(state)[f"extra.{index + 1}.attack"] == 2 / 8


def test_nobody_is_passed_for_while_a_creature_must_attack(after):
    question = question_at(after([], ["zealot"]))
    passer = AutoPasser()
    passer.until = Until.TURN_ENDS
    assert (passer.reply(question), passer.until) == (None, None)
    [rows] = Menu(question, LAYOUT).arrange(Scene(question.game, question.view), 80, 5)
    assert PASS not in [block.key for row in rows for block in row.blocks]
    assert greedy.choose(question).verb == "attack"


def test_greedy_takes_a_free_play(after):
    assert greedy.choose(question_at(after(["gift", "zap"]))).card == "test_zap"


def observed(state):
    question, encoder = question_at(state), Encoder("metamancers", ())
    seen, _ = encoder.encode(
        question.view, question.options, question.cards, question.game.decks, 0
    )
    return dict(zip(encoder.layout.features, np.asarray(seen["observation"]), strict=True))


def test_a_custom_permanent_is_drawn_and_observed(after):
    state = after(["sage"])
    assert "oracle" in table(state)
    assert observed(state)["mine.3.health"] == 3 / 8
