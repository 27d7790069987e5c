"""The playtest's reasoning, on games whose results are drawn from known chances."""

import json
import math
from random import Random

import pytest

from spellstack import Outcome
from spellstack.loading.registry import find_game
from spellstack_tools.arena.records import GameResult, SeatStats
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags.common import from_flags
from spellstack_tools.cli.main import parse
from spellstack_tools.experiment.model import SLOPE
from spellstack_tools.experiment.run import Played
from spellstack_tools.playtest import sentences
from spellstack_tools.playtest.analysis import Analysis
from spellstack_tools.playtest.plan import STRONG
from spellstack_tools.playtest.request import PlaytestRequest, new_plan
from spellstack_tools.playtest.study import Study
from spellstack_tools.playtest.suggestions import suggest

WILDWOOD = find_game("astral").catalogue.decks["wildwood"].sections["main"]


class Simulation:
    """Stands for an `Experiment`. `strength(copies, deck, is_strong, costs)` is in log-odds."""

    def __init__(self, plan, strength, play_rate):
        self.plan, self._strength, self._play_rate = plan, strength, play_rate
        self._random, self._number = Random(plan.seed), 0

    def play(self, pairings, *_):
        return [*map(self._played, pairings)]

    def _played(self, pairing):
        is_strong = pairing.entrants[0] == STRONG
        costs = {change.card: change.value for change in pairing.changes}
        held = [deck.sections["main"] for deck in pairing.decks]
        first, second = (
            self._strength(
                lambda card, d=deck: d.sections["main"].get(card, 0) / 4, deck.id, is_strong, costs
            )
            for deck in pairing.decks
        )
        chance = 1 / (1 + math.exp(second - first))
        points = tuple(float(self._random.random() < chance) for _ in range(2))
        games, uses = [], []
        for swapped, won in enumerate(points):
            self._number += 1
            outcome = Outcome((swapped + 1 - int(won)) % 2, "defeat", "")
            games.append(GameResult(self._number, "1", outcome, 0, 15, "", (SeatStats(),) * 2))
            uses.append(tuple({c: self._uses(c, is_strong) for c in cards} for cards in held))
        return Played(pairing, tuple(games), tuple(uses), points)

    def _uses(self, card, is_strong):
        return {"drawn": 1, "played": self._random.random() < self._play_rate(card, is_strong)}


@pytest.fixture
def simulate(tmp_path):
    def run(cards, strength, *flags, deck=None, play_rate=lambda *_: 0.6, suggests=False):
        body = {"type": "creature", "cost": 2, "attack": 3, "life": 5}
        content = {
            "format": 1,
            "game": "astral",
            "decks": [{"id": "mine", "main": deck}] * bool(deck),
        }
        content["cards"] = [{"id": card, "name": card.title(), **body} for card in cards]
        (file := tmp_path / "set.json").write_text(json.dumps(content))
        args = parse(["cards", "playtest", str(file), *flags])
        plan = new_plan(from_flags(Sources, args).one_game(), from_flags(PlaytestRequest, args))
        study = Study(Simulation(plan, strength, play_rate))
        judged = study.run()
        suggestions = suggest(study, judged) if suggests else {}
        return Analysis(study.measurement, judged, suggestions, lambda name, _: name).findings()

    return run


def effects(found):
    return {card.card: card.measured for card in found.cards if card.measured}


def verdicts(found):
    return {card: effect.verdict for card, effect in effects(found).items()}


def test_broken_cards_in_one_deck_do_not_mask_one_another(simulate):
    def strength(copies, *_):  # Any one of them is as good as all three.
        return 3.5 * max(map(copies, "abc"))

    found = simulate("abcd", strength, deck=WILDWOOD | dict.fromkeys("abcd", 4))
    assert [verdicts(found)[card] for card in "abc"] == ["too strong"] * 3
    assert effects(found)["d"].effect_low < 0 < effects(found)["d"].effect_high
    assert next(sentences.unfair_decks(found)).startswith("The deck mine is too strong")
    assert found.decks[0].games < 480


