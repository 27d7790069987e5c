"""The exact text of cards that are hard to put into English. No two of them read the same."""

import json

import pytest

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.loading.registry import find_game

DRAW = {"do": "draw"}
CREATURE = {"t": "creature"}
SHEEP = {"id": "sheep", "name": "Sheep", "type": "creature", "attack": 1, "health": 1, "defense": 1}
IN_JUNKYARD = {"is": "spell", "in": "junkyard", "of": "you"}
PLAYED = {"happened": "play", "what": "spell"}
DIED = {"happened": "destroyed", "what": "creature"}


def text_of(keys, *keywords):
    card = {"id": "orb", "name": "Orb", "type": "artifact", **keys}
    raw = {"format": 1, "keywords": list(keywords), "cards": [card, {**SHEEP, "token": True}]}
    file = CardFile(JsonFile("orb", json.dumps(raw)))
    return load_cards(find_game("metamancers").catalogue, [file]).cards["orb"].card.info.text


def does(*effects, **keys):
    return {"type": "spell", "effects": list(effects), **keys}


def has(**ability):
    return {"abilities": [ability]}


def draws(amount, **keys):
    return does({**DRAW, "amount": amount}, **keys)


def draws_if(condition, **keys):
    return does({"do": "if", "if": condition, "then": [DRAW]}, **keys)


def before(word, effect, **keys):
    return has(before=word, effects=[effect], **keys)


def lasting(ability, **keys):
    return {"do": "lasting", "ability": ability, **keys}


def costing(number):
    return {"is": "creature", "with": {"cost": {"equals": number}}}


