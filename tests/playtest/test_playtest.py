"""`spellstack cards playtest`."""

import csv
import json
from collections import Counter
from contextlib import chdir
from random import Random

import pytest
from spellstack_tools.playtest.design import Design, cards_in

import spellstack
from arena.runs import write
from authoring.driving_tools import tool
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import GameFiles
from spellstack.testing.host_decks import section_of, with_card
from spellstack_tools.cli.main import main
from spellstack_tools.playtest.findings import effect
from spellstack_tools.playtest.sweep import read_sweep
from support import parley

ASTRAL = find_game("astral").catalogue
GIANT = {"id": "giant", "name": "<i>Giant", "type": "creature", "cost": 1, "attack": 20, "life": 60}
SHORT = "--option=life=12"


def card_file(folder, *cards, decks=()):
    content = {"format": 1, "game": "astral", "cards": cards, "decks": decks}
    return write(folder, "mine.json", json.dumps(content))


def printed(folder, *args):
    with chdir(folder):
        done = tool("cards", "playtest", "--workers=1", *args)
    assert done.status == 0, done.err
    return done.out


def playtest(folder, *args):
    return json.loads(printed(folder, *args, "--json"))


def design_for(definition):
    return Design(GameFiles(definition, definition.catalogue, []), None, {})


def test_it_flags_a_planted_card_and_passes_a_renamed_copy_of_a_fair_one(tmp_path):
    main_deck = dict(ASTRAL.decks["wildwood"].sections["main"])
    fair = max(main_deck, key=main_deck.get)
    main_deck["twin"] = main_deck.pop(fair)
    twin = ASTRAL.cards[fair].raw | {"id": "twin", "name": "Twin"}
    file = card_file(tmp_path, GIANT, twin, decks=[{"id": "mine", "main": main_deck}])
    planted = playtest(tmp_path, file, "--card=giant", "--games=48", "--html=a.html")
    assert [card["measured"]["verdict"] for card in planted["cards"]] == ["too strong"]
    assert "&lt;i&gt;Giant is too strong" in (tmp_path / "a.html").read_text()

    found = playtest(tmp_path, file, "--card=twin", "--games=48", "--csv=a.csv", "--tolerance=25")
    (copy,) = [card for card in found["cards"] if card["measured"]]
    assert (copy["card"], copy["deck"], copy["measured"]["verdict"]) == ("twin", "mine", "fair")
    assert 0 < copy["uses"]["played"] <= copy["uses"]["drawn"] - copy["uses"]["sacrificed"]
    assert [each["games"] for each in found["decks"][0]["matchups"]] == [12] * 4
    assert sum(found["turns"].values()) == found["first_player"]["games"] == 48
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert Counter(row["kind"] for row in rows) == {"card": len(main_deck), "matchup": 4}
    assert [float(row["effect"]) for row in rows if row["effect"]] == [copy["measured"]["effect"]]


def test_a_token_is_varied_through_the_card_whose_face_creates_it(tmp_path):
    cub = GIANT | {"id": "cub", "name": "Cub", "token": True}
    call = {"id": "call", "name": "Call", "type": "spell", "token": True}
    call["effects"] = [{"do": "create", "card": "cub"}]
    file = card_file(tmp_path, GIANT | {"faces": "call"}, call, cub)
    args = ("--vary=cub.attack=1..2", "--games=2", "--deck=starfall", "--option=turn_limit=2")
    assert "giant" in [card["card"] for card in playtest(tmp_path, file, *args)["cards"]]


def test_a_filler_does_not_join_a_pool_twice():
    definition = find_game("astral")
    design = design_for(definition)
    seer = {"id": "seer", "name": "Seer", "type": "spell"}
    seer["effects"] = [{"do": "create", "pool": "creature", "to": "hand"}]
    design.catalogue = design._plus([seer, GIANT], "mine")
    design.add_card("giant", [with_card(design.catalogue, ASTRAL.decks["starfall"], "seer")], None)
    pools = [{c["id"] for c in s.cards if c["type"] == "creature"} for s in design.setups]
    assert len(pools) > 1
    assert all(pool == pools[0] for pool in pools)


