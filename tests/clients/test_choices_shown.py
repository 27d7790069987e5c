"""People see what was chosen for an item, and what they have chosen so far."""

import pytest

from spellstack_clients.prompt import describe
from spellstack_clients.tui import details
from spellstack_clients.tui.drawing import status
from spellstack_clients.tui.layouts import layout_of
from spellstack_clients.tui.scene import Key, Mark, Scene
from support.staging import staged
from support.tables import do
from tui.piloting import question_at

BURN = {"targets": {"foe": "player"}, "effects": [{"do": "damage", "on": "foe", "amount": "x"}]}
FORK = {"id": "fork", "name": "Fork", "type": "spell", "melt": {"any": 1}}
FORK |= {"cost": {"iron": 1, "any": "x"}, "modes": [{"effects": [{"do": "draw"}]}, BURN]}
MODE = "deal X damage to target player"


@pytest.fixture
def state(tmp_path):
    given = {"p1": {"hand": ["fork"], "metals": {"iron": 4, "gold": 3}}}
    state = staged(tmp_path, given, [FORK], always_ask=True)
    do(state, "play Fork", MODE, "X = 2", "target p2", "pay 1 gold")
    return state


def scene_of(state):
    question = question_at(state)
    return Scene(question.game, question.view, you=question.seat)


def tightest_stack(scene):
    *_, rows = status.stack(scene, 70, 3)
    return [line.plain.strip() for row in rows for block in row.blocks for line in block.lines]


def test_a_play_in_progress(state):
    chosen = f"paying 1 gold; X = 2; {MODE}"
    assert [*describe.draft(state.view(0))] == [f"So far: Fork ({chosen}), at p2."]
    assert tightest_stack(scene_of(state)) == ["plan  your Fork → p2", chosen]
    assert scene_of(state).mark(Key("player", 1)) is Mark.AIMED


def test_an_item_on_the_stack(state):
    do(state, "pay 1 gold", "pass")
    scene, chosen = scene_of(state), f"X = 2; {MODE}"
    assert [*describe.stack(scene.view)][1] == f"  p1's Fork ({chosen}), at p2."
    assert tightest_stack(scene) == ["next  p1's Fork → you", chosen]
    shown = details.details_of(Key("card", scene.view.stack[0].id), scene, layout_of("metamancers"))
    texts = [text.plain for text in shown.paragraphs]
    assert texts[:4] == ["Aimed at you.", f"{chosen}.", "Spell", "Costs 1 iron + X any"]
    assert not [text for text in texts if "mode 2" in text]
