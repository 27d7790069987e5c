"""K24 and K26, clause by clause."""

from random import Random

import pytest

from spellstack.state import world_of
from spellstack.testing.conformance.cards import check_cards, count_cards
from spellstack.testing.conformance.completeness import check_samples_are_told
from support.tables import P1, P2, P3, all_pass, cast, do, known, offered, story, table

SEEDS = range(20)


def ids(state, reader):
    return {card.id for zone in state.view(reader).zones for card in zone.cards}


def whole(state, zone, seat):
    """A hidden zone as it really is; a deck from its top."""
    world = world_of(state)
    pile = next(each for each in world.rules.zones if each.name == zone)
    cards = [obj.card.id for obj in world.cards(pile, seat)]
    return cards[::-1] if pile.arranged else sorted(cards)


@pytest.mark.rule("K24")
def test_a_hand_is_its_holders_secret_and_a_deck_is_everyones():
    state = table({"hand": "jab veto"})
    assert known(state, P1, "hand", P1) == ["jab", "veto"]
    for reader in (P2, P3, None):
        hand = state.view(reader).zone("hand", P1)
        assert (hand.size, hand.cards) == (2, ())
    assert not any(known(state, reader, "deck", P1) for reader in (P1, P2, P3, None))


@pytest.mark.rule("K24")
def test_a_draw_is_named_only_to_the_drawer():
    state = table({"hand": "study"})
    cast(state, "Study", "p2")
    (draw,) = [record for record in state.take_events() if record.public.kind == "draw"]
    assert draw.seen_by(P2).text == "p2 draws Jab."
    for reader in (P1, P3, None):
        event = draw.seen_by(reader)
        assert (event.text, event.subject.id, event.subject.card) == (
            "p2 draws a card.",
            None,
            None,
        )


@pytest.mark.rule("K24")
def test_what_one_seat_looks_at_is_hidden_from_the_others_and_from_spectators():
    state = table({"hand": "spy"}, {"hand": "guard veto"})
    cast(state, "Spy", "p2")
    assert known(state, P1, "hand", P2) == ["guard", "veto"]
    assert known(state, P3, "hand", P2) == known(state, None, "hand", P2) == []
    records = state.take_events()
    told = {reader: repr([r.seen_by(reader) for r in records]) for reader in (P1, P3, None)}
    assert [reader for reader in told if "guard" in told[reader].lower()] == [P1]


@pytest.mark.rule("K24")
def test_revealed_cards_stay_known_and_later_draws_do_not_join_them():
    state = table({"hand": "expose"}, {"hand": "guard veto"})
    cast(state, "Expose", "p2")
    all_pass(state)
    assert known(state, P2, "hand", P2) == ["guard", "veto", "jab"]
    do(state, "play Jab", "target p1")
    for reader in (P1, P3, None):
        assert known(state, reader, "hand", P2) == ["guard", "veto"]


@pytest.mark.rule("K24")
def test_a_card_seen_on_a_deck_is_known_in_the_hand_that_draws_it():
    state = table({"hand": "peek study"})
    cast(state, "Peek", "p2")
    cast(state, "Study", "p2")
    assert (known(state, P1, "hand", P2), known(state, P1, "deck", P2)) == (["jab"], ["veto"])
    assert known(state, P3, "hand", P2) == []


@pytest.mark.rule("K24")
def test_no_id_follows_a_card_through_a_shuffle():
    drawn_ids = set()
    for seed in SEEDS:
        state = table({"hand": "banish riffle study", "deck": "jab", "play": "guard"}, seed=seed)
        cast(state, "Banish", "p1's Guard")
        assert known(state, P2, "deck", P1) == ["guard"]
        before = ids(state, P1)
        cast(state, "Riffle", "p1")
        assert known(state, P1, "deck", P1) == known(state, P2, "deck", P1) == []
        cast(state, "Study", "p1")
        assert known(state, P2, "hand", P1) == []
        (drawn,) = state.view(P1).zone("hand", P1).cards
        assert drawn.id not in before
        drawn_ids.add((drawn.card, drawn.id))
    assert {card for card, _ in drawn_ids} == {"guard", "jab"}
    assert len({card_id for _, card_id in drawn_ids}) == 1


