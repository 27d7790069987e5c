"""Mage Master: an adventure on a hex map, for 2 to 8 players."""

from spellstack.games.magemaster.atlas import MAP
from spellstack.games.magemaster.language import VOCABULARY, check_deck
from spellstack.games.magemaster.mapfile import COMPONENT
from spellstack.games.registry import CARDS, Definition

GAME = Definition(
    vocabulary=VOCABULARY,
    folder=CARDS / "magemaster",
    deck_sections={"adventurer": True, "omens": False},
    check_deck=check_deck,
    default_decks=("standard",),
    verbs=("play", "read", "activate", "equip", "unequip", "buy", "visit", "attack"),
    main_step="afflictions",
    scenario_deck={"adventurer": {"adventurer": 1}},
    components={MAP: COMPONENT},
    shares_cards=True,
    pawn="adventurer",
    mark="G",
    derived=("attack", "defence", "movement", "pack", "pouch", "shards", "idle", "rival"),
    answers=("travel", "rest"),
)
