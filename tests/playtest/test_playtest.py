"""`spellstack cards playtest`."""

import csv
import json
import os
import signal
from collections import Counter
from contextlib import chdir
from itertools import count

import pytest
from msgspec.structs import replace

from arena.runs import command, write
from authoring.driving_tools import tool
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.replay.file import read
from spellstack.replay.verify import first_difference
from spellstack.testing.host_decks import room_for, section_of, with_card
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags.common import from_flags
from spellstack_tools.cli.main import main, parse
from spellstack_tools.experiment import run
from spellstack_tools.experiment.request import cards_in
from spellstack_tools.playtest.hosts import place_for
from spellstack_tools.playtest.plan import Place
from spellstack_tools.playtest.request import PlaytestRequest, new_plan
from spellstack_tools.playtest.screening import designed_pairs
from spellstack_tools.playtest.sweep import read_number, read_values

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


def test_it_flags_a_planted_card_and_suggests_a_cost(tmp_path):
    file = card_file(tmp_path, GIANT | {"attack": 9, "life": 30})
    flags = ("--games=64", "--tolerance=20", "--confirm=none", "--against=ashen_raid")
    found = playtest(tmp_path, file, *flags, "--html=a.html", "--csv=a.csv")
    [card] = found["cards"]
    [suggestion] = card["suggestions"]
    assert (card["measured"]["verdict"], suggestion["measured"]["verdict"]) == (
        "too strong",
        "unsure",
    )
    assert (suggestion["number"], suggestion["present"]) == ("giant.cost", 1)
    assert 0 < card["uses"]["played"] <= card["uses"]["drawn"] - card["uses"]["sacrificed"]
    page = (tmp_path / "a.html").read_text()
    assert "&lt;i&gt;Giant is too strong" in page
    assert "Effect against cost" in page
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [row["verdict"] for row in rows if row["effect"]] == ["too strong", "unsure"]
    assert not [*tmp_path.rglob("*.db*")]


def test_an_unfair_deck_comes_first_and_an_early_win_has_a_replay(tmp_path):
    modes = [{"effects": [{"do": "heal", "amount": 2}]}, {"effects": [{"do": "win"}]}]
    pact = {"id": "pact", "name": "Pact", "type": "spell", "cost": 1, "modes": modes}
    deck = {"id": "mine", "main": ASTRAL.decks["wildwood"].sections["main"] | {"pact": 4}}
    text = printed(tmp_path, card_file(tmp_path, pact, decks=[deck]), "--no-suggestions")
    assert text.splitlines()[2].startswith("The deck mine is too strong")
    assert "Pact is too strong" in text
    replay = read(tmp_path / "spellstack-playtest/run-1-early-win-1.json")
    assert "with Pact. To see mine win in turn 1: spellstack replay spellstack-playtest/" in text
    assert (replay.turns, first_difference(replay)) == (1, None)


def test_a_deck_alone_meets_every_opponent_as_often(tmp_path):
    found = playtest(tmp_path, "--game=astral", "--deck=starfall", "--games=14", "--bot=random")
    assert [each["games"] for each in found["decks"][0]["matchups"]] == [4] * 4
    assert sum(found["turns"].values()) == found["first_player"]["games"] == found["games"] == 16


def test_a_run_that_is_terminated_keeps_its_games_and_resumes_to_the_same_result(tmp_path):
    flags = (card_file(tmp_path, GIANT), "--games=32", "--no-suggestions", "--confirm=none")
    whole = playtest(tmp_path, *flags, "--deck=starfall")
    batches, play_batch = count(), run.play_batch

    def terminated_later(*args):
        if next(batches) == 3:
            os.kill(os.getpid(), signal.SIGTERM)
        return play_batch(*args)

    with chdir(tmp_path), pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "play_batch", terminated_later)
        done = tool("cards", "playtest", "--workers=1", *flags, "--deck=starfall", "--csv=a.csv")
    resume = "--resume spellstack-playtest/run-1.db --csv=a.csv"
    assert (done.status, done.out) == (143, "")
    assert f"games are kept. To go on: spellstack cards playtest {resume}" in done.err
    (tmp_path / "mine.json").unlink()
    assert playtest(tmp_path, *resume.split()) == whole
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "play_batch", None)
        assert playtest(tmp_path, *resume.split()) == whole


def test_a_results_file_is_for_one_run_of_one_command(tmp_path):
    flags = ("--game=astral", "--deck=starfall", "--games=2", "--bot=random", "--save=a.db")
    assert playtest(tmp_path, *flags) == playtest(tmp_path, *flags)
    for args, message in (
        (("cards", "playtest", *flags, "--seed=2"), "a.db holds another run"),
        (("cards", "playtest", "--resume=a.db", "--seed=2"), "--seed cannot be given"),
        (("cards", "playtest", "--resume=b.db"), "there is no file b.db"),
        (("arena", "--report=a.db"), "is not an arena's results file"),
        (("decks", "tune", "--resume=a.db"), "is not a tuning's results file"),
    ):
        assert message in command(tmp_path, *args, status=2)[1]


