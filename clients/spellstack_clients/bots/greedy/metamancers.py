"""What `greedy` knows of Metamancers. Scores are roughly in points of health."""

import re
from collections import Counter
from functools import partial

from spellstack_clients.bots.greedy import any_game
from spellstack_clients.sdk import CardInfo, CardView, Option, Question, Thing
from spellstack_wire.views import is_between_others

ANY = "any"
FULL_HAND = 7
AT_ONCE = 100  # For what costs nothing and may open up more.
NEVER = -100
AT_A_PLAYER = 2
NEARLY_DEAD = 6
LEAST_X = 3
UNKNOWN_DAMAGE = 4  # What "damage equal to" is taken to be.
PLENTY = 5  # With this much metal, a resource is a poor draw.

# What it can read in a card's text.
SWEEP = re.compile(r"damage to each creature(\.| that (?:the|an) opponent)|destroy each creature")
DAMAGE = re.compile(r"[Dd]eals? (\d+ )?(?:\w+ )?damage")
MELTING_HURTS = re.compile(r"Whenever you melt[^.]*damage to (target player|(the|each) opponent)")
ATTACK = "Attack."
EQUIP = "(Equip"
X_COST = re.compile(r"It costs [^.]*\bX\b")


def score(question: Question, option: Option) -> float:
    card = question.cards.get(option.card or "")
    match option.verb:
        case "melt" if card:
            return _melt(question, card)
        case "play" if card and question.prompt.kind == "play":  # It is now or never.
            return _worth(card)
        case "play" if card:
            return _play(question, option, card)
        case "activate" if card:
            return _activate(question, option, card)
        case "attack":
            return _best_aim(question, option, attacking=True)
        case "taunt":
            return _taunt(question, option)
        case "target":
            attacking = question.memory.get(any_game.PLAY_BEGUN) == "attack"
            return _best_aim(question, option, attacking and question.prompt.can_cancel)
        case "choose" if option.targets and option.targets[0].kind == "player":
            return any_game.score(question, option) - _delay(question, option.targets[0])
        case "gain":
            return _shortage(question, option.value)
        case "pay":
            return -_shortage(question, option.value)
        case "discard" | "sacrifice" if card:
            return -_worth(card)
        case "choose" | "top" if card:
            return _worth(card) / (1 + _missing(card, _metals(question)))
        case "bottom" if card:
            return _bury(question, option, card)
        case "buy" if card:
            return 1 / (1 + card.values.get("xp", 0))
        case "x":
            return int(option.value or 0)
        case "may":
            return option.value == "yes"
        case "done":
            return 0
        case "start":
            return option.targets[0].seat == question.seat
    return any_game.score(question, option)


def _worth(card: CardInfo) -> int:
    """A card's price stands in for what it does."""
    return 1 + sum(card.group("cost").values())


# Metal


def _metals(question: Question) -> Counter[str]:
    return Counter(question.view.me.group("metals"))


def _hand(question: Question) -> list[CardInfo]:
    return [question.cards[held.card] for held in question.view.hand]


def _melt(question: Question, card: CardInfo) -> float:
    if card.type == "resource":
        return AT_ONCE
    # A card that could be played is melted last, and only if that brings a better one in reach.
    metals = _metals(question)
    richer = metals + Counter(card.group("melt"))
    hand = _hand(question)
    hand.remove(card)
    gains = [
        _worth(other) * (missing - _missing(other, richer)) / missing
        for other in hand
        if (missing := _missing(other, metals))
    ]
    in_play = (question.cards[ours.card] for ours in question.view.in_play(question.seat))
    payoffs = sum(1 for ours in in_play if MELTING_HURTS.search(ours.rules_text))
    crowded = len(hand) >= FULL_HAND - 1
    out_of_reach = max(0, _missing(card, richer) - 1)
    worth = _worth(card) * (3 if MELTING_HURTS.search(card.rules_text) else 1)
    return (max(gains, default=0) - worth / 2 + out_of_reach / 2 + 2 * (crowded + payoffs)) / 10


def _missing(card: CardInfo, metals: Counter[str]) -> int:
    """How many more metals the card needs. Metals of the kind "any" can become any kind."""
    cost = Counter(card.group("cost"))
    named = sum(max(0, amount - metals[metal]) for metal, amount in cost.items() if metal != ANY)
    return max(0, named - metals[ANY], cost.total() - metals.total())


def _shortage(question: Question, metal: str | None) -> float:
    """How much more of a metal the hand asks for than we have, if the deck has a use for it."""
    key = f"cost.{metal}"
    wanted = sum(card.values.get(key, 0) for card in _hand(question))
    listed = question.game.decks[question.seat].sections["main"]
    used = any(key in question.cards[card].values for card in listed)
    return wanted - _metals(question)[metal or ""] + AT_ONCE * used


def _bury(question: Question, option: Option, card: CardInfo) -> int:
    """Whether a card seen on top of a deck should go to the bottom."""
    owner = option.targets[0].seat
    rich = sum(question.view.players[owner or 0].group("metals").values()) >= PLENTY
    if owner == question.seat:
        return 1 if rich and card.type == "resource" else -1
    return 1 if rich != (card.type == "resource") else -1


# Cards and abilities


def _play(question: Question, option: Option, card: CardInfo) -> float:
    if X_COST.search(card.rules_text) and _metals(question).total() < _worth(card) - 1 + LEAST_X:
        return NEVER
    if card.type == "spell" and (sweep := SWEEP.search(card.rules_text)):
        spares_ours = sweep[1] != "."
        lost = 0 if spares_ours else _prizes(question, ours=True)
        return _prizes(question, ours=False) - lost
    if MELTING_HURTS.search(card.rules_text):
        return 2 * AT_ONCE  # Before anything is melted.
    aim = _best_aim(question, option, attacking=False)
    if aim <= 0 or (aim <= AT_A_PLAYER and _can_wait(question, card)):
        return NEVER
    return aim + _worth(card)


