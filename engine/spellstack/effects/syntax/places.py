"""Where an ability works, if not in play ("while_in" and "global"), and the words for zones."""

from typing import Final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parts import Condition
from spellstack.effects.syntax.scope import Scope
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
    words = [inside("your", zones[place]) if place in zones else place for place in places]
    return " or ".join(words)


def while_so(scope: Scope, condition: Condition | None, clause: str, word: str = "while") -> str:
    """An ability's clause, after where it works and what it needs, which `word` brings in."""
    itself, where = scope.itself.first, scope.where
    opening = f"wherever {itself} is" if where == ANYWHERE else f"while {itself} is {where}"
    if condition is None:
        return f"{opening}, {clause}" if where else clause
    word = "if" if condition.is_past else word
    if where and where != ANYWHERE and word == "while":
        return f"{opening} and {condition.after_and()}, {clause}"
    return while_so(scope, None, f"{word} {condition.text}, {clause}")


def zone_text(whose: str, zone: Zone) -> str:
    """Such as "your hand", "a junkyard", "the stack" and "play"."""
    if zone.name == "play":
        return zone.name
    return f"{'the' if zone.shared else whose} {zone.text}"


def inside(whose: str, zone: Zone) -> str:
    """Such as "in your hand" and "on the stack"."""
    return f"{'on' if zone.name == 'stack' else 'in'} {zone_text(whose, zone)}"


def put(cards: str, whose: str, zone: Zone, bottom: bool = False) -> str:
    """Such as "put it into your hand" and "purge it"."""
    if zone.verb:
        return f"{zone.verb} {cards}"
    where = f"on {'the bottom' if bottom else 'top'} of" if zone.arranged else "into"
    return f"put {cards} {where} {zone_text(whose, zone)}"
