"""What a fight is likely to bring."""

from typing import NamedTuple

from spellstack_clients.bots.greedy.realm import worth
from spellstack_clients.bots.greedy.realm.dice import to_beat
from spellstack_clients.bots.greedy.realm.hero import ENEMIES, OBJECTS, Hero, is_talisman
from spellstack_clients.sdk import CardInfo

TROPHY_PRICE = 7


class Fight(NamedTuple):
    stat: str
    lead: int  # Our side's stat less the other's.
    prize: float
    forfeit: float

    def worth(self, bonus: int = 0) -> float:
        lead = self.lead + bonus
        return to_beat(lead) * self.prize + to_beat(-lead) * self.forfeit


def with_enemy(hero: Hero, card: CardInfo, might: int | None = None) -> Fight:
    stat = ENEMIES[card.type]
    prize = worth.TRIFLE if hero.quest else 0.0
    if stat == "strength":
        prize += worth.of_stat(hero, stat) * card.values[stat] / TROPHY_PRICE
    lead = hero.sheet[f"fight_{stat}"] - (card.values[stat] if might is None else might)
    return Fight(stat, lead, prize, worth.of_lives(hero, -1))


def with_rival(hero: Hero, seat: int) -> Fight:
    theirs = [hero.cards[each.card] for each in hero.view.in_play(seat)]
    spoils = [of_taking(hero, seat, card) for card in theirs if card.type in OBJECTS]
    stakes = [worth.of_losing(hero, card) for card in hero.belongings if card.type in OBJECTS]
    lead = hero.sheet["fight_strength"] - hero.view.players[seat].values["fight_strength"]
    prize = max([of_taking_a_life(hero), *spoils])
    return Fight("strength", lead, prize, min([worth.of_lives(hero, -1), *stakes]))


def under_way(hero: Hero) -> Fight | None:
    if hero.view.step != "fight":
        return None
    if hero.sheet["rival"]:
        return with_rival(hero, hero.sheet["rival"] - 1)
    for each in hero.in_play:
        if (card := hero.cards[each.card]).type in ENEMIES:
            return with_enemy(hero, card, each.values[ENEMIES[card.type]])
    return None


def of_taking(hero: Hero, seat: int, card: CardInfo) -> float:
    """Taking a Talisman also sets its holder back."""
    setback = is_talisman(card) * hero.view.players[seat].values["attuned"] * worth.FORTE
    return worth.of_getting(hero, card) + setback


def of_taking_a_life(hero: Hero) -> float:
    quest = hero.quest
    is_asked = quest and "take a life" in hero.cards[quest.card].rules_text
    if quest and is_asked and not quest.values.get("counters.deed"):
        return worth.of_talisman(hero) / 2
    return worth.GOLD / 2
