"""What the built-in sets and decks promise: size, range, and a scenario for each card."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import pytest

import spellstack
from arena.runs import arena
from spellstack.cardfile.card_loader import load_cards, load_sound_cards
from spellstack.cardfile.files import CardFile, find_files
from spellstack.kernel.needs import LAYERS, PERMISSIONS, RESTRICTIONS
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.replay.file import read
from spellstack.replay.recorder import Recording
from spellstack.testing.scenarios.scenario import Scenario, scenarios_in
from spellstack.text import normal
from support.staging import take

Json = dict[str, Any]

LEAST_CARDS = {"metamancers": 120, "astral": 60, "magemaster": 120, "realm": 120}
LEAST_DECKS = {"metamancers": 6, "astral": 4, "magemaster": 1, "realm": 1}
EFFECT_KEYS = {"effects", "modes", "choose", "abilities", "chapters", "penalty"}
# The keys that say nothing of how a card plays.
LABELS = {"id", "name", "flavor"}
# The rules give each of these to one card.
LONE_KEYWORDS = {"realm": ["cursed"]}

every_game = pytest.mark.parametrize("game", BUILT_IN)


def cards(game: str) -> list[Json]:
    return [entry.raw for entry in find_game(game).catalogue.cards.values()]


def wares(game: str, shop: str) -> list[str]:
    """What a card sells, which is all that tells one shop from another."""
    sellers = {card["id"]: card.get("sold_at", []) for card in cards(game)}
    return [ware for ware, shops in sellers.items() if shops == shop or shop in list(shops)]


def scenarios_by_word(game: str) -> dict[str, list[Scenario]]:
    """The built-in scenarios, under each word of their positions and steps."""
    definition = find_game(game)
    found = defaultdict(list)
    for path in find_files([definition.folder]):
        for scenario in scenarios_in(definition, definition.catalogue, CardFile.read(path)):
            text = json.dumps([scenario.raw.get("given"), scenario.raw.get("steps")])
            for word in set(re.findall(r"\w+", text)):
                found[word].append(scenario)
    return found


def parts(value: Any) -> Iterator[Json]:
    """Every JSON object in a value, however deep."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts(inner)


def is_missed(game: str, changed: Json, scenarios: list[Scenario], path: Path) -> bool:
    """Whether one of some scenarios passes, and fails once a card is changed."""
    path.write_text(json.dumps({"format": 1, "cards": [changed]}))
    catalogue = load_cards(find_game(game).catalogue, [CardFile.read(path)])
    assert catalogue.problems == []
    return any(
        replace(scenario, catalogue=catalogue).run() is not None and scenario.run() is None
        for scenario in scenarios
    )


def alike_but_for_numbers(some: list[Json], ignored: set[str]) -> list[list[str]]:
    designs = defaultdict(list)
    for card in some:
        design = {key: card[key] for key in card.keys() - LABELS - ignored}
        designs[re.sub(r"\d+", "N", json.dumps(design, sort_keys=True))].append(card["id"])
    return [ids for ids in designs.values() if len(ids) > 1]


@cache
def metamancers_parts() -> list[tuple[str, Json]]:
    return [(card["id"], part) for card in cards("metamancers") for part in parts(card)]


def cards_with(test: Callable[[Json], object]) -> set[str]:
    """The cards of Metamancers that have a part which passes the test."""
    return {card_id for card_id, part in metamancers_parts() if test(part)}


@every_game
def test_there_are_enough_cards_that_a_deck_can_hold(game: str) -> None:
    assert sum(not card.get("token") for card in cards(game)) >= LEAST_CARDS[game]


@every_game
def test_they_are_sound_and_the_same_when_loaded_unchecked(game: str) -> None:
    definition = find_game(game)
    files = [CardFile.read(path) for path in find_files(definition.built_in_folders())]

    def contents(load):
        catalogue = load(definition.empty_catalogue(), files).checked()
        cards = [(entry.card.info, entry.templates) for entry in catalogue.cards.values()]
        return cards, catalogue.decks, catalogue.templates, list(catalogue.loaded_components)

    assert contents(load_sound_cards) == contents(load_cards)


@every_game
def test_no_two_cards_have_one_name_or_one_design(game: str) -> None:
    names = Counter(card["name"] for card in cards(game))
    designs = Counter(
        json.dumps(
            [{key: card[key] for key in card.keys() - LABELS}, wares(game, card["id"])],
            sort_keys=True,
        )
        for card in cards(game)
    )
    assert [key for key, count in (names + designs).items() if count > 1] == []