@pytest.mark.rule("K24", "K26")
def test_playing_a_known_card_does_not_show_that_a_hand_has_another():
    seen = []
    for hand, deck in [("guard", "veto jab"), ("veto", "guard jab")]:
        state = table({"hand": f"dismiss {hand}", "deck": deck, "play": "guard"})
        cast(state, "Dismiss", "p1's Guard")
        assert known(state, P2, "hand", P1) == ["guard"]
        do(state, "play Guard", "pass")
        assert known(state, P2, "hand", P1) == []
        seen.append((state.view(P2), story(state, P2), state.determinize(P2, 1).digest()))
    assert seen[0] == seen[1]


@pytest.mark.rule("K24")
def test_one_of_two_known_copies_stays_known_when_the_other_is_played():
    state = table({"hand": "expose jab jab veto"})
    cast(state, "Expose", "p1")
    cast(state, "Jab", "p2")
    assert known(state, P2, "hand", P1) == ["jab", "veto"]


@pytest.mark.rule("K24", "K26")
def test_one_who_knows_part_of_a_hand_cannot_tell_which_card_left_it_in_secret():
    seen = []
    for choice in ("choose Guard", "choose Veto"):
        state = table({"hand": "dismiss stash veto", "play": "guard"})
        cast(state, "Dismiss", "p1's Guard")
        cast(state, "Stash", "p2")
        do(state, choice, "decline", "pass")
        seen.append((state.view(P2), story(state, P2), state.determinize(P2, 1).digest()))
    assert seen[0] == seen[1]


@pytest.mark.rule("K24", "K26")
def test_nor_can_one_who_knows_the_whole_hand():
    seen = []
    for choice in ("choose Guard", "choose Veto"):
        state = table({"hand": "expose stash guard veto"})
        cast(state, "Expose", "p1")
        cast(state, "Stash", "p2")
        do(state, choice, "decline", "pass")
        seen.append((state.view(P2), story(state, P2), state.determinize(P2, 1).digest()))
    assert seen[0] == seen[1]


@pytest.mark.rule("K24")
def test_a_revealed_hand_does_not_show_in_what_order_it_was_drawn():
    seen = []
    for hand in ("guard expose veto jab", "jab veto guard expose"):
        state = table({"hand": hand})
        cast(state, "Expose", "p1")
        seen.append((state.view(P2), state.take_events()))
    assert seen[0] == seen[1]
    assert [card.card for card in seen[0][0].zone("hand", P1).cards] == ["guard", "jab", "veto"]


@pytest.mark.rule("K24")
def test_a_forced_pass_is_told_like_a_chosen_one():
    seen = []
    for hand in ("veto", "guard"):
        state = table({"hand": "jab jab"}, {"hand": hand}, always_ask=False)
        do(state, "play Jab", "target p3", "pass")
        assert state.seat == (P2 if hand == "veto" else P1)
        if state.seat == P2:
            do(state, "pass")
        seen.append((story(state, P1), state.view(P1), state.view(None)))
    assert seen[0] == seen[1]
    assert "p2 passes." in seen[0][0]


@pytest.mark.rule("K3", "K24")
def test_an_incomplete_play_is_private():
    state = table({"hand": "gamble jab veto"})
    before = [state.view(reader) for reader in (P2, P3, None)]
    do(state, "play Gamble", "target p2")
    assert offered(state) == ["discard Jab", "discard Veto"]
    assert [state.view(reader) for reader in (P2, P3, None)] == before
    assert story(state) == []


@pytest.mark.rule("K24")
def test_why_not_does_not_tell_whether_another_seat_holds_a_card():
    state = table({}, {"hand": "guard"})
    (held,) = state.view(P2).zone("hand", P2).cards
    assert state.why_not("guard") == state.why_not(held.id) == state.why_not("captain")


@pytest.mark.rule("K26")
def test_what_a_seat_knows_stays_put_and_the_rest_is_dealt_afresh():
    state = table({"hand": "spy peek"}, {"hand": "guard martyr"}, {"hand": "herald"})
    cast(state, "Spy", "p2")
    cast(state, "Peek", "p3")
    samples = [state.determinize(P1, seed) for seed in SEEDS]
    for sample in samples:
        assert sample.view(P1) == state.view(P1)
        assert whole(sample, "hand", P2) == ["guard", "martyr"]
        assert whole(sample, "deck", P3)[:2] == ["jab", "veto"]
    for zone, seat in [("deck", P1), ("deck", P2), ("hand", P3)]:
        assert len({whole(sample, zone, seat)[0] for sample in samples}) > 3


