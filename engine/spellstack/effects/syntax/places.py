"""Where an ability works, if not in play: the keys "while_in" and "global"."""

from typing import Final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.definitions import PUBLIC, Zone
from spellstack.kernel.programs import WHILE_FACE_DOWN

ANYWHERE: Final = "anywhere"
PLACES: Final[dict[str, Field]] = {
    "while_in": shapes.WORDS.of("ability_zone").optional(
        "It works while its card is in these zones, or face down, and not just in play. "
        "A hidden card is revealed as it works, unless all it does is change itself."
    ),
    "global": shapes.FLAG.optional(
        "It is a rule of any game that has this card, wherever that is. Equal ones count once."
    ),
}


def places_table(zones: dict[str, Zone]) -> dict[str, list[str]]:
    """What each word of a "while_in" stands for."""
    table = {name: [name] for name in zones}
    return {**table, "face_down": [WHILE_FACE_DOWN], ANYWHERE: list(zones)}


def is_hidden(places: list[str], zones: dict[str, Zone]) -> bool:
    return any(place not in zones or zones[place].sight != PUBLIC for place in places)


def places_text(places: list[str], zones: dict[str, Zone]) -> str:
    """Such as "in your hand or face down"."""
    if set(places) == set(zones):
        return ANYWHERE
    words = {"play": "in play", "stack": "on the stack", WHILE_FACE_DOWN: WHILE_FACE_DOWN}
    return " or ".join([words.get(place, f"in your {place}") for place in places])
