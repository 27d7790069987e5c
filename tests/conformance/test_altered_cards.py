"""K24 and K26 where cards lie face down, work from hidden zones, carry effects or are created."""

from random import Random

import pytest

from spellstack.kernel.alterations import alter, carried_by, face_of, printed_card
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import FACE_DOWN
from spellstack.kernel.zones import create
from spellstack.state import world_of
from spellstack.testing.conformance import Violation, check_game, check_position, samples, secrecy
from spellstack.testing.conformance.cards import check_cards, count_all_cards, count_cards
from spellstack.testing.conformance.probes import events_seen, objects, pool_of
from support.staging import altered_game, altered_position, do

pytestmark = pytest.mark.rule("K24", "K26", "K31", "K32")

P1, P2 = 0, 1


@pytest.mark.parametrize(
    "decks", [("covers", "whispers"), ("tricks", "covers"), ("whispers", "tricks", "covers")]
)
def test_random_games(decks):
    check_game(altered_game(*decks, turn_limit=4), seed=1)


@pytest.fixture
def position(tmp_path):
    def stage(p1, p2=None):
        return altered_position(tmp_path, {"p1": p1, "p2": p2 or {}}, always_ask=True)

    return stage


def play(state, card, *answers):
    """Plays a card, and lets it resolve as far as its first question."""
    do(state, f"play {card}", *answers)
    settle(state)


def settle(state):
    while state.view().stack and state.view(state.seat).prompt.kind == "priority":
        do(state, "pass")


def covered(state):
    return [obj for obj in objects(state) if obj.flags & FACE_DOWN]


def in_play(state, seat, name):
    return next(card for card in state.view(seat).zone("play").cards if card.card == name)


# The checks find what is planted.


@pytest.fixture
def secrets(position):
    """p1 has a card face down, one that grew in secret, and one that was created. p2 is asked."""
    hand = ["snare", "sprout", "scroll_of_wiles", "buckler", "lurker"]
    state = position({"hand": hand, "deck": ["buckler"] * 4 + ["skulker"] * 4})
    play(state, "Snare")
    play(state, "Scroll Of Wiles")
    do(state, "choose", "pass")
    assert state.seat == P2
    return state


def test_the_unbroken_position_passes(secrets):
    check_position(secrets, Random(0))


def face(world):
    return next(printed_card(obj).id for obj in world.play if obj.flags & FACE_DOWN)


def hidden(world):
    return [obj for pile in world.piles for obj in pile if not secrecy.knows(P2, obj)]


def created(world):
    return next(printed_card(obj).id for obj in hidden(world) if pool_of(obj))


def effects(world):
    return str(sum(len(carried_by(obj)) for obj in hidden(world)))


def counters(world):
    return str(sum(len(obj.counters) for obj in hidden(world)))


FACTS = [face, created, effects, counters]


@pytest.mark.parametrize("fact", FACTS)
def test_a_look_alike_differs_in_each_secret(secrets, fact):
    twins = [secrecy.look_alike(secrets, P2, Random(seed)) for seed in range(8)]
    assert any(fact(world_of(twin)) != fact(world_of(secrets)) for twin in twins)
    assert all(twin.view(P2) == secrets.view(P2) for twin in twins)


def with_some_seeds(check, state):
    for seed in range(8):
        check(state, P2, Random(seed))


class Telltale:
    """A state whose samples keep one fact about it."""

    def __init__(self, state, fact):
        self.state, self.fact = state, fact

    def __getattr__(self, name):
        return getattr(self.state, name)

    def determinize(self, seat, seed):
        sample = self.state.determinize(seat, seed)
        world_of(sample).layout = list(self.fact(world_of(self.state)).encode())
        return sample


@pytest.mark.parametrize("fact", FACTS)
@pytest.mark.usefixtures("state_doubles")
def test_a_sample_that_keeps_a_secret(secrets, fact, monkeypatch):
    twin = secrecy.look_alike
    monkeypatch.setattr(samples, "look_alike", lambda *args: Telltale(twin(*args), fact))
    with pytest.raises(Violation, match="a look-alike game give different samples"):
        with_some_seeds(samples.check_sample, Telltale(secrets, fact))


@pytest.mark.parametrize("fact", FACTS)
def test_an_event_that_tells_a_secret(secrets, fact, monkeypatch):
    def answer(world, option):
        record(world, Event(EventKind("blab", fact(world)), P1))

    monkeypatch.setattr(secrecy, "answer", answer)
    with pytest.raises(Violation, match="an event shows a secret"):
        with_some_seeds(secrecy.check_events_keep_secrets, secrets)


@pytest.mark.usefixtures("state_doubles")
def test_a_sample_that_leaves_a_face_down_card_as_it_is(secrets):
    class Lazy(Telltale):
        def determinize(self, seat, seed):
            sample = self.state.determinize(seat, seed)
            [obj], world = covered(sample), world_of(sample)
            alter(world.edit(obj.ref)).printed = world.config.cards["snare"]
            return sample

    with pytest.raises(Violation, match="snare is in the same place in every sample"):
        samples.check_dealt_afresh(Lazy(secrets, face), P2, Random(0))


