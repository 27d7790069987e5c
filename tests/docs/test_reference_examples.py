"""Every example in the reference is built into a card, and does something in a game."""

import json
from random import Random

import pytest

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.loading.registry import find_game
from spellstack.testing.scenarios.scenario import scenarios_in
from spellstack_tools.authoring.reference.examples import (
    CARD_ID,
    creature_type,
    first_valid_example,
    plain_card,
)
from spellstack_tools.authoring.reference.tables import TABLES

SEEDS = 40  # At most: the first nearly always does.
CHOICES = 120
STING = {"do": "damage", "on": "you", "amount": 1}

DUELS = ("metamancers", "astral")
ROWS = {
    f"{game} {name} {row.label}": (game, table.place, row.examples)
    for game in DUELS
    for name, table in TABLES.items()
    if table.place
    for row in table.rows(find_game(game))
}

# The words that these games share are played in the duels, and their own in tests/language.
ADVENTURES = ("magemaster", "realm")
ADVENTURE_ROWS = [
    (game, table.place, row)
    for game in ADVENTURES
    for table in TABLES.values()
    if table.place
    for row in table.rows(find_game(game))
]


def spell(card_id, *effects, **keys):
    return {"id": card_id, "name": card_id, "type": "spell", "effects": list(effects), **keys}


def props(definition):
    """Free cards that between them cause every event."""
    body, aimed = creature_type(definition), {"at": "any"}
    quick = {"keywords": "prior"} if "prior" in definition.vocabulary.keywords else {}
    every, stop_it = {"all": "creature"}, {"do": "counter", "on": "event.what"}
    sting = {
        "when": "enter",
        "what": "self",
        "effects": [STING],
    }
    return [
        spell("spark", {"do": "damage", "on": "at", "amount": 1}, targets=aimed, **quick),
        spell("balm", {"do": "heal", "amount": 1}, {"do": "draw"}, {"do": "discard"}),
        spell(
            "rust",
            {"do": "add_counters", "counter": "rust", "on": every},
            {"do": "remove_counters", "counter": "rust", "on": every},
        ),
        {
            **plain_card(body, "thorny"),
            "keywords": "barbed 1" if definition.name == "astral" else [],
        },
        {**plain_card(body, "stinger"), "abilities": [sting]},
        spell("doom", {"do": "destroy", "on": every}),
        spell("tithe", {"do": "sacrifice", "on": "at"}, targets={"at": "creature"}),
        spell("dud", abilities=[{"as": "play", "what": "self", "effects": [stop_it]}]),
        {
            **plain_card(body, "dummy"),
            "subtypes": ["golem"],
            "abilities": [{"effects": [{"do": "spend"}]}],
        },
    ]


HAND = ["spark", "balm", "rust", "doom", "tithe", "dud", "dummy", "dummy", "spark", CARD_ID]
# With few cards, what the example needs is less likely to be destroyed first.
HANDS = [(HAND, HAND[:-1]), ([CARD_ID], ["spark"]), (["dummy", "spark"], [])]