@every_game
def test_a_scenario_that_names_a_card_fails_without_its_effect(game: str, tmp_path: Path) -> None:
    scenarios = scenarios_by_word(game)
    path = tmp_path / "inert.json"
    unchecked = []
    for card in cards(game):
        if not card.keys() & EFFECT_KEYS:
            continue
        inert = {key: value for key, value in card.items() if key not in EFFECT_KEYS}
        if (game, card["type"]) == ("realm", "quest"):
            inert["effects"] = []  # It must have the key.
        if not is_missed(game, inert, scenarios[card["id"]], path):
            unchecked.append(card["id"])
    assert unchecked == []


@every_game
def test_every_type_is_on_two_cards(game: str) -> None:
    counts = Counter(card["type"] for card in cards(game))
    assert [name for name in find_game(game).vocabulary.types if counts[name] < 2] == []


@every_game
def test_every_keyword_is_on_two_cards(game: str) -> None:
    catalogue = find_game(game).catalogue
    counts = Counter(word for entry in catalogue.cards.values() for word in entry.card.keywords)
    rare = [word for word in catalogue.keywords if counts[word] < 2]
    assert rare == LONE_KEYWORDS.get(game, [])


@every_game
def test_every_deck_is_legal_and_says_how_it_plays(game: str) -> None:
    definition = find_game(game)
    decks = definition.catalogue.decks
    assert len(decks) >= LEAST_DECKS[game]
    assert set(definition.default_decks) <= set(decks)
    for deck in decks.values():
        assert list(definition.check_deck(definition.catalogue.lay_out(deck))) == []
        assert deck.about, deck.id


@pytest.mark.parametrize(("section", "size"), [("metamancer", 1), ("crucible", 1), ("talents", 5)])
def test_each_metamancers_deck_has_its_own(section: str, size: int) -> None:
    decks = find_game("metamancers").catalogue.decks.values()
    assert all(len(deck.sections[section]) >= size for deck in decks)
    users = Counter(card for deck in decks for card in deck.sections[section])
    assert set(users.values()) == {1}


def test_each_card_of_the_own_sets_of_metamancers_is_in_a_deck() -> None:
    """The classics are a cookbook, and the plain cards stand in for a scenario's players."""
    definition = find_game("metamancers")
    decks = definition.catalogue.decks.values()
    held = {card for deck in decks for section in deck.sections.values() for card in section}
    homeless = [
        card["id"]
        for path in sorted((definition.folder / "sets").glob("*.json"))
        for card in json.loads(path.read_bytes())["cards"]
        if card["id"] not in held and not card.get("token")
    ]
    assert homeless == ["plain_metamancer", "plain_crucible"]


@pytest.mark.parametrize("starter", [0, 1])
def test_preheat_gives_metal_once_and_only_to_who_does_not_start(starter: int) -> None:
    state = spellstack.load(decks="gilded_host", options={"hand_limit": 20}).new(1)
    take(state, "start", starter)
    while state.turn < 3:
        take(state, "pass")
    gold = [player.values["metals.gold"] for player in state.view().players]
    assert (gold[starter], gold[1 - starter]) == (2, 3)  # Each draw step has given 1.


def test_only_the_classics_decks_pay_for_rules_that_slow_a_game() -> None:
    catalogue = find_game("metamancers").catalogue
    slow = {
        deck.id
        for deck in catalogue.decks.values()
        for section in deck.sections.values()
        for card in section
        if catalogue.cards[card].card.needs.features & (RESTRICTIONS | PERMISSIONS | LAYERS)
    }
    assert slow == {"grand_revival", "high_perch"}


@pytest.mark.parametrize(
    "subtype",
    [
        *("powder", "weapon", "die", "vessel", "aura", "curse", "missile", "armour", "projectile"),
        *("melder", "golem", "spirit", "demon", "monster", "paladin", "elemental"),
    ],
)
def test_a_subtype_that_the_rules_name_is_on_two_cards(subtype: str) -> None:
    assert len(cards_with(lambda part: subtype in part.get("subtypes", []))) >= 2


@pytest.mark.parametrize(
    "verb",
    ["lookout", "mirror", "farsight", "vanish", "mirage", "outside", "morph", "transmute", "fuse"],
)
def test_a_keyword_verb_is_on_two_cards(verb: str) -> None:
    assert len(cards_with(lambda part: part.get("do") == verb)) >= 2


@pytest.mark.parametrize("kind", find_game("metamancers").rules.damage_kinds)
def test_two_cards_deal_each_kind_of_damage(kind: str) -> None:
    assert len(cards_with(lambda p: (p.get("do"), p.get("kind")) == ("damage", kind))) >= 2


