"""Each check is shown a game or a state with the fault that it is there to find."""

from random import Random

import pytest
from msgspec.structs import replace

import spellstack
from spellstack.gamekit import Do
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import TOKEN
from spellstack.kernel.zones import create
from spellstack.state import world_of
from spellstack.testing.conformance import (
    Violation,
    check_game,
    check_position,
    clones,
    completeness,
    options,
    random_games,
    samples,
    secrecy,
)
from spellstack.testing.conformance.cards import check_cards, count_cards
from support import parley
from support.parley import DECK, HAND, LIFE, Parley
from support.tables import P1, P2, table


@pytest.fixture
def state():
    return table({"hand": "jab jab veto crossfire", "play": "guard"}, {"hand": "spy guard"})


def secret(world):
    """The name of the card on top of p2's deck."""
    return world.cards(DECK, P2)[-1].card.name


def alter(monkeypatch, owner, name, change):
    """Passes the result of one of Parley's methods, and its arguments, through `change`."""
    method = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda self, *args: change(method(self, *args), *args))


def follow(monkeypatch, owner, name, slip):
    """Makes a method that returns nothing go on to do something to the world."""

    def change(_, world, *rest):
        slip(world)

    alter(monkeypatch, owner, name, change)


def test_the_unbroken_position_passes(state):
    digest = state.digest()
    check_position(state, Random(0))
    assert state.digest() == digest


def lose_a_card(world):
    world.cards(DECK, P1).pop()


def put_a_card_in_two_zones(world):
    world.cards(HAND, P2).append(world.cards(DECK, P2)[0])


def move_a_card_with_its_ref(world):
    world.cards(HAND, P2).append(world.cards(DECK, P2).pop())


def give_two_cards_one_id(world):
    one, other, *_ = world.cards(DECK, P1)
    world.edit(other.ref).ref = one.ref


def keep_a_token(world):
    create(world, world.config.cards["page"], P1, HAND.pile(P1)).flags = TOKEN


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lose_a_card, r"lost: \{\(0, 'jab'\): 1\}"),
        (put_a_card_in_two_zones, r"gained: \{\(1, 'tithe'\): 1\}"),
        (move_a_card_with_its_ref, "ref of another pile"),
        (give_two_cards_one_id, "one id"),
        (keep_a_token, "lives on in a hand"),
    ],
)
def test_misplaced_cards(state, damage, complaint):
    cards = count_cards(state)
    damage(world_of(state))
    with pytest.raises(Violation, match=complaint):
        check_cards(state, cards)


@pytest.mark.parametrize(
    ("blank", "complaint"), [({"text": "play"}, "same text"), ({"source": None}, "same data")]
)
def test_options_that_cannot_be_told_apart(state, monkeypatch, blank, complaint):
    alter(monkeypatch, Parley, "explain", lambda option, *_: replace(option, **blank))
    with pytest.raises(Violation, match=complaint):
        options.check_options_differ(state)


def test_a_legal_play_that_is_not_offered(monkeypatch):
    monkeypatch.setattr(Parley, "offer", lambda *_: None)
    with pytest.raises(Violation, match="jab is not offered"):
        options.check_why_not(table({"hand": "jab"}))


def test_a_play_that_cannot_be_completed(monkeypatch):
    monkeypatch.setattr(Parley, "_why_not_as_usual", lambda *_: None)
    state = table({"hand": "veto"})
    with pytest.raises(Violation, match="'play Veto' is offered, and comes to a dead end"):
        options.check_plays(state, Random(0))


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [
        (lambda world: world.add_value(P1, LIFE, -1), "others see"),
        (lambda world: record(world, Event(parley.TIRED, P1)), "others hear"),
        (lambda world: world.chance.word(), "left a trace"),
    ],
)
def test_a_draft_that_touches_the_world(state, monkeypatch, slip, complaint):
    follow(monkeypatch, Parley, "take", slip)
    with pytest.raises(Violation, match=complaint):
        options.check_plays(state, Random(0))


def test_writing_to_an_object_that_clones_share(state, monkeypatch):
    def scribble(world):
        for obj in world.play:
            obj.place += 1

    follow(monkeypatch, Parley, "take", scribble)
    with pytest.raises(Violation, match="playing on a clone changed the original"):
        clones.check_copies(state, 0)


def test_two_ops_that_a_save_cannot_tell_apart(state, monkeypatch):
    monkeypatch.setattr(parley.STEPS[0].program, "ops", parley.STEPS[0].program.ops * 2)
    with pytest.raises(Violation, match=r"steps.deal has \['deal'\] twice"):
        clones.check_programs(state)


