"""What observations hold and hide, and that every option has an action."""

import hashlib
from copy import deepcopy
from random import Random

import pytest

from learning.driving import (
    BEAM,
    GAMES,
    MATCHES,
    act,
    actions,
    features,
    legal,
    questions,
    same,
    staged,
)
from spellstack import SetupError
from spellstack.loading.registry import find_game
from spellstack_clients import learning


@pytest.mark.rule("K24")
@pytest.mark.parametrize(("game", "decks"), MATCHES)
def test_hidden_cards_make_no_difference(game, decks):
    env, other = learning.raw_env(game, decks=decks), learning.raw_env(game, decks=decks)
    env.reset(seed=5)
    opponent_saw_a_change = 0
    for number, _ in enumerate(questions(env, Random(5))):
        state = env.snapshot()
        if "question.page" in features(env):
            continue
        for seat, agent in enumerate(env.agents):
            other.reset(options={"state": state.determinize(seat, number)})
            observation = env.observe(agent)
            assert same(observation, other.observe(agent))
            assert env.observation_space(agent).contains(observation)
            assert bool(legal(observation)) == (seat == state.seat)
            opponent = env.agents[1 - seat]
            opponent_saw_a_change += not same(env.observe(opponent), other.observe(opponent))
    assert opponent_saw_a_change > number


def reachable(env):
    """The text of each option that some action takes, turning every page."""
    texts = {}
    while True:
        page = features(env).get("question.page")
        for name in actions(env):
            key = name, page if name.startswith("take") else None
            texts[key] = env.describe(env.layout.actions.index(name)).removeprefix(f"{name}: ")
        if "more" not in actions(env):
            return sorted(text for (name, _), text in texts.items() if name != "more")
        act(env, "more")


def offered(env):
    state = env.snapshot()
    return sorted(map(state.describe, state.options()))


@pytest.mark.parametrize(("game", "decks"), MATCHES)
def test_each_option_has_one_action_and_each_question_a_feature(game, decks):
    env, probe = learning.raw_env(game, decks=decks), learning.raw_env(game, decks=decks)
    env.reset(seed=6)
    for _ in questions(env, Random(6)):
        state = env.snapshot()
        probe.reset(options={"state": state})
        assert f"question.{state.view(state.seat).prompt.kind}" in features(probe)
        assert reachable(probe) == offered(env)


def test_a_crowd_is_reached_by_pages(tmp_path):
    crowd = [{"card": "clay_golem", "count": 40}]
    hand = ["slag_bolt", *[c for c in learning.env().layout.pool if c.startswith("s")][:20]]
    given = {"p1": {"play": crowd, "hand": hand, "metals": {"iron": 1}}, "p2": {"play": crowd}}
    env = staged(tmp_path, "metamancers", given, options={"always_ask": True})
    start = env.snapshot()
    assert reachable(env) == offered(env)
    assert env.snapshot().digest() == start.digest()
    assert features(env)["me.play.cards.clay_golem"] == 4
    act(env, "attack mine.1")
    assert "question.page" not in features(env)
    act(env, "more", "more")
    assert "more" not in actions(env)
    assert same(env.observe("player_0"), deepcopy(env).observe("player_0"))
    assert {"extra.8.can.pick", "extra.8.type.creature", "extra.8.health"} <= features(env).keys()
    act(env, "take extra.8")
    assert features(env).keys() >= {"stack.1.attacking", "stack.1.aim.theirs"}
    view = env.snapshot().view(0)
    assert view.stack[0].targets[0].id == max(card.id for card in view.zone("play").cards)


def test_any_x_can_be_chosen(tmp_path):
    given = {"p1": {"hand": ["beam"], "mana": 60, "life": 10**6}}
    env = staged(tmp_path, "astral", given, [BEAM])
    act(env, "play hand.1")
    assert env.observation_space("player_0").contains(env.observe("player_0"))
    assert features(env)["extra.1.offer.number"] == 1
    assert reachable(env) == offered(env)
    assert len(offered(env)) == 61


