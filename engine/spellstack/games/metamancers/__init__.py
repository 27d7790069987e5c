"""Metamancers: a duel with melting, a stack, creatures and active spells."""

from spellstack.games.metamancers.decks import SECTIONS, check_deck
from spellstack.games.metamancers.language import VOCABULARY
from spellstack.games.registry import CARDS, Definition

GAME = Definition(
    vocabulary=VOCABULARY,
    folder=CARDS / "metamancers",
    deck_sections=SECTIONS,
    check_deck=check_deck,
    default_decks=("kiln_rush", "quicksilver_wards"),
    verbs=("play", "melt", "attack", "activate", "taunt"),
    main_step="main",
    scenario_deck={
        "metamancer": {"plain_metamancer": 1},
        "crucible": {"plain_crucible": 1},
        "main": {"blank": 20},
    },
    other_uses={"melt": "melted"},
)