def test_a_card_replaced_by_itself_has_no_effect_at_all(tmp_path):
    args = ("--card=giant", "--replacement=giant", "--games=16", "--deck=starfall", SHORT)
    found = playtest(tmp_path, card_file(tmp_path, GIANT | {"attack": 2, "life": 5}), *args)
    assert found["cards"][-1]["measured"]["effect"] == 0


def test_so_has_one_that_names_itself(tmp_path):
    pack = {"modify": "attack", "add": {"count": {"is": "creature", "card": "giant"}}}
    file = card_file(tmp_path, GIANT | {"attack": 1, "life": 5, "abilities": [pack]})
    found = playtest(tmp_path, file, "--replacement=giant", "--games=16", SHORT)
    assert found["cards"][-1]["measured"]["effect"] == 0


def test_a_copy_of_a_hero_has_no_effect_and_a_talent_out_of_reach_is_not_called_fair(tmp_path):
    twin = find_game("metamancers").catalogue.cards["orsa"].raw | {"id": "twin", "name": "Twin"}
    talent = {"id": "dream", "name": "Dream", "type": "talent", "level": 3, "xp": 900}
    file = write(tmp_path, "mine.json", json.dumps({"format": 1, "cards": [twin, talent]}))
    flags = ("--deck=kiln_rush", "--against=kiln_rush", "--games=4", "--tolerance=99")
    found = playtest(tmp_path, file, *flags)
    measured = {card["card"]: card["measured"] for card in found["cards"] if card["measured"]}
    assert (measured["twin"]["effect"], measured["twin"]["verdict"]) == (0, "fair")
    assert "In kiln_rush, twin is set against orsa." in found["notes"]
    assert measured["dream"]["verdict"] == "unused"


def test_a_keywords_number_can_be_varied():
    sweep = read_sweep({"id": "nest", "keywords": ["prior", "Powered 3"]}, "powered", "5")
    assert (sweep.name, sweep.present) == ("nest.keywords.powered", 3)
    assert sweep.card_with(5)["keywords"] == ["prior", "Powered 5"]


def test_a_sweep_and_a_card_that_the_bots_cannot_play(tmp_path):
    file = card_file(tmp_path, GIANT | {"cost": 90})
    args = (file, "--vary=giant.cost=1,90", "--games=48", "--html=a.html", "--against=wildwood")
    text = printed(tmp_path, *args)
    assert "Warning: The bots hardly play <i>Giant" in text
    assert "too strong at 1" in text
    assert "90 (now)" in text
    assert "Varying giant.cost" in (tmp_path / "a.html").read_text()


def test_uses_are_counted_as_the_bot_saw_them(tmp_path):
    counter = """
def choose(question):
    option = question.random.choice(question.options)
    seen = question.memory.setdefault("seen", set())
    with open("uses.txt", "a") as file:
        file.writelines(f"drawn {c.card}\\n" for c in question.view.hand if c.id not in seen)
        file.write(f"melted {option.card}\\n" * (option.verb == "melt"))
    seen.update(card.id for card in question.view.hand)
    return option
"""
    args = ("--bot", write(tmp_path, "bot.py", counter), "--bot=random", "--deck=kiln_rush")
    found = playtest(tmp_path, *args, "--against=gilded_host", "--games=4", "--option=turn_limit=6")
    seen = Counter((tmp_path / "uses.txt").read_text().splitlines())
    counted = Counter()
    for card in found["cards"]:
        counted.update(
            {f"{use} {card['card']}": round(4 * card["uses"][use]) for use in ("drawn", "melted")}
        )
    assert +counted == seen


