"""Metamancers: a game for 2 to 4 players, with melting, a stack, creatures and active spells."""

from spellstack.games.metamancers.evaluator import MetamancersEvaluator
from spellstack.games.metamancers.language import SECTIONS, VOCABULARY, check_deck
from spellstack.loading.definition import CARDS, Definition
from spellstack.loading.traits import Traits

GAME = Definition(
    vocabulary=VOCABULARY,
    folder=CARDS / "metamancers",
    deck_sections=SECTIONS,
    check_deck=check_deck,
    default_decks=("kiln_rush", "quicksilver_wards", "gilded_host", "cold_verdict"),
    main_step="main",
    evaluator=MetamancersEvaluator(),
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