def test_two_cards_of_which_one_names_the_other_are_tried_as_a_pair(tmp_path):
    pack = {"modify": "attack", "add": {"count": {"is": "creature", "card": "giant"}}}
    cards = [GIANT | {"id": "fan", "abilities": [pack]}, GIANT, GIANT | {"id": "loner"}]
    args = parse(["cards", "playtest", str(tmp_path / card_file(tmp_path, *cards))])
    plan = new_plan(from_flags(Sources, args).one_game(), from_flags(PlaytestRequest, args))
    assert [pair.cards for pair in designed_pairs(plan)] == [("fan", "giant")]


def test_a_card_is_tried_in_the_decks_that_can_pay_for_it():
    catalogue = find_game("metamancers").catalogue
    decks = [*catalogue.decks.values()]
    assert place_for(catalogue, "slag_bolt", decks).hosts == tuple(catalogue.decks)
    assert place_for(catalogue, "cave_in", decks) == Place("main", 4, ("kiln_rush", "sparkworks"))
    assert "gilded_host" not in place_for(catalogue, "iron_bar", decks).hosts


def test_a_token_is_varied_through_the_card_whose_face_creates_it(tmp_path):
    cub = GIANT | {"id": "cub", "name": "Cub", "token": True}
    call = {"id": "call", "name": "Call", "type": "spell", "token": True}
    call["effects"] = [{"do": "create", "card": "cub"}]
    file = card_file(tmp_path, GIANT | {"faces": "call"}, call, cub)
    args = ("--vary=cub.attack=1..2", "--games=2", "--deck=starfall", "--option=turn_limit=2")
    assert "giant" in [card["card"] for card in playtest(tmp_path, file, *args)["cards"]]


def test_a_card_replaced_by_itself_has_no_effect_at_all(tmp_path):
    args = ("--card=giant", "--replacement=giant", "--games=4", "--deck=starfall", SHORT)
    found = playtest(tmp_path, card_file(tmp_path, GIANT | {"attack": 2, "life": 5}), *args)
    assert found["cards"][-1]["measured"]["effect"] == 0


def test_a_hero_takes_the_place_of_another_and_a_talent_out_of_reach_is_not_called_fair(tmp_path):
    titan = find_game("metamancers").catalogue.cards["orsa"].raw | {"id": "titan", "health": 900}
    talent = {"id": "dream", "name": "Dream", "type": "talent", "level": 3, "xp": 900}
    file = write(tmp_path, "mine.json", json.dumps({"format": 1, "cards": [titan, talent]}))
    flags = ("--deck=kiln_rush", "--against=kiln_rush", "--games=40", "--tolerance=25")
    found = playtest(tmp_path, file, *flags, "--bot=random", "--confirm=none", "--no-suggestions")
    verdicts = {c["card"]: c["measured"]["verdict"] for c in found["cards"] if c["measured"]}
    assert verdicts == {"titan": "too strong", "dream": "unused"}


def test_a_keywords_number_can_be_varied():
    raw = {"id": "nest", "keywords": ["prior", "Powered 3"]}
    number = read_number(raw, "powered")
    assert (number.name, number.value) == ("nest.keywords.powered", 3)
    assert replace(number, value=5).applied_to(raw)["keywords"] == ["prior", "Powered 5"]


def test_a_sweep_and_a_card_that_the_bots_cannot_play(tmp_path):
    file = card_file(tmp_path, GIANT | {"cost": 90})
    args = (file, "--vary=giant.cost=1,90", "--games=48", "--html=a.html", "--tolerance=25")
    text = printed(tmp_path, *args, "--confirm=search:iterations=1")
    assert "<i>Giant is too weak: greedy and search:iterations=1 hardly play it" in text
    assert "giant.cost: too strong at 1; too weak at 90." in text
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


@pytest.mark.parametrize("game", ["magemaster", "realm"])
def test_an_adventures_card_is_measured_as_an_omen(tmp_path, game):
    catalogue = find_game(game).catalogue
    host = catalogue.decks["standard"]
    card = next(c for c in catalogue.cards if room_for(catalogue, host, c) == ("omens", 4))
    flags = (f"--game={game}", f"--card={card}", "--games=2", "--option=turn_limit=4")
    found = playtest(tmp_path, *flags, "--bot=random", "--confirm=none", "--players=3")
    [measured] = [each for each in found["cards"] if each["measured"]]
    assert (measured["card"], measured["copies"], measured["hosts"]) == (card, 4, ["standard"])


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


@pytest.mark.parametrize("number", ["effects[0].amount", "effects.0.amount", "AMOUNT", "effects"])
def test_a_number_is_named_by_as_much_of_its_path_as_it_takes(number):
    raw = find_game("metamancers").catalogue.cards["slag_bolt"].raw
    found = read_number(raw, number)
    assert (found.path, found.value) == (("effects", 0, "amount"), 3)
    assert read_values("4..2, 7") == (2, 3, 4, 7)
    changed = replace(found, value=7).applied_to(raw)
    assert (changed["effects"][0]["amount"], raw["effects"][0]["amount"]) == (7, 3)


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
        ("--confirm serch", "did you mean search?"),
        ("--tolerance 0", "--tolerance"),
        ("--game metamancers", "these files are for astral"),
    ],
)
def test_unusable_arguments(tmp_path, monkeypatch, capsys, args, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "sheet.csv", "kind (format 1),id")
    assert main(["cards", "playtest", card_file(tmp_path, GIANT), *args.split()]) == 2
    assert message in capsys.readouterr().err
