"""What `greedy` knows of Astral Masters. It names no card: it goes by numbers and rules text."""

import math
import re

from spellstack_clients.bots.greedy import any_game
from spellstack_clients.sdk import CardInfo, CardView, Option, Question, Thing

AT_ONCE = 100  # For what wins the game, or brings mana for the rest of the turn.
NEVER = -1.0
SPARE_MANA = 0.5  # Abilities get the mana that cards leave over.
LEAST_POWER = 4
AMPLE_HAND = 4
LOW_LIFE = 15


def score(question: Question, option: Option) -> float:
    card = question.cards.get(option.card or "")
    match option.verb:
        case "sacrifice" if card and question.prompt.kind == "priority":
            return _sacrifice(question, card)
        case "play" if card and (card.type == "creature" or question.prompt.kind == "play"):
            return 1 + _cost(card)
        case "play" if card:
            return 1 + _cost(card) if _is_useful(question, option, card.rules_text) else NEVER
        case "activate":
            return SPARE_MANA if _is_useful(question, option, option.text) else NEVER
        case "place" if card:
            return _lane(question, card, int(option.value or 0))
        case "x":
            return int(option.value or 0)
        case "mode":
            return _mode(question, option.text)
        case "done":
            return 0
    if option.targets:
        return _aim(question, option, option.targets[0], card.rules_text if card else "")
    return any_game.score(question, option)


def _cost(card: CardInfo) -> int:
    return card.values.get("cost", 0)


def _mine(question: Question, name: str) -> int:
    return question.view.me.values[name]


def _enemies(question: Question) -> tuple[CardView, ...]:
    return question.view.in_play(question.view.opponents[0].seat)


def _sacrifice(question: Question, card: CardInfo) -> float:
    """Cards are scarce: give one up only for power that the rest of the hand can use."""
    power = _mine(question, "power")
    rest = [question.cards[held.card] for held in question.view.hand]
    rest.remove(card)
    if f"{card.name} from hand" in card.rules_text:
        return AT_ONCE
    wanted = max([LEAST_POWER, *map(_cost, rest)]) if rest else 0
    if power >= wanted and len(rest) < AMPLE_HAND:
        return NEVER
    if not rest and _cost(card) <= power:
        return NEVER
    # Keep what costs about as much as we shall soon have, and creatures before spells.
    misfit = abs(_cost(card) - max(power + 1, LEAST_POWER))
    return AT_ONCE / 2 + misfit + (card.type != "creature") / 2


def _is_useful(question: Question, option: Option, text: str) -> bool:
    """Whether a spell or an ability would do some good now."""
    text = text.lower()
    ours = question.view.in_play(question.seat)
    if "x mana" in text and _mine(question, "mana") < LEAST_POWER:
        return False
    if re.search(r"pay \d+ life", text) and _mine(question, "life") < LOW_LIFE:
        return False
    if "discard each card in your hand" in text:
        return len(question.view.hand) <= 2
    if re.search(r"sacrifice an?(other)? creature", text):
        return any(c.values["life"] <= 3 and c != question.view.find(option.source) for c in ours)
    if option.candidates:
        aims = (_aim(question, option, thing, text) for thing in option.candidates)
        return max(aims) > 0
    if re.search(r"creature (that the opponent controls|they control)", text):
        return len(_enemies(question)) >= (2 if "each creature" in text else 1)
    return "each creature you control" not in text or len(ours) >= 2


def _mode(question: Question, text: str) -> float:
    if "target" in text:
        return max((enemy.values["attack"] for enemy in _enemies(question)), default=NEVER)
    return 2 * LOW_LIFE / max(_mine(question, "life"), 1) + 2


def _lane(question: Question, card: CardInfo, slot: int) -> float:
    """Block where the fight can be won or the blows matter; otherwise take an open lane."""
    attack, life = card.values["attack"], card.values["life"]
    enemy = next((each for each in _enemies(question) if each.place == slot), None)
    neighbours = sum(abs((c.place or 0) - slot) == 1 for c in question.view.in_play(question.seat))
    company = neighbours / 10
    their_life = question.view.opponents[0].values["life"]
    if enemy is None:
        return company + (AT_ONCE if attack >= their_life else attack)
    blow = enemy.values["attack"]
    wins = _blows(attack, enemy.values["life"]) <= _blows(blow, life)
    urgency = their_life / max(_mine(question, "life"), 1)
    return company + blow * (urgency + wins) + ("opposite" in card.rules_text) * blow


def _blows(attack: int, life: int) -> float:
    return math.ceil(life / attack) if attack else math.inf


def _aim(question: Question, option: Option, thing: Thing, text: str) -> float:
    if thing.card and thing.zone != "play":
        # Of cards in piles, lose the cheapest and fetch the dearest.
        worth = 1 + _cost(question.cards[thing.card])
        return 1 / worth if option.verb == "discard" else worth
    target = question.view.find(thing)
    damage = _damage(question, text)
    if target is None:
        if any_game.side(question, option, thing) < 0:
            return NEVER
        lethal = option.intent == "harm" and damage >= question.view.opponents[0].values["life"]
        return AT_ONCE if lethal else 0.1
    attack, life = target.values["attack"], target.values["life"]
    threat = 1 + attack + _cost(question.cards[target.card])
    if any_game.side(question, option, thing) < 0:
        return -threat * max(life, 1)
    if option.intent == "harm":
        return threat * min(damage / max(life, 1), 1) ** 2 if damage else threat
    if "regains" in text:
        return question.cards[target.card].values["life"] - life
    return threat + life / 10


def _damage(question: Question, text: str) -> int:
    """Roughly what a text deals to its target; 0 if it deals none, or we cannot tell."""
    if fixed := re.search(r"(\d+) damage", text):
        return int(fixed[1])
    return _mine(question, "power") if "damage equal to your power" in text else 0
