"""Metamancers: a game for 2 to 4 players, with melting, a stack, creatures and active spells."""

from functools import partial

from spellstack.ai.weights import fitted
from spellstack.effects.deck_rules import Section, deck_errors
from spellstack.games.metamancers.definitions import CRUCIBLE, FIXTURES, METAMANCER, TALENT
from spellstack.games.metamancers.evaluator import MetamancersEvaluator
from spellstack.games.metamancers.language import VOCABULARY
from spellstack.loading.definition import CARDS, Definition
from spellstack.loading.traits import Traits

_SECTIONS = {  # M1
    "metamancer": Section(1, 1, types=METAMANCER),
    "crucible": Section(1, 1, types=CRUCIBLE),
    "main": Section(40, 60, types=~FIXTURES, copies=4),
    "sideboard": Section(0, 10, types=~FIXTURES),
    "talents": Section(0, 7, types=TALENT),
}

GAME = Definition(
    vocabulary=VOCABULARY,
    folder=CARDS / "metamancers",
    deck_sections={name: section.least > 0 for name, section in _SECTIONS.items()},
    check_deck=partial(deck_errors, limits=_SECTIONS),
    default_decks=("kiln_rush", "quicksilver_wards", "gilded_host", "cold_verdict"),
    main_step="main",
    evaluator=fitted(MetamancersEvaluator(), __file__),
    traits=Traits(
        priority_verbs=("play", "melt", "attack", "activate", "taunt"),
        scenario_deck={
            "metamancer": {"plain_metamancer": 1},
            "crucible": {"plain_crucible": 1},
            "main": {"blank": 20},
        },
        consuming_events={"melt": "melted"},
    ),
)