CASES = {
    # Conditions and filters.
    "If your health is 0 or less, draw a card.": draws_if({"amount": "you.health", "at_most": 0}),
    "If it is your turn and (it is not the end step or no creature was destroyed this turn), "
    "draw a card.": draws_if({"and": ["your turn", {"not": {"and": [{"step": "end"}, DIED]}}]}),
    "If no draw step began this turn, draw a card.": draws_if({"not": {"happened": "draw step"}}),
    "If your draw step did not begin this turn, draw a card.": draws_if(
        {"not": {"happened": "draw step", "by": "you"}}
    ),
    "Draw cards equal to the number of your opponents.": draws({"count": "opponent"}),
    "Draw cards equal to the number of creatures whose cost is 1 or 3.": draws(
        {"count": {"is": "creature", "or": [costing(1), costing(3)]}}
    ),
    "Draw cards equal to the number of creatures other than those whose cost is 1.": draws(
        {"count": {"is": "creature", "not": costing(1)}}
    ),
    "Draw cards equal to the number of creatures among the sources of attacks.": draws(
        {"count": {"is": "creature", "among": {"source_of": {"all": "attack"}}}}
    ),
    "Creatures you control whose cost is 1 cannot attack.": has(
        forbid="attack", by="you", what=costing(1)
    ),
    "As you play this, before it enters play, draw a card.": {"effects": [DRAW]},
    # What has happened.
    "Draw cards equal to the number of spells played this turn.": draws(PLAYED),
    "Draw cards equal to the number of spells you played this game.": draws(
        {**PLAYED, "by": "you", "during": "this game"}
    ),
    "Draw cards equal to the number of times that a creature attacked this turn.": draws(
        {"happened": "attack"}
    ),
    "Draw cards equal to the total damage dealt to you last turn.": draws(
        {"happened": "damage", "to": "you", "sum": True, "during": "last turn"}
    ),
    "When you play Orb, copy Orb once for each spell played before it this turn.": has(
        when="play",
        what="self",
        effects=[{"do": "copy", "on": "self", "amount": {**PLAYED, "earlier": True}}],
    ),
    "If a creature was destroyed this turn, draw a card.": draws_if(DIED),
    "If no creature was destroyed this turn, draw a card.": draws_if({"not": DIED}),
    "If you did not play a spell this turn, draw a card.": draws_if(
        {"not": {**PLAYED, "by": "you"}}
    ),
    "Deal 1 damage to each creature that took damage this turn.": does(
        {"do": "damage", "amount": 1, "on": {"happened": "damage", "to": "creature"}}
    ),
    "If a creature was destroyed this turn, Orb costs 2 less.": has(
        modify="cost", add=-2, **{"if": DIED}
    ),
    # Replacements.
    "If a card would go to a junkyard, purge it instead.": before(
        "move", {"do": "divert", "zone": "purged"}, to="junkyard"
    ),
    "If a card you own would go from play to a hand, put it on top of its owner's deck instead.": (
        before("move", {"do": "divert", "zone": "deck"}, by="you", to="hand", **{"from": "play"})
    ),
    "If Orb would be destroyed, prevent that.": before("destroyed", {"do": "prevent"}, what="self"),
    "If rust counters would be put on a card, prevent those counters.": before(
        "counters added", {"do": "prevent"}, counter="rust"
    ),
    "If an ability of a card would trigger when a creature enters play, it triggers an additional "
    "time.": before("trigger", {"do": "increase", "add": 1}, event="enter", cause="creature"),
    "Just before you take damage, draw a card.": before("damage", DRAW, to="you"),
    # Restrictions.
    "Creatures cannot attack you unless their controller pays an additional 2 of any metal each "
    "time.": has(forbid="attack", at="you", unless_paid=2),
    "A player cannot play a card if that player played a card this turn.": has(
        forbid="play", **{"if": {"happened": "play", "by": "event.by"}}
    ),
    "For the rest of the game, Golem creatures cannot attack.": does(
        lasting({"forbid": "attack", "what": {"is": "creature", "subtype": "golem"}})
    ),
    "From now on, target creature cannot attack.": does(
        lasting({"forbid": "attack", "what": "t"}), targets=CREATURE
    ),
    "If it is your turn, (until end of turn, creatures cannot attack), then draw a card.": does(
        {
            "do": "if",
            "if": "your turn",
            "then": [lasting({"forbid": "attack"}, until="end of turn"), DRAW],
        }
    ),
    # Costs, whatever they are called.
    "You may also pay 1 iron; if you do, it is kicked.\nIf it was kicked, draw a card.": draws_if(
        "kicked", cost={"optional": {"kicked": {"iron": 1}}}
    ),
    "Kicker: You may also pay 1 iron.\nIf its kicker cost was paid, draw a card.": draws_if(
        "kicker", cost={"optional": {"kicker": {"iron": 1}}}
    ),
    "Overload: You may play this for 3 iron.\nIf its overload cost was paid, draw a card.": (
        draws_if("overload", alternatives=[{"as": "overload", "cost": {"iron": 3}}])
    ),
    "To play this, either discard a card or pay 2 health.\n"
    "If you chose to pay 2 health, draw a card.": draws_if(
        "b", cost={"one_of": {"a": {"discard": 1}, "b": {"health": 2}}}
    ),
    "As you play this, you may purge a card from your hand rather than pay its price.": {
        "alternatives": [{"cost": {"purge": {"is": "card", "in": "hand"}}}]
    },
    "You may quench any number of creatures you control to help pay for this; each pays for 1 of "
    "any metal.": {"cost": {"quench_others": {"is": "creature", "up_to": "any", "pays": 1}}},
    "Orb costs 1 less for each creature you control.": has(
        modify="cost", add={"minus": [0, {"count": {"is": "creature", "of": "you"}}]}
    ),
    # Other zones.
    "You may play spell cards from your junkyard; if you play a card this way, purge it as it "
    "leaves the stack unless it enters play.": has(allow=IN_JUNKYARD, then="purged"),
    "Purge Orb. You may play that card as a creature for as long as it stays there.": does(
        {"do": "purge", "on": "self", "as": "away"},
        lasting({"allow": {"is": "creature", "among": "away"}}),
    ),
    "Discard Orb: Draw a card. Only while Orb is in your hand.": has(
        while_in="hand", cost={"discard": "self"}, effects=[DRAW]
    ),
    "While Orb is in your purged zone and it is your turn, each creature has Taunt.": has(
        while_in="purged", grant="taunt", on={"all": "creature"}, **{"if": "your turn"}
    ),
    # Several things at once.
    "Choose up to 5 cards in your deck. The opponent chooses up to 5 of the chosen cards.": does(
        {"do": "choose", "from": {"is": "card", "in": "deck", "of": "you"}, "up_to": 5, "as": "a"},
        {"do": "choose", "who": "opponent", "from": "a", "up_to": 5, "as": "b"},
    ),
    "The opponent chooses a card in their hand.": does(
        {
            "do": "choose",
            "who": "opponent",
            "from": {"is": "card", "in": "hand", "of": "opponent"},
            "as": "a",
        }
    ),
    "Each of the top 2 cards of your deck gets +1 attack.": does(
        {"do": "modify", "stat": "attack", "add": 1, "on": {"top": 2}}
    ),
    "Choose one or more: draw a card; or take an extra turn after this one.": does(
        choose={"at_least": 1}, modes=[{"effects": [DRAW]}, {"effects": [{"do": "extra_turn"}]}]
    ),
    "Choose target creature. If it is your turn, quench that creature; otherwise, stoke that "
    "creature.": does(
        {
            "do": "if",
            "if": "your turn",
            "then": [{"do": "quench", "on": "t"}],
            "else": [{"do": "stoke", "on": "t"}],
        },
        targets=CREATURE,
    ),
    "Target creature becomes a copy of Sheep until its controller's next turn.": does(
        {"do": "become", "on": "t", "card": "sheep", "until": "their next turn"}, targets=CREATURE
    ),
    "Destroy target Walker.": does(
        {"do": "destroy", "on": "t"}, targets={"t": {"is": "custom", "subtype": "walker"}}
    ),
    "Destroy target Walker permanent.": does(
        {"do": "destroy", "on": "t"}, targets={"t": {"is": "permanent", "subtype": "walker"}}
    ),
    # What players have.
    "The opponent cannot act and nothing of theirs is set off.": has(
        modify="bound", add=1, on="opponent"
    ),
    "You may melt an additional card in each of your turns.": has(
        modify="melt_limit", add=1, on="you"
    ),
    "The opponent's maximum hand size is reduced by 2.": has(
        modify="hand_limit", add=-2, on="opponent"
    ),
    "Your maximum hand size is 10.": has(modify="hand_limit", set=10, on="you"),
    "You get a poison counter.": does({"do": "add_counters", "counter": "poison", "who": "you"}),
    "Powered 1 (It enters play with 1 charge counter.)": {"keywords": ["powered 1"]},
    "Powered 2 (It enters play with 2 charge counters.)": {"keywords": ["powered 2"]},
}


