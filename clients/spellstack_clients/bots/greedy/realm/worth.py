"""What things are worth to our character, in turns."""

import re
from functools import lru_cache, partial

from spellstack_clients.bots.greedy.realm.card_text import Reader
from spellstack_clients.bots.greedy.realm.hero import OBJECTS, STATS, Hero, is_talisman
from spellstack_clients.sdk import CardInfo

NEVER = -1_000.0
TALISMAN = 25.0  # The first one, and as much again for attuning it.
FORTE = 5.0  # A point of the stat that it means to win by,
STAT = 2.0  # of the other,
PROWESS = 1.5  # and of either in fights only.
ARMOUR = 0.3  # Each face of the die that saves a life.
LIVES = (0.0, 20.0, 24.0, 26.0, 27.5)  # Having that many,
SPARE_LIFE = 1.0  # and each beyond them.
GOLD = 0.6
SPELL = 1.0
TRIFLE = 1.0  # A card whose use it cannot weigh.
MISHAP = -1.5

ARMS = ("weapon", "armour")

_CHANGE = re.compile(r"\b(gain|lose|pay|heal) (an?|\d+) (gold|strength|craft|li[fv]e|spell)")
_TROPHIES = re.compile(r"give up trophies worth (\d+)")
_MISHAPS = re.compile(r"miss (a|\d)|enslaved|fight an? |sacrifice|discard an? |random adjacent")


def of_lives(hero: Hero, change: int) -> float:
    def having(lives: int) -> float:
        most = len(LIVES) - 1
        return LIVES[min(max(lives, 0), most)] + SPARE_LIFE * max(lives - most, 0)

    return having(hero.lives + change) - having(hero.lives)


def of_stat(hero: Hero, stat: str) -> float:
    return FORTE if stat == hero.forte else STAT


def of_talisman(hero: Hero) -> float:
    return TRIFLE if hero.sheet["talismans"] else TALISMAN


def of_character(card: CardInfo) -> float:
    """Strength wins most fights, and only the higher stat wins the game."""
    strength, craft = (card.values[stat] for stat in STATS)
    return 2 * max(strength, craft) + strength + craft / 2 + len(card.group("gear"))


def of_having(hero: Hero, card: CardInfo) -> float:
    """An object or a follower, but for a Talisman."""
    values = card.values
    total = sum(of_stat(hero, stat) * values.get(stat, 0) for stat in STATS)
    total += sum(PROWESS * values.get(f"fight_{stat}", 0) for stat in STATS)
    if values.get("armour"):
        total += ARMOUR * (7 - values["armour"])
    is_nuisance = "clinging" in card.keywords or "haunting" in card.keywords
    return total + (MISHAP if is_nuisance else TRIFLE)


def _of_adding(hero: Hero, card: CardInfo, held: list[CardInfo]) -> float:
    """Only the best weapon counts, and the best armour."""
    rivals = [each for each in held if any(k in card.values and k in each.values for k in ARMS)]
    if not rivals:
        return of_having(hero, card)
    return max(of_having(hero, card) - max(of_having(hero, each) for each in rivals), 0)


def of_getting(hero: Hero, card: CardInfo) -> float:
    if is_talisman(card):
        return of_talisman(hero)
    gain = _of_adding(hero, card, hero.belongings)
    if card.type in OBJECTS and not hero.has_room:
        return max(gain - min((-of_losing(hero, each) for each in hero.burdens), default=gain), 0)
    return gain


def of_losing(hero: Hero, card: CardInfo) -> float:
    if is_talisman(card):
        return -2 * TALISMAN if hero.sheet["talismans"] == 1 else -TRIFLE
    others = hero.belongings.copy()
    if card in others:
        others.remove(card)
    return -_of_adding(hero, card, others)


def of_text(hero: Hero, text: str) -> float:
    return Reader(partial(_of_clause, hero), hero.sheet).worth(text)


def _of_clause(hero: Hero, text: str) -> float:
    changes, mishaps = _scan(text)
    total = MISHAP * mishaps + sum(_of_change(hero, *change) for change in changes)
    if "heal fully" in text:
        total += of_lives(hero, hero.wounds)
    if "heal at" in text:
        healed = min(hero.wounds, hero.gold)
        total += of_lives(hero, healed) - GOLD * healed
    if "get a talisman" in text:
        total += of_talisman(hero)
    if "attune your" in text and hero.sheet["talismans"] and not hero.sheet["attuned"]:
        total += TALISMAN
    if (trophies := _TROPHIES.search(text)) and int(trophies[1]) > hero.sheet["trophies"]:
        return NEVER
    if "buy a" in text and hero.gold > 2 and hero.has_room:
        total += TRIFLE / 2
    return total


@lru_cache(maxsize=4096)
def _scan(text: str) -> tuple[list[tuple[str, int, str]], int]:
    changes = [
        (verb, int(count) if count.isdigit() else 1, what)
        for verb, count, what in _CHANGE.findall(text)
    ]
    return changes, len(_MISHAPS.findall(text))


def _of_change(hero: Hero, verb: str, count: int, what: str) -> float:
    change = count if verb in ("gain", "heal") else -count
    if what == "gold":
        return NEVER if verb == "pay" and count > hero.gold else GOLD * max(change, -hero.gold)
    if what == "spell":
        return SPELL * min(change, hero.sheet["spell_limit"] - len(hero.view.hand))
    if what in STATS:
        return of_stat(hero, what) * change
    return of_lives(hero, min(change, hero.wounds) if verb == "heal" else change)