def test_recall_and_chains_are_each_on_two_cards() -> None:
    assert len(cards_with(lambda part: "recall" in part)) >= 2
    chains = cards_with(lambda p: p.keys() & {"after", "resolved"} or p.get("thing") == "under")
    assert len(chains) >= 2


def test_metamancers_uses_every_form_of_its_language() -> None:
    verbs = {normal(part["do"]) for _, part in metamancers_parts() if "do" in part}
    keys = {key for _, part in metamancers_parts() for key in part}
    unused = [
        (category, key)
        for category, forms in find_game("metamancers").vocabulary.forms.items()
        for key in forms
        if key and key not in (verbs if category == "verb" else keys)
    ]
    assert unused == []


def test_some_card_of_metamancers_waits_for_each_event() -> None:
    awaited = {
        normal(part[timing])
        for _, part in metamancers_parts()
        for timing in part.keys() & {"when", "as", "before"}
        if "do" not in part
    }
    assert set(find_game("metamancers").vocabulary.events) - awaited == set()


def test_the_cards_that_the_rules_name_are_as_described() -> None:
    named = {card["id"]: card for card in cards("metamancers")}
    (sparks,) = named["fiery_sparks"]["abilities"]
    assert (sparks["when"], sparks["by"], sparks["metal"]) == ("melt", "you", "iron")
    assert (named["gargoyle"]["type"], named["gargoyle"]["health"]) == ("creature", 5)
    assert named["slow_time"]["type"] == "active_spell"
    assert "unique" in named["slow_time"]["keywords"]


def test_the_default_duel_shows_a_melt_a_response_an_active_spell_and_a_creature(tmp_path) -> None:
    bots = [f"greedy@{deck}" for deck in find_game("metamancers").default_decks[:2]]
    arena(tmp_path, *bots, "--games=10", "--seed=1", "--local", "--replays=.")
    responses = 0
    for number in range(1, 11):
        replay = read(tmp_path / f"{number}.json")
        recording = Recording(spellstack.restore(replay.setup), int(replay.seed))
        shown: set[str] = set()
        for choice in replay.choices:
            view = recording.state.view()
            shown.update(recording.game.cards[card.card].type for card in view.zone("play").cards)
            is_theirs = view.stack and view.stack[0].controller != choice.seat
            shown.add("response" if choice.verb == "play" and is_theirs else choice.verb)
            recording.repeat(choice)
        assert shown >= {"melt", "active_spell", "creature"}, number
        responses += "response" in shown
    assert responses >= 5


def magemaster_cards(*types: str) -> list[Json]:
    return [card for card in cards("magemaster") if card["type"] in types]


def test_no_two_cards_of_mage_master_differ_only_in_their_numbers() -> None:
    """The rules ask for three like Tools, and ingredients and shops are known by their ids."""
    compared = [
        card
        for card in cards("magemaster")
        if "magic tool" not in card.get("keywords", [])
        and card["type"] not in ("ingredient", "location")
    ]
    assert alike_but_for_numbers(compared, {"found", "price", "sold_at"}) == []


def test_every_card_of_mage_master_can_be_had() -> None:
    given = {
        part["card"]
        for card in cards("magemaster")
        for part in parts(card)
        if part.get("do") == "give"
    }
    left = {card.get("ingredient") for card in magemaster_cards("creature")}
    held = ("item", "magic_item", "scroll", "ingredient", "familiar", "affliction")
    unplaced = {
        card["id"]
        for card in magemaster_cards(*held, "creature", "event")
        if not card.keys() & {"found", "sold_at"}
    }
    assert unplaced - given - left == set()


def test_mage_master_has_spells_of_every_level_and_a_use_for_every_ingredient() -> None:
    spells = magemaster_cards("spell", "active_spell")
    assert {spell["level"] for spell in spells} == {"x", 1, 2, 3, 4, 5, 6}
    ingredients = {card["id"] for card in magemaster_cards("ingredient")}
    assert {spell["ingredient"] for spell in spells} == ingredients


def test_the_creatures_of_harder_lands_are_deadlier_and_richer() -> None:
    def mean(key: str, land: str) -> float:
        creatures = magemaster_cards("creature")
        copies = [card["found"].get(land, 0) for card in creatures]
        return fmean([card[key] for card in creatures], copies)

    for key in ("attack", "reward"):
        road, forest, swamp = (mean(key, land) for land in ("road", "forest", "swamp"))
        wilds = [mean(key, land) for land in ("desert", "water", "mountain")]
        assert road < forest < swamp < min(wilds), key