@pytest.mark.parametrize("text", CASES, ids=range(len(CASES)))
def test_a_hard_card(text):
    assert text_of(CASES[text]) == text


@pytest.mark.parametrize(
    ("keys", "key", "values"),
    [
        ({"do": "copy", "on": "self"}, "if_gone", [True, False]),
        ({"do": "copy", "on": "self"}, "new_targets", [True, False]),
        ({"do": "become", "card": "sheep"}, "afresh", [True, False]),
        ({"do": "play", "on": IN_JUNKYARD}, "must", [True, False]),
        ({"do": "play", "on": IN_JUNKYARD}, "amount", [1, 2, "any"]),
        ({"do": "play", "on": IN_JUNKYARD}, "cost", [{}, {"iron": 1}, {"discard": 1}]),
        ({"do": "play", "on": IN_JUNKYARD, "cost": {}}, "then", ["hand", "deck", "purged"]),
        ({"do": "create", "pool": "creature"}, "offer", [2, 3]),
        ({"do": "create", "card": "sheep"}, "to", ["play", "hand", "deck", "purged"]),
        (
            {"do": "modify", "stat": "attack", "add": 1},
            "until",
            ["your next turn", "their next turn", "end of their next turn", "end of game"],
        ),
    ],
)
def test_effects_that_differ_in_one_key_read_differently(keys, key, values):
    texts = {text_of(does({**keys, key: value})) for value in values}
    assert len(texts) == len(values)


def test_a_reminders_noun_agrees_with_the_number_before_it():
    keyword = {"id": "rich", "numbered": True, "reminder": "Draw {n} card{s}.", "abilities": []}
    texts = [text_of({"keywords": [f"rich {number}"]}, keyword) for number in (1, 3)]
    assert texts == ["Rich 1 (Draw 1 card.)", "Rich 3 (Draw 3 cards.)"]