def test_rules_that_keep_state_of_their_own(monkeypatch):
    plays = []

    def count(_, world, seat, option):
        plays.append(option)
        world.add_value(seat, LIFE, len(plays) % 2)

    alter(monkeypatch, Parley, "take", count)
    with pytest.raises(Violation, match="a copy that is cloned at every choice differs"):
        check_game(spellstack.load("parley"), 0, share=0)


def test_rules_that_depend_on_being_recorded(monkeypatch):
    follow(monkeypatch, Do, "run", lambda w: w.log is None or w.chance.word())
    with pytest.raises(Violation, match="records differs"):
        check_game(spellstack.load("parley"), 0, share=0)


@pytest.mark.parametrize(
    ("method", "leak", "complaint"),
    [
        ("shown_values", lambda _, world, obj: {secret(world): 1}, "a view or an option"),
        ("shown_values", lambda _, world, obj: {"seed": world.chance.a}, "a view or an option"),
        ("explain", lambda o, reader, _: replace(o, text=secret(reader.world)), "or an option"),
        ("why_not", lambda why, world, *_: why and secret(world), "a refusal"),
    ],
)
def test_a_secret_that_shows(state, monkeypatch, method, leak, complaint):
    alter(monkeypatch, Parley, method, leak)
    with pytest.raises(Violation, match=f"{complaint} shows a secret"):
        secrecy.check_secrets(state, P1, Random(1))


def test_an_event_that_names_a_hidden_card(monkeypatch):
    def blab(world):
        record(world, Event(EventKind("blab", secret(world)), P2))

    follow(monkeypatch, Do, "run", blab)
    with pytest.raises(Violation, match="an event shows a secret"):
        secrecy.check_events_keep_secrets(table(), None, Random(1))


@pytest.fixture
def secret_plays(monkeypatch):
    """Whichever card a seat picks to play, the rules only note that where no view looks."""

    def take(_, world, seat, option):
        world.layout = [option]

    monkeypatch.setattr(Parley, "take", take)


@pytest.mark.usefixtures("secret_plays")
def test_an_answer_that_its_seat_cannot_see(state):
    with pytest.raises(
        Violation, match=r"cannot see afterwards whether it chose 'play .* or 'play"
    ):
        completeness.check_answers_are_told(state, Random(0))


@pytest.mark.usefixtures("secret_plays")
def test_an_answer_that_only_samples_hold(state):
    with pytest.raises(Violation, match=r"what p2 was never told: 'play .*, or 'play"):
        completeness.check_samples_are_told(state, P2, Random(0))


@pytest.mark.parametrize(
    ("fact", "complaint"),
    [
        (lambda world: world.chance.word(), "with other dice"),
        (
            lambda world: sum(
                obj.card.id_bit * at % 97 for at, obj in enumerate(world.cards(DECK, P2))
            ),
            "with other unseen cards",
        ),
    ],
)
def test_a_hidden_fact_that_only_samples_hold(monkeypatch, fact, complaint):
    def take(_, world, seat, option):
        world.layout = [fact(world)]

    monkeypatch.setattr(Parley, "take", take)
    with pytest.raises(Violation, match=f"never told: .*{complaint}"):
        completeness.check_samples_are_told(table({"hand": "jab"}), P1, Random(0))


def test_an_answer_that_only_a_sentence_tells(state, monkeypatch):
    def take(_, world, seat, option):
        record(world, Event(EventKind("pick", f"{option}"), seat))

    monkeypatch.setattr(Parley, "take", take)
    with pytest.raises(Violation, match="cannot see afterwards"):
        completeness.check_answers_are_told(state, Random(0))


class Careless:
    """A state whose samples are mere clones, perhaps with new dice."""

    def __init__(self, state, new_dice):
        self.state, self.new_dice = state, new_dice

    def __getattr__(self, name):
        return getattr(self.state, name)

    def determinize(self, seat, seed):
        sample = self.state.clone()
        if self.new_dice:
            world_of(sample).chance = world_of(self.state.determinize(seat, seed)).chance
        return sample


@pytest.mark.parametrize(
    ("check", "new_dice", "complaint"),
    [
        (samples.check_sample, True, "give different samples"),
        (samples.check_dealt_afresh, True, "same place in every sample"),
        (samples.check_dealt_afresh, False, "keeps the dice"),
    ],
)
@pytest.mark.usefixtures("state_doubles")
def test_a_sample_that_keeps_secrets(state, check, new_dice, complaint):
    with pytest.raises(Violation, match=complaint):
        check(Careless(state, new_dice), P1, Random(0))


def test_a_game_that_does_not_end(monkeypatch):
    monkeypatch.setattr(random_games, "MAX_CHOICES", 5)
    with pytest.raises(Violation, match="has not ended after 5 choices"):
        random_games.check_game_briefly(spellstack.load("parley"), 0)
