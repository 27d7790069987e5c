"""The Realm: a quest on a map of tiles, for 2 to 6 players."""

from spellstack.ai.weights import fitted
from spellstack.games.realm.board.tiles import TILES
from spellstack.games.realm.evaluator import RealmEvaluator
from spellstack.games.realm.language import VOCABULARY, check_deck
from spellstack.games.realm.parsing.scenario_map import SCENARIO_MAP
from spellstack.games.realm.parsing.tile_file import COMPONENT
from spellstack.games.realm.rules import DERIVED
from spellstack.loading.definition import CARDS, Definition
from spellstack.loading.traits import Traits

_RICHES = {"gold": 10, "strength": 4, "craft": 4, "spell": 2}
RESOURCE_CARD: dict[str, object] = {
    "type": "event",
    "effects": [{"do": "gain", "what": what, "amount": amount} for what, amount in _RICHES.items()],
}

GAME = Definition(
    title="The Realm",
    vocabulary=VOCABULARY,
    folder=CARDS / "realm",
    deck_sections={"character": False, "omens": False},
    check_deck=check_deck,
    default_decks=("standard",),
    main_step="prepare",
    components={TILES: COMPONENT},
    evaluator=fitted(RealmEvaluator(), __file__),
    traits=Traits(
        priority_verbs=("play", "activate", "trade"),
        scenario_deck={"character": {"wayfarer": 1}},
        shares_cards=True,
        pawn_section="character",
        consuming_events={"meet": "met", "find": "taken"},
        resource_card=RESOURCE_CARD,
        derived_values=DERIVED,
        answer_words=("clearing", "cards", "place", "life", "gold"),
        steps_without_priority=("move",),
        scenario_extension=SCENARIO_MAP,
    ),
)
