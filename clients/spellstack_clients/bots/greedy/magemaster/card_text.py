"""What a rules text does, roughly. It goes by the phrases that the card language prints."""

import re
from dataclasses import dataclass
from functools import lru_cache

ANY_AMOUNT = 99


@dataclass(frozen=True)
class Reading:
    """The amounts are for whoever uses or draws the card, but for `damage`."""

    damage: int
    healing: int
    hurt: int
    gold: int  # Less what it costs.
    attack: int  # For a while, as are the next two.
    defence: int
    movement: int
    growth: int  # Strength and toughness for good, and half as much for vitality.
    cures: bool
    counters: bool
    steals: bool
    banishes: bool  # A creature.
    hinders: bool  # Its target's travels.
    teleports: bool
    is_optional: bool
    shelter: int  # What it takes off a land penalty,
    sheltered: tuple[str, ...]  # on these terrains; "land" is any.

    def shelter_on(self, terrain: str) -> int:
        return self.shelter if {terrain, "land"} & set(self.sheltered) else 0


@lru_cache(maxsize=4096)
def read(text: str, x: int = 0, factor: int = 1) -> Reading:
    """`x` is the level that it is cast at, and `factor` a Mage's doubling."""
    text = re.sub(r"\bx\b|[\w ]+'s power", lambda found: _with_x(found[0], x), text.lower())

    def total(pattern: str) -> int:
        return factor * sum(map(int, re.findall(pattern, text)))

    def says(pattern: str) -> bool:
        return re.search(pattern, text) is not None

    penalty = re.search(r"pay an? ([\w ,]+) penalty, (\w+)\D*?(\d+|\.)", text)
    terrains, change, amount = penalty.groups() if penalty else ("", "", "0")
    shelter = ANY_AMOUNT if amount == "." else int(amount)
    return Reading(
        damage=total(r"deal (\d+) damage to (?:target|any|your foe)"),
        healing=total(r"gains? (\d+) health"),
        hurt=total(r"(?:lose|pay) (\d+) health") + total(r"deal (\d+) damage to (?:you\b|each)"),
        gold=total(r"gain (?:gold equal to )?(\d+) (?:gold|plus)")
        - total(r"(?:lose|pay) (\d+) gold"),
        attack=total(r"\+(\d+) attack until"),
        defence=total(r"\+(\d+) defence until")
        + total(r"(?:prevent|reduce that damage by) (\d+)(?: of that damage|[.,])"),
        movement=total(r"\+(\d+) movement until"),
        growth=total(r"gain (\d+) (?:strength|toughness)") + total(r"gain (\d+) vitality") // 2,
        cures=says(r"cure (target|each)"),
        counters=says(r"counter target"),
        steals=says(r"take target"),
        banishes=says(r"discard (target|that|the) creature"),
        hinders=says(r"misses|-\d+ movement|player moves|move target"),
        teleports=says(r"move to a hex of your choice"),
        is_optional=says(r"you may|choose one"),
        shelter=-shelter if change == "increase" else shelter,
        sheltered=tuple(re.findall(r"\w+", terrains)),
    )


def _with_x(words: str, x: int) -> str:
    """An active spell's text has "by Armour's power" where a spell's has the number."""
    return re.sub(r"^x$|(?<=\bby )[\w ]+'s power", str(x), words)
