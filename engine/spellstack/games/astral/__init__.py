"""Astral Masters: a duel fought across six lanes."""

from functools import partial

from spellstack.ai.weights import fitted
from spellstack.effects.deck_rules import Section, deck_errors
from spellstack.games.astral.evaluator import AstralEvaluator
from spellstack.games.astral.language import VOCABULARY
from spellstack.loading.definition import CARDS, Definition
from spellstack.loading.traits import Traits

GAME = Definition(
    title="Astral Masters",
    vocabulary=VOCABULARY,
    folder=CARDS / "astral",
    check_deck=partial(deck_errors, limits={"main": Section(30, 60, copies=4)}),  # A6
    default_decks=("wildwood", "starfall"),
    main_step="main",
    evaluator=fitted(AstralEvaluator(), __file__),
    traits=Traits(
        priority_verbs=("play", "sacrifice", "activate"),
        scenario_deck={"main": {"blank": 20}},
        consuming_events={"sacrifice_from_hand": "sacrificed"},
    ),
)