@pytest.mark.rule("K26")
def test_dice_to_come_are_dealt_afresh():
    state = table({"hand": "gamble jab"})
    do(state, "play Gamble", "target p2", "discard Jab")
    healths = set()
    for seed in SEEDS:
        sample = state.determinize(P1, seed)
        all_pass(sample)
        healths.add(sample.view().players[P2].values["health"])
    assert healths == {4, 5, 6, 7}


@pytest.mark.rule("K16", "K26")
def test_a_card_that_a_resolution_has_in_hand_is_dealt_afresh():
    state = table({"hand": "stash guard martyr"})
    cast(state, "Stash", "p2")
    do(state, "choose Guard")
    stashed = set()
    for seed in SEEDS:
        sample = state.determinize(P2, seed)
        assert (sample.view(P2), offered(sample)) == (state.view(P2), offered(state))
        do(sample, "decline")
        stashed.update(known(sample, P1, "deck", P1))
    assert len(stashed) > 3


@pytest.mark.rule("K16", "K26")
@pytest.mark.parametrize("exposed", [False, True])
def test_a_sample_does_not_show_a_secret_pick(exposed):
    seen = []
    for choice in ("choose Guard", "choose Martyr"):
        state = table({"hand": "expose stash guard martyr"})
        cast(state, "Expose", "p1" if exposed else "p3")
        cast(state, "Stash", "p2")
        do(state, choice)
        seen.append((state.view(P2), story(state, P2), state.determinize(P2, 1).digest()))
    assert seen[0][:2] == seen[1][:2]
    assert seen[0][2] == seen[1][2]


@pytest.mark.rule("K16", "K26")
def test_a_pick_that_was_revealed_stays_put():
    state = table({"hand": "flaunt guard martyr herald"})
    cast(state, "Flaunt", "p2")
    do(state, "choose Martyr")
    for seed in SEEDS:
        sample = state.determinize(P2, seed)
        sample.apply(sample.options()[-1])
        assert known(sample, P2, "discards", P1) == ["martyr", "flaunt"]


@pytest.mark.rule("K16", "K26")
def test_a_secret_pick_among_the_top_cards_is_made_afresh_among_those_cards():
    seen, left_on_top = [], set()
    for choice in ("choose Jab", "choose Veto"):
        state = table({"hand": "haggle"}, {"hand": "peek guard"})
        do(state, "pass")
        cast(state, "Peek", "p1")
        cast(state, "Haggle", "p2")
        do(state, choice)
        seen.append((state.view(P2), story(state, P2), state.determinize(P2, 1).digest()))
    assert seen[0] == seen[1]
    for seed in SEEDS:
        sample = state.determinize(P2, seed)
        do(sample, "decline")
        left_on_top.add(tuple(known(sample, P2, "deck", P1)))
    assert left_on_top == {("jab",), ("veto",)}


@pytest.mark.rule("K26")
def test_all_are_told_which_position_was_taken_if_another_seat_can_follow_a_card():
    state = table({"hand": "browse"}, {"hand": "peek"})
    do(state, "pass")
    cast(state, "Peek", "p1")
    cast(state, "Browse")
    check_samples_are_told(state, P3, Random(0))
    do(state, "choose Echo")
    assert "The card that is taken from the deck had 2 above it." in story(state, P3)


@pytest.mark.rule("K26")
def test_a_sample_does_not_show_which_top_card_was_taken():
    seen = []
    for choice in ("choose Jab", "choose Echo"):
        state = table({"hand": "browse"})
        cast(state, "Browse")
        do(state, choice, "pass")
        seen.append((state.view(P2), story(state, P2), state.determinize(P2, 1).digest()))
    assert seen[0] == seen[1]


@pytest.mark.rule("K26")
def test_a_sample_in_which_cards_have_come_to_light_can_be_sampled_again():
    state = table({"hand": "spy study"}, {"hand": "guard martyr"}).determinize(P1, 1)
    cast(state, "Spy", "p2")
    cast(state, "Study", "p2")
    sample = state.determinize(P1, 2)
    assert sample.view(P1) == state.view(P1)
    check_cards(sample, count_cards(state))
