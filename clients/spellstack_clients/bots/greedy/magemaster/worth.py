"""What things are worth, all in gold."""

from spellstack_clients.bots.greedy.magemaster.card_text import Reading, read
from spellstack_clients.bots.greedy.magemaster.hero import WIZARD, Hero, price, progress, word
from spellstack_clients.sdk import CardInfo, CardView

NEVER = -1.0  # Passing is worth 0.
AT_ONCE = 10_000.0

TURN = 80
HEALTH = 20
LOW_HEALTH = 8
PERIL = 30  # More for each point of health up to that.
ATTACK = 130
AMPLE_ATTACK = 6
DEFENCE = 120
MOVEMENT = 80
SHELTER = 15  # For each point that gear takes off a terrain's penalty.
CARCASS = 40
TRIFLE = 30
AILMENT = 200
DEATH = 1_000
LAMENESS = 800  # Of having too little movement, in full health, to enter a volcano.
PROGRESS = 400  # For each step of it that a death would undo.

ANY_NUMBER = ("ring", "amulet")  # The slots that never fill.


def of_health(hero: Hero, health: int) -> float:
    """Of having so much, against none."""
    if health < 0:
        return -DEATH - PROGRESS * progress(hero.view.me)
    health = min(health, hero.vitality)
    return HEALTH * health + PERIL * min(health, LOW_HEALTH) - 2 * TURN * (health == 0)


def of_change(hero: Hero, change: int, health: int | None = None) -> float:
    """Of gaining or losing health."""
    health = hero.health if health is None else health
    return of_health(hero, health + change) - of_health(hero, health)


def of_affliction(card: CardInfo) -> float:
    """Of being rid of it. One that names its own cure will soon go by itself."""
    if card.values.get("movement", 0) < 0:  # It may bar the volcanoes.
        return AILMENT
    if f"cure {card.name}" in card.rules_text:
        return TRIFLE
    return AILMENT * (1 + 2 * read(card.rules_text).hurt)


def is_tonic(card: CardInfo) -> bool:
    """Whether using it makes one stronger for good."""
    return card.type == "item" and "uses" in card.values and read(card.rules_text).growth > 0


def of_effects(hero: Hero, text: str, health: int | None = None) -> float:
    """For the one who draws an event, or picks one of its modes."""
    reading = read(text)
    total = reading.gold + ATTACK * reading.growth - TURN * ("miss a turn" in text)
    if "you get " in text.lower():
        gifts = (card for card in hero.cards.values() if f"ou get {card.name}" in text)
        total += sum(-AILMENT if card.type == "affliction" else TRIFLE for card in gifts)
    cured = hero.held("affliction") if reading.cures else []
    relief = sum(of_affliction(hero.cards[each.card]) for each in cured)
    return total + relief + of_change(hero, reading.healing - reading.hurt, health)


def of_gear(hero: Hero, card: CardInfo) -> float:
    """Of wearing it, or of keeping a familiar."""
    if card.type == "magic_item" and hero.rank == WIZARD:
        return 0
    reading, values = read(card.rules_text), card.values
    attack = values.get("attack", 0) + reading.attack + ("extra attack" in card.rules_text) * 3
    total = ATTACK * min(attack, AMPLE_ATTACK) + DEFENCE * values.get("defence", 0)
    total += MOVEMENT * values.get("movement", 0) + 3 * MOVEMENT * ("double" in card.rules_text)
    if hero.vitality // 2 + values.get("movement", 0) < hero.lore.routes.steepest:
        total -= LAMENESS * (values.get("movement", 0) < 0)
    for terrain, spot in hero.lore.routes.terrains.items():
        # Other penalties can be walked round.
        urgency = 3 if terrain == "volcano" else 1 / 2
        total += int(urgency * SHELTER * min(reading.shelter_on(terrain), spot.penalty))
    return total + TRIFLE + TRIFLE * reading.healing


def of_wearing(hero: Hero, card: CardInfo) -> float:
    """Over what is now in its place."""
    slot = word(card, "slot")
    if slot in ANY_NUMBER:
        return of_gear(hero, card) / (1 + hero.copies(card.id))
    rivals = [hero.cards[each.card] for each in hero.in_play if "equipped" in each.tags]
    worn = [of_gear(hero, other) for other in rivals if word(other, "slot") == slot]
    return of_gear(hero, card) - max(worn, default=0)


def of_supply(hero: Hero, card: CardInfo) -> float:
    """Of one ingredient, scroll or consumable, kept for when it is needed."""
    if card.type == "ingredient":
        return max(map(_of_one_use, hero.spells_with(card.id)), default=0)
    if card.type == "scroll":
        return _of_one_use(
            read(hero.cards[word(card, "casts")].rules_text, card.values.get("level", 1))
        )
    return card.values.get("uses", 0) * _of_one_use(read(card.rules_text))


def _of_one_use(reading: Reading) -> float:
    total = TRIFLE * reading.damage + HEALTH * reading.healing + ATTACK * reading.growth
    return max(total - HEALTH * reading.hurt, TRIFLE / 3)


def of_keeping(hero: Hero, held: CardView) -> float:
    card = hero.cards[held.card]
    if "shard_belt" in card.keywords:
        return AT_ONCE * (1 + sum(name.startswith("counters.") for name in held.values))
    if "magic_tool" in card.keywords:
        return AT_ONCE if hero.copies(card.id) == 1 else 0
    if card.type == "familiar" or "equipped" in held.tags:
        return of_gear(hero, card)
    if word(card, "slot"):
        return max(of_wearing(hero, card), price(card) / 20)
    return of_supply(hero, card) / max(hero.copies(card.id), 1) + price(card) / 20