EVERY, THEIRS = {"all": "creature"}, {"all": "creature", "of": "opponent"}
DIRGE = {"when": "destroyed", "what": "self", "effects": [STING]}
MOURNING = {"do": "grant", "on": EVERY, "ability": DIRGE}
# What the first spell to resolve does, for the examples that a random game would seldom serve.
CAUSES = {
    "verbs `trigger`": [MOURNING],
    "filters `ability`": [MOURNING],
    "verbs `reset`": [{"do": "add_counters", "counter": "rust", "on": EVERY}],
    "verbs `detach`": [{"do": "attach", "on": {"all": "card", "of": "you"}, "to": THEIRS}],
    "abilities `control`": [{"do": "attach", "on": {"all": "card", "of": "you"}, "to": THEIRS}],
    "verbs `turn_up`": [{"do": "turn_down", "on": THEIRS, "cover": "dummy"}],
    "filters `attached_to`": [{"do": "attach", "on": {"all": "card", "of": "you"}, "to": THEIRS}],
    "events `control`": [{"do": "take_control", "on": THEIRS}],
    "events `empty_draw`": [{"do": "draw", "amount": 20}],
    "events `prevention`": [
        {"do": "lasting", "ability": {"before": "damage", "effects": [{"do": "prevent"}]}}
    ],
    "events `shuffle`": [{"do": "shuffle", "who": "opponent"}],
    "events `gain`": [{"do": "gain", "what": "RESOURCE"}],
    "events `lose`": [{"do": "lose", "what": "RESOURCE"}],
    "events `create`": [{"do": "create", "card": "dummy"}],
    "events `become`": [{"do": "become", "on": THEIRS, "card": "dummy"}],
    "events `turn_up`": [
        {"do": "turn_down", "on": {"all": "card", "of": "you"}, "cover": "dummy"},
        {"do": "turn_up", "on": {"all": "card", "of": "you"}},
    ],
    "events `taunt`": [{"do": "grant", "keyword": "taunt", "on": EVERY}],
    "events `roll`": [{"do": "roll", "as": "pips"}],
    "events `trigger`": [{"do": "create", "card": "stinger"}],
    "filters `source`": [{"do": "create", "card": "stinger"}],
    "selectors `source_of`": [{"do": "create", "card": "stinger"}],
    "selectors `host_of`": [{"do": "attach", "on": THEIRS, "to": "you"}],
    "selectors `happened`": [{"do": "destroy", "on": {**EVERY, "card": "dummy"}}],
    "conditions `happened`": [{"do": "destroy", "on": {**EVERY, "card": "dummy"}}],
    "conditions `step`": [{"do": "delay", "ability": {"when": "end step", "effects": [STING]}}],
    "amounts `happened`": [
        {"do": "play", "on": {"is": "spell", "in": "hand", "card": "spark"}, "must": True}
    ],
    "events `win`": [{"do": "win"}],
    "events `defeat`": [{"do": "defeat"}],
    "costs `purge`": [{"do": "discard", "random": True}],
    "costs `player_counters`": [
        {"do": "add_counters", "counter": "energy", "amount": 2, "who": "you"}
    ],
}
# These are only compiled: a position cannot come before the game starts, or hold divided amounts.
UNREACHABLE = {"events `game_start`", "amounts `share_of`"}


def position(game, card, seed):
    """The example is in play, with its targets, and damage to its controller is on its way."""
    example = {"card": CARD_ID, "counters": {"charge": 2}}
    if "targets" in card:
        example |= {"targets": ["p2.dummy", "spark#3"], "x": 2, "host": "p1"}
    hand, other = HANDS[seed % len(HANDS)]
    deck = ["blank", "dummy", *HAND]
    p1 = {"play": [example, "dummy"], "hand": hand, "deck": deck}
    p2 = {"play": [{"card": "dummy", "damage": 1}, "dummy"], "hand": other, "deck": deck[:-1]}
    if game == "metamancers":
        p1 |= {"metals": {"iron": 3}, "sideboard": ["spark"], "hand": [*p1["hand"], "iron_bar"]}
        p1["play"] += [{"card": "dawn_sabre", "host": f"p1.{CARD_ID}"}]
        p2 |= {"metals": {"iron": 3}, "play": [*p2["play"], "gargoyle", "bell_metal_giant"]}
        p2["play"][0]["quenched"] = example["quenched"] = seed % 2 == 1
        if "targets" in card and seed % 4 == 3:
            example["targets"][0] = "bell_metal_giant"
    else:
        p1 |= {"mana": 3, "power": 3}
        p2 |= {"power": 3, "play": [*p2["play"], "thorny"]}
    stack = [{"card": "spark", "targets": ["p1"]}] * 3
    return {"p1": p1, "p2": p2, "stack": stack, "seed": seed}


