"""Runs the scenarios in this folder, which with the classics set use the whole card language."""

from pathlib import Path

import pytest

from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import Suite

HERE = Path(__file__).parent
SUITES = {path.stem: Suite([path]) for path in sorted(HERE.glob("*.json"))}
SCENARIOS = {f"{name}: {s.name}": s for name, suite in SUITES.items() for s in suite.scenarios()}


@pytest.mark.parametrize("name", SUITES)
def test_the_file_is_sound(name):
    assert [str(problem) for problem in SUITES[name].all_problems()] == []


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name):
    failure = SCENARIOS[name].run()
    assert failure is None, "\n".join([str(failure.step_text), failure.message, *failure.board])


def test_every_form_and_event_is_used(monkeypatch):
    forms, events = set(), set()
    for game in map(find_game, BUILT_IN):
        assert game.catalogue.cards  # Read now, so that only the classics among them count.
        forms.update(form for each in game.vocabulary.forms.values() for form in each.values())
        events.update(game.vocabulary.events)
    unused = {(form.category, form.key) for form in forms} | {("event", word) for word in events}

    def watched(form):
        def build(node, real=form.build):
            unused.discard((form.category, form.key))
            if form.key in ("when", "as", "before"):
                unused.discard(("event", node[form.key].word()))
            return real(node)

        return build

    for form in forms:
        monkeypatch.setattr(form, "build", watched(form))
    assert Suite([HERE]).problems == []
    assert Suite([find_game("metamancers").folder / "sets" / "classics"]).problems == []
    assert not unused, sorted(unused)


def test_the_log_calls_a_global_ability_a_rule():
    runner, _ = SCENARIOS["events: a global ability deals damage"].execute()
    assert "A rule of this game triggers." in [event.text for event in runner.history]


def test_the_options_for_an_ability_that_was_granted_twice_differ():
    runner, _ = SCENARIOS["meetings: an ability is granted twice"].execute()
    texts = [runner.state.describe(option) for option in runner.state.options()]
    uses = [text for text in texts if text.startswith("use Yak")]
    assert uses == ["use Yak (Quench: Draw a card.)", "use Yak (Quench: Draw a card.) #2"]