def _can_wait(question: Question, card: CardInfo) -> bool:
    """A prior is kept for the opponent's turn, where it can answer and earns experience."""
    view = question.view
    if "prior" not in card.keywords or any(item.controller != view.seat for item in view.stack):
        return False
    if "chain" in card.subtypes or "fusion" in card.subtypes:
        return not view.stack
    if any(enemy.values["health"] <= NEARLY_DEAD for enemy in view.opponents):
        return False
    return view.active == view.seat or view.step != "end"


def _activate(question: Question, option: Option, card: CardInfo) -> float:
    source = question.view.find(option.source)
    if EQUIP in option.text:
        return AT_ONCE / 2 if source and question.view.find(source.host) is None else NEVER
    if card.type != "artifact" or option.candidates:
        return min(_best_aim(question, option, attacking=False), 1)
    view = question.view
    return 1 if view.active == view.seat and view.step == "main" and not view.stack else NEVER


def _best_aim(question: Question, option: Option, attacking: bool) -> float:
    attacker = question.view.find(option.source) if attacking else None
    aim = partial(_attack, question, attacker) if attacker else partial(_aim, question, option)
    return max(map(aim, any_game.aims(option)), default=1)


def _aim(question: Question, option: Option, thing: Thing) -> float:
    if any_game.side(question, option, thing) < 0:
        return NEVER
    target = question.view.find(thing)
    damage = DAMAGE.search(question.cards[option.card].rules_text) if option.card else None
    if target is None:
        sure = int(damage[1] or 0) if damage else 0
        if len(question.view.players) > 2 and _is_lethal(question, thing, sure):
            return AT_ONCE
        return AT_A_PLAYER - _delay(question, thing)
    if _already_aimed_at(question, thing) or _is_between_others(question, target):
        return -1
    if target.ability is not None:
        return -1 if _attacker(question, target) is None else 1
    if thing.zone != "play" or "attack" not in target.values:
        return _worth(question.cards[target.card])
    if option.intent != "harm":
        return 1 + _threat(target) / 10 + ("weapon_mastery" in target.tags)
    if damage and int(damage[1] or UNKNOWN_DAMAGE) < _health(target):
        return _threat(target) / 10
    return _prize(target) / 2


def _already_aimed_at(question: Question, thing: Thing) -> bool:
    ours = (item for item in question.view.stack if item.controller == question.seat)
    return any(target.id == thing.id for item in ours for target in item.targets)


# Several opponents


def _is_lethal(question: Question, player: Thing, damage: int) -> bool:
    enemies = question.view.opponents
    return any(each.seat == player.seat and damage >= each.values["health"] for each in enemies)


def _delay(question: Question, player: Thing) -> float:
    """A little off for each opponent who is to be beaten first: the weakest, or else the next."""
    seats, enemies = len(question.view.players), question.view.opponents
    order = sorted(enemies, key=lambda e: (e.values["health"], (e.seat - question.seat) % seats))
    return next((rank / 100 for rank, enemy in enumerate(order) if enemy.seat == player.seat), 0)


def _is_between_others(question: Question, item: CardView) -> bool:
    """Such an item does our work for us."""
    return is_between_others(item.controller, item.targets, question.seat)


# Combat


def _attack(question: Question, attacker: CardView, thing: Thing) -> float:
    damage = attacker.values.get("attack", 0)
    victim = question.view.find(thing)
    if victim is None:
        return AT_ONCE if _is_lethal(question, thing, damage) else damage - _delay(question, thing)
    return _trade(attacker, victim)


def _taunt(question: Question, option: Option) -> float:
    taunter = question.view.find(option.source)
    if taunter is None or any(_already_aimed_at(question, thing) for thing in option.candidates):
        return NEVER
    urgency = max(1, 20 / max(1, question.view.me.values["health"]))  # Scarce health is worth more.
    gains = (
        attacker.values.get("attack", 0) * urgency - _trade(attacker, taunter)
        for item in map(question.view.find, option.candidates)
        if item and not _is_between_others(question, item)
        if (attacker := _attacker(question, item))
    )
    return max(gains, default=NEVER)


def _attacker(question: Question, item: CardView) -> CardView | None:
    """The creature behind an item, if that is an attack."""
    if item.ability != ATTACK:
        return None
    theirs = question.view.in_play(item.controller)
    return next((card for card in theirs if card.card == item.card), None)


def _trade(attacker: CardView, victim: CardView) -> float:
    """What the attacker's side gains by that combat."""
    kills = attacker.values.get("attack", 0) >= _health(victim)
    dies = victim.values.get("defense", 0) >= _health(attacker)
    return kills * _prize(victim) - dies * _prize(attacker)


def _health(creature: CardView) -> int:
    return creature.values.get("health", 0)


def _threat(creature: CardView) -> int:
    """The damage that it would deal in the few turns that it might live."""
    return 1 + 3 * creature.values.get("attack", 0)


def _prizes(question: Question, ours: bool) -> int:
    creatures = (card for card in question.view.zone("play").cards if "attack" in card.values)
    return sum(_prize(card) for card in creatures if (card.controller == question.seat) == ours)


def _prize(creature: CardView) -> int:
    """What killing it is worth."""
    return 0 if {"rebirth", "indestructible", "titan"} & set(creature.tags) else _threat(creature)
