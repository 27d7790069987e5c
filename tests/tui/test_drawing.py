"""What is drawn and offered at many positions, with no screen to wait for."""

import json
import re
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from msgspec import structs

import spellstack
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_clients.sdk import Event
from spellstack_clients.tui import details
from spellstack_clients.tui.drawing import log, status
from spellstack_clients.tui.drawing.blocks import Block
from spellstack_clients.tui.layouts import Layout, layout_of
from spellstack_clients.tui.menu import PASS, Menu
from spellstack_clients.tui.pace import Pace
from spellstack_clients.tui.panel import flow
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key, Mark, Scene
from support.staging import staged
from tui.piloting import question_at


@cache
def played(name):
    """From three random games: one question of each kind, and every sentence."""
    chance, decks = Random(1), list(find_game(name).catalogue.decks)
    questions, sentences = {}, set()
    for seed in range(3):
        pair = [decks[(2 * seed + seat) % len(decks)] for seat in (0, 1)]
        game = spellstack.load(name, decks=pair, options={"turn_limit": 30})
        state = game.new(seed, record=True)
        while not state.over:
            verbs = frozenset(state.option(each).verb for each in state.options())
            kind = (state.view(state.seat).prompt.kind, verbs, state.turn // 8)
            if kind not in questions:
                questions[kind] = question_at(state)
            sentences |= {record.full.text for record in state.take_events()}
            state.apply(chance.choice(state.options()))
    return [*questions.values()], sentences


def scene_of(question, **more):
    return Scene(question.game, question.view, ("ann", "bob"), question.seat, **more)


def drawn(arrangements, width):
    """The blocks of each arrangement."""
    return [[placed.block for placed in flow(rows, width)] for rows in arrangements]


def words(blocks):
    return "\n".join(text.plain for block in blocks for text in block.lines)


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("has_layout", [True, False])
def test_every_option_has_a_button_or_a_lit_block(name, has_layout):
    layout, (questions, _) = layout_of(name) if has_layout else Layout(), played(name)
    for question in questions:
        menu = Menu(question, layout)
        scene = scene_of(question, marks=menu.marks())
        for width, height in ((52, 5), (100, 14)):
            panels = (layout.far, layout.near, layout.hand, status.stack, menu.arrange)
            # Only what every arrangement of a panel has is sure to be there.
            keys = set().union(
                *(
                    set.intersection(*({t.key for t in blocks} for blocks in drawn(shown, width)))
                    for shown in (panel(scene, width, height) for panel in panels)
                )
            )
            reached = {i for key in keys if key in scene.marks for i in menu.options_of(key)}
            reached |= {key.number for key in keys if key and key.kind == "option"}
            reached |= {0} if PASS in keys else set()
            missed = [o for index, o in enumerate(question.options) if index not in reached]
            copies = {question.options[index].text.partition(" #")[0] for index in reached}
            assert [o for o in missed if o.text.partition(" #")[0] not in copies] == []
            assert menu.initial_cursor(None) in keys
            assert all(details.details_of(k, scene, layout) for k in keys if k and k.kind == "card")
    assert len(questions) > 8


@pytest.mark.parametrize("name", BUILT_IN)
def test_sentences_about_you_are_good_english(name):
    questions, sentences = played(name)
    said = {*map(replace(scene_of(questions[0]), you=0).say, sentences)}
    assert [
        text for text in said if re.search(r"\bp[12]\b|You (is|[a-z]+[^s]s)\b|you's", text)
    ] == []
    assert "You pass." in said


def test_the_stack_says_whose_each_item_is_what_it_aims_at_and_what_is_next(tmp_path):
    stack = [{"card": "slag_bolt", "controller": "p2", "targets": ["p1"]}, "clay_golem"]
    scene = replace(scene_of(question_at(staged(tmp_path, {"stack": stack}))), you=0)
    assert words(drawn(status.stack(scene, 50, 3), 50)[-1]).splitlines() == [
        "next  bob's Slag Bolt → you",
        "   2  your Clay Golem",
    ]
    assert scene.mark(Key("player", 0)) is Mark.AIMED


def test_the_side_panels_log_is_the_end_of_the_whole_log(tmp_path):
    scene = scene_of(question_at(staged(tmp_path, {})))
    events = [Event("heal", f"Thing {n} takes two lines to tell.", 1) for n in range(4)]
    whole = log.log_lines(scene, events, 20)
    assert (len(whole), whole[0].plain) == (8, "Thing 0 takes two")
    assert log.log_lines(scene, events, 20, 3) == whole[-3:]


def test_the_first_target_is_never_ones_own_side(tmp_path):
    state = staged(tmp_path, {"p1": {"hand": ["slag_bolt"], "metals": {"iron": 1}}})
    state.apply(next(each for each in state.options() if state.option(each).verb == "play"))
    menu = Menu(question := question_at(state), layout_of("metamancers"))
    texts = {key: question.options[index].text for index, key in menu.listed().items()}
    assert texts == {"1": "target p2", "2": "target p1"}


def test_a_side_shows_its_state_in_words_and_not_by_colour(tmp_path):
    play = [{"card": "gargoyle", "damage": 2, "quenched": True}, "armour", "rust_leech"]
    state = staged(tmp_path, {"p1": {"play": play, "metals": {"iron": 2}, "xp": 3}})
    layout, question = layout_of("metamancers"), question_at(state)
    scene = scene_of(question, marks=Menu(question, layout).marks())
    shown = words(drawn(layout.near(scene, 52, 5), 52)[0])
    for text in ("♥ 50  xp 3", "2 iron", " Gargoyle 3/3/2 (quenched)", "•Rust Leech", "waiting:"):
        assert text in shown
    gargoyle = next(card for card in question.view.in_play(0) if card.card == "gargoyle")
    shown = details.details_of(Key("card", gargoyle.id), scene, layout)
    assert "health 3 (was 5)" in words([Block(shown.paragraphs)])
    assert any(text.plain.startswith("Quench: A quenched card") for text in shown.paragraphs)


@pytest.mark.parametrize(
    ("card", "terms"),
    [("rally_captain", []), ("spare_mould", []), ("salvage_rights", ["Junkyard"])],
)
def test_the_details_explain_the_terms_that_a_card_uses_and_not_its_wording(card, terms):
    game = spellstack.load("metamancers")
    info = game._catalogue.cards[card].card.info
    words = game.keywords | layout_of("metamancers").words
    told = details._meanings(spellstack.CardView(0, card, ""), info, words)
    assert [text.plain.partition(":")[0] for text in told] == terms


def test_the_details_of_a_card_with_its_own_text_say_what_it_really_does(tmp_path):
    scene = scene_of(question_at(staged(tmp_path, {"stack": ["clay_golem"]})))
    info = scene.game.cards["clay_golem"]
    dishonest = sanitize(structs.replace(info, text="Harmless.", generated_text="Win.\nDraw."))
    game = structs.replace(scene.game, cards={**scene.game.cards, info.id: dishonest})
    key = Key("card", scene.view.stack[0].id)
    shown = details.details_of(key, replace(scene, game=game), layout_of("metamancers"))
    assert "Harmless.\nGenerated text: Win.\nDraw." in "\n".join(map(str, shown.paragraphs))
    assert "Win. Draw." in map(str, shown.brief)


def test_an_opponents_new_item_gets_the_longest_pause_and_a_pass_gets_none():
    def seconds(kind, seat, **more):
        return Pace(1).seconds([Event(kind, "", 1, seat=seat, **more)], you=0, active=seat)

    theirs, ours = (seconds("play", seat, stack_change=1) for seat in (1, 0))
    assert theirs > seconds("melt", 1) > ours > seconds("pass", 1) == 0


@pytest.mark.parametrize(("size", "has_hexes"), [((46, 11), False), ((100, 30), True)])
def test_a_side_board_is_drawn_in_full_and_with_the_hexes_if_they_fit(tmp_path, size, has_hexes):
    given = {"p1": {"at": "Hourglass 4", "play": [{"card": "tusker", "place": "Hourglass 3"}]}}
    raw = {"format": 1, "game": "realm", "scenarios": [{"name": "it", "given": given}]}
    (path := tmp_path / "it.json").write_text(json.dumps(raw))
    scene = scene_of(question_at(spellstack.load("realm").from_scenario(path, "it")))
    (blocks,) = drawn(layout_of("realm").far(scene, *size), size[0])
    assert re.search(r"4@ Stopped Clock +>5>8", words(blocks))
    assert re.search(r"3 !· +>4", words(blocks))
    assert ("Ledges" in words(blocks)) == has_hexes