def play(game, card, seed, cause):
    """Yields what happens in a random game, and how things stand at each choice."""
    definition = find_game(game)
    scenario = {"name": "example", "given": position(game, card, seed)}
    cards = [card, *props(definition)]
    if cause:
        cards.append(spell("cause", *cause))
        scenario["given"]["stack"].insert(0, "cause")
    text = json.dumps({"format": 1, "cards": cards, "scenarios": [scenario]})
    file = CardFile(
        JsonFile("example", text.replace("RESOURCE", "mana" if game == "astral" else "iron"))
    )
    catalogue = load_cards(definition.catalogue, [file])
    assert catalogue.problems == []
    state = next(scenarios_in(definition, catalogue, file)).stage({}, record=True)
    chance = Random(seed)
    for _ in range(CHOICES):
        for event in (record.full for record in state.take_events()):
            is_marker = event.kind == "roll" and event.source.card == CARD_ID
            yield "marker" if is_marker else event.kind, event.text
        if state.over:
            return
        options = state.options()
        view = state.view(state.seat)
        board = [(each.values, each.tags) for each in view.zone("play").cards]
        known = [len(zone.cards) for zone in view.zones]
        yield "choice", (len(options), board, known)
        lets_resolve = view.stack and view.prompt.kind == "priority" and seed % 5 < 4
        plays = [each for each in options if seed % 2 and state.option(each).verb == "play"]
        uses = [each for each in options if is_use_of_example(state.option(each))]
        state.apply(options[0] if lets_resolve else chance.choice(uses or plays or options))


def is_use_of_example(option):
    return option.verb in ("activate", "taunt") and option.card == CARD_ID


def without_the_example(place, card):
    if place == "verb":
        idle = [{"do": "repeat", "times": 0, "effects": []}]
        return {**card, "abilities": [{**card["abilities"][0], "effects": idle}]}
    return {key: value for key, value in card.items() if key not in ("abilities", "keywords")}


def does_something(game, example, seed, cause=()):
    told = play(game, example.card, seed, cause)
    if example.place in ("verb", "ability", "keyword"):
        control = play(game, without_the_example(example.place, example.card), seed, cause)
        return any(one != other for one, other in zip(told, control, strict=False))
    # The others are held by an ability that rolls a die if they find, count or allow anything.
    return any(kind == "marker" for kind, _ in told)


@pytest.mark.parametrize("row", ROWS)
def test_an_example_does_something_in_a_game(row):
    game, place, texts = ROWS[row]
    example = first_valid_example(find_game(game), place, texts)
    assert example is not None, f"none of these suits the game: {texts}"
    name = row.removeprefix(f"{game} ").rstrip(" †‡")
    tries = (does_something(game, example, seed, CAUSES.get(name)) for seed in range(SEEDS))
    assert name in UNREACHABLE or any(tries), example.text


@pytest.mark.parametrize("game", ADVENTURES)
def test_each_word_of_an_adventure_has_an_example_that_compiles(game):
    definition = find_game(game)
    rows = [(place, row) for each, place, row in ADVENTURE_ROWS if each == game]
    lacking = [r.label for at, r in rows if not first_valid_example(definition, at, r.examples)]
    assert lacking == []


def test_an_example_that_does_nothing_would_be_caught():
    for place, text in ("verb", '{"do": "draw", "amount": 0}'), ("amount", "0"):
        example = first_valid_example(find_game("astral"), place, [text])
        assert not any(does_something("astral", example, seed) for seed in range(3))


def test_every_example_suits_some_game():
    unused = {(place, text) for _, place, texts in ROWS.values() for text in texts}
    adventure = [(game, place, row.examples) for game, place, row in ADVENTURE_ROWS]
    for game, place, texts in [*ROWS.values(), *adventure]:
        if example := first_valid_example(find_game(game), place, texts):
            unused.discard((place, example.text))
    assert unused == set()
