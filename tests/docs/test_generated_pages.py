"""The generated pages of the reference are current, and names.md has all that games show."""

import re
from random import Random

import pytest

import spellstack
from docs.reference import FOLDER, GENERATORS, regenerated
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.conformance import with_random_decks

SEEDS = range(3)
CHOICES = 400


@pytest.mark.parametrize("page", GENERATORS)
def test_a_generated_page_is_current(page):
    assert regenerated(page) == (FOLDER / page).read_text("utf-8"), "run: make generate"


def test_the_commands_do_not_depend_on_the_terminal_or_the_environment(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    for variable in ("SERVER", "KEY", "TLS", "TOKEN"):
        monkeypatch.setenv(f"SPELLSTACK_{variable}", "mine")
    assert regenerated("commands.md") == (FOLDER / "commands.md").read_text("utf-8")


def listed_names(game):
    """The pairs of a row's label and a name in that row, on the page as it stands."""
    page = (FOLDER / "names.md").read_text("utf-8")

    def part(name):
        return page.partition(f"<!-- generated: {name} -->")[2].partition("<!-- end -->")[0]

    rows = re.findall(r"^\| (.*?) \| (.*) \|$", part(game), re.MULTILINE)
    rows.append(("its own events", part("events")))
    return {(label, name) for label, names in rows for name in re.findall(r"`(.*?)`", names)}


def general(name):
    """As the page gives it, such as `counters.NAME`."""
    blanks = dict.fromkeys(["counters", "chosen_type", "paid", "lost", "type", "subtype"], "NAME")
    blanks |= {"mode": "N", "named": "ID", "spent": "NAME"}
    blanks |= dict.fromkeys(["set", "add", "multiply"], "STAT")
    group, dot, _ = name.partition(".")
    return f"{group}.{blanks[group]}" if dot and group in blanks else name


def seen_names(game, seed):
    """The same pairs, for all that a random game shows."""
    state, chance = game.new(seed, record=True), Random(seed)
    authors_keywords = set(find_game(game.name).catalogue.templates["keywords"])
    for _ in range(CHOICES):
        yield from (("its own events", record.full.kind) for record in state.take_events())
        if state.over:
            return
        view = state.view(state.seat)
        kind = view.prompt.kind
        verbs = {state.option(each).verb for each in state.options()}
        if kind == "priority":
            yield from (("verbs at `priority`", verb) for verb in verbs)
        else:
            yield "other kinds of prompt", kind
            yield from ((f"prompts that may offer `{verb}`", kind) for verb in verbs - {kind})
        yield "steps", view.step
        yield from (
            ("a player's values", general(name)) for name in view.players[state.seat].values
        )
        for zone in view.zones:
            yield "shared zones" if zone.seat is None else "each seat's zones", zone.name
            for card in zone.cards:
                for tag in card.tags:
                    if tag not in authors_keywords:
                        yield "tags", general(tag)
                for name in card.values:
                    yield "values in play", general(name)
        state.apply(chance.choice(state.options()))


@pytest.mark.parametrize("name", BUILT_IN)
def test_all_that_random_games_show_is_in_the_names(name):
    options, most = {"always_ask": True}, find_game(name).rules.players[-1]
    games = [spellstack.load(name, players=most, options=options)]
    games += [with_random_decks(name, seed) for seed in SEEDS]
    seen = {pair for seed, game in enumerate(games) for pair in seen_names(game, seed)}
    assert seen - listed_names(name) == set()
    assert len(seen) > 40