@pytest.mark.parametrize("game", ["metamancers", "astral", parley.GAME.name])
def test_a_replacement_lies_where_its_card_would_have(game):
    design = design_for(definition := find_game(game))
    deck = definition.catalogue.decks[definition.default_decks[0]]
    card = max(deck.sections["main"], key=deck.sections["main"].get)
    design.add_deck(deck)
    design.add_card(card, [], None)
    whole, mixes = design.trials

    def hands(setup):
        states = map(spellstack.restore(design.setups[setup]).new, range(8))
        held = (state.view(0).zone("hand", 0).cards for state in states)
        return [[card if c.card.startswith(card) else c.card for c in hand] for hand in held]

    assert all(hands(mix) == hands(whole[0]) for mix in mixes)
    names = {
        raw["name"] for mix in mixes for raw in design.setups[mix].cards if raw["id"][:-2] == card
    }
    assert len(names) == len(deck.sections["main"]) - 1


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_card_but_a_token_can_be_hosted_legally(game):
    catalogue = find_game(game).catalogue
    host = catalogue.decks.values()[0]
    for card, entry in catalogue.cards.items():
        deck = with_card(catalogue, host, card)
        tables = {"magemaster": ("spell", "location"), "realm": ("feature",)}.get(game, ())
        is_the_tables = entry.raw["type"].endswith(tables)
        assert (deck is None) == (entry.card.token or is_the_tables)
        assert not deck or (
            card in cards_in(deck) and not catalogue.check_deck(catalogue.lay_out(deck))
        )
        assert not deck or section_of(deck, card) != "sideboard" or section_of(host, card)


def test_the_interval_of_an_effect_covers_the_truth():
    chance, covered = Random(1), 0
    for _ in range(600):
        luck = [[chance.random() for _ in range(2)] for _ in range(240)]
        found = effect(
            *([sum(2 * (g < odds) for g in pair) for pair in luck] for odds in (0.6, 0.45)), 0.1
        )
        covered += found.effect_low <= 0.15 <= found.effect_high
    assert 0.925 <= covered / 600 <= 0.975


@pytest.mark.parametrize("number", ["effects[0].amount", "effects.0.amount", "AMOUNT", "effects"])
def test_a_number_is_named_by_as_much_of_its_path_as_it_takes(number):
    raw = find_game("metamancers").catalogue.cards["slag_bolt"].raw
    sweep = read_sweep(raw, number, "4..2, 7")
    assert (sweep.path, sweep.present, sweep.values) == (("effects", 0, "amount"), 3, [2, 3, 4, 7])
    assert (sweep.card_with(7)["effects"][0]["amount"], raw["effects"][0]["amount"]) == (7, 3)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("--card giunt", 'did you mean "giant"'),
        ("--vary giant.speed=1", "it has cost (1), attack (20), life (60)"),
        ("--vary giant.cost", "CARD.NUMBER=VALUES"),
        ("--vary giant.cost=1..999999", "at most 20"),
        ("--vary giant.cost=two", "not a whole number"),
        ("--vary giant.cost=-1", "with giant.cost at -1"),
        ("--card blank", "no deck can hold it"),
        ("--against wildwod", 'did you mean "wildwood"'),
        ("--html mine.json", "two purposes"),
        ("--csv sheet.csv", "is not a playtest's table"),
        ("--vary giant.cost=1 --vary giant.life=1", "one number at a time"),
        (
            "--replacement "
            + next(c for c, e in ASTRAL.cards.items() if e.card.token and c != "blank"),
            "cannot replace",
        ),
        ("--tolerance 0", "--tolerance"),
        ("--game metamancers", "these files are for astral"),
    ],
)
def test_unusable_arguments(tmp_path, monkeypatch, capsys, args, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "sheet.csv", "kind (format 1),id")
    assert main(["cards", "playtest", card_file(tmp_path, GIANT), *args.split()]) == 2
    assert message in capsys.readouterr().err