def test_the_stack_its_targets_and_the_play_in_progress_show(tmp_path):
    given = {
        "p1": {"hand": ["slag_bolt", "slag_bolt"], "metals": {"iron": 1}},
        "p2": {"health": 25, "play": [{"card": "gargoyle", "damage": 1, "quenched": True}]},
    }
    env = staged(tmp_path, "metamancers", given, options={"always_ask": True})
    hand = {"hand.1.copies": 0.5, "hand.1.prior": 1, "hand.1.can.play": 1, "hand.1.offer.harm": 1}
    board = {"theirs.1.health": 0.5, "theirs.1.printed_health": 5 / 8, "theirs.1.quenched": 1}
    rest = {"opponent.health": 0.5, "me.hand.cards.slag_bolt": 0.5, "step.main": 1, "my_turn": 1}
    assert features(env).items() >= (hand | board | rest).items()

    waiting = env.observe("player_1")
    act(env, "play hand.1")
    draft = {"question.target", "question.harm", "question.drafting", "hand.1.asking"}
    assert features(env).keys() >= {*draft, "source.type.spell", "theirs.1.can.pick"}
    assert same(env.observe("player_1"), waiting)

    act(env, "pick theirs.1")
    seen, rows = features(env, "player_1"), env.layout.rows
    assert seen.keys() >= {"stack.1.aim.mine", "mine.1.aimed_at", "opponent.hand.size"}
    assert not seen.keys() & {"stack.1.mine", "my_turn", "opponent.hand.cards.slag_bolt"}
    assert rows[round(seen["stack.1.aim.row"] * len(rows)) - 1] == "mine.1"
    number = sum(1 << bit for bit in range(16) if f"stack.1.id.{bit}" in seen)
    assert env.layout.pool[number - 1] == "slag_bolt"


def test_rows_are_lanes_and_both_seats_see_alike(tmp_path):
    one = {"life": 9, "mana": 1, "play": [{"card": "elven_archer", "place": 4}]}
    other = {"play": [{"card": "caravan_ox", "place": 2}], "graveyard": ["den_mother"]}
    first = staged(tmp_path, "astral", {"p1": one, "p2": other})
    second = staged(tmp_path, "astral", {"p1": other, "p2": one, "active": "p2"})
    assert features(first).keys() >= {"mine.4.present", "opponent.graveyard.cards.den_mother"}
    assert features(first, "player_0") == features(second, "player_1")
    act(first, "activate mine.4 1")
    assert actions(first) == ["pick mine.4", "pick theirs.2"]


@pytest.mark.parametrize("pool", [None, []])
def test_a_card_outside_the_pool_has_its_numbers_but_no_id(tmp_path, pool):
    card = {"id": "novelty", "name": "N", "type": "creature", "cost": 0, "attack": 4, "life": 1}
    env = staged(tmp_path, "astral", {"p1": {"hand": ["novelty"]}}, [card], pool=pool)
    assert features(env)["hand.1.attack"] == 0.5
    assert not [name for name in features(env) if name.startswith("hand.1.id.")]
    assert "play hand.1" in actions(env)


@pytest.mark.parametrize("game", GAMES)
def test_the_layout_has_the_engines_words(game):
    definition, layout = find_game(game), learning.env(game).layout
    rules = definition.rules
    types = [f"type.{name}" for name in definition.vocabulary.types]
    verbs = [f"can.{verb}" for verb in definition.traits.priority_verbs]
    keywords = [stat.name for stat in rules.stats if stat.keyword]
    # A column for the later type would move every index after it.
    assert {*types, *verbs, *keywords} - {"type.custom"} <= set(layout.columns)
    steps = [f"step.{step.name}" for step in rules.steps]
    values = [f"me.{value.name}" for value in rules.values if not value.per_turn]
    assert {*steps, *values} <= set(layout.features)


@pytest.mark.parametrize(
    ("game", "digest"), [("metamancers", "cc9413b4e28d"), ("astral", "7a68fcea5c06")]
)
def test_the_layout_changes_only_with_the_version(game, digest):
    env = learning.env(game, pool=["one", "two"])
    names = repr((env.metadata["name"], env.layout.features, env.layout.actions))
    assert hashlib.sha256(names.encode()).hexdigest()[:12] == digest


def test_version_1_adds_choices_after_the_features_of_version_0(tmp_path):
    targets = {"foes": {"is": "player", "count": 2}}
    fork = BEAM | {"effects": [], "modes": [{"effects": BEAM["effects"]}, {"targets": targets}]}
    fork["modes"][1]["effects"] = [{"do": "damage", "on": "foes", "amount": "x"}]
    given = {"p1": {"hand": ["beam"], "mana": 5}}
    always = {"always_ask": True}
    old, new = (
        staged(tmp_path, "astral", given, [fork], options=always, version=version)
        for version in (0, 1)
    )
    assert new.layout.features[: len(old.layout.features)] == old.layout.features
    added = []
    for names in (["play hand.1", "mode 2", "x 4", "pick opponent"], ["pick me"]):
        for env in (old, new):
            act(env, *names)
        assert features(old).items() <= features(new).items()
        added.append(dict(features(new).items() - features(old).items()))
    assert added == [
        {"draft.x": 0.5, "draft.mode.2": 1}
        | {"draft.targets.size": 0.25, "draft.targets.opponent": 0.25},
        {"stack.1.x": 0.5, "stack.1.mode.2": 1},
    ]
    with pytest.raises(SetupError, match="version is 0 or 1, not 2"):
        learning.env(version=2)