def test_a_face_down_card_that_is_swapped_or_one_that_comes_from_nowhere(secrets):
    cards, total, world = count_cards(secrets), count_all_cards(secrets), world_of(secrets)
    create(world, world.config.cards["lurker"], P1, world.rules.discard.pile(P1))
    with pytest.raises(Violation, match=f"should be {total}"):
        check_cards(secrets, cards, total)
    alter(world.edit(covered(secrets)[0].ref)).printed = world.config.cards["buckler"]
    with pytest.raises(Violation, match=r"lost: \{\(0, 'snare'\): 1\}"):
        check_cards(secrets, cards)


# Secrets, one by one.


def test_the_options_for_ordering_triggers_do_not_count_the_secret_ones_of_others(position):
    def options(hand):
        state = position({"play": ["crier"]}, {"hand": hand})
        world = world_of(state)
        while not world.waiting:
            state.apply(state.options()[0], budget=0)
            while state.busy and not world.waiting:
                state.resume(budget=1)
        world.waiting.sort(key=lambda frame: -frame.controller)  # As if set off earlier.
        state.resume()
        assert state.view(P1).prompt.kind == "order"
        return secrecy.view_and_options(state, P1)

    assert options(["heckler"]) == options(["lurker"])


def test_a_secret_trigger_with_no_target_brings_no_round_of_priority(position):
    def story(card):
        state = position({"hand": ["tally"] * 12}, {"hand": [card]})
        turn = state.turn
        while state.turn == turn:
            state.apply(state.options()[0])
        return events_seen(state, P1)

    assert "discard" in [event.kind for event in story("miser")]
    assert story("miser") == story("lurker")


def test_all_learn_that_a_hidden_card_was_used_but_not_which(position):
    state = position({"hand": ["miser"]})
    state.take_events()
    do(state, "use")
    [event] = events_seen(state, P2)
    assert (event.seat, event.source.card) == (P1, None)


def test_a_seat_that_aims_a_trigger_from_its_deck_has_that_trigger_in_its_samples(position):
    state = position({"hand": ["crier"], "deck": ["stowaway", "lurker"], "play": ["sprout"]})
    play(state, "Crier")
    assert state.view(P1).prompt.kind == "target"
    samples.check_sample(state, P1, Random(0))


def test_a_card_is_still_the_same_to_its_limits_once_it_has_shown_itself(position):
    p1 = {"hand": ["tally", "tally", "windfall"], "deck": ["sprout"] * 5}
    state = position(p1, {"hand": ["charm"]})
    health = state.view().players[P2].values["health"]
    play(state, "Windfall")
    do(state, "play Sprout")
    settle(state)
    play(state, "Tally", "target p2")
    do(state, "keep")
    settle(state)
    assert state.view().players[P2].values["health"] == health - 1  # Of 2, only 1 is prevented.


def test_a_created_card_that_is_played_face_down_is_dealt_from_its_pool(position):
    state = position({"hand": ["scroll_of_wiles"]})
    play(state, "Scroll Of Wiles")
    do(state, "choose", "play")
    if state.view(P1).prompt.kind == "way":
        do(state, "play it face down")
    settle(state)
    dealt = {printed_card(covered(state.determinize(P2, seed))[0]).id for seed in range(12)}
    assert dealt in ({"lurker", "skulker"}, {"snare", "buckler"})


def test_what_a_card_got_in_a_hand_waits_beneath_its_cover(position):
    state = position({"hand": ["drill", "lurker"]})
    play(state, "Drill")
    play(state, "Lurker", "play it face down")
    assert in_play(state, P2, "hood").values["attack"] == 1
    assert not carried_by(face_of(covered(state.determinize(P2, 0))[0]))
    state = state.game.loads(state.dumps())
    do(state, "use")
    lurker = in_play(state, P2, "lurker")
    assert (lurker.values["attack"], "taunt" in lurker.tags) == (2, True)


def test_what_waits_beneath_a_cover_runs_out_there(position):
    state = position({"hand": ["drill", "lurker"]})
    play(state, "Drill")
    play(state, "Lurker", "play it face down")
    turn = state.turn
    while state.turn < turn + 2 or not state.view(P1).prompt:
        state.apply(state.options()[0])
    do(state, "use")
    lurker = in_play(state, P2, "lurker")
    assert (lurker.values["attack"], "taunt" in lurker.tags) == (2, False)


def test_a_sample_does_not_tell_that_a_marked_card_is_the_one_face_down(position):
    state = position({"hand": ["brand", "veiling"], "play": ["lurker"], "deck": ["sprout"]})
    play(state, "Brand", "target")
    play(state, "Veiling")
    for seed in range(4):
        marks = [carried_by(face_of(obj)) for obj in objects(state.determinize(P2, seed))]
        assert sum(map(len, marks)) == 1


def test_a_player_who_loses_a_face_down_card_still_knows_it(position):
    state = position({"hand": ["unveiling"]}, {"play": [{"card": "lurker", "face_down": True}]})
    turn = state.turn
    do(state, "play Unveiling")
    state.apply(state.options()[-1])
    do(state, "target")
    settle(state)
    while state.turn == turn:
        do(state, "pass")
    hood = in_play(state, P1, "hood")
    assert (hood.controller, hood.printed) == (P2, "lurker")
