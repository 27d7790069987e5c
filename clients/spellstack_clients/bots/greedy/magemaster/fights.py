"""What a fight would bring, with a creature or with a rival."""

import re

from spellstack_clients.bots.greedy.magemaster import worth
from spellstack_clients.bots.greedy.magemaster.card_text import Reading, read
from spellstack_clients.bots.greedy.magemaster.hero import Hero, progress
from spellstack_clients.sdk import CardView, PlayerView

MISSILE = "trade blows"  # In the text of an active spell that strikes first,
ARMOUR = "take damage"  # and of one that shields.
LEADING = 4  # The progress from which a rival who is ahead is worth stopping.
NOTHING = read("")


def of_helping(hero: Hero, creature: CardView, help_: Reading) -> float:
    """What a spell or an item would change in the fight with a creature."""
    return _of_fight(hero, creature, help_) - _of_fight(hero, creature, NOTHING)


def of_escaping(hero: Hero, creature: CardView) -> float:
    return -_of_fight(hero, creature, NOTHING)


def _of_fight(hero: Hero, creature: CardView, help_: Reading) -> float:
    card = hero.cards[creature.card]
    reward = card.values.get("reward", 0) + worth.CARCASS
    plating = sum(map(int, re.findall(r"(\d+) less damage", card.rules_text)))
    left = creature.values["toughness"] - max(help_.damage - plating, 0)
    change = min(help_.healing, hero.vitality - hero.health) - help_.hurt
    if "engaged" not in creature.tags and not help_.banishes:
        left -= hero.waiting_on(hero.seat, MISSILE)
        if left > 0:
            defence = hero.sheet["defence"] + help_.defence + hero.waiting_on(hero.seat, ARMOUR)
            change -= max(creature.values["attack"] - defence, 0)
            left -= max(hero.sheet["attack"] + help_.attack - plating, 0)
    return reward * (left <= 0 <= hero.health + change) + worth.of_change(hero, change)


def threat(hero: Hero, rival: PlayerView) -> float:
    """What it is worth to be rid of them. Most would only start afresh, and gain us nothing."""
    is_leading = progress(rival) >= LEADING and progress(rival) > progress(hero.view.me)
    if not (is_leading or hero.is_death_final):
        return 0
    return worth.DEATH + worth.PROGRESS * progress(rival)


def of_wounding(hero: Hero, rival: PlayerView, damage: int, in_reserve: int = 0) -> float:
    """Wounds heal, so they count only if they kill, or if more can follow that will."""
    needed = rival.values["health"] + hero.waiting_on(rival.seat, ARMOUR) + 1
    if damage <= 0 or damage + in_reserve < needed:
        return 0
    return threat(hero, rival) * min(damage / max(needed, 1), 1)


def of_attacking(hero: Hero, rival: PlayerView) -> float:
    def blow(one: PlayerView, other: PlayerView) -> int:
        attack = one.values["attack"] + hero.waiting_on(one.seat, MISSILE)
        return max(attack - other.values["defence"], 0)

    gain = of_wounding(hero, rival, blow(hero.view.me, rival), hero.firepower)
    return gain + worth.of_change(hero, -blow(rival, hero.view.me)) - 1