def test_a_card_is_measured_in_a_deck_that_hardly_ever_loses(simulate):
    def strength(copies, deck, *_):
        return 6 * (deck == "mine") + 1.2 * copies("a")

    found = simulate("a", strength, "--deck=mine", deck=WILDWOOD | {"a": 4})
    assert found.decks[0].score > 0.98
    assert verdicts(found) == {"a": "too strong"}


@pytest.mark.parametrize("seed", range(3))
def test_a_card_that_breaks_one_host_is_too_strong_there(simulate, seed):
    def strength(copies, deck, *_):
        return copies("a") * (2.0 if deck == "starfall" else -0.3)

    effect = effects(simulate("ab", strength, f"--seed={seed}"))["a"]
    assert (effect.verdict, effect.host) == ("too strong", "starfall")


@pytest.mark.parametrize("cards", ["ab", "abcdefgh"])
def test_a_pair_is_reported_and_neither_card_is_called_fair(simulate, cards):
    found = simulate(cards, lambda copies, *_: 2.5 * copies("a") * copies("b"))
    assert [(pair.cards, pair.replay) for pair in found.pairs] == [(("a", "b"), "pair-a-b")]
    flagged = {card for card, verdict in verdicts(found).items() if verdict == "too strong"}
    assert flagged == {"a", "b"}


def test_a_card_that_only_the_stronger_bot_can_play_is_too_strong(simulate):
    def strength(copies, _, is_strong, __):
        return 1.8 * copies("a") * is_strong

    def play_rate(card, is_strong):
        return 0.6 * (is_strong or card != "a")

    effect = effects(simulate("a", strength, play_rate=play_rate))["a"]
    assert (effect.verdict, effect.reason) == ("too strong", "misplayed")
    alone = simulate("ab", strength, "--confirm=none", play_rate=play_rate)
    assert verdicts(alone) == {"a": "unused", "b": "unsure"}
    assert effects(alone)["b"].reason == "unconfirmed"


def test_a_card_that_neither_bot_plays_is_too_weak_unless_it_helps(simulate):
    found = simulate("ab", lambda copies, *_: copies("b"), play_rate=lambda *_: 0.02)
    assert verdicts(found) == {"a": "too weak", "b": "too strong"}


def test_a_card_that_is_seldom_played_is_not_called_fair(simulate):
    found = simulate("a", lambda *_: 0, "--tolerance=15", play_rate=lambda *_: 0.17)
    assert verdicts(found)["a"] in ("unused", "too weak")


def test_a_large_set_shares_its_games_and_its_intervals_cover_the_truth(simulate):
    random = Random(1)
    truth = {f"c{number}": random.uniform(-0.2, 0.2) for number in range(24)}
    found = simulate(truth, lambda copies, *_: sum(copies(c) * x for c, x in truth.items()))
    assert found.games < 24 * 480 / 4
    measured = effects(found)
    covered = [e.effect_low <= SLOPE * truth[card] <= e.effect_high for card, e in measured.items()]
    assert sum(covered) >= 20
    assert {*verdicts(found).values()} <= {"fair", "unsure"}
    assert [*verdicts(found).values()].count("fair") >= 14


def test_a_suggested_cost_is_one_that_is_fair(simulate):
    def strength(copies, _, __, costs):
        return copies("a") * 0.35 * (6 - costs.get("a", 2))

    found = simulate("a", strength, suggests=True)
    [remedy] = found.cards[0].suggestions
    assert (remedy.number, remedy.present) == ("a.cost", 2)
    assert remedy.value in (5, 6, 7)
    assert f"Try cost {remedy.value} instead of 2, which gave" in next(sentences.verdicts(found))


def test_no_value_is_suggested_if_none_is_fair(simulate):
    found = simulate("a", lambda copies, *_: 3 * copies("a"), suggests=True)
    assert "No value that was tried for cost or life seemed" in next(sentences.verdicts(found))