REALM_HELD = ("object", "magic_object", "follower")
REALM_ENCOUNTERS = ("event", "enemy", "spirit", "stranger", "place", *REALM_HELD)
REALM_BONUSES = {"strength", "craft", "fight_strength", "fight_craft", "movement", "pack"}

every_encounter_deck = pytest.mark.parametrize("deck", ["tough", "wimpy"])


def realm_cards(*types: str) -> list[Json]:
    return [card for card in cards("realm") if card["type"] in types and not card.get("token")]


def realm_deck(deck: str) -> list[Json]:
    """Each card as many times as the deck holds it."""
    return [card for card in cards("realm") for _ in range(card.get("found", {}).get(deck, 0))]


def test_the_realm_has_characters_for_six_players_to_choose_from() -> None:
    """Each is dealt 3 tough ones of their own, and the last to choose may still be a wimp."""
    characters = realm_cards("character")
    tough = [card for card in characters if card.get("tough")]
    wimps = [card for card in characters if not card.get("tough")]
    assert len(tough) >= 18
    assert len(wimps) >= 6
    for group in (tough, wimps):
        assert {card["alignment"] for card in group} == {"good", "neutral", "evil"}
    totals = [[card["strength"] + card["craft"] for card in group] for group in (tough, wimps)]
    assert min(totals[0]) >= max(totals[1])


def test_the_realm_has_80_encounter_cards_and_each_is_in_a_deck() -> None:
    encounters = realm_cards(*REALM_ENCOUNTERS)
    assert len(encounters) >= 80
    assert [card["id"] for card in encounters if not any(card.get("found", {}).values())] == []


def test_the_realm_has_15_spells_and_some_answer_others() -> None:
    spells = realm_cards("spell", "active_spell")
    assert len(spells) >= 15
    assert {"counter", "copy", "redirect"} <= {part.get("do") for part in parts(spells)}


@every_encounter_deck
def test_each_deck_of_the_realm_has_every_type_and_the_means_to_win(deck: str) -> None:
    held = realm_deck(deck)
    assert {card["type"] for card in held} == set(REALM_ENCOUNTERS)
    gains = Counter(part["what"] for part in parts(held) if part.get("do") == "gain")
    assert min(gains["strength"], gains["craft"]) >= len(held) / 10
    assert any("talisman" in card.get("keywords", []) for card in held)


@pytest.mark.parametrize(("kind", "stat"), [("enemy", "strength"), ("spirit", "craft")])
def test_the_foes_of_the_tough_deck_are_deadlier(kind: str, stat: str) -> None:
    tough, wimpy = (
        fmean(card[stat] for card in realm_deck(deck) if card["type"] == kind)
        for deck in ("tough", "wimpy")
    )
    assert tough > wimpy + 1


def test_no_card_of_the_realm_gathers_counters_without_limit() -> None:
    """A counter is added only up to a bound, or else its holder can spend it."""
    endless = []
    for card in cards("realm"):
        spent = {name for part in parts(card) for name in part.get("cost", {}).get("counters", {})}
        for ability in [card.get("effects", []), *card.get("abilities", [])]:
            added = {part["counter"] for part in parts(ability) if part.get("do") == "add_counters"}
            bounded = {part.get("amount") for part in parts(ability) if "at_most" in part}
            endless += [card["id"] for n in added - spent if f"self.counters.{n}" not in bounded]
    assert endless == []


def test_no_two_cards_of_the_realm_differ_only_in_their_numbers() -> None:
    """But for the three that the rules have the Village sell."""
    compared = realm_cards("character", "spell", "active_spell", *REALM_ENCOUNTERS)
    alike = alike_but_for_numbers(compared, {"found", "copies"})
    assert {card for ids in alike for card in ids} <= {"helmet", "shield", "armour"}


def test_each_bonus_and_ability_in_the_realm_has_a_scenario(tmp_path: Path) -> None:
    scenarios = scenarios_by_word("realm")
    unchecked = []
    for card in realm_cards("character", "enemy", "spirit", *REALM_HELD):
        abilities = card.get("abilities", [])
        lessened = {
            f"ability {at + 1}": {**card, "abilities": abilities[:at] + abilities[at + 1 :]}
            for at in range(len(abilities))
        }
        if card["type"] in REALM_HELD:
            lessened.update({key: {**card, key: 0} for key in card.keys() & REALM_BONUSES})
        unchecked += [
            (card["id"], part)
            for part, changed in lessened.items()
            if not is_missed("realm", changed, scenarios[card["id"]], tmp_path / "lessened.json")
        ]
    assert unchecked == []
