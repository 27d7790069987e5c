"""Mage Master: an adventure on a hex map, for 2 to 8 players."""

from spellstack.ai.weights import fitted
from spellstack.games.magemaster.board.hex_map import MAP
from spellstack.games.magemaster.evaluator import MageMasterEvaluator
from spellstack.games.magemaster.language import VOCABULARY, check_deck
from spellstack.games.magemaster.parsing.map_file import COMPONENT
from spellstack.loading.definition import CARDS, Definition
from spellstack.loading.traits import Traits

_RICHES = {"gold": 500, "carcasses": 2, "vitality": 10, "strength": 5, "level": 3}
RESOURCE_CARD: dict[str, object] = {
    "type": "event",
    "effects": [
        *({"do": "gain", "what": what, "amount": amount} for what, amount in _RICHES.items()),
        {"do": "may", "effects": [{"do": "teleport"}]},
    ],
}

VERBS = ("play", "read", "activate", "equip", "unequip", "buy", "visit", "attack", "abandon")
DERIVED = ("attack", "defence", "movement", "pack", "pouch", "shards", "idle", "rival")

GAME = Definition(
    title="Mage Master",
    vocabulary=VOCABULARY,
    folder=CARDS / "magemaster",
    deck_sections={"adventurer": True, "omens": False},
    check_deck=check_deck,
    default_decks=("standard",),
    main_step="afflictions",
    components={MAP: COMPONENT},
    evaluator=fitted(MageMasterEvaluator(), __file__),
    traits=Traits(
        priority_verbs=VERBS,
        scenario_deck={"adventurer": {"adventurer": 1}},
        shares_cards=True,
        pawn_section="adventurer",
        consuming_events={"spend": "spent"},
        resource_card=RESOURCE_CARD,
        quick_options={"short": "true"},
        letter="G",
        derived_values=DERIVED,
        answer_words=("travel", "rest"),
    ),
)
